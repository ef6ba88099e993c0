//! Random programs give the same results on every back end, with optimisation on and off.

use std::process::Command;

use crate::conformance::is_available;

/// Runs the `random` command with the words of a line.
fn passes(line: &str) {
    let output = Command::new(env!("CARGO_BIN_EXE_random")).args(line.split(' ')).output().unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "random {line}\n{report}{errors}");
}

#[test]
fn the_optimiser_keeps_their_meaning() {
    passes("kernels 0..40 ir --fresh");
    passes("programs 0..40 ir --fresh");
}

#[test]
fn on_cpu() {
    passes("kernels 0..16 cpu");
    passes("programs 0..30 cpu");
    passes("memory 0..48 cpu");
}

#[test]
fn in_the_interpreter() {
    passes("kernels 0..40 interpret --fresh");
    passes("programs 0..30 interpret --fresh");
    passes("schedules 0..3 interpret");
}

#[test]
fn on_compute() {
    if is_available("random programs on compute", &[("BRT_RUNTIME", "compute")]) {
        passes("kernels 0..6 compute");
        passes("programs 0..6 compute compute-tiled compute-baseline --rotate");
        passes("memory 0..3 compute");
        // A zero that the driver finds only after it has simplified a copy of an array.
        passes("kernels 200153..200154 compute --fresh");
    }
}

#[test]
fn under_each_kind_of_schedule() {
    if is_available("random schedules", &[("BRT_RUNTIME", "compute")]) {
        passes("schedules 0..4 compute-tiled-eager compute-tiled-eager-baseline --rotate");
    }
}

#[test]
fn on_fragment() {
    if is_available("random programs on fragment", &[("BRT_RUNTIME", "fragment")]) {
        passes("kernels 8..12 fragment");
        passes("programs 9..12 fragment");
    }
}
