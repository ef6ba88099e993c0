//! The two GPU back ends, and what they share.
//!
//! Each turns work into [`pass::Pass`]es. A pass is described as a shader spec, whose pipeline is
//! made on first use, and is then recorded into the current batch.

#[cfg(not(target_family = "wasm"))]
mod adapter;
mod batch;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(target_family = "wasm")]
mod canvas;
mod clock;
mod compute;
mod describe;
mod device;
mod disk_cache;
mod fragment;
mod library;
mod pass;
mod pass_counter;
mod pipelines;
mod reduce;
mod shader_error;
mod sharing;
mod start;
mod tables;

cfg_select! {
    target_family = "wasm" => {
        pub(crate) use browser::{adapters, start, start_async};
        pub(crate) use canvas::draw;
    }
    _ => {
        pub(crate) use adapter::{adapters, start};
    }
}

pub(crate) use sharing::{buffer_of, record_now, start_on_device, texture_of, wgpu_device};
