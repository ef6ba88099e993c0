//! Finds how often a loop runs, by running the part of it that is constant.

use super::fold::is_same_on_every_device;
use crate::ir::{Const, Expr, Stmt, Value, Var, each_assigned};
use rustc_hash::FxHashMap;

/// Longer loops are left for the driver to judge.
const MOST_TRIPS: usize = 18;

struct Rehearsal<'a> {
    outer_value: &'a dyn Fn(Value) -> Option<Const>,
    outer_var: &'a dyn Fn(Var) -> Option<Const>,
    values: FxHashMap<Value, Option<Const>>,
    vars: FxHashMap<Var, Option<Const>>,
}

/// How often the body is entered, if constants decide it and it is no more than `most`.
pub(super) fn count(
    body: &[Stmt],
    most: usize,
    outer_value: &dyn Fn(Value) -> Option<Const>,
    outer_var: &dyn Fn(Var) -> Option<Const>,
) -> Option<usize> {
    let mut rehearsal = Rehearsal {
        outer_value,
        outer_var,
        values: FxHashMap::default(),
        vars: FxHashMap::default(),
    };
    for trip in 1..=most.min(MOST_TRIPS) {
        if rehearsal.breaks(body)? {
            return Some(trip);
        }
    }
    None
}

impl Rehearsal<'_> {
    fn value(&self, value: Value) -> Option<Const> {
        self.values.get(&value).copied().unwrap_or_else(|| (self.outer_value)(value))
    }

    /// Whether the block breaks, or `None` if that depends on the data.
    fn breaks(&mut self, block: &[Stmt]) -> Option<bool> {
        for stmt in block {
            match stmt {
                Stmt::Let(value, expr) => {
                    let constant = self.evaluate(expr);
                    self.values.insert(*value, constant);
                }
                Stmt::Set(var, value) => {
                    self.vars.insert(*var, self.value(*value));
                }
                Stmt::Break => return Some(true),
                Stmt::If(condition, then, otherwise)
                    if let Some(holds) = self.value(*condition) =>
                {
                    if self.breaks(if holds.word() != 0 { then } else { otherwise })? {
                        return Some(true);
                    }
                }
                _ if stmt.may_break() => return None,
                _ => each_assigned(std::slice::from_ref(stmt), |var| {
                    self.vars.insert(var, None);
                }),
            }
        }
        Some(false)
    }

    fn evaluate(&self, expr: &Expr) -> Option<Const> {
        match expr {
            Expr::Const(constant) => Some(*constant),
            Expr::Get(var) => self.vars.get(var).copied().unwrap_or_else(|| (self.outer_var)(*var)),
            Expr::Op(op, operands) => {
                let operands: Vec<_> =
                    operands.iter().map(|&value| self.value(value)).collect::<Option<_>>()?;
                is_same_on_every_device(*op, &operands).then(|| Const::apply(*op, &operands))
            }
            _ => None,
        }
    }
}
