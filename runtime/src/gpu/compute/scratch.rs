//! The buffer that holds the large local arrays of a pass, for a few workgroups at a time.

use super::Compute;
use crate::Result;
use crate::backend::Region;
use crate::error::fail;
use crate::gpu::library::words;
use crate::gpu::pass::{Pass, Passes};
use brook_kernel::shader::workgroup_size;

/// The buffer is no larger than this, unless a single workgroup needs more.
const MOST_BYTES: u64 = 128 << 20;
/// Shaders number its words with 32 bits.
const MOST_WORDS: u64 = 1 << 31;

pub(super) struct Scratch {
    pub words: Region,
    /// How many workgroups it has room for.
    pub groups: u32,
}

impl Compute {
    /// The words of scratch that each invocation of a pass needs.
    pub(super) fn scratch_words(&self, pass: &Pass) -> u64 {
        let programs = pass.nodes.iter().map(|node| &node.program);
        let large = programs.filter(|program| self.gpu.has_large_local_arrays(program));
        large.map(|it| it.placement(self.gpu.target.optimise).scratch_words).max().unwrap_or(0)
    }

    /// Room for as many of a pass's workgroups as may run at once, if it needs any.
    pub(super) fn scratch_for(&mut self, pass: &Pass, groups: u32) -> Result<Option<Scratch>> {
        let threads = workgroup_size(&pass.last().program.ir);
        let per_group = self.scratch_words(pass) * u64::from(threads);
        let Some(fit) = (MOST_BYTES.min(self.most_bytes) / 4).checked_div(per_group) else {
            return Ok(None);
        };
        if per_group > MOST_WORDS {
            let (bytes, limit) = (4 * per_group, 4 * MOST_WORDS);
            fail!(
                Limit,
                "the local arrays of a workgroup take {bytes} bytes, and the limit is {limit}"
            );
        }
        let groups = (fit as u32).clamp(1, groups.min(self.most_groups));
        let words = self.scratch(&words(1), [groups * per_group as u32, 1, 1, 1])?;
        Ok(Some(Scratch { words, groups }))
    }
}
