//! The Brook compiler.

mod check;
mod diagnostics;
mod libc;
mod options;
mod source;
mod syntax;

use options::Options;
