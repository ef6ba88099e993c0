//! Decides how a pass's invocations are laid over its elements.

use super::Compute;
use crate::Result;
use crate::error::fail;
use crate::gpu::describe::{Description, Use};
use crate::gpu::pass::Pass;
use crate::shape::count;
use brook_kernel::ir::Kind;
use brook_kernel::shader::{Mapping, THREADS, Task, choose_tile};

/// A tile shrinks until there are this many invocations, which about fills a large GPU.
const ENOUGH_INVOCATIONS: u32 = 1 << 16;
/// Elements whose pushes one invocation makes.
const PUSH_RUN: u8 = 4;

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

        let run = pass.run.unwrap_or_else(|| self.run_length(description));
        let has_rows = description.spec.rank > 1;
        let is_spatial = pass.nodes.iter().any(|node| {
            node.program.has_gathers
                || (has_rows && node.program.has_loop && node.program.uses_positions)
        });
        let wants_grid = match pass.task {
            Task::Map => {
                run == 1
                    && pass.window.is_none()
                    && (is_spatial || (has_rows && !is_flat(description)))
            }
            _ => false,
        };
        if !wants_grid || !self.gpu.options.optimise {
            description.spec.mapping = Mapping::Linear { run };
            return Ok([elements.div_ceil(THREADS * u32::from(run)), 1]);
        }

        let tile = self.tile(pass, has_rows);
        let [columns, rows] = tile.map(u32::from);
        description.tile_rows = size[1].div_ceil(rows);
        let all_rows = description.tile_rows * size[2] * size[3];
        // Wide groups suit memory; squarer ones keep loops of like length together, and share more of what they read.
        let has_loop = pass.nodes.iter().any(|node| node.program.has_loop);
        let preferred = knob("W").unwrap_or(
            match (has_loop, pass.nodes.iter().any(|node| node.program.has_gathers)) {
                (true, false) => 8,
                (true, true) => 16,
                (false, _) => 128,
            },
        );
        let needed = size[0].div_ceil(columns).min(THREADS).next_power_of_two();
        let width = preferred.max(THREADS / all_rows.min(THREADS).next_power_of_two()).min(needed);
        (description.spec.mapping, description.width_shift) =
            (Mapping::Grid { tile }, width.ilog2());
        Ok([size[0].div_ceil(width * columns), all_rows.div_ceil(THREADS / width)])
    }

    /// How many consecutive elements an invocation takes.
    pub(super) fn run_length(&self, description: &Description) -> u8 {
        let pass = description.pass;
        let is_pushing = matches!(pass.task, Task::Count | Task::Emit);
        let run = if is_pushing { knob("P").map_or(PUSH_RUN, |run| run as u8) } else { 4 };
        let is_plain = pass.nodes.iter().all(|node| {
            let program = &node.program;
            let scatters =
                program.ir.params.iter().any(|param| matches!(param.kind, Kind::Scatter(_)));
            !program.has_loop
                && !program.has_gathers
                && !scatters
                && program.ir.group.is_none()
                && program.ir.function.arrays.is_empty()
        });
        let needs_positions =
            pass.nodes.iter().any(|node| node.program.uses_positions) || !is_flat(description);
        let stays_in_rows = description.spec.rank == 1
            || !needs_positions
            || pass.extent.size[0].is_multiple_of(run.into());
        // Elements of several words are moved widely enough one at a time.
        let is_narrow = description
            .operands
            .iter()
            .filter_map(|operand| operand.region())
            .any(|region| region.storage.layout.size < 16);
        let is_wanted =
            self.gpu.options.optimise && pass.step.is_none() && (is_narrow || is_pushing);
        if is_wanted && is_plain && stays_in_rows { run } else { 1 }
    }

    fn tile(&mut self, pass: &Pass, has_rows: bool) -> [u8; 2] {
        let size = pass.size();
        let enough = if self.gpu.options.limits.as_hardware { 1 } else { ENOUGH_INVOCATIONS };
        if count(size) < 2 * enough {
            return [1, 1];
        }
        let key = (pass.nodes.iter().map(|node| node.program.id).collect(), has_rows);
        let choose = || {
            choose_tile(
                &pass.nodes.iter().map(|node| &node.program.optimised).collect::<Vec<_>>(),
                has_rows,
            )
        };
        let mut tile = *self.tiles.entry(key).or_insert_with(choose);
        tile = [knob("TX").map_or(tile[0], |v| v as u8), knob("TY").map_or(tile[1], |v| v as u8)];
        for axis in 0..2 {
            while u32::from(tile[axis]) > size[axis] {
                tile[axis] /= 2;
            }
        }
        while count(size) / u32::from(tile[0] * tile[1]) < knob("E").unwrap_or(enough) {
            tile[usize::from(tile[1] > tile[0])] /= 2;
        }
        tile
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

pub(super) fn knob(name: &str) -> Option<u32> {
    static KNOBS: std::sync::OnceLock<String> = std::sync::OnceLock::new();
    let knobs = KNOBS.get_or_init(|| std::env::var("KNOBS").unwrap_or_default());
    knobs.split(',').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}

/// Whether no input or output needs positions to be found.
fn is_flat(description: &Description) -> bool {
    let mut operands = description.operands.iter().zip(&description.spec.operands);
    operands
        .all(|(operand, spec)| spec.is_flat || !matches!(operand.used_as, Use::Input | Use::Output))
}
