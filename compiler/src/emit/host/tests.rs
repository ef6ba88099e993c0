//! When host code is written. Golden files show its text, and the conformance programs run it.

use crate::emit::rust::text;
use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};

fn translate(source: &str) -> String {
    let rust = || {
        let options = Options::default();
        let analysis = analyze(&["example.br".into()], &[("example.br", source)], &options);
        assert_eq!(analysis.diagnostics, []);
        text::print(super::emit(&analysis.program.unwrap(), &analysis.sources, &options))
    };
    on_large_stack(rust).unwrap()
}

#[test]
fn a_file_of_kernels_and_constants_has_no_host_module() {
    assert_eq!(translate("const float K = 2; kernel void f(out float r<>) { r = K; }"), "");
}
