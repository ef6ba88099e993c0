//! The compute back end: streams are storage buffers in the host's layout, and kernels are compute shaders.

mod buffers;
mod dispatch;
mod first_launch;
mod fold;
mod mapping;
mod pack;
mod push;
mod radix_sort;
mod scan;
mod scratch;
mod transfer;
mod written;

pub(super) use buffers::Pieces;
#[cfg(target_family = "wasm")]
pub(super) use dispatch::storage_binding;

use super::device::Gpu;
use super::library::{self, Kernels, Sums};
use super::pass::{Pass, Passes, variable_outputs};
use super::reduce::reduce;
use crate::backend::{
    Backend, Combine, Fill, FirstPass, Fusion, Launch, Memory, Pending, Pool, Reader, Region,
    Storage, Work,
};
use crate::program::Program;
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use brook_kernel::schedule;
use brook_kernel::shader::Task;
use buffers::Buffer;
use std::sync::Arc;
use std::time::Duration;

/// Each leaf may take a loop of compare-and-swap, and Mesa ends a shader's loops after 65,535 turns in all.
const MOST_ATOMIC_LEAVES: usize = 32;

pub(super) struct Compute {
    pub gpu: Gpu,
    pool: Pool<u64, Buffer>,
    kernels: Kernels,
    launched: first_launch::Launched,
    /// The word that a shader sets when one of its loops is cut short.
    fault: Arc<Buffer>,
    staging: transfer::Staging,
    most_bindings: u32,
    most_bytes: u64,
    most_groups: u32,
}

impl Compute {
    pub fn new(mut gpu: Gpu) -> Compute {
        let lost_submission = gpu.options.limits.lost_submission;
        if gpu.connection.info.backend == wgpu::Backend::Metal || lost_submission.is_some() {
            gpu.batch.count_passes(lost_submission);
        }
        Compute {
            pool: Pool::new(&gpu.counters),
            kernels: Kernels::default(),
            launched: first_launch::Launched::new(&gpu.options),
            fault: Arc::new(Buffer::new(&gpu.connection.device, &gpu.pipelines, 16)),
            staging: transfer::Staging::default(),
            most_bindings: gpu.profile.limits.storage_buffers,
            most_bytes: gpu.profile.memory.buffer_bytes,
            most_groups: gpu.profile.limits.workgroups,
            gpu,
        }
    }

    fn perform(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        match work {
            Work::Map(launch) if !variable_outputs(launch.last()).is_empty() => {
                return self.push(launch);
            }
            Work::Map(launch) => {
                let schedule = self.first_schedule(launch);
                self.run(&Pass { schedule: schedule.as_ref(), ..Pass::of(launch, Task::Map) })
            }
            Work::Reduce(launch) => reduce(self, launch.clone()),
            Work::Copy { from, to } => self.copy(from, to),
            Work::Scan { from, to, inclusive } => {
                self.scan(from, to, if *inclusive { Sums::Inclusive } else { Sums::Exclusive })
            }
            Work::Sort { keys, values } => self.sort(keys, values.as_ref(), 32),
            Work::ScatterAdd(launch) => self.run(&Pass::of(launch, Task::ScatterAdd)),
            Work::ScatterOp { target, index, source, combine } => {
                library::scatter_op(self, target, index, source, combine)
            }
            Work::GatherOp { target, index, source, combine } => {
                library::gather_op(self, target, index, source, combine)
            }
        }
        .map(|()| Vec::new())
    }

    /// Whether the hand-written shaders, which bind one buffer a stream, can take these.
    fn are_simple<'a>(&self, regions: impl IntoIterator<Item = &'a Region>) -> bool {
        self.gpu.options.optimise && regions.into_iter().all(is_one_buffer)
    }
}

fn is_one_buffer(region: &Region) -> bool {
    region.storage.memory::<Pieces>().buffers.len() == 1
}

impl Passes for Compute {
    fn gpu(&mut self) -> &mut Gpu {
        &mut self.gpu
    }

    fn kernels(&mut self) -> &mut Kernels {
        &mut self.kernels
    }

    fn run(&mut self, pass: &Pass) -> Result<()> {
        self.dispatch_in_windows(pass)
    }
}

impl Backend for Compute {
    fn admit(&self, layout: &Layout, _: Shape) -> Result<()> {
        self.piece_shift(layout).map(drop)
    }

    fn allocate(&mut self, layout: &Layout, shape: Shape, fill: Fill) -> Result<Memory> {
        Ok(Box::new(self.allocate_pieces(layout, shape.len() as u64, fill)?))
    }

    fn upload(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        self.write(to, bytes)
    }

    fn download(&mut self, from: Arc<Storage>) -> Result<Reader> {
        self.reader(Some(from))
    }

    fn execute(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        let pushed = self.perform(work)?;
        self.gpu.batch.flush_if_full()?;
        Ok(pushed)
    }

    fn refuses_kernel(&self, program: &Program) -> Option<&'static str> {
        self.gpu.refuses(program)
    }

    fn refuses_work(&self, work: &Work) -> Option<&'static str> {
        let (Work::ScatterOp { target, combine, .. } | Work::GatherOp { target, combine, .. }) =
            work
        else {
            return None;
        };
        match combine {
            Combine::Assign => None,
            Combine::Function(program) => self.gpu.refuses(program),
            Combine::Add | Combine::Multiply => {
                self.gpu.refuses(&library::arithmetic(&target.storage.layout, combine))
            }
        }
    }

    fn adds_in_any_order(&self, element: &Layout) -> bool {
        element.leaves.len() <= MOST_ATOMIC_LEAVES
            && element.leaves.iter().all(|leaf| leaf.format.size() == 4)
    }

    fn fusion_budget(&self) -> usize {
        (self.most_bindings as usize).saturating_sub(2).min(16)
    }

    fn fuses(&self, _: Fusion) -> bool {
        true
    }

    fn first_pass(&self, launch: &Launch) -> Option<FirstPass> {
        let schedule::FirstPass { calls, period, repeats, is_fused } =
            self.ask(launch, Task::Map, schedule::first_pass)?;
        Some(FirstPass { calls, period, repeats, is_fused })
    }

    fn alternatives(&self, launch: &Launch) -> usize {
        self.ask(launch, Task::Map, schedule::alternatives)
    }

    fn schedule_in_words(&self, work: &Work) -> Option<String> {
        let task = match work {
            Work::Reduce(_) => Task::Fold { axis: 0 },
            _ if variable_outputs(work.launch()?.last()).is_empty() => Task::Map,
            _ => Task::Count,
        };
        self.ask(work.launch()?, task, schedule::schedule).ok().map(|it| it.mapping_in_words())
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
        let (mut loop_check, fence) = (self.reader(None)?, self.gpu.batch.finish()?);
        Ok(Pending::after(fence, move || loop_check.resume(&mut [])))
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
