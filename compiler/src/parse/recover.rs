//! Mends the tokens of an item after a syntax error, so that another attempt can find the next.

use std::ops::Range;

use super::explain::Failure;
use crate::lex::{Kind, Token};
use crate::source::Span;

/// A change to an item's tokens: those in `range` give way to one of `kind`.
pub struct Repair {
    range: Range<usize>,
    kind: Kind,
}

impl Repair {
    /// The least change that gets past `failure`, if there is one.
    pub fn choose(failure: &Failure) -> Option<Self> {
        let at = failure.feed.current;
        if failure.lacks_semicolon() {
            Some(Self { range: at..at, kind: Kind::Semicolon })
        } else if failure.lacks_closing_brace() {
            Some(Self { range: at..at, kind: Kind::CloseBrace })
        } else if failure.feed.kind(at) == Some(Kind::Invalid) {
            None
        } else {
            failure.feed.statement_start?;
            Some(Self { range: failure.extent(), kind: Kind::Invalid })
        }
    }

    /// Whether code is lost, so that the rest of the function may seem wrong when it is not.
    pub fn loses_code(&self) -> bool {
        self.kind != Kind::Semicolon
    }

    pub fn closes_brace(&self) -> bool {
        self.kind == Kind::CloseBrace
    }

    pub fn apply(self, tokens: &mut Vec<Token>) {
        let before = tokens[self.range.start - 1];
        let span = match &tokens[self.range.clone()] {
            [] => Span { start: before.span.end, ..before.span },
            removed => removed[0].span.to(removed[removed.len() - 1].span),
        };
        tokens.splice(
            self.range,
            [Token { kind: self.kind, span, starts_line: false, doc: None, ..before }],
        );
    }
}

impl Failure<'_> {
    /// The tokens of the statement that failed, or of the whole item outside a block.
    pub fn extent(&self) -> Range<usize> {
        let feed = self.feed;
        let Some(start) = feed.statement_start else { return 0..feed.tokens.len() };
        let mut index = start;
        while let Some(kind) = feed.kind(index) {
            let is_for_head = kind == Kind::OpenParen && feed.word(index - 1) == Some("for");
            let skips = kind == Kind::OpenBrace || is_for_head;
            if kind == Kind::CloseBrace {
                break;
            }
            index = feed.closers[index].filter(|_| skips).unwrap_or(index) + 1;
            let goes_on =
                matches!(feed.kind(index), Some(Kind::Semicolon | Kind::Comma | Kind::CloseParen));
            let ends = kind == Kind::Semicolon || (kind == Kind::OpenBrace && !goes_on);
            if ends && index > feed.current && feed.word(index) != Some("else") {
                break;
            }
        }
        start..index
    }
}
