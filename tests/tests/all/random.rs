//! Random kernels give the same results on every back end, with optimisation on and off.

use std::process::Command;

use crate::conformance::is_available;

fn agree(arguments: &[&str]) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_random"));
    let output = command.args(arguments).output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{report}{errors}");
}

#[test]
fn the_optimiser_keeps_their_meaning() {
    agree(&["0", "100", "ir"]);
}

#[test]
fn on_cpu() {
    agree(&["cpu", "cpu-plain"]);
}

#[test]
fn on_compute() {
    if is_available("random kernels on compute", &[("BRT_RUNTIME", "compute")]) {
        agree(&["compute", "compute-plain"]);
    }
}

#[test]
fn on_fragment() {
    if is_available("random kernels on fragment", &[("BRT_RUNTIME", "fragment")]) {
        agree(&["fragment", "fragment-plain"]);
    }
}
