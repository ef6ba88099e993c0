//! What the unit tests of several stages share.

use std::path::Path;

use crate::diagnostics::render;
use crate::options::Options;
use crate::pipeline::{analyze, on_large_stack};

/// The diagnostics of one source text.
pub struct Report {
    pub codes: Vec<&'static str>,
    /// As a terminal shows them.
    pub text: String,
    /// Their own words, without the source that they quote.
    pub advice: String,
}

impl Report {
    pub fn of(source: &str) -> Self {
        let report = || {
            let files = [("example.br", source)];
            let analysis = analyze(&["example.br".into()], &files, &Options::default());
            let mut report =
                Report { codes: Vec::new(), text: String::new(), advice: String::new() };
            for each in &analysis.diagnostics {
                report.codes.push(each.code.id);
                report.text += &render::text(each, &analysis.sources, false);
                let words = [&each.title, &each.primary.message].into_iter().chain(&each.notes);
                report.advice.extend(words.chain(&each.hint).map(|line| format!("{line}\n")));
            }
            report
        };
        on_large_stack(report).unwrap()
    }
}

/// The contents of each fence of this language in a Markdown text.
pub fn fenced<'t>(markdown: &'t str, language: &str) -> Vec<&'t str> {
    let fences = markdown.split("```").skip(1).step_by(2);
    fences.filter_map(|fence| fence.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Checks that a page of the manual has `text` from `start` up to `end`, or to its own end.
/// Under `INSTA_UPDATE=always` it is rewritten, as snapshots are.
pub fn keep_current(page: &str, start: &str, end: Option<&str>, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(page);
    let mut content = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let from = content.find(start).unwrap();
    let to = end.map_or(content.len(), |end| from + content[from..].find(end).unwrap());
    if content[from..to] != *text {
        let may_update = std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always");
        assert!(may_update, "docs/{page} is out of date: run the tests with INSTA_UPDATE=always");
        content.replace_range(from..to, text);
        std::fs::write(path, content).unwrap();
    }
}
