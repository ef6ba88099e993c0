//! Runs kernels over a domain: chooses the patches, and shares them between threads.

use super::Cpu;
use super::chain::Chain;
use super::patch::Tiling;
use super::worker::Worker;
use crate::Result;
use crate::backend::{Launch, Storage};
use crate::native::WIDTH;
use crate::platform::threads::{self, Order};
use crate::shape::count;
use brook_kernel::ir::Kind;
use parking_lot::Mutex;

/// Enough that threads finish together though elements differ in cost.
const TASKS_A_THREAD: usize = 32;
/// The columns that tiles of rows load again and again then stay in the second-level cache.
const WIDEST_PANEL: usize = 64;

impl Cpu {
    pub(super) fn map(&mut self, launch: &Launch) -> Result<Vec<Option<Storage>>> {
        let chain = Chain::new(launch, &self.mode);
        let kernel = &launch.last().program.ir;
        let positions = count(chain.extent.size) as usize;
        let steps = chain.steps_for(positions);
        let threads = threads::count_for(steps);
        let tasks = if threads == 1 {
            1
        } else {
            (threads * TASKS_A_THREAD).min(steps / threads::LEAST_SHARE)
        };
        let is_ordered = kernel.params.iter().any(|param| matches!(param.kind, Kind::Pushed(_)));
        let size = kernel
            .group
            .unwrap_or_else(|| patch_size(&chain, positions.div_ceil(tasks), is_ordered));

        let tiling = Tiling::new(chain.extent, size);
        let patches_a_task = tiling.len().div_ceil(tasks);
        let pushed = Mutex::new(Vec::new());
        let order = if is_ordered { Order::Ascending } else { Order::Nearby };
        threads::try_share(threads, tiling.len().div_ceil(patches_a_task), order, |tasks| {
            let mut worker = Worker::new(&chain, size.iter().map(|&side| side as usize).product())?;
            for task in tasks {
                for patch in tiling
                    .patches(task * patches_a_task..tiling.len().min((task + 1) * patches_a_task))
                {
                    // SAFETY: the patches of a tiling do not overlap, and each belongs to one task.
                    unsafe { worker.run(&patch) };
                }
                if is_ordered {
                    pushed.lock().push((task, worker.take_sinks()));
                }
            }
            Ok(())
        })?;
        self.gather_pushed(launch.last(), pushed.into_inner())
    }
}

/// Patches of about `wanted` positions. Those of a kernel that pushes must follow the domain's order.
fn patch_size(chain: &Chain, wanted: usize, is_ordered: bool) -> [u32; 3] {
    let [width, height, ..] = chain.extent.size.map(|extent| extent as usize);
    let (tile_rows, lanes) = chain.last().program.tile(&chain.mode);
    let (tile_rows, panel) =
        (if is_ordered { 1 } else { tile_rows.min(height) }, WIDEST_PANEL.max(lanes));
    let positions = wanted.max(lanes * tile_rows).min(chain.patch_limit());
    // Rows that are computed together share what they load, so they like a patch that is tall.
    let (rows, widest) = match tile_rows {
        1 => (1, width),
        _ => {
            let rows = positions.isqrt().min(positions / lanes).max(positions / panel).max(1);
            (rows.next_multiple_of(tile_rows).min(height), panel)
        }
    };
    let pieces = width.div_ceil((positions / rows).min(widest).max(WIDTH.min(positions)));
    if pieces == 1 {
        let rows = (positions / width).max(1).next_multiple_of(tile_rows);
        return [width as u32, rows.min(height) as u32, 1];
    }
    [width.div_ceil(pieces).next_multiple_of(WIDTH.min(positions)) as u32, rows as u32, 1]
}
