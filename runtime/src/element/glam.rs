//! Conversions to and from the vectors and matrices of `glam`.

use super::matrix::*;
use super::vector::*;

macro_rules! convert {
    ($($ours:ident $theirs:ident),* $(,)?) => {$(
        impl From<glam::$theirs> for $ours {
            #[inline]
            fn from(vector: glam::$theirs) -> Self {
                vector.to_array().into()
            }
        }

        impl From<$ours> for glam::$theirs {
            #[inline]
            fn from(vector: $ours) -> Self {
                vector.to_array().into()
            }
        }
    )*};
}

convert! {
    Float2 Vec2, Float3 Vec3, Float3 Vec3A, Float4 Vec4, Double2 DVec2, Double3 DVec3, Double4 DVec4,
    Int2 IVec2, Int3 IVec3, Int4 IVec4, Uint2 UVec2, Uint3 UVec3, Uint4 UVec4,
    Short2 I16Vec2, Short3 I16Vec3, Short4 I16Vec4, Ushort2 U16Vec2, Ushort3 U16Vec3, Ushort4 U16Vec4,
    Char2 I8Vec2, Char3 I8Vec3, Char4 I8Vec4, Uchar2 U8Vec2, Uchar3 U8Vec3, Uchar4 U8Vec4,
    Long2 I64Vec2, Long3 I64Vec3, Long4 I64Vec4, Ulong2 U64Vec2, Ulong3 U64Vec3, Ulong4 U64Vec4,
}

/// glam keeps columns where Brook keeps rows. Each entry keeps its row and its column.
macro_rules! convert_matrices {
    ($($ours:ident $theirs:ident),*) => {$(
        impl From<glam::$theirs> for $ours {
            #[inline]
            fn from(matrix: glam::$theirs) -> Self {
                matrix.transpose().to_cols_array_2d().into()
            }
        }

        impl From<$ours> for glam::$theirs {
            #[inline]
            fn from(matrix: $ours) -> Self {
                Self::from_cols_array_2d(&matrix.into()).transpose()
            }
        }
    )*};
}

convert_matrices!(Float2x2 Mat2, Float3x3 Mat3, Float3x3 Mat3A, Float4x4 Mat4, Double2x2 DMat2, Double3x3 DMat3, Double4x4 DMat4);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_keep_their_order_both_ways() {
        assert_eq!(Float3::from(glam::vec3(1.0, 2.0, 3.0)), Float3::new(1.0, 2.0, 3.0));
        assert_eq!(glam::U8Vec4::from(Uchar4::new(1, 2, 3, 4)), glam::u8vec4(1, 2, 3, 4));
    }

    #[test]
    fn a_matrix_does_the_same_to_a_column_in_both() {
        let ours = Float2x2::from([[1.0, 2.0], [3.0, 4.0]]);
        assert_eq!(glam::Mat2::from(ours) * glam::vec2(1.0, 10.0), glam::vec2(21.0, 43.0));
        assert_eq!(Float2x2::from(glam::Mat2::from(ours)), ours);
    }
}
