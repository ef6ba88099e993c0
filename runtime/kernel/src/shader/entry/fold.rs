//! One step of a reduction. A step folds along one axis, so steps from `.x` outwards keep
//! row-major order, and no identity is ever needed: a fold starts from its first element.

use crate::ir::device::Builtin;
use crate::ir::{Build, Kind, ParamId, Space, Stmt, Ty, Value, Var, size};
use crate::shader::generator::{Generator, Point, Position};
use crate::shader::spec::Arg;
use crate::shader::{THREADS, Uniform};

/// Loads that an invocation has in flight at once, if its kernels are small.
const MOST_UNROLLED: u32 = 8;
/// Statements that a batch may have.
const BATCH_BUDGET: usize = 2_000;

/// A sequence of runs of elements along an axis.
#[derive(Clone, Copy)]
struct Segment {
    axis: usize,
    start: Position,
    /// Elements from one run to the next.
    step: Value,
    runs: Value,
    run: u32,
}

impl Generator<'_> {
    /// An invocation folds a whole chunk.
    pub(super) fn fold_alone(&mut self, axis: u8, result: &Point) {
        let (start, runs) = self.chunk(usize::from(axis), result.position);
        let step = self.builder.constant(1u32);
        let total = self.fold(Segment { axis: usize::from(axis), start, step, runs, run: 1 });
        let total: Vec<_> = total.into_iter().map(|var| self.builder.get(var)).collect();
        self.store_result(result, &total);
    }

    /// A team of invocations folds a chunk, and then its members' totals, neighbours first.
    pub(super) fn fold_in_teams(&mut self, run: u32, in_order: bool) {
        let (team, member, members) = self.split_workgroup();
        let (shift, group, count) =
            (self.uniform(Uniform::WidthShift), self.workgroup(0), self.uniform(Uniform::Count));
        let teams = self.builder.shr(THREADS, shift);
        let index = self.mul_add(group, teams, team);
        let is_inside = self.is_among(index, count, teams);
        let position = self.unravel(index, 0);
        let result = self.point(position, index);

        let (mut start, len) = self.chunk(0, position);
        let all_runs = self.builder.div(len, run);
        let all_runs = self.builder.select(is_inside, all_runs, 0u32);
        let (first, step, runs, busy) = self.share_out(all_runs, member, members, in_order);
        let run_length = self.builder.constant(run);
        start[0] = self.mul_add(first, run_length, start[0]);
        let step = self.builder.mul(step, run);
        let total = self.fold(Segment { axis: 0, start, step, runs, run });

        let slots: Vec<_> = total
            .iter()
            .map(|&var| {
                self.builder.array(
                    "totals",
                    self.builder.function()[var].ty,
                    THREADS,
                    Space::Shared,
                )
            })
            .collect();
        let thread = self.builtin(Builtin::Thread);
        let publish = |generator: &mut Self| {
            let slot = generator.builder.bitcast(thread, Ty::I32);
            for (&array, &var) in slots.iter().zip(&total) {
                let value = generator.builder.get(var);
                generator.builder.push(Stmt::SetItem(array, slot, value));
            }
        };
        publish(self);
        let zero = self.builder.constant(0u32);
        self.count("level", zero, shift, |generator, level| {
            generator.builder.push(Stmt::Sync);
            let (reach, pair) =
                (generator.builder.shl(1u32, level), generator.builder.shl(2u32, level));
            let mask = generator.builder.sub(pair, 1u32);
            let (phase, partner) =
                (generator.builder.and(member, mask), generator.builder.add(member, reach));
            let (leads, has_partner) =
                (generator.builder.eq(phase, 0u32), generator.builder.lt(partner, busy));
            let takes_part = generator.builder.and(leads, has_partner);
            generator.when(takes_part, |generator| {
                let slot = generator.builder.add(thread, reach);
                let slot = generator.builder.bitcast(slot, Ty::I32);
                let later =
                    slots.iter().map(|&array| generator.builder.item(array, slot)).collect();
                generator.add_to(generator.last(), &total, later);
                publish(generator);
            });
        });
        let is_first = self.builder.eq(member, 0u32);
        let has_result = self.builder.and(is_first, is_inside);
        self.when(has_result, |generator| {
            let total: Vec<_> = total.iter().map(|&var| generator.builder.get(var)).collect();
            generator.store_result(&result, &total);
        });
    }

    /// A member's first run, the distance between its runs, how many it has, and how many members
    /// have any. Those come first in the team.
    fn share_out(
        &mut self,
        runs: Value,
        member: Value,
        members: Value,
        in_order: bool,
    ) -> (Value, Value, Value, Value) {
        let rounded_up = |generator: &mut Self, count: Value, by: Value| {
            let spare = generator.builder.sub(by, 1u32);
            let padded = generator.builder.add(count, spare);
            generator.builder.div(padded, by)
        };
        let after = |generator: &mut Self, first: Value| {
            let before = generator.builder.min(first, runs);
            generator.builder.sub(runs, before)
        };
        if in_order {
            let each = rounded_up(self, runs, members);
            let each = self.builder.max(each, 1u32);
            let first = self.builder.mul(member, each);
            let left = after(self, first);
            (
                first,
                self.builder.constant(1u32),
                self.builder.min(left, each),
                rounded_up(self, runs, each),
            )
        } else {
            let left = after(self, member);
            (member, members, rounded_up(self, left, members), self.builder.min(runs, members))
        }
    }

    /// Where the chunk behind an element of the result starts, and its length.
    fn chunk(&mut self, axis: usize, mut position: Position) -> (Position, Value) {
        let [block, chunk, chunks] =
            [Uniform::Block, Uniform::Chunk, Uniform::Chunks].map(|uniform| self.uniform(uniform));
        let (nth_block, nth_chunk) = self.div_rem(position[axis], chunks);
        let within = self.builder.mul(nth_chunk, chunk);
        position[axis] = self.mul_add(nth_block, block, within);
        let left = self.builder.sub(block, within);
        (position, self.builder.min(left, chunk))
    }

    /// Folds a segment into new variables: in batches, and then what is left over.
    /// Elements join the total one by one, so that the size of a batch does not show in its bits.
    fn fold(&mut self, segment: Segment) -> Vec<Var> {
        let accumulator =
            &self.kernels[self.last()][self.reducer_param(self.last(), Kind::Accumulator)];
        let total: Vec<_> = accumulator
            .layout
            .leaves
            .iter()
            .map(|leaf| self.builder.var(&accumulator.name, leaf.format.ty()))
            .collect();
        let code: usize = self.kernels.iter().map(|kernel| size(&kernel.function.body)).sum();
        let fits = (BATCH_BUDGET / (code * segment.run as usize).max(1)) as u32;
        let batch =
            if self.spec.target.optimise { 1 << fits.clamp(1, MOST_UNROLLED).ilog2() } else { 1 };

        let take = |generator: &mut Self, first: Value, runs: u32| {
            let elements = (0..runs)
                .flat_map(|nth| generator.elements(segment, first, nth))
                .collect::<Vec<_>>();
            let is_first = generator.builder.eq(first, 0u32);
            generator.either(is_first, |generator, is_first| match is_first {
                true => total
                    .iter()
                    .zip(&elements[0])
                    .for_each(|(&var, &value)| generator.builder.set(var, value)),
                false => generator.add_to(generator.last(), &total, elements[0].clone()),
            });
            elements[1..]
                .iter()
                .for_each(|element| generator.add_to(generator.last(), &total, element.clone()));
        };
        let (zero, batches) = (self.builder.constant(0u32), self.builder.div(segment.runs, batch));
        self.count("batch", zero, batches, |generator, nth| {
            let first = generator.builder.mul(nth, batch);
            take(generator, first, batch);
        });
        if batch > 1 {
            let done = self.builder.mul(batches, batch);
            self.count("rest", done, segment.runs, |generator, nth| take(generator, nth, 1));
        }
        total
    }

    /// The reduction's inputs in run `first + nth`, after any kernels fused into it have made them.
    fn elements(&mut self, segment: Segment, first: Value, nth: u32) -> Vec<Vec<Value>> {
        let (mut lead, number) = (segment.start, self.builder.add(first, nth));
        lead[segment.axis] = self.mul_add(number, segment.step, lead[segment.axis]);
        let points: Vec<_> = (0..segment.run)
            .map(|member| {
                let mut position = lead;
                position[0] = self.builder.add(lead[0], member);
                // No operand of a fold is flat but its result, so the index goes unused.
                let quad = (segment.run == 4).then_some((lead, number, member));
                Point { tile: [member as u8, 0, 0, 0], quad, ..self.point(position, number) }
            })
            .collect();
        let (last, input) = (self.last(), self.reducer_param(self.last(), Kind::Input));
        let outcomes = self.run_nodes(last, &points, &mut |_, _, _| {});
        if !self.spec.is_fragment() {
            self.store_outputs(&points, &outcomes);
        }
        points
            .iter()
            .zip(&outcomes)
            .map(|(point, earlier)| self.params(last, point, earlier).swap_remove(input.index()))
            .collect()
    }

    pub(super) fn add_to(&mut self, node: usize, total: &[Var], later: Vec<Value>) {
        let earlier = total.iter().map(|&var| self.builder.get(var)).collect();
        let both = self.combine(node, earlier, later);
        total.iter().zip(both).for_each(|(&var, value)| self.builder.set(var, value));
    }

    /// What the reduce function of a node makes of two elements.
    pub(super) fn combine(
        &mut self,
        node: usize,
        earlier: Vec<Value>,
        later: Vec<Value>,
    ) -> Vec<Value> {
        let (accumulator, mut params) =
            (self.reducer_param(node, Kind::Accumulator), self.constants(node));
        params[accumulator.index()] = earlier;
        params[self.reducer_param(node, Kind::Input).index()] = later;
        let nowhere = self.origin();
        let point = self.point(nowhere, nowhere[0]);
        let outcome =
            self.inline(node, &[point], vec![params.into()], &mut |_, _, _| {}).swap_remove(0);
        let leaves = &self.kernels[node][accumulator].layout.leaves;
        leaves
            .iter()
            .zip(&outcome.outputs[accumulator.index()])
            .map(|(leaf, &value)| self.builder.narrow(leaf.format, value))
            .collect()
    }

    fn store_result(&mut self, point: &Point, total: &[Value]) {
        let (last, accumulator) = (self.last(), self.reducer_param(self.last(), Kind::Accumulator));
        if let Arg::Operand(operand) = self.spec.nodes[last].args[accumulator.index()] {
            let place = self.place_of(operand, point);
            self.store_elements(operand, place, &self.kernels[last][accumulator].layout, &[total]);
        }
    }

    pub(super) fn reducer_param(&self, node: usize, kind: Kind) -> ParamId {
        self.kernels[node].find(kind).expect("a reduce function has an input and an accumulator")
    }

    /// The node that the others were fused into.
    pub(in crate::shader) fn last(&self) -> usize {
        self.kernels.len() - 1
    }
}
