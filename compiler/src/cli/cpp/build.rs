//! `--host c++`: the system's C++ compiler takes the host code, and rustc the kernels.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::{FILES, files_in};
use crate::cli::cache::{Cache, Form, Linking, key};
use crate::cli::executable::{Built, explain};
use crate::cli::report::Reporter;
use crate::cli::{Failure, Result, cannot};
use crate::emit::cpp::{Code, options_for, symbol};
use crate::emit::rust::emit_for_cpp;
use crate::options::Options;
use crate::pipeline::{Analysis, analyze};
use crate::source::Files;

/// The last three let through what the compilers of the time did.
const FLAGS: [&str; 6] =
    ["-O2", "-fPIC", "-pthread", "-fpermissive", "-Wno-narrowing", "-Wno-write-strings"];
/// The folders in which the old Makefiles left what `brcc` wrote.
const GENERATED_FOLDERS: [&str; 4] = ["", "built", "built_d", "brookgenfiles"];

/// A `.br` file as C++ and as Rust.
struct Translation {
    source: PathBuf,
    rust: String,
    read: Vec<PathBuf>,
}

struct Builder<'a> {
    /// It holds the headers, the generated files and the objects, and is on the include path.
    folder: &'a Path,
    files: &'a dyn Files,
    options: Options,
    reporter: &'a Reporter,
}

pub fn build(
    sources: &[PathBuf],
    mut linking: Linking,
    files: &dyn Files,
    options: &Options,
    reporter: &Reporter,
) -> Result<Built> {
    let folder = tempfile::tempdir().map_err(cannot("write in", &env::temp_dir()))?;
    let mut builder = Builder { folder: folder.path(), files, options: options.clone(), reporter };
    builder.options.include_dirs.push(folder.path().to_owned());
    let is_brook = |path: &&PathBuf| path.extension().is_some_and(|it| it == "br" || it == "brh");
    let (brook, hosts): (Vec<_>, Vec<_>) = sources.iter().partition(is_brook);
    let translations = builder.translate_all(brook.clone())?;
    builder.write_headers()?;

    let mut texts = Vec::new();
    for host in &hosts {
        texts.push(
            String::from_utf8_lossy(&files.read(host).map_err(cannot("read", host))?).into_owned(),
        );
    }
    let generated = translations
        .iter()
        .map(|it| &it.source)
        .filter(|it| it.exists() && !texts.iter().any(|text| includes(text, it)));
    let units: Vec<_> = hosts.into_iter().chain(generated).enumerate().collect();
    let (work, options) = (builder.folder, &builder.options);
    let compiled = crate::parallel::map(&units, |&(nth, unit)| {
        let preamble = work.join(format!("{nth}.preamble"));
        fs::write(&preamble, superseding(unit, &brook, work))
            .map_err(cannot("write", &preamble))?;
        compile(unit, preamble, work.join(format!("{nth}.o")), &brook, options)
    });
    let objects = compiled.into_iter().collect::<Result<Vec<_>>>()?;

    let modules: String = translations.iter().map(|it| it.rust.as_str()).collect();
    let rust = format!("#![no_main]\n::brook::export_c_interface!();\n{modules}");
    let contents: Vec<_> = objects.iter().map(|object| fs::read(object).ok()).collect();
    let (cache, key) = (Cache::open()?, key((&rust, contents, &linking, user_flags())));
    let read = translations.into_iter().flat_map(|it| it.read).collect();
    if let Some(path) = cache.program(&key, Form::Executable) {
        return Ok(Built { path, read });
    }
    linking.add_cpp(&objects, &compiler(), &user_flags().split_whitespace().collect::<Vec<_>>());
    let built = cache.build_program(&key, (&rust, Form::Executable), &linking, reporter)?;
    built.map(|path| Built { path, read }).map_err(|error| explain(error, |_| None))
}

fn compiler() -> OsString {
    env::var_os("CXX").unwrap_or("c++".into())
}

fn user_flags() -> String {
    env::var("CXXFLAGS").unwrap_or_default()
}

/// Whether a host includes a generated file, which must then not be compiled by itself too.
fn includes(host: &str, generated: &Path) -> bool {
    let mut directives = host.lines().filter_map(|line| {
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")
    });
    directives.any(|operand| {
        operand
            .split('"')
            .nth(1)
            .is_some_and(|name| Path::new(name).file_name() == generated.file_name())
    })
}

/// A header that an earlier build left beside a host is found before the new one. So the host first
/// gets the new one, and the include guard of the old.
fn superseding(host: &Path, brook_files: &[&PathBuf], work: &Path) -> String {
    let read =
        |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
    let (text, mut lines) = (read(host), String::new());
    for (file, folder) in
        brook_files.iter().flat_map(|it| GENERATED_FOLDERS.map(|folder| (it, folder)))
    {
        let name = Path::new(file.file_name().unwrap_or_default()).with_extension("h");
        let old = host.with_file_name(folder).join(&name);
        if includes(&text, &name) && !super::is_hand_written(&old) {
            let guard = read(&old)
                .lines()
                .filter_map(|line| line.strip_prefix("#ifndef "))
                .map(|it| it.trim().to_owned())
                .find(|it| it != "__BRCC__");
            let include = crate::emit::cpp::include_line(&work.join(&name));
            lines.extend(include.zip(guard).map(|(include, guard)| {
                format!("{include}\n#ifndef {guard}\n#define {guard}\n#endif\n")
            }));
        }
    }
    lines
}

impl Builder<'_> {
    fn write(&self, name: &Path, bytes: &[u8]) -> Result {
        let path = self.folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(self.folder))
            .and_then(|()| fs::write(&path, bytes));
        written.map_err(cannot("write", &path))
    }

    fn write_headers(&self) -> Result {
        let headers = files_in(&FILES)
            .into_iter()
            .filter_map(|it| Some((it.path().strip_prefix("include").ok()?, it.contents())));
        headers.into_iter().try_for_each(|(name, bytes)| self.write(name, bytes))
    }

    /// A file may need the structs in another's header, so those that fail wait for the rest.
    fn translate_all(&self, mut waiting: Vec<&PathBuf>) -> Result<Vec<Translation>> {
        let mut done = Vec::new();
        while !waiting.is_empty() {
            let analyses = waiting.iter().map(|path| self.analyze(path)).enumerate();
            let ready = analyses.into_iter().find(|(_, analysis)| analysis.program.is_some());
            let (nth, analysis) = ready.unwrap_or_else(|| (0, self.analyze(waiting[0])));
            done.push(self.translate(waiting.remove(nth), analysis, done.len())?);
        }
        Ok(done)
    }

    fn analyze(&self, path: &Path) -> Analysis {
        analyze(&[path.to_owned()], self.files, &options_for(path, &self.options))
    }

    fn translate(&self, path: &Path, mut analysis: Analysis, nth: usize) -> Result<Translation> {
        analysis.link();
        self.reporter.diagnostics(&analysis)?;
        let options = options_for(path, &self.options);
        let (cpp, program) =
            analysis.cpp(path, &options).zip(analysis.program.as_ref()).ok_or(Failure::Reported)?;
        let name = Path::new(path.file_name().unwrap_or_default());
        let (texts, rust) = match path.extension().is_some_and(|it| it == "brh") {
            true => (vec![("hpp", cpp.prototypes())], String::new()),
            false => (
                vec![("h", cpp.header()), ("cpp", cpp.source(Code::Native))],
                emit_for_cpp(program, &symbol(path)),
            ),
        };
        // Files of two folders may have one name, so each is compiled from a folder of its own.
        let own = nth.to_string();
        for (suffix, text) in &texts {
            let folders =
                GENERATED_FOLDERS.into_iter().chain((*suffix == "cpp").then_some(own.as_str()));
            folders.into_iter().try_for_each(|folder| {
                self.write(&Path::new(folder).join(name).with_extension(suffix), text)
            })?;
        }
        let read = analysis.inputs().into_iter().map(Path::to_owned).collect();
        Ok(Translation {
            source: self.folder.join(own).join(name).with_extension("cpp"),
            rust,
            read,
        })
    }
}

/// As in the old Makefiles, a `.c` file is C++ too.
fn compile(
    source: &Path,
    preamble: PathBuf,
    object: PathBuf,
    brook_files: &[&PathBuf],
    options: &Options,
) -> Result<PathBuf> {
    let mut command = Command::new(compiler());
    command.args(FLAGS).args(user_flags().split_whitespace()).arg("-include").arg(preamble);
    command.args(options.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
    for file in brook_files {
        command.arg("-iquote").arg(Path::new(".").join(file.parent().unwrap_or(file)));
    }
    for folder in &options.include_dirs {
        command.arg("-I").arg(folder);
    }
    let source = if source.as_os_str().as_encoded_bytes().starts_with(b"-") {
        &Path::new(".").join(source)
    } else {
        source
    };
    let status = command.args(["-c", "-x", "c++"]).arg(source).arg("-o").arg(&object).status().map_err(|error| {
            Failure::Error(format!("cannot run `{}`: {error}\nhint: `--host c++` needs g++ or clang++; name it in `CXX`", compiler().display()))
        })?;
    if status.success() { Ok(object) } else { Err(Failure::Reported) }
}
