//! Which names are types here: all that the parser needs to know of declarations.

use rustc_hash::FxHashMap;

/// What a declared name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Typedef,
    /// The tag of a struct, union or enum, which C++ lets stand as a type.
    Tag,
    Value,
    Template,
}

/// The names in scope, with a log by which later declarations can be undone.
#[derive(Default)]
pub struct Scopes {
    meanings: FxHashMap<String, Meaning>,
    log: Vec<(String, Option<Meaning>)>,
}

/// A point to which [`Scopes`] can return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(usize);

impl Scopes {
    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    pub fn declare(&mut self, name: &str, meaning: Meaning) {
        let hidden = self.meanings.insert(name.to_owned(), meaning);
        self.log.push((name.to_owned(), hidden));
    }

    pub fn mark(&self) -> Mark {
        Mark(self.log.len())
    }

    /// Forgets everything declared since `mark`.
    pub fn return_to(&mut self, mark: Mark) {
        for (name, hidden) in self.log.drain(mark.0.min(self.log.len())..).rev() {
            match hidden {
                Some(meaning) => self.meanings.insert(name, meaning),
                None => self.meanings.remove(&name),
            };
        }
    }
}
