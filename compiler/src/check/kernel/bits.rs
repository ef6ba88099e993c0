//! The intrinsics on bits. The IR has them for a `uint`, and those for other integers are made of these.

use brook_kernel::ir::{Const, Op, Ty, Value};

use super::code::Code;

/// The low and the high word of a 64-bit integer.
pub fn words(c: &mut Code, x: Value) -> [Value; 2] {
    let x = c.convert(x, Ty::U64);
    let high = c.shr(x, 32u64);
    [x, high].map(|word| c.convert(word, Ty::U32))
}

/// Applies an operation of the IR to an integer of 32 bits.
fn on_word(c: &mut Code, op: Op, word: Value, result: Ty) -> Value {
    let word = c.convert(word, Ty::U32);
    let value = c.op(op, &[word]);
    c.convert(value, result)
}

pub fn count(c: &mut Code, x: Value) -> Value {
    if !c.ty(x).is_long() {
        return c.op(Op::CountBits, &[x]);
    }
    let [low, high] = words(c, x).map(|word| on_word(c, Op::CountBits, word, Ty::I32));
    c.add(low, high)
}

pub fn leading_zeros(c: &mut Code, x: Value) -> Value {
    if !c.ty(x).is_long() {
        return on_word(c, Op::LeadingZeros, x, Ty::I32);
    }
    let [low, high] = words(c, x).map(|word| leading_zeros(c, word));
    let (goes_on, both) = (c.eq(high, 32), c.add(low, 32));
    c.select(goes_on, both, high)
}

/// They are the bits that are set in `~x & (x - 1)`.
pub fn trailing_zeros(c: &mut Code, x: Value) -> Value {
    let one = Const::wrapped(c.ty(x), 1);
    let (clear, below) = (c.not(x), c.sub(x, one));
    let zeros = c.and(clear, below);
    let zeros = count(c, zeros);
    c.convert(zeros, Ty::I32)
}

pub fn reverse(c: &mut Code, x: Value) -> Value {
    let ty = c.ty(x);
    if !ty.is_long() {
        return on_word(c, Op::ReverseBits, x, ty);
    }
    let [high, low] = words(c, x).map(|word| on_word(c, Op::ReverseBits, word, Ty::U64));
    let high = c.shl(high, 32u64);
    let whole = c.or(high, low);
    c.convert(whole, ty)
}

pub fn high_product(c: &mut Code, a: Value, b: Value) -> Value {
    match c.ty(a) {
        Ty::U32 => c.op(Op::MulHigh, &[a, b]),
        Ty::U64 => high_product_of_words(c, a, b),
        // Read as unsigned, a negative factor is too large by 2^width, which adds the other factor.
        ty => {
            let [a_bits, b_bits] =
                [a, b].map(|it| c.convert(it, if ty.is_long() { Ty::U64 } else { Ty::U32 }));
            let high = high_product(c, a_bits, b_bits);
            let high = c.convert(high, ty);
            [(a, b), (b, a)].into_iter().fold(high, |high, (factor, other)| {
                let is_negative = c.lt(factor, Const::zero(ty));
                let excess = c.select(is_negative, other, Const::zero(ty));
                c.sub(high, excess)
            })
        }
    }
}

/// Long multiplication. A product of two words, with a word carried into it, still fits 64 bits.
fn high_product_of_words(c: &mut Code, a: Value, b: Value) -> Value {
    let split = |c: &mut Code, x| words(c, x).map(|word| c.convert(word, Ty::U64));
    let step = |c: &mut Code, a, b, carry| {
        let product = c.mul(a, b);
        c.add(product, carry)
    };
    let ([a_low, a_high], [b_low, b_high]) = (split(c, a), split(c, b));
    let lowest = c.mul(a_low, b_low);
    let [_, carry] = split(c, lowest);
    let first = step(c, a_high, b_low, carry);
    let [middle, first_carry] = split(c, first);
    let second = step(c, a_low, b_high, middle);
    let [_, second_carry] = split(c, second);
    let high = step(c, a_high, b_high, first_carry);
    c.add(high, second_carry)
}
