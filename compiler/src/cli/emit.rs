//! The commands that write Rust and shaders.

use std::path::{Path, PathBuf};

use super::arguments::{self, Compile, Emit, Target};
use super::output::{Output, write_all};
use super::report::Reporter;
use super::{Failure, Result, print};
use crate::emit::rust::launchable;
use crate::emit::shader::{GlslVersion, KernelShaders, Language, Stage};
use crate::options::Options;
use crate::pipeline::{Analysis, analyze};
use crate::source::Disk;

/// The shaders that `-k` writes.
const KEPT_SHADERS: [(Stage, Language); 3] = [
    (Stage::Compute, Language::Wgsl),
    (Stage::Fragment, Language::Wgsl),
    (Stage::Fragment, Language::Glsl(GlslVersion::Es300)),
];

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
    let kept = if request.keep_shaders { analysis.shaders(&KEPT_SHADERS, None) } else { None };
    reporter.diagnostics(&analysis)?;
    let path = match &request.output {
        Some(path) => path.clone(),
        None => unless_hand_written(file.with_extension("rs"))?,
    };
    let beside = |(name, text): (String, String)| Output::text(path.with_extension(name), text);
    let mut outputs: Vec<_> = files(kept.unwrap_or_default(), reporter).map(beside).collect();
    outputs.push(Output::text(path, rust.ok_or(Failure::Reported)?));
    write_all(&outputs, analysis.inputs())
}

/// `brcc-rs emit`.
pub fn emit(request: &Emit, options: &Options, reporter: &Reporter) -> Result {
    let form = shader_form(request)?;
    if request.target == Target::Module {
        return emit_module(request, options, reporter);
    }
    let mut analysis = analyze(std::slice::from_ref(&request.file), &Disk, options);
    let Some(form) = form else {
        let rust = analysis.rust(options);
        reporter.diagnostics(&analysis)?;
        let rust = rust.ok_or(Failure::Reported)?;
        let Some(folder) = &request.output else { return print(&rust) };
        let name = Path::new(request.file.file_name().unwrap_or_default()).with_extension("rs");
        return write_all(
            &[Output::text(unless_hand_written(folder.join(name))?, rust)],
            analysis.inputs(),
        );
    };
    let kernels = analysis.shaders(&[form], request.kernel.as_deref());
    reporter.diagnostics(&analysis)?;
    let kernels = kernels.ok_or(Failure::Reported)?;
    match (&request.kernel, kernels.first()) {
        (Some(name), None) => return Err(no_such_kernel(name, &analysis)),
        (Some(_), Some(kernel)) if kernel.shaders.is_empty() => {
            return Err(Failure::Error(kernel.omissions.concat()));
        }
        (None, None) => reporter.note("there is no kernel that a host can call, and so no shader"),
        _ => {}
    }
    let files = files(kernels, reporter);
    match &request.output {
        Some(folder) => {
            let outputs: Vec<_> =
                files.map(|(name, text)| Output::text(folder.join(name), text)).collect();
            write_all(&outputs, analysis.inputs())
        }
        None => print(&files.map(|(_, text)| text).collect::<Vec<_>>().join("\n")),
    }
}

fn emit_module(request: &Emit, options: &Options, reporter: &Reporter) -> Result {
    let folder = request
        .output
        .as_ref()
        .ok_or(Failure::Usage("a module is not text, so it needs `-o DIR`".to_owned()))?;
    let options = Options { kernels_only: true, ..options.clone() };
    let mut analysis = analyze(std::slice::from_ref(&request.file), &Disk, &options);
    analysis.link();
    reporter.diagnostics(&analysis)?;
    let kernels: Vec<_> =
        launchable(analysis.program.as_ref().ok_or(Failure::Reported)?).map(|(_, it)| it).collect();
    let path = folder.join(request.file.file_name().unwrap_or_default()).with_extension("module");
    let bytes = brook_kernel::ir::Kernel::encode_all(&kernels);
    write_all(&[Output { path, bytes, is_executable: false }], analysis.inputs())
}

/// The shaders that the command line asks for, if it asks for shaders.
fn shader_form(request: &Emit) -> Result<Option<(Stage, Language)>> {
    let usage = |message: &str| Err(Failure::Usage(message.to_owned()));
    let stage = request.stage.map(|stage| match stage {
        arguments::Stage::Compute => Stage::Compute,
        arguments::Stage::Fragment => Stage::Fragment,
    });
    match (request.target, request.glsl_version) {
        (Target::Rust | Target::Module | Target::Wgsl, Some(_)) => {
            usage("`--glsl-version` needs `--target glsl`")
        }
        (Target::Rust | Target::Module, _) if stage.is_some() || request.kernel.is_some() => usage(
            "`--stage` and `--kernel` choose among shaders; the Rust and a module are always the whole file",
        ),
        (Target::Rust | Target::Module, _) => Ok(None),
        (Target::Wgsl, _) => Ok(Some((stage.unwrap_or(Stage::Compute), Language::Wgsl))),
        (Target::Glsl, Some(version))
            if stage == Some(Stage::Compute) && !version.has_compute() =>
        {
            usage("that version of GLSL has no compute shaders; choose 310es or 430")
        }
        (Target::Glsl, version) => {
            let stage = stage.unwrap_or(Stage::Fragment);
            Ok(Some((stage, Language::Glsl(version.unwrap_or(GlslVersion::least_for(stage))))))
        }
    }
}

/// The name and text of each shader. What was left out is said.
fn files(
    kernels: Vec<KernelShaders>,
    reporter: &Reporter,
) -> impl Iterator<Item = (String, String)> {
    kernels.iter().flat_map(|kernel| &kernel.omissions).for_each(|why| reporter.note(why));
    // Overloads share a name, and that of an instance has brackets.
    let mut counts = std::collections::HashMap::new();
    kernels.into_iter().flat_map(move |KernelShaders { name, shaders, .. }| {
        let name = name.replace('<', "-").replace(", ", "-").replace('>', "");
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let stem = if *count == 1 { name } else { format!("{name}-{count}") };
        shaders.into_iter().map(move |shader| (shader.file_name(&stem), shader.text))
    })
}

fn no_such_kernel(name: &str, analysis: &Analysis) -> Failure {
    let kernels = analysis.program.iter().flat_map(|program| &program.kernels);
    let names: Vec<_> =
        kernels.filter_map(|it| Some(it.checked.as_ref()?.ir().name.as_str())).collect();
    let choices = if names.is_empty() {
        String::new()
    } else {
        format!("; choose from {}", names.join(", "))
    };
    Failure::Error(format!("the file has no kernel `{name}` that a host can call{choices}"))
}

/// Gives `path` back, unless Rust that the user wrote is there: `main.br` may lie beside `main.rs`.
fn unless_hand_written(path: PathBuf) -> Result<PathBuf> {
    let old = std::fs::read(&path).unwrap_or_default();
    match String::from_utf8_lossy(&old).lines().next() {
        Some(first_line) if !first_line.contains("by brcc-rs") => Err(Failure::Error(format!(
            "`{}` was not written by brcc-rs, so it is kept; choose the output with `-o`",
            path.display()
        ))),
        _ => Ok(path),
    }
}
