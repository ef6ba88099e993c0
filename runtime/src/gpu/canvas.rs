//! Draws a stream into the canvas that a GPU context keeps for itself.

use super::compute::{Pieces, storage_binding};
use super::device::Gpu;
use super::fragment::{Texture, attachment, texture_binding};
use super::pipelines::{PipelineSource, Stages};
use super::sharing::{buffer_of, gpu_of};
use crate::Result;
use crate::backend::{Backend, Storage};
use crate::error::fail;
use web_sys::OffscreenCanvas;
use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

const FROM_BUFFER: &str = "
@group(0) @binding(1) var<storage, read> stream: array<u32>;
fn element(index: u32) -> vec4u {
    let at = index * params.words + min(vec4u(0, 1, 2, 3), vec4u(params.words - 1));
    return vec4u(stream[at.x], stream[at.y], stream[at.z], stream[at.w]);
}";
const FROM_TEXTURE: &str = "
@group(0) @binding(1) var stream: texture_2d<u32>;
fn element(index: u32) -> vec4u {
    let width = textureDimensions(stream).x;
    return textureLoad(stream, vec2u(index % width, index / width), 0);
}";

pub(super) struct Canvas {
    pub surface: wgpu::Surface<'static>,
    element: OffscreenCanvas,
    /// Its size is zero until the surface has been given it.
    configuration: Option<wgpu::SurfaceConfiguration>,
}

impl Canvas {
    pub fn new(instance: &wgpu::Instance) -> Option<Canvas> {
        let element = OffscreenCanvas::new(1, 1).ok()?;
        let surface =
            instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(element.clone())).ok()?;
        Some(Canvas { surface, element, configuration: None })
    }

    pub fn configure_for(&mut self, adapter: &wgpu::Adapter) {
        let usual = self.surface.get_default_config(adapter, 0, 0);
        self.configuration = usual.map(|it| wgpu::SurfaceConfiguration { format: FORMAT, ..it });
    }
}

impl Gpu {
    fn next_frame(
        &mut self,
        [width, height]: [u32; 2],
    ) -> Result<(wgpu::SurfaceTexture, OffscreenCanvas)> {
        let Some(Canvas { surface, element, configuration: Some(configuration) }) =
            &mut self.canvas
        else {
            fail!(
                Unavailable,
                "a context on an application's own device has no canvas: draw from the stream's buffer or texture"
            )
        };
        let side = self.limits.max_texture_dimension_2d;
        if width.max(height) > side {
            fail!(
                Limit,
                "a picture of {width} by {height} is larger than the limit of {side} a side"
            );
        }
        if [configuration.width, configuration.height] != [width, height] {
            [configuration.width, configuration.height] = [width, height];
            surface.configure(&self.connection.device, configuration);
        }
        match surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => Ok((frame, element.clone())),
            _ => Err(self.connection.mark_failed("the device was lost while it drew".to_owned())),
        }
    }
}

/// Gives the canvas with the picture in it, unless the back end is no GPU's.
pub(crate) fn draw(
    backend: &mut dyn Backend,
    storage: &Storage,
) -> Result<Option<OffscreenCanvas>> {
    let Some(gpu) = gpu_of(backend) else { return Ok(None) };
    let (element, binding, resource) = match storage.memory.downcast_ref::<Pieces>() {
        Some(pieces) => (
            FROM_BUFFER,
            storage_binding(false),
            (pieces.buffers[0].tag.id, buffer_of(storage)?.as_entire_binding()),
        ),
        None => {
            let texture = Texture::of(storage);
            (
                FROM_TEXTURE,
                texture_binding(texture),
                (texture.tag.id, wgpu::BindingResource::TextureView(&texture.view)),
            )
        }
    };
    let pipeline = gpu.written_pipeline("canvas".to_owned(), |gpu| {
        let (wgsl, targets) =
            (&[include_str!("canvas.wgsl"), element].concat(), Some(vec![FORMAT]));
        gpu.compile(&PipelineSource {
            name: "canvas",
            wgsl,
            uniform_words: 4,
            bindings: vec![binding],
            targets,
            zeroes_shared_memory: false,
        })
    })?;
    let Stages::Render(stages) = &pipeline.stages else { unreachable!("it has a target") };
    let ([width, height, ..], layout) = (storage.shape.axes, &storage.layout);
    let (frame, canvas) = gpu.next_frame([width, height])?;
    let offset = gpu.batch.stage_uniforms(&[
        width,
        height,
        layout.size / 4,
        (layout.leaves[0].format.size() == 1).into(),
    ])?;
    let (group, view) = (
        gpu.bind_group(&pipeline, [resource].into_iter()),
        frame.texture.create_view(&Default::default()),
    );
    let color_attachments = &[attachment(&view, wgpu::LoadOp::Clear(wgpu::Color::BLACK))];
    let mut pass = gpu
        .batch
        .encoder()
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(stages);
    pass.set_bind_group(0, &group, &[offset]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.batch.flush()?;
    gpu.connection.queue.present(frame);
    Ok(Some(canvas))
}
