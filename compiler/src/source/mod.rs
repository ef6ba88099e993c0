//! Source files, and places in them.

mod decode;
mod files;
mod span;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use decode::{decode, raw_byte, readable};
pub use files::{Disk, Files, too_large};
pub use span::{ExpansionId, FileId, Span};

/// The text of a file, with every line ending turned into `\n`.
#[derive(Debug)]
pub struct Text {
    content: String,
    line_starts: Vec<u32>,
    /// The offset of each byte that does not start a character.
    continuations: Vec<u32>,
}

impl Text {
    /// Indexes the lines of `content`.
    pub fn new(content: String) -> Self {
        let later_lines = content.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_lines).collect();
        let offsets = if content.is_ascii() { 0..0 } else { 0..content.len() as u32 };
        let continuations = offsets.filter(|&at| !content.is_char_boundary(at as usize)).collect();
        Self { content, line_starts, continuations }
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The line, counted from 0, that holds the byte at `offset`.
    pub fn line_index(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// How many characters come before the byte at `offset`.
    fn characters_before(&self, offset: u32) -> usize {
        offset as usize - self.continuations.partition_point(|&at| at < offset)
    }

    /// The bytes of a line, counted from 0, with its newline.
    pub fn line_range(&self, index: usize) -> Option<std::ops::Range<usize>> {
        let start = *self.line_starts.get(index)? as usize;
        let end = self.line_starts.get(index + 1).map_or(self.content.len(), |&end| end as usize);
        Some(start..end)
    }
}

/// One reading of a file: a header that is included twice is two of these.
#[derive(Debug)]
pub struct File {
    /// The path as the user gave it, or as `#include` found it.
    pub path: PathBuf,
    /// What the file holds.
    pub text: Arc<Text>,
    /// The `#include` that brought it in.
    pub included_from: Option<Span>,
    /// Whether the text is the compiler's own: a standard header, or the `-D` options.
    pub is_built_in: bool,
    /// The `#line` directives met so far, in order.
    pub line_marks: Vec<LineMark>,
}

/// A `#line` directive.
#[derive(Debug)]
pub struct LineMark {
    /// The first line that it renumbers, counted from 0.
    pub from_index: usize,
    /// The number of that line.
    pub line: usize,
    /// The name of the file from there on.
    pub path: PathBuf,
}

/// How a piece of a macro's body came to stand at the macro's use.
#[derive(Debug)]
pub struct Expansion {
    /// The macro.
    pub name: Arc<str>,
    /// Where the piece is written, inside the `#define`.
    pub spelling: Span,
    /// The expansion that produced the macro's name, if the user did not write it.
    pub parent: Option<ExpansionId>,
}

/// A position as people name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// The file's name, after `#line`.
    pub path: &'a Path,
    /// Counted from 1, after `#line`.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
}

/// Every file that a compilation has read, and every macro that it has expanded.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<File>,
    expansions: Vec<Expansion>,
}

impl Sources {
    /// Records a file.
    pub fn add(&mut self, file: File) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32 - 1)
    }

    /// Records a step of macro expansion.
    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        self.expansions.push(expansion);
        ExpansionId::from_index(self.expansions.len() - 1)
    }

    /// Records a `#line` directive.
    pub fn mark_line(&mut self, file: FileId, mark: LineMark) {
        self.files[file.0 as usize].line_marks.push(mark);
    }

    /// One file.
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.0 as usize]
    }

    /// Every file, in the order of reading.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter().enumerate().map(|(index, file)| (FileId(index as u32), file))
    }

    /// The text under `span`.
    pub fn snippet(&self, span: Span) -> &str {
        self.file(span.file).text.as_str().get(span.range()).unwrap_or_default()
    }

    /// Whether `span` lies in a built-in header.
    pub fn is_built_in(&self, span: Span) -> bool {
        self.file(span.file).is_built_in
    }

    /// Where `span` starts.
    pub fn place(&self, span: Span) -> Place<'_> {
        let file = self.file(span.file);
        let index = file.text.line_index(span.start);
        let line_start = file.text.characters_before(file.text.line_starts[index]);
        let column = file.text.characters_before(span.start) - line_start + 1;
        let marks = file.line_marks.partition_point(|mark| mark.from_index <= index);
        match file.line_marks[..marks].last() {
            Some(mark) => {
                Place { path: &mark.path, line: mark.line + (index - mark.from_index), column }
            }
            None => Place { path: &file.path, line: index + 1, column },
        }
    }

    /// The macros that produced `span`, innermost first.
    pub fn expansions(&self, span: Span) -> impl Iterator<Item = &Expansion> {
        let lookup = |id: ExpansionId| &self.expansions[id.index()];
        std::iter::successors(span.expansion.map(lookup), move |step| step.parent.map(lookup))
    }

    /// The `#include` directives that led to `span`, innermost first.
    pub fn inclusions(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |span: &Span| self.file(span.file).included_from;
        std::iter::successors(includer(&span), includer)
    }
}
