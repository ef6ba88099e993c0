//! Tests of the `brcc-rs` command and of `brcc::Build`, as their users meet them.

mod lsp;
mod sandbox;
