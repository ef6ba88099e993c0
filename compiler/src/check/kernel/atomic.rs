//! `atomicAdd` and its like.

use brook_kernel::ir::{Atomic, Build, Const, Op, Stmt, Update, Value};

use super::argument::Argument;
use super::builtin::Call;
use super::convert::Conversion;
use super::lowering::{Lowering, Role, Typed};
use super::storage::Storage;
use crate::check::types::Scalar;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Combine(Op),
    Subtract,
    Exchange,
    ExchangeIf,
}

impl Lowering<'_, '_> {
    pub fn atomic(
        &mut self,
        call: &Call,
        operation: Operation,
        arguments: &[Argument],
    ) -> Option<Typed> {
        let (name, place) = (call.row.name, &arguments[0].place);
        let is_writable = place
            .local
            .is_some_and(|it| matches!(self.locals[it].role, Role::Scatter | Role::Shared));
        if !is_writable || !place.storage.is_shared(&self.code) {
            let error = Diagnostic::new(
                codes::ATOMIC_PLACE,
                place.span,
                format!("`{name}` needs a place in a scatter array or a `shared` array"),
            );
            return self.fail(error.hint(format!(
                "declare a parameter such as `out int bins[]`, and write `{name}(bins[i], ...)`"
            )));
        }
        self.require_writable(place)?;
        self.require_element(place)?;
        let (ty, needs_integers) = (
            &place.storage.ty,
            matches!(
                operation,
                Operation::Combine(Op::And | Op::Or | Op::Xor) | Operation::ExchangeIf
            ),
        );
        let is_allowed = |lane| {
            matches!(lane, Scalar::Int | Scalar::UInt) || lane == Scalar::Float && !needs_integers
        };
        let Some((lane, width)) = ty.lanes().filter(|&(lane, _)| is_allowed(lane)) else {
            let allowed =
                if needs_integers { "`int` and `uint`" } else { "`int`, `uint` and `float`" };
            let title = format!(
                "`{name}` works on {allowed}, and their vectors, but not on `{}`",
                self.type_name(ty)
            );
            return self.fail(Diagnostic::new(codes::ATOMIC_PLACE, place.span, title));
        };
        let values = self.values(&arguments[1..])?;
        let operands = values
            .into_iter()
            .map(|it| self.convert(it, ty, Conversion::Implicit))
            .collect::<Option<Vec<_>>>()?;
        self.locate(call.span);
        let lanes = (0..width.into()).map(|nth| {
            let operand = operands[operands.len() - 1].leaves[nth];
            let (update, operand) = match operation {
                Operation::Combine(op) => (Update::Combine(op), operand),
                Operation::Subtract => {
                    (Update::Combine(Op::Add), self.code.op(Op::Neg, &[operand]))
                }
                Operation::Exchange => (Update::Exchange, operand),
                Operation::ExchangeIf => (Update::ExchangeIf(operands[0].leaves[nth]), operand),
            };
            let scalar =
                if width == 1 { place.storage.clone() } else { self.part(&place.storage, nth) };
            self.update(&scalar, update, operand)
        });
        Some(Typed::of_lanes(lane, lanes.collect(), call.span))
    }

    /// Changes one scalar, and gives what it held.
    fn update(&mut self, scalar: &Storage, update: Update, operand: Value) -> Value {
        let zero = Const::zero(self.code.ty(operand));
        let (result, location) = (self.code.var_holding("held", zero), self.code.location);
        for (condition, place) in scalar.atomic_places(&mut self.code) {
            self.effect(|this| {
                this.when_some(condition, |this| {
                    this.code.push(Stmt::Atomic(Box::new(Atomic {
                        place,
                        update,
                        operand,
                        result,
                        location,
                    })))
                });
            });
        }
        self.code.get(result)
    }
}
