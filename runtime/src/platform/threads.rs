//! Shares tasks between the calling thread and a pool of helpers.
//!
//! The caller holds its context's lock, so it must not steal other work while it waits, as a rayon
//! worker would: that work might want the same lock. Nor does it wait for helpers to wake, so a
//! short job costs little more than it would alone.

use super::helpers;
use crate::Result;
use parking_lot::Mutex;
use smallvec::SmallVec;
use std::num::NonZero;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Below so many simple steps, moving the data between cores takes longer than sharing saves.
const WORTH_SHARING: usize = 1 << 17;
/// The fewest simple steps for each thread of a job that is shared.
pub(crate) const LEAST_SHARE: usize = 1 << 14;

/// The most threads that a job can have, with the caller.
pub(crate) static COUNT: LazyLock<usize> = LazyLock::new(|| {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    let share = |cores: NonZero<usize>| NonZero::new(cores.get() / SHARERS.load(Relaxed));
    asked.or_else(|| share(std::thread::available_parallelism().ok()?)).map_or(1, NonZero::get)
});

/// How many processes run on this one's cores.
static SHARERS: AtomicUsize = AtomicUsize::new(1);

/// Leaves other processes their share of the cores. It has no effect once a job has run.
#[cfg(feature = "mpi")]
pub(crate) fn share_among(processes: usize) {
    SHARERS.fetch_max(processes, Relaxed);
}

/// The first core that this process may run on, where the system binds processes to cores.
#[cfg(feature = "mpi")]
pub(crate) fn first_core() -> u32 {
    cfg_select! {
        // SAFETY: a set of zeros is valid, it has the size that is given, and each core is within it.
        target_os = "linux" => unsafe {
            let mut cores: libc::cpu_set_t = std::mem::zeroed();
            libc::sched_getaffinity(0, size_of_val(&cores), &mut cores);
            (0..libc::CPU_SETSIZE as u32).find(|&core| libc::CPU_ISSET(core as usize, &cores)).unwrap_or(0)
        },
        _ => 0,
    }
}

/// How many threads a job of about so many simple steps should have.
pub(crate) fn count_for(steps: usize) -> usize {
    if steps < WORTH_SHARING { 1 } else { COUNT.min(steps / LEAST_SHARE) }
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
            // Every thread visits every range, and only looking leaves its line in the others' caches.
            if range.next.load(Relaxed) < range.end
                && let task = range.next.fetch_add(1, Relaxed)
                && task < range.end
            {
                return Some(task);
            }
            self.unvisited.start += 1;
        }
        None
    }
}

/// Calls `work` on this thread and on others, up to `threads` in all. Each takes tasks until none are left.
pub(crate) fn share(threads: usize, count: usize, order: Order, work: impl Fn(Tasks) + Sync) {
    let threads = threads.min(count).max(1);
    let parts = match order {
        Order::Ascending => 1,
        Order::Nearby => threads,
    };
    let start = |part: usize| (part * count).div_ceil(parts);
    let ranges: SmallVec<[TaskRange; 1]> = (0..parts)
        .map(|part| TaskRange { next: start(part).into(), end: start(part + 1) })
        .collect();
    let job = |thread| work(Tasks { ranges: &ranges, unvisited: thread..thread + parts });
    helpers::run(threads, &job);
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
    fn callers_on_many_threads_each_get_all_their_work_done() {
        let count_all = || {
            for count in 0..300 {
                let done = AtomicUsize::new(0);
                share(3, count, Order::Nearby, |tasks| _ = done.fetch_add(tasks.count(), Relaxed));
                assert_eq!(done.into_inner(), count);
            }
        };
        std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(count_all)));
    }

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
