//! Checks that modules use each other only in the direction that the design allows.

mod paths;
mod rules;

use rules::Crate;

const RUNTIME: &str = "runtime";
const KERNEL: &str = "runtime/kernel";
const COMPILER: &str = "compiler";

/// The runtime's modules that may use the platform. The others are the C library of translated programs,
/// and the one way to MPI.
const PLATFORM_MODULES: &[&str] =
    &["platform", "raw::host", "raw::processes", "distributed::channel"];

fn read(folder: &str) -> Crate {
    read_with(folder, "", "")
}

/// Reads a crate as if one of its files ended with some more code.
fn read_with(folder: &str, changed: &str, code: &str) -> Crate {
    Crate::read(&|file| {
        let path = format!("{}/../../{folder}/src/{file}", env!("CARGO_MANIFEST_DIR"));
        Some(std::fs::read_to_string(path).ok()? + if file == changed { code } else { "" })
    })
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
fn assert_found_in(faults: Vec<String>, file: &str, code: &str) {
    assert!(faults.iter().any(|fault| fault.starts_with(file)), "`{code}` gave {faults:?}");
}

#[test]
fn nothing_points_up_a_floor() {
    assert_none(read(RUNTIME).upward_uses());
    assert_none(read(KERNEL).upward_uses());
}

#[test]
fn no_modules_form_a_cycle() {
    for folder in [RUNTIME, KERNEL, COMPILER] {
        assert_none(read(folder).cycles());
    }
}

#[test]
fn the_runtime_reaches_the_platform_through_one_module() {
    assert_none(read(RUNTIME).platform_calls(PLATFORM_MODULES));
}

#[test]
fn a_planted_upward_use_is_found() {
    for (folder, file, code) in [
        (RUNTIME, "backend/work.rs", "use crate::engine::Engine;"),
        (RUNTIME, "backend/work.rs", "use crate::{Result, Context as Renamed};"),
        (RUNTIME, "backend/work.rs", "fn f(_: super::super::Stream<f32>) {}"),
        (RUNTIME, "shape.rs", "use super::*;"),
        (RUNTIME, "shape.rs", "fn f() { assert!(crate::devices().is_empty()) }"),
        (RUNTIME, "shape.rs", "macro_rules! m { () => { use $crate::{cpu::Cpu}; } }"),
        (RUNTIME, "lib.rs", "mod unlisted {}"),
        (KERNEL, "ir/ty.rs", "use crate::passes::optimise;"),
    ] {
        assert_found_in(read_with(folder, file, code).upward_uses(), file, code);
    }
}

#[test]
fn a_planted_cycle_is_found() {
    for (folder, file, code) in [
        (COMPILER, "lex/mod.rs", "use crate::pipeline::analyze;"),
        (RUNTIME, "context.rs", "use crate::Stream;"),
        (RUNTIME, "error.rs", "use crate::Shape;"),
    ] {
        assert_found_in(read_with(folder, file, code).cycles(), file, code);
    }
}

#[test]
fn a_planted_platform_call_is_found() {
    for code in [
        "use std::time::{Duration, Instant};",
        "use std::io; fn f() { io::stderr(); }",
        "use std::sync::*;",
        "fn f() { eprintln!(); }",
        "fn f() { assert!(std::env::var(\"A\").is_ok()) }",
        "unsafe extern \"C\" { fn abort(); }",
    ] {
        let calls = read_with(RUNTIME, "shape.rs", code).platform_calls(PLATFORM_MODULES);
        assert_found_in(calls, "shape.rs", code);
    }
}
