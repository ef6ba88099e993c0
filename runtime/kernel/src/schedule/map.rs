//! Lays the invocations of a map over its elements.

use super::tiling::{self, Tile};
use super::{Call, Calls, Operand, OverLimit, Profile, Schedule, Shapes};
use crate::shader::{Mapping, THREADS};

/// Elements of so many bytes are moved widely enough one at a time.
const WIDE_ELEMENT_BYTES: u32 = 16;

pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let mut streams = calls.operands.iter().filter_map(Operand::stream);
    let is_narrow = streams.any(|stream| stream.layout.size < WIDE_ELEMENT_BYTES);
    if is_narrow && takes_runs_of(4, calls, shapes, profile) {
        Schedule::linear(4, shapes, profile)
    } else if allows_grid(calls, shapes, profile) && gains_from_grid(calls, shapes) {
        in_grid(calls, shapes, profile)
    } else {
        Schedule::linear(1, shapes, profile)
    }
}

/// Whether an invocation can take so many consecutive elements.
pub(super) fn takes_runs_of(run: u8, calls: &Calls, shapes: &Shapes, profile: &Profile) -> bool {
    let needs_positions = || calls.any(|it| it.uses_positions) || !calls.are_flat(shapes);
    let stays_in_rows =
        !shapes.has_rows() || shapes.size[0].is_multiple_of(run.into()) || !needs_positions();
    profile.optimise && stays_in_rows && calls.calls.iter().all(is_straight_line)
}

/// Whether a kernel has no loop, and touches no array.
fn is_straight_line(call: &Call) -> bool {
    let effects = call.effects;
    !(effects.has_loop
        || effects.gathers
        || effects.scatters
        || effects.has_groups
        || call.has_arrays)
}

/// Windows and the scratch buffer both number their workgroups along one dimension.
fn allows_grid(calls: &Calls, shapes: &Shapes, profile: &Profile) -> bool {
    let uses_scratch =
        |call: &Call| profile.spills(call.placement) && call.placement.scratch_words > 0;
    profile.optimise && shapes.window.is_none() && !calls.calls.iter().any(uses_scratch)
}

/// A grid keeps neighbours together, and finds positions without dividing.
fn gains_from_grid(calls: &Calls, shapes: &Shapes) -> bool {
    let needs_positions =
        || calls.any(|it| it.has_loop && it.uses_positions) || !calls.are_flat(shapes);
    calls.any(|it| it.gathers) || (shapes.has_rows() && needs_positions())
}

fn in_grid(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let Tile { size, is_product } = tiling::choose(calls.calls, shapes.has_rows(), shapes, profile);
    let [across, down] = shapes.tiles(size).map(|tiles| tiles.min(THREADS).next_power_of_two());
    let width = preferred_width(calls).max(THREADS / down).min(across);
    Schedule::grid(size, is_product, width, shapes, profile)
}

/// Wide workgroups suit memory. Squarer ones keep loops of like length together, and share more of
/// what they read.
fn preferred_width(calls: &Calls) -> u32 {
    match (calls.any(|it| it.has_loop), calls.any(|it| it.gathers)) {
        (true, false) => 8,
        (true, true) => 16,
        (false, _) => 128,
    }
}

/// A workgroup for each of the kernel's own groups, which have these sides.
pub(super) fn in_groups(
    call: &Call,
    sides: [u32; 3],
    shapes: &Shapes,
    profile: &Profile,
) -> Result<Schedule, OverLimit> {
    check_group(sides.iter().product(), call.shared_bytes, profile)?;
    let per_volume: u32 = (0..3).map(|axis| shapes.size[axis].div_ceil(sides[axis])).product();
    Ok(Schedule::new(Mapping::Groups, [per_volume * shapes.size[3], 1], shapes, profile))
}

fn check_group(invocations: u32, bytes: u64, profile: &Profile) -> Result<(), OverLimit> {
    let limit = profile.limits.workgroup_invocations;
    if invocations > limit {
        return Err(OverLimit::GroupSize { invocations, limit });
    }
    let limit = profile.memory.workgroup_bytes;
    if bytes > limit.into() {
        return Err(OverLimit::SharedArrays { bytes, limit });
    }
    Ok(())
}
