//! The `brcc-rs` command. It is public only so that the binary can call it.

mod arguments;
mod cache;
mod cpp;
mod emit;
mod executable;
mod lsp;
mod output;
mod report;
mod start;
mod test;
mod watch;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::diagnostics::{Code, codes};
use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};
use crate::source::Disk;
use crate::target::Target;
use arguments::{Arguments, Command, SourceOptions};
use report::Reporter;

/// Why a command did not succeed.
#[derive(Clone, Debug)]
enum Failure {
    /// The diagnostics have been shown.
    Reported,
    Error(String),
    /// The command line asks for something impossible.
    Usage(String),
}

type Result<T = ()> = std::result::Result<T, Failure>;

/// Makes a failure of an I/O error, saying what could not be done to which file.
fn cannot(action: &str, path: &std::path::Path) -> impl Fn(std::io::Error) -> Failure + use<> {
    let attempt = format!("cannot {action} `{}`", path.display());
    move |error| Failure::Error(format!("{attempt}: {error}"))
}

/// Runs the command that the process was given.
///
/// # Safety
///
/// The process must have no other thread yet.
pub unsafe fn main() -> ExitCode {
    // SAFETY: the caller's promise.
    if let Some(status) = unsafe { start::run_requested() } {
        return status;
    }
    if cpp::is_called_brcc() {
        let reporter = Reporter::new(&Arguments::parse_from(["brcc", "FILE"]).common);
        return finish(&reporter, 1, || cpp::brcc(&reporter).map(|()| ExitCode::SUCCESS));
    }
    let arguments = Arguments::parse();
    let common = match &arguments.command {
        Some(Command::Emit(emit)) => &emit.common,
        Some(
            Command::Check { common, .. }
            | Command::Build { common, .. }
            | Command::Run { common, .. }
            | Command::Lsp { common, .. }
            | Command::Test { common, .. },
        ) => common,
        _ => &arguments.common,
    };
    let reporter = Reporter::new(common);
    finish(&reporter, 2, || dispatch(&arguments, common, &reporter))
}

/// Runs a command and reports its failure. `misuse` is the status for a wrong command line.
fn finish(
    reporter: &Reporter,
    misuse: u8,
    command: impl FnOnce() -> Result<ExitCode> + Send,
) -> ExitCode {
    let outcome = on_large_stack(command);
    let no_stack =
        |error| Err(Failure::Error(format!("cannot reserve the compiler's stack: {error}")));
    match outcome.unwrap_or_else(no_stack) {
        Ok(status) => status,
        Err(failure) => {
            reporter.failure(&failure);
            ExitCode::from(if matches!(failure, Failure::Usage(_)) { misuse } else { 1 })
        }
    }
}

fn dispatch(
    arguments: &Arguments,
    common: &SourceOptions,
    reporter: &Reporter,
) -> Result<ExitCode> {
    let options = common.options();
    match &arguments.command {
        None => emit::compile(&arguments.compile, &options, reporter)?,
        Some(Command::Check { files, kernels_only, .. }) => {
            check(files, &Options { kernels_only: *kernels_only, ..options }, reporter)?;
        }
        Some(Command::Emit(request)) => emit::emit(request, &options, reporter)?,
        Some(Command::Build { inputs, output, mpi, .. }) => {
            let target = Target { has_mpi: *mpi, ..options.target };
            executable::build(inputs, output, &Options { target, ..options }, reporter)?
        }
        Some(Command::Run { inputs, arguments, watch: true, .. }) => {
            watch::run(inputs, arguments, &options, reporter)?
        }
        Some(Command::Run { inputs, arguments, .. }) => {
            return executable::run(inputs, arguments, &options, reporter);
        }
        Some(Command::Test { paths, timeout, host, .. }) => {
            test::run(paths, *timeout, *host, &options, reporter)?
        }
        Some(Command::Sdk { folder }) => cpp::write_sdk(folder, reporter)?,
        Some(Command::Lsp { .. }) => lsp::serve(options)?,
        Some(Command::Devices) => {
            print(
                &brook::devices().iter().map(|device| format!("{device}\n")).collect::<String>(),
            )?;
        }
        Some(Command::Explain { code }) => print(&explain(*code))?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "brcc-rs", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn check(files: &[PathBuf], options: &Options, reporter: &Reporter) -> Result {
    let mut outcome = Ok(());
    for file in files {
        let analysis = analyze(std::slice::from_ref(file), &Disk, options);
        outcome = reporter.diagnostics(&analysis).and(outcome);
    }
    outcome
}

fn explain(code: Option<&Code>) -> String {
    let heading = |code: &Code| format!("{} {}\n", code.id, code.name());
    match code {
        Some(code) => format!("{}\n{}", heading(code), code.explanation()),
        None => codes::all().map(heading).collect(),
    }
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no fault.
fn print(text: &str) -> Result {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::Error(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
#[test]
fn the_arguments_are_consistent() {
    Arguments::command().debug_assert();
}
