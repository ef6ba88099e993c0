//! Puts together what the tasks of a launch have pushed.

use super::Cpu;
use super::memory::Buffer;
use crate::backend::{Arg, Fill, Node, Storage};
use crate::error::fail;
use crate::native::Sink;
use crate::platform::threads;
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use std::sync::Arc;

impl Cpu {
    /// The values of each variable output of a kernel, from the sinks of each numbered task.
    pub(super) fn gather_pushed(
        &mut self,
        node: &Node,
        mut tasks: Vec<(usize, Vec<Sink>)>,
    ) -> Result<Vec<Option<Storage>>> {
        tasks.sort_unstable_by_key(|&(task, _)| task);
        let outputs =
            node.args.iter().zip(&node.program.layouts).filter_map(|(arg, layout)| match arg {
                Arg::Pushed { limit } => Some((layout, *limit as usize)),
                _ => None,
            });
        let join = |(output, (layout, limit))| {
            let sinks: Vec<&Sink> = tasks.iter().map(|(_, sinks)| &sinks[output]).collect();
            self.join(&sinks, layout, limit)
        };
        outputs.enumerate().map(join).collect()
    }

    fn join(
        &mut self,
        sinks: &[&Sink],
        layout: &Arc<Layout>,
        limit: usize,
    ) -> Result<Option<Storage>> {
        if sinks.iter().any(|sink| sink.is_out_of_memory) {
            fail!(OutOfMemory, "the host has no room for all the values that were pushed");
        }
        let size = layout.size as usize;
        let count = limit.min(sinks.iter().map(|sink| sink.bytes.len() / size).sum());
        if count == 0 {
            return Ok(None);
        }
        let storage = Storage::new(self, layout, Shape::new(&[count])?, Fill::Anything)?;
        // SAFETY: nothing else knows of the storage yet.
        let mut rest: &mut [u8] = unsafe { Buffer::of(&storage).items_mut() };
        if sinks.iter().any(|sink| !sink.owners.is_empty()) {
            let mut values: Vec<_> = sinks
                .iter()
                .flat_map(|sink| sink.owners.iter().zip(sink.bytes.chunks(size)))
                .collect();
            values.sort_by_key(|&(owner, _)| owner);
            rest.chunks_mut(size)
                .zip(values)
                .for_each(|(place, (_, value))| place.copy_from_slice(value));
        } else {
            let parts = sinks.iter().map(|sink| {
                let part;
                let len = sink.bytes.len().min(rest.len());
                (part, rest) = std::mem::take(&mut rest).split_at_mut(len);
                (part, &sink.bytes[..len])
            });
            threads::each(threads::count_for(count), parts, |(part, values)| {
                part.copy_from_slice(values)
            });
        }
        Ok(Some(storage))
    }
}
