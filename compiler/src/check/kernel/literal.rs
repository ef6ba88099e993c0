//! Integer literals: which have 64 bits, and the ones that C would give 64 and a kernel does not.

use brook_kernel::ir::{Const, Ty};

use super::leaves;
use super::lowering::{Lowering, Typed};
use crate::check::types::Scalar;
use crate::diagnostics::{Diagnostic, codes::lint};
use crate::source::Span;
use crate::syntax::{BinaryOp, IntLiteral};

/// A value of 32 bits that comes from a literal such as `1L`.
#[derive(Clone, Copy)]
pub struct NarrowLong {
    literal: Span,
    /// Whether an operation may have lost bits that C would keep.
    is_computed: bool,
}

impl Lowering<'_, '_> {
    pub fn literal(&mut self, constant: impl Into<Const>, span: Span) -> Typed {
        let constant = constant.into();
        Typed::of_lanes(leaves::scalar_of(constant.ty()), vec![self.code.literal(constant)], span)
    }

    /// It has the first type that its spelling allows and that holds its value.
    pub fn integer(&mut self, literal: IntLiteral, span: Span) -> Typed {
        let value = i128::from(literal.value);
        let is_allowed = |lane: Scalar| {
            (literal.longs < 2 || lane.is_long()) && !(literal.is_unsigned && lane.is_signed())
        };
        let lane = [Scalar::Int, Scalar::UInt, Scalar::Long]
            .into_iter()
            .find(|&lane| is_allowed(lane) && lane.wrap(value) == value);
        let lane = lane.unwrap_or(Scalar::ULong);
        let typed = self.literal(Const::wrapped(leaves::computed(lane), value), span);
        if literal.longs == 1 && !lane.is_long() {
            self.code
                .narrow_longs
                .insert(typed.leaves[0], NarrowLong { literal: span, is_computed: false });
        }
        typed
    }

    /// The result of `sizeof` or its like, which in C has 64 bits.
    pub fn size_literal(&mut self, size: u64, span: Span) -> Typed {
        let Ok(size) = u32::try_from(size) else { return self.literal(size, span) };
        let typed = self.literal(size, span);
        self.code
            .narrow_longs
            .insert(typed.leaves[0], NarrowLong { literal: span, is_computed: false });
        typed
    }

    /// `-2147483648` or `-3000000000`, which as a `uint` would lose its sign.
    pub fn negative_integer(&mut self, literal: IntLiteral, span: Span) -> Typed {
        let value = -i128::from(literal.value);
        let is_int = literal.longs < 2 && i32::try_from(value).is_ok();
        self.literal(Const::wrapped(if is_int { Ty::I32 } else { Ty::I64 }, value), span)
    }

    /// A constant of 64 bits as one of 32, if that holds it. Any other value stays as it is.
    pub fn narrowed(&mut self, value: &Typed) -> Typed {
        let known = value
            .ty
            .scalar()
            .filter(|lane| lane.is_long())
            .and_then(|lane| Some((lane, self.code.integer(value.leaves[0])?)));
        match known {
            Some((Scalar::Long, number)) if let Ok(number) = i32::try_from(number) => {
                self.literal(number, value.span)
            }
            Some((_, number)) if let Ok(number) = u32::try_from(number) => {
                self.literal(number, value.span)
            }
            _ => value.clone(),
        }
    }

    fn narrow_long(&self, value: &Typed) -> Option<NarrowLong> {
        self.code.narrow_longs.get(value.leaves.first()?).copied()
    }

    /// Follows a literal such as `1L` into the result of an operator.
    pub fn track_narrow_long(
        &mut self,
        op: Option<BinaryOp>,
        operands: [&Typed; 2],
        result: &Typed,
    ) {
        let is_shift = matches!(op, Some(BinaryOp::Shl | BinaryOp::Shr));
        let origin = self
            .narrow_long(operands[0])
            .or_else(|| self.narrow_long(operands[1]).filter(|_| !is_shift));
        let (Some(origin), Some((Scalar::Int | Scalar::UInt, _))) = (origin, result.ty.lanes())
        else {
            return;
        };
        let count = self.code.integer(operands[1].leaves[0]).filter(|_| is_shift);
        if count.is_some_and(|count| count >= 32) {
            return self.warn_of_narrow_long(origin, result.span);
        }
        let may_overflow = matches!(
            op,
            None | Some(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)
        );
        self.code.narrow_longs.insert(
            result.leaves[0],
            NarrowLong { is_computed: origin.is_computed || may_overflow, ..origin },
        );
    }

    /// Warns if a value that is about to get 64 bits looks as if it was meant to have them all along.
    pub fn warn_if_computed_narrow(&mut self, value: &Typed) {
        if let Some(origin) = self.narrow_long(value).filter(|it| it.is_computed) {
            self.warn_of_narrow_long(origin, value.span);
        }
    }

    fn warn_of_narrow_long(&mut self, origin: NarrowLong, span: Span) {
        let warning = Diagnostic::new(lint::NARROWED_CONSTANT, span, "this is computed in 32 bits")
            .note(format!(
                "in a kernel, `{}` has no more bits than an `int`",
                self.checker.quote(origin.literal)
            ))
            .hint("for 64 bits, end a literal in `ll` or `ull`, or cast an operand to `long`");
        self.report(warning);
    }
}
