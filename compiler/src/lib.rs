//! The Brook compiler.

mod check;
mod diagnostics;
mod emit;
mod lex;
mod libc;
mod limits;
mod options;
mod parallel;
mod parse;
mod preprocess;
mod source;
mod syntax;

use options::Options;
