//! Chooses a shorter helper where the operands cannot need the whole of the general one.
//!
//! Optimisation changes what is known of an operand, so each gives the bits that the general one does.

use super::Writer;
use crate::analysis::Interval;
use crate::ir::{Op, Ty, Value};

/// Beyond this, `fused_divide` scales its operands.
const LARGEST_UNSCALED: f64 = 7.9e37;
/// Beyond this, `near_angle` takes the long way.
const LARGEST_NEAR_ANGLE: f64 = 8192.0;
/// Up to this, `angle` changes nothing.
const LARGEST_CENTRAL_ANGLE: f64 = std::f32::consts::PI as f64;

impl Writer<'_> {
    /// The shorter helper for an operation, if there is one.
    pub(super) fn shortcut(&self, op: Op, operands: &[Value]) -> Option<&'static str> {
        match (op, operands) {
            _ if self.function[operands[0]].ty != Ty::F32 => None,
            (Op::Div, &[a, b]) if self.needs_no_scaling(a, b) => {
                let is_one = self.intervals.get(a) == Some(Interval { least: 1.0, most: 1.0 });
                Some(if is_one { "unscaled_inverse" } else { "unscaled_divide" })
            }
            (Op::Convert(Ty::I32), &[x]) if self.always_fits(x, Ty::I32) => Some("opaque_int"),
            (Op::Convert(Ty::U32), &[x]) if self.always_fits(x, Ty::U32) => Some("opaque_uint"),
            (Op::Sin, &[x]) if self.is_within(x, LARGEST_CENTRAL_ANGLE) => Some("central_sin"),
            (Op::Cos, &[x]) if self.is_within(x, LARGEST_CENTRAL_ANGLE) => Some("central_cos"),
            (Op::Sin, &[x]) if self.is_within(x, LARGEST_NEAR_ANGLE) => Some("near_sin"),
            (Op::Cos, &[x]) if self.is_within(x, LARGEST_NEAR_ANGLE) => Some("near_cos"),
            _ => None,
        }
    }

    fn always_fits(&self, value: Value, ty: Ty) -> bool {
        self.intervals.get(value).is_some_and(|interval| interval.fits(ty))
    }

    /// With a dividend of at most 1, only a denormal quotient needs scaling. A finite root is small.
    fn needs_no_scaling(&self, dividend: Value, divisor: Value) -> bool {
        let arithmetic = self.spec.target.arithmetic;
        let would_be_flushed = arithmetic.flushes_denormals && self.is_within(dividend, 1.0);
        let is_modest = self.is_within(divisor, LARGEST_UNSCALED) || self.is_root(divisor);
        arithmetic.fuses_multiply_add
            && !arithmetic.divides_exactly
            && (would_be_flushed || is_modest)
    }

    fn is_root(&self, value: Value) -> bool {
        match self.definitions.op(value) {
            Some((Op::Opaque, &[hidden])) => self.is_root(hidden),
            other => matches!(other, Some((Op::Sqrt, _))),
        }
    }

    fn is_within(&self, value: Value, limit: f64) -> bool {
        self.intervals.get(value).is_some_and(|interval| interval.magnitude() <= limit)
    }
}
