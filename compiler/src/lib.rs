//! The Brook compiler.

mod diagnostics;
mod source;
mod syntax;
