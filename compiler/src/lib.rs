//! The Brook compiler, for build scripts: [`Build`] turns `.br` files into Rust with the shaders
//! inside, which the `brook-runtime` crate runs on any GPU or on the CPU.
//!
//! ```no_run
//! // In build.rs:
//! brcc::Build::new().file("src/kernels.br").compile();
//! ```
//!
//! The crate then has `mod kernels { brook::include_br!("kernels"); }`. Depend on this crate with
//! `default-features = false`, which leaves out the `brcc-rs` command.
//!
//! With the feature `load`, `Loader` compiles kernels while a program runs.

// The command line and the language server use parts of the core that a build script does not.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod build;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostics;
mod emit;
mod error;
#[cfg(test)]
mod fuzz;
mod lex;
mod libc;
mod library;
mod limits;
#[cfg(feature = "load")]
mod load;
mod options;
mod parallel;
mod parse;
mod pipeline;
mod preprocess;
mod source;
mod syntax;
mod target;
#[cfg(any(test, feature = "testing"))]
#[doc(hidden)]
pub mod testing;

pub use build::Build;
pub use error::Error;
#[cfg(feature = "load")]
pub use load::Loader;
use options::Options;
