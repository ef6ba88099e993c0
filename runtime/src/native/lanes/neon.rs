//! The operations on one register of 64-bit ARM. There is one for each that AVX2 has code for.

use super::Lanes;
use bytemuck::Pod;
use std::arch::aarch64::*;

const REGISTER_BYTES: usize = 16;

/// One of the registers that some lanes fill.
#[inline(always)]
pub(super) fn register<R: Pod>(lanes: &impl Lanes, at: usize) -> R {
    bytemuck::pod_read_unaligned(
        &bytemuck::bytes_of(lanes)[at * REGISTER_BYTES..][..REGISTER_BYTES],
    )
}

#[inline(always)]
pub(super) fn from_registers<L: Lanes, R: Pod>(register: impl Fn(usize) -> R) -> L {
    let mut lanes = L::zeroed();
    for (at, bytes) in
        bytemuck::bytes_of_mut(&mut lanes).chunks_exact_mut(REGISTER_BYTES).enumerate()
    {
        bytes.copy_from_slice(bytemuck::bytes_of(&register(at)));
    }
    lanes
}

/// Defines functions whose parameters all have the first type.
macro_rules! define {
    ($ty:ty; $($($name:ident($($argument:ident),*) = $body:expr),+ => $result:ty;)*) => {$($(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "some need no instruction")]
        pub fn $name($($argument: $ty),*) -> $result {
            // SAFETY: this module is compiled only for targets with NEON.
            unsafe { $body }
        }
    )+)*};
}

define! { uint32x4_t;
    blend(mask, a, b) = vbslq_u32(mask, a, b) => uint32x4_t;
    shift_count(a) = vreinterpretq_s32_u32(vandq_u32(a, vdupq_n_u32(31))) => int32x4_t;
    bits(mask) = vaddvq_u32(vandq_u32(mask, bytemuck::cast([1u32, 2, 4, 8]))) => u32;
}

pub(super) mod float {
    use super::*;

    // The instructions for a minimum and a maximum would pass over only a quiet NaN.
    define! { float32x4_t;
        neg(a) = vnegq_f32(a), abs(a) = vabsq_f32(a), sqrt(a) = vsqrtq_f32(a),
        add(a, b) = vaddq_f32(a, b), sub(a, b) = vsubq_f32(a, b),
        mul(a, b) = vmulq_f32(a, b), div(a, b) = vdivq_f32(a, b),
        min(a, b) = vminnmq_f32(number_or(a, b), number_or(b, a)),
        max(a, b) = vmaxnmq_f32(number_or(a, b), number_or(b, a)),
        number_or(a, b) = vbslq_f32(eq(a, a), a, b),
        lesser(a, b) = vbslq_f32(lt(a, b), a, b), greater(a, b) = vbslq_f32(lt(b, a), a, b),
        floor(a) = vrndmq_f32(a), ceil(a) = vrndpq_f32(a), trunc(a) = vrndq_f32(a),
        fma(a, b, c) = vfmaq_f32(c, a, b), mul_add(a, b, c) = add(mul(a, b), c),
        rsqrt(a) = div(vdupq_n_f32(1.0), sqrt(a)) => float32x4_t;
        eq(a, b) = vceqq_f32(a, b), lt(a, b) = vcltq_f32(a, b), le(a, b) = vcleq_f32(a, b),
        is_nan(a) = vmvnq_u32(eq(a, a)), is_inf(a) = eq(abs(a), vdupq_n_f32(f32::INFINITY)),
        to_bool(a) = vmvnq_u32(vceqzq_f32(a)), to_u32(a) = vcvtq_u32_f32(a) => uint32x4_t;
        to_i32(a) = vcvtq_s32_f32(a), index(a) = vcvtmq_s32_f32(add(a, vdupq_n_f32(0.25))) => int32x4_t;
        as_i32(a) = a, as_u32(a) = a => float32x4_t;
    }
}

pub(super) mod double {
    use super::*;

    define! { float64x2_t;
        neg(a) = vnegq_f64(a), abs(a) = vabsq_f64(a), sqrt(a) = vsqrtq_f64(a),
        add(a, b) = vaddq_f64(a, b), sub(a, b) = vsubq_f64(a, b),
        mul(a, b) = vmulq_f64(a, b), div(a, b) = vdivq_f64(a, b),
        min(a, b) = vminnmq_f64(number_or(a, b), number_or(b, a)),
        max(a, b) = vmaxnmq_f64(number_or(a, b), number_or(b, a)),
        number_or(a, b) = vbslq_f64(vceqq_f64(a, a), a, b),
        floor(a) = vrndmq_f64(a), ceil(a) = vrndpq_f64(a),
        fma(a, b, c) = vfmaq_f64(c, a, b), mul_add(a, b, c) = add(mul(a, b), c) => float64x2_t;
    }
}

/// Those that look only at bits.
mod bitwise {
    use super::*;

    define! { uint32x4_t;
        not(a) = vmvnq_u32(a), eq(a, b) = vceqq_u32(a, b),
        and(a, b) = vandq_u32(a, b), or(a, b) = vorrq_u32(a, b), xor(a, b) = veorq_u32(a, b) => uint32x4_t;
    }
}

/// Those that are the same for either sign.
mod integer {
    pub use super::bitwise::*;
    use super::*;

    define! { uint32x4_t;
        neg(a) = sub(vdupq_n_u32(0), a), add(a, b) = vaddq_u32(a, b), sub(a, b) = vsubq_u32(a, b),
        mul(a, b) = vmulq_u32(a, b), shl(a, b) = vshlq_u32(a, shift_count(b)),
        to_bool(a) = vtstq_u32(a, a), as_f32(a) = a => uint32x4_t;
    }
}

pub(super) mod int {
    pub use super::integer::*;
    use super::*;
    use crate::native::scalar::int as scalar;

    /// NEON cannot divide integers.
    #[inline(always)]
    fn by_lane(operation: impl Fn(i32, i32) -> i32, a: int32x4_t, b: int32x4_t) -> int32x4_t {
        let [a, b]: [[i32; 4]; 2] = bytemuck::cast([a, b]);
        bytemuck::cast([0, 1, 2, 3].map(|lane| operation(a[lane], b[lane])))
    }

    define! { int32x4_t;
        abs(a) = vabsq_s32(a), min(a, b) = vminq_s32(a, b), max(a, b) = vmaxq_s32(a, b),
        div(a, b) = by_lane(scalar::div, a, b), rem(a, b) = by_lane(scalar::rem, a, b),
        shr(a, b) = vshlq_s32(a, vnegq_s32(shift_count(vreinterpretq_u32_s32(b)))),
        clamp_index(a, last) = max(min(a, last), vdupq_n_s32(0)), to_u32(a) = a => int32x4_t;
        lt(a, b) = vcltq_s32(a, b), le(a, b) = vcleq_s32(a, b) => uint32x4_t;
        to_f32(a) = vcvtq_f32_s32(a) => float32x4_t;
    }
}

pub(super) mod uint {
    pub use super::integer::*;
    use super::*;

    define! { uint32x4_t;
        abs(a) = a, min(a, b) = vminq_u32(a, b), max(a, b) = vmaxq_u32(a, b),
        shr(a, b) = vshlq_u32(a, vnegq_s32(shift_count(b))),
        lt(a, b) = vcltq_u32(a, b), le(a, b) = vcleq_u32(a, b), to_i32(a) = a => uint32x4_t;
    }
}

pub(super) mod boolean {
    pub use super::bitwise::*;
    use super::*;

    define! { uint32x4_t;
        to_i32(a) = to_u32(a), to_u32(a) = vshrq_n_u32::<31>(a),
        to_f32(a) = and(a, vdupq_n_u32(1f32.to_bits())) => uint32x4_t;
    }
}
