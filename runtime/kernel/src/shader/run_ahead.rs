//! Speeds up counted loops that read memory.
//!
//! Such a loop gets a second one in front of it, which takes several turns at a time for as long as
//! every index that follows the counter stays inside its array, and so needs no clamps on those.
//! Where the counter walks along an aligned row, four turns share one wide load. The original loop
//! finishes what is left.

use super::spec::{Source, Spec};
use crate::analysis::Indices;
use crate::ir::device::{Read, View};
use crate::ir::{Build, Builder, Copier, Counter, Definitions, Expr, Function, Op, Stmt, Turns};
use crate::ir::{Ty, Value, count, defined_in, size, walk};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_TURNS: usize = 16;
/// Statements that the turns taken at once may have.
const BUDGET: usize = 2_400;

pub(super) fn counted_loops(function: &Function, spec: &Spec) -> Function {
    let (definitions, indices) = (function.definitions(), Indices::of(function));
    function.rewrite(|builder, mut stmt| {
        if let Stmt::Loop(Turns::Counted(counter), body) = &mut stmt
            && let Some(turns) = turns_at_once(body).filter(|_| builder.ty(counter.from) == Ty::I32)
        {
            let (definitions, indices, inside) = (&definitions, &indices, defined_in(body));
            let original =
                Loop { spec, function, definitions, indices, counter: *counter, body, inside };
            counter.from = original.run_ahead(builder, turns);
        }
        builder.push(stmt);
    })
}

/// A power of two, if the loop is of the kind that gains.
fn turns_at_once(body: &[Stmt]) -> Option<u32> {
    let is_read =
        |it: &Stmt| matches!(it, Stmt::Let(_, Expr::Device(Read::Load(..) | Read::Texel(..))));
    let is_obstacle = |it: &Stmt| matches!(it, Stmt::Loop(..) | Stmt::Sync | Stmt::Break);
    let turns = (BUDGET / size(body).max(1)).min(MOST_TURNS);
    (turns >= 2 && count(body, is_read) > 0 && count(body, is_obstacle) == 0)
        .then(|| 1 << turns.ilog2())
}

struct Loop<'a> {
    spec: &'a Spec,
    function: &'a Function,
    definitions: &'a Definitions<'a>,
    indices: &'a Indices<'a>,
    counter: Counter,
    body: &'a [Stmt],
    /// The values that the body defines.
    inside: FxHashSet<Value>,
}

impl Loop<'_> {
    /// Writes the loop that goes in front, and gives the counter's value after it.
    fn run_ahead(&self, builder: &mut Builder, turns: u32) -> Value {
        let (room, unclamped) = self.room(builder);
        let start = self.definitions.literal(self.counter.from);
        let is_aligned = turns >= 4 && start.is_some_and(|start| start.word().is_multiple_of(4));
        let quads = if is_aligned { self.row_loads(&unclamped) } else { FxHashMap::default() };
        let (mut copy, rounds) = (Turn { unclamped, quads, lane: 0 }, builder.div(room, turns));
        let after = |builder: &mut Builder, rounds: Value| {
            let taken = builder.mul(rounds, turns);
            let taken = builder.bitcast(taken, Ty::I32);
            builder.add(self.counter.from, taken)
        };
        builder.count("round", 0u32, rounds, |builder, round| {
            let first = after(builder, round);
            for nth in 0..turns {
                copy.lane = (nth % 4) as u8;
                let now = builder.add(first, nth as i32);
                Copier::within(self.function).statements(
                    builder,
                    self.body,
                    &mut |builder, old, expr| {
                        if self.is_counter(old) {
                            Some(now)
                        } else {
                            copy.substitute(builder, old, expr)
                        }
                    },
                );
            }
        });
        after(builder, rounds)
    }

    fn is_counter(&self, value: Value) -> bool {
        self.definitions.get(value) == Some(&Expr::Get(self.counter.var))
    }

    /// The `U32` number of turns for which some clamps do nothing, and those clamps.
    fn room(&self, builder: &mut Builder) -> (Value, FxHashSet<Value>) {
        let mut room = distance(builder, self.counter.from, self.counter.to);
        let mut unclamped = FxHashSet::default();
        walk(self.body, &mut |stmt| {
            if let Stmt::Let(value, _) = *stmt
                && let Some((Op::ClampIndex, &[index, last])) = self.definitions.op(value)
                && !self.inside.contains(&last)
                && let Some(first) = self.at_start(builder, index)
            {
                let turns = turns_inside(builder, first, last);
                room = builder.min(room, turns);
                unclamped.insert(value);
            }
        });
        (room, unclamped)
    }

    /// An index's value on the first turn, if it is the counter plus things that do not change.
    fn at_start(&self, builder: &mut Builder, index: Value) -> Option<Value> {
        let sum = self.indices.affine(index);
        let (moving, fixed): (Vec<_>, Vec<_>) =
            sum.terms.iter().copied().partition(|(value, _)| self.inside.contains(value));
        matches!(moving[..], [(value, 1)] if self.is_counter(value)).then(|| {
            let start = builder.add(self.counter.from, sum.constant);
            fixed.into_iter().fold(start, |total, (value, factor)| {
                let term = builder.mul(value, factor);
                builder.add(total, term)
            })
        })
    }

    /// The loads that every turn makes of the counter's place in an aligned row.
    fn row_loads(&self, unclamped: &FxHashSet<Value>) -> FxHashMap<Value, Value> {
        let loads = self.body.iter().filter_map(|stmt| match stmt {
            Stmt::Let(value, Expr::Device(read @ Read::Load(view, address)))
                if read.is_stable()
                    && self.is_aligned(view)
                    && self.follows_row(*address, unclamped) =>
            {
                Some((*value, *value))
            }
            _ => None,
        });
        loads.collect()
    }

    /// Whether an address is the counter's column, plus strides and perhaps an offset.
    fn follows_row(&self, address: Value, unclamped: &FxHashSet<Value>) -> bool {
        match self.definitions.op(address) {
            Some((Op::Add, &[a, b])) if self.inside.contains(&a) != self.inside.contains(&b) => {
                self.follows_row(if self.inside.contains(&a) { a } else { b }, unclamped)
            }
            Some((Op::Bitcast(Ty::U32), &[clamp])) if unclamped.contains(&clamp) => {
                self.definitions.op(clamp).is_some_and(|(_, operands)| self.is_counter(operands[0]))
            }
            _ => false,
        }
    }

    fn is_aligned(&self, view: &View) -> bool {
        let source = Source::Buffer(view.buffer as u16);
        let mut operands = self.spec.operands.iter().filter(|operand| operand.source == source);
        view.width == 1 && operands.all(|operand| operand.is_aligned)
    }
}

/// `to - from` as a `U32`, or 0 if that is negative.
pub(super) fn distance(builder: &mut Builder, from: Value, to: Value) -> Value {
    let to = builder.max(from, to);
    let difference = builder.sub(to, from);
    builder.bitcast(difference, Ty::U32)
}

/// For how many turns an index that starts at `first` is within `0..=last`.
fn turns_inside(builder: &mut Builder, first: Value, last: Value) -> Value {
    let (is_after_start, is_before_end) = (builder.le(0, first), builder.le(first, last));
    let (is_inside, steps) =
        (builder.and(is_after_start, is_before_end), distance(builder, first, last));
    let turns = builder.add(steps, 1u32);
    builder.select(is_inside, turns, 0u32)
}

/// One copy of a loop's body.
struct Turn {
    /// The clamps that it does without.
    unclamped: FxHashSet<Value>,
    /// The loads that it takes from a wide one, each with the latest such.
    quads: FxHashMap<Value, Value>,
    /// Which of four turns it is.
    lane: u8,
}

impl Turn {
    fn substitute(&mut self, builder: &mut Builder, old: Value, expr: &Expr) -> Option<Value> {
        match (expr, self.quads.get_mut(&old)) {
            (Expr::Op(_, operands), _) if self.unclamped.contains(&old) => Some(operands[0]),
            (&Expr::Device(Read::Load(view, address)), Some(quad)) => {
                if self.lane == 0 {
                    let wide = Read::Load(View { width: 4, ..view }, builder.shr(address, 2u32));
                    *quad = builder.define(view.ty, Expr::Device(wide));
                }
                Some(builder.define(view.ty, Expr::Device(Read::Lane(*quad, self.lane))))
            }
            _ => None,
        }
    }
}
