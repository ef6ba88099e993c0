//! Describes a pass in the plain values that schedules are made from, and fills in its uniforms.

use super::pass::Pass;
use crate::backend::{Arg, Node, Ramp, Region, Storage};
use crate::shape::count;
use brook_kernel::ir::{Kind, ParamId};
use brook_kernel::schedule::{
    Call, Calls, Data, Memory, Operand, Role, Schedule, Shapes, Stream, binding,
};
use brook_kernel::shader::{self, Target, Task, Uniform};
use smallvec::SmallVec;
use std::sync::Arc;

/// What is behind an operand.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Region(&'a Region),
    Ramp(&'a Ramp),
}

/// A pass on its way to a shader. The back end says what its streams are made of, with [`Self::locate`].
pub(super) struct Description<'a> {
    pub pass: &'a Pass<'a>,
    pub calls: SmallVec<[Call<'a>; 8]>,
    pub shapes: Shapes,
    pub is_packed: bool,
    args: SmallVec<[shader::Arg; 64]>,
    /// Only for stencils.
    constants: Vec<&'a [u8]>,
    operands: SmallVec<[Operand<'a>; 8]>,
    /// One for each operand.
    origins: SmallVec<[Origin<'a>; 8]>,
}

/// Where a dispatch lies among the workgroups of its pass.
#[derive(Clone, Copy, Default)]
pub(super) struct GroupNumbering {
    /// What a step along its third dimension adds to each of the others.
    pub wrap: [u32; 2],
    pub first_group: [u32; 2],
}

/// A node's kernel and the facts about it.
pub(super) fn call(node: &Node, optimise: bool) -> Call<'_> {
    let program = &node.program;
    Call {
        id: program.id,
        kernel: program.kernel(optimise),
        placement: program.placement(optimise),
        effects: &program.effects,
        has_arrays: !program.ir.function.arrays.is_empty(),
        is_commutative: program.is_commutative,
        shared_bytes: program.needs.shared_bytes,
        tiling: program.tiling(),
        footprint: node.footprint.as_ref(),
        reduced_axis: node.reduced_axis,
    }
}

/// A region, as if it lay in one buffer.
pub(super) fn stream(region: &Region) -> Stream<'_> {
    Stream {
        storage: Arc::as_ptr(&region.storage).addr(),
        memory: Memory::ONE_BUFFER,
        layout: &region.storage.layout,
        offset: region.offset,
        extents: region.extents,
        strides: region.strides,
        is_dense: region.is_dense(),
        is_whole: region.is_whole(),
    }
}

fn is_same(one: &Region, other: &Region) -> bool {
    Arc::ptr_eq(&one.storage, &other.storage)
        && (one.offset, one.extents, one.strides) == (other.offset, other.extents, other.strides)
}

impl<'a> Description<'a> {
    pub fn new(pass: &'a Pass<'a>, target: Target) -> Description<'a> {
        let calls = pass.nodes.iter().map(|node| call(node, target.optimise)).collect();
        let (shapes, (args, constants, operands, origins)) = (pass.shapes(), Default::default());
        let mut this = Description {
            pass,
            calls,
            shapes,
            is_packed: false,
            args,
            constants,
            operands,
            origins,
        };
        this.add_args();
        this
    }

    /// Adds the operands that hold the kernels' large arrays.
    pub fn with_arrays(mut self, tables: Option<&'a Region>, scratch: Option<&'a Region>) -> Self {
        for (words, role) in [(tables, Role::Tables), (scratch, Role::Scratch)] {
            if let Some(words) = words {
                self.add_region(words, role);
            }
        }
        self
    }

    fn add_args(&mut self) {
        let (nodes, mut pushed) = (self.pass.nodes, self.pass.pushed.iter());
        for node in nodes {
            for ((id, param), arg) in node.program.ir.each_param().zip(&node.args) {
                let arg = match arg {
                    Arg::Pushed { .. } => self.pushed_arg(pushed.next().and_then(Option::as_ref)),
                    Arg::Region(region) if self.is_field(node, id, region) => {
                        self.arg(arg, Kind::Input)
                    }
                    _ => self.arg(arg, param.kind),
                };
                self.args.push(arg);
            }
        }
        if nodes.iter().any(|node| node.footprint.is_some()) {
            self.constants.extend(nodes.iter().flat_map(|node| &node.args).map(Arg::constant));
        }
    }

    /// Whether a stencil holds a tile of a gather array, which it then loads as it would an input.
    fn is_field(&self, node: &Node, param: ParamId, region: &Region) -> bool {
        matches!(node.program.ir[param].kind, Kind::Gather(_))
            && region.extents == self.shapes.domain
            && node.footprint.as_ref().is_some_and(|it| it.neighbourhood(param).is_ok())
    }

    fn arg(&mut self, arg: &'a Arg, kind: Kind) -> shader::Arg {
        match arg {
            Arg::Constant(_) => shader::Arg::Constant,
            Arg::Fused { node, param } => shader::Arg::Fused(*node as u16, *param),
            Arg::Ramp(ramp) => shader::Arg::Operand(self.add_ramp(ramp)),
            Arg::Region(region) => shader::Arg::Operand(self.add_region(region, Role::of(kind))),
            Arg::Unstored | Arg::Pushed { .. } => shader::Arg::Nothing,
        }
    }

    fn pushed_arg(&mut self, streams: Option<&'a (Region, Option<Region>)>) -> shader::Arg {
        let Some((counts, values)) = streams else { return shader::Arg::Nothing };
        shader::Arg::Pushed {
            counts: self
                .add_region(counts, if values.is_some() { Role::Sums } else { Role::Counts }),
            values: values.as_ref().map(|values| self.add_region(values, Role::Values)),
        }
    }

    /// The number of an operand. The same stream used twice alike is one, and so is loaded once.
    fn add_region(&mut self, region: &'a Region, role: Role) -> u16 {
        let known = self.operands.iter().zip(&self.origins).position(|(operand, origin)| {
            operand.role == role
                && matches!(origin, Origin::Region(known) if is_same(known, region))
        });
        let add = || self.add(Origin::Region(region), Data::Stream(stream(region)), role);
        known.map_or_else(add, |known| known as u16)
    }

    fn add_ramp(&mut self, ramp: &'a Ramp) -> u16 {
        let data = Data::Iterator { extents: ramp.extents, axes: ramp.axis };
        self.add(Origin::Ramp(ramp), data, Role::Input)
    }

    fn add(&mut self, origin: Origin<'a>, data: Data<'a>, role: Role) -> u16 {
        self.origins.push(origin);
        self.operands.push(Operand { data, role });
        self.operands.len() as u16 - 1
    }

    /// Notes what the storage of each stream is made of.
    pub fn locate(&mut self, memory_of: impl Fn(&Storage) -> Memory) {
        for (operand, origin) in self.operands.iter_mut().zip(&self.origins) {
            if let (Data::Stream(stream), Origin::Region(region)) = (&mut operand.data, origin) {
                stream.memory = memory_of(&region.storage);
            }
        }
    }

    pub fn calls(&self) -> Calls<'_> {
        let Description { pass, calls, args, constants, operands, is_packed, .. } = self;
        let (task, is_packed, alternative) = (pass.task.clone(), *is_packed, pass.alternative);
        Calls { task, calls, args, operands, is_packed, constants, alternative }
    }

    /// The storage of an operand that is a stream.
    pub fn storage(&self, operand: usize) -> &'a Storage {
        match self.origins[operand] {
            Origin::Region(region) => &region.storage,
            Origin::Ramp(_) => unreachable!("an iterator is neither bound nor attached"),
        }
    }

    /// The first operand in one of a spec's buffers or textures, unless that is the fault buffer.
    pub fn operand_in(spec: &shader::Spec, buffer: u32) -> Option<usize> {
        use shader::Source::{Buffer, Texture};
        let is_in =
            |source| matches!(source, Buffer(at) | Texture(at, _) if u32::from(at) == buffer);
        spec.operands.iter().position(|operand| is_in(operand.source))
    }

    /// The first piece of its storage that is bound for an operand.
    pub fn first_piece(&self, operand: usize) -> usize {
        binding(&self.operands[operand], &self.calls(), &self.shapes).map_or(0, |it| it.first_piece)
    }

    pub fn words(
        &self,
        uniforms: &[Uniform],
        schedule: &Schedule,
        numbering: GroupNumbering,
    ) -> SmallVec<[u32; 16]> {
        uniforms.iter().map(|&uniform| self.word(uniform, schedule, numbering)).collect()
    }

    fn word(&self, uniform: Uniform, schedule: &Schedule, numbering: GroupNumbering) -> u32 {
        let (block, chunk) = schedule.step.as_ref().map_or((1, 1), |step| (step.block, step.chunk));
        let overlap = || schedule.overlap.as_ref().expect("only a stencil asks");
        match uniform {
            Uniform::Constant { node, param, leaf, word } => self.constant(node, param, leaf, word),
            Uniform::Count => self.elements_made(schedule),
            Uniform::First => self.shapes.window.as_ref().map_or(0, |window| window.start),
            Uniform::Size(axis) => schedule.size()[usize::from(axis)],
            Uniform::Origin(axis) => self.shapes.origin[usize::from(axis)],
            Uniform::Wrap(axis) => numbering.wrap[usize::from(axis)],
            Uniform::FirstGroup(axis) => numbering.first_group[usize::from(axis)],
            Uniform::WidthShift => schedule.width_shift,
            Uniform::TileRows => schedule.tile_rows(),
            Uniform::Tiles(along) => schedule.tiles(along.into()),
            Uniform::Advance(axis) => overlap().advance[usize::from(axis)],
            Uniform::Halo(axis) => overlap().halo[usize::from(axis)],
            Uniform::Steps => overlap().steps,
            Uniform::Block => block,
            Uniform::Chunk => chunk,
            Uniform::Chunks => block.div_ceil(chunk),
            Uniform::SearchSteps => count(self.shapes.size).ilog2() + 1,
            Uniform::Offset(of) => self.offset(of),
            Uniform::Stride(of, axis) => self.stride(of, axis),
            Uniform::Last(of, axis) => self.last_index(of, axis),
            Uniform::Ratio(of, axis, part) => self.ratio(of, axis)[usize::from(part)],
            Uniform::TextureWidth(of) => self.texture_width(of),
            Uniform::TextureShift(of) => self.texture_width(of).ilog2(),
            Uniform::Corner(of, 0) => self.offset(of) % self.texture_width(of),
            Uniform::Corner(of, _) => self.offset(of) / self.texture_width(of),
            Uniform::RowStride(of, axis) => self.stride(of, axis) / self.texture_width(of),
            Uniform::Start(of, lane) => self.ramp_lane(of, lane, |ramp| ramp.start),
            Uniform::Span(of, lane) => self.ramp_lane(of, lane, |ramp| ramp.span),
            Uniform::Divisor(of, lane) => self.ramp_lane(of, lane, |ramp| ramp.divisor),
        }
    }

    fn constant(&self, node: u16, param: u16, leaf: u32, word: u8) -> u32 {
        // A stencil has room for more steps than it may take.
        let Some(node) = self.pass.nodes.get(usize::from(node)) else { return 0 };
        let Arg::Constant(bytes) = &node.args[usize::from(param)] else { return 0 };
        let leaf = node.program.ir.params[usize::from(param)].layout.leaves[leaf as usize];
        let start = leaf.offset as usize + 4 * usize::from(word);
        let bytes = &bytes[start..][..leaf.format.size().min(4) as usize];
        bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
    }

    fn elements_made(&self, schedule: &Schedule) -> u32 {
        let values = self.operands.iter().filter(|operand| operand.role == Role::Values);
        match (&self.pass.task, &self.shapes.window) {
            (Task::Pick(_), _) => values.map(|values| count(values.extents())).sum(),
            (_, Some(window)) => window.end - window.start,
            _ => count(schedule.size()),
        }
    }

    fn operand(&self, number: u16) -> &Operand<'a> {
        &self.operands[usize::from(number)]
    }

    fn offset(&self, of: u16) -> u32 {
        binding(self.operand(of), &self.calls(), &self.shapes).map_or(0, |it| it.offset)
    }

    fn stride(&self, of: u16, axis: u8) -> u32 {
        self.operand(of).stream().map_or(0, |stream| stream.strides[usize::from(axis)])
    }

    fn last_index(&self, of: u16, axis: u8) -> u32 {
        let extents = self.operand(of).extents();
        match self.operand(of).role {
            Role::Counts | Role::Sums => count(extents) - 1,
            // An array that runs axes together may be longer than an `int` can index.
            _ => (extents[usize::from(axis)] - 1).min(i32::MAX as u32),
        }
    }

    fn ratio(&self, of: u16, axis: u8) -> [u32; 4] {
        let own = self.operand(of).extents()[usize::from(axis)];
        let domain = self.shapes.domain[usize::from(axis)];
        let fraction = (u64::from(own % domain) << 32) / u64::from(domain);
        [own / domain, own % domain, domain, fraction as u32]
    }

    fn texture_width(&self, of: u16) -> u32 {
        self.operand(of).stream().map_or(0, |stream| stream.memory.sides()[0])
    }

    fn ramp_lane(&self, of: u16, lane: u8, part: fn(&Ramp) -> [f32; 4]) -> u32 {
        match self.origins[usize::from(of)] {
            Origin::Ramp(ramp) => part(ramp)[usize::from(lane)].to_bits(),
            Origin::Region(_) => 0,
        }
    }
}
