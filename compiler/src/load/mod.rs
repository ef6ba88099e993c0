//! Compiling kernels while a program runs.

mod describe;
mod files;

use std::path::Path;

use crate::error::Error;
use crate::options::{Level, Options};
use crate::pipeline::{analyze, on_large_stack};
use crate::source::{Disk, Files};
use files::Confined;

/// Makes a [`brook::Module`] of Brook source, with no need of rustc.
///
/// ```
/// let source = "kernel void scale(float x<>, out float r<>) { r = FACTOR * x; }";
/// let module = brcc::Loader::new().define("FACTOR", "4").load_str("scale.br", source)?;
///
/// let x = brook::Context::new()?.stream_from(2, &[1.0f32, 2.0])?;
/// module.kernel("scale")?.call(brook::args![&x, &x])?;
/// assert_eq!(x.to_vec()?, [4.0, 8.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Host code in the source is skipped, and never runs.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    options: Options,
    levels: Vec<(String, Level)>,
}

impl Loader {
    /// A loader with no macros and no folders to include from.
    pub fn new() -> Self {
        Self::default()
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

    /// Compiles text, which diagnostics call `name`. It may come from anywhere: it can include only
    /// the built-in headers, and files inside the folders of [`include`](Self::include).
    pub fn load_str(&self, name: &str, text: impl AsRef<str>) -> Result<brook::Module, Error> {
        let (name, text) = (Path::new(name), text.as_ref());
        self.load(name, &Confined { name, text, folders: &self.options.include_dirs })
    }

    /// Compiles a file, which may include any other, as in a build.
    pub fn load_file(&self, path: impl AsRef<Path>) -> Result<brook::Module, Error> {
        self.load(path.as_ref(), &Disk)
    }

    fn load(&self, path: &Path, files: &(impl Files + Sync)) -> Result<brook::Module, Error> {
        let options = self.options.with_levels(&self.levels).map_err(Error::new)?;
        let options = Options { kernels_only: true, ..options };
        let load = || {
            let mut analysis = analyze(&[path.to_owned()], files, &options);
            let (is_linked, messages) = (analysis.link().is_some(), analysis.messages());
            match analysis.program.filter(|_| is_linked) {
                Some(program) => Ok(describe::module(&program, messages.trim_end())),
                None => Err(Error(messages.trim_end().to_owned())),
            }
        };
        on_large_stack(load).map_err(Error::new)?
    }
}
