//! Gives a matrix-like kernel copies of its arrays whose rows start at multiples of four elements.
//!
//! It reads each element many times, so wide loads save far more than the copy costs.

use super::Compute;
use crate::Result;
use crate::backend::{Arg, Launch, Region};
use crate::gpu::pass::{Pass, Passes};
use crate::shape::count;
use brook_kernel::ir::Kind;
use brook_kernel::shader::Task;
use std::borrow::Cow;

/// An array with more elements than this many domains is probably read only in part.
const LARGEST: u64 = 16;

/// Whether an array holds single words, in rows that start at multiples of four.
pub(super) fn has_aligned_rows(region: &Region) -> bool {
    let strides_align =
        (1..4).all(|axis| region.extents[axis] == 1 || region.strides[axis].is_multiple_of(4));
    region.storage.layout.size == 4 && region.offset.is_multiple_of(4) && strides_align
}

impl Compute {
    pub(super) fn align_rows<'a>(&mut self, launch: &'a Launch) -> Result<Cow<'a, Launch>> {
        let (node, mut launch) = (launch.last(), Cow::Borrowed(launch));
        let (has_rows, elements) =
            (launch.extent.size[1] > 1, u64::from(count(launch.extent.size)));
        if !node.program.effects.has_loop
            || !self.gpu.options.optimise
            || !self.tile(&Pass::of(&launch, Task::Map), has_rows).is_product
        {
            return Ok(launch);
        }
        for (at, (arg, param)) in node.args.iter().zip(&node.program.ir.params).enumerate() {
            let (Arg::Region(region), Kind::Gather(2)) = (arg, param.kind) else { continue };
            let [width, height] = [region.extents[0].next_multiple_of(4), region.extents[1]];
            let padded = u64::from(width) * u64::from(height);
            if region.storage.layout.size == 4
                && !has_aligned_rows(region)
                && padded <= (LARGEST * elements).min(self.most_bytes / 8)
            {
                let copy = self
                    .scratch(&region.storage.layout, [width, height, 1, 1])?
                    .part([0; 4], region.extents);
                self.copy(region, &copy)?;
                let nodes = &mut launch.to_mut().nodes;
                nodes.last_mut().expect("a launch has a kernel").args[at] = Arg::Region(copy);
            }
        }
        Ok(launch)
    }
}
