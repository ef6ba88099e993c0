//! The C99 preprocessor: from a file to the tokens that the parser reads.

mod condition;
mod definition;
mod directive;
mod expand;
mod include;
mod pragma;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::lex::{self, Kind, Symbol, Symbols, Token};
use crate::library::Module;
use crate::limits::MAX_TOKENS;
use crate::options::Options;
use crate::source::{Files, Sources, Span};
use definition::Macro;
use directive::Conditional;
use expand::Pending;
use include::{Lexed, OpenFile};

/// A file after preprocessing.
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    pub symbols: Symbols,
    /// Every `#define`, in order.
    pub macros: Vec<MacroSite>,
    /// The built-in modules whose headers it includes.
    pub imports: Vec<Module>,
}

/// Where a macro is defined.
#[derive(Clone, Copy, Debug)]
pub struct MacroSite {
    pub name: Span,
    /// From the name to the end of the body.
    pub whole: Span,
}

/// Preprocesses the file at `path`, which holds `bytes`.
///
/// Gives nothing after a fault that leaves the tokens meaningless, such as a missing header.
pub fn preprocess(
    path: &Path,
    bytes: &[u8],
    files: &dyn Files,
    options: &Options,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Preprocessed> {
    Preprocessor { files, options, sources, diagnostics, state: State::default() }
        .finish(path, bytes, false)
}

/// Preprocesses a built-in module, which no option reaches.
pub fn preprocess_module(
    module: Module,
    files: &dyn Files,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Preprocessed> {
    let (options, path) = (&Options::default(), format!("<{}>", module.header()));
    Preprocessor { files, options, sources, diagnostics, state: State::default() }.finish(
        path.as_ref(),
        module.source().as_bytes(),
        true,
    )
}

/// The error is one that ends preprocessing; others are reported on the way.
type Fallible<T> = Result<T, Box<Diagnostic>>;

struct Preprocessor<'a> {
    files: &'a dyn Files,
    options: &'a Options,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    state: State,
}

#[derive(Default)]
struct State {
    symbols: Symbols,
    /// The files being read, the innermost last.
    open_files: Vec<OpenFile>,
    lexed: FxHashMap<PathBuf, Rc<Lexed>>,
    /// The identities of the files that said `#pragma once`.
    read_once: FxHashSet<PathBuf>,
    inclusions: usize,
    included_bytes: usize,
    conditionals: Vec<Conditional>,
    macros: FxHashMap<Symbol, Rc<Macro>>,
    macro_sites: Vec<MacroSite>,
    /// What is to be read before the file goes on, the next token last.
    pending: Vec<Pending>,
    /// The macros whose replacement is being read.
    active: FxHashSet<Symbol>,
    argument_depth: usize,
    macro_work: usize,
    imports: Vec<Module>,
    packing: pragma::Packing,
}

impl Preprocessor<'_> {
    fn finish(mut self, path: &Path, bytes: &[u8], is_built_in: bool) -> Option<Preprocessed> {
        let tokens = self.open_main_file(path, bytes, is_built_in).and_then(|()| self.run());
        let tokens = tokens.map_err(|fatal| self.diagnostics.report(*fatal)).ok()?;
        let State { symbols, macro_sites: macros, imports, .. } = self.state;
        Some(Preprocessed { tokens, symbols, macros, imports })
    }

    fn run(&mut self) -> Fallible<Vec<Token>> {
        let mut tokens = Vec::new();
        while let Some(token) = self.next_expanded()? {
            if tokens.len() == MAX_TOKENS {
                return Err(lex::too_many_tokens(token.span).into());
            }
            if token.kind == Kind::Word && self.text(&token) == "_Pragma" {
                self.pragma_operator(token)?;
            } else {
                tokens.push(Token { packing: self.packing_at(token), ..token });
            }
        }
        Ok(tokens)
    }

    /// The next token of the open files that is neither part of a directive nor skipped.
    fn next_from_file(&mut self) -> Fallible<Option<Token>> {
        while let Some(file) = self.state.open_files.last_mut() {
            match file.next() {
                None => self.close_file()?,
                Some(token) if token.kind == Kind::Hash && token.starts_line => {
                    let line = file.rest_of_line();
                    self.directive(token, &line)?;
                }
                Some(_) if self.is_skipping() => {}
                Some(token) => return Ok(Some(token)),
            }
        }
        Ok(None)
    }

    fn text(&self, token: &Token) -> &str {
        &self.state.symbols[token.text]
    }

    /// `tokens` as text, with one space wherever they were apart.
    fn spell(&self, tokens: &[Token]) -> String {
        self.spell_with(tokens, |_, text| text.into())
    }

    fn spell_with(&self, tokens: &[Token], spelling: fn(Kind, &str) -> Cow<str>) -> String {
        let mut text = String::new();
        for token in tokens {
            if !text.is_empty() && (token.follows_space || token.starts_line) {
                text.push(' ');
            }
            text.push_str(&spelling(token.kind, self.text(token)));
        }
        text
    }

    /// A token with new content in the place of `original`.
    fn replace(&mut self, original: Token, kind: Kind, text: &str) -> Token {
        Token { kind, text: self.state.symbols.intern(text), is_spent: false, ..original }
    }
}
