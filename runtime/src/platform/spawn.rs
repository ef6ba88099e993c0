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

/// Runs a job on a stack of so many bytes, and gives its result or its panic.
pub(crate) fn with_stack<T: Send>(
    bytes: usize,
    job: impl FnOnce() -> T + Send,
) -> Result<std::thread::Result<T>> {
    std::thread::scope(|scope| {
        Ok(Builder::new().stack_size(bytes).spawn_scoped(scope, job)?.join())
    })
}
