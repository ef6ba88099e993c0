//! From preprocessed tokens to the syntax tree.
//!
//! The file is cut into items by its brackets, and each goes through the LALRPOP grammar. After a
//! syntax error the item's tokens are mended and it is parsed again, so one run finds many errors.

#![expect(
    clippy::boxed_local,
    clippy::vec_box,
    reason = "every slot of the parser's stack is as large as its largest value"
)]

mod actions;
mod annotation;
mod classify;
mod declarator;
mod depth;
mod explain;
mod feed;
mod hint;
mod items;
mod recover;
mod scope;
mod specifiers;
mod template;
pub mod terminal;
#[cfg(test)]
mod tests;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/parse/grammar.rs"
);

use std::borrow::Cow;

use lalrpop_util::ParseError;

use crate::diagnostics::{Diagnostic, Diagnostics, Severity, codes};
use crate::lex::{Kind, Token};
use crate::limits::{MAX_DIAGNOSTICS, MAX_TOKENS};
use crate::options::Options;
use crate::preprocess::Preprocessed;
use crate::source::Span;
use crate::syntax::{Item, Unit};
use actions::Context;
use explain::Failure;
use feed::Feed;
use items::{Piece, Pieces};
use recover::Repair;
use scope::Meaning;

/// A file's tree, and what syntax errors took from it.
#[derive(Default)]
pub struct Parsed {
    pub unit: Unit,
    /// The functions that lost statements.
    pub incomplete_functions: Vec<Span>,
    /// Whether a whole declaration or function is lost.
    pub lacks_items: bool,
}

/// Parses one file.
pub fn parse(input: &Preprocessed, options: &Options, diagnostics: &mut Diagnostics) -> Parsed {
    let context = Context::new(&input.symbols);
    let mut parser = Parser { context: &context, parsed: Parsed::default(), tokens_reread: 0 };
    let (mut errors, mut is_adrift) = (0, false);
    let tokens = annotation::normalize(&input.tokens, &input.symbols);
    parser.parsed.unit.imports.clone_from(&input.imports);
    for name in input.imports.iter().flat_map(|module| module.types()) {
        context.scopes.borrow_mut().declare(name, Meaning::Typedef);
    }
    context.yield_type_names(&tokens);
    Pieces::new(&tokens, &input.symbols).for_each(|piece| context.foresee_template(piece.tokens));
    for piece in Pieces::new(&tokens, &input.symbols) {
        // Some of them are repeats or are held back, but this is well past what is shown.
        if errors > 10 * MAX_DIAGNOSTICS {
            parser.parsed.lacks_items = true;
            break;
        }
        let span = piece.tokens[0].span.to(piece.tokens[piece.tokens.len() - 1].span);
        if parser.is_kernel(&piece) {
            parser.parsed.unit.kernel_spans.push(span);
        } else if options.kernels_only {
            let known = parser.parsed.unit.items.len();
            parser.parse_without_body(&piece);
            let Unit { items, kernel_spans, .. } = &mut parser.parsed.unit;
            kernel_spans
                .extend(matches!(items.get(known), Some(Item::Instance(_))).then_some(span));
            continue;
        }
        let mut found = Vec::new();
        let is_read = parser.read(&piece, &mut found);
        errors += found.iter().filter(|each| each.severity == Severity::Error).count();
        // After a stray `}`, the rest of a function's statements seem to stand at file scope.
        let is_indented =
            !piece.tokens[0].is_at_margin() || piece.tokens[0].kind == Kind::CloseBrace;
        if !(is_adrift && is_indented) {
            found.into_iter().for_each(|diagnostic| diagnostics.report(diagnostic));
        }
        is_adrift = !is_read || (is_adrift && is_indented);
        parser.parsed.lacks_items |= !is_read;
    }
    parser.parsed
}

struct Parser<'a> {
    context: &'a Context<'a>,
    parsed: Parsed,
    tokens_reread: usize,
}

/// How one attempt at an item failed.
struct FailedAttempt {
    /// None if an earlier repair is to blame.
    diagnostic: Option<Box<Diagnostic>>,
    repair: Option<Repair>,
}

impl Parser<'_> {
    fn is_kernel(&self, piece: &Piece) -> bool {
        self.context.begins_kernel(piece.tokens)
    }

    /// Reads host code under `--kernels-only`: without its body, and only if nothing is amiss.
    fn parse_without_body(&mut self, piece: &Piece) {
        let mut tokens = Cow::from(piece.tokens);
        if let Some(open) = piece.body_at {
            let close = Token { kind: Kind::CloseBrace, ..piece.tokens[piece.tokens.len() - 1] };
            tokens = [&piece.tokens[..=open], &[close]].concat().into();
        }
        let mark = self.context.scopes.borrow().mark();
        let mut found = Vec::new();
        match self.attempt(&tokens, piece.old_style_at, &mut found) {
            Ok(items)
                if !self.context.guessed_a_type.get()
                    && found.iter().all(|each| each.severity != Severity::Error) =>
            {
                self.keep(items);
            }
            _ => self.context.scopes.borrow_mut().return_to(mark),
        }
    }

    /// Parses `piece`, mending it as often as it takes. False if it is lost.
    fn read(&mut self, piece: &Piece, found: &mut Vec<Diagnostic>) -> bool {
        let mut tokens = Cow::from(piece.tokens);
        let mut has_lost_code = false;
        for _ in 0..MAX_DIAGNOSTICS {
            let FailedAttempt { diagnostic, repair } =
                match self.attempt(&tokens, piece.old_style_at, found) {
                    Ok(items) => {
                        let whole = tokens[0].span.to(tokens[tokens.len() - 1].span);
                        self.parsed.incomplete_functions.extend(has_lost_code.then_some(whole));
                        let is_whole = piece.body_at.is_none() || !items.is_empty();
                        self.keep(items);
                        return is_whole;
                    }
                    Err(failed) => failed,
                };
            // An unclosed string may have swallowed the brace, and several braces are one fault.
            let is_explained = repair.as_ref().is_some_and(Repair::closes_brace)
                && found.iter().any(|earlier| earlier.code == codes::syntax::UNCLOSED);
            found.extend(diagnostic.filter(|_| !is_explained).map(|boxed| *boxed));
            self.tokens_reread += tokens.len();
            let Some(repair) = repair.filter(|_| self.tokens_reread <= MAX_TOKENS) else { break };
            has_lost_code |= repair.loses_code();
            repair.apply(tokens.to_mut());
        }
        false
    }

    fn keep(&mut self, items: Vec<Item>) {
        for item in &items {
            if let Item::Function(function) = item {
                let name = function.declarator.name.as_ref();
                let has_templates = !function.template.is_empty()
                    || name.is_some_and(|it| {
                        self.context.meaning(&it.name) == Some(Meaning::Template)
                    });
                self.context.bind(
                    &function.declarator.name,
                    if has_templates { Meaning::Template } else { Meaning::Value },
                );
            }
        }
        self.parsed.unit.items.extend(items);
    }

    /// Runs the grammar once. A failed attempt declares nothing.
    fn attempt(
        &self,
        tokens: &[Token],
        old_style_at: Option<usize>,
        found: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Item>, FailedAttempt> {
        let context: &Context = self.context;
        let mark = context.scopes.borrow().mark();
        context.guessed_a_type.set(false);
        let mut feed = Feed::new(context, tokens, old_style_at);
        let without_repair =
            |diagnostic| FailedAttempt { diagnostic: Some(diagnostic), repair: None };
        let result = match grammar::ItemsParser::new().parse(context, &mut feed) {
            Ok(items) => {
                items.iter().try_for_each(depth::check).map(|()| items).map_err(without_repair)
            }
            Err(
                ParseError::UnrecognizedToken { expected, .. }
                | ParseError::UnrecognizedEof { expected, .. },
            ) => {
                let failure = Failure { feed: &feed, expected: &expected };
                let diagnostic = (!failure.follows_repair()).then(|| failure.diagnostic().into());
                Err(FailedAttempt { diagnostic, repair: Repair::choose(&failure) })
            }
            // The feed's only error; the grammar itself gives none of the remaining kinds.
            Err(_) => Err(without_repair(depth::too_deep(tokens[feed.current].span).into())),
        };
        found.extend(context.diagnostics.take().into_vec());
        // The parameters of a template end with it.
        if result.is_err()
            || context.text(&tokens[0]) == "template" && context.begins_kernel(tokens)
        {
            context.scopes.borrow_mut().return_to(mark);
        }
        result
    }
}

/// Preprocesses and parses `text` as the file `test.br`.
#[cfg(test)]
pub fn parse_text(text: &str) -> (Unit, crate::source::Sources, Diagnostics) {
    let (mut sources, mut diagnostics) = Default::default();
    let (path, options) = ("test.br".as_ref(), Options::default());
    let input = crate::preprocess::preprocess(
        path,
        text.as_bytes(),
        &[],
        &options,
        &mut sources,
        &mut diagnostics,
    );
    let parsed = input.map(|input| parse(&input, &options, &mut diagnostics)).unwrap_or_default();
    (parsed.unit, sources, diagnostics)
}
