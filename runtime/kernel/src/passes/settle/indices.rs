//! Keeps a float index exact beyond 2^24, where it is a sum of positions and whole constants.
//!
//! Each float on the way from a position to an index gets a shadow: the same sum in integers, and
//! whether every term so far was whole. The index is the shadow's if so. Once the optimiser knows
//! the terms, only the integers are left.

use crate::analysis::{Dataflow, Reached};
use crate::ir::{Builder, Const, Expr, Function, Kernel, Op, Stmt, Ty, Value, Var, walk};
use crate::passes::inline::inline;
use rustc_hash::{FxHashMap, FxHashSet};

/// A larger term is left to float arithmetic, which cannot wrap round.
const LARGEST_TERM: f64 = (1 << 22) as f64;

#[derive(Clone, Copy)]
struct Shadow<T> {
    integer: T,
    is_exact: T,
}

struct Shadows<'a> {
    function: &'a Function,
    from_position: Reached,
    towards_index: Reached,
    /// What depends on the call, and so is no constant.
    from_call: Reached,
    values: FxHashMap<Value, Shadow<Value>>,
    vars: FxHashMap<Var, Shadow<Var>>,
}

pub(super) fn make_exact(function: &Function) -> Function {
    let mut shadows = Shadows::new(function);
    function.rewrite(|builder, stmt| shadows.statement(builder, &stmt))
}

/// Writes out the subroutines that a position may pass through on its way to an index.
pub(super) fn inline_on_the_way(mut kernel: Kernel) -> Kernel {
    while !kernel.subroutines.is_empty() {
        let (shadows, has_index) = (Shadows::new(&kernel.function), index_users(&kernel));
        let mut callees = FxHashSet::default();
        walk(&kernel.function.body, &mut |stmt| {
            if let Stmt::Call { callee, arguments, results } = stmt
                && arguments.iter().any(|&argument| shadows.from_position.value(argument))
                && (has_index[callee.index()]
                    || results.iter().any(|&it| shadows.towards_index.var(it)))
            {
                callees.insert(*callee);
            }
        });
        if callees.is_empty() {
            break;
        }
        kernel = inline(&kernel, |callee| callees.contains(&callee));
    }
    kernel
}

/// For each subroutine, whether it or one that it calls has a float index.
fn index_users(kernel: &Kernel) -> Vec<bool> {
    kernel.subroutines.iter().fold(Vec::new(), |mut users: Vec<bool>, subroutine| {
        users.push(subroutine.function.any(|stmt| match stmt {
            Stmt::Call { callee, .. } => users[callee.index()],
            _ => matches!(stmt, Stmt::Let(_, Expr::Op(Op::Index, _))),
        }));
        users
    })
}

impl<'a> Shadows<'a> {
    fn new(function: &'a Function) -> Self {
        let sums = Dataflow::new(function, |expr| match expr {
            Expr::Op(Op::Add | Op::Sub | Op::Neg, _) => true,
            Expr::Op(Op::Convert(to), from) => to.is_float() && function[from[0]].ty == Ty::I32,
            _ => false,
        });
        let sums = sums.through_calls();
        let mut indices = Vec::new();
        walk(&function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Op(Op::Index, operands)) = stmt {
                indices.push(operands[0]);
            }
        });
        let is_given = |expr: &Expr| {
            matches!(expr, Expr::Position(..) | Expr::Param(..) | Expr::Element { .. })
        };
        Shadows {
            function,
            from_position: sums.from(|expr| matches!(expr, Expr::Position(..))),
            towards_index: sums.towards(&indices),
            from_call: Dataflow::new(function, |_| true).from(is_given),
            values: FxHashMap::default(),
            vars: FxHashMap::default(),
        }
    }

    fn statement(&mut self, builder: &mut Builder, stmt: &Stmt) {
        if let Stmt::Let(index, Expr::Op(Op::Index, operands)) = stmt
            && let Some(Shadow { integer, is_exact }) = self.values.get(&operands[0]).copied()
        {
            let rounded = builder.op(Op::Index, operands);
            let choice = Expr::op(Op::Select, &[is_exact, integer, rounded]);
            return builder.push(Stmt::Let(*index, choice));
        }
        builder.push(stmt.clone());
        match stmt {
            Stmt::Let(value, expr) if self.is_on_the_way(*value) => {
                let shadow = self.expression(builder, expr);
                self.values.insert(*value, shadow);
            }
            Stmt::Set(var, value) if self.holds_such_values(*var) => {
                let (target, shadow) = (self.of_var(builder, *var), self.of_term(builder, *value));
                builder.set(target.integer, shadow.integer);
                builder.set(target.is_exact, shadow.is_exact);
            }
            _ => {}
        }
    }

    fn is_on_the_way(&self, value: Value) -> bool {
        self.function[value].ty.is_float()
            && self.from_position.value(value)
            && self.towards_index.value(value)
    }

    fn holds_such_values(&self, var: Var) -> bool {
        self.function[var].ty.is_float()
            && self.from_position.var(var)
            && self.towards_index.var(var)
    }

    fn expression(&mut self, builder: &mut Builder, expr: &Expr) -> Shadow<Value> {
        match expr {
            Expr::Get(var) => {
                let Shadow { integer, is_exact } = self.of_var(builder, *var);
                Shadow { integer: builder.get(integer), is_exact: builder.get(is_exact) }
            }
            Expr::Op(Op::Convert(_), from) => {
                Shadow { integer: from[0], is_exact: builder.constant(true) }
            }
            Expr::Op(op, terms) => {
                let terms: Vec<_> = terms.iter().map(|&term| self.of_term(builder, term)).collect();
                let integers: Vec<_> = terms.iter().map(|term| term.integer).collect();
                let is_exact = builder.and(terms[0].is_exact, terms[terms.len() - 1].is_exact);
                Shadow { integer: builder.op(*op, &integers), is_exact }
            }
            other => unreachable!("no position goes through {other:?}"),
        }
    }

    fn of_term(&mut self, builder: &mut Builder, term: Value) -> Shadow<Value> {
        if let Some(&shadow) = self.values.get(&term) {
            return shadow;
        }
        if self.from_call.value(term) {
            return Shadow { integer: builder.constant(0), is_exact: builder.constant(false) };
        }
        let (whole, size) = (builder.op(Op::Trunc, &[term]), builder.op(Op::Abs, &[term]));
        let is_small = builder.le(size, Const::of(builder.ty(term), LARGEST_TERM));
        let is_whole = builder.eq(whole, term);
        Shadow {
            integer: builder.convert(term, Ty::I32),
            is_exact: builder.and(is_small, is_whole),
        }
    }

    fn of_var(&mut self, builder: &mut Builder, var: Var) -> Shadow<Var> {
        let name = &self.function[var].name;
        *self.vars.entry(var).or_insert_with(|| Shadow {
            integer: builder.var(format!("{name}_index"), Ty::I32),
            is_exact: builder.var(format!("{name}_is_exact"), Ty::BOOL),
        })
    }
}
