//! A device with its queue of work.

use crate::backend::OpenBackend;
use crate::engine::Engine;
use crate::error::fail;
use crate::platform::{self, Promise, Semaphore};
use crate::profile::Peaks;
use crate::stats::Counters;
use crate::{Options, Profile, Profiling, Result, Runtime, Stats, devices};
use parking_lot::{Mutex, MutexGuard};
use std::sync::{Arc, OnceLock};

/// Each download that does not block has a thread and a copy of its stream, so the next waits for
/// one of them to end.
const MOST_DOWNLOADS: usize = 16;

/// Where streams live and kernels run. Clones share everything, and may be used from any thread.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    engine: Mutex<Engine>,
    counters: Arc<Counters>,
    downloads: Arc<Semaphore>,
    runtime: Runtime,
    device: String,
    /// This process's rank, and how many share the context.
    place: (usize, usize),
}

/// The contexts that last as long as the process: the global one, and one for each back end by name.
static SHARED: [OnceLock<Result<Context>>; 5] = [const { OnceLock::new() }; 5];

/// How those start, if not in the usual way.
static START_SHARED: OnceLock<fn(Options) -> Result<Context>> = OnceLock::new();

impl Context {
    /// Starts the back end that `BRT_RUNTIME` names, or else the best that there is: a hardware GPU
    /// if there is one, and otherwise the CPU.
    pub fn new() -> Result<Context> {
        Context::with_options(Options::from_env()?)
    }

    /// Starts a context with these settings, whatever the environment says.
    pub fn with_options(options: Options) -> Result<Context> {
        let peaks =
            (options.profiling == Profiling::Print).then(|| Context::peaks(&options)).flatten();
        let counters = Arc::default();
        let context = Context::assemble(devices::start(&options, &counters)?, options, counters);
        context.0.engine.lock().profiler.iter_mut().for_each(|profiler| profiler.set_peaks(peaks));
        Ok(context)
    }

    /// As [`new`](Context::new). A browser hands out its GPU only in this way.
    pub async fn new_async() -> Result<Context> {
        Context::with_options_async(Options::from_env()?).await
    }

    /// As [`with_options`](Context::with_options), likewise.
    pub async fn with_options_async(options: Options) -> Result<Context> {
        cfg_select! {
            target_family = "wasm" => {
                let counters = Arc::default();
                Ok(Context::assemble(devices::start_async(&options, &counters).await?, options, counters))
            }
            _ => Context::with_options(options),
        }
    }

    /// The limits of the device that some options choose. A profile does without them if it must.
    fn peaks(options: &Options) -> Option<Peaks> {
        let options =
            Options { profiling: Profiling::Off, dump: None, optimise: true, ..options.clone() };
        Context::with_options(options).ok()?.lock().ok()?.measure_peaks().ok()
    }

    pub(crate) fn assemble(
        open: OpenBackend,
        options: Options,
        counters: Arc<Counters>,
    ) -> Context {
        Context::assemble_at((0, 1), open, options, counters)
    }

    pub(crate) fn assemble_at(
        place: (usize, usize),
        open: OpenBackend,
        options: Options,
        counters: Arc<Counters>,
    ) -> Context {
        let engine =
            Mutex::new(Engine::new(open.backend, &open.device_name, options, counters.clone()));
        Context(Arc::new(Shared {
            engine,
            counters,
            downloads: Semaphore::new(MOST_DOWNLOADS),
            runtime: open.runtime,
            device: open.device_name,
            place,
        }))
    }

    /// The context of translated C host code. It starts as [`Context::new`] does, on first use.
    pub fn global() -> Result<Context> {
        Context::shared(None).cloned()
    }

    /// The same, or its like on another back end.
    pub(crate) fn shared(runtime: Option<Runtime>) -> Result<&'static Context> {
        let start = || {
            let options = Options::from_env()?;
            let start = START_SHARED.get().copied().unwrap_or(Context::with_options);
            let context = start(Options { runtime: runtime.or(options.runtime), ..options })?;
            platform::at_exit(report_at_exit);
            Ok(context)
        };
        SHARED[runtime.map_or(0, |it| it as usize + 1)]
            .get_or_init(start)
            .as_ref()
            .map_err(Clone::clone)
    }

    #[cfg(feature = "mpi")]
    pub(crate) fn share_by(start: fn(Options) -> Result<Context>) {
        START_SHARED.get_or_init(|| start);
    }

    /// This process's number among those that share the context, from 0.
    pub fn rank(&self) -> usize {
        self.0.place.0
    }

    /// How many processes share the context. It is 1, unless they do so over MPI.
    pub fn processes(&self) -> usize {
        self.0.place.1
    }

    /// The back end that it runs on.
    pub fn runtime(&self) -> Runtime {
        self.0.runtime
    }

    /// The name of its device.
    pub fn device_name(&self) -> &str {
        &self.0.device
    }

    /// Hands every call so far to the device, without waiting. Results never need it.
    pub fn flush(&self) -> Result<()> {
        let mut engine = self.engine()?;
        engine.evaluate_all()?;
        engine.backend.flush()
    }

    /// Waits until every call so far has run. Results never need it; timings do.
    pub fn finish(&self) -> Result<()> {
        let mut engine = self.engine()?;
        engine.evaluate_all()?;
        engine.backend.finish()?.wait().map_err(|error| error.or_await("`finish_async`"))
    }

    /// As [`finish`](Context::finish), without blocking.
    pub async fn finish_async(&self) -> Result<()> {
        let (pending, needs_lock) = {
            let mut engine = self.engine()?;
            engine.evaluate_all()?;
            (engine.backend.finish()?, engine.needs_lock_to_wait())
        };
        let context = self.clone();
        let wait = move || async move {
            let _lock = needs_lock.then(|| context.lock()).transpose()?;
            pending.wait_async().await
        };
        Promise::of(wait)?.value().await
    }

    /// Counts of what it has done.
    pub fn stats(&self) -> Stats {
        self.0.counters.read()
    }

    /// The time and work of each kernel so far, if [`Options::profiling`] is on.
    pub fn profile(&self) -> Option<Profile> {
        self.lock_in_any_health().ok()?.profiler.as_ref().map(|profiler| profiler.profile())
    }

    /// What [`Options::check`] has found so far. Each line went to standard error too.
    pub fn check_reports(&self) -> Vec<String> {
        self.lock_in_any_health().map(|engine| engine.reported.lines.clone()).unwrap_or_default()
    }

    pub(crate) fn downloads(&self) -> &Arc<Semaphore> {
        &self.0.downloads
    }

    /// Takes the lock to begin an operation of the program's.
    pub(crate) fn engine(&self) -> Result<MutexGuard<'_, Engine>> {
        let mut engine = self.lock()?;
        engine.limit_retention();
        Ok(engine)
    }

    /// Takes the lock, unless the device has failed.
    pub(crate) fn lock(&self) -> Result<MutexGuard<'_, Engine>> {
        let engine = self.lock_in_any_health()?;
        engine.backend.health()?;
        Ok(engine)
    }

    fn lock_in_any_health(&self) -> Result<MutexGuard<'_, Engine>> {
        match self.0.engine.try_lock() {
            Some(engine) => Ok(engine),
            None if platform::is_in_callback() => fail!(
                Unavailable,
                "a wgpu callback cannot use a context that is in the middle of an operation: have the callback send a message instead"
            ),
            None => Ok(self.0.engine.lock()),
        }
    }
}

/// The shared contexts are never dropped, so what a drop would do is done here.
extern "C" fn report_at_exit() {
    let contexts = SHARED.iter().filter_map(|context| context.get()?.as_ref().ok());
    for mut engine in contexts.filter_map(|context| context.0.engine.try_lock()) {
        engine.profiler = None;
        engine.backend.close();
    }
}

/// Whether they are clones of one context.
impl PartialEq for Context {
    fn eq(&self, other: &Context) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl std::fmt::Debug for Context {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Context ({} on {})", self.0.runtime, self.0.device)
    }
}
