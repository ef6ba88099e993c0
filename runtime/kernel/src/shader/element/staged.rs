//! Writes, in front of a loop, another that takes its turns in rounds through workgroup memory.
//! The original loop finishes what is left.

use super::Inliner;
use crate::analysis::{LoopLoad, UniformLoop, Varies};
use crate::ir::device::{Builtin, Read, Write};
use crate::ir::{Array, Build, Builder, Counter, Expr, Space, Stmt, Ty, Value, Var, each_assigned};
use crate::shader::entry::Tile;
use crate::shader::{Side, Staging};

/// Statements that the turns which are written out may have, for all points together.
const UNROLL_BUDGET: usize = 12_000;
const MOST_UNROLLED: u32 = 16;

/// A load, and its place in workgroup memory.
struct Staged<'l> {
    load: &'l LoopLoad,
    /// The number of its side, and that side.
    nth: usize,
    side: Side,
    memory: Array,
    /// What this invocation loads for each round.
    parcels: Vec<Parcel>,
}

/// One item of workgroup memory on its way there.
struct Parcel {
    /// Its turn within the round, and its number among those of that turn.
    turn: Value,
    item: Value,
    /// False where a round has fewer items than the workgroup has invocations.
    is_needed: Option<Value>,
    lanes: Vec<Var>,
}

struct Rounds<'r, 'i, 'a> {
    inliner: &'r mut Inliner<'i, 'a>,
    staging: &'r Staging,
    tile: Tile,
    original: &'r UniformLoop,
    body: &'r [Stmt],
    staged: &'r [Staged<'r>],
}

impl Build for Rounds<'_, '_, '_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.inliner.generator.builder
    }
}

impl Inliner<'_, '_> {
    /// Writes the rounds of a loop, and gives the counter's value after them.
    pub(super) fn stage(
        &mut self,
        staging: &Staging,
        original: &UniformLoop,
        body: &[Stmt],
    ) -> Value {
        let (_, tile) = self.generator.tile(staging);
        let staged: Vec<_> =
            original.loads.iter().filter_map(|it| self.staged(staging, it)).collect();
        let Counter { from, to, .. } = original.counter;
        let [from, to] = [from, to].map(|value| self.members[0].values[value.index()]);
        let mut rounds = Rounds { inliner: self, staging, tile, original, body, staged: &staged };
        let after = rounds.write(from, to);
        rounds
            .workers_only()
            .map_or(after, |is_worker| rounds.builder().select(is_worker, after, to))
    }

    fn staged<'l>(&mut self, staging: &Staging, load: &'l LoopLoad) -> Option<Staged<'l>> {
        let ((nth, side), ty) = (staging.side_of(load)?, self.kernel.function[load.value].ty);
        let memory =
            self.generator.builder.array("staged", ty, staging.scalars(load), Space::Shared);
        let count = (side.items() * staging.turns).div_ceil(staging.invocations);
        let parcels = (0..count).map(|parcel| self.parcel(staging, load, side, parcel)).collect();
        Some(Staged { load, nth, side, memory, parcels })
    }

    /// Neighbouring invocations take what is side by side in memory. All the counts are powers of two.
    fn parcel(&mut self, staging: &Staging, load: &LoopLoad, side: Side, nth: u32) -> Parcel {
        let (thread, all) = (self.generator.builtin(Builtin::Thread), side.items() * staging.turns);
        let (builder, first) = (&mut self.generator.builder, nth * staging.invocations);
        let width = if load.follows_row { staging.turns } else { side.items() };
        let (across, down) = (builder.rem(thread, width), builder.div(thread, width));
        let (across, down) = (builder.add(across, first % width), builder.add(down, first / width));
        let (turn, item) = if load.follows_row { (across, down) } else { (down, across) };
        let is_needed = (all < staging.invocations).then(|| builder.lt(thread, all));
        let ty = self.kernel.function[load.value].ty;
        Parcel {
            turn,
            item,
            is_needed,
            lanes: (0..side.lanes()).map(|_| builder.var("ahead", ty)).collect(),
        }
    }
}

impl Rounds<'_, '_, '_> {
    fn write(&mut self, from: Value, to: Value) -> Value {
        let Staging { turns, prefetches, alternates, .. } = *self.staging;
        let distance = crate::shader::run_ahead::distance(self.builder(), from, to);
        let rounds = self.builder().div(distance, turns);
        prefetches.then(|| self.load(from));
        // An earlier run of this loop may still be reading.
        alternates.then(|| self.builder().push(Stmt::Sync));
        self.count("round", 0u32, rounds, |this, round| this.round(from, round));
        self.counter_after(from, rounds, turns)
    }

    fn counter_after(&mut self, from: Value, count: Value, turns_each: u32) -> Value {
        let builder = self.builder();
        let taken = builder.mul(count, turns_each);
        let taken = builder.bitcast(taken, Ty::I32);
        builder.add(from, taken)
    }

    fn round(&mut self, from: Value, round: Value) {
        let Staging { turns, prefetches, alternates, .. } = *self.staging;
        let first = self.counter_after(from, round, turns);
        let buffer = self.builder().and(round, u32::from(alternates));
        let first_row = self.builder().mul(buffer, turns);
        (!prefetches).then(|| self.load(first));
        (!alternates).then(|| self.builder().push(Stmt::Sync));
        self.deliver(first_row);
        self.builder().push(Stmt::Sync);
        if prefetches {
            let next = self.builder().add(first, turns as i32);
            self.load(next);
        }
        let is_worker = self.workers_only();
        self.when_some(is_worker, |this| this.compute(first, first_row));
    }

    /// The condition for taking the turns, if helpers may skip them. They may not if the loop
    /// changes something that is the same for all, since later barriers could depend on it.
    fn workers_only(&mut self) -> Option<Value> {
        let mut is_private = self.staging.workers() < self.staging.invocations;
        each_assigned(self.body, |var| {
            is_private &= self.inliner.variance().var(var) != Varies::NOT
        });
        is_private.then_some(self.tile.is_worker)
    }

    /// Loads the parcels of the round that starts at some value of the counter.
    fn load(&mut self, first: Value) {
        for (staged, parcel) in self.parcels() {
            self.when_some(parcel.is_needed, |this| {
                let turn = this.builder().bitcast(parcel.turn, Ty::I32);
                let counter = this.builder().add(first, turn);
                for (lane, &var) in (0..).zip(&parcel.lanes) {
                    let within = this.builder().add(parcel.item, lane * staged.side.items());
                    let value = this.load_for(staged, within, counter);
                    this.builder().set(var, value);
                }
            });
        }
    }

    /// A load as some other element of the tile makes it, on some other turn.
    fn load_for(&mut self, staged: &Staged, within: Value, counter: Value) -> Value {
        let (tile, inliner) = (self.tile, &mut *self.inliner);
        let mut place = [inliner.generator.builder.constant(0u32); 2];
        place[staged.nth] = within;
        let point = inliner.generator.point_in_tile(&tile, self.staging.sides, place);
        inliner.recompute(&staged.load.steps, point, Some((self.original.counter.var, counter)))
    }

    fn deliver(&mut self, first_row: Value) {
        for (staged, parcel) in self.parcels() {
            self.when_some(parcel.is_needed, |this| {
                let row = this.builder().add(first_row, parcel.turn);
                let (index, builder) = (this.index(staged, row, parcel.item), this.builder());
                let lanes: Vec<_> = parcel.lanes.iter().map(|&var| builder.get(var)).collect();
                builder.push(match lanes[..] {
                    [a, b, c, d] => Stmt::Device(Write::Quad(staged.memory, index, [a, b, c, d])),
                    _ => Stmt::SetItem(staged.memory, index, lanes[0]),
                });
            });
        }
    }

    fn index(&mut self, staged: &Staged, row: Value, item: Value) -> Value {
        let builder = self.builder();
        let start = builder.mul(row, staged.side.pitch(staged.load));
        let index = builder.add(start, item);
        builder.bitcast(index, Ty::I32)
    }

    fn compute(&mut self, first: Value, first_row: Value) {
        let fitting = UNROLL_BUDGET / (self.original.statements * self.inliner.members.len());
        let unrolled = (1 << fitting.max(1).ilog2()).min(self.staging.turns).min(MOST_UNROLLED);
        let take = |this: &mut Self, batch: Value| {
            let start = this.builder().mul(batch, unrolled);
            for nth in 0..unrolled {
                let turn = this.builder().add(start, nth);
                let (counter, row) =
                    (this.counter_after(first, turn, 1), this.builder().add(first_row, turn));
                this.turn(counter, row);
            }
        };
        let zero = self.builder().constant(0u32);
        match self.staging.turns / unrolled {
            1 => take(self, zero),
            batches => self.count("batch", zero, batches, take),
        }
    }

    fn turn(&mut self, counter: Value, row: Value) {
        let columns = self.staging.sides[0].points;
        for staged in self.staged {
            let values = self.read(staged, row);
            for (nth, member) in (0..).zip(&mut self.inliner.members) {
                let point = [nth % columns, nth / columns][staged.nth] % staged.side.points;
                member.reads.insert(staged.load.value, values[point as usize]);
            }
        }
        self.inliner.take_turn(self.body, self.original.counter.var, counter);
    }

    /// What a load gives at each of this invocation's points along its side.
    fn read(&mut self, staged: &Staged, row: Value) -> Vec<Value> {
        let (side, ty) = (staged.side, self.builder().function()[staged.memory].ty);
        let own = if side == Side::NONE {
            self.builder().constant(0u32)
        } else {
            self.tile.invocation[staged.nth]
        };
        let item = |nth| {
            let item = self.builder().add(own, nth * side.invocations);
            let (index, builder) = (self.index(staged, row, item), self.builder());
            match side.lanes() {
                1 => builder.item(staged.memory, index),
                _ => builder.define(ty, Expr::Device(Read::Quad(staged.memory, index))),
            }
        };
        let items: Vec<_> = (0..side.points / side.lanes()).map(item).collect();
        if side.lanes() == 1 {
            return items;
        }
        let lanes = (0..4).flat_map(|lane| items.iter().map(move |&quad| Read::Lane(quad, lane)));
        lanes.map(|lane| self.builder().define(ty, Expr::Device(lane))).collect()
    }
}

impl<'r> Rounds<'r, '_, '_> {
    fn parcels(&self) -> impl Iterator<Item = (&'r Staged<'r>, &'r Parcel)> + use<'r> {
        self.staged
            .iter()
            .flat_map(|staged| staged.parcels.iter().map(move |parcel| (staged, parcel)))
    }
}
