//! Blocks a thread until a device or another thread is done.

use super::Fence;
use crate::{Error, ErrorKind, Result};
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;
use std::task::{Poll, Waker};

/// How far an operation has come without blocking.
#[must_use]
pub(crate) enum Progress<T> {
    Done(T),
    /// It must be resumed once the device has passed this fence, and no sooner.
    Awaiting(Fence),
}

/// Resumes an operation until it is done, and blocks on each of its fences.
pub(crate) fn wait<T>(mut resume: impl FnMut() -> Result<Progress<T>>) -> Result<T> {
    loop {
        match resume()? {
            Progress::Done(value) => return Ok(value),
            Progress::Awaiting(fence) => fence.wait()?,
        }
    }
}

/// The same for a task of [`run_in_background`](super::run_in_background).
pub(crate) async fn wait_async<T>(mut resume: impl FnMut() -> Result<Progress<T>>) -> Result<T> {
    loop {
        match resume()? {
            Progress::Done(value) => return Ok(value),
            Progress::Awaiting(fence) => fence.passed().await?,
        }
    }
}

pub(crate) fn would_block() -> Error {
    Error::new(ErrorKind::WouldBlock, "a browser cannot wait for the GPU")
}

/// A value that one thread gives, and another waits for or polls.
pub(crate) struct Promise<T> {
    state: Mutex<PromiseState<T>>,
    fulfilled: Condvar,
}

struct PromiseState<T> {
    value: Option<T>,
    waker: Option<Waker>,
}

impl<T: Send + 'static> Promise<T> {
    /// The result of a task that runs in the background, and whose waits do not hold up the caller.
    pub fn of<F: Future<Output = T> + 'static>(
        task: impl FnOnce() -> F + Send + 'static,
    ) -> Result<Arc<Promise<T>>> {
        let state = Mutex::new(PromiseState { value: None, waker: None });
        let promise = Arc::new(Promise { state, fulfilled: Condvar::new() });
        let kept = promise.clone();
        match super::run_in_background(
            "brook wait",
            move || async move { kept.fulfil(task().await) },
        ) {
            Ok(()) => Ok(promise),
            Err(error) => crate::error::fail!(
                OutOfMemory,
                "a thread to wait for the device could not be started: {error}"
            ),
        }
    }
}

impl<T> Promise<T> {
    fn fulfil(&self, value: T) {
        let mut state = self.state.lock();
        state.value = Some(value);
        let waker = state.waker.take();
        drop(state);
        self.fulfilled.notify_all();
        waker.into_iter().for_each(Waker::wake);
    }

    pub fn is_ready(&self) -> bool {
        self.state.lock().value.is_some()
    }

    pub fn poll(&self, waker: &Waker) -> Poll<T> {
        let mut state = self.state.lock();
        state.waker = Some(waker.clone());
        state.value.take().map_or(Poll::Pending, Poll::Ready)
    }

    pub async fn value(&self) -> T {
        std::future::poll_fn(|task| self.poll(task.waker())).await
    }

    pub fn wait(&self) -> Result<T> {
        let mut state = self.state.lock();
        loop {
            match state.value.take() {
                Some(value) => return Ok(value),
                None if !super::CAN_BLOCK => return Err(would_block()),
                None => self.fulfilled.wait(&mut state),
            }
        }
    }
}

/// Bounds how many of something are under way.
pub(crate) struct Semaphore {
    available: Mutex<usize>,
    released: Condvar,
}

/// One of a semaphore's permits, until it is dropped.
pub(crate) struct Permit(Arc<Semaphore>);

impl Semaphore {
    pub fn new(permits: usize) -> Arc<Semaphore> {
        let permits = if super::CAN_BLOCK { permits } else { usize::MAX };
        Arc::new(Semaphore { available: Mutex::new(permits), released: Condvar::new() })
    }

    pub fn acquire(self: &Arc<Self>) -> Permit {
        let mut available = self.available.lock();
        self.released.wait_while(&mut available, |available| *available == 0);
        *available -= 1;
        Permit(self.clone())
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        *self.0.available.lock() += 1;
        self.0.released.notify_one();
    }
}
