//! Conversions to and from the vectors of `glam`.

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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_keep_their_order_both_ways() {
        assert_eq!(Float3::from(glam::vec3(1.0, 2.0, 3.0)), Float3::new(1.0, 2.0, 3.0));
        assert_eq!(glam::U8Vec4::from(Uchar4::new(1, 2, 3, 4)), glam::u8vec4(1, 2, 3, 4));
    }
}
