//! What the host checker refuses, warns of, and lets pass.

use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};
use crate::testing::Report;

const KERNELS: &str = "
kernel void copy(float a<>, out float r<>) { r = a; }
kernel void pick(float table[4], float k, out float r<>) { r = table[k]; }
kernel void keep(float a<>, vout[1] float v<>) { v = a; push(v); }
reduce void sum(float a<>, reduce float r<>) { r += a; }
";

/// Asserts that each body of `main` raises one diagnostic, which has its words, or else none.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (body, words) in cases {
        let report = Report::of(&format!("{KERNELS}int main() {{ {body} }}"));
        let is_right =
            report.codes.len() == usize::from(!words.is_empty()) && report.advice.contains(words);
        assert!(is_right, "`{body}` should say `{words}`:\n{}", report.text);
    }
}

/// The titles that writing these files as one program raises.
fn link(files: [(&'static str, &'static str); 2]) -> Vec<String> {
    let titles = || {
        let options = Options::default();
        let mut analysis = analyze(&files.map(|(name, _)| name.into()), &files, &options);
        assert_eq!(analysis.rust(&options).is_some(), analysis.diagnostics.is_empty());
        analysis.diagnostics.into_iter().map(|diagnostic| diagnostic.title).collect()
    };
    on_large_stack(titles).unwrap()
}

#[test]
fn faulty_c_is_refused() {
    check(&[
        ("int a[2], b[2]; a = b;", "memcpy"),
        ("const int a[1] = {1}; a[0] = 2;", "it is `const`"),
        ("struct S { int a; } s, *p = &s; p.a = 1;", "`->`"),
        ("struct S { int a; } s; if (s) return 1;", "as the condition"),
        ("struct S { int a : 3; } s; int *p = &s.a;", "has no address"),
        ("struct S { char a : 9; };", "cannot have 9 bits"),
        ("struct S { struct S inner; };", "cannot have type `S`"),
        ("float x = 1.5 % 2;", "fmod"),
        ("void *p = 0; *p;", "other than `void`"),
        ("int a[-1];", "-1 elements"),
        ("int n = 2; int a[n] = {1};", "in braces"),
        ("int n = 2; static int a[n];", "must be a constant"),
        ("char s[2] = \"abc\";", "does not fit"),
        ("int a[2] = {[2] = 1};", "no element 2"),
        ("switch (1) { case 1: case 2 - 1: ; }", "case 1 twice"),
        ("int n = 1; switch (n) { case n: ; }", "not a constant"),
        ("continue;", "not in a loop"),
        ("again: ; again: ;", "labels two statements"),
        ("float4 v = float4(1, 2, 3);", "4 numbers, not 3"),
        ("float4 v; v.xy = float2(1, 2);", "one lane"),
        ("float4 v; printf(\"%f\", v);", "a number or a pointer"),
        ("puts();", "takes 1 argument, not 0"),
    ]);
}

#[test]
fn what_rustc_could_not_take_is_refused() {
    let nested: String =
        (0..70).map(|n| format!("typedef struct {{ S{n} a; }} S{};", n + 1)).collect();
    check(&[
        (&format!("typedef int S0; {nested}"), "64 levels"),
        ("struct { float a[1000000]; } s<1>;", "1 MiB"),
    ]);
}

#[test]
fn a_fault_is_reported_once() {
    check(&[
        ("int a = missing + 1, b = a * missing[2]; return missing(b);", "`missing`"),
        ("bool s<4>; float t<4>; copy(s, t); streamPrint(s);", "`bool`"),
        ("struct { Missing m; int n; } s = {1, 2}; s.m.x = s.n;", "`Missing`"),
    ]);
}

#[test]
fn a_missing_header_is_named() {
    check(&[
        ("return INT_MAX;", "#include <limits.h>"),
        ("uint32_t word;", "#include <stdint.h>"),
        ("struct timeval now;", "#include <time.h>"),
    ]);
}

#[test]
fn streams_are_passed_as_their_parameters_ask() {
    check(&[
        ("int s<4>; float r<4>; copy(s, r);", "is a stream of `int`"),
        ("float a[4], r<4>; copy(a, r);", "`streamRead` fills it"),
        ("float r<4>; copy(1.0f, r);", "drop the parameter's `<>`"),
        ("float a[4], r<4>; pick(a, r, r);", "write `<>`"),
        ("float a[3], r<4>; pick(a, 1, r);", "needs 4 elements"),
        ("double a[4]; float r<4>; pick(a, 1, r);", "not converted"),
        ("float s<4>, total; sum(s, &total);", "the variable itself"),
        ("float s<4>; sum(s, 1.0f);", "cannot be assigned"),
        ("float s<4>; sum.domainSize(2);", "has no domain"),
        ("float a[4], s<4>; streamRead(a, s);", "write `streamRead(s, a)`"),
        ("float x, s<1>; streamWrite(s, x);", "`&x`"),
        ("double a[4]; float s<4>; streamRead(s, a);", "does not convert"),
        ("float a<4>; int b<4>; streamSwap(a, b);", "must hold one type"),
        ("float a<4>, b<4>; streamScatterOp(a, b, b, copy);", "must be a reduce function"),
        ("float s<4, 4>; s.domain(int2(0, 0), 2);", "a corner like the first"),
        ("iter float s<4, 4> = iter(0, 1);", "must be a `float2`"),
        ("float s<2 - 3>;", "extent of -1"),
    ]);
}

#[test]
fn constant_shapes_count_only_while_nothing_can_change_them() {
    check(&[
        ("float a<6>, b<4>; sum(a, b);", "4 does not divide 6"),
        ("float a<6>, b<4>, c<3>; sum(a, b); streamSwap(b, c);", ""),
        ("float a<6>, b<4>; keep(a, b); sum(a, b);", ""),
        ("float a<6>, b<4>, c<>; c = b; copy(a, b);", ""),
        ("float a<6, 4>, one<1>; sum(a, one);", ""),
        ("float a<6>, b<2, 12>; copy(a, b);", ""),
        ("float a<6>, b<2, 4>; copy(a, b);", "<6> is resized unevenly to <2, 4>"),
        ("float a[2][4], s<8>; streamRead(s, a[0]); streamRead(s, &a[0][0]);", ""),
        ("float a[4]; iter float s<4> = iter(0, 1); streamRead(s, a);", "never written"),
    ]);
}

#[test]
fn files_must_agree() {
    let conflict = |a, b| link([("a.br", a), ("b.c", b)]).concat();
    assert!(conflict("int n = 1;", "int n = 2;").contains("`n` is defined twice"));
    assert!(conflict("struct S { int a; };", "struct S { float a; };").contains("other types"));
    assert!(conflict("int n;", "extern float n;").contains("another type"));
    assert!(conflict("void f(void) {}", "void f(void) {}").contains("`f` is defined twice"));
    assert!(
        conflict(
            "struct S { int a; }; void f(struct S s);",
            "struct S { int b; }; void f(struct S s);"
        )
        .contains("another type")
    );
    assert_eq!(
        conflict(
            "static int n = 1; int table[]; int table[2];",
            "static float n = 2; extern int table[];"
        ),
        ""
    );
}

#[test]
fn a_kernel_of_another_file_is_needed_only_to_write_rust() {
    let caller = "kernel void fill(out float r<>); int main() { float s<4>; fill(s); }";
    assert_eq!(Report::of(caller).text, "");
    assert!(link([("a.br", caller), ("b.br", "")]).concat().contains("none of the given files"));
    assert_eq!(
        link([("a.br", caller), ("b.br", "kernel void fill(out float r<>) { r = 1; }")]),
        [""; 0]
    );
}

#[test]
fn a_literal_format_is_checked_against_its_arguments() {
    check(&[
        (r#"printf("%d", 1.5);"#, "`%d` takes an `int`, but `1.5` has type `double`"),
        (r#"printf("%f", 1);"#, "takes a `float` or a `double`"),
        (r#"printf("%d", sizeof(int));"#, "has type `ulong`"),
        (r#"fprintf(stderr, "%lld", 1);"#, "a 64-bit integer"),
        (r#"char s[9]; snprintf(s, 9, "%s", 'a');"#, "a pointer to `char`"),
        (r#"printf("%*d", 1.0, 2);"#, "takes an `int`"),
        (r#"printf("%d %d", 1);"#, "no argument left"),
        (r#"printf("%d", 1, 2);"#, "no `%` for this argument"),
        (r#"printf("100%");"#, "`%%`"),
        (r#"double d; scanf("%f", &d);"#, "a pointer to `float`"),
        (r#"int n; sscanf("1", "%d", n);"#, "a pointer to `int`"),
        (r#"printf("%zu %c %hhx %5.*Lf%% %p %m", sizeof(int), 'a', 1 < 2, 2, 1.0f, "");"#, ""),
        (r#"printf("%2$s %1$d", 1, "a");"#, ""),
        (r#"char s[9]; short h; double d; scanf("%*d %8[^]%] %hu %lf", s, &h, &d);"#, ""),
    ]);
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    check(&[
        ("void f(int *); int n __attribute__((unused, cleanup(f))) = 1; n++;", "`cleanup`"),
        ("typedef float V __attribute__((__vector_size__(16))); V v;", "`vector_size`"),
        ("typedef int __attribute__((mode(QI))) Byte;", "`mode`"),
        ("__attribute__((constructor)) void f(void);", "start of `main`"),
        ("struct __attribute__((ms_struct)) S { int a : 1; };", "`ms_struct`"),
        ("int n __attribute__((aligned(3)));", "power of two"),
        ("typedef int Loose __attribute__((aligned(1)));", "cannot lower"),
        ("struct { char c; float x; } __attribute__((packed)) s<4>;", "it is packed"),
        ("struct { float x; char c; } __attribute__((packed)) s<4>;", "it is packed"),
        ("struct { float x, y; } __attribute__((packed)) s<4>;", ""),
        ("\n#pragma pack(3)\n", "no effect"),
        ("__attribute__((packed)) struct S { char c; int n; };", "no effect"),
        ("int n = 0, a[4] = {[0 ... 3] = n++};", "a constant or a variable"),
        ("_Pragma(\"pack(pop)\")", "no effect"),
        ("struct S { int a; _Static_assert(sizeof(int) == 2, \"too wide\"); };", "too wide"),
    ]);
}

#[test]
fn no_jump_enters_a_statement_expression() {
    check(&[
        ("goto inside; ({ inside: 1; });", "cannot hold a label"),
        ("switch (1) { case 0: ({ case 1: 2; }); }", "not in a `switch`"),
        ("for (;;) while (({ break; 1; })) {}", "not in a loop"),
        ("int n = ({ if (1) 2; });", "`void`"),
        ("int typeof = 1; return typeof;", ""),
    ]);
}
