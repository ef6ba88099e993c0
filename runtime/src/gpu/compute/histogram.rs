//! `streamScatterOp` that adds integers, where order cannot matter and atomics will do.

use super::Compute;
use super::scan::addition;
use super::written::Written;
use crate::Result;
use crate::backend::Region;
use crate::gpu::library;
use brook_kernel::ir::Format;

const TILE: u32 = 32_768;
/// As many bins as fit in shared memory.
const SMALL: u32 = 4_096;

fn is_one_integer(region: &Region) -> bool {
    let layout = &region.storage.layout;
    layout.size == 4 && matches!(layout.leaves[0].format, Format::I32 | Format::U32)
}

impl Compute {
    pub(super) fn adds_atomically(&self, regions: [&Region; 3]) -> bool {
        is_one_integer(regions[0])
            && self.are_simple(regions)
            && self.gpu.limits.max_compute_workgroup_storage_size >= 4 * SMALL
    }

    pub(super) fn histogram(
        &mut self,
        target: &Region,
        index: &Region,
        source: &Region,
    ) -> Result<()> {
        // A negative `int` is a large `uint`, and so is dropped as it should be.
        let addresses = if is_one_integer(index) {
            index.clone()
        } else {
            library::addresses(self, index, target, false)?
        };
        let prelude =
            addition("u32", false) + &format!("const IS_SMALL = {};\n", target.len() <= SMALL);
        let (reads, tiles) = (&[&addresses, source], index.len().div_ceil(TILE));
        let shader = Written {
            name: "histogram",
            prelude,
            source: include_str!("wgsl/histogram.wgsl"),
            adds_plainly: false,
            reads,
            writes: &[target],
        };
        self.run_written(&shader, tiles, [index.len(), tiles, target.len()])
    }
}
