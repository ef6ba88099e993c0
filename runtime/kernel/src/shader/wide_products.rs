//! Takes both words of a product from one 64-bit multiplication, which a GPU has an instruction for.

use crate::ir::{Expr, Function, Op, Stmt, Ty, walk};
use rustc_hash::FxHashSet;

pub(super) fn has_high_product(function: &Function) -> bool {
    function.any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Op(Op::MulHigh, _))))
}

/// Value numbering then finds that the two words have one product.
pub(super) fn widen(function: &Function) -> Function {
    let mut factors = FxHashSet::default();
    walk(&function.body, &mut |stmt| match stmt {
        Stmt::Let(value, Expr::Op(Op::MulHigh, it)) if function[*value].ty == Ty::U32 => {
            factors.extend([[it[0], it[1]], [it[1], it[0]]]);
        }
        _ => {}
    });
    function.rewrite(|builder, stmt| match stmt {
        Stmt::Let(value, Expr::Op(op @ (Op::Mul | Op::MulHigh), it))
            if factors.contains(&[it[0], it[1]]) =>
        {
            let [a, b] = [it[0], it[1]].map(|factor| builder.convert(factor, Ty::U64));
            let product = builder.mul(a, b);
            let word = if op == Op::Mul { product } else { builder.shr(product, 32u64) };
            builder.push(Stmt::Let(value, Expr::op(Op::Convert(Ty::U32), &[word])));
        }
        _ => builder.push(stmt),
    })
}
