//! A wgpu device, and whether it can still be trusted.

use super::batch::Batch;
use super::pipelines::Pipelines;
use super::tables::Tables;
use crate::error::fail;
use crate::raw::Program;
use crate::stats::Counters;
use crate::{Error, ErrorKind, Options, Result};
use brook_kernel::shader::{Arithmetic, Target};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};
use wgpu::{ErrorFilter, Features};

/// Turns that one element may take of loops that are not proved finite.
const LOOP_TURNS: u32 = 1 << 30;
/// Queued commands keep the memory that they use, even once it is freed. Beyond this, new memory waits for them.
const MOST_FREED_BYTES: u64 = 256 << 20;

/// The words of local arrays that a shader may have as variables. From about 4,096, NVIDIA's driver
/// loses the device.
const MOST_LOCAL_WORDS: u64 = 4_000;
/// Mesa's software drivers take a time to compile them that grows with their square.
const MOST_LOCAL_WORDS_IN_SOFTWARE: u64 = 768;
/// The PCI vendor number.
const NVIDIA: u32 = 0x10de;

/// The state that both GPU back ends have.
pub(super) struct Gpu {
    pub link: Arc<Link>,
    pub batch: Batch,
    pub pipelines: Pipelines,
    pub tables: Tables,
    pub target: Target,
    pub limits: wgpu::Limits,
    pub options: Options,
    pub counters: Arc<Counters>,
}

/// The part that downloads on other threads use too.
pub(super) struct Link {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    device_fault: Arc<OnceLock<Error>>,
    /// The first fault of this context's own. Like the device's, it is final.
    fault: OnceLock<Error>,
    /// The kernels with guarded loops that have run.
    pub suspects: Mutex<Vec<String>>,
}

/// An open device.
#[derive(Clone)]
pub(super) struct Opened {
    device: wgpu::Device,
    queue: wgpu::Queue,
    fault: Arc<OnceLock<Error>>,
}

/// A buffer that is being mapped.
pub(super) struct Mapping {
    done: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    after: Option<wgpu::SubmissionIndex>,
}

impl Opened {
    /// An application's device, which keeps its own error handlers.
    pub fn borrowed(device: wgpu::Device, queue: wgpu::Queue) -> Opened {
        Opened { device, queue, fault: Arc::default() }
    }

    pub fn owned(device: wgpu::Device, queue: wgpu::Queue) -> Opened {
        let opened = Opened::borrowed(device, queue);
        let record = |fault: &OnceLock<Error>, message: String| {
            _ = fault.set(Error::new(ErrorKind::Device, message))
        };
        let (lost, failed) = (opened.fault.clone(), opened.fault.clone());
        opened.device.set_device_lost_callback(move |reason, text| {
            record(&lost, format!("the device was lost ({reason:?}) {text}"))
        });
        opened.device.on_uncaptured_error(Arc::new(move |error| {
            record(&failed, format!("the device failed: {error}"))
        }));
        opened
    }
}

impl Gpu {
    /// It keeps within `limits`, which are no more than the device's.
    pub fn new(
        Opened { device, queue, fault }: Opened,
        limits: wgpu::Limits,
        options: &Options,
        counters: &Arc<Counters>,
    ) -> Gpu {
        let info = device.adapter_info();
        let is_software = info.device_type == wgpu::DeviceType::Cpu;
        let has_immediates =
            device.features().contains(Features::IMMEDIATES) && info.backend != wgpu::Backend::Gl;
        let target = Target {
            optimise: options.optimise,
            immediate_bytes: if has_immediates { limits.max_immediate_size } else { 0 },
            arithmetic: Arithmetic {
                divides_exactly: is_software && !options.limits.as_hardware,
                fuses_multiply_add: info.vendor == NVIDIA && info.backend == wgpu::Backend::Vulkan,
                splits_multiply_add: is_software,
                orders_zeros: !is_software,
            },
            loop_turns: Some(options.limits.loop_turns.unwrap_or(LOOP_TURNS)),
            cuts_loops: is_software,
        };
        let link = Arc::new(Link {
            device,
            queue,
            info,
            device_fault: fault,
            fault: OnceLock::new(),
            suspects: Mutex::default(),
        });
        let (batch, pipelines) = (Batch::new(&link, counters), Pipelines::new(&link));
        Gpu {
            link,
            batch,
            pipelines,
            tables: Tables::default(),
            target,
            limits,
            options: options.clone(),
            counters: counters.clone(),
        }
    }

    /// Why a kernel's doubles cannot be computed here, if they cannot.
    pub fn refuses_doubles(&self, program: &Program) -> Option<&'static str> {
        // Doubles are moved as words, and joined through 64-bit integers.
        if program.needs.doubles
            && !self.link.device.features().contains(Features::SHADER_F64 | Features::SHADER_INT64)
        {
            return Some("this device has no `double`");
        }
        program
            .needs
            .double_functions
            .then_some("the device lacks one of its functions for `double`")
    }

    /// Whether a kernel's local arrays are too large for this device's driver to hold as variables.
    pub fn has_large_local_arrays(&self, program: &Program) -> bool {
        let is_software = self.link.info.device_type == wgpu::DeviceType::Cpu;
        let most = if is_software { MOST_LOCAL_WORDS_IN_SOFTWARE } else { MOST_LOCAL_WORDS };
        program.placement(self.target.optimise).local_words > most
    }

    /// Makes a buffer or texture. Before it fails, it waits for the device to let go of what has been freed.
    pub fn create<T>(&mut self, bytes: u64, make: impl Fn(&wgpu::Device) -> T) -> Result<T> {
        if self.pipelines.freed_bytes() > MOST_FREED_BYTES {
            self.reclaim()?;
        }
        for _ in 0..2 {
            let used = self.counters.allocated_bytes.get();
            if self.options.limits.memory_bytes.is_none_or(|limit| used + bytes <= limit) {
                match self.link.scoped(|| make(&self.link.device)) {
                    (made, None) => return Ok(made),
                    (_, Some(wgpu::Error::OutOfMemory { .. })) => {}
                    (_, Some(error)) => {
                        return Err(self
                            .link
                            .give_up(format!("the device refused {bytes} bytes: {error}")));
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

impl Link {
    pub fn health(&self) -> Result<()> {
        self.device_fault.get().or(self.fault.get()).map_or(Ok(()), |fault| Err(fault.clone()))
    }

    /// Fails this operation and every later one.
    pub fn give_up(&self, message: String) -> Error {
        self.fault.get_or_init(|| Error::new(ErrorKind::Device, message)).clone()
    }

    /// Fails likewise if a shader has reported a loop that was cut short.
    pub fn judge_loops(&self, were_cut: bool, suspects: &[String]) -> Result<()> {
        if were_cut {
            let names =
                suspects.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" or ");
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

    pub fn suspect(&self, name: &str) {
        let mut suspects = self.suspects.lock();
        if !suspects.iter().any(|known| known == name) {
            suspects.push(name.to_owned());
        }
    }

    /// Calls wgpu, and catches any error that it reports meanwhile.
    pub fn scoped<T>(&self, call: impl FnOnce() -> T) -> (T, Option<wgpu::Error>) {
        let scopes = [ErrorFilter::Internal, ErrorFilter::Validation, ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let result = call();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        (result, errors.into_iter().next())
    }

    /// Hands commands to the device. `what` names them if they fail.
    pub fn submit(
        &self,
        encoder: wgpu::CommandEncoder,
        what: impl FnOnce() -> String,
    ) -> Result<wgpu::SubmissionIndex> {
        match self.scoped(|| self.queue.submit([encoder.finish()])) {
            (Some(index), None) => Ok(index),
            (_, Some(error)) => {
                Err(self.give_up(format!("the device could not run {}: {error}", what())))
            }
            (None, None) => {
                Err(self.give_up(format!("the device was lost before it could run {}", what())))
            }
        }
    }

    /// Waits for a submission, or for all of them.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: None })
    }

    /// A thread that sleeps on a GPU wakes later than many kernels take to run.
    fn is_worth_spinning(&self, since: Instant) -> bool {
        self.info.device_type != wgpu::DeviceType::Cpu
            && since.elapsed() < Duration::from_micros(500)
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        // wgpu panics on some errors of a lost device.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(how))) {
            Ok(Ok(_)) => self.health(),
            Ok(Err(error)) => Err(self.give_up(format!("the device stopped answering: {error}"))),
            Err(_) => Err(self.give_up("the device was lost".to_owned())),
        }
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
        &self,
        buffer: &wgpu::Buffer,
        mode: wgpu::MapMode,
        after: Option<wgpu::SubmissionIndex>,
    ) -> Mapping {
        let (sender, done) = mpsc::channel();
        self.scoped(|| buffer.map_async(mode, .., move |result| _ = sender.send(result)));
        Mapping { done, after }
    }

    pub fn wait_for(&self, mapping: Mapping) -> Result<()> {
        let (mut after, start) = (mapping.after, Instant::now());
        loop {
            match mapping.done.try_recv() {
                Ok(Ok(())) => return self.health(),
                Err(mpsc::TryRecvError::Empty) if self.is_worth_spinning(start) => {
                    self.poll(wgpu::PollType::Poll)?
                }
                Err(mpsc::TryRecvError::Empty) => self.wait(after.take())?,
                _ => return Err(self.give_up("the device was lost during a copy".to_owned())),
            }
        }
    }

    /// Looks at a buffer that `wait_for` has mapped, and unmaps it.
    pub fn read<T>(&self, buffer: &wgpu::Buffer, look: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let view = buffer
            .get_mapped_range(..)
            .map_err(|error| self.give_up(format!("a copy from the device failed: {error}")))?;
        let result = look(&view);
        drop(view);
        buffer.unmap();
        Ok(result)
    }
}
