//! Runs a chain that is fused through gathers or reductions, in the passes that the back end chooses.

use super::chain::MOST_LINE_CALLS;
use super::fuse::Plan;
use super::obstacle::Obstacle;
use super::version::DeferredCall;
use super::{Engine, Version};
use crate::backend::{Extent, FirstPass, Fusion, Launch, Work};
use crate::{ErrorKind, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

type Call = Arc<DeferredCall>;

/// The calls of a chain that have not run yet.
pub(super) struct Queue {
    /// Oldest first.
    pub calls: VecDeque<Call>,
    fusion: Fusion,
    /// For each version that they read: how often, and the number of the last call that does.
    readers: FxHashMap<*const Version, (usize, u64)>,
    /// The versions that are asked for, or that calls outside the chain read.
    demanded: FxHashSet<*const Version>,
    /// Those that the program will probably ask for.
    expected: FxHashSet<*const Version>,
}

/// Some calls, and all the deferred calls behind them, oldest first.
fn with_ancestors(roots: &[Call]) -> Vec<Call> {
    let (mut calls, mut seen, mut next) = (Vec::new(), FxHashSet::default(), roots.to_vec());
    while let Some(call) = next.pop() {
        if seen.insert(call.number) {
            next.extend(call.inputs().filter_map(|input| Some(input.producer()?.0)));
            calls.push(call);
        }
    }
    calls.sort_by_key(|call| call.number);
    calls
}

/// Whether the last stencils of a chain should run inside a reader that cannot join it, as a reduction.
/// That saves storing their result. A time loop gains more from keeping its steps whole.
pub(super) fn is_better_unchained(end: &Call) -> bool {
    let mut kernels = FxHashSet::default();
    let is_new = |call: &Call| !call.program.effects.gathers || kernels.insert(call.program.id);
    end.fusion() == Fusion::Stencil
        && !end.was_fused.load(Relaxed)
        && with_ancestors(std::slice::from_ref(end)).iter().all(is_new)
}

/// Nothing, if a launch is beyond the limits or the memory of the device. A pass is cut from a longer chain, so
/// that may only show when it is run.
pub(super) fn within_limits<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::OutOfMemory) => Ok(None),
        other => other.map(Some),
    }
}

impl Queue {
    fn new(roots: &[Call]) -> Queue {
        let (calls, (demanded, expected)) =
            (VecDeque::from(with_ancestors(roots)), Default::default());
        let mut readers = FxHashMap::<_, (usize, u64)>::default();
        for (call, input) in calls.iter().flat_map(|call| call.inputs().map(move |it| (call, it))) {
            let (reads, last) = readers.entry(Arc::as_ptr(input)).or_default();
            (*reads, *last) = (*reads + 1, call.number);
        }
        let mut fusions = calls.iter().map(|call| call.fusion());
        let fusion = fusions.rfind(|&it| it != Fusion::Elementwise).unwrap_or(Fusion::Elementwise);
        let mut queue = Queue { calls, fusion, readers, demanded, expected };
        queue.demanded = queue.find_demanded(roots);
        queue
    }

    fn find_demanded(&self, roots: &[Call]) -> FxHashSet<*const Version> {
        let results = self.calls.iter().flat_map(|call| call.results());
        let read_outside = results.filter(|version| self.has_other_owners(version));
        read_outside
            .chain(roots.iter().flat_map(|root| root.results()))
            .map(|it| Arc::as_ptr(&it))
            .collect()
    }

    /// Whether anything holds a version but its stream, the queue, and the caller. It is only a
    /// hint: a version that is not stored now is computed again when it is needed.
    fn has_other_owners(&self, version: &Arc<Version>) -> bool {
        let reads = self.readers.get(&Arc::as_ptr(version)).map_or(0, |&(reads, _)| reads);
        Arc::strong_count(version) > reads + usize::from(version.is_current()) + 1
    }

    /// Expects the results that streams have of the last step of a loop, those that are smaller than
    /// the domain, and those of kernels whose results have been asked for late before.
    fn expect(&mut self, is_often_reused: impl Fn(u64) -> bool) {
        let mut latest = FxHashMap::default();
        for call in &self.calls {
            let is_repeated = latest.contains_key(&call.program.id);
            latest.insert(call.program.id, is_repeated.then_some(call.number));
        }
        let domain = self.extent().domain;
        for call in &self.calls {
            let is_likely =
                latest[&call.program.id] == Some(call.number) || is_often_reused(call.program.id);
            let results = call
                .results()
                .filter(|it| it.is_current() && (is_likely || it.shape.axes != domain));
            self.expected.extend(results.map(|version| Arc::as_ptr(&version)));
        }
    }

    pub fn extent(&self) -> Extent {
        Extent::whole(if let Fusion::Lines { domain, .. } = self.fusion {
            domain
        } else {
            self.calls[0].domain
        })
    }

    /// Whether a result must be in memory once the calls up to some number have run.
    fn is_needed(&self, version: &Version, after: u64) -> bool {
        let is_read_later =
            self.readers.get(&(version as _)).is_some_and(|&(_, last)| last > after);
        is_read_later || self.demanded.contains(&(version as _))
    }

    /// Whether it is more than the ordinary launches would make of it.
    fn may_gain(&self) -> bool {
        let is_reduction = |call: &Call| call.program.ir.is_reduction();
        let mut all_but_last = self.calls.iter().rev().skip(1);
        match self.fusion {
            // The calls that made it a chain of stencils may all have run.
            Fusion::Stencil => self.calls.iter().skip(1).any(|call| call.program.effects.gathers),
            Fusion::Lines { .. } => {
                all_but_last.any(is_reduction) && self.calls.len() as u64 <= 2 * MOST_LINE_CALLS
            }
            Fusion::Elementwise => false,
        }
    }
}

impl Engine {
    /// Runs some calls and those behind them, and stores their results.
    pub(super) fn evaluate_chain(&mut self, roots: &[Call]) -> Result<()> {
        roots.iter().for_each(|root| self.note_reuse(root));
        let mut queue = Queue::new(&[roots, &self.siblings(roots)].concat());
        queue.expect(|program| self.reused.contains(&program));
        while !queue.calls.is_empty() {
            let all = queue.calls.len();
            match self.plan_first_pass(&queue)? {
                Some((pass, alternative)) => (0..pass.repeats)
                    .try_for_each(|_| self.run_leading(&mut queue, pass, alternative))?,
                None => self.run_as_usual(&mut queue, all)?,
            }
        }
        Ok(())
    }

    /// Recent calls that end other chains over the same lines, and so could share their pass.
    fn siblings(&self, roots: &[Call]) -> Vec<Call> {
        let fusion @ Fusion::Lines { .. } = roots[0].fusion() else { return Vec::new() };
        let own = Queue::new(roots);
        let is_end =
            |call: &Call| call.results().any(|it| it.is_current() && Arc::strong_count(&it) == 2);
        let shares_data = |call: &Call| {
            let calls = with_ancestors(std::slice::from_ref(call));
            calls.iter().flat_map(|it| it.inputs()).any(|input| {
                input.shape.axes == own.extent().domain
                    && own.readers.contains_key(&Arc::as_ptr(input))
            })
        };
        let recent = self.deferred.newest(MOST_LINE_CALLS as usize);
        let waiting =
            recent.filter(|call| call.fusion() == fusion && !call.was_fused.load(Relaxed));
        waiting.filter(|call| is_end(call) && shares_data(call)).collect()
    }

    /// How the back end would begin, and by which of its alternatives.
    fn plan_first_pass(&mut self, queue: &Queue) -> Result<Option<(FirstPass, usize)>> {
        if !queue.may_gain() {
            return Ok(None);
        }
        let Ok(mut plan) = self.plan_leading(queue, queue.calls.len()) else { return Ok(None) };
        let mut launch = plan.take_launch(queue.extent());
        let Some(usual) = self.backend.first_pass(&launch) else {
            self.note_obstacle(&queue.calls[0].program, &launch.last().program, Obstacle::NoGain);
            return Ok(None);
        };
        if usual.is_fused && !self.pays_back(&launch, usual) {
            let last = &queue.calls[usual.calls - 1].program;
            self.note_obstacle(&queue.calls[0].program, last, Obstacle::NotPaidBack);
            return Ok(Some((FirstPass { is_fused: false, ..usual }, 0)));
        }
        launch.alternative =
            if usual.is_fused { self.tuned_for_chain(queue, &launch, usual)? } else { 0 };
        let tuned = (launch.alternative > 0).then(|| self.backend.first_pass(&launch));
        Ok(tuned.unwrap_or(Some(usual)).map(|pass| (pass, launch.alternative)))
    }

    fn pays_back(&mut self, launch: &Launch, pass: FirstPass) -> bool {
        self.fusion_is_free() || self.payback.should_fuse_chain(launch, pass)
    }

    /// The launch of so many leading calls, with memory for the results that are needed after them.
    pub(super) fn plan_leading(&mut self, queue: &Queue, calls: usize) -> Result<Plan> {
        let (mut plan, last) = (Plan::default(), queue.calls[calls - 1].number);
        let keep = |it: &Version| queue.is_needed(it, last) || queue.expected.contains(&(it as _));
        for call in queue.calls.range(..calls) {
            let node = self.add_call(&mut plan, call, keep)?;
            match queue.fusion {
                Fusion::Stencil if call.program.effects.gathers => {
                    plan.nodes[node].footprint = Some(call.footprint().clone())
                }
                Fusion::Lines { axis, .. } => plan.nodes[node].reduced_axis = axis,
                _ => {}
            }
        }
        Ok(plan)
    }

    fn run_leading(
        &mut self,
        queue: &mut Queue,
        pass: FirstPass,
        alternative: usize,
    ) -> Result<()> {
        if !pass.is_fused {
            return self.run_as_usual(queue, pass.calls);
        }
        let mut plan = self.plan_leading(queue, pass.calls)?;
        let launch = Launch { alternative, ..plan.take_launch(queue.extent()) };
        if within_limits(self.execute(&Work::Map(launch)))?.is_none() {
            drop(plan);
            let [first, last] = [0, pass.calls - 1].map(|nth| &queue.calls[nth].program);
            self.note_obstacle(first, last, Obstacle::TooLong);
            return self.run_as_usual(queue, pass.calls);
        }
        plan.finish();
        queue.calls.drain(..pass.calls);
        Ok(())
    }

    /// Stores what a call gathers from or repeats, and so leaves it an ordinary deferred call.
    pub(super) fn unchain(&mut self, call: &DeferredCall) -> Result<()> {
        self.limit_fusion(&call.program, &call.operands, &Extent::whole(call.domain))?;
        call.is_unchained.store(true, Relaxed);
        Ok(())
    }

    /// Runs leading calls with no more fusion than that of one element with itself.
    fn run_as_usual(&mut self, queue: &mut Queue, calls: usize) -> Result<()> {
        let last = queue.calls[calls - 1].number;
        for _ in 0..calls {
            let call = queue.calls.pop_front().expect("the queue has so many");
            self.unchain(&call)?;
            if call.results().any(|version| queue.is_needed(&version, last)) {
                self.evaluate(&call)?;
            }
        }
        Ok(())
    }
}
