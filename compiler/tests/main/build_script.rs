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

#[test]
fn an_error_in_a_shared_header_is_shown_once() {
    let includer = "#include \"common.brh\"";
    let header = "kernel float twice(float a) { return 2 * missing; }";
    let sandbox = Sandbox::with(&[("a.br", includer), ("b.br", includer), ("common.brh", header)]);
    let mut build = brcc::Build::new();
    build.out_dir(sandbox.path("out")).files(["a.br", "b.br"].map(|name| sandbox.path(name)));
    let from_build = build.try_compile().unwrap_err().to_string();
    for errors in [from_build, sandbox.brcc("check a.br b.br").stderr] {
        assert_eq!(errors.matches("error[").count(), 1, "{errors}");
    }
}

#[test]
fn a_kernel_that_rust_cannot_call_says_why() {
    let source = "kernel void silent(float _a<>) {}
        template <typename T> kernel void unlisted(T a<>, out T r<>) { r = a; }";
    let sandbox = Sandbox::with(&[("scale.br", source)]);
    build(&sandbox).try_compile().unwrap();
    let rust = sandbox.read("out/scale.rs");
    for (name, why) in [("silent", "output"), ("unlisted", "template unlisted<")] {
        let before = &rust[..rust.find(&format!("pub fn {name}(")).unwrap()];
        assert!(before[before.rfind("#[deprecated").unwrap()..].contains(why), "{rust}");
    }
}
