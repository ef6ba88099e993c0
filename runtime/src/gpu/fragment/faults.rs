//! Learns whether a loop was cut short. A fragment can only say so in an attachment, so each such
//! pass has one more, which is then reduced to a single byte.

use super::Fragment;
use super::textures::Geometry;
use crate::Result;
use crate::backend::{Arg, Extent, Launch, Node, Region};
use crate::gpu::library::greatest_byte;
use crate::gpu::pass::Passes;
use crate::gpu::reduce::reduce;
use brook_kernel::ir::{Format, Layout};
use std::sync::Arc;

/// Fault bytes that may wait for a download before they are read anyway.
const MOST_FAULT_BYTES: usize = 32;

impl Fragment {
    /// A byte for each pixel of a target.
    pub(super) fn fault_flags(&mut self, target: Geometry) -> Result<Region> {
        self.scratch(&Arc::new(Layout::vector(Format::U8, 1)), [target.width, target.height, 1, 1])
    }

    pub(super) fn collect_faults(&mut self, flags: Region, kernel: &str) -> Result<()> {
        self.gpu.connection.note_guarded_kernel(kernel);
        let (fault_byte, extent) =
            (self.scratch(&flags.storage.layout, [1; 4])?, Extent::whole(flags.extents));
        let node = Node {
            footprint: None,
            reduced_axis: 0,
            program: greatest_byte(&mut self.kernels),
            args: vec![Arg::Region(flags), Arg::Region(fault_byte.clone())],
        };
        reduce(self, Launch::new(extent, [node]))?;
        self.fault_bytes.push(fault_byte.storage);
        if self.fault_bytes.len() < MOST_FAULT_BYTES { Ok(()) } else { self.check_faults() }
    }

    /// Reads the fault bytes so far. Nothing may be handed to the host before this has passed.
    pub(super) fn check_faults(&mut self) -> Result<()> {
        while let Some(fault_byte) = self.fault_bytes.last().cloned() {
            let mut byte = [0];
            self.reader(fault_byte)?.wait(&mut byte)?;
            self.gpu
                .connection
                .check_loops(byte != [0], &self.gpu.connection.guarded_kernels.lock())?;
            self.fault_bytes.pop();
        }
        Ok(())
    }
}
