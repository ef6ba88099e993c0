//! Finds, opens and closes files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Fallible, Preprocessor};
use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::lex::{Kind, Token, lex};
use crate::libc;
use crate::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDED_BYTES, MAX_INCLUSIONS};
use crate::source::{File, FileId, Span, Text, decode};
use crate::syntax::BinaryOp;

/// The date and time are fixed, so that the same source always gives the same output.
/// The last three are Microsoft's words, which change nothing on a 64-bit machine.
const PREDEFINED: &str = r#"#define __BRCC__ 1
#define __STDC__ 1
#define __STDC_HOSTED__ 1
#define __STDC_VERSION__ 199901L
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __cdecl
#define __stdcall
#define __forceinline inline
"#;

/// A file's text and tokens, kept for its next inclusion.
pub struct Lexed {
    text: Arc<Text>,
    tokens: Vec<Token>,
}

/// A file that is being read.
pub struct OpenFile {
    pub id: FileId,
    lexed: Rc<Lexed>,
    position: usize,
    /// How many `#if` groups were open when it began.
    pub outer_conditionals: usize,
}

impl OpenFile {
    pub fn next(&mut self) -> Option<Token> {
        let mut token = *self.lexed.tokens.get(self.position)?;
        self.position += 1;
        token.span.file = self.id;
        Some(token)
    }

    pub fn rest_of_line(&mut self) -> Vec<Token> {
        let rest = &self.lexed.tokens[self.position..];
        let length = rest.iter().take_while(|token| !token.starts_line).count();
        (0..length).filter_map(|_| self.next()).collect()
    }
}

impl Preprocessor<'_> {
    /// Opens the file, under everything that is read before it.
    pub(super) fn open_main_file(
        &mut self,
        path: &Path,
        bytes: &[u8],
        is_built_in: bool,
    ) -> Fallible<()> {
        self.open(path.to_owned(), is_built_in, None, || decode(bytes))?;
        let options = self.options;
        let definitions = options.defines.iter().map(|(name, value)| {
            format!("#define {name} {value}").replace(['\n', '\r'], " ") + "\n"
        });
        self.open("<command line>".into(), true, None, || definitions.collect())?;
        self.open("<built in>".into(), true, None, || {
            PREDEFINED.to_owned() + &libc::prelude(options.target)
        })?;
        self.define_place_macros();
        Ok(())
    }

    /// Carries out the `#include` at `span`, whose tokens after the word are `operand`.
    pub(super) fn include(&mut self, span: Span, operand: &[Token]) -> Fallible<()> {
        let (name, is_quoted) = self.header_name(span, operand)?;
        let span = Span { start: operand[0].span.start, ..span };
        let built_in = libc::header(&name);
        self.state.imports.extend(crate::library::Module::of_header(&name));

        let beside = self.sources.file(span.file);
        let looks_beside = is_quoted && !beside.is_built_in && !name.starts_with("brook/");
        let beside = beside.path.parent().filter(|_| looks_beside).map(Path::to_owned);
        let on_path = self.options.include_dirs.iter().filter(|_| built_in.is_none()).cloned();
        let folders: Vec<PathBuf> = beside.into_iter().chain(on_path).collect();

        for path in folders.iter().map(|folder| folder.join(&name)) {
            let is_known = self.state.lexed.contains_key(&path);
            let bytes = match if is_known { Ok(Vec::new()) } else { self.files.read(&path) } {
                Ok(bytes) => bytes,
                Err(error) if is_absent(error.kind()) => continue,
                Err(error) => {
                    let title = format!("cannot read `{}`: {error}", path.display());
                    return Err(Diagnostic::new(codes::UNREADABLE_FILE, span, title).into());
                }
            };
            if self.state.read_once.contains(&self.files.identity(&path)) {
                return Ok(());
            }
            return self.open(path, false, Some(span), || decode(&bytes));
        }
        let Some(text) = built_in else { return self.missing(&name, is_quoted, span, &folders) };
        let path = PathBuf::from(format!("<{name}>"));
        if self.state.read_once.contains(&path) {
            return Ok(());
        }
        self.open(path, true, Some(span), || text.to_owned())
    }

    /// The name in `"name"` or `<name>`, and whether it is in quotes.
    fn header_name(&mut self, span: Span, operand: &[Token]) -> Fallible<(String, bool)> {
        let is_macro = operand.first().is_some_and(|first| first.kind == Kind::Word);
        let tokens = if is_macro { self.expand_all(operand, span)? } else { operand.to_vec() };
        let closing = tokens.iter().position(|token| token.kind == Kind::Op(BinaryOp::Gt));
        let (name, is_quoted) = match (tokens.first().map(|first| first.kind), closing) {
            (Some(Kind::String), _) => (self.text(&tokens[0]).trim_matches('"').to_owned(), true),
            (Some(Kind::Op(BinaryOp::Lt)), Some(end)) => (self.spell(&tokens[1..end]), false),
            _ => {
                let title = "`#include` needs a file name in quotes or angle brackets";
                return Err(Diagnostic::new(codes::BAD_DIRECTIVE, span, title).into());
            }
        };
        // Programs written on Windows separate folders either way.
        Ok((name.replace('\\', "/"), is_quoted))
    }

    fn missing(
        &mut self,
        name: &str,
        is_quoted: bool,
        span: Span,
        tried: &[PathBuf],
    ) -> Fallible<()> {
        const HINT: &str = "name the folder that holds it with `-I`";
        if self.options.has_cpp_host {
            return Ok(());
        }
        if is_quoted && !self.options.kernels_only {
            let shown = |folder: &PathBuf| match folder.as_os_str().is_empty() {
                true => "`.`".to_owned(),
                false => format!("`{}`", folder.display()),
            };
            let tried: Vec<_> = tried.iter().map(shown).collect();
            let error =
                Diagnostic::new(codes::UNREADABLE_FILE, span, format!("cannot find `{name}`"));
            return Err(error.note(format!("looked in {}", tried.join(", "))).hint(HINT).into());
        }
        let title = format!("the header `{name}` is not known, and is left out");
        let warning = Diagnostic::new(codes::UNKNOWN_HEADER, span, title)
            .note("the standard C headers are built in, and the system's are never read");
        self.diagnostics.report(warning.hint(HINT));
        Ok(())
    }

    fn open(
        &mut self,
        path: PathBuf,
        is_built_in: bool,
        included_from: Option<Span>,
        content: impl FnOnce() -> String,
    ) -> Fallible<()> {
        let known = self.state.lexed.get(&path).cloned();
        let text =
            known.as_ref().map_or_else(|| Text::new(content()).into(), |old| old.text.clone());
        if let Some(span) = included_from {
            self.count_inclusion(span, text.as_str().len())?;
        }
        let line_marks = Vec::new();
        let file =
            File { path: path.clone(), text: text.clone(), included_from, is_built_in, line_marks };
        let id = self.sources.add(file);
        let lexed = match known {
            Some(lexed) => lexed,
            None => {
                Rc::new(Lexed { tokens: lex(text.as_str(), id, &mut self.state.symbols)?, text })
            }
        };
        self.state.lexed.insert(path, lexed.clone());
        let outer_conditionals = self.state.conditionals.len();
        self.state.open_files.push(OpenFile { id, lexed, position: 0, outer_conditionals });
        Ok(())
    }

    fn count_inclusion(&mut self, span: Span, bytes: usize) -> Fallible<()> {
        self.state.inclusions += 1;
        self.state.included_bytes += bytes;
        let title = if self.state.open_files.len() > MAX_INCLUDE_DEPTH {
            format!("`#include` is nested deeper than the limit of {MAX_INCLUDE_DEPTH}")
        } else if self.state.inclusions > MAX_INCLUSIONS {
            format!("more files are included than the limit of {MAX_INCLUSIONS}")
        } else if self.state.included_bytes > MAX_INCLUDED_BYTES {
            format!("more text is included than the limit of {} MiB", MAX_INCLUDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        let hint = "if headers include each other, start each with `#pragma once`";
        Err(Diagnostic::new(codes::SOURCE_LIMIT, span, title).hint(hint).into())
    }

    /// Carries out the `#pragma once` at `span`.
    pub(super) fn read_only_once(&mut self, span: Span) {
        let file = self.sources.file(span.file);
        let path =
            if file.is_built_in { file.path.clone() } else { self.files.identity(&file.path) };
        self.state.read_once.insert(path);
    }

    pub(super) fn close_file(&mut self) -> Fallible<()> {
        let outer = self.state.open_files.pop().map_or(0, |file| file.outer_conditionals);
        match self.state.conditionals[outer..].last() {
            Some(open) => {
                let title = "this conditional has no `#endif`";
                Err(Diagnostic::new(codes::UNCLOSED, open.span, title).into())
            }
            None => Ok(()),
        }
    }
}

fn is_absent(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory)
}
