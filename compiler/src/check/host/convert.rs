//! Conversions: those that C makes unasked, and casts.

use super::tree::{Expr, ExprKind};
use crate::check::Checker;
use crate::check::constant::Constant;
use crate::check::types::{Bits, Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};

impl Checker<'_> {
    /// The value that an expression gives as an operand: an array becomes a pointer.
    pub(super) fn load(&mut self, expr: Expr) -> Expr {
        match &expr.ty {
            Type::Array(element, _) => {
                let pointer = Type::Pointer(element.clone());
                let has_address = expr.is_place() || matches!(expr.kind, ExprKind::String(_));
                let array =
                    if has_address || self.is_in_kernel() { expr } else { self.materialize(expr) };
                self.note_change(&array);
                array.wrapped(ExprKind::Decay, pointer)
            }
            _ if self.is_own_variadic_function(&expr) => {
                let title =
                    format!("`{}` takes `...`, so it can only be called", self.quote(expr.span));
                let fault = Diagnostic::new(codes::UNSUPPORTED_C, expr.span, title);
                self.fail_with(fault.hint("point to a function that takes a `va_list`"))
            }
            ty if !self.is_complete(ty) => self.mismatch(&expr, "a value whose size is known"),
            _ => {
                let promoted = self.promoted_bit_field(&expr).unwrap_or_else(|| expr.ty.clone());
                self.cast(expr, &promoted)
            }
        }
    }

    /// A bit-field promotes by its width, not by its declared type.
    pub(super) fn promoted_bit_field(&self, expr: &Expr) -> Option<Type> {
        match self.bit_field(expr)?.width {
            32 if !expr.ty.scalar()?.is_signed() => Some(Type::Scalar(Scalar::UInt)),
            ..=32 => Some(Type::INT),
            _ => None,
        }
    }

    /// Whether this expression is an array length or a case label inside a kernel.
    pub(super) fn is_in_kernel(&self) -> bool {
        self.body.function.is_none() && !self.scopes.is_file_scope()
    }

    /// The bit-field that `expr` names, or whose assignment it is.
    pub(super) fn bit_field(&self, expr: &Expr) -> Option<Bits> {
        if let ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } = &expr.kind {
            return self.bit_field(target);
        }
        let ExprKind::Part(whole, index) = &expr.kind else { return None };
        let Type::Record(id) = whole.ty else { return None };
        self.types.record(id).fields[*index].bits
    }

    /// C's integer promotions.
    pub(super) fn promote(&mut self, value: Expr) -> Expr {
        match value.ty {
            Type::Scalar(scalar) => self.cast(value, &Type::Scalar(scalar.promoted())),
            _ => value,
        }
    }

    /// Whether `value` is other than zero, as a `bool`.
    pub(super) fn truth(&mut self, value: Expr) -> Expr {
        match value.ty {
            Type::Scalar(_) | Type::Pointer(_) => self.cast(value, &Type::BOOL),
            _ => self.mismatch(&value, "a number or a pointer as the condition"),
        }
    }

    /// Converts as an assignment does.
    pub(super) fn convert(&mut self, value: Expr, to: &Type) -> Expr {
        let code = match (&value.ty, to) {
            (Type::Pointer(from), Type::Pointer(to)) if !may_point_alike(from, to) => {
                codes::POINTER_MISMATCH
            }
            (Type::Pointer(_), Type::Scalar(Scalar::Bool)) => return self.cast(value, to),
            (Type::Pointer(_), _) if to.is_integer() && !matches!(value.kind, ExprKind::Zero) => {
                codes::POINTER_MISMATCH
            }
            (_, Type::Pointer(_)) if value.ty.is_integer() && !self.is_null(&value) => {
                codes::POINTER_MISMATCH
            }
            (Type::Vector(_, from), _) if to.lanes().is_some_and(|(_, to)| to != *from) => {
                codes::HOST_LANES
            }
            _ => return self.cast(value, to),
        };
        let (from, into) = (self.types.name(&value.ty), self.types.name(to));
        let title =
            format!("`{}` has type `{from}`, and is converted to `{into}`", self.quote(value.span));
        self.report(Diagnostic::new(code, value.span, title).hint("write a cast if this is meant"));
        self.cast(value, to)
    }

    /// Whether `value` is a null pointer constant.
    pub(super) fn is_null(&self, value: &Expr) -> bool {
        matches!(value.kind, ExprKind::Zero)
            || value.ty.is_integer()
                && self.evaluate(value).is_some_and(|value| value.integer() == 0)
    }

    /// Converts as a cast does.
    pub(super) fn cast(&mut self, value: Expr, to: &Type) -> Expr {
        let span = value.span;
        match (&value.ty, to) {
            (Type::Invalid, _) | (_, Type::Invalid) => Expr::invalid(span),
            (from, _) if from == to => value,
            (_, Type::Void) => value.wrapped(ExprKind::Convert, Type::Void),
            _ if let Some(matrix) = self.types.matrix(to) => self.cast_to_matrix(value, to, matrix),
            // A `half` converts only to and from a `float`.
            (&Type::Scalar(from), &Type::Scalar(into))
                if [from, into].contains(&Scalar::Half)
                    && ![from, into].contains(&Scalar::Float) =>
            {
                let float = self.cast(value, &Type::Scalar(Scalar::Float));
                self.cast(float, to)
            }
            (Type::Scalar(_), Type::Scalar(scalar)) => match value.kind {
                ExprKind::Int(number) => {
                    self.literal(&Constant::Int(number).converted(*scalar), to, span)
                }
                ExprKind::Float(number) => {
                    self.literal(&Constant::Float(number).converted(*scalar), to, span)
                }
                _ => value.wrapped(ExprKind::Convert, to.clone()),
            },
            (Type::Scalar(_) | Type::Vector(..), Type::Scalar(_) | Type::Vector(..)) => {
                self.resize(value, to)
            }
            (_, Type::Pointer(_))
                if (value.ty.is_integer() || value.ty.pointee().is_some())
                    && self.is_null(&value) =>
            {
                Expr::new(ExprKind::Zero, to.clone(), span)
            }
            (Type::Pointer(_), Type::Pointer(_)) => value.wrapped(ExprKind::Convert, to.clone()),
            // To C++, `NULL` is a number.
            (Type::Pointer(_), Type::Scalar(scalar)) if matches!(value.kind, ExprKind::Zero) => {
                self.literal(&Constant::Zero.converted(*scalar), to, span)
            }
            (Type::Pointer(_), _) if to.is_integer() => {
                value.wrapped(ExprKind::Convert, to.clone())
            }
            (from, Type::Pointer(_)) if from.is_integer() => {
                self.cast(value, &Type::LONG).wrapped(ExprKind::Convert, to.clone())
            }
            _ => {
                let wanted = format!("`{}`", self.types.name(to));
                self.mismatch(&value, &wanted)
            }
        }
    }

    /// Records that the variable which `place` is part of may change.
    pub(super) fn note_change(&mut self, place: &Expr) {
        match &place.kind {
            ExprKind::Local(id) => self.host[*id].is_changed = true,
            ExprKind::Part(whole, _) => self.note_change(whole),
            _ => {}
        }
    }
}

/// Whether a pointer to one may be given where a pointer to the other is wanted, with no warning.
pub fn may_point_alike(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Void, _) | (_, Type::Void) => true,
        (Type::Scalar(a), Type::Scalar(b)) => {
            a.size() == b.size() && a.is_floating() == b.is_floating()
        }
        _ => a.is_compatible(b),
    }
}
