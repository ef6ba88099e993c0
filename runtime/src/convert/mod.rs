//! Copies between streams and the containers of other crates, each behind a feature of its name.

#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "ndarray")]
mod ndarray;
