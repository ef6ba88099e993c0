//! Carries out a call of a kernel or reduce function.

use super::bind::{Argument, Bound, Target};
use super::fuse::{Plan, merges_axes, with_axes};
use super::version::Operand;
use super::{Engine, Handle, Snapshot, State, Version, messages};
use crate::backend::{Arg, Extent, Fill, Fusion, Node, Region, Storage, Work};
use crate::platform::{CAN_BLOCK, would_block};
use crate::program::Program;
use crate::shape::count;
use crate::{Domain, Result, Shape};
use brook_kernel::ir::{Format, Kind, Layout};
use smallvec::SmallVec;
use std::sync::Arc;

/// For fewer elements, optimising a kernel again takes longer than its loops do.
const FEWEST_SPECIALISED: u32 = 1 << 16;

impl Engine {
    /// Reduces a stream to one element. [`Argument::Result`] stands for the accumulator.
    pub fn reduce<'a>(
        &mut self,
        program: &Arc<Program>,
        args: impl ExactSizeIterator<Item = Argument<'a, &'a Handle>>,
        result: &mut [u8],
    ) -> Result<()> {
        let accumulator = program.ir.find(Kind::Accumulator).map_or(0, |id| id.index());
        let version = Version::new(&program.layouts[accumulator], Shape::line(1), State::Zeros);
        let target = Handle::holding(version);
        let args = args.map(|arg| match arg {
            Argument::Result => Argument::Stream(&target),
            other => other,
        });
        self.call(program, args, Domain::new())?;
        self.download(&target.snapshot()?, result)
    }

    /// Calls a kernel, or reduces into a stream.
    pub fn call<'a>(
        &mut self,
        program: &'a Arc<Program>,
        args: impl ExactSizeIterator<Item = Argument<'a, &'a Handle>>,
        part: Domain,
    ) -> Result<()> {
        let mut bound = self.bind(program, args)?;
        let extent = if program.ir.is_reduction() {
            bound.reduction_extent()?
        } else {
            bound.extent(part)?
        };
        // It is known before anything has changed, so the call can be made again in another way.
        if !CAN_BLOCK
            && self.backend.runs_apart()
            && (program.effects.pushes || !program.ir.messages.is_empty())
        {
            return Err(would_block());
        }
        self.counters.calls.add(1);
        if let Some(profiler) = &mut self.profiler {
            profiler.called(program);
        }
        if extent.size.contains(&0) {
            return self.keep_pushed(program, &bound.targets, extent, Vec::new());
        }
        self.check_resizing(program, &bound, extent.domain)?;
        self.imply(program, &mut bound, extent.domain)?;
        self.prepare_gathers(&mut bound)?;
        let specialised = self.specialised(program, &bound, extent);
        let program =
            specialised.as_ref().inspect(|it| self.note_specialised(it)).unwrap_or(program);
        if let Some(fusion) = self.deferral(program, &bound, extent) {
            return self.defer_bound(program, bound, extent, fusion);
        }
        self.limit_fusion(program, &bound.operands, &extent)?;
        self.note_immediate(program);
        self.launch(program, bound, extent)
    }

    /// The kernel with its loops unrolled for this call's constants, where that is worth a variant.
    fn specialised(
        &self,
        program: &Program,
        bound: &Bound,
        extent: Extent,
    ) -> Option<Arc<Program>> {
        let is_large = count(extent.size) >= FEWEST_SPECIALISED || self.options.limits.always_fuses;
        let may_gain = self.options.fuse && program.effects.has_loop && !program.ir.is_reduction();
        (may_gain && is_large)
            .then(|| program.specialised(|it| bound.operands[it.index()].constant()))?
    }

    /// What a call needs of the launch that it joins, if it may be deferred.
    fn deferral(&self, program: &Program, bound: &Bound, extent: Extent) -> Option<Fusion> {
        let may_defer = self.options.fuse
            && program.is_deferrable
            && extent.is_whole()
            && bound.targets.iter().all(|target| target.is_whole)
            && self.backend.refuses_kernel(program).is_none();
        match program.ir.is_reduction() {
            _ if !may_defer => None,
            true => self.fusion_of_reduction(extent.domain, bound.targets[0].shape.axes),
            false => Some(Fusion::Elementwise),
        }
    }

    fn defer_bound(
        &mut self,
        program: &Arc<Program>,
        bound: Bound,
        extent: Extent,
        fusion: Fusion,
    ) -> Result<()> {
        let version = |target: &Target| {
            Version::new(&program.layouts[target.param], target.shape, State::Zeros)
        };
        let versions: SmallVec<[_; 2]> = bound.targets.iter().map(version).collect();
        self.defer(program, extent.domain, fusion, bound.operands, &versions)?;
        bound
            .targets
            .iter()
            .zip(versions)
            .for_each(|(target, version)| target.stream.replace(version));
        Ok(())
    }

    /// Replaces the gather arrays that a back end could not address as they are.
    fn prepare_gathers(&mut self, bound: &mut Bound) -> Result<()> {
        for (operand, param) in bound.operands.iter_mut().zip(bound.params) {
            let (Operand::Read(snapshot), Kind::Gather(axes)) = (operand, param.kind) else {
                continue;
            };
            if snapshot.shape.is_empty() {
                *snapshot = Snapshot::whole(Version::new(
                    &snapshot.version.layout,
                    Shape::line(1),
                    State::Zeros,
                ));
            } else if merges_axes(snapshot.shape.axes, axes) && !snapshot.is_whole() {
                *snapshot = Snapshot::whole(Version::stored(self.compact(snapshot)?));
            }
        }
        Ok(())
    }

    fn launch(&mut self, program: &Arc<Program>, mut bound: Bound, extent: Extent) -> Result<()> {
        let params = bound.params;
        // A target gets new storage if all of it is written, and is otherwise changed in place.
        let is_replaced = |target: &Target| match params[target.param].kind {
            Kind::Output => target.is_whole && extent.is_whole() && !program.effects.discards,
            Kind::Accumulator => target.is_whole,
            _ => false,
        };
        let is_pushed = |target: &Target| matches!(params[target.param].kind, Kind::Pushed(_));
        for target in &bound.targets {
            if !is_replaced(target) && !is_pushed(target) && !target.shape.is_empty() {
                self.set_aside_small_reads(&mut bound.operands, target.stream)?;
                self.unshare(target.stream)?;
            }
        }

        let mut plan = Plan::default();
        let mut args = Vec::with_capacity(params.len());
        for (operand, param) in bound.operands.iter().zip(params) {
            args.push(self.reading(&mut plan, operand, param.kind)?);
        }
        let mut results: SmallVec<[_; 2]> = SmallVec::new();
        for target in &bound.targets {
            let kind = params[target.param].kind;
            let region = if is_pushed(target) {
                args[target.param] = Arg::Pushed { limit: u32::MAX };
                continue;
            } else if target.shape.is_empty() {
                continue;
            } else if is_replaced(target) {
                let storage =
                    self.allocate(&program.layouts[target.param], target.shape, Fill::Anything)?;
                results.push((target.stream, storage.clone()));
                Region::whole(storage)
            } else {
                self.region(&target.stream.snapshot()?)?
            };
            args[target.param] = Arg::Region(match kind {
                // A view with gaps cannot be addressed with fewer axes, so a copy stands in for it.
                Kind::Scatter(axes) if merges_axes(region.extents, axes) && !region.is_dense() => {
                    let copy = self.duplicate(region, target.shape)?;
                    results.push((target.stream, copy.clone()));
                    with_axes(Region::whole(copy), axes)
                }
                Kind::Scatter(axes) => with_axes(region, axes),
                _ => region,
            });
        }
        let has_messages = !program.ir.messages.is_empty();
        if has_messages {
            args[params.len() - 1] = Arg::Pushed { limit: messages::words_to_keep(&program.ir) };
        }

        plan.end_with(Node::new(program, args));
        let mut pushed = self.run_plan(
            plan,
            extent,
            if program.ir.is_reduction() { Work::Reduce } else { Work::Map },
        )?;
        let log = if has_messages { pushed.pop().flatten() } else { None };
        self.keep_pushed(program, &bound.targets, extent, pushed)?;
        drop(bound.operands);
        for (stream, storage) in results {
            self.assign(stream, storage)?;
        }
        match log {
            Some(log) => self.print_messages(&program.ir, log),
            None => Ok(()),
        }
    }

    /// Copies the views that a call reads of a stream that it changes, if that is less work than
    /// copying the stream.
    fn set_aside_small_reads(&mut self, operands: &mut [Operand], stream: &Handle) -> Result<()> {
        let version = stream.version();
        let reads = operands.iter_mut().filter_map(|operand| match operand {
            Operand::Read(snapshot) if Arc::ptr_eq(&snapshot.version, &version) => Some(snapshot),
            _ => None,
        });
        let reads: Vec<_> = reads.collect();
        if reads.iter().map(|snapshot| snapshot.shape.len()).sum::<usize>() < version.shape.len() {
            for snapshot in reads {
                *snapshot = Snapshot::whole(Version::stored(self.compact(snapshot)?));
            }
        }
        Ok(())
    }

    /// Gives each variable output what was pushed to it, in its new shape.
    fn keep_pushed(
        &mut self,
        program: &Program,
        targets: &[Target],
        extent: Extent,
        pushed: Vec<Option<Storage>>,
    ) -> Result<()> {
        let mut pushed = pushed.into_iter();
        let mut versions = Vec::new();
        for target in targets
            .iter()
            .filter(|target| matches!(program.ir.params[target.param].kind, Kind::Pushed(_)))
        {
            let values = pushed.next().flatten().map(Arc::new);
            let count = values.as_ref().map_or(0, |values| values.shape.len());
            let width = extent.size[0] as usize;
            let shape = match target.shape.rank() {
                1 => Shape::new(&[count])?,
                rank => Shape::new(&[1, 1, count.div_ceil(width.max(1)), width][4 - rank..])?,
            };
            versions.push((
                target.stream,
                match values {
                    None => Version::new(&program.layouts[target.param], shape, State::Zeros),
                    Some(values) if shape.rank() == 1 => Version::stored(values),
                    Some(values) => Version::stored(self.pad(values, shape)?),
                },
            ));
        }
        versions.into_iter().for_each(|(stream, version)| stream.replace(version));
        Ok(())
    }

    /// Lays values out in rows, and fills up the last.
    fn pad(&mut self, values: Arc<Storage>, shape: Shape) -> Result<Arc<Storage>> {
        let layout = values.layout.clone();
        let rows = Region::whole(self.allocate(&layout, shape, Fill::Anything)?).flattened();
        let (count, missing) =
            (values.shape.len() as u32, (shape.len() - values.shape.len()) as u32);
        self.copy(Region::whole(values), rows.clone().part([0; 4], [count, 1, 1, 1]))?;
        if missing > 0 {
            let filler = self.store(
                &layout,
                Shape::line(missing),
                &padding(&layout).repeat(missing as usize),
            )?;
            self.copy(
                Region::whole(filler),
                rows.clone().part([count, 0, 0, 0], [missing, 1, 1, 1]),
            )?;
        }
        Ok(rows.storage)
    }
}

/// An element with infinity in its floats and zero in its integers.
fn padding(layout: &Layout) -> Vec<u8> {
    let mut bytes = vec![0; layout.size as usize];
    for leaf in &layout.leaves {
        let place = &mut bytes[leaf.offset as usize..][..leaf.format.size() as usize];
        match leaf.format {
            Format::F32 => place.copy_from_slice(&f32::INFINITY.to_ne_bytes()),
            Format::F64 => place.copy_from_slice(&f64::INFINITY.to_ne_bytes()),
            Format::F16 => place.copy_from_slice(&crate::f16::INFINITY.to_ne_bytes()),
            // Infinity saturates when it is stored.
            Format::Unorm8 | Format::Unorm16 => place.fill(0xff),
            _ => {}
        }
    }
    bytes
}
