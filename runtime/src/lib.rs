//! The Brook runtime.

mod element;

pub use element::*;
