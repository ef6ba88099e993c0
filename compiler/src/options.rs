//! What the user can choose about a compilation.

use std::path::PathBuf;

use crate::diagnostics::{Code, Severity, codes};
use crate::target::Target;

/// The choices that every stage can see.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where `#include` looks, in order.
    pub include_dirs: Vec<PathBuf>,
    /// Macros by name and body.
    pub defines: Vec<(String, String)>,
    /// Every product with a zero factor is zero.
    pub legacy_multiply: bool,
    /// Host function bodies, and declarations that cannot be read, are skipped.
    pub kernels_only: bool,
    /// A C++ compiler will read the host code and its directives, and report what is wrong with them.
    pub has_cpp_host: bool,
    /// Object files or libraries will be linked, and may call the program's functions.
    pub export_symbols: bool,
    /// rustc will not optimise the native code of kernels, so the interpreter may be faster.
    pub is_unoptimised: bool,
    /// Where host code will run.
    pub target: Target,
    /// What becomes of warnings.
    pub levels: Vec<(Warnings, Level)>,
}

/// The warnings that a level applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Warnings {
    All,
    Only(&'static Code),
}

/// What becomes of a warning, other than being shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Allow,
    Deny,
}

impl std::str::FromStr for Warnings {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let is_warning = |code: &&Code| code.severity() == Severity::Warning;
        match codes::find(name).filter(is_warning) {
            Some(code) => Ok(Self::Only(code)),
            None if name == "warnings" => Ok(Self::All),
            None => {
                let names: Vec<_> = codes::all().filter(is_warning).map(Code::name).collect();
                Err(format!(
                    "no warning is called `{name}`; choose from warnings, {}",
                    names.join(", ")
                ))
            }
        }
    }
}

impl Options {
    /// The same options, with levels for warnings that are given by name.
    pub fn with_levels(&self, levels: &[(String, Level)]) -> Result<Options, String> {
        let levels = levels.iter().map(|(name, level)| Ok((name.parse()?, *level)));
        Ok(Options { levels: levels.collect::<Result<_, String>>()?, ..self.clone() })
    }

    /// The level chosen for the warning `code`: by its name first, and the later of two choices.
    pub fn level(&self, code: &'static Code) -> Option<Level> {
        let chosen = |wanted| self.levels.iter().rfind(|(warnings, _)| *warnings == wanted);
        chosen(Warnings::Only(code)).or(chosen(Warnings::All)).map(|&(_, level)| level)
    }
}
