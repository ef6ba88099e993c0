//! Fuses one of the multiplications in `a * b ± c * d`.
//!
//! Drivers fuse a product only if it has no other use, so a sum and a difference of the same two
//! products, as in a rotation or a complex square, cost them an instruction more than they need.

use crate::ir::{Block, Builder, Expr, Function, Op, Stmt, Ty};

pub(super) fn sums_of_products(function: &Function) -> Function {
    let mut b = Builder::resume(Function { body: Block::new(), ..function.clone() });
    copy(&mut b, &function.body, &function.definitions());
    b.finish()
}

fn copy(b: &mut Builder, block: &[Stmt], definitions: &[Option<&Expr>]) {
    for stmt in block {
        let stmt = match stmt {
            Stmt::Let(value, Expr::Op(op @ (Op::Add | Op::Sub), terms))
                if b.ty(*value) == Ty::F32
                    && let [Some(Expr::Op(Op::Mul, factors)), Some(Expr::Op(Op::Mul, _))] =
                        [0, 1].map(|term| definitions[terms[term].index()]) =>
            {
                let addend = if *op == Op::Sub { b.op(Op::Neg, &[terms[1]]) } else { terms[1] };
                Stmt::Let(*value, Expr::Op(Op::Fma, vec![factors[0], factors[1], addend]))
            }
            Stmt::If(condition, then, otherwise) => Stmt::If(
                *condition,
                b.block(|b| copy(b, then, definitions)),
                b.block(|b| copy(b, otherwise, definitions)),
            ),
            Stmt::Loop(body) => Stmt::Loop(b.block(|b| copy(b, body, definitions))),
            other => other.clone(),
        };
        b.push(stmt);
    }
}
