//! Bounds the memory that deferred calls keep alive.
//!
//! A version is *superseded* when its stream has been written again or dropped. A deferred call that
//! reads it *retains* its memory. That is fair while the call's results, which take no memory yet,
//! are about as large. Where they are not, the call is run, and lets go.

use super::version::DeferredCall;
use super::{Engine, Version};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// One call may retain so many times the size of its results.
const MOST_RETAINED_RATIO: u64 = 16;
/// All together may retain the size of their results, and so many times the largest besides.
const SPARE_RESULTS: u64 = 2;
/// The most calls that wait with a result in some stream. It bounds the time that a survey takes.
const MOST_ROOTS: usize = 1_024;
/// So many calls are surveyed whenever anything is superseded. Each further one makes the survey
/// wait for `BYTES_PER_CALL` more, so that its time is spread over the work that caused it.
const FEW_CALLS: usize = 64;
const BYTES_PER_CALL: usize = 1 << 10;

/// A deferred call whose results a stream has, and what it retains through all the calls behind it.
struct Root {
    call: Weak<DeferredCall>,
    result_bytes: u64,
    /// Each superseded version, with its size.
    retained: SmallVec<[(*const Version, u64); 4]>,
}

impl Root {
    fn survey(call: Arc<DeferredCall>) -> Root {
        let mut root = Root {
            call: Arc::downgrade(&call),
            result_bytes: call.result_bytes(),
            retained: SmallVec::new(),
        };
        root.add(&call, &mut SmallVec::new());
        root
    }

    fn add(&mut self, call: &DeferredCall, visited: &mut SmallVec<[*const Version; 32]>) {
        for input in call.inputs() {
            if visited.contains(&Arc::as_ptr(input)) {
                continue;
            }
            visited.push(Arc::as_ptr(input));
            if let Some((producer, _)) = input.producer() {
                self.add(&producer, visited);
            } else if input.is_superseded() {
                self.retained.push((Arc::as_ptr(input), input.bytes()));
            }
        }
    }

    fn retained_bytes(&self) -> u64 {
        self.retained.iter().map(|(_, bytes)| bytes).sum()
    }
}

/// How many times the size of its results each call may go on retaining.
fn allowed_ratio(roots: &[Root]) -> u64 {
    let retained: FxHashMap<_, _> = roots.iter().flat_map(|root| root.retained.clone()).collect();
    let results = || roots.iter().map(|root| root.result_bytes);
    let allowance = results().sum::<u64>() + SPARE_RESULTS * results().max().unwrap_or(0);
    if retained.values().sum::<u64>() <= allowance { MOST_RETAINED_RATIO } else { 1 }
}

impl Engine {
    /// Runs the deferred calls that retain too much. It comes before each operation.
    pub fn limit_retention(&mut self) {
        let calls = self.deferred.len();
        let tolerated = calls.saturating_sub(FEW_CALLS) * BYTES_PER_CALL;
        if self.superseded_bytes.load(Relaxed) > tolerated as u64 || calls > 2 * MOST_ROOTS {
            self.superseded_bytes.store(0, Relaxed);
            self.run_retaining_calls();
        }
    }

    fn run_retaining_calls(&mut self) {
        let calls = self.deferred.roots();
        let roots: Vec<_> = calls.iter().filter_map(Weak::upgrade).map(Root::survey).collect();
        let (ratio, surplus) = (allowed_ratio(&roots), roots.len().saturating_sub(MOST_ROOTS));
        for (age_rank, root) in roots.iter().enumerate() {
            if age_rank < surplus || root.retained_bytes() > ratio * root.result_bytes {
                self.run_early(&root.call);
            }
        }
    }

    fn run_early(&mut self, call: &Weak<DeferredCall>) {
        if let Some(call) = call.upgrade().filter(|call| call.result_bytes() > 0) {
            // A call that fails stays deferred, and reports the fault when its result is needed.
            let _ = self.evaluate(&call);
        }
    }
}
