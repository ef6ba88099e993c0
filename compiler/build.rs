//! Generates the parser, and keeps what the command needs to build the runtime as it was built here.

use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if env::var("OPT_LEVEL")? != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    if cfg!(feature = "cli") {
        keep_workspace()?;
    }
    lalrpop::Configuration::new().use_cargo_dir_conventions().emit_rerun_directives(true).process()
}

/// Copies the nearest lock file, and the manifest beside it.
fn keep_workspace() -> Result<()> {
    let (own, out) = (env::var("CARGO_MANIFEST_DIR")?, PathBuf::from(env::var("OUT_DIR")?));
    let root = Path::new(&own).ancestors().find(|folder| folder.join("Cargo.lock").is_file());
    for (name, copy) in [("Cargo.lock", "workspace.lock"), ("Cargo.toml", "workspace.toml")] {
        let path = root.map(|root| root.join(name));
        path.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
        fs::write(out.join(copy), path.map(fs::read).transpose()?.unwrap_or_default())?;
    }
    Ok(())
}
