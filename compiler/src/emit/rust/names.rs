//! Turns users' names into Rust identifiers that are valid and distinct.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, Span};

/// Keywords of any edition, which stay as they are in raw form.
pub const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false final fn \
    for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true try \
    type typeof unsafe unsized use virtual where while yield";

/// Those that have no raw form.
pub const UNUSABLE: [&str; 5] = ["_", "self", "Self", "super", "crate"];

/// What a `let` or a parameter would match instead of binding.
const VARIANTS: [&str; 4] = ["None", "Some", "Ok", "Err"];

/// The names of one scope.
#[derive(Clone, Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number given to each name that was asked for twice.
    numbers: HashMap<String, u32>,
}

impl Names {
    /// A scope of items or fields, in which some names are not to be had.
    pub fn without<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Names {
        Names {
            taken: reserved.into_iter().chain(UNUSABLE).map(str::to_owned).collect(),
            ..Names::default()
        }
    }

    /// A scope of variables.
    pub fn of_variables<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Names {
        Names::without(reserved.into_iter().chain(VARIANTS))
    }

    /// Each name as it is if that is free, and otherwise with a suffix: `self_`, `self_2`.
    pub fn claim_all<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Vec<Ident> {
        let first: Vec<_> = names.map(|name| (name, self.exactly(name))).collect();
        first.into_iter().map(|(name, ident)| ident.unwrap_or_else(|| self.claim(name))).collect()
    }

    /// A name like this one that nothing else has.
    pub fn claim(&mut self, name: &str) -> Ident {
        let stem = spellable(name);
        let mut claimed = self.exactly(&stem).or_else(|| self.exactly(&format!("{stem}_")));
        loop {
            if let Some(ident) = claimed {
                return ident;
            }
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            let numbered = format!("{stem}_{number}");
            claimed = self.exactly(&numbered);
        }
    }

    fn exactly(&mut self, name: &str) -> Option<Ident> {
        if spellable(name) != name || !self.taken.insert(name.to_owned()) {
            return None;
        }
        let may_be_keyword = name.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_keyword = may_be_keyword && KEYWORDS.split(' ').any(|keyword| keyword == name);
        Some(if is_keyword {
            Ident::new_raw(name, Span::call_site())
        } else {
            Ident::new(name, Span::call_site())
        })
    }
}

/// The name with `_` for whatever an ASCII identifier cannot hold.
pub fn spellable(name: &str) -> String {
    let letters =
        name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    let needs_start = name.chars().next().is_none_or(|first| first.is_ascii_digit());
    needs_start.then_some('_').into_iter().chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn a_name_that_is_fine_is_never_displaced_by_an_escaped_one() {
        let names = Names::of_variables([])
            .claim_all(["self", "self_", "type", "None", "a$", "a_", ""].into_iter());
        let names: Vec<_> = names.iter().map(ToString::to_string).collect();
        assert_eq!(names, ["self_2", "self_", "r#type", "None_", "a__", "a_", "__"]);
    }
}
