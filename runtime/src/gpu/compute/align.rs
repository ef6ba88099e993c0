//! Gives a matrix product copies of its arrays whose rows start at multiples of four elements.

use super::Compute;
use crate::Result;
use crate::backend::{Arg, Launch, Region};
use crate::gpu::describe::{call, stream};
use crate::gpu::pass::{Passes, shapes};
use crate::shape::Axes;
use brook_kernel::ir::Kind;
use brook_kernel::schedule::{self, Call, Shapes};
use smallvec::SmallVec;
use std::borrow::Cow;

impl Compute {
    pub(super) fn align_rows<'a>(&mut self, launch: &'a Launch) -> Result<Cow<'a, Launch>> {
        let (node, shapes, mut aligned) =
            (launch.last(), shapes(launch.extent), Cow::Borrowed(launch));
        if !self.wants_aligned_rows(launch, &shapes) {
            return Ok(aligned);
        }
        for (at, (arg, param)) in node.args.iter().zip(&node.program.ir.params).enumerate() {
            let (Arg::Region(array), Kind::Gather(2)) = (arg, param.kind) else { continue };
            if let Some(padded) =
                schedule::padded_extents(&stream(array), &shapes, &self.gpu.profile)
            {
                let last = aligned.to_mut().nodes.last_mut().expect("a launch has a kernel");
                last.args[at] = Arg::Region(self.padded_copy(array, padded)?);
            }
        }
        Ok(aligned)
    }

    fn wants_aligned_rows(&self, launch: &Launch, shapes: &Shapes) -> bool {
        // Most launches have no loop, and are spared the rest.
        if !launch.last().program.effects.has_loop {
            return false;
        }
        let optimise = self.gpu.profile.optimise;
        let calls: SmallVec<[Call; 8]> = launch.nodes.iter().map(|it| call(it, optimise)).collect();
        schedule::wants_aligned_rows(&calls, shapes, &self.gpu.profile)
    }

    fn padded_copy(&mut self, array: &Region, padded: Axes) -> Result<Region> {
        let copy = self.scratch(&array.storage.layout, padded)?.part([0; 4], array.extents);
        self.copy(array, &copy)?;
        Ok(copy)
    }
}
