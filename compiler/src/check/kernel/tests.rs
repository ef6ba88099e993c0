//! Which kernels are accepted, and how the work of checking them is bounded.

use super::intrinsics;
use crate::check::{Program, check};
use crate::parse::parse_text;

/// The program, and the codes of its diagnostics.
fn checked(source: &str) -> (Program, Vec<&'static str>) {
    let (unit, sources, mut diagnostics) = parse_text(source);
    let program = check(&[unit], &sources, &crate::Options::default(), &mut diagnostics);
    (program, diagnostics.iter().map(|diagnostic| diagnostic.code.id).collect())
}

fn codes(source: &str) -> Vec<&'static str> {
    let source = source.to_owned();
    let thread = std::thread::Builder::new().stack_size(crate::limits::STACK_BYTES);
    thread.spawn(move || checked(&source).1).unwrap().join().unwrap()
}

fn in_group(body: &str) -> Vec<&'static str> {
    codes(&format!(
        "Attribute[GroupSize(8)] kernel void k(int n, int a<>, int g[], out int r<>) {{
             int i, me = instanceInGroup().x; r = n + a + g[0]; {body} }}"
    ))
}

#[test]
fn a_barrier_that_a_whole_group_reaches_is_accepted() {
    for body in [
        "for (i = 0; i < g[n]; i++) syncGroup();",
        "for (i = me; i < 64; i += 8) r++; for (i = 0; i < 4; i++) syncGroup();",
        "if (me == 0) r = 1; syncGroup();",
        "if (n == 0) return; syncGroup();",
        "while (i++ < n) { if (n == 3) break; syncGroup(); if (me) continue; r++; }",
        "if (instance().y == 0) syncGroup();",
        "for (;;) { break; if (me) syncGroup(); } syncGroup();",
    ] {
        assert_eq!(in_group(body), [""; 0], "{body}");
    }
}

#[test]
fn a_barrier_that_part_of_a_group_may_miss_is_refused() {
    for body in [
        "if (me == 0) syncGroup();",
        "if (a) return; syncGroup();",
        "if (a) discard; syncGroup();",
        "while (i++ < n) { syncGroup(); if (me) break; }",
        "while (i++ < n) { if (me) continue; syncGroup(); }",
        "if (me) i = 1; if (i) syncGroup();",
        "while (i < me) i++; if (i) syncGroup();",
        "int j, k; for (i = 0; i < n; i++) { if (k) syncGroup(); k = j; j = me; }",
        "int t[2]; t[me] = 1; if (t[0]) syncGroup();",
        "switch (a) { case 1: syncGroup(); }",
    ] {
        assert_eq!(in_group(body), ["E0423"], "{body}");
    }
}

#[test]
fn only_bodies_that_are_plainly_not_associative_are_marked() {
    let is_marked = |body: &str| {
        let (program, _) =
            checked(&format!("reduce void f(float a<>, reduce float r<>) {{ {body} }}"));
        program.kernels[0].checked.as_ref().unwrap().non_associative.is_some()
    };
    for body in ["r -= a;", "r /= a;", "r += a * a;", "r += 1;", "r = (r + a) / 2;"] {
        assert!(is_marked(body), "{body}");
    }
    for body in [
        "r += a;",
        "r = a;",
        "",
        "if (a > r) r = a;",
        "r = sqrt(r * r + a * a);",
        "r = r + a - r * a;",
    ] {
        assert!(!is_marked(body), "{body}");
    }
}

#[test]
fn a_fault_in_a_sub_kernel_is_reported_once() {
    let source = "kernel float bad(float v) { return v + missing + missing; }
                  kernel void one(float a<>, out float r<>) { r = bad(a) + bad(a); }
                  kernel void two(float a<>, out float r<>) { one(a, r); }";
    assert_eq!(codes(source), ["E0201"]);
}

#[test]
fn recursion_by_way_of_another_kernel_is_refused() {
    let source = "kernel float odd(float v);
                  kernel float even(float v) { return odd(v); }
                  kernel float odd(float v) { return even(v); }";
    assert_eq!(codes(source), ["E0414"]);
}

#[test]
fn a_reduction_cannot_reach_a_position_through_a_sub_kernel() {
    let source = "kernel float here(float s<>) { return indexof(s).x; }
                  reduce void f(float a<>, reduce float r<>) { r += here(a); }";
    assert_eq!(codes(source), ["E0419"]);
}

#[test]
fn a_chain_of_calls_that_doubles_meets_one_error() {
    for first in ["", "r += 1;"] {
        let double = |n: usize| {
            format!("kernel void k{n}(out float _r<>) {{ k{0}(_r); k{0}(_r); }}\n", n - 1)
        };
        let chain: String = (1..=60).map(double).collect();
        let first = first.replace('r', "_r");
        assert_eq!(
            codes(&format!("kernel void k0(out float _r<>) {{ {first} }}\n{chain}")),
            ["E0425"]
        );
    }
}

#[test]
fn a_struct_that_doubles_is_refused_without_being_counted() {
    let double = |n: usize| format!("typedef struct {{ S{0} a, b; }} S{n};\n", n - 1);
    let chain: String = (1..=24).map(double).collect();
    assert_eq!(
        codes(&format!("typedef char S0;\n{chain} kernel void k(out S24 r<>) {{}}")),
        ["E0425"]
    );
}

#[test]
fn long_chains_cost_no_depth_but_deep_nesting_is_refused() {
    let kernel = |body: String| {
        codes(&format!("kernel void k(int a<>, int g[], out int r<>) {{ r = g[a]; {body} }}"))
    };
    let chain = |link: fn(usize) -> String| (0..200).map(link).collect::<String>();
    for body in [
        chain(|n| format!("if (a == {n}) r = {n}; else ")) + "r = 0;",
        chain(|n| format!("if (a == {n}) return; ")),
        format!("r = {} 0;", chain(|n| format!("a == {n} ? g[{n}] : "))),
        format!("r = {} a;", chain(|n| format!("g[{n}] && "))),
        format!("r = a{};", ".xxxx[a]".repeat(60)),
        format!("switch (a) {{ {} }}", chain(|n| format!("case {n}: r++; "))),
    ] {
        assert_eq!(kernel(body), [""; 0]);
    }
    assert_eq!(kernel("if (a) ".repeat(101) + "r = 1;"), ["E0425"]);
}

#[test]
fn c_spellings_are_aliases_only_where_c_has_them() {
    let row = |name| intrinsics::find(name).map(|row| row.name);
    let found = ["fabs", "fminf", "sqrtf", "modf", "modff", "fmodf", "lerpf", "minf"].map(row);
    let expected = [
        Some("abs"),
        Some("min"),
        Some("sqrt"),
        Some("modf"),
        Some("modf"),
        Some("fmod"),
        None,
        None,
    ];
    assert_eq!(found, expected);
}

#[test]
fn legacy_multiply_reaches_every_product() {
    let times_infinity = |product: &str, legacy_multiply| {
        let source = format!("reduce void f(float a<>, reduce float r<>) {{ r = {product}; }}");
        let (unit, sources, mut diagnostics) = parse_text(&source);
        let options = crate::Options { legacy_multiply, ..Default::default() };
        let program = check(&[unit], &sources, &options, &mut diagnostics);
        let kernel = program.kernels[0].checked.as_ref().unwrap().ir();
        brook_kernel::interpret::combine(kernel, &[f32::INFINITY.into()], &[0f32.into()])[0]
            .number()
    };
    for product in [
        "r * a",
        "a * r",
        "r *= a",
        "dot(r.xx, a.xx)",
        "fma(r, a, 0)",
        "lerp(a, a, r)",
        "normalize(a.xx).x",
    ] {
        assert_eq!(times_infinity(product, true), 0.0, "{product}");
        assert!(times_infinity(product, false).is_nan(), "{product}");
    }
}

fn with_parameters(parameters: &str, body: &str) -> Vec<&'static str> {
    let mut codes = codes(&format!("kernel void k({parameters}) {{ {body} }}"));
    codes.retain(|&code| code != crate::diagnostics::codes::lint::UNUSED_PARAMETER.id);
    codes
}

#[test]
fn a_long_literal_of_32_bits_warns_only_where_it_seems_to_expect_64() {
    let codes = |body| with_parameters("uint a<>, long n<>, out long r<>", body);
    assert_eq!(codes("r = 1L << 40;"), ["W0420"]);
    assert_eq!(codes("r = a * 69069L >> 16;"), ["W0420"]);
    for body in [
        "uint next = a * 69069L >> 16; r = next;",
        "r = 1ll << 40;",
        "r = n * 2654435761;",
        "r = n << 40L;",
    ] {
        assert_eq!(codes(body), [""; 0], "{body}");
    }
}

#[test]
fn an_output_that_is_updated_before_it_is_assigned_warns() {
    let codes = |body| with_parameters("float g<>, out float2 w<>", body);
    for body in ["w -= g;", "w = w * 2;", "w.x++;", "if (g > 0) w *= g;"] {
        assert_eq!(codes(body), ["W0506"], "{body}");
    }
    for body in ["w = 1; w -= g;", "for (int i = 0; i < 3; i++) w += g;", "w.x = g; w.y = w.x;"] {
        assert_eq!(codes(body), [""; 0], "{body}");
    }
    assert_eq!(with_parameters("float g<>, inout float w<>", "w -= g;"), [""; 0]);
}

#[test]
fn an_update_of_a_place_that_elements_may_share_warns() {
    let codes = |body| with_parameters("int n, int v<>, out int g[]", body);
    for body in ["g[v] += 1;", "g[0]++;", "g[instance().x / 2] |= v;", "int i = n; g[i] -= v;"] {
        assert_eq!(codes(body), ["W0507"], "{body}");
    }
    for body in [
        "g[instance().x + n] += v;",
        "for (int i = 0; i < 4; i++) g[4 * instance().x + i] += v;",
        "if (instance().x == 0) g[0] += v;",
        "g[v] = 1;",
        "atomicAdd(g[v], 1);",
    ] {
        assert_eq!(codes(body), [""; 0], "{body}");
    }
}

#[test]
fn a_template_that_never_stops_instantiating_is_an_error() {
    let source = "template <int N> kernel int up(int a) { return up<N + 1>(a); }
        kernel void k(int a<>, out int r<>) { r = up<0>(a); }";
    let codes = codes(source);
    assert!(codes.len() == 1 && codes[0].starts_with('E'), "{codes:?}");
}

#[test]
fn what_would_quietly_lose_the_bits_of_a_wide_type_is_reported() {
    let mask = with_parameters("ulong p<>, out ulong r<>", "r = p & ~(sizeof(float4) - 1);");
    assert_eq!(mask, ["W0420"]);
    assert_eq!(with_parameters("ulong p<>, out ulong r<>", "r = p * sizeof(float4);"), [""; 0]);
}
