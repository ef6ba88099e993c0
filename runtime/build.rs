//! Tells the `brcc-rs` command where this crate's source is, so that it can carry a copy, and tells
//! the crate whether rustc optimises it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| std::env::var(name).expect("cargo sets it");
    println!("cargo::metadata=root={}", variable("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if variable("OPT_LEVEL") != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
}
