//! Moves words between lanes and memory where they do not lie side by side as lanes do.
//!
//! Each function asks that the addresses that it is given may be read, or written, for as many
//! bytes as it says. Other processors than x86-64 move one lane after another.

cfg_select! {
    target_arch = "x86_64" => { pub(crate) use avx2::*; }
    _ => { pub(crate) use portable::*; }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::super::{Lanes, U32, WIDTH, avx2::*, for_lanes};

    for_lanes! {
        /// Neighbouring integers of one or two bytes, extended with zeros.
        #[inline]
        pub unsafe fn widen<const SIZE: usize>(first: *const u8) -> U32 {
            // SAFETY: each half reads eight of the caller's integers.
            let half = |at: usize| unsafe {
                match SIZE {
                    1 => _mm256_cvtepu8_epi32(_mm_loadl_epi64(first.add(at).cast())),
                    _ => _mm256_cvtepu16_epi32(_mm_loadu_si128(first.add(2 * at).cast())),
                }
            };
            U32([half(0), half(8)])
        }

        /// Stores the low one or two bytes of each lane as neighbours.
        #[inline]
        pub unsafe fn narrow<const SIZE: usize>(first: *mut u8, words: U32) {
            let [low, high] = words.and(U32::splat(if SIZE == 1 { 0xff } else { 0xffff })).0;
            let shorts = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi32(low, high));
            let bytes = _mm_packus_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256::<1>(shorts));
            // SAFETY: either way it writes `SIZE` bytes for each lane.
            unsafe {
                match SIZE {
                    1 => _mm_storeu_si128(first.cast(), bytes),
                    _ => _mm256_storeu_si256(first.cast(), shorts),
                }
            }
        }

        /// The word of each of these numbers.
        #[inline]
        pub unsafe fn gather(base: *const u8, numbers: U32) -> U32 {
            // The instruction's offsets are signed, so they are counted from the middle of their range.
            let (middle, [low, high]) = (base.wrapping_add(4 << 31).cast(), numbers.xor(U32::splat(1 << 31)).0);
            // SAFETY: it reads the caller's words.
            unsafe { U32([_mm256_i32gather_epi32::<4>(middle, low), _mm256_i32gather_epi32::<4>(middle, high)]) }
        }

        /// Two words from the address of each lane.
        #[inline]
        pub unsafe fn pairs(address: impl Fn(usize) -> *const u8) -> [U32; 2] {
            // SAFETY: it reads the caller's words.
            let pair = |lane: usize| unsafe { address(lane).cast::<f64>().read_unaligned() };
            let four = |at: usize| _mm256_castpd_ps(_mm256_setr_pd(pair(at), pair(at + 1), pair(at + 4), pair(at + 5)));
            let (low, high) = (unzip(four(0), four(2)), unzip(four(8), four(10)));
            [U32([low[0], high[0]]), U32([low[1], high[1]])]
        }

        /// Four words from the address of each lane.
        #[inline]
        pub unsafe fn quads(address: impl Fn(usize) -> *const u8) -> [U32; 4] {
            // SAFETY: it reads the caller's words.
            let two = |at: usize| unsafe { _mm256_loadu2_m128(address(at + 4).cast(), address(at).cast()) };
            let (low, high) = (transpose([two(0), two(1), two(2), two(3)]), transpose([two(8), two(9), two(10), two(11)]));
            [U32([low[0], high[0]]), U32([low[1], high[1]]), U32([low[2], high[2]]), U32([low[3], high[3]])]
        }

        /// As [`gather`], for numbers that only rise by one or stay, but for a wrap from the last to zero.
        /// The words are in a row, which must have every word up to `last`.
        #[inline]
        pub unsafe fn gather_close(row: *const u8, numbers: U32, last: u32) -> U32 {
            if last < 7 || numbers.first() > numbers.lane(WIDTH - 1) {
                // SAFETY: the caller's promise.
                return unsafe { gather(row, numbers) };
            }
            let half = |at: usize| {
                let start = numbers.lane(8 * at).min(last - 7);
                // SAFETY: the eight words from there on are in the row.
                let words = unsafe { _mm256_loadu_si256(row.add(4 * start as usize).cast()) };
                _mm256_permutevar8x32_epi32(words, _mm256_sub_epi32(numbers.0[at], _mm256_set1_epi32(start as i32)))
            };
            U32([half(0), half(1)])
        }

        /// The two words of the first lane, then those of the second, and so on.
        #[inline]
        pub fn zip([a, b]: [U32; 2]) -> [U32; 2] {
            let half = |at: usize| {
                let (low, high) = (_mm256_unpacklo_epi32(a.0[at], b.0[at]), _mm256_unpackhi_epi32(a.0[at], b.0[at]));
                U32([_mm256_permute2x128_si256::<0x20>(low, high), _mm256_permute2x128_si256::<0x31>(low, high)])
            };
            [half(0), half(1)]
        }

        /// The four words of each lane.
        #[inline]
        pub fn zip_quads([a, b, c, d]: [U32; 4]) -> [[u32; 4]; WIDTH] {
            let ([ac_low, ac_high], [bd_low, bd_high]) = (zip([a, c]), zip([b, d]));
            bytemuck::cast([zip([ac_low, bd_low]), zip([ac_high, bd_high])])
        }

        /// The even words and the odd ones, within each half of the registers.
        #[inline]
        fn unzip(a: __m256, b: __m256) -> [__m256i; 2] {
            let (even, odd) = (_mm256_shuffle_ps::<0b10_00_10_00>(a, b), _mm256_shuffle_ps::<0b11_01_11_01>(a, b));
            [_mm256_castps_si256(even), _mm256_castps_si256(odd)]
        }

        /// Of the four by four words in each half of the registers.
        #[inline]
        fn transpose([a, b, c, d]: [__m256; 4]) -> [__m256i; 4] {
            let ([ab_even, ab_odd], [cd_even, cd_odd]) = (unzip(a, b), unzip(c, d));
            let [first, third] = unzip(_mm256_castsi256_ps(ab_even), _mm256_castsi256_ps(cd_even));
            let [second, fourth] = unzip(_mm256_castsi256_ps(ab_odd), _mm256_castsi256_ps(cd_odd));
            [first, second, third, fourth]
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod portable {
    use super::super::{Lanes, U32, WIDTH};

    #[inline]
    pub unsafe fn widen<const SIZE: usize>(first: *const u8) -> U32 {
        // SAFETY: it reads the caller's integers.
        U32::from_fn(|lane| unsafe {
            match SIZE {
                1 => first.add(lane).read().into(),
                _ => first.cast::<u16>().add(lane).read_unaligned().into(),
            }
        })
    }

    #[inline]
    pub unsafe fn narrow<const SIZE: usize>(first: *mut u8, words: U32) {
        for lane in 0..WIDTH {
            // SAFETY: it writes `SIZE` bytes for each lane.
            unsafe {
                match SIZE {
                    1 => first.add(lane).write(words.lane(lane) as u8),
                    _ => first.cast::<u16>().add(lane).write_unaligned(words.lane(lane) as u16),
                }
            }
        }
    }

    #[inline]
    pub unsafe fn gather(base: *const u8, numbers: U32) -> U32 {
        // SAFETY: it reads the caller's words.
        unsafe { words::<1>(|lane| base.add(4 * numbers.lane(lane) as usize))[0] }
    }

    #[inline]
    pub unsafe fn pairs(address: impl Fn(usize) -> *const u8) -> [U32; 2] {
        // SAFETY: the caller's promise.
        unsafe { words(address) }
    }

    #[inline]
    pub unsafe fn quads(address: impl Fn(usize) -> *const u8) -> [U32; 4] {
        // SAFETY: the caller's promise.
        unsafe { words(address) }
    }

    #[inline]
    pub unsafe fn gather_close(row: *const u8, numbers: U32, _last: u32) -> U32 {
        // SAFETY: the caller's promise.
        unsafe { gather(row, numbers) }
    }

    #[inline]
    pub fn zip(words: [U32; 2]) -> [U32; 2] {
        let pair = |lane| words.map(|word| word.lane(lane));
        bytemuck::cast(std::array::from_fn::<_, WIDTH, _>(pair))
    }

    #[inline]
    pub fn zip_quads(words: [U32; 4]) -> [[u32; 4]; WIDTH] {
        std::array::from_fn(|lane| words.map(|word| word.lane(lane)))
    }

    #[inline]
    unsafe fn words<const COUNT: usize>(address: impl Fn(usize) -> *const u8) -> [U32; COUNT] {
        // SAFETY: it reads `COUNT` of the caller's words at each address.
        let word = |lane, nth| unsafe { address(lane).cast::<u32>().add(nth).read_unaligned() };
        std::array::from_fn(|nth| U32::from_fn(|lane| word(lane, nth)))
    }
}
