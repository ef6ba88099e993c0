//! How values and control flow differ between the lanes that run neighbouring elements of a row.
//!
//! Lanes that do not take a branch, or have left a loop, wait for the rest. An assignment has to
//! spare them only if they may still read the variable. So a counter stays one scalar, even in a
//! loop that lanes leave at different times.

use std::collections::HashSet;

use brook_kernel::ir::{Array, Expr, Kernel, Kind, Op, Stmt, Ty, Value, Var};

use super::liveness::{Liveness, Vars};

/// How a value differs between lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    /// Not at all: it is a scalar.
    Uniform,
    /// Each lane has one more than the last, so the first stands for them all.
    Counting,
    Varying,
}

pub struct Divergence {
    values: Vec<Spread>,
    vars: Vec<bool>,
    arrays: Vec<bool>,
    /// The assignments that must keep the old value in the lanes that wait.
    blended: HashSet<*const Stmt>,
    has_grown: bool,
}

impl Divergence {
    pub fn of(kernel: &Kernel) -> Divergence {
        let function = &kernel.function;
        let mut divergence = Divergence {
            values: vec![Spread::Uniform; function.values.len()],
            vars: vec![false; function.vars.len()],
            arrays: vec![false; function.arrays.len()],
            blended: HashSet::new(),
            has_grown: true,
        };
        let liveness = Liveness::of(function);
        while std::mem::take(&mut divergence.has_grown) {
            divergence.spread(kernel, &liveness, &function.body, None);
        }
        divergence
    }

    pub fn value(&self, value: Value) -> Spread {
        self.values[value.index()]
    }

    pub fn var_varies(&self, var: Var) -> bool {
        self.vars[var.index()]
    }

    pub fn array_varies(&self, array: Array) -> bool {
        self.arrays[array.index()]
    }

    pub fn is_blended(&self, assignment: &Stmt) -> bool {
        self.blended.contains(&std::ptr::from_ref(assignment))
    }

    /// Whether lanes may leave the loop with this body on different turns.
    pub fn exits_diverge(&self, body: &[Stmt]) -> bool {
        body.iter().any(|stmt| match stmt {
            Stmt::If(condition, ..) if self.value(*condition) != Spread::Uniform => {
                stmt.may_break()
            }
            Stmt::If(_, then, otherwise) => {
                self.exits_diverge(then) || self.exits_diverge(otherwise)
            }
            _ => false,
        })
    }

    /// `awaited` is what the lanes that wait may still read, if any wait.
    fn spread(
        &mut self,
        kernel: &Kernel,
        liveness: &Liveness,
        block: &[Stmt],
        awaited: Option<&Vars>,
    ) {
        let with =
            |more: &Vars| awaited.map_or_else(|| more.clone(), |awaited| awaited.union(more));
        for stmt in block {
            let mut varies = false;
            stmt.each_operand(|operand| varies |= self.value(operand) != Spread::Uniform);
            match stmt {
                Stmt::Let(value, expr) => {
                    self.values[value.index()] =
                        self.spread_of(kernel, kernel.function[*value].ty, expr, varies);
                }
                Stmt::Set(var, _) => {
                    if awaited.is_some_and(|awaited| awaited.contains(*var)) {
                        self.blended.insert(stmt);
                        varies = true;
                    }
                    self.has_grown |=
                        varies && !std::mem::replace(&mut self.vars[var.index()], true);
                }
                Stmt::SetItem(array, ..) | Stmt::Clear(array) if varies || awaited.is_some() => {
                    self.has_grown |= !std::mem::replace(&mut self.arrays[array.index()], true);
                }
                Stmt::If(_, then, otherwise) if varies => {
                    let live = liveness.around(stmt);
                    self.spread(kernel, liveness, then, Some(&with(&live.entering)));
                    self.spread(kernel, liveness, otherwise, Some(&with(&live.after)));
                }
                Stmt::Loop(body) => {
                    let diverged = self.exits_diverge(body);
                    let inside = diverged.then(|| with(&liveness.around(stmt).after));
                    self.spread(kernel, liveness, body, inside.as_ref().or(awaited));
                    self.has_grown |= diverged != self.exits_diverge(body);
                }
                _ => stmt.blocks().for_each(|inner| self.spread(kernel, liveness, inner, awaited)),
            }
        }
    }

    fn spread_of(&self, kernel: &Kernel, ty: Ty, expr: &Expr, operands_vary: bool) -> Spread {
        let varies = match expr {
            Expr::Position(_, 0) => return Spread::Counting,
            Expr::Op(op @ (Op::Add | Op::Sub), operands) if ty == Ty::I32 => {
                match (op, self.value(operands[0]), self.value(operands[1])) {
                    (_, Spread::Counting, Spread::Uniform)
                    | (Op::Add, Spread::Uniform, Spread::Counting) => return Spread::Counting,
                    _ => false,
                }
            }

            Expr::Get(var) => self.var_varies(*var),
            Expr::Item(array, _) => self.array_varies(*array),
            Expr::Param(param, _) | Expr::Element { param, .. } => {
                !matches!(kernel[*param].kind, Kind::Constant | Kind::Gather(_))
            }
            Expr::Const(_) | Expr::Op(..) | Expr::Position(..) | Expr::Device(_) => false,
        };
        if varies || operands_vary { Spread::Varying } else { Spread::Uniform }
    }

    /// Whether the lanes of a gather's index are neighbours in one row.
    pub fn reads_neighbours(&self, index: &[Value]) -> bool {
        self.value(index[0]) == Spread::Counting
            && index[1..].iter().all(|&at| self.value(at) == Spread::Uniform)
    }
}
