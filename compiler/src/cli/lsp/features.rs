//! The answers to an editor's questions: hover, definition, symbols and completion.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind, DocumentSymbol, Hover, Location};
use lsp_types::{MarkupContent, MarkupKind, Position, SymbolKind};

use super::document::Document;
use super::index::{Definition, Element, Kind};
use super::lookup::{path_before, swizzle_width, word_at};
use super::vocabulary::{self, Word};
use crate::source::{Span, readable};

/// A place in a document, and the word there.
pub struct Cursor<'a> {
    document: &'a Document,
    span: Span,
    word: &'a str,
    /// All the text before the word.
    before: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(document: &'a Document, position: Position) -> Self {
        let text = document.text().as_str();
        let range = word_at(text, document.offset(position));
        Self {
            document,
            span: Span::new(document.file(), range.clone()),
            word: &text[range.clone()],
            before: &text[..range.start],
        }
    }

    fn definition(&self) -> Option<&'a Definition> {
        let index = &self.document.index;
        let is_here = |each: &&Definition| each.name.span == self.span && each.is_complete;
        index.0.iter().find(is_here).or_else(|| match path_before(self.before) {
            Some(path) => match index.element_of(&path, self.span)? {
                Element::Record(record) => {
                    index.members(record).find(|each| each.name.name == self.word)
                }
                _ => None,
            },
            None => {
                let wants_tag = ["struct", "union", "enum"]
                    .iter()
                    .any(|word| self.before.trim_end().ends_with(word));
                index.find(self.word, self.span, wants_tag)
            }
        })
    }

    /// The language's own members of what `path` leads to.
    fn built_in_members(&self, path: &[&str]) -> Vec<Word> {
        let index = &self.document.index;
        let mut members = Vec::new();
        if let Some(Element::Lanes(lane, width)) = index.element_of(path, self.span) {
            let lanes = ["x", "y", "z", "w"].into_iter().take(width.into());
            members.extend(lanes.chain([self.word]).filter_map(|name| {
                let usage =
                    format!("{} {name}", vocabulary::type_name(lane, swizzle_width(name, width)?));
                Some(Word { name: name.into(), usage, doc: "", is_function: false })
            }));
        }
        match path {
            [name] if let Some(found) = index.find(name, self.span, false) => {
                let is_kernel = found.kind == Kind::Function && found.detail.contains("kernel");
                if is_kernel || found.kind == Kind::Stream {
                    members.extend(vocabulary::methods(is_kernel));
                }
            }
            _ => {}
        }
        members
    }
}

pub fn hover(cursor: &Cursor) -> Option<Hover> {
    let (code, doc) = match cursor.definition() {
        Some(found) => (readable(&found.detail), found.doc.as_deref().unwrap_or_default()),
        None => {
            let word = match path_before(cursor.before) {
                Some(path) => cursor
                    .built_in_members(&path)
                    .into_iter()
                    .find(|each| each.name == cursor.word)?,
                None => vocabulary::find(cursor.word)?,
            };
            (word.usage, word.doc)
        }
    };
    let text = format!("```brook\n{code}\n```\n\n{doc}");
    let contents = MarkupContent { kind: MarkupKind::Markdown, value: text.trim_end().into() };
    Some(Hover { contents: contents.into(), range: Some(cursor.document.range(cursor.span)) })
}

pub fn definition(cursor: &Cursor) -> Option<Location> {
    let mut files = cursor.document.analysis.sources.files();
    let included = files.find(|(_, file)| {
        file.included_from.is_some_and(|directive| directive.contains(cursor.span))
    });
    let header = included.map(|(id, _)| Span::new(id, 0..0));
    cursor.document.location(header.or_else(|| Some(cursor.definition()?.name.span))?)
}

fn protocol_kinds(kind: Kind) -> (SymbolKind, CompletionItemKind) {
    match kind {
        Kind::Macro => (SymbolKind::Constant, CompletionItemKind::Constant),
        Kind::Function => (SymbolKind::Function, CompletionItemKind::Function),
        Kind::Variable | Kind::Stream => (SymbolKind::Variable, CompletionItemKind::Variable),
        Kind::Member => (SymbolKind::Field, CompletionItemKind::Field),
        Kind::Typedef | Kind::Tag => (SymbolKind::Struct, CompletionItemKind::Struct),
        Kind::Enumerator => (SymbolKind::EnumMember, CompletionItemKind::EnumMember),
    }
}

pub fn symbols(cursor: &Cursor) -> Vec<DocumentSymbol> {
    let document = cursor.document;
    let is_listed =
        |each: &&Definition| each.owner.is_none() && each.name.span.file == document.file();
    let mut listed: Vec<_> = document.index.0.iter().filter(is_listed).collect();
    listed.sort_by_key(|each| each.name.span.start);
    listed.into_iter().map(|each| symbol(document, each)).collect()
}

#[expect(deprecated, reason = "the field `deprecated` has no default")]
fn symbol(document: &Document, definition: &Definition) -> DocumentSymbol {
    DocumentSymbol {
        name: definition.name.name.clone(),
        detail: definition.detail.lines().next().map(str::to_owned),
        kind: protocol_kinds(definition.kind).0,
        tags: None,
        deprecated: None,
        range: document.range(definition.whole),
        selection_range: document.range(definition.name.span),
        children: member_symbols(document, definition),
    }
}

/// The members that are written inside the definition of a struct or union.
fn member_symbols(document: &Document, definition: &Definition) -> Option<Vec<DocumentSymbol>> {
    let (Kind::Typedef | Kind::Tag, Element::Record(record)) =
        (definition.kind, &definition.element)
    else {
        return None;
    };
    let members = document.index.members(*record);
    let inside = members.filter(|member| definition.whole.contains(member.whole));
    Some(inside.map(|member| symbol(document, member)).collect())
}

pub fn completions(cursor: &Cursor) -> Vec<CompletionItem> {
    let index = &cursor.document.index;
    let path = path_before(cursor.before);
    let (defined, built_in): (Vec<_>, Vec<_>) = match &path {
        Some(path) => match index.element_of(path, cursor.span) {
            Some(Element::Record(record)) => {
                (index.members(record).collect(), cursor.built_in_members(path))
            }
            _ => (Vec::new(), cursor.built_in_members(path)),
        },
        None => (index.visible(cursor.span).rev().collect(), vocabulary::all().collect()),
    };
    let defined = defined.iter().filter(|each| each.name.span != cursor.span).map(|each| {
        let doc = each.doc.as_deref().unwrap_or_default();
        completion(&each.name.name, protocol_kinds(each.kind).1, &each.detail, doc)
    });
    let built_in = built_in.iter().map(|word| {
        let kind = match (word.is_function, &path) {
            (true, _) => CompletionItemKind::Function,
            (false, Some(_)) => CompletionItemKind::Field,
            (false, None) => CompletionItemKind::Keyword,
        };
        completion(&word.name, kind, &word.usage, word.doc)
    });
    let mut seen = HashSet::new();
    let items = defined.chain(built_in).filter(|item| !item.label.starts_with("__"));
    items.filter(|item| seen.insert(item.label.clone())).collect()
}

fn completion(name: &str, kind: CompletionItemKind, detail: &str, doc: &str) -> CompletionItem {
    CompletionItem {
        label: name.into(),
        kind: Some(kind),
        detail: Some(detail.into()),
        documentation: Some(doc.into()),
        ..Default::default()
    }
}
