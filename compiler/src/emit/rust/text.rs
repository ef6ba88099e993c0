//! Users' text inside generated Rust, and generated Rust as text.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::visit_mut::{self, VisitMut};

/// Items, laid out for reading.
pub fn print(items: TokenStream) -> String {
    let mut file = syn::parse2(items).expect("the emitter writes valid Rust");
    Ungroup.visit_file_mut(&mut file);
    prettyplease::unparse(&file)
}

/// Unwraps invisible groups once they have shaped the tree. The printer puts in the parentheses
/// that a tree needs, but misses some around a group: it prints `a * (b / c)` as `a * b / c`.
struct Ungroup;

impl VisitMut for Ungroup {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        while let syn::Expr::Group(group) = expr {
            *expr = std::mem::replace(&mut group.expr, syn::Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

/// A number with no suffix.
pub fn number(value: impl Into<u64>) -> Literal {
    Literal::u64_unsuffixed(value.into())
}

/// Whether rustc refuses a character in comments and raw strings, or it could hide what follows.
fn is_treacherous(letter: char) -> bool {
    letter.is_control() && letter != '\n'
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A string literal that keeps its lines, if it can.
pub fn lines_literal(text: &str) -> Literal {
    let raw =
        (!text.contains(is_treacherous) && !text.contains("\"#")).then(|| format!("r#\"{text}\"#"));
    raw.and_then(|raw| raw.parse().ok()).unwrap_or_else(|| Literal::string(text))
}

/// A comment as rustdoc. Nothing in it becomes HTML, or code that `cargo test` would run.
pub fn doc(comment: &str) -> TokenStream {
    let mut is_fenced = false;
    let mut lines = Vec::new();
    for line in comment.trim().lines() {
        let line = line.replace(is_treacherous, " ");
        let is_fence = line.trim_start().starts_with("```");
        is_fenced ^= is_fence;
        lines.push(match (is_fence, is_fenced) {
            (true, true) => " ```text".to_owned(),
            (true, false) => " ```".to_owned(),
            (false, true) => format!(" {line}"),
            (false, false) => prose(&line),
        });
    }
    lines.extend(is_fenced.then(|| " ```".to_owned()));
    quote!(#(#[doc = #lines])*)
}

/// A line without the runs of spaces and the fences that start code blocks, or tags.
fn prose(line: &str) -> String {
    let words: String = line.split_whitespace().flat_map(|word| [" ", word]).collect();
    let words = words.replace("```", "\\`\\`\\`").replace("~~~", "\\~\\~\\~");
    let pieces: Vec<_> = words.split('`').collect();
    let escape = |(at, piece): (usize, &&str)| {
        let is_code = at % 2 == 1 && at + 1 < pieces.len() && !words.contains('\\');
        let mut escaped = String::new();
        for (at, letter) in piece.char_indices() {
            let opens_tag = letter == '<'
                && piece[at + 1..]
                    .starts_with(|next: char| next.is_alphabetic() || "/!?".contains(next));
            if opens_tag && !is_code { escaped.push_str("&lt;") } else { escaped.push(letter) }
        }
        escaped
    };
    pieces.iter().enumerate().map(escape).collect::<Vec<_>>().join("`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_stays_text() {
        let doc = doc(
            "Adds <b>, `s<n>` */ \r fn evil() {}\n\n     indented();\n```rust\n  panic!()\u{202e}",
        );
        let expected = "/// Adds &lt;b>, `s<n>` */ fn evil() {}\n///\n/// indented();\n/// ```text\n///   panic!()\n/// ```\n";
        assert_eq!(print(quote!(#doc struct S;)), format!("{expected}struct S;\n"));
    }

    #[test]
    fn a_literal_cannot_be_ended_from_inside() {
        for text in ["two\nlines \"quoted\"", "\"#; evil()", "bare\rreturn"] {
            let literal = syn::Lit::new(lines_literal(text));
            assert!(matches!(literal, syn::Lit::Str(string) if string.value() == text));
        }
    }
}
