//! Chooses how many elements an invocation takes, from the structure of its kernels.

use crate::analysis::{Variance, Varies};
use crate::ir::{Expr, Kernel, Kind, Space, Stmt, Var, each_assigned, size, walk};

/// Statements that a tile may have before they are shared.
const CODE_BUDGET: usize = 6_000;
/// Running values that a tile may keep in registers.
const REGISTER_BUDGET: usize = 64;

/// The largest useful tile, in columns and rows, for kernels over a domain with or without rows.
///
/// Straight-line kernels are bound by memory, and gain from having several loads in flight and, as
/// stencils, from sharing them between rows. Loops gain only if the tile shares what they read.
pub fn choose_tile(kernels: &[&Kernel], has_rows: bool) -> [u8; 2] {
    let has_effects = |kernel: &&Kernel| {
        kernel.group.is_some()
            || kernel
                .params
                .iter()
                .any(|param| matches!(param.kind, Kind::Scatter(_) | Kind::Pushed(_)))
            || kernel.function.arrays.iter().any(|array| !matches!(array.space, Space::Table(_)))
    };
    if kernels.iter().any(has_effects) {
        return [1, 1];
    }
    let code: usize = kernels.iter().map(|kernel| size(&kernel.function.body)).sum();
    let mut most = CODE_BUDGET / code.max(1);
    let mut tile = match kernels.iter().find(|kernel| kernel.function.has_loop()) {
        None if has_rows => [1, 8],
        None => [4, 1],
        Some(kernel) => {
            let reuse = Reuse::of(kernel);
            most = most.min(REGISTER_BUDGET / reuse.running_values.max(1));
            match reuse {
                Reuse { along_rows: true, down_columns: true, .. } if has_rows => [8, 8],
                Reuse { down_columns: true, .. } if has_rows => [1, 8],
                Reuse { along_rows: true, .. } if has_rows => [4, 1],
                Reuse { everywhere: true, .. } => [2, 1],
                _ => [1, 1],
            }
        }
    };
    while usize::from(tile[0] * tile[1]) > most.max(1) {
        tile[usize::from(tile[1] > tile[0])] /= 2;
    }
    tile
}

/// Which neighbours read the same elements, in loops that they all run alike.
#[derive(Default)]
struct Reuse {
    along_rows: bool,
    down_columns: bool,
    everywhere: bool,
    /// Variables that those loops change and that each element needs its own copy of.
    running_values: usize,
}

impl Reuse {
    fn of(kernel: &Kernel) -> Reuse {
        let (variance, mut reuse) = (Variance::of(kernel), Reuse::default());
        let mut running: Vec<Var> = Vec::new();
        walk(&kernel.function.body, &mut |stmt| {
            let Stmt::Loop(body) = stmt else { return };
            if variance.control(stmt) != Varies::NOT {
                return;
            }
            each_assigned(body, |var| running.push(var));
            walk(body, &mut |stmt| {
                if let Stmt::Let(value, Expr::Element { .. }) = stmt {
                    match variance.value(*value) {
                        Varies::NOT => reuse.everywhere = true,
                        Varies { x: false, .. } => reuse.along_rows = true,
                        Varies { y: false, .. } => reuse.down_columns = true,
                        _ => {}
                    }
                }
            });
        });
        running.sort();
        running.dedup();
        reuse.running_values =
            running.iter().filter(|&&var| variance.var(var) == Varies::FULLY).count();
        reuse
    }
}
