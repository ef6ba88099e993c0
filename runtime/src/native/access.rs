//! A kernel's input streams, output streams and variable outputs.

use super::lanes::{for_lanes, memory};
use super::load;
use super::records::{Records, stored_bits};
use super::run::{At, Operand, Rights, Run, Span, prefetch_later_span};
use super::stored::{Place, Record, Stored};
use std::cell::RefCell;
use std::marker::PhantomData;

/// How many values a node of a reduction's tree folds, one after another.
pub(crate) const RADIX: usize = 16;

/// An element of `SIZE` bytes for each position of a run.
#[derive(Clone, Copy)]
struct Elements<'r, const SIZE: usize> {
    base: *mut u8,
    /// Bytes in a step along each axis.
    column: usize,
    row: usize,
    plane: usize,
    run: PhantomData<&'r ()>,
}

impl<'r, const SIZE: usize> Elements<'r, SIZE> {
    #[inline]
    fn new(operand: &'r Operand) -> Self {
        let [_, row, plane, _] = operand.strides;
        let (column, row, plane) = (SIZE, row * SIZE, plane * SIZE);
        Elements { base: operand.base.0, column, row, plane, run: PhantomData }
    }

    #[inline(always)]
    fn address(self, at: At<'r>) -> *mut u8 {
        let [x, y, z] = at.offset;
        // SAFETY: the position is one of this run's, and so has an element.
        unsafe { self.base.add(y * self.row).add(z * self.plane).add(x * self.column) }
    }
}

/// An input stream.
#[derive(Clone, Copy)]
pub struct Input<'r, const SIZE: usize>(Elements<'r, SIZE>);

/// The input of a reduce function. The elements of its rows need not be neighbours.
#[derive(Clone, Copy)]
pub struct Folded<'r, const SIZE: usize>(Elements<'r, SIZE>);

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

    /// The input of a reduce function.
    #[inline]
    pub fn folded<const SIZE: usize>(&self, param: usize) -> Folded<'r, SIZE> {
        let operand = self.operand(param, Rights::Input, SIZE);
        Folded(Elements { column: operand.strides[0] * SIZE, ..Elements::new(operand) })
    }

    /// An output stream.
    #[inline]
    pub fn output<const SIZE: usize>(&self, param: usize) -> Output<'r, SIZE> {
        Output(Elements::new(self.operand(param, Rights::Output, SIZE)))
    }

    /// A variable output.
    #[inline]
    pub fn pushed<const SIZE: usize>(&self, param: usize) -> Pushed<'r, SIZE> {
        self.operand(param, Rights::Push(0), SIZE);
        Pushed(self.sink(param))
    }

    #[inline]
    pub(crate) fn sink(&self, param: usize) -> &'r RefCell<Sink> {
        match self.operands[param].rights {
            Rights::Push(sink) => &self.sinks[sink],
            _ => panic!("a kernel's code disagrees with its IR"),
        }
    }
}

impl<'r, const SIZE: usize> Input<'r, SIZE> {
    /// Asks for the elements of a span that comes much later.
    #[inline(always)]
    pub fn read_ahead(self, span: Span<'r>) {
        prefetch_later_span::<SIZE>(self.0.address(span.first));
    }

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
            unsafe { load::neighbours::<T, SIZE>(self.0.address(span.first), offset) }
        }
    }
}

impl<'r, const SIZE: usize> Folded<'r, SIZE> {
    /// The element at a position.
    #[inline(always)]
    pub fn at(self, at: At<'r>) -> Place<'r, SIZE> {
        Place(self.0.address(at), PhantomData)
    }

    for_lanes! {
        /// One leaf of each element of a span.
        #[inline]
        pub fn load<T: Stored>(self, span: Span<'r>, offset: usize) -> T::Lanes {
            let (first, step) = (self.0.address(span.first), self.0.column);
            // SAFETY: a span's positions follow each other in a row of this run.
            unsafe {
                if step == SIZE {
                    load::neighbours::<T, SIZE>(first, offset)
                } else if step == RADIX * SIZE {
                    load::spaced::<T, SIZE>(first, RADIX * SIZE, offset)
                } else {
                    load::spaced_by_any::<T, SIZE>(first, step, offset)
                }
            }
        }
    }
}

impl<'r, const SIZE: usize> Output<'r, SIZE> {
    /// Asks for the elements of a span that comes much later.
    #[inline(always)]
    pub fn read_ahead(self, span: Span<'r>) {
        prefetch_later_span::<SIZE>(self.0.address(span.first));
    }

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
                // SAFETY: the span's elements are this run's alone.
                unsafe { memory::narrow::<SIZE>(first, stored_bits::<T>(values)) };
            }
        }

        /// Writes the elements of a span.
        #[inline]
        pub fn store_records(self, span: Span<'r>, records: Records<SIZE>) {
            // SAFETY: the span's elements are this run's alone.
            unsafe { records.store(self.0.address(span.first)) };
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
        self.is_out_of_memory = self.bytes.try_reserve(size.max(64)).is_err();
        !self.is_out_of_memory
    }

    #[inline]
    pub fn push(&mut self, value: &[u8]) {
        if self.bytes.capacity() - self.bytes.len() >= value.len() || self.grow(value.len()) {
            self.bytes.extend_from_slice(value);
        }
    }

    pub fn push_from<'r>(&mut self, run: &Run<'r>, at: At<'r>, value: &[u8]) {
        self.is_out_of_memory |=
            self.bytes.try_reserve(value.len()).is_err() || self.owners.try_reserve(1).is_err();
        if !self.is_out_of_memory {
            self.bytes.extend_from_slice(value);
            self.owners.push([3, 2, 1, 0].map(|axis| run.position(at, axis)));
        }
    }
}

impl<'r, const SIZE: usize> Pushed<'r, SIZE> {
    /// Appends a value. Positions must push in the order of the domain.
    #[inline]
    pub fn push(self, record: Record<SIZE>) {
        self.0.borrow_mut().push(&record.0);
    }

    /// Appends a value for a member of a group, to be put in order later.
    pub fn push_from(self, run: &Run<'r>, at: At<'r>, record: Record<SIZE>) {
        self.0.borrow_mut().push_from(run, at, &record.0);
    }
}
