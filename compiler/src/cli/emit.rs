//! The commands that write Rust and shaders.

use std::path::{Path, PathBuf};

use super::arguments::{Compile, Emit, Target};
use super::output::{Output, write_all};
use super::report::Reporter;
use super::{Failure, Result, print};
use crate::options::Options;
use crate::pipeline::analyze;
use crate::source::Disk;

/// `brcc-rs FILE.br`.
pub fn compile(request: &Compile, options: &Options, reporter: &Reporter) -> Result {
    let file = request.file.clone().unwrap_or_default();
    if file.extension().is_none() && !file.exists() {
        let word = file.display();
        return Err(Failure::Usage(format!(
            "`{word}` is neither a command nor a file; see `brcc-rs --help`"
        )));
    }
    let mut analysis = analyze(std::slice::from_ref(&file), &Disk, options);
    let rust = analysis.rust(options);
    reporter.diagnostics(&analysis)?;
    let path = match &request.output {
        Some(path) => path.clone(),
        None => unclaimed(file.with_extension("rs"))?,
    };
    let outputs = vec![Output::text(path, rust.ok_or(Failure::Reported)?)];
    write_all(&outputs, analysis.inputs())
}

/// `brcc-rs emit`.
pub fn emit(request: &Emit, options: &Options, reporter: &Reporter) -> Result {
    let mut analysis = analyze(std::slice::from_ref(&request.file), &Disk, options);
    let rust = (request.target == Target::Rust).then(|| analysis.rust(options)).flatten();
    reporter.diagnostics(&analysis)?;
    let name = Path::new(request.file.file_name().unwrap_or_default()).with_extension("rs");
    let Some(rust) = rust else { return Err(Failure::Error("shaders are being wired".into())) };
    match &request.output {
        Some(folder) => {
            write_all(&[Output::text(unclaimed(folder.join(name))?, rust)], analysis.inputs())
        }
        None => print(&rust),
    }
}

/// Gives `path` back, unless Rust that the user wrote is there: `main.br` may lie beside `main.rs`.
fn unclaimed(path: PathBuf) -> Result<PathBuf> {
    let old = std::fs::read(&path).unwrap_or_default();
    match String::from_utf8_lossy(&old).lines().next() {
        Some(first_line) if !first_line.contains("by brcc-rs") => Err(Failure::Error(format!(
            "`{}` was not written by brcc-rs, so it is kept; choose the output with `-o`",
            path.display()
        ))),
        _ => Ok(path),
    }
}
