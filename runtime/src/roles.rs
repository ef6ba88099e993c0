//! The element types that can play special parts. The sets are closed.

use crate::{Element, Float2, Float3, Float4, Int2, Int3, Int4, Uint2, Uint3, Uint4};

mod private {
    pub trait Sealed {}
}

/// `f32`, `i32` and `u32`: what can be scanned, and what can be a key of a sort.
pub trait Number: Element + private::Sealed {}

/// `f32`, `i32`, `u32` and their vectors: the index of an indirect operation.
pub trait Index: Element + private::Sealed {}

/// `f32` and its vectors: the element of an iterator.
pub trait Floats: Element + private::Sealed {}

macro_rules! implement {
    ($role:path: $($ty:ty),*) => { $(impl $role for $ty {})* };
}

implement!(private::Sealed: f32, Float2, Float3, Float4, i32, Int2, Int3, Int4, u32, Uint2, Uint3, Uint4);
implement!(Index: f32, Float2, Float3, Float4, i32, Int2, Int3, Int4, u32, Uint2, Uint3, Uint4);
implement!(Floats: f32, Float2, Float3, Float4);
implement!(Number: f32, i32, u32);
