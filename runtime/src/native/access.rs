//! A kernel's input streams, output streams and variable outputs.

use super::lanes::{F32, I32, Lanes, U32, WIDTH, for_lanes};
use super::run::{At, Operand, Rights, Run, Span};
use super::stored::{Place, Record, Stored, check_leaf};
use brook_kernel::ir::Format;
use std::cell::RefCell;
use std::marker::PhantomData;

/// An element of `SIZE` bytes for each position of a run.
#[derive(Clone, Copy)]
struct Elements<'r, const SIZE: usize> {
    base: *mut u8,
    /// Bytes in a step along each axis.
    row: usize,
    plane: usize,
    run: PhantomData<&'r ()>,
}

impl<'r, const SIZE: usize> Elements<'r, SIZE> {
    #[inline]
    fn new(operand: &'r Operand) -> Self {
        let [_, row, plane, _] = operand.strides;
        Elements { base: operand.base.0, row: row * SIZE, plane: plane * SIZE, run: PhantomData }
    }

    #[inline(always)]
    fn address(self, at: At<'r>) -> *mut u8 {
        let [x, y, z] = at.offset;
        // SAFETY: the position is one of this run's, and so has an element.
        unsafe { self.base.add(y * self.row).add(z * self.plane).add(x * SIZE) }
    }
}

/// An input stream.
#[derive(Clone, Copy)]
pub struct Input<'r, const SIZE: usize>(Elements<'r, SIZE>);

/// An output stream, or the results of a reduction, whose planes all coincide.
#[derive(Clone, Copy)]
pub struct Output<'r, const SIZE: usize>(Elements<'r, SIZE>);

/// A variable output.
#[derive(Clone, Copy)]
pub struct Pushed<'r, const SIZE: usize>(&'r RefCell<Sink>);

impl<'r> Run<'r> {
    /// An input stream.
    #[inline]
    pub fn input<const SIZE: usize>(&self, param: usize) -> Input<'r, SIZE> {
        Input(Elements::new(self.operand(param, Rights::Input, SIZE)))
    }

    /// An output stream.
    #[inline]
    pub fn output<const SIZE: usize>(&self, param: usize) -> Output<'r, SIZE> {
        Output(Elements::new(self.operand(param, Rights::Output, SIZE)))
    }

    /// A variable output.
    #[inline]
    pub fn pushed<const SIZE: usize>(&self, param: usize) -> Pushed<'r, SIZE> {
        match self.operands[param] {
            Operand { rights: Rights::Push(sink), size, .. } if size == SIZE => {
                Pushed(&self.sinks[sink])
            }
            _ => panic!("a kernel's code disagrees with its IR"),
        }
    }
}

impl<'r, const SIZE: usize> Input<'r, SIZE> {
    /// The element at a position.
    #[inline(always)]
    pub fn at(self, at: At<'r>) -> Place<'r, SIZE> {
        Place(self.0.address(at), PhantomData)
    }

    for_lanes! {
        /// One leaf of each element of a span.
        #[inline]
        pub fn load<T: Stored>(self, span: Span<'r>, offset: usize) -> T::Lanes {
            // SAFETY: a span's positions are neighbours in a row of this run.
            unsafe { load_neighbours::<T, SIZE>(self.0.address(span.first), offset) }
        }
    }
}

for_lanes! {
    /// One leaf of each of the [`WIDTH`] elements from `first` on.
    ///
    /// # Safety
    ///
    /// They must be elements of an operand that may be read.
    #[inline]
    pub(super) unsafe fn load_neighbours<T: Stored, const SIZE: usize>(first: *const u8, offset: usize) -> T::Lanes {
        check_leaf::<T, SIZE>(offset);
        // SAFETY: the caller's promise. Where an element is one value, the lanes are exactly those elements.
        unsafe {
            if const { T::IS_VALUE && SIZE == size_of::<T>() } {
                first.cast::<T::Lanes>().read_unaligned()
            } else if const { SIZE == 4 && cfg!(target_endian = "little") } {
                unpack::<T>(first.cast::<U32>().read_unaligned(), offset)
            } else {
                load_apart::<T, SIZE>(first.add(offset))
            }
        }
    }

    /// A small leaf of elements that are one word each, as pixels are.
    #[inline]
    fn unpack<T: Stored>(words: U32, offset: usize) -> T::Lanes {
        let unused = 32 - 8 * size_of::<T>() as u32;
        let high = words.shl(U32::splat(unused - 8 * offset as u32));
        let low = high.shr(U32::splat(unused)).to_i32();
        match T::FORMAT {
            Format::I8 | Format::I16 => bytemuck::cast(high.to_i32().shr(I32::splat(unused as i32))),
            Format::Unorm8 | Format::Unorm16 => bytemuck::cast(low.to_f32().div(F32::splat((u32::MAX >> unused) as f32))),
            _ => bytemuck::cast(low),
        }
    }

    /// Out of line, so that each kernel does not pay to compile it.
    #[inline(never)]
    unsafe fn load_apart<T: Stored, const SIZE: usize>(first: *const u8) -> T::Lanes {
        // SAFETY: as `load_neighbours`, which has checked the leaf.
        T::Lanes::from_fn(|lane| unsafe { *first.add(lane * SIZE).cast::<T>() }.load())
    }
}

impl<'r, const SIZE: usize> Output<'r, SIZE> {
    /// Writes the element at a position.
    #[inline(always)]
    pub fn put(self, at: At<'r>, record: Record<SIZE>) {
        // SAFETY: the element is this run's alone.
        unsafe { *self.0.address(at).cast() = record };
    }

    /// Writes an element that is one scalar.
    #[inline(always)]
    pub fn set<T: Stored>(self, at: At<'r>, value: T::Value) {
        const { assert!(SIZE == size_of::<T>()) };
        // SAFETY: as in `put`.
        unsafe { *self.0.address(at).cast() = T::store(value) };
    }

    for_lanes! {
        /// Writes the elements of a span, each of which is one scalar.
        #[inline]
        pub fn store<T: Stored>(self, span: Span<'r>, values: T::Lanes) {
            const { assert!(SIZE == size_of::<T>()) };
            let first = self.0.address(span.first);
            if T::IS_VALUE {
                // SAFETY: the span's elements are this run's alone, and the lanes are exactly as large.
                unsafe { first.cast::<T::Lanes>().write_unaligned(values) };
            } else {
                for lane in 0..WIDTH {
                    // SAFETY: the span's elements are this run's alone.
                    unsafe { *first.cast::<T>().add(lane) = T::store(values.lane(lane)) };
                }
            }
        }
    }
}

/// What some consecutive positions have pushed to one variable output.
#[derive(Default)]
pub(crate) struct Sink {
    pub bytes: Vec<u8>,
    /// For each value of a kernel with groups, the position that pushed it, slowest axis first.
    pub owners: Vec<[i32; 4]>,
    /// Values past so many bytes are dropped.
    pub limit: usize,
    pub is_out_of_memory: bool,
}

impl Sink {
    /// Whether there is room for another value.
    #[cold]
    fn grow(&mut self, size: usize) -> bool {
        if self.bytes.len() >= self.limit || self.is_out_of_memory {
            return false;
        }
        self.is_out_of_memory = self.bytes.try_reserve(size.max(4096)).is_err();
        !self.is_out_of_memory
    }
}

impl<'r, const SIZE: usize> Pushed<'r, SIZE> {
    /// Appends a value. Positions must push in the order of the domain.
    #[inline]
    pub fn push(self, record: Record<SIZE>) {
        let mut sink = self.0.borrow_mut();
        if sink.bytes.capacity() - sink.bytes.len() >= SIZE || sink.grow(SIZE) {
            sink.bytes.extend_from_slice(&record.0);
        }
    }

    /// Appends a value for a member of a group, to be put in order later.
    pub fn push_from(self, run: &Run<'r>, at: At<'r>, record: Record<SIZE>) {
        let mut sink = self.0.borrow_mut();
        sink.is_out_of_memory |=
            sink.bytes.try_reserve(SIZE).is_err() || sink.owners.try_reserve(1).is_err();
        if !sink.is_out_of_memory {
            sink.bytes.extend_from_slice(&record.0);
            sink.owners.push([3, 2, 1, 0].map(|axis| run.position(at, axis)));
        }
    }
}
