//! Notices a compute pass that the device gave up on.
//!
//! wgpu takes a Metal command buffer for finished whatever its status: see the completion handler in
//! `submit`, in `wgpu-hal/src/metal/mod.rs`. So after a timeout a download would bring stale data.
//! Metal runs the dispatches of a pass in order, so each pass ends by adding one to a counter, and a
//! download compares that with the number of passes that were recorded.

const SHADER: &str = "
@group(0) @binding(0) var<storage, read_write> passes: u32;
@compute @workgroup_size(1) fn count_pass() { passes += 1u; }";

pub(super) struct PassCounter {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    count: PassCount,
}

/// The counter, and what it must hold once the commands so far have run.
#[derive(Clone)]
pub(super) struct PassCount {
    pub buffer: wgpu::Buffer,
    pub expected: u32,
}

impl PassCounter {
    pub fn new(device: &wgpu::Device) -> PassCounter {
        let label = Some("brook pass counter");
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        });
        PassCounter { pipeline, group, count: PassCount { buffer, expected: 0 } }
    }

    pub fn end(&mut self, mut pass: wgpu::ComputePass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
        self.count.expected = self.count.expected.wrapping_add(1);
    }

    pub fn count(&self) -> PassCount {
        self.count.clone()
    }
}
