//! The forms of expressions, with casts and assignments.

use brook_kernel::ir::{Frame, Ty};

use super::access::Place;
use super::convert::Conversion;
use super::leaves;
use super::lowering::{Lowering, Typed};
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host::UNSUPPORTED_C, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{BinaryOp, Expr, ExprKind, FloatSuffix, TypeName};

impl Lowering<'_, '_> {
    /// Evaluates an expression.
    pub fn expr(&mut self, expr: &Expr) -> Option<Typed> {
        self.step()?;
        let span = expr.span;
        match &expr.kind {
            ExprKind::Name(_)
            | ExprKind::Instance(..)
            | ExprKind::Member { .. }
            | ExprKind::Index { .. } => {
                let place = self.place(expr)?;
                self.read(&place)
            }
            ExprKind::Int(literal) => Some(self.integer(*literal, span)),
            ExprKind::Float(literal) => Some(match literal.suffix {
                FloatSuffix::Float => self.literal(literal.single, span),
                FloatSuffix::Long => self.literal(literal.double, span),
                FloatSuffix::None => {
                    let value = self.code.decimal(literal.single, literal.double);
                    Typed::of_lanes(Scalar::Float, vec![value], span)
                }
            }),
            ExprKind::String(_) => {
                let error = Diagnostic::new(codes::HOST_ONLY_TYPE, span, "a kernel has no strings");
                self.fail(error.note("a string literal can only be an argument of `printf`"))
            }
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                self.logical(*op, left, right, span)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.binary(*op, &left?, &right?, span)
            }
            ExprKind::Assign { op, target, value } => {
                let place = self.target(target);
                self.assign(*op, place, value, span)
            }
            ExprKind::Step { op, is_prefix, target } => {
                let place = self.target(target)?;
                self.note_update(&place, span);
                let (before, one) = (self.read(&place)?, self.literal(1, span));
                let after = self.binary(*op, &before, &one, span)?;
                let after = self.convert(after, &before.ty, Conversion::Implicit)?;
                self.write(&place, &after);
                Some(if *is_prefix { after } else { before })
            }
            ExprKind::Conditional { .. } => self.conditional(expr),
            ExprKind::Comma(first, second) => {
                self.perform(first);
                self.expr(second)
            }
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, span, true),
            ExprKind::Cast(ty, operand) => self.cast(ty, std::slice::from_ref(operand), span),
            ExprKind::Construct(ty, arguments) => self.cast(ty, arguments, span),
            ExprKind::CompoundLiteral(ty, items) => self.compound_literal(ty, items, span),
            ExprKind::SizeOfExpr(operand) => {
                let barriers = self.barriers.len();
                let (_, place) = self.block(|this| this.place(operand));
                self.barriers.truncate(barriers);
                self.size_of(&place?.storage.ty, span)
            }
            ExprKind::SizeOfType(ty) => {
                let ty = self.written_type(ty)?;
                self.size_of(&ty, span)
            }
            ExprKind::OffsetOf(..) | ExprKind::AlignOf(_) => {
                let offset = self.constant_integer(expr)?;
                Some(self.size_literal(offset as u64, span))
            }
            ExprKind::Statements(_) => self.host_extension("a statement expression", span),
            ExprKind::OrElse(..) => self.host_extension("`?:` without a middle operand", span),
            ExprKind::VaArg(..) => self.pointer(span),
            ExprKind::IndexOf(stream) => self.index_of(stream, span),
            ExprKind::Invalid => self.give_up(),
        }
    }

    /// Evaluates an expression for its effects.
    pub fn perform(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Call { callee, arguments } => {
                _ = self.call(callee, arguments, expr.span, false)
            }
            ExprKind::Assign { op: None, target, value } => {
                _ = self.assign_unread(target, value, expr.span)
            }
            _ => _ = self.expr(expr),
        }
    }

    /// An assignment whose own value is not needed, so that a long struct need not be read whole.
    fn assign_unread(&mut self, target: &Expr, value: &Expr, span: Span) -> Option<()> {
        self.step()?;
        match self.target(target) {
            Some(place) if self.is_long(&place.storage.ty) => {
                let source = self.place(value)?;
                self.copy(&source, &place, Conversion::Implicit)
            }
            place => self.assign(None, place, value, span).map(drop),
        }
    }

    /// Evaluates every expression, from left to right, even after a faulty one.
    pub fn exprs(&mut self, exprs: &[Expr]) -> Option<Vec<Typed>> {
        let values: Vec<_> = exprs.iter().map(|expr| self.expr(expr)).collect();
        values.into_iter().collect()
    }

    /// Refuses one of GNU C's extensions.
    pub fn host_extension<T>(&mut self, what: &str, span: Span) -> Option<T> {
        self.fail(Diagnostic::new(UNSUPPORTED_C, span, format!("{what} is only for host code")))
    }

    fn size_of(&mut self, ty: &Type, span: Span) -> Option<Typed> {
        let Some(size) = self.checker.types.size_of(ty) else {
            let title = format!("`{}` has no size that a kernel can know", self.type_name(ty));
            let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, span, title);
            return self.fail(error.hint("pass the length of a stream as a constant parameter"));
        };
        Some(self.size_literal(size, span))
    }

    fn assign(
        &mut self,
        op: Option<BinaryOp>,
        place: Option<Place>,
        value: &Expr,
        span: Span,
    ) -> Option<Typed> {
        let before = op.and(place.as_ref()).and_then(|place| self.read(place));
        let (mut value, place) = (self.expr(value)?, place?);
        if let Some(op) = op {
            self.note_update(&place, span);
            value = self.binary(op, &before?, &value, value.span)?;
        }
        let value = self.convert(value, &place.storage.ty, Conversion::Implicit)?;
        self.write(&place, &value);
        Some(Typed { span, ..value })
    }

    fn cast(&mut self, written: &TypeName, operands: &[Expr], span: Span) -> Option<Typed> {
        let ty = self.written_type(written);
        if let (Some(Type::Void), [operand]) = (&ty, operands) {
            self.place(operand)?;
            return Some(Typed::void(span));
        }
        let (operands, ty) = (self.exprs(operands), ty?);
        self.admit(&ty, written.span)?;
        self.construct(&ty, operands?, span)
    }

    fn index_of(&mut self, stream: &Expr, span: Span) -> Option<Typed> {
        let place = self.place(stream)?;
        let Some(frame) = self.frame_of(&place) else {
            let text = self.checker.sources.snippet(stream.span);
            let text = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(text);
            let title = format!("`indexof` needs a stream parameter, and `{text}` is not one");
            let error = Diagnostic::new(codes::NO_POSITION, stream.span, title)
                .hint("name an input or an output, or use `instance()`");
            return self.fail(error);
        };
        self.position("indexof", frame, Ty::F32, span)
    }

    /// The four lanes of a position, which `user` asks for.
    pub fn position(&mut self, user: &str, frame: Frame, ty: Ty, span: Span) -> Option<Typed> {
        let reason = "it combines partial results, which belong to no one position";
        self.refuse_in_reduction(user, reason, span)?;
        let lanes = (0..4).map(|axis| self.code.position(frame, axis, ty)).collect();
        Some(Typed::of_lanes(leaves::scalar_of(ty), lanes, span))
    }

    /// Refuses `what` if it would run as part of a reduction.
    pub fn refuse_in_reduction(&mut self, what: &str, reason: &str, span: Span) -> Option<()> {
        if !self.root.is_reduction() {
            return Some(());
        }
        let title = format!("the reduce function `{}` cannot use `{what}`", self.root.name);
        let error = Diagnostic::new(codes::NOT_IN_REDUCTION, span, title)
            .note(reason)
            .hint("do this in a kernel, and reduce that kernel's output");
        self.fail(error)
    }
}
