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

// The command line and the language server use parts of the core that a build script does not.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod build;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostics;
mod emit;
#[cfg(test)]
mod fuzz;
mod lex;
mod libc;
mod library;
mod limits;
mod options;
mod parallel;
mod parse;
mod pipeline;
mod preprocess;
mod source;
mod syntax;
#[cfg(any(test, feature = "testing"))]
#[doc(hidden)]
pub mod testing;

pub use build::{Build, Error};
use options::Options;
