//! Sorts a pass's arguments into the kinds that shaders are made for, and fills in their uniforms.

use super::pass::Pass;
use crate::backend::{Arg, Ramp, Region};
use crate::shape::{Axes, count};
use brook_kernel::ir::Kind;
use brook_kernel::shader::{self, Mapping, Resize, Source, Spec, Target, Task, Uniform};
use smallvec::SmallVec;
use std::sync::Arc;

/// What a pass does with an operand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Input,
    Output,
    /// The result of a fold.
    Result,
    Gather,
    Scatter,
    /// The counts of a variable output: written first, and read once they are sums.
    Counts {
        are_sums: bool,
    },
    Values,
    /// The large tables of its kernels.
    Tables,
    /// Their large local arrays.
    Scratch,
}

#[derive(Clone, Copy)]
pub(super) enum Data<'a> {
    Region(&'a Region),
    Ramp(&'a Ramp),
}

pub(super) struct Operand<'a> {
    pub data: Data<'a>,
    pub used_as: Use,
    /// Where it starts in what is bound for it.
    pub offset: u32,
    /// The width of its texture.
    pub width: u32,
}

/// A pass on its way to a shader. The back end completes the spec's mapping, sources and buffers.
pub(super) struct Description<'a> {
    pub pass: &'a Pass<'a>,
    pub spec: Spec,
    pub operands: Vec<Operand<'a>>,
    pub wrap: [u32; 2],
    pub first_group: u32,
    pub width_shift: u32,
    pub tile_rows: u32,
}

impl Use {
    pub fn is_written(self) -> bool {
        !matches!(self, Use::Input | Use::Gather | Use::Tables | Use::Counts { are_sums: true })
    }
}

impl<'a> Operand<'a> {
    pub fn region(&self) -> Option<&'a Region> {
        if let Data::Region(region) = self.data { Some(region) } else { None }
    }

    fn extents(&self) -> Axes {
        match self.data {
            Data::Region(region) => region.extents,
            Data::Ramp(ramp) => ramp.extents,
        }
    }
}

fn is_same(a: &Region, b: &Region) -> bool {
    Arc::ptr_eq(&a.storage, &b.storage)
        && (a.offset, a.extents, a.strides) == (b.offset, b.extents, b.strides)
}

impl<'a> Description<'a> {
    pub fn new(pass: &'a Pass<'a>, target: Target) -> Description<'a> {
        let spec = Spec {
            target,
            mapping: Mapping::Linear { run: 1 },
            task: pass.task.clone(),
            rank: pass.extent.domain.iter().rposition(|&extent| extent != 1).unwrap_or(0) as u8 + 1,
            has_origin: pass.extent.origin != [0; 4],
            nodes: Vec::with_capacity(pass.nodes.len()),
            operands: Vec::new(),
            buffers: Vec::new(),
            tables: None,
            scratch: None,
        };
        let mut this = Description {
            pass,
            spec,
            operands: Vec::new(),
            wrap: [0; 2],
            first_group: 0,
            width_shift: 0,
            tile_rows: 0,
        };
        let mut pushed = pass.pushed.iter();
        for node in pass.nodes {
            let args =
                node.args.iter().zip(&node.program.ir.params).map(|(arg, param)| match arg {
                    Arg::Constant(_) => shader::Arg::Constant,
                    Arg::Fused { node, param } => shader::Arg::Fused(*node as u16, *param),
                    Arg::Unstored => shader::Arg::Nothing,
                    Arg::Ramp(ramp) => shader::Arg::Operand(this.add(Data::Ramp(ramp), Use::Input)),
                    Arg::Region(region) => shader::Arg::Operand(this.add(
                        Data::Region(region),
                        match param.kind {
                            Kind::Input => Use::Input,
                            Kind::Gather(_) => Use::Gather,
                            Kind::Scatter(_) => Use::Scatter,
                            Kind::Accumulator => Use::Result,
                            _ => Use::Output,
                        },
                    )),
                    Arg::Pushed { .. } => match pushed.next() {
                        Some(Some((counts, values))) => shader::Arg::Pushed {
                            counts: this.add(
                                Data::Region(counts),
                                Use::Counts { are_sums: values.is_some() },
                            ),
                            values: values
                                .as_ref()
                                .map(|values| this.add(Data::Region(values), Use::Values)),
                        },
                        _ => shader::Arg::Nothing,
                    },
                });
            let args = args.collect();
            this.spec.nodes.push(shader::Node { kernel: node.program.id, args });
        }
        this
    }

    /// Adds the operands that hold the kernels' large arrays.
    pub fn with_arrays(mut self, tables: Option<&'a Region>, scratch: Option<&'a Region>) -> Self {
        self.spec.tables = tables.map(|words| self.add(Data::Region(words), Use::Tables));
        self.spec.scratch = scratch.map(|words| self.add(Data::Region(words), Use::Scratch));
        self
    }

    /// The number of an operand. The same stream used twice alike is one, and so is loaded once.
    fn add(&mut self, data: Data<'a>, used_as: Use) -> u16 {
        let is_known = |known: &Operand| {
            known.used_as == used_as
                && matches!((known.data, data), (Data::Region(a), Data::Region(b)) if is_same(a, b))
        };
        if let Some(known) = self.operands.iter().position(is_known) {
            return known as u16;
        }
        let mut operand = Operand { data, used_as, offset: 0, width: 0 };
        let (extents, extent) = (operand.extents(), self.pass.extent);
        let mut spec = shader::Operand::plain(Source::Buffer(0));
        if used_as == Use::Input {
            spec.resize = std::array::from_fn(|axis| match (extents[axis], extent.domain[axis]) {
                (own, domain) if own == domain => Resize::Same,
                (1, _) | (_, 1) => Resize::Repeat,
                _ => Resize::Scale,
            });
        }
        match data {
            Data::Ramp(ramp) => spec.source = Source::Ramp(ramp.axis),
            Data::Region(region) => {
                let follows_invocations = match (used_as, &self.pass.task) {
                    (Use::Result | Use::Values, _) => true,
                    (_, Task::Fold { .. })
                    | (Use::Gather | Use::Scatter | Use::Tables | Use::Scratch, _) => false,
                    _ => extent.is_whole() && extents == extent.domain,
                };
                spec.is_flat = follows_invocations && region.is_dense();
                (operand.offset, spec.has_offset) = (region.offset, region.offset != 0);
            }
        }
        self.operands.push(operand);
        self.spec.operands.push(spec);
        self.operands.len() as u16 - 1
    }

    pub fn words(&self, uniforms: &[Uniform]) -> SmallVec<[u32; 16]> {
        uniforms.iter().map(|&uniform| self.word(uniform)).collect()
    }

    fn word(&self, uniform: Uniform) -> u32 {
        let pass = self.pass;
        let operand = |operand: u16| &self.operands[usize::from(operand)];
        let stride = |of: u16, axis: u8| {
            operand(of).region().map_or(0, |region| region.strides[usize::from(axis)])
        };
        let ramp = |of: u16, lane: u8, part: fn(&Ramp) -> [f32; 4]| match operand(of).data {
            Data::Ramp(ramp) => part(ramp)[usize::from(lane)].to_bits(),
            Data::Region(_) => 0,
        };
        let (block, chunk) = pass.step.as_ref().map_or((1, 1), |step| (step.block, step.chunk));
        match uniform {
            Uniform::Constant { node, param, leaf, word } => {
                let node = &pass.nodes[usize::from(node)];
                let Arg::Constant(bytes) = &node.args[usize::from(param)] else { return 0 };
                let leaf = node.program.ir.params[usize::from(param)].layout.leaves[leaf as usize];
                let bytes = &bytes[leaf.offset as usize + 4 * usize::from(word)..]
                    [..leaf.format.size().min(4) as usize];
                bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
            }
            Uniform::Count => match (&pass.task, &pass.window) {
                (Task::Pick(_), _) => self
                    .operands
                    .iter()
                    .filter(|operand| operand.used_as == Use::Values)
                    .map(|values| count(values.extents()))
                    .sum(),
                (_, Some(window)) => window.end - window.start,
                _ => count(pass.size()),
            },
            Uniform::First => pass.window.as_ref().map_or(0, |window| window.start),
            Uniform::Size(axis) => pass.size()[usize::from(axis)],
            Uniform::Origin(axis) => pass.extent.origin[usize::from(axis)],
            Uniform::Wrap(axis) => self.wrap[usize::from(axis)],
            Uniform::FirstGroup => self.first_group,
            Uniform::WidthShift => self.width_shift,
            Uniform::TileRows => self.tile_rows,
            Uniform::Block => block,
            Uniform::Chunk => chunk,
            Uniform::Chunks => block.div_ceil(chunk),
            Uniform::SearchSteps => count(pass.extent.size).ilog2() + 1,
            Uniform::Offset(of) => operand(of).offset,
            Uniform::Stride(of, axis) => stride(of, axis),
            Uniform::Last(of, _) if matches!(operand(of).used_as, Use::Counts { .. }) => {
                count(operand(of).extents()) - 1
            }
            // An array that runs axes together may be longer than an `int` can index.
            Uniform::Last(of, axis) => {
                (operand(of).extents()[usize::from(axis)] - 1).min(i32::MAX as u32)
            }
            Uniform::Ratio(of, axis, part) => {
                let (m, n) = (
                    operand(of).extents()[usize::from(axis)],
                    pass.extent.domain[usize::from(axis)],
                );
                [m / n, m % n, n, ((u64::from(m % n) << 32) / u64::from(n)) as u32]
                    [usize::from(part)]
            }
            Uniform::TextureWidth(of) => operand(of).width,
            Uniform::TextureShift(of) => operand(of).width.ilog2(),
            Uniform::Corner(of, 0) => operand(of).offset % operand(of).width,
            Uniform::Corner(of, _) => operand(of).offset / operand(of).width,
            Uniform::RowStride(of, axis) => stride(of, axis) / operand(of).width,
            Uniform::Start(of, lane) => ramp(of, lane, |ramp| ramp.start),
            Uniform::Span(of, lane) => ramp(of, lane, |ramp| ramp.span),
            Uniform::Divisor(of, lane) => ramp(of, lane, |ramp| ramp.divisor),
        }
    }
}
