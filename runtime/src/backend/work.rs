//! What a back end is asked to do.

use super::Region;
use crate::program::Program;
use crate::shape::Axes;
use brook_kernel::analysis::Footprint;
use brook_kernel::ir::{Kind, ParamId};
use smallvec::SmallVec;
use std::sync::Arc;

/// One operation on the device.
#[derive(Clone)]
pub(crate) enum Work {
    /// Copies between regions of equal extents in different storages.
    Copy { from: Region, to: Region },
    /// Runs the nodes, in order, for each element. Only the last may discard, scatter, push, or
    /// have groups, and if it has groups it is the only one. A back end that has offered a
    /// [`FirstPass`] also gets the nodes of that, with their [`Fusion`].
    Map(Launch),
    /// The last node is a reduce function. Its input has the domain's shape, all of which is
    /// covered, and its accumulator's argument is the target, whose extents divide the domain's.
    /// Nodes before it are as in `Map`.
    Reduce(Launch),
    /// Running sums of `float`, `int` or `uint`. Both regions are whole storages of one length.
    Scan { from: Region, to: Region, inclusive: bool },
    /// A stable ascending sort of `float` (in IEEE total order), `int` or `uint` keys. Each pair is
    /// a source and a target; values have any type. All are whole storages of one length.
    Sort { keys: [Region; 2], values: Option<[Region; 2]> },
    /// `streamScatterOp`, on whole storages; `index` and `source` have one length. The index has
    /// 32-bit lanes: one (flat), or at least one for each axis of `target`, `.x` first.
    ScatterOp { target: Region, index: Region, source: Region, combine: Combine },
    /// `streamScatterOp` that adds in any order. The last node has no code, and its arguments are
    /// the target, the index and the source. The target is a whole storage with an axis for each
    /// lane of the index, and the other two are dense and have the domain's shape, all of which is
    /// covered. Nodes before it are as in `Map`.
    ScatterAdd(Launch),
    /// `streamGatherOp`, like `ScatterOp`: `index` and `target` have one length, the index addresses
    /// `source`, and `source` is updated unless `combine` is `Assign`.
    GatherOp { target: Region, index: Region, source: Region, combine: Combine },
}

/// How an indirect operation combines elements. `Add` and `Multiply` act on each leaf.
#[derive(Clone)]
pub(crate) enum Combine {
    /// A scatter assigns, and a gather only fetches.
    Assign,
    /// A scatter adds, and a gather adds 1.
    Add,
    /// Only in a scatter.
    Multiply,
    /// A reduce function with no other parameters.
    Function(Arc<Program>),
}

/// Kernels that run together over one domain.
#[derive(Clone)]
pub(crate) struct Launch {
    pub extent: Extent,
    pub nodes: SmallVec<[Node; 1]>,
    /// Which of the back end's ways to run it to take. They are counted round and round.
    pub alternative: usize,
}

/// How the kernels of a launch depend on each other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fusion {
    /// Each element reads only what earlier kernels made of the same element.
    Elementwise,
    /// A gather array may be [fused](Arg::Fused) too. The node's footprint then has its neighbourhood.
    Stencil,
    /// Some kernels reduce each line along an axis of a domain to one element, and later ones read that
    /// for every element of the line. An output with one element for each line gets what all of them agree on.
    Lines { domain: Axes, axis: u8 },
}

/// The leading nodes of a launch that is fused through gathers or reductions.
#[derive(Clone, Copy)]
pub(crate) struct FirstPass {
    /// How many they are.
    pub calls: usize,
    /// How many of them make one step. The rest repeat those.
    pub period: usize,
    /// How many such passes follow each other.
    pub repeats: usize,
    /// Whether they should be one launch. If not, later nodes may still gain from that.
    pub is_fused: bool,
}

/// The positions that a launch covers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    /// The whole domain: inputs are resized to it, and outputs have it as their extents.
    pub domain: Axes,
    /// The first position.
    pub origin: Axes,
    /// How many positions follow it on each axis.
    pub size: Axes,
}

impl Extent {
    pub fn whole(domain: Axes) -> Extent {
        Extent { domain, origin: [0; 4], size: domain }
    }

    pub fn is_whole(&self) -> bool {
        self.size == self.domain
    }
}

/// One kernel of a launch, with an argument for each of its parameters.
#[derive(Clone)]
pub(crate) struct Node {
    pub program: Arc<Program>,
    pub args: Vec<Arg>,
    /// Under [`Fusion::Stencil`], which neighbours it reads, if it has gather arrays.
    pub footprint: Option<Arc<Footprint>>,
    /// Under [`Fusion::Lines`], the axis of the lines.
    pub reduced_axis: u8,
    pub shift: Option<Box<Shift>>,
}

/// Where a launch lies within a larger one, whose positions and indices its kernel is to see.
#[derive(Clone)]
pub(crate) struct Shift {
    /// Those of the domain's corner.
    pub positions: Axes,
    /// The index of the first element of some gather arrays. None is shifted along `.x`.
    pub arrays: SmallVec<[(ParamId, Axes); 2]>,
}

impl Shift {
    /// Where a node's kernel takes a position of its launch to be.
    pub fn position(shift: Option<&Shift>, position: Axes) -> Axes {
        shift.map_or(position, |it| std::array::from_fn(|axis| position[axis] + it.positions[axis]))
    }
}

impl Node {
    pub fn new(program: &Arc<Program>, args: Vec<Arg>) -> Node {
        Node { program: program.clone(), args, footprint: None, reduced_axis: 0, shift: None }
    }
}

/// What a parameter is bound to.
#[derive(Clone)]
pub(crate) enum Arg {
    /// The bytes of a constant.
    Constant(SmallVec<[u8; 16]>),
    /// An input of any extents, an output, a reduction's target, or a gather or scatter array, whose
    /// extents are 1 beyond the axes that its parameter declares.
    Region(Region),
    /// An iterator, as an input.
    Ramp(Box<Ramp>),
    /// An output of an earlier node, as storing and loading it would give it.
    Fused { node: usize, param: ParamId },
    /// An output that goes nowhere but to later nodes, or a scatter array with no elements, which
    /// reads as zero.
    Unstored,
    /// A variable output. Only the first `limit` values are kept.
    Pushed { limit: u32 },
}

impl Arg {
    /// Its bytes, if it is a constant.
    pub fn constant(&self) -> &[u8] {
        if let Arg::Constant(bytes) = self { bytes } else { &[] }
    }
}

/// An iterator. Lane `l` at position `p` is `start[l] + p[axis[l]] as f32 * span[l] / divisor[l]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ramp {
    pub extents: Axes,
    pub axis: [u8; 4],
    pub start: [f32; 4],
    pub span: [f32; 4],
    pub divisor: [f32; 4],
}

impl Ramp {
    pub fn lane(&self, lane: usize, position: Axes) -> f32 {
        let steps = position[usize::from(self.axis[lane])] as f32;
        self.start[lane] + steps * self.span[lane] / self.divisor[lane]
    }
}

/// What some work does to a region.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Reads,
    /// Some or all of it is written, and the rest is kept.
    Writes,
}

impl Role {
    pub fn of(kind: Kind) -> Role {
        match kind {
            Kind::Constant | Kind::Input | Kind::Gather(_) => Role::Reads,
            Kind::Output | Kind::Scatter(_) | Kind::Pushed(_) | Kind::Accumulator => Role::Writes,
        }
    }
}

impl Launch {
    pub fn new(extent: Extent, nodes: impl IntoIterator<Item = Node>) -> Launch {
        Launch { extent, nodes: nodes.into_iter().collect(), alternative: 0 }
    }

    /// The node that the others were fused into.
    pub fn last(&self) -> &Node {
        self.nodes.last().expect("a launch has a kernel")
    }
}

impl Work {
    /// Its kernels, if it has any.
    pub fn launch(&self) -> Option<&Launch> {
        match self {
            Work::Map(launch) | Work::Reduce(launch) | Work::ScatterAdd(launch) => Some(launch),
            _ => None,
        }
    }

    /// What to call it in a message.
    pub fn name(&self) -> &str {
        match self {
            Work::Map(launch) | Work::Reduce(launch) | Work::ScatterAdd(launch) => {
                &launch.last().program.ir.name
            }
            Work::Copy { .. } => "copy",
            Work::Scan { .. } => "scan",
            Work::Sort { .. } => "sort",
            Work::ScatterOp { .. } => "streamScatterOp",
            Work::GatherOp { .. } => "streamGatherOp",
        }
    }

    /// Every region that it touches.
    pub fn regions_mut(&mut self) -> Vec<(&mut Region, Role)> {
        use Role::{Reads, Writes};
        match self {
            Work::Copy { from, to } | Work::Scan { from, to, .. } => {
                vec![(from, Reads), (to, Writes)]
            }
            Work::Map(launch) | Work::Reduce(launch) | Work::ScatterAdd(launch) => {
                let args = launch
                    .nodes
                    .iter_mut()
                    .flat_map(|node| node.args.iter_mut().zip(&node.program.ir.params));
                args.filter_map(|(arg, param)| match arg {
                    Arg::Region(region) => Some((region, Role::of(param.kind))),
                    _ => None,
                })
                .collect()
            }
            Work::Sort { keys, values } => [keys]
                .into_iter()
                .chain(values)
                .flat_map(|[from, to]| [(from, Reads), (to, Writes)])
                .collect(),
            Work::ScatterOp { target, index, source, .. } => {
                vec![(target, Writes), (index, Reads), (source, Reads)]
            }
            Work::GatherOp { target, index, source, combine } => {
                let role = if matches!(combine, Combine::Assign) { Reads } else { Writes };
                vec![(target, Writes), (index, Reads), (source, role)]
            }
        }
    }
}
