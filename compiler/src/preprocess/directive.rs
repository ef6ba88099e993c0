//! The lines that start with `#`.

use super::{Fallible, Preprocessor};
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::{Kind, Token, literal};
use crate::source::{LineMark, Span, readable};

/// An `#if` whose `#endif` is still to come.
pub struct Conditional {
    pub span: Span,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    /// The lines are being read.
    Taken,
    /// No branch has been taken yet.
    Sought,
    /// A branch was taken before, or the whole group lies in skipped text.
    Past,
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.state.conditionals.last().is_some_and(|open| open.branch != Branch::Taken)
    }

    /// Carries out the directive whose tokens after `hash` are `line`.
    pub(super) fn directive(&mut self, hash: Token, line: &[Token]) -> Fallible<()> {
        let Some((word, operand)) = line.split_first() else { return Ok(()) };
        let span = hash.span.to(line[line.len() - 1].span);
        let name = self.text(word).to_owned();
        match name.as_str() {
            "if" | "ifdef" | "ifndef" => {
                let branch = match self.is_skipping() {
                    true => Branch::Past,
                    false => self.test(&name, span, operand)?,
                };
                self.state.conditionals.push(Conditional { span, branch, has_else: false });
            }
            "elif" | "else" | "endif" => self.continue_conditional(&name, span, operand)?,
            _ if self.is_skipping() => {}
            "include" => self.include(span, operand)?,
            "define" => self.define(span, operand),
            "undef" => {
                if let Some(name) = self.macro_name("undef", span, operand) {
                    self.state.macros.remove(&name.text);
                }
            }
            "line" => self.renumber(span, operand)?,
            // `# 12 "file"` is how other preprocessors write `#line`.
            _ if word.kind == Kind::Number => self.renumber(span, line)?,
            "error" | "warning" if self.options.has_cpp_host => {}
            "error" | "warning" => {
                let title = readable(format!("#{name} {}", self.spell(operand)).trim_end());
                if name == "error" {
                    return Err(Diagnostic::new(codes::ERROR_DIRECTIVE, span, title).into());
                }
                self.diagnostics.report(Diagnostic::new(codes::WARNING_DIRECTIVE, span, title));
            }
            "pragma" => self.pragma(span, &self.spell(operand)),
            _ if self.options.has_cpp_host => {}
            _ => self.bad_directive(word.span, format!("`#{name}` is not a directive")),
        }
        Ok(())
    }

    pub(super) fn bad_directive(&mut self, span: Span, title: impl Into<String>) {
        self.diagnostics.report(Diagnostic::new(codes::BAD_DIRECTIVE, span, title));
    }

    /// The name that `operand` must start with.
    pub(super) fn macro_name(
        &mut self,
        directive: &str,
        span: Span,
        operand: &[Token],
    ) -> Option<Token> {
        let name = operand.first().filter(|first| first.kind == Kind::Word).copied();
        if name.is_none() {
            self.bad_directive(span, format!("`#{directive}` needs the name of a macro"));
        }
        name
    }

    fn test(&mut self, directive: &str, span: Span, operand: &[Token]) -> Fallible<Branch> {
        let holds = match directive {
            "ifdef" | "ifndef" => self.macro_name(directive, span, operand).is_some_and(|name| {
                self.state.macros.contains_key(&name.text) == (directive == "ifdef")
            }),
            "else" => true,
            // Only the C++ compiler can answer `__has_include` and its like.
            _ if self.options.has_cpp_host
                && operand.iter().any(|it| self.text(it).starts_with("__has_")) =>
            {
                false
            }
            _ => self.condition(span, operand)?,
        };
        Ok(if holds { Branch::Taken } else { Branch::Sought })
    }

    fn continue_conditional(
        &mut self,
        directive: &str,
        span: Span,
        operand: &[Token],
    ) -> Fallible<()> {
        let outer = self.state.open_files.last().map_or(0, |file| file.outer_conditionals);
        let has_own = self.state.conditionals.len() > outer;
        let Some(mut open) = self.state.conditionals.pop_if(|_| has_own) else {
            self.bad_directive(span, format!("`#{directive}` has no `#if` before it"));
            return Ok(());
        };
        if directive == "endif" {
            return Ok(());
        }
        if open.has_else {
            self.bad_directive(span, format!("`#{directive}` comes after its group's `#else`"));
        }
        open.has_else |= directive == "else";
        open.branch = match open.branch {
            Branch::Sought => self.test(directive, span, operand)?,
            Branch::Taken | Branch::Past => Branch::Past,
        };
        self.state.conditionals.push(open);
        Ok(())
    }

    fn renumber(&mut self, span: Span, operand: &[Token]) -> Fallible<()> {
        let tokens = self.expand_all(operand, span)?;
        let Some(line) = tokens.first().and_then(|first| self.text(first).parse::<u32>().ok())
        else {
            self.bad_directive(span, "`#line` needs a line number");
            return Ok(());
        };
        let name = tokens.get(1).filter(|name| name.kind == Kind::String);
        let name = name.and_then(|name| {
            literal::bytes(&self.state.symbols[name.text], span, self.diagnostics)
        });
        let path = match name {
            Some(name) => String::from_utf8_lossy(&name).into_owned().into(),
            None => self.sources.place(span).path.to_owned(),
        };
        self.charge(span, path.as_os_str().len() / 16)?;
        let from_index = self.sources.file(span.file).text.line_index(span.end) + 1;
        self.sources.mark_line(span.file, LineMark { from_index, line: line as usize, path });
        Ok(())
    }
}
