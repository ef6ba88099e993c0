//! Reduces, repeats and maps a row that a team of invocations holds in its registers.
//!
//! Elements and totals are combined in the same order as by a reduction on its own.

use crate::ir::device::Builtin;
use crate::ir::{Array, Build, Expr, Kind, Space, Stmt, Ty, Value};
use crate::shader::element::{Given, Outcome};
use crate::shader::generator::{Generator, Point};
use crate::shader::spec::{Arg, Resize};
use crate::shader::{THREADS, Uniform};

/// Every member reads at most so many totals. A larger team first combines some on their behalf.
const MOST_READ_BY_ALL: u32 = 8;
/// One word in so many of workgroup memory is skipped, so that strided reads do not conflict.
const BANKS: u32 = 32;

/// An invocation's part of a row.
struct Share {
    members: u32,
    run: usize,
    member: Value,
    /// The start of the row.
    row: Point,
    /// False in a team that only stands in for one beyond the last row.
    is_inside: Value,
    points: Vec<Point>,
    /// Whether its last run is within the row. If not, it repeats another invocation's.
    has_last_run: Value,
}

/// What a node made of each point, or of the row if that is the same for all.
type Outcomes = Vec<Outcome>;

impl Generator<'_> {
    pub(super) fn rows(&mut self, members: u32, run: u32, runs: u32) {
        let share = self.share_of_row(members, run, runs);
        let mut results: Vec<Outcomes> = Vec::new();
        for node in 0..self.kernels.len() {
            results.push(match self.kernels[node].is_reduction() {
                true => vec![self.reduce_row(node, &share, &results)],
                false => self.map_row(node, &share, &results),
            });
            self.store_row(node, &share, &results[node]);
        }
    }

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
        Share { members, run: run as usize, member, row, is_inside, points, has_last_run }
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

    /// The parameters of a node at each of some points.
    fn params_in_row(&mut self, node: usize, points: &[Point], results: &[Outcomes]) -> Vec<Given> {
        let params = |(nth, point): (usize, &Point)| {
            let earlier: Vec<_> = results.iter().map(|it| it[nth % it.len()].clone()).collect();
            self.params(node, point, &earlier).into()
        };
        points.iter().enumerate().map(params).collect()
    }

    fn map_row(&mut self, node: usize, share: &Share, results: &[Outcomes]) -> Outcomes {
        let is_alike = self.is_same_along_row(node, results);
        let points = &share.points[..if is_alike { 1 } else { share.points.len() }];
        let given = self.params_in_row(node, points, results);
        self.inline(node, points, given, &mut |_, _, _| {})
    }

    fn is_same_along_row(&self, node: usize, results: &[Outcomes]) -> bool {
        let (kernel, args) = (self.kernels[node], &self.spec.nodes[node].args);
        let mut inputs = kernel.params.iter().zip(args).filter(|(it, _)| it.kind == Kind::Input);
        !kernel.function.any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Position(_, 0))))
            && inputs.all(|(_, arg)| match *arg {
                Arg::Fused(from, _) => results[usize::from(from)].len() == 1,
                Arg::Operand(operand) => self.operand(operand).resize[0] == Resize::Repeat,
                _ => false,
            })
    }

    fn reduce_row(&mut self, node: usize, share: &Share, results: &[Outcomes]) -> Outcome {
        let [input, accumulator] =
            [Kind::Input, Kind::Accumulator].map(|it| self.reducer_param(node, it));
        let given = self.params_in_row(node, &share.points, results).into_iter();
        let elements: Vec<_> = given.map(|mut it| it.params.swap_remove(input.index())).collect();
        let own = self.fold_share(node, share, elements);
        let mut outputs = vec![Vec::new(); self.kernels[node].params.len()];
        outputs[accumulator.index()] = self.fold_team(node, share, own);
        Outcome { outputs, is_discarded: None }
    }

    /// Every member has at least one run.
    fn fold_share(
        &mut self,
        node: usize,
        share: &Share,
        mut elements: Vec<Vec<Value>>,
    ) -> Vec<Value> {
        let doubtful = elements.split_off((elements.len() - share.run).max(share.run));
        let sure = elements.into_iter().reduce(|total, it| self.combine(node, total, it));
        let sure = sure.expect("a share has an element");
        let all =
            doubtful.into_iter().fold(sure.clone(), |total, it| self.combine(node, total, it));
        all.into_iter()
            .zip(sure)
            .map(|(all, sure)| self.builder.select(share.has_last_run, all, sure))
            .collect()
    }

    /// The total of the team, which every member gets.
    fn fold_team(&mut self, node: usize, share: &Share, own: Vec<Value>) -> Vec<Value> {
        if share.members == 1 {
            return own;
        }
        let (thread, spacing) = (self.builtin(Builtin::Thread), share.members / MOST_READ_BY_ALL);
        let slots: Vec<_> = own.iter().map(|&leaf| self.totals(leaf)).collect();
        let first = self.builder.sub(thread, share.member);
        self.put_total(&slots, thread, &own);
        self.builder.push(Stmt::Sync);
        if spacing > 1 {
            let combines = self.builder.lt(share.member, MOST_READ_BY_ALL);
            self.when(combines, |generator| {
                let before = generator.builder.mul(share.member, spacing);
                let start = generator.builder.add(first, before);
                let part = generator.fold_totals(node, &slots, start, 1, spacing);
                generator.put_total(&slots, start, &part);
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
        let slot = self.builder.add(thread, skipped);
        self.builder.bitcast(slot, Ty::I32)
    }

    fn put_total(&mut self, slots: &[Array], thread: Value, total: &[Value]) {
        let slot = self.slot_of(thread);
        for (&array, &leaf) in slots.iter().zip(total) {
            self.builder.push(Stmt::SetItem(array, slot, leaf));
        }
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
            return slots.iter().map(|&array| self.builder.item(array, slot)).collect();
        }
        let middle = self.builder.add(first, spacing * count / 2);
        let [earlier, later] =
            [first, middle].map(|it| self.fold_totals(node, slots, it, spacing, count / 2));
        self.combine(node, earlier, later)
    }

    fn store_row(&mut self, node: usize, share: &Share, outcomes: &Outcomes) {
        for (id, param) in self.kernels[node].each_param() {
            let (Kind::Output | Kind::Accumulator, Arg::Operand(operand)) =
                (param.kind, self.spec.nodes[node].args[id.index()])
            else {
                continue;
            };
            let element = |nth: usize| &outcomes[nth % outcomes.len()].outputs[id.index()][..];
            let is_one_a_row = param.kind == Kind::Accumulator
                || self.operand(operand).resize[0] == Resize::Repeat;
            for (points, first, condition) in self.stores(share, operand, is_one_a_row) {
                let elements: Vec<_> = (first..first + points.len()).map(element).collect();
                self.when(condition, |generator| {
                    let place = generator.place_of(operand, &points[0]);
                    generator.store_elements(operand, place, &param.layout, &elements);
                });
            }
        }
    }

    /// The points that are stored together, the number of the first, and whether they are stored.
    fn stores<'s>(
        &mut self,
        share: &'s Share,
        operand: u16,
        is_one_a_row: bool,
    ) -> Vec<(&'s [Point], usize, Value)> {
        if is_one_a_row {
            let is_first = self.builder.eq(share.member, 0u32);
            return vec![(
                std::slice::from_ref(&share.row),
                0,
                self.builder.and(share.is_inside, is_first),
            )];
        }
        let stores_last = self.builder.and(share.is_inside, share.has_last_run);
        let together = if self.operand(operand).is_aligned { 4 } else { 1 };
        let condition = |first| {
            if first + share.run < share.points.len() { share.is_inside } else { stores_last }
        };
        let groups = share.points.chunks(together).zip((0..).step_by(together));
        groups.map(|(points, first)| (points, first, condition(first))).collect()
    }
}
