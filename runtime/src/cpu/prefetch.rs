//! Keeps memory busy while a fused chain computes.
//!
//! Only the kernels that first touch a stream would wait for memory, and the others would leave it
//! idle. So each kernel asks, as it goes, for its share of what the next patch will need.

use crate::native::{Cursor, Operand, WIDTH};

/// A part of one stream's next patch. Its sizes are bytes for each span of the patch.
#[derive(Clone, Copy)]
pub(super) struct Share {
    operand: usize,
    start: usize,
    step: usize,
}

impl Share {
    /// The share of one of so many kernels, which between them cover these operands.
    pub fn of(
        kernel: usize,
        kernels: usize,
        streams: &[usize],
        operands: &[Operand],
    ) -> Option<Share> {
        let parts = kernels.checked_div(streams.len())?.max(1);
        let (operand, part) = (streams[kernel % streams.len()], kernel / streams.len());
        let whole = WIDTH * operands[operand].size;
        (part < parts).then(|| Share {
            operand,
            start: whole + whole * part / parts,
            step: whole.div_ceil(parts),
        })
    }

    /// For a patch of so many positions, which the next is taken to follow in memory.
    #[inline]
    pub fn cursor(self, operands: &[Operand], positions: usize) -> Cursor {
        Cursor {
            next: operands[self.operand].base.plus(positions / WIDTH * self.start),
            step: self.step,
        }
    }
}
