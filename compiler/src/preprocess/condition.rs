//! Evaluates the expression of an `#if`.

use super::{Fallible, Preprocessor};
use crate::diagnostics::{Diagnostic, Diagnostics, codes::syntax as codes};
use crate::lex::literal::{self, Number};
use crate::lex::{Kind, Symbols, Token};
use crate::limits::MAX_NESTING;
use crate::source::Span;
use crate::syntax::BinaryOp;

impl Preprocessor<'_> {
    /// Whether `tokens`, the operand of the directive at `span`, are true.
    pub(super) fn condition(&mut self, span: Span, tokens: &[Token]) -> Fallible<bool> {
        let tokens = self.read_alone(tokens, span, Self::next_in_condition)?;
        let (symbols, diagnostics) = (&self.state.symbols, &mut *self.diagnostics);
        let mut evaluator = Evaluator { rest: &tokens, span, symbols, diagnostics, depth: 0 };
        let value = evaluator.conditional(true)?;
        match evaluator.rest {
            [] => Ok(value.holds()),
            _ => Err(evaluator.expected("an operator")),
        }
    }

    /// The next token after expansion, with `defined NAME` turned into 0 or 1.
    fn next_in_condition(&mut self) -> Fallible<Option<Token>> {
        let token = self.next_expanded()?;
        let Some(defined) = token.filter(|token| self.text(token) == "defined") else {
            return Ok(token);
        };
        let is = |token: Option<Token>, kind| token.is_some_and(|token| token.kind == kind);
        let mut name = self.next_unexpanded()?;
        if is(name, Kind::OpenParen) {
            name = self.next_unexpanded()?;
            name = if is(self.next_unexpanded()?, Kind::CloseParen) { name } else { None };
        }
        let Some(name) = name.filter(|name| name.kind == Kind::Word) else {
            let title = "`defined` needs the name of a macro";
            return Err(Diagnostic::new(codes::BAD_DIRECTIVE, defined.span, title).into());
        };
        let answer = if self.state.macros.contains_key(&name.text) { "1" } else { "0" };
        Ok(Some(self.replace(defined, Kind::Number, answer)))
    }
}

/// An `intmax_t` or a `uintmax_t`.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn signed(value: impl Into<i64>) -> Self {
        Self { bits: value.into() as u64, is_unsigned: false }
    }

    fn holds(self) -> bool {
        self.bits != 0
    }

    fn widened(self) -> i128 {
        if self.is_unsigned { self.bits.into() } else { (self.bits as i64).into() }
    }

    /// `None` for a division by zero.
    fn apply(self, op: BinaryOp, other: Self) -> Option<Self> {
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        let is_unsigned = self.is_unsigned || (other.is_unsigned && !is_shift);
        let [a, b] = [self, other].map(|value| Self { is_unsigned, ..value }.widened());
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div => a.checked_div(b)?,
            BinaryOp::Rem => a.checked_rem(b)?,
            BinaryOp::Shl => a << b.clamp(0, 64),
            BinaryOp::Shr => a >> b.clamp(0, 64),
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::Eq => return Some(Self::signed(a == b)),
            BinaryOp::Ne => return Some(Self::signed(a != b)),
            BinaryOp::Lt => return Some(Self::signed(a < b)),
            BinaryOp::Le => return Some(Self::signed(a <= b)),
            BinaryOp::Gt => return Some(Self::signed(a > b)),
            BinaryOp::Ge => return Some(Self::signed(a >= b)),
            BinaryOp::And => return Some(Self::signed(a != 0 && b != 0)),
            BinaryOp::Or => return Some(Self::signed(a != 0 || b != 0)),
        };
        Some(Self { bits: result as u64, is_unsigned })
    }
}

fn precedence(op: BinaryOp) -> u8 {
    match op {
        BinaryOp::Or => 1,
        BinaryOp::And => 2,
        BinaryOp::BitOr => 3,
        BinaryOp::BitXor => 4,
        BinaryOp::BitAnd => 5,
        BinaryOp::Eq | BinaryOp::Ne => 6,
        BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge => 7,
        BinaryOp::Shl | BinaryOp::Shr => 8,
        BinaryOp::Add | BinaryOp::Sub => 9,
        BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => 10,
    }
}

/// Each method's `is_live` is false in an operand that `&&`, `||` or `?:` passes over.
struct Evaluator<'a> {
    rest: &'a [Token],
    span: Span,
    symbols: &'a Symbols,
    diagnostics: &'a mut Diagnostics,
    depth: usize,
}

impl Evaluator<'_> {
    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let span = self.rest.first().map_or(self.span, |token| token.span);
        Diagnostic::new(codes::BAD_DIRECTIVE, span, format!("expected {what} in this condition"))
            .into()
    }

    fn take(&mut self, kind: Kind) -> bool {
        self.rest.first().is_some_and(|token| token.kind == kind)
            && self.rest.split_off_first().is_some()
    }

    fn require(&mut self, kind: Kind, what: &str) -> Fallible<()> {
        if self.take(kind) { Ok(()) } else { Err(self.expected(what)) }
    }

    fn nested(
        &mut self,
        part: fn(&mut Self, bool) -> Fallible<Value>,
        is_live: bool,
    ) -> Fallible<Value> {
        if self.depth == MAX_NESTING {
            let title = format!("this condition is nested deeper than the limit of {MAX_NESTING}");
            return Err(Diagnostic::new(codes::SOURCE_LIMIT, self.span, title).into());
        }
        self.depth += 1;
        let value = part(self, is_live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Fallible<Value> {
        let condition = self.binary(0, is_live)?;
        if !self.take(Kind::Question) {
            return Ok(condition);
        }
        let then = self.nested(Self::conditional, is_live && condition.holds())?;
        self.require(Kind::Colon, "`:`")?;
        let otherwise = self.nested(Self::conditional, is_live && !condition.holds())?;
        let bits = if condition.holds() { then.bits } else { otherwise.bits };
        Ok(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    /// Operands joined by operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8, is_live: bool) -> Fallible<Value> {
        let mut left = self.unary(is_live)?;
        while let [Token { kind: Kind::Op(op), span, .. }, rest @ ..] = self.rest
            && precedence(*op) > floor
        {
            self.rest = rest;
            let is_decided = *op == if left.holds() { BinaryOp::Or } else { BinaryOp::And };
            let right = self.binary(precedence(*op), is_live && !is_decided)?;
            left = match left.apply(*op, right) {
                Some(value) => value,
                None if !is_live => left,
                None => {
                    let title = "this condition divides by zero";
                    return Err(Diagnostic::new(codes::BAD_DIRECTIVE, *span, title).into());
                }
            };
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Fallible<Value> {
        if self.take(Kind::OpenParen) {
            let value = self.nested(Self::conditional, is_live)?;
            self.require(Kind::CloseParen, "`)`")?;
            return Ok(value);
        }
        let apply: fn(Value) -> Value = match self.rest.first().map(|token| token.kind) {
            Some(Kind::Op(BinaryOp::Add)) => |value| value,
            Some(Kind::Op(BinaryOp::Sub)) => {
                |value| Value { bits: value.bits.wrapping_neg(), ..value }
            }
            Some(Kind::Tilde) => |value| Value { bits: !value.bits, ..value },
            Some(Kind::Bang) => |value| Value::signed(!value.holds()),
            _ => return self.operand(),
        };
        self.rest = &self.rest[1..];
        self.nested(Self::unary, is_live).map(apply)
    }

    fn operand(&mut self) -> Fallible<Value> {
        let Some(token) = self.rest.first() else { return Err(self.expected("an integer")) };
        let text = &self.symbols[token.text];
        let value = match token.kind {
            Kind::Word => Value::signed(text == "true"),
            Kind::Char => {
                Value::signed(literal::character(text, token.span, self.diagnostics).unwrap_or(0))
            }
            Kind::Number => match literal::number(text, token.span, self.diagnostics) {
                Some(Number::Int(literal)) => {
                    let is_unsigned = literal.is_unsigned || literal.value > i64::MAX as u64;
                    Value { bits: literal.value, is_unsigned }
                }
                Some(Number::Float(_)) => return Err(self.expected("an integer")),
                None => Value::signed(0),
            },
            _ => return Err(self.expected("an integer")),
        };
        self.rest = &self.rest[1..];
        Ok(value)
    }
}
