//! Variable outputs on storage buffers: count, sum the counts, and run again to store.

use super::Compute;
use crate::Result;
use crate::backend::{Arg, Launch, Region, Storage};
use crate::gpu::describe::Description;
use crate::gpu::library::{Sums, words};
use crate::gpu::pass::{Pass, Passes, into_storages, variable_outputs};
use crate::shape::count;
use brook_kernel::ir::Kind;
use brook_kernel::shader::Task;

impl Compute {
    pub(super) fn push(&mut self, launch: &Launch) -> Result<Vec<Option<Storage>>> {
        let (outputs, program) = (variable_outputs(launch.last()), &launch.last().program);
        let rehearsal = self.rehearsal(launch)?;
        let run =
            self.run_length(&Description::new(&Pass::of(launch, Task::Count), self.gpu.target));
        let slots = [count(launch.extent.size).div_ceil(run.into()), 1, 1, 1];
        let counts = outputs
            .iter()
            .map(|_| Ok(Some((self.scratch(&words(1), slots)?, None))))
            .collect::<Result<Vec<_>>>()?;
        // Both passes must deal the elements out alike, whichever outputs they store.
        self.run(&Pass { pushed: &counts, run: Some(run), ..Pass::of(&rehearsal, Task::Count) })?;

        let mut pushed = Vec::new();
        for ((counts, _), &(param, limit)) in counts.into_iter().flatten().zip(&outputs) {
            let sums = self.scratch(&words(1), slots)?;
            self.scan(&counts, &sums, Sums::Saturating)?;
            pushed.push(
                self.room_for_pushed(&program.layouts[param], &sums, limit)?
                    .map(|values| (sums, Some(values))),
            );
        }
        self.run(&Pass { pushed: &pushed, run: Some(run), ..Pass::of(launch, Task::Emit) })?;
        Ok(into_storages(
            pushed.into_iter().map(|pushed| pushed.and_then(|(_, values)| values)).collect(),
        ))
    }

    /// The same launch with no effects: its outputs go nowhere, and it scatters to copies.
    fn rehearsal(&mut self, launch: &Launch) -> Result<Launch> {
        let mut rehearsal = launch.clone();
        for (arg, param) in rehearsal
            .nodes
            .iter_mut()
            .flat_map(|node| node.args.iter_mut().zip(&node.program.ir.params))
        {
            match (&mut *arg, param.kind) {
                (_, Kind::Output) => *arg = Arg::Unstored,
                (Arg::Region(region), Kind::Scatter(_)) => {
                    let copy: Region = self.scratch(&region.storage.layout, region.extents)?;
                    self.copy(region, &copy)?;
                    *region = copy;
                }
                _ => {}
            }
        }
        Ok(rehearsal)
    }
}
