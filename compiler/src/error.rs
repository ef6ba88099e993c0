//! What the compiler gives a Rust caller when it fails.

use std::fmt;

/// Why a build or a load failed. It displays as `brcc-rs` would print it.
pub struct Error(pub(crate) String);

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that `?` in a script's `main` prints the diagnostics legibly.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
