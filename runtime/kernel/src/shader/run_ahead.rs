//! Speeds up counted loops that read memory.
//!
//! Such a loop gets a second one in front of it, which takes several turns at a time for as long as
//! every index that follows the counter stays inside its array, and so needs no clamps on those.
//! Where the counter walks along an aligned row, four turns share one wide load. If the body is
//! short, half as many turns follow at once where there is room, then a quarter, and so on. The
//! original loop finishes what is left.

use super::spec::{Source, Spec};
use crate::analysis::Indices;
use crate::ir::device::{Read, View};
use crate::ir::{Block, Ty, Value, count, defined_in, size, walk};
use crate::ir::{Build, Builder, Copier, Counter, Definitions, Expr, Function, Op, Stmt, Turns};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_TURNS: usize = 16;
/// Statements that the turns taken at once may have.
const BUDGET: usize = 2_400;
/// The turns that share a wide load, and that start their loads together.
const QUAD: u32 = 4;

type Values = FxHashSet<Value>;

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
    let is_obstacle = |it: &Stmt| matches!(it, Stmt::Loop(..) | Stmt::Sync | Stmt::Break);
    let turns = (BUDGET / size(body).max(1)).min(MOST_TURNS);
    (turns >= 2 && count(body, is_read) > 0 && count(body, is_obstacle) == 0)
        .then(|| 1 << turns.ilog2())
}

fn is_read(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Let(_, Expr::Device(Read::Load(..) | Read::Texel(..))))
}

struct Loop<'a> {
    spec: &'a Spec,
    function: &'a Function,
    definitions: &'a Definitions<'a>,
    indices: &'a Indices<'a>,
    counter: Counter,
    body: &'a [Stmt],
    /// The values that the body defines.
    inside: Values,
}

impl Loop<'_> {
    /// Writes what goes in front of the loop, and gives the counter's value after it.
    fn run_ahead(&self, builder: &mut Builder, turns: u32) -> Value {
        let (room, unclamped) = self.room(builder);
        let has_code_to_spare = 2 * turns as usize * size(self.body) <= BUDGET;
        let fewest = if has_code_to_spare { 2 } else { turns };
        let mut taken = builder.constant(0u32);
        for at_once in (fewest.ilog2()..=turns.ilog2()).rev().map(|power| 1u32 << power) {
            // A loop of at most one round is no branch, or its indices would be hoisted into registers.
            let all = builder.div(room, at_once);
            let rounds = if at_once == turns { all } else { builder.and(all, 1u32) };
            builder.count("round", 0u32, rounds, |builder, round| {
                let more = builder.mul(round, at_once);
                let taken = builder.add(more, taken);
                self.take_turns(builder, taken, at_once, &unclamped);
            });
            taken = builder.mul(all, at_once);
        }
        self.counter_after(builder, taken)
    }

    /// The counter's value after a `U32` number of turns.
    fn counter_after(&self, builder: &mut Builder, taken: Value) -> Value {
        let taken = builder.bitcast(taken, Ty::I32);
        builder.add(self.counter.from, taken)
    }

    /// Writes some turns one after another. The number already `taken` is a multiple of theirs.
    fn take_turns(&self, builder: &mut Builder, taken: Value, turns: u32, unclamped: &Values) {
        let start = self.definitions.literal(self.counter.from);
        let is_aligned = turns >= QUAD && start.is_some_and(|it| it.word().is_multiple_of(QUAD));
        let quads = if is_aligned { self.row_loads(unclamped) } else { FxHashMap::default() };
        let (mut turn, first) = (Turn { unclamped, quads }, self.counter_after(builder, taken));
        let parts = self.loads_first();
        for lead in (0..turns).step_by(QUAD as usize) {
            let mut copiers: Vec<_> = (0..QUAD).map(|_| Copier::within(self.function)).collect();
            for part in parts.iter().filter(|part| !part.is_empty()) {
                for (nth, copier) in (lead..turns).zip(&mut copiers) {
                    let now = builder.add(first, nth as i32);
                    copier.statements(builder, part, &mut |builder, old, expr| {
                        let counter = self.is_counter(old).then_some(now);
                        counter.or_else(|| turn.substitute(builder, old, expr, nth % QUAD))
                    });
                }
            }
        }
    }

    /// The body in two parts, of which several turns may take the first before any takes the
    /// second. No driver moves a load up past a branch, so each turn would wait for its own.
    fn loads_first(&self) -> [Block; 2] {
        let has_branch = self.body.iter().any(|stmt| matches!(stmt, Stmt::If(..)));
        let end = self.body.iter().rposition(is_read).filter(|_| has_branch).map_or(0, |at| at + 1);
        let mut waiting = self.inside.clone();
        let (early, mut late): (Block, Block) =
            self.body[..end].iter().cloned().partition(|stmt| {
                matches!(stmt, Stmt::Let(value, expr)
                if self.is_independent(expr, &waiting) && waiting.remove(value))
            });
        late.extend_from_slice(&self.body[end..]);
        [early, late]
    }

    /// Whether an expression needs nothing of earlier turns, and none of the values that wait.
    fn is_independent(&self, expr: &Expr, waiting: &Values) -> bool {
        let mut is_independent = match expr {
            Expr::Const(_) | Expr::Op(..) => true,
            Expr::Get(var) => *var == self.counter.var,
            Expr::Device(read) => read.is_stable(),
            _ => false,
        };
        expr.each_operand(|operand| is_independent &= !waiting.contains(&operand));
        is_independent
    }

    fn is_counter(&self, value: Value) -> bool {
        self.definitions.get(value) == Some(&Expr::Get(self.counter.var))
    }

    /// The `U32` number of turns for which some clamps do nothing, and those clamps.
    fn room(&self, builder: &mut Builder) -> (Value, Values) {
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
    fn row_loads(&self, unclamped: &Values) -> FxHashMap<Value, Value> {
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
    fn follows_row(&self, address: Value, unclamped: &Values) -> bool {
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

/// How a copy of a loop's body differs from it.
struct Turn<'a> {
    /// The clamps that it does without.
    unclamped: &'a Values,
    /// The loads that it takes from a wide one, each with the latest such.
    quads: FxHashMap<Value, Value>,
}

impl Turn<'_> {
    /// `lane` says which of four turns it is.
    fn substitute(
        &mut self,
        builder: &mut Builder,
        old: Value,
        expr: &Expr,
        lane: u32,
    ) -> Option<Value> {
        match (expr, self.quads.get_mut(&old)) {
            (Expr::Op(_, operands), _) if self.unclamped.contains(&old) => Some(operands[0]),
            (&Expr::Device(Read::Load(view, address)), Some(quad)) => {
                if lane == 0 {
                    let wide = Read::Load(View { width: 4, ..view }, builder.shr(address, 2u32));
                    *quad = builder.define(view.ty, Expr::Device(wide));
                }
                Some(builder.define(view.ty, Expr::Device(Read::Lane(*quad, lane as u8))))
            }
            _ => None,
        }
    }
}
