//! Draws a pass: once for each set of outputs that can be attached together.

use super::Fragment;
use super::textures::{Texture, attachment};
use crate::Result;
use crate::backend::{Region, Storage};
use crate::error::fail;
use crate::gpu::describe::{Description, GroupNumbering};
use crate::gpu::pass::Pass;
use crate::gpu::pipelines::{Pipeline, Stages};
use crate::gpu::tables;
use crate::program::Origin;
use brook_kernel::schedule::{self, Memory, Rectangle, Schedule, lower};
use brook_kernel::shader::{Mapping, Shader, Spec};
use std::sync::Arc;
use wgpu::LoadOp;

pub(in crate::gpu) fn texture_binding(texture: &Texture) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Uint,
        view_dimension: texture.geometry.dimension(),
        multisampled: false,
    }
}

fn memory_of(storage: &Storage) -> Memory {
    let geometry = Texture::of(storage).geometry;
    Memory::Texture { width: geometry.width, height: geometry.height }
}

/// One draw of a pass.
struct Draw<'a, 'pass> {
    description: &'a Description<'pass>,
    spec: Spec,
    /// The operand whose texture the pixels are those of.
    lead: u16,
    /// Each colour attachment's operand and plane.
    attachments: &'a [(u16, u16)],
}

impl<'a, 'pass> Draw<'a, 'pass> {
    fn new(description: &'a Description<'pass>, schedule: &'a Schedule) -> Self {
        let Mapping::Pixels { lead, attachments } = &schedule.mapping else {
            unreachable!("a draw is laid over pixels")
        };
        Draw {
            description,
            spec: lower(&description.calls(), schedule).spec,
            lead: *lead,
            attachments,
        }
    }

    fn texture(&self, operand: u16) -> &'a Texture {
        Texture::of(self.description.storage(operand.into()))
    }

    /// One of the spec's textures.
    fn source(&self, number: u32) -> &'a Texture {
        let operand = Description::operand_in(&self.spec, number);
        self.texture(operand.expect("each texture is an operand's") as u16)
    }

    /// The type of each binding of its shader, and the format of each attachment.
    fn interface(
        &self,
        shader: &Shader,
    ) -> (Vec<wgpu::BindingType>, Option<Vec<wgpu::TextureFormat>>) {
        let sources = shader.bindings.iter().map(|binding| self.source(binding.view.buffer));
        let formats =
            self.attachments.iter().map(|&(operand, _)| self.texture(operand).geometry.format());
        let faults = shader.reports_faults.then_some(wgpu::TextureFormat::R8Uint);
        (sources.map(texture_binding).collect(), Some(formats.chain(faults).collect()))
    }

    fn targets(
        &self,
        faults: Option<&'a Region>,
    ) -> Vec<Option<wgpu::RenderPassColorAttachment<'a>>> {
        let outputs = self.attachments.iter().map(|&(operand, plane)| {
            attachment(&self.texture(operand).targets[usize::from(plane)], LoadOp::Load)
        });
        let cleared = LoadOp::Clear(wgpu::Color::TRANSPARENT);
        let faults =
            faults.map(|flags| attachment(&Texture::of(&flags.storage).targets[0], cleared));
        outputs.chain(faults).collect()
    }

    fn rectangle(&self) -> Rectangle {
        schedule::rectangle(
            &self.spec,
            &self.description.calls(),
            &self.description.shapes,
            self.lead,
        )
    }
}

impl Fragment {
    pub(super) fn draw_all(&mut self, pass: &Pass) -> Result<()> {
        let tables = tables::resident(self, pass.nodes)?;
        let mut description =
            Description::new(pass, self.gpu.target).with_arrays(tables.as_ref(), None);
        description.locate(memory_of);
        self.schedules(&description).iter().try_for_each(|it| self.draw(&description, it))
    }

    fn schedules(&self, description: &Description) -> Vec<Schedule> {
        let Description { pass, shapes, .. } = description;
        let (step, profile) = (pass.step.as_ref(), &self.gpu.profile);
        let mut draws =
            schedule::draws(&description.calls(), shapes, step, self.most_attachments, profile);
        for draw in &mut draws {
            // The runtime's own loops are finite and short.
            draw.target.cuts_loops &= !matches!(pass.last().program.origin, Origin::Runtime);
        }
        draws
    }

    fn draw(&mut self, description: &Description, schedule: &Schedule) -> Result<()> {
        let (pass, draw) = (description.pass, Draw::new(description, schedule));
        let (pipeline, geometry) = (self.pipeline_for(&draw)?, draw.texture(draw.lead).geometry);
        let sources: Vec<_> = pipeline.bindings.iter().map(|&(at, _)| draw.source(at)).collect();
        let words = description.words(&pipeline.uniforms, schedule, GroupNumbering::default());
        let ([left, top, width, height], instructions) =
            (draw.rectangle(), pass.likely_instructions());
        let part = schedule::timely_part([width, height], 1, instructions, &self.gpu.profile);
        let parts = schedule::parts([width, height], part.unwrap_or([width, height]));
        for (nth, &([x, y], [width, height])) in parts.iter().enumerate() {
            if nth > 0 {
                self.gpu.batch.flush_if_full()?;
            }
            let faults = pipeline.reports_faults.then(|| self.fault_flags(geometry)).transpose()?;
            let (targets, rectangle) =
                (draw.targets(faults.as_ref()), [left + x, top + y, width, height]);
            self.record(&pipeline, &sources, &words, &targets, rectangle)?;
            self.gpu.batch.recorded(instructions / parts.len() as u64, Some(&pass.last().program));
            faults
                .map_or(Ok(()), |flags| self.collect_faults(flags, &pass.last().program.ir.name))?;
        }
        Ok(())
    }

    fn pipeline_for(&mut self, draw: &Draw) -> Result<Arc<Pipeline>> {
        let (nodes, limit) = (draw.description.pass.nodes, self.most_textures);
        match self.gpu.pipeline(&draw.spec, nodes, limit, |shader| draw.interface(shader))? {
            Some(pipeline) => Ok(pipeline),
            None => fail!(
                Limit,
                "it reads {} streams, and the device binds only {limit}",
                draw.spec.buffers.len()
            ),
        }
    }

    pub(super) fn record(
        &mut self,
        pipeline: &Pipeline,
        sources: &[&Texture],
        words: &[u32],
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        [left, top, width, height]: Rectangle,
    ) -> Result<()> {
        let Stages::Render(stages) = &pipeline.stages else {
            unreachable!("this back end makes only render pipelines")
        };
        let offset = (pipeline.uniform_bytes > 0)
            .then(|| self.gpu.batch.stage_uniforms(words))
            .transpose()?;
        let group = self.gpu.bind_group(
            pipeline,
            sources
                .iter()
                .map(|texture| (texture.tag.id, wgpu::BindingResource::TextureView(&texture.view))),
        );
        let mut pass = self.gpu.batch.encoder().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            ..Default::default()
        });
        pass.set_pipeline(stages);
        pass.set_bind_group(0, &group, offset.as_slice());
        pass.set_scissor_rect(left, top, width, height);
        pass.draw(0..3, 0..1);
        self.gpu.counters.render_passes.add(1);
        Ok(())
    }
}
