//! The examples, their library, and the code in the manual, on every back end.

mod bench;
mod examples;
mod library;
mod loading;
mod manual;
mod rust_api;
mod tutorial;

use brook::{Context, Options, Runtime};
use std::io::Write;

/// Names a back end that cannot start, which is a failure in CI.
fn skip(back_end: &str, reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI must test {back_end}: {reason}");
    // Written past the test harness, which hides what a passing test prints.
    _ = writeln!(std::io::stderr(), "NOT TESTED: {back_end}: {}", reason.trim());
}

/// Runs `test` on each back end that starts.
fn on_each_back_end(test: impl Fn(&Context) -> anyhow::Result<()>) {
    for runtime in [Runtime::Cpu, Runtime::Compute, Runtime::Fragment] {
        println!("on {runtime}");
        match Context::with_options(Options::default().on(runtime)) {
            Ok(cx) => test(&cx).unwrap(),
            Err(error) => skip(&runtime.to_string(), &error.to_string()),
        }
    }
}
