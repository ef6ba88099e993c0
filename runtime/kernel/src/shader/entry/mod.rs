//! Entry points: a mapping finds each invocation's points, and a task says what to do there.

mod columns;
mod fold;
mod lines;
mod mapping;
mod pool;
mod push;
mod rows;
mod scatter_add;
mod sides;
mod stencil;

pub(super) use sides::Tile;

use super::element::Outcome;
use super::generator::{Generator, Point};
use super::memory::Place;
use super::spec::{Arg, Mapping, Task};
use crate::ir::device::Write;
use crate::ir::{Build, Kind, Stmt, Value};

pub(super) fn build(generator: &mut Generator) {
    let spec = generator.spec;
    generator.place_arrays();
    match spec.mapping {
        Mapping::Teams { run, in_order } => generator.fold_in_teams(run.into(), in_order),
        Mapping::Stencil(ref stencil) => generator.stencil(stencil),
        Mapping::Rows { members, run, runs } => {
            generator.rows(members.into(), run.into(), runs.into())
        }
        Mapping::Columns { axis, members, stretch } => {
            generator.columns(axis, members.into(), stretch.into())
        }
        Mapping::Binned { run, turns, targets, words } => {
            generator.add_through_bins(run.into(), turns.into(), targets, words)
        }
        _ => at_each_point(generator),
    }
}

fn at_each_point(generator: &mut Generator) {
    let spec = generator.spec;
    let is_written = generator.builder.var("is_written", crate::ir::Ty::BOOL);
    let (is_inside, points) = generator.points();
    generator.when_some(is_inside, |generator| {
        let is_discarded = match spec.task {
            Task::Map => generator.map(&points),
            Task::Count | Task::Emit if matches!(spec.mapping, Mapping::Pooled { .. }) => {
                generator.push_in_pool(&points);
                None
            }
            Task::Count | Task::Emit => generator.count_or_emit(&points),
            Task::Fold { axis } => {
                generator.fold_alone(axis, &points[0]);
                None
            }
            Task::ScatterAdd => {
                generator.scatter_add(&points);
                None
            }
            Task::Pick(param) => {
                generator.pick(param, &points[0]);
                None
            }
        };
        let is_kept = is_discarded.map_or(generator.builder.constant(true), |is_discarded| {
            generator.builder.not(is_discarded)
        });
        generator.builder.set(is_written, is_kept);
    });
    if spec.is_fragment() {
        let is_written = generator.builder.get(is_written);
        generator.builder.push(Stmt::If(is_written, Vec::new(), vec![Stmt::Device(Write::Kill)]));
    }
}

impl Generator<'_> {
    /// Runs every kernel, and gives what [`Self::store_outputs`] does.
    fn map(&mut self, points: &[Point]) -> Option<Value> {
        let outcomes = self.run_nodes(self.spec.nodes.len(), points, &mut |_, _, _| {});
        self.store_outputs(points, &outcomes)
    }

    /// Stores each output that has an operand. A fragment cannot skip a store, so for one that may
    /// have to, this gives the condition under which it must be killed instead.
    fn store_outputs(&mut self, points: &[Point], outcomes: &[Vec<Outcome>]) -> Option<Value> {
        let mut is_killed = None;
        for (node, (spec, kernel)) in self.spec.nodes.iter().zip(self.kernels).enumerate() {
            for (id, param) in kernel.each_param().filter(|(_, param)| param.kind == Kind::Output) {
                let Arg::Operand(operand) = spec.args[id.index()] else { continue };
                let element = |member: usize| &outcomes[member][node].outputs[id.index()][..];
                for (member, point) in points.iter().enumerate() {
                    let place = self.place_of(operand, point);
                    let is_discarded = outcomes[member][node].is_discarded;
                    match place {
                        Place::Buffer { run: 4, member: 0, .. } => {
                            self.store_elements(
                                operand,
                                place,
                                &param.layout,
                                &[0, 1, 2, 3].map(|nth| element(member + nth)),
                            );
                        }
                        Place::Buffer { run: 4, .. } => {}
                        Place::Buffer { .. } => {
                            let is_kept =
                                is_discarded.map(|is_discarded| self.builder.not(is_discarded));
                            let is_wanted = [is_kept, point.is_real]
                                .into_iter()
                                .flatten()
                                .reduce(|a, b| self.builder.and(a, b));
                            self.when_some(is_wanted, |generator| {
                                generator.store_elements(
                                    operand,
                                    place,
                                    &param.layout,
                                    &[element(member)],
                                )
                            });
                        }
                        Place::Texture { .. } => {
                            self.store_elements(operand, place, &param.layout, &[element(member)]);
                            is_killed =
                                is_killed.or(is_discarded.filter(|_| self.is_attached(operand)));
                        }
                    }
                }
            }
        }
        is_killed
    }

    fn is_attached(&self, operand: u16) -> bool {
        matches!(&self.spec.mapping, Mapping::Pixels { attachments, .. } if attachments.iter().any(|&(known, _)| known == operand))
    }
}
