//! The runtime of the Brook stream language: streams, and the calls of kernels on them, on any GPU
//! that wgpu reaches or on the CPU.
//!
//! Kernels are written in `.br` files, compiled by `brcc::Build` in a `build.rs`, and brought in by
//! [`include_br!`]. Everything else starts from a [`Context`]:
//!
//! ```
//! let cx = brook::Context::new()?;
//! let counts = cx.stream_from([2, 2], &[3u32, 1, 4, 1])?;
//! assert_eq!(counts.scan()?.to_vec()?, [3, 4, 8, 9]);
//! assert_eq!(counts.view([0..2, 0..1])?.to_vec()?, [3, 4]);
//! # Ok::<(), brook::Error>(())
//! ```

// Without a GPU, the parts of the back-end interface that only GPUs need go unused.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]

mod backend;
mod cache;
mod check;
mod context;
mod convert;
mod cpu;
mod devices;
mod download;
mod element;
mod engine;
mod error;
mod gather_array;
#[cfg(feature = "gpu")]
mod gpu;
#[doc(hidden)]
pub mod host;
mod options;
mod printf;
mod profile;
#[doc(hidden)]
pub mod raw;
mod roles;
mod shape;
mod stats;
mod stream;
mod threads;

pub use context::Context;
#[cfg(feature = "image")]
pub use convert::image::Pixel;
pub use devices::{Device, devices};
pub use download::Download;
pub use element::*;
pub use error::{Error, ErrorKind, Result};
pub use gather_array::GatherArray;
#[cfg(feature = "gpu")]
pub use gpu::{SharedBuffer, SharedTexture};
#[doc(hidden)]
pub use options::Limits;
pub use options::{Check, Options, Profiling, Runtime};
pub use profile::{KernelProfile, Profile};
pub use roles::{Floats, Index, Number};
pub use shape::{Domain, IntoShape, Shape};
pub use stats::Stats;
pub use stream::{GatherOp, Reducer, ScatterOp, Stream};
/// The version of wgpu that [`Context::from_wgpu`] takes a device of.
#[cfg(feature = "gpu")]
pub use wgpu;

/// Brings in the Rust that `brcc::Build` made of a `.br` file, given its name without the extension.
#[macro_export]
macro_rules! include_br {
    ($name:literal) => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $name, ".rs"));
    };
}
