//! The last stage: writes a checked program as Rust and as shaders.

pub mod cpp;
pub mod host;
pub mod rust;
pub mod shader;
