//! The commands that make an executable of a program: `build` and `run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::arguments::Inputs;
use super::cache::{Cache, LinkError, Linking, key};
use super::output::{Output, write_all};
use super::report::Reporter;
use super::{Failure, Result, cannot};
use crate::options::Options;
use crate::pipeline::{Analysis, analyze};
use crate::source::Disk;
use crate::syntax::Item;

/// `brcc-rs build`.
pub fn build(inputs: &Inputs, output: &Path, options: &Options, reporter: &Reporter) -> Result {
    let (executable, analysis) = prepare(inputs, options, reporter)?;
    let bytes = std::fs::read(&executable).map_err(cannot("read", &executable))?;
    let read = analysis.inputs().into_iter().chain(inputs.files.iter().map(PathBuf::as_path));
    write_all(&[Output { path: output.to_owned(), bytes, is_executable: true }], read)
}

/// `brcc-rs run`.
pub fn run(
    inputs: &Inputs,
    arguments: &[OsString],
    options: &Options,
    reporter: &Reporter,
) -> Result<ExitCode> {
    let (executable, _) = prepare(inputs, options, reporter)?;
    let mut command = Command::new(&executable);
    command.args(arguments);
    exec(command, &inputs.files[0].with_extension("")).map_err(cannot("run", &executable))
}

/// The program takes this process's place, so signals and the status are its own.
#[cfg(unix)]
fn exec(mut command: Command, name: &Path) -> std::io::Result<ExitCode> {
    use std::os::unix::process::CommandExt;
    Err(command.arg0(name).exec())
}

#[cfg(not(unix))]
fn exec(mut command: Command, _name: &Path) -> std::io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

/// Checks a program and gives its executable in the cache, building that if need be.
pub fn prepare(
    inputs: &Inputs,
    options: &Options,
    reporter: &Reporter,
) -> Result<(PathBuf, Analysis)> {
    let (objects, sources): (Vec<_>, Vec<_>) =
        inputs.files.iter().cloned().partition(|file| is_object(file));
    if sources.is_empty() {
        return Err(Failure::Usage("there are only object files, and no source file".into()));
    }
    let linking = Linking::new(&objects, &inputs.libraries, &inputs.library_dirs)?;
    let options = Options { export_symbols: !linking.is_empty(), ..options.clone() };
    let mut analysis = analyze(&sources, &Disk, &options);
    reporter.diagnostics(&analysis)?;
    if analysis.program.as_ref().is_some_and(|program| program.host.main.is_none()) {
        return Err(Failure::Error(format!(
            "`{}` has no `main` function; add one, or call its kernels from Rust through `brcc::Build`",
            sources[0].display()
        )));
    }

    let cache = Cache::open()?;
    let texts: Vec<_> =
        analysis.sources.files().map(|(_, file)| (&file.path, file.text.as_str())).collect();
    let key = key((texts, options.legacy_multiply, &linking));
    if let Some(executable) = cache.program(&key) {
        return Ok((executable, analysis));
    }
    analysis.diagnostics.clear();
    let rust = analysis.rust(&options);
    reporter.diagnostics(&analysis)?;
    match cache.build_program(&key, &rust.ok_or(Failure::Reported)?, &linking, reporter)? {
        Ok(executable) => Ok((executable, analysis)),
        Err(error) => Err(Failure::Error(explain(error, &analysis))),
    }
}

fn is_object(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["o", "obj", "a", "lib", "so", "dylib"].iter().any(|known| extension == *known)
}

fn explain(error: LinkError, analysis: &Analysis) -> String {
    match error {
        LinkError::Undefined(names) => {
            let lines = names.iter().map(|name| match declared_at(name, analysis) {
                Some(place) => format!("`{name}` is declared at {place}, but is defined nowhere\n"),
                None => format!("`{name}` is used, but is defined nowhere\n"),
            });
            let lines = lines.collect::<Vec<_>>().join("error: ");
            format!("{lines}hint: add the file that defines it, or its library with `-l`")
        }
        LinkError::Other(details) => format!("the program could not be linked:\n{details}"),
    }
}

fn declared_at(name: &str, analysis: &Analysis) -> Option<String> {
    let declarations =
        analysis.units.iter().flat_map(|unit| &unit.items).filter_map(|item| match item {
            Item::Declaration(declaration) => Some(&declaration.declarators),
            Item::Function(_) | Item::Instance(_) => None,
        });
    let mut names = declarations.flatten().filter_map(|each| each.declarator.name.as_ref());
    let place = analysis.sources.place(names.find(|each| each.name == name)?.span);
    Some(format!("{}:{}:{}", place.path.display(), place.line, place.column))
}
