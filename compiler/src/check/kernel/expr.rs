//! Literals, operators, casts and assignments.

use brook_kernel::ir::{Const, Frame, Op, Ty};

use super::access::Place;
use super::convert::{Conversion, common, common_width, promoted};
use super::leaves;
use super::lowering::{Lowering, Typed};
use super::wide::Wide;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host::UNSUPPORTED_C, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{BinaryOp, Expr, ExprKind, FloatSuffix, IntLiteral, TypeName, UnaryOp};

impl Lowering<'_, '_> {
    /// Evaluates an expression.
    pub fn expr(&mut self, expr: &Expr) -> Option<Typed> {
        self.step()?;
        let span = expr.span;
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. } => {
                let place = self.place(expr)?;
                self.read(&place)
            }
            ExprKind::Int(literal) => self.integer(*literal, span),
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
                Some(self.literal(offset as u32, span))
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

    fn literal(&mut self, constant: impl Into<Const>, span: Span) -> Typed {
        let constant = constant.into();
        Typed::of_lanes(leaves::scalar_of(constant.ty()), vec![self.code.literal(constant)], span)
    }

    fn integer(&mut self, literal: IntLiteral, span: Span) -> Option<Typed> {
        let value = match (i32::try_from(literal.value), u32::try_from(literal.value)) {
            (Ok(value), _) if !literal.is_unsigned => self.literal(value, span),
            (_, Ok(value)) => self.literal(value, span),
            _ => return self.too_wide(span),
        };
        Some(Typed { wide: Wide::of_literal(literal, span), ..value })
    }

    /// Refuses one of GNU C's extensions.
    pub fn host_extension<T>(&mut self, what: &str, span: Span) -> Option<T> {
        self.fail(Diagnostic::new(UNSUPPORTED_C, span, format!("{what} is only for host code")))
    }

    /// Refuses an integer that needs more than 32 bits.
    pub fn too_wide<T>(&mut self, span: Span) -> Option<T> {
        let error = Diagnostic::new(codes::HOST_ONLY_TYPE, span, "a kernel has no 64-bit integers")
            .label("this does not fit 32 bits")
            .hint("if it is meant as a float, write it with `.0f`");
        self.fail(error)
    }

    fn size_of(&mut self, ty: &Type, span: Span) -> Option<Typed> {
        let Some(size) = self.checker.types.size_of(ty) else {
            let title = format!("`{}` has no size that a kernel can know", self.type_name(ty));
            let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, span, title);
            return self.fail(error.hint("pass the length of a stream as a constant parameter"));
        };
        let size = u32::try_from(size).ok().or_else(|| self.too_wide(span))?;
        Some(self.literal(size, span))
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr, span: Span) -> Option<Typed> {
        if matches!(op, UnaryOp::AddressOf | UnaryOp::Deref) {
            self.place(operand);
            return self.pointer(span);
        }
        // C would compute `-2147483648` in 64 bits; as a `uint` it would lose its sign.
        if let (UnaryOp::Negate, ExprKind::Int(literal)) = (op, &operand.kind)
            && literal.is_decimal
            && !literal.is_unsigned
        {
            let value = i32::try_from(-i128::from(literal.value)).ok();
            let value = value.or_else(|| self.too_wide(span))?;
            let wide = Wide::of_literal(*literal, span).and_then(|wide| wide.after_unary(op));
            return Some(Typed { wide, ..self.literal(value, span) });
        }
        let mut value = self.expr(operand)?;
        let wide = value.wide.take_if(|_| op != UnaryOp::Not).and_then(|wide| wide.after_unary(op));
        let (lane, width) = self.numeric(&value, &format!("`{}`", op.symbol()))?;
        let (lane, operation) = match op {
            UnaryOp::Not => (Scalar::Bool, Some(Op::Not)),
            UnaryOp::BitNot => (self.integer_lane(&value, lane, op.symbol())?, Some(Op::Not)),
            UnaryOp::Negate => (promoted(lane), Some(Op::Neg)),
            _ => (promoted(lane), None),
        };
        let mut lanes = self.adapt(&value, lane, width, Conversion::Implicit);
        if let Some(operation) = operation {
            lanes.iter_mut().for_each(|lane| *lane = self.code.apply(operation, &[*lane]));
        }
        Some(Typed { wide, ..Typed::of_lanes(lane, lanes, span) })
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

    /// A binary operator, lane by lane.
    pub fn binary(&mut self, op: BinaryOp, a: &Typed, b: &Typed, span: Span) -> Option<Typed> {
        use BinaryOp::*;
        if a.wide.is_some() || b.wide.is_some() {
            return self.wide_binary(op, a, b, span);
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
            _ => common(a_lane, b_lane),
        };
        let width = common_width([a_width, b_width]);
        let a = self.adapt(a, lane, width, Conversion::Implicit);
        let b = self.adapt(b, lane, width, Conversion::Implicit);
        let lanes: Vec<_> = a.into_iter().zip(b).map(|(a, b)| self.code.binary(op, a, b)).collect();
        Some(Typed::of_lanes(leaves::scalar_of(self.code.ty(lanes[0])), lanes, span))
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
