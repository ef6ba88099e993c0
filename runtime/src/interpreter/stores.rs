//! Writes to outputs, scatter arrays and variable outputs.

use super::arrays::Array;
use super::code::{Index, Member, Register};
use super::frame::{Frame, write};
use super::routine::{Loop, Routine, routine, with_stored};
use super::span::Bits;
use crate::native::{Lanes, Sink, Stored, WIDTH, float, int, store_shared, uint, update_shared};
use brook_kernel::ir::{self, Format, Op, Ty};
use smallvec::{SmallVec, smallvec};
use std::marker::PhantomData;

/// Writes one leaf of the span's elements of an output.
pub(super) struct Store {
    pub param: usize,
    pub offset: usize,
    pub value: Register,
    pub mask: Option<Register>,
    pub row: u8,
}

pub(super) fn store(format: Format) -> Routine<Store> {
    with_stored!(format, T => routine::<Store, Leaves<T>>())
}

struct Leaves<T>(PhantomData<T>);

impl<T: Stored> Loop<Store> for Leaves<T> {
    #[inline(always)]
    unsafe fn run(&Store { param, offset, value, mask, row }: &Store, frame: &mut Frame) {
        let ((first, step), span, values) =
            (frame.stream(param, row), frame.span, frame.view(value));
        if values.base == first.wrapping_add(offset) {
            // They were computed in place.
            return;
        }
        let address = |chunk, lane| first.wrapping_add(span.column(chunk, lane) * step + offset);
        for chunk in frame.active {
            let (lanes, start) = (frame.lanes(mask, chunk), address(chunk, 0));
            // SAFETY: the register has this type, and the span's elements are this run's alone.
            unsafe {
                let (values, mut stored) = (values.get::<T::Lanes>(chunk), [T::zeroed(); WIDTH]);
                for (lane, stored) in stored.iter_mut().enumerate() {
                    *stored = T::store(values.lane(lane));
                }
                if lanes != Bits::LANES || !span.is_full() {
                    for lane in lanes {
                        write(address(chunk, lane), stored[lane]);
                    }
                } else if step == size_of::<T>() {
                    write(start, stored);
                } else {
                    for (lane, stored) in stored.into_iter().enumerate() {
                        write(start.wrapping_add(lane * step), stored);
                    }
                }
            }
        }
    }
}

impl Frame<'_, '_> {
    /// One lane of a register whose values are stored as `T`.
    fn stored<T: Stored>(&self, register: Register, chunk: usize, lane: usize) -> T {
        // SAFETY: the format is that of the register's type.
        T::store(unsafe { self.view(register).get::<T::Lanes>(chunk) }.lane(lane))
    }

    /// A member of the element at a lane's index in a scatter array, unless that is out of range.
    fn scattered(
        &self,
        member: &Member,
        index: &Index,
        chunk: usize,
        lane: usize,
    ) -> Option<*mut u8> {
        let (operand, bounds) = (self.run.any_operand(member.param), &self.bounds[member.param]);
        let is_inside = |(axis, &register): (usize, _)| {
            self.word(register, chunk, lane) as u32 <= bounds.last[axis] as u32
        };
        (!bounds.is_empty && index.iter().enumerate().all(is_inside)).then(|| {
            let number = self.number(member.param, index, 0, chunk, lane);
            operand.base.plus(number * operand.size + self.offset(member, chunk, lane)).0
        })
    }
}

pub(super) struct Scatter {
    pub index: Index,
    pub parts: Vec<(Member, Register)>,
    pub mask: Option<Register>,
}

impl Scatter {
    /// # Safety
    ///
    /// As for a [`Routine`].
    pub unsafe fn run(&self, frame: &Frame) {
        for (chunk, lane) in frame.each_lane(self.mask) {
            for &(ref member, value) in &self.parts {
                let Some(address) = frame.scattered(member, &self.index, chunk, lane) else {
                    break;
                };
                with_stored!(member.leaf.format, T => {
                    // SAFETY: it is a leaf of the scatter array.
                    unsafe { store_shared(address, frame.stored::<T>(value, chunk, lane)) }
                });
            }
        }
    }
}

pub(super) struct AtomicUpdate {
    pub place: Place,
    /// Makes the new word of the old one and the operand.
    pub combine: fn(u32, u32) -> u32,
    pub operand: Register,
    /// What the word must hold, if it is not always changed.
    pub expected: Option<Register>,
    pub result: Register,
    pub mask: Option<Register>,
}

pub(super) enum Place {
    Element(Member, Index),
    Item(Array, Register),
}

/// The function of an update, on the bits of a type.
pub(super) fn combination(update: ir::Update, ty: Ty) -> fn(u32, u32) -> u32 {
    macro_rules! on_bits {
        ($function:path) => {
            |a, b| bytemuck::cast($function(bytemuck::cast(a), bytemuck::cast(b)))
        };
    }
    let ir::Update::Combine(op) = update else { return |_, operand| operand };
    match (op, ty) {
        (Op::Add, Ty::F32) => on_bits!(float::add),
        (Op::Min, Ty::F32) => on_bits!(float::min),
        (Op::Max, Ty::F32) => on_bits!(float::max),
        (Op::Min, Ty::I32) => on_bits!(int::min),
        (Op::Max, Ty::I32) => on_bits!(int::max),
        (Op::Min, _) => uint::min,
        (Op::Max, _) => uint::max,
        (Op::Add, _) => uint::add,
        (Op::And, _) => uint::and,
        (Op::Or, _) => uint::or,
        _ => uint::xor,
    }
}

impl AtomicUpdate {
    /// # Safety
    ///
    /// As for a [`Routine`].
    pub unsafe fn run(&self, frame: &mut Frame) {
        let (results, _) = frame.define(self.result);
        for (chunk, lane) in frame.each_lane(self.mask) {
            let word = |register| frame.word(register, chunk, lane) as u32;
            let new = |old| match self.expected {
                Some(expected) if word(expected) != old => old,
                _ => (self.combine)(old, word(self.operand)),
            };
            let address = match &self.place {
                Place::Element(member, index) => frame.scattered(member, index, chunk, lane),
                Place::Item(array, index) => {
                    Some(array.item(frame, word(*index) as i32, chunk, lane))
                }
            };
            // SAFETY: it is an aligned word that elements share, and the result is a register of words.
            unsafe {
                let old = address.map_or(0, |address| update_shared(address, new));
                write(results.lane(chunk, lane, 4), old);
            }
        }
    }
}

pub(super) struct Push {
    pub param: usize,
    pub layout: ir::Layout,
    pub values: Vec<Register>,
    pub mask: Option<Register>,
}

/// It is high, so that an endless loop of pushes is stopped long before it fills the memory.
const WORK_OF_A_PUSHED_BYTE: u64 = 16;

impl Push {
    /// Each lane keeps its values until the span ends, since they go out in the order of the lanes.
    pub fn run(&self, frame: &mut Frame) {
        let mut pushed = std::mem::take(&mut frame.pushed);
        pushed.resize_with(pushed.len().max(self.param + 1), Vec::new);
        let (sinks, limit) = (&mut pushed[self.param], frame.run.sink(self.param).borrow().limit);
        sinks.resize_with(sinks.len().max(frame.span.width), || Sink { limit, ..Sink::default() });
        let mut element: SmallVec<[u8; 64]> = smallvec![0; self.layout.size as usize];
        let mut pushed_bytes = 0;
        for (chunk, lane) in frame.each_lane(self.mask) {
            pushed_bytes += element.len() as u64;
            for (leaf, &value) in self.layout.leaves.iter().zip(&self.values) {
                with_stored!(leaf.format, T => {
                    let bytes = &mut element[leaf.offset as usize..][..size_of::<T>()];
                    bytes.copy_from_slice(bytemuck::bytes_of(&frame.stored::<T>(value, chunk, lane)));
                });
            }
            sinks[frame.span.column(chunk, lane)].push(&element);
        }
        frame.pushed = pushed;
        frame.spent.work += pushed_bytes * WORK_OF_A_PUSHED_BYTE;
    }
}

impl Frame<'_, '_> {
    /// Hands over what the lanes have pushed.
    pub fn flush_pushes(&mut self) {
        let mut pushed = std::mem::take(&mut self.pushed);
        for (param, lanes) in pushed.iter_mut().enumerate().filter(|(_, lanes)| !lanes.is_empty()) {
            let (mut sink, size) =
                (self.run.sink(param).borrow_mut(), self.run.any_operand(param).size);
            for (column, own) in lanes.iter_mut().enumerate() {
                sink.is_out_of_memory |= own.is_out_of_memory;
                for element in own.bytes.chunks_exact(size) {
                    match self.code.is_grouped {
                        true => sink.push_from(self.run, self.at(column, 0), element),
                        false => sink.push(element),
                    }
                }
                own.bytes.clear();
            }
        }
        self.pushed = pushed;
    }
}
