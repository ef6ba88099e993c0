//! Decides how a pass's invocations are laid over its elements.

use super::Compute;
use crate::Result;
use crate::error::fail;
use crate::gpu::describe::{Description, Use};
use crate::gpu::pass::Pass;
use crate::shape::count;
use brook_kernel::ir::Kind;
use brook_kernel::shader::{Mapping, THREADS, Task, Tile, choose_tile};

/// A tile shrinks until there are this many invocations, which about fills a large GPU.
const ENOUGH_INVOCATIONS: u32 = 1 << 15;

impl Compute {
    /// Sets the mapping, and gives the workgroups along two dimensions.
    pub(super) fn lay_out(&mut self, description: &mut Description) -> Result<[u32; 2]> {
        let pass = description.pass;
        let size = pass.size();
        let elements = pass.window.as_ref().map_or(count(size), |window| window.end - window.start);
        if let Some((mapping, shift)) = pass.step.as_ref().and_then(|step| step.team.clone()) {
            (description.spec.mapping, description.width_shift) = (mapping, shift);
            return Ok([elements.div_ceil(THREADS >> shift), 1]);
        }
        if let Some([x, y, z]) = pass.last().program.ir.group {
            self.admit_group(pass, x * y * z)?;
            description.spec.mapping = Mapping::Groups;
            return Ok([
                size[0].div_ceil(x) * size[1].div_ceil(y) * size[2].div_ceil(z) * size[3],
                1,
            ]);
        }

        if let Some(mapping @ (Mapping::Linear { run } | Mapping::Pooled { run })) = &pass.mapping {
            description.spec.mapping = mapping.clone();
            return Ok([elements.div_ceil(THREADS * u32::from(*run)), 1]);
        }

        // Elements of four words or more are moved widely enough one at a time.
        let mut regions = description.operands.iter().filter_map(|operand| operand.region());
        let is_narrow = regions.any(|region| region.storage.layout.size < 16);
        let run = if is_narrow && pass.task == Task::Map && self.takes_runs_of(description, 4) {
            4
        } else {
            1
        };
        let has_rows = description.spec.rank > 1;
        let is_spatial = pass.nodes.iter().any(|node| {
            node.program.effects.gathers
                || (has_rows
                    && node.program.effects.has_loop
                    && node.program.effects.uses_positions)
        });
        let wants_grid = match pass.task {
            Task::Map => {
                run == 1
                    && pass.window.is_none()
                    && self.scratch_words(pass) == 0
                    && (is_spatial || (has_rows && !is_flat(description)))
            }
            _ => false,
        };
        if !wants_grid || !self.gpu.options.optimise {
            description.spec.mapping = Mapping::Linear { run };
            return Ok([elements.div_ceil(THREADS * u32::from(run)), 1]);
        }

        let Tile { size: tile, is_product } = self.tile(pass, has_rows);
        let [columns, rows] = tile.map(u32::from);
        description.tile_rows = size[1].div_ceil(rows);
        let all_rows = description.tile_rows * size[2] * size[3];
        // Wide groups suit memory. Squarer ones keep loops of like length together, and share more
        // of what they read.
        let has_loop = pass.nodes.iter().any(|node| node.program.effects.has_loop);
        let preferred: u32 =
            match (has_loop, pass.nodes.iter().any(|node| node.program.effects.gathers)) {
                (true, false) => 8,
                (true, true) => 16,
                (false, _) => 128,
            };
        let needed = size[0].div_ceil(columns).min(THREADS).next_power_of_two();
        let width = preferred.max(THREADS / all_rows.min(THREADS).next_power_of_two()).min(needed);
        (description.spec.mapping, description.width_shift) =
            (Mapping::Grid { tile, has_quads: is_product }, width.ilog2());
        Ok([size[0].div_ceil(width * columns), all_rows.div_ceil(THREADS / width)])
    }

    /// Whether an invocation can take so many consecutive elements.
    pub(super) fn takes_runs_of(&self, description: &Description, run: u8) -> bool {
        let pass = description.pass;
        let is_plain = pass.nodes.iter().all(|node| {
            let program = &node.program;
            let scatters =
                program.ir.params.iter().any(|param| matches!(param.kind, Kind::Scatter(_)));
            !program.effects.has_loop
                && !program.effects.gathers
                && !scatters
                && program.ir.group.is_none()
                && program.ir.function.arrays.is_empty()
        });
        let needs_positions = pass.nodes.iter().any(|node| node.program.effects.uses_positions)
            || !is_flat(description);
        let stays_in_rows = description.spec.rank == 1
            || !needs_positions
            || pass.extent.size[0].is_multiple_of(run.into());
        self.gpu.options.optimise && is_plain && stays_in_rows
    }

    pub(super) fn tile(&mut self, pass: &Pass, has_rows: bool) -> Tile {
        let size = pass.size();
        let enough = if self.gpu.options.limits.as_hardware { 1 } else { ENOUGH_INVOCATIONS };
        if count(size) < 2 * enough {
            return Tile::SINGLE;
        }
        let key = (pass.nodes.iter().map(|node| node.program.id).collect(), has_rows);
        let choose = || {
            choose_tile(
                &pass.nodes.iter().map(|node| &node.program.optimised).collect::<Vec<_>>(),
                has_rows,
            )
        };
        let Tile { size: mut tile, is_product } = *self.tiles.get_or_insert(key, choose);
        for axis in 0..2 {
            while u32::from(tile[axis]) > size[axis] {
                tile[axis] /= 2;
            }
        }
        while count(size) / u32::from(tile[0] * tile[1]) < enough {
            tile[usize::from(tile[1] > tile[0])] /= 2;
        }
        Tile { size: tile, is_product: is_product && tile[0] >= 4 && pass.extent.origin == [0; 4] }
    }

    fn admit_group(&self, pass: &Pass, invocations: u32) -> Result<()> {
        let (limits, shared) = (&self.gpu.limits, pass.last().program.needs.shared_bytes);
        let most =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        if invocations > most {
            fail!(
                Limit,
                "its groups have {invocations} elements, and the device's limit is {most}"
            );
        }
        if shared > limits.max_compute_workgroup_storage_size.into() {
            fail!(
                Limit,
                "its shared arrays take {shared} bytes, and the device's limit is {}",
                limits.max_compute_workgroup_storage_size
            );
        }
        Ok(())
    }
}

/// Whether no input or output needs positions to be found.
fn is_flat(description: &Description) -> bool {
    let mut operands = description.operands.iter().zip(&description.spec.operands);
    operands
        .all(|(operand, spec)| spec.is_flat || !matches!(operand.used_as, Use::Input | Use::Output))
}
