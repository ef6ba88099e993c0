//! The kernel IR and everything done to it, shared by the Brook compiler and runtime.
//!
//! This crate is an implementation detail of `brcc-rs` and `brook-runtime`, which pin its exact
//! version. Nothing in it is a stable interface.
//!
//! Its modules are floors. Each uses only those that are listed before it:
//!
//! 1. [`ir`], [`printf`] and `source`: what a kernel is, and a copy of this crate's text.
//! 2. [`analysis`] and [`interpret`]: what is true of one, and what it computes.
//! 3. [`passes`]: rewritings that keep its meaning.
//! 4. [`lanes`] and `shader`: its forms for a CPU and for a GPU.
//! 5. `schedule`: which of the GPU's forms a launch takes.

pub mod analysis;
pub mod interpret;
pub mod ir;
pub mod lanes;
pub mod passes;
pub mod printf;
#[cfg(feature = "shader")]
pub mod schedule;
#[cfg(feature = "shader")]
pub mod shader;

/// This crate's source, for the `brcc-rs` command.
#[cfg(feature = "source")]
#[doc(hidden)]
pub mod source {
    pub const MANIFEST: &str = include_str!("../Cargo.toml");
    pub static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
}
