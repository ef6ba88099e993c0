//! Literals, and the reference meaning of each operation on them.

use super::{Format, Op, Ty, TyKind};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// A literal. It is held as its bits, so that floats can be compared and hashed too.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Const {
    ty: Ty,
    /// Zero above the type's width.
    bits: u64,
}

macro_rules! from {
    ($($rust:ty as $ty:ident: $value:ident => $bits:expr;)*) => {$(
        impl From<$rust> for Const {
            fn from($value: $rust) -> Const {
                Const::from_bits(Ty::$ty, $bits.into())
            }
        }
    )*};
}

from! {
    bool as BOOL: v => v;
    i32 as I32: v => v.cast_unsigned();
    u32 as U32: v => v;
    i64 as I64: v => v.cast_unsigned();
    u64 as U64: v => v;
    f32 as F32: v => v.to_bits();
    f64 as F64: v => v.to_bits();
}

impl Const {
    /// The literal with the low bits of a number.
    pub fn from_bits(ty: Ty, bits: u64) -> Const {
        Const { ty, bits: bits & u64::MAX >> (64 - ty.bits) }
    }

    /// What a variable starts as.
    pub fn zero(ty: Ty) -> Const {
        Const::from_bits(ty, 0)
    }

    /// A number as a literal of any type, converted as [`Op::Convert`] does from `F64`.
    pub fn of(ty: Ty, number: f64) -> Const {
        match (ty.kind, ty.bits) {
            (TyKind::Bool, _) => Const::from(number != 0.0),
            (TyKind::Float, 32) => Const::from(number as f32),
            (TyKind::Float, _) => Const::from(number),
            _ => Const::wrapped(ty, (number as i128).clamp(*ty.range().start(), *ty.range().end())),
        }
    }

    /// The literal of an integer type with the low bits of a number.
    pub fn wrapped(ty: Ty, integer: i128) -> Const {
        Const::from_bits(ty, integer as u64)
    }

    /// The value that some bits in memory stand for.
    pub fn load(format: Format, bits: u64) -> Const {
        let unused = 64 - 8 * format.size();
        let (own, largest) = (bits << unused >> unused, u64::MAX >> unused);
        match format {
            Format::I8 | Format::I16 => Const::from(((bits << unused) as i64 >> unused) as i32),
            Format::Unorm8 | Format::Unorm16 => Const::from(own as f32 / largest as f32),
            Format::F16 => Const::from(half::f16::from_bits(own as u16).to_f32()),
            _ => Const::from_bits(format.ty(), own),
        }
    }

    /// The bits that it is stored as. Only the low ones count.
    pub fn store(self, format: Format) -> u64 {
        let largest = u64::MAX >> (64 - 8 * format.size());
        match format {
            Format::Unorm8 | Format::Unorm16 => {
                ((self.number() as f32 * largest as f32 + 0.5) as u64).min(largest)
            }
            Format::F16 => half::f16::from_f32(f32::from_bits(self.word())).to_bits().into(),
            _ => self.bits,
        }
    }

    /// As it would be after a trip through memory: wrapped, or saturated and rounded.
    pub fn narrow(self, format: Format) -> Const {
        Const::load(format, self.store(format))
    }

    /// Its type.
    pub fn ty(self) -> Ty {
        self.ty
    }

    /// Its bits.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// Its low 32 bits.
    pub fn word(self) -> u32 {
        self.bits as u32
    }

    /// Whether a `Bool` holds.
    pub fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The value of an integer or a `Bool`.
    pub fn integer(self) -> i128 {
        let unused = 128 - self.ty.bits;
        let unsigned = i128::from(self.bits);
        if self.ty.kind == TyKind::Signed { unsigned << unused >> unused } else { unsigned }
    }

    /// Its value, which is exact unless it is a 64-bit integer.
    pub fn number(self) -> f64 {
        match (self.ty.kind, self.ty.bits) {
            (TyKind::Float, 32) => f32::from_bits(self.word()).into(),
            (TyKind::Float, _) => f64::from_bits(self.bits),
            _ => self.integer() as f64,
        }
    }

    fn compare(self, other: Const) -> Option<Ordering> {
        match self.ty.is_float() {
            true => self.number().partial_cmp(&other.number()),
            false => Some(self.integer().cmp(&other.integer())),
        }
    }

    /// Computes an operation. The operands must fit it: see [`Op::result`].
    pub fn apply(op: Op, operands: &[Const]) -> Const {
        let (a, last) = (operands[0], operands[operands.len() - 1]);
        let x = a.number();
        match op {
            Op::Select => operands[if a.is_true() { 1 } else { 2 }],
            Op::Convert(to) if to.is_integer() && !a.ty.is_float() => {
                Const::wrapped(to, a.integer())
            }
            Op::Convert(Ty::F32) if a.ty.is_long() => Const::from(a.integer() as f32),
            Op::Convert(to) => Const::of(to, x),
            Op::Bitcast(to) => Const::from_bits(to, a.bits),
            Op::Eq => Const::from(a.compare(last) == Some(Ordering::Equal)),
            Op::Lt => Const::from(a.compare(last) == Some(Ordering::Less)),
            Op::Le => Const::from(a.compare(last).is_some_and(Ordering::is_le)),
            Op::IsNan => Const::from(x.is_nan()),
            Op::IsInf => Const::from(x.is_infinite()),
            Op::Index => Const::of(Ty::I32, Const::of(a.ty, x + 0.25).number().floor()),
            Op::Exponent => Const::from(exponent(x)),
            Op::Opaque => a,
            Op::MulAdd => Const::apply(Op::Add, &[Const::apply(Op::Mul, &operands[..2]), last]),
            // A double has enough digits that rounding twice gives the correctly rounded float.
            _ if a.ty.is_float() => {
                let y = operands.get(1).map_or(0.0, |y| y.number());
                Const::of(a.ty, float_op(op, x, y, last.number()))
            }
            _ => Const::wrapped(a.ty, integer_op(op, a, last)),
        }
    }
}

/// The exact result, of which the low bits are kept.
fn integer_op(op: Op, left: Const, right: Const) -> i128 {
    let (a, b, width) = (left.integer(), right.integer(), left.ty.bits);
    match op {
        Op::Neg => -a,
        Op::Abs => a.abs(),
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a.wrapping_mul(b),
        Op::Div => a.checked_div(b).unwrap_or(a),
        Op::Rem => a.checked_rem(b).unwrap_or(0),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << (right.bits % u64::from(width)),
        Op::Shr => a >> (right.bits % u64::from(width)),
        Op::CountBits => left.bits.count_ones().into(),
        Op::LeadingZeros => left.word().leading_zeros().into(),
        Op::ReverseBits => left.word().reverse_bits().into(),
        Op::MulHigh => a.wrapping_mul(b) >> width,
        Op::ClampIndex => a.min(b).max(0),
        op => unreachable!("{op:?} of integers"),
    }
}

fn float_op(op: Op, x: f64, y: f64, z: f64) -> f64 {
    match op {
        Op::Neg => -x,
        Op::Abs => x.abs(),
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::Div | Op::ExactDiv => x / y,
        Op::Rem => x % y,
        Op::Min if x == y => f64::from_bits(x.to_bits() | y.to_bits()),
        Op::Max if x == y => f64::from_bits(x.to_bits() & y.to_bits()),
        Op::Min => x.min(y),
        Op::Max => x.max(y),
        Op::Floor => x.floor(),
        Op::Ceil => x.ceil(),
        Op::Trunc => x.trunc(),
        // MinGW's `round` takes the number just below a half up.
        Op::Round => (x + 0.5f64.next_down().copysign(x)).trunc(),
        Op::Fma => x.mul_add(y, z),
        Op::Sqrt | Op::ExactSqrt => x.sqrt(),
        Op::Rsqrt => 1.0 / x.sqrt(),
        Op::Exp => x.exp(),
        Op::Exp2 => x.exp2(),
        Op::Log => x.ln(),
        Op::Log2 => x.log2(),
        Op::Log10 => x.log10(),
        Op::Pow => x.powf(y),
        Op::Sin => x.sin(),
        Op::Cos => x.cos(),
        Op::Tan => x.tan(),
        Op::Asin => x.asin(),
        Op::Acos => x.acos(),
        Op::Atan => x.atan(),
        Op::Atan2 => x.atan2(y),
        Op::Sinh => x.sinh(),
        Op::Cosh => x.cosh(),
        Op::Tanh => x.tanh(),
        // In three steps, since the power alone may not fit a double.
        Op::Ldexp => {
            let power = y.clamp(-2400.0, 2400.0) as i32;
            let third = power / 3;
            x * 2f64.powi(third) * 2f64.powi(third) * 2f64.powi(power - 2 * third)
        }
        op => unreachable!("{op:?} of floats"),
    }
}

fn exponent(x: f64) -> i32 {
    if x == 0.0 || !x.is_finite() {
        0
    } else if x.is_subnormal() {
        exponent(x * 2f64.powi(64)) - 64
    } else {
        ((x.to_bits() >> 52) & 0x7ff) as i32 - 1022
    }
}

impl std::fmt::Display for Const {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.ty.kind {
            TyKind::Bool => write!(f, "{}", self.is_true()),
            TyKind::Signed if self.ty.is_long() => write!(f, "{}li", self.integer()),
            TyKind::Unsigned if self.ty.is_long() => write!(f, "{}lu", self.integer()),
            TyKind::Signed => write!(f, "{}", self.integer()),
            TyKind::Unsigned => write!(f, "{}u", self.integer()),
            TyKind::Float if self.ty == Ty::F32 => write!(f, "{:?}f", self.number() as f32),
            TyKind::Float => write!(f, "{:?}", self.number()),
        }
    }
}

impl std::fmt::Debug for Const {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{self}")
    }
}
