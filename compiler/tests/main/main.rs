//! Tests of the `brcc-rs` command and of `brcc::Build`, as their users meet them.

mod build_script;
mod commands;
mod docs;
mod errors;
mod limits;
mod lsp;
mod programs;
mod sandbox;
mod shaders;
