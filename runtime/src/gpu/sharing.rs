//! The wgpu objects behind a back end, for an application that uses wgpu itself.

use super::compute::{Compute, Pieces};
use super::device::{Gpu, OpenDevice};
use super::fragment::{Fragment, Texture};
use super::start::assemble;
use crate::backend::{Backend, OpenBackend, Storage};
use crate::error::fail;
use crate::stats::Counters;
use crate::{Options, Result, Runtime};
use std::any::Any;
use std::sync::Arc;

/// Starts a back end on an application's own device.
pub(crate) fn start_on_device(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    options: &Options,
    counters: &Arc<Counters>,
) -> Result<OpenBackend> {
    let has_compute =
        device.limits().max_compute_invocations_per_workgroup >= brook_kernel::shader::THREADS;
    let runtime = match options.runtime {
        None if has_compute => Runtime::Compute,
        None | Some(Runtime::Fragment) => Runtime::Fragment,
        Some(Runtime::Compute) if has_compute => Runtime::Compute,
        Some(runtime) => {
            fail!(Unavailable, "the {runtime} back end cannot run on this wgpu device")
        }
    };
    let open_device = OpenDevice::borrowed(device.clone(), queue.clone());
    Ok(assemble(Gpu::new(open_device, device.limits(), options, counters), runtime))
}

/// The state of a back end, if it is a GPU's.
pub(super) fn gpu_of(backend: &mut dyn Backend) -> Option<&mut Gpu> {
    let backend: &mut dyn Any = backend;
    if backend.is::<Compute>() {
        backend.downcast_mut::<Compute>().map(|compute| &mut compute.gpu)
    } else {
        backend.downcast_mut::<Fragment>().map(|fragment| &mut fragment.gpu)
    }
}

pub(crate) fn wgpu_device(backend: &mut dyn Backend) -> Option<(wgpu::Device, wgpu::Queue)> {
    gpu_of(backend).map(|gpu| (gpu.connection.device.clone(), gpu.connection.queue.clone()))
}

/// Records commands and submits them, so that what the application submits next cannot overtake them.
/// They go alone, since the application's own resources may make them fail.
pub(crate) fn record_now(
    backend: &mut dyn Backend,
    record: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>,
) -> Result<()> {
    let Some(gpu) = gpu_of(backend) else { return Ok(()) };
    gpu.batch.flush()?;
    let mut encoder = gpu.connection.device.create_command_encoder(&Default::default());
    record(&mut encoder)?;
    gpu.counters.submissions.add(1);
    if let (_, Some(error)) = gpu.connection.try_submit(encoder) {
        fail!(
            Argument,
            "the source cannot be copied; it may be mapped, destroyed or of another device: {error}"
        );
    }
    gpu.connection.probe()
}

/// The texture of a storage of the fragment back end.
pub(crate) fn texture_of(storage: &Storage) -> &wgpu::Texture {
    &Texture::of(storage).texture
}

/// The buffer of a storage of the compute back end, unless it has several.
pub(crate) fn buffer_of(storage: &Storage) -> Result<&wgpu::Buffer> {
    match &storage.memory::<Pieces>().buffers[..] {
        [only] => Ok(&only.buffer),
        pieces => fail!(
            Limit,
            "the stream {} has {} bytes, which lie in {} buffers",
            storage.shape,
            storage.bytes(),
            pieces.len()
        ),
    }
}
