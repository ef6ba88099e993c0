//! Counts of what a context has done.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

macro_rules! counters {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What a context has done since it was made. Calls that are still put off are not launches yet.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Stats {
            $($(#[$doc])* pub $name: u64,)*
        }

        /// The running form of [`Stats`], shared with the back end.
        #[derive(Default)]
        pub(crate) struct Counters {
            $(pub $name: Counter,)*
        }

        impl Counters {
            pub fn read(&self) -> Stats {
                Stats { $($name: self.$name.get(),)* }
            }
        }
    };
}

counters! {
    /// Calls of kernels and reduce functions.
    calls,
    /// Those that are put off now, and are kept because their results may yet be asked for.
    deferred_calls,
    /// Operations given to the back end. A fused chain is one.
    launches,
    /// Launches that a GPU back end passed on to the CPU.
    cpu_fallbacks,
    /// Dispatches of compute shaders.
    compute_passes,
    /// Render passes.
    render_passes,
    /// Batches handed to the device.
    submissions,
    /// Shaders compiled for the device.
    pipelines,
    /// Those of them that were freed because their kernels had been dropped.
    freed_pipelines,
    /// Buffers, textures or host arrays obtained for streams and scratch data, not counting reuse.
    allocations,
    /// The bytes that they hold now, including those kept for reuse.
    allocated_bytes,
    /// The most that `allocated_bytes` has been.
    peak_bytes,
    /// Bytes copied from host memory into streams.
    uploaded_bytes,
    /// Bytes copied from streams to host memory.
    downloaded_bytes,
    /// Bytes of streams that this process has sent to others, counted once for each that they went to.
    sent_bytes,
    /// The messages that they went in.
    sent_messages,
}

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Relaxed);
    }

    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

/// Keeps a deferred call in the counts until it is dropped.
pub(crate) struct DeferredCount(Arc<Counters>);

impl DeferredCount {
    pub fn new(counters: &Arc<Counters>) -> DeferredCount {
        counters.deferred_calls.add(1);
        DeferredCount(counters.clone())
    }
}

impl Drop for DeferredCount {
    fn drop(&mut self) {
        self.0.deferred_calls.0.fetch_sub(1, Relaxed);
    }
}

/// Keeps an allocation in the counts until it is dropped.
pub(crate) struct Allocation {
    counters: Arc<Counters>,
    bytes: u64,
}

impl Allocation {
    pub fn new(counters: &Arc<Counters>, bytes: u64) -> Allocation {
        counters.allocations.add(1);
        let total = counters.allocated_bytes.0.fetch_add(bytes, Relaxed) + bytes;
        counters.peak_bytes.0.fetch_max(total, Relaxed);
        Allocation { counters: counters.clone(), bytes }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.counters.allocated_bytes.0.fetch_sub(self.bytes, Relaxed);
    }
}
