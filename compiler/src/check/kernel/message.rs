//! `printf` and `assert`, which push to a hidden variable output: see [`Message`].

use brook_kernel::ir::{Block, Message, Op, ParamId, Stmt, Ty, Value};

use super::lowering::Lowering;
use crate::check::types::Scalar;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind};

const NOT_IN_ORDER: &str = "it combines partial results, in a grouping that depends on the device";

/// One `%` of a format.
struct Conversion<'f> {
    /// The flags, width and precision.
    options: &'f [u8],
    /// Such as `l` or `hh`.
    length: &'f [u8],
    letter: u8,
}

impl<'f> Conversion<'f> {
    /// Takes what follows a `%` off the front of `format`.
    fn take(format: &mut &'f [u8]) -> Self {
        let mut take_any = |of: &[u8]| {
            let (taken, rest) =
                format.split_at(format.iter().take_while(|it| of.contains(it)).count());
            *format = rest;
            taken
        };
        let (options, length) = (take_any(b"-+ #.0123456789"), take_any(b"hlLjzt"));
        Self { options, length, letter: format.split_off_first().copied().unwrap_or(0) }
    }

    /// A string literal as `%s` shows it, and as a format again.
    fn lay_out(&self, string: &[u8]) -> Vec<u8> {
        let options = String::from_utf8_lossy(self.options);
        let (width, precision) =
            options.split_once('.').map_or((&*options, None), |(a, b)| (a, Some(b)));
        let number = |digits: &str| {
            usize::from(digits.trim_start_matches(['-', '+', ' ', '#']).parse().unwrap_or(0u16))
        };
        let string = &string[..precision.map_or(usize::MAX, number).min(string.len())];
        let padding = vec![b' '; number(width).saturating_sub(string.len())];
        let parts = if width.contains('-') { [string, &padding] } else { [&padding, string] };
        let escape = |byte| std::iter::repeat_n(byte, if byte == b'%' { 2 } else { 1 });
        parts.concat().into_iter().flat_map(escape).collect()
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
        let mut format = format.split(|&byte| byte == 0).next().unwrap_or_default();
        let (mut text, mut words, mut arguments) = (Vec::new(), Vec::new(), arguments.iter());
        while let Some(&byte) = format.split_off_first() {
            if byte != b'%' {
                text.push(byte);
                continue;
            }
            let conversion = Conversion::take(&mut format);
            let letter = char::from(conversion.letter).escape_default();
            if conversion.letter == b'%' {
                text.extend(b"%%");
            } else if !b"diuoxXcfFeEgGaAs".contains(&conversion.letter) {
                let title = match conversion.letter {
                    0 => "the format ends in the middle of a `%`".to_owned(),
                    _ => format!("a kernel's `printf` has no `%{letter}`"),
                };
                return self.bad_format(*format_span, title);
            } else if let Some(argument) = arguments.next() {
                self.format_argument(&conversion, argument, &mut text, &mut words)?;
            } else {
                return self.bad_format(span, format!("there is no argument left for `%{letter}`"));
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
            text.extend(conversion.lay_out(string));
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
        let to = match (conversion.letter, conversion.length) {
            (b'd' | b'i', b"hh") => Scalar::Char,
            (b'd' | b'i', b"h") => Scalar::Short,
            (b'd' | b'i' | b'c', _) => Scalar::Int,
            (b'u' | b'o' | b'x' | b'X', b"hh") => Scalar::UChar,
            (b'u' | b'o' | b'x' | b'X', b"h") => Scalar::UShort,
            (b'u' | b'o' | b'x' | b'X', _) => Scalar::UInt,
            _ if from == Scalar::Double => Scalar::Double,
            _ => Scalar::Float,
        };
        let number = self.code.cast_scalar(value.leaves[0], from, to);
        text.push(b'%');
        text.extend(conversion.options);
        if to == Scalar::Double {
            text.push(b'l');
            words.extend(self.three_floats(number));
        } else {
            words.push(number);
        }
        text.push(conversion.letter);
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
        let (location, log) = (self.locate(span), ParamId(self.root.params.len() as u32));
        let index = self.code.constant(self.messages.len() as u32);
        self.messages.push(Message { text, words: words.len() as u32, is_assertion, location });
        self.effect(|this| {
            for word in [index].into_iter().chain(words) {
                let bits = this.code.bitcast(word, Ty::U32);
                this.code.push(Stmt::Push(log, vec![bits], location));
            }
        });
    }
}
