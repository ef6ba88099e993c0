//! Vectors of two to four packed lanes, with lane-wise arithmetic.

use super::{Element, Fixed, ShortFixed, f16};
use brook_kernel::ir::Layout;
use bytemuck::{Pod, Zeroable};
use std::ops::{
    Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign,
};

macro_rules! vector {
    ($name:ident: [$lane:ty; $count:literal], $brook:literal, $($field:ident)*) => {
        #[doc = concat!("Brook's `", $brook, $count, "`.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            $(#[doc = concat!("The lane `.", stringify!($field), "`.")] pub $field: $lane,)*
        }

        impl $name {
            /// A vector of these lanes.
            #[inline]
            pub const fn new($($field: $lane),*) -> Self {
                Self { $($field),* }
            }

            /// A vector with one value in every lane.
            #[inline]
            pub const fn splat(value: $lane) -> Self {
                Self { $($field: value),* }
            }

            /// The lanes, `.x` first.
            #[inline]
            pub const fn to_array(self) -> [$lane; $count] {
                [$(self.$field),*]
            }
        }

        impl Element for $name {
            fn layout() -> Layout {
                Layout::vector(<$lane>::layout().leaves[0].format, $count)
            }
        }

        impl From<[$lane; $count]> for $name {
            #[inline]
            fn from([$($field),*]: [$lane; $count]) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$name> for [$lane; $count] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.to_array()
            }
        }

        impl Index<usize> for $name {
            type Output = $lane;
            #[inline]
            fn index(&self, lane: usize) -> &$lane {
                &bytemuck::cast_ref::<Self, [$lane; $count]>(self)[lane]
            }
        }

        impl IndexMut<usize> for $name {
            #[inline]
            fn index_mut(&mut self, lane: usize) -> &mut $lane {
                &mut bytemuck::cast_mut::<Self, [$lane; $count]>(self)[lane]
            }
        }
    };
}

/// One operator between vectors, with a scalar on either side, and as an assignment.
macro_rules! operator {
    ($name:ident $lane:ty, $op:ident $method:ident, $assign:ident $assign_method:ident, $apply:expr) => {
        impl $op for $name {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                let apply: fn($lane, $lane) -> $lane = $apply;
                let (a, b) = (self.to_array(), other.to_array());
                Self::from(std::array::from_fn(|lane| apply(a[lane], b[lane])))
            }
        }

        impl $op<$lane> for $name {
            type Output = Self;
            #[inline]
            fn $method(self, other: $lane) -> Self {
                self.$method(Self::splat(other))
            }
        }

        impl $op<$name> for $lane {
            type Output = $name;
            #[inline]
            fn $method(self, other: $name) -> $name {
                $name::splat(self).$method(other)
            }
        }

        impl<T> $assign<T> for $name
        where
            Self: $op<T, Output = Self>,
        {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = $op::$method(*self, other);
            }
        }
    };
}

macro_rules! arithmetic {
    ($name:ident $lane:ty: $add:expr, $sub:expr, $mul:expr, $div:expr, $neg:expr) => {
        operator!($name $lane, Add add, AddAssign add_assign, $add);
        operator!($name $lane, Sub sub, SubAssign sub_assign, $sub);
        operator!($name $lane, Mul mul, MulAssign mul_assign, $mul);
        operator!($name $lane, Div div, DivAssign div_assign, $div);

        impl Neg for $name {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self::from(self.to_array().map($neg))
            }
        }
    };
}

macro_rules! float {
    ($name:ident $lane:ty) => {
        arithmetic!($name $lane: Add::add, Sub::sub, Mul::mul, Div::div, Neg::neg);

        impl $name {
            /// The sum of the lanes' products.
            #[inline]
            pub fn dot(self, other: Self) -> $lane {
                (self * other).to_array().into_iter().sum()
            }

            /// The Euclidean length.
            #[inline]
            pub fn length(self) -> $lane {
                self.dot(self).sqrt()
            }

            /// The vector of length 1 in this direction.
            #[inline]
            pub fn normalize(self) -> Self {
                self / self.length()
            }
        }
    };
}

/// Integer lanes wrap and never trap, as in kernels.
macro_rules! integer {
    ($name:ident $lane:ty) => {
        arithmetic!($name $lane: <$lane>::wrapping_add, <$lane>::wrapping_sub, <$lane>::wrapping_mul,
            |a, b| a.checked_div(b).unwrap_or(a), <$lane>::wrapping_neg);

        impl Eq for $name {}
    };
}

macro_rules! fixed_point {
    ($name:ident $lane:ty) => {
        impl Eq for $name {}
    };
}

/// Halves are for storage, and have no arithmetic of their own.
macro_rules! half {
    ($name:ident $lane:ty) => {};
}

macro_rules! families {
    ($($kind:ident $lane:ty, $brook:literal: $two:ident $three:ident $four:ident;)*) => {$(
        vector!($two: [$lane; 2], $brook, x y);
        vector!($three: [$lane; 3], $brook, x y z);
        vector!($four: [$lane; 4], $brook, x y z w);
        $kind!($two $lane);
        $kind!($three $lane);
        $kind!($four $lane);
    )*};
}

families! {
    float f32, "float": Float2 Float3 Float4;
    float f64, "double": Double2 Double3 Double4;
    integer i32, "int": Int2 Int3 Int4;
    integer u32, "uint": Uint2 Uint3 Uint4;
    half f16, "half": Half2 Half3 Half4;
    integer i64, "long": Long2 Long3 Long4;
    integer u64, "ulong": Ulong2 Ulong3 Ulong4;
    integer i16, "short": Short2 Short3 Short4;
    integer u16, "ushort": Ushort2 Ushort3 Ushort4;
    integer i8, "char": Char2 Char3 Char4;
    integer u8, "uchar": Uchar2 Uchar3 Uchar4;
    fixed_point Fixed, "fixed": Fixed2 Fixed3 Fixed4;
    fixed_point ShortFixed, "shortfixed": ShortFixed2 ShortFixed3 ShortFixed4;
}

macro_rules! cross {
    ($($name:ident)*) => {$(
        impl $name {
            /// The cross product.
            #[inline]
            pub fn cross(self, other: Self) -> Self {
                let turn = |v: Self| Self::new(v.y, v.z, v.x);
                turn(self * turn(other) - turn(self) * other)
            }
        }
    )*};
}

cross!(Float3 Double3);
