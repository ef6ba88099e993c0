//! Turns the branches and loops at which lanes part ways into masks.
//!
//! Lanes that do not take a branch, or have left a loop, wait for the rest. An assignment has to
//! spare them only if they may still read the variable.

use super::widen::Widener;
use crate::analysis::Vars;
use crate::ir::lanes::Read;
use crate::ir::{Block, Build, Const, Counter, Expr, Stmt, Turns, Ty, Value, Var, walk};

/// A block that costs more than this is skipped when no lane takes it.
const WORTH_SKIPPING: usize = 12;

/// The lanes that run a statement.
#[derive(Clone)]
pub(super) struct Active {
    /// `None` if they all do.
    pub mask: Option<Value>,
    may_be_empty: bool,
    /// The variables that the lanes that wait may still read.
    awaited: Option<Vars>,
    /// The mask of the lanes still in the innermost loop, if they may leave it at different times.
    looping: Option<Var>,
    /// Whether these are all the lanes still in that loop.
    is_whole_loop: bool,
}

impl Active {
    pub fn at_start(mask: Option<Value>) -> Active {
        Active { mask, may_be_empty: false, awaited: None, looping: None, is_whole_loop: true }
    }

    /// With more lanes waiting, which may read these variables.
    fn awaiting(&self, more: &Vars) -> Active {
        let awaited = self.awaited.as_ref().map_or_else(|| more.clone(), |it| it.union(more));
        Active { awaited: Some(awaited), ..self.clone() }
    }
}

impl<'k> Widener<'k> {
    pub fn statements(&mut self, block: &'k [Stmt], mut active: Active) {
        for (at, stmt) in block.iter().enumerate() {
            self.statement(stmt, &mut active);
            if let Some(looping) =
                active.looping.filter(|_| at + 1 < block.len() && stmt.may_break())
            {
                let left = self.out.get(looping);
                active.mask =
                    Some(if active.is_whole_loop { left } else { self.among(&active, left) });
                active.may_be_empty = !active.is_whole_loop;
            }
        }
    }

    fn statement(&mut self, stmt: &'k Stmt, active: &mut Active) {
        match stmt {
            Stmt::Let(value, expr) => self.define(*value, expr),
            Stmt::Set(var, value) => self.each_row(self.variance.var(*var).by_row(), |this| {
                let value = this.held(*value, this.variance.var(*var).by_column());
                this.assign(*var, value, active);
            }),
            Stmt::If(condition, ..) if self.varies(*condition) => {
                self.masked_branch(stmt, *condition, active)
            }
            Stmt::If(condition, then, otherwise) => {
                let condition = self.held(*condition, false);
                let [then, otherwise] = [then, otherwise].map(|it| self.nested(it, active.clone()));
                self.out.push(Stmt::If(condition, then, otherwise));
            }
            Stmt::Loop(turns, body) => {
                // A loop that no element enters need not end.
                let is_entered = self.any_if_unsure(active);
                self.when_some(is_entered, |this| {
                    this.with_shortcuts(body, active.mask, |this| {
                        this.repeat(stmt, *turns, body, active)
                    })
                });
            }
            Stmt::Break => self.leave(active),
            Stmt::Call { callee, arguments, results } => {
                let is_entered = self.any_if_unsure(active);
                self.when_some(is_entered, |this| this.call(*callee, arguments, results, active));
            }
            Stmt::Return(values) => {
                let values = values.iter().map(|&value| self.lanes(value)).collect();
                self.out.push(Stmt::Return(values));
            }
            Stmt::Discard(condition) => {
                let is_discarded = self.lanes(*condition);
                let is_kept = self.out.not(is_discarded);
                active.mask = Some(self.among(active, is_kept));
            }
            _ => self.write(stmt, active.mask),
        }
    }

    fn nested(&mut self, block: &'k [Stmt], active: Active) -> Block {
        let located = self.located.len();
        let nested = self.block(|this| this.statements(block, active));
        self.located.truncate(located);
        nested
    }

    /// Assigns a variable of the source a value of the new function.
    fn assign(&mut self, var: Var, mut value: Value, active: &Active) {
        let is_awaited = active.awaited.as_ref().is_some_and(|awaited| awaited.contains(var));
        if let Some(mask) = active.mask.filter(|_| is_awaited && self.out.ty(value).has_lanes) {
            let old = self.out.get(self.var(var));
            value = self.out.select(mask, value, old);
        }
        self.out.set(self.var(var), value);
    }

    fn call(
        &mut self,
        callee: crate::ir::SubroutineId,
        arguments: &[Value],
        results: &[Var],
        active: &Active,
    ) {
        let mut arguments: Vec<_> = arguments.iter().map(|&value| self.lanes(value)).collect();
        arguments.push(self.mask_of(active));
        let types = results.iter().map(|&var| self.source[var].ty.with_lanes(true));
        let returned: Vec<_> = types.map(|ty| self.out.var("returned", ty)).collect();
        self.out.push(Stmt::Call { callee, arguments, results: returned.clone() });
        for (&var, returned) in results.iter().zip(returned) {
            let value = self.out.get(returned);
            self.assign(var, value, active);
        }
    }

    fn masked_branch(&mut self, stmt: &'k Stmt, condition: Value, active: &Active) {
        let (holds, live) = (self.lanes(condition), self.liveness.around(stmt).clone());
        let ways = stmt.blocks().zip([(true, &live.entering), (false, &live.after)]);
        for (block, (truth, awaited)) in ways.filter(|(block, _)| !block.is_empty()) {
            let lanes = if truth { holds } else { self.out.not(holds) };
            let (mask, may_be_empty) = (self.among(active, lanes), cost(block) <= WORTH_SKIPPING);
            let inside = Active {
                mask: Some(mask),
                may_be_empty,
                is_whole_loop: false,
                ..active.awaiting(awaited)
            };
            if may_be_empty {
                self.statements(block, inside);
            } else {
                let (is_taken, body) = (self.any(mask), self.nested(block, inside));
                self.out.push(Stmt::If(is_taken, body, Block::new()));
            }
        }
    }

    fn repeat(&mut self, stmt: &'k Stmt, turns: Turns, body: &'k [Stmt], active: &Active) {
        let mut inside =
            Active { may_be_empty: false, looping: None, is_whole_loop: true, ..active.clone() };
        let has_ragged_count = matches!(turns, Turns::Counted(it) if self.is_ragged(it));
        if has_ragged_count || self.variance.control(stmt).by_column() {
            let entering = self.mask_of(active);
            inside = inside.awaiting(&self.liveness.around(stmt).after);
            inside.looping = Some(self.out.var_holding("looping", entering));
        }
        let (turns, ragged) = match turns {
            Turns::Counted(counter) if has_ragged_count => {
                (Turns::Finite, Some(self.start_count(counter)))
            }
            Turns::Counted(counter @ Counter { var, from, to }) => {
                self.start_walks(counter, body);
                let [from, to] = [from, to].map(|end| self.held(end, false));
                (Turns::Counted(Counter { var: self.var(var), from, to }), None)
            }
            other => (other, None),
        };
        let located = self.located.len();
        let body = self.block(|this| this.turn(body, ragged, inside));
        self.located.truncate(located);
        self.out.push(Stmt::Loop(turns, body));
    }

    /// Whether lanes may count differently.
    fn is_ragged(&self, counter: Counter) -> bool {
        self.variance.var(counter.var).by_column() || self.varies(counter.to)
    }

    /// A ragged count, in terms of the new function.
    fn start_count(&mut self, Counter { var, from, to }: Counter) -> Counter {
        let (from, to) = (self.held(from, self.variance.var(var).by_column()), self.lanes(to));
        self.out.set(self.var(var), from);
        Counter { var: self.var(var), from, to }
    }

    fn turn(&mut self, body: &'k [Stmt], ragged: Option<Counter>, mut inside: Active) {
        if let (Some(Counter { var, to, .. }), Some(looping)) = (ragged, inside.looping) {
            let now = self.out.get(var);
            let now = self.splat(now);
            let goes_on = self.out.lt(now, to);
            self.keep_looping(looping, goes_on);
        }
        inside.mask = inside.looping.map(|looping| self.out.get(looping)).or(inside.mask);
        self.statements(body, inside);
        if let Some(Counter { var, .. }) = ragged.filter(|_| body.last() != Some(&Stmt::Break)) {
            let (now, ty) = (self.out.get(var), self.out.function()[var].ty);
            let one = self.out.constant(Const::of(ty.scalar(), 1.0));
            let one = if ty.has_lanes { self.splat(one) } else { one };
            let next = self.out.add(now, one);
            self.out.set(var, next);
        }
    }

    fn leave(&mut self, active: &Active) {
        match (active.looping, active.mask) {
            (Some(looping), Some(mask)) if !active.is_whole_loop => {
                let others = self.out.not(mask);
                self.keep_looping(looping, others);
            }
            _ => self.out.push(Stmt::Break),
        }
    }

    /// Takes all other lanes out of a loop, and ends it if none is left.
    fn keep_looping(&mut self, looping: Var, lanes: Value) {
        let before = self.out.get(looping);
        let left = self.out.and(before, lanes);
        self.out.set(looping, left);
        let is_any_left = self.any(left);
        self.out.break_unless(is_any_left);
    }

    /// Those of the active lanes that are also in another mask.
    fn among(&mut self, active: &Active, lanes: Value) -> Value {
        active.mask.map_or(lanes, |mask| self.out.and(mask, lanes))
    }

    fn mask_of(&mut self, active: &Active) -> Value {
        active.mask.unwrap_or_else(|| self.splat_literal(true))
    }

    pub fn any(&mut self, mask: Value) -> Value {
        self.out.define(Ty::BOOL, Expr::Lanes(Read::Any(mask)))
    }

    /// Whether any lane is active, unless that is certain.
    fn any_if_unsure(&mut self, active: &Active) -> Option<Value> {
        active.mask.filter(|_| active.may_be_empty).map(|mask| self.any(mask))
    }
}

fn cost(block: &[Stmt]) -> usize {
    let mut cost = 0;
    walk(block, &mut |stmt| {
        cost += match stmt {
            Stmt::Let(_, Expr::Const(_) | Expr::Get(_)) => 0,
            Stmt::Let(_, Expr::Op(op, _)) => op.cost(),
            // One load costs less than a branch that is mispredicted.
            Stmt::Let(_, Expr::Element { .. }) => WORTH_SKIPPING / 2,
            Stmt::Let(_, Expr::Item(..)) | Stmt::Clear(_) => WORTH_SKIPPING,
            Stmt::Loop(..) | Stmt::Call { .. } => WORTH_SKIPPING + 1,
            _ => 1,
        }
    });
    cost
}
