//! Algebra on single operations. Float arithmetic is never regrouped.

use super::simplify::{Effort, Simplifier};
use crate::ir::{Const, Expr, Op, Operands, Ty, TyKind, Value};
use smallvec::SmallVec;

impl Simplifier<'_> {
    /// The value of an operation, by the shortest way there is.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        if let Some(constants) = operands
            .iter()
            .map(|&value| self.as_constant(value))
            .collect::<Option<SmallVec<[_; 3]>>>()
            && (self.effort == Effort::Evaluate || is_same_on_every_device(op, &constants))
        {
            return self.constant(Const::apply(op, &constants));
        }
        let mut operands = Operands::from_slice(operands);
        if op.is_commutative() {
            operands.sort_by_key(|&value| (self.as_constant(value).is_some(), value));
        }
        let ty = self.out.result(op, &operands);
        let shorter = match operands[..] {
            [a] => self.unary(op, a),
            [a, b] => self.in_32_bits(op, a, b).or_else(|| self.binary(op, a, b)),
            [condition, a, b] if op == Op::Select => match self.as_constant(condition) {
                Some(holds) => Some(if holds.word() != 0 { a } else { b }),
                None if a == b => Some(a),
                // Flags that were set in a branch are conditions again.
                None if ty == Ty::BOOL
                    && (b == condition || self.as_constant(b) == Some(Const::from(false))) =>
                {
                    Some(self.op(Op::And, &[condition, a]))
                }
                None if ty == Ty::BOOL
                    && (a == condition || self.as_constant(a) == Some(Const::from(true))) =>
                {
                    Some(self.op(Op::Or, &[condition, b]))
                }
                None => None,
            },
            [a, b, addend] => self.multiply_add(a, b, addend),
            _ => None,
        };
        shorter.unwrap_or_else(|| self.define(ty, Expr::Op(op, operands)))
    }

    /// The operation behind a value, with its first and last operands.
    fn parts(&self, value: Value) -> Option<(Op, Value, Value)> {
        match self.definition(value) {
            Expr::Op(op, operands) => Some((*op, operands[0], operands[operands.len() - 1])),
            _ => None,
        }
    }

    fn unary(&mut self, op: Op, a: Value) -> Option<Value> {
        let from = self.out.ty(a);
        match (op, self.parts(a)) {
            (Op::Convert(to) | Op::Bitcast(to), _) if to == from => Some(a),
            (Op::Abs, _) if from.kind == TyKind::Unsigned => Some(a),
            (Op::Convert(to), _)
                if to.is_integer() && from.is_integer() && to.bits == from.bits =>
            {
                Some(self.op(Op::Bitcast(to), &[a]))
            }
            (Op::Bitcast(_), Some((Op::Bitcast(_), inner, _))) => Some(self.op(op, &[inner])),
            (Op::Convert(_), Some((Op::Convert(_), inner, _)))
                if self.out.ty(inner) == Ty::BOOL =>
            {
                Some(self.op(op, &[inner]))
            }
            (Op::Convert(to), Some((Op::Convert(_), inner, _)))
                if from.is_long() && to.is_integer() && self.out.ty(inner).is_integer() =>
            {
                Some(self.op(op, &[inner]))
            }
            (Op::Not | Op::Neg, Some((same, inner, _))) if same == op => Some(inner),
            (Op::Floor | Op::Ceil | Op::Trunc | Op::Round, Some((Op::Convert(_), inner, _))) => {
                (!self.out.ty(inner).is_float()).then_some(a)
            }
            _ => None,
        }
    }

    /// A comparison of `int`s that were only widened for it, as a counter is beside a `long` constant.
    fn in_32_bits(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let is_an_int = |&value: &Value| match (self.parts(value), self.as_constant(value)) {
            (Some((Op::Convert(_), inner, _)), _) => self.out.ty(inner) == Ty::I32,
            (_, constant) => constant.is_some_and(|it| i32::try_from(it.integer()).is_ok()),
        };
        let is_comparison = matches!(op, Op::Eq | Op::Lt | Op::Le) && self.out.ty(a) == Ty::I64;
        (is_comparison && [a, b].iter().all(is_an_int)).then(|| {
            let narrow = [a, b].map(|value| self.op(Op::Convert(Ty::I32), &[value]));
            self.op(op, &narrow)
        })
    }

    fn binary(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        let (ty, constant) = (self.out.ty(a), self.as_constant(b)?);
        let number = constant.number();
        if ty.is_float() {
            return match op {
                Op::Mul | Op::Div if number == 1.0 => Some(a),
                Op::Div if is_modest_power_of_two(number) => {
                    let inverse = self.constant(Const::of(ty, 1.0 / number));
                    Some(self.op(Op::Mul, &[a, inverse]))
                }
                _ => None,
            };
        }
        match (op, constant.bits()) {
            (Op::And, 1) | (Op::Eq, 1) if ty == Ty::BOOL => Some(a),
            (Op::Or, 1) if ty == Ty::BOOL => Some(b),
            (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr | Op::Div, 0)
            | (Op::Mul | Op::Div, 1) => Some(a),
            (Op::Mul | Op::And | Op::Rem | Op::ClampIndex, 0) => Some(b),
            (Op::Sub, _) if ty == Ty::I32 => {
                let negated = self.constant(Const::apply(Op::Neg, &[constant]));
                Some(self.op(Op::Add, &[a, negated]))
            }
            // Neighbours in a tile reach the same index by different sums.
            (Op::Add | Op::Mul | Op::And, _) => {
                let (_, inner, first) = self
                    .parts(a)
                    .filter(|&(same, _, last)| same == op && self.as_constant(last).is_some())?;
                let both = self.op(op, &[first, b]);
                Some(self.op(op, &[inner, both]))
            }
            _ => None,
        }
    }

    /// A product that needs no rounding is the same whether or not it is fused.
    fn multiply_add(&mut self, a: Value, b: Value, addend: Value) -> Option<Value> {
        let is_exact = match [a, b].map(|factor| self.as_constant(factor)) {
            [Some(a), Some(b)] => has_exact_product(a, b),
            [Some(factor), None] | [None, Some(factor)] => factor.number() == 1.0,
            [None, None] => false,
        };
        is_exact.then(|| {
            let product = self.op(Op::Mul, &[a, b]);
            self.op(Op::Add, &[product, addend])
        })
    }
}

/// Whether an operation on these constants may be computed ahead of the device.
pub(super) fn is_same_on_every_device(op: Op, operands: &[Const]) -> bool {
    match (op, operands) {
        (Op::Fma | Op::MulAdd, &[a, b, _]) => has_exact_product(a, b),
        (Op::Div, &[a, b]) if a.ty().is_float() => {
            let quotient = a.number() / b.number();
            b.number() == 0.0
                || quotient.fract() == 0.0
                    && quotient.abs() < f64::from(1 << 24)
                    && a.number() % b.number() == 0.0
        }
        _ => !op.is_approximate(operands[0].ty()),
    }
}

fn has_exact_product(a: Const, b: Const) -> bool {
    let rounded = Const::apply(Op::Mul, &[a, b]).number();
    a.number().mul_add(b.number(), -rounded) == 0.0
}

/// Whether dividing by it is exactly multiplying by its inverse.
fn is_modest_power_of_two(number: f64) -> bool {
    number.to_bits() << 12 == 0 && (1e-30..1e30).contains(&number.abs())
}
