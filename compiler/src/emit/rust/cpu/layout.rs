//! Lays out the tokens of kernels' code, a statement to a line.
//!
//! That code is most of a file, and parsing it for `prettyplease` took half of the compiler's time.
//! It uses so little of Rust that the token before is enough to place each one.

use std::fmt::Write;

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// A line that has passed this column ends at the next space.
const COLUMNS: usize = 88;

const KEYWORDS: [&str; 11] =
    ["if", "else", "let", "mut", "in", "while", "return", "use", "static", "move", "as"];

/// What the last token was.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// The end of an operand, so that `-`, `&`, `*` or `|` is a binary operator.
    Operand,
    /// Something that takes a space after it.
    Spaced,
    /// Something that takes none.
    Tight,
    /// The end of a statement or an attribute.
    Line,
}

struct Page {
    text: String,
    line_start: usize,
    depth: usize,
    after: After,
}

pub fn lay_out(items: TokenStream) -> String {
    let mut page = Page { text: String::new(), line_start: 0, depth: 0, after: After::Tight };
    page.tokens(items, true);
    page.text + "\n"
}

impl Page {
    fn tokens(&mut self, tokens: TokenStream, are_statements: bool) {
        let (mut operator, mut is_in_closure_head) = (String::new(), false);
        for token in tokens {
            match token {
                TokenTree::Ident(word) => {
                    if word == "else" {
                        self.after = After::Spaced;
                    }
                    let is_keyword = KEYWORDS.iter().any(|keyword| word == keyword);
                    self.put(true, word, if is_keyword { After::Spaced } else { After::Operand });
                }
                TokenTree::Literal(literal) => self.put(true, literal, After::Operand),
                TokenTree::Group(group) => self.group(&group),
                TokenTree::Punct(punct) => {
                    operator.push(punct.as_char());
                    if punct.spacing() == Spacing::Joint {
                        continue;
                    }
                    let follows_operand = self.after == After::Operand;
                    let ends_closure_head = operator == "|" && is_in_closure_head;
                    is_in_closure_head = !ends_closure_head
                        && (is_in_closure_head || operator == "|" && !follows_operand);
                    let (is_spaced, after) = match operator.as_str() {
                        ";" if are_statements => (false, After::Line),
                        ";" | "," | ":" => (false, After::Spaced),
                        "." | ".." => (false, After::Tight),
                        "<" if self.text.ends_with("::") => (false, After::Tight),
                        ">" => (false, After::Operand),
                        "|" if ends_closure_head => (false, After::Spaced),
                        "::" | "!" | "#" => (!follows_operand, After::Tight),
                        _ if follows_operand => (true, After::Spaced),
                        _ => (true, After::Tight),
                    };
                    self.put(is_spaced, &operator, after);
                    operator.clear();
                }
            }
        }
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => return self.block(group.stream()),
            Delimiter::Bracket => ('[', ']'),
            Delimiter::Parenthesis | Delimiter::None => ('(', ')'),
        };
        let is_attribute = self.text.ends_with('#');
        self.put(self.after != After::Operand, open, After::Tight);
        self.tokens(group.stream(), false);
        self.put(false, close, if is_attribute { After::Line } else { After::Operand });
    }

    fn block(&mut self, statements: TokenStream) {
        self.text.push_str(" {");
        (self.depth, self.after) = (self.depth + 1, After::Line);
        self.tokens(statements, true);
        (self.depth, self.after) = (self.depth - 1, After::Line);
        self.put(true, '}', After::Line);
    }

    /// Writes a token, after the space or line break that is due if it `is_spaced`.
    fn put(&mut self, is_spaced: bool, token: impl std::fmt::Display, after: After) {
        match self.after {
            _ if !is_spaced => {}
            After::Tight => {}
            After::Line => self.start_line(self.depth),
            _ if self.text.len() - self.line_start > COLUMNS => self.start_line(self.depth + 1),
            _ => self.text.push(' '),
        }
        write!(self.text, "{token}").expect("writing to a string cannot fail");
        self.after = after;
    }

    fn start_line(&mut self, depth: usize) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.extend(std::iter::repeat_n("    ", depth));
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    #[test]
    fn operators_are_told_from_what_is_spelled_like_them() {
        let tokens = quote! {
            #[inline] fn f(run: &Run) {
                let a = g.load::<u8, 2>([x - -1, !y], 0) < b & c;
                for item in &mut t { *item = F32::from_fn(|lane| a | t[lane]); }
                let b = if a { 1 } else { ::std::vec![0; 2] };
            }
        };
        let expected = "#[inline]
fn f(run: &Run) {
    let a = g.load::<u8, 2>([x - -1, !y], 0) < b & c;
    for item in &mut t {
        *item = F32::from_fn(|lane| a | t[lane]);
    }
    let b = if a {
        1
    } else {
        ::std::vec![0; 2]
    };
}
";
        assert_eq!(super::lay_out(tokens), expected);
    }
}
