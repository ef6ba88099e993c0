//! Cuts a file into items by its brackets alone, so that each can be parsed, mended or skipped
//! without harm to the rest.

use super::feed::closers;
use super::terminal::{Terminal, keyword};
use crate::lex::{Kind, Symbols, Token};

/// How many tokens the declarations of old-style parameters may span.
const MAX_OLD_STYLE_TOKENS: usize = 1000;

/// The tokens of a declaration or a function definition.
pub struct Piece<'a> {
    pub tokens: &'a [Token],
    /// The index of the `{` of its body.
    pub body_at: Option<usize>,
    /// The index at which the declarations of old-style parameters begin.
    pub old_style_at: Option<usize>,
}

/// The pieces of a file.
pub struct Pieces<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    closers: Vec<Option<usize>>,
    position: usize,
    /// The `}` of each `extern "C" {` that is open.
    linkage_ends: Vec<usize>,
}

impl<'a> Pieces<'a> {
    pub fn new(tokens: &'a [Token], symbols: &'a Symbols) -> Self {
        Self { tokens, symbols, closers: closers(tokens), position: 0, linkage_ends: Vec::new() }
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.symbols[token.text])
    }

    fn skip_linkage_braces(&mut self) {
        loop {
            let at = self.position;
            if [self.text(at), self.text(at + 1), self.text(at + 2)] == ["extern", "\"C\"", "{"]
                && let Some(end) = self.closers[at + 2]
            {
                self.linkage_ends.push(end);
                self.position += 3;
            } else if self.linkage_ends.pop_if(|end| *end <= at).is_some_and(|end| end == at) {
                self.position += 1;
            } else {
                return;
            }
        }
    }

    /// Whether the parentheses from `open` to `close` hold bare names whose declarations follow.
    fn is_old_style(&self, open: usize, close: usize) -> bool {
        let is_name = |index: usize| {
            self.tokens[index].kind == Kind::Word && keyword(self.text(index)).is_none()
        };
        let has_only_names = (open + 1..close).step_by(2).all(is_name)
            && (open + 2..close).step_by(2).all(|index| self.tokens[index].kind == Kind::Comma);
        let after = &self.tokens[close + 1..];
        has_only_names
            && close > open + 1
            && after.first().is_some_and(|next| next.kind == Kind::Word)
            && {
                let brace = after
                    .iter()
                    .take(MAX_OLD_STYLE_TOKENS)
                    .position(|token| token.kind == Kind::OpenBrace);
                brace.is_some_and(|brace| after[brace - 1].kind == Kind::Semicolon)
            }
    }

    /// Where a `{` at `open` that is never closed was probably meant to end: before the next
    /// thing in the first column that looks like the start of an item.
    fn likely_end(&self, open: usize) -> usize {
        let starts_item = |&index: &usize| {
            use Terminal::{Enum, Modifier, Record, TypeWord};
            self.tokens[index].is_at_margin()
                && match keyword(self.text(index)) {
                    Some(Modifier | Record | Enum) => true,
                    Some(TypeWord) => {
                        self.text(index + 2) == "(" || self.text(index + 1) == "kernel"
                    }
                    _ => self.text(index) == "Attribute",
                }
        };
        (open + 1..self.tokens.len()).find(starts_item).unwrap_or(self.tokens.len())
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        self.skip_linkage_braces();
        let start = self.position;
        self.tokens.get(start)?;
        let (mut body_at, mut old_style_at) = (None, None);
        let (mut has_value, mut has_tag, mut parens) = (false, false, 0);
        let mut index = start;
        while let Some(token) = self.tokens.get(index) {
            let before = (index > start).then(|| self.tokens[index - 1].kind);
            let (at, closer) = (index, self.closers[index]);
            index += 1;
            match token.kind {
                Kind::Semicolon if old_style_at.is_none() => break,
                Kind::CloseBrace => break,
                // One in parentheses is a C++ default argument.
                Kind::Equals if parens == 0 => {
                    has_value = self.text(at.wrapping_sub(1)) != "operator"
                }
                Kind::Annotation => index = self.closers[index].map_or(index, |close| close + 1),
                Kind::OpenParen => {
                    parens += 1;
                    if let Some(close) = closer.filter(|close| close - at < MAX_OLD_STYLE_TOKENS)
                        && old_style_at.is_none()
                        && self.is_old_style(at, close)
                    {
                        old_style_at = Some(close + 1 - start);
                    }
                }
                Kind::CloseParen => (has_tag, parens) = (false, parens - 1),
                Kind::OpenBrace => {
                    index = closer.map_or_else(|| self.likely_end(at), |close| close + 1);
                    let is_operand = before == Some(Kind::OpenParen);
                    let is_body =
                        before == Some(Kind::Semicolon) || !(has_value || has_tag || is_operand);
                    body_at = is_body.then_some(at - start);
                    if is_body || closer.is_none() {
                        break;
                    }
                }
                Kind::Word => match self.text(at) {
                    "struct" | "union" | "enum" | "class" => has_tag = true,
                    "kernel" | "reduce"
                        if token.starts_line
                            && matches!(before, Some(Kind::CloseParen | Kind::CloseBrace)) =>
                    {
                        index = at;
                        break;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        self.position = index;
        Some(Piece { tokens: &self.tokens[start..index], body_at, old_style_at })
    }
}
