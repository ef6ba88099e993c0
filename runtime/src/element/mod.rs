//! The types that streams hold: scalars, fixed-point numbers, vectors and matrices.

mod fixed;
#[cfg(feature = "glam")]
mod glam;
mod matrix;
mod vector;

pub use fixed::{Fixed, ShortFixed};
pub use half::f16;
pub use matrix::*;
pub use vector::*;

use brook_kernel::ir::{Format, Layout};
use bytemuck::Pod;

/// A type that a stream can hold.
///
/// | Brook | Rust |
/// |---|---|
/// | `float`, `double`, `half` | `f32`, `f64`, [`f16`](struct@f16) |
/// | `long`, `ulong` | `i64`, `u64` |
/// | `int`, `uint`, `short`, `ushort`, `char`, `uchar` | `i32`, `u32`, `i16`, `u16`, `i8`, `u8` |
/// | `fixed`, `shortfixed` | [`Fixed`], [`ShortFixed`] |
/// | `float4`, `uchar3`, ... | [`Float4`], [`Uchar3`], ... |
/// | `float3x3`, `double2x4`, ... | [`Float3x3`], [`Double2x4`], ... |
/// | a struct | the struct of the same name in the generated module |
///
/// The compiler implements this for a file's structs. It is not meant to be implemented by hand.
pub trait Element: Pod + Send + Sync {
    /// Where its scalars lie.
    #[doc(hidden)]
    fn layout() -> Layout;
}

macro_rules! scalars {
    ($($ty:ty => $format:ident),*) => {$(
        impl Element for $ty {
            fn layout() -> Layout {
                Layout::vector(Format::$format, 1)
            }
        }
    )*};
}

scalars!(f32 => F32, f64 => F64, i32 => I32, u32 => U32, i16 => I16, u16 => U16, i8 => I8, u8 => U8);
scalars!(Fixed => Unorm8, ShortFixed => Unorm16, i64 => I64, u64 => U64, f16 => F16);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_are_packed() {
        assert_eq!((size_of::<Float3>(), align_of::<Float3>()), (12, 4));
        assert_eq!(Uchar3::layout(), Layout::vector(Format::U8, 3));
        assert_eq!(ShortFixed4::layout().size as usize, size_of::<ShortFixed4>());
    }

    #[test]
    fn arithmetic_is_lane_wise_and_broadcasts() {
        let v = Float3::new(1.0, 2.0, 3.0);
        assert_eq!(2.0 * v - Float3::splat(1.0), [1.0, 3.0, 5.0].into());
        assert_eq!(v.cross(Float3::new(0.0, 0.0, 1.0)), Float3::new(2.0, -1.0, 0.0));
        assert_eq!((v.dot(v), v[2]), (14.0, 3.0));
    }

    #[test]
    fn integer_lanes_follow_the_rules_of_kernels() {
        assert_eq!(Uchar2::new(200, 1) + 100, Uchar2::new(44, 101));
        assert_eq!(Int2::new(7, i32::MIN) / Int2::new(0, -1), Int2::new(7, i32::MIN));
    }

    #[test]
    fn fixed_point_saturates_and_rounds() {
        let stored = [-1.0, f32::NAN, 0.5, 2.0].map(|v| Fixed::from_f32(v).0);
        assert_eq!(stored, [0, 0, 128, 255]);
        assert_eq!(ShortFixed(u16::MAX).to_f32(), 1.0);
    }
}
