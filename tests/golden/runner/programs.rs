//! Everything that the compiler writes for each case under `programs`.

use brcc::testing::Compilation;
use brook_kernel::{ir, lanes, passes};

use crate::folder::Folder;

#[test]
fn each_program_compiles_to_its_golden_files() {
    for case in Folder::new("programs").cases() {
        let compiled = Compilation::of(&case.source_name(), &case.source());
        let mut files: Vec<_> = compiled.kernels.iter().flat_map(ir_files).collect();
        files.extend(compiled.shaders);
        files.extend(compiled.rust.map(|rust| (format!("{}.rs", case.name()), abridge(&rust))));
        if !compiled.diagnostics.is_empty() {
            files.push(("diagnostics.txt".to_owned(), compiled.diagnostics));
        }
        case.assert_holds(files);
    }
}

/// The IR as the checker leaves it, as the optimiser does, and in the lane form if there is one.
fn ir_files(kernel: &ir::Kernel) -> Vec<(String, String)> {
    let optimised = passes::optimise(kernel);
    let widened = lanes::widen(&optimised).map(|it| (".lanes", it.kernel.to_string()));
    let forms = [("", kernel.to_string()), (".optimised", optimised.to_string())];
    let file = |(form, text)| (format!("{}{form}.ir", kernel.name), text);
    forms.into_iter().chain(widened).map(file).collect()
}

/// The Rust without the shaders and the encoded IR, which have files of their own.
fn abridge(rust: &str) -> String {
    let rust = elide(rust, "&str = r#\"", "\"#;", "(the shader)");
    elide(&rust, " b\"", "\",\n", "(the encoded IR)")
}

/// Puts `note` in the place of whatever stands between `open` and `close`.
fn elide(mut text: &str, open: &str, close: &str, note: &str) -> String {
    let mut kept = String::new();
    while let Some((before, inside)) = text.split_once(open) {
        kept.extend([before, open, note]);
        text = &inside[inside.find(close).unwrap()..];
    }
    kept + text
}
