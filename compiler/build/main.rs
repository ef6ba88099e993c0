//! Generates the parser, and packs the runtime's source for the command line.

#[cfg(feature = "cli")]
mod embed;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL")? != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
    #[cfg(feature = "cli")]
    embed::pack_runtime()?;
    lalrpop::Configuration::new().use_cargo_dir_conventions().emit_rerun_directives(true).process()
}
