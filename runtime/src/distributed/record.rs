//! What must be the same about some work in every process.

use super::parts::{Holding, regions};
use crate::backend::{Arg, Combine, Extent, Work};
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

pub(super) struct Recorded<'w>(pub &'w Work);

impl Hash for Recorded<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self.0).hash(state);
        for (region, _) in regions(self.0) {
            let storage = (Holding::of(&region.storage).serial, region.storage.shape);
            (storage, region.offset, region.extents).hash(state);
        }
        match self.0 {
            Work::Scan { inclusive, .. } => inclusive.hash(state),
            Work::ScatterOp { combine, .. } | Work::GatherOp { combine, .. } => match combine {
                Combine::Function(program) => program.fingerprint().hash(state),
                other => discriminant(other).hash(state),
            },
            _ => {}
        }
        let Some(launch) = self.0.launch() else { return };
        let Extent { domain, origin, size } = launch.extent;
        (domain, origin, size).hash(state);
        for node in &launch.nodes {
            node.program.fingerprint().hash(state);
            for (arg, layout) in node.args.iter().zip(&node.program.layouts) {
                match arg {
                    // The padding of a struct may hold anything.
                    Arg::Constant(bytes) => layout.leaves.iter().for_each(|leaf| {
                        state.write(&bytes[leaf.offset as usize..][..leaf.format.size() as usize])
                    }),
                    Arg::Ramp(ramp) => state.write(bytemuck::bytes_of(&[ramp.start, ramp.span])),
                    _ => {}
                }
            }
        }
    }
}
