//! Runs IR at compile time, where it has no loops and touches no array.

use std::collections::HashMap;

use brook_kernel::ir::{Const, Expr, Kernel, Kind, ParamId, Stmt, Value, Var};

/// The values computed so far.
#[derive(Default)]
pub struct Evaluator<'a> {
    params: HashMap<ParamId, &'a [Const]>,
    values: HashMap<Value, Const>,
    vars: HashMap<Var, Const>,
    output: Option<Vec<Const>>,
}

impl Evaluator<'_> {
    /// Evaluates a block, if it only computes with literals.
    pub fn of_literals(block: &[Stmt]) -> Option<Self> {
        let mut evaluator = Self::default();
        let has_no_effect = block.iter().all(|stmt| matches!(stmt, Stmt::Let(..)));
        (has_no_effect && evaluator.run(block).is_some()).then_some(evaluator)
    }

    /// What a reduce function makes of two elements.
    pub fn combine(kernel: &Kernel, earlier: &[Const], later: &[Const]) -> Option<Vec<Const>> {
        let params =
            [(kernel.find(Kind::Accumulator)?, earlier), (kernel.find(Kind::Input)?, later)];
        let zeros =
            (0..).zip(&kernel.function.vars).map(|(id, var)| (Var(id), Const::of(var.ty, 0.0)));
        let mut evaluator =
            Evaluator { params: params.into(), vars: zeros.collect(), ..Default::default() };
        evaluator.run(&kernel.function.body)?;
        evaluator.output
    }

    pub fn value(&self, value: Value) -> Option<Const> {
        self.values.get(&value).copied()
    }

    fn values(&self, values: &[Value]) -> Option<Vec<Const>> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn run(&mut self, block: &[Stmt]) -> Option<()> {
        for stmt in block {
            match stmt {
                Stmt::Let(value, expr) => {
                    self.values.insert(*value, self.expr(expr)?);
                }
                Stmt::Set(var, value) => {
                    self.vars.insert(*var, self.value(*value)?);
                }
                Stmt::If(condition, then, otherwise) => {
                    let holds = self.value(*condition)? == Const::Bool(true);
                    self.run(if holds { then } else { otherwise })?;
                }
                Stmt::Output(_, values) => self.output = self.values(values),
                _ => return None,
            }
        }
        Some(())
    }

    fn expr(&self, expr: &Expr) -> Option<Const> {
        match expr {
            Expr::Const(constant) => Some(*constant),
            Expr::Op(op, operands) => Some(Const::apply(*op, &self.values(operands)?)),
            Expr::Get(var) => self.vars.get(var).copied(),
            Expr::Param(param, leaf) => self.params.get(param)?.get(*leaf as usize).copied(),
            _ => None,
        }
    }
}
