//! Learns whether a loop was cut short. A fragment can only say so in an attachment, so each such
//! pass has one more, which is then reduced to a single byte.

use super::Fragment;
use super::textures::Geometry;
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Pending, Region};
use crate::gpu::library::{copy, greatest_byte};
use crate::gpu::pass::Passes;
use crate::gpu::reduce::reduce;
use crate::platform::Progress;
use brook_kernel::ir::{Format, Layout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Beyond so many, the bytes are reduced to one.
const MOST_FAULT_BYTES: usize = 32;

/// What some passes reported, and whether it has been read and found to be zero.
pub(super) type FaultByte = (Region, Arc<AtomicBool>);

impl Fragment {
    /// A byte for each pixel of a target.
    pub(super) fn fault_flags(&mut self, target: Geometry) -> Result<Region> {
        self.scratch(&Arc::new(Layout::vector(Format::U8, 1)), [target.width, target.height, 1, 1])
    }

    pub(super) fn collect_faults(&mut self, flags: Region, kernel: &str) -> Result<()> {
        self.gpu.connection.note_guarded_kernel(kernel);
        self.keep_greatest(flags)?;
        if self.fault_bytes.len() < MOST_FAULT_BYTES { Ok(()) } else { self.merge_fault_bytes() }
    }

    fn keep_greatest(&mut self, flags: Region) -> Result<()> {
        let (byte, extent) =
            (self.scratch(&flags.storage.layout, [1; 4])?, Extent::whole(flags.extents));
        let node = Node::new(
            &greatest_byte(&mut self.kernels),
            vec![Arg::Region(flags), Arg::Region(byte.clone())],
        );
        reduce(self, Launch::new(extent, [node]))?;
        self.fault_bytes.push((byte, Arc::default()));
        Ok(())
    }

    fn merge_fault_bytes(&mut self) -> Result<()> {
        self.fault_bytes.retain(|(_, is_cleared)| !is_cleared.load(Relaxed));
        let (bytes, count) = (self.fault_bytes.clone(), self.fault_bytes.len());
        if count > 1 {
            let row = self.scratch(&bytes[0].0.storage.layout, [count as u32, 1, 1, 1])?;
            for (at, (byte, _)) in (0..).zip(bytes) {
                copy(self, byte, row.clone().part([at, 0, 0, 0], [1; 4]))?;
            }
            self.keep_greatest(row)?;
            self.fault_bytes.drain(..count);
        }
        Ok(())
    }

    /// Starts to read the reports so far. Nothing may be handed to the host before that has ended well.
    pub(super) fn check_faults(&mut self) -> Result<Pending<()>> {
        self.merge_fault_bytes()?;
        let Some((report, is_cleared)) = self.fault_bytes.last().cloned() else {
            return Ok(Pending::new(|| Ok(Progress::Done(()))));
        };
        let (mut reader, mut byte, connection) =
            (self.reader(report.storage)?, [0], self.gpu.connection.clone());
        Ok(Pending::new(move || {
            let progress = reader.resume(&mut byte)?;
            if let Progress::Done(()) = progress {
                connection.check_loops(byte != [0], &connection.guarded_kernels.lock())?;
                is_cleared.store(true, Relaxed);
            }
            Ok(progress)
        }))
    }
}
