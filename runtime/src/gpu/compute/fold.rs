//! The steps of a reduction on storage buffers.

use super::Compute;
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use crate::gpu::describe::call;
use crate::gpu::pass::{Pass, Passes};
use crate::gpu::reduce::{Folds, param, target};
use crate::shape::Axes;
use brook_kernel::ir::Kind;
use brook_kernel::schedule::{self, Regrouping, Slice, Step};
use brook_kernel::shader::Task;

/// The arguments that follow the domain, element for element or resized.
fn streams(node: &mut Node) -> impl Iterator<Item = &mut Arg> {
    let args = node.args.iter_mut().zip(&node.program.ir.params);
    args.filter(|(arg, param)| {
        matches!(param.kind, Kind::Input | Kind::Output)
            && matches!(arg, Arg::Region(_) | Arg::Ramp(_))
    })
    .map(|(arg, _)| arg)
}

fn change_regions(nodes: &mut [Node], change: impl Fn(Region) -> Region, result: Region) {
    for arg in nodes.iter_mut().flat_map(streams) {
        if let Arg::Region(region) = arg {
            *region = change(region.clone());
        }
    }
    if let Some(node) = nodes.last_mut() {
        let accumulator = param(node, Kind::Accumulator);
        node.args[accumulator] = Arg::Region(result);
    }
}

/// Gives the same elements other extents.
fn reshape(launch: &mut Launch, domain: Axes, target_extents: Axes) {
    let result = target(launch.last()).clone().reshaped(target_extents);
    change_regions(&mut launch.nodes, |region| region.reshaped(domain), result);
    launch.extent = Extent::whole(domain);
}

/// The part of an input or output that a slice of a domain covers. One that is repeated stays whole.
fn cut(region: Region, domain: Axes, slice: &Slice) -> Region {
    let (mut corner, mut extents, axis) = ([0; 4], region.extents, slice.axis);
    if extents[axis] == domain[axis] {
        (corner[axis], extents[axis]) = (slice.start, slice.domain[axis]);
    }
    region.part(corner, extents)
}

impl Compute {
    /// Runs the kernels that were fused into a reduction, and leaves it to read what they store.
    fn unfuse(&mut self, launch: &mut Launch) -> Result<()> {
        let mut reduction = launch.last().clone();
        let input = param(&reduction, Kind::Input);
        let Arg::Fused { node, param } = reduction.args[input] else { return Ok(()) };
        launch.nodes.pop();
        let output = &mut launch.nodes[node].args[param.index()];
        if let Arg::Unstored = output {
            let layout = &reduction.program.layouts[input];
            *output = Arg::Region(self.scratch(layout, launch.extent.domain)?);
        }
        reduction.args[input] = output.clone();
        self.run(&Pass::of(launch, Task::Map))?;
        launch.nodes = smallvec::smallvec![reduction];
        Ok(())
    }

    fn regrouping(&self, launch: &Launch) -> Regrouping {
        let pass = Pass::of(launch, Task::Fold { axis: 0 });
        let description = self.describe(&pass);
        schedule::regrouping(&description.calls(), &description.shapes)
    }

    fn fold_slice(&mut self, pass: &Pass, slice: Slice) -> Result<()> {
        let mut nodes = pass.nodes.to_vec();
        let result = target(pass.last()).clone().part(slice.result_origin, slice.step.result);
        change_regions(&mut nodes, |region| cut(region, pass.extent.domain, &slice), result);
        let extent = Extent::whole(slice.domain);
        self.run(&Pass { nodes: &nodes, extent, step: Some(slice.step), ..pass.clone() })
    }
}

impl Folds for Compute {
    fn first_step(&self, launch: &Launch) -> Step {
        let (node, profile) = (launch.last(), &self.gpu.profile);
        let (reducer, Region { storage, extents, .. }) =
            (call(node, profile.optimise), target(node));
        schedule::first_step(&reducer, &storage.layout, launch.extent.domain, *extents, profile)
    }

    fn merge_axes(&mut self, launch: &mut Launch) -> Result<()> {
        match self.regrouping(launch) {
            Regrouping::Keep => {}
            Regrouping::Merge { domain, target } => reshape(launch, domain, target),
            Regrouping::Unfuse => {
                return self.unfuse(launch).and_then(|()| self.merge_axes(launch));
            }
        }
        Ok(())
    }

    fn fold(&mut self, pass: &Pass) -> Result<()> {
        let description = self.describe(pass);
        let cut = |step| schedule::slices(&description.calls(), &description.shapes, step);
        match pass.step.as_ref().and_then(cut) {
            Some(mut slices) => slices.try_for_each(|slice| self.fold_slice(pass, slice)),
            None => self.schedule_and_dispatch(&description),
        }
    }
}
