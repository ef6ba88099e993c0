//! Tells the crate whether rustc optimises it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").expect("cargo sets it") != "0" {
        println!("cargo::rustc-cfg=optimised");
    }
}
