//! `#pragma` and `_Pragma`. Only `once` and `pack` have an effect.

use super::{Fallible, Preprocessor};
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::{Kind, Token};
use crate::source::Span;

/// The state of `#pragma pack`.
#[derive(Default)]
pub struct Packing {
    current: Option<u8>,
    /// What each `push` saved, with its label.
    saved: Vec<(Option<String>, Option<u8>)>,
}

impl Packing {
    /// `None` if the arguments have no meaning.
    fn apply(&mut self, arguments: &[&str]) -> Option<()> {
        let is_label =
            |word: &str| word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        match *arguments {
            [""] => self.current = None,
            ["push"] => self.push(None, self.current),
            ["push", label] if is_label(label) => self.push(Some(label), self.current),
            ["push", bytes] => self.push(None, alignment(bytes)?),
            ["push", label, bytes] => self.push(Some(label), alignment(bytes)?),
            ["pop"] => self.current = self.saved.pop()?.1,
            ["pop", label] => {
                let depth =
                    self.saved.iter().rposition(|saved| saved.0.as_deref() == Some(label))?;
                self.current = self.saved.drain(depth..).next()?.1;
            }
            [bytes] => self.current = alignment(bytes)?,
            _ => return None,
        }
        Some(())
    }

    fn push(&mut self, label: Option<&str>, next: Option<u8>) {
        self.saved.push((label.map(str::to_owned), std::mem::replace(&mut self.current, next)));
    }
}

/// The limit that a number sets; 0 lifts it.
fn alignment(number: &str) -> Option<Option<u8>> {
    let bytes = number.parse().ok().filter(|bytes| [0, 1, 2, 4, 8, 16].contains(bytes))?;
    Some((bytes > 0).then_some(bytes))
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, span: Span, text: &str) {
        let (name, arguments) = text.split_once('(').unwrap_or((text, ""));
        match name.split_whitespace().next() {
            Some("once") => self.read_only_once(span),
            Some("pack") => self.pack(span, arguments),
            Some("scalar_storage_order") => {
                self.bad_directive(span, "`#pragma scalar_storage_order` is not supported");
            }
            _ => {}
        }
    }

    fn pack(&mut self, span: Span, text: &str) {
        let arguments = text
            .split_once(')')
            .map(|(list, _)| list.split(',').map(str::trim).collect::<Vec<_>>());
        if arguments.and_then(|arguments| self.state.packing.apply(&arguments)).is_none() {
            let warning =
                Diagnostic::new(codes::NO_EFFECT, span, "this `#pragma pack` has no effect")
                    .note("it takes 1, 2, 4, 8 or 16 in digits, `push`, or `pop` after a `push`");
            self.diagnostics.report(warning);
        }
    }

    /// Carries out the `_Pragma("...")` that starts with `word`.
    pub(super) fn pragma_operator(&mut self, word: Token) -> Fallible<()> {
        let mut next =
            |kind| Fallible::Ok(self.next_expanded()?.filter(|token| token.kind == kind));
        match (next(Kind::OpenParen)?, next(Kind::String)?, next(Kind::CloseParen)?) {
            (Some(_), Some(string), Some(_)) => {
                let text = self.text(&string).trim_matches('"').to_owned();
                self.pragma(word.span, &text);
            }
            _ => self.bad_directive(word.span, "`_Pragma` takes one string in parentheses"),
        }
        Ok(())
    }

    /// The structs of the built-in headers keep the layout that the C library expects.
    pub(super) fn packing_at(&self, token: Token) -> Option<u8> {
        self.state.packing.current.filter(|_| !self.sources.is_built_in(token.span))
    }
}
