//! Threads that each do one job.

use std::io::Result;
use std::thread::Builder;

pub(crate) use std::thread::JoinHandle as Thread;

pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<Thread<T>> {
    Builder::new().name(name.to_owned()).spawn(job)
}

/// Runs a task to its end on a thread of its own, which it may block.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn run_in_background<F: Future<Output = ()>>(
    name: &str,
    task: impl FnOnce() -> F + Send + 'static,
) -> Result<()> {
    spawn(name, || pollster::block_on(task())).map(drop)
}

/// Gives the result of one of wgpu's futures. Only a browser has to hand it to `later` instead.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn settle<T>(future: impl Future<Output = T>, _later: impl FnOnce(T)) -> Option<T> {
    Some(pollster::block_on(future))
}
