//! Reduces, repeats and maps a line that a team of invocations holds in its registers.
//!
//! A line is a row or a column: all the elements along one axis. Elements and totals are combined in
//! the same order as by a reduction on its own.

use crate::ir::{Array, Build, Expr, Kind, Stmt, Ty, Value};
use crate::shader::element::{Given, Outcome};
use crate::shader::generator::{Generator, Point};
use crate::shader::spec::{Arg, Resize};

/// An invocation's part of a line.
pub(super) struct Share {
    pub axis: u8,
    /// The first element of the line.
    pub start: Point,
    /// False in a team that only stands in for one beyond the last line.
    pub is_inside: Value,
    pub members: u32,
    pub member: Value,
    pub points: Vec<Point>,
    /// For each point that may lie beyond the end of the line, whether it does not. One that does
    /// repeats another point.
    pub is_within: Vec<Option<Value>>,
}

/// Gives every member the total of its team, from its own total for the reduce function of a node.
pub(super) type FoldTeam<'g> = fn(&mut Generator<'g>, usize, &Share, Vec<Value>) -> Vec<Value>;

/// What a node made of each point, or of the line if that is the same for all.
type Outcomes = Vec<Outcome>;

impl<'g> Generator<'g> {
    pub(super) fn run_on_line(&mut self, share: &Share, fold_team: FoldTeam<'g>) {
        let mut results: Vec<Outcomes> = Vec::new();
        for node in 0..self.kernels.len() {
            results.push(match self.kernels[node].is_reduction() {
                true => vec![self.reduce_line(node, share, &results, fold_team)],
                false => self.map_line(node, share, &results),
            });
            self.store_line(node, share, &results[node]);
        }
    }

    /// The parameters of a node at each of some points.
    fn params_in_line(
        &mut self,
        node: usize,
        points: &[Point],
        results: &[Outcomes],
    ) -> Vec<Given> {
        let params = |(nth, point): (usize, &Point)| {
            let earlier: Vec<_> = results.iter().map(|it| it[nth % it.len()].clone()).collect();
            self.params(node, point, &earlier).into()
        };
        points.iter().enumerate().map(params).collect()
    }

    fn map_line(&mut self, node: usize, share: &Share, results: &[Outcomes]) -> Outcomes {
        let is_alike = self.is_same_along(share.axis, node, results);
        let points = &share.points[..if is_alike { 1 } else { share.points.len() }];
        let given = self.params_in_line(node, points, results);
        self.inline(node, points, given, &mut |_, _, _| {})
    }

    fn is_same_along(&self, axis: u8, node: usize, results: &[Outcomes]) -> bool {
        let (kernel, args) = (self.kernels[node], &self.spec.nodes[node].args);
        let mut inputs = kernel.params.iter().zip(args).filter(|(it, _)| it.kind == Kind::Input);
        !kernel
            .function
            .any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Position(_, it)) if *it == axis))
            && inputs.all(|(_, arg)| match *arg {
                Arg::Fused(from, _) => results[usize::from(from)].len() == 1,
                Arg::Operand(operand) => self.is_repeated_along(axis, operand),
                _ => false,
            })
    }

    fn is_repeated_along(&self, axis: u8, operand: u16) -> bool {
        self.operand(operand).resize[usize::from(axis)] == Resize::Repeat
    }

    fn reduce_line(
        &mut self,
        node: usize,
        share: &Share,
        results: &[Outcomes],
        fold_team: FoldTeam<'g>,
    ) -> Outcome {
        let [input, accumulator] =
            [Kind::Input, Kind::Accumulator].map(|it| self.reducer_param(node, it));
        let given = self.params_in_line(node, &share.points, results).into_iter();
        let elements: Vec<_> = given.map(|mut it| it.params.swap_remove(input.index())).collect();
        let own = self.fold_share(node, share, elements);
        let mut outputs = vec![Vec::new(); self.kernels[node].params.len()];
        outputs[accumulator.index()] =
            if share.members == 1 { own } else { fold_team(self, node, share, own) };
        Outcome { outputs, is_discarded: None }
    }

    /// The total of a member whose first point is beyond the line is never used.
    fn fold_share(&mut self, node: usize, share: &Share, elements: Vec<Vec<Value>>) -> Vec<Value> {
        let mut elements = elements.into_iter().zip(&share.is_within);
        let (first, _) = elements.next().expect("a share has an element");
        elements.fold(first, |total, (element, is_within)| {
            let both = self.combine(node, total.clone(), element);
            let Some(is_within) = *is_within else { return both };
            both.into_iter()
                .zip(total)
                .map(|(both, total)| self.builder.select(is_within, both, total))
                .collect()
        })
    }

    /// Puts a total into workgroup memory, which has an array for each of its leaves.
    pub(super) fn put_total(&mut self, totals: &[Array], slot: Value, total: &[Value]) {
        let slot = self.builder.bitcast(slot, Ty::I32);
        for (&array, &leaf) in totals.iter().zip(total) {
            self.builder.push(Stmt::SetItem(array, slot, leaf));
        }
    }

    pub(super) fn total_at(&mut self, totals: &[Array], slot: Value) -> Vec<Value> {
        let slot = self.builder.bitcast(slot, Ty::I32);
        totals.iter().map(|&array| self.builder.item(array, slot)).collect()
    }

    fn store_line(&mut self, node: usize, share: &Share, outcomes: &Outcomes) {
        for (id, param) in self.kernels[node].each_param() {
            let (Kind::Output | Kind::Accumulator, Arg::Operand(operand)) =
                (param.kind, self.spec.nodes[node].args[id.index()])
            else {
                continue;
            };
            let element = |nth: usize| &outcomes[nth % outcomes.len()].outputs[id.index()][..];
            let is_one_a_line =
                param.kind == Kind::Accumulator || self.is_repeated_along(share.axis, operand);
            for (points, first, condition) in self.stores(share, operand, is_one_a_line) {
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
        is_one_a_line: bool,
    ) -> Vec<(&'s [Point], usize, Value)> {
        if is_one_a_line {
            let is_first = self.builder.eq(share.member, 0u32);
            let is_stored = self.builder.and(share.is_inside, is_first);
            return vec![(std::slice::from_ref(&share.start), 0, is_stored)];
        }
        let together = if self.operand(operand).is_aligned { 4 } else { 1 };
        let mut condition = |first: usize| match share.is_within[first] {
            Some(is_within) => self.builder.and(share.is_inside, is_within),
            None => share.is_inside,
        };
        let groups = share.points.chunks(together).zip((0..).step_by(together));
        groups.map(|(points, first)| (points, first, condition(first))).collect()
    }
}
