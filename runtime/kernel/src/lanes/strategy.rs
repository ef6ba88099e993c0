//! Decides from a kernel's structure whether it gets lanes, and over how many rows.

use crate::analysis::{Effects, Variance, Varies, is_commutative};
use crate::ir::lanes::{Read, Write};
use crate::ir::{Expr, Kernel, Kind, Op, ParamId, Stmt, Value, count, size, walk};

/// Beyond this, a second form costs too much compile time, and too much stack in a debug build.
const MOST_STATEMENTS: usize = 2500;
/// In local arrays that need lanes: 64 KiB of stack or more.
const MOST_ITEMS: u64 = 1024;
/// Half of AVX2's registers then hold one accumulator of the tile.
const TILE_ROWS: u8 = 4;
/// Of those that a tile repeats for each row.
const MOST_TILED_STATEMENTS: usize = 64;
/// Moving a value into lanes, or out of them, one by one costs about so many additions.
const MOVE_COST: usize = 3;

pub(super) fn is_possible(kernel: &Kernel, effects: &Effects) -> bool {
    let statements: usize = kernel.functions().map(|function| size(&function.body)).sum();
    !effects.has_groups
        && !effects.has_atomics
        && statements <= MOST_STATEMENTS
        && pushes_in_order(kernel)
}

/// Lanes push in the order of the domain only if each element pushes at most once to an output.
fn pushes_in_order(kernel: &Kernel) -> bool {
    let (body, is_push) = (&kernel.function.body, |stmt: &Stmt| matches!(stmt, Stmt::Push(..)));
    let sites = |id| count(body, |stmt| matches!(stmt, Stmt::Push(to, ..) if *to == id));
    kernel.each_param().all(|(id, _)| sites(id) <= 1)
        && !kernel.function.any(|stmt| matches!(stmt, Stmt::Loop(_, it) if count(it, is_push) > 0))
}

/// Whether each element loops over a stretch of its own in an array, and does little but load, as in
/// a sparse matrix's product. Lanes would gather every word, and wait for the longest stretch.
pub(super) fn follows_sparse_rows(kernel: &Kernel) -> bool {
    let (function, variance) = (&kernel.function, Variance::of(kernel, &kernel.function));
    let definitions = function.definitions();
    let is_own_load = |stmt: &Stmt| matches!(stmt, Stmt::Let(value, Expr::Element { .. }) if variance.value(*value).by_column());
    let is_at_counter = |stmt: &Stmt| {
        matches!(stmt, Stmt::Let(_, Expr::Element { index, .. })
            if variance.value(index[0]).by_column() && matches!(definitions.get(index[0]), Some(Expr::Get(_))))
    };
    function.any(|stmt| {
        matches!(stmt, Stmt::Loop(_, body) if variance.control(stmt).by_column()
            && count(body, is_at_counter) > 0
            && arithmetic(&function.body) < MOVE_COST * count(&function.body, is_own_load))
    })
}

fn arithmetic(block: &[Stmt]) -> usize {
    let mut cost = 0;
    walk(block, &mut |stmt| {
        if let Stmt::Let(_, Expr::Op(op, _)) = stmt {
            cost += op.cost();
        }
    });
    cost
}

/// Several rows, if a loop that all elements take alike loads lanes that they could share, as the
/// loop of a matrix product does, or if rows read the same cache lines, as those of a transpose do.
pub(super) fn rows(kernel: &Kernel, effects: &Effects) -> u8 {
    let (function, variance) = (&kernel.function, Variance::of(kernel, &kernel.function));
    let is_shared_load = |stmt: &Stmt| {
        let is_shared = |varies: Varies| varies.by_column() && !varies.by_row();
        matches!(stmt, Stmt::Let(value, Expr::Element { .. }) if is_shared(variance.value(*value)))
    };
    let is_repeated =
        |stmt: &Stmt| matches!(stmt, Stmt::Let(it, _) if variance.value(*it).by_row());
    let is_obstacle = |stmt: &Stmt| {
        variance.control(stmt) != Varies::NOT
            || matches!(stmt, Stmt::SetItem(..) | Stmt::Call { .. })
    };
    let gains = |stmt: &Stmt| matches!(stmt, Stmt::Loop(_, body) if count(body, is_shared_load) > 0 && count(body, is_repeated) > 0);
    let transposes = |stmt: &Stmt| {
        let Stmt::Let(_, Expr::Element { index, .. }) = stmt else { return false };
        let (column, mut row) = (variance.value(index[0]), index[1..].iter());
        column.by_row()
            && !column.by_column()
            && row.any(|&at| variance.value(at) == Varies::along(0))
    };
    let can_be_tiled = effects.is_elementwise()
        && !effects.discards
        && !kernel.is_reduction()
        && !function.any(is_obstacle)
        && count(&function.body, is_repeated) <= MOST_TILED_STATEMENTS;
    if can_be_tiled && function.any(|stmt| gains(stmt) || transposes(stmt)) { TILE_ROWS } else { 1 }
}

/// Whether a lane form fits the stack, and saves more arithmetic than it spends on moving values.
pub(super) fn pays(kernel: &Kernel, widened: &Kernel, rows: u8, effects: &Effects) -> bool {
    let arrays = widened.functions().flat_map(|function| &function.arrays);
    let items: u64 = arrays.filter(|it| it.ty.has_lanes).map(|it| u64::from(it.len)).sum();
    let (mut saved, mut moved) = (0, 0);
    for function in widened.functions() {
        let has_lanes = |value: &Value| function[*value].ty.has_lanes;
        walk(&function.body, &mut |stmt| match stmt {
            Stmt::Let(value, Expr::Op(op, _)) if has_lanes(value) => saved += Op::cost(*op),
            Stmt::Let(_, Expr::Lanes(Read::Lesser(..) | Read::Greater(..))) => saved += 1,
            Stmt::Let(_, Expr::Lanes(Read::Each(read))) if let Expr::Op(op, _) = **read => {
                saved += op.cost()
            }
            _ => moved += moves(widened, rows, stmt),
        });
    }
    // The plain form would fold such values in one chain, each step waiting for the last.
    let folds_in_order = kernel.is_reduction() && !is_commutative(kernel);
    items <= MOST_ITEMS && (effects.has_loop || folds_in_order || saved >= MOVE_COST * moved)
}

/// How many values of each element a statement moves one by one. A tile's gathers make up for that
/// in cache misses.
fn moves(kernel: &Kernel, rows: u8, stmt: &Stmt) -> usize {
    let is_apart = |param: &ParamId| {
        let layout = &kernel[*param].layout;
        // Pairs of words take only a shuffle or two.
        usize::from(layout.leaves.len() > 1 && !matches!(layout.size, 4 | 8))
    };
    match stmt {
        Stmt::Let(_, Expr::Param(param, _)) if kernel[*param].kind == Kind::Input => {
            is_apart(param)
        }
        Stmt::Let(_, Expr::Lanes(Read::Neighbours(param, ..))) => is_apart(param),
        Stmt::Let(_, Expr::Lanes(Read::Located(..))) => usize::from(rows == 1),
        Stmt::Let(_, Expr::Lanes(Read::Each(read))) => {
            usize::from(!matches!(**read, Expr::Item(..)))
        }
        Stmt::Lanes(Write::Store(param, values, _)) => values.len() * is_apart(param),
        Stmt::Lanes(Write::Each { write, .. }) => match &**write {
            Stmt::Output(param, values) => values.len() * is_apart(param),
            Stmt::Scatter { parts, .. } => parts.len(),
            _ => 0,
        },
        _ => 0,
    }
}
