//! The C library as programs see it.
//!
//! The built-in headers hold only macros and types. Functions and variables come from a table,
//! so they cost nothing until they are used, need no header, and never clash with a program's
//! own names. Their code is the platform's, or else in `brook::host::library`.

mod functions;
mod headers;

pub use functions::{constant, function, function_names, is_variable, variable};
pub use headers::{PRELUDE, header, header_of};
