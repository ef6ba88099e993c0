//! Finds each `syncGroup()` that only some elements of a group might reach.
//!
//! A value *varies* if two elements of one group may disagree on it. The analysis follows the
//! order of statements, so a counter that varied in one loop can serve again in another.

use std::collections::{HashMap, HashSet};

use brook_kernel::ir::{Expr, Kernel, Kind, Space, Stmt, Value, walk};

/// The variables and local arrays that vary at some point.
#[derive(Clone, Default, PartialEq)]
struct Varying {
    vars: HashSet<u32>,
    arrays: HashSet<u32>,
}

impl Varying {
    fn join(&mut self, other: &Varying) {
        self.vars.extend(&other.vars);
        self.arrays.extend(&other.arrays);
    }
}

/// What is known of a loop. It only grows, so nested loops settle quickly.
#[derive(Clone, Default, PartialEq)]
struct Loop {
    at_start: Varying,
    at_end: Varying,
    /// Whether elements may leave it in different rounds.
    splits: bool,
}

struct Analysis<'k> {
    kernel: &'k Kernel,
    values: Vec<bool>,
    loops: HashMap<*const Stmt, Loop>,
    divergent: HashSet<*const Stmt>,
}

/// For each `Sync` of a kernel in order, whether a group may be divided there.
pub fn divergent_barriers(kernel: &Kernel) -> Vec<bool> {
    let values = vec![false; kernel.function.values.len()];
    let mut analysis =
        Analysis { kernel, values, loops: HashMap::new(), divergent: HashSet::new() };
    analysis.block(&kernel.function.body, &mut Varying::default(), false, &mut Loop::default());
    let mut verdicts = Vec::new();
    walk(&kernel.function.body, &mut |stmt| {
        if matches!(stmt, Stmt::Sync) {
            verdicts.push(analysis.divergent.contains(&std::ptr::from_ref(stmt)));
        }
    });
    verdicts
}

impl Analysis<'_> {
    fn varies(&self, value: Value) -> bool {
        self.values[value.index()]
    }

    /// `is_divided` says that only some of the group may run the block.
    fn block(&mut self, block: &[Stmt], now: &mut Varying, is_divided: bool, around: &mut Loop) {
        for stmt in block {
            match stmt {
                Stmt::Let(value, expr) => self.values[value.index()] |= self.expr(expr, now),
                Stmt::Set(var, value) if is_divided || self.varies(*value) => {
                    now.vars.insert(var.0);
                }
                Stmt::Set(var, _) => {
                    now.vars.remove(&var.0);
                }
                Stmt::SetItem(array, index, value)
                    if is_divided || self.varies(*index) || self.varies(*value) =>
                {
                    now.arrays.insert(array.0);
                }
                Stmt::If(condition, then, otherwise) => {
                    let is_divided = is_divided || self.varies(*condition);
                    let mut other = now.clone();
                    self.block(then, now, is_divided, around);
                    self.block(otherwise, &mut other, is_divided, around);
                    now.join(&other);
                }
                Stmt::Loop(body) => self.settle(stmt, body, now, is_divided),
                Stmt::Break => {
                    around.at_end.join(now);
                    around.splits |= is_divided;
                }
                Stmt::Sync if is_divided => {
                    self.divergent.insert(stmt);
                }
                _ => {}
            }
        }
    }

    fn settle(&mut self, stmt: &Stmt, body: &[Stmt], now: &mut Varying, is_divided: bool) {
        let mut known = self.loops.remove(&std::ptr::from_ref(stmt)).unwrap_or_default();
        known.at_start.join(now);
        loop {
            let before = known.clone();
            let mut state = known.at_start.clone();
            self.block(body, &mut state, is_divided || known.splits, &mut known);
            known.at_start.join(&state);
            if known == before {
                break;
            }
        }
        now.clone_from(&known.at_end);
        self.loops.insert(stmt, known);
    }

    fn expr(&self, expr: &Expr, now: &Varying) -> bool {
        let mut varies = match expr {
            Expr::Get(var) => now.vars.contains(&var.0),
            Expr::Item(array, _) => {
                self.kernel.function[*array].space == Space::Shared || now.arrays.contains(&array.0)
            }
            Expr::Param(param, _) => self.kernel[*param].kind != Kind::Constant,
            Expr::Element { param, .. } => matches!(self.kernel[*param].kind, Kind::Scatter(_)),
            Expr::Position(_, axis) => {
                self.kernel.group.is_some_and(|size| size.get(usize::from(*axis)) > Some(&1))
            }
            _ => false,
        };
        expr.each_operand(|operand| varies |= self.varies(operand));
        varies
    }
}
