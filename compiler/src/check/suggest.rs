//! Finds the name that a misspelt one was meant to be.

/// The candidate nearest to `name`, if it is near enough to be a slip of the hand.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (wanted, allowed) = (name.to_lowercase(), name.len() / 3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A hint for a name that is not declared: Brook's word for it, its header, or the nearest name.
pub fn instead_of<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let include = |header| format!("add `#include <{header}.h>`");
    super::foreign::hint(name)
        .or_else(|| crate::libc::header_of(name).map(include))
        .or_else(|| Some(format!("did you mean `{}`?", closest(name, known)?)))
}
