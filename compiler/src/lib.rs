//! The Brook compiler.

mod check;
mod diagnostics;
mod lex;
mod libc;
mod limits;
mod options;
mod parse;
mod preprocess;
mod source;
mod syntax;

use options::Options;
