//! Values of [`WIDTH`] elements at once, with the IR's operations as methods.
//!
//! On x86-64 they are pairs of AVX2 registers, and their methods can only be called from code that
//! is compiled for AVX2. Elsewhere they are arrays. ARM works on those with NEON, and for any other
//! processor the compiler maps them to what vectors it has.
#![allow(missing_docs, reason = "the IR is their specification")]
#![allow(clippy::should_implement_trait, reason = "an operator cannot ask for a target feature")]

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod memory;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod operations;

use bytemuck::{Pod, Zeroable};

/// Two registers' worth, so that a chain of dependent operations keeps the processor busy.
pub const WIDTH: usize = 16;

/// Compiles functions for the instruction set of the lanes.
macro_rules! for_lanes {
    ($($function:item)*) => {$(
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
        $function
    )*};
}
pub(crate) use for_lanes;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::are_supported;
#[cfg(target_arch = "x86_64")]
use avx2::{Doubles, Floats, Integers};

#[cfg(not(target_arch = "x86_64"))]
pub(crate) use portable::are_supported;
#[cfg(not(target_arch = "x86_64"))]
use portable::{Doubles, Floats, Integers};

#[cfg(not(target_arch = "x86_64"))]
mod portable {
    use super::*;

    pub type Floats = [f32; WIDTH];
    pub type Integers = [u32; WIDTH];
    pub type Doubles = [f64; WIDTH];

    pub fn are_supported() -> bool {
        true
    }

    impl Mask {
        #[inline]
        pub(super) fn bits(self) -> u32 {
            cfg_select! {
                all(target_arch = "aarch64", target_feature = "neon") => {
                    (0..4).fold(0, |bits, at| bits | neon::bits(neon::register(&self, at)) << (4 * at))
                }
                _ => (0..WIDTH).fold(0, |bits, lane| bits | u32::from(self.lane(lane)) << lane),
            }
        }
    }
}

/// A value for each of [`WIDTH`] elements.
pub trait Lanes: Pod {
    type Lane: Copy;

    fn lane(&self, lane: usize) -> Self::Lane;

    fn set_lane(&mut self, lane: usize, value: Self::Lane);

    #[inline(always)]
    fn first(&self) -> Self::Lane {
        self.lane(0)
    }

    #[inline(always)]
    fn from_fn(mut value: impl FnMut(usize) -> Self::Lane) -> Self {
        let (mut lanes, mut lane) = (Self::zeroed(), 0);
        while lane < WIDTH {
            lanes.set_lane(lane, value(lane));
            lane += 1;
        }
        lanes
    }
}

macro_rules! lanes {
    ($($name:ident($registers:ty): $lane:ty as $held:ty, $v:ident => $load:expr, $store:expr;)*) => {$(
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name($registers);

        impl $name {
            #[inline(always)]
            pub const fn splat($v: $lane) -> $name {
                // SAFETY: the sizes agree, and any bits are valid lanes.
                unsafe { std::mem::transmute::<[$held; WIDTH], $name>([$store; WIDTH]) }
            }
        }

        impl Lanes for $name {
            type Lane = $lane;

            #[inline(always)]
            fn lane(&self, lane: usize) -> $lane {
                // SAFETY: as in `splat`. A checked cast would slow debug builds several times over.
                let $v = unsafe { &*(self as *const $name as *const [$held; WIDTH]) }[lane];
                $load
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, $v: $lane) {
                // SAFETY: as in `lane`.
                let lanes = unsafe { &mut *(self as *mut $name as *mut [$held; WIDTH]) };
                lanes[lane] = $store;
            }
        }
    )*};
}

lanes! {
    F32(Floats): f32 as f32, v => v, v;
    F64(Doubles): f64 as f64, v => v, v;
    I32(Integers): i32 as i32, v => v, v;
    U32(Integers): u32 as u32, v => v, v;
    I64([i64; WIDTH]): i64 as i64, v => v, v;
    U64([u64; WIDTH]): u64 as u64, v => v, v;
    Mask(Integers): bool as i32, v => v < 0, -(v as i32);
}

impl I32 {
    for_lanes! {
        /// `first`, and the integers after it.
        #[inline]
        pub fn counting(first: i32) -> I32 {
            let steps = bytemuck::cast([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
            I32::splat(first).add(steps)
        }
    }
}

impl Mask {
    for_lanes! {
        #[inline]
        pub fn any(self) -> bool {
            self.bits() != 0
        }

        #[inline]
        pub fn all(self) -> bool {
            self.bits() == (1 << WIDTH) - 1
        }

        /// The numbers of the lanes that are set, in order.
        #[inline]
        pub fn each(self) -> SetLanes {
            SetLanes(self.bits())
        }
    }
}

pub struct SetLanes(u32);

impl Iterator for SetLanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize % WIDTH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}
