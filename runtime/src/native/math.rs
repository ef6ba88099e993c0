//! Common `float` functions in a form that SIMD lanes can share with single elements.
//!
//! Each is a series with no branches, summed in `f64` to about 1e-11, so its result is nearly
//! always the correctly rounded one. Operands outside a series' range go to the platform's library.
#![allow(missing_docs, reason = "the IR is their specification")]
#![allow(clippy::should_implement_trait, reason = "an operator cannot ask for a target feature")]

use super::lanes::{F32, Lanes, Mask, for_lanes};
use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, LOG10_2, PI};
use std::hint::black_box;

/// A polynomial in `$x`, lowest power first. Its terms are summed in pairs, as Estrin does, since
/// one long chain of products would leave the processor waiting.
macro_rules! polynomial {
    ($x:ident; $($terms:expr),+) => { polynomial!(@pairs $x [] $($terms),+) };
    (@pairs $x:ident [$($done:expr),*] $low:expr, $high:expr $(, $rest:expr)*) => {
        polynomial!(@pairs $x [$($done,)* $low + $high * $x] $($rest),*)
    };
    (@pairs $x:ident [$only:expr]) => { $only };
    (@pairs $x:ident [$($done:expr),+] $($last:expr)?) => {{
        let square = $x * $x;
        polynomial!(square; $($done),+ $(, $last)?)
    }};
}

/// Adding this to a small number rounds it to a whole one, which the low bits of the sum then hold.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// 2 to a power below 1,000 in magnitude.
#[inline(always)]
fn power_of_two(power: f64) -> f64 {
    let whole = power + ROUNDER;
    let x = (power - (whole - ROUNDER)) * LN_2;
    let series = polynomial!(x; 1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0,
        1.0 / 5040.0, 1.0 / 40320.0, 1.0 / 362880.0);
    f64::from_bits(series.to_bits().wrapping_add(whole.to_bits() << 52))
}

/// The power is held where a `float` has long since become zero or infinite.
#[inline(always)]
fn saturating_power_of_two(power: f64) -> f64 {
    let power = if power < 200.0 { power } else { 200.0 };
    power_of_two(if power > -200.0 { power } else { -200.0 })
}

/// Of a positive, finite `float`.
#[inline(always)]
fn binary_log(x: f32) -> f64 {
    // The mantissa is taken between the square roots of a half and of two.
    let (bits, one) = ((x as f64).to_bits(), 1f64.to_bits());
    let biased = bits.wrapping_add(one - FRAC_1_SQRT_2.to_bits()) >> 52;
    let mantissa = f64::from_bits(bits.wrapping_sub(biased << 52).wrapping_add(one));
    let exponent = f64::from_bits(ROUNDER.to_bits() + biased) - (ROUNDER + 1023.0);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let square = s * s;
    let series = polynomial!(square; 1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0, 1.0 / 9.0, 1.0 / 11.0, 1.0 / 13.0);
    exponent + s * (2.0 * LOG2_E) * series
}

/// The sine of `x + half_turns * PI`, for `x` below a million in magnitude.
#[inline(always)]
fn sine(x: f32, half_turns: f64) -> f64 {
    // The first part of pi is short enough for its products to be exact.
    const HIGH: f64 = f64::from_bits(PI.to_bits() >> 22 << 22);
    const LOW: f64 = (PI - HIGH) + 1.2246467991473532e-16;
    let whole = (x as f64 * FRAC_1_PI + half_turns) + ROUNDER;
    let turns = (whole - ROUNDER) - half_turns;
    let x = (x as f64 - turns * HIGH) - turns * LOW;
    let square = x * x;
    let series = polynomial!(square; 1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362880.0,
        -1.0 / 39916800.0, 1.0 / 6227020800.0, -1.0 / 1307674368000.0);
    f64::from_bits((x * series).to_bits() ^ (whole.to_bits() << 63))
}

/// Exact while the quotient is below 2^24, since a double holds every step.
#[inline(always)]
fn remainder(a: f32, b: f32) -> f64 {
    let (x, y) = (a.abs() as f64, b.abs() as f64);
    let rest = x - ((x / y + ROUNDER) - ROUNDER) * y;
    (if rest < 0.0 { rest + y } else { rest }).copysign(a as f64)
}

#[inline(always)]
fn is_positive(x: f32) -> bool {
    (x > 0.0) & (x < f32::INFINITY)
}

for_lanes! {
    #[cold]
    #[inline(never)]
    fn replace(mut results: F32, lanes: Mask, result: &dyn Fn(usize) -> f32) -> F32 {
        lanes.each().for_each(|lane| results.set_lane(lane, result(lane)));
        results
    }
}

macro_rules! functions {
    ($($name:ident($a:ident $(, $b:ident)?) if $fits:expr => $series:expr, else $library:expr;)*) => {
        $(
        // Inlined, so that rustc computes it where the operands are constants.
        #[inline]
        pub fn $name($a: f32 $(, $b: f32)?) -> f32 {
            if $fits { ($series) as f32 } else { $library }
        })*

        impl F32 {$(
            for_lanes! {
                #[inline(never)]
                pub fn $name(self $(, $b: F32)?) -> F32 {
                    let fits = Mask::from_fn(|lane| {
                        let $a = self.lane(lane);
                        $(let $b = $b.lane(lane);)?
                        $fits
                    });
                    let results = F32::from_fn(|lane| {
                        let $a = self.lane(lane);
                        $(let $b = $b.lane(lane);)?
                        ($series) as f32
                    });
                    // The selection joins the results in whole registers, which the caller can load at once.
                    let results = results.when(fits, self);
                    if fits.all() { results } else { replace(results, fits.not(), &|lane| $name(self.lane(lane) $(, $b.lane(lane))?)) }
                }
            }
        )*}
    };
}

functions! {
    exp(x) if !x.is_nan() => saturating_power_of_two(x as f64 * LOG2_E), else x;
    exp2(x) if !x.is_nan() => saturating_power_of_two(x as f64), else x;
    log(x) if is_positive(x) => binary_log(x) * LN_2, else x.ln();
    log2(x) if is_positive(x) => binary_log(x), else x.log2();
    log10(x) if is_positive(x) => binary_log(x) * LOG10_2, else x.log10();
    // The library's operands are hidden, or rustc would make `pow(x, -1)` a quotient, which rounds differently.
    pow(x, y) if is_positive(x) & y.is_finite() => saturating_power_of_two(binary_log(x) * y as f64), else black_box(x).powf(black_box(y));
    sin(x) if x.abs() < 1e6 => sine(x, 0.0), else x.sin();
    cos(x) if x.abs() < 1e6 => sine(x, 0.5), else x.cos();
    tan(x) if x.abs() < 1e6 => sine(x, 0.0) / sine(x, 0.5), else x.tan();
    rem(x, y) if (x.abs() < y.abs() * 16777216.0) & y.is_finite() => remainder(x, y), else x % y;
}
