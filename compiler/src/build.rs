//! Compiling from a `build.rs`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::diagnostics::render;
use crate::emit::rust::{Rust, as_modules};
use crate::error::Error;
use crate::options::{Level, Options};
use crate::pipeline::{analyze, on_large_stack};
use crate::source::Disk;
use crate::target::{System, Target};

/// Compiles `.br` files to Rust, for `brook::include_br!`.
///
/// ```no_run
/// brcc::Build::new()
///     .file("src/kernels.br")
///     .include("src/headers")
///     .define("TILE", "16")
///     .deny("warnings")
///     .compile();
/// ```
///
/// Cargo is told to run the script again when a file or anything that it includes changes.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// Each module's name and source files.
    modules: Vec<(String, Vec<PathBuf>)>,
    options: Options,
    levels: Vec<(String, Level)>,
    out_dir: Option<PathBuf>,
    is_always_native: bool,
}

impl Build {
    /// A build with no files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, which becomes a module of its own: `src/blur.br` is `include_br!("blur")`.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        let name = path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.program(&name, [path])
    }

    /// Adds each of `paths` as [`file`](Self::file) does.
    pub fn files(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> &mut Self {
        paths.into_iter().fold(self, Self::file)
    }

    /// Adds `.br` and C files that are linked together as one module, `include_br!(name)`.
    pub fn program(
        &mut self,
        name: &str,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> &mut Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        self.modules.push((name.to_owned(), paths));
        self
    }

    /// Adds a folder for `#include` to look in, like `-I`.
    pub fn include(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.options.include_dirs.push(folder.as_ref().to_owned());
        self
    }

    /// Defines a macro, like `-D`. With `None` its value is 1.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.options.defines.push((name.to_owned(), value.into().unwrap_or("1").to_owned()));
        self
    }

    /// Has translated C programs run over MPI, as `brcc-rs build --mpi` does. They then need the
    /// runtime's feature `mpi`, and Linux. Kernels that Rust calls do not need this.
    pub fn mpi(&mut self, is_on: bool) -> &mut Self {
        self.options.target.has_mpi = is_on;
        self
    }

    /// Makes every product with a zero factor zero, even of infinity, as early GPUs did.
    pub fn legacy_multiply(&mut self, is_on: bool) -> &mut Self {
        self.options.legacy_multiply = is_on;
        self
    }

    /// Silences the warning with this name or code, or all of them with `"warnings"`.
    pub fn allow(&mut self, warning: &str) -> &mut Self {
        self.levels.push((warning.to_owned(), Level::Allow));
        self
    }

    /// Makes an error of the warning with this name or code, or of all of them with `"warnings"`.
    pub fn deny(&mut self, warning: &str) -> &mut Self {
        self.levels.push((warning.to_owned(), Level::Deny));
        self
    }

    /// Runs native kernels on the CPU even where this crate is not optimised and the runtime is, so
    /// that a debugger can step through them. Otherwise the runtime interprets them, which is faster.
    pub fn always_native(&mut self, is_on: bool) -> &mut Self {
        self.is_always_native = is_on;
        self
    }

    /// Writes the Rust to `folder` instead of cargo's `OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(folder.as_ref().to_owned());
        self
    }

    /// Compiles everything. On an error it prints the diagnostics and ends the build script.
    pub fn compile(&self) {
        if let Err(error) = self.try_compile() {
            eprintln!("{error}");
            std::process::exit(1);
        }
    }

    /// Compiles everything. On an error in the source, no file is written.
    pub fn try_compile(&self) -> Result<(), Error> {
        let out_dir = self.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(PathBuf::from));
        let out_dir = out_dir.ok_or_else(|| {
            Error::new("`OUT_DIR` is not set: outside a build script, call `out_dir`")
        })?;
        let modules = on_large_stack(|| self.translate()).map_err(Error::new)??;
        let files = modules.iter().map(|(name, rust)| (*name, rust.to_string()));
        for (name, rust) in files.chain([("brook/modules", as_modules(&modules))]) {
            let path = out_dir.join(format!("{name}.rs"));
            // An untouched file spares cargo a rebuild.
            if !fs::read(&path).is_ok_and(|old| old == rust.as_bytes()) {
                let written = fs::create_dir_all(path.parent().unwrap_or(&out_dir))
                    .and_then(|()| fs::write(&path, rust));
                written.map_err(|error| {
                    Error::new(format!("cannot write `{}`: {error}", path.display()))
                })?;
            }
        }
        Ok(())
    }

    /// Each module's name and Rust.
    fn translate(&self) -> Result<Vec<(&str, Rust)>, Error> {
        let is_debug = env::var_os("OPT_LEVEL").is_some_and(|level| level == "0");
        let options = self.options.with_levels(&self.levels).map_err(Error::new)?;
        let has_mpi = self.options.target.has_mpi;
        let target = Target { has_mpi, ..Target::of_build_script().unwrap_or_default() };
        let options = Options {
            is_unoptimised: is_debug && !self.is_always_native,
            kernels_only: target.system == System::Browser,
            target,
            ..options
        };
        let (mut modules, mut failures, mut names) = (Vec::new(), String::new(), HashSet::new());
        let mut shown = render::Shown::default();
        for (name, paths) in &self.modules {
            if name.contains(std::path::is_separator) {
                return Err(Error::new(format!("`{name}` is a path, and cannot name a module")));
            }
            if !names.insert(name) {
                let hint = "give one of them another name with `Build::program`";
                return Err(Error::new(format!("two modules would be called `{name}`; {hint}")));
            }
            let mut analysis = analyze(paths, &Disk, &options);
            let rust = analysis.rust_in_parts(&options);
            analysis.inputs().into_iter().for_each(watch);
            analysis.diagnostics.retain(|it| shown.is_new(it, &analysis.sources));
            let messages = analysis.messages();
            match rust {
                Some(rust) => {
                    messages.trim_end().lines().for_each(|line| println!("cargo::warning={line}"));
                    modules.push((name.as_str(), rust));
                }
                None => failures += &messages,
            }
        }
        if failures.is_empty() { Ok(modules) } else { Err(Error(failures.trim_end().to_owned())) }
    }
}

/// Cargo reads lines of UTF-8, so a path that is not one is watched through a folder above it.
fn watch(path: &Path) {
    let path = path.ancestors().filter_map(Path::to_str).find(|text| !text.contains(['\n', '\r']));
    println!("cargo::rerun-if-changed={}", path.filter(|path| !path.is_empty()).unwrap_or("."));
}
