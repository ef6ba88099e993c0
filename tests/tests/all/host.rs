//! Translated C: it does what a C compiler's build does, and it fails as the manual says.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::conformance::{CPU, binary, fault, run, start};

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some(extension.as_ref())).collect()
}

/// The conformance test holds the translations to the same golds.
#[test]
fn the_c_compiler_prints_the_golds_of_the_plain_c_programs() {
    let cc = std::env::var("CONFORMANCE_CC").unwrap_or("cc".into());
    if let Err(reason) = Command::new(&cc).arg("--version").output() {
        assert!(std::env::var_os("CI").is_none(), "CI needs a C compiler: {reason}");
        return writeln!(std::io::stderr(), "NOT TESTED: against `cc`: {reason}").unwrap();
    }
    let golds = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/c"), "gold");
    assert!(!golds.is_empty());
    for gold in golds {
        let name = gold.file_stem().unwrap().to_str().unwrap();
        let executable = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("cc_{name}"));
        let executable = executable.with_extension(binary().extension().unwrap_or_default());
        let mut sources = files(&gold.with_extension(""), "c");
        sources.extend(Some(gold.with_extension("c")).filter(|path| path.exists()));
        let mut compile = Command::new(&cc);
        compile.args(["-std=c99", "-fsigned-char", "-fno-builtin", "-w", "-o"]).arg(&executable);
        assert!(compile.args(sources).arg("-lm").status().unwrap().success(), "{name}");
        let output = start(&executable).output().unwrap();
        assert_eq!(fault(&format!("c/{name}"), &output), None);
    }
}

#[test]
fn a_stream_error_names_its_line_and_shapes_and_exits_with_1() {
    let lines = (1..).zip(include_str!("../../conformance/host/faults.br").lines());
    let marked: Vec<_> =
        lines.filter_map(|(number, line)| Some((number, line.split_once("// says: ")?))).collect();
    assert!(!marked.is_empty());
    for (number, (code, words)) in marked {
        let asked = code.split('"').nth(1).unwrap();
        let output = run(CPU, &["host/faults", asked]);
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), output.stdout.trim_ascii_end()),
            (Some(1), &b"started"[..]),
            "{asked}: {errors}"
        );
        assert!(errors.contains(&format!("faults.br:{number}: error: ")), "{asked}: {errors}");
        assert!(words.split(", ").all(|word| errors.contains(word)), "{asked}: {errors}");
    }
}

#[test]
fn a_failed_assertion_is_quoted_after_what_was_printed() {
    let output = run(CPU, &["host/faults", "assert"]);
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.trim_ascii_end() == b"started");
    assert!(errors.contains(r#"assertion failed: !(ASKED("assert"))"#), "{errors}");
}

#[test]
fn a_division_by_zero_is_explained_after_what_was_printed() {
    for asked in ["quotient", "remainder"] {
        let output = run(CPU, &["host/faults", asked]);
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && output.stdout.trim_ascii_end() == b"started");
        let said = errors.lines().next().unwrap_or_default();
        assert!(said.starts_with("error: host code") && said.ends_with("zero"), "{errors}");
    }
}

#[test]
fn main_gives_the_exit_status() {
    assert_eq!(run(CPU, &["host/faults", "status"]).status.code(), Some(42));
}
