//! Runs the kernels of a planned launch one at a time, where fusing them would not pay back.

use super::Engine;
use super::obstacle::Obstacle;
use crate::backend::{Arg, Fill, Launch, Node, Region, Work};
use crate::{ErrorKind, Result, Shape};
use brook_kernel::ir::ParamId;

impl Engine {
    /// What is left to run of a launch: all of it, or else its last kernel, once the others have run.
    pub(super) fn fuse_or_split(&mut self, launch: Launch) -> Result<Launch> {
        if launch.nodes.len() == 1 || self.fusion_is_free() || self.payback.should_fuse(&launch) {
            return Ok(launch);
        }
        self.note_obstacle(&launch.nodes[0].program, &launch.last().program, Obstacle::NotPaidBack);
        match self.run_all_but_last(launch.clone()) {
            // Fused, the temporaries need no memory.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(launch),
            rest => rest,
        }
    }

    pub(super) fn fusion_is_free(&self) -> bool {
        !self.backend.compiles_shaders() || self.options.limits.always_fuses
    }

    fn run_all_but_last(&mut self, mut launch: Launch) -> Result<Launch> {
        for index in 0..launch.nodes.len() - 1 {
            let mut node = launch.nodes.remove(0);
            self.connect_through_memory(&mut node, index, &mut launch)?;
            self.execute(&Work::Map(Launch::new(launch.extent, [node])))?;
        }
        Ok(launch)
    }

    /// Makes the later kernels read from memory what they take from the producer, whose place in the
    /// plan was `index`.
    fn connect_through_memory(
        &mut self,
        producer: &mut Node,
        index: usize,
        later: &mut Launch,
    ) -> Result<()> {
        let shape = Shape::of_axes(later.extent.domain);
        for arg in later.nodes.iter_mut().flat_map(|node| &mut node.args) {
            if let Arg::Fused { node, param } = *arg
                && node == index
            {
                *arg = self.stored_output(producer, param, shape)?;
            }
        }
        Ok(())
    }

    /// The argument for an output, which is given a temporary unless it is stored anyway.
    fn stored_output(&mut self, node: &mut Node, param: ParamId, shape: Shape) -> Result<Arg> {
        let (output, layout) =
            (&mut node.args[param.index()], &node.program.layouts[param.index()]);
        if matches!(output, Arg::Unstored) {
            *output = Arg::Region(Region::whole(self.allocate(layout, shape, Fill::Anything)?));
        }
        Ok(output.clone())
    }
}
