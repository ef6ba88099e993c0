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
