//! Shares tasks between the calling thread and a pool of helpers.
//!
//! The caller holds its context's lock, so it must not steal other work while it waits, as a rayon
//! worker would: that work might want the same lock. Nor does it wait for helpers to wake, so a
//! short job costs little more than it would alone.

use crate::Result;
use parking_lot::{Mutex, RwLock};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

/// Below so many simple steps, waking a helper takes longer than it saves.
const WORTH_SHARING: usize = 1 << 17;

/// `None` if no threads can be started. `RAYON_NUM_THREADS` sets the size.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new()
        .thread_name(|index| format!("brook-{index}"))
        .stack_size(16 << 20)
        .build()
        .ok()
});

/// How many threads a job of about so many simple steps should have.
pub(crate) fn count_for(steps: usize) -> usize {
    match steps / WORTH_SHARING {
        0 => 1,
        shares => POOL.as_ref().map_or(1, ThreadPool::current_num_threads).min(shares + 1),
    }
}

/// The numbers of the tasks that nobody has taken yet.
pub(super) struct Tasks {
    next: AtomicUsize,
    count: usize,
}

impl Iterator for &Tasks {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&task| task < self.count)
    }
}

/// Ends the helpers' access to a job when dropped, once those that began it have finished.
struct Offer(Arc<RwLock<Option<&'static (dyn Fn() + Sync)>>>);

impl Drop for Offer {
    fn drop(&mut self) {
        *self.0.write() = None;
    }
}

/// Calls `work` on this thread and on others, up to `threads` in all. Each takes tasks until none are left.
pub(super) fn share(threads: usize, count: usize, work: impl Fn(&Tasks) + Sync) {
    let tasks = Tasks { next: AtomicUsize::new(0), count };
    let job = || work(&tasks);
    let helpers = threads.min(count).saturating_sub(1);
    let _offer = (helpers > 0).then(|| {
        // SAFETY: helpers reach the job only while they hold the lock, and dropping the offer takes
        // it away from them before `job` goes out of scope, also in a panic.
        let job =
            unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(&job) };
        let offer = Offer(Arc::new(RwLock::new(Some(job))));
        for pool in POOL.iter().cycle().take(helpers) {
            let slot = offer.0.clone();
            pool.spawn(move || {
                if let Some(guard) = slot.try_read() {
                    guard.inspect(|job| job());
                }
            });
        }
        offer
    });
    job();
}

/// As [`share`], for work that may fail.
pub(super) fn try_share(
    threads: usize,
    count: usize,
    work: impl Fn(&Tasks) -> Result<()> + Sync,
) -> Result<()> {
    let outcome = Mutex::new(Ok(()));
    share(threads, count, |tasks| {
        if let Err(error) = work(tasks) {
            *outcome.lock() = Err(error);
        }
    });
    outcome.into_inner()
}

/// Calls `work` on each item, on up to `threads` threads.
pub(super) fn each<I: ExactSizeIterator + Send>(
    threads: usize,
    items: I,
    work: impl Fn(I::Item) + Sync,
) {
    let count = items.len();
    let items = Mutex::new(items);
    share(threads, count, |tasks| tasks.map_while(|_| items.lock().next()).for_each(&work));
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
