//! What a browser lacks: blocking, threads, clocks, files, the environment, the standard streams
//! and the C library. The rest of the runtime reaches them only through this module.

mod callbacks;
#[cfg(feature = "gpu")]
mod deep_stack;
#[cfg(feature = "gpu")]
mod fence;
pub(crate) mod files;
mod helpers;
mod memory;
pub(crate) mod printf;
mod process;
#[cfg(feature = "gpu")]
mod quiet;
mod spawn;
pub(crate) mod threads;
mod wait;

pub(crate) use callbacks::{is_in_callback, with_callbacks};
#[cfg(feature = "gpu")]
pub(crate) use deep_stack::with_deep_stack;
#[cfg(feature = "gpu")]
pub(crate) use fence::{Fence, FencedDevice};
pub(crate) use memory::{advise_huge_pages, host_buffer};
#[cfg(feature = "gpu")]
pub(crate) use pollster::block_on;
pub(crate) use process::{at_exit, print, print_error, variable, warn};
#[cfg(feature = "gpu")]
pub(crate) use quiet::quietly;
pub(crate) use spawn::{Thread, spawn};
pub(crate) use std::time::Instant;
pub(crate) use wait::{Progress, Promise, Semaphore, wait};

/// The CPU has done its work by the time that it returns, so it has nothing to wait for.
#[cfg(not(feature = "gpu"))]
pub(crate) enum Fence {}

#[cfg(not(feature = "gpu"))]
impl Fence {
    pub fn wait(self) -> crate::Result<()> {
        match self {}
    }
}
