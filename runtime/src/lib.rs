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
//!
//! # Inside the crate
//!
//! The modules stand on seven floors. Each uses only its own floor and those listed before it, and
//! no two use each other.
//!
//! 1. `error`, `shape`, `element`, `roles`, `options`, `stats`, `cache` and `platform`: plain values,
//!    and the one way to threads, clocks, files and blocking.
//! 2. `native`, `interpreter` and `program`: a kernel's IR, and the two ways to run it on the CPU.
//! 3. `backend`: the trait of a back end, with its work and its storage.
//! 4. `cpu`, `gpu`, `distributed` and `devices`: the back ends, and the choice among them.
//! 5. `profile` and `engine`: versions, binding, fusion, checked runs and the profiler.
//! 6. `context`, `raw_stream`, `download`, `asynchronous`, `stream`, `gather_array`, `reductions`, `module`,
//!    `convert`, `canvas`, `communicator` and `interop`: the typed API.
//! 7. `interface` and `raw`: the C interface, and what generated Rust and translated C call.

// Without a GPU, the parts of the back-end interface that only GPUs need go unused.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports))]

mod asynchronous;
mod backend;
mod cache;
#[cfg(target_family = "wasm")]
mod canvas;
#[cfg(feature = "mpi")]
mod communicator;
mod context;
mod convert;
mod cpu;
mod devices;
#[cfg(feature = "mpi")]
mod distributed;
mod download;
mod element;
mod engine;
mod error;
mod gather_array;
#[cfg(feature = "gpu")]
mod gpu;
mod interface;
#[cfg(feature = "gpu")]
mod interop;
mod interpreter;
pub mod module;
mod native;
mod options;
mod platform;
mod profile;
mod program;
#[doc(hidden)]
pub mod raw;
mod raw_stream;
mod reductions;
mod roles;
mod shape;
mod stats;
mod stream;

pub use backend::Device;
#[cfg(target_family = "wasm")]
pub use canvas::Colour;
pub use context::Context;
#[cfg(feature = "image")]
pub use convert::image::Pixel;
pub use devices::devices;
pub use download::Download;
pub use element::*;
pub use error::{Error, ErrorKind, Result};
pub use gather_array::GatherArray;
#[cfg(feature = "gpu")]
pub use interop::{SharedBuffer, SharedTexture};
pub use module::Module;
#[cfg(feature = "testing")]
pub use options::Limits;
pub use options::{Check, Options, Profiling, Runtime};
pub use profile::{KernelProfile, Profile};
// With this path, Rust that an earlier release generated gets as far as the message to generate it again.
/// The version of the `mpi` crate that [`Context::from_communicator`] takes a communicator of.
#[cfg(feature = "mpi")]
pub use mpi;
#[doc(hidden)]
pub use raw::host;
pub use reductions::Reducible;
pub use roles::{Floats, Index, Number};
pub use shape::{Domain, IntoShape, Shape};
pub use stats::Stats;
pub use stream::{GatherOp, Reducer, ScatterOp, Stream};
/// The version of wgpu that [`Context::from_wgpu`] takes a device of.
#[cfg(feature = "gpu")]
pub use wgpu;

/// Brings in the Rust that `brcc::Build` made of a `.br` file, given its name without the extension.
///
/// Without a name it brings in every file, each as a module. A struct from a header that several of them
/// include is then one type.
#[macro_export]
macro_rules! include_br {
    () => {
        $crate::include_br!("brook/modules");
    };
    ($name:literal) => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $name, ".rs"));
    };
}
