//! The kernel IR and everything done to it, shared by the Brook compiler and runtime.
//!
//! This crate is an implementation detail of `brcc-rs` and `brook-runtime`, which pin its exact
//! version. Nothing in it is a stable interface.

pub mod analysis;
pub mod interpret;
pub mod ir;
mod optimise;
pub mod printf;
mod settle;
#[cfg(feature = "shader")]
pub mod shader;

pub use optimise::optimise;
pub use settle::settle;
