//! Estimates the instructions that a GPU spends on arithmetic for one element.

use super::Variance;
use crate::ir::{Const, Expr, Function, Op, Stmt, Turns, Ty, Value};

/// The instructions of a quotient or a transcendental function.
const LONG_OPERATION: u64 = 8;
/// A load from a cache takes as long as so many.
const LOAD: u64 = 4;
const FEW_TURNS: u64 = 4;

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
        if axes > usize::from(!ty.is_float()) { instructions(op, ty) } else { 0 }
    }

    fn turns(&self, turns: Turns) -> Option<u64> {
        self.constants.map_or(Some(1), |constants| known_turns(turns, constants))
    }
}

fn instructions(op: Op, result: Ty) -> u64 {
    let is_long = op.is_approximate(result) || matches!(op, Op::Div | Op::Rem);
    u64::from(result.words()) * if is_long { LONG_OPERATION } else { 1 }
}

fn known_turns(turns: Turns, constants: &[Option<Const>]) -> Option<u64> {
    let Turns::Counted(counter) = turns else { return None };
    let [from, to] = [counter.from, counter.to].map(|it| constants[it.index()]);
    Some((to?.integer() - from?.integer()).max(0) as u64)
}

/// A generous guess at all the instructions of a block, loads too. A loop whose length the constants
/// do not tell is taken to have `usual_turns`, or only a few if it is within another such.
pub fn likely_instructions(
    function: &Function,
    block: &[Stmt],
    constants: &[Option<Const>],
    usual_turns: u64,
) -> u64 {
    let of = |block, usual_turns| likely_instructions(function, block, constants, usual_turns);
    let statements = block.iter().map(|stmt| match stmt {
        Stmt::Let(value, Expr::Op(op, _)) => instructions(*op, function[*value].ty),
        Stmt::Let(_, Expr::Element { .. } | Expr::Item(..)) => LOAD,
        Stmt::If(_, then, otherwise) => of(then, usual_turns).max(of(otherwise, usual_turns)),
        Stmt::Loop(turns, body) => match known_turns(*turns, constants) {
            Some(turns) => of(body, usual_turns).saturating_mul(turns),
            None => of(body, FEW_TURNS).saturating_mul(usual_turns),
        },
        _ => 0,
    });
    statements.fold(0, u64::saturating_add)
}
