//! Asks for the schedule of a pass, with the facts that only this back end has.

use super::{Compute, Pieces};
use crate::backend::{Node, Storage};
use crate::gpu::describe::Description;
use crate::gpu::pass::Pass;
use crate::{Error, ErrorKind, Result};
use brook_kernel::schedule::{self, Call, Memory, OverLimit, Schedule, Shapes, Tiling};
use brook_kernel::shader::Task;

pub(super) fn memory_of(storage: &Storage) -> Memory {
    let Pieces { buffers, shift } = storage.memory::<Pieces>();
    Memory::Buffers { pieces: buffers.len(), piece_shift: *shift }
}

pub(super) fn limit_error(reason: OverLimit) -> Error {
    Error::new(ErrorKind::Limit, reason.to_string())
}

impl Compute {
    pub(super) fn describe<'a>(&self, pass: &'a Pass<'a>) -> Description<'a> {
        let mut description = Description::new(pass, self.gpu.target);
        description.locate(memory_of);
        description
    }

    /// The schedule that a pass has been given, or else the one that suits it.
    pub(super) fn schedule(&mut self, description: &mut Description) -> Result<Schedule> {
        let Description { pass, calls, shapes, .. } = description;
        match (pass.schedule, &pass.step) {
            (Some(schedule), _) => return Ok(schedule.clone()),
            (_, Some(step)) => return Ok(Schedule::fold(step.clone(), shapes, &self.gpu.profile)),
            _ if pass.task == Task::Map => self.find_tilings(calls, pass.nodes, shapes),
            _ => {}
        }
        schedule::schedule(&description.calls(), &description.shapes, &self.gpu.profile)
            .map_err(limit_error)
    }

    /// Tells the calls of a map what they gain from tiles. Each kernel is looked through once.
    pub(super) fn find_tilings(&mut self, calls: &mut [Call], nodes: &[Node], shapes: &Shapes) {
        if schedule::may_tile(shapes, &self.gpu.profile) {
            for (call, node) in calls.iter_mut().zip(nodes) {
                call.tiling =
                    *self.tilings.get_or_insert(call.id, || Tiling::of(&node.program.optimised));
            }
        }
    }
}
