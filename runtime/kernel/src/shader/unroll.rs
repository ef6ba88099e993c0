//! Speeds up counted loops that read memory.
//!
//! Such a loop gets a second one in front of it, which takes several turns at a time for as long as
//! every index that follows the counter stays inside its array, and so needs no clamps on those.
//! Where the counter walks along an aligned row, four turns share one wide load. The original loop
//! finishes what is left.

use super::spec::{Source, Spec};
use crate::analysis::{Counter, counters};
use crate::ir::device::{Read, View};
use crate::ir::{Block, Builder, Expr, Function, Op, Stmt, Ty, Value, size, walk};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_TURNS: usize = 16;
/// Statements that the turns taken at once may have.
const BUDGET: usize = 2_400;

struct Unroller<'a> {
    spec: &'a Spec,
    definitions: Vec<Option<&'a Expr>>,
    b: Builder,
}

pub(super) fn counted_loops(function: &Function, spec: &Spec) -> Function {
    let b = Builder::resume(Function { body: Block::new(), ..function.clone() });
    let mut unroller = Unroller { spec, definitions: function.definitions(), b };
    unroller.block(&function.body);
    unroller.b.finish()
}

impl Unroller<'_> {
    fn block(&mut self, block: &[Stmt]) {
        for (at, stmt) in block.iter().enumerate() {
            let mut nested = |block: &[Stmt]| {
                self.b.open();
                self.block(block);
                self.b.close()
            };
            let copy = match stmt {
                Stmt::If(condition, then, otherwise) => {
                    Stmt::If(*condition, nested(then), nested(otherwise))
                }
                Stmt::Loop(body) => Stmt::Loop(nested(body)),
                other => other.clone(),
            };
            if let Stmt::Loop(body) = stmt {
                self.run_ahead(body, &block[..at]);
            }
            self.b.push(copy);
        }
    }

    fn run_ahead(&mut self, body: &[Stmt], before: &[Stmt]) {
        let is_plain = |counter: &Counter| {
            let others_stay =
                body.iter().enumerate().all(|(at, stmt)| at == counter.test || !stmt.may_break());
            let is_first = body[..counter.test].iter().all(|stmt| matches!(stmt, Stmt::Let(..)));
            counter.is_whole_test
                && counter.step == 1.0
                && self.b.ty(counter.value) == Ty::I32
                && others_stay
                && is_first
        };
        let Some(counter) = counters(body, &self.definitions).into_iter().find(is_plain) else {
            return;
        };
        let (mut inside, mut reads, mut is_simple) = (FxHashSet::default(), false, true);
        walk(body, &mut |stmt| match stmt {
            Stmt::Let(value, expr) => {
                inside.insert(*value);
                reads |= matches!(expr, Expr::Device(Read::Load(..) | Read::Texel(..)));
            }
            Stmt::Loop(_) | Stmt::Sync => is_simple = false,
            _ => {}
        });
        let turns = (BUDGET / size(body)).min(MOST_TURNS);
        if !reads || !is_simple || turns < 2 {
            return;
        }
        let turns = 1u32 << turns.ilog2();

        let start = self.b.get(counter.var);
        let mut room = self.distance(start, counter.bound);
        let mut unclamped = FxHashSet::default();
        walk(body, &mut |stmt| {
            if let Stmt::Let(value, Expr::Op(Op::ClampIndex, operands)) = stmt
                && !inside.contains(&operands[1])
                && let Some(first) = self.at_start(operands[0], counter.value, start, &inside)
            {
                let (steps, is_inside) = (self.distance(first, operands[1]), self.b.le(0, first));
                let is_before_end = self.b.le(first, operands[1]);
                let (turns, is_inside) =
                    (self.b.add(steps, 1u32), self.b.and(is_inside, is_before_end));
                let turns = self.b.select(is_inside, turns, 0u32);
                room = self.b.min(room, turns);
                unclamped.insert(*value);
            }
        });
        let starts_aligned = counter
            .start(before, &self.definitions)
            .is_some_and(|start| start.word().is_multiple_of(4));
        let wide = if starts_aligned && turns >= 4 {
            self.row_loads(body, counter.value, &unclamped, &inside)
        } else {
            FxHashMap::default()
        };
        let mut turn = Turn { unclamped, wide, lane: 0, renamed: FxHashMap::default() };
        let (zero, rounds) = (self.b.constant(0u32), self.b.div(room, turns));
        let (round, at) = self.b.open_count("round", zero, rounds);
        for nth in 0..turns {
            turn.lane = (nth % 4) as u8;
            for part in [&body[..counter.test], &body[counter.test + 1..]] {
                self.copy(part, &mut turn);
            }
        }
        self.b.close_count(round, at);
    }

    /// The loads that every turn makes of the counter's place in an aligned row.
    fn row_loads(
        &self,
        body: &[Stmt],
        counter: Value,
        unclamped: &FxHashSet<Value>,
        inside: &FxHashSet<Value>,
    ) -> FxHashMap<Value, Value> {
        let operands = |value: Value, wanted: Op| match self.definitions[value.index()] {
            Some(Expr::Op(op, operands)) if *op == wanted => Some(&operands[..]),
            _ => None,
        };
        let is_column = |value: Value| {
            let clamp = operands(value, Op::Bitcast(Ty::U32))
                .map(|operands| operands[0])
                .filter(|clamp| unclamped.contains(clamp));
            clamp
                .and_then(|clamp| operands(clamp, Op::ClampIndex))
                .is_some_and(|operands| operands[0] == counter)
        };
        // What is added to the column is a sum of strides, and perhaps an offset.
        let follows_row = |mut address: Value| loop {
            match operands(address, Op::Add) {
                Some(&[a, b]) if inside.contains(&a) != inside.contains(&b) => {
                    address = if inside.contains(&a) { a } else { b }
                }
                _ => return is_column(address),
            }
        };
        let is_aligned = |view: &View| {
            let mut operands = self
                .spec
                .operands
                .iter()
                .filter(|operand| operand.source == Source::Buffer(view.buffer as u16));
            view.width == 1 && operands.all(|operand| operand.is_aligned)
        };
        let loads = body.iter().filter_map(|stmt| match stmt {
            Stmt::Let(value, Expr::Device(read @ Read::Load(view, address)))
                if read.is_stable() && is_aligned(view) && follows_row(*address) =>
            {
                Some((*value, *value))
            }
            _ => None,
        });
        loads.collect()
    }

    /// `to - from` as a `U32`, or 0 if that is negative.
    fn distance(&mut self, from: Value, to: Value) -> Value {
        let to = self.b.max(from, to);
        let difference = self.b.sub(to, from);
        self.b.bitcast(difference, Ty::U32)
    }

    /// An index's value on the first turn, if it is the counter plus things that do not change.
    fn at_start(
        &mut self,
        index: Value,
        counter: Value,
        start: Value,
        inside: &FxHashSet<Value>,
    ) -> Option<Value> {
        if index == counter {
            return Some(start);
        }
        let Some(Expr::Op(op @ (Op::Add | Op::Sub), operands)) = self.definitions[index.index()]
        else {
            return None;
        };
        let (moving, fixed) =
            match [operands[0], operands[1]].map(|operand| inside.contains(&operand)) {
                [true, false] => (operands[0], operands[1]),
                [false, true] if *op == Op::Add => (operands[1], operands[0]),
                _ => return None,
            };
        let moving = self.at_start(moving, counter, start, inside)?;
        Some(self.b.op(*op, &[moving, fixed]))
    }

    fn copy(&mut self, block: &[Stmt], turn: &mut Turn) {
        for stmt in block {
            match stmt.map_operands(|value| turn.renamed.get(&value).copied().unwrap_or(value)) {
                Stmt::Let(old, expr) => {
                    let ty = self.b.ty(old);
                    let new = match (expr, turn.wide.get_mut(&old)) {
                        (Expr::Op(_, operands), _) if turn.unclamped.contains(&old) => operands[0],
                        (Expr::Device(Read::Load(view, address)), Some(quad)) => {
                            if turn.lane == 0 {
                                let index = self.b.shr(address, 2u32);
                                *quad = self.b.define(
                                    ty,
                                    Expr::Device(Read::Load(View { width: 4, ..view }, index)),
                                );
                            }
                            self.b.define(ty, Expr::Device(Read::Lane(*quad, turn.lane)))
                        }
                        (expr, _) => self.b.define(ty, expr),
                    };
                    turn.renamed.insert(old, new);
                }
                Stmt::If(condition, then, otherwise) => {
                    let [then, otherwise] = [then, otherwise].map(|block| {
                        self.b.open();
                        self.copy(&block, turn);
                        self.b.close()
                    });
                    self.b.push(Stmt::If(condition, then, otherwise));
                }
                other => self.b.push(other),
            }
        }
    }
}

/// One copy of a loop's body.
struct Turn {
    /// The clamps that it does without.
    unclamped: FxHashSet<Value>,
    /// The loads that it takes from a wide one, each with the latest such.
    wide: FxHashMap<Value, Value>,
    /// Which of four turns it is.
    lane: u8,
    renamed: FxHashMap<Value, Value>,
}
