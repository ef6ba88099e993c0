//! The Brook runtime.
