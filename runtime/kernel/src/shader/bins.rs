//! Sums that a workgroup collects in shared memory, and then adds to a scatter array.

use super::generator::Generator;
use super::spec::Arg;
use super::{THREADS, Uniform};
use crate::ir::device::{Atomic, Builtin, Words, Write};
use crate::ir::{Array, Build, Const, Format, Kind, Layout, Op, ParamId, Space, Stmt, Ty};
use crate::ir::{Update, Value};

/// Shared memory adds floats only by compare-and-swap, which is slow where invocations collide.
/// So each bin has up to this many copies side by side, and neighbours use different ones.
const MOST_COPIES: u32 = 64;

/// A scatter array of the last kernel. Its elements have no gaps between them.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub operand: u16,
    layout: &'a Layout,
    axes: u8,
}

/// A workgroup's own sums: for each element of the target, for each leaf, some copies.
#[derive(Clone, Copy)]
pub(super) struct Bins<'a> {
    pub target: Target<'a>,
    array: Array,
    /// The elements of the target.
    len: Value,
    copies: Value,
    /// The copy that this invocation adds to.
    own_copy: Value,
}

/// What changes no value when it is added. For floats that is -0, since -0 + 0 is 0.
fn identity(format: Format) -> Const {
    Const::of(format.ty(), -0.0)
}

impl<'a> Generator<'a> {
    pub fn target(&self, param: ParamId) -> Target<'a> {
        let declared = &self.kernels[self.last()][param];
        match (self.spec.nodes[self.last()].args[param.index()], declared.kind) {
            (Arg::Operand(operand), Kind::Scatter(axes)) => {
                Target { operand, layout: &declared.layout, axes }
            }
            other => unreachable!("the target of a scatter is {other:?}"),
        }
    }

    /// The `U32` extent of a target along an axis.
    fn target_extent(&mut self, target: Target, axis: u8) -> Value {
        let last = self.uniform_of(Ty::I32, Uniform::Last(target.operand, axis));
        let last = self.builder.bitcast(last, Ty::U32);
        self.builder.add(last, 1u32)
    }

    /// The row-major number of the element that an index names, and whether the target has it.
    pub fn address_in(&mut self, target: Target, index: &[Value]) -> (Value, Value) {
        let (mut address, mut is_inside) =
            (self.builder.constant(0u32), self.builder.constant(true));
        for (axis, &lane) in index.iter().enumerate().rev() {
            let (position, extent) =
                (self.position_from(lane), self.target_extent(target, axis as u8));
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

    pub fn add_to_target(&mut self, target: Target, address: Value, leaf: usize, amount: Value) {
        let (place, amount) = (self.place_at_index(target.operand, address), self.addend(amount));
        let part = (leaf as u32).into();
        self.update_part(place, target.layout, part, |words, index| addition(words, index, amount));
    }

    pub fn add_to_bin(&mut self, bins: Bins, address: Value, leaf: usize, amount: Value) {
        let (index, amount) = (self.bin(bins, address, leaf, bins.own_copy), self.addend(amount));
        self.builder.push(addition(Words::Shared(bins.array), index, amount));
    }

    /// A driver must not fuse the sum with a product that made the amount.
    fn addend(&mut self, amount: Value) -> Value {
        let is_float = self.builder.ty(amount).is_float();
        if is_float { self.builder.op(Op::Opaque, &[amount]) } else { amount }
    }

    /// Empty bins in so many words. A barrier must come before they are used.
    pub fn empty_bins(&mut self, target: Target<'a>, words: u32) -> Bins<'a> {
        let (one, leaves) = (self.builder.constant(1u32), &target.layout.leaves);
        let len = (0..target.axes).fold(one, |len, axis| {
            let extent = self.target_extent(target, axis);
            self.builder.mul(len, extent)
        });
        let has_floats = leaves.iter().any(|leaf| leaf.format == Format::F32);
        let room = self.builder.div(words / leaves.len() as u32, len);
        let copies = if has_floats { self.builder.min(room, MOST_COPIES) } else { one };
        let (thread, array) = (
            self.builtin(Builtin::Thread),
            self.builder.array("bins", Ty::U32, words, Space::Shared),
        );
        let bins = Bins { target, array, len, copies, own_copy: self.builder.rem(thread, copies) };
        self.each_bin(bins, |generator, address, leaf| generator.clear_bin(bins, address, leaf));
        bins
    }

    /// Adds the bins to their target. A barrier must come before.
    pub fn flush_bins(&mut self, bins: Bins) {
        self.each_bin(bins, |generator, address, leaf| generator.flush_bin(bins, address, leaf));
    }

    /// The `U32` index of one copy of a bin.
    fn bin(&mut self, bins: Bins, address: Value, leaf: usize, copy: Value) -> Value {
        let first = self.builder.mul(address, bins.target.layout.leaves.len() as u32);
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
                (0..bins.target.layout.leaves.len())
                    .for_each(|leaf| visit(generator, address, leaf))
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
        let empty = self.builder.constant(identity(bins.target.layout.leaves[leaf].format).word());
        self.each_copy(bins, address, leaf, |generator, index| {
            generator.builder.push(Stmt::SetItem(bins.array, index, empty))
        });
    }

    fn flush_bin(&mut self, bins: Bins, address: Value, leaf: usize) {
        let sum = self.sum_of_copies(bins, address, leaf);
        let bits = self.builder.bitcast(sum, Ty::U32);
        let is_empty =
            self.builder.eq(bits, identity(bins.target.layout.leaves[leaf].format).word());
        let is_hit = self.builder.not(is_empty);
        self.when(is_hit, |generator| generator.add_to_target(bins.target, address, leaf, sum));
    }

    fn sum_of_copies(&mut self, bins: Bins, address: Value, leaf: usize) -> Value {
        let format = bins.target.layout.leaves[leaf].format;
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

fn addition(words: Words, index: Value, operand: Value) -> Stmt {
    let update = Update::Combine(Op::Add);
    Stmt::Device(Write::Atomic(Atomic { update, words, index, operand, result: None }))
}
