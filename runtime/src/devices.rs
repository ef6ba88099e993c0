//! Lists the devices that kernels can run on, and starts a back end on one.

use crate::backend::{Device, OpenBackend};
use crate::cpu::Cpu;
#[cfg(feature = "gpu")]
use crate::gpu::start as start_gpu;
use crate::stats::Counters;
use crate::{Options, Result, Runtime};
use std::sync::Arc;

/// Every adapter that wgpu finds, best first, and then the CPU.
pub fn devices() -> Vec<Device> {
    let cpu = Device {
        index: None,
        name: cpu_name(),
        api: "native".to_owned(),
        is_software: false,
        runtimes: vec![Runtime::Cpu],
    };
    #[cfg(feature = "gpu")]
    return crate::gpu::adapters().into_iter().chain([cpu]).collect();
    #[cfg(not(feature = "gpu"))]
    vec![cpu]
}

/// Starts the back end that the options ask for, or else the best that there is.
pub(crate) fn start(options: &Options, counters: &Arc<Counters>) -> Result<OpenBackend> {
    let gpu = match options.runtime {
        Some(Runtime::Cpu | Runtime::Interpret) => None,
        _ => start_gpu(options, counters)?,
    };
    Ok(gpu.unwrap_or_else(|| start_cpu(options, counters)))
}

/// The same in a browser.
#[cfg(target_family = "wasm")]
pub(crate) async fn start_async(
    options: &Options,
    counters: &Arc<Counters>,
) -> Result<OpenBackend> {
    #[cfg(feature = "gpu")]
    if !matches!(options.runtime, Some(Runtime::Cpu | Runtime::Interpret)) {
        let gpu = crate::gpu::start_async(options, counters).await?;
        return Ok(gpu.unwrap_or_else(|| start_cpu(options, counters)));
    }
    start(options, counters)
}

fn start_cpu(options: &Options, counters: &Arc<Counters>) -> OpenBackend {
    OpenBackend {
        backend: Box::new(Cpu::new(options, counters)),
        runtime: Runtime::Cpu,
        device_name: cpu_name(),
    }
}

fn cpu_name() -> String {
    match *crate::platform::threads::COUNT {
        1 => "CPU with 1 thread".to_owned(),
        count => format!("CPU with {count} threads"),
    }
}

#[cfg(not(feature = "gpu"))]
fn start_gpu(options: &Options, _: &Arc<Counters>) -> Result<Option<OpenBackend>> {
    match options.runtime {
        Some(runtime) => crate::error::fail!(
            Unavailable,
            "the {runtime} back end needs the `gpu` feature of brook-runtime"
        ),
        None => Ok(None),
    }
}
