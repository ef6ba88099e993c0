//! A device with its queue of work.

use crate::backend::Backend;
use crate::download::Semaphore;
use crate::engine::Engine;
use crate::raw::RawStream;
use crate::stats::Counters;
use crate::{Element, Floats, IntoShape, Options, Profile, Result, Runtime, Stats, Stream, cpu};
use parking_lot::{Mutex, MutexGuard};
use std::sync::{Arc, OnceLock};

/// Where streams live and kernels run. Clones share everything, and may be used from any thread.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    engine: Mutex<Engine>,
    counters: Arc<Counters>,
    downloads: Arc<Semaphore>,
    runtime: Runtime,
    device: String,
}

/// A back end that has started.
pub(crate) struct Started {
    pub backend: Box<dyn Backend>,
    pub runtime: Runtime,
    pub device: String,
}

static GLOBAL: OnceLock<Result<Context>> = OnceLock::new();

impl Context {
    /// Starts the back end that `BRT_RUNTIME` names, or else the best that there is: a hardware GPU
    /// if there is one, and otherwise the CPU.
    pub fn new() -> Result<Context> {
        Context::with_options(Options::from_env()?)
    }

    /// Starts a context with these settings, whatever the environment says.
    pub fn with_options(options: Options) -> Result<Context> {
        let counters = Arc::default();
        let started = match options.runtime {
            Some(Runtime::Cpu) => None,
            _ => crate::devices::start_gpu(&options, &counters)?,
        };
        let started = started.unwrap_or_else(|| Started {
            backend: Box::new(cpu::Cpu::new(&options, &counters)),
            runtime: Runtime::Cpu,
            device: crate::devices::cpu_name(),
        });
        Ok(Context::assemble(started, options, counters))
    }

    pub(crate) fn assemble(started: Started, options: Options, counters: Arc<Counters>) -> Context {
        let engine = Mutex::new(Engine::new(started.backend, options, counters.clone()));
        Context(Arc::new(Shared {
            engine,
            counters,
            downloads: Arc::default(),
            runtime: started.runtime,
            device: started.device,
        }))
    }

    /// The context of translated C host code. It starts as [`Context::new`] does, on first use.
    pub fn global() -> Result<Context> {
        let start = || {
            let context = Context::new()?;
            // SAFETY: the callback is a plain function that lives as long as the process.
            unsafe { libc::atexit(report_at_exit) };
            Ok(context)
        };
        GLOBAL.get_or_init(start).clone()
    }

    /// The back end that it runs on.
    pub fn runtime(&self) -> Runtime {
        self.0.runtime
    }

    /// The name of its device.
    pub fn device_name(&self) -> &str {
        &self.0.device
    }

    /// A stream of zeros. It takes no memory until it is used.
    pub fn stream<T: Element>(&self, shape: impl IntoShape) -> Result<Stream<T>> {
        RawStream::new(self, T::layout(), shape.into_shape()?).map(Stream::from_raw)
    }

    /// A stream with a copy of `data`, in row-major order.
    pub fn stream_from<T: Element>(&self, shape: impl IntoShape, data: &[T]) -> Result<Stream<T>> {
        let stream = self.stream(shape)?;
        stream.upload(data)?;
        Ok(stream)
    }

    /// A read-only stream that steps evenly from `start` towards `end`, and takes no memory.
    ///
    /// With one axis every lane advances along it. With more, `T` has a lane for each, and `.x`
    /// advances along the last.
    pub fn iter<T: Floats>(&self, shape: impl IntoShape, start: T, end: T) -> Result<Stream<T>> {
        let (start, end) = ([start], [end]);
        let (start, end) = (bytemuck::cast_slice(&start), bytemuck::cast_slice(&end));
        RawStream::iterator(self, shape.into_shape()?, start, end).map(Stream::from_raw)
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
        engine.backend.finish()
    }

    /// Counts of what it has done.
    pub fn stats(&self) -> Stats {
        self.0.counters.read()
    }

    /// The time and work of each kernel so far, if [`Options::profiling`] is on.
    pub fn profile(&self) -> Option<Profile> {
        self.0.engine.lock().profiler.as_ref().map(|profiler| profiler.profile())
    }

    /// What [`Options::check`] has found so far. Each line went to standard error too.
    pub fn check_reports(&self) -> Vec<String> {
        self.0.engine.lock().reported.lines.clone()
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
        let engine = self.0.engine.lock();
        engine.backend.health()?;
        Ok(engine)
    }
}

/// The global context is never dropped, so what a drop would do is done here.
extern "C" fn report_at_exit() {
    if let Some(Ok(context)) = GLOBAL.get()
        && let Some(mut engine) = context.0.engine.try_lock()
    {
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
