//! Unary and binary operators: lane by lane, entry by entry, or as the program defines them for structs.

use brook_kernel::ir::Op;

use super::argument::Argument;
use super::convert::{Conversion, common, common_width, promoted};
use super::leaves;
use super::lowering::{Lowering, Typed};
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{BinaryOp, Expr, ExprKind, Ident, UnaryOp};

impl Lowering<'_, '_> {
    pub fn unary(&mut self, op: UnaryOp, operand: &Expr, span: Span) -> Option<Typed> {
        if matches!(op, UnaryOp::AddressOf | UnaryOp::Deref) {
            self.place(operand);
            return self.pointer(span);
        }
        if let (UnaryOp::Negate, ExprKind::Int(literal)) = (op, &operand.kind)
            && literal.is_decimal
            && !literal.is_unsigned
        {
            return Some(self.negative_integer(*literal, span));
        }
        let value = self.expr(operand)?;
        if op == UnaryOp::Negate && self.checker.types.is_struct(&value.ty) {
            return self.defined_operator("-", &[&value], span);
        }
        self.by_rows(&[value], span, &mut |this, values| this.unary_on_lanes(op, &values[0], span))
    }

    fn unary_on_lanes(&mut self, op: UnaryOp, value: &Typed, span: Span) -> Option<Typed> {
        let (lane, width) = self.numeric(value, &format!("`{}`", op.symbol()))?;
        let (lane, operation) = match op {
            UnaryOp::Not => (Scalar::Bool, Some(Op::Not)),
            UnaryOp::BitNot => (self.integer_lane(value, lane, op.symbol())?, Some(Op::Not)),
            UnaryOp::Negate => (promoted(lane), Some(Op::Neg)),
            _ => (promoted(lane), None),
        };
        let mut lanes = self.adapt(value, lane, width, Conversion::Implicit);
        if let Some(operation) = operation {
            lanes.iter_mut().for_each(|lane| *lane = self.code.apply(operation, &[*lane]));
        }
        let result = Typed::of_lanes(lane, lanes, span);
        if lane == Scalar::UInt && operation.is_some() {
            self.track_narrow_long(None, [value; 2], &result);
        }
        Some(result)
    }

    /// The promoted lane type of a value that `user` needs to hold integers.
    pub fn integer_lane(&mut self, value: &Typed, lane: Scalar, user: &str) -> Option<Scalar> {
        if !promoted(lane).is_floating() {
            return Some(promoted(lane));
        }
        let title = format!("`{user}` needs an integer, not `{}`", self.type_name(&value.ty));
        let hint = match user {
            "^" => "for a power, write `pow(x, y)`; for bits, convert with `(int)` or `asint`",
            _ => "convert its value with `(int)`, or take its bits with `asint`",
        };
        self.fail(Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, value.span, title).hint(hint))
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Typed, b: &Typed, span: Span) -> Option<Typed> {
        let types = &self.checker.types;
        match (&a.ty, &b.ty) {
            (left, right)
                if (types.is_struct(left) || types.is_struct(right))
                    && !matches!(op, BinaryOp::And | BinaryOp::Or) =>
            {
                self.defined_operator(op.symbol(), &[a, b], span)
            }
            (Type::Record(_), _) | (_, Type::Record(_)) => {
                self.by_rows(&[a.clone(), b.clone()], span, &mut |this, rows| {
                    this.binary_on_lanes(op, &rows[0], &rows[1], span)
                })
            }
            _ => self.binary_on_lanes(op, a, b, span),
        }
    }

    fn binary_on_lanes(&mut self, op: BinaryOp, a: &Typed, b: &Typed, span: Span) -> Option<Typed> {
        use BinaryOp::*;
        // `i < N` needs no 64 bits where `N` is a small `long`, and then its loop can be counted.
        if matches!(op, Eq | Ne | Lt | Le | Gt | Ge)
            && [(&a.ty, &b.ty), (&b.ty, &a.ty)].contains(&(&Type::INT, &Type::LONG))
        {
            let (a, b) = (self.narrowed(a), self.narrowed(b));
            if a.ty == b.ty {
                return self.binary_on_lanes(op, &a, &b, span);
            }
        }
        let user = format!("`{}`", op.symbol());
        let ((a_lane, a_width), (b_lane, b_width)) =
            (self.numeric(a, &user)?, self.numeric(b, &user)?);
        if matches!(op, Shl | Shr | BitAnd | BitOr | BitXor) {
            self.integer_lane(a, a_lane, op.symbol())?;
            self.integer_lane(b, b_lane, op.symbol())?;
        }
        let lane = match op {
            And | Or => Scalar::Bool,
            Shl | Shr => promoted(a_lane),
            _ if self.needs_double(a, b) || self.needs_double(b, a) => Scalar::Double,
            _ => common(a_lane, b_lane),
        };
        let width = common_width([a_width, b_width]);
        let [left, right] = [a, b].map(|it| self.adapt(it, lane, width, Conversion::Implicit));
        let lanes: Vec<_> =
            left.into_iter().zip(right).map(|(a, b)| self.code.binary(op, a, b)).collect();
        let result = Typed::of_lanes(leaves::scalar_of(self.code.ty(lanes[0])), lanes, span);
        self.track_narrow_long(Some(op), [a, b], &result);
        Some(result)
    }

    /// Whether a `long` meets an unsuffixed literal, as in `n / 1e3`. A `float` would lose most of its bits.
    fn needs_double(&self, long: &Typed, literal: &Typed) -> bool {
        let has_lane =
            |value: &Typed, test: fn(Scalar) -> bool| value.ty.lanes().is_some_and(|it| test(it.0));
        has_lane(long, Scalar::is_long)
            && long.leaves.iter().any(|&lane| self.code.integer(lane).is_none())
            && has_lane(literal, Scalar::is_floating)
            && literal.leaves.iter().all(|&lane| self.code.is_decimal(lane))
    }

    /// Calls the kernel that the program has for an operator on a struct.
    fn defined_operator(&mut self, symbol: &str, operands: &[&Typed], span: Span) -> Option<Typed> {
        let name = Ident { name: format!("operator{symbol}"), span };
        let mut overloads = self.overloads_of(&name.name);
        overloads.retain(|it| {
            self.checker
                .text_of(it.callee)
                .and_then(|it| it.function.declarator.signature())
                .is_none_or(|it| it.parameters.len() == operands.len())
        });
        if overloads.is_empty() {
            let value = operands.iter().find(|it| self.checker.types.is_struct(&it.ty))?;
            let title = format!(
                "`{symbol}` needs a number or a vector, not `{}`",
                self.type_name(&value.ty)
            );
            let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, value.span, title);
            return self.fail(
                error
                    .hint(format!("work on its members, or define a kernel named `{}`", name.name)),
            );
        }
        let arguments: Vec<_> =
            operands.iter().map(|&it| Argument::at(self.temporary(it.clone()))).collect();
        self.call_overload(&overloads, &name, None, &arguments, span)
    }
}
