//! Rust that another release generated stops the build with one message, however many kernels it has.

use std::fs;
use std::path::Path;
use std::process::Command;

const GENERATED: &str = include_str!("generated.rs.txt");

/// The errors that rustc reports for a program that uses the runtime.
fn errors(source: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outdated");
    write_package(&folder, source);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "check",
        "--offline",
        "--color=never",
        "--message-format=short",
        "--target-dir=target",
    ]);
    let output = cargo.current_dir(folder).output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<_> = report.lines().filter(|line| line.contains(": error")).collect();
    assert_eq!(output.status.success(), errors.is_empty(), "{report}");
    errors.into_iter().map(str::to_owned).collect()
}

fn write_package(folder: &Path, source: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manifest = format!(
        "package = {{ name = 'outdated', edition = '2024' }}\n\
         dependencies.brook-runtime = {{ path = {:?}, default-features = false }}\n\
         [workspace]\n",
        root.join("runtime")
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("src/main.rs"), source).unwrap();
}

fn in_format(format: u32) -> String {
    GENERATED.replace("raw::Kernel::new(", &format!("raw::Kernel::compiled::<{format}>("))
}

#[test]
fn only_rust_in_this_format_builds() {
    let format = brook_kernel::ir::FORMAT;
    assert_eq!(errors(&in_format(format)), [""; 0]);
    for source in [GENERATED.to_owned(), in_format(format + 1)] {
        let errors = errors(&source);
        assert!(matches!(&errors[..], [only] if only.contains("generate it again")), "{errors:#?}");
    }
}
