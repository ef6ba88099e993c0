//! Copies between the host's layout and textures, a band of rows at a time.

use super::Fragment;
use super::draw::texture_binding;
use super::textures::{Geometry, Texture, attachment};
use crate::Result;
use crate::backend::{Fill, Pooled, Reader, Storage};
use crate::gpu::device::Connection;
use crate::gpu::pipelines::PipelineSource;
use crate::platform::{Fence, Progress, host_buffer};
use std::ops::Range;
use std::sync::Arc;
use wgpu::MapMode;

/// About how many bytes are staged at once.
const BAND: u32 = 16 << 20;

/// Some rows of one plane.
struct Band {
    plane: u32,
    rows: Range<u32>,
    /// Bytes from one row to the next in the staging buffer.
    pitch: u32,
    geometry: Geometry,
}

fn bands(geometry: Geometry) -> impl Iterator<Item = Band> {
    let pitch = (geometry.width * geometry.texel_bytes)
        .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let height = (BAND / pitch).max(1);
    (0..geometry.planes).flat_map(move |plane| {
        (0..geometry.height).step_by(height as usize).map(move |top| Band {
            plane,
            rows: top..geometry.height.min(top + height),
            pitch,
            geometry,
        })
    })
}

impl Band {
    fn bytes(&self) -> usize {
        self.pitch as usize * self.rows.len()
    }

    fn place<'a>(&self, texture: &'a wgpu::Texture) -> wgpu::TexelCopyTextureInfo<'a> {
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: self.rows.start, z: self.plane },
            ..texture.as_image_copy()
        }
    }

    fn layout(&self) -> wgpu::TexelCopyBufferLayout {
        wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(self.pitch),
            rows_per_image: None,
        }
    }

    fn size(&self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: self.geometry.width,
            height: self.rows.len() as u32,
            depth_or_array_layers: 1,
        }
    }

    /// Calls `copy` with each stretch of the stream's bytes that the band has, and its place in the band.
    fn stretches(&self, storage: &Storage, mut copy: impl FnMut(Range<usize>, usize)) {
        let (size, texel, width) = (
            storage.layout.size as usize,
            self.geometry.texel_bytes as usize,
            self.geometry.width as usize,
        );
        let skipped = 16 * self.plane as usize;
        for (nth, row) in self.rows.clone().enumerate() {
            let (elements, start) = (
                row as usize * width..storage.shape.len().min((row as usize + 1) * width),
                nth * self.pitch as usize,
            );
            if size == texel {
                copy(elements.start * size..elements.end * size, start);
                continue;
            }
            for (column, element) in elements.enumerate() {
                copy(
                    element * size + skipped..element * size + size.min(skipped + texel),
                    start + column * texel,
                );
            }
        }
    }
}

impl Fragment {
    pub(super) fn write(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        let texture = Texture::of(to);
        for (nth, band) in bands(texture.geometry).enumerate() {
            let mut staged = host_buffer(band.bytes())?;
            band.stretches(to, |from, at| staged[at..][..from.len()].copy_from_slice(&bytes[from]));
            // `write_texture` would overtake commands that are not submitted yet, and it holds its
            // own copy until it has run.
            if nth > 0 && band.bytes() > BAND as usize / 2 {
                self.gpu.batch.finish()?.throttle()?
            } else {
                self.gpu.batch.flush()?
            }
            self.gpu.connection.queue.write_texture(
                band.place(&texture.texture),
                &staged,
                band.layout(),
                band.size(),
            );
            self.gpu.batch.encoder();
        }
        self.gpu.connection.probe()
    }

    pub(super) fn reader(&mut self, from: Arc<Storage>) -> Result<Reader> {
        let is_narrow = Texture::of(&from).geometry.texel_bytes < 16;
        let widened = (is_narrow && self.gpu.connection.info.backend == wgpu::Backend::Gl)
            .then(|| self.widen(Texture::of(&from)))
            .transpose()?;
        self.gpu.batch.drain()?;
        let connection = self.gpu.connection.clone();
        let geometry = widened.as_deref().unwrap_or_else(|| Texture::of(&from)).geometry;
        let mut download =
            Download { connection, from, widened, bands: bands(geometry), in_flight: None };
        Ok(Reader::new(move |bytes| download.resume(bytes)))
    }

    /// A copy with four words a texel: the only integer format that GL ES promises to read back.
    fn widen(&mut self, narrow: &Texture) -> Result<Pooled<Geometry, Texture>> {
        let geometry = Geometry { texel_bytes: 16, ..narrow.geometry };
        let wide = self.texture(geometry, Fill::Anything)?;
        let (bindings, targets) = (vec![texture_binding(narrow)], Some(vec![geometry.format()]));
        let pipeline = self.gpu.written_pipeline("widen".to_owned(), |gpu| {
            gpu.compile(&PipelineSource {
                name: "widen",
                wgsl: include_str!("widen.wgsl"),
                uniform_words: 0,
                bindings,
                targets,
                zeroes_shared_memory: false,
            })
        })?;
        self.record(
            &pipeline,
            &[narrow],
            &[],
            &[attachment(&wide.targets[0], wgpu::LoadOp::Load)],
            [0, 0, geometry.width, geometry.height],
        )?;
        Ok(wide)
    }
}

/// A copy to the host that is under way. One staging buffer serves all its bands.
struct Download<Bands> {
    connection: Arc<Connection>,
    from: Arc<Storage>,
    /// What is read instead of the storage's own texture.
    widened: Option<Pooled<Geometry, Texture>>,
    /// Those that have not been asked for yet.
    bands: Bands,
    in_flight: Option<(Band, wgpu::Buffer)>,
}

impl<Bands: Iterator<Item = Band>> Download<Bands> {
    fn resume(&mut self, bytes: &mut [u8]) -> Result<Progress<()>> {
        let arrived = self.in_flight.take();
        if let Some((band, staging)) = &arrived {
            self.receive(band, staging, bytes)?;
        }
        let Some(band) = self.bands.next() else { return Ok(Progress::Done(())) };
        // No band is larger than the first.
        let staging = match arrived {
            Some((_, staging)) => staging,
            None => self.connection.staging(band.bytes() as u64, MapMode::Read)?,
        };
        let fence = self.request(&band, &staging)?;
        self.in_flight = Some((band, staging));
        Ok(Progress::Awaiting(fence))
    }

    fn request(&self, band: &Band, buffer: &wgpu::Buffer) -> Result<Fence> {
        let texture = self.widened.as_deref().unwrap_or_else(|| Texture::of(&self.from));
        let mut encoder = self.connection.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer, layout: band.layout() };
        encoder.copy_texture_to_buffer(band.place(&texture.texture), target, band.size());
        let submission = self.connection.submit(encoder, || "a download".to_owned())?;
        Ok(self.connection.map(buffer, MapMode::Read, submission))
    }

    fn receive(&self, band: &Band, staging: &wgpu::Buffer, bytes: &mut [u8]) -> Result<()> {
        self.connection.read(staging, |staged| {
            band.stretches(&self.from, |to, at| {
                bytes[to.clone()].copy_from_slice(&staged[at..][..to.len()])
            })
        })
    }
}
