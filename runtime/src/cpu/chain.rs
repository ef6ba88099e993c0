//! Works out where each argument of a launch will lie, before any thread runs it.
//!
//! A kernel's code wants each stream as rows of neighbouring elements. Most are that already. The
//! rest, which are inputs that are resized, iterators and fused temporaries, get a *slot* of scratch
//! space. A slot is named by the bytes that come before it for each position of a patch.

use super::prefetch::Share;
use crate::backend::{Arg, Extent, Launch, Node, Ramp, Shift};
use crate::native::{Address, Operand, Rights};
use crate::program::{Mode, Program};
use crate::shape::count;
use brook_kernel::ir::{self, Kind};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// The smallest first-level data cache in common use.
const CACHE_BYTES: usize = 32 << 10;

/// How to find an operand that is somewhere else for each patch.
#[derive(Clone, Copy)]
pub(super) enum Binding<'w> {
    /// In a region with the domain's extents, which starts here.
    Direct(Address),
    /// In a region of other extents, or copied from it to a slot.
    Resized(Address, usize),
    /// Computed in a slot.
    Ramp(&'w Ramp, usize),
}

/// One kernel of a chain.
pub(super) struct Step {
    pub program: Arc<Program>,
    pub operands: Range<usize>,
    pub prefetch: Option<Share>,
    pub shift: Option<Box<Shift>>,
}

/// A launch, prepared for any number of threads.
pub(super) struct Chain<'w> {
    /// The launch's, but with one axis if nothing can tell.
    pub extent: Extent,
    pub steps: SmallVec<[Step; 4]>,
    /// Those of all the steps. Constants and arrays are in place already.
    pub operands: Vec<Operand>,
    /// Operands, by their numbers, that move with the patch.
    pub moving: Vec<(usize, Binding<'w>)>,
    /// Operands that stay in a slot.
    pub temporaries: SmallVec<[(usize, usize); 4]>,
    /// In all the slots, for one position.
    pub scratch_bytes: usize,
    /// The most bytes to keep of each variable output.
    pub limits: SmallVec<[usize; 2]>,
    /// Additions' worth of work for one position, very roughly.
    cost: usize,
    pub is_reduction: bool,
    pub mode: Arc<Mode>,
}

/// A temporary's slot, which another of its size may have after the step that last reads it.
struct Lease {
    slot: usize,
    size: usize,
    until: usize,
}

impl<'w> Chain<'w> {
    pub fn new(launch: &'w Launch, mode: &Arc<Mode>) -> Chain<'w> {
        let is_flat = is_flat(launch);
        let mut chain = Chain {
            extent: if is_flat {
                Extent::whole([count(launch.extent.domain), 1, 1, 1])
            } else {
                launch.extent
            },
            steps: SmallVec::new(),
            operands: Vec::with_capacity(launch.nodes.iter().map(|node| node.args.len()).sum()),
            moving: Vec::new(),
            temporaries: SmallVec::new(),
            scratch_bytes: 0,
            limits: SmallVec::new(),
            cost: launch.nodes.iter().map(|node| node.program.cpu_traits.cost).sum(),
            is_reduction: launch.last().program.ir.is_reduction(),
            mode: mode.clone(),
        };
        let mut leases = Vec::new();
        for (step, node) in launch.nodes.iter().enumerate() {
            let first = chain.operands.len();
            for ((id, param), arg) in node.program.ir.each_param().zip(&node.args) {
                if let (Arg::Unstored, Kind::Output) = (arg, param.kind) {
                    let reads = |arg: &Arg| matches!(*arg, Arg::Fused { node, param } if (node, param) == (step, id));
                    let last = launch.nodes.iter().rposition(|node| node.args.iter().any(reads));
                    chain.lease(&mut leases, param.layout.size as usize, last.unwrap_or(step));
                }
                let operand = chain.operand(arg, param, is_flat);
                chain.operands.push(shifted(operand, node, id));
            }
            let operands = first..chain.operands.len();
            let (program, shift) = (node.program.clone(), node.shift.clone());
            chain.steps.push(Step { program, operands, prefetch: None, shift });
        }
        if chain.steps.len() > 1 {
            let (streams, kernels) =
                (chain.streams(), chain.steps.len() - usize::from(chain.is_reduction));
            for (at, step) in chain.steps[..kernels].iter_mut().enumerate() {
                step.prefetch = Share::of(at, kernels, &streams, &chain.operands);
            }
        }
        chain
    }

    /// Gives the next operand a slot that it needs until a step.
    fn lease(&mut self, leases: &mut Vec<Lease>, size: usize, until: usize) {
        let free =
            leases.iter().position(|lease| lease.size == size && lease.until < self.steps.len());
        let slot = free.map_or_else(|| self.new_slot(size), |at| leases.swap_remove(at).slot);
        leases.push(Lease { slot, size, until });
        self.temporaries.push((self.operands.len(), slot));
    }

    fn new_slot(&mut self, size: usize) -> usize {
        self.scratch_bytes += size;
        self.scratch_bytes - size
    }

    /// The next operand, with a note of how to place it.
    fn operand(&mut self, arg: &'w Arg, param: &ir::Param, is_flat: bool) -> Operand {
        let (at, size, domain) =
            (self.operands.len(), param.layout.size as usize, self.extent.domain);
        let rights = match param.kind {
            Kind::Pushed(_) => Rights::Push(self.limits.len()),
            kind => Rights::of(kind),
        };
        let mut operand =
            Operand { rights, base: Address::NONE, size, strides: [0; 4], extents: domain };
        match arg {
            Arg::Constant(bytes) => operand.base = Address(bytes.as_ptr().cast_mut()),
            Arg::Region(region) => {
                let is_stream = matches!(param.kind, Kind::Input | Kind::Output);
                operand.base = Address::of(region);
                operand.strides = region.strides.map(|stride| stride as usize);
                operand.extents =
                    if is_flat && is_stream { [region.len(), 1, 1, 1] } else { region.extents };
                if is_stream && operand.extents == domain {
                    self.moving.push((at, Binding::Direct(operand.base)));
                } else if is_stream {
                    let slot = self.new_slot(size);
                    self.moving.push((at, Binding::Resized(operand.base, slot)));
                }
            }
            Arg::Ramp(ramp) => {
                operand.extents = ramp.extents;
                let slot = self.new_slot(size);
                self.moving.push((at, Binding::Ramp(ramp, slot)));
            }
            Arg::Fused { node, param } => {
                let output = self.steps[*node].operands.start + param.index();
                operand = Operand { rights, ..self.operands[output] };
                match self.temporaries.iter().find(|&&(of, _)| of == output) {
                    Some(&(_, slot)) => self.temporaries.push((at, slot)),
                    None => self.moving.push((at, Binding::Direct(operand.base))),
                }
            }
            Arg::Unstored if param.kind == Kind::Output => {}
            // An empty array reads the zeros of a slot that nothing writes.
            Arg::Unstored => {
                operand.extents = [0; 4];
                let slot = self.new_slot(size);
                self.temporaries.push((at, slot));
            }
            Arg::Pushed { limit } => self.limits.push((*limit as usize).saturating_mul(size)),
        }
        operand
    }

    /// An operand for each stream that is read or written in step with the domain.
    fn streams(&self) -> SmallVec<[usize; 8]> {
        let mut streams = SmallVec::<[usize; 8]>::new();
        for &(at, binding) in &self.moving {
            if matches!(binding, Binding::Direct(start) if streams.iter().all(|&known| self.operands[known].base != start))
            {
                streams.push(at);
            }
        }
        streams
    }

    /// The most positions in a patch, if its slots, and its streams with those of the next, are to stay in the cache.
    pub fn patch_limit(&self) -> usize {
        if self.scratch_bytes == 0 && self.steps.len() == 1 {
            return usize::MAX;
        }
        let streamed: usize = self.streams().iter().map(|&at| self.operands[at].size).sum();
        1 << (CACHE_BYTES / (self.scratch_bytes + 2 * streamed).max(1)).max(1).ilog2()
    }

    /// The simple steps in so many positions. Lanes make four additions about one.
    pub fn steps_for(&self, positions: usize) -> usize {
        positions.saturating_mul(self.cost) / 4
    }

    /// The kernel that the others were fused into.
    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }
}

/// An operand as a node's kernel indexes it.
pub(super) fn shifted(mut operand: Operand, node: &Node, param: ir::ParamId) -> Operand {
    let found = node.shift.iter().flat_map(|it| &it.arrays).find(|(array, _)| *array == param);
    if let (Some((_, shift)), Rights::Gather { first }) = (found, &mut operand.rights) {
        for axis in 1..4 {
            first[axis] += shift[axis];
            operand.extents[axis] += shift[axis];
        }
    }
    operand
}

/// Whether the domain may as well be one long row, which keeps lanes full when rows are short.
fn is_flat(launch: &Launch) -> bool {
    let domain = launch.extent.domain;
    let is_plain = |(arg, param): (&Arg, &ir::Param)| match (arg, param.kind) {
        (Arg::Region(region), Kind::Input | Kind::Output) => {
            region.len() == 1 || region.extents == domain && region.is_dense()
        }
        _ => !matches!(arg, Arg::Ramp(_)),
    };
    launch.extent.is_whole()
        && launch.nodes.iter().all(|node| {
            let kernel = &node.program.ir;
            !node.program.cpu_traits.uses_position
                && !node.program.effects.has_groups
                && node.args.iter().zip(&kernel.params).all(is_plain)
        })
}
