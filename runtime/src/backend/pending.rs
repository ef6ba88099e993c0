//! Operations that a back end has started, and that end when its device gets to them.
//!
//! Each is a state machine. Resuming it never blocks: it either ends, or names the fence that it
//! needs the device to pass first.

use crate::Result;
use crate::platform::{self, Fence, Progress};

/// An operation that ends with a `T`.
#[must_use]
pub(crate) struct Pending<T>(Box<dyn FnMut() -> Result<Progress<T>> + Send>);

/// Copies a storage out to host memory of exactly its size. Each step is given the same memory.
#[must_use]
pub(crate) struct Reader(Box<ReadStep>);

type ReadStep = dyn FnMut(&mut [u8]) -> Result<Progress<()>> + Send;

impl<T: 'static> Pending<T> {
    pub fn new(resume: impl FnMut() -> Result<Progress<T>> + Send + 'static) -> Pending<T> {
        Pending(Box::new(resume))
    }

    /// An operation that begins once the device has passed a fence.
    pub fn after(
        fence: Fence,
        mut resume: impl FnMut() -> Result<Progress<T>> + Send + 'static,
    ) -> Pending<T> {
        let mut fence = Some(fence);
        Pending::new(move || fence.take().map_or_else(&mut resume, |it| Ok(Progress::Awaiting(it))))
    }

    pub fn resume(&mut self) -> Result<Progress<T>> {
        (self.0)()
    }

    /// Blocks until it has ended.
    pub fn wait(self) -> Result<T> {
        platform::wait(self.0)
    }

    /// Only for a task in the background.
    pub async fn wait_async(self) -> Result<T> {
        platform::wait_async(self.0).await
    }
}

impl Reader {
    pub fn new(resume: impl FnMut(&mut [u8]) -> Result<Progress<()>> + Send + 'static) -> Reader {
        Reader(Box::new(resume))
    }

    pub fn resume(&mut self, bytes: &mut [u8]) -> Result<Progress<()>> {
        (self.0)(bytes)
    }

    /// The same reader, after another operation has ended well.
    pub fn after(mut self, first: Pending<()>) -> Reader {
        let mut first = Some(first);
        Reader::new(move |bytes| {
            if let Some(waiting @ Progress::Awaiting(_)) =
                first.as_mut().map(Pending::resume).transpose()?
            {
                return Ok(waiting);
            }
            first = None;
            self.resume(bytes)
        })
    }

    /// Only for a task in the background.
    pub async fn wait_async(mut self, bytes: &mut [u8]) -> Result<()> {
        platform::wait_async(|| self.resume(bytes)).await
    }

    /// Blocks until all the bytes are there, and lets go of the storage.
    pub fn wait(mut self, bytes: &mut [u8]) -> Result<()> {
        platform::wait(|| self.resume(bytes))
    }
}
