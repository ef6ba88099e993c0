//! The one interface between the runtime and a device.
//!
//! Everything that the language says about shapes, views and aliasing is settled above it. A back
//! end may rely on this of each [`Work`]:
//!
//! - No domain or region is empty.
//! - No storage that it writes is also read through another argument, and regions that it writes
//!   do not overlap (though they may share a storage).
//! - Element types match the kernel's parameters, and regions lie inside their storage.

mod pool;
mod region;
mod work;

pub(crate) use pool::{Pool, Pooled};
pub(crate) use region::{Region, Storage};
pub(crate) use work::{Arg, Combine, Extent, Launch, Node, Ramp, Role, Work};

use crate::raw::Program;
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

/// A back end's own handle to the memory of a [`Storage`]. Dropping it frees the memory.
pub(crate) type Memory = Box<dyn Any + Send + Sync>;

/// Copies a storage out to host memory of exactly its size, waiting for the device if it must.
pub(crate) type Reader = Box<dyn FnOnce(&mut [u8]) -> Result<()> + Send>;

/// What new memory holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fill {
    Zeros,
    /// Any initialised bytes: every element will be written before it is read.
    Anything,
}

/// A place where kernels run. Work takes effect in the order it is given.
pub(crate) trait Backend: Any + Send {
    /// Refuses a stream that the device could never hold.
    fn admit(&self, _layout: &Layout, _shape: Shape) -> Result<()> {
        Ok(())
    }

    /// Memory for a stream that was admitted and is not empty.
    fn allocate(&mut self, layout: &Layout, shape: Shape, fill: Fill) -> Result<Memory>;

    /// Replaces all of a storage. The bytes have been copied by the time it returns.
    fn upload(&mut self, to: &Storage, bytes: &[u8]) -> Result<()>;

    /// Starts the work so far, and gives a way to read its result.
    fn download(&mut self, from: Arc<Storage>) -> Result<Reader>;

    /// Runs or queues work. It returns what a [`Work::Map`] pushed, for each variable output in
    /// order: a storage with one axis, or `None` if nothing was pushed.
    fn execute(&mut self, work: &Work) -> Result<Vec<Option<Storage>>>;

    /// Why a kernel has to run on the CPU instead, if it does.
    fn refuses_kernel(&self, _program: &Program) -> Option<&'static str> {
        None
    }

    /// Why an operation has to run on the CPU instead, whatever its kernels.
    fn refuses_work(&self, _work: &Work) -> Option<&'static str> {
        None
    }

    /// The most streams that fusion may bring into one launch.
    fn fusion_budget(&self) -> usize {
        16
    }

    /// Whether each new combination of fused kernels costs a compilation.
    fn compiles_shaders(&self) -> bool {
        true
    }

    /// Whether a [`Reader`] may run while another thread gives work.
    fn reads_concurrently(&self) -> bool {
        true
    }

    /// Hands queued work to the device.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    /// Waits until all work is done.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Fails if the device can no longer be trusted.
    fn health(&self) -> Result<()> {
        Ok(())
    }

    /// Does what dropping it would, for a process that is about to end.
    fn close(&mut self) {}

    /// Marks the start of some work on the device's own clock, if it has one.
    fn start_clock(&mut self) {}

    /// Waits for the work since `start_clock`, and gives its time on that clock.
    fn stop_clock(&mut self) -> Result<Option<Duration>> {
        self.finish().map(|()| None)
    }
}
