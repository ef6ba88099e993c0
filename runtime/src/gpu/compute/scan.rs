//! Running sums in three sweeps: total each tile, scan the totals, and scan each tile after them.

use super::written::Written;
use super::{Compute, is_one_buffer};
use crate::Result;
use crate::backend::Region;
use crate::gpu::library::{self, Sums};
use crate::gpu::pass::Passes;

const TILE: u32 = 4_096;

/// Declares the type `T`, and the addition of four of them.
pub(super) fn addition(ty: &str, saturates: bool) -> String {
    let sum = if saturates { "a + min(b, ~a)" } else { "a + b" };
    format!("alias T = {ty};\nfn add(a: vec4<T>, b: vec4<T>) -> vec4<T> {{ return {sum}; }}\n")
}

impl Compute {
    pub(super) fn scan(&mut self, from: &Region, to: &Region, sums: Sums) -> Result<()> {
        // The two ways group float sums differently, so optimisation does not choose between them.
        if !is_one_buffer(from) || !is_one_buffer(to) {
            return library::scan(self, from, to, sums);
        }
        let (layout, tiles) = (&from.storage.layout, from.len().div_ceil(TILE));
        let sweep = |this: &mut Compute, earlier: &Region, result: &Region, spreads: bool| {
            let (stored, lanes) = if spreads { ("vec4<T>", "v") } else { ("T", "v.x") };
            let prelude = addition(layout.leaves[0].format.ty().name(), sums == Sums::Saturating)
                + &format!(
                    "const SPREADS = {spreads};\nalias Stored = {stored};\nfn stored(v: vec4<T>) -> Stored {{ return {lanes}; }}\n"
                );
            let (source, adds_plainly) = (include_str!("wgsl/scan.wgsl"), sums != Sums::Saturating);
            let shader = Written {
                name: "scan",
                prelude,
                source,
                adds_plainly,
                reads: &[from, earlier],
                writes: &[result],
            };
            this.run_written(
                &shader,
                tiles,
                [from.len(), tiles, u32::from(sums != Sums::Exclusive)],
            )
        };
        // With one tile nothing comes earlier, and any buffer will do.
        let mut earlier = from.clone();
        if tiles > 1 {
            let totals = self.scratch(layout, [tiles, 1, 1, 1])?;
            sweep(self, from, &totals, false)?;
            earlier = self.scratch(layout, [tiles, 1, 1, 1])?;
            self.scan(
                &totals,
                &earlier,
                if sums == Sums::Exclusive { Sums::Inclusive } else { sums },
            )?;
        }
        sweep(self, &earlier, to, true)
    }
}
