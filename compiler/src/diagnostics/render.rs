//! Shows diagnostics as text, with the source that they point at.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::{Buffer, ColorSpec, WriteColor};
use codespan_reporting::term::{self, Config, Styles, StylesWriter};

use super::{Diagnostic, Label, Severity};
use crate::limits::MAX_DIAGNOSTICS;
use crate::source::{FileId, Sources, Span, readable};

/// The diagnostics that have been shown. A header has the same faults in each file that includes it.
#[derive(Default)]
pub struct Shown(std::collections::HashSet<(std::path::PathBuf, std::ops::Range<usize>, String)>);

impl Shown {
    /// Whether a diagnostic is unlike all before it.
    pub fn is_new(&mut self, diagnostic: &Diagnostic, sources: &Sources) -> bool {
        let span = diagnostic.primary.span;
        let path = &sources.file(span.file).path;
        self.0.insert((
            std::fs::canonicalize(path).unwrap_or(path.clone()),
            span.range(),
            diagnostic.title.clone(),
        ))
    }
}

/// Of a line longer than this, only the part around a label is shown.
const MAX_LINE_BYTES: usize = 400;

/// How many steps of a chain of macros or of `#include` are shown.
const MAX_STEPS: usize = 6;

/// The diagnostics to show, errors before any warning is given room, and a line on the rest.
pub fn select(diagnostics: &[Diagnostic]) -> (Vec<&Diagnostic>, Option<String>) {
    let errors = diagnostics.iter().filter(|each| each.severity == Severity::Error).count();
    let mut room = [MAX_DIAGNOSTICS.saturating_sub(errors), MAX_DIAGNOSTICS];
    let fits = |each: &&Diagnostic| {
        let room = &mut room[usize::from(each.severity == Severity::Error)];
        room.checked_sub(1).map(|left| *room = left).is_some()
    };
    let shown: Vec<_> = diagnostics.iter().filter(fits).collect();
    let is_cut = shown.len() < diagnostics.len();
    (shown, is_cut.then(|| format!("only the first {MAX_DIAGNOSTICS} diagnostics are shown")))
}

/// The other places of `diagnostic` in the user's files, with the macros that led to the fault.
pub fn related(diagnostic: &Diagnostic, sources: &Sources) -> Vec<Label> {
    let macros = sources.expansions(diagnostic.primary.span).take(MAX_STEPS);
    let macros = macros.map(|step| Label {
        span: step.spelling,
        message: format!("in the macro `{}`", step.name),
    });
    let labels = diagnostic.secondary.iter().cloned().chain(macros);
    labels.filter(|label| !sources.is_built_in(label.span)).collect()
}

/// The notes of `diagnostic`, with the `#include` directives that led to the fault.
pub fn notes(diagnostic: &Diagnostic, sources: &Sources) -> Vec<String> {
    let mut includers: Vec<_> =
        sources.inclusions(diagnostic.primary.span).map(|span| sources.place(span)).collect();
    includers.dedup();
    let includers = includers.iter().take(MAX_STEPS);
    let includers =
        includers.map(|place| format!("included from {}:{}", place.path.display(), place.line));
    diagnostic.notes.iter().cloned().chain(includers).collect()
}

/// `diagnostic` as it appears in a terminal.
pub fn text(diagnostic: &Diagnostic, sources: &Sources, has_color: bool) -> String {
    let excerpts = Excerpts(sources);
    let others = related(diagnostic, sources);
    let others =
        others.iter().filter_map(|label| excerpts.label(codespan::LabelStyle::Secondary, label));
    let labels = excerpts
        .label(codespan::LabelStyle::Primary, &diagnostic.primary)
        .into_iter()
        .chain(others);
    let notes = notes(diagnostic, sources).into_iter().map(|note| format!("note: {note}"));
    let hint = diagnostic.hint.iter().map(|hint| format!("hint: {hint}"));
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
    };
    let whole = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code.id)
        .with_message(&diagnostic.title)
        .with_labels_iter(labels)
        .with_notes_iter(notes.chain(hint));

    let mut output = Printable(if has_color { Buffer::ansi() } else { Buffer::no_color() });
    let styles = Styles::default();
    let mut writer = StylesWriter::new(&mut output, &styles);
    match term::emit_to_write_style(&mut writer, &Config::default(), &excerpts, &whole) {
        Ok(()) => String::from_utf8_lossy(output.0.as_slice()).into_owned(),
        Err(_) => {
            format!("{}[{}]: {}\n", diagnostic.severity, diagnostic.code.id, diagnostic.title)
        }
    }
}

/// Keeps the control characters of a user's file from reaching the terminal.
struct Printable(Buffer);

impl Write for Printable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = readable(&String::from_utf8_lossy(bytes));
        self.0.write_all(text.replace(|c: char| c.is_control() && c != '\n', "").as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl WriteColor for Printable {
    fn supports_color(&self) -> bool {
        self.0.supports_color()
    }

    fn set_color(&mut self, color: &ColorSpec) -> io::Result<()> {
        self.0.set_color(color)
    }

    fn reset(&mut self) -> io::Result<()> {
        self.0.reset()
    }
}

/// A file, or the part of a long line that is worth showing.
#[derive(Clone, Copy, PartialEq)]
struct Excerpt<'a> {
    file: FileId,
    name: &'a Path,
    start: usize,
    end: usize,
}

struct Excerpts<'a>(&'a Sources);

impl<'a> Excerpts<'a> {
    /// Nothing for a file that could not be read.
    fn label(
        &self,
        style: codespan::LabelStyle,
        label: &Label,
    ) -> Option<codespan::Label<Excerpt<'a>>> {
        let span = label.span;
        let text = &self.0.file(span.file).text;
        let content = Some(text.as_str()).filter(|content| !content.is_empty())?;
        let lines = text.line_index(span.start)..=text.line_index(span.end);
        let (mut start, mut end) = (0, content.len());
        if lines
            .clone()
            .filter_map(|line| text.line_range(line))
            .any(|line| line.len() > MAX_LINE_BYTES)
        {
            let (line, at) = (text.line_range(*lines.start())?, span.start as usize);
            start = content.floor_char_boundary(at.saturating_sub(40).max(line.start));
            end = content.floor_char_boundary((at + 60).min(line.end));
        }
        let excerpt = Excerpt { file: span.file, name: self.0.place(span).path, start, end };
        let range = span.start as usize - start..(span.end as usize).min(end) - start;
        Some(codespan::Label::new(style, excerpt, range).with_message(&label.message))
    }

    fn place(&self, excerpt: Excerpt, offset: usize) -> crate::source::Place<'a> {
        let at = excerpt.start + offset;
        self.0.place(Span::new(excerpt.file, at..at))
    }
}

/// Offsets count from the excerpt's start, and lines from the file's.
impl<'a> Files<'a> for Excerpts<'a> {
    type FileId = Excerpt<'a>;
    type Name = std::path::Display<'a>;
    type Source = &'a str;

    fn name(&'a self, excerpt: Excerpt<'a>) -> Result<Self::Name, Error> {
        Ok(excerpt.name.display())
    }

    fn source(&'a self, excerpt: Excerpt<'a>) -> Result<&'a str, Error> {
        Ok(&self.0.file(excerpt.file).text.as_str()[excerpt.start..excerpt.end])
    }

    fn line_index(&'a self, excerpt: Excerpt<'a>, offset: usize) -> Result<usize, Error> {
        Ok(self.0.file(excerpt.file).text.line_index((excerpt.start + offset) as u32))
    }

    fn line_number(&'a self, excerpt: Excerpt<'a>, line: usize) -> Result<usize, Error> {
        // `#line 0` is allowed, but codespan takes the logarithm of this.
        Ok(self.place(excerpt, self.line_range(excerpt, line)?.start).line.max(1))
    }

    fn column_number(
        &'a self,
        excerpt: Excerpt<'a>,
        _line: usize,
        offset: usize,
    ) -> Result<usize, Error> {
        Ok(self.place(excerpt, offset).column)
    }

    fn line_range(&'a self, excerpt: Excerpt<'a>, line: usize) -> Result<Range<usize>, Error> {
        let line =
            self.0.file(excerpt.file).text.line_range(line).unwrap_or(excerpt.end..excerpt.end);
        let inside = |offset: usize| offset.clamp(excerpt.start, excerpt.end) - excerpt.start;
        Ok(inside(line.start)..inside(line.end))
    }
}
