//! `brcc-rs emit` and `-k`: which shaders are written, and where.

use crate::sandbox::Sandbox;

const KERNELS: &str = "
    kernel float half_of(float v) { return v / 2; }
    kernel void halve(float a<>, out float r<>) { r = half_of(a); }
    kernel void mark(int at<>, out float s[]) { s[at] = 1; }
    reduce void sum(float a<>, reduce float r<>) { r += a; }";

fn names(sandbox: &Sandbox, folder: &str) -> String {
    let entries = std::fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn one_kernel_is_printed_in_the_language_asked_for() {
    let sandbox = Sandbox::with(&[("a.br", KERNELS)]);
    let emit =
        |options: &str| sandbox.brcc(&format!("emit a.br --kernel halve {options}")).success();
    assert_eq!(emit("--target wgsl").matches("@compute").count(), 1);
    assert!(emit("--target wgsl --stage fragment").contains("@vertex"));
    assert_eq!(emit("--target glsl").matches("#version 300 es\n").count(), 2);
    assert!(emit("--target glsl --glsl-version 330").starts_with("#version 330 core\n"));
    assert!(emit("--target glsl --stage compute").starts_with("#version 310 es\n"));
}

#[test]
fn a_kernel_that_a_stage_cannot_express_is_left_out_with_a_note() {
    let sandbox = Sandbox::with(&[("a.br", KERNELS)]);
    sandbox.brcc("emit a.br --target glsl -o out").fails(0, "`mark` has no GLSL fragment shader");
    assert_eq!(
        names(&sandbox, "out"),
        "halve.frag halve.vert sum.columns.frag sum.rows.frag sum.vert"
    );
    sandbox.brcc("emit a.br --target glsl --kernel mark").fails(1, "scatter");
}

#[test]
fn requests_that_cannot_be_met_are_explained() {
    let sandbox = Sandbox::with(&[("a.br", KERNELS)]);
    sandbox.brcc("emit a.br --target wgsl --kernel half_of").fails(1, "halve, mark, sum");
    sandbox.brcc("emit a.br --target glsl --stage compute --glsl-version 330").fails(2, "430");
    sandbox.brcc("emit a.br --target wgsl --glsl-version 330").fails(2, "--target glsl");
}

#[test]
fn shaders_are_inside_the_rust_and_can_be_kept_beside_it() {
    let sandbox = Sandbox::with(&[("a.br", "kernel void fill(out float r<>) { r = 1; }")]);
    sandbox.brcc("a.br -k").success();
    let expected = "a.br a.fill.compute.wgsl a.fill.frag a.fill.fragment.wgsl a.fill.vert a.rs";
    assert_eq!(names(&sandbox, ""), expected);
    let rust = sandbox.read("a.rs");
    assert!(rust.contains("pub const COMPUTE_WGSL") && rust.contains("@fragment"));
}
