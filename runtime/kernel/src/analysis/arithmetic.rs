//! Estimates the instructions that a GPU spends on arithmetic for one element.

use super::Variance;
use crate::ir::{Const, Expr, Function, Op, Stmt, Turns, Value};

/// The instructions of a quotient or a transcendental function.
const LONG_OPERATION: u64 = 8;

/// Counts the arithmetic of a function without calls.
pub struct Arithmetic<'a> {
    /// The function.
    pub function: &'a Function,
    /// How its values vary.
    pub variance: &'a Variance,
    /// For each value, the constant that it is. Without them, every loop counts as one turn.
    pub constants: Option<&'a [Option<Const>]>,
}

impl Arithmetic<'_> {
    /// The instructions of a block, with the longer side of each branch. It is `None` if the
    /// constants do not say how long a loop runs.
    pub fn of(&self, block: &[Stmt]) -> Option<u64> {
        block.iter().try_fold(0u64, |total, stmt| Some(total.saturating_add(self.statement(stmt)?)))
    }

    fn statement(&self, stmt: &Stmt) -> Option<u64> {
        Some(match stmt {
            Stmt::Let(value, Expr::Op(op, _)) => self.operation(*op, *value),
            Stmt::If(_, then, otherwise) => {
                self.of(then)?.max(self.of(otherwise)?).saturating_add(1)
            }
            Stmt::Loop(turns, body) => self.of(body)?.saturating_mul(self.turns(*turns)?),
            _ => 0,
        })
    }

    /// An index that differs along one axis only is shared by a whole row or column, and so is left out.
    fn operation(&self, op: Op, result: Value) -> u64 {
        let (ty, axes) = (self.function[result].ty, self.variance.value(result).axes().count());
        let is_long = op.is_approximate(ty) || matches!(op, Op::Div | Op::Rem);
        let each = if is_long { LONG_OPERATION } else { 1 } * u64::from(ty.words());
        if axes > usize::from(!ty.is_float()) { each } else { 0 }
    }

    fn turns(&self, turns: Turns) -> Option<u64> {
        let Some(constants) = self.constants else { return Some(1) };
        let Turns::Counted(counter) = turns else { return None };
        let [from, to] = [counter.from, counter.to].map(|it| constants[it.index()]);
        Some((to?.integer() - from?.integer()).max(0) as u64)
    }
}
