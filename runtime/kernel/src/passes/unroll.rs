//! Unrolls a loop by trial: the simplifier copies its turns for as long as constants decide
//! whether it goes on, and takes them back if they do not.

use super::simplify::{Flow, Simplifier};
use crate::ir::{Const, Op, Stmt, Turns, Var};

/// What unrolling may still spend on one function. Sizes are in statements copied.
#[derive(Clone, Default)]
pub(super) struct Budget {
    /// Absent if it is for every loop.
    counters: Option<Vec<Var>>,
    /// For one loop. Longer ones are left for the driver to judge.
    turns: usize,
    /// For one loop, with the loops inside it.
    each: usize,
    kept: usize,
    /// Failed trials count too, or nested loops would take exponential time.
    tried: usize,
}

impl Budget {
    pub const SHORT_LOOPS: Budget =
        Budget { counters: None, turns: 18, each: 1_500, kept: 4_000, tried: 100_000 };

    /// A larger one, for the loops with these counters alone.
    pub fn for_counters(counters: Vec<Var>) -> Budget {
        Budget { counters: Some(counters), turns: 257, each: 6_000, kept: 9_000, tried: 50_000 }
    }

    /// What may be spent on a loop.
    fn allowance(&self, turns: Turns) -> usize {
        let is_covered = self.counters.as_ref().is_none_or(
            |counters| matches!(turns, Turns::Counted(counter) if counters.contains(&counter.var)),
        );
        if is_covered { self.each.min(self.kept).min(self.tried) } else { 0 }
    }
}

impl Simplifier<'_> {
    /// Writes all the turns of a loop one after another, or nothing. It says which.
    pub(super) fn try_to_unroll(&mut self, turns: Turns, body: &[Stmt]) -> bool {
        let (checkpoint, start) = (self.checkpoint(), self.copied);
        let Budget { kept, tried, .. } = self.budget;
        let limit = start + self.budget.allowance(turns);
        let is_done = limit > start && self.copy_turns(turns, body, limit).is_some();
        let spent = self.copied - start;
        self.budget.tried = self.budget.tried.min(tried.saturating_sub(spent));
        self.budget.kept = kept.saturating_sub(if is_done { spent } else { 0 });
        if !is_done {
            self.roll_back(checkpoint);
            self.copied = start;
        }
        is_done
    }

    /// Gives up once `copied` has passed `limit`.
    fn copy_turns(&mut self, turns: Turns, body: &[Stmt], limit: usize) -> Option<()> {
        for turn in 0..self.budget.turns {
            if !self.start_turn(turns, turn)? {
                return Some(());
            }
            for stmt in body {
                let start = self.out.statements().len();
                let flow = self.statement(stmt);
                if self.copied > limit || self.out.statements()[start..].iter().any(Stmt::may_break)
                {
                    return None;
                }
                if flow == Flow::Break {
                    return Some(());
                }
            }
        }
        None
    }

    /// Sets the counter, if there is one, and says whether the turn is taken.
    fn start_turn(&mut self, turns: Turns, turn: usize) -> Option<bool> {
        let Turns::Counted(counter) = turns else { return Some(true) };
        let (from, to) = (self.as_constant(counter.from)?, self.as_constant(counter.to)?);
        let now = Const::apply(Op::Add, &[from, Const::of(from.ty(), turn as f64)]);
        let value = self.constant(now);
        self.assume(counter.var, value);
        Some(now.integer() < to.integer())
    }
}
