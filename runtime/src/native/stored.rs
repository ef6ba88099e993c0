//! Scalars as they lie in memory, and elements made of them.

use super::lanes::{F32, F64, I32, I64, Lanes, U32, U64};
use crate::{Fixed, ShortFixed, f16};
use brook_kernel::ir::Format;
use bytemuck::Pod;
use std::marker::PhantomData;

mod sealed {
    pub trait Sealed {}
}

/// A scalar in memory, which a kernel may see as a wider type.
pub trait Stored: Pod + sealed::Sealed {
    /// What a kernel sees.
    type Value: Copy;
    /// What it sees in lanes.
    type Lanes: Lanes<Lane = Self::Value>;
    /// The IR's name for it.
    const FORMAT: Format;
    /// Whether it and its value are one type.
    const IS_VALUE: bool = size_of::<Self>() >= 4;

    /// Widens it.
    fn load(self) -> Self::Value;
    /// Wraps a value, or saturates and rounds it.
    fn store(value: Self::Value) -> Self;
}

macro_rules! stored {
    ($($format:ident: $ty:ty as $value:ty, $lanes:ty: $v:ident => $load:expr, $store:expr;)*) => {$(
        impl sealed::Sealed for $ty {}

        impl Stored for $ty {
            type Value = $value;
            type Lanes = $lanes;
            const FORMAT: Format = Format::$format;

            #[inline(always)]
            fn load(self) -> $value {
                let $v = self;
                $load
            }

            #[inline(always)]
            fn store($v: $value) -> $ty {
                $store
            }
        }
    )*};
}

stored! {
    F32: f32 as f32, F32: v => v, v;
    F64: f64 as f64, F64: v => v, v;
    I32: i32 as i32, I32: v => v, v;
    U32: u32 as u32, U32: v => v, v;
    I64: i64 as i64, I64: v => v, v;
    U64: u64 as u64, U64: v => v, v;
    F16: f16 as f32, F32: v => v.to_f32(), f16::from_f32(v);
    I8: i8 as i32, I32: v => v as i32, v as i8;
    U8: u8 as i32, I32: v => v as i32, v as u8;
    I16: i16 as i32, I32: v => v as i32, v as i16;
    U16: u16 as i32, I32: v => v as i32, v as u16;
    Unorm8: Fixed as f32, F32: v => v.to_f32(), Fixed::from_f32(v);
    Unorm16: ShortFixed as f32, F32: v => v.to_f32(), ShortFixed::from_f32(v);
}

/// Checks that a leaf lies within an element, and is aligned in each of an array of them.
/// Its operands are constants, so it costs nothing once inlined.
#[inline(always)]
pub(super) fn check_leaf<T, const SIZE: usize>(offset: usize) {
    const { assert!(SIZE.is_multiple_of(size_of::<T>())) };
    assert!(offset < SIZE && offset & (size_of::<T>() - 1) == 0);
}

/// An element that can be read.
#[derive(Clone, Copy)]
pub struct Place<'r, const SIZE: usize>(pub(super) *const u8, pub(super) PhantomData<&'r ()>);

impl<const SIZE: usize> Place<'_, SIZE> {
    /// One of its leaves.
    #[inline(always)]
    pub fn get<T: Stored>(self, offset: usize) -> T::Value {
        check_leaf::<T, SIZE>(offset);
        // SAFETY: a place is made only for an element of an operand, and the leaf is within it.
        unsafe { *self.0.add(offset).cast::<T>() }.load()
    }
}

/// An element being put together. Its padding stays zero.
#[derive(Clone, Copy)]
pub struct Record<const SIZE: usize>(pub(super) [u8; SIZE]);

impl<const SIZE: usize> Record<SIZE> {
    /// All zeros.
    pub const ZERO: Self = Record([0; SIZE]);

    /// Sets one of its leaves.
    #[inline(always)]
    pub fn set<T: Stored>(&mut self, offset: usize, value: T::Value) {
        #[repr(C, packed)]
        struct Unaligned<T>(T);
        check_leaf::<T, SIZE>(offset);
        let bytes = &raw mut self.0 as *mut u8;
        // SAFETY: the leaf is within the record, and has no padding.
        unsafe { *bytes.add(offset).cast() = Unaligned(T::store(value)) };
    }
}
