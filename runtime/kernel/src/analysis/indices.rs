//! What is known of the `I32` values of a simplified function: their affine forms and their ranges.

use crate::ir::{Definitions, Expr, Function, Op, Stmt, Turns, Ty, Value, Var, walk};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// A longer sum is taken as a term by itself, which keeps the analysis linear.
const MOST_TERMS: usize = 6;

/// A constant plus multiples of other values, in wrapping arithmetic.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affine {
    /// The constant.
    pub constant: i32,
    /// Each value once, with a factor that is not zero.
    pub terms: Vec<(Value, i32)>,
}

impl Affine {
    fn plus(mut self, other: &Affine, factor: i32) -> Affine {
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        for &(value, times) in &other.terms {
            let sum = self.factor_of(value).wrapping_add(times.wrapping_mul(factor));
            self.terms.retain(|&(own, _)| own != value);
            self.terms.extend((sum != 0).then_some((value, sum)));
        }
        self
    }

    /// How often it counts a value.
    pub fn factor_of(&self, value: Value) -> i32 {
        self.terms.iter().find(|&&(own, _)| own == value).map_or(0, |&(_, factor)| factor)
    }
}

/// The facts about one function.
pub struct Indices<'f> {
    definitions: Definitions<'f>,
    sums: FxHashMap<Value, Affine>,
    ranges: FxHashMap<Value, RangeInclusive<i32>>,
    counters: FxHashMap<Var, RangeInclusive<i32>>,
}

impl<'f> Indices<'f> {
    /// Analyses a function.
    pub fn of(function: &'f Function) -> Self {
        let (sums, ranges, counters) = Default::default();
        let definitions = function.definitions();
        let mut indices = Indices { definitions, sums, ranges, counters };
        walk(&function.body, &mut |stmt| match stmt {
            Stmt::Let(value, expr) if function[*value].ty == Ty::I32 => {
                indices.define(*value, expr)
            }
            Stmt::Loop(Turns::Counted(counter), _) => {
                let (from, to) = (indices.range(counter.from), indices.range(counter.to));
                let last = to.end().saturating_sub(1).max(*from.start());
                indices.counters.insert(counter.var, *from.start()..=last);
            }
            _ => {}
        });
        indices
    }

    /// A value as a sum. At worst, it is its own only term.
    pub fn affine(&self, value: Value) -> Affine {
        self.sums.get(&value).cloned().unwrap_or(Affine { constant: 0, terms: vec![(value, 1)] })
    }

    /// The least and the greatest that a value can be.
    pub fn range(&self, value: Value) -> RangeInclusive<i32> {
        self.ranges.get(&value).cloned().unwrap_or(i32::MIN..=i32::MAX)
    }

    fn define(&mut self, value: Value, expr: &Expr) {
        let sum = self.sum(expr).filter(|sum| sum.terms.len() <= MOST_TERMS);
        let range = sum.as_ref().map_or_else(|| self.bounds(expr), |sum| self.range_of_sum(sum));
        self.sums.extend(sum.map(|sum| (value, sum)));
        self.ranges.extend(range.map(|range| (value, range)));
    }

    fn sum(&self, expr: &Expr) -> Option<Affine> {
        let zero = Affine::default();
        match expr {
            Expr::Const(constant) => Some(Affine { constant: constant.integer() as i32, ..zero }),
            Expr::Op(op, operands) => match (op, &operands[..]) {
                (Op::Neg, &[a]) => Some(zero.plus(&self.affine(a), -1)),
                (Op::Add, &[a, b]) => Some(self.affine(a).plus(&self.affine(b), 1)),
                (Op::Sub, &[a, b]) => Some(self.affine(a).plus(&self.affine(b), -1)),
                (Op::Mul, &[a, b]) => {
                    Some(zero.plus(&self.affine(a), self.definitions.literal(b)?.integer() as i32))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// `None` if it may wrap round.
    fn range_of_sum(&self, sum: &Affine) -> Option<RangeInclusive<i32>> {
        let (mut least, mut most) = (i128::from(sum.constant), i128::from(sum.constant));
        for &(value, factor) in &sum.terms {
            let (low, high) = self.range(value).into_inner();
            let [a, b] = [low, high].map(|end| i128::from(end) * i128::from(factor));
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        Some(least.try_into().ok()?..=most.try_into().ok()?)
    }

    /// The range of what is no sum.
    fn bounds(&self, expr: &Expr) -> Option<RangeInclusive<i32>> {
        let ends = |value: Value| self.range(value).into_inner();
        match expr {
            Expr::Position(..) => Some(0..=i32::MAX),
            Expr::Get(var) => self.counters.get(var).cloned(),
            Expr::Op(op, operands) => match (op, &operands[..]) {
                (Op::Min, &[a, b]) => Some(ends(a).0.min(ends(b).0)..=ends(a).1.min(ends(b).1)),
                (Op::Max, &[a, b]) => Some(ends(a).0.max(ends(b).0)..=ends(a).1.max(ends(b).1)),
                (Op::ClampIndex, &[_, last]) => Some(0..=ends(last).1.max(0)),
                (Op::And, &[_, mask]) if ends(mask).0 >= 0 => Some(0..=ends(mask).1),
                (Op::Select, &[_, a, b]) => Some(hull(self.range(a), self.range(b))),
                _ => None,
            },
            _ => None,
        }
    }
}

fn hull(a: RangeInclusive<i32>, b: RangeInclusive<i32>) -> RangeInclusive<i32> {
    *a.start().min(b.start())..=*a.end().max(b.end())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Build, Builder};

    /// The range of what is made of a counter from -2 to 2.
    fn range(index: fn(&mut Builder, Value) -> Value) -> RangeInclusive<i32> {
        let (mut builder, mut made) = (Builder::default(), Value(0));
        builder.count("i", -2, 3, |builder, counter| made = index(builder, counter));
        Indices::of(&builder.finish()).range(made)
    }

    #[test]
    fn a_range_is_bounded_unless_it_may_wrap_round() {
        let strided = |builder: &mut Builder, counter| {
            let offset = builder.mul(counter, 3);
            builder.sub(1, offset)
        };
        assert_eq!(range(strided), -5..=7);
        assert_eq!(range(|builder, counter| builder.mul(counter, i32::MAX)), i32::MIN..=i32::MAX);
    }
}
