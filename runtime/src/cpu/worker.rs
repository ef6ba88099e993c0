//! One thread's runs of a chain, patch after patch.

use super::chain::{Binding, Chain};
use super::memory::{Buffer, LINE};
use super::patch::{Patch, offset};
use super::resize::Resize;
use crate::Result;
use crate::backend::Shift;
use crate::native::{Operand, Run, Sink};
use std::cell::RefCell;

pub(super) struct Worker<'c> {
    chain: &'c Chain<'c>,
    operands: Vec<Operand>,
    scratch: Buffer,
    /// The most positions in a patch. It is a multiple of a cache line's bytes, so that every slot starts one.
    capacity: usize,
    /// The size of patch for which the operands that stay in scratch space were last placed.
    placed_for: Option<[usize; 3]>,
    sinks: Vec<RefCell<Sink>>,
}

impl<'c> Worker<'c> {
    /// For patches of up to so many positions.
    pub fn new(chain: &'c Chain<'c>, capacity: usize) -> Result<Self> {
        let capacity = capacity.next_multiple_of(LINE);
        let sink = |&limit| RefCell::new(Sink { limit, ..Sink::default() });
        Ok(Worker {
            chain,
            operands: chain.operands.clone(),
            scratch: Buffer::new(chain.scratch_bytes * capacity)?,
            capacity,
            placed_for: None,
            sinks: chain.limits.iter().map(sink).collect(),
        })
    }

    /// Runs the kernels, but not a reduce function.
    ///
    /// # Safety
    ///
    /// The patch must lie in the chain's extent, and no other thread may have any of its positions.
    #[inline]
    pub unsafe fn run(&mut self, patch: &Patch) {
        self.place(patch);
        let chain = self.chain;
        for step in &chain.steps[..chain.steps.len() - usize::from(chain.is_reduction)] {
            let operands = &self.operands[step.operands.clone()];
            let origin = Shift::position(step.shift.as_deref(), patch.origin);
            // SAFETY: every operand has been placed for this patch. The engine keeps what a launch
            // writes apart from what it reads, and the caller keeps threads apart.
            let mut run =
                unsafe { Run::new(operands, &self.sinks, chain.extent.domain, origin, patch.size) };
            if let Some(share) = step.prefetch {
                run.prefetch = share.cursor(&self.operands, patch.size[0] * patch.size[1]);
            }
            step.program.run(&run, &chain.mode);
        }
    }

    /// An operand of the last kernel, as it was for the last patch.
    #[inline]
    pub fn operand(&self, param: usize) -> &Operand {
        &self.operands[self.chain.last().operands.start + param]
    }

    /// Hands over what has been pushed so far.
    pub fn take_sinks(&mut self) -> Vec<Sink> {
        let take = |sink: &mut Sink| {
            // A worker's tasks come in order, so what one has kept counts against the later ones.
            let limit = sink.limit.saturating_sub(sink.bytes.len());
            std::mem::replace(sink, Sink { limit, ..Sink::default() })
        };
        self.sinks.iter_mut().map(RefCell::get_mut).map(take).collect()
    }

    #[inline]
    fn place(&mut self, patch: &Patch) {
        if self.placed_for != Some(patch.size) {
            self.place_temporaries(patch.size);
        }
        for &(at, binding) in &self.chain.moving {
            let operand = &mut self.operands[at];
            match binding {
                Binding::Direct(start) => {
                    operand.base = start.plus(offset(patch.origin, operand.strides) * operand.size)
                }
                _ => self.resize(at, binding, patch),
            }
        }
    }

    fn place_temporaries(&mut self, size @ [width, height, depth]: [usize; 3]) {
        assert!(width * height * depth <= self.capacity);
        for &(at, slot) in &self.chain.temporaries {
            self.operands[at].base = self.scratch.start.plus(slot * self.capacity);
            self.operands[at].strides = packed(size);
        }
        self.placed_for = Some(size);
    }

    fn resize(&mut self, at: usize, binding: Binding, patch: &Patch) {
        let Operand { size, extents, strides, .. } = self.chain.operands[at];
        let resize = Resize { from: extents, to: self.chain.extent.domain };
        let scratch = |slot: usize| self.scratch.start.plus(slot * self.capacity);
        let placed = match binding {
            Binding::Direct(_) => unreachable!("it is not resized"),
            Binding::Resized(start, slot) => match resize.strides(*patch, strides) {
                Some(steps) => {
                    (start.plus(offset(resize.position(patch.origin), strides) * size), steps)
                }
                None => {
                    // SAFETY: the region is this launch's to read, and the slot is this operand's.
                    unsafe { resize.pack(*patch, (start, strides), size, scratch(slot)) };
                    (scratch(slot), packed(patch.size))
                }
            },
            Binding::Ramp(ramp, slot) => {
                let lanes = size / size_of::<f32>();
                let len = patch.size.iter().product::<usize>() * lanes;
                // SAFETY: the slot is this operand's, and the patch is within the capacity.
                let values = unsafe { std::slice::from_raw_parts_mut(scratch(slot).0.cast(), len) };
                resize.tabulate(*patch, ramp, lanes, values);
                (scratch(slot), packed(patch.size))
            }
        };
        (self.operands[at].base, self.operands[at].strides) = placed;
    }
}

/// The strides of a patch with no gaps.
fn packed([width, height, _]: [usize; 3]) -> [usize; 4] {
    [1, width, width * height, 0]
}
