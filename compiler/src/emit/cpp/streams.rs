//! Finds the stream declarations in C++ by their tokens, and respells them.
//!
//! In C++ a type and a name are never followed by `<`, so no parser is needed to know one.

use std::ops::Range;

use crate::lex::{Kind, Symbols, Token};
use crate::syntax::BinaryOp;

/// The words that may stand before a template's name, or before a comparison.
const NOT_TYPES: &str = "and case class co_await co_return co_yield const constexpr delete do else enum \
    extern friend goto inline iter mutable namespace new not operator or out private protected public \
    register return sizeof static struct template throw typedef typename union using virtual volatile vout xor";
/// Those that belong to the type after them.
const TYPE_PREFIXES: [&str; 7] =
    ["enum", "long", "short", "signed", "struct", "typename", "unsigned"];
const BROOK_QUALIFIERS: [&str; 4] = ["inout", "iter", "out", "vout"];
const STORAGE: [&str; 6] = ["const", "extern", "mutable", "register", "static", "typedef"];

/// What is to be written instead of some tokens.
#[derive(Default)]
pub struct Respelling {
    /// By the index of each token.
    pub edits: Vec<(usize, String)>,
    /// The element types that streams are declared with.
    pub elements: Vec<String>,
}

struct Declarator {
    /// The `<` and the `>` of a stream.
    brackets: Option<[usize; 2]>,
    /// The index of the token that ends it.
    end: usize,
}

struct Scanner<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    found: Respelling,
}

pub fn respell(tokens: &[Token], symbols: &Symbols) -> Respelling {
    let mut scanner = Scanner { tokens, symbols, found: Respelling::default() };
    for at in 0..tokens.len() {
        match at.checked_sub(1).map(|before| tokens[before].kind) {
            Some(Kind::OpenParen | Kind::Comma) => scanner.declaration(at, true),
            None
            | Some(
                Kind::Semicolon
                | Kind::OpenBrace
                | Kind::CloseBrace
                | Kind::CloseParen
                | Kind::Colon,
            ) => scanner.declaration(at, false),
            _ => None,
        };
    }
    scanner.found
}

impl<'a> Scanner<'a> {
    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.symbols[token.text])
    }

    fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn skip(&self, from: usize, belongs: impl Fn(usize) -> bool) -> usize {
        (from..self.tokens.len()).find(|&at| !belongs(at)).unwrap_or(self.tokens.len())
    }

    fn replace(&mut self, tokens: Range<usize>, text: impl Into<String>) {
        let mut text = text.into();
        self.found.edits.extend(tokens.map(|at| (at, std::mem::take(&mut text))));
    }

    fn declaration(&mut self, start: usize, is_parameter: bool) -> Option<()> {
        let words_end =
            self.skip(start, |at| matches!(self.kind(at), Some(Kind::Word | Kind::DoubleColon)));
        let is_indirect =
            matches!(self.text(words_end + usize::from(self.text(words_end) == "(")), "*" | "&");
        let first = if is_indirect { words_end } else { words_end.checked_sub(1)? };
        let ty = self.type_start(start..first)?..first;
        let mut declarators = vec![self.declarator(first)?];
        while let Some(comma) =
            declarators.last().map(|it| it.end).filter(|&at| !is_parameter && self.text(at) == ",")
        {
            declarators.push(self.declarator(comma + 1)?);
        }
        declarators.iter().find(|it| it.brackets.is_some())?;
        self.rewrite(start, ty, &declarators, is_parameter);
        Some(())
    }

    /// Where the type at the end of some words begins.
    fn type_start(&self, words: Range<usize>) -> Option<usize> {
        let mut at = words.clone().last().filter(|&at| self.kind(at) == Some(Kind::Word))?;
        if NOT_TYPES.split(' ').any(|word| word == self.text(at)) {
            return None;
        }
        let is_qualified = |at: usize| {
            self.text(at - 1) == "::"
                || self.text(at) == "::" && !STORAGE.contains(&self.text(at - 1))
        };
        while at > words.start && (is_qualified(at) || TYPE_PREFIXES.contains(&self.text(at - 1))) {
            at -= 1;
        }
        Some(at)
    }

    fn declarator(&self, start: usize) -> Option<Declarator> {
        let name = self.skip(start, |at| matches!(self.text(at), "(" | "*" | "&"));
        let after = name + 1 + (start..name).filter(|&at| self.text(at) == "(").count();
        self.kind(name).filter(|&kind| kind == Kind::Word)?;
        if self.kind(after) != Some(Kind::Op(BinaryOp::Lt)) {
            return Some(Declarator {
                brackets: None,
                end: self.find(after, |at| self.text(at) == ","),
            });
        }
        let closes =
            |at| self.text(at) == ">" && matches!(self.text(at + 1), ";" | "," | ")" | "=" | "");
        let close = Some(self.find(after + 1, closes)).filter(|&at| closes(at))?;
        Some(Declarator {
            brackets: Some([after, close]),
            end: self.find(close + 1, |at| self.text(at) == ","),
        })
    }

    /// The first token outside brackets that is wanted, or that ends the statement or the list.
    fn find(&self, from: usize, is_wanted: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0;
        for at in from..self.tokens.len() {
            match self.text(at) {
                "{" if depth == 0 && self.text(at - 1) != "=" => return at,
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth > 0 => depth -= 1,
                ")" | "]" | "}" | ";" if depth == 0 => return at,
                _ if depth == 0 && is_wanted(at) => return at,
                _ => {}
            }
        }
        self.tokens.len()
    }

    fn rewrite(
        &mut self,
        start: usize,
        ty: Range<usize>,
        declarators: &[Declarator],
        is_parameter: bool,
    ) {
        let element = ty.clone().map(|at| self.text(at)).collect::<Vec<_>>().join(" ");
        let storage: Vec<_> =
            (start..ty.start).map(|at| self.text(at)).filter(|it| STORAGE.contains(it)).collect();
        let is_iterator = (start..ty.start).any(|at| self.text(at) == "iter");
        for at in start..ty.start {
            if BROOK_QUALIFIERS.contains(&self.text(at)) {
                self.replace(at..at + 1, "");
            }
        }
        let is_definition = !is_parameter && !storage.contains(&"extern");
        let mut earlier: Option<(String, usize)> = None;
        for declarator in declarators {
            let class = match declarator.brackets {
                // It must have the class that its definition gets.
                Some([open, close])
                    if storage.contains(&"extern") && close > open + 1 && !is_iterator =>
                {
                    self.replace(open..close + 1, "");
                    format!("::brook::Stream< {element} >")
                }
                Some(brackets) => self.stream(brackets, &element, is_definition),
                None => element.clone(),
            };
            // A declarator of another type than the one before starts a declaration of its own.
            match earlier.replace((class.clone(), declarator.end)) {
                None => self.replace(ty.clone(), class),
                Some((other, comma)) if other != class => {
                    self.replace(comma..comma + 1, format!("; {} {class} ", storage.join(" ")))
                }
                Some(_) => {}
            }
        }
        self.found.elements.push(element);
    }

    /// Respells the extents of a stream, and gives its class.
    fn stream(&mut self, [open, close]: [usize; 2], element: &str, is_definition: bool) -> String {
        let after = [1, 2, 3].map(|step| self.text(close + step));
        if !is_definition || close == open + 1 || after[0] == "=" && after[1..] != ["iter", "("] {
            self.replace(open..close + 1, "");
            "::brook::stream".to_owned()
        } else if after[0] == "=" {
            self.replace(
                open..open + 1,
                format!(" = ::brook::iterate< {element} >(::brook::Extents("),
            );
            self.replace(close..close + 4, "), ");
            "::brook::iter".to_owned()
        } else {
            self.replace(open..open + 1, " = ::brook::Extents(");
            self.replace(close..close + 1, ")");
            format!("::brook::Stream< {element} >")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lex;

    /// The tokens, with a space after each, and shorter names for the classes.
    fn respelled(text: &str) -> String {
        let mut symbols = Symbols::default();
        let tokens = lex(text, Default::default(), &mut symbols).unwrap();
        let mut words: Vec<_> = tokens.iter().map(|it| symbols[it.text].to_owned()).collect();
        respell(&tokens, &symbols).edits.into_iter().for_each(|(at, text)| words[at] = text);
        words.concat().replace("::brook::", "").replace(' ', "")
    }

    #[test]
    fn streams_are_declared_as_objects() {
        let cases = [
            (
                "float a<h, w / 2>, b<f(1, 2)>;",
                "Stream<float> a = Extents(h, w / 2), b = Extents(f(1, 2));",
            ),
            (
                "static unsigned int n = 2, a<n>, *p;",
                "static unsigned int n = 2; static Stream<unsigned int> a = Extents(n); static unsigned int *p;",
            ),
            (
                "void f(out float4 r<>, struct P (*q)<>, int n) {}",
                "void f(stream r, stream (*q), int n) {}",
            ),
            ("{ iter float s<9> = iter(0, 9); }", "{ iter s = iterate<float>(Extents(9), 0, 9); }"),
            ("if (x) { ns::T t<> = s.domain(0, 1); }", "if (x) { stream t = s.domain(0, 1); }"),
            ("extern float g<10>;", "extern Stream<float> g;"),
        ];
        for (text, expected) in cases {
            assert_eq!(respelled(text), expected.replace(' ', ""));
        }
    }

    #[test]
    fn templates_and_comparisons_are_left_alone() {
        let text = "template class A<int>; class B : public A<T>, C<U> {}; void f(const vector<int>, std::set<int>);
            int g() { std::vector<int> v; x = new A<int>; if (a * b < c) return a < b > c; for (; a & b < c;) throw E<int>; }";
        assert_eq!(respelled(text), text.replace([' ', '\n'], ""));
    }
}
