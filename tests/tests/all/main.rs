//! The tests that need the compiler and the runtime together, as one binary.

mod accuracy;
mod checked;
mod conformance;
mod cpu;
mod host;
#[cfg(feature = "random")]
mod random;
#[cfg(feature = "gpu")]
mod runtime;
