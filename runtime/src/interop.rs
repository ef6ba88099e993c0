//! Sharing a device, and the streams on it, with an application that uses wgpu itself.

use crate::backend::{Fill, Storage};
use crate::error::fail;
use crate::{Context, Element, Options, Result, Runtime, Stream, gpu};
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
        gpu::buffer_of(&self.0).expect("a stream in several buffers is not shared")
    }
}

impl std::ops::Deref for SharedTexture {
    type Target = wgpu::Texture;
    fn deref(&self) -> &wgpu::Texture {
        gpu::texture_of(&self.0)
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
        let counters = Arc::default();
        let open = gpu::start_on_device(device, queue, &options, &counters)?;
        Ok(Context::assemble(open, options, counters))
    }

    /// The device and queue that it runs on, unless that is the CPU or the device has failed.
    pub fn wgpu(&self) -> Option<(wgpu::Device, wgpu::Queue)> {
        gpu::wgpu_device(&mut *self.engine().ok()?.backend)
    }
}

impl<T: Element> Stream<T> {
    /// Submits the calls that it waits for, and lends its buffer, without a copy unless it is a
    /// view. It needs the compute back end, and a stream that fits one binding.
    pub fn buffer(&self) -> Result<SharedBuffer> {
        let storage = self.lend(Runtime::Compute)?;
        gpu::buffer_of(&storage)?;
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
            encoder.copy_buffer_to_buffer(source, 0, gpu::buffer_of(storage)?, 0, bytes);
            Ok(())
        })
    }

    /// Copies its elements from a texture of the same device, after whatever has been submitted to
    /// the queue. It needs the fragment back end, and the size and format of [`texture`](Stream::texture).
    pub fn copy_from_texture(&self, source: &wgpu::Texture) -> Result<()> {
        self.refill(Runtime::Fragment, |encoder, storage| {
            let target = gpu::texture_of(storage);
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
        let snapshot = self.raw().handle().snapshot()?;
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
            (self.raw().handle().writable("the target of a copy")?.shape, self.raw().layout());
        if shape.is_empty() {
            return Ok(());
        }
        let storage = engine.allocate(&layout, shape, Fill::Anything)?;
        gpu::record_now(&mut *engine.backend, |encoder| copy(encoder, &storage))?;
        engine.assign(self.raw().handle(), storage)
    }
}
