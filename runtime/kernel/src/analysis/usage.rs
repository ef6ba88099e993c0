//! Tells an emitter which expressions it may write where they are used.

use crate::ir::{Function, Stmt, device, lanes};

/// How a value is used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// How many operands are this value.
    pub count: u32,
    /// Whether something may be assigned between its definition and a use, or a use is repeated.
    /// If not, its expression gives the same result in the place of each use.
    pub needs_name: bool,
    /// Numbers the run of definitions that it is in. Any other statement ends a run.
    run: u32,
}

/// How each value of a function is used, indexed by [`Value`](crate::ir::Value).
pub fn usages(function: &Function) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); function.values.len()];
    scan(&function.body, &mut 0, &mut usages);
    usages
}

fn scan(block: &[Stmt], run: &mut u32, usages: &mut [Usage]) {
    for stmt in block {
        stmt.each_operand(|value| {
            let usage = &mut usages[value.index()];
            usage.count += 1;
            usage.needs_name |= usage.run != *run || repeats_operands(stmt);
        });
        if let Stmt::Let(value, _) = stmt {
            usages[value.index()].run = *run;
            continue;
        }
        *run += 1;
        for inner in stmt.blocks() {
            scan(inner, run, usages);
            *run += 1;
        }
    }
}

/// Whether a statement is spelled as a loop, or as several statements.
fn repeats_operands(stmt: &Stmt) -> bool {
    use crate::ir::Expr;
    match stmt {
        Stmt::Scatter { parts, .. } => parts.len() > 1,
        Stmt::Loop(..) | Stmt::Device(device::Write::Merge(..) | device::Write::Atomic(_)) => true,
        Stmt::Lanes(lanes::Write::Each { .. })
        | Stmt::Let(_, Expr::Lanes(lanes::Read::Each(_))) => true,
        _ => false,
    }
}
