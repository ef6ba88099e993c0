//! Everything that goes to standard error, for people or as lines of JSON.

use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use clap::ColorChoice;
use serde_json::{Value, json};

use super::arguments::{MessageFormat, SourceOptions};
use super::{Failure, Result};
use crate::diagnostics::{Diagnostic, Label, render};
use crate::pipeline::Analysis;
use crate::source::{Sources, Span};

pub struct Reporter {
    is_json: bool,
    has_color: bool,
    shown: Mutex<render::Shown>,
}

impl Reporter {
    pub fn new(common: &SourceOptions) -> Self {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let has_color = match common.color {
            ColorChoice::Auto => std::io::stderr().is_terminal() && !is_refused,
            choice => choice == ColorChoice::Always,
        };
        Self {
            is_json: common.message_format == MessageFormat::Json,
            has_color,
            shown: Mutex::default(),
        }
    }

    /// Whether a progress bar can be drawn and redrawn.
    pub fn is_interactive(&self) -> bool {
        !self.is_json && std::io::stderr().is_terminal()
    }

    /// Shows the diagnostics of `analysis`, and fails if any is an error.
    pub fn diagnostics(&self, analysis: &Analysis) -> Result {
        let is_new = |it: &&Diagnostic| {
            self.shown.lock().unwrap_or_else(PoisonError::into_inner).is_new(it, &analysis.sources)
        };
        let fresh: Vec<_> = analysis.diagnostics.iter().filter(is_new).cloned().collect();
        let (shown, rest) = render::select(&fresh);
        let show = |diagnostic| match self.is_json {
            true => format!("{}\n", to_json(diagnostic, &analysis.sources)),
            false => render::text(diagnostic, &analysis.sources, self.has_color),
        };
        write(&shown.into_iter().map(show).collect::<String>());
        if let Some(rest) = rest {
            self.note(&rest);
        }
        if analysis.program.is_some() { Ok(()) } else { Err(Failure::Reported) }
    }

    pub fn failure(&self, failure: &Failure) {
        if let Failure::Error(message) | Failure::Usage(message) = failure {
            self.message("error", message);
        }
    }

    pub fn note(&self, message: &str) {
        self.message("note", message);
    }

    /// Something with no place in the source.
    fn message(&self, severity: &str, message: &str) {
        let rendered = format!("{severity}: {message}\n");
        match self.is_json {
            true => write(&format!(
                "{}\n",
                json!({ "severity": severity, "message": message, "rendered": rendered })
            )),
            false => write(&rendered),
        }
    }
}

/// If standard error is closed, there is nowhere left to say so.
fn write(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let place = |label: &Label| {
        let start = sources.place(label.span);
        let end = sources.place(Span { start: label.span.end, ..label.span });
        json!({
            "file": start.path.to_string_lossy(),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "label": label.message,
        })
    };
    let mut value = place(&diagnostic.primary);
    value["severity"] = diagnostic.severity.to_string().into();
    value["code"] = diagnostic.code.id.into();
    value["name"] = diagnostic.code.name().into();
    value["message"] = diagnostic.title.clone().into();
    value["related"] = render::related(diagnostic, sources).iter().map(place).collect();
    value["notes"] = render::notes(diagnostic, sources).into();
    value["hint"] = diagnostic.hint.clone().into();
    value["rendered"] = render::text(diagnostic, sources, false).into();
    value
}
