//! `fixed` and `shortfixed`: integers in memory, which kernels see as floats from 0 to 1.

use bytemuck::{Pod, Zeroable};

macro_rules! fixed {
    ($(#[$doc:meta])* $name:ident($bits:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub $bits);

        impl $name {
            /// What a kernel would store: saturated, rounded to nearest, and 0 for NaN.
            #[inline]
            pub const fn from_f32(value: f32) -> Self {
                Self((value * <$bits>::MAX as f32 + 0.5) as $bits)
            }

            /// What a kernel would read.
            #[inline]
            pub const fn to_f32(self) -> f32 {
                self.0 as f32 / <$bits>::MAX as f32
            }
        }

        impl From<$name> for f32 {
            fn from(value: $name) -> f32 {
                value.to_f32()
            }
        }
    };
}

fixed! {
    /// Brook's `fixed`: a byte that stands for `n / 255`.
    Fixed(u8)
}
fixed! {
    /// Brook's `shortfixed`: 16 bits that stand for `n / 65535`.
    ShortFixed(u16)
}
