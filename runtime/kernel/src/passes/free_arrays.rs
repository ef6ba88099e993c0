//! Unrolls long loops where that leaves an array with none but known indices.
//!
//! A local array then becomes variables, and a table becomes literals. A GPU would otherwise keep
//! either in memory, which costs far more than the longer code.

use super::arrays::{MOST_VARIABLES, access, promote};
use super::dead_code;
use super::simplify::{Effort, simplify, unroll_counted};
use crate::analysis::Dataflow;
use crate::ir::{Array, Expr, Function, Space, Stmt, Turns, Value, Var, count, walk};
use std::collections::BTreeSet;

type Arrays = BTreeSet<Array>;

/// It takes a function whose loops have been counted.
pub(super) fn by_unrolling(function: &Function) -> Function {
    let mut wanted = in_memory(function);
    // The second trial leaves alone the loops that the first unrolled in vain.
    for _ in 0..2 {
        let Some(trial) = unrolled_for(function, &wanted) else { break };
        let left = in_memory(&trial);
        if left.is_disjoint(&wanted) {
            return trial;
        }
        wanted = &wanted - &left;
    }
    function.clone()
}

/// The arrays in use that are short enough to leave memory.
fn in_memory(function: &Function) -> Arrays {
    let mut arrays = Arrays::new();
    walk(&function.body, &mut |stmt| arrays.extend(access(stmt).map(|(array, _)| array)));
    arrays.retain(|&it| function[it].space != Space::Shared && function[it].len <= MOST_VARIABLES);
    arrays
}

fn unrolled_for(function: &Function, arrays: &Arrays) -> Option<Function> {
    let counters = deciding_counters(function, arrays);
    (!counters.is_empty()).then(|| {
        let unrolled = dead_code::remove(unroll_counted(function, counters));
        dead_code::remove(simplify(&promote(&unrolled), Effort::Plain))
    })
}

/// The counters that decide an index into one of the arrays, or the length of a loop around one.
fn deciding_counters(function: &Function, arrays: &Arrays) -> Vec<Var> {
    let index_of = |stmt: &Stmt| access(stmt).filter(|(array, _)| arrays.contains(array))?.1;
    let (mut counters, mut decided) = (Vec::new(), Vec::<Value>::new());
    walk(&function.body, &mut |stmt| match stmt {
        Stmt::Loop(Turns::Counted(counter), body)
            if count(body, |it| index_of(it).is_some()) > 0 =>
        {
            counters.push(counter.var);
            decided.extend([counter.from, counter.to]);
        }
        _ => decided.extend(index_of(stmt)),
    });
    let flow = Dataflow::new(function, |expr| matches!(expr, Expr::Op(..) | Expr::Item(..)));
    let deciding = flow.towards(&decided);
    counters.retain(|&counter| deciding.var(counter));
    counters
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Build, Builder, Frame, ParamId, Ty};

    /// Whether a loop is left, of one that fills an array and is followed by a read.
    fn keeps_its_loop(turns: i32, reads_at_position: bool) -> bool {
        let mut builder = Builder::default();
        let array = builder.array("items", Ty::I32, 100, Space::Local);
        let position = builder.define(Ty::I32, Expr::Position(Frame::Domain, 0));
        builder.count("i", 0, turns, |builder, counter| {
            let item = builder.mul(position, counter);
            builder.push(Stmt::SetItem(array, counter, item));
        });
        let index = if reads_at_position { position } else { builder.constant(77) };
        let item = builder.item(array, index);
        builder.push(Stmt::Output(ParamId(0), vec![item]));
        by_unrolling(&builder.finish()).has_loop()
    }

    #[test]
    fn a_long_loop_is_unrolled_only_if_that_frees_its_array_and_fits_the_budget() {
        assert!(!keeps_its_loop(100, false));
        assert!(keeps_its_loop(100, true));
        assert!(keeps_its_loop(1_000_000, false));
    }
}
