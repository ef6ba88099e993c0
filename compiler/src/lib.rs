//! The Brook compiler.
