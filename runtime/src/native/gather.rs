//! A kernel's gather and scatter arrays.

use super::lanes::{I32, Lanes, U32, WIDTH, for_lanes};
use super::load;
use super::run::{Operand, Rights, Run, prefetch, prefetch_later_span};
use super::scalar::int;
use super::stored::{Place, Stored, check_leaf};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

/// An array of `AXES` axes with elements of `SIZE` bytes, which nothing writes.
#[derive(Clone, Copy)]
pub struct Gather<'r, const SIZE: usize, const AXES: usize> {
    pub(super) base: *mut u8,
    /// The least and the greatest index on each axis. The least on `.x` is zero.
    first: [i32; 4],
    pub(super) last: [i32; 4],
    strides: [usize; 4],
    /// The elements from index zero to the least, which `base` points to.
    skipped: usize,
    /// The first of some columns from which a whole span is known to lie within a row, and their number.
    checked: (i32, u32),
    run: PhantomData<&'r ()>,
}

/// An array that other threads write too. Each leaf is read and written whole.
#[derive(Clone, Copy)]
pub struct Scatter<'r, const SIZE: usize, const AXES: usize> {
    array: Gather<'r, SIZE, AXES>,
    is_empty: bool,
}

/// The indices of an array, whose axes are known only at run time.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    /// The least and the greatest index on each axis, and the elements in a step along it.
    pub first: [i32; 4],
    pub last: [i32; 4],
    pub strides: [usize; 4],
    pub is_empty: bool,
}

impl Bounds {
    #[inline(always)]
    pub fn of(operand: &Operand) -> Bounds {
        let last =
            |axis: usize| operand.extents[axis].saturating_sub(1).min(i32::MAX as u32) as i32;
        let first = if let Rights::Gather { first } = operand.rights { first } else { [0; 4] };
        let [_, row, plane, volume] = operand.strides;
        Bounds {
            first: [0, first[1] as i32, first[2] as i32, first[3] as i32],
            last: [last(0), last(1), last(2), last(3)],
            strides: [1, row, plane, volume],
            is_empty: operand.extents[0] == 0,
        }
    }

    /// The elements from the least index on an axis to another, which clamps.
    #[inline(always)]
    pub fn steps(&self, axis: usize, index: i32) -> usize {
        let clamped = int::max(int::min(index, self.last[axis]), self.first[axis]);
        (clamped.wrapping_sub(self.first[axis]) as usize).wrapping_mul(self.strides[axis])
    }
}

impl<'r> Run<'r> {
    /// A gather array.
    #[inline]
    pub fn gather<const SIZE: usize, const AXES: usize>(
        &self,
        param: usize,
    ) -> Gather<'r, SIZE, AXES> {
        Gather::new(self.operand(param, Rights::Gather { first: [0; 4] }, SIZE))
    }

    /// A scatter array.
    #[inline]
    pub fn scatter<const SIZE: usize, const AXES: usize>(
        &self,
        param: usize,
    ) -> Scatter<'r, SIZE, AXES> {
        let operand = self.operand(param, Rights::Scatter, SIZE);
        Scatter { array: Gather::new(operand), is_empty: operand.extents[0] == 0 }
    }
}

impl<'r, const SIZE: usize, const AXES: usize> Gather<'r, SIZE, AXES> {
    #[inline]
    fn new(operand: &'r Operand) -> Self {
        let Bounds { first, last, .. } = Bounds::of(operand);
        let skipped = (1..AXES).map(|axis| first[axis] as usize * operand.strides[axis]).sum();
        Gather {
            base: operand.base.0,
            first,
            last,
            strides: operand.strides,
            skipped,
            checked: (0, 0),
            run: PhantomData,
        }
    }

    /// Whether the spans that start at so many columns, from one on, all lie within a row.
    #[inline(always)]
    pub fn has_spans(&self, column: i32, count: u32) -> bool {
        (column as u32)
            < (self.last[0] as u32 + 3).saturating_sub(count.saturating_add(WIDTH as u32))
    }

    /// The same array, with that test made once for those spans. LLVM then drops the tests of their
    /// loads, since it finds how far from `column` each is.
    #[inline(always)]
    pub fn checked(self, column: i32, count: u32) -> Self {
        Gather { checked: (column, if self.has_spans(column, count) { count } else { 0 }), ..self }
    }

    /// The start of the row that an index, once clamped, lies in.
    #[inline(always)]
    fn row_start(&self, index: [i32; AXES]) -> *mut u8 {
        let (mut elements, mut axis) = (0, 1);
        while axis < AXES {
            let clamped = int::max(int::min(index[axis], self.last[axis]), self.first[axis]);
            elements += clamped as u32 as usize * self.strides[axis];
            axis += 1;
        }
        // SAFETY: every coordinate is within its extent.
        unsafe { self.base.add((elements - self.skipped) * SIZE) }
    }

    #[inline(always)]
    fn address(&self, index: [i32; AXES]) -> *mut u8 {
        let mut column = index[0];
        // A branch that is predicted costs a loop of loads less than a clamp does.
        if column as u32 > self.last[0] as u32 {
            std::hint::cold_path();
            column = if column < 0 { 0 } else { self.last[0] };
        }
        // SAFETY: the coordinate is within the row.
        unsafe { self.row_start(index).add(column as u32 as usize * SIZE) }
    }

    /// The row that an index lies in, as an array of its own.
    #[inline(always)]
    pub fn row(&self, index: [i32; AXES]) -> Gather<'r, SIZE, 1> {
        let Gather { first, last, strides, checked, run, .. } = *self;
        Gather { base: self.row_start(index), first, last, strides, skipped: 0, checked, run }
    }

    /// Asks for the elements that a span much later will load at this index.
    #[inline(always)]
    pub fn read_ahead(&self, index: [i32; AXES]) {
        let column = (index[0] as usize).wrapping_mul(SIZE);
        prefetch_later_span::<SIZE>(self.row_start(index).wrapping_add(column));
    }

    /// The element at an index, `.x` first, which clamps.
    #[inline(always)]
    pub fn at(&self, index: [i32; AXES]) -> Place<'r, SIZE> {
        Place(self.address(index), PhantomData)
    }

    for_lanes! {
        /// One leaf of the elements at an index and at the indices after it along `.x`.
        #[inline]
        pub fn load<T: Stored>(&self, index: [i32; AXES], offset: usize) -> T::Lanes {
            let (row, x, last) = (self.row_start(index).cast_const(), index[0], self.last[0]);
            let is_checked = (x.wrapping_sub(self.checked.0) as u32) < self.checked.1;
            let first = (is_checked || self.has_spans(x, 1)).then_some(row.wrapping_add(x as u32 as usize * SIZE));
            // SAFETY: either all the neighbours are within the row, or they are clamped to its last index.
            unsafe { load_either::<T, SIZE>(first, offset, || load::clamped::<T, SIZE>(row, x, last, offset)) }
        }

        /// Asks for what a span further along the row will load at this index.
        #[inline]
        pub fn prefetch(&self, index: [i32; AXES]) {
            const SPANS_AHEAD: usize = 2;
            prefetch(self.row_start(index).wrapping_add((index[0] as usize).wrapping_add(SPANS_AHEAD * WIDTH).wrapping_mul(SIZE)));
        }

        /// The elements at an index for each lane.
        #[inline]
        pub fn locate(&self, index: [I32; AXES]) -> Places<'r, SIZE> {
            let elements = self.row_starts(index).add(index[0].clamp_index(I32::splat(self.last[0])).to_u32());
            let first = elements.first();
            let are_neighbours = first <= u32::MAX - WIDTH as u32 && elements.eq(I32::counting(first as i32).to_u32()).all();
            Places { base: self.base, elements, are_neighbours, run: PhantomData }
        }

        /// The number of the first element of the row that each lane's index, once clamped, lies in.
        #[inline]
        pub(super) fn row_starts(&self, index: [I32; AXES]) -> U32 {
            let (mut elements, mut axis) = (U32::splat(self.skipped as u32).neg(), 1);
            while axis < AXES {
                let steps = index[axis].min(I32::splat(self.last[axis])).max(I32::splat(self.first[axis])).to_u32();
                // A stream has fewer than 2^32 elements, so the sum comes out right.
                elements = elements.add(steps.mul(U32::splat(self.strides[axis] as u32)));
                axis += 1;
            }
            elements
        }
    }
}

/// An element of a gather array for each lane.
#[derive(Clone, Copy)]
pub struct Places<'r, const SIZE: usize> {
    base: *const u8,
    elements: U32,
    are_neighbours: bool,
    run: PhantomData<&'r ()>,
}

impl<const SIZE: usize> Places<'_, SIZE> {
    for_lanes! {
        /// One leaf of each.
        #[inline]
        pub fn load<T: Stored>(&self, offset: usize) -> T::Lanes {
            let is_one_load = SIZE == size_of::<T>() || SIZE == 4;
            // SAFETY: `locate` clamped every lane.
            unsafe {
                if is_one_load && self.are_neighbours {
                    load::neighbours::<T, SIZE>(self.base.add(self.elements.first() as usize * SIZE), offset)
                } else {
                    load::numbered::<T, SIZE>(self.base, self.elements, offset)
                }
            }
        }
    }
}

for_lanes! {
    /// A leaf of the neighbours from `first` on, or without them, what `otherwise` gives.
    ///
    /// # Safety
    ///
    /// As [`load::neighbours`].
    #[inline]
    unsafe fn load_either<T: Stored, const SIZE: usize>(first: Option<*const u8>, offset: usize, otherwise: impl FnOnce() -> T::Lanes) -> T::Lanes {
        // SAFETY: the caller's promise. The spare lanes are laid out as such neighbours would be.
        unsafe {
            if const { T::IS_VALUE && SIZE == size_of::<T>() } {
                // Choosing an address, not a value, keeps the usual case from going through the stack.
                let mut spare = MaybeUninit::uninit();
                let first = match first {
                    Some(first) => first,
                    None => std::ptr::from_ref(spare.write(otherwise())).cast(),
                };
                return load::neighbours::<T, SIZE>(first, offset);
            }
            match first {
                Some(first) => load::neighbours::<T, SIZE>(first, offset),
                None => otherwise(),
            }
        }
    }
}

/// Does `$then` with `$cell` as the atomic integer that is as large as `$ty`.
macro_rules! atomically {
    ($ty:ty, $cell:ident at $address:expr => $then:expr) => {
        match size_of::<$ty>() {
            1 => atomically!(AtomicU8, $cell, $address, $then),
            2 => atomically!(AtomicU16, $cell, $address, $then),
            4 => atomically!(AtomicU32, $cell, $address, $then),
            _ => atomically!(AtomicU64, $cell, $address, $then),
        }
    };
    ($atomic:ident, $cell:ident, $address:expr, $then:expr) => {{
        let $cell = $atomic::from_ptr($address.cast());
        $then
    }};
}

/// # Safety
///
/// It must be an aligned leaf, which every thread touches through an atomic of its size.
#[inline]
pub(crate) unsafe fn load_shared<T: Stored>(leaf: *mut u8) -> T {
    // SAFETY: the caller's promise.
    unsafe { atomically!(T, cell at leaf => bytemuck::cast(cell.load(Relaxed))) }
}

/// # Safety
///
/// As for [`load_shared`].
#[inline]
pub(crate) unsafe fn store_shared<T: Stored>(leaf: *mut u8, value: T) {
    // SAFETY: the caller's promise.
    unsafe { atomically!(T, cell at leaf => cell.store(bytemuck::cast(value), Relaxed)) }
}

/// Replaces a word with a function of it in one indivisible step, and gives what it held.
///
/// # Safety
///
/// As for [`load_shared`].
#[inline]
pub(crate) unsafe fn update_shared(word: *mut u8, new: impl Fn(u32) -> u32) -> u32 {
    // SAFETY: the caller's promise.
    let cell = unsafe { AtomicU32::from_ptr(word.cast()) };
    // A word that stays as it is need not be taken from the caches of other cores.
    let changed = |old| Some(new(old)).filter(|&new| new != old);
    let (Ok(old) | Err(old)) = cell.try_update(Relaxed, Relaxed, changed);
    old
}

impl<const SIZE: usize, const AXES: usize> Scatter<'_, SIZE, AXES> {
    /// A leaf of the element at an index, which clamps.
    #[inline]
    pub fn get<T: Stored>(&self, index: [i32; AXES], offset: usize) -> T::Value {
        check_leaf::<T, SIZE>(offset);
        let leaf = self.array.address(index).wrapping_add(offset);
        // SAFETY: it is a leaf of a scatter array, and its index is clamped.
        unsafe { load_shared::<T>(leaf) }.load()
    }

    /// Writes a leaf of the element at an index, unless that is out of range.
    #[inline]
    pub fn set<T: Stored>(&self, index: [i32; AXES], offset: usize, value: T::Value) {
        if let Some(leaf) = self.leaf::<T>(index, offset) {
            // SAFETY: it is a leaf of a scatter array.
            unsafe { store_shared(leaf, T::store(value)) };
        }
    }

    /// Replaces a 32-bit leaf with a function of it in one indivisible step, and gives what it held.
    /// Out of range, it changes nothing and gives zero.
    #[inline]
    pub fn update<T: Stored<Value = T>>(
        &self,
        index: [i32; AXES],
        offset: usize,
        new: impl Fn(T) -> T,
    ) -> T {
        const { assert!(size_of::<T>() == 4) };
        let Some(leaf) = self.leaf::<T>(index, offset) else { return T::zeroed() };
        // SAFETY: it is a leaf of a scatter array.
        bytemuck::cast(unsafe {
            update_shared(leaf, |old| bytemuck::cast(new(bytemuck::cast(old))))
        })
    }

    /// The address of a leaf, unless the index is out of range.
    #[inline]
    fn leaf<T>(&self, index: [i32; AXES], offset: usize) -> Option<*mut u8> {
        check_leaf::<T, SIZE>(offset);
        let is_inside = (0..AXES).all(|axis| index[axis] as u32 <= self.array.last[axis] as u32);
        (is_inside && !self.is_empty).then(|| self.array.address(index).wrapping_add(offset))
    }
}
