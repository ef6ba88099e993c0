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

/// Verdicts that may wait for a download before they are read anyway.
const MOST_VERDICTS: usize = 32;

impl Fragment {
    /// A byte for each pixel of a target.
    pub(super) fn fault_flags(&mut self, target: Geometry) -> Result<Region> {
        self.scratch(&Arc::new(Layout::vector(Format::U8, 1)), [target.width, target.height, 1, 1])
    }

    pub(super) fn collect_faults(&mut self, flags: Region, kernel: &str) -> Result<()> {
        self.gpu.link.suspect(kernel);
        let (verdict, extent) =
            (self.scratch(&flags.storage.layout, [1; 4])?, Extent::whole(flags.extents));
        let node = Node {
            program: greatest_byte(&mut self.kernels),
            args: vec![Arg::Region(flags), Arg::Region(verdict.clone())],
        };
        reduce(self, Launch { extent, nodes: smallvec::smallvec![node] })?;
        self.verdicts.push(verdict.storage);
        if self.verdicts.len() < MOST_VERDICTS { Ok(()) } else { self.settle() }
    }

    /// Reads the verdicts so far. Nothing may be handed to the host before this has passed.
    pub(super) fn settle(&mut self) -> Result<()> {
        while let Some(verdict) = self.verdicts.last().cloned() {
            let mut byte = [0];
            self.reader(verdict)?(&mut byte)?;
            self.gpu.link.judge_loops(byte != [0], &self.gpu.link.suspects.lock())?;
            self.verdicts.pop();
        }
        Ok(())
    }
}
