//! What a back end asks of an adapter, wherever that was found.

use super::compute::Compute;
use super::device::{Gpu, OpenDevice};
use super::fragment::Fragment;
use crate::backend::OpenBackend;
use crate::{Options, Profiling, Runtime};
use wgpu::{Adapter, Backend, Features};

pub(super) async fn open(
    adapter: &Adapter,
    (required_features, required_limits): (Features, wgpu::Limits),
) -> Result<OpenDevice, wgpu::RequestDeviceError> {
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("brook"),
        required_features,
        required_limits,
        ..Default::default()
    };
    adapter
        .request_device(&descriptor)
        .await
        .map(|(device, queue)| OpenDevice::owned(device, queue))
}

pub(super) fn assemble(gpu: Gpu, runtime: Runtime) -> OpenBackend {
    let wgpu::AdapterInfo { name, backend: api, .. } = &gpu.connection.info;
    // A browser may keep the name to itself.
    let device_name = format!("{} ({api})", if name.is_empty() { "GPU" } else { name });
    let backend: Box<dyn crate::backend::Backend> = if runtime == Runtime::Compute {
        Box::new(Compute::new(gpu))
    } else {
        Box::new(Fragment::new(gpu))
    };
    OpenBackend { backend, runtime, device_name }
}

pub(super) fn requirements(
    adapter: &Adapter,
    runtime: Runtime,
    options: &Options,
) -> (Features, wgpu::Limits) {
    let offered = adapter.limits();
    let baseline = match runtime {
        Runtime::Compute => wgpu::Limits::downlevel_defaults(),
        _ => wgpu::Limits::downlevel_webgl2_defaults(),
    };
    if options.limits.baseline {
        return (Features::empty(), baseline);
    }
    // NVIDIA's GL driver loses the device when it is asked for everything that it offers.
    if adapter.get_info().backend == Backend::Gl {
        let limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_storage_buffers_per_shader_stage: offered.max_storage_buffers_per_shader_stage,
            ..baseline.using_resolution(offered.clone()).using_alignment(offered.clone())
        };
        return (Features::empty(), limits);
    }
    let mut wanted = Features::SHADER_F64 | Features::SHADER_INT64 | Features::PIPELINE_CACHE;
    let for_compute = Features::IMMEDIATES | Features::SUBGROUP | Features::SHADER_FLOAT32_ATOMIC;
    // A browser's WGSL needs directives for these, which naga refuses.
    let is_browser = adapter.get_info().backend == Backend::BrowserWebGpu;
    wanted.set(for_compute, runtime == Runtime::Compute && !is_browser);
    wanted.set(super::clock::TIMESTAMPS, options.profiling != Profiling::Off);
    (adapter.features() & wanted, offered)
}
