//! The steps of a reduction on storage buffers.

use super::{Compute, Pieces};
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use crate::gpu::pass::{Pass, Passes, Step};
use crate::gpu::reduce::{Folds, first_block, param, target};
use crate::shape::Axes;
use brook_kernel::ir::Kind;
use brook_kernel::shader::{Mapping, THREADS, Task};

/// Elements that an invocation folds on its own.
const CHUNK: u32 = 64;
/// Elements that a member of a team folds.
const SHARE: u32 = 32;
/// As `SHARE`, where they have to be consecutive: neighbours then read further apart.
const ORDERED_SHARE: u32 = 16;
/// Shorter rows are not worth a team.
const SHORTEST_TEAM_BLOCK: u32 = 32;
/// Rows of this length are folded as quickly one by one as run together.
const LONG_ROW: u32 = 256;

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
        !node.program.effects.uses_positions && streams(node).all(|arg| matches!(arg, Arg::Region(region) if region.extents == extent.domain && region.is_dense()))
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

/// A domain and its result with each axis run into the one before, wherever blocks stay unbroken.
/// "Everything" is then one row.
fn merged(extents: Axes, result: Axes) -> (Axes, Axes) {
    let (mut domain, mut blocks, mut at) = ([1; 4], [1; 4], 0);
    for (extent, kept) in extents.into_iter().zip(result) {
        at += usize::from(blocks[at] != 1 && kept != extent);
        (domain[at], blocks[at]) = (domain[at] * extent, blocks[at] * kept);
    }
    (domain, blocks)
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
        if axis > 0 || block < SHORTEST_TEAM_BLOCK || !fits {
            return (CHUNK, None);
        }
        let (in_order, run) =
            (!node.program.is_commutative, if block.is_multiple_of(4) { 4 } else { 1 });
        let share = if in_order { ORDERED_SHARE } else { SHARE };
        let members = block.div_ceil(share).next_power_of_two().clamp(8, THREADS);
        (THREADS * share, Some((Mapping::Teams { run, in_order }, members.ilog2())))
    }

    /// The shapes alone decide this, since it shows in the bits of a float sum.
    fn merge_axes(&mut self, launch: &mut Launch) -> Result<()> {
        let result = target(launch.last()).clone();
        let (domain, blocks) = merged(launch.extent.domain, result.extents);
        let (axis, block) = first_block(launch.extent.domain, result.extents);
        if !result.is_dense() || axis == 0 && block >= LONG_ROW {
            return Ok(());
        }
        let regroups = first_block(domain, blocks) != (axis, block);
        if regroups && !is_shapeless(&mut launch.nodes, &launch.extent) {
            self.unfuse(launch)?;
        }
        if is_shapeless(&mut launch.nodes, &launch.extent) {
            let reshape = |region: Region| region.reshaped(domain);
            change_regions(&mut launch.nodes, reshape, result.reshaped(blocks));
            launch.extent = Extent::whole(domain);
        }
        Ok(())
    }

    /// Streams in pieces are folded a slice of their outermost axis at a time, so that the number of
    /// pieces does not matter.
    fn fold(&mut self, pass: &Pass) -> Result<()> {
        let (mut nodes, domain) = (pass.nodes.to_vec(), pass.extent.domain);
        let outer = domain.iter().rposition(|&extent| extent != 1).unwrap_or(0);
        let (len, mut steps_per_piece, mut can_slice) = (
            domain[outer],
            u64::MAX,
            !nodes.iter().any(|node| node.program.effects.uses_positions),
        );
        for arg in nodes.iter_mut().flat_map(streams) {
            match arg {
                Arg::Region(region) if region.extents[outer] == len => {
                    let piece = 1 << region.storage.memory::<Pieces>().shift;
                    steps_per_piece = steps_per_piece.min(piece / u64::from(region.strides[outer]));
                }
                Arg::Region(region) if region.extents[outer] == 1 => {}
                _ => can_slice = false,
            }
        }
        let (Some(step), true) = (&pass.step, can_slice && steps_per_piece < len.into()) else {
            return self.run(pass);
        };
        // Along the axis that is folded, a slice is whole chunks of the one block, or else whole blocks.
        let is_folded = pass.task == Task::Fold { axis: outer as u8 };
        let (unit, results) = match is_folded {
            true if step.block == len => (step.chunk, 1),
            true => (step.block, step.block.div_ceil(step.chunk)),
            false => (1, 1),
        };
        let slice = (steps_per_piece as u32 / unit).max(1) * unit;
        let along = |mut axes: Axes, value: u32| {
            axes[outer] = value;
            axes
        };
        for start in (0..len).step_by(slice as usize) {
            let (mut nodes, size) = (nodes.clone(), slice.min(len - start));
            let result = along(step.result, size.div_ceil(unit) * results);
            let part =
                target(pass.last()).clone().part(along([0; 4], start / unit * results), result);
            let narrow = |region: Region| match region.extents {
                extents if extents[outer] == len => {
                    region.part(along([0; 4], start), along(extents, size))
                }
                _ => region,
            };
            change_regions(&mut nodes, narrow, part);
            let step = Some(Step {
                block: if is_folded { step.block.min(size) } else { step.block },
                result,
                ..step.clone()
            });
            self.run(&Pass {
                nodes: &nodes,
                extent: Extent::whole(along(domain, size)),
                step,
                ..pass.clone()
            })?;
        }
        Ok(())
    }
}
