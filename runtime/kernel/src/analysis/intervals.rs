//! The least and the greatest that a number can be, on any device.
//!
//! It starts from literals, from the width of an integer, and from `min` and `max`. Nothing is
//! known of a variable.

use crate::ir::{Const, Expr, Function, Op, Stmt, Ty, Value, walk};

/// Two ends, between which a number lies. It is no NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// It may be infinite.
    pub least: f64,
    /// It may be infinite.
    pub most: f64,
}

impl Interval {
    pub(super) const ANY: Interval = Interval { least: f64::NEG_INFINITY, most: f64::INFINITY };

    /// The largest magnitude in it.
    pub fn magnitude(self) -> f64 {
        self.least.abs().max(self.most.abs())
    }

    /// Whether an integer type has room for all of it.
    pub fn fits(self, ty: Ty) -> bool {
        let room = Interval::of_type(ty);
        room.least <= self.least && self.most <= room.most
    }

    pub(super) fn of_type(ty: Ty) -> Interval {
        Interval { least: *ty.range().start() as f64, most: *ty.range().end() as f64 }
    }

    /// The shortest that holds some numbers, even where a device takes a denormal to be zero.
    pub fn around(numbers: impl IntoIterator<Item = f64>) -> Option<Interval> {
        let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
        for number in numbers {
            if number.is_nan() {
                return None;
            }
            let flushed = if number.abs() < f32::MIN_POSITIVE.into() { 0.0 } else { number };
            (least, most) = (least.min(number).min(flushed), most.max(number).max(flushed));
        }
        Some(Interval { least, most })
    }

    /// With room for the few ulps by which a device's quotient may be off.
    pub fn blurred(self) -> Interval {
        let error = 4.0 * f64::from(f32::EPSILON) * self.magnitude();
        Interval { least: self.least - error, most: self.most + error }
    }

    pub(super) fn ends(self) -> [f64; 2] {
        [self.least, self.most]
    }
}

/// The interval of each value of a function.
pub struct Intervals<'f> {
    function: &'f Function,
    known: Vec<Option<Interval>>,
}

impl<'f> Intervals<'f> {
    /// Analyses a function.
    pub fn of(function: &'f Function) -> Self {
        let mut intervals = Intervals { function, known: vec![None; function.values.len()] };
        walk(&function.body, &mut |stmt| match stmt {
            Stmt::Let(value, Expr::Const(constant)) => {
                intervals.known[value.index()] = Interval::around([constant.number()]);
            }
            Stmt::Let(value, Expr::Op(op, operands)) => {
                intervals.known[value.index()] = intervals.result(*op, operands, *value);
            }
            _ => {}
        });
        intervals
    }

    /// `None` for a float that may be NaN, and for a 64-bit integer, whose ends a double cannot hold.
    pub fn get(&self, value: Value) -> Option<Interval> {
        let ty = self.function[value].ty;
        let whole = || (!ty.is_float()).then(|| Interval::of_type(ty));
        self.known[value.index()].or_else(whole).filter(|_| !ty.is_long())
    }

    fn result(&self, op: Op, operands: &[Value], result: Value) -> Option<Interval> {
        let ty = self.function[result].ty;
        match (op, operands) {
            (Op::Opaque, &[a]) => self.get(a),
            (Op::Select, &[_, a, b]) => {
                Interval::around([self.get(a)?.ends(), self.get(b)?.ends()].concat())
            }
            (Op::Min | Op::Max, &[a, b]) => self.extreme(op, a, b),
            (Op::Convert(_) | Op::Neg | Op::Add | Op::Sub | Op::Mul, _) if ty.is_float() => {
                Interval::around(self.corners(operands)?.iter().map(|it| apply(op, it)))
            }
            (Op::Fma | Op::MulAdd, _) => {
                let either_way = |it: &Vec<Const>| [apply(Op::Fma, it), apply(Op::MulAdd, it)];
                Interval::around(self.corners(operands)?.iter().flat_map(either_way))
            }
            _ if ty.is_integer() && self.function[operands[0]].ty.is_integer() => {
                self.integer_result(op, operands, ty)
            }
            _ => None,
        }
    }

    fn integer_result(&self, op: Op, operands: &[Value], ty: Ty) -> Option<Interval> {
        let (a, b) = (self.get(operands[0])?, self.get(operands[operands.len() - 1])?);
        match op {
            Op::Convert(_) | Op::Bitcast(_) if a.fits(ty) => Some(a),
            Op::And if b.least >= 0.0 => Some(Interval { least: 0.0, most: b.most }),
            Op::Shr if b.least == b.most => {
                Interval::around(self.corners(operands)?.iter().map(|it| apply(op, it)))
            }
            _ => None,
        }
    }

    /// A number wins over a NaN, so one known operand is enough.
    fn extreme(&self, op: Op, a: Value, b: Value) -> Option<Interval> {
        let (a, b) = (self.get(a), self.get(b));
        a.or(b)?;
        let [a, b] = [a, b].map(|it| it.unwrap_or(Interval::ANY));
        let pick = if op == Op::Min { f64::min } else { f64::max };
        Some(Interval { least: pick(a.least, b.least), most: pick(a.most, b.most) })
    }

    /// Each choice of an end for each operand, if all are finite. An operation that only rises or
    /// only falls with each operand has its extremes there, since rounding keeps the order.
    fn corners(&self, operands: &[Value]) -> Option<Vec<Vec<Const>>> {
        operands.iter().try_fold(vec![Vec::new()], |corners, &operand| {
            let interval = self.get(operand).filter(|it| it.magnitude().is_finite())?;
            let ends = interval.ends().map(|end| Const::of(self.function[operand].ty, end));
            Some(corners.iter().flat_map(|it| ends.map(|end| [&it[..], &[end]].concat())).collect())
        })
    }
}

fn apply(op: Op, operands: &[Const]) -> f64 {
    Const::apply(op, operands).number()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Builder;

    /// The ends of what is made of any `U32` and any float.
    fn ends(make: impl Fn(&mut Builder, Value, Value) -> Value) -> Option<[f64; 2]> {
        let mut builder = Builder::default();
        let word = builder.define(Ty::U32, Expr::Argument(0));
        let float = builder.define(Ty::F32, Expr::Argument(1));
        let result = make(&mut builder, word, float);
        Intervals::of(&builder.finish()).get(result).map(Interval::ends)
    }

    #[test]
    fn random_bits_make_a_bounded_float() {
        let scaled = |builder: &mut Builder, word, _| {
            let high = builder.shr(word, 24u32);
            let whole = builder.convert(high, Ty::F32);
            builder.mul(whole, -0.5f32)
        };
        assert_eq!(ends(scaled), Some([-127.5, 0.0]));
    }

    #[test]
    fn a_float_may_be_nan_until_it_is_clamped() {
        let clamped = |builder: &mut Builder, _, float| {
            let positive = builder.max(float, 0f32);
            builder.min(positive, 255f32)
        };
        let infinity_by_zero = |builder: &mut Builder, _, float| {
            let positive = builder.max(float, 1f32);
            builder.mul(positive, 0f32)
        };
        assert_eq!(ends(clamped), Some([0.0, 255.0]));
        assert_eq!(ends(infinity_by_zero), None);
        assert_eq!(ends(|builder, _, float| builder.min(float, float)), None);
    }
}
