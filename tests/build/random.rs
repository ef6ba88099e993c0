//! Compiles the first random kernels of each family, so that their CPU code can be run.

#[path = "../src/bin/random/generate/mod.rs"]
mod generate;

use std::path::Path;
use std::{env, fs};

use generate::Family;

/// Writes `random.rs`, whose `BUILT_IN` has `ROUNDS` kernels of every form.
pub fn compile(out: &Path) {
    println!("cargo::rerun-if-env-changed=RANDOM_ROUNDS");
    let rounds: u64 = env::var("RANDOM_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let sources = |family: Family| (0..rounds * family.forms()).map(move |it| family.source(it));
    let source = out.join("random_kernels.br");
    super::write_source(&source, &Family::ALL.into_iter().flat_map(sources).collect::<String>());
    super::native_build().file(&source).allow("warnings").compile();
    let rust = fs::read_to_string(source.with_extension("rs")).unwrap();
    let modules =
        rust.lines().filter_map(|line| line.strip_prefix("pub mod __")?.strip_suffix(" {"));
    let kernels: String = modules.map(|module| format!("&kernels::__{module}::KERNEL,")).collect();
    let index = format!(
        "mod kernels {{ brook::include_br!(\"random_kernels\"); }}\n\
         const ROUNDS: u64 = {rounds};\n\
         static BUILT_IN: &[&brook::raw::Kernel] = &[{kernels}];\n"
    );
    fs::write(out.join("random.rs"), index).unwrap();
}
