//! Binds a pass's buffers and dispatches its shader.

use super::align::has_aligned_rows;
use super::buffers::Buffer;
use super::{Compute, Pieces};
use crate::Result;
use crate::backend::{Region, Storage};
use crate::error::fail;
use crate::gpu::describe::{Description, Operand, Use};
use crate::gpu::pass::Pass;
use crate::gpu::pipelines::{Pipeline, Stages};
use crate::gpu::tables;
use crate::shape::count;
use brook_kernel::ir::device::Access;
use brook_kernel::shader::{self, Mapping, Resize, Shader, Source, Task, shares_words};
use smallvec::SmallVec;

/// What each of a spec's buffers is: a storage, and the first of its pieces that is bound.
type Bound<'a> = SmallVec<[(&'a Storage, usize); 4]>;

pub(super) fn storage_binding(is_written: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only: !is_written };
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

impl Compute {
    /// Runs a pass. If its streams are in pieces, it goes through them a piece at a time, so that
    /// their number does not matter.
    pub(super) fn dispatch_in_windows(&mut self, pass: &Pass) -> Result<()> {
        let description = Description::new(pass, self.gpu.target);
        let flat = description
            .operands
            .iter()
            .zip(&description.spec.operands)
            .filter(|(_, spec)| spec.is_flat);
        let shift = flat
            .filter_map(|(operand, _)| operand.region())
            .map(|region| region.storage.memory::<Pieces>().shift)
            .min();
        let elements = count(pass.extent.size);
        match shift.filter(|&shift| {
            shift < 32 && pass.task == Task::Map && pass.last().program.ir.group.is_none()
        }) {
            None => self.dispatch(description, false),
            Some(shift) => (0..elements).step_by(1 << shift).try_for_each(|start| {
                let window = Pass {
                    window: Some(start..elements.min(start.saturating_add(1 << shift))),
                    ..pass.clone()
                };
                self.dispatch(Description::new(&window, self.gpu.target), false)
            }),
        }
    }

    /// `is_packed` says that its streams have been packed into few buffers already.
    pub(super) fn dispatch(&mut self, mut description: Description, is_packed: bool) -> Result<()> {
        let pass = description.pass;
        let groups = self.lay_out(&mut description)?;
        let (tables, scratch) =
            (tables::resident(self, pass.nodes)?, self.scratch_for(pass, groups[0])?);
        let mut description =
            description.with_arrays(tables.as_ref(), scratch.as_ref().map(|it| &it.words));
        let bound = assign_buffers(&mut description, is_packed);
        let interface = |shader: &Shader| {
            (
                shader
                    .bindings
                    .iter()
                    .map(|binding| storage_binding(binding.view.access != Access::Read))
                    .collect(),
                None,
            )
        };
        let Some(pipeline) =
            self.gpu.pipeline(&description.spec, pass.nodes, self.most_bindings, interface)?
        else {
            if is_packed {
                let (pieces, limit) = (
                    description
                        .spec
                        .buffers
                        .iter()
                        .map(|buffer| u32::from(buffer.pieces))
                        .sum::<u32>(),
                    self.most_bindings,
                );
                fail!(
                    Limit,
                    "its streams take {pieces} buffers of up to {} bytes, and the device binds only {limit} at once",
                    self.most_bytes
                );
            }
            return self.dispatch_packed(pass);
        };

        let fault = self.fault.clone();
        let buffers =
            pipeline.bindings.iter().map(|&(buffer, piece)| match bound.get(buffer as usize) {
                Some(&(storage, first)) => {
                    &*storage.memory::<Pieces>().buffers[first + piece as usize]
                }
                None => &*fault,
            });
        let at_once = scratch.as_ref().map_or(groups[0], |scratch| scratch.groups);
        for first in (0..groups[0]).step_by(at_once as usize) {
            if first > 0 {
                self.gpu.batch.flush_if_full()?;
            }
            let window = [at_once.min(groups[0] - first), groups[1]];
            let window = self.fold_groups(window, &mut description.wrap)?;
            description.first_group = first;
            self.record(
                &pipeline,
                buffers.clone(),
                &description.words(&pipeline.uniforms),
                window,
            )?;
            let elements = count(pass.extent.size) / groups[0].div_ceil(at_once);
            self.gpu.batch.recorded(elements, Some(&pass.last().program));
        }
        if pipeline.reports_faults {
            self.gpu.connection.note_guarded_kernel(&pass.last().program.ir.name);
        }
        Ok(())
    }

    /// Continues a dimension that has too many workgroups in the third.
    pub(super) fn fold_groups(&self, [x, y]: [u32; 2], wrap: &mut [u32; 2]) -> Result<[u32; 3]> {
        let (longer, limit) = (usize::from(y > x), self.most_groups);
        let mut groups = [x, y, x.max(y).div_ceil(limit)];
        if x.min(y) > limit || groups[2] > limit {
            fail!(
                Limit,
                "it needs {x} by {y} workgroups, and the device's limit is {limit} a side"
            );
        }
        groups[longer] = groups[longer].div_ceil(groups[2]);
        wrap[longer] = groups[longer];
        Ok(groups)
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

/// Gives each operand its buffer, and works out how widely it may be moved.
fn assign_buffers<'a>(description: &mut Description<'a>, is_packed: bool) -> Bound<'a> {
    let (pass, spec) = (description.pass, &mut description.spec);
    let has_quads = matches!(
        spec.mapping,
        Mapping::Linear { run: 4.. } | Mapping::Pooled { .. } | Mapping::Teams { run: 4, .. }
    );
    let mut bound = Bound::new();
    for (operand, kind) in description.operands.iter_mut().zip(&mut spec.operands) {
        let Some(region) = operand.region() else { continue };
        let memory = region.storage.memory::<Pieces>();
        let (first, last) = match pass.window.as_ref().filter(|_| kind.is_flat) {
            Some(window) => (region.offset + window.start, region.offset + (window.end - 1)),
            None => (
                region.offset,
                region.offset
                    + (0..4)
                        .map(|axis| (region.extents[axis] - 1) * region.strides[axis])
                        .sum::<u32>(),
            ),
        };
        // Two bindings of a buffer that is written would not see each other's atomics, so it is bound alike for all.
        let is_shared = operand.used_as.is_written() && !region.is_whole() && pass.window.is_none();
        let [first_piece, last_piece] = match is_shared {
            true => [0, memory.buffers.len() - 1],
            false => [first, last].map(|element| (u64::from(element) >> memory.shift) as usize),
        };
        operand.offset = first - ((first_piece as u64) << memory.shift) as u32;
        kind.has_offset = operand.offset != 0 || pass.window.is_some();
        kind.is_aligned = has_quads && is_aligned(pass, operand, region, kind);

        let pieces = (last_piece - first_piece + 1) as u16;
        if operand.used_as == Use::Gather
            && pass.last().program.effects.has_loop
            && spec.target.optimise
            && pass.step.is_none()
        {
            kind.is_aligned = pieces == 1 && !is_packed && has_aligned_rows(region);
            kind.resize[0] = if region.extents[0] >= pass.extent.domain[0] {
                Resize::Same
            } else {
                Resize::Scale
            };
        }
        let is_known = |at: &usize| {
            std::ptr::eq(bound[*at].0, &*region.storage)
                && bound[*at].1 == first_piece
                && spec.buffers[*at].pieces == pieces
        };
        let at = (0..bound.len()).find(is_known).unwrap_or_else(|| {
            let piece_shift = if pieces > 1 { memory.shift as u8 } else { 0 };
            spec.buffers.push(shader::Buffer {
                pieces,
                piece_shift,
                is_mixed: is_packed,
                ..shader::Buffer::plain(Access::Read)
            });
            bound.push((&region.storage, first_piece));
            bound.len() - 1
        });
        kind.source = Source::Buffer(at as u16);
        let (buffer, is_scatter) = (&mut spec.buffers[at], operand.used_as == Use::Scatter);
        buffer.is_scattered |= is_scatter;
        if operand.used_as.is_written() && buffer.access != Access::Atomic {
            let is_atomic =
                is_packed || (!kind.is_aligned && shares_words(&region.storage.layout, is_scatter));
            buffer.access = if is_atomic { Access::Atomic } else { Access::Write };
        }
    }
    bound
}

/// Whether every four elements that an invocation takes together are an aligned four of this operand.
fn is_aligned(pass: &Pass, operand: &Operand, region: &Region, kind: &shader::Operand) -> bool {
    let (extent, is_fourfold) = (pass.extent, |number: u32| number.is_multiple_of(4));
    let rows_align = || {
        let strides_align =
            (1..4).all(|axis| region.extents[axis] == 1 || is_fourfold(region.strides[axis]));
        kind.resize[0] == Resize::Same && is_fourfold(extent.origin[0]) && strides_align
    };
    let starts_align = is_fourfold(operand.offset) && (kind.is_flat || rows_align());
    match operand.used_as {
        Use::Input => starts_align,
        // A last, short four may only spill into the buffer's padding.
        Use::Output => {
            let ends_align = if kind.is_flat {
                is_fourfold(region.len()) || region.is_whole()
            } else {
                is_fourfold(extent.size[0])
            };
            starts_align
                && ends_align
                && !pass.last().program.effects.discards
                && !matches!(pass.task, Task::Count | Task::Emit)
        }
        _ => false,
    }
}
