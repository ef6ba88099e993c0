//! Finds adapters, chooses one, and opens its device.

use super::device::{Gpu, OpenDevice};
use super::start::{assemble, open, requirements};
use crate::backend::{Device, OpenBackend};
use crate::error::fail;
use crate::platform;
use crate::stats::Counters;
use crate::{Options, Result, Runtime};
use std::sync::{Arc, Once, OnceLock};
use wgpu::{Adapter, Backend, Backends, DeviceType};

const NO_GPU: &str = "there is no usable GPU, so kernels run on the CPU. `brcc-rs devices` shows what was found, and BRT_RUNTIME=cpu hides this line";

/// The adapters of some APIs, best first. wgpu's own variables, such as `WGPU_BACKEND`, apply.
fn enumerate(backends: Backends) -> Vec<Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let mut descriptor = descriptor.with_env();
    descriptor.backends &= backends;
    let mut adapters =
        platform::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters
}

/// Every adapter, in the order of its index. Starting an API is slow, and dropping one EGL display
/// ends all others, so each list is made once, and GL's only if it is reached.
fn all() -> impl Iterator<Item = &'static Adapter> {
    listed(|backends| platform::quietly(|| enumerate(backends)))
}

fn listed(enumerate: fn(Backends) -> Vec<Adapter>) -> impl Iterator<Item = &'static Adapter> {
    static LISTS: [OnceLock<Vec<Adapter>>; 2] = [OnceLock::new(), OnceLock::new()];
    LISTS
        .iter()
        .zip([Backends::PRIMARY, Backends::GL])
        .flat_map(move |(list, backends)| list.get_or_init(|| enumerate(backends)))
}

fn has_compute(adapter: &Adapter) -> bool {
    adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
}

/// Whether wgpu would draw wrong results on it. Where desktop GL before 4.3 has compute shaders as
/// an extension, as NVIDIA's does, wgpu takes bindings for granted that it never makes, and every
/// texture reads as the first.
fn binds_textures_wrongly(adapter: &Adapter) -> bool {
    let info = adapter.get_info();
    let is_old_desktop =
        ["3.", "4.0", "4.1", "4.2"].iter().any(|old| info.driver_info.starts_with(old));
    info.backend == Backend::Gl && is_old_desktop && has_compute(adapter)
}

fn runtimes(adapter: &Adapter) -> Vec<Runtime> {
    match (binds_textures_wrongly(adapter), has_compute(adapter)) {
        (true, _) => Vec::new(),
        (false, true) => vec![Runtime::Compute, Runtime::Fragment],
        (false, false) => vec![Runtime::Fragment],
    }
}

fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

/// If nothing has listed them yet, what the drivers print is shown: it may say why one is missing.
pub(crate) fn adapters() -> Vec<Device> {
    let describe = |(index, adapter): (usize, &Adapter)| Device {
        index: Some(index),
        name: adapter.get_info().name,
        api: adapter.get_info().backend.to_string(),
        is_software: is_software(adapter),
        runtimes: runtimes(adapter),
    };
    listed(enumerate).enumerate().map(describe).collect()
}

/// One of the adapters that are of the same kind as some other, and are reached in the same way.
fn in_turn(best: &'static Adapter, turn: usize) -> &'static Adapter {
    let kind = |adapter: &Adapter| (adapter.get_info().backend, adapter.get_info().device_type);
    let alike: Vec<_> = all().filter(|adapter| kind(adapter) == kind(best)).collect();
    alike[turn % alike.len()]
}

fn choose(options: &Options) -> Result<Option<&'static Adapter>> {
    let fits = |adapter: &&Adapter| {
        runtimes(adapter).contains(&options.runtime.unwrap_or(Runtime::Fragment))
    };
    let hardware = || {
        let best = all().filter(fits).find(|adapter| !is_software(adapter));
        best.map(|best| if options.turn == 0 { best } else { in_turn(best, options.turn) })
    };
    let found = match (&options.adapter, options.runtime) {
        (Some(wanted), _) => match wanted.parse::<usize>() {
            // A number beyond the list may be part of a name, such as 4090.
            Ok(index) if let Some(adapter) = all().nth(index) => Some(adapter).filter(fits),
            Ok(0..100) => None,
            _ => all().filter(fits).find(|adapter| {
                adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
            }),
        },
        (None, None) => return Ok(hardware()),
        (None, Some(_)) => hardware().or_else(|| all().find(fits)),
    };
    if found.is_none() {
        let list: String = adapters().iter().map(|device| format!("\n  {device}")).collect();
        let list = if list.is_empty() {
            "no GPU driver was found".to_owned()
        } else {
            format!("there are only:{list}")
        };
        let named = options.adapter.as_ref().map_or(String::new(), |name| format!(" `{name}`"));
        let purpose =
            options.runtime.map_or(String::new(), |runtime| format!(" for the {runtime} back end"));
        fail!(Unavailable, "there is no adapter{named}{purpose}: {list}");
    }
    Ok(found)
}

/// Starts a GPU back end, or none if nothing was asked for and there is no hardware GPU.
pub(crate) fn start(options: &Options, counters: &Arc<Counters>) -> Result<Option<OpenBackend>> {
    static NOTICE: Once = Once::new();
    let connected = connect(options, counters)?;
    if connected.is_none() {
        NOTICE.call_once(|| platform::warn(NO_GPU));
    }
    Ok(connected.map(|(gpu, runtime)| assemble(gpu, runtime)))
}

/// Opens the device that the options choose, and says which back end it is for.
pub(super) fn connect(
    options: &Options,
    counters: &Arc<Counters>,
) -> Result<Option<(Gpu, Runtime)>> {
    let Some(adapter) = choose(options)? else { return Ok(None) };
    let runtime = options.runtime.unwrap_or(if has_compute(adapter) {
        Runtime::Compute
    } else {
        Runtime::Fragment
    });
    let (features, limits) = requirements(adapter, runtime, options);
    let open_device = if adapter.get_info().backend == Backend::Gl {
        open_gl(adapter)
    } else {
        platform::block_on(open(adapter, (features, limits.clone())))
    };
    match open_device {
        Ok(open_device) => Ok(Some((Gpu::new(open_device, limits, options, counters), runtime))),
        Err(error) => fail!(
            Unavailable,
            "the {runtime} back end cannot start on {}: {error}",
            adapter.get_info().name
        ),
    }
}

/// GL has one adapter, whose devices would share one GL context: when one is dropped, the others
/// silently stop drawing. So it is opened once, for good, with enough for either back end.
fn open_gl(adapter: &Adapter) -> Result<OpenDevice, wgpu::RequestDeviceError> {
    static DEVICE: OnceLock<Result<OpenDevice, wgpu::RequestDeviceError>> = OnceLock::new();
    let runtime = if has_compute(adapter) { Runtime::Compute } else { Runtime::Fragment };
    DEVICE
        .get_or_init(|| {
            platform::block_on(open(adapter, requirements(adapter, runtime, &Options::default())))
        })
        .clone()
}
