//! The operations on scalars, and their types.

use super::Ty;
use serde::{Deserialize, Serialize};

/// An operation on scalars. Operands have one type, which is the result's, unless it says otherwise.
///
/// [`Const::apply`](super::Const::apply) is the reference for every one. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the plain ones are as in C")]
pub enum Op {
    Neg,
    Abs,
    Add,
    Sub,
    Mul,
    /// Integers: `x / 0` and `INT_MIN / -1` are the left operand. Floats: exact where the quotient is whole.
    Div,
    /// Integers: 0 wherever `Div` is special. Floats: `fmod`.
    Rem,
    /// A NaN loses to a number and -0 is less than +0, here and in `Max`.
    Min,
    Max,
    /// Logical on `Bool`, bitwise on integers, as are `And`, `Or` and `Xor`.
    Not,
    And,
    Or,
    Xor,
    /// The count has the type of the left operand, and only its low 5 bits count, or 6 of 64.
    Shl,
    /// Arithmetic if signed, and else logical.
    Shr,
    /// Of 32 bits.
    CountBits,
    /// Of a `U32`, as is `ReverseBits`.
    LeadingZeros,
    ReverseBits,
    /// The upper half of the 64-bit product of two `U32`.
    MulHigh,
    /// Gives a `Bool`, as do `Lt`, `Le`, `IsNan` and `IsInf`. `!=` is `Not` of this.
    Eq,
    Lt,
    Le,
    IsNan,
    IsInf,
    /// `Select(condition, if_true, if_false)`.
    Select,
    /// As a C cast, but floats saturate to integers, and NaN gives 0.
    Convert(Ty),
    /// Between the 32-bit types, or the two 64-bit integers.
    Bitcast(Ty),
    /// A float as an `I32` array index: `Convert(floor(x + 0.25))`.
    Index,
    /// `ClampIndex(i, last)` keeps an `I32` within `0..=last`; `last` is not negative.
    ClampIndex,
    Floor,
    Ceil,
    Trunc,
    /// Halves go away from zero.
    Round,
    /// `a * b + c`, rounded once wherever the device can.
    Fma,
    /// `a * b + c`, rounded once or twice, whichever the device does faster.
    MulAdd,
    Sqrt,
    /// `Div` and `Sqrt` of floats, correctly rounded on every device unless a number is denormal.
    ExactDiv,
    ExactSqrt,
    Rsqrt,
    Exp,
    Exp2,
    Log,
    Log2,
    Log10,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    /// A float times two to the power of an `I32`.
    Ldexp,
    /// The `I32` exponent that `frexp` gives; 0 for zero, infinity and NaN.
    Exponent,
    /// A float as it is, in a way that a driver cannot see through. Only in entry points.
    Opaque,
}

impl Op {
    /// The type of the result, or `None` if the operands do not fit.
    pub fn result(self, operands: &[Ty]) -> Option<Ty> {
        let has_lanes = operands.first()?.has_lanes;
        let mut scalars = [Ty::BOOL; 3];
        for (nth, operand) in operands.iter().enumerate() {
            *scalars.get_mut(nth).filter(|_| operand.has_lanes == has_lanes)? = operand.scalar();
        }
        Some(self.scalar_result(&scalars[..operands.len()])?.with_lanes(has_lanes))
    }

    fn scalar_result(self, operands: &[Ty]) -> Option<Ty> {
        use Op::*;
        match (self, operands) {
            (Convert(to), [_]) => Some(to),
            (Bitcast(to), &[a]) if a.bits == 32 && to.bits == 32 || a.is_long() && to.is_long() => {
                Some(to)
            }
            (Select, &[Ty::BOOL, a, b]) if a == b => Some(a),
            (Ldexp, &[a, Ty::I32]) if a.is_float() => Some(a),
            (Index | Exponent, [a]) if a.is_float() => Some(Ty::I32),
            (IsNan | IsInf, [a]) if a.is_float() => Some(Ty::BOOL),
            (Neg | Abs, &[a]) if a != Ty::BOOL => Some(a),
            (Not, &[a]) if !a.is_float() => Some(a),
            (CountBits, &[Ty::I32 | Ty::U32]) | (LeadingZeros | ReverseBits, &[Ty::U32]) => {
                Some(operands[0])
            }
            (Floor | Ceil | Trunc | Round | Sqrt | ExactSqrt | Rsqrt | Opaque, &[a])
                if a.is_float() =>
            {
                Some(a)
            }
            (Fma | MulAdd, &[a, b, c]) if a.is_float() && a == b && b == c => Some(a),
            (_, &[a, b]) if a == b => match self {
                Eq => Some(Ty::BOOL),
                Lt | Le if a != Ty::BOOL => Some(Ty::BOOL),
                Add | Sub | Mul | Div | Rem | Min | Max if a != Ty::BOOL => Some(a),
                And | Or | Xor if !a.is_float() => Some(a),
                Shl | Shr if a.is_integer() => Some(a),
                MulHigh if a == Ty::U32 => Some(a),
                ClampIndex if a == Ty::I32 => Some(a),
                Pow | Atan2 | ExactDiv if a.is_float() => Some(a),
                _ => None,
            },
            (Pow | Atan2, _) => None,
            (_, &[a]) if a.is_float() && self.is_transcendental() => Some(a),
            _ => None,
        }
    }

    /// Whether it is one of the functions that devices only approximate.
    pub fn is_transcendental(self) -> bool {
        use Op::*;
        matches!(self, Exp | Exp2 | Log | Log2 | Log10 | Pow | Sinh | Cosh | Tanh)
            || matches!(self, Sin | Cos | Tan | Asin | Acos | Atan | Atan2)
    }

    /// Whether devices may differ in the last bits of its result, which has this type.
    pub fn is_approximate(self, ty: Ty) -> bool {
        self.is_transcendental() || ty.is_float() && matches!(self, Op::Div | Op::Sqrt | Op::Rsqrt)
    }

    /// Roughly what it costs a CPU, in additions.
    pub fn cost(self) -> usize {
        match self {
            Op::Floor | Op::Ceil | Op::Trunc | Op::Index | Op::Fma => 4,
            Op::Div | Op::Sqrt | Op::ExactDiv | Op::ExactSqrt | Op::Rsqrt => 6,
            Op::MulAdd => 2,
            Op::Rem => 12,
            _ if self.is_transcendental() => 40,
            _ => 1,
        }
    }

    /// Whether its two operands may change places.
    pub fn is_commutative(self) -> bool {
        use Op::*;
        matches!(self, Add | Mul | Min | Max | And | Or | Xor | Eq | MulHigh)
    }
}
