//! Which values are written where they are used, so that the code reads like its source.

use brook_kernel::ir::{Expr, Function, Stmt};

/// rustc's time grows faster than an expression's depth.
const DEEPEST: u8 = 6;

#[derive(Clone, Copy, Default)]
struct Uses {
    /// The stretch of statements that defines the value. Nothing is assigned before its end.
    stretch: u32,
    count: u32,
    has_left_stretch: bool,
}

/// For each value, whether it needs no `let` of its own.
pub fn find(function: &Function) -> Vec<bool> {
    let mut uses = vec![Uses::default(); function.values.len()];
    count(&function.body, &mut uses, &mut 0);
    let (mut is_inlined, mut depths) = (vec![false; uses.len()], vec![0; uses.len()]);
    brook_kernel::ir::walk(&function.body, &mut |stmt| {
        let Stmt::Let(value, expr) = stmt else { return };
        let (Uses { count, has_left_stretch, .. }, mut depth) = (uses[value.index()], 1);
        expr.each_operand(|operand| depth = depth.max(depths[operand.index()] + 1));
        is_inlined[value.index()] = match expr {
            Expr::Const(_) => true,
            _ if has_left_stretch => false,
            Expr::Get(_) => true,
            _ => count <= 1 && depth < DEEPEST,
        };
        depths[value.index()] = if is_inlined[value.index()] { depth } else { 0 };
    });
    is_inlined
}

fn count(block: &[Stmt], uses: &mut [Uses], stretch: &mut u32) {
    for stmt in block {
        stmt.each_operand(|operand| {
            let uses = &mut uses[operand.index()];
            uses.count += 1;
            uses.has_left_stretch |= uses.stretch != *stretch;
        });
        if let Stmt::Let(value, _) = stmt {
            uses[value.index()].stretch = *stretch;
            continue;
        }
        for inner in stmt.blocks() {
            *stretch += 1;
            count(inner, uses, stretch);
        }
        *stretch += 1;
    }
}
