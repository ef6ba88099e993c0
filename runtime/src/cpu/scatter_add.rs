//! A scatter that adds in any order. One thread adds to the target, and each other to a copy of its own.

use super::Cpu;
use super::chain::Chain;
use super::indices::{Addressing, BATCH};
use super::memory::Buffer;
use super::patch::{Patch, Tiling};
use super::sums::{add_at, add_elements, clear};
use super::worker::Worker;
use crate::Result;
use crate::backend::{Arg, Fill, Launch, Pooled, Region};
use crate::platform::threads::{self, Order, Tasks};
use crate::program::Mode;
use crate::shape::count;
use brook_kernel::ir::Layout;
use parking_lot::Mutex;
use std::sync::Arc;

/// The parameters of the last kernel.
const TARGET: usize = 0;
const INDEX: usize = 1;
const SOURCE: usize = 2;

/// Clearing and merging a copy takes about as long as adding one element for every two of its own.
const PLACES_AN_ELEMENT: usize = 2;
/// The simple steps that adding one element takes.
const STEPS_AN_ELEMENT: usize = 4;
const PATCHES_A_TASK: usize = 8;
/// Copies are merged in pieces of so many elements, which stay in the cache.
const MERGED_AT_ONCE: usize = 4_096;

/// What the threads of one scatter share.
struct Scatter<'w> {
    chain: Chain<'w>,
    patch_size: [u32; 3],
    tiling: Tiling,
    addressing: Addressing,
    index: &'w Layout,
    element: &'w Layout,
}

impl Cpu {
    pub(super) fn scatter_add(&mut self, launch: &Launch) -> Result<()> {
        let Arg::Region(target) = &launch.last().args[TARGET] else {
            unreachable!("the target of a scatter is stored")
        };
        let scatter = Scatter::new(launch, target, &self.mode);
        let buffers = self.copies(target, scatter.threads(target) - 1);
        // SAFETY: the target is this work's to write, and no kernel of the launch touches it.
        let target = unsafe { Buffer::of(&target.storage).items_mut() };
        // SAFETY: the copies have just left the pool, so nothing else has them.
        let mut copies: Vec<_> = buffers.iter().map(|copy| unsafe { copy.items_mut() }).collect();
        let used = scatter.run(target, &mut copies)?;
        merge(scatter.element, target, &copies[..used]);
        Ok(())
    }

    /// Up to so many buffers of the target's size. Where memory is short, fewer threads will do.
    fn copies(&self, target: &Region, wanted: usize) -> Vec<Pooled<usize, Buffer>> {
        let take = |_| self.allocator.take(target.bytes(), 1, Fill::Anything).ok();
        (0..wanted).map_while(take).collect()
    }
}

impl<'w> Scatter<'w> {
    fn new(launch: &'w Launch, target: &Region, mode: &Arc<Mode>) -> Scatter<'w> {
        let (chain, layouts) = (Chain::new(launch, mode), &launch.last().program.layouts);
        let (index, element, patch_size) = (&layouts[INDEX], &layouts[SOURCE], patch_size(&chain));
        let tiling = Tiling::new(chain.extent, patch_size);
        Scatter {
            chain,
            patch_size,
            tiling,
            addressing: Addressing::new(index, target, false),
            index,
            element,
        }
    }

    /// As many as the work is worth, and as have enough elements to pay for their copies.
    fn threads(&self, target: &Region) -> usize {
        let elements = count(self.chain.extent.size) as usize;
        let for_adding = threads::count_for(elements.saturating_mul(STEPS_AN_ELEMENT));
        let affordable = 1 + elements.saturating_mul(PLACES_AN_ELEMENT) / target.len() as usize;
        for_adding.max(threads::count_for(self.chain.steps_for(elements))).min(affordable)
    }

    /// Adds every element to the target or to one of the first copies, and says how many those are.
    fn run(&self, target: &mut [u8], copies: &mut [&mut [u8]]) -> Result<usize> {
        let (copy_count, task_count) = (copies.len(), self.tiling.len().div_ceil(PATCHES_A_TASK));
        let (target, copies) = (Mutex::new(Some(target)), Mutex::new(copies.iter_mut()));
        let take_totals = || {
            let target = target.lock().take();
            target.unwrap_or_else(|| {
                let copy = copies.lock().next().expect("each other thread has a copy");
                clear(self.element, copy);
                copy
            })
        };
        threads::try_share(copy_count + 1, task_count, Order::Nearby, |tasks| {
            self.work(tasks, take_totals)
        })?;
        Ok(copy_count - copies.into_inner().len())
    }

    /// One thread's part. A thread that comes too late for any task takes no totals.
    fn work<'t>(&self, tasks: Tasks, take_totals: impl Fn() -> &'t mut [u8]) -> Result<()> {
        let mut worker =
            Worker::new(&self.chain, self.patch_size.iter().product::<u32>() as usize)?;
        let (mut totals, mut places) = (None, Vec::new());
        for first in tasks.map(|task| task * PATCHES_A_TASK) {
            let totals = totals.get_or_insert_with(&take_totals);
            for patch in self.tiling.patches(first..self.tiling.len().min(first + PATCHES_A_TASK)) {
                // SAFETY: the patches of a tiling do not overlap, and each belongs to one task.
                let (index, source) = unsafe { self.inputs(&mut worker, &patch) };
                self.addressing.resolve(bytemuck::cast_slice(index), &mut places);
                add_at(self.element, totals, source, &places);
            }
        }
        Ok(())
    }

    /// Runs the fused kernels on a patch, and gives the bytes of its index and its source.
    ///
    /// # Safety
    ///
    /// As [`Worker::run`], and the patch must be one of the tiling's.
    unsafe fn inputs<'p>(&self, worker: &'p mut Worker, patch: &Patch) -> (&'p [u8], &'p [u8]) {
        // SAFETY: the caller's promise.
        unsafe { worker.run(patch) };
        let bytes = |param, layout: &Layout| {
            let len = patch.size.iter().product::<usize>() * layout.size as usize;
            // SAFETY: the input is dense, and the patch's positions are consecutive, so its elements
            // have no gaps. Only this worker writes them, and it is borrowed meanwhile.
            unsafe { std::slice::from_raw_parts(worker.operand(param).base.0, len) }
        };
        (bytes(INDEX, self.index), bytes(SOURCE, self.element))
    }
}

/// Patches of consecutive positions: part of a row, some whole rows, or some whole planes.
fn patch_size(chain: &Chain) -> [u32; 3] {
    let mut room = chain.patch_limit().min(BATCH) as u32;
    std::array::from_fn(|axis| {
        let side = room.clamp(1, chain.extent.size[axis]);
        room /= chain.extent.size[axis];
        side
    })
}

/// Adds the copies to the target.
fn merge(element: &Layout, target: &mut [u8], copies: &[&mut [u8]]) {
    let piece_bytes = MERGED_AT_ONCE * element.size as usize;
    let threads = threads::count_for(copies.len() * target.len() / 4);
    threads::each(threads, target.chunks_mut(piece_bytes).enumerate(), |(nth, piece)| {
        for copy in copies {
            add_elements(element, piece, &copy[nth * piece_bytes..][..piece.len()]);
        }
    });
}
