//! Sharing a device, and the streams on it, with an application that uses wgpu itself.

use super::adapter::assemble;
use super::compute::{Compute, Pieces};
use super::device::{Gpu, Opened};
use super::fragment::{Fragment, Texture};
use crate::backend::{Fill, Storage};
use crate::engine::Engine;
use crate::error::fail;
use crate::{Context, Element, Options, Result, Runtime, Stream};
use std::any::Any;
use std::sync::Arc;

/// The buffer that holds a stream's elements, row-major and in the host's layout, with some padding after.
///
/// It can be bound as read-only storage or as vertices, and copied from. For as long as this value
/// lives it keeps those elements, whatever is then done to the stream: keep it until the commands
/// that use it are submitted, and ask the stream again for newer ones.
pub struct SharedBuffer(Arc<Storage>);

/// The texture that holds a stream's elements, on the same terms as a [`SharedBuffer`].
///
/// Its format is unsigned, and each texel holds an element's bits; an element of more than 16 bytes
/// goes on in further layers. Element `i`, in row-major order, is at `(i % width, i / width)`.
pub struct SharedTexture(Arc<Storage>);

impl std::ops::Deref for SharedBuffer {
    type Target = wgpu::Buffer;
    fn deref(&self) -> &wgpu::Buffer {
        &self.0.memory::<Pieces>().buffers[0].buffer
    }
}

impl std::ops::Deref for SharedTexture {
    type Target = wgpu::Texture;
    fn deref(&self) -> &wgpu::Texture {
        &Texture::of(&self.0).texture
    }
}

/// The state of the GPU back end, if there is one.
fn gpu(engine: &mut Engine) -> Option<&mut Gpu> {
    let backend: &mut dyn Any = &mut *engine.backend;
    if backend.is::<Compute>() {
        backend.downcast_mut::<Compute>().map(|compute| &mut compute.gpu)
    } else {
        backend.downcast_mut::<Fragment>().map(|fragment| &mut fragment.gpu)
    }
}

impl Context {
    /// A context on an application's own device, within the limits and features that it was opened with.
    ///
    /// It uses [`Options::runtime`], or if that is unset, compute shaders if the device has them.
    pub fn from_wgpu(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        options: Options,
    ) -> Result<Context> {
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
        let counters = Arc::default();
        let started = assemble(
            Gpu::new(
                Opened::borrowed(device.clone(), queue.clone()),
                device.limits(),
                &options,
                &counters,
            ),
            runtime,
        );
        Ok(Context::assemble(started, options, counters))
    }

    /// The device and queue that it runs on, unless that is the CPU or the device has failed.
    pub fn wgpu(&self) -> Option<(wgpu::Device, wgpu::Queue)> {
        gpu(&mut *self.engine().ok()?).map(|gpu| (gpu.link.device.clone(), gpu.link.queue.clone()))
    }
}

impl<T: Element> Stream<T> {
    /// Submits the calls that it waits for, and lends its buffer, without a copy unless it is a
    /// view. It needs the compute back end, and a stream that fits one binding.
    pub fn buffer(&self) -> Result<SharedBuffer> {
        let storage = self.lend(Runtime::Compute)?;
        in_one_buffer(&storage)?;
        Ok(SharedBuffer(storage))
    }

    /// As [`buffer`](Stream::buffer), for the fragment back end.
    pub fn texture(&self) -> Result<SharedTexture> {
        self.lend(Runtime::Fragment).map(SharedTexture)
    }

    /// Copies its elements from the start of a buffer of the same device, after whatever has been
    /// submitted to the queue. It needs the compute back end.
    pub fn copy_from_buffer(&self, source: &wgpu::Buffer) -> Result<()> {
        self.refill(Runtime::Compute, |encoder, storage| {
            let bytes = storage.bytes().next_multiple_of(4) as u64;
            if source.size() < bytes || !source.usage().contains(wgpu::BufferUsages::COPY_SRC) {
                fail!(
                    Argument,
                    "the stream {} needs a buffer of {bytes} bytes with the usage COPY_SRC",
                    storage.shape
                );
            }
            encoder.copy_buffer_to_buffer(source, 0, in_one_buffer(storage)?, 0, bytes);
            Ok(())
        })
    }

    /// Copies its elements from a texture of the same device, after whatever has been submitted to
    /// the queue. It needs the fragment back end, and the size and format of [`texture`](Stream::texture).
    pub fn copy_from_texture(&self, source: &wgpu::Texture) -> Result<()> {
        self.refill(Runtime::Fragment, |encoder, storage| {
            let target = &Texture::of(storage).texture;
            let (size, format) = (target.size(), target.format());
            if (source.size(), source.format()) != (size, format) || !source.usage().contains(wgpu::TextureUsages::COPY_SRC) {
                fail!(Argument, "the stream {} needs a texture of {size:?} in {format:?} with the usage COPY_SRC", storage.shape);
            }
            encoder.copy_texture_to_texture(source.as_image_copy(), target.as_image_copy(), size);
            Ok(())
        })
    }

    fn expect_runtime(&self, runtime: Runtime) -> Result<()> {
        match self.context().runtime() {
            found if found == runtime => Ok(()),
            found => fail!(
                Unavailable,
                "this needs the {runtime} back end, and the stream is on {found}"
            ),
        }
    }

    fn lend(&self, runtime: Runtime) -> Result<Arc<Storage>> {
        self.expect_runtime(runtime)?;
        let mut engine = self.context().engine()?;
        let snapshot = self.raw().snapshot()?;
        if snapshot.shape.is_empty() {
            fail!(Shape, "the stream {} is empty, and has no memory to share", snapshot.shape);
        }
        let storage = engine.compact(&snapshot)?;
        engine.backend.flush()?;
        Ok(storage)
    }

    fn refill(
        &self,
        runtime: Runtime,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &Storage) -> Result<()>,
    ) -> Result<()> {
        self.expect_runtime(runtime)?;
        let mut engine = self.context().engine()?;
        let (shape, layout) =
            (self.raw().writable("the target of a copy")?.shape, self.raw().layout());
        if shape.is_empty() {
            return Ok(());
        }
        let storage = engine.allocate(&layout, shape, Fill::Anything)?;
        if let Some(gpu) = gpu(&mut engine) {
            copy(gpu.batch.encoder(), &storage)?;
            // Now, so that what the application submits next cannot get in front of the copy.
            gpu.batch.flush()?;
        }
        engine.assign(self.raw(), storage)
    }
}

fn in_one_buffer(storage: &Storage) -> Result<&wgpu::Buffer> {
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
