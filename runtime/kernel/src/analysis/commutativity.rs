//! Whether a reduction may take its elements in any order.

use crate::ir::{Expr, Kernel, Kind, Stmt, Value};
use rustc_hash::FxHashMap;

/// Whether an optimised reduce function gives the same result with its two elements exchanged.
///
/// It is proved by numbering the values of both readings alike, so only straight-line code passes.
pub fn is_commutative(kernel: &Kernel) -> bool {
    let (Some(input), Some(accumulator)) =
        (kernel.find(Kind::Input), kernel.find(Kind::Accumulator))
    else {
        return false;
    };
    let mut numbers: FxHashMap<Expr, Value> = FxHashMap::default();
    let mut results = |earlier, later| {
        let mut numbered = vec![Value(0); kernel.function.values.len()];
        for stmt in &kernel.function.body {
            match stmt.clone().with_operands(|value| numbered[value.index()]) {
                Stmt::Let(value, mut expr) => {
                    match &mut expr {
                        Expr::Param(param, _) if *param == accumulator => *param = earlier,
                        Expr::Param(param, _) if *param == input => *param = later,
                        Expr::Op(op, operands) if op.is_commutative() => operands.sort(),
                        _ => {}
                    }
                    let next = Value(numbers.len() as u32);
                    numbered[value.index()] = *numbers.entry(expr).or_insert(next);
                }
                Stmt::Output(_, values) => return Some(values),
                _ => return None,
            }
        }
        None
    };
    results(accumulator, input)
        .is_some_and(|forwards| Some(forwards) == results(input, accumulator))
}
