//! The peers of the fragment back end: render passes written by hand, over `R32Float` textures.

use anyhow::Result;
use brook::wgpu::{self, util::DeviceExt};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;

/// The passes of one workload, with everything made ahead of time.
pub struct RenderPeers {
    device: wgpu::Device,
    queue: wgpu::Queue,
    passes: Vec<(wgpu::RenderPipeline, wgpu::BindGroup, wgpu::TextureView)>,
}

impl RenderPeers {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> RenderPeers {
        RenderPeers { device, queue, passes: Vec::new() }
    }

    pub fn saxpy(&mut self, side: usize, x: &[f32], y: &[f32]) {
        self.add("saxpy", 2.0, &[self.texture(side, x), self.texture(side, y)], side);
    }

    pub fn edge(&mut self, side: usize, g: &[f32]) {
        self.add("edge", 0.0, &[self.texture(side, g)], side);
    }

    pub fn mandelbrot(&mut self, side: usize, scale: f32) {
        self.add("mandelbrot", scale, &[], side);
    }

    /// Each pass sums squares of four by four.
    pub fn sum(&mut self, mut side: usize, x: &[f32]) {
        let mut source = self.texture(side, x);
        while side > 1 {
            let entry = if side.is_multiple_of(4) { "sum" } else { "sum_ragged" };
            side = side.div_ceil(4);
            source = self.add(entry, 0.0, &[source], side);
        }
    }

    fn texture(&self, side: usize, values: &[f32]) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usage;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: side as u32,
                height: side as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            Default::default(),
            bytemuck::cast_slice(values),
        );
        texture.create_view(&Default::default())
    }

    /// Adds a pass, and gives its target.
    fn add(
        &mut self,
        entry: &str,
        factor: f32,
        sources: &[wgpu::TextureView],
        side: usize,
    ) -> wgpu::TextureView {
        let source = wgpu::include_wgsl!("render_peers.wgsl");
        // SAFETY: the shader's loads are inside their textures, its loops are bounded, and it divides no integers.
        let module = &unsafe {
            self.device.create_shader_module_trusted(source, wgpu::ShaderRuntimeChecks::unchecked())
        };
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: &[("factor", factor.into())],
            ..Default::default()
        };
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options,
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let entries: Vec<_> = (0..)
            .zip(sources)
            .map(|(binding, view)| wgpu::BindGroupEntry {
                binding,
                resource: wgpu::BindingResource::TextureView(view),
            })
            .collect();
        let layout = match sources {
            [] => &self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &[],
            }),
            _ => &pipeline.get_bind_group_layout(0),
        };
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        let target = self.texture(side, &vec![0.0; side * side]);
        self.passes.push((pipeline, group, target.clone()));
        target
    }

    pub fn run(&self) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for (pipeline, group, view) in &self.passes {
            let target = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                // Every texel is drawn, so clearing first would only waste time.
                ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.draw(0..3, 0..1);
        }
        self.queue.submit([encoder.finish()]);
        Ok(())
    }

    pub fn wait(&self) -> Result<()> {
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    /// What the last pass drew.
    pub fn result(&self) -> Result<Vec<f32>> {
        let Some((_, _, view)) = self.passes.last() else { return Ok(Vec::new()) };
        let (texture, usage) =
            (view.texture(), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let pitch = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(pitch * texture.height());
        let buffer = &self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait()?;
        let bytes = buffer.get_mapped_range(..)?;
        Ok(bytes
            .chunks(pitch as usize)
            .flat_map(|row| bytemuck::cast_slice(&row[..4 * texture.width() as usize]))
            .copied()
            .collect())
    }
}
