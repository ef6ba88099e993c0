//! The commands that need no cargo: their output, their files and their statuses.

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

const TWICE: &str =
    "// Doubles, größer.\nkernel void twice(float a<>, out float r<>) {\n    r = a * 2;\n}\n";

#[test]
fn a_faulty_command_line_has_status_2() {
    let sandbox = Sandbox::with(&[("k.br", TWICE)]);
    let lines = [
        ("", "Usage"),
        ("chek", "neither a command nor a file"),
        ("check", "FILE"),
        ("check k.br --deny no-such-warning", "unknown-header"),
        ("check k.br -D 1x", "name of a macro"),
        ("emit k.br --target spirv", "wgsl"),
        ("explain E9999", "no such code"),
        ("k.br -o k.br", "would be overwritten"),
    ];
    for (line, words) in lines {
        sandbox.brcc(line).fails(2, words);
    }
    assert_eq!(sandbox.read("k.br"), TWICE);
}

#[test]
fn a_failed_compile_leaves_the_earlier_output() {
    let sandbox = Sandbox::with(&[("k.br", TWICE)]);
    assert_eq!(sandbox.brcc("k.br").success(), "");
    let rust = sandbox.read("k.rs");
    assert!(rust.contains("pub fn twice"));
    assert_eq!(sandbox.brcc("emit k.br --target rust").success(), rust);

    sandbox.write("k.br", TWICE.replace(';', ""));
    sandbox.brcc("k.br").fails(1, "k.br:3:14");
    sandbox.brcc("gone.br -o k.rs").fails(1, "cannot read `gone.br`");
    assert_eq!(sandbox.read("k.rs"), rust);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn the_users_own_rust_is_not_overwritten() {
    let sandbox = Sandbox::with(&[("main.br", TWICE), ("main.rs", "fn main() {}")]);
    sandbox.brcc("main.br").fails(1, "`-o`");
    assert_eq!(sandbox.read("main.rs"), "fn main() {}");
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link() {
    let sandbox = Sandbox::with(&[("k.br", TWICE), ("real.rs", "")]);
    std::os::unix::fs::symlink("real.rs", sandbox.path("link.rs")).unwrap();
    sandbox.brcc("k.br -o link.rs").success();
    assert!(sandbox.read("real.rs").contains("pub fn twice"));
}

#[test]
fn every_file_is_checked_with_its_options() {
    let main = "#include <size.h>\n#if SIZE * SCALE != 12\n#error wrong size\n#endif";
    let sandbox =
        Sandbox::with(&[("a.br", main), ("b.br", "int x"), ("inc/size.h", "#define SIZE 4")]);
    sandbox.brcc("check a.br -I inc -DSCALE=3").success();
    let both = sandbox.brcc("check a.br b.br -Iinc -D SCALE");
    both.fails(1, "wrong size");
    both.fails(1, "b.br:1:6");
}

#[test]
fn kernels_only_passes_over_cpp() {
    let text = format!(
        "#include \"gone.h\"\nnamespace n {{ int x; }}\ntemplate <class T> T id(T v = 0) {{ return v; }}\n\
         class C {{ public: C() {{ }} }};\nstatic std::vector<int> list;\nvoid draw(HWND window);\n\
         const float K = 2;\nint main() {{ std::cout << @; }}\n{}",
        TWICE.replace('2', "K")
    );
    let sandbox = Sandbox::with(&[("a.br", &text), ("b.br", &text.replace("a * K", "a * oops"))]);
    sandbox.brcc("check --kernels-only a.br").success();
    sandbox.brcc("check --kernels-only b.br").fails(1, "oops");
    sandbox.brcc("check a.br").fails(1, "gone.h");
}

#[test]
fn a_syntax_error_hides_no_other_functions_errors_and_causes_none() {
    let text = "void f() {\n int n = 1 +;\n n++;\n}\nint g() { return missing; }";
    let outcome = Sandbox::with(&[("a.br", text)]).brcc("check a.br");
    outcome.fails(1, "a.br:2:13");
    outcome.fails(1, "a.br:5:18");
    assert_eq!(outcome.stderr.matches("error[").count(), 2);
}

#[test]
fn warnings_are_allowed_or_denied_one_by_one() {
    let sandbox = Sandbox::with(&[("a.br", "#include <odd.h>\nint nine = 09;")]);
    sandbox.brcc("check a.br").fails(0, "warning[W0101]");
    assert_eq!(sandbox.brcc("check a.br --allow warnings").stderr, "");
    let outcome = sandbox.brcc("check a.br --deny warnings -A unknown-header");
    outcome.fails(1, "error[W0102]");
    assert!(!outcome.stderr.contains("W0101"));
}

#[test]
fn an_error_shows_its_macros_and_includes() {
    let header = "#define INNER(x) (x + oops)\n#define OUTER INNER(1)\nint f() { return OUTER; }";
    let sandbox = Sandbox::with(&[("a.br", "\n#include \"b.brh\""), ("b.brh", header)]);
    let plain = sandbox.brcc("check a.br");
    for words in
        ["b.brh:3:18", "in the macro `INNER`", "in the macro `OUTER`", "included from a.br:2"]
    {
        plain.fails(1, words);
    }
    assert!(!plain.stderr.contains('\x1b'));
    sandbox.brcc("check a.br --color always").fails(1, "\x1b[");
}

#[test]
fn json_is_one_object_a_line() {
    let sandbox = Sandbox::with(&[("a.br", "#line 7 \"é.br\"\n/* é */ int n = 09;")]);
    let outcome = sandbox.brcc("run a.br --message-format json");
    let mut lines: Vec<Value> = outcome.stderr.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines[0]["rendered"].take().as_str().unwrap().contains("é.br:7:17"));
    let warning = json!({
        "severity": "warning", "code": "W0102", "name": "octal-digit",
        "message": "`09` is octal, so it ends before its `9`",
        "file": "é.br", "line": 7, "column": 17, "end_line": 7, "end_column": 19, "label": "this is 0",
        "related": [], "notes": [], "hint": "for a decimal number, remove the leading zero", "rendered": null,
    });
    assert_eq!(lines[0], warning);
    assert!(lines[1]["message"].as_str().unwrap().contains("no `main`"));
    assert_eq!((lines.len(), outcome.status), (2, Some(1)));
}

#[test]
fn a_file_gives_the_same_rust_however_it_is_saved() {
    let text =
        format!("#define TWO \\\n 2\n{}int main() {{ puts(\"é\"); }}\n", TWICE.replace('2', "TWO"));
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let ways: [Vec<u8>; 6] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{}", text.trim_end()).into(),
        format!("{text}\x0c\r\n\x1a").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let sandbox = Sandbox::with(&[("a b é.br", &text)]);
    let rust =
        || Outcome::of(&mut sandbox.command(&["emit", "a b é.br", "--target", "rust"])).success();
    let expected = rust();
    for bytes in ways {
        sandbox.write("a b é.br", bytes);
        assert_eq!(rust(), expected);
    }
}

#[test]
fn the_informative_commands() {
    let sandbox = Sandbox::with(&[]);
    let explanation = sandbox.brcc("explain w0101").success();
    assert!(
        explanation.starts_with("W0101 unknown-header\n")
            && explanation.contains("#include <windows.h>")
    );
    assert!(sandbox.brcc("explain").success().contains("E0101 syntax\n"));
    assert!(sandbox.brcc("completions bash").success().contains("--kernels-only"));
    assert!(sandbox.brcc("devices").success().trim_end().ends_with("cpu"));
}
