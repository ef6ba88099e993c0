//! Runs a kernel that has more streams than the device binds, by copying them into a few buffers.

use super::{Compute, Pieces};
use crate::Result;
use crate::backend::{Arg, Region, Role, Storage};
use crate::gpu::describe::Description;
use crate::gpu::pass::{Pass, Passes};
use brook_kernel::ir::{Format, Layout};
use std::sync::Arc;

/// A storage's place in an arena.
struct Slot {
    storage: Arc<Storage>,
    role: Role,
    arena: usize,
    /// In elements of the storage's own type.
    offset: u32,
}

impl Slot {
    fn byte_range(&self) -> (u64, u64) {
        (
            u64::from(self.offset) * u64::from(self.storage.layout.size),
            self.storage.bytes().next_multiple_of(4) as u64,
        )
    }
}

impl Compute {
    pub(super) fn dispatch_packed(&mut self, pass: &Pass) -> Result<()> {
        let (mut nodes, mut pushed) = (pass.nodes.to_vec(), pass.pushed.to_vec());
        let args =
            nodes.iter_mut().flat_map(|node| node.args.iter_mut().zip(&node.program.ir.params));
        let mut regions: Vec<_> = args
            .filter_map(|(arg, param)| {
                if let Arg::Region(region) = arg {
                    Some((region, Role::of(param.kind)))
                } else {
                    None
                }
            })
            .collect();
        for (counts, values) in pushed.iter_mut().flatten() {
            regions.push((counts, if values.is_some() { Role::Reads } else { Role::Writes }));
            regions.extend(values.as_mut().map(|values| (values, Role::Writes)));
        }

        let (slots, sizes) = self.arrange(&regions);
        let words = Arc::new(Layout::vector(Format::U32, 1));
        let arenas = sizes
            .iter()
            .map(|&bytes| self.scratch(&words, [(bytes / 4) as u32, 1, 1, 1]))
            .collect::<Result<Vec<_>>>()?;
        let buffer = |storage: &Storage| storage.memory::<Pieces>().buffers[0].buffer.clone();
        for slot in &slots {
            let (at, bytes) = slot.byte_range();
            self.gpu.batch.encoder().copy_buffer_to_buffer(
                &buffer(&slot.storage),
                0,
                &buffer(&arenas[slot.arena].storage),
                at,
                bytes,
            );
        }
        for (region, _) in regions {
            if let Some(slot) =
                slots.iter().find(|slot| Arc::ptr_eq(&slot.storage, &region.storage))
            {
                *region = Region {
                    storage: arenas[slot.arena].storage.clone(),
                    offset: slot.offset + region.offset,
                    ..*region
                };
            }
        }
        let packed = Pass { nodes: &nodes, pushed: &pushed, ..pass.clone() };
        self.dispatch(Description::new(&packed, self.gpu.target), true)?;
        for slot in slots.iter().filter(|slot| slot.role == Role::Writes) {
            let (at, bytes) = slot.byte_range();
            self.gpu.batch.encoder().copy_buffer_to_buffer(
                &buffer(&arenas[slot.arena].storage),
                at,
                &buffer(&slot.storage),
                0,
                bytes,
            );
        }
        Ok(())
    }

    /// A slot for each storage that is small enough to share a buffer, and the bytes of each arena.
    fn arrange(&self, regions: &[(&mut Region, Role)]) -> (Vec<Slot>, Vec<u64>) {
        let (mut slots, mut arenas) = (Vec::<Slot>::new(), Vec::<(Role, u64)>::new());
        for (region, role) in regions {
            let storage = &region.storage;
            // Four elements keep both words and runs aligned.
            let unit = 4 * u64::from(storage.layout.size);
            let bytes = (storage.bytes() as u64).next_multiple_of(unit);
            if bytes > self.most_bytes / 2
                || slots.iter().any(|slot| Arc::ptr_eq(&slot.storage, storage))
            {
                continue;
            }
            let has_room = |&(used_for, used): &(Role, u64)| {
                used_for == *role && used.next_multiple_of(unit) + bytes + 16 <= self.most_bytes
            };
            let arena = arenas.iter().position(has_room).unwrap_or_else(|| {
                arenas.push((*role, 0));
                arenas.len() - 1
            });
            let start = arenas[arena].1.next_multiple_of(unit);
            arenas[arena].1 = start + bytes;
            slots.push(Slot {
                storage: storage.clone(),
                role: *role,
                arena,
                offset: (start / u64::from(storage.layout.size)) as u32,
            });
        }
        (slots, arenas.into_iter().map(|(_, bytes)| bytes).collect())
    }
}
