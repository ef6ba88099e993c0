//! The operations on lanes. One with a body has AVX2 code of its own, and a namesake in `neon`, which
//! is run on each register. The rest, and all of them on other processors, apply the scalar operation
//! to each lane.

use super::super::scalar::{boolean, double, float, int, long, uint, ulong};
#[cfg(target_arch = "x86_64")]
use super::avx2::*;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon::{self, from_registers, register};
use super::{F32, F64, I32, I64, Lanes, Mask, U32, U64};

macro_rules! operations {
    ($ty:ident $scalar:ident; $($(#[$inline:meta])? fn $name:ident $args:tt -> $result:ident $body:tt)*) => {
        impl $ty {
            $(operation!($scalar $($inline)?, $name $args $result $body);)*
        }
    };
}

macro_rules! operation {
    (double, $name:ident($a:ident $(, $arg:ident: $ty:ident)*) $result:ident $body:block) => {
        operation!(@registers [0 1 2 3] double, $name($a $(, $arg: $ty)*) $result $body);
    };
    ($scalar:ident $($inline:meta)?, $name:ident($a:ident $(, $arg:ident: $ty:ident)*) $result:ident ;) => {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
        $(#[$inline])?
        pub fn $name(self $(, $arg: $ty)*) -> $result {
            $result::from_fn(|lane| $scalar::$name(self.lane(lane) $(, $arg.lane(lane))*))
        }
    };
    ($scalar:ident, $name:ident $args:tt $result:ident $body:block) => {
        operation!(@registers [0 1] $scalar, $name $args $result $body);
    };
    (@register $at:tt $self:ident ($a:ident $(, $arg:ident: $ty:ident)*) $body:block) => {
        { let $a = $self.0[$at]; $(let $arg = $arg.0[$at];)* $body }
    };
    (@registers $each:tt $scalar:ident, $name:ident $args:tt $result:ident $body:block) => {
        operation!(@function $each $args $scalar, $name $args $result $body);
    };
    (@function [$($at:tt)*] $args:tt $scalar:ident, $name:ident($a:ident $(, $arg:ident: $ty:ident)*) $result:ident $body:block) => {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,fma")]
        #[inline]
        pub fn $name(self $(, $arg: $ty)*) -> $result {
            $result([$(operation!(@register $at self $args $body)),*])
        }

        #[cfg(not(target_arch = "x86_64"))]
        #[inline]
        pub fn $name(self $(, $arg: $ty)*) -> $result {
            cfg_select! {
                all(target_arch = "aarch64", target_feature = "neon") => {
                    from_registers(|at| neon::$scalar::$name(register(&self, at) $(, register(&$arg, at))*))
                }
                _ => $result::from_fn(|lane| $scalar::$name(self.lane(lane) $(, $arg.lane(lane))*)),
            }
        }
    };
}

operations! { F32 float;
    fn neg(a) -> F32 { _mm256_xor_ps(a, _mm256_set1_ps(-0.0)) }
    fn abs(a) -> F32 { magnitude(a) }
    fn add(a, b: F32) -> F32 { _mm256_add_ps(a, b) }
    fn sub(a, b: F32) -> F32 { _mm256_sub_ps(a, b) }
    fn mul(a, b: F32) -> F32 { _mm256_mul_ps(a, b) }
    fn div(a, b: F32) -> F32 { _mm256_div_ps(a, b) }
    fn min(a, b: F32) -> F32 { _mm256_blendv_ps(_mm256_min_ps(a, b), a, keeps_first(a, b, a)) }
    fn max(a, b: F32) -> F32 { _mm256_blendv_ps(_mm256_max_ps(a, b), a, keeps_first(a, b, b)) }
    fn lesser(a, b: F32) -> F32 { _mm256_min_ps(a, b) }
    fn greater(a, b: F32) -> F32 { _mm256_max_ps(a, b) }
    fn eq(a, b: F32) -> Mask { compare::<_CMP_EQ_OQ>(a, b) }
    fn lt(a, b: F32) -> Mask { compare::<_CMP_LT_OQ>(a, b) }
    fn le(a, b: F32) -> Mask { compare::<_CMP_LE_OQ>(a, b) }
    fn is_nan(a) -> Mask { compare::<_CMP_UNORD_Q>(a, a) }
    fn is_inf(a) -> Mask { compare::<_CMP_EQ_OQ>(magnitude(a), _mm256_set1_ps(f32::INFINITY)) }
    fn floor(a) -> F32 { _mm256_floor_ps(a) }
    fn ceil(a) -> F32 { _mm256_ceil_ps(a) }
    fn trunc(a) -> F32 { _mm256_round_ps::<{ _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC }>(a) }
    fn fma(a, b: F32, c: F32) -> F32 { _mm256_fmadd_ps(a, b, c) }
    fn mul_add(a, b: F32, c: F32) -> F32 { _mm256_add_ps(_mm256_mul_ps(a, b), c) }
    fn sqrt(a) -> F32 { _mm256_sqrt_ps(a) }
    fn rsqrt(a) -> F32 { _mm256_div_ps(_mm256_set1_ps(1.0), _mm256_sqrt_ps(a)) }
    fn index(a) -> I32 { saturate_signed(_mm256_floor_ps(_mm256_add_ps(a, _mm256_set1_ps(0.25)))) }
    fn to_bool(a) -> Mask { compare::<_CMP_NEQ_UQ>(a, _mm256_setzero_ps()) }
    fn to_i32(a) -> I32 { saturate_signed(a) }
    fn to_u32(a) -> U32 { saturate_unsigned(a) }
    fn as_i32(a) -> I32 { _mm256_castps_si256(a) }
    fn as_u32(a) -> U32 { _mm256_castps_si256(a) }
    #[inline] fn to_f64(a) -> F64;
}

operations! { F64 double;
    fn neg(a) -> F64 { _mm256_xor_pd(a, _mm256_set1_pd(-0.0)) }
    fn abs(a) -> F64 { _mm256_andnot_pd(_mm256_set1_pd(-0.0), a) }
    fn add(a, b: F64) -> F64 { _mm256_add_pd(a, b) }
    fn sub(a, b: F64) -> F64 { _mm256_sub_pd(a, b) }
    fn mul(a, b: F64) -> F64 { _mm256_mul_pd(a, b) }
    fn div(a, b: F64) -> F64 { _mm256_div_pd(a, b) }
    fn min(a, b: F64) -> F64 { _mm256_blendv_pd(_mm256_min_pd(a, b), a, keeps_first_double(a, b, a)) }
    fn max(a, b: F64) -> F64 { _mm256_blendv_pd(_mm256_max_pd(a, b), a, keeps_first_double(a, b, b)) }
    fn floor(a) -> F64 { _mm256_floor_pd(a) }
    fn ceil(a) -> F64 { _mm256_ceil_pd(a) }
    fn fma(a, b: F64, c: F64) -> F64 { _mm256_fmadd_pd(a, b, c) }
    fn mul_add(a, b: F64, c: F64) -> F64 { _mm256_add_pd(_mm256_mul_pd(a, b), c) }
    fn sqrt(a) -> F64 { _mm256_sqrt_pd(a) }
    #[inline] fn eq(a, b: F64) -> Mask;
    #[inline] fn lt(a, b: F64) -> Mask;
    #[inline] fn le(a, b: F64) -> Mask;
    #[inline] fn to_f32(a) -> F32;
    fn rem(a, b: F64) -> F64;
    fn is_nan(a) -> Mask;
    fn is_inf(a) -> Mask;
    fn pow(a, b: F64) -> F64;
    fn index(a) -> I32;
    fn to_bool(a) -> Mask;
    fn to_i32(a) -> I32;
    fn to_u32(a) -> U32;
}

macro_rules! floating {
    ($ty:ident $scalar:ident: $($name:ident)*) => {
        operations! { $ty $scalar;
            $(fn $name(a) -> $ty;)*
            fn atan2(a, b: $ty) -> $ty;
            fn ldexp(a, b: I32) -> $ty;
            fn exponent(a) -> I32;
        }
    };
}

floating!(F32 float: round asin acos atan sinh cosh tanh);
floating!(F64 double: round asin acos atan sinh cosh tanh trunc rsqrt exp exp2 log log2 log10 sin cos tan);

macro_rules! bitwise {
    ($ty:ident $scalar:ident) => {
        operations! { $ty $scalar;
            fn not(a) -> $ty { not(a) }
            fn and(a, b: $ty) -> $ty { _mm256_and_si256(a, b) }
            fn or(a, b: $ty) -> $ty { _mm256_or_si256(a, b) }
            fn xor(a, b: $ty) -> $ty { _mm256_xor_si256(a, b) }
            fn eq(a, b: $ty) -> Mask { _mm256_cmpeq_epi32(a, b) }
        }
    };
}

macro_rules! integer {
    ($ty:ident $scalar:ident) => {
        bitwise!($ty $scalar);
        operations! { $ty $scalar;
            fn neg(a) -> $ty { _mm256_sub_epi32(_mm256_setzero_si256(), a) }
            fn add(a, b: $ty) -> $ty { _mm256_add_epi32(a, b) }
            fn sub(a, b: $ty) -> $ty { _mm256_sub_epi32(a, b) }
            fn mul(a, b: $ty) -> $ty { _mm256_mullo_epi32(a, b) }
            fn shl(a, b: $ty) -> $ty { _mm256_sllv_epi32(a, shift_count(b)) }
            fn to_bool(a) -> Mask { not(_mm256_cmpeq_epi32(a, _mm256_setzero_si256())) }
            fn as_f32(a) -> F32 { _mm256_castsi256_ps(a) }
            fn count_bits(a) -> $ty;
            #[inline] fn to_f64(a) -> F64;
        }
    };
}

integer!(I32 int);
operations! { I32 int;
    fn abs(a) -> I32 { _mm256_abs_epi32(a) }
    fn div(a, b: I32) -> I32 { divide(a, nonzero(b)) }
    fn rem(a, b: I32) -> I32 { remainder(a, nonzero(b)) }
    fn min(a, b: I32) -> I32 { _mm256_min_epi32(a, b) }
    fn max(a, b: I32) -> I32 { _mm256_max_epi32(a, b) }
    fn shr(a, b: I32) -> I32 { _mm256_srav_epi32(a, shift_count(b)) }
    fn lt(a, b: I32) -> Mask { _mm256_cmpgt_epi32(b, a) }
    fn le(a, b: I32) -> Mask { not(_mm256_cmpgt_epi32(a, b)) }
    fn clamp_index(a, last: I32) -> I32 { _mm256_max_epi32(_mm256_min_epi32(a, last), _mm256_setzero_si256()) }
    fn to_u32(a) -> U32 { a }
    fn to_f32(a) -> F32 { _mm256_cvtepi32_ps(a) }
}

integer!(U32 uint);
operations! { U32 uint;
    fn abs(a) -> U32 { a }
    fn min(a, b: U32) -> U32 { _mm256_min_epu32(a, b) }
    fn max(a, b: U32) -> U32 { _mm256_max_epu32(a, b) }
    fn shr(a, b: U32) -> U32 { _mm256_srlv_epi32(a, shift_count(b)) }
    fn lt(a, b: U32) -> Mask { not(_mm256_cmpeq_epi32(_mm256_max_epu32(a, b), a)) }
    fn le(a, b: U32) -> Mask { _mm256_cmpeq_epi32(_mm256_min_epu32(a, b), a) }
    fn to_i32(a) -> I32 { a }
    #[inline] fn to_f32(a) -> F32;
    fn div(a, b: U32) -> U32;
    fn rem(a, b: U32) -> U32;
    #[inline] fn mul_high(a, b: U32) -> U32;
    fn leading_zeros(a) -> U32;
    fn reverse_bits(a) -> U32;
}

bitwise!(Mask boolean);
operations! { Mask boolean;
    fn to_i32(a) -> I32 { _mm256_srli_epi32::<31>(a) }
    fn to_u32(a) -> U32 { _mm256_srli_epi32::<31>(a) }
    fn to_f32(a) -> F32 { _mm256_and_ps(_mm256_castsi256_ps(a), _mm256_set1_ps(1.0)) }
    fn to_f64(a) -> F64;
}

macro_rules! long {
    ($ty:ident $scalar:ident) => {
        long!($ty $scalar: neg abs not; add sub mul min max and or xor shl shr; eq lt le);
    };
    ($ty:ident $scalar:ident: $($unary:ident)*; $($binary:ident)*; $($comparison:ident)*) => {
        operations! { $ty $scalar;
            $(#[inline] fn $unary(a) -> $ty;)*
            $(#[inline] fn $binary(a, b: $ty) -> $ty;)*
            $(#[inline] fn $comparison(a, b: $ty) -> Mask;)*
            #[inline] fn to_i32(a) -> I32;
            #[inline] fn to_u32(a) -> U32;
            fn div(a, b: $ty) -> $ty;
            fn rem(a, b: $ty) -> $ty;
            fn to_bool(a) -> Mask;
            fn to_f32(a) -> F32;
            fn to_f64(a) -> F64;
        }
    };
}

long!(I64 long);
long!(U64 ulong);

macro_rules! to_longs {
    ($($ty:ident $scalar:ident),*) => {$(
        operations! { $ty $scalar;
            #[inline] fn to_i64(a) -> I64;
            #[inline] fn to_u64(a) -> U64;
        }
    )*};
}

to_longs!(F32 float, F64 double, I32 int, U32 uint, I64 long, U64 ulong, Mask boolean);

/// `a.when(mask, b)` is `a` in the mask's lanes, and `b` in the others.
macro_rules! select {
    ($($ty:ident $($blend:ident)?),*) => {$(
        impl $ty {
            #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
            #[inline]
            pub fn when(self, mask: Mask, other: $ty) -> $ty {
                select!(@body $ty, self, mask, other $(, $blend)?)
            }
        }
    )*};
    (@body $ty:ident, $a:ident, $mask:ident, $b:ident) => {
        $ty::from_fn(|lane| if $mask.lane(lane) { $a.lane(lane) } else { $b.lane(lane) })
    };
    (@body $ty:ident, $a:ident, $mask:ident, $b:ident, $blend:ident) => {
        cfg_select! {
            target_arch = "x86_64" => $ty([$blend($mask.0[0], $a.0[0], $b.0[0]), $blend($mask.0[1], $a.0[1], $b.0[1])]),
            all(target_arch = "aarch64", target_feature = "neon") => {
                from_registers(|at| neon::blend(register(&$mask, at), register(&$a, at), register(&$b, at)))
            }
            _ => select!(@body $ty, $a, $mask, $b),
        }
    };
}

select!(F32 blend_floats, I32 blend_integers, U32 blend_integers, Mask blend_integers, F64, I64, U64);
