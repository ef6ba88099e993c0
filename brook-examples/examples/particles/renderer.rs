//! An ordinary wgpu renderer. Its only dealings with Brook are `buffer()` and `texture()` in `draw`.

use anyhow::{Context, Result};
use brook::{Float4, Runtime, Stream, wgpu};
use image::RgbaImage;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const NIGHT: wgpu::Color = wgpu::Color { r: 4.0 / 255.0, g: 4.0 / 255.0, b: 12.0 / 255.0, a: 1.0 };

#[derive(Clone, Copy)]
pub struct Canvas {
    /// In pixels.
    pub side: u32,
    /// How many particles have each of the three colours.
    pub band: u32,
}

impl Canvas {
    pub fn for_particles(count: usize) -> Canvas {
        // wgpu copies rows of pixels in multiples of 256 bytes.
        let side = (count as u32 / 4).isqrt().next_multiple_of(64).min(2048);
        Canvas { side, band: count.div_ceil(3) as u32 }
    }
}

pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    /// Where an application with a window would have that.
    target: wgpu::Texture,
}

impl Renderer {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, on: Runtime, canvas: Canvas) -> Renderer {
        let Canvas { side, band } = canvas;
        let text =
            format!("const side = {side}u; const band = {band}u; {}", include_str!("points.wgsl"));
        let source = wgpu::ShaderSource::Wgsl(text.into());
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Float4>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4],
        })];
        let (entry, buffers) = match on {
            Runtime::Compute => ("from_buffer", &vertices[..]),
            _ => ("from_texture", &[][..]),
        };
        let one = wgpu::BlendFactor::One;
        let add = wgpu::BlendComponent { src_factor: one, dst_factor: one, ..Default::default() };
        let blend = Some(wgpu::BlendState { color: add, alpha: add });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("particles"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("glow"),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::PointList,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("frame"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Renderer { device, queue, pipeline, target }
    }

    pub fn draw(&self, particles: &Stream<Float4>) -> Result<RgbaImage> {
        let count = particles.len() as u32;
        // What a stream lends must be kept until the commands that use it are submitted.
        if particles.context().runtime() == Runtime::Compute {
            let buffer = particles.buffer()?;
            self.submit(count, |pass| pass.set_vertex_buffer(0, buffer.slice(..)));
        } else {
            let texture = particles.texture()?;
            let view = texture.create_view(&Default::default());
            let resource = wgpu::BindingResource::TextureView(&view);
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipeline.get_bind_group_layout(0),
                entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
            });
            self.submit(count, |pass| pass.set_bind_group(0, &group, &[]));
        }
        self.screenshot()
    }

    fn submit(&self, count: u32, bind: impl FnOnce(&mut wgpu::RenderPass)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(NIGHT),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        bind(&mut pass);
        pass.draw(0..count, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn screenshot(&self) -> Result<RgbaImage> {
        let side = self.target.width();
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(4 * side * side),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * side), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(self.target.as_image_copy(), to, self.target.size());
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()??;
        let pixels = buffer.get_mapped_range(..)?.to_vec();
        RgbaImage::from_raw(side, side, pixels).context("the frame is incomplete")
    }
}
