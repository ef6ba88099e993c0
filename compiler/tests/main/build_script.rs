//! `brcc::Build`.

use crate::sandbox::Sandbox;

const SCALE: &str =
    "#include <factor.brh>\nkernel void NAME(float a<>, out float r<>) { r = a * FACTOR; }";

fn build(sandbox: &Sandbox) -> brcc::Build {
    let mut build = brcc::Build::new();
    build.out_dir(sandbox.path("out")).include(sandbox.path("inc")).define("NAME", "scale");
    build.file(sandbox.path("scale.br"));
    build
}

#[test]
fn each_file_is_a_module_and_an_error_keeps_the_old_ones() {
    let sandbox = Sandbox::with(&[("scale.br", SCALE), ("inc/factor.brh", "#define FACTOR 09")]);
    build(&sandbox).allow("octal-digit").try_compile().unwrap();
    let rust = sandbox.read("out/scale.rs");
    assert!(rust.contains("pub fn scale"));

    sandbox.write("inc/factor.brh", "#define FACTOR 019");
    let error = build(&sandbox).deny("octal-digit").try_compile().unwrap_err().to_string();
    assert!(error.starts_with("error[W0102]") && error.contains("scale.br:2:54"), "{error}");
    assert_eq!(sandbox.read("out/scale.rs"), rust);
}

#[test]
fn mistakes_in_the_script_are_errors() {
    let sandbox = Sandbox::with(&[("scale.br", SCALE), ("inc/factor.brh", "#define FACTOR 2")]);
    let error = |build: &mut brcc::Build| build.try_compile().unwrap_err().to_string();
    assert!(
        error(build(&sandbox).file("other/scale.br"))
            .contains("two modules would be called `scale`")
    );
    assert!(error(build(&sandbox).allow("nothing")).contains("no warning is called `nothing`"));
    assert!(error(build(&sandbox).file("gone.br")).contains("cannot read `gone.br`"));
    assert!(!sandbox.path("out").exists());
}
