//! Keeps memory busy while a fused chain computes.
//!
//! Only the kernels that first touch a stream would wait for memory, and the others would leave it
//! idle. So each kernel asks, as it goes, for its share of what the next patch will need.

use super::code::{Cursor, Operand, WIDTH};
use std::cmp::Reverse;

/// A part of one stream's next patch. Its sizes are bytes for each span of the patch.
#[derive(Clone, Copy)]
pub(super) struct Share {
    operand: usize,
    start: usize,
    step: usize,
}

/// A share of these operands for each kernel, in proportion to its cost, so that requests come at an even rate.
pub(super) fn deal(costs: &[usize], streams: &[usize], operands: &[Operand]) -> Vec<Option<Share>> {
    let mut kernels: Vec<usize> = (0..costs.len()).collect();
    kernels.sort_by_key(|&kernel| Reverse(costs[kernel]));
    // For each kernel, its stream and the cost of those that had it before.
    let (mut loads, mut places) = (vec![0; streams.len()], vec![None; costs.len()]);
    for kernel in kernels {
        let Some((stream, load)) = loads.iter_mut().enumerate().min_by_key(|(_, load)| **load)
        else {
            break;
        };
        places[kernel] = Some((stream, *load));
        *load += costs[kernel];
    }
    let share = |(place, cost): (Option<(usize, usize)>, &usize)| {
        let (stream, before) = place?;
        let (operand, load) = (streams[stream], loads[stream]);
        let whole = WIDTH * operands[operand].size;
        Some(Share {
            operand,
            start: whole + whole * before / load,
            step: (whole * cost).div_ceil(load),
        })
    };
    places.into_iter().zip(costs).map(share).collect()
}

impl Share {
    /// For a patch of so many positions, which the next is taken to follow in memory.
    #[inline]
    pub fn cursor(self, operands: &[Operand], positions: usize) -> Cursor {
        Cursor {
            next: operands[self.operand].base.plus(positions / WIDTH * self.start),
            step: self.step,
        }
    }
}
