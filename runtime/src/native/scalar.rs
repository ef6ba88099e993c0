//! The IR's operations on one element, in a module for each type. Each is named after its `Op`.
#![allow(missing_docs, reason = "the IR is their specification")]

/// Functions of one line, inlined in debug builds too.
macro_rules! define {
    ($($name:ident($($arg:ident: $ty:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub fn $name($($arg: $ty),*) -> $result {
            $body
        }
    )*};
}

macro_rules! number {
    ($ty:ty) => {
        define! {
            eq(a: $ty, b: $ty) -> bool = a == b;
            lt(a: $ty, b: $ty) -> bool = a < b;
            le(a: $ty, b: $ty) -> bool = a <= b;
            to_bool(a: $ty) -> bool = a != 0 as $ty;
            to_i32(a: $ty) -> i32 = a as i32;
            to_u32(a: $ty) -> u32 = a as u32;
            to_i64(a: $ty) -> i64 = a as i64;
            to_u64(a: $ty) -> u64 = a as u64;
            to_f32(a: $ty) -> f32 = a as f32;
            to_f64(a: $ty) -> f64 = a as f64;
        }
    };
}

macro_rules! integer {
    ($ty:ty) => {
        number!($ty);
        define! {
            neg(a: $ty) -> $ty = a.wrapping_neg();
            abs(a: $ty) -> $ty = a.abs_diff(0) as $ty;
            add(a: $ty, b: $ty) -> $ty = a.wrapping_add(b);
            sub(a: $ty, b: $ty) -> $ty = a.wrapping_sub(b);
            mul(a: $ty, b: $ty) -> $ty = a.wrapping_mul(b);
            div(a: $ty, b: $ty) -> $ty = a.checked_div(b).unwrap_or(a);
            rem(a: $ty, b: $ty) -> $ty = a.checked_rem(b).unwrap_or(0);
            min(a: $ty, b: $ty) -> $ty = if a < b { a } else { b };
            max(a: $ty, b: $ty) -> $ty = if a > b { a } else { b };
            not(a: $ty) -> $ty = !a;
            and(a: $ty, b: $ty) -> $ty = a & b;
            or(a: $ty, b: $ty) -> $ty = a | b;
            xor(a: $ty, b: $ty) -> $ty = a ^ b;
            shl(a: $ty, b: $ty) -> $ty = a.wrapping_shl(b as u32);
            shr(a: $ty, b: $ty) -> $ty = a.wrapping_shr(b as u32);
        }
    };
}

macro_rules! word {
    ($ty:ty) => {
        integer!($ty);
        define! {
            count_bits(a: $ty) -> $ty = a.count_ones() as $ty;
            as_f32(a: $ty) -> f32 = f32::from_bits(a as u32);
        }
    };
}

/// Those that the standard library has under another name, or the same.
macro_rules! standard {
    ($ty:ty: $($name:ident $method:ident),*) => {
        define! { $($name(a: $ty) -> $ty = a.$method();)* }
    };
}

macro_rules! floating {
    ($ty:ty) => {
        use brook_kernel::ir::{Const, Op};

        #[cold]
        #[inline(always)]
        fn number_of(a: $ty, b: $ty) -> $ty {
            if b.is_nan() { a } else { b }
        }

        number!($ty);
        standard!($ty: abs abs, ceil ceil, trunc trunc, sqrt sqrt);
        standard!($ty: asin asin, acos acos, atan atan, sinh sinh, cosh cosh, tanh tanh);
        define! {
            neg(a: $ty) -> $ty = -a;
            add(a: $ty, b: $ty) -> $ty = a + b;
            sub(a: $ty, b: $ty) -> $ty = a - b;
            mul(a: $ty, b: $ty) -> $ty = a * b;
            div(a: $ty, b: $ty) -> $ty = a / b;
            // The standard ones may choose either of two zeros. Each of these choices is one
            // instruction, and only a NaN takes a branch.
            min(a: $ty, b: $ty) -> $ty = {
                let [one, other] = [if a < b { a } else { b }, if b < a { b } else { a }];
                if a.is_nan() | b.is_nan() { number_of(a, b) } else { <$ty>::from_bits(one.to_bits() | other.to_bits()) }
            };
            max(a: $ty, b: $ty) -> $ty = {
                let [one, other] = [if a > b { a } else { b }, if b > a { b } else { a }];
                if a.is_nan() | b.is_nan() { number_of(a, b) } else { <$ty>::from_bits(one.to_bits() & other.to_bits()) }
            };
            // MinGW's own takes the number just below a half up.
            round(a: $ty) -> $ty = (a + <$ty>::next_down(0.5).copysign(a)).trunc();
            is_nan(a: $ty) -> bool = a.is_nan();
            is_inf(a: $ty) -> bool = a.is_infinite();
            fma(a: $ty, b: $ty, c: $ty) -> $ty = a.mul_add(b, c);
            mul_add(a: $ty, b: $ty, c: $ty) -> $ty = a * b + c;
            rsqrt(a: $ty) -> $ty = 1.0 / a.sqrt();
            atan2(a: $ty, b: $ty) -> $ty = a.atan2(b);
            ldexp(a: $ty, b: i32) -> $ty = Const::apply(Op::Ldexp, &[a.into(), b.into()]).number() as $ty;
            exponent(a: $ty) -> i32 = Const::apply(Op::Exponent, &[a.into()]).word() as i32;
            // The standard `floor` is a call on x86-64 as it is compiled by default.
            floor(a: $ty) -> $ty = {
                // From here on every float is whole, so adding this rounds.
                const WHOLE: $ty = 1.0 / <$ty>::EPSILON;
                let nearest = (a.abs() + WHOLE - WHOLE).copysign(a);
                let below = nearest - if nearest > a { 1.0 } else { 0.0 };
                if a.abs() < WHOLE { below } else { a }
            };
            index(a: $ty) -> i32 = {
                let whole = (a + 0.25) as i32;
                whole.saturating_sub((whole as $ty > a + 0.25) as i32)
            };
        }
    };
}

pub mod float {
    pub use super::super::math::{cos, exp, exp2, log, log2, log10, pow, rem, sin, tan};

    floating!(f32);
    define! {
        lesser(a: f32, b: f32) -> f32 = if a < b { a } else { b };
        greater(a: f32, b: f32) -> f32 = if a > b { a } else { b };
        as_i32(a: f32) -> i32 = a.to_bits() as i32;
        as_u32(a: f32) -> u32 = a.to_bits();
    }
}

pub mod double {
    floating!(f64);
    standard!(f64: exp exp, exp2 exp2, log ln, log2 log2, log10 log10, sin sin, cos cos, tan tan);
    define! {
        // The operands are hidden as those of the `float` function are.
        pow(a: f64, b: f64) -> f64 = std::hint::black_box(a).powf(std::hint::black_box(b));
        rem(a: f64, b: f64) -> f64 = a % b;
    }
}

pub mod int {
    word!(i32);
    define! {
        clamp_index(a: i32, last: i32) -> i32 = max(min(a, last), 0);
        item(index: i32, len: usize) -> usize = clamp_index(index, len as i32 - 1) as usize;
    }
}

pub mod uint {
    word!(u32);
    define! {
        mul_high(a: u32, b: u32) -> u32 = ((a as u64 * b as u64) >> 32) as u32;
        leading_zeros(a: u32) -> u32 = a.leading_zeros();
        reverse_bits(a: u32) -> u32 = a.reverse_bits();
    }
}

pub mod long {
    integer!(i64);
}

pub mod ulong {
    integer!(u64);
}

pub mod boolean {
    define! {
        not(a: bool) -> bool = !a;
        and(a: bool, b: bool) -> bool = a & b;
        or(a: bool, b: bool) -> bool = a | b;
        xor(a: bool, b: bool) -> bool = a ^ b;
        eq(a: bool, b: bool) -> bool = a == b;
        to_i32(a: bool) -> i32 = a as i32;
        to_u32(a: bool) -> u32 = a as u32;
        to_i64(a: bool) -> i64 = a as i64;
        to_u64(a: bool) -> u64 = a as u64;
        to_f32(a: bool) -> f32 = a as u8 as f32;
        to_f64(a: bool) -> f64 = a as u8 as f64;
    }
}
