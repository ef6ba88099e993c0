//! What a browser lacks: blocking, threads, clocks, files, the environment, the standard streams
//! and the C library. The rest of the runtime reaches them only through this module.

mod callbacks;
#[cfg(all(feature = "gpu", not(target_family = "wasm")))]
mod deep_stack;
#[cfg(feature = "gpu")]
mod fence;
pub(crate) mod files;
mod helpers;
mod memory;
pub(crate) mod printf;
#[cfg(not(target_family = "wasm"))]
mod process;
#[cfg(all(feature = "gpu", not(target_family = "wasm")))]
mod quiet;
mod spawn;
pub(crate) mod threads;
mod wait;
#[cfg(target_family = "wasm")]
mod web;

pub(crate) use callbacks::{is_in_callback, with_callbacks};
#[cfg(feature = "gpu")]
pub(crate) use fence::{Fence, FencedDevice};
pub(crate) use memory::{advise_huge_pages, host_buffer};
#[cfg(all(feature = "gpu", not(target_family = "wasm")))]
pub(crate) use quiet::quietly;
pub(crate) use spawn::{Thread, spawn};
pub(crate) use wait::{Progress, Promise, Semaphore, wait, wait_async, would_block};

cfg_select! {
    target_family = "wasm" => {
        pub(crate) use web::*;
        pub(crate) use web_time::Instant;
    }
    _ => {
        #[cfg(feature = "gpu")]
        pub(crate) use deep_stack::with_deep_stack;
        #[cfg(feature = "gpu")]
        pub(crate) use pollster::block_on;
        pub(crate) use process::{at_exit, print, print_error};
        pub(crate) use spawn::{run_in_background, settle};
        pub(crate) use std::time::Instant;
    }
}

/// Whether a thread may wait for a GPU. A page has one thread, and its GPU answers only once that is idle.
pub(crate) const CAN_BLOCK: bool = !cfg!(target_family = "wasm");

/// An environment variable. An empty one counts as unset.
pub(crate) fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Writes a line to standard error in the runtime's name.
pub(crate) fn warn(line: &str) {
    print_error(&format!("brook: {line}\n"));
}

/// The CPU has done its work by the time that it returns, so it has nothing to wait for.
#[cfg(not(feature = "gpu"))]
pub(crate) enum Fence {}

#[cfg(not(feature = "gpu"))]
impl Fence {
    pub fn wait(self) -> crate::Result<()> {
        match self {}
    }

    pub async fn passed(self) -> crate::Result<()> {
        match self {}
    }
}
