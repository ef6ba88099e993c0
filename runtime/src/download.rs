//! Downloads that do not block.

use crate::engine::host_buffer;
use crate::error::fail;
use crate::raw::RawStream;
use crate::{Element, Result};
use parking_lot::{Condvar, Mutex};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

/// Each has a thread and a copy of its stream, so the next waits for one of them to end.
const MOST_UNDER_WAY: usize = 16;

/// The elements of a stream, on their way to the host. [`wait`](Download::wait) for it, or `.await`
/// it under any executor.
#[must_use = "the elements are only given to whoever waits for them"]
pub struct Download<T> {
    shared: Arc<(Mutex<Progress<T>>, Condvar)>,
}

struct Progress<T> {
    result: Option<Result<Vec<T>>>,
    waker: Option<Waker>,
}

/// Counts a context's downloads that are under way.
#[derive(Default)]
pub(crate) struct Semaphore {
    taken: Mutex<usize>,
    released: Condvar,
}

/// A place among the downloads that are under way, until it is dropped.
struct Permit(Arc<Semaphore>);

impl Permit {
    fn acquire(semaphore: &Arc<Semaphore>) -> Permit {
        let mut taken = semaphore.taken.lock();
        semaphore.released.wait_while(&mut taken, |taken| *taken >= MOST_UNDER_WAY);
        *taken += 1;
        Permit(semaphore.clone())
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        *self.0.taken.lock() -= 1;
        self.0.released.notify_one();
    }
}

impl<T: Element> Download<T> {
    pub(crate) fn start(stream: &RawStream) -> Result<Download<T>> {
        let context = stream.context().clone();
        // Before the context's lock, which the downloads that it waits for may need.
        let permit = Permit::acquire(context.downloads());
        let mut engine = stream.context().engine()?;
        let snapshot = stream.snapshot()?;
        let mut data: Vec<T> = host_buffer(snapshot.shape.len())?;
        let (reader, needs_lock) =
            (engine.reader(&snapshot)?, !engine.backend.reads_concurrently());
        let read = move || {
            let _lock = if needs_lock { Some(context.lock()?) } else { None };
            reader(bytemuck::cast_slice_mut(&mut data)).map(|()| data)
        };

        let shared = Arc::new((Mutex::new(Progress { result: None, waker: None }), Condvar::new()));
        let download = Download { shared: shared.clone() };
        let thread =
            std::thread::Builder::new().name("brook download".to_owned()).spawn(move || {
                let result = read();
                drop(permit);
                let waker = {
                    let mut progress = shared.0.lock();
                    progress.result = Some(result);
                    progress.waker.take()
                };
                shared.1.notify_all();
                waker.into_iter().for_each(Waker::wake);
            });
        match thread {
            Ok(_) => Ok(download),
            Err(error) => {
                fail!(OutOfMemory, "a thread for the download could not be started: {error}")
            }
        }
    }

    /// Whether [`wait`](Download::wait) would return at once.
    pub fn is_ready(&self) -> bool {
        self.shared.0.lock().result.is_some()
    }

    /// Blocks until the elements are there.
    pub fn wait(self) -> Result<Vec<T>> {
        let mut progress = self.shared.0.lock();
        loop {
            match progress.result.take() {
                Some(result) => return result,
                None => self.shared.1.wait(&mut progress),
            }
        }
    }
}

impl<T> Future for Download<T> {
    type Output = Result<Vec<T>>;

    fn poll(self: Pin<&mut Self>, task: &mut Context) -> Poll<Self::Output> {
        let mut progress = self.shared.0.lock();
        progress.waker = Some(task.waker().clone());
        progress.result.take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> std::fmt::Debug for Download<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Download").finish_non_exhaustive()
    }
}
