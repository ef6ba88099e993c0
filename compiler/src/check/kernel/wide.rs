//! Integers that C would compute in 64 bits, of which a kernel has only the low 32.
//!
//! Those bits are right after `+`, `-`, `*`, `<<` and the bitwise operators, and they are all that
//! an assignment to an integer keeps. Any other use needs the whole value, so it is refused unless
//! the value's range shows that nothing is lost.

use super::convert::{common, promoted};
use super::lowering::{Lowering, Typed};
use super::outside::Meaning;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{BinaryOp, Ident, IntLiteral, UnaryOp};

/// What is known of a 64-bit value.
#[derive(Clone, Copy)]
pub struct Wide {
    range: Range,
    /// The literal or constant that made it wide.
    origin: Span,
    /// False for a count such as `const size_t N = 100`, whose misuse is only a warning.
    is_literal: bool,
}

/// The least and the greatest that a value can be.
#[derive(Clone, Copy)]
struct Range(i128, i128);

impl Range {
    const ANY: Range = Range(i64::MIN as i128, u64::MAX as i128);

    fn of_type(lane: Scalar) -> Range {
        let count = if lane == Scalar::Bool { 2 } else { 1 << (8 * lane.size()) };
        if lane.is_signed() { Range(-count / 2, count / 2 - 1) } else { Range(0, count - 1) }
    }

    fn covering(values: impl IntoIterator<Item = i128>) -> Range {
        let ranges = values.into_iter().map(|value| Range(value, value));
        let range = ranges.reduce(|a, b| Range(a.0.min(b.0), a.1.max(b.1)));
        range.filter(|range| range.is_within(Range::ANY)).unwrap_or(Range::ANY)
    }

    fn is_within(self, other: Range) -> bool {
        other.0 <= self.0 && self.1 <= other.1
    }

    fn combined(self, op: BinaryOp, other: Range) -> Range {
        let corners = |apply: fn(i128, i128) -> i128| {
            let pairs = [self.0, self.1].map(|a| [other.0, other.1].map(|b| apply(a, b)));
            Range::covering(pairs.into_iter().flatten())
        };
        let are_natural = self.0 >= 0 && other.0 >= 0;
        match op {
            BinaryOp::Add => corners(i128::saturating_add),
            BinaryOp::Sub => corners(i128::saturating_sub),
            BinaryOp::Mul => corners(i128::saturating_mul),
            BinaryOp::Shl => corners(|value, count| value.saturating_mul(1 << count.clamp(0, 63))),
            BinaryOp::Shr => corners(|value, count| value >> count.clamp(0, 63)),
            BinaryOp::Div if other.0 > 0 => corners(|a, b| a / b),
            BinaryOp::Rem if other.0 > 0 => {
                Range(self.0.clamp(1 - other.1, 0), self.1.clamp(0, other.1 - 1))
            }
            BinaryOp::Div | BinaryOp::Rem if are_natural => Range(0, self.1),
            BinaryOp::Div | BinaryOp::Rem => Range::covering([self.0, self.1, -self.0, -self.1]),
            BinaryOp::BitAnd if are_natural => Range(0, self.1.min(other.1)),
            BinaryOp::BitAnd if self.0 >= 0 => Range(0, self.1),
            BinaryOp::BitAnd if other.0 >= 0 => Range(0, other.1),
            _ => self.bitwise(other),
        }
    }

    /// Every value that has no more bits than these two have.
    fn bitwise(self, other: Range) -> Range {
        let largest = [!self.0, self.1, !other.0, other.1].into_iter().fold(0, i128::max);
        let limit = (largest.cast_unsigned() + 1).next_power_of_two().cast_signed();
        Range::covering([if self.0.min(other.0) < 0 { -limit } else { 0 }, limit - 1])
    }
}

impl Wide {
    /// `None` unless the literal ends in `ll` or `ull`.
    pub fn of_literal(literal: IntLiteral, origin: Span) -> Option<Wide> {
        let range = Range::covering([literal.value.into()]);
        (literal.longs == 2).then_some(Wide { range, origin, is_literal: true })
    }

    pub fn after_unary(self, op: UnaryOp) -> Option<Wide> {
        let Range(least, greatest) = self.range;
        let range = match op {
            UnaryOp::Plus => self.range,
            UnaryOp::Negate => Range::covering([-greatest, -least]),
            UnaryOp::BitNot => Range::covering([!greatest, !least]),
            _ => return None,
        };
        Some(Wide { range, ..self })
    }
}

impl Typed {
    /// The value as it is converted to `to`. An integer type takes only its low bits.
    pub fn narrowed_to(self, to: &Type) -> Typed {
        let wide = self
            .wide
            .filter(|_| !holds_integers(to) || to.lanes().is_some_and(|it| it.0 == Scalar::Bool));
        Typed { wide, ..self }
    }

    fn low_bits(&self) -> Typed {
        Typed { wide: None, ..self.clone() }
    }
}

fn holds_integers(ty: &Type) -> bool {
    ty.lanes().is_some_and(|(lane, _)| !promoted(lane).is_floating())
}

fn lane_of(value: &Typed) -> Scalar {
    value.ty.lanes().map_or(Scalar::Int, |(lane, _)| lane)
}

/// The one to blame among some values, if any is wide.
fn widening<'v>(values: impl IntoIterator<Item = &'v Typed>) -> Option<Wide> {
    values.into_iter().filter_map(|value| value.wide).max_by_key(|wide| wide.is_literal)
}

impl Lowering<'_, '_> {
    /// What is known of `name`, if it is a 64-bit constant at file scope.
    pub fn wide_constant(&self, name: &Ident) -> Option<Wide> {
        let Meaning::Global(id) = self.resolve(name)? else { return None };
        let global = &self.checker.host[id];
        let range = Range::covering([global.value.as_ref()?.integer()]);
        matches!(global.ty, Type::Scalar(Scalar::Long | Scalar::ULong)).then_some(Wide {
            range,
            origin: name.span,
            is_literal: global.has_wide_literal,
        })
    }

    /// Reports a value whose upper bits may be lost.
    pub fn require_whole(&mut self, value: &Typed) {
        if let Some(wide) = value.wide {
            self.require_fit(wide, [wide.range], lane_of(value), value.span);
        }
    }

    /// What `?:` makes of its results. It leaves them with their low bits.
    pub fn widest(&mut self, values: &mut [Typed]) -> Option<Wide> {
        let wide = widening(&*values).filter(|_| values.iter().all(|it| holds_integers(&it.ty)))?;
        let ranges = values.iter().map(|value| self.range(value));
        let range = Range::covering(ranges.flat_map(|range| [range.0, range.1]));
        values.iter_mut().for_each(|value| value.wide = None);
        Some(Wide { range, ..wide })
    }

    /// A binary operator with a wide operand.
    pub fn wide_binary(&mut self, op: BinaryOp, a: &Typed, b: &Typed, span: Span) -> Option<Typed> {
        use BinaryOp::*;
        let (ranges, low) = ([a, b].map(|it| self.range(it)), [a, b].map(Typed::low_bits));
        let (wide, lane) = (widening([a, b])?, common(lane_of(a), lane_of(b)));
        let result = match op {
            _ if matches!(op, And | Or) || !holds_integers(&a.ty) || !holds_integers(&b.ty) => {
                [a, b].into_iter().for_each(|operand| self.require_whole(operand));
                return self.binary(op, &low[0], &low[1], span);
            }
            Shl | Shr if a.wide.is_none() => return self.binary(op, a, &low[1], span),
            Shl | Shr => {
                if op == Shr {
                    self.require_whole(a);
                }
                self.wide_shift(op, &low[0], &low[1], span)?
            }
            Add | Sub | Mul | BitAnd | BitOr | BitXor => self.binary(op, &low[0], &low[1], span)?,
            _ => {
                // A negative `int` is beyond every `int` as an unsigned number of either size.
                let is_comparison = !matches!(op, Div | Rem);
                let are_ints = ranges.iter().all(|it| it.is_within(Range::of_type(Scalar::Int)));
                if !(is_comparison && are_ints) {
                    self.require_fit(wide, ranges, lane, span);
                }
                self.binary(op, &low[0], &low[1], span)?
            }
        };
        let range = ranges[0].combined(op, ranges[1]);
        Some(Typed {
            wide: (lane_of(&result) != Scalar::Bool).then_some(Wide { range, ..wide }),
            ..result
        })
    }

    /// The low bits of a 64-bit shift, whose count may pass 31.
    fn wide_shift(
        &mut self,
        op: BinaryOp,
        value: &Typed,
        count: &Typed,
        span: Span,
    ) -> Option<Typed> {
        if self.range(count).is_within(Range(0, 31)) {
            return self.binary(op, value, count, span);
        }
        // Each third of the count is below 32.
        let (mut rest, mut value) = (count.clone(), value.clone());
        for parts in [3, 2, 1] {
            let parts = self.code.literal(parts.into());
            let parts = Typed::of_lanes(Scalar::Int, vec![parts], span);
            let part = self.binary(BinaryOp::Div, &rest, &parts, span)?;
            value = self.binary(op, &value, &part, span)?;
            rest = self.binary(BinaryOp::Sub, &rest, &part, span)?;
        }
        Some(value)
    }

    fn range(&self, value: &Typed) -> Range {
        let known = |&leaf| self.code.integer(leaf).map(i128::from);
        match (value.wide, value.leaves.iter().map(known).collect::<Option<Vec<_>>>()) {
            (Some(wide), _) => wide.range,
            (None, Some(lanes)) => Range::covering(lanes),
            (None, None) => Range::of_type(lane_of(value)),
        }
    }

    fn require_fit(
        &mut self,
        wide: Wide,
        ranges: impl IntoIterator<Item = Range>,
        lane: Scalar,
        span: Span,
    ) {
        if ranges.into_iter().all(|range| range.is_within(Range::of_type(promoted(lane)))) {
            return;
        }
        let (code, title) = match wide.is_literal {
            true => {
                (codes::HOST_ONLY_TYPE, "a kernel has no 64-bit integers, and this may need one")
            }
            false => (
                codes::NARROWED_CONSTANT,
                "C would compute this in 64 bits, but a kernel has only 32",
            ),
        };
        let origin = self.checker.quote(wide.origin);
        let fault = Diagnostic::new(code, span, title)
            .note(format!("`{origin}` makes the arithmetic 64 bits wide"))
            .hint("if 32 bits are enough, cast that to `int` or `uint`; if not, compute in 16-bit halves");
        self.report(fault);
        self.has_failed |= wide.is_literal;
    }
}
