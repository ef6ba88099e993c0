//! Defers calls, and keeps a list of those that are still waiting.

use super::chain::NewCall;
use super::version::{DeferredCall, Operand};
use super::{Engine, State, Version};
use crate::Result;
use crate::backend::Fusion;
use crate::program::Program;
use crate::shape::Axes;
use crate::stats::DeferredCount;
use brook_kernel::ir::Kind;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// How far the list may grow beyond twice its live entries before the dead ones are removed.
const SPARE_ENTRIES: usize = 32;

/// The deferred calls, oldest first. A call is owned by the versions that it defines, and ends with them.
#[derive(Default)]
pub(super) struct DeferredCalls {
    calls: Vec<Weak<DeferredCall>>,
    live_when_pruned: usize,
    /// How many there have ever been.
    count: u64,
}

impl DeferredCalls {
    /// How many entries there are, live or not.
    pub fn len(&self) -> usize {
        self.calls.len()
    }

    pub fn next_number(&self) -> u64 {
        self.count
    }

    /// The live ones among the last few.
    pub fn newest(&self, few: usize) -> impl Iterator<Item = Arc<DeferredCall>> {
        self.calls.iter().rev().take(few).filter_map(Weak::upgrade)
    }

    fn push(&mut self, call: &Arc<DeferredCall>) {
        self.count += 1;
        if self.calls.len() >= 2 * self.live_when_pruned + SPARE_ENTRIES {
            self.prune();
        }
        self.calls.push(Arc::downgrade(call));
    }

    /// Keeps only the calls whose results a stream still has. The rest can only run as part of those.
    fn prune(&mut self) {
        self.calls.retain(|call| call.upgrade().is_some_and(|call| call.result_bytes() > 0));
        self.live_when_pruned = self.calls.len();
    }

    /// The calls whose results a stream still has, oldest first.
    pub fn roots(&mut self) -> Vec<Weak<DeferredCall>> {
        self.prune();
        self.calls.clone()
    }
}

impl Engine {
    /// Records a call as the definition of `outputs`, which are the new versions of its output streams.
    pub(super) fn defer(
        &mut self,
        program: &Arc<Program>,
        domain: Axes,
        fusion: Fusion,
        mut operands: Vec<Operand>,
        outputs: &[Arc<Version>],
    ) -> Result<()> {
        let chain = self.join_chain(&NewCall { program, operands: &operands, domain, fusion })?;
        let params = || {
            program
                .ir
                .each_param()
                .filter(|(_, it)| matches!(it.kind, Kind::Output | Kind::Accumulator))
        };
        for ((id, _), version) in params().zip(outputs) {
            operands[id.index()] = Operand::Written(Arc::downgrade(version));
        }
        let call = Arc::new(DeferredCall {
            program: program.clone(),
            number: self.deferred.next_number(),
            domain,
            operands,
            chain,
            is_unchained: false.into(),
            footprint: Default::default(),
            was_fused: false.into(),
            _count: DeferredCount::new(&self.counters),
        });
        for ((id, _), version) in params().zip(outputs) {
            *version.state.lock() = State::Deferred(call.clone(), id);
            version.is_blank.store(false, Relaxed);
        }
        call.inputs().for_each(|input| input.report_to(&self.superseded_bytes));
        self.deferred.push(&call);
        Ok(())
    }

    /// Runs every deferred call that has not yet run in any form.
    pub fn evaluate_all(&mut self) -> Result<()> {
        // Newest first, so that the end of a chain takes the rest with it.
        for call in self.deferred.roots().iter().rev().filter_map(Weak::upgrade) {
            if !call.was_fused.load(Relaxed) {
                self.evaluate(&call)?;
            }
        }
        Ok(())
    }
}
