//! Decides which streams are moved four elements at a time.

use super::calls::count;
use super::{Calls, Role, Shapes, Stream};
use crate::shader::{self, Resize, Task};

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
