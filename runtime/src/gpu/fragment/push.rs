//! Variable outputs in passes: count each element's pushes, sum the counts, and let each fragment
//! of the result search the sums for the element that pushed it.

use super::Fragment;
use crate::backend::{Extent, Fill, Launch, Region, Storage};
use crate::gpu::library::{Sums, scan, words};
use crate::gpu::pass::{Pass, Passes, drop_outputs, into_storages, variable_outputs};
use crate::{Result, Shape};
use brook_kernel::ir::ParamId;
use brook_kernel::shader::Task;
use std::sync::Arc;

impl Fragment {
    pub(super) fn push(&mut self, launch: &Launch) -> Result<Vec<Option<Storage>>> {
        let (outputs, domain) = (variable_outputs(launch.last()), launch.extent.domain);
        // Elements that a narrowed call leaves out count as pushing nothing.
        let fill = if launch.extent.is_whole() { Fill::Anything } else { Fill::Zeros };
        let mut new_counts = || {
            Ok(Some((
                Region::whole(Arc::new(Storage::new(
                    self,
                    &words(1),
                    Shape { rank: 4, axes: domain },
                    fill,
                )?)),
                None,
            )))
        };
        let counts = outputs.iter().map(|_| new_counts()).collect::<Result<Vec<_>>>()?;
        self.run(&Pass { pushed: &counts, ..Pass::of(launch, Task::Count) })?;

        let mut search = Launch::new(Extent::whole(domain), launch.nodes.clone());
        drop_outputs(&mut search);
        let mut results = Vec::new();
        for (nth, ((counts, _), &(param, limit))) in
            counts.into_iter().flatten().zip(&outputs).enumerate()
        {
            let sums = self.scratch(&words(1), [counts.len(), 1, 1, 1])?;
            scan(self, &counts, &sums, Sums::Saturating)?;
            let values =
                self.room_for_pushed(&launch.last().program.layouts[param], &sums, limit)?;
            if values.is_some() {
                let mut pushed = vec![None; outputs.len()];
                pushed[nth] = Some((sums, values.clone()));
                self.run(&Pass {
                    pushed: &pushed,
                    ..Pass::of(&search, Task::Pick(ParamId(param as u32)))
                })?;
            }
            results.push(values);
        }
        Ok(into_storages(results))
    }
}
