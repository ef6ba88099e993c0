//! GLSL from a naga module, with the user's names and a comment on how to use it.

use std::collections::HashSet;

use brook_kernel::shader::{General, Stage, VERTEX_ENTRY};
use naga::back::glsl::{self, ReflectionInfo, Version, WriterFlags};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, Module, ShaderStage};

use super::Refusal;

/// The versions of GLSL that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum GlslVersion {
    /// OpenGL ES 3.0 and WebGL2
    #[cfg_attr(
        feature = "cli",
        value(name = "300es", alias = "300", alias = "es300", alias = "300 es")
    )]
    Es300,
    /// Desktop OpenGL 3.3
    #[cfg_attr(feature = "cli", value(name = "330", alias = "330core", alias = "330 core"))]
    Desktop330,
    /// OpenGL ES 3.1, with compute shaders
    #[cfg_attr(
        feature = "cli",
        value(name = "310es", alias = "310", alias = "es310", alias = "310 es")
    )]
    Es310,
    /// Desktop OpenGL 4.3, with compute shaders
    #[cfg_attr(feature = "cli", value(name = "430", alias = "430core", alias = "430 core"))]
    Desktop430,
}

impl GlslVersion {
    /// The most portable version that has a stage.
    pub fn least_for(stage: Stage) -> Self {
        if stage == Stage::Compute { Self::Es310 } else { Self::Es300 }
    }

    /// These versions can also state binding points.
    pub fn has_compute(self) -> bool {
        matches!(self, Self::Es310 | Self::Desktop430)
    }

    fn for_naga(self) -> Version {
        match self {
            Self::Es300 => Version::new_gles(300),
            Self::Es310 => Version::new_gles(310),
            Self::Desktop330 => Version::Desktop(330),
            Self::Desktop430 => Version::Desktop(430),
        }
    }
}

/// One pass on its way to GLSL.
pub struct Translation<'a> {
    pub pass: &'a General,
    pub module: &'a Module,
    pub info: &'a ModuleInfo,
    pub version: GlslVersion,
}

impl Translation<'_> {
    pub(super) fn vertex_shader(&self) -> Result<String, Refusal> {
        let (text, _) = self.translate(ShaderStage::Vertex, VERTEX_ENTRY)?;
        Ok(with_comment(
            &text,
            &["One triangle that covers the target. Draw 3 vertices, with no buffers.".to_owned()],
        ))
    }

    pub(super) fn shader(&self, stage: Stage) -> Result<String, Refusal> {
        let (stage, mark) = match stage {
            Stage::Compute => (ShaderStage::Compute, "cs"),
            Stage::Fragment => (ShaderStage::Fragment, "fs"),
        };

        let (mut text, reflection) = self.translate(stage, &self.pass.shader.entry)?;
        let mut taken: HashSet<String> = words(&text).map(str::to_owned).collect();
        let mut comment = [&self.pass.purpose[..], &[String::new()]].concat();
        let mut names = Vec::new();
        for (handle, global) in self.module.global_variables.iter() {
            let Some(naga::ResourceBinding { binding, .. }) = global.binding else { continue };
            let point = if self.version.has_compute() {
                format!(" (binding {binding})")
            } else {
                String::new()
            };
            let stem = global.name.as_deref().unwrap_or_default();
            let meaning = || &self.pass.bindings[binding as usize - 1];
            let name = match global.space {
                AddressSpace::Uniform => {
                    let block = reflection.uniforms.get(&handle).map_or("", String::as_str);
                    comment
                        .push(format!("uniform block {block}{point}, std140, a word for each of:"));
                    let fields = self.pass.shader.uniforms.iter().zip(&self.pass.uniforms);
                    comment.extend(
                        fields.map(|(field, meaning)| format!("  {}: {meaning}", field.name)),
                    );
                    fresh(stem, "block", &mut taken)
                }
                AddressSpace::Handle => {
                    let name = fresh(stem, "texture", &mut taken);
                    comment.push(format!(
                        "sampler {name}{point}, with NEAREST filters: {}",
                        meaning()
                    ));
                    name
                }
                _ => {
                    let name = fresh(stem, "buffer", &mut taken);
                    comment.push(format!("storage buffer {name}{point}: {}", meaning()));
                    name
                }
            };
            names.push((format!("_group_0_binding_{binding}_{mark}"), name));
        }
        for (numbered, name) in names {
            text = text.replace(&numbered, &name);
        }
        let outputs = self.pass.attachments.iter().enumerate();
        comment.extend(outputs.map(|(at, meaning)| format!("colour attachment {at}: {meaning}")));
        Ok(with_comment(&text, &comment))
    }

    /// naga writes these types for any version, though drivers then refuse them.
    fn require_types(&self) -> Result<(), Refusal> {
        let wgsl = &self.pass.shader.wgsl;
        let reason = if words(wgsl).any(|word| word == "u64") {
            "what it does with `double` needs 64-bit integers, which GLSL lacks"
        } else if wgsl.contains("enable wgpu_f64;") && self.version != GlslVersion::Desktop430 {
            "`double` needs GLSL 430"
        } else {
            return Ok(());
        };
        Err(Refusal::Inexpressible(reason.to_owned()))
    }

    fn translate(
        &self,
        shader_stage: ShaderStage,
        entry: &str,
    ) -> Result<(String, ReflectionInfo), Refusal> {
        self.require_types()?;
        let bindings = self.module.global_variables.iter().filter_map(|(_, global)| global.binding);
        let too_many =
            |_| Refusal::Inexpressible("it has more parameters than GLSL has bindings".to_owned());
        let binding_map = bindings.map(|it| Ok((it, u8::try_from(it.binding).map_err(too_many)?)));
        let options = glsl::Options {
            version: self.version.for_naga(),
            // No flip: row 0 of a stream is row 0 of its texture in OpenGL too.
            writer_flags: WriterFlags::empty(),
            binding_map: binding_map.collect::<Result<_, _>>()?,
            zero_initialize_workgroup_memory: true,
        };
        let pipeline =
            glsl::PipelineOptions { shader_stage, entry_point: entry.to_owned(), multiview: None };
        let mut text = String::new();
        let reflection = glsl::Writer::new(
            &mut text,
            self.module,
            self.info,
            &options,
            &pipeline,
            Default::default(),
        )
        .and_then(|mut writer| writer.write())
        .map_err(|error| Refusal::Fault(error.to_string()))?;
        Ok((text, reflection))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// A name for a binding. Its ending keeps it clear of GLSL's keywords.
fn fresh(stem: &str, ending: &str, taken: &mut HashSet<String>) -> String {
    // GLSL reserves names with `__`, and those that start with `gl_`.
    let parts: Vec<_> = stem.split('_').filter(|part| !part.is_empty()).chain([ending]).collect();
    let mut name = parts.join("_");
    if name.starts_with("gl_") {
        name.insert(0, '_');
    }
    while !taken.insert(name.clone()) {
        name.push('2');
    }
    name
}

/// Puts a comment under the `#version` line, which nothing may precede.
fn with_comment(text: &str, lines: &[String]) -> String {
    let (version, rest) = text.split_once('\n').unwrap_or_default();
    let comment: String =
        lines.iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect();
    format!("{version}\n{comment}\n{}\n", rest.trim())
}
