//! Writes, in front of a loop over each element's segment of an array, another that reads the
//! segments of the whole workgroup through its memory, a window at a time.
//!
//! An element takes the turns that lie in a window only if it has taken all before them. So bounds
//! that are out of order are safe: the original loop finishes what is left.

use super::Inliner;
use crate::analysis::{LoopLoad, Segments};
use crate::ir::device::Builtin;
use crate::ir::{Array, Build, Builder, Space, Stmt, Ty, Value, Var};
use crate::shader::THREADS;
use crate::shader::run_ahead::distance;

struct Windows<'w, 'i, 'a> {
    inliner: &'w mut Inliner<'i, 'a>,
    segments: &'w Segments,
    body: &'w [Stmt],
    /// The turns that each invocation loads for a window.
    share: u32,
    staged: Vec<(&'w LoopLoad, Array)>,
    /// The next turn of this invocation's element.
    cursor: Var,
}

impl Build for Windows<'_, '_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.inliner.generator.builder
    }
}

impl Inliner<'_, '_> {
    /// Writes the loop over the windows, and gives the counter's value after it.
    pub(super) fn windows(&mut self, segments: &Segments, share: u32, body: &[Stmt]) -> Value {
        let (function, builder) = (&self.kernel.function, &mut self.generator.builder);
        let memory = |load: &LoopLoad| {
            builder.array("window", function[load.value].ty, share * THREADS, Space::Shared)
        };
        let staged = segments.loads.iter().zip(segments.loads.iter().map(memory)).collect();
        let cursor =
            builder.var_holding("cursor", self.members[0].values[segments.counter.from.index()]);
        Windows { inliner: self, segments, body, share, staged, cursor }.write();
        self.generator.builder.get(cursor)
    }
}

impl Windows<'_, '_, '_> {
    fn write(&mut self) {
        let [first, end] =
            [(0, &self.segments.from), (THREADS - 1, &self.segments.to)].map(|(thread, steps)| {
                let thread = self.builder().constant(thread);
                let (_, point) = self.inliner.generator.point_of_invocation(thread);
                self.inliner.recompute(steps, point, None)
            });
        let (length, builder) = (self.share * THREADS, self.builder());
        let turns = distance(builder, first, end);
        let (full, rest) = (builder.div(turns, length), builder.rem(turns, length));
        let short = builder.min(rest, 1u32);
        let windows = builder.add(full, short);
        self.count("window", 0u32, windows, |this, window| {
            let builder = this.builder();
            let before = builder.mul(window, length);
            let left = builder.sub(turns, before);
            let [before, turns] =
                [before, builder.min(left, length)].map(|it| builder.bitcast(it, Ty::I32));
            let start = builder.add(first, before);
            this.fill(start, turns);
            this.take_turns(start, turns);
        });
    }

    fn fill(&mut self, start: Value, turns: Value) {
        let (thread, point) =
            (self.inliner.generator.builtin(Builtin::Thread), self.inliner.members[0].point);
        let (thread, last) =
            (self.builder().bitcast(thread, Ty::I32), self.builder().sub(turns, 1));
        let mut stores = Vec::new();
        for nth in 0..self.share {
            let slot = self.builder().add(thread, (nth * THREADS) as i32);
            let turn = self.builder().min(slot, last);
            let counter = (self.segments.counter.var, self.builder().add(start, turn));
            for &(load, memory) in &self.staged {
                stores.push(Stmt::SetItem(
                    memory,
                    slot,
                    self.inliner.recompute(&load.steps, point, Some(counter)),
                ));
            }
        }
        self.builder().push(Stmt::Sync);
        stores.into_iter().for_each(|store| self.builder().push(store));
        self.builder().push(Stmt::Sync);
    }

    fn take_turns(&mut self, start: Value, turns: Value) {
        let (cursor, to) =
            (self.cursor, self.inliner.members[0].values[self.segments.counter.to.index()]);
        let builder = self.builder();
        let (from, end) = (builder.get(cursor), builder.add(start, turns));
        let (has_arrived, until) = (builder.le(start, from), builder.min(to, end));
        let until = builder.select(has_arrived, until, from);
        self.count("turn", from, until, |this, counter| {
            let slot = this.builder().sub(counter, start);
            for &(load, memory) in &this.staged {
                let value = this.inliner.generator.builder.item(memory, slot);
                this.inliner.members[0].reads.insert(load.value, value);
            }
            this.inliner.take_turn(this.body, this.segments.counter.var, counter);
        });
        let next = self.builder().max(from, until);
        self.builder().set(cursor, next);
    }
}
