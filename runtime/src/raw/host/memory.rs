//! C's view of memory: pointer arithmetic, strings, variable-length arrays and bit-fields.

use std::ffi::{CStr, c_void};

use super::clib;

/// The types that an index has after C's promotions.
pub trait Count {
    /// The same number, for pointer arithmetic.
    fn steps(self) -> isize;
}

macro_rules! count {
    ($($ty:ty)*) => {$(
        impl Count for $ty {
            #[inline(always)]
            fn steps(self) -> isize {
                self as isize
            }
        }
    )*};
}

count!(i32 u32 i64 u64);

/// Pointer arithmetic. It may leave the object, as old programs do to count from 1.
pub trait Pointer: Sized {
    /// `pointer + count`.
    fn plus(self, count: impl Count) -> Self;
    /// `pointer - count`.
    fn minus(self, count: impl Count) -> Self;
    /// `pointer - start`.
    fn distance_from(self, start: Self) -> i64;
}

impl<T> Pointer for *mut T {
    #[inline(always)]
    fn plus(self, count: impl Count) -> Self {
        self.wrapping_offset(count.steps())
    }

    #[inline(always)]
    fn minus(self, count: impl Count) -> Self {
        self.wrapping_offset(count.steps().wrapping_neg())
    }

    #[inline(always)]
    fn distance_from(self, start: Self) -> i64 {
        self.addr().wrapping_sub(start.addr()) as i64 / size_of::<T>().max(1) as i64
    }
}

/// The elements of an array. There is no bounds check: C programs run from one row into the next.
pub trait Array<T> {
    /// The array as C uses it in an expression.
    fn start(self) -> *mut T;
    /// `&array[index]`.
    fn at(self, index: impl Count) -> *mut T;
}

impl<T, const N: usize> Array<T> for *mut [T; N] {
    #[inline(always)]
    fn start(self) -> *mut T {
        self.cast()
    }

    #[inline(always)]
    fn at(self, index: impl Count) -> *mut T {
        self.start().plus(index)
    }
}

/// A string literal.
pub const fn text(literal: &'static CStr) -> *mut i8 {
    literal.as_ptr().cast_mut().cast()
}

/// A string literal that has zeros inside, and one at its end.
pub const fn text_with_zeros(literal: &'static [u8]) -> *mut i8 {
    literal.as_ptr().cast_mut().cast()
}

/// An `unsigned char` array that starts with `literal`.
pub const fn bytes<const N: usize>(literal: &[u8]) -> [u8; N] {
    let mut array = [0; N];
    array.split_at_mut(literal.len()).0.copy_from_slice(literal);
    array
}

/// A `char` array that starts with `literal`.
pub const fn chars<const N: usize>(literal: &[u8]) -> [i8; N] {
    // SAFETY: the two arrays have one size, and every byte is an `i8`.
    unsafe { std::mem::transmute_copy(&bytes::<N>(literal)) }
}

/// The memory of a variable-length array, which starts as zeros.
pub struct VariableArray<T> {
    start: *mut T,
    /// What `calloc` gave, which `start` follows by less than its alignment.
    memory: *mut c_void,
}

impl<T> VariableArray<T> {
    /// Ends the program if `count` is negative or memory is short.
    pub fn new(site: super::Site, count: i64) -> Self {
        Self::aligned(site, count, 1)
    }

    /// As [`Self::new`], with at least the alignment `align`.
    pub fn aligned(site: super::Site, count: i64, align: usize) -> Self {
        let align = align.max(align_of::<T>());
        let size = usize::try_from(count)
            .ok()
            .and_then(|it| it.checked_mul(size_of::<T>())?.checked_add(align));
        // SAFETY: `calloc` takes any size.
        match size.map(|size| unsafe { clib::calloc(size, 1) }) {
            Some(memory) if !memory.is_null() => {
                Self { start: memory.map_addr(|at| at.next_multiple_of(align)).cast(), memory }
            }
            _ => super::fail(site, format_args!("cannot make an array of {count} elements")),
        }
    }

    /// The first element.
    #[inline(always)]
    pub fn start(&self) -> *mut T {
        self.start
    }
}

/// An array whose declaration has not been reached.
impl<T> Default for VariableArray<T> {
    fn default() -> Self {
        Self { start: std::ptr::null_mut(), memory: std::ptr::null_mut() }
    }
}

impl<T> Drop for VariableArray<T> {
    fn drop(&mut self) {
        // SAFETY: the pointer is null or came from `calloc`, and has this one owner.
        unsafe { clib::free(self.memory) };
    }
}

/// A packed member, or whatever a pointer to one points to.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);

macro_rules! aligned {
    ($($name:ident $bytes:literal)*) => {$(
        /// A variable that asks for more alignment than its type has.
        #[repr(C, align($bytes))]
        pub struct $name<T>(pub T);
    )*};
}

aligned! {
    Aligned2 2 Aligned4 4 Aligned8 8 Aligned16 16 Aligned32 32 Aligned64 64 Aligned128 128
    Aligned256 256 Aligned512 512 Aligned1024 1024 Aligned2048 2048 Aligned4096 4096
    Aligned8192 8192 Aligned16384 16384 Aligned32768 32768 Aligned65536 65536
}

/// Where a bit-field lies in its struct, on a little-endian machine.
#[derive(Clone, Copy)]
pub struct BitField {
    /// Bytes from the start of the struct.
    pub offset: usize,
    /// Bits from there.
    pub shift: u32,
    /// How many bits it has.
    pub width: u32,
}

impl BitField {
    const fn byte_count(self) -> usize {
        (self.shift + self.width).div_ceil(8) as usize
    }

    /// The bytes that hold the field.
    const unsafe fn load<T>(self, record: *const T) -> u128 {
        let mut bytes = [0; 16];
        // SAFETY: the caller passes a struct that has this field, of at most 9 bytes.
        unsafe {
            record.cast::<u8>().add(self.offset).copy_to(bytes.as_mut_ptr(), self.byte_count())
        };
        u128::from_le_bytes(bytes)
    }

    /// The value of an unsigned field.
    ///
    /// # Safety
    /// `record` must point to a struct that has this field.
    pub const unsafe fn get<T>(self, record: *const T) -> u64 {
        // SAFETY: the caller's promise is the same.
        ((unsafe { self.load(record) } >> self.shift) & ((1 << self.width) - 1)) as u64
    }

    /// The value of a signed field.
    ///
    /// # Safety
    /// As for [`Self::get`].
    pub const unsafe fn get_signed<T>(self, record: *const T) -> i64 {
        let unused = 64 - self.width;
        // SAFETY: the caller's promise is the same.
        (unsafe { self.get(record) } << unused) as i64 >> unused
    }

    /// Stores the low bits of `value`.
    ///
    /// # Safety
    /// As for [`Self::get`].
    pub const unsafe fn set<T>(self, record: *mut T, value: u64) {
        let mask = ((1 << self.width) - 1) << self.shift;
        // SAFETY: the caller passes a struct that has this field, and only its bytes are written.
        unsafe {
            let bytes =
                (self.load(record) & !mask | (value as u128) << self.shift & mask).to_le_bytes();
            record.cast::<u8>().add(self.offset).copy_from(bytes.as_ptr(), self.byte_count());
        }
    }
}

macro_rules! vector {
    ($name:ident: $($lane:ident)*) => {
        /// A vector whose lanes no stream can hold, such as `bool`.
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name<T> {
            $(#[doc = "A lane."] pub $lane: T,)*
        }

        impl<T> $name<T> {
            /// A vector of these lanes.
            pub const fn new($($lane: T),*) -> Self {
                Self { $($lane),* }
            }
        }
    };
}

vector!(Vector2: x y);
vector!(Vector3: x y z);
vector!(Vector4: x y z w);
