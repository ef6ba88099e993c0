//! Makes conformance programs of the examples in the language reference.

use std::fs;
use std::path::{Path, PathBuf};

const PAGES: [&str; 5] = ["language", "functions", "templates", "host-code", "floats"];

/// Writes each `brook` fence as a program, and the `output` fence after it as its gold.
/// Gives the paths of the golds.
pub fn examples(out: &Path) -> Vec<PathBuf> {
    PAGES.iter().flat_map(|name| examples_of(name, out)).collect()
}

fn examples_of(name: &str, out: &Path) -> Vec<PathBuf> {
    let path = format!("../docs/{name}.md");
    println!("cargo::rerun-if-changed={path}");
    let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let fences: Vec<_> = page.split("```").skip(1).step_by(2).collect();
    let folder = out.join("manual");
    fs::create_dir_all(&folder).unwrap();
    let write = |(nth, pair): (usize, &[&str])| {
        let gold = folder.join(format!("{}_{nth}.gold", name.replace('-', "_")));
        super::write_source(&gold.with_extension("br"), pair[0].strip_prefix("brook\n").unwrap());
        super::write_source(&gold, pair[1].strip_prefix("output\n").unwrap());
        gold
    };
    (1..).zip(fences.chunks(2)).map(write).collect()
}
