//! Fits a pass to the limits on a dispatch and on a buffer.
//!
//! A stream that is larger than a buffer lies in several pieces. A pass goes through those one at a
//! time, so that their number does not matter.

use super::{Axes, Calls, Operand, OverLimit, Profile, Shapes, Step};
use crate::shader::Task;

/// Workgroups in three dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dispatch {
    /// How many there are along each.
    pub workgroups: [u32; 3],
    /// The dimension that the third one continues.
    pub wrapped: usize,
}

impl Dispatch {
    /// Continues a dimension that has too many workgroups in the third.
    pub fn of([across, down]: [u32; 2], profile: &Profile) -> Result<Dispatch, OverLimit> {
        let (wrapped, limit) = (usize::from(down > across), profile.limits.workgroups);
        let layers = across.max(down).div_ceil(limit);
        if across.min(down) > limit || layers > limit {
            return Err(OverLimit::Workgroups { workgroups: [across, down], limit });
        }
        let mut workgroups = [across, down, layers];
        workgroups[wrapped] = workgroups[wrapped].div_ceil(layers);
        Ok(Dispatch { workgroups, wrapped })
    }
}

/// The most workgroups of one dispatch, if all together might set off the device's watchdog.
pub fn timely_part(
    workgroups: [u32; 2],
    invocations_each: u32,
    instructions: u64,
    profile: &Profile,
) -> Option<[u32; 2]> {
    let [across, down] = workgroups.map(u64::from);
    let parts = profile.watchdog.parts(instructions, across * down * u64::from(invocations_each));
    let rows = down.div_ceil(parts);
    let part = [across.div_ceil(parts.div_ceil(down.max(1))), rows];
    (parts > 1).then(|| part.map(|it| it as u32))
}

/// The first workgroup and the workgroups of each part.
pub fn parts([across, down]: [u32; 2], [width, height]: [u32; 2]) -> Vec<([u32; 2], [u32; 2])> {
    let row = |y| (0..across).step_by(width as usize).map(move |x| [x, y]);
    let corners = (0..down).step_by(height as usize).flat_map(row);
    corners.map(|[x, y]| ([x, y], [width.min(across - x), height.min(down - y)])).collect()
}

/// The elements in each [window](Shapes::window) of a map, if its streams are in pieces.
pub fn window_length(calls: &Calls, shapes: &Shapes) -> Option<u32> {
    if !matches!(calls.task, Task::Map | Task::ScatterAdd) || calls.last().effects.has_groups {
        return None;
    }
    let flat = calls.operands.iter().filter(|operand| calls.is_flat(operand, shapes));
    1u32.checked_shl(flat.filter_map(Operand::stream).map(|it| it.memory.pieces().1).min()?)
        .filter(|_| !calls.reduce_lines() && !calls.are_stencils())
}

/// A part of a step of a reduction, cut from its outermost axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    /// That axis.
    pub axis: usize,
    /// The first position along it.
    pub start: u32,
    /// The extents of the part.
    pub domain: Axes,
    /// Where its result starts in that of the whole step.
    pub result_origin: Axes,
    /// What it folds.
    pub step: Step,
}

/// The slices of a step, if its streams are in pieces and can be cut.
pub fn slices(
    calls: &Calls,
    shapes: &Shapes,
    step: &Step,
) -> Option<impl Iterator<Item = Slice> + use<>> {
    let (axis, domain, step) = (shapes.outermost_axis(), shapes.domain, step.clone());
    let extent = domain[axis];
    let per_piece = positions_per_piece(calls, axis, extent).filter(|&it| it < extent.into())?;
    let (unit, results) = indivisible(&step, axis, extent);
    let length = (per_piece as u32 / unit).max(1) * unit;
    Some((0..extent).step_by(length as usize).map(move |start| {
        let size = length.min(extent - start);
        let block = if step.axis == axis { step.block.min(size) } else { step.block };
        let result = with(step.result, axis, size.div_ceil(unit) * results);
        Slice {
            axis,
            start,
            domain: with(domain, axis, size),
            result_origin: with([0; 4], axis, start / unit * results),
            step: Step { block, result, ..step.clone() },
        }
    }))
}

/// The positions along an axis that lie within one piece of each stream, if all can be cut there.
fn positions_per_piece(calls: &Calls, axis: usize, extent: u32) -> Option<u64> {
    if calls.any(|it| it.uses_positions) {
        return None;
    }
    calls.inputs_and_outputs().try_fold(u64::MAX, |least, operand| {
        let stream = operand.stream()?;
        let per_piece = || (1 << stream.memory.pieces().1) / u64::from(stream.strides[axis]);
        match stream.extents[axis] {
            own if own == extent => Some(least.min(per_piece())),
            1 => Some(least),
            _ => None,
        }
    })
}

/// The positions along an axis that no slice may part, and the results that they make.
/// Along the axis that is folded, that is a chunk of the only block, or else a whole block.
fn indivisible(step: &Step, axis: usize, extent: u32) -> (u32, u32) {
    match step.axis == axis {
        true if step.block == extent => (step.chunk, 1),
        true => (step.block, step.block.div_ceil(step.chunk)),
        false => (1, 1),
    }
}

fn with(mut axes: Axes, axis: usize, value: u32) -> Axes {
    axes[axis] = value;
    axes
}
