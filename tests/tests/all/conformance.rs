//! Every conformance program prints its gold on every back end. Those of `faults` do so with
//! optimisation off too.
//!
//! `CONFORMANCE=text` keeps only the programs whose `folder/name` contains that text.
//! `CONFORMANCE_RUNNER` and `CONFORMANCE_BINARY` run another system's build under an emulator.
//! `CONFORMANCE_SYSTEM` then chooses its golds, and `CONFORMANCE_CC` names its C compiler.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// The variables that choose a back end and a device.
pub type Setting = &'static [(&'static str, &'static str)];

pub const GL_ES_3: Setting = &[
    ("BRT_RUNTIME", "fragment"),
    ("WGPU_BACKEND", "gl"),
    ("MESA_GL_VERSION_OVERRIDE", "2.1"),
    ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
];

pub const CPU: Setting = &[("BRT_RUNTIME", "cpu")];

pub const INTERPRET: Setting = &[("BRT_RUNTIME", "interpret")];

/// A software GPU takes long to compile the first three, and minutes to run the last. They always run
/// on the CPU, and elsewhere when `CONFORMANCE` selects them, as `.ci/run` does.
const LONG: [&str; 4] = [
    "faults/call_tree",
    "faults/nested_constant_loops",
    "faults/struct_of_256",
    "faults/two_outputs_leak",
];

#[test]
fn on_cpu() {
    check_all("cpu", CPU);
}

#[test]
fn in_the_interpreter() {
    check_all("the interpreter", INTERPRET);
}

#[test]
fn on_compute() {
    check_all("compute", &[("BRT_RUNTIME", "compute")]);
}

#[test]
fn on_fragment() {
    check_all("fragment", &[("BRT_RUNTIME", "fragment")]);
}

#[test]
fn on_fragment_with_gl_es_3() {
    check_all("fragment on GL ES 3.0", GL_ES_3);
}

/// Runs the binary that holds all the programs.
pub fn run(setting: Setting, arguments: &[&str]) -> Output {
    command(setting, arguments).output().unwrap()
}

fn command(setting: Setting, arguments: &[&str]) -> Command {
    let mut command = start(&binary());
    command.args(arguments).envs(setting.iter().copied());
    command
}

pub fn binary() -> PathBuf {
    let other = std::env::var_os("CONFORMANCE_BINARY");
    other.map_or(env!("CARGO_BIN_EXE_conformance").into(), PathBuf::from)
}

/// The command that runs an executable of the system under test.
pub fn start(executable: &Path) -> Command {
    let runner = std::env::var_os("CONFORMANCE_RUNNER");
    let mut command = Command::new(runner.as_deref().unwrap_or(executable.as_os_str()));
    command.args(runner.map(|_| executable));
    command
}

/// Whether a back end can start here. One that cannot is named, and under CI is a failure.
pub fn is_available(back_end: &str, setting: Setting) -> bool {
    let probe = run(setting, &["--device"]);
    if !probe.status.success() {
        let reason = String::from_utf8_lossy(&probe.stderr);
        assert!(std::env::var_os("CI").is_none(), "CI must test {back_end}: {reason}");
        // Written past the test harness, which hides what a passing test prints.
        let notice = format!("NOT TESTED: {back_end}: {}\n", reason.trim());
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    probe.status.success()
}

fn check_all(back_end: &str, setting: Setting) {
    if !is_available(back_end, setting) {
        return;
    }
    let wanted = std::env::var("CONFORMANCE").unwrap_or_default();
    let list = String::from_utf8(run(setting, &["--list"]).stdout).unwrap();
    let runs_long = [CPU, INTERPRET].contains(&setting) || !wanted.is_empty();
    let is_chosen = |name: &&str| name.contains(&wanted) && (runs_long || !LONG.contains(name));
    let programs: Vec<_> = list.lines().filter(is_chosen).collect();
    assert!(!programs.is_empty(), "no program's name contains `{wanted}`");
    let failures: Vec<_> = programs.iter().filter_map(|name| failure(name, setting)).collect();
    assert!(
        failures.is_empty(),
        "{} of {} fail on {back_end}:\n{}",
        failures.len(),
        programs.len(),
        failures.join("\n")
    );
}

fn failure(name: &str, setting: Setting) -> Option<String> {
    if !name.starts_with("faults/") {
        return fault(name, &run(setting, &[name]));
    }
    ["1", "0"].iter().find_map(|level| {
        let output = command(setting, &[name]).env("BRT_OPT", level).output().unwrap();
        fault(name, &output).map(|fault| format!("BRT_OPT={level} {fault}"))
    })
}

/// The system under test, as the golds of its own name it.
fn system() -> String {
    let is_arm = cfg!(all(target_arch = "aarch64", target_os = "linux"));
    let own = if is_arm { "arm" } else { std::env::consts::OS };
    std::env::var("CONFORMANCE_SYSTEM").unwrap_or(own.into())
}

/// How `output` falls short of the program's gold, if it does.
pub fn fault(name: &str, output: &Output) -> Option<String> {
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance");
    let folder = if name.starts_with("manual/") { env!("OUT_DIR") } else { programs };
    let gold = std::fs::read(format!("{folder}/{name}.{}-gold", system()));
    let gold = gold.or_else(|_| std::fs::read(format!("{folder}/{name}.gold"))).unwrap();
    let [gold, printed, errors] =
        [&gold, &output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if !output.status.success() {
        return Some(format!("{name}: {}\n{errors}", output.status));
    }
    let (mut expected, mut found) = (words(&gold), words(&printed));
    loop {
        match (expected.next(), found.next()) {
            (None, None) => return None,
            (Some((a, _)), Some((b, _))) if a == b => {}
            (a, b) => {
                let [a, b] = [a, b].map(|word| word.map_or("(the end)", |(_, line)| line));
                return Some(format!("{name}:\n  expected {a}\n  found    {b}"));
            }
        }
    }
}

/// Each word, with the line that it is on.
fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().flat_map(|line| line.split_whitespace().map(move |word| (word, line)))
}
