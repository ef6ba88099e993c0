//! Puts calls off, and gathers them into the launch that finally needs their results.

use super::version::{Operand, Recipe};
use super::{Engine, Snapshot, State, Version};
use crate::Result;
use crate::backend::{Arg, Extent, Fill, Launch, Node, Region, Storage, Work};
use crate::raw::Program;
use crate::shape::Axes;
use brook_kernel::ir::Kind;
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Longer chains gain little, and their shaders take long to compile.
const MOST_KERNELS: usize = 16;
/// A recipe keeps its inputs' memory after their streams have moved on. This bounds the cost.
const MOST_OUTDATED_INPUTS: usize = 2;

/// A launch being put together.
#[derive(Default)]
pub(super) struct Plan {
    nodes: SmallVec<[Node; 1]>,
    /// The recipe behind each node.
    recipes: Vec<Arc<Recipe>>,
    /// Versions that the launch stores.
    results: SmallVec<[(Arc<Version>, Arc<Storage>); 1]>,
}

/// What a call would bring into one launch.
#[derive(Default)]
struct Reach {
    recipes: SmallVec<[*const Recipe; 8]>,
    streams: SmallVec<[*const Version; 8]>,
    outputs: usize,
    outdated: usize,
}

impl Reach {
    fn add(&mut self, operands: &[Operand]) {
        for operand in operands {
            let Operand::Read(Snapshot { version, .. }) = operand else {
                self.outputs +=
                    usize::from(matches!(operand, Operand::Written(_)) && self.recipes.is_empty());
                continue;
            };
            if self.streams.contains(&Arc::as_ptr(version)) {
                continue;
            }
            match version.recipe() {
                None => self.outdated += usize::from(!version.is_current()),
                Some((recipe, _)) if !self.recipes.contains(&Arc::as_ptr(&recipe)) => {
                    self.recipes.push(Arc::as_ptr(&recipe));
                    self.add(&recipe.operands);
                }
                Some(_) => {}
            }
            // A pending version needs a binding too if it may be stored on the way.
            if version.is_current() || version.recipe().is_none() {
                self.streams.push(Arc::as_ptr(version));
            }
        }
    }
}

impl Engine {
    /// Computes those pending operands that cannot be fused into this call. Afterwards, any that is
    /// still pending is a whole input with the shape of the domain.
    pub(super) fn limit_fusion(
        &mut self,
        program: &Program,
        operands: &[Operand],
        extent: &Extent,
    ) -> Result<()> {
        if !self.options.fuse {
            return Ok(());
        }
        let stands_alone = program.ir.group.is_some()
            || !extent.is_whole()
            || self.backend.refuses_kernel(program).is_some();
        let reads = || {
            operands.iter().zip(&program.ir.params).filter_map(|(operand, param)| match operand {
                Operand::Read(snapshot) if snapshot.version.recipe().is_some() => {
                    Some((snapshot, param.kind))
                }
                _ => None,
            })
        };
        for (snapshot, kind) in reads() {
            if stands_alone
                || kind != Kind::Input
                || !snapshot.is_whole()
                || snapshot.shape.axes != extent.domain
            {
                self.storage(&snapshot.version)?;
            }
        }
        while let Some((snapshot, _)) = reads().next() {
            let mut reach = Reach::default();
            reach.add(operands);
            if reach.recipes.len() < MOST_KERNELS
                && reach.streams.len() + reach.outputs <= self.backend.fusion_budget()
                && reach.outdated <= MOST_OUTDATED_INPUTS
            {
                break;
            }
            self.storage(&snapshot.version)?;
        }
        Ok(())
    }

    /// Records a call, and gives the new version of each output that `outputs` lists.
    pub(super) fn put_off(
        &mut self,
        program: &Arc<Program>,
        domain: Axes,
        mut operands: Vec<Operand>,
        outputs: &[Arc<Version>],
    ) {
        let params = || {
            program
                .ir
                .each_param()
                .filter(|(_, param)| param.kind == Kind::Output)
                .map(|(id, _)| id)
        };
        for (id, version) in params().zip(outputs) {
            operands[id.index()] = Operand::Written(Arc::downgrade(version));
        }
        let recipe = Arc::new(Recipe {
            program: program.clone(),
            domain,
            operands,
            was_fused: false.into(),
        });
        if self.pending.len() == self.pending.capacity() {
            self.pending.retain(|version| {
                version.upgrade().is_some_and(|version| version.recipe().is_some())
            });
            self.pending.reserve(self.pending.len() + 16);
        }
        for (id, version) in params().zip(outputs) {
            *version.state.lock() = State::Pending(recipe.clone(), id);
            version.is_blank.store(false, Relaxed);
            self.pending.push(Arc::downgrade(version));
        }
    }

    /// Runs a recipe, and stores each of its outputs that anyone can still ask for.
    pub(super) fn evaluate(&mut self, recipe: &Arc<Recipe>) -> Result<()> {
        let mut plan = Plan::default();
        self.add_recipe(&mut plan, recipe, |_| true)?;
        self.run_plan(plan, Extent::whole(recipe.domain), Work::Map).map(drop)
    }

    /// Runs every call that has been put off and has not yet run in any form.
    pub fn evaluate_all(&mut self) -> Result<()> {
        // Newest first, so that the end of a chain takes the rest with it.
        while let Some(last) = self.pending.last() {
            let unfinished = |version: &Arc<Version>| {
                version.is_current()
                    && version.recipe().is_some_and(|(recipe, _)| !recipe.was_fused.load(Relaxed))
            };
            if let Some(version) = last.upgrade().filter(unfinished) {
                self.storage(&version)?;
            }
            self.pending.pop();
        }
        Ok(())
    }

    fn add_recipe(
        &mut self,
        plan: &mut Plan,
        recipe: &Arc<Recipe>,
        keep: impl Fn(&Version) -> bool,
    ) -> Result<usize> {
        let mut args = Vec::with_capacity(recipe.operands.len());
        for (operand, param) in recipe.operands.iter().zip(&recipe.program.ir.params) {
            args.push(match operand {
                Operand::Written(version) => match version.upgrade() {
                    Some(version) if version.recipe().is_some() && keep(&version) => {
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
        plan.recipes.push(recipe.clone());
        plan.nodes.push(Node { program: recipe.program.clone(), args });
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
        if let Some((recipe, param)) = snapshot.version.recipe() {
            // A result that is wanted a second time is likely to be wanted a third.
            let is_popular = recipe.was_fused.load(Relaxed);
            let node = match plan.recipes.iter().position(|known| Arc::ptr_eq(known, &recipe)) {
                Some(node) => node,
                None => {
                    self.add_recipe(plan, &recipe, |version| is_popular && version.is_current())?
                }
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
        plan: Plan,
        extent: Extent,
        work: fn(Launch) -> Work,
    ) -> Result<Vec<Option<Storage>>> {
        let pushed = self.execute(&work(Launch { extent, nodes: plan.nodes }))?;
        plan.recipes.iter().for_each(|recipe| recipe.was_fused.store(true, Relaxed));
        for (version, storage) in plan.results {
            *version.state.lock() = State::Stored(storage);
        }
        Ok(pushed)
    }
}

impl Plan {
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
    let (mut extents, last) = (region.extents, usize::from(axes) - 1);
    extents[last] = extents[last..].iter().product();
    extents[last + 1..].fill(1);
    region.reshaped(extents)
}
