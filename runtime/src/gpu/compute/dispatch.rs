//! Binds a pass's buffers and dispatches its shader.

use super::buffers::Buffer;
use super::mapping::{limit_error, memory_of};
use super::scratch::Scratch;
use super::{Compute, Pieces};
use crate::gpu::describe::{Description, GroupNumbering};
use crate::gpu::pass::Pass;
use crate::gpu::pipelines::{Pipeline, Stages};
use crate::gpu::tables;
use crate::shape::count;
use crate::{Error, ErrorKind, Result};
use brook_kernel::ir::device::Access;
use brook_kernel::schedule::{self, Dispatch, Schedule, lower};
use brook_kernel::shader::{Shader, Spec, workgroup_size};
use smallvec::SmallVec;

pub(in crate::gpu) fn storage_binding(is_written: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only: !is_written };
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// The type of each binding of a compute shader, which has no attachments.
fn interface(shader: &Shader) -> (Vec<wgpu::BindingType>, Option<Vec<wgpu::TextureFormat>>) {
    let is_written = shader.bindings.iter().map(|binding| binding.view.access != Access::Read);
    (is_written.map(storage_binding).collect(), None)
}

/// The buffer behind one binding, unless that is the fault buffer.
fn bound_buffer<'a>(
    description: &Description<'a>,
    spec: &Spec,
    buffer: u32,
    piece: u32,
) -> Option<&'a Buffer> {
    let operand = Description::operand_in(spec, buffer)?;
    let pieces = &description.storage(operand).memory::<Pieces>().buffers;
    Some(&pieces[description.first_piece(operand) + piece as usize])
}

impl Compute {
    /// Runs a pass, a window at a time if its streams are in pieces.
    pub(super) fn dispatch_in_windows(&mut self, pass: &Pass) -> Result<()> {
        let description = self.describe(pass);
        let Some(length) = schedule::window_length(&description.calls(), &description.shapes)
        else {
            return self.schedule_and_dispatch(&description);
        };
        let elements = count(pass.extent.size);
        (0..elements).step_by(length as usize).try_for_each(|start| {
            let window = Some(start..elements.min(start.saturating_add(length)));
            self.schedule_and_dispatch(&self.describe(&Pass { window, ..pass.clone() }))
        })
    }

    /// `is_packed` says that its streams have been packed into few buffers already.
    pub(super) fn dispatch(&mut self, mut description: Description, is_packed: bool) -> Result<()> {
        description.is_packed = is_packed;
        description.locate(memory_of);
        self.schedule_and_dispatch(&description)
    }

    pub(super) fn schedule_and_dispatch(&mut self, description: &Description) -> Result<()> {
        let (pass, schedule) = (description.pass, self.schedule(description)?);
        let tables = tables::resident(self, pass.nodes)?;
        let scratch = self.scratch_for(pass, schedule.workgroups[0])?;
        if tables.is_none() && scratch.is_none() {
            return self.execute_schedule(description, &schedule, None);
        }
        let words = scratch.as_ref().map(|scratch| &scratch.words);
        let mut with_arrays =
            Description::new(pass, self.gpu.target).with_arrays(tables.as_ref(), words);
        with_arrays.is_packed = description.is_packed;
        with_arrays.locate(memory_of);
        self.execute_schedule(&with_arrays, &schedule, scratch.as_ref())
    }

    fn execute_schedule(
        &mut self,
        description: &Description,
        schedule: &Schedule,
        scratch: Option<&Scratch>,
    ) -> Result<()> {
        let (pass, instructions) = (description.pass, description.pass.likely_instructions());
        let part = self.part_of(schedule, pass, instructions, scratch);
        let spec =
            Spec { is_in_parts: part.is_some(), ..lower(&description.calls(), schedule).spec };
        let Some(pipeline) = self.gpu.pipeline(&spec, pass.nodes, self.most_bindings, interface)?
        else {
            return match description.is_packed {
                true => Err(self.too_many_buffers(&spec)),
                false => self.dispatch_packed(pass),
            };
        };
        let fault = self.fault.clone();
        let bind = |&(buffer, piece): &(u32, u32)| {
            bound_buffer(description, &spec, buffer, piece).unwrap_or(&fault)
        };
        let buffers: SmallVec<[&Buffer; 32]> = pipeline.bindings.iter().map(bind).collect();
        let record = |this: &mut Self, groups, numbering, instructions| -> Result<()> {
            let words = description.words(&pipeline.uniforms, schedule, numbering);
            this.record(&pipeline, buffers.iter().copied(), &words, groups)?;
            this.gpu.batch.recorded(instructions, Some(&pass.last().program));
            Ok(())
        };
        match part {
            None => {
                let mut numbering = GroupNumbering::default();
                let groups = self.fold_groups(schedule.workgroups, &mut numbering.wrap)?;
                record(self, groups, numbering, instructions)?;
            }
            Some(part) => {
                let parts = schedule::parts(schedule.workgroups, part);
                for (first_group, [across, down]) in &parts {
                    self.gpu.batch.flush_if_full()?;
                    let numbering = GroupNumbering { wrap: [0; 2], first_group: *first_group };
                    record(
                        self,
                        [*across, *down, 1],
                        numbering,
                        instructions / parts.len() as u64,
                    )?;
                }
            }
        }
        if pipeline.reports_faults {
            self.gpu.connection.note_guarded_kernel(&pass.last().program.ir.name);
        }
        Ok(())
    }

    /// The most workgroups of one dispatch, if a pass is too long for one or has too little scratch.
    fn part_of(
        &self,
        schedule: &Schedule,
        pass: &Pass,
        instructions: u64,
        scratch: Option<&Scratch>,
    ) -> Option<[u32; 2]> {
        let invocations = workgroup_size(&pass.last().program.ir);
        let timely = schedule::timely_part(
            schedule.workgroups,
            invocations,
            instructions,
            &self.gpu.profile,
        );
        let timely = timely.map(|part| part.map(|groups| groups.min(self.most_groups)));
        let Some(scratch) = scratch else { return timely };
        Some([timely.map_or(scratch.groups, |[across, _]| across.min(scratch.groups)), 1])
    }

    fn too_many_buffers(&self, spec: &Spec) -> Error {
        let pieces: u32 = spec.buffers.iter().map(|buffer| u32::from(buffer.pieces)).sum();
        let (bytes, limit) = (self.most_bytes, self.most_bindings);
        let message = format!(
            "its streams take {pieces} buffers of up to {bytes} bytes, and the device binds only {limit} at once"
        );
        Error::new(ErrorKind::Limit, message)
    }

    /// The workgroups of a [`Dispatch`]. It notes what a step along the third dimension adds.
    pub(super) fn fold_groups(&self, groups: [u32; 2], wrap: &mut [u32; 2]) -> Result<[u32; 3]> {
        let Dispatch { workgroups, wrapped } =
            Dispatch::of(groups, &self.gpu.profile).map_err(limit_error)?;
        wrap[wrapped] = workgroups[wrapped];
        Ok(workgroups)
    }

    pub(super) fn record<'a>(
        &mut self,
        pipeline: &Pipeline,
        buffers: impl Iterator<Item = &'a Buffer> + Clone,
        words: &[u32],
        [x, y, z]: [u32; 3],
    ) -> Result<()> {
        let Stages::Compute(stage) = &pipeline.stages else {
            unreachable!("this back end makes only compute pipelines")
        };
        let offset = (pipeline.uniform_bytes > 0)
            .then(|| self.gpu.batch.stage_uniforms(words))
            .transpose()?;
        let group = self.gpu.bind_group(
            pipeline,
            buffers.map(|buffer| (buffer.tag.id, buffer.buffer.as_entire_binding())),
        );
        let pass = self.gpu.batch.compute_pass();
        pass.set_pipeline(stage);
        pass.set_bind_group(0, &group, offset.as_slice());
        if offset.is_none() && !words.is_empty() {
            pass.set_immediates(0, bytemuck::cast_slice(words));
        }
        pass.dispatch_workgroups(x, y, z);
        self.gpu.counters.compute_passes.add(1);
        Ok(())
    }
}
