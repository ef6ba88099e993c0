//! Shares a row out among a team, in interleaved runs, and combines the members' totals as a tree.

use super::lines::Share;
use crate::ir::device::Builtin;
use crate::ir::{Array, Build, Space, Stmt, Value};
use crate::shader::generator::{Generator, Point};
use crate::shader::{THREADS, Uniform};

/// Every member reads at most so many totals. A larger team first combines some on their behalf.
const MOST_READ_BY_ALL: u32 = 8;
/// One word in so many of workgroup memory is skipped, so that strided reads do not conflict.
const BANKS: u32 = 32;

impl Generator<'_> {
    pub(super) fn rows(&mut self, members: u32, run: u32, runs: u32) {
        let share = self.share_of_row(members, run, runs);
        self.run_on_line(&share, Self::fold_as_tree);
    }

    /// Every member has at least one run.
    fn share_of_row(&mut self, members: u32, run: u32, runs: u32) -> Share {
        let (thread, size) = (self.builtin(Builtin::Thread), self.builder.constant(members));
        let (team, member) = self.div_rem(thread, size);
        let (group, teams) = (self.workgroup(0), self.builder.constant(THREADS / members));
        let (number, width) = (self.mul_add(group, teams, team), self.uniform(Uniform::Size(0)));
        let elements = self.uniform(Uniform::Count);
        let rows = self.builder.div(elements, width);
        let is_inside = self.builder.lt(number, rows);
        let number = self.builder.select(is_inside, number, 0u32);
        let position = self.unravel(number, 1);
        let row = self.point(position, number);

        let (first, last) = (self.builder.mul(member, run), self.builder.sub(width, run));
        let starts: Vec<_> =
            (0..runs).map(|nth| self.builder.add(first, nth * members * run)).collect();
        let has_last_run = self.builder.le(starts[starts.len() - 1], last);
        let mut points = Vec::new();
        for (nth, start) in (1..).zip(starts) {
            let start = if nth == runs { self.builder.min(start, last) } else { start };
            self.add_run(&mut points, row, start, run);
        }
        let is_last = |nth: u32| nth / run + 1 == runs && runs > 1;
        let is_within = (0..runs * run).map(|nth| is_last(nth).then_some(has_last_run)).collect();
        Share { axis: 0, start: row, is_inside, members, member, points, is_within }
    }

    fn add_run(&mut self, points: &mut Vec<Point>, row: Point, start: Value, run: u32) {
        let lead = points.len();
        for nth in 0..run {
            let mut position = row.position;
            position[0] = self.builder.add(start, nth);
            let index = self.ravel(position);
            let first = points.get(lead).map_or((position, index), |it| (it.position, it.index));
            let (tile, quad) =
                ([points.len() as u8, 0, 0, 0], (run == 4).then_some((first.0, first.1, nth)));
            points.push(Point { tile, quad, ..self.point(position, index) });
        }
    }

    fn fold_as_tree(&mut self, node: usize, share: &Share, own: Vec<Value>) -> Vec<Value> {
        let (thread, spacing) = (self.builtin(Builtin::Thread), share.members / MOST_READ_BY_ALL);
        let slots: Vec<_> = own.iter().map(|&leaf| self.totals(leaf)).collect();
        let first = self.builder.sub(thread, share.member);
        let slot = self.slot_of(thread);
        self.put_total(&slots, slot, &own);
        self.builder.push(Stmt::Sync);
        if spacing > 1 {
            let combines = self.builder.lt(share.member, MOST_READ_BY_ALL);
            self.when(combines, |generator| {
                let before = generator.builder.mul(share.member, spacing);
                let start = generator.builder.add(first, before);
                let part = generator.fold_totals(node, &slots, start, 1, spacing);
                let slot = generator.slot_of(start);
                generator.put_total(&slots, slot, &part);
            });
            self.builder.push(Stmt::Sync);
        }
        self.fold_totals(node, &slots, first, spacing, MOST_READ_BY_ALL)
    }

    fn totals(&mut self, leaf: Value) -> Array {
        let ty = self.builder.ty(leaf);
        self.builder.array("totals", ty, THREADS + THREADS / BANKS, Space::Shared)
    }

    fn slot_of(&mut self, thread: Value) -> Value {
        let skipped = self.builder.div(thread, BANKS);
        self.builder.add(thread, skipped)
    }

    /// Combines the totals of `count` invocations that are `spacing` apart, neighbours first.
    fn fold_totals(
        &mut self,
        node: usize,
        slots: &[Array],
        first: Value,
        spacing: u32,
        count: u32,
    ) -> Vec<Value> {
        if count == 1 {
            let slot = self.slot_of(first);
            return self.total_at(slots, slot);
        }
        let middle = self.builder.add(first, spacing * count / 2);
        let [earlier, later] =
            [first, middle].map(|it| self.fold_totals(node, slots, it, spacing, count / 2));
        self.combine(node, earlier, later)
    }
}
