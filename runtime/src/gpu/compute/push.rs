//! Variable outputs on storage buffers: count, sum the counts, and run again to store.

use super::Compute;
use crate::Result;
use crate::backend::{Arg, Launch, Region, Storage};
use crate::gpu::describe::Description;
use crate::gpu::library::{Sums, words};
use crate::gpu::pass::{Pass, Passes, into_storages, variable_outputs};
use crate::shape::count;
use brook_kernel::ir::Kind;
use brook_kernel::shader::{Mapping, THREADS, Task};

/// The shared memory that a pool may take, beside its sums, on any device.
const POOL_BYTES: u64 = 12 << 10;

impl Compute {
    pub(super) fn push(&mut self, launch: &Launch) -> Result<Vec<Option<Storage>>> {
        let (outputs, program) = (variable_outputs(launch.last()), &launch.last().program);
        let rehearsal = self.rehearsal(launch)?;
        // Both passes must deal the elements out alike, whichever outputs they store.
        let (mapping, per_slot) =
            self.deal_pushes(&Description::new(&Pass::of(launch, Task::Count), self.gpu.target));
        let slots = [count(launch.extent.size).div_ceil(per_slot), 1, 1, 1];
        let counts = outputs
            .iter()
            .map(|_| Ok(Some((self.scratch(&words(1), slots)?, None))))
            .collect::<Result<Vec<_>>>()?;
        self.run(&Pass {
            pushed: &counts,
            mapping: Some(mapping.clone()),
            ..Pass::of(&rehearsal, Task::Count)
        })?;

        let mut pushed = Vec::new();
        for ((counts, _), &(param, limit)) in counts.into_iter().flatten().zip(&outputs) {
            let sums = self.scratch(&words(1), slots)?;
            self.scan(&counts, &sums, Sums::Saturating)?;
            pushed.push(
                self.room_for_pushed(&program.layouts[param], &sums, limit)?
                    .map(|values| (sums, Some(values))),
            );
        }
        // With nothing pushed the kernel still has its other outputs to store.
        let mapping = Some(mapping).filter(|_| pushed.iter().any(Option::is_some));
        self.run(&Pass { pushed: &pushed, mapping, ..Pass::of(launch, Task::Emit) })?;
        Ok(into_storages(
            pushed.into_iter().map(|pushed| pushed.and_then(|(_, values)| values)).collect(),
        ))
    }

    /// The mapping of both passes, and how many elements share a count.
    fn deal_pushes(&self, description: &Description) -> (Mapping, u32) {
        let params = description.pass.last().program.ir.params.iter();
        let bytes = params.filter_map(|param| match param.kind {
            Kind::Pushed(bound) => Some(
                u64::from(bound.unwrap_or(u32::MAX))
                    * param
                        .layout
                        .leaves
                        .iter()
                        .map(|leaf| u64::from(leaf.format.size().max(4)))
                        .sum::<u64>(),
            ),
            _ => None,
        });
        let bytes: Vec<_> = bytes.collect();
        let fits = |&run: &u8| matches!(bytes[..], [each] if each > 0 && each * u64::from(THREADS * u32::from(run)) <= POOL_BYTES);
        match [8, 4].into_iter().filter(fits).find(|&run| self.takes_runs_of(description, run)) {
            Some(run) => (Mapping::Pooled { run }, THREADS * u32::from(run)),
            None if self.takes_runs_of(description, 4) => (Mapping::Linear { run: 4 }, 4),
            None => (Mapping::Linear { run: 1 }, 1),
        }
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
