//! Unrolls a loop by trial: the simplifier copies its turns for as long as constants decide
//! whether it goes on, and takes them back if they do not.

use super::simplify::{Flow, Simplifier};
use crate::ir::{Const, Op, Stmt, Turns};

/// Longer loops are left for the driver to judge.
const MOST_TURNS: usize = 18;
/// Statements that may be copied for one loop, with the loops inside it.
const MOST_FOR_A_LOOP: usize = 1_500;

/// What unrolling may still spend on one function, in statements copied.
#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    kept: usize,
    /// Failed trials count too, or nested loops would take exponential time.
    tried: usize,
}

impl Budget {
    pub const FULL: Budget = Budget { kept: 4_000, tried: 100_000 };
}

impl Simplifier<'_> {
    /// Writes all the turns of a loop one after another, or nothing. It says which.
    pub(super) fn try_to_unroll(&mut self, turns: Turns, body: &[Stmt]) -> bool {
        let (checkpoint, start, before) = (self.checkpoint(), self.copied, self.budget);
        let limit = start + MOST_FOR_A_LOOP.min(before.kept).min(before.tried);
        let is_done = limit > start && self.copy_turns(turns, body, limit).is_some();
        let spent = self.copied - start;
        self.budget.tried = self.budget.tried.min(before.tried.saturating_sub(spent));
        self.budget.kept = before.kept.saturating_sub(if is_done { spent } else { 0 });
        if !is_done {
            self.roll_back(checkpoint);
            self.copied = start;
        }
        is_done
    }

    /// Gives up once `copied` has passed `limit`.
    fn copy_turns(&mut self, turns: Turns, body: &[Stmt], limit: usize) -> Option<()> {
        for turn in 0..MOST_TURNS {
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
