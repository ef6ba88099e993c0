//! Speeds up counted loops that read memory.
//!
//! Such a loop gets a second one in front of it, which takes several turns at a time for as long as
//! every index that follows the counter stays inside its array, and so needs no clamps on those.
//! The original loop finishes what is left.

use crate::analysis::{Counter, counters};
use crate::ir::device::Read;
use crate::ir::{Block, Builder, Expr, Function, Op, Stmt, Ty, Value, size, walk};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_TURNS: usize = 8;
/// Statements that the turns taken at once may have.
const BUDGET: usize = 1_200;

struct Unroller<'a> {
    definitions: Vec<Option<&'a Expr>>,
    b: Builder,
}

pub(super) fn counted_loops(function: &Function) -> Function {
    let b = Builder::resume(Function { body: Block::new(), ..function.clone() });
    let mut unroller = Unroller { definitions: function.definitions(), b };
    unroller.block(&function.body);
    unroller.b.finish()
}

impl Unroller<'_> {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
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
                self.run_ahead(body);
            }
            self.b.push(copy);
        }
    }

    fn run_ahead(&mut self, body: &[Stmt]) {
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
        let (zero, rounds) = (self.b.constant(0u32), self.b.div(room, turns));
        let (round, at) = self.b.open_count("round", zero, rounds);
        for _ in 0..turns {
            let mut renamed = FxHashMap::default();
            for part in [&body[..counter.test], &body[counter.test + 1..]] {
                self.copy(part, &unclamped, &mut renamed);
            }
        }
        self.b.close_count(round, at);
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

    fn copy(
        &mut self,
        block: &[Stmt],
        unclamped: &FxHashSet<Value>,
        renamed: &mut FxHashMap<Value, Value>,
    ) {
        for stmt in block {
            match stmt.map_operands(|value| renamed.get(&value).copied().unwrap_or(value)) {
                Stmt::Let(old, expr) => {
                    let new = match expr {
                        Expr::Op(_, operands) if unclamped.contains(&old) => operands[0],
                        expr => self.b.define(self.b.ty(old), expr),
                    };
                    renamed.insert(old, new);
                }
                Stmt::If(condition, then, otherwise) => {
                    let [then, otherwise] = [then, otherwise].map(|block| {
                        self.b.open();
                        self.copy(&block, unclamped, renamed);
                        self.b.close()
                    });
                    self.b.push(Stmt::If(condition, then, otherwise));
                }
                other => self.b.push(other),
            }
        }
    }
}
