//! The code that turns values into the bits of a narrow format, and back.

use super::{Builder, Format, Op, Ty, Value};

/// How many more bits the fraction of a `float` has than that of a `half`.
const EXTRA_BITS: u32 = 13;
/// The difference between the biases of their exponents, in the place that a `float` has it.
const REBIAS: u32 = (127 - 15) << 23;
const HALF_SIGN: u32 = 0x8000;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const LEAST_NORMAL_HALF: u32 = 0x0400;

impl Builder {
    /// The `U32` that a value is stored as, with zeros above it. Not for 64 bits.
    pub fn encode(&mut self, format: Format, value: Value) -> Value {
        let largest = u32::MAX >> (32 - 8 * format.size());
        match format {
            Format::Unorm8 | Format::Unorm16 => {
                let scaled = self.mul(value, largest as f32);
                let rounded = self.add(scaled, 0.5f32);
                let whole = self.convert(rounded, Ty::U32);
                self.min(whole, largest)
            }
            Format::F16 => self.encode_half(value),
            _ => {
                let bits = self.bitcast(value, Ty::U32);
                if largest == u32::MAX { bits } else { self.and(bits, largest) }
            }
        }
    }

    /// The value stored in the low bits of a `U32`. Not for 64 bits.
    pub fn decode(&mut self, format: Format, bits: Value) -> Value {
        let unused = 32 - 8 * format.size();
        match format {
            Format::I8 | Format::I16 => {
                let high = self.shl(bits, unused);
                let signed = self.bitcast(high, Ty::I32);
                self.shr(signed, unused as i32)
            }
            Format::U8 | Format::U16 => {
                let low = self.and(bits, u32::MAX >> unused);
                self.bitcast(low, Ty::I32)
            }
            Format::Unorm8 | Format::Unorm16 => {
                let low = self.and(bits, u32::MAX >> unused);
                let whole = self.convert(low, Ty::F32);
                self.div(whole, (u32::MAX >> unused) as f32)
            }
            Format::F16 => self.decode_half(bits),
            _ => self.bitcast(bits, format.ty()),
        }
    }

    /// A value as it would be after a trip through memory: wrapped, or saturated and rounded.
    pub fn narrow(&mut self, format: Format, value: Value) -> Value {
        if format.size() >= 4 {
            return value;
        }
        let bits = self.encode(format, value);
        self.decode(format, bits)
    }

    /// It works on bits, because a device's own conversion may truncate, or flush subnormals.
    fn encode_half(&mut self, value: Value) -> Value {
        let bits = self.bitcast(value, Ty::U32);
        let (magnitude, high) = (self.and(bits, u32::MAX >> 1), self.shr(bits, 16u32));
        let (normal, subnormal) = (self.normal_half(magnitude), self.subnormal_half(value));
        let is_small = self.lt(magnitude, REBIAS + (LEAST_NORMAL_HALF << EXTRA_BITS));
        let (number, is_nan) =
            (self.select(is_small, subnormal, normal), self.lt(f32::INFINITY.to_bits(), magnitude));
        let (unsigned, sign) = (self.select(is_nan, HALF_NAN, number), self.and(high, HALF_SIGN));
        self.or(unsigned, sign)
    }

    fn normal_half(&mut self, magnitude: Value) -> Value {
        let kept = self.shr(magnitude, EXTRA_BITS);
        let is_odd = self.and(kept, 1u32);
        let nudged = self.add(magnitude, is_odd);
        let rounded = self.sub(nudged, REBIAS - ((1 << (EXTRA_BITS - 1)) - 1));
        let bits = self.shr(rounded, EXTRA_BITS);
        self.min(bits, HALF_INFINITY)
    }

    /// The last place of 0.5 is that of a subnormal half, so the addition does the rounding.
    fn subnormal_half(&mut self, value: Value) -> Value {
        let magnitude = self.op(Op::Abs, &[value]);
        let sum = self.add(magnitude, 0.5f32);
        let bits = self.bitcast(sum, Ty::U32);
        self.sub(bits, 0.5f32.to_bits())
    }

    fn decode_half(&mut self, bits: Value) -> Value {
        let (magnitude, sign) = (self.and(bits, HALF_SIGN - 1), self.and(bits, HALF_SIGN));
        let is_finite = self.lt(magnitude, HALF_INFINITY);
        let (moved, bias) =
            (self.shl(magnitude, EXTRA_BITS), self.select(is_finite, REBIAS, 2 * REBIAS));
        let (normal, whole) = (self.add(moved, bias), self.convert(magnitude, Ty::F32));
        let scaled = self.mul(whole, 1.0 / (1 << 24) as f32);
        let (subnormal, is_small) =
            (self.bitcast(scaled, Ty::U32), self.lt(magnitude, LEAST_NORMAL_HALF));
        let (unsigned, sign) = (self.select(is_small, subnormal, normal), self.shl(sign, 16u32));
        let signed = self.or(unsigned, sign);
        self.bitcast(signed, Ty::F32)
    }
}
