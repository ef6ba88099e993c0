//! How a stream lies in a texture.
//!
//! An element is one texel of unsigned integers, which every device can render to, and holds its
//! bits. One of more than 16 bytes takes the same texel in several layers. Elements follow each
//! other row by row: in the stream's own rows if those fit, and else in rows of a power of two.

use super::Fragment;
use crate::backend::{Fill, Pooled, Storage};
use crate::error::fail;
use crate::gpu::pipelines::Tag;
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use brook_kernel::shader::{planes, texel_bytes};
use wgpu::{TextureFormat as Format, TextureUsages as Usage, TextureViewDimension as Dimension};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct Geometry {
    pub width: u32,
    pub height: u32,
    pub planes: u32,
    pub texel_bytes: u32,
}

pub(in crate::gpu) struct Texture {
    pub texture: wgpu::Texture,
    pub geometry: Geometry,
    /// All of it, for shaders to read.
    pub view: wgpu::TextureView,
    /// Each plane, to draw to.
    pub targets: Vec<wgpu::TextureView>,
    pub tag: Tag,
}

impl Geometry {
    pub fn format(&self) -> Format {
        [Format::R8Uint, Format::R16Uint, Format::R32Uint, Format::Rg32Uint, Format::Rgba32Uint]
            [self.texel_bytes.ilog2() as usize]
    }

    pub fn dimension(&self) -> Dimension {
        if self.planes == 1 { Dimension::D2 } else { Dimension::D2Array }
    }

    pub fn size(&self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: self.width,
            height: self.height,
            depth_or_array_layers: self.planes,
        }
    }
}

impl Texture {
    pub fn of(storage: &Storage) -> &Texture {
        storage.memory::<Pooled<Geometry, Texture>>()
    }
}

pub(in crate::gpu) fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
    })
}

impl Fragment {
    pub(super) fn geometry(&self, layout: &Layout, shape: Shape) -> Result<Geometry> {
        let (len, row, widest) = (shape.len() as u32, shape.axes[0], 1 << self.side.ilog2());
        let width = if row <= self.side && len / row <= self.side {
            row
        } else {
            len.isqrt().max(len.div_ceil(self.side)).next_power_of_two().min(widest)
        };
        let geometry = Geometry {
            width,
            height: len.div_ceil(width),
            planes: planes(layout),
            texel_bytes: texel_bytes(layout),
        };
        if geometry.height > self.side {
            let (side, most) = (self.side, u64::from(self.side) * u64::from(widest));
            fail!(
                Limit,
                "the stream {shape} has {len} elements, and a texture of {widest} by {side} holds only {most}"
            );
        }
        if geometry.planes > self.gpu.limits.max_texture_array_layers {
            fail!(
                Limit,
                "an element has {} bytes, and a texture holds only {}",
                layout.size,
                16 * self.gpu.limits.max_texture_array_layers
            );
        }
        Ok(geometry)
    }

    pub(super) fn texture(
        &mut self,
        geometry: Geometry,
        fill: Fill,
    ) -> Result<Pooled<Geometry, Texture>> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("brook stream"),
            size: geometry.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: geometry.format(),
            usage: Usage::RENDER_ATTACHMENT
                | Usage::TEXTURE_BINDING
                | Usage::COPY_SRC
                | Usage::COPY_DST,
            view_formats: &[],
            // GL would take six square layers for a cube.
            texture_binding_view_dimension: Some(geometry.dimension()),
        };
        let bytes = [geometry.width, geometry.height, geometry.planes, geometry.texel_bytes]
            .into_iter()
            .map(u64::from)
            .product();
        let gpu = &mut self.gpu;
        let texture = self.pool.take(geometry, bytes, || {
            let texture = gpu.create(bytes, |device| device.create_texture(&descriptor))?;
            let view = |dimension, base_array_layer, layers| {
                texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(dimension),
                    base_array_layer,
                    array_layer_count: Some(layers),
                    ..Default::default()
                })
            };
            let targets = (0..geometry.planes).map(|plane| view(Dimension::D2, plane, 1)).collect();
            Ok(Texture {
                view: view(geometry.dimension(), 0, geometry.planes),
                targets,
                geometry,
                tag: gpu.pipelines.tag(bytes),
                texture,
            })
        })?;
        for target in texture.targets.iter().filter(|_| fill == Fill::Zeros && !texture.is_new) {
            let color_attachments =
                &[attachment(target, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT))];
            gpu.batch.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments,
                ..Default::default()
            });
            gpu.batch.recorded_clear()?;
        }
        Ok(texture)
    }
}
