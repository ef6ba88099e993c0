//! The description of a device, and a back end that has been started on one.

use super::Backend;
use crate::Runtime;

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

/// A back end that has started.
pub(crate) struct OpenBackend {
    pub backend: Box<dyn Backend>,
    pub runtime: Runtime,
    pub device_name: String,
}
