//! Bounds the indices of a gather array, from bounds on positions and constants.

use super::Interval;
use crate::ir::{
    Const, Counter, Definitions, Expr, Function, Kernel, Op, ParamId, Stmt, Turns, Ty, Value, Var,
    walk,
};
use rustc_hash::FxHashMap;

const MOST_DEPTH: usize = 128;
/// A double holds every integer below this.
const LARGEST: f64 = (1u64 << 53) as f64;

/// Bounds a position or a parameter, if it can.
pub type Given<'g> = &'g dyn Fn(&Expr) -> Option<Interval>;

/// For each read of an array in a kernel without calls, what its index along an axis lies within,
/// before it is clamped.
pub fn index_ranges(kernel: &Kernel, array: ParamId, axis: usize, given: Given) -> Vec<Interval> {
    let (mut indices, mut counters) = (Vec::new(), Vec::new());
    walk(&kernel.function.body, &mut |stmt| match stmt {
        Stmt::Let(_, Expr::Element { param, index, .. }) if *param == array => {
            indices.push(index[axis])
        }
        Stmt::Loop(Turns::Counted(counter), _) => counters.push(*counter),
        _ => {}
    });
    let (function, definitions) = (&kernel.function, kernel.function.definitions());
    let mut bounds = Bounds { function, definitions, counters, given, known: FxHashMap::default() };
    indices.into_iter().map(|it| bounds.of(it, 0).unwrap_or(Interval::ANY)).collect()
}

struct Bounds<'a> {
    function: &'a Function,
    definitions: Definitions<'a>,
    counters: Vec<Counter>,
    given: Given<'a>,
    known: FxHashMap<Value, Option<Interval>>,
}

impl Bounds<'_> {
    /// `None` if it may be anything, NaN included.
    fn of(&mut self, value: Value, depth: usize) -> Option<Interval> {
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        // A counter's bounds may depend on the same variable's use by an earlier loop.
        self.known.insert(value, None);
        let ty = self.function[value].ty;
        let found = match self.definitions.get(value).filter(|_| depth < MOST_DEPTH) {
            Some(Expr::Const(constant)) => Interval::around([constant.number()]),
            Some(Expr::Op(op, operands)) => self.operation(*op, operands, ty, depth + 1),
            Some(Expr::Get(var)) => self.counter(*var, depth + 1),
            leaf => leaf.and_then(self.given),
        };
        let is_held = |it: &Interval| !ty.is_integer() || it.magnitude() < LARGEST && it.fits(ty);
        let found = found.filter(is_held).or_else(|| match ty {
            Ty::BOOL => Interval::around([0.0, 1.0]),
            _ => (ty.is_integer() && !ty.is_long()).then(|| Interval::of_type(ty)),
        });
        self.known.insert(value, found);
        found
    }

    fn counter(&mut self, var: Var, depth: usize) -> Option<Interval> {
        let loops: Vec<_> = self.counters.iter().filter(|it| it.var == var).copied().collect();
        let mut ends = Vec::new();
        for Counter { from, to, .. } in loops {
            let least = self.of(from, depth)?.least;
            ends.extend([least, least.max(self.of(to, depth)?.most - 1.0)]);
        }
        Interval::around(ends).filter(|it| it.least <= it.most)
    }

    fn operation(&mut self, op: Op, operands: &[Value], ty: Ty, depth: usize) -> Option<Interval> {
        let bounds: Vec<_> = operands.iter().map(|&it| self.of(it, depth)).collect();
        // A number wins over a NaN, so one known operand is enough.
        let extreme = |pick: fn(f64, f64) -> f64| {
            bounds[0].or(bounds[1])?;
            let [a, b] = [bounds[0], bounds[1]].map(|it| it.unwrap_or(Interval::ANY));
            Some(Interval { least: pick(a.least, b.least), most: pick(a.most, b.most) })
        };
        match (op, &bounds[..]) {
            (Op::Select, &[Some(test), a, b]) if test.least == test.most => {
                if test.most > 0.0 {
                    a
                } else {
                    b
                }
            }
            (Op::Select, &[_, a, b]) => Interval::around([a?.ends(), b?.ends()].concat()),
            (Op::Min, _) => extreme(f64::min),
            (Op::Max, _) => extreme(f64::max),
            _ => {
                let types: Vec<_> = operands.iter().map(|&it| self.function[it].ty).collect();
                apply(op, &bounds.into_iter().collect::<Option<Vec<_>>>()?, &types, ty)
            }
        }
    }
}

/// The bounds of an operation, before an integer result wraps.
fn apply(op: Op, operands: &[Interval], types: &[Ty], ty: Ty) -> Option<Interval> {
    if operands.iter().any(|it| !it.magnitude().is_finite()) {
        return None;
    }
    let corner = |bits: usize| -> Vec<f64> {
        operands.iter().enumerate().map(|(nth, it)| it.ends()[bits >> nth & 1]).collect()
    };
    // An operation that only rises or only falls with each operand has its extremes at the corners.
    let corners = |value: &dyn Fn(&[f64]) -> f64| {
        Interval::around((0..1 << operands.len()).map(|bits| value(&corner(bits))))
    };
    let exactly = |numbers: &[f64]| {
        let constants: Vec<_> =
            types.iter().zip(numbers).map(|(&ty, &it)| Const::of(ty, it)).collect();
        Const::apply(op, &constants).number()
    };
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let is_one = |it: &Interval| it.least == it.most;
    let remainder = |divisor: f64| match (a.least / divisor).floor() == (a.most / divisor).floor() {
        true => corners(&exactly),
        false => Interval::around([0.0, divisor - 1.0]),
    };
    match op {
        Op::Add | Op::Sub | Op::Mul | Op::Neg if ty.is_float() => corners(&exactly),
        Op::Fma | Op::MulAdd => {
            let product = apply(Op::Mul, &operands[..2], types, ty)?;
            let rounded_twice = apply(Op::Add, &[product, b], types, ty)?;
            Interval::around([rounded_twice.ends(), corners(&exactly)?.ends()].concat())
        }
        Op::Div if ty.is_float() && b.least > 0.0 => corners(&exactly).map(Interval::blurred),
        _ if operands.iter().all(is_one) && !op.is_approximate(ty) => corners(&exactly),
        Op::Add => corners(&|it| it[0] + it[1]),
        Op::Sub => corners(&|it| it[0] - it[1]),
        Op::Mul => corners(&|it| it[0] * it[1]),
        Op::Neg => corners(&|it| -it[0]),
        Op::Abs => Interval::around([a.least.max(-a.most).max(0.0), a.magnitude()]),
        Op::Div if b.least > 0.0 => corners(&exactly),
        Op::Rem if ty.is_integer() && is_one(&b) && b.most > 0.0 => match a.least >= 0.0 {
            true => remainder(b.most),
            false => Interval::around([1.0 - b.most, b.most - 1.0]),
        },
        Op::And | Op::Or | Op::Not | Op::Lt | Op::Le if ty.is_bool() => corners(&exactly),
        Op::And if is_one(&b) && b.most >= 0.0 => match (b.most as u64 + 1).is_power_of_two() {
            true => remainder(b.most + 1.0),
            false => Interval::around([0.0, b.most]),
        },
        Op::Eq if a.most < b.least || b.most < a.least => Interval::around([0.0]),
        Op::Shl if is_one(&b) && (0.0..32.0).contains(&b.most) => {
            corners(&|it| it[0] * it[1].exp2())
        }
        Op::Shr if is_one(&b) => corners(&exactly),
        Op::Convert(_) | Op::Bitcast(_) if ty.is_integer() && !types[0].is_float() => Some(a),
        Op::Convert(_) if !ty.is_bool() => corners(&exactly),
        Op::Index | Op::ClampIndex | Op::Floor | Op::Ceil | Op::Trunc | Op::Round => {
            corners(&exactly)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Builder, Frame};

    /// The range of an index that is made from a position in 10 to 19, and from any float.
    fn range(index: impl Fn(&mut Builder, Value, Value) -> Value) -> [f64; 2] {
        let mut builder = Builder::default();
        let position = builder.define(Ty::I32, Expr::Position(Frame::Domain, 0));
        let data = builder.define(Ty::F32, Expr::Param(ParamId(1), 0.into()));
        let index = vec![index(&mut builder, position, data)];
        builder.define(Ty::F32, Expr::Element { param: ParamId(0), part: 0.into(), index });
        let kernel = Kernel { function: builder.finish(), ..Kernel::default() };
        let given =
            |it: &Expr| Interval::around([10.0, 19.0]).filter(|_| matches!(it, Expr::Position(..)));
        index_ranges(&kernel, ParamId(0), 0, &given)[0].ends()
    }

    fn after(op: Op, operand: i32) -> [f64; 2] {
        range(|builder, position, _| {
            let operand = builder.constant(operand);
            builder.op(op, &[position, operand])
        })
    }

    #[test]
    fn arithmetic_moves_the_ends() {
        assert_eq!(after(Op::Sub, 12), [-2.0, 7.0]);
        assert_eq!(after(Op::Mul, -2), [-38.0, -20.0]);
        assert_eq!(after(Op::Div, 4), [2.0, 4.0]);
        assert_eq!(after(Op::Rem, 10), [0.0, 9.0]);
        assert_eq!(after(Op::And, 31), [10.0, 19.0]);
    }

    #[test]
    fn what_wraps_may_be_anything() {
        assert_eq!(after(Op::Rem, 15), [0.0, 14.0]);
        assert_eq!(after(Op::And, 15), [0.0, 15.0]);
        assert_eq!(after(Op::Add, i32::MAX - 15), [i32::MIN, i32::MAX].map(f64::from));
    }

    #[test]
    fn data_is_bounded_once_it_is_clamped() {
        let displaced = |builder: &mut Builder, position, data| {
            let above = builder.max(data, -2f32);
            let clamped = builder.min(above, 2f32);
            let steps = builder.convert(clamped, Ty::I32);
            builder.add(position, steps)
        };
        assert_eq!(range(displaced), [8.0, 21.0]);
    }
}
