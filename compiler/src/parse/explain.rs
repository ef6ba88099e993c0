//! Puts a syntax error into the user's terms.

use super::feed::{Bracket, Feed};
use super::hint::NO_ASSEMBLY;
use super::terminal::{Terminal, cpp_feature, keyword};
use crate::diagnostics::{Diagnostic, codes::syntax as codes, foreign};
use crate::lex::{Kind, Token};
use crate::source::{Span, readable};
use crate::syntax::BinaryOp;

const KERNEL_FORMS: &str = "of C++, kernels have overloads, arithmetic and comparison operators, and a `template <...>` that comes first and has no specialisations or defaults";

/// The grammar could not take the feed's last token.
pub struct Failure<'a> {
    pub feed: &'a Feed<'a>,
    /// The terminals that it could have taken, as the grammar spells them.
    pub expected: &'a [String],
}

impl<'a> Failure<'a> {
    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|name| name.trim_matches('"') == terminal)
    }

    fn found(&self) -> Option<&'a Token> {
        self.feed.tokens.get(self.feed.current)
    }

    fn before(&self) -> Option<&'a Token> {
        self.feed.tokens.get(self.feed.current.checked_sub(1)?)
    }

    /// The empty place just after the last good token.
    fn gap(&self) -> Span {
        let span = self.before().unwrap_or(&self.feed.tokens[0]).span;
        Span { start: span.end, ..span }
    }

    pub fn lacks_semicolon(&self) -> bool {
        let ends_statement = |found: &Token| {
            use Kind::{CloseBrace, OpenParen, Step, Word};
            found.kind == CloseBrace
                || (found.starts_line && matches!(found.kind, Word | OpenParen | Step(_)))
        };
        let may_lack_brace = self.expects("{")
            && self.before().is_some_and(|before| before.kind == Kind::CloseParen)
            && self.found().is_some_and(|found| found.follows_space);
        self.expects(";")
            && !may_lack_brace
            && !self.is_at_start()
            && self.found().is_none_or(ends_statement)
    }

    pub fn lacks_closing_brace(&self) -> bool {
        self.found().is_none() && self.expects("}")
    }

    /// Whether a statement or a declaration could begin here.
    pub fn is_at_start(&self) -> bool {
        self.expects("if")
            || self
                .before()
                .is_none_or(|before| matches!(before.kind, Kind::Semicolon | Kind::OpenBrace))
    }

    /// Whether the failure is only a result of an earlier repair.
    pub fn follows_repair(&self) -> bool {
        let is_repair = |token: &Token| token.kind == Kind::Invalid;
        self.found().is_some_and(is_repair)
            || (self.before().is_some_and(is_repair)
                && self.feed.word(self.feed.current) == Some("while"))
    }

    pub fn diagnostic(&self) -> Diagnostic {
        if let Some(error) = self.stray().or_else(|| self.cpp()).or_else(|| self.misused_word()) {
            return error;
        }
        if self.lacks_semicolon() {
            return Diagnostic::new(codes::SYNTAX, self.gap(), "expected `;`")
                .label("add `;` here");
        }
        if self.lacks_closing_brace() {
            return self.unclosed_brace();
        }
        let expected = self.expectation();
        let Some(found) = self.found() else {
            let title = format!("expected {expected}, but the code ends here");
            return Diagnostic::new(codes::SYNTAX, self.gap(), title);
        };
        let title = format!("expected {expected}, found {}", self.describe(found));
        let mut error = Diagnostic::new(codes::SYNTAX, found.span, title);
        if let Some(open) = self.open_bracket().filter(|_| self.expects(")") || self.expects("]")) {
            error = error.also(open.span, "this is still open");
        }
        error.hint = self.hint().map(str::to_owned);
        error
    }

    fn describe(&self, token: &Token) -> String {
        match token.kind {
            Kind::String => "a string".into(),
            Kind::Char => "a character".into(),
            _ => format!("`{}`", self.feed.context.text(token)),
        }
    }

    fn expectation(&self) -> String {
        let is_after_operand = self.expects("<<");
        let phrase = match () {
            () if self.expects("if") => "a statement",
            () if self.expects("NUMBER") && self.expects("vout") && self.expects(")") => {
                "a parameter"
            }
            () if self.expects("NUMBER") => "an expression",
            () if self.expects("vout") && self.is_at_start() => "a declaration",
            () if self.expects("NAME") => "a name",
            () if self.expects("vout") && !self.expects("*") => "a type",
            () => "",
        };
        let mut marks = vec![",", ";", ")", "]", "}", ":"];
        if !is_after_operand {
            marks.extend(["=", "{", "while"]);
        }
        if !self.expects("||") {
            marks.push(">");
        }
        marks.retain(|mark| self.expects(mark));
        if self.expects(";") {
            marks.retain(|&mark| mark != ",");
        }
        if marks.is_empty() {
            marks.extend(["(", "[", "<"].into_iter().filter(|mark| self.expects(mark)));
        }
        let marks: Vec<_> = marks.iter().map(|mark| format!("`{mark}`")).collect();
        match marks.split_last() {
            _ if !phrase.is_empty() => phrase.into(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "something else".into(),
        }
    }

    /// The innermost bracket that is open at the failure.
    fn open_bracket(&self) -> Option<&'a Token> {
        let feed = self.feed;
        let is_open = |&index: &usize| {
            matches!(feed.tokens[index].kind, Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace)
                && feed.closers[index].is_none_or(|close| close >= feed.current)
        };
        (0..feed.current).rfind(is_open).map(|index| &feed.tokens[index])
    }

    fn unclosed_brace(&self) -> Diagnostic {
        let open = self.open_bracket().map_or(self.gap(), |open| open.span);
        Diagnostic::new(codes::UNCLOSED, open, "this `{` has no `}`, or one inside it has none")
            .also(self.gap(), "expected `}` by here")
    }

    fn stray(&self) -> Option<Diagnostic> {
        let found = self.found().filter(|found| found.kind == Kind::Stray)?;
        let text = readable(self.feed.context.text(found));
        if let Some(quote) =
            text.trim_start_matches('L').chars().next().filter(|c| "'\"".contains(*c))
        {
            let title = format!("this `{quote}` is not closed on its line");
            return Some(Diagnostic::new(codes::UNCLOSED, found.span, title));
        }
        let character = text.chars().next()?;
        let code = format!("U+{:04X}", u32::from(character));
        let is_visible = character.escape_debug().len() == 1 || character == '\\';
        let shown = if is_visible { format!("`{character}`") } else { code };
        let mut error = Diagnostic::new(
            codes::STRAY_CHARACTER,
            found.span,
            format!("{shown} cannot be used in code"),
        );
        let hint = match character {
            '\0' => Some("if this is a UTF-16 file, save it with a byte order mark, or as UTF-8"),
            '‘' | '’' | '“' | '”' => Some("use a straight quote"),
            '−' | '–' | '—' => Some("use the `-` of the keyboard"),
            _ if character.is_whitespace() => Some("it looks like a space; replace it with one"),
            _ if character.is_alphabetic() || character == '$' => {
                Some("a name has only ASCII letters, digits and `_`")
            }
            _ => None,
        };
        error.hint = hint.map(str::to_owned);
        Some(error)
    }

    fn cpp(&self) -> Option<Diagnostic> {
        let feed = self.feed;
        let by_token = |index: usize| {
            let word = feed.word(index).filter(|word| feed.context.meaning(word).is_none());
            let is_member =
                matches!(feed.kind(index.wrapping_sub(1)), Some(Kind::Dot | Kind::Arrow));
            let is_scope = feed.kind(index) == Some(Kind::DoubleColon);
            let feature =
                word.filter(|_| !is_member).and_then(cpp_feature).or(is_scope.then_some("`::`"))?;
            Some((feed.tokens[index].span, feature))
        };
        let by_place = || {
            let found = self.found()?;
            let is_in_prototype = matches!(feed.brackets[..], [Bracket::Paren]);
            let feature = match found.kind {
                Kind::Op(BinaryOp::BitAnd) if self.expects("*") => "a reference",
                Kind::Equals if is_in_prototype && self.expects(")") => "a default argument",
                Kind::OpenBrace
                    if feed.brackets.contains(&Bracket::Members)
                        && self.before()?.kind == Kind::CloseParen =>
                {
                    "a member function"
                }
                _ => return None,
            };
            Some((found.span, feature))
        };
        let mut nearby = feed.current.saturating_sub(3).max(self.extent().start)..=feed.current + 1;
        let (span, feature) = nearby.find_map(by_token).or_else(by_place)?;
        if feed.context.begins_kernel(feed.tokens) && feature != "a reference" {
            let error = Diagnostic::new(
                codes::CPP_FEATURE,
                span,
                format!("a kernel cannot have {feature} in this form"),
            );
            return Some(error.hint(KERNEL_FORMS));
        }
        let in_c = match feature {
            "a reference" => ", or use a pointer in host code and `out` in a kernel",
            "`new`" | "`delete`" => ", or use `malloc` and `free`",
            _ => "",
        };
        let hint = format!("give `build`, `run` or `test` the option `--host c++`{in_c}");
        let title = format!("{feature} is C++, but host code must be C");
        Some(Diagnostic::new(codes::CPP_FEATURE, span, title).hint(hint))
    }

    /// A keyword used as a name, or another language's word used as a specifier.
    fn misused_word(&self) -> Option<Diagnostic> {
        let feed = self.feed;
        let is_brook_keyword =
            |index| matches!(feed.word(index), Some("kernel" | "reduce" | "indexof"));
        let last = feed.current.checked_sub(1)?;
        let is_before_name = feed.kind(feed.current) == Some(Kind::Word);
        let keyword_at = [
            (last, !is_before_name),
            (feed.current, !self.lacks_semicolon() && feed.word(feed.current + 1).is_none()),
        ]
        .into_iter()
        .find(|&(index, is_misplaced)| is_misplaced && is_brook_keyword(index));
        if let Some((index, _)) = keyword_at {
            let title = format!("`{}` is a keyword, and cannot be a name", feed.word(index)?);
            return Some(Diagnostic::new(codes::SYNTAX, feed.tokens[index].span, title));
        }
        let word = feed
            .word(last)
            .filter(|word| keyword(word).is_none() && feed.context.meaning(word).is_none())?;
        let is_type = matches!(
            feed.previous[0],
            Some(
                Terminal::TypeWord | Terminal::TypeName | Terminal::Modifier | Terminal::Qualifier
            )
        );
        let hint = match foreign::hint(word) {
            _ if !is_type || word == "vout" => return None,
            Some(hint) => hint,
            None if ["asm", "__asm", "__asm__"].contains(&word) => NO_ASSEMBLY.into(),
            None if word == "in" => "leave it out: an input stream is written `float a<>`".into(),
            None if self.found()?.starts_line => return None,
            None => "is it misspelt, or a macro from a header that is left out?".into(),
        };
        let title = format!("`{word}` is not a keyword, a type or a macro");
        Some(Diagnostic::new(codes::SYNTAX, feed.tokens[last].span, title).hint(hint))
    }
}
