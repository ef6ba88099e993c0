//! Which form each kind of kernel gets.

use proc_macro2::TokenStream;

use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};

fn rust(source: &str) -> String {
    let emit = || {
        let analysis =
            analyze(&["golden.br".into()], &[("golden.br", source)], &Options::default());
        let shaders = |_| Vec::new();
        super::emit(
            &analysis.program.unwrap(),
            &analysis.sources,
            shaders,
            TokenStream::new(),
            true,
        )
    };
    on_large_stack(emit).unwrap().to_string()
}

/// The SIMD form of a file's one kernel, without white space.
fn lanes(source: &str) -> Option<String> {
    Some(rust(source).split_once("fn lanes")?.1.split_whitespace().collect())
}

#[test]
fn a_stencil_loads_neighbours_and_a_lookup_does_not() {
    let stencil = "kernel void k(float a<>, float g[][], out float r<>) {
        for (float d = -2; d <= 2; d++) r += g[indexof(a).xy + float2(d, 1)];
    }";
    let stencil = lanes(stencil).unwrap();
    let (interior, general) = stencil.split_once("cold_path").unwrap();
    assert_eq!([interior, general].map(|it| it.matches("g.load::").count()), [5, 5]);
    let lookup =
        "kernel void k(float a<>, float4 g[], out float r<>) { r = sin(g[a].x + g[a].y); }";
    assert_eq!(lanes(lookup).unwrap().matches("g.locate(").count(), 1);
}

#[test]
fn a_stencils_interior_has_no_masks_for_its_edges() {
    for position in
        ["int2 p = instance().xy", "uint2 p = instance().xy", "float2 p = indexof(r).xy"]
    {
        let code = lanes(&format!(
            "kernel void k(int n, float g[][], out float r<>) {{
                {position};
                if (p.x == 0 || p.y == 0 || p.x >= n) r = 1; else r = g[instance().y - 1][instance().x + 1];
            }}"
        ));
        let (interior, general) = code.as_ref().unwrap().split_once("cold_path").unwrap();
        assert_eq!(interior.matches("run.is_beside(").count(), 2, "{position}");
        assert!(!interior.contains("Mask") && general.contains("Mask"), "{position}");
    }
}

#[test]
fn rows_are_tiled_only_where_a_loop_shares_loads_between_them() {
    let product = |count: &str, column: &str| {
        lanes(&format!(
            "kernel void k(int n, float a[][], float b[][], out float c<>) {{
                int2 p = instance().xy;
                for (int k = 0; k < {count}; k++) c += max(a[p.y][k], b[k][{column}]);
            }}"
        ))
        .unwrap()
    };
    let tiled = product("n", "p.x");
    assert!(tiled.contains("run.rows(4)"));
    assert_eq!((tiled.matches("b.load::").count(), tiled.matches("a.at(").count()), (1, 4));
    assert!(product("p.y", "p.x").contains("run.rows(1)"));
    assert!(product("n", "p.x + p.y").contains("run.rows(1)"));
}

#[test]
fn a_counter_needs_lanes_only_if_it_outlives_a_loop_that_lanes_leave_apart() {
    let search = |result: &str| {
        let body = format!(
            "int i; for (i = 0; i < n; i++) {{ if (g[i] > a) break; r += g[i]; }} r += {result};"
        );
        lanes(&format!("kernel void k(int n, float a<>, float g[], out float r<>) {{ {body} }}"))
            .unwrap()
    };
    assert!(search("1").contains("letmuti=0i32;"));
    assert!(search("i").contains("letmuti=I32::splat(0i32);"));
}

#[test]
fn kernels_that_lanes_would_slow_or_reorder_stay_plain() {
    assert!(
        lanes("kernel void k(float4 a<>, float4 b<>, out float4 r<>) { r = a + b; }").is_none()
    );
    assert!(
        lanes("kernel void k(float a<>, vout[2] float v<>) { v = a; push(v); push(v); }").is_none()
    );
    assert!(lanes("kernel void k(float a<>, vout[2] float v<>) { v = a; push(v); }").is_some());
}
