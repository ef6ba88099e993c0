//! Local arrays, `shared` arrays and tables.

use super::code::Register;
use super::frame::{Frame, read, write};
use super::routine::{Loop, Routine, routine};
use crate::native::{WIDTH, int};
use brook_kernel::ir::Ty;
use bytemuck::Pod;
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub(super) enum Memory {
    Frame,
    Group,
    Tables,
}

/// An item with lanes is laid out as a register is. Any other is one scalar.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub memory: Memory,
    pub offset: usize,
    pub len: usize,
    /// The bytes from one item to the next, and from one lane to the next.
    pub item_step: usize,
    pub lane_step: usize,
}

impl Array {
    /// The item at an index, which clamps.
    #[inline(always)]
    pub fn item(&self, frame: &Frame, index: i32, chunk: usize, lane: usize) -> *mut u8 {
        let base = match self.memory {
            Memory::Frame => frame.memory,
            Memory::Group => frame.shared,
            Memory::Tables => frame.code.tables.as_ptr().cast_mut(),
        };
        let item = int::item(index, self.len) * self.item_step;
        base.wrapping_add(self.offset + item + (chunk * WIDTH + lane) * self.lane_step)
    }
}

#[derive(Clone, Copy)]
pub(super) struct ItemRead {
    pub out: Register,
    pub array: Array,
    pub index: Register,
}

#[derive(Clone, Copy)]
pub(super) struct ItemWrite {
    pub array: Array,
    pub index: Register,
    pub value: Register,
    pub mask: Option<Register>,
}

/// All lanes have one index, and an array with lanes moves a chunk at a time.
struct Together<Word>(PhantomData<Word>);

struct LaneByLane<Word>(PhantomData<Word>);

macro_rules! choose {
    ($name:ident $arguments:ident) => {
        pub(super) fn $name(ty: Ty, is_lane_by_lane: bool) -> Routine<$arguments> {
            match (ty.bits == 64, is_lane_by_lane) {
                (false, false) => routine::<_, Together<u32>>(),
                (true, false) => routine::<_, Together<u64>>(),
                (false, true) => routine::<_, LaneByLane<u32>>(),
                (true, true) => routine::<_, LaneByLane<u64>>(),
            }
        }
    };
}
choose!(read_item ItemRead);
choose!(write_item ItemWrite);

impl<Word: Pod> Loop<ItemRead> for Together<Word> {
    #[inline(always)]
    unsafe fn run(&ItemRead { out, array, index }: &ItemRead, frame: &mut Frame) {
        let (index, (out, chunks)) = (frame.word(index, 0, 0), frame.define(out));
        for chunk in chunks {
            let item = array.item(frame, index, chunk, 0);
            // SAFETY: the item is in the array, which has the register's type.
            unsafe {
                let words =
                    if array.lane_step == 0 { [read::<Word>(item); WIDTH] } else { read(item) };
                out.set(chunk, words);
            }
        }
    }
}

impl<Word: Pod> Loop<ItemRead> for LaneByLane<Word> {
    #[inline(always)]
    unsafe fn run(&ItemRead { out, array, index }: &ItemRead, frame: &mut Frame) {
        let (indices, (out, chunks)) = (frame.view(index), frame.define(out));
        for chunk in chunks {
            // SAFETY: each item is in the array, which has the register's type.
            unsafe {
                let indices: [i32; WIDTH] = indices.get(chunk);
                let item = |lane| read(array.item(frame, indices[lane], chunk, lane));
                out.set::<[Word; WIDTH]>(chunk, std::array::from_fn(item));
            }
        }
    }
}

impl<Word: Pod> Loop<ItemWrite> for Together<Word> {
    #[inline(always)]
    unsafe fn run(&ItemWrite { array, index, value, .. }: &ItemWrite, frame: &mut Frame) {
        let (index, values) = (frame.word(index, 0, 0), frame.view(value));
        // SAFETY: the item is in the frame's own array, which has the register's type.
        unsafe {
            if array.lane_step == 0 {
                return write(array.item(frame, index, 0, 0), read::<Word>(values.base));
            }
            for chunk in frame.active {
                write(array.item(frame, index, chunk, 0), values.get::<[Word; WIDTH]>(chunk));
            }
        }
    }
}

impl<Word: Pod> Loop<ItemWrite> for LaneByLane<Word> {
    #[inline(always)]
    unsafe fn run(&ItemWrite { array, index, value, mask }: &ItemWrite, frame: &mut Frame) {
        let values = frame.view(value);
        for chunk in frame.active {
            for lane in frame.lanes(mask, chunk) {
                let item = array.item(frame, frame.word(index, chunk, lane), chunk, lane);
                // SAFETY: the item is in an array of the frame or of its group, which runs on this
                // thread. It has the register's type.
                unsafe { write(item, read::<Word>(values.lane(chunk, lane, size_of::<Word>()))) };
            }
        }
    }
}
