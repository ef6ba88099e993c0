//! Everything between a call and the back end: checking shapes, settling aliasing, and fusing.
//!
//! ```text
//! call → bind (shapes, overlap) → defer, or: plan (fuse) → execute → back end
//! ```

mod bind;
mod call;
mod chain;
mod check;
mod deferred;
mod fallback;
mod fuse;
mod handle;
mod implied;
mod library;
mod messages;
mod obstacle;
mod part;
mod payback;
mod peaks;
mod queue;
mod retention;
mod scatter_add;
mod storage;
mod tune;
mod unfused;
mod version;

pub use bind::Argument;
pub(crate) use fallback::Mirror;
pub(crate) use handle::Handle;
pub(crate) use version::{Current, Snapshot, State, Version};

use crate::backend::{Backend, Storage, Work};
use crate::cache::{self, Cache};
use crate::profile::Profiler;
use crate::stats::Counters;
use crate::{Check, Options, Profiling, Result, cpu, platform};
use check::Reported;
use deferred::DeferredCalls;
use payback::Payback;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use tune::Winners;

const MOST_WARNINGS: usize = 256;
const MOST_REUSED: usize = 256;

/// The state of one context. It is behind the context's lock, so operations happen one at a time.
pub(crate) struct Engine {
    pub backend: Box<dyn Backend>,
    pub profiler: Option<Profiler>,
    pub reported: Reported,
    counters: Arc<Counters>,
    pub options: Options,
    payback: Payback,
    /// Only where schedules are tuned.
    winners: Option<Winners>,
    /// The kernels with gathers whose results have had to be computed a second time.
    reused: Cache<u64, ()>,
    adders: scatter_add::Adders,
    /// For the calls that a GPU back end refuses.
    cpu: Option<cpu::Cpu>,
    deferred: DeferredCalls,
    /// The bytes that deferred calls have come to keep alive since `limit_retention` last looked.
    superseded_bytes: Arc<AtomicU64>,
    warnings: Cache<String, ()>,
}

impl Engine {
    pub fn new(
        backend: Box<dyn Backend>,
        device: &str,
        mut options: Options,
        counters: Arc<Counters>,
    ) -> Engine {
        // A checked run looks at each call on its own.
        options.fuse &= options.optimise && options.check == Check::Off;
        if !backend.reports() && options.profiling != Profiling::Off {
            options.profiling = Profiling::Collect;
        }
        let profiler = (options.profiling != Profiling::Off)
            .then(|| Profiler::new(&options.profiling, &counters));
        Engine {
            backend,
            profiler,
            reported: Reported::new(),
            counters,
            winners: (options.tune && options.fuse).then(|| Winners::load(device)),
            options,
            payback: Payback::new(),
            reused: cache::holding(MOST_REUSED),
            adders: Default::default(),
            cpu: None,
            deferred: DeferredCalls::default(),
            superseded_bytes: Arc::default(),
            warnings: cache::holding(MOST_WARNINGS),
        }
    }

    /// Gives work to the device, or to the CPU if the device cannot do it.
    pub fn execute(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        match self.options.check {
            Check::Off => self.launch_work(work),
            check => self.execute_checked(work, check, |engine| engine.launch_work(work)),
        }
    }

    fn launch_work(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        self.counters.launches.add(1);
        let run = |engine: &mut Engine| match engine.refusal(work) {
            None => engine.backend.execute(work),
            Some(reason) => engine.fall_back(work, reason),
        };
        let Some(start) = self.profiler.as_ref().map(Profiler::start) else {
            return run(self).map_err(|error| error.within(work.name()));
        };
        self.backend.start_clock();
        let pushed = run(self).map_err(|error| error.within(work.name()))?;
        let is_on_device = self.refusal(work).is_none();
        let time = self.backend.stop_clock()?.wait()?.filter(|_| is_on_device);
        if let Some(profiler) = &mut self.profiler {
            profiler.launched(work, &pushed, start, time);
            let schedule = self.backend.schedule_in_words(work).filter(|_| is_on_device);
            schedule
                .into_iter()
                .for_each(|it| profiler.explain(work.name(), format!("ran as {it}")));
        }
        Ok(pushed)
    }

    /// Whether a thread in the background must hold the context's lock while it waits for the device.
    pub fn needs_lock_to_wait(&self) -> bool {
        platform::CAN_BLOCK && !self.backend.reads_concurrently()
    }

    /// Writes a line to standard error, unless this context has written it before.
    pub fn warn_once(&mut self, line: String) {
        if self.backend.reports() && self.warnings.get(&line).is_none() {
            platform::warn(&line);
            self.warnings.put(line, ());
        }
    }
}
