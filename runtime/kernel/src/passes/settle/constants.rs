//! Computes the approximate operations whose operands are constant as the kernel is written.
//!
//! A device would round them differently, so the optimiser leaves alone any that it finds later.

use crate::ir::{Expr, Function, Op, Stmt};
use crate::passes::constant_values;

pub(super) fn evaluate(function: &Function) -> Function {
    let constants = constant_values(function);
    function.rewrite(|builder, stmt| {
        let Stmt::Let(value, expr @ Expr::Op(op, operands)) = &stmt else {
            return builder.push(stmt);
        };
        let is_square =
            || constants[operands[1].index()].is_some_and(|power| power.number() == 2.0);
        let settled = match constants[value.index()] {
            // A checked run says where an infinity or a NaN was made.
            Some(result) if op.is_approximate(result.ty()) && result.number().is_finite() => {
                Expr::Const(result)
            }
            _ if *op == Op::Pow && is_square() => Expr::op(Op::Mul, &[operands[0]; 2]),
            _ => expr.clone(),
        };
        builder.push(Stmt::Let(*value, settled));
    })
}
