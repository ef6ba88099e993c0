//! Opens a browser's GPU: WebGPU for the compute back end, and WebGL2 for the fragment one.

use super::canvas::Canvas;
use super::device::Gpu;
use super::start::{assemble, open, requirements};
use crate::backend::{Device, OpenBackend};
use crate::error::fail;
use crate::platform::{self, would_block};
use crate::stats::Counters;
use crate::{Check, Options, Profiling, Result, Runtime};
use std::sync::Arc;

/// A browser does not list its GPUs.
pub(crate) fn adapters() -> Vec<Device> {
    Vec::new()
}

pub(crate) fn start(_: &Options, _: &Arc<Counters>) -> Result<Option<OpenBackend>> {
    Err(would_block().or_await("`Context::new_async` or `Context::with_options_async`"))
}

/// Starts a GPU back end, or none if nothing was asked for and there is no GPU.
pub(crate) async fn start_async(
    options: &Options,
    counters: &Arc<Counters>,
) -> Result<Option<OpenBackend>> {
    if options.check != Check::Off || options.profiling != Profiling::Off || options.tune {
        fail!(
            Unavailable,
            "checked runs, profiles and tuning wait for the GPU after each launch, so a browser has them only on the CPU"
        );
    }
    for runtime in [Runtime::Compute, Runtime::Fragment]
        .into_iter()
        .filter(|&it| options.runtime.is_none_or(|wanted| wanted == it))
    {
        match connect(runtime, options, counters).await {
            Ok(gpu) => return Ok(Some(assemble(gpu, runtime))),
            Err(reason) if options.runtime.is_some() => {
                fail!(Unavailable, "the {runtime} back end cannot start: {reason}")
            }
            Err(_) => {}
        }
    }
    platform::warn("this browser offers neither WebGPU nor WebGL2, so kernels run on the CPU");
    Ok(None)
}

async fn connect(
    runtime: Runtime,
    options: &Options,
    counters: &Arc<Counters>,
) -> Result<Gpu, String> {
    let (backends, api) = match runtime {
        Runtime::Compute => (wgpu::Backends::BROWSER_WEBGPU, "WebGPU"),
        _ => (wgpu::Backends::GL, "WebGL2"),
    };
    let (flags, absent) =
        (wgpu::InstanceFlags::empty(), || format!("this browser does not offer {api}"));
    if runtime == Runtime::Compute && !wgpu::util::is_browser_webgpu_supported().await {
        return Err(absent());
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    // WebGL has no device without a canvas.
    let mut canvas = Canvas::new(&instance).ok_or_else(absent)?;
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let wanted = wgpu::RequestAdapterOptions {
        power_preference,
        compatible_surface: Some(&canvas.surface),
        ..Default::default()
    };
    let adapter = instance.request_adapter(&wanted).await.map_err(|_| absent())?;
    let (features, limits) = requirements(&adapter, runtime, options);
    let device =
        open(&adapter, (features, limits.clone())).await.map_err(|error| error.to_string())?;
    canvas.configure_for(&adapter);
    let mut gpu = Gpu::new(device, limits, options, counters);
    gpu.canvas = Some(canvas);
    Ok(gpu)
}
