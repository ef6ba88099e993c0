//! Every kind of diagnostic, a table for each area. A code never changes its meaning.

use super::Severity;

/// A kind of diagnostic.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// `E` for an error or `W` for a warning, and four digits.
    pub id: &'static str,
    constant: &'static str,
    doc: &'static str,
}

impl Code {
    /// The severity that the code has unless the user says otherwise.
    pub fn severity(&self) -> Severity {
        if self.id.starts_with('W') { Severity::Warning } else { Severity::Error }
    }

    /// The name by which a warning is allowed or denied, such as `unknown-header`.
    pub fn name(&self) -> String {
        self.constant.to_lowercase().replace('_', "-")
    }

    /// What `brcc-rs explain` prints, as Markdown.
    pub fn explanation(&self) -> String {
        let lines = self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}

/// Declares a table of codes. A code's doc comment is its explanation, and its constant its name.
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $constant:ident = $id:literal;)*) => {
        $(
            $(#[doc = $doc])+
            pub const $constant: &super::Code = &super::Code {
                id: $id,
                constant: stringify!($constant),
                doc: concat!($($doc, "\n"),+),
            };
        )*
        pub(super) const TABLE: &[&super::Code] = &[$($constant),*];
    };
}

pub mod emit;
pub mod host;
pub mod kernel;
pub mod lint;
pub mod overload;
pub mod syntax;

/// Every code.
pub fn all() -> impl Iterator<Item = &'static Code> {
    [syntax::TABLE, host::TABLE, kernel::TABLE, overload::TABLE, lint::TABLE, emit::TABLE]
        .into_iter()
        .flatten()
        .copied()
}

/// The code with this id or name, in either case.
pub fn find(key: &str) -> Option<&'static Code> {
    all().find(|code| code.id.eq_ignore_ascii_case(key) || code.name().eq_ignore_ascii_case(key))
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_and_names_are_unique() {
        for code in super::all() {
            assert_eq!(super::find(code.id), Some(code));
            assert_eq!(super::find(&code.name()), Some(code));
        }
    }
}
