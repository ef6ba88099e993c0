//! The answers to an editor's questions: hover, definition, symbols and completion.

use std::collections::HashSet;

use serde_json::{Value, json};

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
    pub fn new(document: &'a Document, position: &Value) -> Self {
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

pub fn hover(cursor: &Cursor) -> Option<Value> {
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
    Some(
        json!({ "contents": { "kind": "markdown", "value": text.trim_end() }, "range": cursor.document.range(cursor.span) }),
    )
}

pub fn definition(cursor: &Cursor) -> Option<Value> {
    let mut files = cursor.document.analysis.sources.files();
    let included = files.find(|(_, file)| {
        file.included_from.is_some_and(|directive| directive.contains(cursor.span))
    });
    let header = included.map(|(id, _)| Span::new(id, 0..0));
    cursor.document.location(header.or_else(|| Some(cursor.definition()?.name.span))?)
}

/// The protocol's `SymbolKind` and `CompletionItemKind` for `kind`.
fn protocol_kinds(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::Macro => (14, 21),
        Kind::Function => (12, 3),
        Kind::Variable | Kind::Stream => (13, 6),
        Kind::Member => (8, 5),
        Kind::Typedef | Kind::Tag => (23, 22),
        Kind::Enumerator => (22, 20),
    }
}

pub fn symbols(cursor: &Cursor) -> Option<Value> {
    let document = cursor.document;
    let symbol = |definition: &Definition| {
        json!({
            "name": definition.name.name,
            "detail": definition.detail.lines().next(),
            "kind": protocol_kinds(definition.kind).0,
            "range": document.range(definition.whole),
            "selectionRange": document.range(definition.name.span),
        })
    };
    let is_listed =
        |each: &&Definition| each.owner.is_none() && each.name.span.file == document.file();
    let mut listed: Vec<_> = document.index.0.iter().filter(is_listed).collect();
    listed.sort_by_key(|each| each.name.span.start);
    let with_members = |definition: &Definition| {
        let mut value = symbol(definition);
        if let (Kind::Typedef | Kind::Tag, Element::Record(record)) =
            (definition.kind, &definition.element)
        {
            let members = document
                .index
                .members(*record)
                .filter(|member| definition.whole.contains(member.whole));
            value["children"] = members.map(symbol).collect();
        }
        value
    };
    Some(listed.into_iter().map(with_members).collect())
}

pub fn completions(cursor: &Cursor) -> Option<Value> {
    const KEYWORD: u8 = 14;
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
        (
            each.name.name.as_str(),
            protocol_kinds(each.kind).1,
            each.detail.as_str(),
            each.doc.as_deref().unwrap_or_default(),
        )
    });
    let built_in = built_in.iter().map(|word| {
        let kind = match (word.is_function, &path) {
            (true, _) => protocol_kinds(Kind::Function).1,
            (false, Some(_)) => protocol_kinds(Kind::Member).1,
            (false, None) => KEYWORD,
        };
        (word.name.as_str(), kind, word.usage.as_str(), word.doc)
    });
    let mut seen = HashSet::new();
    let items =
        defined.chain(built_in).filter(|(name, ..)| !name.starts_with("__") && seen.insert(*name));
    Some(items.map(|(name, kind, detail, doc)| json!({ "label": name, "kind": kind, "detail": detail, "documentation": doc })).collect())
}
