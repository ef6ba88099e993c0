//! Keeps the user's names, as far as WGSL and GLSL allow.

use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
use rustc_hash::{FxHashMap, FxHashSet};

/// The names that entry points use for themselves.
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

/// What naga predeclares beyond its own list, apart from the short names of vectors and matrices.
const UNLISTED: [&str; 3] = ["immediate", "i16", "u16"];

/// The starts of our helpers, of naga's, and of GLSL's macros. naga itself avoids GLSL's keywords.
const RESERVED_PREFIXES: [&str; 3] = ["brook_", "naga_", "GL_"];

/// GLSL ES allows 1,024 characters, and suffixes are still to come.
const LONGEST_STEM: usize = 512;

/// One scope of distinct identifiers.
#[derive(Default)]
pub(super) struct Names {
    taken: FxHashSet<String>,
    /// How often each stem has been asked for.
    uses: FxHashMap<String, u32>,
}

impl Names {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let stem = stem(wanted);
        let uses = self.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let name = if *uses == 1 { stem.clone() } else { format!("{stem}_{uses}") };
            if !is_reserved(&name) && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

/// An identifier like `wanted` that can take a number as its suffix.
fn stem(wanted: &str) -> String {
    let parts = wanted.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let mut stem = parts.collect::<Vec<_>>().join("_");
    stem.truncate(LONGEST_STEM);
    let is_ours = RESERVED_PREFIXES.iter().any(|prefix| stem.starts_with(prefix));
    if is_ours || !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert(0, 'v');
    }
    stem
}

fn is_reserved(name: &str) -> bool {
    RESERVED_SET.contains(name)
        || BUILTIN_IDENTIFIER_SET.contains(name)
        || is_type_alias(name)
        || UNLISTED.contains(&name)
        || OURS.contains(&name)
}

/// Whether it is a vector or matrix with a letter for its scalar, such as `vec3u` or `mat2x4f`.
fn is_type_alias(name: &str) -> bool {
    let is_generator = |generator: &str| {
        (generator.starts_with("vec") || generator.starts_with("mat"))
            && BUILTIN_IDENTIFIER_SET.contains(generator)
    };
    name.strip_suffix(['f', 'h', 'i', 'u']).is_some_and(is_generator)
}
