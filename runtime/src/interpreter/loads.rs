//! Reads of constants, streams and arrays.

use super::code::{COLUMNS, Index, Locate, Member, Register};
use super::frame::{Frame, read, write};
use super::routine::{Routine, with_stored};
use crate::native::{I32, Lanes, Rights, Stored, U32, WIDTH, are_lanes_supported, for_lanes};
use crate::native::{int, load, load_shared};
use brook_kernel::ir::Format;
use smallvec::SmallVec;

/// Reads one member of an element for each lane.
pub(super) struct Load {
    pub out: Register,
    pub member: Member,
    pub elements: Elements,
}

pub(super) enum Elements {
    Constant,
    /// Those of the span, so many rows down.
    Stream(u8),
    /// The one at a uniform place.
    One(Place),
    /// Those from a uniform place on along `.x`.
    Neighbours(Place),
    /// Those that a `Locate` has numbered.
    Located(Register),
    /// Those at each lane's index.
    Each(Index),
}

/// A column, in the row whose first element a `Locate` has numbered.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub column: Register,
    pub row: Register,
}

impl Load {
    /// The routine for elements of a size. `is_together` says that no other thread writes them, and
    /// that any subscript is uniform.
    pub fn routine(&self, size: u32, is_together: bool) -> Routine<Load> {
        // Only the bits of a word are moved, whatever it stands for.
        let format = match self.member.leaf.format {
            Format::F32 | Format::I32 => Format::U32,
            Format::F64 | Format::I64 => Format::U64,
            narrow => narrow,
        };
        match (&self.elements, format, size) {
            (Elements::Constant | Elements::One(_), ..) if is_together => {
                with_stored!(format, T => one::<T>)
            }
            _ if !is_together || !are_lanes_supported() => {
                with_stored!(format, T => lane_by_lane::<T>)
            }
            (_, Format::U32, 8) => self.in_lanes::<u32, 8>(),
            (_, Format::U32, 12) => self.in_lanes::<u32, 12>(),
            (_, Format::U32, 16) => self.in_lanes::<u32, 16>(),
            (_, Format::U8, 4) => self.in_lanes::<u8, 4>(),
            (_, Format::Unorm8, 4) => self.in_lanes::<crate::Fixed, 4>(),
            _ => with_stored!(format, T => self.in_lanes::<T, { size_of::<T>() }>()),
        }
    }

    fn in_lanes<T: Stored, const SIZE: usize>(&self) -> Routine<Load> {
        match self.elements {
            Elements::Stream(_) => stream::<T, SIZE>,
            Elements::Neighbours(_) => neighbours::<T, SIZE>,
            _ => located::<T, SIZE>,
        }
    }
}

impl Frame<'_, '_> {
    /// The number of the element at one lane's index, which clamps, from an axis on.
    #[inline(always)]
    pub fn number(
        &self,
        param: usize,
        index: &[Register],
        from_axis: usize,
        chunk: usize,
        lane: usize,
    ) -> usize {
        let (bounds, mut number) = (&self.bounds[param], 0);
        for (axis, &register) in index.iter().enumerate().take(4).skip(from_axis) {
            number += bounds.steps(axis, self.word(register, chunk, lane));
        }
        number
    }

    /// The element that a load reads for one lane.
    #[inline(always)]
    fn element(&self, Load { member, elements, .. }: &Load, chunk: usize, lane: usize) -> *mut u8 {
        let in_row = |Place { column, row }: Place, further: usize| {
            let column = self.word(column, 0, 0).wrapping_add(further as i32);
            self.word(row, 0, 0) as u32 as usize
                + int::clamp_index(column, self.bounds[member.param].last[0]) as usize
        };
        let number = match *elements {
            Elements::Constant => 0,
            Elements::Stream(row) => {
                let (first, step) = self.stream(member.param, row);
                let further = match self.chunk_pitch(member.param) {
                    Some(pitch) => chunk * pitch + lane,
                    None => self.span.column(chunk, lane),
                };
                return first.wrapping_add(further * step);
            }
            Elements::One(place) => in_row(place, 0),
            Elements::Neighbours(place) => in_row(place, self.span.column(chunk, lane)),
            Elements::Located(numbers) => self.word(numbers, chunk, lane) as u32 as usize,
            Elements::Each(ref index) => self.number(member.param, index, 0, chunk, lane),
        };
        let operand = self.run.any_operand(member.param);
        operand.base.plus(number * operand.size).0
    }
}

unsafe fn one<T: Stored>(load: &Load, frame: &mut Frame) {
    let address = frame.element(load, 0, 0).wrapping_add(frame.offset(&load.member, 0, 0));
    // SAFETY: the index and the subscript are clamped, and the register has this type.
    unsafe {
        let value = read::<T>(address).load();
        frame.view(load.out).set(0, T::Lanes::from_fn(|_| value));
    }
}

unsafe fn lane_by_lane<T: Stored>(load: &Load, frame: &mut Frame) {
    let (out, chunks) = frame.reclaim(load.out);
    let is_shared = frame.run.any_operand(load.member.param).rights == Rights::Scatter;
    for chunk in chunks {
        let lanes = T::Lanes::from_fn(|lane| {
            let address = frame.element(load, chunk, lane).wrapping_add(frame.offset(
                &load.member,
                chunk,
                lane,
            ));
            // SAFETY: the position is the run's or is clamped, and so is the subscript.
            unsafe { if is_shared { load_shared::<T>(address) } else { read(address) } }.load()
        });
        // SAFETY: the register has this type.
        unsafe { out.set(chunk, lanes) };
    }
}

/// Elements of some size, with the offset of one leaf in each.
#[derive(Clone, Copy)]
struct Leaves {
    first: *mut u8,
    step: usize,
    offset: usize,
}

impl Leaves {
    #[inline(always)]
    fn skip(self, elements: usize) -> Leaves {
        Leaves { first: self.first.wrapping_add(elements.wrapping_mul(self.step)), ..self }
    }
}

/// From the first element of a gather array on.
#[inline(always)]
fn of_array(member: &Member, frame: &Frame) -> Leaves {
    let operand = frame.run.any_operand(member.param);
    Leaves { first: operand.base.0, step: operand.size, offset: frame.offset(member, 0, 0) }
}

// These are fastest for elements of `SIZE` bytes. Each asks that the elements that it is pointed to
// may be read, and that a register has their leaf's type.
for_lanes! {
    unsafe fn stream<T: Stored, const SIZE: usize>(load: &Load, frame: &mut Frame) {
        let Elements::Stream(row) = load.elements else { unreachable!("it was chosen for a stream") };
        let ((first, step), offset) = (frame.stream(load.member.param, row), frame.offset(&load.member, 0, 0));
        let leaves = Leaves { first, step, offset };
        // SAFETY: a span's positions are the run's.
        unsafe {
            let Some(pitch) = frame.chunk_pitch(load.member.param) else {
                return spaced::<T, SIZE>(load.out, frame, leaves);
            };
            let (out, chunks) = frame.reclaim(load.out);
            for chunk in chunks {
                out.set(chunk, following::<T, SIZE>(leaves.skip(chunk * pitch)));
            }
        }
    }

    unsafe fn neighbours<T: Stored, const SIZE: usize>(load: &Load, frame: &mut Frame) {
        let Elements::Neighbours(place) = load.elements else { unreachable!("it was chosen for neighbours") };
        let row = of_array(&load.member, frame).skip(frame.word(place.row, 0, 0) as u32 as usize);
        let (x, last, span) = (frame.word(place.column, 0, 0), frame.bounds[load.member.param].last[0], frame.span);
        let is_inside = |x: i32, width: usize| x >= 0 && x as usize + width <= last as usize + 1;
        // SAFETY: each column is within the row, or is clamped to it.
        unsafe {
            if is_inside(x, span.width) {
                return spaced::<T, SIZE>(load.out, frame, row.skip(x as usize));
            }
            let (columns, (out, chunks)) = (frame.view(COLUMNS), frame.reclaim(load.out));
            for chunk in chunks {
                let first = x.wrapping_add(span.column(chunk, 0) as i32);
                out.set(chunk, match span.is_full() {
                    true if is_inside(first, WIDTH) => following::<T, SIZE>(row.skip(first as usize)),
                    true if row.step == SIZE => load::clamped::<T, SIZE>(row.first, first, last, row.offset),
                    _ => numbered::<T, SIZE>(row, columns.get::<I32>(chunk).add(I32::splat(x)).clamp_index(I32::splat(last)).to_u32()),
                });
            }
        }
    }

    unsafe fn located<T: Stored, const SIZE: usize>(load: &Load, frame: &mut Frame) {
        let Elements::Located(numbers) = load.elements else { unreachable!("it was chosen for numbers") };
        let (array, numbers, (out, chunks)) = (of_array(&load.member, frame), frame.view(numbers), frame.reclaim(load.out));
        for chunk in chunks {
            // SAFETY: `locate` clamped every lane.
            unsafe {
                let (numbers, first): (U32, u32) = (numbers.get(chunk), read(numbers.lane(chunk, 0, 4)));
                let are_neighbours = first <= u32::MAX - WIDTH as u32 && numbers.eq(I32::counting(first as i32).to_u32()).all();
                out.set(chunk, if are_neighbours { following::<T, SIZE>(array.skip(first as usize)) } else { numbered::<T, SIZE>(array, numbers) });
            }
        }
    }

    /// Loads an element for each column of the span.
    #[inline]
    unsafe fn spaced<T: Stored, const SIZE: usize>(out: Register, frame: &mut Frame, leaves: Leaves) {
        let span = frame.span;
        if T::IS_VALUE && leaves.step == size_of::<T>() && span.is_full() {
            return frame.borrow(out, leaves.first, leaves.step);
        }
        let (out, chunks) = frame.reclaim(out);
        // SAFETY: the caller's promise.
        unsafe {
            if !span.is_full() {
                return out.set(0, numbered::<T, SIZE>(leaves, frame.view(COLUMNS).get(0)));
            }
            for chunk in chunks {
                out.set(chunk, following::<T, SIZE>(leaves.skip(span.column(chunk, 0))));
            }
        }
    }

    #[inline]
    unsafe fn following<T: Stored, const SIZE: usize>(leaves: Leaves) -> T::Lanes {
        // SAFETY: the caller's promise.
        unsafe {
            match leaves.step == SIZE {
                true => load::neighbours::<T, SIZE>(leaves.first, leaves.offset),
                false => T::Lanes::from_fn(|lane| read::<T>(leaves.skip(lane).first.wrapping_add(leaves.offset)).load()),
            }
        }
    }

    #[inline]
    unsafe fn numbered<T: Stored, const SIZE: usize>(leaves: Leaves, numbers: U32) -> T::Lanes {
        // SAFETY: the caller's promise.
        unsafe {
            match leaves.step == SIZE {
                true => load::numbered::<T, SIZE>(leaves.first, numbers, leaves.offset),
                false => T::Lanes::from_fn(|lane| read::<T>(leaves.skip(numbers.lane(lane) as usize).first.wrapping_add(leaves.offset)).load()),
            }
        }
    }

    /// A stream has fewer than 2^32 elements, so the sums come out right.
    unsafe fn locate_in_lanes(Locate { out, param, index }: &Locate, frame: &mut Frame) {
        let (bounds, (out, chunks)) = (frame.bounds[*param], frame.define(*out));
        let (mut common, mut rows) = (0, SmallVec::<[_; 3]>::new());
        for (axis, &register) in index.iter().enumerate().skip(1) {
            match frame.code.homes[register.0 as usize].is_uniform {
                true => common += bounds.steps(axis, frame.word(register, 0, 0)),
                false => rows.push((frame.view(register), axis)),
            }
        }
        let columns = frame.view(index[0]);
        for chunk in chunks {
            // SAFETY: these are registers of words.
            unsafe {
                let mut numbers = columns.get::<I32>(chunk).clamp_index(I32::splat(bounds.last[0])).add(I32::splat(common as i32));
                for &(indices, axis) in &rows[..] {
                    let [first, last, stride] = [bounds.first[axis], bounds.last[axis], bounds.strides[axis] as i32].map(I32::splat);
                    numbers = numbers.add(indices.get::<I32>(chunk).min(last).max(first).sub(first).mul(stride));
                }
                out.set(chunk, numbers);
            }
        }
    }
}

unsafe fn locate_one_by_one(Locate { out, param, index }: &Locate, frame: &mut Frame) {
    let (out, chunks) = frame.define(*out);
    for chunk in chunks {
        // SAFETY: it is a register of words.
        unsafe {
            out.set(chunk, U32::from_fn(|lane| frame.number(*param, index, 0, chunk, lane) as u32))
        };
    }
}

pub(super) fn locate() -> Routine<Locate> {
    if are_lanes_supported() { locate_in_lanes } else { locate_one_by_one }
}

/// Numbers the first element of a row, in the first lane of a register.
pub(super) unsafe fn locate_row(Locate { out, param, index }: &Locate, frame: &mut Frame) {
    // SAFETY: it is a register of words.
    unsafe { write(frame.view(*out).base, frame.number(*param, index, 1, 0, 0) as u32) }
}
