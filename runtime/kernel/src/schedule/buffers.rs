//! Gives each operand of a compute pass its buffer, and works out how widely it may be moved.

use super::alignment::{has_aligned_rows, has_aligned_runs};
use super::{Calls, Operand, Role, Schedule, Shapes, Stream};
use crate::ir::device::Access;
use crate::ir::{Format, Ty};
use crate::shader::{self, Buffer, Mapping, Resize, Source, Spec, Task, shares_words};

/// The pieces of an allocation that are bound for an operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// The first of them.
    pub first_piece: usize,
    /// How many there are.
    pub pieces: u16,
    /// The index within them of the first element that the pass touches.
    pub offset: u32,
}

/// What is bound for an operand, unless it is an iterator.
pub fn binding(operand: &Operand, calls: &Calls, shapes: &Shapes) -> Option<Binding> {
    let stream = operand.stream()?;
    let (all_pieces, shift) = stream.memory.pieces();
    let [first, last] = match shapes.window.as_ref().filter(|_| calls.is_flat(operand, shapes)) {
        Some(window) => [window.start, window.end - 1].map(|index| stream.offset + index),
        None => [stream.offset, stream.index(stream.extents.map(|extent| extent - 1))],
    };
    // Two bindings of a buffer that is written would not see each other's atomics, so it is bound alike for all.
    let is_shared = operand.role.is_written() && !stream.is_whole && shapes.window.is_none();
    let [first_piece, last_piece] = match is_shared {
        true => [0, all_pieces - 1],
        false => [first, last].map(|index| (u64::from(index) >> shift) as usize),
    };
    let offset = first - ((first_piece as u64) << shift) as u32;
    Some(Binding { first_piece, pieces: (last_piece - first_piece + 1) as u16, offset })
}

pub(super) fn assign(spec: &mut Spec, calls: &Calls, schedule: &Schedule) {
    for (number, operand) in calls.operands.iter().enumerate() {
        let bound = operand.stream().zip(binding(operand, calls, &schedule.shapes));
        let Some((stream, binding)) = bound else { continue };
        let bound = Bound { stream, role: operand.role, binding, calls, schedule };
        let buffer = bound.known_buffer(&spec.operands[..number]).unwrap_or_else(|| {
            spec.buffers.push(bound.new_buffer());
            spec.buffers.len() as u16 - 1
        });
        let form = &mut spec.operands[number];
        form.source = Source::Buffer(buffer);
        bound.align(form);
        bound.grant_access(&mut spec.buffers[usize::from(buffer)], form.is_aligned);
    }
}

/// A stream as one pass binds it.
struct Bound<'a> {
    stream: &'a Stream<'a>,
    role: Role,
    binding: Binding,
    calls: &'a Calls<'a>,
    schedule: &'a Schedule,
}

impl Bound<'_> {
    /// The buffer of an earlier operand that binds the same pieces.
    fn known_buffer(&self, earlier: &[shader::Operand]) -> Option<u16> {
        let binds_alike = |other: &Operand| {
            let pieces = |binding: Binding| (binding.first_piece, binding.pieces);
            other.stream().is_some_and(|other| other.storage == self.stream.storage)
                && binding(other, self.calls, &self.schedule.shapes).map(pieces)
                    == Some(pieces(self.binding))
        };
        self.calls.operands.iter().zip(earlier).find_map(|(other, form)| match form.source {
            Source::Buffer(buffer) if binds_alike(other) => Some(buffer),
            _ => None,
        })
    }

    fn new_buffer(&self) -> Buffer {
        let pieces = self.binding.pieces;
        let piece_shift = if pieces > 1 { self.stream.memory.pieces().1 as u8 } else { 0 };
        Buffer {
            pieces,
            piece_shift,
            is_mixed: self.calls.is_packed,
            ..Buffer::plain(Access::Read)
        }
    }

    fn align(&self, form: &mut shader::Operand) {
        let Bound { stream, role, binding, calls, schedule } = *self;
        form.has_offset = binding.offset != 0 || schedule.shapes.window.is_some();
        if self.is_gathered_in_loop() {
            let is_as_wide = stream.extents[0] >= schedule.shapes.domain[0];
            form.is_aligned = binding.pieces == 1 && !calls.is_packed && has_aligned_rows(stream);
            form.resize[0] = if is_as_wide { Resize::Same } else { Resize::Scale };
        } else if takes_fours(schedule) && binding.offset.is_multiple_of(4) {
            form.is_aligned = has_aligned_runs(stream, role, form, calls, &schedule.shapes)
                && (form.is_flat || schedule.mapping != Mapping::Words);
        }
    }

    fn is_gathered_in_loop(&self) -> bool {
        self.role == Role::Gather
            && self.calls.last().effects.has_loop
            && self.schedule.target.optimise
            && self.schedule.step.is_none()
    }

    fn grant_access(&self, buffer: &mut Buffer, is_aligned: bool) {
        let is_scatter = self.role == Role::Scatter;
        buffer.is_scattered |= is_scatter;
        if self.role.is_written() && buffer.access != Access::Atomic {
            let writes_part_words = !is_aligned && shares_words(self.stream.layout, is_scatter);
            let is_updated = is_scatter
                && (self.calls.last().effects.has_atomics || self.calls.task == Task::ScatterAdd);
            let is_atomic = self.calls.is_packed || writes_part_words || is_updated;
            buffer.access = if is_atomic { Access::Atomic } else { Access::Write };
            buffer.atomic_ty = if is_updated { self.updated_ty() } else { Ty::U32 };
        }
    }

    /// The type of words on which the device itself has the most atomic operations.
    fn updated_ty(&self) -> Ty {
        let adds_floats = self.schedule.target.arithmetic.adds_atomically
            && !self.calls.last().effects.replaces_floats;
        match self.stream.layout.common_format().filter(|_| !self.calls.is_packed) {
            Some(Format::I32) => Ty::I32,
            Some(Format::F32) if adds_floats => Ty::F32,
            _ => Ty::U32,
        }
    }
}

fn takes_fours(schedule: &Schedule) -> bool {
    match &schedule.mapping {
        Mapping::Linear { run: 4.. } | Mapping::Words | Mapping::Pooled { .. } => true,
        Mapping::Teams { run, .. } | Mapping::Rows { run, .. } | Mapping::Binned { run, .. } => {
            *run == 4
        }
        Mapping::Grid { tile: [4, _], has_quads: true } => {
            schedule.shapes.size[0].is_multiple_of(4)
        }
        Mapping::Stencil(stencil) => stencil.tile.has_quads,
        _ => false,
    }
}
