//! Compiles every conformance program into a module of one binary, so that wgpu is linked once.
//!
//! A program is `conformance/FOLDER/NAME.gold` with `NAME.br`, `NAME.c`, or a folder `NAME` of sources.
//! Each file of `kernels` is for the tests that call it from Rust.
//! `CONFORMANCE_BUILT=text` keeps only the programs whose `folder/name` contains that text.

#[path = "build/manual.rs"]
mod manual;
#[path = "build/random.rs"]
mod random;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=kernels");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let files = entries(Path::new("kernels")).into_iter().filter(|path| path.is_file());
    native_build().files(files).allow("warnings").compile();

    println!("cargo::rerun-if-changed=conformance");
    if cfg!(feature = "random") {
        random::compile(&out);
    }
    println!("cargo::rerun-if-env-changed=CONFORMANCE_BUILT");
    let wanted = env::var("CONFORMANCE_BUILT").unwrap_or_default();
    let (mut modules, mut table) = (String::new(), String::new());
    let golds = entries(Path::new("conformance")).into_iter().flat_map(|folder| entries(&folder));
    for gold in golds.filter(|path| has_extension(path, &["gold"])).chain(manual::examples(&out)) {
        let [folder, stem] =
            [gold.parent().unwrap(), &gold].map(|path| path.file_stem().unwrap().display());
        let name = format!("{folder}/{stem}");
        if !name.contains(&wanted) {
            continue;
        }
        let module = name.replace('/', "_");
        // A program that is refused fails its own test, and leaves the others to run.
        let contents =
            match native_build().program(&module, sources(&gold)).allow("warnings").try_compile() {
                Ok(()) => format!("brook::include_br!({module:?});"),
                Err(error) => {
                    format!("pub fn main() {{ panic!(\"{{}}\", {:?}) }}", error.to_string())
                }
            };
        writeln!(modules, "mod {module} {{ {contents} }}").unwrap();
        writeln!(table, "    ({name:?}, {module}::main),").unwrap();
    }
    // `include_br!()` brings in the files of the last build.
    let sharing = ["kernels/additions/additions.br", "kernels/additions/other/other.br"];
    native_build().files(sharing).deny("warnings").compile();
    let index = out.join("programs.rs");
    fs::write(index, format!("{modules}const PROGRAMS: &[(&str, fn())] = &[\n{table}];\n"))
        .unwrap();
}

/// The tests ask for the interpreter by name, so `cpu` must mean native code.
fn native_build() -> brcc::Build {
    let mut build = brcc::Build::new();
    build.always_native(true).mpi(cfg!(feature = "mpi"));
    build
}

/// Writes a source file with an old date. Cargo watches it, and would else build again every time.
fn write_source(path: &Path, text: &str) {
    let file = fs::write(path, text).and_then(|()| fs::File::options().write(true).open(path));
    file.and_then(|file| file.set_modified(std::time::UNIX_EPOCH)).unwrap();
}

fn sources(gold: &Path) -> Vec<PathBuf> {
    let alone = ["br", "c"].map(|extension| gold.with_extension(extension));
    let candidates = alone.into_iter().chain(entries(&gold.with_extension("")));
    candidates.filter(|path| path.is_file() && has_extension(path, &["br", "c", "cpp"])).collect()
}

/// What a folder holds, in order. Nothing, for anything else.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
}
