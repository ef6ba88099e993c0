//! The buffers behind a stream: one, or several if it is larger than a binding.

use super::Compute;
use crate::Result;
use crate::backend::{Fill, Pooled, Region};
use crate::error::fail;
use crate::gpu::library;
use crate::gpu::pipelines::{Pipelines, Tag};
use brook_kernel::ir::Layout;
use smallvec::SmallVec;
use wgpu::BufferUsages as Usage;

/// A multiple of any GPU's cache line.
const LINE_BYTES: u64 = 256;
/// A GPU's large page.
const PAGE_BYTES: u64 = 2 << 20;
/// wgpu adds so many bytes to a buffer that can be drawn from.
const HIDDEN_BYTES: u64 = 4;
/// A GPU's copy engine may have only a quarter of the speed of its memory.
const FEWEST_BYTES_FOR_A_SHADER: u64 = 16 << 20;

pub(in crate::gpu) struct Buffer {
    pub buffer: wgpu::Buffer,
    pub tag: Tag,
}

pub(in crate::gpu) struct Pieces {
    pub buffers: SmallVec<[Pooled<u64, Buffer>; 1]>,
    /// Each but the last holds two to the power of this many elements.
    pub shift: u32,
}

/// A buffer of at least `size` bytes, and at most `limit`.
///
/// wgpu lays buffers end to end in large blocks, and aligns them only as the driver demands, which
/// may be to 16 bytes. So each takes whole cache lines, or all that come after it would straddle them.
/// A large one takes whole pages, without which strided reads of it can be several times slower.
fn create(device: &wgpu::Device, size: u64, limit: u64) -> wgpu::Buffer {
    let unit = if size >= 4 * PAGE_BYTES { PAGE_BYTES } else { LINE_BYTES };
    let size = ((size + HIDDEN_BYTES).next_multiple_of(unit) - HIDDEN_BYTES).min(limit.max(size));
    // An application may draw from a stream.
    let usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST | Usage::VERTEX;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("brook stream"),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// Shaders move elements four at a time, and words four at a time.
fn padded_bytes(layout: &Layout, len: u64) -> u64 {
    (len.next_multiple_of(4) * u64::from(layout.size)).next_multiple_of(16)
}

impl Buffer {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, size: u64) -> Buffer {
        Buffer { buffer: create(device, size, u64::MAX), tag: pipelines.tag(size) }
    }
}

impl Pieces {
    /// The buffer with a byte of the stream, the byte's place in it, and how many bytes it has from there on.
    pub fn locate(&self, layout: &Layout, byte: u64) -> (&wgpu::Buffer, u64, u64) {
        let piece_bytes = u64::from(layout.size) << self.shift;
        (
            &self.buffers[(byte / piece_bytes) as usize].buffer,
            byte % piece_bytes,
            piece_bytes - byte % piece_bytes,
        )
    }
}

impl Compute {
    /// Log2 of the elements in a full piece.
    pub(super) fn piece_shift(&self, layout: &Layout) -> Result<u32> {
        match (self.most_bytes / u64::from(layout.size)).checked_ilog2() {
            Some(shift @ 4..) => Ok(shift),
            _ => fail!(
                Limit,
                "an element of {} bytes is too large: a buffer holds {} bytes",
                layout.size,
                self.most_bytes
            ),
        }
    }

    pub(super) fn allocate_pieces(
        &mut self,
        layout: &Layout,
        len: u64,
        fill: Fill,
    ) -> Result<Pieces> {
        let shift = if padded_bytes(layout, len) <= self.most_bytes {
            32
        } else {
            self.piece_shift(layout)?
        };
        let mut buffers = SmallVec::new();
        for piece in 0..len.div_ceil(1 << shift) {
            let size = padded_bytes(layout, (len - (piece << shift)).min(1 << shift));
            let (gpu, limit) = (&mut self.gpu, self.most_bytes);
            let buffer = self.pool.take(size, size, || {
                Ok(Buffer {
                    buffer: gpu.create(size, |device| create(device, size, limit))?,
                    tag: gpu.pipelines.tag(size),
                })
            })?;
            if fill == Fill::Zeros && !buffer.is_new {
                gpu.batch.encoder().clear_buffer(&buffer.buffer, 0, Some(size));
                gpu.batch.recorded_clear()?;
            }
            buffers.push(buffer);
        }
        Ok(Pieces { buffers, shift })
    }

    pub(super) fn copy(&mut self, from: &Region, to: &Region) -> Result<()> {
        let layout = &from.storage.layout;
        let [mut source, mut target, mut left] = [from.offset, to.offset, from.len()]
            .map(|elements| u64::from(elements) * u64::from(layout.size));
        if to.is_whole() {
            left = left.next_multiple_of(4);
        }
        let is_in_words =
            from.is_dense() && to.is_dense() && (source | target | left).is_multiple_of(4);
        if !is_in_words || (left >= FEWEST_BYTES_FOR_A_SHADER && self.are_simple([from, to])) {
            return library::copy(self, from.clone(), to.clone());
        }
        while left > 0 {
            let (from, read_at, to_read) = from.storage.memory::<Pieces>().locate(layout, source);
            let (to, write_at, to_write) = to.storage.memory::<Pieces>().locate(layout, target);
            let bytes = left.min(to_read).min(to_write);
            self.gpu.batch.encoder().copy_buffer_to_buffer(from, read_at, to, write_at, bytes);
            (source, target, left) = (source + bytes, target + bytes, left - bytes);
        }
        self.gpu.batch.recorded_move(from.len());
        Ok(())
    }
}
