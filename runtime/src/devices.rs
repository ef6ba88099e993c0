//! The devices that kernels can run on.

use crate::Runtime;

#[cfg(feature = "gpu")]
pub(crate) use crate::gpu::start as start_gpu;

/// A GPU adapter, or the CPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// What `BRT_ADAPTER` calls it. The CPU has no index.
    pub index: Option<usize>,
    /// The name that its driver gives.
    pub name: String,
    /// How it is reached: `vulkan`, `metal`, `dx12`, `gl` or `native`.
    pub api: String,
    /// Whether it is a GPU that the CPU emulates. Such a one is never chosen unasked.
    pub is_software: bool,
    /// The back ends that run on it: none, if its driver is known to give wrong results through wgpu.
    pub runtimes: Vec<Runtime>,
}

impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let index = self.index.map_or("-".to_owned(), |index| index.to_string());
        let runtimes: Vec<_> = self.runtimes.iter().map(Runtime::to_string).collect();
        let software = if self.is_software { ", software" } else { "" };
        let runtimes = if runtimes.is_empty() {
            "unusable through this driver".to_owned()
        } else {
            runtimes.join(", ")
        };
        write!(f, "{index}  {} ({}{software}): {runtimes}", self.name, self.api)
    }
}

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

pub(crate) fn cpu_name() -> String {
    format!("CPU with {} threads", *crate::threads::COUNT)
}

#[cfg(not(feature = "gpu"))]
pub(crate) fn start_gpu(
    options: &crate::Options,
    _: &std::sync::Arc<crate::stats::Counters>,
) -> crate::Result<Option<crate::context::Started>> {
    match options.runtime {
        Some(runtime) => crate::error::fail!(
            Unavailable,
            "the {runtime} back end needs the `gpu` feature of brook-runtime"
        ),
        None => Ok(None),
    }
}
