//! One checked file, in the protocol's terms: URIs, and columns that count UTF-16 units.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::index::Index;
use crate::diagnostics::{Diagnostic, Label, Severity, render};
use crate::options::Options;
use crate::pipeline::{Analysis, analyze};
use crate::source::{FileId, Files, Span, Text};

pub struct Document {
    uri: String,
    pub analysis: Analysis,
    pub index: Index,
}

impl Document {
    pub fn new(uri: &str, path: &Path, files: &dyn Files, options: &Options) -> Self {
        let analysis = analyze(&[path.to_owned()], files, options);
        Self { uri: uri.to_owned(), index: Index::new(&analysis), analysis }
    }

    /// The file itself, which is read before all others.
    pub fn file(&self) -> FileId {
        FileId::default()
    }

    pub fn text(&self) -> &Text {
        &self.analysis.sources.file(self.file()).text
    }

    /// The byte at `position`, or the nearest that there is.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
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

    pub fn range(&self, span: Span) -> Value {
        let text = &self.analysis.sources.file(span.file).text;
        let position = |offset: u32| {
            let line = text.line_index(offset);
            let before = text
                .line_range(line)
                .and_then(|range| text.as_str().get(range.start..offset as usize));
            json!({ "line": line, "character": before.unwrap_or_default().encode_utf16().count() })
        };
        json!({ "start": position(span.start), "end": position(span.end) })
    }

    /// Nothing for a place in a built-in header, which no editor can open.
    pub fn location(&self, span: Span) -> Option<Value> {
        let file = Some(self.analysis.sources.file(span.file)).filter(|file| !file.is_built_in)?;
        let uri = if span.file == self.file() { self.uri.clone() } else { uri_of(&file.path) };
        Some(json!({ "uri": uri, "range": self.range(span) }))
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        render::select(&self.analysis.diagnostics)
            .0
            .into_iter()
            .map(|each| self.diagnostic(each))
            .collect()
    }

    /// A fault in a header is shown at its `#include`.
    fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let (sources, span) = (&self.analysis.sources, diagnostic.primary.span);
        let here = std::iter::once(span)
            .chain(sources.inclusions(span))
            .find(|span| span.file == self.file());
        let mut related = render::related(diagnostic, sources);
        if span.file != self.file() {
            related.insert(0, Label { span, message: "the place in the included file".into() });
        }
        let related = related.iter().filter_map(|label| {
            Some(json!({ "location": self.location(label.span)?, "message": label.message }))
        });
        let lines =
            [&diagnostic.title, &diagnostic.primary.message].into_iter().chain(&diagnostic.notes);
        let lines = lines.filter(|line| !line.is_empty()).cloned();
        let lines: Vec<_> =
            lines.chain(diagnostic.hint.iter().map(|hint| format!("hint: {hint}"))).collect();
        json!({
            "range": self.range(here.unwrap_or_default()),
            "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
            "code": diagnostic.code.id,
            "source": "brcc-rs",
            "message": lines.join("\n"),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }
}

/// A buffer that is no file gets its URI as a name.
pub fn path_of(uri: &str) -> PathBuf {
    let path = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri);
    let path = percent_decode_str(path).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    PathBuf::from(&path[usize::from(has_drive)..])
}

fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b':')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}
