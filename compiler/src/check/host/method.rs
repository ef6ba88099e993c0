//! The methods of streams: `domain`, and those that Brook+ added.

use super::expression::string;
use super::stream::stream_op;
use super::tree::{Expr, ExprKind, StreamOp};
use crate::check::Checker;
use crate::check::types::{Scalar, Type};
use crate::source::Span;
use crate::syntax::{self, Ident, UnaryOp};

impl Checker<'_> {
    /// A call of a stream's or a kernel's method. If `base` is neither, gives it back typed.
    pub(super) fn method_call(
        &mut self,
        base: &syntax::Expr,
        method: &Ident,
        is_arrow: bool,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Result<Expr, Expr> {
        if self.named_kernels(base).is_some() {
            return Ok(self.narrow_domain(base, method, arguments, span));
        }
        let stream = if is_arrow { self.unary(UnaryOp::Deref, base) } else { self.operand(base) };
        let name = method.name.as_str();
        let op = match (name, arguments) {
            _ if !matches!(stream.ty, Type::Stream(_)) => return Err(stream),
            ("domain", [start, end]) => return Ok(self.view(stream, start, end, span)),
            ("read", [memory]) => self.transfer("streamRead", stream, memory).map(StreamOp::Upload),
            ("write", [memory]) => {
                self.transfer("streamWrite", stream, memory).map(StreamOp::Download)
            }
            // An error has ended the program, and a copy is complete when it returns.
            ("error", []) => return Ok(self.after(stream, Expr::integer(0, Type::INT, span))),
            ("errorLog", []) => return Ok(self.after(stream, string(Vec::new(), span))),
            ("finish" | "isSync", []) => {
                return Ok(self.after(stream, Expr::integer(1, Type::BOOL, span)));
            }
            ("domain", _) => return Ok(self.wrong_count(name, "2", arguments.len(), span)),
            ("read" | "write", _) => return Ok(self.wrong_count(name, "1", arguments.len(), span)),
            _ => return Err(stream),
        };
        Ok(op.map_or(Expr::invalid(span), |op| stream_op(op, Type::Void, span)))
    }

    /// `value`, after any effects of `stream`.
    fn after(&mut self, stream: Expr, value: Expr) -> Expr {
        let value = self.load(value);
        let ty = value.ty.clone();
        if stream.is_pure() {
            value
        } else {
            value.wrapped(|value| ExprKind::Comma(Box::new(stream), value), ty)
        }
    }

    fn view(&mut self, stream: Expr, start: &syntax::Expr, end: &syntax::Expr, span: Span) -> Expr {
        let (start, end) = (self.value(start), self.value(end));
        let Some((_, lanes)) = start.ty.lanes() else {
            return self.mismatch(&start, "an `int` to `int4` as the corner");
        };
        if end.ty.lanes().is_none_or(|(_, count)| count != lanes) {
            let wanted = format!("a corner like the first, `{}`", self.types.name(&start.ty));
            return self.mismatch(&end, &wanted);
        }
        let (ty, corner) = (stream.ty.clone(), Type::with_lanes(Scalar::Int, lanes));
        let (start, end) = (self.cast(start, &corner), self.cast(end, &corner));
        stream_op(StreamOp::View { stream, start, end }, ty, span)
    }
}
