//! Spreads work on separate kernels over the processor's cores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Work on the IR recurses less deeply than work on the syntax tree.
const STACK_BYTES: usize = crate::limits::STACK_BYTES / 4;
/// With fewer items than this for each, further threads save no time.
const MIN_ITEMS_PER_THREAD: usize = 4;

/// The result of `work` on each item, in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        places.map_while(|at| Some((at, work(items.get(at)?)))).collect::<Vec<_>>()
    };
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(items.len() / MIN_ITEMS_PER_THREAD)
        .min(8);
    let mut results = std::thread::scope(|scope| {
        // A thread that cannot be started only leaves more for the others.
        let start = |_| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_turns).ok()
        };
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}
