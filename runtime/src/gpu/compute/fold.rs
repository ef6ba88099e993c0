//! The steps of a reduction on storage buffers.

use super::mapping::knob;
use super::{Compute, Pieces};
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use crate::gpu::pass::{Pass, Passes, Step};
use crate::gpu::reduce::{Folds, param, target};
use crate::shape::count;
use brook_kernel::ir::Kind;
use brook_kernel::shader::{Mapping, THREADS};

/// Elements that one invocation folds.
const SHARE: u32 = 64;
/// As `SHARE`, where they have to be consecutive: neighbours then read further apart.
const ORDERED_SHARE: u32 = 16;
/// Shorter rows are not worth a team.
const SHORTEST_TEAM_BLOCK: u32 = 32;

/// The arguments that follow the domain, element for element or resized.
fn streams(node: &mut Node) -> impl Iterator<Item = &mut Arg> {
    let args = node.args.iter_mut().zip(&node.program.ir.params);
    args.filter(|(arg, param)| {
        matches!(param.kind, Kind::Input | Kind::Output)
            && matches!(arg, Arg::Region(_) | Arg::Ramp(_))
    })
    .map(|(arg, _)| arg)
}

/// Whether nothing in a launch depends on how its elements are cut into rows.
fn is_shapeless(nodes: &mut [Node], extent: &Extent) -> bool {
    nodes.iter_mut().all(|node| {
        !node.program.uses_positions && streams(node).all(|arg| matches!(arg, Arg::Region(region) if region.extents == extent.domain && region.is_dense()))
    })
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

impl Folds for Compute {
    fn plan_step(
        &mut self,
        launch: &Launch,
        axis: usize,
        block: u32,
    ) -> (u32, Option<(Mapping, u32)>) {
        let node = launch.last();
        let shared_bytes: u32 = target(node)
            .storage
            .layout
            .leaves
            .iter()
            .map(|leaf| THREADS * leaf.format.size().max(4))
            .sum();
        let fits = shared_bytes <= self.gpu.limits.max_compute_workgroup_storage_size;
        if axis > 0 || block < SHORTEST_TEAM_BLOCK || !fits || !self.gpu.options.optimise {
            return (knob("C").unwrap_or(SHARE), None);
        }
        let (in_order, run) =
            (!node.program.is_commutative, if block.is_multiple_of(4) { 4 } else { 1 });
        let share = if in_order { ORDERED_SHARE } else { knob("S").unwrap_or(SHARE) };
        let members =
            block.div_ceil(knob("M").unwrap_or(share / 2)).next_power_of_two().clamp(8, THREADS);
        (THREADS * share, Some((Mapping::Teams { run, in_order }, members.ilog2())))
    }

    /// Runs an axis into the one before wherever blocks stay unbroken, so that "everything" is one row.
    fn simplify(&mut self, launch: &mut Launch) {
        let result = target(launch.last()).clone();
        if !result.is_dense() || !is_shapeless(&mut launch.nodes, &launch.extent) {
            return;
        }
        let (mut domain, mut blocks, mut at) = ([1; 4], [1; 4], 0);
        for (extent, kept) in launch.extent.domain.into_iter().zip(result.extents) {
            at += usize::from(blocks[at] != 1 && kept != extent);
            (domain[at], blocks[at]) = (domain[at] * extent, blocks[at] * kept);
        }
        change_regions(
            &mut launch.nodes,
            |region| region.reshaped(domain),
            result.reshaped(blocks),
        );
        launch.extent = Extent::whole(domain);
    }

    /// One long row in pieces is folded a piece at a time, so that their number does not matter.
    fn fold(&mut self, pass: &Pass) -> Result<()> {
        let (mut nodes, len) = (pass.nodes.to_vec(), pass.extent.domain[0]);
        let shift_of = |arg: &mut Arg| {
            if let Arg::Region(region) = arg {
                Some(region.storage.memory::<Pieces>().shift)
            } else {
                None
            }
        };
        let shift = nodes
            .iter_mut()
            .flat_map(streams)
            .filter_map(shift_of)
            .min()
            .filter(|&shift| shift < 32);
        let is_one_row = count(pass.extent.domain) == len && is_shapeless(&mut nodes, &pass.extent);
        let (Some(shift), Some(step), true) = (shift, &pass.step, is_one_row) else {
            return self.run(pass);
        };
        // A window is whole chunks of the one block, or else whole blocks.
        let (unit, results) = if step.block == len {
            (step.chunk, 1)
        } else {
            (step.block, step.block.div_ceil(step.chunk))
        };
        let window = ((1 << shift) / unit).max(1) * unit;
        for start in (0..len).step_by(window as usize) {
            let (mut nodes, size) = (nodes.clone(), [window.min(len - start), 1, 1, 1]);
            let result = [size[0].div_ceil(unit) * results, 1, 1, 1];
            let part = target(pass.last()).clone().part([start / unit * results, 0, 0, 0], result);
            change_regions(&mut nodes, |region| region.part([start, 0, 0, 0], size), part);
            let step = Some(Step { block: step.block.min(size[0]), result, ..step.clone() });
            self.run(&Pass { nodes: &nodes, extent: Extent::whole(size), step, ..pass.clone() })?;
        }
        Ok(())
    }
}
