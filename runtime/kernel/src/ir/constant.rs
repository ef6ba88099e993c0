//! Literals, and the reference meaning of each operation on them.

use super::{Op, Ty};
use serde::{Deserialize, Serialize};

/// A literal. Floats are held as their bits, so that literals can be compared and hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "one for each `Ty`")]
pub enum Const {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(u32),
    F64(u64),
}

macro_rules! from {
    ($($ty:ty: $value:ident => $make:expr;)*) => {$(
        impl From<$ty> for Const {
            fn from($value: $ty) -> Const {
                $make
            }
        }
    )*};
}

from! {
    bool: v => Const::Bool(v);
    i32: v => Const::I32(v);
    u32: v => Const::U32(v);
    f32: v => Const::F32(v.to_bits());
    f64: v => Const::F64(v.to_bits());
}

macro_rules! integer_op {
    ($op:expr, $a:expr, $b:expr, $ty:ty) => {{
        let (a, b): ($ty, $ty) = ($a, $b);
        Const::from(match $op {
            Op::Neg => a.wrapping_neg(),
            Op::Abs => a.abs_diff(0) as $ty,
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::Div => a.checked_div(b).unwrap_or(a),
            Op::Rem => a.checked_rem(b).unwrap_or(0),
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::Not => !a,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Shl => a.wrapping_shl(b as u32),
            Op::Shr => a.wrapping_shr(b as u32),
            Op::CountBits => a.count_ones() as $ty,
            Op::MulHigh => ((a as u64 * b as u64) >> 32) as $ty,
            Op::ClampIndex => a.min(b).max(0),
            op => unreachable!("{op:?} of integers"),
        })
    }};
}

impl Const {
    /// A number as a literal of any type, converted as [`Op::Convert`] does from `F64`.
    pub fn of(ty: Ty, number: f64) -> Const {
        match ty {
            Ty::Bool => Const::Bool(number != 0.0),
            Ty::I32 => Const::I32(number as i32),
            Ty::U32 => Const::U32(number as u32),
            Ty::F32 => Const::from(number as f32),
            Ty::F64 => Const::from(number),
        }
    }

    /// Its type.
    pub fn ty(self) -> Ty {
        match self {
            Const::Bool(_) => Ty::Bool,
            Const::I32(_) => Ty::I32,
            Const::U32(_) => Ty::U32,
            Const::F32(_) => Ty::F32,
            Const::F64(_) => Ty::F64,
        }
    }

    /// Its value, which a double holds exactly.
    pub fn number(self) -> f64 {
        match self {
            Const::Bool(v) => f64::from(u8::from(v)),
            Const::I32(v) => f64::from(v),
            Const::U32(v) => f64::from(v),
            Const::F32(bits) => f64::from(f32::from_bits(bits)),
            Const::F64(bits) => f64::from_bits(bits),
        }
    }

    /// Its low 32 bits.
    pub fn word(self) -> u32 {
        match self {
            Const::Bool(v) => u32::from(v),
            Const::I32(v) => v as u32,
            Const::U32(bits) | Const::F32(bits) => bits,
            Const::F64(bits) => bits as u32,
        }
    }

    /// Computes an operation. The operands must fit it: see [`Op::result`].
    pub fn apply(op: Op, operands: &[Const]) -> Const {
        let (a, last) = (operands[0], operands[operands.len() - 1]);
        let x = a.number();
        match op {
            Op::Select => operands[if x != 0.0 { 1 } else { 2 }],
            Op::Convert(to) if to.is_integer() && a.ty().is_integer() => a.bitcast(to),
            Op::Convert(to) => Const::of(to, x),
            Op::Bitcast(to) => a.bitcast(to),
            Op::Eq => Const::Bool(x == last.number()),
            Op::Lt => Const::Bool(x < last.number()),
            Op::Le => Const::Bool(x <= last.number()),
            Op::IsNan => Const::Bool(x.is_nan()),
            Op::IsInf => Const::Bool(x.is_infinite()),
            Op::Index => Const::of(Ty::I32, Const::of(a.ty(), x + 0.25).number().floor()),
            Op::Exponent => Const::I32(exponent(x)),
            Op::Opaque => a,
            Op::MulAdd => Const::apply(Op::Add, &[Const::apply(Op::Mul, &operands[..2]), last]),
            _ => match a {
                Const::Bool(a) if op == Op::Not => Const::Bool(!a),
                Const::Bool(_) => {
                    Const::Bool(integer_op!(op, a.word(), last.word(), u32).word() != 0)
                }
                Const::I32(a) => integer_op!(op, a, last.word() as i32, i32),
                Const::U32(a) => integer_op!(op, a, last.word(), u32),
                // A double has enough digits that rounding twice gives the correctly rounded float.
                Const::F32(_) | Const::F64(_) => {
                    let y = operands.get(1).map_or(0.0, |y| y.number());
                    Const::of(a.ty(), float_op(op, x, y, last.number()))
                }
            },
        }
    }

    fn bitcast(self, to: Ty) -> Const {
        match to {
            Ty::I32 => Const::I32(self.word() as i32),
            Ty::F32 => Const::F32(self.word()),
            _ => Const::U32(self.word()),
        }
    }
}

fn float_op(op: Op, x: f64, y: f64, z: f64) -> f64 {
    match op {
        Op::Neg => -x,
        Op::Abs => x.abs(),
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::Div => x / y,
        Op::Rem => x % y,
        Op::Min if x == y => f64::from_bits(x.to_bits() | y.to_bits()),
        Op::Max if x == y => f64::from_bits(x.to_bits() & y.to_bits()),
        Op::Min => x.min(y),
        Op::Max => x.max(y),
        Op::Floor => x.floor(),
        Op::Ceil => x.ceil(),
        Op::Trunc => x.trunc(),
        Op::Round => x.round(),
        Op::Fma => x.mul_add(y, z),
        Op::Sqrt => x.sqrt(),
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
        match *self {
            Const::Bool(v) => write!(f, "{v}"),
            Const::I32(v) => write!(f, "{v}"),
            Const::U32(v) => write!(f, "{v}u"),
            Const::F32(bits) => write!(f, "{:?}f", f32::from_bits(bits)),
            Const::F64(bits) => write!(f, "{:?}", f64::from_bits(bits)),
        }
    }
}
