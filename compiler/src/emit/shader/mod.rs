//! A kernel's general shaders, as WGSL and GLSL.
//!
//! `brook-kernel` writes the WGSL. Here naga reads and validates it, so that a faulty shader is
//! found at compile time and blamed on the compiler, and writes the GLSL from the same module.

mod glsl;
#[cfg(test)]
mod tests;

use brook_kernel::ir;
use brook_kernel::passes::{inline_all, optimise};
pub use brook_kernel::shader::Stage;
use brook_kernel::shader::{General, general};
pub use glsl::GlslVersion;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::check::kernel::CheckedKernel;
use crate::check::{KernelId, Program};
use crate::diagnostics::Diagnostic;
use crate::source::Span;

/// naga reads a function in quadratic time, so WGSL with more bytes than this is written unread.
/// The runtime still validates whatever it runs.
const LONGEST_VALIDATED: usize = 64 << 10;

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
    Glsl(GlslVersion),
}

/// The source of one shader.
pub struct Shader {
    /// Tells it from the kernel's other passes; empty if there is only one.
    pub pass: String,
    /// Tells the stage and the language: `compute.wgsl`, `frag`.
    pub extension: &'static str,
    pub text: String,
}

/// Why a kernel has no shader.
#[derive(Debug)]
enum Refusal {
    /// The stage or the language lacks something that the kernel needs.
    Inexpressible(String),
    /// The compiler wrote a faulty one.
    Fault(String),
}

impl Shader {
    /// Such as `saxpy.frag` or `sum.rows.compute.wgsl`.
    pub fn file_name(&self, kernel: &str) -> String {
        let parts = [kernel, &self.pass, self.extension].into_iter().filter(|it| !it.is_empty());
        parts.collect::<Vec<_>>().join(".")
    }

    /// Such as `COMPUTE_WGSL` or `ROWS_FRAGMENT_WGSL`. A parameter's name in it keeps its case.
    pub fn constant_name(&self) -> String {
        let (pass, parameter) = self.pass.split_at(self.pass.find('_').unwrap_or(self.pass.len()));
        let gap = if pass.is_empty() { "" } else { "_" };
        format!(
            "{}{parameter}{gap}{}",
            pass.to_uppercase(),
            self.extension.to_uppercase().replace('.', "_")
        )
    }
}

/// What was written for one kernel.
pub struct KernelShaders {
    pub id: KernelId,
    pub name: String,
    pub shaders: Vec<Shader>,
    /// Each shader that it cannot have, as a sentence.
    pub omissions: Vec<String>,
}

/// The shaders of the kernels that the host can call, or `only` of one, in each of the forms.
pub fn write_all(
    program: &Program,
    forms: &[(Stage, Language)],
    only: Option<&str>,
) -> Result<Vec<KernelShaders>, Box<Diagnostic>> {
    let callable = program
        .kernels()
        .filter_map(|(id, it)| Some((id, it.signature.span, it.checked.as_ref()?)));
    let wanted: Vec<_> =
        callable.filter(|(_, _, it)| only.is_none_or(|name| name == it.ir().name)).collect();
    let write_one = |&(id, span, kernel): &(KernelId, Span, &CheckedKernel)| {
        let (kernel, name) = (optimise(&inline_all(kernel.ir())), &kernel.ir().name);
        let (mut shaders, mut omissions) = (Vec::new(), Vec::new());
        for &(stage, language) in forms {
            let kind = if stage == Stage::Compute { "compute" } else { "fragment" };
            let dialect = if language == Language::Wgsl { "WGSL" } else { "GLSL" };
            match write(&kernel, stage, language) {
                Ok(written) => shaders.extend(written),
                Err(Refusal::Inexpressible(why)) => {
                    omissions.push(format!("`{name}` has no {dialect} {kind} shader: {why}"))
                }
                Err(Refusal::Fault(detail)) => {
                    return Err(Box::new(Diagnostic::compiler_fault(span, &detail)));
                }
            }
        }
        Ok(KernelShaders { id, name: name.clone(), shaders, omissions })
    };
    crate::parallel::map(&wanted, write_one).into_iter().collect()
}

/// The shaders of every pass of an optimised kernel.
fn write(kernel: &ir::Kernel, stage: Stage, language: Language) -> Result<Vec<Shader>, Refusal> {
    let passes = general(kernel, stage).map_err(|why| Refusal::Inexpressible(why.to_owned()))?;
    let mut shaders = Vec::new();
    for pass in &passes {
        if language == Language::Wgsl && pass.shader.wgsl.len() <= LONGEST_VALIDATED {
            validate(pass)?;
        }
        let (text, extension) = match (language, stage) {
            (Language::Wgsl, Stage::Compute) => (pass.wgsl(), "compute.wgsl"),
            (Language::Wgsl, Stage::Fragment) => (pass.wgsl(), "fragment.wgsl"),
            (Language::Glsl(version), _) => {
                let (module, info) = validate(pass)?;
                let translation = glsl::Translation { pass, module: &module, info: &info, version };
                if stage == Stage::Fragment && shaders.is_empty() {
                    let text = translation.vertex_shader()?;
                    shaders.push(Shader { pass: String::new(), extension: "vert", text });
                }
                (translation.shader(stage)?, if stage == Stage::Compute { "comp" } else { "frag" })
            }
        };
        shaders.push(Shader { pass: pass.suffix.clone(), extension, text });
    }
    Ok(shaders)
}

fn validate(pass: &General) -> Result<(naga::Module, ModuleInfo), Refusal> {
    let source = &pass.shader.wgsl;
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| Refusal::Fault(error.emit_to_string(source)))?;
    let capabilities = Capabilities::FLOAT64 | Capabilities::SHADER_INT64;
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    let info = info.map_err(|error| Refusal::Fault(error.emit_to_string(source)))?;
    Ok((module, info))
}
