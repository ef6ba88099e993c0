//! `printf` and `assert`, which push to a hidden variable output: see [`Message`].

use brook_kernel::ir::{Block, Message, Op, ParamId, Stmt, Ty, Value};
use brook_kernel::printf::{Class, Conversion, Family, Piece, pieces};

use super::lowering::Lowering;
use crate::check::types::Scalar;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind};

/// Stands for the hidden output, whose place is not known before the other parameters are.
const LOG: ParamId = ParamId(u32::MAX);

const NOT_IN_ORDER: &str = "it combines partial results, in a grouping that depends on the device";

/// A block whose messages go to the parameter `log`.
pub fn with_log(block: &Block, log: ParamId) -> Block {
    let with_log = |stmt: &Stmt| match stmt {
        Stmt::Push(LOG, words, location) => Stmt::Push(log, words.clone(), *location),
        _ => stmt.map_blocks(|inner| with_log(inner, log)),
    };
    block.iter().map(with_log).collect()
}

/// A string literal as `%s` shows it.
fn lay_out(conversion: &Conversion, string: &[u8]) -> Vec<u8> {
    let amounts = conversion.amounts(|_| 0);
    let [width, precision] = amounts.map(|amount| Some(usize::from(u16::try_from(amount?).ok()?)));
    let string = string.split(|&byte| byte == 0).next().unwrap_or_default();
    let string = &string[..precision.unwrap_or(usize::MAX).min(string.len())];
    let padding = vec![b' '; width.unwrap_or(0).saturating_sub(string.len())];
    if conversion.flags.contains(&b'-') { [string, &padding] } else { [&padding, string] }.concat()
}

/// The format that prints `text`.
fn escaped(text: &[u8]) -> impl Iterator<Item = u8> {
    text.iter().flat_map(|&byte| std::iter::repeat_n(byte, if byte == b'%' { 2 } else { 1 }))
}

/// Why a kernel cannot carry out `conversion`, if it cannot.
fn refusal(conversion: &Conversion) -> Option<String> {
    let is_plain = !conversion.is_numbered && conversion.amount_arguments().next().is_none();
    let is_known =
        !matches!(conversion.class(), None | Some(Class::Pointer | Class::Count | Class::Error));
    match conversion.letter {
        0 => Some("the format ends in the middle of a `%`".to_owned()),
        _ if is_plain && is_known => None,
        _ => Some(format!("a kernel's `printf` has no `{}`", conversion.text.escape_ascii())),
    }
}

impl Lowering<'_, '_> {
    pub fn printf(&mut self, arguments: &[Expr], span: Span) -> Option<()> {
        self.refuse_in_reduction("printf", NOT_IN_ORDER, span)?;
        let Some((Expr { kind: ExprKind::String(format), span: format_span }, arguments)) =
            arguments.split_first()
        else {
            return self
                .bad_format(span, "in a kernel, `printf` starts with a string literal".to_owned());
        };
        let (mut text, mut words, mut arguments) = (Vec::new(), Vec::new(), arguments.iter());
        for piece in pieces(format, Family::Print) {
            match piece {
                Piece::Text(plain) => text.extend(escaped(plain)),
                Piece::Conversion(conversion) => {
                    if let Some(title) = refusal(&conversion) {
                        return self.bad_format(*format_span, title);
                    }
                    let Some(argument) = arguments.next() else {
                        let letter = char::from(conversion.letter);
                        return self.bad_format(
                            span,
                            format!("there is no argument left for `%{letter}`"),
                        );
                    };
                    self.format_argument(&conversion, argument, &mut text, &mut words)?;
                }
            }
        }
        if let Some(extra) = arguments.next() {
            return self
                .bad_format(extra.span, "the format has no `%` for this argument".to_owned());
        }
        self.send(text, words, false, span);
        Some(())
    }

    fn bad_format<T>(&mut self, span: Span, title: String) -> Option<T> {
        let error = Diagnostic::new(codes::KERNEL_FORMAT, span, title).note(
            "each `%d`, `%u`, `%x`, `%c`, `%f`, `%e` or `%g` takes one number, and `%s` a literal",
        );
        self.fail(error)
    }

    fn format_argument(
        &mut self,
        conversion: &Conversion,
        argument: &Expr,
        text: &mut Vec<u8>,
        words: &mut Vec<Value>,
    ) -> Option<()> {
        if conversion.letter == b's' {
            let ExprKind::String(string) = &argument.kind else {
                return self.bad_format(
                    argument.span,
                    "in a kernel, `%s` needs a string literal".to_owned(),
                );
            };
            text.extend(escaped(&lay_out(conversion, string)));
            return Some(());
        }
        let value = self.expr(argument)?;
        let (from, 1) = self.numeric(&value, "`printf`")? else {
            let error = Diagnostic::new(
                codes::KERNEL_FORMAT,
                value.span,
                "`printf` cannot print a whole vector",
            );
            return self
                .fail(error.hint("print its lanes, as in `printf(\"%g %g\\n\", v.x, v.y)`"));
        };
        let to = match (conversion.class()?, conversion.integer_size()) {
            (Class::Signed | Class::Unsigned, _)
                if from.is_long() && !conversion.length.starts_with(b"h") =>
            {
                from
            }
            (Class::Signed, 1) => Scalar::Char,
            (Class::Signed, 2) => Scalar::Short,
            (Class::Signed | Class::Character, _) => Scalar::Int,
            (Class::Unsigned, 1) => Scalar::UChar,
            (Class::Unsigned, 2) => Scalar::UShort,
            (Class::Unsigned, _) => Scalar::UInt,
            _ if from == Scalar::Double || from.is_long() => Scalar::Double,
            _ => Scalar::Float,
        };
        let number = self.code.cast_scalar(value.leaves[0], from, to);
        if to == Scalar::Double {
            text.extend(conversion.spelled(b"l", |_| 0));
            words.extend(self.three_floats(number));
        } else if to.is_long() {
            text.extend(conversion.spelled(b"ll", |_| 0));
            words.extend(super::bits::words(&mut self.code, number));
        } else {
            text.extend(conversion.spelled(b"", |_| 0));
            words.push(number);
        }
        Some(())
    }

    /// Floats whose sum is a double.
    fn three_floats(&mut self, mut rest: Value) -> [Value; 3] {
        std::array::from_fn(|_| {
            let part = self.code.convert(rest, Ty::F32);
            let (is_infinite, taken) =
                (self.code.op(Op::IsInf, &[part]), self.code.convert(part, Ty::F64));
            let remainder = self.code.sub(rest, taken);
            rest = self.code.select(is_infinite, 0.0f64, remainder);
            part
        })
    }

    pub fn assert(&mut self, condition: &Expr, span: Span) -> Option<()> {
        self.refuse_in_reduction("assert", NOT_IN_ORDER, span)?;
        let holds = self.condition(condition);
        let text = self.checker.sources.snippet(condition.span).as_bytes().to_vec();
        let (report, ()) = self.block(|this| this.send(text, Vec::new(), true, span));
        self.code.push(Stmt::If(holds, Block::new(), report));
        Some(())
    }

    fn send(&mut self, text: Vec<u8>, words: Vec<Value>, is_assertion: bool, span: Span) {
        let location = self.locate(span);
        let index = self.code.constant(self.messages.len() as u32);
        self.messages.push(Message { text, words: words.len() as u32, is_assertion, location });
        self.effect(|this| {
            for word in [index].into_iter().chain(words) {
                let bits = this.code.bitcast(word, Ty::U32);
                this.code.push(Stmt::Push(LOG, vec![bits], location));
            }
        });
    }
}
