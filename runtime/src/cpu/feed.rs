//! Computes the input of a reduction as it is asked for, a patch at a time.

use super::chain::Chain;
use super::patch::{Patch, position_of};
use super::worker::Worker;
use crate::Result;
use crate::native::Address;
use crate::shape::Axes;
use std::ops::Range;

pub(super) struct Feed<'c> {
    worker: Worker<'c>,
    domain: Axes,
    /// The reduce function's parameter.
    input: usize,
    /// The most elements in a patch.
    pub patch_limit: usize,
    /// The row-major numbers of the elements of the last patch, and its width.
    latest: Range<usize>,
    width: usize,
}

impl<'c> Feed<'c> {
    pub fn new(chain: &'c Chain, input: usize, patch_limit: usize) -> Result<Self> {
        let (worker, domain) = (Worker::new(chain, patch_limit)?, chain.extent.domain);
        Ok(Feed { worker, domain, input, patch_limit, latest: 0..0, width: 1 })
    }

    /// Whether a patch can have several rows.
    pub fn has_short_rows(&self) -> bool {
        2 * self.domain[0] as usize <= self.patch_limit
    }

    /// Where the first of some elements is until the next call, and how many lie together there.
    ///
    /// # Safety
    ///
    /// The elements must be in the domain, and no other thread may have any of them.
    pub unsafe fn find(&mut self, elements: Range<usize>) -> (Address, usize) {
        if !self.latest.contains(&elements.start) {
            let patch = self.patch(&elements);
            // SAFETY: the patch has some of the caller's elements.
            unsafe { self.worker.run(&patch) };
            self.latest = elements.start..elements.start + patch.size[0] * patch.size[1];
            self.width = patch.size[0];
        }
        let (operand, nth) = (self.worker.operand(self.input), elements.start - self.latest.start);
        if self.latest.len() == self.width || operand.strides[1] == self.width {
            return (operand.base.plus(nth * operand.size), self.latest.len() - nth);
        }
        let (row, column) = (nth / self.width, nth % self.width);
        (operand.base.plus((row * operand.strides[1] + column) * operand.size), self.width - column)
    }

    /// As many of some elements as make a box.
    fn patch(&self, elements: &Range<usize>) -> Patch {
        let origin = position_of(elements.start, self.domain);
        let [columns, rows] = [0, 1].map(|axis| (self.domain[axis] - origin[axis]) as usize);
        let most = elements.len().min(self.patch_limit);
        let rows = if origin[0] == 0 && most > columns { rows.min(most / columns) } else { 1 };
        Patch { origin, size: [columns.min(most), rows, 1] }
    }
}
