//! The registers of x86-64, and the steps that AVX2 has no one instruction for.

use super::{Mask, for_lanes};
pub(super) use std::arch::x86_64::*;

pub(super) type Floats = [__m256; 2];
pub(super) type Integers = [__m256i; 2];
pub(super) type Doubles = [__m256d; 4];

#[inline]
pub fn are_supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

impl Mask {
    for_lanes! {
        /// A bit for each lane.
        #[inline]
        pub(super) fn bits(self) -> u32 {
            let [low, high] = self.0;
            (_mm256_movemask_ps(_mm256_castsi256_ps(low)) | _mm256_movemask_ps(_mm256_castsi256_ps(high)) << 8) as u32
        }
    }
}

for_lanes! {
    #[inline]
    pub(super) fn not(a: __m256i) -> __m256i {
        _mm256_xor_si256(a, _mm256_set1_epi32(-1))
    }

    #[inline]
    pub(super) fn magnitude(a: __m256) -> __m256 {
        _mm256_andnot_ps(_mm256_set1_ps(-0.0), a)
    }

    #[inline]
    pub(super) fn compare<const RELATION: i32>(a: __m256, b: __m256) -> __m256i {
        _mm256_castps_si256(_mm256_cmp_ps::<RELATION>(a, b))
    }

    /// The instructions for a minimum and a maximum give `b` for a NaN and for a tie. The sign bit of
    /// this says where that is wrong: `b` is NaN, or the two are equal and `tie_breaker` is negative.
    #[inline]
    pub(super) fn keeps_first(a: __m256, b: __m256, tie_breaker: __m256) -> __m256 {
        let tie = _mm256_and_ps(_mm256_cmp_ps::<_CMP_EQ_OQ>(a, b), tie_breaker);
        _mm256_or_ps(_mm256_cmp_ps::<_CMP_UNORD_Q>(b, b), tie)
    }

    #[inline]
    pub(super) fn keeps_first_double(a: __m256d, b: __m256d, tie_breaker: __m256d) -> __m256d {
        let tie = _mm256_and_pd(_mm256_cmp_pd::<_CMP_EQ_OQ>(a, b), tie_breaker);
        _mm256_or_pd(_mm256_cmp_pd::<_CMP_UNORD_Q>(b, b), tie)
    }

    #[inline]
    pub(super) fn blend_floats(mask: __m256i, a: __m256, b: __m256) -> __m256 {
        _mm256_blendv_ps(b, a, _mm256_castsi256_ps(mask))
    }

    #[inline]
    pub(super) fn blend_integers(mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
        _mm256_castps_si256(blend_floats(mask, _mm256_castsi256_ps(a), _mm256_castsi256_ps(b)))
    }

    #[inline]
    pub(super) fn shift_count(a: __m256i) -> __m256i {
        _mm256_and_si256(a, _mm256_set1_epi32(31))
    }

    /// The instruction gives `INT_MIN` for whatever does not fit, which is right only below the range.
    #[inline]
    pub(super) fn saturate_signed(a: __m256) -> __m256i {
        let is_large = compare::<_CMP_GE_OQ>(a, _mm256_set1_ps(2147483648.0));
        _mm256_and_si256(_mm256_xor_si256(_mm256_cvttps_epi32(a), is_large), compare::<_CMP_ORD_Q>(a, a))
    }

    /// From 2^31 on, the signed conversion gives the top bit, and a second one the rest.
    #[inline]
    pub(super) fn saturate_unsigned(a: __m256) -> __m256i {
        let (zero, half) = (_mm256_setzero_ps(), _mm256_set1_ps(2147483648.0));
        let a = _mm256_max_ps(a, zero);
        let rest = saturate_signed(_mm256_max_ps(_mm256_sub_ps(a, half), zero));
        _mm256_or_si256(_mm256_cvttps_epi32(a), rest)
    }

    /// Dividing by one gives what dividing by zero is to give.
    #[inline]
    pub(super) fn nonzero(a: __m256i) -> __m256i {
        _mm256_sub_epi32(a, _mm256_cmpeq_epi32(a, _mm256_setzero_si256()))
    }

    /// An index that wraps round an edge is less than twice the extent, and needs no division.
    #[inline]
    pub(super) fn remainder(a: __m256i, b: __m256i) -> __m256i {
        let reduced = _mm256_min_epu32(a, _mm256_sub_epi32(a, b));
        let is_done = _mm256_andnot_si256(reduced, _mm256_cmpgt_epi32(b, reduced));
        if _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_andnot_si256(a, is_done))) == 0xff {
            return reduced;
        }
        _mm256_sub_epi32(a, _mm256_mullo_epi32(divide(a, b), b))
    }

    /// Doubles divide 32-bit integers exactly, and `INT_MIN / -1` comes back as `INT_MIN`.
    #[inline]
    pub(super) fn divide(a: __m256i, b: __m256i) -> __m256i {
        let half = |a, b| _mm256_cvttpd_epi32(_mm256_div_pd(_mm256_cvtepi32_pd(a), _mm256_cvtepi32_pd(b)));
        let high = half(_mm256_extracti128_si256::<1>(a), _mm256_extracti128_si256::<1>(b));
        _mm256_set_m128i(high, half(_mm256_castsi256_si128(a), _mm256_castsi256_si128(b)))
    }
}
