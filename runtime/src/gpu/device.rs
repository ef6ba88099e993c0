//! A wgpu device, and whether it can still be trusted.

mod profile;

use super::batch::Batch;
use super::pipelines::Pipelines;
use super::tables::Tables;
use crate::error::fail;
use crate::platform::{self, Fence, FencedDevice};
use crate::program::Program;
use crate::stats::Counters;
use crate::{Error, ErrorKind, Options, Result};
use brook_kernel::schedule::Profile;
use brook_kernel::shader::Target;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use wgpu::ErrorFilter;

/// How many kernels the report of an endless loop may name.
const MOST_GUARDED_KERNELS: usize = 64;

/// Queued commands keep the memory that they use, even once it is freed. Beyond this, new memory waits for them.
const MOST_FREED_BYTES: u64 = 256 << 20;

/// One submission. `None` stands for all so far, since WebGPU does not number them.
pub(super) type Submission = Option<wgpu::SubmissionIndex>;

/// The state that both GPU back ends have.
pub(super) struct Gpu {
    pub connection: Arc<Connection>,
    pub batch: Batch,
    pub pipelines: Pipelines,
    pub tables: Tables,
    pub profile: Profile,
    pub target: Target,
    pub limits: wgpu::Limits,
    pub options: Options,
    pub counters: Arc<Counters>,
    #[cfg(target_family = "wasm")]
    pub canvas: Option<super::canvas::Canvas>,
}

/// The part that downloads on other threads use too.
pub(super) struct Connection {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    /// An application's device has none, since it keeps its own error handlers.
    device_fault: Option<Arc<OnceLock<Error>>>,
    /// The first fault of this context's own. Like the device's, it is final.
    fault: Arc<OnceLock<Error>>,
    /// The kernels with guarded loops that have run last.
    pub guarded_kernels: Mutex<Vec<String>>,
}

/// An open device.
#[derive(Clone)]
pub(super) struct OpenDevice {
    device: wgpu::Device,
    queue: wgpu::Queue,
    fault: Option<Arc<OnceLock<Error>>>,
}

impl OpenDevice {
    pub fn borrowed(device: wgpu::Device, queue: wgpu::Queue) -> OpenDevice {
        OpenDevice { device, queue, fault: None }
    }

    pub fn owned(device: wgpu::Device, queue: wgpu::Queue) -> OpenDevice {
        let record = |fault: &OnceLock<Error>, message: String| {
            _ = fault.set(Error::new(ErrorKind::Device, message))
        };
        let fault = Arc::new(OnceLock::new());
        let (lost, failed) = (fault.clone(), fault.clone());
        device.set_device_lost_callback(move |reason, text| {
            record(&lost, format!("the device was lost ({reason:?}) {text}"))
        });
        device.on_uncaptured_error(Arc::new(move |error| {
            record(&failed, format!("the device failed: {error}"))
        }));
        OpenDevice { device, queue, fault: Some(fault) }
    }
}

impl Gpu {
    /// It keeps within `limits`, which are no more than the device's.
    pub fn new(
        OpenDevice { device, queue, fault }: OpenDevice,
        limits: wgpu::Limits,
        options: &Options,
        counters: &Arc<Counters>,
    ) -> Gpu {
        let info = device.adapter_info();
        let profile = profile::of(&info, device.features(), &limits, options);
        let connection = Arc::new(Connection {
            device,
            queue,
            info,
            device_fault: fault,
            fault: Arc::default(),
            guarded_kernels: Mutex::default(),
        });
        let (batch, pipelines) =
            (Batch::new(&connection, counters, profile.watchdog), Pipelines::new(&connection));
        Gpu {
            connection,
            batch,
            pipelines,
            tables: Tables::default(),
            target: profile.target(),
            profile,
            limits,
            options: options.clone(),
            counters: counters.clone(),
            #[cfg(target_family = "wasm")]
            canvas: None,
        }
    }

    /// Why a kernel's doubles cannot be computed here, if they cannot.
    pub fn refuses(&self, program: &Program) -> Option<&'static str> {
        let lacks_doubles = program.needs.doubles && !self.profile.features.doubles;
        program.needs.cpu.or(lacks_doubles.then_some("this device has no `double`"))
    }

    /// Whether a kernel's local arrays are too large for this device's driver to hold as variables.
    pub fn has_large_local_arrays(&self, program: &Program) -> bool {
        self.profile.spills(program.placement(self.target.optimise))
    }

    /// Makes a buffer or texture. Before it fails, it waits for the device to let go of what has been freed.
    pub fn create<T>(&mut self, bytes: u64, make: impl Fn(&wgpu::Device) -> T) -> Result<T> {
        if self.pipelines.freed_bytes() > MOST_FREED_BYTES {
            self.reclaim()?;
        }
        for _ in 0..2 {
            let used = self.counters.allocated_bytes.get();
            if self.options.limits.memory_bytes.is_none_or(|limit| used + bytes <= limit) {
                match self.connection.scoped(|| make(&self.connection.device)) {
                    (made, None) => return Ok(made),
                    (_, Some(wgpu::Error::OutOfMemory { .. })) => {}
                    (_, Some(error)) => {
                        return Err(self
                            .connection
                            .mark_failed(format!("the device refused {bytes} bytes: {error}")));
                    }
                }
            }
            self.reclaim()?;
        }
        fail!(
            OutOfMemory,
            "the device has no room for {bytes} more bytes, with {} in use",
            self.counters.allocated_bytes.get()
        )
    }
}

impl FencedDevice for Connection {
    fn wgpu(&self) -> &wgpu::Device {
        &self.device
    }

    fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    fn health(&self) -> Result<()> {
        Connection::health(self)
    }

    fn mark_failed(&self, message: String) -> Error {
        Connection::mark_failed(self, message)
    }
}

impl Connection {
    pub fn health(&self) -> Result<()> {
        let of_device = self.device_fault.as_ref().and_then(|fault| fault.get());
        of_device.or(self.fault.get()).map_or(Ok(()), |fault| Err(fault.clone()))
    }

    /// As `health`, but it asks an application's device, whose loss only the application is told of.
    pub fn probe(&self) -> Result<()> {
        if self.device_fault.is_none() {
            self.submit(self.device.create_command_encoder(&Default::default()), || {
                "a copy".to_owned()
            })?;
        }
        self.health()
    }

    /// Fails this operation and every later one.
    pub fn mark_failed(&self, message: String) -> Error {
        self.fault.get_or_init(|| Error::new(ErrorKind::Device, message)).clone()
    }

    /// Fails likewise if a shader has reported a loop that was cut short.
    pub fn check_loops(&self, were_cut: bool, guarded_kernels: &[String]) -> Result<()> {
        if were_cut {
            let names = guarded_kernels
                .iter()
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(" or ");
            let why = match self.info.device_type {
                wgpu::DeviceType::Cpu => {
                    "it is endless, or passed this software driver's limit of 65,535 turns"
                }
                _ => "it took so many turns for one element that it is probably endless",
            };
            _ = self.fault.set(Error::new(
                ErrorKind::LoopLimit,
                format!("a loop in {names} was cut short: {why}"),
            ));
        }
        self.health()
    }

    pub fn note_guarded_kernel(&self, name: &str) {
        let mut guarded_kernels = self.guarded_kernels.lock();
        let known = guarded_kernels.iter().position(|known| known == name);
        let name = known.map_or_else(|| name.to_owned(), |at| guarded_kernels.remove(at));
        if guarded_kernels.len() == MOST_GUARDED_KERNELS {
            guarded_kernels.remove(0);
        }
        guarded_kernels.push(name);
    }

    /// Calls wgpu, and catches any error that it reports meanwhile. WebGPU reports one later, and that
    /// fails the context.
    pub fn scoped<T>(&self, call: impl FnOnce() -> T) -> (T, Option<wgpu::Error>) {
        let scopes = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let result = call();
        let pop = |scope: wgpu::ErrorScopeGuard| {
            let fault = self.fault.clone();
            let fail = move |error| {
                _ = fault.set(Error::new(ErrorKind::Device, format!("the device failed: {error}")))
            };
            platform::settle(scope.pop(), |late| late.map_or((), fail))?
        };
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(pop).collect();
        (result, errors.into_iter().next())
    }

    /// Hands commands to the device. `what` names them if they fail.
    pub fn submit(
        &self,
        encoder: wgpu::CommandEncoder,
        what: impl FnOnce() -> String,
    ) -> Result<Submission> {
        match self.try_submit(encoder) {
            (index, None)
                if index.is_some() || self.info.backend == wgpu::Backend::BrowserWebGpu =>
            {
                Ok(index)
            }
            (_, Some(error)) => {
                Err(self.mark_failed(format!("the device could not run {}: {error}", what())))
            }
            (_, None) => {
                Err(self.mark_failed(format!("the device was lost before it could run {}", what())))
            }
        }
    }

    /// The same, where an error need not be the device's fault.
    pub fn try_submit(&self, encoder: wgpu::CommandEncoder) -> (Submission, Option<wgpu::Error>) {
        self.scoped(|| platform::with_callbacks(|| self.queue.submit([encoder.finish()])))
    }

    /// The end of a submission, or of all of them.
    pub fn fence(self: &Arc<Self>, submission: Submission) -> Fence {
        Fence::after(self.clone(), submission)
    }

    /// A buffer that the host can map, for writing or for reading.
    pub fn staging(&self, size: u64, mode: wgpu::MapMode) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        let usage = if mode == wgpu::MapMode::Write {
            Usage::MAP_WRITE | Usage::COPY_SRC
        } else {
            Usage::MAP_READ | Usage::COPY_DST
        };
        let descriptor = wgpu::BufferDescriptor {
            label: Some("brook staging"),
            size,
            usage,
            mapped_at_creation: false,
        };
        match self.scoped(|| self.device.create_buffer(&descriptor)) {
            (buffer, None) => Ok(buffer),
            (_, Some(_)) => self.health().and_then(|()| {
                fail!(OutOfMemory, "there is no room for {size} bytes of staging memory")
            }),
        }
    }

    /// Starts to map a buffer, which will be ready once `after` has run.
    pub fn map(
        self: &Arc<Self>,
        buffer: &wgpu::Buffer,
        mode: wgpu::MapMode,
        after: Submission,
    ) -> Fence {
        self.scoped(|| self.fence(after).then_map(buffer, mode)).0
    }

    /// Looks at a buffer that has been mapped, and unmaps it.
    pub fn read<T>(&self, buffer: &wgpu::Buffer, look: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let view = buffer
            .get_mapped_range(..)
            .map_err(|error| self.mark_failed(format!("a copy from the device failed: {error}")))?;
        let result = look(&view);
        drop(view);
        buffer.unmap();
        Ok(result)
    }
}
