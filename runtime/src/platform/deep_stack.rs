//! Threads with a deep stack, for compilers that recurse.
//!
//! They are kept for later jobs, because wgpu never forgets a thread that has watched for its errors.

use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};

const STACK_BYTES: usize = 64 << 20;

type Job<'j> = Box<dyn FnOnce() + Send + 'j>;

/// Takes jobs, each with a sender that it drops once the job has ended.
type Worker = Sender<(Job<'static>, Sender<()>)>;

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

fn start() -> std::io::Result<Worker> {
    let (worker, jobs): (Worker, _) = channel();
    let serve = || jobs.into_iter().for_each(|(job, _running)| job());
    std::thread::Builder::new()
        .name("brook-compiler".into())
        .stack_size(STACK_BYTES)
        .spawn(serve)?;
    Ok(worker)
}

/// Gives a job's result or its panic. It fails if no thread can be started.
pub(crate) fn with_deep_stack<T: Send>(
    job: impl FnOnce() -> T + Send,
) -> std::io::Result<std::thread::Result<T>> {
    let idle = IDLE.lock().pop();
    let (worker, mut outcome) = (idle.map_or_else(start, Ok)?, None);
    let job: Job = Box::new(|| outcome = Some(catch_unwind(AssertUnwindSafe(job))));
    let (running, ended) = channel();
    // SAFETY: only the lifetime changes. `recv` returns once `running` is dropped, which is after
    // the job has ended or has been dropped, so what it borrows outlives it.
    let job = unsafe { std::mem::transmute::<Job, Job<'static>>(job) };
    _ = worker.send((job, running));
    _ = ended.recv();
    IDLE.lock().push(worker);
    Ok(outcome.expect("a worker runs every job"))
}

#[test]
fn a_thread_outlasts_a_panic_and_takes_the_next_job() {
    assert!(with_deep_stack(|| panic!("a compiler's fault")).unwrap().is_err());
    let own_thread = |_| with_deep_stack(|| std::thread::current().id()).unwrap().unwrap();
    let threads: std::collections::HashSet<_> = (0..100).map(own_thread).collect();
    // Other tests may be using some.
    assert!(threads.len() < 20, "{threads:?}");
}
