//! Several programs as the modules of one file, in which a struct that they share is defined once.

use std::collections::HashMap;
use std::fs;

use super::names::Names;
use super::{HEADER, Rust};

/// The first module that has a struct defines it, and the others import it.
pub fn as_modules(programs: &[(&str, Rust)]) -> String {
    let names = Names::without([]).claim_all(programs.iter().map(|(name, _)| *name));
    let (mut text, mut homes) = (HEADER.to_owned(), HashMap::new());
    for ((_, rust), module) in programs.iter().zip(&names) {
        text += &format!("\n#[allow(missing_docs, nonstandard_style)]\npub mod {module} {{\n");
        for definition in &rust.structs {
            // Files in different folders spell the path of a header differently.
            let identity = definition.identity.iter().map(|(path, start, text)| {
                (fs::canonicalize(path).unwrap_or(path.clone()), start, text)
            });
            match *homes.entry(identity.collect::<Vec<_>>()).or_insert(module) {
                home if home == module => text += &definition.text,
                home => {
                    text += &format!(
                        "#[allow(unused_imports)]\npub use super::{home}::{};\n",
                        definition.name
                    )
                }
            }
        }
        text += &format!("{}}}\n", rust.rest);
    }
    text
}
