//! Lays the invocations of a map over its elements.

use super::tiling::{self, Tile};
use super::{
    Call, Calls, Operand, OverLimit, Profile, Role, Schedule, Shapes, scatter_add, staging,
};
use crate::shader::{Mapping, THREADS, shares_words};

/// Elements of so many bytes are moved widely enough one at a time.
const WIDE_ELEMENT_BYTES: u32 = 16;
/// The tiles and the widths of workgroups that the alternatives try.
const TRIED_TILES: [[u8; 2]; 7] = [[1, 1], [1, 2], [1, 4], [1, 8], [2, 2], [4, 1], [4, 4]];
const TRIED_WIDTHS: [u32; 3] = [8, 32, 128];
/// The rows of a tile whose columns are the four bytes of a word.
const ROWS_OF_WORDS: u8 = 4;

pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    if calls.alternative > 0 {
        let mut all = alternatives(calls, shapes, profile);
        return all.swap_remove(calls.alternative % all.len());
    }
    let staged = staged(calls, shapes, profile).into_iter().next();
    staged.unwrap_or_else(|| unstaged(calls, shapes, profile))
}

/// Every schedule that is worth timing, the usual one first.
pub(super) fn alternatives(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Vec<Schedule> {
    let mut all = staged(calls, shapes, profile);
    let grids = if all.is_empty() { grids(calls, shapes, profile) } else { Vec::new() };
    for schedule in [unstaged(calls, shapes, profile), Schedule::linear(1, shapes, profile)]
        .into_iter()
        .chain(grids)
    {
        all.extend((!all.contains(&schedule)).then_some(schedule));
    }
    all
}

fn staged(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Vec<Schedule> {
    let is_possible = calls.last().effects.gathers && may_share(calls, shapes, profile);
    if is_possible { staging::schedules(calls.last(), shapes, profile) } else { Vec::new() }
}

/// Whether an invocation may take several elements that are not consecutive.
fn may_share(calls: &Calls, shapes: &Shapes, profile: &Profile) -> bool {
    allows_grid(calls, shapes, profile) && calls.calls.iter().all(|call| call.tiling.is_possible)
}

fn grids(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Vec<Schedule> {
    let statements: usize = calls.calls.iter().map(|call| call.tiling.statements).sum();
    let fits = |&[columns, rows]: &[u8; 2]| {
        u32::from(rows) <= shapes.size[1]
            && usize::from(columns * rows) * statements <= tiling::CODE_BUDGET
    };
    let tiles = TRIED_TILES.into_iter().filter(|it| may_share(calls, shapes, profile) && fits(it));
    let with_widths =
        |tile| TRIED_WIDTHS.map(|width| fitted_grid(tile, false, width, shapes, profile));
    tiles.flat_map(with_widths).collect()
}

fn unstaged(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let mut streams = calls.operands.iter().filter_map(Operand::stream);
    let is_narrow = streams.any(|stream| stream.layout.size < WIDE_ELEMENT_BYTES);
    let binned =
        allows_grid(calls, shapes, profile).then(|| scatter_add::for_map(calls, shapes, profile));
    if let Some(binned) = binned.flatten() {
        binned
    } else if is_narrow && takes_runs_of(4, calls, shapes, profile) {
        Schedule::linear(4, shapes, profile)
    } else if stores_part_words(calls, shapes, profile) {
        in_words(shapes, profile)
    } else if allows_grid(calls, shapes, profile) && gains_from_grid(calls, shapes) {
        in_grid(calls, shapes, profile)
    } else {
        Schedule::linear(1, shapes, profile)
    }
}

/// Whether some output would take atomics, unless each invocation has four consecutive elements.
fn stores_part_words(calls: &Calls, shapes: &Shapes, profile: &Profile) -> bool {
    let gains = |operand: &Operand| {
        let is_narrow = operand.stream().is_some_and(|it| shares_words(it.layout, false));
        operand.role == Role::Output && is_narrow && calls.is_flat(operand, shapes)
    };
    let statements: usize = calls.calls.iter().map(|call| call.tiling.statements).sum();
    calls.operands.iter().any(gains)
        && tiling::may_tile(shapes, profile)
        && may_share(calls, shapes, profile)
        && shapes.size[0] >= 4
        && 4 * statements <= tiling::CODE_BUDGET
        // Fours that run across rows share no loads, which costs a long kernel more than atomics do.
        && (shapes.size[0].is_multiple_of(4) || !shapes.has_rows() || !calls.any(|it| it.has_loop && it.gathers))
}

fn in_words(shapes: &Shapes, profile: &Profile) -> Schedule {
    if shapes.size[0].is_multiple_of(4) && shapes.size[1] >= ROWS_OF_WORDS.into() {
        return fitted_grid([4, ROWS_OF_WORDS], true, 64, shapes, profile);
    }
    Schedule { mapping: Mapping::Words, ..Schedule::linear(4, shapes, profile) }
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
    fitted_grid(size, is_product, preferred_width(calls, is_product), shapes, profile)
}

/// A grid whose workgroups are as near to some width as the domain allows.
fn fitted_grid(
    tile: [u8; 2],
    has_quads: bool,
    width: u32,
    shapes: &Shapes,
    profile: &Profile,
) -> Schedule {
    let [across, down] = shapes.tiles(tile).map(|tiles| tiles.min(THREADS).next_power_of_two());
    Schedule::grid(tile, has_quads, width.max(THREADS / down).min(across), shapes, profile)
}

/// Wide workgroups suit memory. Squarer ones keep loops of like length together, and share more of
/// what they read.
fn preferred_width(calls: &Calls, is_product: bool) -> u32 {
    match (calls.any(|it| it.has_loop), calls.any(|it| it.gathers)) {
        (true, false) => 8,
        (true, true) if is_product => 16,
        (true, true) => 32,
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
