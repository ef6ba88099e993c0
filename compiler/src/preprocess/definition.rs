//! Reads `#define`.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{MacroSite, Preprocessor};
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::{Kind, Symbol, Token};
use crate::source::Span;

/// What a macro's name stands for.
pub enum Macro {
    /// `__LINE__`.
    Line,
    /// `__FILE__`.
    File,
    Defined(Definition),
}

pub struct Definition {
    pub name: Arc<str>,
    pub span: Span,
    /// `None` for an object-like macro.
    pub parameters: Option<Parameters>,
    pub body: Vec<Token>,
}

#[derive(Default, PartialEq, Eq)]
pub struct Parameters {
    /// Each one's position. The variable arguments are the last.
    pub positions: FxHashMap<Symbol, usize>,
    pub is_variadic: bool,
}

impl Definition {
    /// The position of the parameter that `token` names.
    pub fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref()?.positions.get(&token.text).copied()
    }

    fn means_the_same_as(&self, other: &Self) -> bool {
        let text = |token: &Token| token.text;
        self.parameters == other.parameters
            && self.body.iter().map(text).eq(other.body.iter().map(text))
    }

    /// A `#` or `##` that lacks an operand, and what is wrong with it.
    fn misplaced_operator(&self) -> Option<(Span, &'static str)> {
        let mut ends = self.body.first().into_iter().chain(self.body.last());
        if let Some(paste) = ends.find(|token| token.kind == Kind::Paste) {
            return Some((paste.span, "`##` needs a token on each side"));
        }
        self.parameters.as_ref()?;
        let is_parameter =
            |at: usize| self.body.get(at).and_then(|next| self.parameter(next)).is_some();
        let mut tokens = self.body.iter().enumerate();
        let (_, hash) =
            tokens.find(|&(at, token)| token.kind == Kind::Hash && !is_parameter(at + 1))?;
        Some((hash.span, "`#` must be followed by a parameter of the macro"))
    }
}

impl Preprocessor<'_> {
    pub(super) fn define_place_macros(&mut self) {
        for (name, meaning) in [("__LINE__", Macro::Line), ("__FILE__", Macro::File)] {
            self.state.macros.insert(self.state.symbols.intern(name), Rc::new(meaning));
        }
    }

    /// Carries out the `#define` at `span`, whose tokens after the word are `operand`.
    pub(super) fn define(&mut self, span: Span, operand: &[Token]) {
        let Some(name) = self.macro_name("define", span, operand) else { return };
        let (parameters, body) = match &operand[1..] {
            [open, rest @ ..] if open.kind == Kind::OpenParen && !open.follows_space => {
                match self.parameters(*open, rest) {
                    Ok((parameters, body)) => (Some(parameters), body),
                    Err((span, title)) => return self.bad_directive(span, title),
                }
            }
            body => (None, body),
        };
        let (text, body) = (self.text(&name).into(), body.to_vec());
        let definition = Definition { name: text, span: name.span, parameters, body };
        if let Some((span, title)) = definition.misplaced_operator() {
            return self.bad_directive(span, title);
        }
        // Programs commonly supply their own `M_PI` or `NULL`, so those change in silence.
        if let Some(Macro::Defined(old)) = self.state.macros.get(&name.text).map(Rc::as_ref)
            && !self.sources.is_built_in(old.span)
            && !self.sources.is_built_in(span)
            && !old.means_the_same_as(&definition)
        {
            let title = format!("the macro `{}` is defined again, differently", old.name);
            let warning = Diagnostic::new(codes::MACRO_REDEFINED, name.span, title)
                .also(old.span, "the earlier definition")
                .hint(format!("write `#undef {}` first", old.name));
            self.diagnostics.report(warning);
        }
        let whole = Span { start: name.span.start, ..span };
        self.state.macro_sites.push(MacroSite { name: name.span, whole });
        self.state.macros.insert(name.text, Rc::new(Macro::Defined(definition)));
    }

    /// Splits the tokens after `open` into parameters and body.
    fn parameters<'t>(
        &mut self,
        open: Token,
        tokens: &'t [Token],
    ) -> Result<(Parameters, &'t [Token]), (Span, &'static str)> {
        let close = tokens.iter().position(|token| token.kind == Kind::CloseParen);
        let close = close.ok_or((open.span, "the macro's parameters have no `)`"))?;
        let mut parameters = Parameters::default();
        let list = tokens[..close].split(|token| token.kind == Kind::Comma).filter(|_| close > 0);
        for (position, parameter) in list.enumerate() {
            let span = parameter.first().unwrap_or(&tokens[close]).span;
            let kinds: Vec<_> = parameter.iter().map(|token| token.kind).collect();
            let name = match kinds[..] {
                _ if parameters.is_variadic => {
                    return Err((span, "`...` must be the last parameter"));
                }
                [Kind::Word] | [Kind::Word, Kind::Ellipsis] => parameter[0].text,
                [Kind::Ellipsis] => self.state.symbols.intern("__VA_ARGS__"),
                _ => return Err((span, "a macro's parameter must be one name")),
            };
            parameters.is_variadic = kinds.ends_with(&[Kind::Ellipsis]);
            if parameters.positions.insert(name, position).is_some() {
                return Err((span, "the macro has two parameters of this name"));
            }
        }
        Ok((parameters, &tokens[close + 1..]))
    }
}
