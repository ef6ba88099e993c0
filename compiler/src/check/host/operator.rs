//! C's operators in host code.

use super::tree::{Expr, ExprKind};
use super::variable::assignment;
use super::vector::Shared;
use crate::check::Checker;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::syntax::{self, BinaryOp, UnaryOp};

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: &syntax::Expr) -> Expr {
        if op == UnaryOp::AddressOf {
            let place = self.expression(operand);
            return self.address_of(place);
        }
        let value = self.value(operand);
        match op {
            UnaryOp::Deref => self.dereference(value),
            _ if matches!(value.ty, Type::Vector(..)) => {
                self.map_lanes(value, |c, lane| c.arithmetic_unary(op, lane))
            }
            _ => self.arithmetic_unary(op, value),
        }
    }

    fn arithmetic_unary(&mut self, op: UnaryOp, value: Expr) -> Expr {
        let value = if op == UnaryOp::Not { self.truth(value) } else { self.promote(value) };
        let ty = value.ty.clone();
        match op {
            UnaryOp::Not | UnaryOp::BitNot if ty.is_integer() => value.wrapped(ExprKind::Not, ty),
            UnaryOp::Plus if ty.scalar().is_some() => value,
            UnaryOp::Negate if ty.scalar().is_some() => {
                let is_literal = matches!(value.kind, ExprKind::Int(_) | ExprKind::Float(_));
                let negated = value.wrapped(ExprKind::Negate, ty.clone());
                let folded = is_literal.then(|| self.evaluate(&negated)).flatten();
                folded.map(|constant| self.literal(&constant, &ty, negated.span)).unwrap_or(negated)
            }
            _ => {
                self.mismatch(&value, if op == UnaryOp::BitNot { "an integer" } else { "a number" })
            }
        }
    }

    pub(super) fn address_of(&mut self, place: Expr) -> Expr {
        let ty = place.ty.clone().pointer_to();
        match &place.kind {
            _ if place.ty.is_invalid() => place,
            ExprKind::Function(_) => self.load(place),
            ExprKind::String(_) => self.load(place).wrapped(ExprKind::Convert, ty),
            ExprKind::Deref(_) => match place.kind {
                ExprKind::Deref(address) => address.wrapped(ExprKind::Convert, ty),
                _ => place,
            },
            _ if place.is_place() && self.bit_field(&place).is_none() => {
                self.note_change(&place);
                place.wrapped(ExprKind::AddressOf, ty)
            }
            _ => {
                let title = format!("`{}` has no address", self.quote(place.span));
                self.fail(codes::NOT_ASSIGNABLE, place.span, title)
            }
        }
    }

    pub(super) fn dereference(&mut self, pointer: Expr) -> Expr {
        match pointer.ty.pointee().cloned() {
            // A function is only ever called or turned back into its address.
            Some(Type::Function(_)) => pointer,
            Some(Type::Void) => self.mismatch(&pointer, "a pointer to something other than `void`"),
            Some(pointee) => pointer.wrapped(ExprKind::Deref, pointee),
            None if matches!(pointer.ty, Type::Stream(_)) => self.element_access(&pointer),
            None => self.mismatch(&pointer, "a pointer"),
        }
    }

    /// `a + b - c * d + ...`. A long one is cut into parts, since rustc recurses along it.
    pub(super) fn chain(&mut self, mut first: &syntax::Expr) -> Expr {
        const PART_LENGTH: usize = 32;
        let (mut steps, mut shared) = (Vec::new(), Shared::default());
        while let syntax::ExprKind::Binary(op, left, right) = &first.kind {
            steps.push((*op, right, first.span));
            first = left;
        }
        let mut value = self.value(first);
        for (count, (op, right, span)) in steps.into_iter().rev().enumerate() {
            if count > 0 && count % PART_LENGTH == 0 {
                value = self.share(value, &mut shared);
            }
            let right = self.value(right);
            value = Expr { span, ..self.binary(op, value, right) };
        }
        shared.around(value)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        use BinaryOp::*;
        let span = left.span.to(right.span);
        let is_comparison = matches!(op, Eq | Ne | Lt | Le | Gt | Ge);
        let (left, right, ty) = match (&left.ty, &right.ty) {
            (Type::Invalid, _) | (_, Type::Invalid) => return Expr::invalid(span),
            (Type::Vector(..), Type::Scalar(_) | Type::Vector(..))
            | (Type::Scalar(_), Type::Vector(..)) => {
                return self.lane_wise(op, left, right);
            }
            _ if matches!(op, And | Or) => (self.truth(left), self.truth(right), Type::BOOL),
            (&Type::Scalar(a), &Type::Scalar(b)) => {
                let needs_integers = matches!(op, Rem | Shl | Shr | BitAnd | BitOr | BitXor);
                if needs_integers && (a.is_floating() || b.is_floating()) {
                    return self.invalid_operands(op, &left, &right);
                }
                let (a, b) = match op {
                    Shl | Shr => (a.promoted(), b.promoted()),
                    _ => (a.common(b), a.common(b)),
                };
                let ty = if is_comparison { Type::BOOL } else { Type::Scalar(a) };
                (self.cast(left, &Type::Scalar(a)), self.cast(right, &Type::Scalar(b)), ty)
            }
            (Type::Pointer(_), count) if matches!(op, Add | Sub) && count.is_integer() => {
                return self.offset(left, right, op == Sub);
            }
            (count, Type::Pointer(_)) if op == Add && count.is_integer() => {
                return self.offset(right, left, false);
            }
            (Type::Pointer(a), Type::Pointer(b)) if op == Sub && a.is_compatible(b) => {
                return self.distance(left, right);
            }
            (Type::Pointer(_), _) | (_, Type::Pointer(_)) if is_comparison => {
                let ty = self.common_pointer(&left, &right);
                (self.convert(left, &ty), self.convert(right, &ty), Type::BOOL)
            }
            _ => return self.invalid_operands(op, &left, &right),
        };
        if left.ty.is_invalid() || right.ty.is_invalid() {
            return Expr::invalid(span);
        }
        Expr::new(ExprKind::Binary(op, Box::new(left), Box::new(right)), ty, span)
    }

    fn invalid_operands(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Expr {
        let [a, b] = [left, right].map(|operand| self.types.name(&operand.ty));
        let title = format!("`{}` cannot combine `{a}` and `{b}`", op.symbol());
        let hint = match (&left.ty, &right.ty) {
            (Type::Stream(_), _) | (_, Type::Stream(_)) => {
                Some("only a kernel computes with a stream's elements")
            }
            (Type::Scalar(_), Type::Scalar(_)) if op == BinaryOp::Rem => {
                Some("in host code, write `fmod(a, b)`")
            }
            _ => None,
        };
        let fault = Diagnostic::new(codes::TYPE_MISMATCH, left.span.to(right.span), title);
        self.fail_with(Diagnostic { hint: hint.map(str::to_owned), ..fault })
    }

    /// The type at which two operands meet, of which at least one is a pointer.
    fn common_pointer(&self, a: &Expr, b: &Expr) -> Type {
        let first_gives_way = a.ty.pointee().is_none()
            || b.ty.pointee().is_some() && self.is_null(a)
            || b.ty.pointee() == Some(&Type::Void) && !self.is_null(b);
        if first_gives_way { b.ty.clone() } else { a.ty.clone() }
    }

    /// `pointer + count`, or `pointer - count`.
    pub(super) fn offset(&mut self, pointer: Expr, count: Expr, is_backwards: bool) -> Expr {
        let ty = pointer.ty.clone();
        let mut count = self.promote(count);
        match ty.pointee() {
            Some(pointee) if pointee.is_variable_length() => {
                let stride = self.fixed_part_count(pointee, count.span);
                count = self.binary(BinaryOp::Mul, count, stride);
            }
            _ if !self.can_step(&ty) => {
                return self.mismatch(&pointer, "a pointer to something of known size");
            }
            _ => {}
        }
        let count = Box::new(count);
        pointer.wrapped(|pointer| ExprKind::Offset { pointer, count, is_backwards }, ty)
    }

    /// As in GNU C, a `void *` steps by bytes.
    fn can_step(&self, pointer: &Type) -> bool {
        let pointee = pointer.pointee().map(Type::fixed_part);
        pointee.is_some_and(|ty| {
            matches!(ty, Type::Void | Type::Stream(_)) || self.types.layout(ty).is_some()
        })
    }

    fn distance(&mut self, end: Expr, start: Expr) -> Expr {
        if !self.can_step(&end.ty) {
            return self.mismatch(&end, "a pointer to something of known size");
        }
        let pointee = end.ty.pointee().cloned().unwrap_or(Type::Invalid);
        let start = Box::new(self.cast(start, &end.ty));
        let distance = end.wrapped(|end| ExprKind::Distance(end, start), Type::LONG);
        let distance =
            self.cast(distance, &Type::Scalar(Scalar::signed(self.types.target.size_bytes())));
        if !pointee.is_variable_length() {
            return distance;
        }
        let stride = self.fixed_part_count(&pointee, distance.span);
        self.binary(BinaryOp::Div, distance, stride)
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: &syntax::Expr,
        value: &syntax::Expr,
    ) -> Expr {
        let (target, value) = (self.assignable(target), self.value(value));
        match op {
            Some(op) => self.update(op, target, value, false),
            None => {
                let value = self.convert(value, &target.ty);
                if value.ty.is_invalid() { value } else { assignment(target, value) }
            }
        }
    }

    /// `target op= operand`.
    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        target: Expr,
        operand: Expr,
        yields_old: bool,
    ) -> Expr {
        let ty = target.ty.clone();
        let mut current = Expr::new(ExprKind::Target, ty.clone(), target.span);
        if let Some(promoted) = self.promoted_bit_field(&target) {
            current = self.cast(current, &promoted);
        }
        let combined = self.binary(op, current, operand);
        let value = Box::new(self.convert(combined, &ty));
        let ty = value.ty.clone();
        target.wrapped(|target| ExprKind::Update { target, value, yields_old }, ty)
    }

    /// Types an expression that is about to be assigned.
    pub(super) fn assignable(&mut self, expr: &syntax::Expr) -> Expr {
        let target = self.expression(expr);
        self.require_assignable(target)
    }

    pub(super) fn require_assignable(&mut self, target: Expr) -> Expr {
        let reason = match &target.ty {
            Type::Invalid => return target,
            Type::Array(..) => "it is an array; copy it with `memcpy`",
            Type::Vector(..) if !target.is_place() => {
                "host code assigns a whole vector or one lane of it"
            }
            _ if !target.is_place() => "it is a computed value, not a variable",
            _ if self.is_read_only(&target) => "it is `const`",
            ty if !self.is_complete(ty) => "its struct is declared but not defined",
            _ => {
                self.note_change(&target);
                return target;
            }
        };
        let title = format!("`{}` cannot be assigned", self.quote(target.span));
        self.fail_with(Diagnostic::new(codes::NOT_ASSIGNABLE, target.span, title).note(reason))
    }

    fn is_read_only(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Local(id) => self.host[*id].is_const,
            ExprKind::Global(id) => self.host[*id].is_const,
            ExprKind::Part(whole, _) => self.is_read_only(whole),
            _ => place.as_array_element().is_some_and(|(array, _)| self.is_read_only(array)),
        }
    }

    pub(super) fn conditional(
        &mut self,
        condition: &syntax::Expr,
        then: &syntax::Expr,
        otherwise: &syntax::Expr,
    ) -> Expr {
        let (condition, then, otherwise) =
            (self.condition(condition), self.value(then), self.value(otherwise));
        self.choose(condition, then, otherwise)
    }

    /// `condition ? then : otherwise`, where the condition is a `bool`.
    pub(super) fn choose(&mut self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        let ty = match (&then.ty, &otherwise.ty) {
            _ if condition.ty.is_invalid() => Type::Invalid,
            (Type::Invalid, _) | (_, Type::Invalid) => Type::Invalid,
            (Type::Void, _) | (_, Type::Void) => Type::Void,
            (Type::Scalar(Scalar::Bool), Type::Scalar(Scalar::Bool)) => Type::BOOL,
            (Type::Scalar(a), Type::Scalar(b)) => Type::Scalar(a.common(*b)),
            (Type::Pointer(_), _) | (_, Type::Pointer(_)) => self.common_pointer(&then, &otherwise),
            (Type::Scalar(_), vector @ Type::Vector(..)) => vector.clone(),
            (ty, _) => ty.clone(),
        };
        let (then, otherwise) =
            (Box::new(self.convert(then, &ty)), Box::new(self.convert(otherwise, &ty)));
        let ty = if then.ty == otherwise.ty { ty } else { Type::Invalid };
        condition.wrapped(|condition| ExprKind::Conditional { condition, then, otherwise }, ty)
    }
}
