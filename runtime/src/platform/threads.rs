//! Shares tasks between the calling thread and a pool of helpers.
//!
//! The caller holds its context's lock, so it must not steal other work while it waits, as a rayon
//! worker would: that work might want the same lock. Nor does it wait for helpers to wake, so a
//! short job costs little more than it would alone.

use crate::Result;
use parking_lot::{Mutex, RwLock};
use rayon::{ThreadPool, ThreadPoolBuilder};
use smallvec::SmallVec;
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

/// Below so many simple steps, waking a helper takes longer than it saves.
const WORTH_SHARING: usize = 1 << 17;

/// The most threads that a job can have, with the caller.
pub(crate) static COUNT: LazyLock<usize> = LazyLock::new(|| {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
});

/// `None` if no threads can be started.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .num_threads(*COUNT - 1)
        .thread_name(|index| format!("brook-{index}"))
        .stack_size(16 << 20)
        .build()
        .ok()
});

/// How many threads a job of about so many simple steps should have.
pub(crate) fn count_for(steps: usize) -> usize {
    COUNT.min(steps / WORTH_SHARING + 1)
}

/// Which task a thread takes next.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// The first that is left, so each thread's tasks come in order.
    Ascending,
    /// Those of a range of its own, and then the others'. Launch after launch, a thread then
    /// meets the same part of a stream, which is still in its cache.
    Nearby,
}

/// Consecutive tasks that nobody has taken yet. Each is on a cache line of its own.
#[repr(align(64))]
struct TaskRange {
    next: AtomicUsize,
    end: usize,
}

/// The numbers of the tasks that one thread takes.
pub(crate) struct Tasks<'j> {
    ranges: &'j [TaskRange],
    /// The ranges that are still to visit. Their numbers wrap round.
    unvisited: Range<usize>,
}

impl Iterator for Tasks<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        while !self.unvisited.is_empty() {
            let range = &self.ranges[self.unvisited.start % self.ranges.len()];
            let task = range.next.fetch_add(1, Relaxed);
            if task < range.end {
                return Some(task);
            }
            self.unvisited.start += 1;
        }
        None
    }
}

/// Ends the helpers' access to a job when dropped, once those that began it have finished.
struct JobGuard(Arc<RwLock<Option<&'static Job<'static>>>>);

/// One thread's part, by the number of the thread.
type Job<'j> = dyn Fn(usize) + Sync + 'j;

impl Drop for JobGuard {
    fn drop(&mut self) {
        *self.0.write() = None;
    }
}

/// Calls `work` on this thread and on others, up to `threads` in all. Each takes tasks until none are left.
pub(crate) fn share(threads: usize, count: usize, order: Order, work: impl Fn(Tasks) + Sync) {
    let threads = threads.min(count).max(1);
    let parts = match order {
        Order::Ascending => 1,
        Order::Nearby => threads,
    };
    let start = |part: usize| count.min(part * count.div_ceil(parts));
    let ranges: SmallVec<[TaskRange; 1]> = (0..parts)
        .map(|part| TaskRange { next: start(part).into(), end: start(part + 1) })
        .collect();
    let job = |thread| work(Tasks { ranges: &ranges, unvisited: thread..thread + parts });
    let _job_guard = (threads > 1).then(|| {
        // SAFETY: helpers reach the job only while they hold the lock, and dropping the guard takes
        // it away from them before `job` goes out of scope, also in a panic.
        let job = unsafe { std::mem::transmute::<&Job, &'static Job<'static>>(&job) };
        let job_guard = JobGuard(Arc::new(RwLock::new(Some(job))));
        for pool in HELPERS.iter().cycle().take(threads - 1) {
            let slot = job_guard.0.clone();
            pool.spawn(move || {
                if let Some(guard) = slot.try_read() {
                    guard.inspect(|job| job(1 + rayon::current_thread_index().unwrap_or(0)));
                }
            });
        }
        job_guard
    });
    job(0);
}

/// As [`share`], for work that may fail.
pub(crate) fn try_share(
    threads: usize,
    count: usize,
    order: Order,
    work: impl Fn(Tasks) -> Result<()> + Sync,
) -> Result<()> {
    let outcome = Mutex::new(Ok(()));
    share(threads, count, order, |tasks| {
        if let Err(error) = work(tasks) {
            *outcome.lock() = Err(error);
        }
    });
    outcome.into_inner()
}

/// Calls `work` on each item, on up to `threads` threads.
pub(crate) fn each<I: ExactSizeIterator + Send>(
    threads: usize,
    items: I,
    work: impl Fn(I::Item) + Sync,
) {
    let count = items.len();
    let items = Mutex::new(items);
    share(threads, count, Order::Ascending, |tasks| {
        tasks.map_while(|_| items.lock().next()).for_each(&work)
    });
}

/// The results of `work` on each item, in order.
pub(crate) fn map<I: ExactSizeIterator + Send, R: Send + Default>(
    threads: usize,
    items: I,
    work: impl Fn(I::Item) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<R> = std::iter::repeat_with(R::default).take(items.len()).collect();
    each(threads, items.zip(&mut results), |(item, result)| *result = work(item));
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_task_is_taken_once() {
        for (threads, count) in [(1, 0), (1, 5), (2, 1), (4, 5), (7, 100)] {
            for order in [Order::Ascending, Order::Nearby] {
                let taken = Mutex::new(Vec::new());
                share(threads, count, order, |tasks| {
                    tasks.for_each(|task| taken.lock().push(task))
                });
                let mut taken = taken.into_inner();
                taken.sort();
                assert_eq!(taken, Vec::from_iter(0..count));
            }
        }
    }
}
