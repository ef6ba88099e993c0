//! A plain description of fused calls, of the streams that they are given, and of their shapes.

use super::Tiling;
use crate::analysis::{Effects, Footprint};
use crate::ir::{Kernel, Kind, Layout};
use crate::shader::{Arg, Placement, Task};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

/// A number for each axis, `.x` first.
pub type Axes = [u32; 4];

/// Calls that run together in one pass.
#[derive(Clone)]
pub struct Calls<'a> {
    /// What the pass computes. The axis of a fold is the schedule's to choose.
    pub task: Task,
    /// The calls, in the order in which they run. There is at least one.
    pub calls: &'a [Call<'a>],
    /// An argument for each parameter of each call in turn.
    pub args: &'a [Arg],
    /// The distinct streams and iterators that the arguments refer to.
    pub operands: &'a [Operand<'a>],
    /// Whether streams of several types have been copied into each buffer.
    pub is_packed: bool,
    /// Where calls gather from each other's results: for each argument, its bytes if it is a constant.
    pub constants: &'a [&'a [u8]],
    /// Which of their [alternatives](super::alternatives) to take. The first is the cost model's choice.
    pub alternative: usize,
}

/// A kernel, with the facts about it that are found once.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Tells kernels apart.
    pub id: u64,
    /// The form that shaders are made from. It has no subroutines.
    pub kernel: &'a Kernel,
    /// Where shaders keep the arrays of that form.
    pub placement: &'a Placement,
    /// Those of its optimised form.
    pub effects: &'a Effects,
    /// Whether it had arrays of its own before it was optimised.
    pub has_arrays: bool,
    /// Whether it is a reduce function that may take its elements in any order.
    pub is_commutative: bool,
    /// The bytes of its shared arrays.
    pub shared_bytes: u64,
    /// What it gains from tiles.
    pub tiling: &'a Tiling,
    /// Which neighbours it reads. It is only needed where calls gather from each other's results.
    pub footprint: Option<&'a Arc<Footprint>>,
    /// The axis that it reduces. It is only needed where a map reduces its rows or columns on the way.
    pub reduced_axis: u8,
}

/// The positions that a pass covers.
#[derive(Clone, Debug, PartialEq)]
pub struct Shapes {
    /// The whole domain: inputs are resized to it, and outputs have it as their extents.
    pub domain: Axes,
    /// The first position.
    pub origin: Axes,
    /// How many positions there are from it on.
    pub size: Axes,
    /// The row-major numbers of those that are covered, if not all are.
    pub window: Option<Range<u32>>,
}

/// A stream or iterator, and what a pass does with it.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    /// Its elements.
    pub data: Data<'a>,
    /// What is done with them.
    pub role: Role,
}

/// The elements of an operand.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// They are stored.
    Stream(Stream<'a>),
    /// They are computed from their positions.
    Iterator {
        /// Its extents.
        extents: Axes,
        /// The axis that each lane follows.
        axes: [u8; 4],
    },
}

/// A box of stored elements.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    /// Tells allocations apart.
    pub storage: usize,
    /// What the allocation is made of.
    pub memory: Memory,
    /// The type of an element.
    pub layout: &'a Layout,
    /// The index of its first element in the allocation.
    pub offset: u32,
    /// Its extents.
    pub extents: Axes,
    /// Elements from one step along each axis to the next.
    pub strides: Axes,
    /// Whether its elements follow each other with no gaps.
    pub is_dense: bool,
    /// Whether it is all of its allocation.
    pub is_whole: bool,
}

/// What an allocation is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    /// Storage buffers, each of which is a piece.
    Buffers {
        /// How many there are.
        pieces: usize,
        /// Each but the last holds two to the power of this many elements.
        piece_shift: u32,
    },
    /// A texture.
    Texture {
        /// Texels in a row.
        width: u32,
        /// Rows.
        height: u32,
    },
}

/// What a pass does with an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It is resized to the domain, and read.
    Input,
    /// It gets an element for each position.
    Output,
    /// It gets the result of a fold.
    Result,
    /// It is read anywhere.
    Gather,
    /// It is read and written anywhere.
    Scatter,
    /// It gets the counts of a variable output.
    Counts,
    /// It holds the running sums of those counts.
    Sums,
    /// It gets the values of a variable output.
    Values,
    /// It holds the kernels' large tables.
    Tables,
    /// It holds their large local arrays.
    Scratch,
}

/// The number of elements in a box.
pub(super) fn count(extents: Axes) -> u32 {
    extents.iter().product()
}

impl<'a> Calls<'a> {
    /// The call that the others were fused into.
    pub fn last(&self) -> &'a Call<'a> {
        self.calls.last().expect("a pass has a call")
    }

    /// The arguments of that call.
    pub(super) fn last_args(&self) -> &'a [Arg] {
        &self.args[self.args.len() - self.last().kernel.params.len()..]
    }

    /// The first call that gathers from the result of another.
    pub(super) fn first_gathering_call(&self) -> Option<usize> {
        let params =
            self.calls.iter().enumerate().flat_map(|(nth, call)| {
                call.kernel.params.iter().map(move |param| (nth, param.kind))
            });
        let mut args = params.zip(self.args);
        args.find(|((_, kind), arg)| matches!((kind, arg), (Kind::Gather(_), Arg::Fused(..))))
            .map(|((nth, _), _)| nth)
    }

    /// Whether they are part of a chain that is fused through gathers.
    pub(super) fn are_stencils(&self) -> bool {
        self.calls.iter().any(|call| call.footprint.is_some())
    }

    /// About how many buffers so many leading calls bind, with their results for the later ones.
    pub(super) fn buffers_of_first(&self, calls: usize) -> usize {
        let params = self.calls[..calls].iter().map(|call| call.kernel.params.len()).sum();
        let (leading, later) = self.args.split_at(params);
        let has_role = |arg: &Arg, is_written| matches!(*arg, Arg::Operand(it) if self.operands[usize::from(it)].role.is_written() == is_written);
        let distinct = |args: &[Arg], test: &dyn Fn(&Arg) -> bool| {
            args.iter().filter(|arg| test(arg)).collect::<FxHashSet<_>>().len()
        };
        let passed_on =
            distinct(later, &|arg| matches!(*arg, Arg::Fused(it, _) if usize::from(it) < calls));
        distinct(leading, &|it| has_role(it, false))
            + passed_on.max(distinct(self.args, &|it| has_role(it, true)))
    }

    /// Whether they are a map that reduces its rows or columns on the way.
    pub(super) fn reduce_lines(&self) -> bool {
        self.task == Task::Map && self.calls.iter().any(|call| call.kernel.is_reduction())
    }

    /// Whether any of the kernels has an effect.
    pub(super) fn any(&self, has_effect: impl Fn(&Effects) -> bool) -> bool {
        self.calls.iter().any(|call| has_effect(call.effects))
    }

    /// The inputs and outputs, which follow the domain element for element or resized.
    pub(super) fn inputs_and_outputs(&self) -> impl Iterator<Item = &'a Operand<'a>> {
        self.operands.iter().filter(|operand| matches!(operand.role, Role::Input | Role::Output))
    }

    /// Whether an operand's elements lie in the very order in which invocations are numbered.
    pub(super) fn is_flat(&self, operand: &Operand, shapes: &Shapes) -> bool {
        let follows_invocations = |stream: &Stream| match (operand.role, &self.task) {
            (Role::Result | Role::Values, _) => true,
            (Role::Gather | Role::Scatter | Role::Tables | Role::Scratch, _) => false,
            (_, Task::Fold { .. }) => false,
            _ => shapes.size == shapes.domain && stream.extents == shapes.domain,
        };
        operand.stream().is_some_and(|stream| stream.is_dense && follows_invocations(stream))
    }

    /// Whether no input or output needs positions to be found.
    pub(super) fn are_flat(&self, shapes: &Shapes) -> bool {
        self.inputs_and_outputs().all(|operand| self.is_flat(operand, shapes))
    }
}

impl Shapes {
    /// All of a domain.
    pub fn whole(domain: Axes) -> Shapes {
        Shapes { domain, origin: [0; 4], size: domain, window: None }
    }

    /// The last axis of the domain that is longer than one element, or else the first.
    pub(super) fn outermost_axis(&self) -> usize {
        self.domain.iter().rposition(|&extent| extent != 1).unwrap_or(0)
    }

    /// Whether the domain has more than one row.
    pub(super) fn has_rows(&self) -> bool {
        self.outermost_axis() > 0
    }

    /// How many positions are covered.
    pub(super) fn elements(&self) -> u32 {
        self.window.as_ref().map_or(count(self.size), |window| window.end - window.start)
    }

    /// The tiles across a row, and the rows of tiles in all planes together.
    pub(super) fn tiles(&self, [columns, rows]: [u8; 2]) -> [u32; 2] {
        let [width, height, depth, volumes] = self.size;
        [width.div_ceil(columns.into()), height.div_ceil(rows.into()) * depth * volumes]
    }
}

impl<'a> Operand<'a> {
    /// Its elements, if they are stored.
    pub fn stream(&self) -> Option<&Stream<'a>> {
        if let Data::Stream(stream) = &self.data { Some(stream) } else { None }
    }

    /// Its extents.
    pub fn extents(&self) -> Axes {
        match self.data {
            Data::Stream(Stream { extents, .. }) | Data::Iterator { extents, .. } => extents,
        }
    }
}

impl Stream<'_> {
    /// The index in the allocation of the element at a position.
    pub(super) fn index(&self, position: Axes) -> u32 {
        self.offset + (0..4).map(|axis| position[axis] * self.strides[axis]).sum::<u32>()
    }

    /// Whether each step along some axes is a multiple of so many elements.
    pub(super) fn steps_by(&self, mut axes: Range<usize>, elements: u32) -> bool {
        axes.all(|axis| self.extents[axis] == 1 || self.strides[axis].is_multiple_of(elements))
    }
}

impl Memory {
    /// A single buffer, which holds any index.
    pub const ONE_BUFFER: Memory = Memory::Buffers { pieces: 1, piece_shift: u32::BITS };

    /// How many pieces it has, and log2 of the elements in a full one.
    pub(super) fn pieces(self) -> (usize, u32) {
        match self {
            Memory::Buffers { pieces, piece_shift } => (pieces, piece_shift),
            Memory::Texture { .. } => (1, u32::BITS),
        }
    }

    /// Its width and height, which only a texture has.
    pub fn sides(self) -> [u32; 2] {
        match self {
            Memory::Texture { width, height } => [width, height],
            Memory::Buffers { .. } => unreachable!("fragment shaders are given only textures"),
        }
    }
}

impl Role {
    /// The role of a stream that is given for a parameter.
    pub fn of(kind: Kind) -> Role {
        match kind {
            Kind::Input => Role::Input,
            Kind::Gather(_) => Role::Gather,
            Kind::Scatter(_) => Role::Scatter,
            Kind::Accumulator => Role::Result,
            _ => Role::Output,
        }
    }

    pub(super) fn is_written(self) -> bool {
        !matches!(self, Role::Input | Role::Gather | Role::Tables | Role::Sums)
    }
}
