//! Asks for the schedule of a pass, with the facts that only this back end has.

use super::{Compute, Pieces};
use crate::backend::{Launch, Storage};
use crate::gpu::describe::Description;
use crate::gpu::pass::Pass;
use crate::{Error, ErrorKind, Result};
use brook_kernel::schedule::{self, Calls, Memory, OverLimit, Profile, Schedule, Shapes};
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
    pub(super) fn schedule(&self, description: &Description) -> Result<Schedule> {
        let (Description { pass, shapes, .. }, profile) = (description, &self.gpu.profile);
        match (pass.schedule, &pass.step) {
            (Some(schedule), _) => Ok(schedule.clone()),
            (_, Some(step)) => Ok(Schedule::fold(step.clone(), shapes, profile)),
            _ => schedule::schedule(&description.calls(), shapes, profile).map_err(limit_error),
        }
    }

    /// Asks one of the pure functions of schedules about a launch.
    pub(super) fn ask<T>(
        &self,
        launch: &Launch,
        task: Task,
        question: fn(&Calls, &Shapes, &Profile) -> T,
    ) -> T {
        let pass = Pass::of(launch, task);
        let description = self.describe(&pass);
        question(&description.calls(), &description.shapes, &self.gpu.profile)
    }
}
