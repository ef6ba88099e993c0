//! Copies the text of a `.br` file for a C++ compiler, line for line, with its directives.
//!
//! An included file that has kernels or streams is copied in too, since that compiler could not read it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::kernels::{Family, Style};
use super::{Cpp, include_line, streams, string_literal};
use crate::lex::{Kind, Symbols, Token, lex};
use crate::library::Module;
use crate::source::{FileId, Span};
use crate::syntax::Item;

#[derive(Default)]
pub struct HostText {
    pub text: String,
    /// The element types that streams are declared with.
    pub elements: Vec<String>,
    /// The files that were copied.
    pub files: BTreeSet<FileId>,
}

/// The end and the new text of each part of a file that is replaced, by its start.
type Edits = BTreeMap<u32, (u32, String)>;

struct Copier<'a> {
    cpp: &'a Cpp<'a>,
    style: Style,
    symbols: Symbols,
    result: HostText,
}

impl Cpp<'_> {
    pub(super) fn host_text(&self, style: Style) -> HostText {
        let mut copier =
            Copier { cpp: self, style, symbols: Symbols::default(), result: HostText::default() };
        let text = copier.copy(self.main_file()).unwrap_or_default();
        HostText { text, ..copier.result }
    }

    /// The kernel's text at which a family is declared: the first, unless a later one adds an overload.
    fn place_of(&self, family: &Family) -> Option<Span> {
        let declarators = self.unit.items.iter().flat_map(|item| match item {
            Item::Function(function) => vec![&function.declarator],
            Item::Declaration(declaration) => {
                declaration.declarators.iter().map(|it| &it.declarator).collect()
            }
            Item::Instance(_) => Vec::new(),
        });
        let names =
            declarators.filter_map(|it| it.name.as_ref()).filter(|it| it.name == family.name);
        let mut places = names
            .filter_map(|name| self.unit.kernel_spans.iter().find(|it| it.contains(name.span)));
        if family.kernels.len() == 1 { places.next() } else { places.next_back() }.copied()
    }

    /// The directive that goes on from `offset` of a file.
    fn line_mark(&self, file: FileId, offset: u32) -> String {
        let place = self.sources.place(Span::new(file, offset as usize..offset as usize));
        format!(
            "#line {} {}\n",
            place.line,
            string_literal(place.path.as_os_str().as_encoded_bytes())
        )
    }
}

impl Copier<'_> {
    /// It gives nothing for an included file that is C++ as it stands.
    fn copy(&mut self, file: FileId) -> Option<String> {
        let text = self.cpp.sources.file(file).text.as_str();
        let mut tokens = lex(text, file, &mut self.symbols).unwrap_or_default();
        drop_raw_strings(&mut tokens, text);
        let (directives, code): (Vec<_>, Vec<_>) = tokens
            .chunk_by(|_, next| !next.starts_line)
            .partition(|line| line[0].kind == Kind::Hash);
        let mut edits = Edits::new();
        let host = self.replace_kernels(file, code.concat(), &mut edits);
        self.respell_streams(&host, &mut edits);
        let includes: Vec<_> =
            directives.iter().filter(|line| self.word(line, 1) == "include").collect();
        for line in
            directives.iter().filter(|line| self.word(line, 1) == "define").collect::<Vec<_>>()
        {
            self.respell_streams(line.get(3..).unwrap_or_default(), &mut edits);
        }
        includes.iter().for_each(|line| self.copy_included(line, &mut edits));
        if edits.is_empty() && file != self.cpp.main_file() {
            return None;
        }
        includes.iter().for_each(|line| self.keep_findable(line, &mut edits));
        let once = directives
            .iter()
            .filter(|line| [1, 2].map(|at| self.word(line, at)) == ["pragma", "once"]);
        let once = once.filter(|_| file != self.cpp.main_file()).map(|line| whole(line));
        edits.extend(once.map(|span| (span.start, (span.end, String::new()))));
        self.result.files.insert(file);
        Some(self.cpp.line_mark(file, 0) + &edited(text, &edits) + "\n\n")
    }

    fn word(&self, line: &[Token], at: usize) -> &str {
        line.get(at).map_or("", |token| &self.symbols[token.text])
    }

    /// Gives the tokens that are left.
    fn replace_kernels(&mut self, file: FileId, code: Vec<Token>, edits: &mut Edits) -> Vec<Token> {
        let spans: BTreeMap<_, _> = self
            .cpp
            .unit
            .kernel_spans
            .iter()
            .filter(|it| it.file == file)
            .map(|it| (it.start, it.end))
            .collect();
        let is_in_kernel = |token: &Token| {
            spans
                .range(..=token.span.start)
                .next_back()
                .is_some_and(|(_, &end)| token.span.end <= end)
        };
        let (in_kernels, host): (Vec<_>, Vec<_>) = code.into_iter().partition(is_in_kernel);
        edits.extend(in_kernels.iter().map(|it| (it.span.start, (it.span.end, String::new()))));
        let words: Vec<_> = host.iter().map(|it| &self.symbols[it.text]).collect();
        let mut declarations = BTreeMap::<u32, String>::new();
        for family in &self.cpp.families {
            let Some(place) = self.cpp.place_of(family).filter(|it| it.file == file) else {
                continue;
            };
            let style =
                if self.style == Style::Object { family.style_beside(&words) } else { self.style };
            *declarations.entry(place.end).or_default() += &self.cpp.declaration(family, style);
        }
        for (end, text) in declarations {
            let last = edits.range_mut(..end).next_back().into_iter();
            last.for_each(|(_, edit)| {
                edit.1 = format!("\n{text}{}", self.cpp.line_mark(file, end))
            });
        }
        host
    }

    fn respell_streams(&mut self, tokens: &[Token], edits: &mut Edits) {
        let found = streams::respell(tokens, &self.symbols);
        edits.extend(
            found
                .edits
                .into_iter()
                .map(|(at, text)| (tokens[at].span.start, (tokens[at].span.end, text))),
        );
        self.result.elements.extend(found.elements);
    }

    /// The file of the user's that an `#include` brought in.
    fn included_by(&self, line: &[Token]) -> Option<FileId> {
        let mut files = self.cpp.sources.files().filter(|(_, it)| !it.is_built_in);
        files
            .find(|(_, it)| it.included_from.is_some_and(|at| whole(line).contains(at)))
            .map(|(id, _)| id)
    }

    fn header_name(&self, line: &[Token]) -> String {
        let name: String = (2..line.len()).map(|at| self.word(line, at)).collect();
        name.trim_matches(['"', '<', '>']).replace('\\', "/")
    }

    fn copy_included(&mut self, line: &[Token], edits: &mut Edits) {
        let (name, span) = (self.header_name(line), whole(line));
        // After `#pragma once`, a second `#include` brings nothing in.
        let is_copied = |id: &FileId| self.cpp.sources.file(*id).path.ends_with(&name);
        let text = match self.included_by(line) {
            Some(file) => self.copy(file),
            None => (Module::of_header(&name).is_some() || self.result.files.iter().any(is_copied))
                .then(String::new),
        };
        edits.extend(
            text.map(|text| {
                (span.start, (span.end, text + &self.cpp.line_mark(span.file, span.end)))
            }),
        );
    }

    /// The copy lies in another folder, and beside a generated header that may have the same name.
    fn keep_findable(&self, line: &[Token], edits: &mut Edits) {
        let (name, span) = (self.header_name(line), whole(line));
        let is_shadowed = Path::new(&name).file_stem() == self.cpp.path.file_stem();
        let file =
            self.included_by(line).filter(|_| is_shadowed || span.file != self.cpp.main_file());
        let text = match file {
            Some(file) => include_line(&self.cpp.sources.file(file).path),
            // Programs written on Windows separate folders either way.
            None => self
                .cpp
                .sources
                .snippet(span)
                .contains('\\')
                .then(|| format!("#include \"{name}\"")),
        };
        if let Some(text) = text {
            edits.entry(span.start).or_insert((span.end, text));
        }
    }
}

fn whole(line: &[Token]) -> Span {
    line[0].span.to(line[line.len() - 1].span)
}

/// The lexer does not know C++'s `R"x(...)x"`, and would take what is in one for code.
fn drop_raw_strings(tokens: &mut Vec<Token>, text: &str) {
    let mut resumes_at = 0;
    tokens.retain(|token| {
        let range = token.span.range();
        let is_prefix = ["R", "LR", "uR", "UR", "u8R"].contains(&&text[range.clone()])
            && range.start >= resumes_at;
        if let Some((mark, rest)) = text[range.end..]
            .strip_prefix('"')
            .filter(|_| is_prefix)
            .and_then(|it| it.split_once('('))
        {
            let end = format!("){mark}\"");
            resumes_at = rest.find(&end).map_or(0, |at| text.len() - rest.len() + at + end.len());
        }
        range.start >= resumes_at
    });
}

fn edited(text: &str, edits: &Edits) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (&start, (end, replacement)) in edits {
        result += &text[copied..start as usize];
        result += replacement;
        copied = *end as usize;
    }
    result + &text[copied..]
}
