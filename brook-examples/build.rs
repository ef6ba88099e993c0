//! Compiles every `.br` file of the package, each to a module for `brook::include_br!`.

use std::path::{Path, PathBuf};

fn main() {
    let mut build = brcc::Build::new();
    for folder in ["src", "examples", "programs", "tests"] {
        println!("cargo::rerun-if-changed={folder}");
        build.files(brook_files(Path::new(folder)));
    }
    build.deny("warnings").compile();
}

fn brook_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flatten().flat_map(|entry| brook_files(&entry.path())).collect(),
        Err(_) if path.extension().is_some_and(|end| end == "br") => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}
