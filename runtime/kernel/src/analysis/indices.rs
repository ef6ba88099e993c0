//! What is known of the `I32` values of a simplified function: their affine forms, their ranges,
//! and from those, how far from its own position an element reads.

use crate::ir::{
    Definitions, Expr, Frame, Function, Op, ParamId, Stmt, Turns, Ty, Value, Var, walk,
};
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
    function: &'f Function,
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
        let mut indices = Indices { function, definitions, sums, ranges, counters };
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

    /// For each axis of a gather array, the offsets from its own position at which an element may
    /// read. `None` if they have no bound, or if it never reads.
    pub fn footprint(&self, array: ParamId) -> Option<Vec<RangeInclusive<i32>>> {
        let mut reads = Vec::new();
        walk(&self.function.body, &mut |stmt| match stmt {
            Stmt::Let(_, Expr::Element { param, index, .. }) if *param == array => {
                reads.push(index)
            }
            _ => {}
        });
        let along = |axis: usize| {
            let offsets = reads.iter().map(|index| self.offsets(index[axis], axis as u8));
            offsets.reduce(|all, more| Some(hull(all?, more?)))?
        };
        (0..reads.first()?.len()).map(along).collect()
    }

    fn offsets(&self, index: Value, axis: u8) -> Option<RangeInclusive<i32>> {
        let (mut sum, position) = (self.affine(index), Expr::Position(Frame::Domain, axis));
        let is_own =
            |&(value, factor): &_| factor == 1 && self.definitions.get(value) == Some(&position);
        sum.terms.remove(sum.terms.iter().position(is_own)?);
        self.range_of_sum(&sum).filter(|range| *range.start() > i32::MIN && *range.end() < i32::MAX)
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

    /// The footprint of reads at an index made of the position and a counter from -2 to 2.
    fn footprint(index: fn(&mut Builder, Value, Value) -> Value) -> Option<RangeInclusive<i32>> {
        let mut builder = Builder::default();
        let position = builder.define(Ty::I32, Expr::Position(Frame::Domain, 0));
        builder.count("i", -2, 3, |builder, counter| {
            let index = vec![index(builder, position, counter)];
            builder.define(Ty::F32, Expr::Element { param: ParamId(0), part: 0.into(), index });
        });
        Indices::of(&builder.finish()).footprint(ParamId(0))?.pop()
    }

    #[test]
    fn a_footprint_is_bounded_only_around_the_position() {
        let strided = |builder: &mut Builder, position, counter| {
            let (offset, next) = (builder.mul(counter, 3), builder.add(position, 1));
            builder.sub(next, offset)
        };
        assert_eq!(footprint(strided), Some(-5..=7));
        assert_eq!(footprint(|_, position, _| position), Some(0..=0));
        assert_eq!(footprint(|_, _, counter| counter), None);
        assert_eq!(footprint(|builder, position, _| builder.mul(position, 2)), None);
        let far = |builder: &mut Builder, position, counter| {
            let offset = builder.mul(counter, i32::MAX);
            builder.add(position, offset)
        };
        assert_eq!(footprint(far), None);
    }
}
