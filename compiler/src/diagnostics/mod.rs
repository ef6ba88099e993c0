//! Errors and warnings: what every stage reports, and the list that collects them.

pub mod codes;
pub mod foreign;
pub mod render;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::source::Span;
pub use codes::Code;

/// Whether a diagnostic stops compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The program compiles, but may not mean what its author thinks.
    Warning,
    /// The program does not compile.
    Error,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// A place in the source, with a few words on its part in a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// What to see there; may be empty.
    pub message: String,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The kind of fault.
    pub code: &'static Code,
    /// The code's severity, unless the user denied a warning.
    pub severity: Severity,
    /// What is wrong, in one line of the user's terms.
    pub title: String,
    /// Where it is wrong.
    pub primary: Label,
    /// Other places that bear on it.
    pub secondary: Vec<Label>,
    /// Why it is wrong.
    pub notes: Vec<String>,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// A fault of kind `code` at `span`.
    pub fn new(code: &'static Code, span: Span, title: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity(),
            title: title.into(),
            primary: Label { span, message: String::new() },
            secondary: Vec::new(),
            notes: Vec::new(),
            hint: None,
        }
    }

    /// Says that the compiler went wrong on a sound program.
    pub(crate) fn compiler_fault(span: Span, detail: &str) -> Self {
        Self::new(codes::emit::COMPILER_FAULT, span, "brcc-rs made faulty code for this kernel")
            .note(detail)
            .hint("this is a bug in brcc-rs, not in your program: please report it with this file")
    }

    /// Sets the words under the faulty text.
    #[must_use]
    pub fn label(mut self, message: impl Into<String>) -> Self {
        self.primary.message = message.into();
        self
    }

    /// Points at another place too.
    #[must_use]
    pub fn also(mut self, span: Span, message: impl Into<String>) -> Self {
        self.secondary.push(Label { span, message: message.into() });
        self
    }

    /// Adds a reason.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says how to put it right.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }
}

/// The diagnostics of one compilation, in the order they were found.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: HashSet<(Span, String)>,
    errors_reported: usize,
}

impl Diagnostics {
    /// Records `diagnostic`, unless it repeats one: an inlined body is checked at every call.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors_reported += usize::from(diagnostic.severity == Severity::Error);
        let place = Span { expansion: None, ..diagnostic.primary.span };
        if self.seen.insert((place, diagnostic.title.clone())) {
            self.list.push(diagnostic);
        }
    }

    /// How many errors were reported, repeats included: compare two counts to see if a step failed.
    pub fn error_count(&self) -> usize {
        self.errors_reported
    }

    /// A point that [`Self::blame`] can start from.
    pub fn mark(&self) -> usize {
        self.list.len()
    }

    /// Points at the use that made `instance`, in what was reported since `mark` about the text of its template.
    pub fn blame(&mut self, mark: usize, template: Span, used_at: Span, instance: &str) {
        /// Of a longer chain of templates, the links in the middle are left out.
        const MOST_LABELS: usize = 4;
        for diagnostic in &mut self.list[mark..] {
            let Diagnostic { primary, secondary, .. } = diagnostic;
            if secondary.iter().chain([&*primary]).any(|label| template.contains(label.span)) {
                secondary.truncate(MOST_LABELS - 1);
                secondary
                    .push(Label { span: used_at, message: format!("`{instance}` is needed here") });
            }
        }
    }

    /// The diagnostics so far.
    #[cfg(test)]
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// Gives up the diagnostics.
    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }
}
