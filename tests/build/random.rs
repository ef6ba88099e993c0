//! Compiles the first random kernels, so that their CPU code can be run.

#[path = "../src/bin/random/generate/mod.rs"]
mod generate;

use std::path::Path;
use std::{env, fs};

/// Enough to meet every form of statement, and few enough to build in seconds.
const USUAL_COUNT: u64 = 16;

/// Writes `random.rs`, whose `BUILT_IN` has a kernel for each seed from 0.
pub fn compile(out: &Path) {
    println!("cargo::rerun-if-env-changed=RANDOM_KERNELS");
    let count = env::var("RANDOM_KERNELS").map_or(USUAL_COUNT, |count| count.parse().unwrap());
    let source = out.join("random_kernels.br");
    let text: String = (0..count).map(generate::source).collect();
    super::write_source(&source, &text);
    brcc::Build::new().file(&source).allow("warnings").compile();
    let rust = fs::read_to_string(source.with_extension("rs")).unwrap();
    let modules =
        rust.lines().filter_map(|line| line.strip_prefix("pub mod __")?.strip_suffix(" {"));
    let kernels: String = modules.map(|module| format!("&kernels::__{module}::KERNEL,")).collect();
    let index = format!(
        "mod kernels {{ brook::include_br!(\"random_kernels\"); }}\n\
         static BUILT_IN: [&brook::raw::Kernel; {count}] = [{kernels}];\n"
    );
    fs::write(out.join("random.rs"), index).unwrap();
}
