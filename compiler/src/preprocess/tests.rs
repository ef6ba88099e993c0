//! Source text beside the tokens that it gives.

use super::*;
use crate::source::FileId;

/// The tokens of the first file with spaces between them, or else the titles of its diagnostics.
fn run<const N: usize>(files: [(&str, &str); N], options: &Options) -> String {
    let (mut sources, mut diagnostics) = Default::default();
    let (path, text) = files[0];
    let output =
        preprocess(path.as_ref(), text.as_bytes(), &files, options, &mut sources, &mut diagnostics);
    let pieces: Vec<&str> = match &output {
        Some(output) if diagnostics.iter().next().is_none() => {
            let own = output.tokens.iter().filter(|token| !sources.is_built_in(token.span));
            own.map(|token| &output.symbols[token.text]).collect()
        }
        _ => diagnostics.iter().map(|diagnostic| diagnostic.title.as_str()).collect(),
    };
    pieces.join(" ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(run([("main.br", text)], &Options::default()), expected);
}

#[test]
fn replacements_are_read_again_but_never_recurse() {
    check("#define a a + b\n#define b a\na b", "a + a a + b");
    check("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)", "2 * 9 * g");
    check("#define id(x) x\n#define n id(n)\nid(id(n))", "n");
    check("#define f(x) [x]\n#define open f(\nopen 1) f + f\n(2)", "[ 1 ] f + [ 2 ]");
}

#[test]
fn microsofts_words_for_functions_are_known() {
    check(
        "__forceinline int __cdecl f(void (__stdcall *g)());",
        "inline int f ( void ( * g ) ( ) ) ;",
    );
}

#[test]
fn arguments() {
    check("#define f(a, b) a|b\nf((1, 2), ) f(,)", "( 1 , 2 ) | |");
    check("#define f() 1\nf()", "1");
    check("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1, 2, 3)", "g ( 1 ) g ( 1 , 2 , 3 )");
    check("#define f(a) a\nf(1\n#if 0\n2\n#endif\n)", "1");
    check("#define f(a) a\nf(1, 2)", "the macro `f` takes 1 argument, but has 2 here");
    check("#define f(a) a\nf(1", "the arguments of the macro `f` have no `)`");
}

#[test]
fn quoting_and_pasting() {
    check("#define s(x) #x\ns( a  +\n\"\\n\" '\"') s()", r#""a + \"\\n\" '\"'" """#);
    check("#define n 1\n#define j(a, b, c) a ## b ## c\nj(n,2,3) j(,n,) j(,,) j(+,,=)", "n23 1 +=");
    check("#define j(a, b) x a ## b\nj(, y) j(p q, r s) j(f, [)", "x y x p qr s x f [");
}

#[test]
fn conditions() {
    let truths = [
        "1 + 2 * 3 == 7 && (1 << 40) > 0",
        "-1 < 0 && -1 > 0u && ~0u >> 63 == 1",
        "1 || 1 / 0",
        "0 ? 1 / 0 : 'a' == 97",
        "defined __BRCC__ && !defined(nothing) && nothing == 0",
    ];
    for truth in truths {
        check(&format!("#if {truth}\nyes\n#else\nno\n#endif"), "yes");
    }
    check("#if 0\n#if 1 /\n#bad don't\n#else\na\n#endif\n#elif 1\nb\n#elif 1 / 0\nc\n#endif", "b");
    check("#if 1 / 0\n#endif", "this condition divides by zero");
    check("#ifdef a", "this conditional has no `#endif`");
    check("#endif", "`#endif` has no `#if` before it");
}

#[test]
fn lines() {
    check("ab\\\ncd // e \\\nf\n__LINE__ /* \n */ __LINE__", "abcd 4 5");
    check("#define a 1 \\  \n 2\na", "1 2");
    check("#line 70 \"x\\\\y\"\n__LINE__ __FILE__\n__LINE__", r#"70 "x\\y" 71"#);
    check("a /* b", "this comment never ends");
}

#[test]
fn headers_are_sought_beside_the_file_and_then_on_the_path() {
    let options = Options {
        include_dirs: vec!["inc".into()],
        defines: vec![("HEADER".into(), "<c.h>".into())],
        ..Options::default()
    };
    let main =
        "#include \"a.h\"\n#include \"a.h\"\n#include <a.h>\n#include \"x\\b.h\"\n#include HEADER";
    let files = [
        ("src/main.br", main),
        ("src/a.h", "#pragma once\nbeside"),
        ("inc/a.h", "path"),
        ("inc/x/b.h", "b"),
        ("inc/c.h", "c"),
    ];
    assert_eq!(run(files, &options), "beside path b c");
    check("#include \"gone.h\"", "cannot find `gone.h`");
    check("#include <gone.h>", "the header `gone.h` is not known, and is left out");
}

#[test]
fn a_token_knows_the_macros_that_made_it() {
    let text = "#define INNER oops\n#define OUTER(x) INNER\nOUTER(1)";
    let (mut sources, mut diagnostics) = Default::default();
    let (path, options) = (Path::new("main.br"), Options::default());
    let output = preprocess(path, text.as_bytes(), &[], &options, &mut sources, &mut diagnostics);
    let span = output.unwrap().tokens.last().unwrap().span;
    assert_eq!((span.file, sources.snippet(span)), (FileId::default(), "OUTER(1)"));
    let chain = sources.expansions(span).map(|step| (&*step.name, sources.snippet(step.spelling)));
    assert_eq!(chain.collect::<Vec<_>>(), [("INNER", "oops"), ("OUTER", "INNER")]);
}
