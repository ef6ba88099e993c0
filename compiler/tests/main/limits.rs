//! Source at and past the compiler's limits.

use crate::sandbox::Sandbox;

fn kernel(body: &str) -> String {
    format!("kernel void k(float a<>, out float r<>) {{\n{body}\n}}\n")
}

/// `inner` between `count` copies each of `open` and `close`.
fn nest(open: &str, inner: &str, close: &str, count: usize) -> String {
    [&open.repeat(count), inner, &close.repeat(count)].concat()
}

/// `first`, and then `line(n - 1, n)` for each `n` up to 60.
fn doubling(first: &str, line: impl Fn(usize, usize) -> String) -> String {
    (1..=60).fold(format!("{first}\n"), |text, n| text + &line(n - 1, n) + "\n")
}

#[track_caller]
fn refused(text: &str, words: &str) {
    let outcome = Sandbox::with(&[("a.br", text)]).brcc("check a.br");
    outcome.fails(1, words);
    assert!(outcome.stderr.len() < 100_000, "the message is {} bytes long", outcome.stderr.len());
}

#[track_caller]
fn compiles(text: &str) {
    Sandbox::with(&[("a.br", text)]).brcc("a.br").success();
}

#[test]
fn deep_nesting_is_refused() {
    const DEEP: usize = 20_000;
    let bodies = [
        format!("r = {};", nest("(", "a", ")", DEEP)),
        format!("r = {};", nest("- ", "a", "", DEEP)),
        format!("r = {};", nest("(float)", "a", "", DEEP)),
        format!("r = {};", nest("", "a", ".x", DEEP)),
        nest("r = ", "a;", "", DEEP),
        nest("{", "", "}", DEEP),
        nest("{", "", "", DEEP),
        nest("if (a) ", ";", "", DEEP),
        format!("float {};", nest("*", "p", "", DEEP)),
        format!("float p{};", nest("[1]", "", "", DEEP)),
        format!("float p = {};", nest("{", "1", "}", DEEP)),
        nest("struct {", "int x;", "} x;", DEEP),
        format!("#if {}\n#endif", nest("(", "1", ")", DEEP)),
        format!("#define F(x) x\n{}", nest("F(", "1", ")", 300)),
    ];
    for body in bodies {
        refused(&kernel(&body), "deeper than the limit of 256");
    }
}

#[test]
fn growth_without_end_is_refused() {
    let copying = doubling("#define M0 x", |old, new| format!("#define M{new} M{old} M{old}"));
    refused(&(copying + "M60"), "macros expand to too much text");
    refused(
        &format!("#define J(x) x##x\n#define D(x) J(x)\n{}", nest("D(", "x", ")", 60)),
        "too much text",
    );
    let calls = doubling("kernel float f0(float x) { return x * x; }", |old, new| {
        format!("kernel float f{new}(float x) {{ return f{old}(x) + f{old}(x + 1); }}")
    });
    refused(&(calls + &kernel("r = f60(a);")), "too large with its sub-kernels");
    refused("#include \"a.br\"", "`#include` is nested deeper than the limit");
}

#[test]
fn headers_that_double_are_refused() {
    let sandbox = Sandbox::with(&[("0.h", "")]);
    for n in 1..=60 {
        sandbox.write(&format!("{n}.h"), format!("#include \"{}.h\"\n", n - 1).repeat(2));
    }
    sandbox.brcc("check 60.h").fails(1, "more files are included than the limit");
}

#[test]
fn great_size_is_refused() {
    refused(&" ".repeat((16 << 20) + 1), "larger than the limit of 16 MiB");
    refused(&kernel(&format!("r = a{};", "+a".repeat(20_001))), "more operators than the limit");
    refused(&"int a b;\n".repeat(500), "only the first 100 diagnostics are shown");
}

#[test]
fn random_bytes_are_refused() {
    let mut bytes = vec![0; 100_000];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.br", bytes);
    let outcome = sandbox.brcc("check a.br");
    outcome.fails(1, "error[E01");
    assert!(!outcome.stderr.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn long_programs_compile() {
    compiles(&kernel(&format!("r = a{};", " + a".repeat(9_999))));
    compiles(&format!("int f(int a) {{ return a{}; }}", " + a".repeat(9_999)));
    let arms: String = (0..1_000).map(|n| format!("if (a == {n}) r = {}; else ", n * n)).collect();
    compiles(&kernel(&format!("{arms} r = -1;")));
    compiles(&kernel(&format!("r = {};", nest("(a + ", "a", ")", 200))));
}
