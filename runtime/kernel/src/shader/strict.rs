//! Leaves a driver nothing to simplify in float arithmetic.
//!
//! Shading languages let a driver regroup sums and products, and apply identities that hold only
//! for finite numbers. It can do neither with operands that it cannot see into, so:
//!
//! - `a + b` becomes `fma(a, one, b)` and `a * b` becomes `fma(a, b, minus_zero)`, with constants
//!   that only the device knows. A GPU takes no longer over these, and they round the same.
//! - The few operands that are still at risk go through [`Op::Opaque`], at one instruction each.

use super::Arithmetic;
use crate::analysis::{Dataflow, Reached};
use crate::ir::{Builder, Const, Definitions, Expr, Function, Op, Space, Stmt, Ty, Value, walk};
use rustc_hash::{FxHashMap, FxHashSet};

struct Protector<'a> {
    function: &'a Function,
    arithmetic: Arithmetic,
    definitions: Definitions<'a>,
    /// What may be the result of an addition or a subtraction.
    sums: Reached,
    /// What may be the result of a multiply-add.
    multiply_adds: Reached,
    /// The results of each `Select` that may give a transparent operand.
    transparent_choices: FxHashSet<Value>,
    /// How often each value is used, other than as a factor beside something that is no literal.
    other_uses: Vec<u32>,
    opaque_literals: FxHashMap<Const, Value>,
}

pub(super) fn protect_floats(function: &Function, arithmetic: Arithmetic) -> Function {
    let choices = Dataflow::new(function, |expr| {
        matches!(
            expr,
            Expr::Op(Op::Neg | Op::Abs | Op::Min | Op::Max | Op::Select, _) | Expr::Item(..)
        )
    });
    let mut protector = Protector {
        function,
        arithmetic,
        definitions: function.definitions(),
        sums: choices.from(|expr| matches!(expr, Expr::Op(Op::Add | Op::Sub, _))),
        multiply_adds: choices.from(|expr| matches!(expr, Expr::Op(Op::MulAdd | Op::Fma, _))),
        transparent_choices: FxHashSet::default(),
        other_uses: uses_other_than_as_factor(function),
        opaque_literals: FxHashMap::default(),
    };
    function.rewrite(|builder, stmt| {
        let protected = protector.statement(builder, stmt);
        builder.push(protected);
    })
}

fn uses_other_than_as_factor(function: &Function) -> Vec<u32> {
    let (definitions, mut uses) = (function.definitions(), function.use_counts());
    walk(&function.body, &mut |stmt| {
        if let Stmt::Let(_, Expr::Op(Op::Mul | Op::MulAdd | Op::Fma, operands)) = stmt
            && operands[..2].iter().all(|&factor| definitions.literal(factor).is_none())
        {
            operands[..2].iter().for_each(|factor| uses[factor.index()] -= 1);
        }
    });
    uses
}

impl Protector<'_> {
    fn statement(&mut self, builder: &mut Builder, stmt: Stmt) -> Stmt {
        match &stmt {
            Stmt::Let(value, Expr::Op(op, operands))
                if operands.iter().any(|&operand| self.function[operand].ty.is_float()) =>
            {
                let passes_on =
                    |&it: &Value| self.definitions.literal(it).is_none() && self.is_transparent(it);
                if *op == Op::Select && operands.iter().any(passes_on) {
                    self.transparent_choices.insert(*value);
                }
                let doubled = self.doubled(builder, *value);
                Stmt::Let(*value, doubled.unwrap_or_else(|| self.operation(builder, *op, operands)))
            }
            Stmt::Set(var, value) => Stmt::Set(*var, self.operand(builder, *value)),
            _ => stmt,
        }
    }

    /// `x * 2` as a plain `x + x`, which reads fewer registers. A driver that keeps each `fma`
    /// whole can do nothing with that as a factor.
    fn doubled(&mut self, builder: &mut Builder, product: Value) -> Option<Expr> {
        let (Op::Mul, &[x, factor]) = self.definitions.op(product)? else { return None };
        let is_safe = self.arithmetic.fuses_multiply_add && self.other_uses[product.index()] == 0;
        (is_safe && self.as_finite_literal(factor) == Some(2.0)).then(|| {
            let x = self.operand(builder, x);
            Expr::op(Op::Add, &[x, x])
        })
    }

    fn operation(&mut self, builder: &mut Builder, op: Op, operands: &[Value]) -> Expr {
        let fma = |[a, b]: [Value; 2], addend| Expr::op(Op::Fma, &[a, b, addend]);
        match (op, operands) {
            // A driver that knew the whole number could only get the sign of a zero wrong. This
            // sum does not depend on that sign, and this product is never -0.
            (Op::Add | Op::Sub, &[whole, offset]) if self.is_whole_with_literal(whole, offset) => {
                let one = self.literal(builder, Const::of(self.function[whole].ty, 1.0));
                let offset = self.opaque(builder, offset);
                fma([whole, one], signed(builder, op, offset))
            }
            (Op::Mul, &[whole, scale]) if self.is_whole_with_literal(whole, scale) => {
                fma([whole, scale], self.literal(builder, Const::zero(self.function[whole].ty)))
            }
            (Op::Add | Op::Sub, &[a, b]) => Expr::op(Op::Fma, &self.sum(builder, op, a, b)),
            (Op::Mul, &[a, b]) => {
                let minus_zero = self.literal(builder, Const::of(self.function[a].ty, -0.0));
                fma(self.factors(builder, a, b), minus_zero)
            }
            // A chain of these is what loops spend their time on, so it is left open where it can be.
            (Op::MulAdd | Op::Fma, &[a, b, addend]) => {
                let is_at_risk = self.arithmetic.splits_multiply_add
                    || self.sums.value(addend)
                    || self.may_cancel([a, b], addend);
                let addend = self.term(builder, addend, is_at_risk);
                fma(self.factors(builder, a, b), addend)
            }
            (Op::Eq | Op::Lt | Op::Le, &[a, b]) => Expr::op(op, &self.compared(builder, a, b)),
            // With a literal power, the driver can drop the cases that do not arise.
            (Op::Pow, &[base, power]) if self.as_finite_literal(power).is_some() => {
                Expr::op(op, &[self.operand(builder, base), power])
            }
            // The result is hidden in their place, so that they differ from what was compared.
            (Op::Select, _) => {
                let hide = |&value: &Value| match self.definitions.literal(value) {
                    Some(_) => self.operand(builder, value),
                    None => value,
                };
                Expr::Op(op, operands.iter().map(hide).collect())
            }
            (Op::Bitcast(_), _) => Expr::op(op, operands),
            _ => Expr::Op(op, operands.iter().map(|&value| self.operand(builder, value)).collect()),
        }
    }

    /// The operands of the `fma` that adds or subtracts. Only its addend can be regrouped with it.
    fn sum(&mut self, builder: &mut Builder, op: Op, a: Value, b: Value) -> [Value; 3] {
        // Of two sums the earlier is hidden, since it may be outside the loop.
        let is_left_scaled = !self.is_any_sum(b) || self.is_any_sum(a) && b <= a;
        let left = self.term(builder, a, !is_left_scaled && self.is_any_sum(a));
        let right = self.term(builder, b, is_left_scaled && self.is_any_sum(b));
        let right = signed(builder, op, right);
        let one = self.literal(builder, Const::of(self.function[a].ty, 1.0));
        if is_left_scaled { [left, one, right] } else { [right, one, left] }
    }

    /// No identity has a sum of functions that are one instruction each.
    fn term(&mut self, builder: &mut Builder, value: Value, is_at_risk: bool) -> Value {
        let is_one_instruction = self.function[value].ty == Ty::F32
            && matches!(
                self.definitions.op(value),
                Some((Op::Sqrt | Op::Rsqrt | Op::Exp | Op::Exp2 | Op::Cos, _))
            );
        match is_one_instruction && !is_at_risk {
            true => value,
            false => self.operand_or_opaque(builder, value, is_at_risk),
        }
    }

    /// Whether they are a converted integer, and a positive literal of modest size.
    fn is_whole_with_literal(&self, whole: Value, literal: Value) -> bool {
        let is_whole = matches!(
            self.definitions.op(whole),
            Some((Op::Convert(_), &[from])) if self.function[from].ty.is_integer()
        );
        is_whole && self.as_finite_literal(literal).is_some_and(|it| (1e-20..1e20).contains(&it))
    }

    /// Whether an addend holds the same product. A driver would make `(a * b + c) - a * b` into `c`.
    fn may_cancel(&self, factors: [Value; 2], addend: Value) -> bool {
        let Expr::Op(Op::Mul | Op::MulAdd | Op::Fma, others) = self.unsigned(addend) else {
            return false;
        };
        let [a, b, c, d] =
            [factors[0], factors[1], others[0], others[1]].map(|it| self.unsigned(it));
        a == c && b == d || a == d && b == c
    }

    /// The expression behind a value, without its sign.
    fn unsigned(&self, value: Value) -> Expr {
        match self.definitions.get(value).expect("an operand is defined") {
            Expr::Op(Op::Neg, negated) => self.unsigned(negated[0]),
            Expr::Const(constant) => Expr::Const(Const::apply(Op::Abs, &[*constant])),
            other => other.clone(),
        }
    }

    /// A driver can do something with a factor of 0 or 1, with two literals, and with two powers.
    fn factors(&mut self, builder: &mut Builder, a: Value, b: Value) -> [Value; 2] {
        [(a, b), (b, a)].map(|(factor, other)| {
            let is_harmless = match self.as_finite_literal(factor) {
                Some(number) => {
                    number != 0.0
                        && number.abs() != 1.0
                        && self.definitions.literal(other).is_none()
                }
                None => {
                    self.is_open_function(factor)
                        && !(self.is_power(factor) && self.is_power(other))
                }
            };
            if is_harmless { factor } else { self.operand(builder, factor) }
        })
    }

    /// A driver would turn `a - b < 0` into `a < b`, `abs(x) >= 0` into true, `x + 1 == x` into
    /// false, and `a < b ? a : b` into a minimum.
    fn compared(&mut self, builder: &mut Builder, a: Value, b: Value) -> [Value; 2] {
        match [a, b].map(|value| self.as_finite_literal(value)) {
            [None, Some(limit)] => [self.compared_with(builder, a, limit), b],
            [Some(limit), None] => [a, self.compared_with(builder, b, limit)],
            _ if self.definitions.literal(a).is_some() => {
                [self.operand(builder, a), self.opaque(builder, b)]
            }
            _ => [self.opaque(builder, a), self.operand(builder, b)],
        }
    }

    fn compared_with(&mut self, builder: &mut Builder, value: Value, limit: f64) -> Value {
        self.operand_or_opaque(builder, value, limit <= 0.0)
    }

    fn is_any_sum(&self, value: Value) -> bool {
        self.sums.value(value) || self.multiply_adds.value(value)
    }

    /// Whether it is an approximate function, and a driver may see which. The helpers of the others
    /// end in a choice between two ways of computing them, or in a protected product.
    fn is_open_function(&self, value: Value) -> bool {
        let ty = self.function[value].ty;
        self.definitions.op(value).is_some_and(|(op, _)| match op {
            Op::Div if ty == Ty::F32 => self.arithmetic.divides_exactly,
            Op::Log | Op::Log2 | Op::Log10 | Op::Sin if ty == Ty::F32 => false,
            Op::ExactDiv | Op::ExactSqrt => true,
            _ => op.is_approximate(ty),
        })
    }

    /// Whether it may be a root, an inverse or an exponential, two of which make one.
    fn is_power(&self, value: Value) -> bool {
        self.is_open_function(value) && !matches!(self.definitions.op(value), Some((Op::Cos, _)))
    }

    /// Whether a driver may know a float, if only after unrolling, or know an identity for it.
    fn is_transparent(&self, value: Value) -> bool {
        let is_known = match self.definitions.get(value) {
            Some(Expr::Const(_) | Expr::Op(Op::Convert(_), _)) => true,
            Some(Expr::Item(array, _)) => self.function[*array].space != Space::Shared,
            _ => self.is_open_function(value) || self.transparent_choices.contains(&value),
        };
        is_known && self.function[value].ty.is_float()
    }

    fn as_finite_literal(&self, value: Value) -> Option<f64> {
        self.definitions.literal(value).map(Const::number).filter(|number| number.is_finite())
    }

    fn operand(&mut self, builder: &mut Builder, value: Value) -> Value {
        self.operand_or_opaque(builder, value, false)
    }

    fn operand_or_opaque(
        &mut self,
        builder: &mut Builder,
        value: Value,
        is_at_risk: bool,
    ) -> Value {
        if is_at_risk || self.is_transparent(value) { self.opaque(builder, value) } else { value }
    }

    fn opaque(&mut self, builder: &mut Builder, value: Value) -> Value {
        match self.definitions.literal(value) {
            Some(constant) => self.literal(builder, constant),
            None => builder.op(Op::Opaque, &[value]),
        }
    }

    /// An opaque literal, made once and outside every loop.
    fn literal(&mut self, builder: &mut Builder, constant: Const) -> Value {
        *self.opaque_literals.entry(constant).or_insert_with(|| {
            let plain = builder.define_at(0, constant.ty(), Expr::Const(constant));
            let opaque = builder.define_at(0, constant.ty(), Expr::op(Op::Opaque, &[plain]));
            let name = builder.var(name_of(constant.number()), constant.ty());
            builder.name(opaque, name);
            opaque
        })
    }
}

/// A value with the sign that it has on the right of `op`.
fn signed(builder: &mut Builder, op: Op, value: Value) -> Value {
    if op == Op::Sub { builder.op(Op::Neg, &[value]) } else { value }
}

fn name_of(number: f64) -> &'static str {
    match number {
        1.0 => "one",
        0.0 if number.is_sign_negative() => "minus_zero",
        0.0 => "zero",
        _ => "literal",
    }
}
