//! Atomic additions to scatter arrays: straight to their target, or through bins that a workgroup shares.

use crate::ir::device::Builtin;
use crate::ir::{Build, ParamId, Stmt, Value};
use crate::shader::generator::{Generator, Point};
use crate::shader::spec::Task;
use crate::shader::{THREADS, Uniform};

/// The parameters of the last kernel of a [`Task::ScatterAdd`].
const TARGET: ParamId = ParamId(0);
const INDEX: usize = 1;
const SOURCE: usize = 2;

impl Generator<'_> {
    /// Runs the fused kernels, and adds the element of each point that hits the target.
    pub(super) fn scatter_add(&mut self, points: &[Point]) {
        let outcomes = self.run_nodes(self.last(), points, &mut |_, _, _| {});
        self.store_outputs(points, &outcomes);
        let params = |(point, earlier): (_, &Vec<_>)| self.params(self.last(), point, earlier);
        // Every load comes before the first branch, so that the points share the wide ones.
        let params: Vec<_> = points.iter().zip(&outcomes).map(params).collect();
        let (target, bins) = (self.target(TARGET), self.bins.first().copied());
        for (point, params) in points.iter().zip(params) {
            let (address, is_inside) = self.address_in(target, &params[INDEX]);
            let is_wanted = point.is_real.map_or(is_inside, |it| self.builder.and(it, is_inside));
            self.when(is_wanted, |generator| {
                for (leaf, &amount) in params[SOURCE].iter().enumerate() {
                    match bins {
                        Some(bins) => generator.add_to_bin(bins, address, leaf, amount),
                        None => generator.add_to_target(target, address, leaf, amount),
                    }
                }
            });
        }
    }

    /// `targets` has a bit for each parameter of the last kernel that gets so many words of bins.
    pub(super) fn add_through_bins(&mut self, run: u32, turns: u32, targets: u32, words: u32) {
        for param in (0..u32::BITS).filter(|param| targets >> param & 1 == 1) {
            let bins = self.empty_bins(self.target(ParamId(param)), words);
            self.bins.push(bins);
        }
        self.builder.push(Stmt::Sync);
        self.count("turn", 0u32, turns, |generator, turn| {
            let (is_inside, points) = generator.points_of_turn(turn, turns, run);
            generator.when_some(is_inside, |generator| match generator.spec.task {
                Task::ScatterAdd => generator.scatter_add(&points),
                _ => _ = generator.map(&points),
            });
        });
        self.builder.push(Stmt::Sync);
        std::mem::take(&mut self.bins).into_iter().for_each(|bins| self.flush_bins(bins));
    }

    fn points_of_turn(&mut self, turn: Value, turns: u32, run: u32) -> (Option<Value>, Vec<Point>) {
        let (group, thread) = (self.workgroup(0), self.builtin(Builtin::Thread));
        let [turns_a_group, threads] = [turns, THREADS].map(|it| self.builder.constant(it));
        let turn = self.mul_add(group, turns_a_group, turn);
        let invocation = self.mul_add(turn, threads, thread);
        let (start, count) = (self.builder.mul(invocation, run), self.uniform(Uniform::Count));
        let per_group = self.builder.constant(THREADS * turns * run);
        let is_inside = self.is_among(start, count, per_group);
        self.run_from(start, count, is_inside, run)
    }
}
