//! The float functions keep within their bounds, and handle zeros, infinities and NaN as C does.

use std::process::Command;

use crate::conformance::{CPU, GL_ES_3, Setting, is_available};

fn measure(back_end: &str, setting: Setting) {
    if is_available(back_end, setting) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_accuracy"));
        let output = command.envs(setting.iter().copied()).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        // Only doubles may go to the CPU.
        assert!(output.status.success() && !errors.contains("apply<float>"), "{errors}");
    }
}

#[test]
fn on_cpu() {
    measure("accuracy on cpu", CPU);
}

#[test]
fn on_compute() {
    measure("accuracy on compute", &[("BRT_RUNTIME", "compute")]);
}

#[test]
fn on_fragment_with_gl_es_3() {
    measure("accuracy on GL ES 3.0", GL_ES_3);
}
