//! Cuts text into preprocessing tokens.

mod comment;
pub mod literal;
mod token;

use std::borrow::Cow;

use logos::Logos;

use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::limits::MAX_TOKENS;
use crate::source::{FileId, Span};
pub use token::{Kind, Symbol, Symbols, Token};

/// The tokens of `text`, which is the content of `file`.
pub fn lex(text: &str, file: FileId, symbols: &mut Symbols) -> Result<Vec<Token>, Box<Diagnostic>> {
    let spliced = Spliced::new(text);
    let mut tokens = Vec::new();
    let mut comments = Vec::new();
    let (mut starts_line, mut follows_space, mut is_line_blank) = (true, false, true);
    for (kind, range) in Kind::lexer(&spliced.text).spanned() {
        let piece = &spliced.text[range.clone()];
        let span = Span::new(file, spliced.original(range));
        match kind.unwrap_or(Kind::Stray) {
            Kind::Space => follows_space = true,
            Kind::Newline => {
                if is_line_blank {
                    comments.clear();
                }
                (starts_line, follows_space, is_line_blank) = (true, false, true);
            }
            Kind::Comment if piece.starts_with("/*") && !piece[2..].ends_with("*/") => {
                let opening = Span { end: span.start + 2, ..span };
                let error = Diagnostic::new(codes::UNCLOSED, opening, "this comment never ends");
                return Err(error.hint("close it with `*/`").into());
            }
            Kind::Comment => {
                // A comment after code is about that code, not about the next line.
                if starts_line {
                    comments.push(piece);
                }
                (follows_space, is_line_blank) = (true, false);
            }
            _ if tokens.len() == MAX_TOKENS => return Err(too_many_tokens(span).into()),
            kind => {
                let doc = comment::prose(&comments).map(|prose| symbols.intern(&prose));
                let text = symbols.intern(piece);
                let is_spent = false;
                tokens.push(Token {
                    kind,
                    text,
                    span,
                    starts_line,
                    follows_space,
                    is_spent,
                    packing: None,
                    doc,
                });
                comments.clear();
                (starts_line, follows_space, is_line_blank) = (false, false, false);
            }
        }
    }
    Ok(tokens)
}

/// The kind of `text`, if it is exactly one token.
pub fn single_token(text: &str) -> Option<Kind> {
    let mut lexer = Kind::lexer(text);
    let kind = lexer.next()?.ok().filter(|&kind| kind != Kind::Comment)?;
    lexer.remainder().is_empty().then_some(kind)
}

/// The error for a file that passes [`MAX_TOKENS`] at `span`.
pub fn too_many_tokens(span: Span) -> Diagnostic {
    Diagnostic::new(codes::SOURCE_LIMIT, span, "the file is too long")
        .note(format!("the limit is {MAX_TOKENS} tokens, with all that it includes"))
}

/// Text with each line that ends in a backslash joined to the next.
struct Spliced<'a> {
    text: Cow<'a, str>,
    /// Each join's offset in `text`, and how many bytes were removed up to and with it.
    joins: Vec<(usize, usize)>,
}

impl<'a> Spliced<'a> {
    fn new(original: &'a str) -> Self {
        let (mut text, mut joins, mut copied) = (String::new(), Vec::new(), 0);
        for (at, _) in original.match_indices('\\') {
            // Spaces after the backslash cannot be seen, so they do not count.
            let after = original[at + 1..].trim_start_matches([' ', '\t']);
            if let Some(next_line) = after.strip_prefix('\n') {
                text.push_str(&original[copied..at]);
                copied = original.len() - next_line.len();
                joins.push((text.len(), copied - text.len()));
            }
        }
        let text =
            if joins.is_empty() { original.into() } else { (text + &original[copied..]).into() };
        Self { text, joins }
    }

    fn original(&self, range: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let byte = |offset: usize| {
            let joins_before = self.joins.partition_point(|&(at, _)| at <= offset);
            offset + self.joins[..joins_before].last().map_or(0, |&(_, removed)| removed)
        };
        byte(range.start)..byte(range.end - 1) + 1
    }
}
