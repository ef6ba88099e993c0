//! How results flow between the kernels of a pass: how far beyond a tile each kernel must run, and
//! where its outputs wait for their readers.

use crate::backend::{Arg, Node};
use crate::shape::Axes;
use brook_kernel::analysis::{Edge, Neighbourhood};
use brook_kernel::ir::{Kind, ParamId};
use smallvec::SmallVec;
use std::array::from_fn;

/// The positions around a tile, along each axis.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Halo {
    pub before: Axes,
    pub after: Axes,
}

/// What a pass does with one argument, if that is an output.
#[derive(Clone, Copy, Default)]
struct Output {
    last_reader: Option<usize>,
    is_read_after_the_pass: bool,
    /// Its place in a tile's scratch space, named by the bytes that come before it for each position.
    slot: Option<usize>,
}

#[derive(Default)]
struct Stage {
    halo: Halo,
    outputs: SmallVec<[Output; 8]>,
}

pub(super) struct Flow<'l> {
    pub nodes: &'l [Node],
    stages: Vec<Stage>,
    /// The widest of the stages'.
    pub halo: Halo,
    /// The axes along which some result is read round the edge.
    pub wraps: [bool; 4],
    /// In all the slots, for one position.
    pub scratch_bytes: usize,
}

impl Halo {
    pub fn width(&self, axis: usize) -> u32 {
        self.before[axis] + self.after[axis]
    }

    fn widened_by(self, reads: &Neighbourhood) -> Halo {
        Halo {
            before: from_fn(|axis| self.before[axis] + reads.before[axis]),
            after: from_fn(|axis| self.after[axis] + reads.after[axis]),
        }
    }

    fn cover(&mut self, other: Halo) {
        self.before = from_fn(|axis| self.before[axis].max(other.before[axis]));
        self.after = from_fn(|axis| self.after[axis].max(other.after[axis]));
    }
}

/// Each parameter that reads an earlier result, with the node and the parameter that made it.
pub(super) fn fused_reads(node: &Node) -> impl Iterator<Item = (ParamId, usize, ParamId)> {
    (0..).map(ParamId).zip(&node.args).filter_map(|(own, arg)| match *arg {
        Arg::Fused { node, param } => Some((own, node, param)),
        _ => None,
    })
}

/// Which neighbours a node reads through a parameter, if that is a gather array and they are known.
pub(super) fn neighbourhood(node: &Node, param: ParamId) -> Option<&Neighbourhood> {
    let is_gather = matches!(node.program.ir[param].kind, Kind::Gather(_));
    node.footprint.as_ref().filter(|_| is_gather)?.neighbourhood(param).ok()
}

impl<'l> Flow<'l> {
    /// Of so many leading nodes.
    pub fn new(all: &'l [Node], count: usize) -> Flow<'l> {
        let (nodes, later) = all.split_at(count);
        let stage = |node: &Node| Stage {
            outputs: SmallVec::from_elem(Output::default(), node.args.len()),
            ..Stage::default()
        };
        let stages = nodes.iter().map(stage).collect();
        let mut flow =
            Flow { nodes, stages, halo: Halo::default(), wraps: [false; 4], scratch_bytes: 0 };
        for (_, node, param) in later.iter().flat_map(fused_reads).filter(|read| read.1 < count) {
            flow.stages[node].outputs[param.index()].is_read_after_the_pass = true;
        }
        (0..count).rev().for_each(|reader| flow.trace_reads(reader));
        flow.assign_slots();
        flow
    }

    pub fn halo_of(&self, node: usize) -> Halo {
        self.stages[node].halo
    }

    /// `None` for an output that is written straight to its stream.
    pub fn slot(&self, node: usize, param: ParamId) -> Option<usize> {
        self.stages[node].outputs[param.index()].slot
    }

    /// The bytes that the pass stores for each position.
    pub fn stored_bytes(&self) -> usize {
        let stored = |(node, stage): (&Node, &Stage)| -> usize {
            let args = node.program.ir.params.iter().zip(&node.args).zip(&stage.outputs);
            args.filter(|((param, arg), output)| {
                param.kind == Kind::Output && matches!(arg, Arg::Region(_))
                    || output.is_read_after_the_pass
            })
            .map(|((param, _), _)| param.layout.size as usize)
            .sum()
        };
        self.nodes.iter().zip(&self.stages).map(stored).sum()
    }

    fn trace_reads(&mut self, reader: usize) {
        let (node, own) = (&self.nodes[reader], self.stages[reader].halo);
        for (param, producer, output) in fused_reads(node) {
            let reads = neighbourhood(node, param);
            let (stage, halo) =
                (&mut self.stages[producer], reads.map_or(own, |it| own.widened_by(it)));
            stage.halo.cover(halo);
            stage.outputs[output.index()].last_reader.get_or_insert(reader);
            self.halo.cover(halo);
            let wraps = |axis: usize| reads.is_some_and(|it| it.edges[axis] == Some(Edge::Wrap));
            self.wraps = from_fn(|axis| self.wraps[axis] || wraps(axis));
        }
    }

    /// An output takes the slot of another of its size, once that has been read for the last time.
    fn assign_slots(&mut self) {
        let mut leases = SmallVec::<[(usize, usize, usize); 16]>::new();
        for (nth, (node, stage)) in self.nodes.iter().zip(&mut self.stages).enumerate() {
            let args = node.program.ir.params.iter().zip(&node.args).zip(&mut stage.outputs);
            for ((param, arg), output) in args.filter(|((param, _), _)| param.kind == Kind::Output)
            {
                let is_stored = matches!(arg, Arg::Region(_)) || output.is_read_after_the_pass;
                if is_stored && output.last_reader.is_none() && stage.halo == Halo::default() {
                    continue;
                }
                let size = param.layout.size as usize;
                let free = leases.iter().position(|&(_, own, until)| own == size && until < nth);
                let slot = free.map_or(self.scratch_bytes, |at| leases.swap_remove(at).0);
                self.scratch_bytes = self.scratch_bytes.max(slot + size);
                leases.push((slot, size, output.last_reader.unwrap_or(nth)));
                output.slot = Some(slot);
            }
        }
    }
}
