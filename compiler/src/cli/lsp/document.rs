//! One checked file, in the protocol's terms: URIs, and columns that count UTF-16 units.

use std::path::Path;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position, Range, Uri};

use super::index::Index;
use super::uri::uri_of;
use crate::diagnostics::{Diagnostic, Label, Severity, render};
use crate::options::Options;
use crate::pipeline::{Analysis, analyze};
use crate::source::{FileId, Files, Span, Text};

pub struct Document {
    uri: Uri,
    pub analysis: Analysis,
    pub index: Index,
}

impl Document {
    pub fn new(uri: &Uri, path: &Path, files: &dyn Files, options: &Options) -> Self {
        let analysis = analyze(&[path.to_owned()], files, options);
        Self { uri: uri.clone(), index: Index::new(&analysis), analysis }
    }

    /// The file itself, which is read before all others.
    pub fn file(&self) -> FileId {
        FileId::default()
    }

    pub fn text(&self) -> &Text {
        &self.analysis.sources.file(self.file()).text
    }

    /// The byte at `position`, or the nearest that there is.
    pub fn offset(&self, position: Position) -> usize {
        let (line, column) = (position.line as usize, position.character as usize);
        let text = self.text().as_str();
        let Some(range) = self.text().line_range(line) else { return text.len() };
        let mut units = 0;
        let line = text[range.clone()].trim_end_matches('\n');
        let found = line.find(|character: char| {
            units += character.len_utf16();
            units > column
        });
        range.start + found.unwrap_or(line.len())
    }

    pub fn range(&self, span: Span) -> Range {
        let text = &self.analysis.sources.file(span.file).text;
        let position = |offset: u32| {
            let line = text.line_index(offset);
            let before = text
                .line_range(line)
                .and_then(|range| text.as_str().get(range.start..offset as usize));
            let character = before.unwrap_or_default().encode_utf16().count();
            Position { line: line as u32, character: character as u32 }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    /// Nothing for a place in a built-in header, which no editor can open.
    pub fn location(&self, span: Span) -> Option<Location> {
        let file = Some(self.analysis.sources.file(span.file)).filter(|file| !file.is_built_in)?;
        let uri = if span.file == self.file() { self.uri.clone() } else { uri_of(&file.path)? };
        Some(Location { uri, range: self.range(span) })
    }

    pub fn diagnostics(&self) -> Vec<lsp_types::Diagnostic> {
        render::select(&self.analysis.diagnostics)
            .0
            .into_iter()
            .map(|each| self.diagnostic(each))
            .collect()
    }

    /// A fault in a header is shown at its `#include`.
    fn diagnostic(&self, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
        let (sources, span) = (&self.analysis.sources, diagnostic.primary.span);
        let here = std::iter::once(span)
            .chain(sources.inclusions(span))
            .find(|span| span.file == self.file());
        let is_error = diagnostic.severity == Severity::Error;
        let severity =
            if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
        lsp_types::Diagnostic {
            range: self.range(here.unwrap_or_default()),
            severity: Some(severity),
            code: Some(diagnostic.code.id.into()),
            source: Some("brcc-rs".into()),
            message: message(diagnostic).into(),
            related_information: Some(self.related_places(diagnostic)),
            ..Default::default()
        }
    }

    fn related_places(&self, diagnostic: &Diagnostic) -> Vec<DiagnosticRelatedInformation> {
        let span = diagnostic.primary.span;
        let mut labels = render::related(diagnostic, &self.analysis.sources);
        if span.file != self.file() {
            labels.insert(0, Label { span, message: "the place in the included file".into() });
        }
        let locate = |Label { span, message }| {
            Some(DiagnosticRelatedInformation { location: self.location(span)?, message })
        };
        labels.into_iter().filter_map(locate).collect()
    }
}

/// The title, label, notes and hint, each on a line of its own.
fn message(diagnostic: &Diagnostic) -> String {
    let lines =
        [&diagnostic.title, &diagnostic.primary.message].into_iter().chain(&diagnostic.notes);
    let hint = diagnostic.hint.iter().map(|hint| format!("hint: {hint}"));
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).cloned().chain(hint).collect();
    lines.join("\n")
}
