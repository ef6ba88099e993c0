//! The fragment back end: a stream is a texture, a kernel is a fragment shader, and a call draws a
//! rectangle. It uses no compute pass and no storage buffer.

mod draw;
mod faults;
mod push;
mod textures;
mod transfer;

pub(super) use textures::Texture;
#[cfg(target_family = "wasm")]
pub(super) use {draw::texture_binding, textures::attachment};

use super::device::Gpu;
use super::library::{self, Kernels, Sums};
use super::pass::{Pass, Passes, drop_outputs, variable_outputs};
use super::reduce::{Folds, reduce, target};
use crate::backend::{
    Arg, Backend, Fill, Launch, Memory, Pending, Pool, Reader, Role, Storage, Work,
};
use crate::program::Program;
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use brook_kernel::schedule::Step;
use brook_kernel::shader::Task;
use std::sync::Arc;
use std::time::Duration;
use textures::Geometry;

/// Texels that a fragment folds in one step of a reduction.
const FOLD_CHUNK: u32 = 32;

pub(super) struct Fragment {
    pub gpu: Gpu,
    pool: Pool<Geometry, Texture>,
    kernels: Kernels,
    /// Single bytes, each of which says whether a pass had a loop cut short.
    fault_bytes: Vec<faults::FaultByte>,
    side: u32,
    most_attachments: u32,
    most_textures: u32,
}

impl Fragment {
    pub fn new(mut gpu: Gpu) -> Fragment {
        gpu.target.immediate_bytes = 0;
        let (limits, lowered) = (&gpu.limits, &gpu.options.limits);
        let lower = |limit: u32, to: Option<u32>| to.map_or(limit, |to| limit.min(to));
        Fragment {
            pool: Pool::new(&gpu.counters),
            kernels: Kernels::default(),
            fault_bytes: Vec::new(),
            side: lower(limits.max_texture_dimension_2d, lowered.texture_side),
            most_attachments: lower(limits.max_color_attachments, lowered.attachments),
            most_textures: lower(limits.max_sampled_textures_per_shader_stage, lowered.bindings),
            gpu,
        }
    }

    fn perform(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        match work {
            Work::Map(launch) if !variable_outputs(launch.last()).is_empty() => {
                return self.push(launch);
            }
            Work::Map(launch) => self.run(&Pass::of(launch, Task::Map)),
            Work::Reduce(launch) => self.reduce(launch.clone()),
            Work::Copy { from, to } => library::copy(self, from.clone(), to.clone()),
            Work::Scan { from, to, inclusive } => library::scan(
                self,
                from,
                to,
                if *inclusive { Sums::Inclusive } else { Sums::Exclusive },
            ),
            Work::Sort { keys, values } => library::sort(self, keys, values.as_ref()),
            Work::ScatterOp { .. } | Work::GatherOp { .. } => unreachable!("they are refused"),
            Work::ScatterAdd(_) => unreachable!("it is not offered"),
        }
        .map(|()| Vec::new())
    }

    /// A fold's fragments are not the elements of its input, so kernels that were fused into it
    /// store their outputs in a pass of their own.
    fn reduce(&mut self, mut launch: Launch) -> Result<()> {
        let fused = launch.nodes.len() - 1;
        if fused > 0 {
            self.run(&Pass { nodes: &launch.nodes[..fused], ..Pass::of(&launch, Task::Map) })?;
        }
        drop_outputs(&mut launch);
        reduce(self, launch)
    }
}

impl Passes for Fragment {
    fn gpu(&mut self) -> &mut Gpu {
        &mut self.gpu
    }

    fn kernels(&mut self) -> &mut Kernels {
        &mut self.kernels
    }

    fn run(&mut self, pass: &Pass) -> Result<()> {
        self.draw_all(pass)
    }
}

impl Folds for Fragment {
    fn first_step(&self, launch: &Launch) -> Step {
        Step::new(launch.extent.domain, target(launch.last()).extents, FOLD_CHUNK, None)
    }
}

impl Backend for Fragment {
    fn admit(&self, layout: &Layout, shape: Shape) -> Result<()> {
        if shape.is_empty() { Ok(()) } else { self.geometry(layout, shape).map(drop) }
    }

    fn allocate(&mut self, layout: &Layout, shape: Shape, fill: Fill) -> Result<Memory> {
        Ok(Box::new(self.texture(self.geometry(layout, shape)?, fill)?))
    }

    fn upload(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        self.write(to, bytes)
    }

    fn download(&mut self, from: Arc<Storage>) -> Result<Reader> {
        let faults = self.check_faults()?;
        Ok(self.reader(from)?.after(faults))
    }

    fn execute(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        let pushed = self.perform(work)?;
        self.gpu.batch.flush_if_full()?;
        Ok(pushed)
    }

    fn refuses_kernel(&self, program: &Program) -> Option<&'static str> {
        let prints = (!program.ir.messages.is_empty()).then_some("fragment shaders cannot print");
        let is_large = self.gpu.has_large_local_arrays(program);
        let arrays = is_large.then_some("its local arrays are too large for a fragment shader");
        program.needs.compute.or(prints).or(arrays).or_else(|| self.gpu.refuses(program))
    }

    fn refuses_work(&self, work: &Work) -> Option<&'static str> {
        if matches!(work, Work::ScatterOp { .. } | Work::GatherOp { .. }) {
            return Some("fragment shaders cannot scatter");
        }
        let node = work.launch()?.last();
        let mut read: Vec<_> = (node.args.iter().zip(&node.program.ir.params))
            .filter_map(|(arg, param)| match arg {
                Arg::Region(region) if Role::of(param.kind) == Role::Reads => {
                    Some(Arc::as_ptr(&region.storage))
                }
                _ => None,
            })
            .collect();
        read.sort();
        read.dedup();
        let sums = usize::from(!variable_outputs(node).is_empty());
        let tables = usize::from(node.program.placement(self.gpu.target.optimise).table_words > 0);
        (read.len() + sums + tables > self.most_textures as usize)
            .then_some("it reads more streams than the device can bind")
    }

    fn fusion_budget(&self) -> usize {
        // One texture is left for tables.
        (self.most_textures as usize).saturating_sub(1).min(16)
    }

    fn reads_concurrently(&self) -> bool {
        self.gpu.connection.info.backend != wgpu::Backend::Gl
    }

    fn flush(&mut self) -> Result<()> {
        self.gpu.pipelines.release_freed();
        self.gpu.batch.flush()
    }

    fn finish(&mut self) -> Result<Pending<()>> {
        self.gpu.sweep_pipelines();
        self.gpu.pipelines.release_freed();
        let mut faults = self.check_faults()?;
        Ok(Pending::after(self.gpu.batch.finish()?, move || faults.resume()))
    }

    fn health(&self) -> Result<()> {
        self.gpu.connection.health()
    }

    fn start_clock(&mut self) {
        self.gpu.batch.start_clock();
    }

    fn stop_clock(&mut self) -> Result<Pending<Option<Duration>>> {
        self.gpu.batch.stop_clock()
    }

    fn close(&mut self) {
        self.gpu.batch.join_submitter();
        self.gpu.pipelines.save();
    }
}
