//! Schedules a pass as draws: one for each set of outputs that can be attached together.

use super::{Axes, Call, Calls, Operand, Profile, Role, Schedule, Shapes, Step, Stream};
use crate::ir::device::Access;
use crate::shader::{
    Addressing, Arg, Buffer, Mapping, Source, Spec, Target, Task, share_attachments,
};

/// The left, top, width and height of what is drawn.
pub type Rectangle = [u32; 4];

/// The draws of a pass, none of which has more than `most_outputs` attachments for streams.
pub fn draws(
    calls: &Calls,
    shapes: &Shapes,
    step: Option<&Step>,
    most_outputs: u32,
    profile: &Profile,
) -> Vec<Schedule> {
    // Loops that are cut short are reported to one more attachment.
    let reports = u32::from(calls.calls.iter().any(|call| may_loop(call, profile)));
    let most = most_outputs.min(profile.limits.attachments - reports) as usize;
    let bytes = profile.limits.attachment_bytes - 4 * reports;
    let written = written_streams(calls);
    let sets = written.chunk_by(|one, next| one.key == next.key).flat_map(|alike| {
        share_attachments(alike.iter().map(|it| (it.operand, it.stream.layout)), most, bytes)
    });
    sets.map(|attachments| draw(attachments, shapes, step, profile)).collect()
}

fn draw(
    attachments: Vec<(u16, u16)>,
    shapes: &Shapes,
    step: Option<&Step>,
    profile: &Profile,
) -> Schedule {
    let mapping = Mapping::Pixels { lead: attachments[0].0, attachments };
    let target = Target { immediate_bytes: 0, ..profile.target() };
    Schedule { target, step: step.cloned(), ..Schedule::new(mapping, [0; 2], shapes, profile) }
}

fn may_loop(call: &Call, profile: &Profile) -> bool {
    call.effects.has_loop || (!profile.optimise && call.kernel.function.has_loop())
}

/// A stream that a pass writes.
struct Written<'a> {
    key: DrawKey,
    operand: u16,
    stream: &'a Stream<'a>,
}

/// Streams may share a draw if they agree on this. Each element is then at the same pixel in all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DrawKey {
    sides: [u32; 2],
    offset: u32,
    strides: Axes,
    /// A `discard` kills the fragment, which must not take counts or other kernels' outputs with it.
    is_discarded: bool,
}

fn written_streams<'a>(calls: &Calls<'a>) -> Vec<Written<'a>> {
    let operands = (0..).zip(calls.operands).filter(|(_, operand)| operand.role.is_written());
    let streams = operands.filter_map(|(number, operand)| Some((number, operand.stream()?)));
    let describe = |(operand, stream): (u16, &'a Stream<'a>)| {
        let is_discarded =
            calls.last().effects.discards && calls.last_args().contains(&Arg::Operand(operand));
        let Stream { offset, strides, memory, .. } = *stream;
        Written {
            key: DrawKey { sides: memory.sides(), offset, strides, is_discarded },
            operand,
            stream,
        }
    };
    let mut written: Vec<_> = streams.map(describe).collect();
    written.sort_by_key(|it| (it.key, it.operand));
    written
}

/// Gives each operand its texture, and the cheapest way to find an element there.
pub(super) fn assign_textures(spec: &mut Spec, calls: &Calls, lead: u16) {
    let lead = lead_stream(calls, lead);
    for (number, operand) in calls.operands.iter().enumerate() {
        let Some(stream) = operand.stream() else { continue };
        let texture = known_texture(spec, &calls.operands[..number], stream).unwrap_or_else(|| {
            let access = if operand.role.is_written() { Access::Write } else { Access::Read };
            spec.buffers.push(Buffer::plain(access));
            spec.buffers.len() as u16 - 1
        });
        let form = &mut spec.operands[number];
        let follows_fragments = form.is_flat && is_elementwise(&calls.task);
        let addressing = addressing(stream, operand.role, follows_fragments, lead);
        form.is_flat &= addressing != Addressing::Rows;
        form.source = Source::Texture(texture, addressing);
    }
}

fn known_texture(spec: &Spec, earlier: &[Operand], stream: &Stream) -> Option<u16> {
    earlier.iter().zip(&spec.operands).find_map(|(other, form)| match form.source {
        Source::Texture(texture, _) if other.stream()?.storage == stream.storage => Some(texture),
        _ => None,
    })
}

fn addressing(stream: &Stream, role: Role, follows_fragments: bool, lead: &Stream) -> Addressing {
    let is_indexed = matches!(role, Role::Values | Role::Tables);
    if follows_rows(stream) && !is_indexed {
        Addressing::Rows
    } else if follows_fragments && (width(lead), lead.offset) == (width(stream), stream.offset) {
        // A pixel is only where an element is if the lead is as dense as the operand.
        if lead.is_dense { Addressing::Pixel } else { Addressing::Divided }
    } else if width(stream).is_power_of_two() {
        Addressing::Shifted
    } else {
        Addressing::Divided
    }
}

/// Whether a stream's rows are parts of its texture's rows.
fn follows_rows(stream: &Stream) -> bool {
    let width = width(stream);
    stream.offset % width + stream.extents[0] <= width
        && (stream.extents[1] == 1 || stream.strides[1] == width)
        && stream.steps_by(2..4, width)
}

/// The pixels that a draw covers: exactly, or else as whole rows, of which the shader skips some.
pub fn rectangle(spec: &Spec, calls: &Calls, shapes: &Shapes, lead: u16) -> Rectangle {
    let stream = lead_stream(calls, lead);
    let (origin, size) = match is_elementwise(&calls.task) {
        true => (shapes.origin, shapes.size),
        false => ([0; 4], stream.extents),
    };
    let corner = std::array::from_fn(|axis| origin[axis] + size[axis] - 1);
    let (first, last, width) = (stream.index(origin), stream.index(corner), width(stream));
    match spec.operands[usize::from(lead)].source {
        Source::Texture(_, Addressing::Rows) if spec.rank <= 2 => {
            [first % width, first / width, size[0], size[1]]
        }
        _ => [0, first / width, width, last / width - first / width + 1],
    }
}

/// Whether each fragment is a position of the domain.
fn is_elementwise(task: &Task) -> bool {
    matches!(task, Task::Map | Task::Count)
}

fn lead_stream<'a>(calls: &Calls<'a>, lead: u16) -> &'a Stream<'a> {
    calls.operands[usize::from(lead)].stream().expect("an output is stored")
}

fn width(stream: &Stream) -> u32 {
    stream.memory.sides()[0]
}
