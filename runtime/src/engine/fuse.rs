//! Gathers deferred calls into the launch that finally needs their results.

use super::chain::NewCall;
use super::obstacle::Obstacle;
use super::queue::is_better_unchained;
use super::version::{DeferredCall, Operand};
use super::{Engine, Snapshot, State, Version};
use crate::Result;
use crate::backend::{Arg, Extent, Fill, Fusion, Launch, Node, Region, Storage, Work};
use crate::program::Program;
use crate::shape::Axes;
use brook_kernel::ir::Kind;
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Longer chains gain little, and their shaders take long to compile. It also bounds the depth of
/// the graph of deferred calls, which is walked and dropped by recursion.
const MOST_KERNELS: usize = 16;

/// A launch being put together.
#[derive(Default)]
pub(super) struct Plan {
    pub nodes: SmallVec<[Node; 1]>,
    /// The call behind each node.
    calls: Vec<Arc<DeferredCall>>,
    /// Versions that the launch stores.
    results: SmallVec<[(Arc<Version>, Arc<Storage>); 1]>,
}

/// What a call would bring into one launch.
#[derive(Default)]
struct Subgraph {
    calls: SmallVec<[*const DeferredCall; 8]>,
    streams: SmallVec<[*const Version; 8]>,
    outputs: usize,
}

impl Subgraph {
    fn add(&mut self, operands: &[Operand]) {
        for operand in operands {
            let Operand::Read(Snapshot { version, .. }) = operand else {
                self.outputs +=
                    usize::from(matches!(operand, Operand::Written(_)) && self.calls.is_empty());
                continue;
            };
            if self.streams.contains(&Arc::as_ptr(version)) {
                continue;
            }
            let producer = version.producer();
            if let Some((call, _)) = &producer
                && !self.calls.contains(&Arc::as_ptr(call))
            {
                self.calls.push(Arc::as_ptr(call));
                self.add(&call.operands);
            }
            // A deferred version needs a binding too if it may be stored on the way.
            if version.is_current() || producer.is_none() {
                self.streams.push(Arc::as_ptr(version));
            }
        }
    }
}

impl Engine {
    /// Computes those deferred operands that cannot be fused into this call. Afterwards, any that is
    /// still deferred is a whole input with the shape of the domain.
    pub(super) fn limit_fusion(
        &mut self,
        program: &Program,
        operands: &[Operand],
        extent: &Extent,
    ) -> Result<()> {
        if !self.options.fuse {
            return Ok(());
        }
        let stands_alone = program.effects.has_groups
            || !extent.is_whole()
            || self.backend.refuses_kernel(program).is_some();
        let reads = || {
            program.ir.each_param().zip(operands).filter_map(|((id, _), operand)| match operand {
                Operand::Read(snapshot) => Some((id, snapshot, snapshot.version.producer()?.0)),
                _ => None,
            })
        };
        for (param, snapshot, producer) in reads() {
            let is_elementwise = !stands_alone
                && program.ir[param].kind == Kind::Input
                && snapshot.is_whole()
                && snapshot.shape.axes == extent.domain;
            if is_elementwise && is_better_unchained(&producer) {
                self.unchain(&producer)?;
            } else if !is_elementwise || producer.fusion() != Fusion::Elementwise {
                let call = NewCall {
                    program,
                    operands,
                    domain: extent.domain,
                    fusion: Fusion::Elementwise,
                };
                if let Some(obstacle) =
                    self.profiler.as_ref().and_then(|_| self.obstacle_to(&call, param))
                {
                    self.note_obstacle(&producer.program, program, obstacle);
                }
                self.storage(&snapshot.version)?;
            }
        }
        while let Some((_, snapshot, producer)) = reads().next() {
            let mut subgraph = Subgraph::default();
            subgraph.add(operands);
            if subgraph.calls.len() < MOST_KERNELS
                && subgraph.streams.len() + subgraph.outputs <= self.backend.fusion_budget()
            {
                break;
            }
            self.note_obstacle(&producer.program, program, Obstacle::TooLong);
            self.storage(&snapshot.version)?;
        }
        Ok(())
    }

    /// Runs a deferred call, and stores each of its outputs that anyone can still ask for.
    pub(super) fn evaluate(&mut self, call: &Arc<DeferredCall>) -> Result<()> {
        let outcome =
            match call.chain.fusion == Fusion::Elementwise || call.is_unchained.load(Relaxed) {
                true => self.evaluate_ordinary(call),
                false => self.evaluate_chain(std::slice::from_ref(call)),
            };
        outcome.map_err(|error| error.within(&call.program.ir.name))
    }

    fn evaluate_ordinary(&mut self, call: &Arc<DeferredCall>) -> Result<()> {
        let mut plan = Plan::default();
        self.note_reuse(call);
        self.add_call(&mut plan, call, |_| true)?;
        let work = if call.program.ir.is_reduction() { Work::Reduce } else { Work::Map };
        self.run_plan(plan, Extent::whole(call.domain), work).map(drop)
    }

    /// Notes a costly call that is about to run a second time, so that its like are stored the first.
    pub(super) fn note_reuse(&mut self, call: &DeferredCall) {
        let is_costly = call.program.effects.gathers || call.chain.fusion != Fusion::Elementwise;
        if is_costly && call.was_fused.load(Relaxed) {
            self.reused.put(call.program.id, ());
        }
    }

    pub(super) fn add_call(
        &mut self,
        plan: &mut Plan,
        call: &Arc<DeferredCall>,
        keep: impl Fn(&Version) -> bool,
    ) -> Result<usize> {
        let mut args = Vec::with_capacity(call.operands.len());
        for (operand, param) in call.operands.iter().zip(&call.program.ir.params) {
            args.push(match operand {
                Operand::Written(version) => match version.upgrade() {
                    Some(version) if version.producer().is_some() && keep(&version) => {
                        let storage =
                            self.allocate(&version.layout, version.shape, Fill::Anything)?;
                        plan.results.push((version, storage.clone()));
                        Arg::Region(Region::whole(storage))
                    }
                    _ => Arg::Unstored,
                },
                _ => self.reading(plan, operand, param.kind)?,
            });
        }
        plan.calls.push(call.clone());
        plan.nodes.push(Node::new(&call.program, args));
        Ok(plan.nodes.len() - 1)
    }

    /// The argument for an operand, after adding to the plan whatever computes it.
    pub(super) fn reading(
        &mut self,
        plan: &mut Plan,
        operand: &Operand,
        kind: Kind,
    ) -> Result<Arg> {
        let snapshot = match operand {
            Operand::Constant(bytes) => return Ok(Arg::Constant(bytes.clone())),
            Operand::Written(_) => return Ok(Arg::Unstored),
            Operand::Read(snapshot) => snapshot,
        };
        if let Some((call, param)) = snapshot.version.producer() {
            self.note_reuse(&call);
            // A result that is wanted a second time is likely to be wanted a third.
            let is_reused = call.was_fused.load(Relaxed) || self.reused.contains(&call.program.id);
            let node = match plan.calls.iter().rposition(|known| Arc::ptr_eq(known, &call)) {
                Some(node) => node,
                None => self.add_call(plan, &call, |version| is_reused && version.is_current())?,
            };
            return Ok(Arg::Fused { node, param });
        }
        if let (State::Iterator(ramp), Kind::Input, true) =
            (&*snapshot.version.state.lock(), kind, snapshot.is_whole())
        {
            return Ok(Arg::Ramp(ramp.clone()));
        }
        let region = self.region(snapshot)?;
        Ok(Arg::Region(if let Kind::Gather(axes) = kind {
            with_axes(region, axes)
        } else {
            region
        }))
    }

    pub(super) fn run_plan(
        &mut self,
        mut plan: Plan,
        extent: Extent,
        work: fn(Launch) -> Work,
    ) -> Result<Vec<Option<Storage>>> {
        let mut work = work(self.fuse_or_split(plan.take_launch(extent))?);
        if let Work::Map(launch) = &mut work {
            launch.alternative = self.tuned(launch)?;
        }
        let pushed = self.execute(&work)?;
        plan.finish();
        Ok(pushed)
    }
}

impl Plan {
    pub fn take_launch(&mut self, extent: Extent) -> Launch {
        Launch { extent, nodes: std::mem::take(&mut self.nodes), alternative: 0 }
    }

    /// Notes that the launch has run.
    pub fn finish(self) {
        self.calls.iter().for_each(|call| call.was_fused.store(true, Relaxed));
        for (version, storage) in self.results {
            version.store(storage);
        }
    }

    /// Ends the plan with the call that it was made for.
    pub fn end_with(&mut self, node: Node) {
        self.nodes.push(node);
    }
}

/// Whether an array of `axes` axes has to run a stream's leading axes together.
pub(super) fn merges_axes(extents: Axes, axes: u8) -> bool {
    extents[usize::from(axes)..].iter().any(|&extent| extent != 1)
}

/// A region as an array of `axes` axes. It must be dense if that merges any.
pub(super) fn with_axes(region: Region, axes: u8) -> Region {
    if !merges_axes(region.extents, axes) {
        return region;
    }
    let extents = merged_extents(region.extents, axes);
    region.reshaped(extents)
}

/// Extents as an array of `axes` axes sees them.
pub(super) fn merged_extents(mut extents: Axes, axes: u8) -> Axes {
    let last = usize::from(axes) - 1;
    extents[last] = extents[last..].iter().product();
    extents[last + 1..].fill(1);
    extents
}
