//! Gives registers and arrays their places in a frame.

use super::super::code::{Home, Register};
use crate::native::WIDTH;
use brook_kernel::ir::{Const, Ty};
use rustc_hash::FxHashMap;

/// Registers of one class can stand in for each other: their lanes' bytes, whether they are
/// uniform, and whether they may borrow.
type Class = (usize, bool, bool);

pub(super) struct Registers {
    chunks: usize,
    homes: Vec<Home>,
    classes: Vec<Class>,
    is_invariant: Vec<bool>,
    free: FxHashMap<Class, Vec<Register>>,
    bytes: usize,
    /// How many of the bytes each chunk adds.
    pub chunk_bytes: usize,
}

/// The bytes of one lane of a type. A truth is a word.
pub(super) fn lane_size(ty: Ty) -> usize {
    4 * ty.words() as usize
}

/// A constant as a lane holds it.
pub(super) fn lane_bytes(constant: Const) -> Vec<u8> {
    match constant.ty() {
        Ty::BOOL => (-i32::from(constant.is_true())).to_ne_bytes().into(),
        ty if ty.bits == 64 => constant.bits().to_ne_bytes().into(),
        _ => constant.word().to_ne_bytes().into(),
    }
}

impl Registers {
    /// It begins with the two registers that a frame fills in.
    pub fn new(chunks: usize) -> Registers {
        let (homes, classes, is_invariant, free) = Default::default();
        let mut registers =
            Registers { chunks, homes, classes, is_invariant, free, bytes: 0, chunk_bytes: 0 };
        registers.add(Ty::I32.with_lanes(true));
        registers.add(Ty::BOOL.with_lanes(true));
        registers
    }

    /// Room for so many values of a type, one after another: its offset, and the bytes of each.
    pub fn place(&mut self, ty: Ty, count: usize) -> (usize, usize) {
        let size = lane_size(ty) * if ty.has_lanes { self.chunks * WIDTH } else { 1 };
        self.chunk_bytes += if ty.has_lanes { count * size / self.chunks } else { 0 };
        let offset = self.bytes;
        self.bytes += (count * size).next_multiple_of(size_of::<super::super::frame::Line>());
        (offset, size)
    }

    /// A register that no other value has had.
    pub fn add(&mut self, ty: Ty) -> Register {
        let (offset, _) = self.place(ty, if ty.has_lanes { 1 } else { WIDTH });
        self.homes.push(Home { offset, is_uniform: !ty.has_lanes });
        self.classes.push((lane_size(ty), !ty.has_lanes, false));
        self.is_invariant.push(false);
        Register(self.homes.len() as u32 - 1)
    }

    /// A uniform one, for what is the same throughout a run.
    pub fn add_invariant(&mut self, ty: Ty) -> Register {
        let register = self.add(ty);
        self.is_invariant[register.0 as usize] = true;
        register
    }

    pub fn is_invariant(&self, register: Register) -> bool {
        self.is_invariant[register.0 as usize]
    }

    /// The register that was freed last, since it is in the cache, or else a new one.
    pub fn take(&mut self, ty: Ty, may_borrow: bool) -> Register {
        let class = (lane_size(ty), !ty.has_lanes, may_borrow && ty.has_lanes);
        let register = self.free.get_mut(&class).and_then(Vec::pop).unwrap_or_else(|| self.add(ty));
        self.classes[register.0 as usize] = class;
        register
    }

    pub fn free(&mut self, register: Register) {
        self.free.entry(self.classes[register.0 as usize]).or_default().push(register);
    }

    /// The homes, and the bytes of a frame.
    pub fn finish(self) -> (Vec<Home>, usize) {
        (self.homes, self.bytes)
    }
}
