//! `build`, `run` and `test`, which make real executables through the shared cache.

use std::process::Command;

use crate::sandbox::{Outcome, Sandbox};

const SUM: &str = r#"#include "count.brh"
reduce void sum(float v<>, reduce float total<>) { total += v; }
int main(int argc, char **argv) {
    iter float numbers<COUNT> = iter(0, COUNT);
    float total;
    sum(numbers, total);
    printf("%g %s\n", total, argv[argc - 1]);
    return argc - 2;
}"#;

#[test]
fn run_gives_the_programs_own_output_and_status() {
    let sandbox = Sandbox::with(&[("sum.br", SUM), ("count.brh", "#define COUNT 4")]);
    assert_eq!(sandbox.brcc("run sum.br -- --help").success(), "6 --help\n");

    // Unchanged, it needs neither rustc nor cargo.
    let mut again = sandbox.command(&["run", "sum.br", "--", "a", "b", "c"]);
    let again = Outcome::of(again.env("RUSTC", "absent").env("CARGO", "absent"));
    assert_eq!((again.status, &*again.stdout, &*again.stderr), (Some(2), "6 c\n", ""));

    sandbox.write("count.brh", "#define COUNT 5");
    sandbox.brcc("build sum.br -o out/sum").success();
    let mut built = Command::new(sandbox.path("out/sum"));
    assert_eq!(Outcome::of(built.arg("x").env("BRT_RUNTIME", "cpu")).success(), "10 x\n");
}

#[test]
fn runs_at_once_all_succeed() {
    // The path makes it a program that no earlier test run has left in the cache.
    let sandbox = Sandbox::with(&[("a.br", "int main() { puts(\"done\"); }")]);
    let path = sandbox.path("a.br");
    let run = || Outcome::of(sandbox.command(&["run"]).arg(&path)).success();
    std::thread::scope(|scope| {
        for thread in [(); 3].map(|()| scope.spawn(run)) {
            assert_eq!(thread.join().unwrap(), "done\n");
        }
    });
}

#[test]
fn c_files_objects_and_libraries_are_linked() {
    let main = "int one(void), ten(void), hundred(void);\nint main() { printf(\"%d\", one() + ten() + hundred()); }";
    let sandbox = Sandbox::with(&[
        ("main.br", main),
        ("one.c", "int one(void) { return 1; }"),
        ("ten.c", "int one(void); int ten(void) { return 10 * one(); }"),
        ("hundred.c", "int hundred(void) { return 100; }"),
    ]);
    let tool = |line: &str| {
        let mut words = line.split(' ');
        Outcome::of(Command::new(words.next().unwrap()).args(words).current_dir(sandbox.path("")))
            .success()
    };
    tool("cc -c ten.c hundred.c");
    tool("ar rc libhundred.a hundred.o");
    assert_eq!(sandbox.brcc("run main.br one.c ten.o -L . -l hundred").success(), "111");
    sandbox
        .brcc("build main.br one.c ten.o -o main")
        .fails(1, "`hundred` is declared at main.br:1:27, but");
    assert!(!sandbox.path("main").exists());
}

#[test]
fn test_compares_words_in_each_programs_folder() {
    let reader =
        "#include <stdio.h>\nint main() { printf(\"read  %c\", fgetc(fopen(\"data\", \"r\"))); }";
    let sandbox = Sandbox::with(&[
        ("t/good/a.br", reader),
        ("t/good/a.gold", "read\r\n7\r\n"),
        ("t/good/data", "7"),
        ("t/no_gold.br", "not a program"),
        ("t/broken.br", "not a program"),
        ("t/broken.gold", ""),
    ]);
    assert!(sandbox.brcc("test t/good").success().ends_with("\n1 passed, 0 failed\n"));
    sandbox.write("t/good/data", "8");
    let outcome = sandbox.brcc("test t");
    outcome.fails(1, "broken.br:1");
    assert!(outcome.stdout.ends_with(
        "line 2 of the gold has `7`, but the program printed `8`\n0 passed, 2 failed\n"
    ));
}

#[cfg(unix)]
#[test]
fn comments_strings_and_paths_stay_text() {
    let (name, string) = ("a\"#\n}} \\ {x} */.br", r##"\"# } */ {} \\"##);
    let text = format!(
        "// \"#\"## */ }} ``` \u{202e} \u{2028} \u{85} compile_error!(\"comment\");\n\
         kernel void k(float a<>, out float r<>) {{ r = a; printf(\"{string}\\n\"); }}\n\
         /* /* ]\"}} compile_error!(\"comment\"); */\n\
         int main() {{ float s<1>; k(s, s); streamPrint(s); printf(\"{string}%s\", __FILE__); }}"
    );
    let sandbox = Sandbox::with(&[(name, &text)]);
    let printed = Outcome::of(&mut sandbox.command(&["run", name])).success();
    let plain = r##""# } */ {} \"##;
    assert_eq!(printed, format!("{plain}\n0.00 \n{plain}{name}"));
}

#[cfg(unix)]
#[test]
fn a_new_cache_is_private_and_a_missing_rust_is_named() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(&[("a.br", "int main() { }")]);
    let mut run = sandbox.command(&["run", "a.br"]);
    Outcome::of(run.env("BRCC_CACHE", "cache").env("RUSTC", "absent"))
        .fails(1, "cannot run `rustc`");
    assert_eq!(sandbox.path("cache").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    Outcome::of(run.env("BRCC_CACHE", "a.br")).fails(1, "BRCC_CACHE");
}

#[test]
fn run_needs_no_cargo_and_no_built_runtime() {
    let sandbox = Sandbox::with(&[("sum.br", SUM), ("count.brh", "#define COUNT 4")]);
    let mut run = sandbox.command(&["run", "sum.br", "--", "x"]);
    let outcome = Outcome::of(run.env("BRCC_CACHE", "cache").env("CARGO", "absent"));
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (Some(0), "6 x\n", ""));

    sandbox.write("lost.br", "int nowhere(void);\nint main() { return nowhere(); }");
    sandbox.brcc("run lost.br").fails(1, "`nowhere` is declared at lost.br:1:5, but");
}

#[test]
fn without_a_choice_of_back_end_a_start_says_one_line_at_most() {
    let source = "int main() { float a<1>, b<2>; streamPrint(a); streamPrint(b); }";
    let sandbox = Sandbox::with(&[("a.br", source)]);
    let mut run = sandbox.command(&["run", "a.br"]);
    // Mesa complains when it finds no such folder.
    let outcome = Outcome::of(run.env_remove("BRT_RUNTIME").env_remove("XDG_RUNTIME_DIR"));
    let has_gpu = brook::devices()
        .iter()
        .any(|it| it.index.is_some() && !it.is_software && !it.runtimes.is_empty());
    let lines: Vec<_> = outcome.stderr.lines().collect();
    assert_eq!(lines.len(), usize::from(cfg!(feature = "gpu") && !has_gpu), "{lines:?}");
    assert!(
        lines.iter().all(|line| line.contains("on the CPU") && line.contains("brcc-rs devices"))
    );
    assert_eq!(outcome.success(), "0.00 \n0.00 0.00 \n");
}

/// A command that runs until it is dropped.
struct Watcher(std::process::Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn watch_runs_again_on_each_save_and_outlasts_an_error() {
    use std::io::{BufRead, BufReader};
    let source = "#include \"n.h\"\nint main() { printf(\"%d\\n\", N); fflush(0); return N == 1 && getchar(); }";
    let sandbox = Sandbox::with(&[("a.br", source), ("n.h", "#define N 1")]);
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = sandbox.command(&["run", "--watch", "a.br"]);
    command.stdin(std::process::Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
    let _watcher = Watcher(command.spawn().unwrap());
    drop(command);
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    // The first run is still waiting for its input when the header is saved.
    assert_eq!(lines.next().unwrap(), "1");
    sandbox.write("n.h", "#define N oops");
    assert!(lines.next().unwrap().starts_with("error[E"));
    assert!(lines.any(|line| line.contains("waiting for a change")));
    sandbox.write("n.h", "#define N 22");
    assert_eq!(lines.next().unwrap(), "22");
    sandbox.write("n.h", "#include \"later.h\"");
    assert!(lines.any(|line| line.starts_with("error[E")));
    sandbox.write("later.h", "#define N 333");
    assert!(lines.any(|line| line == "333"));
}

#[test]
fn a_foreign_function_is_not_given_a_long_double_or_a_va_list() {
    let source = "#include <stdarg.h>\ntypedef long double real;\nreal half_of(real);\nvoid log_all(va_list), unused(real);
        int main() { log_all(0); return half_of(1); }";
    let outcome = Sandbox::with(&[("a.br", source)]).brcc("run a.br");
    outcome.fails(
        1,
        "`half_of` is not defined in this program, so it cannot take or give a `long double`",
    );
    outcome.fails(
        1,
        "`log_all` is not defined in this program, so it cannot take or give a `va_list`",
    );
    assert!(!outcome.stderr.contains("`unused` is"));
}

#[test]
fn paths_are_taken_as_the_system_writes_them() {
    let main = "#include <n.h>\nint main(int argc, char **argv) { printf(\"%d%c\", N, fgetc(fopen(argv[1], \"r\"))); }";
    let sandbox =
        Sandbox::with(&[("src dir/new.br", main), ("inc dir/n.h", "#define N 4"), ("data", "2")]);
    let whole = |name| std::path::absolute(sandbox.path(name)).unwrap();
    let mut run = sandbox.command(&["run", "-I"]);
    run.arg(whole("inc dir")).arg(whole("src dir/new.br")).arg("--").arg(whole("data"));
    assert_eq!(Outcome::of(run.env("BRCC_CACHE", whole("cache dir"))).success(), "42");
    assert_eq!(Outcome::of(run.env("RUSTC", "absent")).success(), "42");
}
