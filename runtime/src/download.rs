//! Downloads that do not block.

use crate::platform::{Promise, host_buffer};
use crate::raw_stream::RawStream;
use crate::{Element, Result};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

/// The elements of a stream, on their way to the host. [`wait`](Download::wait) for it, or `.await`
/// it under any executor.
#[must_use = "the elements are only given to whoever waits for them"]
pub struct Download<T> {
    elements: Arc<Promise<Result<Vec<T>>>>,
}

impl<T: Element> Download<T> {
    /// `T` is the stream's element type, or else a byte.
    pub(crate) fn start(stream: &RawStream) -> Result<Download<T>> {
        let context = stream.context().clone();
        // Before the context's lock, which the downloads that it waits for may need.
        let permit = context.downloads().acquire();
        let mut engine = stream.context().engine()?;
        let snapshot = stream.handle().snapshot()?;
        let mut data: Vec<T> = host_buffer(
            snapshot.shape.len() * (snapshot.version.layout.size as usize / size_of::<T>()),
        )?;
        let (reader, needs_lock) = (engine.reader(&snapshot)?, engine.needs_lock_to_wait());
        drop(engine);
        let read = move || async move {
            let (_permit, _lock) = (permit, needs_lock.then(|| context.lock()).transpose()?);
            reader.wait_async(bytemuck::cast_slice_mut(&mut data)).await.map(|()| data)
        };
        Ok(Download { elements: Promise::of(read)? })
    }

    /// Whether [`wait`](Download::wait) would return at once.
    pub fn is_ready(&self) -> bool {
        self.elements.is_ready()
    }

    /// Blocks until the elements are there.
    pub fn wait(self) -> Result<Vec<T>> {
        self.elements.wait().map_err(|error| error.or_await("the download"))?
    }
}

impl<T> Future for Download<T> {
    type Output = Result<Vec<T>>;

    fn poll(self: Pin<&mut Self>, task: &mut Context) -> Poll<Self::Output> {
        self.elements.poll(task.waker())
    }
}

impl<T> std::fmt::Debug for Download<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Download").finish_non_exhaustive()
    }
}
