//! Decides which streams are moved four elements at a time.
//!
//! A matrix product reads each element many times, so wide loads save far more than it costs to
//! copy its arrays into rows that start at multiples of four elements.

use super::calls::count;
use super::{Axes, Call, Calls, Profile, Role, Shapes, Stream, staging, tiling};
use crate::shader::{self, Resize, Task};

/// An array with more elements than this many domains is probably read only in part.
const MOST_DOMAINS: u64 = 16;

/// Whether the two-dimensional gather arrays of the last call should have aligned rows.
pub fn wants_aligned_rows(calls: &[Call], shapes: &Shapes, profile: &Profile) -> bool {
    calls.last().is_some_and(|call| {
        call.effects.has_loop && staging::schedules(call, shapes, profile).is_empty()
    }) && tiling::choose(calls, shapes.size[1] > 1, shapes, profile).is_product
}

/// The extents of a stream to copy such an array into, if that is needed and worth it.
pub fn padded_extents(array: &Stream, shapes: &Shapes, profile: &Profile) -> Option<Axes> {
    let [width, height] = [array.extents[0].next_multiple_of(4), array.extents[1]];
    let most = (MOST_DOMAINS * u64::from(count(shapes.size))).min(profile.memory.buffer_bytes / 8);
    let is_small = u64::from(width) * u64::from(height) <= most;
    (array.layout.size == 4 && !has_aligned_rows(array) && is_small)
        .then_some([width, height, 1, 1])
}

/// Whether an array holds single words, in rows that start at multiples of four.
pub(super) fn has_aligned_rows(array: &Stream) -> bool {
    array.layout.size == 4 && array.offset.is_multiple_of(4) && array.steps_by(1..4, 4)
}

/// Whether every four elements that an invocation takes together are an aligned four of a stream,
/// given that its binding starts at such a four.
pub(super) fn has_aligned_runs(
    stream: &Stream,
    role: Role,
    form: &shader::Operand,
    calls: &Calls,
    shapes: &Shapes,
) -> bool {
    let rows_align = || {
        form.resize[0] == Resize::Same
            && shapes.origin[0].is_multiple_of(4)
            && stream.steps_by(1..4, 4)
    };
    let allows_runs = match role {
        Role::Input => true,
        Role::Output => stores_every_element(calls) && ends_align(stream, form, shapes),
        _ => false,
    };
    allows_runs && (form.is_flat || rows_align())
}

fn stores_every_element(calls: &Calls) -> bool {
    !calls.last().effects.discards && !matches!(calls.task, Task::Count | Task::Emit)
}

/// A last, short four may only spill into the buffer's padding.
fn ends_align(stream: &Stream, form: &shader::Operand, shapes: &Shapes) -> bool {
    match form.is_flat {
        true => count(stream.extents).is_multiple_of(4) || stream.is_whole,
        false => shapes.size[0].is_multiple_of(4),
    }
}
