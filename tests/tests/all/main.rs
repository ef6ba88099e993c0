//! The tests that need the compiler and the runtime together, as one binary.

mod checked;
mod conformance;
mod cpu;
#[cfg(feature = "random")]
mod host;
mod random;
