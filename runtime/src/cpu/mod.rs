//! The CPU back end: each kernel's native code or the interpreter, on all cores.
//!
//! A launch is cut into patches of its domain. Threads take runs of patches, and on each one call
//! the code of every fused kernel in turn, so that temporaries stay in the cache.

mod chain;
mod copy;
mod feed;
mod indices;
mod indirect;
mod map;
mod memory;
mod patch;
mod prefetch;
mod pushed;
mod reduce;
mod resize;
mod scan;
mod scatter_add;
mod sort;
mod stencil;
mod sums;
mod worker;

pub(crate) use indices::indices_outside;
pub(crate) use patch::position_of;

use crate::backend::{Backend, Fill, FirstPass, Fusion, Launch, Memory, Reader, Storage, Work};
use crate::platform::Progress;
use crate::program::Mode;
use crate::stats::Counters;
use crate::{Options, Result, Shape};
use brook_kernel::ir::Layout;
use memory::{Allocator, Buffer};
use std::sync::Arc;

pub(crate) struct Cpu {
    allocator: Allocator,
    planner: stencil::Planner,
    mode: Arc<Mode>,
}

impl Cpu {
    pub fn new(options: &Options, counters: &Arc<Counters>) -> Cpu {
        Cpu {
            allocator: Allocator::new(counters, options.limits.memory_bytes),
            planner: stencil::Planner::new(options),
            mode: Arc::new(Mode::new(options)),
        }
    }

    fn work(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        match work {
            Work::Map(launch) if stencil::is_stencil(&launch.nodes) => self.stencil(launch)?,
            Work::Map(launch) => return self.map(launch),
            Work::Reduce(launch) => self.reduce(launch)?,
            Work::Copy { from, to } => copy::region(from, to),
            Work::Scan { from, to, inclusive } => scan::scan(from, to, *inclusive),
            Work::Sort { keys, values } => self.sort(keys, values.as_ref())?,
            Work::ScatterOp { target, index, source, combine } => {
                self.scatter_op(target, index, source, combine)?
            }
            Work::ScatterAdd(launch) => self.scatter_add(launch)?,
            Work::GatherOp { target, index, source, combine } => {
                self.gather_op(target, index, source, combine)?
            }
        }
        Ok(Vec::new())
    }
}

impl Backend for Cpu {
    fn allocate(&mut self, layout: &Layout, shape: Shape, fill: Fill) -> Result<Memory> {
        Ok(Box::new(self.allocator.take(shape.len(), layout.size as usize, fill)?))
    }

    fn upload(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        // SAFETY: the engine writes a storage only while nothing else uses it.
        copy::bytes(bytes, unsafe { Buffer::of(to).items_mut() });
        Ok(())
    }

    fn download(&mut self, from: Arc<Storage>) -> Result<Reader> {
        Ok(Reader::new(move |to| {
            // SAFETY: the engine does not write a storage that a reader still holds.
            copy::bytes(unsafe { Buffer::of(&from).items() }, to);
            Ok(Progress::Done(()))
        }))
    }

    fn execute(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        let pushed = self.work(work);
        self.mode.take_fault().and(pushed)
    }

    fn adds_in_any_order(&self, element: &Layout) -> bool {
        // Narrow scalars may saturate, and then order would matter.
        element.leaves.iter().all(|leaf| leaf.format.size() >= 4)
    }

    fn fuses(&self, fusion: Fusion) -> bool {
        matches!(fusion, Fusion::Elementwise | Fusion::Stencil)
    }

    fn first_pass(&self, launch: &Launch) -> Option<FirstPass> {
        self.planner.first_pass(launch)
    }

    fn schedule_in_words(&self, work: &Work) -> Option<String> {
        work.launch()
            .filter(|it| stencil::is_stencil(&it.nodes))
            .map(|it| self.planner.in_words(it))
    }

    fn shifts(&self) -> bool {
        true
    }

    fn runs_apart(&self) -> bool {
        false
    }

    fn compiles_shaders(&self) -> bool {
        false
    }
}
