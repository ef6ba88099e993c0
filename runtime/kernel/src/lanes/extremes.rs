//! Finds the least and the greatest of floats with one instruction, where the exact ones take six.
//!
//! That instruction keeps the total so far over a NaN, and on a tie. So a loop that only folds values
//! into a total is wrong with it only if the total was NaN to begin with, or ends as the zero that
//! should have lost to the other. Such a loop is written twice, and runs again exactly in those cases.

use super::widen::Widener;
use crate::ir::lanes::Read;
use crate::ir::{Build, Expr, Op, Stmt, Ty, Value, Var, count, each_assigned, size, walk};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A longer loop gains too little to be worth compiling twice.
const MOST_STATEMENTS: usize = 100;

/// For each `Min` or `Max` that may be inexact, its other operand and then the total so far.
pub(super) type Shortcuts = FxHashMap<Value, (Op, Value, Value)>;

impl Widener<'_> {
    /// A value of the source, if one instruction can choose it from two floats.
    pub fn extreme(&mut self, value: Value) -> Option<Read> {
        if self.source[value].ty != Ty::F32 || !self.variance.value(value).by_column() {
            return None;
        }
        let shortcut = self.shortcuts.as_ref().and_then(|it| it.get(&value).copied());
        let (op, a, b) = shortcut.or_else(|| self.choice(value))?;
        let (a, b) = (self.lanes(a), self.lanes(b));
        Some(if op == Op::Min { Read::Lesser(a, b) } else { Read::Greater(a, b) })
    }

    /// `a < b ? a : b` and `a > b ? a : b` are that instruction exactly.
    fn choice(&self, value: Value) -> Option<(Op, Value, Value)> {
        let (Op::Select, &[condition, a, b]) = self.definitions.op(value)? else { return None };
        match self.definitions.op(condition)? {
            (Op::Lt, sides) if sides == [a, b] => Some((Op::Min, a, b)),
            (Op::Lt, sides) if sides == [b, a] => Some((Op::Max, a, b)),
            _ => None,
        }
    }

    /// Writes a loop, twice if it has totals.
    pub fn with_shortcuts(
        &mut self,
        body: &[Stmt],
        mask: Option<Value>,
        write: impl Fn(&mut Self),
    ) {
        let mut assigned = BTreeSet::new();
        each_assigned(body, |var| _ = assigned.insert(var));
        let (totals, shortcuts) = self.totals(body, &assigned);
        if totals.is_empty() {
            return write(self);
        }
        let saved = self.save(&assigned, body);
        self.shortcuts = Some(shortcuts);
        write(self);
        self.forget(body);
        self.shortcuts = Some(Shortcuts::default());
        let is_in_doubt = self.is_any_in_doubt(&totals, mask);
        self.when(is_in_doubt, |this| {
            saved.into_iter().for_each(|(var, value)| this.out.set(var, value));
            write(this);
        });
        self.shortcuts = None;
    }

    /// The variables that a loop uses only to fold values into, each with its operation.
    fn totals(&self, body: &[Stmt], assigned: &BTreeSet<Var>) -> (Vec<(Var, Op)>, Shortcuts) {
        let (mut totals, mut shortcuts) = (Vec::new(), Shortcuts::default());
        if self.shortcuts.is_some() || !can_be_repeated(body) {
            return (totals, shortcuts);
        }
        let uses = self.source.use_counts();
        for (&var, op) in assigned.iter().flat_map(|var| [(var, Op::Min), (var, Op::Max)]) {
            if let Some(steps) = self.folds(body, var, op, &uses) {
                totals.push((var, op));
                shortcuts.extend(steps);
            }
        }
        (totals, shortcuts)
    }

    fn folds(&self, body: &[Stmt], var: Var, op: Op, uses: &[u32]) -> Option<Shortcuts> {
        let (mut steps, mut ends) = (Shortcuts::default(), Vec::new());
        walk(body, &mut |stmt| match *stmt {
            Stmt::Set(assigned, value) if assigned == var => ends.push(value),
            _ => {}
        });
        let reads = count(body, |stmt| matches!(stmt, Stmt::Let(_, Expr::Get(it)) if *it == var));
        let is_total = self.source[var].ty == Ty::F32
            && self.variance.var(var).by_column()
            && (ends.len(), reads) == (1, 1)
            && self.trace(ends[0], (var, op), uses, &mut steps);
        let is_read_inside = |stmt: &Stmt| matches!(stmt, Stmt::Let(read, Expr::Get(it)) if *it == var && steps.values().any(|step| step.2 == *read));
        (is_total && count(body, is_read_inside) == 1).then_some(steps)
    }

    /// Whether a value is the total with others folded in, by steps that nothing else sees.
    fn trace(
        &self,
        value: Value,
        total @ (var, op): (Var, Op),
        uses: &[u32],
        steps: &mut Shortcuts,
    ) -> bool {
        match self.definitions.get(value) {
            _ if uses[value.index()] != 1 => false,
            Some(&Expr::Get(read)) => read == var,
            Some(Expr::Op(found, operands)) if *found == op => {
                let orders = [(op, operands[1], operands[0]), (op, operands[0], operands[1])];
                let step = orders.into_iter().find(|step| self.trace(step.2, total, uses, steps));
                steps.extend(step.map(|step| (value, step)));
                step.is_some()
            }
            _ => false,
        }
    }

    /// The new function's variables that a loop assigns, with their values before it.
    fn save(&mut self, assigned: &BTreeSet<Var>, body: &[Stmt]) -> Vec<(Var, Value)> {
        let is_set =
            |var: Var| count(body, |stmt| matches!(stmt, Stmt::Set(it, _) if *it == var)) > 0;
        let copies =
            assigned.iter().filter(|&&var| is_set(var)).flat_map(|var| &self.vars[var.index()]);
        copies.map(|&var| (var, self.out.get(var))).collect()
    }

    fn is_any_in_doubt(&mut self, totals: &[(Var, Op)], mask: Option<Value>) -> Value {
        let mut doubts = self.splat_literal(false);
        for &(var, op) in totals {
            let losing_zero = self.splat_literal(if op == Op::Min { 0 } else { i32::MIN });
            for var in self.vars[var.index()].clone() {
                let total = self.out.get(var);
                let (bits, is_nan) =
                    (self.out.bitcast(total, Ty::I32), self.out.op(Op::IsNan, &[total]));
                let is_losing_zero = self.out.eq(bits, losing_zero);
                let doubt = self.out.or(is_nan, is_losing_zero);
                doubts = self.out.or(doubts, doubt);
            }
        }
        let doubts = mask.map_or(doubts, |mask| self.out.and(mask, doubts));
        self.any(doubts)
    }
}

/// Whether a loop is short, and changes nothing but variables.
fn can_be_repeated(body: &[Stmt]) -> bool {
    let has_effect = |stmt: &Stmt| {
        !matches!(stmt, Stmt::Let(..) | Stmt::Set(..) | Stmt::If(..) | Stmt::Loop(..) | Stmt::Break)
    };
    size(body) <= MOST_STATEMENTS && count(body, has_effect) == 0
}
