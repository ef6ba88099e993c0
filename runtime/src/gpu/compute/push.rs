//! Variable outputs on storage buffers: count, sum the counts, and run again to store.

use super::Compute;
use crate::Result;
use crate::backend::{Arg, Launch, Region, Storage};
use crate::gpu::library::{Sums, words};
use crate::gpu::pass::{Pass, Passes, into_storages, variable_outputs};
use brook_kernel::ir::Kind;
use brook_kernel::schedule::Schedule;
use brook_kernel::shader::Task;

/// For each variable output, as [`Pass::pushed`] has them.
type Pushed = Vec<Option<(Region, Option<Region>)>>;

impl Compute {
    pub(super) fn push(&mut self, launch: &Launch) -> Result<Vec<Option<Storage>>> {
        let (outputs, counting) = (variable_outputs(launch.last()), Pass::of(launch, Task::Count));
        let schedule = self.schedule(&self.describe(&counting))?;
        let counts = self.count_pushes(launch, outputs.len(), &schedule)?;
        let pushed = self.room_for_values(launch, counts, &outputs)?;
        // With nothing pushed the kernel still has its other outputs to store.
        let schedule = pushed.iter().any(Option::is_some).then_some(&schedule);
        self.run(&Pass { pushed: &pushed, schedule, ..Pass::of(launch, Task::Emit) })?;
        Ok(into_storages(pushed.into_iter().map(|it| it.and_then(|(_, values)| values)).collect()))
    }

    fn count_pushes(
        &mut self,
        launch: &Launch,
        outputs: usize,
        schedule: &Schedule,
    ) -> Result<Pushed> {
        let (dry_run, extents) = (self.without_effects(launch)?, [schedule.push_counts(), 1, 1, 1]);
        let new_counts = |_| Ok(Some((self.scratch(&words(1), extents)?, None)));
        let counts = (0..outputs).map(new_counts).collect::<Result<Pushed>>()?;
        self.run(&Pass {
            pushed: &counts,
            schedule: Some(schedule),
            ..Pass::of(&dry_run, Task::Count)
        })?;
        Ok(counts)
    }

    /// Sums the counts of each output, and makes a stream for its values if it has any.
    fn room_for_values(
        &mut self,
        launch: &Launch,
        counts: Pushed,
        outputs: &[(usize, u32)],
    ) -> Result<Pushed> {
        let mut pushed = Vec::new();
        for ((counts, _), &(param, limit)) in counts.into_iter().flatten().zip(outputs) {
            let sums = self.scratch(&words(1), counts.extents)?;
            self.scan(&counts, &sums, Sums::Saturating)?;
            let values =
                self.room_for_pushed(&launch.last().program.layouts[param], &sums, limit)?;
            pushed.push(values.map(|values| (sums, Some(values))));
        }
        Ok(pushed)
    }

    /// The same launch, except that its outputs go nowhere and it scatters to copies.
    fn without_effects(&mut self, launch: &Launch) -> Result<Launch> {
        let mut dry_run = launch.clone();
        let nodes = dry_run.nodes.iter_mut();
        for (arg, param) in nodes.flat_map(|node| node.args.iter_mut().zip(&node.program.ir.params))
        {
            match (&mut *arg, param.kind) {
                (_, Kind::Output) => *arg = Arg::Unstored,
                (Arg::Region(region), Kind::Scatter(_)) => *region = self.copy_of(region)?,
                _ => {}
            }
        }
        Ok(dry_run)
    }

    fn copy_of(&mut self, region: &Region) -> Result<Region> {
        let copy = self.scratch(&region.storage.layout, region.extents)?;
        self.copy(region, &copy)?;
        Ok(copy)
    }
}
