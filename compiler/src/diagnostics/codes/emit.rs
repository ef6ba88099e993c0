//! Codes 06xx: writing Rust and shaders.

codes! {}
