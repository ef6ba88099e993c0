//! The shaders that the compiler writes out, for use with or without the runtime.
//!
//! They take whole streams, with inputs of the domain's shape. The runtime makes its own variants
//! for views, resizing, tiles and fusion.

use super::spec::*;
use super::uniform::operand_name;
use super::{Shader, THREADS, generate, needs};
use crate::analysis::Effects;
use crate::ir::device::Access;
use crate::ir::{Format, Kernel, Kind, Layout, ParamId};
use std::fmt::Write;

/// What WebGL2 promises of colour attachments: how many, and their bytes in all.
const ATTACHMENTS: (usize, u32) = (4, 32);

/// Each pass repeats the kernel. The runtime makes as many as it needs, but these are all written out.
const MOST_PASSES: usize = 16;

/// The kind of pass that a shader is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Compute passes over storage buffers.
    Compute,
    /// Render passes over textures.
    Fragment,
}

/// One pass of a kernel.
pub struct General {
    /// Tells it from the kernel's other passes; empty if there is only one.
    pub suffix: String,
    /// What it does and how to launch it, a line at a time, in any shading language.
    pub purpose: Vec<String>,
    /// What each of `shader.bindings` holds.
    pub bindings: Vec<String>,
    /// What each of `shader.uniforms` holds.
    pub uniforms: Vec<String>,
    /// What each colour attachment gets.
    pub attachments: Vec<String>,
    /// The shader. Its WGSL has no opening comment: see [`General::wgsl`].
    pub shader: Shader,
}

/// The passes of an optimised kernel, or the reason why this stage cannot express it.
pub fn general(kernel: &Kernel, stage: Stage) -> Result<Vec<General>, &'static str> {
    let needs = needs(kernel);
    if let Some(reason) = needs.cpu {
        return Err(reason);
    }
    if let (Stage::Fragment, Some(reason)) = (stage, needs.compute) {
        return Err(reason);
    }
    let pushed = kernel.each_param().filter(|(_, param)| matches!(param.kind, Kind::Pushed(_)));
    let pushed: Vec<_> =
        pushed.map(|(id, param)| (format!("pick_{}", param.name), Task::Pick(id))).collect();
    let named = |suffix: &str, task| (suffix.to_owned(), task);
    let tasks = match stage {
        _ if kernel.is_reduction() => {
            vec![named("rows", Task::Fold { axis: 0 }), named("columns", Task::Fold { axis: 1 })]
        }
        _ if pushed.is_empty() => vec![named("", Task::Map)],
        Stage::Compute => vec![named("count", Task::Count), named("emit", Task::Emit)],
        Stage::Fragment => [named("count", Task::Count)].into_iter().chain(pushed).collect(),
    };
    let mut passes = Vec::new();
    for (suffix, task) in tasks {
        let layouts = Layouts::new(kernel, stage, task);
        let specs = layouts.passes(kernel);
        if specs.len() > MOST_PASSES {
            return Err("its outputs are so large that they would take more than 16 passes");
        }
        for (nth, spec) in specs.iter().enumerate() {
            let number = if specs.len() > 1 { format!("pass{}", nth + 1) } else { String::new() };
            let suffix = [suffix.as_str(), &number]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("_");
            passes.push(layouts.describe(kernel, spec, suffix));
        }
    }
    Ok(passes)
}

/// A spec, with the element type of each operand. Each operand has the buffer of its own number.
struct Layouts {
    spec: Spec,
    stage: Stage,
    layouts: Vec<Layout>,
}

impl Layouts {
    fn new(kernel: &Kernel, stage: Stage, task: Task) -> Layouts {
        let target = Target {
            optimise: false,
            immediate_bytes: 0,
            has_longs: false,
            arithmetic: Arithmetic::HARDWARE,
            loop_turns: None,
            cuts_loops: false,
        };
        let is_flat = stage == Stage::Compute && !matches!(task, Task::Fold { .. });
        let mapping =
            if kernel.group.is_some() { Mapping::Groups } else { Mapping::Linear { run: 1 } };
        let (nodes, operands, buffers) = Default::default();
        let spec = Spec {
            target,
            mapping,
            task,
            rank: if is_flat { 4 } else { 2 },
            has_origin: false,
            is_in_parts: false,
            nodes,
            operands,
            buffers,
            tables: None,
            scratch: None,
        };
        let mut this = Layouts { spec, stage, layouts: Vec::new() };
        let args = kernel.each_param().map(|(id, _)| this.arg(kernel, id, is_flat)).collect();
        this.spec.nodes.push(Node { kernel: 0, args });
        this
    }

    fn arg(&mut self, kernel: &Kernel, id: ParamId, is_flat: bool) -> Arg {
        let (layout, task) = (&kernel[id].layout, self.spec.task.clone());
        let counts = Layout::vector(Format::U32, 1);
        match (kernel[id].kind, task) {
            (Kind::Constant, _) => Arg::Constant,
            (Kind::Input, _) => Arg::Operand(self.add(layout, Access::Read, is_flat)),
            (Kind::Gather(_), _) => Arg::Operand(self.add(layout, Access::Read, false)),
            (Kind::Output, Task::Pick(_)) => Arg::Nothing,
            (Kind::Output | Kind::Accumulator, _) => {
                Arg::Operand(self.add(layout, Access::Write, is_flat))
            }
            (Kind::Scatter(_), _) => {
                let operand = self.add(
                    layout,
                    if shares_words(layout, true) || Effects::of(kernel).has_atomics {
                        Access::Atomic
                    } else {
                        Access::Write
                    },
                    false,
                );
                self.spec.buffers[usize::from(operand)].is_scattered = true;
                Arg::Operand(operand)
            }
            (Kind::Pushed(_), Task::Count) => {
                Arg::Pushed { counts: self.add(&counts, Access::Write, false), values: None }
            }
            (Kind::Pushed(_), Task::Pick(picked)) if picked != id => Arg::Nothing,
            (Kind::Pushed(_), _) => {
                let (counts, values) =
                    (self.add(&counts, Access::Read, false), self.add(layout, Access::Write, true));
                if self.stage == Stage::Fragment {
                    self.spec.operands[usize::from(values)].source =
                        Source::Texture(values, Addressing::Divided);
                }
                Arg::Pushed { counts, values: Some(values) }
            }
        }
    }

    fn add(&mut self, layout: &Layout, access: Access, is_flat: bool) -> u16 {
        let number = self.layouts.len() as u16;
        let source = if self.stage == Stage::Compute {
            Source::Buffer(number)
        } else {
            Source::Texture(number, Addressing::Rows)
        };
        let is_atomic = access == Access::Write && shares_words(layout, false);
        self.spec.buffers.push(Buffer::plain(if is_atomic { Access::Atomic } else { access }));
        self.spec.operands.push(Operand { is_flat, ..Operand::plain(source) });
        self.layouts.push(layout.clone());
        number
    }

    fn passes(&self, kernel: &Kernel) -> Vec<Spec> {
        if self.stage == Stage::Compute {
            return vec![self.spec.clone()];
        }
        let written = (0..)
            .zip(&self.layouts)
            .filter(|&(operand, _)| self.spec.buffers[usize::from(operand)].access != Access::Read);
        // A `discard` kills the fragment, which must not take the counts with it.
        let most = if Effects::of(kernel).discards && self.spec.task == Task::Count {
            1
        } else {
            ATTACHMENTS.0
        };
        let passes = share_attachments(written, most, ATTACHMENTS.1).into_iter();
        passes
            .map(|attachments| Spec {
                mapping: Mapping::Pixels { lead: attachments[0].0, attachments },
                ..self.spec.clone()
            })
            .collect()
    }

    fn describe(&self, kernel: &Kernel, spec: &Spec, suffix: String) -> General {
        let shader = generate(spec, &[kernel]);
        let stream = |operand: u16| {
            let (name, layout) =
                (operand_name(spec, &[kernel], operand), &self.layouts[usize::from(operand)]);
            let format = match (texel_bytes(layout), planes(layout)) {
                _ if self.stage == Stage::Compute => {
                    return format!("{name}, row-major, {} bytes an element", layout.size);
                }
                (16, 2..) => format!("an array of {} RGBA32UI layers", planes(layout)),
                (bytes, _) => ["R8UI", "R16UI", "R32UI", "RG32UI", "RGBA32UI"]
                    [bytes.ilog2() as usize]
                    .to_owned(),
            };
            format!("the bits of {name}, a texel an element, as {format}")
        };
        let attachments = match &spec.mapping {
            Mapping::Pixels { attachments, .. } => attachments
                .iter()
                .map(|&(operand, plane)| match planes(&self.layouts[usize::from(operand)]) {
                    1 => stream(operand),
                    _ => format!("layer {plane} of {}", stream(operand)),
                })
                .collect(),
            _ => Vec::new(),
        };
        General {
            suffix,
            purpose: purpose(kernel, spec),
            bindings: shader
                .bindings
                .iter()
                .map(|binding| stream(binding.view.buffer as u16))
                .collect(),
            uniforms: shader
                .uniforms
                .iter()
                .map(|field| field.meaning.describe(spec, &[kernel]).1)
                .collect(),
            attachments,
            shader,
        }
    }
}

fn purpose(kernel: &Kernel, spec: &Spec) -> Vec<String> {
    let name = &kernel.name;
    let what = match spec.task {
        Task::Map => format!("The Brook kernel `{name}`. Its inputs have the shape of its domain."),
        Task::Fold { axis } => {
            let along = ["row", "column"][usize::from(axis)];
            format!(
                "One step of the Brook reduction `{name}`: each block of a {along} becomes `chunks` elements.\nRepeat it until a block is one element, for rows first and then for columns."
            )
        }
        Task::ScatterAdd => unreachable!("only the runtime's own kernel adds atomically"),
        Task::Count => format!("The Brook kernel `{name}`, counting what each element pushes."),
        Task::Emit | Task::Pick(_) => format!(
            "The Brook kernel `{name}`, storing what it pushes. The counts must have become inclusive sums."
        ),
    };
    let how = match spec.mapping {
        Mapping::Pixels { .. } => "Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].".to_owned(),
        Mapping::Groups => "Dispatch a workgroup along x for each group of the domain.".to_owned(),
        _ => format!("Dispatch a workgroup along x for every {THREADS} elements. Any `first` or `wrap_x` is 0."),
    };
    what.lines().map(str::to_owned).chain([how]).collect()
}

impl General {
    /// The WGSL, opening with a comment on how to use it.
    pub fn wgsl(&self) -> String {
        let mut text: String = self.purpose.iter().map(|line| format!("// {line}\n")).collect();
        text += "//\n";
        if !self.uniforms.is_empty() {
            text += "// binding 0: uniforms, a word each\n";
        }
        for (field, meaning) in self.shader.uniforms.iter().zip(&self.uniforms) {
            let _ = writeln!(text, "//   {}: {meaning}", field.name);
        }
        for (at, meaning) in (1..).zip(&self.bindings) {
            let _ = writeln!(text, "// binding {at}: {meaning}");
        }
        for (at, meaning) in self.attachments.iter().enumerate() {
            let _ = writeln!(text, "// location {at}: {meaning}");
        }
        text + "\n" + &self.shader.wgsl
    }
}
