//! A scatter that adds atomically: straight to its target, or through bins that a workgroup shares.

use crate::ir::device::{Access, Atomic, Builtin, View, Words, Write};
use crate::ir::{Array, Build, Const, Format, Layout, Op, Space, Stmt, Ty, Update, Value};
use crate::shader::generator::{Generator, Point};
use crate::shader::memory::Place;
use crate::shader::spec::Arg;
use crate::shader::{THREADS, Uniform};

/// The parameters of the last kernel.
const TARGET: usize = 0;
const INDEX: usize = 1;
const SOURCE: usize = 2;

/// Shared memory adds floats only by compare-and-swap, which is slow where invocations collide.
/// So each bin has up to this many copies side by side, and neighbours use different ones.
const MOST_COPIES: u32 = 64;

/// A workgroup's own sums: for each element of the target, for each leaf, some copies.
#[derive(Clone, Copy)]
struct Bins {
    array: Array,
    /// The elements of the target.
    len: Value,
    leaves: u32,
    copies: Value,
}

/// What changes no value when it is added. For floats that is -0, since -0 + 0 is 0.
fn identity(format: Format) -> Const {
    Const::of(format.ty(), -0.0)
}

impl<'a> Generator<'a> {
    pub(super) fn add_directly(&mut self, points: &[Point]) {
        self.each_addition(points, |generator, address, element| {
            for (leaf, &amount) in element.iter().enumerate() {
                generator.add_to_target(address, leaf, amount);
            }
        });
    }

    pub(super) fn add_through_bins(&mut self, run: u32, turns: u32, words: u32) {
        let bins = self.bins(words);
        self.each_bin(bins, |generator, address, leaf| generator.clear_bin(bins, address, leaf));
        self.builder.push(Stmt::Sync);
        self.count("turn", 0u32, turns, |generator, turn| {
            let (is_inside, points) = generator.points_of_turn(turn, turns, run);
            generator.when_some(is_inside, |generator| generator.add_to_bins(bins, &points));
        });
        self.builder.push(Stmt::Sync);
        self.each_bin(bins, |generator, address, leaf| generator.flush_bin(bins, address, leaf));
    }

    fn target(&self) -> u16 {
        match self.spec.nodes[self.last()].args[TARGET] {
            Arg::Operand(operand) => operand,
            other => unreachable!("the target of a scatter is bound to {other:?}"),
        }
    }

    fn layout(&self, param: usize) -> &'a Layout {
        &self.kernels[self.last()].params[param].layout
    }

    /// The `U32` extent of the target along an axis.
    fn target_extent(&mut self, axis: usize) -> Value {
        let last = self.uniform_of(Ty::I32, Uniform::Last(self.target(), axis as u8));
        let last = self.builder.bitcast(last, Ty::U32);
        self.builder.add(last, 1u32)
    }

    /// Runs the fused kernels, and gives `add` the address and the element of each point that hits the target.
    fn each_addition(&mut self, points: &[Point], add: impl Fn(&mut Self, Value, &[Value])) {
        let outcomes = self.run_nodes(self.last(), points, &mut |_, _, _| {});
        self.store_outputs(points, &outcomes);
        let params = |(point, earlier): (_, &Vec<_>)| self.params(self.last(), point, earlier);
        // Every load comes before the first branch, so that the points share the wide ones.
        let params: Vec<_> = points.iter().zip(&outcomes).map(params).collect();
        for (point, params) in points.iter().zip(params) {
            let (address, is_inside) = self.address(&params[INDEX]);
            let is_wanted = point.is_real.map_or(is_inside, |it| self.builder.and(it, is_inside));
            self.when(is_wanted, |generator| add(generator, address, &params[SOURCE]));
        }
    }

    /// The row-major number of the element that an index names, and whether the target has it.
    fn address(&mut self, index: &[Value]) -> (Value, Value) {
        let (mut address, mut is_inside) =
            (self.builder.constant(0u32), self.builder.constant(true));
        for (axis, &lane) in index.iter().enumerate().rev() {
            let (position, extent) = (self.position_from(lane), self.target_extent(axis));
            let is_within = self.builder.lt(position, extent);
            address = self.mul_add(address, extent, position);
            is_inside = self.builder.and(is_inside, is_within);
        }
        (address, is_inside)
    }

    /// A lane of an index as a `U32`. A negative one becomes larger than any extent.
    fn position_from(&mut self, lane: Value) -> Value {
        let is_float = self.builder.ty(lane).is_float();
        let whole = if is_float { self.builder.op(Op::Index, &[lane]) } else { lane };
        self.builder.bitcast(whole, Ty::U32)
    }

    fn add_to_target(&mut self, address: Value, leaf: usize, amount: Value) {
        let Place::Buffer { buffer, index, .. } = self.place_at_index(self.target(), address)
        else {
            unreachable!("only buffers are scattered to")
        };
        let (view, layout) = (self.atomic_view(buffer), self.layout(TARGET));
        let add = |generator: &mut Self, view, index| {
            let first = generator.builder.mul(index, layout.size / 4);
            let word = generator.builder.add(first, layout.leaves[leaf].offset / 4);
            generator.add_atomically(Words::Buffer(view), word, amount);
        };
        match self.spec.buffers[usize::from(buffer)].pieces {
            1 => add(self, view, index),
            _ => self.in_piece(view, index, 1, add),
        }
    }

    /// A buffer is bound once, so it is one of floats only if it holds nothing else.
    fn atomic_view(&self, buffer: u16) -> View {
        let has_only_floats = self.layout(TARGET).common_format() == Some(Format::F32)
            && !self.spec.buffers[usize::from(buffer)].is_mixed;
        let is_native = has_only_floats && self.spec.target.arithmetic.adds_atomically;
        let ty = if is_native { Ty::F32 } else { Ty::U32 };
        View { buffer: buffer.into(), piece: 0, ty, width: 1, access: Access::Atomic }
    }

    fn add_atomically(&mut self, words: Words, index: Value, amount: Value) {
        // A driver must not fuse the sum with a product that made the amount.
        let is_float = self.builder.ty(amount).is_float();
        let operand = if is_float { self.builder.op(Op::Opaque, &[amount]) } else { amount };
        let atomic =
            Atomic { update: Update::Combine(Op::Add), words, index, operand, result: None };
        self.builder.push(Stmt::Device(Write::Atomic(atomic)));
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

    fn bins(&mut self, words: u32) -> Bins {
        let (one, leaves) = (self.builder.constant(1u32), &self.layout(TARGET).leaves);
        let len = (0..self.layout(INDEX).leaves.len()).fold(one, |len, axis| {
            let extent = self.target_extent(axis);
            self.builder.mul(len, extent)
        });
        let has_floats = leaves.iter().any(|leaf| leaf.format == Format::F32);
        let room = self.builder.div(words / leaves.len() as u32, len);
        let copies = if has_floats { self.builder.min(room, MOST_COPIES) } else { one };
        let array = self.builder.array("bins", Ty::U32, words, Space::Shared);
        Bins { array, len, leaves: leaves.len() as u32, copies }
    }

    /// The `U32` index of one copy of a bin.
    fn bin(&mut self, bins: Bins, address: Value, leaf: usize, copy: Value) -> Value {
        let first = self.builder.mul(address, bins.leaves);
        let number = self.builder.add(first, leaf as u32);
        self.mul_add(number, bins.copies, copy)
    }

    /// Shares the target's elements among the workgroup, and visits each leaf of each.
    fn each_bin(&mut self, bins: Bins, visit: impl Fn(&mut Self, Value, usize)) {
        let (thread, threads) = (self.builtin(Builtin::Thread), self.builder.constant(THREADS));
        let padded = self.builder.add(bins.len, THREADS - 1);
        let rounds = self.builder.div(padded, THREADS);
        self.count("round", 0u32, rounds, |generator, round| {
            let address = generator.mul_add(round, threads, thread);
            let is_inside = generator.builder.lt(address, bins.len);
            generator.when(is_inside, |generator| {
                (0..bins.leaves as usize).for_each(|leaf| visit(generator, address, leaf))
            });
        });
    }

    /// Visits the `I32` index of each copy of a bin. Neighbours start at different ones, and so in
    /// different banks of shared memory.
    fn each_copy(
        &mut self,
        bins: Bins,
        address: Value,
        leaf: usize,
        visit: impl FnOnce(&mut Self, Value),
    ) {
        self.count("copy", 0u32, bins.copies, |generator, nth| {
            let shifted = generator.builder.add(nth, address);
            let copy = generator.builder.rem(shifted, bins.copies);
            let index = generator.bin(bins, address, leaf, copy);
            let index = generator.builder.bitcast(index, Ty::I32);
            visit(generator, index);
        });
    }

    fn clear_bin(&mut self, bins: Bins, address: Value, leaf: usize) {
        let empty = self.builder.constant(identity(self.layout(TARGET).leaves[leaf].format).word());
        self.each_copy(bins, address, leaf, |generator, index| {
            generator.builder.push(Stmt::SetItem(bins.array, index, empty))
        });
    }

    fn add_to_bins(&mut self, bins: Bins, points: &[Point]) {
        let thread = self.builtin(Builtin::Thread);
        let copy = self.builder.rem(thread, bins.copies);
        self.each_addition(points, |generator, address, element| {
            for (leaf, &amount) in element.iter().enumerate() {
                let index = generator.bin(bins, address, leaf, copy);
                generator.add_atomically(Words::Shared(bins.array), index, amount);
            }
        });
    }

    fn flush_bin(&mut self, bins: Bins, address: Value, leaf: usize) {
        let sum = self.sum_of_copies(bins, address, leaf);
        let bits = self.builder.bitcast(sum, Ty::U32);
        let is_empty =
            self.builder.eq(bits, identity(self.layout(TARGET).leaves[leaf].format).word());
        let is_hit = self.builder.not(is_empty);
        self.when(is_hit, |generator| generator.add_to_target(address, leaf, sum));
    }

    fn sum_of_copies(&mut self, bins: Bins, address: Value, leaf: usize) -> Value {
        let format = self.layout(TARGET).leaves[leaf].format;
        let sum = self.builder.var_holding("sum", identity(format));
        self.each_copy(bins, address, leaf, |generator, index| {
            let builder = &mut generator.builder;
            let (earlier, bits) = (builder.get(sum), builder.item(bins.array, index));
            let later = builder.bitcast(bits, format.ty());
            let both = builder.add(earlier, later);
            builder.set(sum, both);
        });
        self.builder.get(sum)
    }
}
