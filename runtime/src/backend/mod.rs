//! The one interface between the runtime and a device.
//!
//! Everything that the language says about shapes, views and aliasing is settled above it. A back
//! end may rely on this of each [`Work`]:
//!
//! - No domain or region is empty.
//! - No storage that it writes is also read through another argument, and regions that it writes
//!   do not overlap (though they may share a storage).
//! - Element types match the kernel's parameters, and regions lie inside their storage.
//!
//! A method whose result needs the device starts the work, and gives back a [`Pending`] or a
//! [`Reader`]. The caller decides how to wait for it. A GPU back end still waits by itself, through
//! `platform`, for the count of a variable output. Outside a browser it also waits where it would
//! otherwise run too far ahead of the device or out of memory.

mod device;
mod pending;
mod pool;
mod region;
mod work;

pub use device::Device;
pub(crate) use device::OpenBackend;
pub(crate) use pending::{Pending, Reader};
pub(crate) use pool::{Pool, Pooled};
pub(crate) use region::{Region, Storage};
pub(crate) use work::{
    Arg, Combine, Extent, FirstPass, Fusion, Launch, Node, Ramp, Role, Shift, Work,
};

use crate::platform::Progress;
use crate::program::Program;
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

/// A back end's own handle to the memory of a [`Storage`]. Dropping it frees the memory.
pub(crate) type Memory = Box<dyn Any + Send + Sync>;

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

    /// The elements of a stream that this process holds.
    fn part(&self, shape: Shape) -> Range<usize> {
        0..shape.len()
    }

    /// As `upload`, for those elements alone.
    fn upload_part(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        self.upload(to, bytes)
    }

    /// As `download`, likewise.
    fn download_part(&mut self, from: Arc<Storage>) -> Result<Reader> {
        self.download(from)
    }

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

    /// Whether it takes a [`Work::ScatterAdd`] of such elements.
    fn adds_in_any_order(&self, _element: &Layout) -> bool {
        false
    }

    /// The most streams that fusion may bring into one launch.
    fn fusion_budget(&self) -> usize {
        16
    }

    /// Whether it may run calls together that depend on each other in this way.
    fn fuses(&self, fusion: Fusion) -> bool {
        fusion == Fusion::Elementwise
    }

    /// How to begin a launch that is fused through gathers or reductions. Only the results that are
    /// needed after all of it have regions. It is `None` if the calls had better all run as usual.
    fn first_pass(&self, _launch: &Launch) -> Option<FirstPass> {
        None
    }

    /// How many [ways](Launch::alternative) it has to run a map. They all give the same bits.
    fn alternatives(&self, _launch: &Launch) -> usize {
        1
    }

    /// How it runs some work, for a profile.
    fn schedule_in_words(&self, _work: &Work) -> Option<String> {
        None
    }

    /// Whether each new combination of fused kernels costs a compilation.
    fn compiles_shaders(&self) -> bool {
        true
    }

    /// Whether it takes nodes with a [`Shift`].
    #[cfg_attr(
        not(feature = "mpi"),
        expect(dead_code, reason = "only a process's part is shifted")
    )]
    fn shifts(&self) -> bool {
        false
    }

    /// Whether this process is the one that prints what every process would.
    fn reports(&self) -> bool {
        true
    }

    /// Whether its results have to be waited for.
    fn runs_apart(&self) -> bool {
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

    /// Hands queued work to the device, and gives a way to wait until all of it is done.
    fn finish(&mut self) -> Result<Pending<()>> {
        Ok(Pending::new(|| Ok(Progress::Done(()))))
    }

    /// Fails if the device can no longer be trusted.
    fn health(&self) -> Result<()> {
        Ok(())
    }

    /// Does what dropping it would, for a process that is about to end.
    fn close(&mut self) {}

    /// Marks the start of some work on the device's own clock, if it has one.
    fn start_clock(&mut self) {}

    /// Gives a way to wait for the work since `start_clock`, and for its time on that clock.
    fn stop_clock(&mut self) -> Result<Pending<Option<Duration>>> {
        Ok(Pending::new(|| Ok(Progress::Done(None))))
    }
}
