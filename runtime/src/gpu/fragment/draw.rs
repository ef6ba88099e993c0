//! Draws a pass: once for each set of outputs that can be attached together.

use super::Fragment;
use super::textures::{Texture, attachment};
use crate::Result;
use crate::backend::{Region, Storage};
use crate::error::fail;
use crate::gpu::describe::{Description, Operand, Use};
use crate::gpu::pass::Pass;
use crate::gpu::pipelines::{Pipeline, Stages};
use crate::gpu::tables;
use crate::shape::{Axes, count};
use brook_kernel::ir::device::Access;
use brook_kernel::shader::{self, Addressing, Mapping, Shader, Source, Task, share_attachments};
use wgpu::LoadOp;

/// The left, top, width and height of what is drawn.
pub(super) type Rectangle = [u32; 4];

pub(super) fn texture_binding(texture: &Texture) -> wgpu::BindingType {
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Uint,
        view_dimension: texture.geometry.dimension(),
        multisampled: false,
    }
}

/// Whether a region's rows are parts of its texture's rows.
fn follows_rows(region: &Region, width: u32) -> bool {
    let steps_by_rows =
        |axis: usize| region.extents[axis] == 1 || region.strides[axis].is_multiple_of(width);
    region.offset % width + region.extents[0] <= width
        && (region.extents[1] == 1 || region.strides[1] == width)
        && steps_by_rows(2)
        && steps_by_rows(3)
}

/// Operands that agree on this have each element at the same pixel.
fn placement(operand: &Operand) -> Option<(u32, u32, u32, Axes)> {
    let region = operand.region()?;
    let geometry = Texture::of(&region.storage).geometry;
    Some((geometry.width, geometry.height, region.offset, region.strides))
}

impl Fragment {
    pub(super) fn draw_all(&mut self, pass: &Pass) -> Result<()> {
        let tables = tables::resident(self, pass.nodes)?;
        let mut description =
            Description::new(pass, self.gpu.target).with_arrays(tables.as_ref(), None);
        // The runtime's own loops are finite and short.
        description.spec.target.cuts_loops &= pass.last().program.cpu.is_some();
        let may_fault = pass.nodes.iter().any(|node| {
            node.program.effects.has_loop
                || (!self.gpu.target.optimise && node.program.ir.function.has_loop())
        });
        let most =
            self.most_attachments.min(self.gpu.limits.max_color_attachments - u32::from(may_fault));
        let bytes =
            self.gpu.limits.max_color_attachment_bytes_per_sample - 4 * u32::from(may_fault);

        // A `discard` kills the fragment, which must not take counts or other kernels' outputs with it.
        let own_args = &description.spec.nodes[pass.nodes.len() - 1].args;
        let is_discarded = |at: u16| {
            pass.last().program.effects.discards && own_args.contains(&shader::Arg::Operand(at))
        };
        let written =
            (0..).zip(&description.operands).filter(|(_, operand)| operand.used_as.is_written());
        let mut written: Vec<_> = written
            .filter_map(|(at, operand)| {
                Some((
                    (placement(operand), is_discarded(at)),
                    at,
                    &*operand.region()?.storage.layout,
                ))
            })
            .collect();
        written.sort_by_key(|&(key, at, _)| (key, at));
        for alike in written.chunk_by(|a, b| a.0 == b.0) {
            for attachments in share_attachments(
                alike.iter().map(|&(_, at, layout)| (at, layout)),
                most as usize,
                bytes,
            ) {
                description.spec.mapping =
                    Mapping::Pixels { lead: attachments[0].0, attachments: attachments.clone() };
                self.draw(&mut description, &attachments)?;
            }
        }
        Ok(())
    }

    fn draw(&mut self, description: &mut Description, attachments: &[(u16, u16)]) -> Result<()> {
        let (pass, lead) = (description.pass, usize::from(attachments[0].0));
        let storages = assign_textures(description, lead);
        let region =
            |operand: usize| description.operands[operand].region().expect("an output is stored");
        let planes = attachments.iter().map(|&(operand, plane)| {
            (Texture::of(&region(operand.into()).storage), usize::from(plane))
        });
        let interface = |shader: &Shader| {
            let bindings = shader.bindings.iter().map(|binding| {
                texture_binding(Texture::of(storages[binding.view.buffer as usize]))
            });
            let formats = planes.clone().map(|(texture, _)| texture.geometry.format());
            (
                bindings.collect(),
                Some(
                    formats
                        .chain(shader.reports_faults.then_some(wgpu::TextureFormat::R8Uint))
                        .collect(),
                ),
            )
        };
        let Some(pipeline) =
            self.gpu.pipeline(&description.spec, pass.nodes, self.most_textures, interface)?
        else {
            fail!(
                Limit,
                "it reads {} streams, and the device binds only {}",
                storages.len(),
                self.most_textures
            );
        };

        let geometry = Texture::of(&region(lead).storage).geometry;
        let faults = pipeline.reports_faults.then(|| self.fault_flags(geometry)).transpose()?;
        let mut targets: Vec<_> = planes
            .map(|(texture, plane)| attachment(&texture.targets[plane], LoadOp::Load))
            .collect();
        targets.extend(faults.iter().map(|flags| {
            attachment(
                &Texture::of(&flags.storage).targets[0],
                LoadOp::Clear(wgpu::Color::TRANSPARENT),
            )
        }));
        let sources: Vec<_> = pipeline
            .bindings
            .iter()
            .map(|&(buffer, _)| Texture::of(storages[buffer as usize]))
            .collect();
        let rectangle = rectangle(description, lead, region(lead), geometry.width);
        self.record(
            &pipeline,
            &sources,
            &description.words(&pipeline.uniforms),
            &targets,
            rectangle,
        )?;
        self.gpu.batch.recorded(count(pass.extent.size), Some(&pass.last().program));
        drop(targets);
        faults.map_or(Ok(()), |flags| self.collect_faults(flags, &pass.last().program.ir.name))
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

/// Gives each operand its texture, and the cheapest way to find an element there.
fn assign_textures<'a>(description: &mut Description<'a>, lead: usize) -> Vec<&'a Storage> {
    let (spec, mut storages) = (&mut description.spec, Vec::<&Storage>::new());
    let lead_placement =
        placement(&description.operands[lead]).map(|(width, _, offset, _)| (width, offset));
    let is_map = matches!(spec.task, Task::Map | Task::Count);
    spec.buffers.clear();
    for (operand, kind) in description.operands.iter_mut().zip(&mut spec.operands) {
        let Some(region) = operand.region() else { continue };
        let at = storages
            .iter()
            .position(|known| std::ptr::eq(*known, &*region.storage))
            .unwrap_or_else(|| {
                spec.buffers.push(shader::Buffer::plain(if operand.used_as.is_written() {
                    Access::Write
                } else {
                    Access::Read
                }));
                storages.push(&region.storage);
                storages.len() - 1
            });
        let width = Texture::of(&region.storage).geometry.width;
        let is_indexed = matches!(operand.used_as, Use::Values | Use::Tables);
        let addressing = if follows_rows(region, width) && !is_indexed {
            kind.is_flat = false;
            Addressing::Rows
        } else if is_map && kind.is_flat && lead_placement == Some((width, region.offset)) {
            Addressing::Pixel
        } else if width.is_power_of_two() {
            Addressing::Shifted
        } else {
            Addressing::Divided
        };
        (operand.width, kind.source) = (width, Source::Texture(at as u16, addressing));
    }
    // A pixel is only where an element is if the lead is as dense as the operand.
    if !description.operands[lead].region().is_some_and(Region::is_dense) {
        for kind in &mut spec.operands {
            if let Source::Texture(_, addressing @ Addressing::Pixel) = &mut kind.source {
                *addressing = Addressing::Divided;
            }
        }
    }
    storages
}

/// The pixels that a pass covers: exactly, or else as whole rows, of which the shader skips some.
fn rectangle(description: &Description, lead: usize, region: &Region, width: u32) -> Rectangle {
    let pass = description.pass;
    let (origin, size) = if matches!(pass.task, Task::Map | Task::Count) {
        (pass.extent.origin, pass.extent.size)
    } else {
        ([0; 4], region.extents)
    };
    let index = |position: Axes| {
        region.offset
            + position.iter().zip(region.strides).map(|(along, stride)| along * stride).sum::<u32>()
    };
    let (first, last) =
        (index(origin), index(std::array::from_fn(|axis| origin[axis] + size[axis] - 1)));
    match description.spec.operands[lead].source {
        Source::Texture(_, Addressing::Rows) if description.spec.rank <= 2 => {
            [first % width, first / width, size[0], size[1]]
        }
        _ => [0, first / width, width, last / width - first / width + 1],
    }
}
