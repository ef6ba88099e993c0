//! Joins a product to the sum that it is written in, as C allows.
//!
//! A product that is assigned, or used twice, stays rounded: algorithms that recover a rounding
//! error rely on that.

use crate::ir::{Builder, Expr, Function, Op, Stmt, Value, walk};

pub(super) fn contract(function: &Function) -> Function {
    let products = lone_products(function);
    let mut is_joined = vec![false; products.len()];
    walk(&function.body, &mut |stmt| {
        if let Some((_, _, terms)) = as_sum(stmt)
            && let Some(product) = terms.iter().find(|term| products[term.index()].is_some())
        {
            is_joined[product.index()] = true;
        }
    });
    let factors = |term: Value| products[term.index()].filter(|_| is_joined[term.index()]);
    function.rewrite(|builder, stmt| match (&stmt, as_sum(&stmt)) {
        (Stmt::Let(value, _), _) if is_joined[value.index()] => {}
        (_, Some((sum, op, [left, right]))) if let Some([a, b]) = factors(left) => {
            let addend = signed(builder, op, right);
            builder.push(Stmt::Let(sum, Expr::op(Op::MulAdd, &[a, b, addend])));
        }
        (_, Some((sum, op, [left, right]))) if let Some([a, b]) = factors(right) => {
            let a = signed(builder, op, a);
            builder.push(Stmt::Let(sum, Expr::op(Op::MulAdd, &[a, b, left])));
        }
        _ => builder.push(stmt),
    })
}

/// For each product of floats that is used once, its factors. Products of literals are left to fold.
fn lone_products(function: &Function) -> Vec<Option<[Value; 2]>> {
    let (definitions, uses) = (function.definitions(), function.use_counts());
    let factors = |value: Value| {
        let (Op::Mul, &[a, b]) = definitions.op(value)? else { return None };
        let is_literal = definitions.literal(a).and(definitions.literal(b)).is_some();
        (function[value].ty.is_float() && uses[value.index()] == 1 && !is_literal).then_some([a, b])
    };
    (0..uses.len() as u32).map(Value).map(factors).collect()
}

fn as_sum(stmt: &Stmt) -> Option<(Value, Op, [Value; 2])> {
    match stmt {
        Stmt::Let(sum, Expr::Op(op @ (Op::Add | Op::Sub), terms)) => {
            Some((*sum, *op, [terms[0], terms[1]]))
        }
        _ => None,
    }
}

/// A value with the sign that it has on the right of `op`.
fn signed(builder: &mut Builder, op: Op, value: Value) -> Value {
    if op == Op::Sub { builder.op(Op::Neg, &[value]) } else { value }
}
