//! The usual causes of syntax errors, told by the tokens around the one that failed.

use super::explain::Failure;
use super::terminal::{Terminal, keyword};

pub const NO_ASSEMBLY: &str = "assembly is not supported; put it in an object file";

impl Failure<'_> {
    pub fn hint(&self) -> Option<&'static str> {
        let feed = self.feed;
        let text = |back: usize| {
            feed.tokens
                .get(feed.current.wrapping_sub(back))
                .map_or("", |token| feed.context.text(token))
        };
        let (is_first, is_in_block) = (feed.current == 0, feed.statement_start.is_some());
        let is_in_for = feed.statement_start.is_some_and(|start| feed.word(start) == Some("for"));
        let starts_with_name =
            feed.word(0).is_some_and(|word| keyword(word).is_none() && !feed.is_type(word));
        Some(match [text(2), text(1), text(0)] {
            [_, "<<", "<"] => {
                "call a kernel like a function, without `<<<...>>>`: its output streams give it its size"
            }
            [_, "<", ">"] if is_in_block => {
                "`<>` belongs in declarations; here the stream's name is enough"
            }
            [_, "<", ">"] => "a parameter starts with its type, as in `float a<>`",
            ["<", ">", _] if feed.word(feed.current).is_some() => {
                "`<>` goes after the name, as in `float a<>`"
            }
            [_, _, "vout"] | [_, "vout", _] => {
                "`vout` takes a bound, as in `vout[4] float v<>`, or `[]` for none"
            }
            [_, _, "__attribute__"] => "attributes go in two pairs of parentheses",
            [_, _, "asm" | "__asm" | "__asm__"] => NO_ASSEMBLY,
            [_, _, "else"] => "an `if` with several statements needs braces around them",
            [_, _, "#"] => "a directive must start its line",
            [_, _, "}"] if is_first => "there is one `}` too many before here",
            [_, _, "{"] if is_first => {
                "is there a `;` too many between a function's `)` and its body?"
            }
            [_, _, "{"] if is_in_block && self.expects("=") => {
                "a function cannot be defined inside another; is a `}` missing before it?"
            }
            [_, _, ")"] if is_in_for && !self.expects(")") => {
                "the three parts of a `for` are separated by `;`"
            }
            [_, "if" | "while" | "switch", _] => "the condition goes in parentheses",
            [_, ">", _] if self.expects("=") => {
                "the first `>` ends a stream's extents: put a comparison in parentheses"
            }
            _ if feed.previous[0] == Some(Terminal::TypeWord) && self.expects("if") => {
                "a declaration here needs braces around it"
            }
            _ if !is_in_block && (starts_with_name || (is_first && feed.word(0).is_some())) => {
                "outside a function there can only be declarations, which start with a type"
            }
            _ => return None,
        })
    }
}
