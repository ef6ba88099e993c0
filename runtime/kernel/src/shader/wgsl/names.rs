//! Keeps the user's names, as far as WGSL allows.

use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names that entry points use for themselves. Helpers start with `brook_`.
const OURS: [&str; 9] = [
    "Params",
    "params",
    "Colours",
    "colours",
    "workgroup_id",
    "thread_id",
    "frag_coord",
    "pixel",
    super::super::VERTEX_ENTRY,
];

/// One scope of distinct identifiers.
#[derive(Default)]
pub(super) struct Names {
    taken: FxHashSet<String>,
    /// How often each stem has been asked for.
    uses: FxHashMap<String, u32>,
}

impl Names {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let parts =
            wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
        let mut stem = parts.collect::<Vec<_>>().join("_");
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || stem.starts_with("brook_") {
            stem.insert(0, 'v');
        }
        let uses = self.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let name = if *uses == 1 { stem.clone() } else { format!("{stem}_{uses}") };
            let is_reserved = RESERVED_SET.contains(&name)
                || BUILTIN_IDENTIFIER_SET.contains(&name)
                || OURS.contains(&&*name);
            if !is_reserved && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
