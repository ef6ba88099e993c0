//! What the native code of kernels is written in.

pub use crate::native::*;
