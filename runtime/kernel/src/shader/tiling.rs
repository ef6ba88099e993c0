//! Chooses how many elements an invocation takes, from the structure of its kernels.

use crate::analysis::{Effects, Variance, Varies};
use crate::ir::{Expr, Kernel, Stmt, Var, each_assigned, size, walk};

/// Statements that a tile may have before they are shared.
const CODE_BUDGET: usize = 6_000;
/// Running values that a tile may keep in registers. With more, too few invocations run at once to
/// hide the time that loads take.
const REGISTER_BUDGET: usize = 32;

/// The elements that one invocation takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Columns and rows.
    pub size: [u8; 2],
    /// Whether it is like a matrix product: all its loops run alike for every element, and read
    /// along both rows and columns. Such a kernel reads far more than it writes.
    pub is_product: bool,
}

impl Tile {
    /// One element.
    pub const SINGLE: Tile = Tile { size: [1, 1], is_product: false };
}

/// The largest useful tile for kernels over a domain with or without rows.
///
/// Straight-line kernels are bound by memory, and gain from having several loads in flight and, as
/// stencils, from sharing them between rows. Loops gain only if the tile shares what they read.
pub fn choose_tile(kernels: &[&Kernel], has_rows: bool) -> Tile {
    let can_be_tiled = |effects: Effects| effects.is_elementwise() && effects.local_items == 0;
    if !kernels.iter().all(|kernel| can_be_tiled(Effects::of(kernel))) {
        return Tile::SINGLE;
    }
    let is_read = |stmt: &Stmt| matches!(stmt, Stmt::Let(_, Expr::Element { .. }));
    let code: usize = kernels.iter().map(|kernel| size(&kernel.function.body)).sum();
    let mut most = CODE_BUDGET / code.max(1);
    let mut is_product = false;
    let mut tile = match kernels.iter().find(|kernel| kernel.function.has_loop()) {
        None if has_rows => [1, 8],
        None => [4, 1],
        Some(kernel) => {
            let reuse = Reuse::of(kernel);
            most = most.min(REGISTER_BUDGET / reuse.running_values.max(1));
            is_product = has_rows && reuse.along_rows && reuse.down_columns && !reuse.diverges;
            match reuse {
                Reuse { along_rows: true, down_columns: true, .. } if has_rows => [4, 6],
                Reuse { down_columns: true, .. } if has_rows => [1, 8],
                Reuse { along_rows: true, .. } if has_rows => [4, 1],
                Reuse { everywhere: true, .. } => [4, 1],
                // Two loops in turn share the work of finding their place, and even out in length.
                _ if has_rows && !kernel.function.any(is_read) => [1, 2],
                _ => [1, 1],
            }
        }
    };
    while usize::from(tile[0] * tile[1]) > most.max(1) {
        tile[usize::from(tile[1] > tile[0])] /= 2;
    }
    Tile { size: tile, is_product }
}

/// Which neighbours read the same elements, in loops that they all run alike.
#[derive(Default)]
struct Reuse {
    along_rows: bool,
    down_columns: bool,
    everywhere: bool,
    /// Whether it has other loops too.
    diverges: bool,
    /// Variables that those loops change and that each element needs its own copy of.
    running_values: usize,
}

impl Reuse {
    fn of(kernel: &Kernel) -> Reuse {
        let (variance, mut reuse) = (Variance::of(kernel, &kernel.function), Reuse::default());
        let mut running: Vec<Var> = Vec::new();
        walk(&kernel.function.body, &mut |stmt| {
            let Stmt::Loop(_, body) = stmt else { return };
            if variance.control(stmt) != Varies::NOT {
                reuse.diverges = true;
                return;
            }
            each_assigned(body, |var| running.push(var));
            walk(body, &mut |stmt| {
                if let Stmt::Let(value, Expr::Element { .. }) = stmt {
                    let varies = variance.value(*value);
                    match (varies.by_column(), varies.by_row()) {
                        (false, false) => reuse.everywhere = true,
                        (false, true) => reuse.along_rows = true,
                        (true, false) => reuse.down_columns = true,
                        (true, true) => {}
                    }
                }
            });
        });
        running.sort();
        running.dedup();
        let is_own = |varies: Varies| varies.by_column() && varies.by_row();
        reuse.running_values = running.iter().filter(|&&var| is_own(variance.var(var))).count();
        reuse
    }
}
