//! The commands that compile a whole program: `build` and `run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::arguments::{Host, Inputs};
use super::cache::{Cache, Form, LinkError, Linking, key};
use super::output::{Output, write_all};
use super::report::Reporter;
use super::{Failure, Result, cannot, cpp, start};
use crate::options::Options;
use crate::pipeline::{Analysis, analyze};
use crate::source::{Disk, Files};
use crate::syntax::Item;

/// A program in the cache.
pub struct Built {
    pub path: PathBuf,
    /// The files that went into it.
    pub read: Vec<PathBuf>,
}

/// `brcc-rs build`.
pub fn build(inputs: &Inputs, output: &Path, options: &Options, reporter: &Reporter) -> Result {
    let has_mpi = options.target.has_mpi;
    if has_mpi && (inputs.host == Host::Cpp || !cfg!(target_os = "linux")) {
        let needs =
            "`--mpi` needs Linux and host code in C: only then can it have files written once";
        return Err(Failure::Usage(needs.into()));
    }
    let form = if has_mpi { Form::MpiExecutable } else { Form::Executable };
    let built = prepare(inputs, &Disk, form, options, reporter)?;
    let bytes = std::fs::read(&built.path).map_err(cannot("read", &built.path))?;
    // Windows runs only a file whose name says that it is a program: see `PATHEXT` in the manual of `cmd`.
    let path = match output.extension() {
        None if cfg!(windows) => output.with_extension("exe"),
        _ => output.to_owned(),
    };
    let read = built.read.iter().chain(&inputs.files).map(PathBuf::as_path);
    write_all(&[Output { path, bytes, is_executable: true }], read)
}

/// `brcc-rs run`.
pub fn run(
    inputs: &Inputs,
    arguments: &[OsString],
    options: &Options,
    reporter: &Reporter,
) -> Result<ExitCode> {
    let mut command = command(inputs, &Disk, options, reporter)?;
    exec(command.args(arguments)).map_err(cannot("run", &inputs.files[0]))
}

/// The command that runs a program, which is built if need be.
pub fn command(
    inputs: &Inputs,
    files: &dyn Files,
    options: &Options,
    reporter: &Reporter,
) -> Result<Command> {
    // Object files and static libraries are rarely fit for a shared library.
    let is_linked = links_more(inputs) || inputs.host == Host::Cpp;
    let form = if is_linked { Form::Executable } else { Form::Library };
    let program = prepare(inputs, files, form, options, reporter)?.path;
    #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix lets it be named"))]
    let mut command = if is_linked { Command::new(program) } else { start::command(&program)? };
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, inputs.files[0].with_extension(""));
    Ok(command)
}

/// The program takes this process's place, so signals and the status are its own.
#[cfg(unix)]
fn exec(command: &mut Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn exec(command: &mut Command) -> std::io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

fn links_more(inputs: &Inputs) -> bool {
    inputs.files.iter().any(|file| is_object(file))
        || !inputs.libraries.is_empty()
        || !inputs.library_dirs.is_empty()
}

/// Checks a program, and builds it unless it is in the cache.
fn prepare(
    inputs: &Inputs,
    files: &dyn Files,
    form: Form,
    options: &Options,
    reporter: &Reporter,
) -> Result<Built> {
    let (objects, sources): (Vec<_>, Vec<_>) =
        inputs.files.iter().cloned().partition(|file| is_object(file));
    if sources.is_empty() {
        return Err(Failure::Usage("there are only object files, and no source file".into()));
    }
    let linking = Linking::new(&objects, &inputs.libraries, &inputs.library_dirs)?;
    if inputs.host == Host::Cpp {
        return cpp::build(&sources, linking, files, options, reporter);
    }
    let options = Options { export_symbols: links_more(inputs), ..options.clone() };
    let analysis = &mut analyze(&sources, files, &options);
    let read = analysis.inputs().into_iter().map(Path::to_owned).collect();
    reporter.diagnostics(analysis)?;
    if analysis.program.as_ref().is_some_and(|program| program.host.main.is_none()) {
        return Err(Failure::Error(format!(
            "`{}` has no `main` function; add one, or call its kernels from Rust through `brcc::Build`",
            sources[0].display()
        )));
    }

    let cache = Cache::open()?;
    let texts: Vec<_> =
        analysis.sources.files().map(|(_, file)| (&file.path, file.text.as_str())).collect();
    let key = key((texts, options.legacy_multiply, &linking, form));
    if let Some(path) = cache.program(&key, form) {
        return Ok(Built { path, read });
    }
    analysis.diagnostics.clear();
    let rust = match form {
        Form::Library => analysis.standalone_rust(&options),
        _ => analysis.rust(&options),
    };
    reporter.diagnostics(analysis)?;
    let built =
        cache.build_program(&key, (&rust.ok_or(Failure::Reported)?, form), &linking, reporter)?;
    built
        .map(|path| Built { path, read })
        .map_err(|error| explain(error, |name| declared_at(name, analysis)))
}

fn is_object(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["o", "obj", "a", "lib", "so", "dylib"].iter().any(|known| extension == *known)
}

pub fn explain(error: LinkError, declared_at: impl Fn(&str) -> Option<String>) -> Failure {
    Failure::Error(match error {
        LinkError::Undefined(names) => {
            let lines = names.iter().map(|name| match declared_at(name) {
                Some(place) => format!("`{name}` is declared at {place}, but is defined nowhere\n"),
                None => format!("`{name}` is used, but is defined nowhere\n"),
            });
            let lines = lines.collect::<Vec<_>>().join("error: ");
            format!("{lines}hint: add the file that defines it, or its library with `-l`")
        }
        LinkError::Other(details) => format!("the program could not be linked:\n{details}"),
    })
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
