//! Decides from a kernel's structure whether it gets a form in SIMD lanes, and over how many rows.

use brook_kernel::analysis::{Variance, Varies};
use brook_kernel::ir::{Array, Expr, Kernel, Kind, Layout, Stmt, Value, walk};

use super::divergence::{Divergence, Spread};

/// Beyond this, the second form costs too much compile time, and too much stack in a debug build.
const MOST_STATEMENTS: usize = 2500;
/// In local arrays that need lanes: 64 KiB of stack or more.
const MOST_ITEMS: u64 = 1024;
/// Half of AVX2's registers then hold one accumulator of the tile.
const TILE_ROWS: u8 = 4;
/// Of those that a tile repeats for each row.
const MOST_TILED_STATEMENTS: usize = 64;

pub struct Strategy {
    pub divergence: Divergence,
    pub variance: Variance,
    /// How many rows are computed together.
    pub rows: u8,
    /// Whether it scatters or pushes, and so must not compute an element twice.
    pub has_effects: bool,
}

impl Strategy {
    /// `None` if lanes cannot run the optimised kernel, or would not be faster.
    pub fn choose(kernel: &Kernel) -> Option<Strategy> {
        let function = &kernel.function;
        if kernel.group.is_some()
            || count(&function.body, |_| true) > MOST_STATEMENTS
            || !pushes_in_order(kernel)
        {
            return None;
        }
        let has_effects =
            function.any(|stmt| matches!(stmt, Stmt::Scatter { .. } | Stmt::Push(..)));
        let mut strategy = Strategy {
            divergence: Divergence::of(kernel),
            variance: Variance::of(kernel),
            rows: 1,
            has_effects,
        };
        let arrays = (0..)
            .map(Array)
            .zip(&function.arrays)
            .filter(|&(array, _)| strategy.divergence.array_varies(array));
        if arrays.map(|(_, array)| u64::from(array.len)).sum::<u64>() > MOST_ITEMS
            || !strategy.pays(kernel)
        {
            return None;
        }
        if strategy.gains_from_rows(kernel) {
            strategy.rows = TILE_ROWS;
        }
        Some(strategy)
    }

    /// Whether the arithmetic saved outweighs moving values into lanes and out of them one by one.
    fn pays(&self, kernel: &Kernel) -> bool {
        let is_varying = |value: &Value| self.divergence.value(*value) == Spread::Varying;
        let moves = |layout: &Layout| usize::from(layout.leaves.len() > 1 && layout.size != 4);
        let (mut saved, mut moved) = (0, 0);
        walk(&kernel.function.body, &mut |stmt| match stmt {
            Stmt::Let(value, Expr::Op(op, _)) if is_varying(value) => saved += op.cost(),
            Stmt::Let(value, Expr::Element { param, index, .. }) if is_varying(value) => {
                moved += if self.divergence.reads_neighbours(index) {
                    moves(&kernel[*param].layout)
                } else {
                    1
                };
            }
            Stmt::Let(value, Expr::Param(param, _))
                if is_varying(value) && kernel[*param].kind == Kind::Input =>
            {
                moved += moves(&kernel[*param].layout);
            }
            Stmt::Output(param, values) if !kernel.is_reduction() => {
                moved += values.len() * moves(&kernel[*param].layout)
            }
            Stmt::Scatter { leaves, .. } => moved += leaves.len(),
            _ => {}
        });
        kernel.function.has_loop() || saved >= 3 * moved
    }

    /// Whether a loop that all elements take alike loads lanes that several rows could share, as
    /// the loop of a matrix product does.
    fn gains_from_rows(&self, kernel: &Kernel) -> bool {
        let body = &kernel.function.body;
        let is_shared_load = |stmt: &Stmt| matches!(stmt, Stmt::Let(value, Expr::Element { .. }) if self.variance.value(*value) == Varies { x: true, y: false });
        let is_repeated =
            |stmt: &Stmt| matches!(stmt, Stmt::Let(value, _) if self.variance.value(*value).y);
        let is_obstacle = |stmt: &Stmt| {
            self.variance.control(stmt) != Varies::NOT
                || matches!(stmt, Stmt::SetItem(..) | Stmt::Discard(_))
        };
        !self.has_effects
            && !kernel.is_reduction()
            && !kernel.function.any(is_obstacle)
            && (1..=MOST_TILED_STATEMENTS).contains(&count(body, is_repeated))
            && kernel.function.any(|stmt| matches!(stmt, Stmt::Loop(body) if count(body, is_shared_load) > 0 && count(body, is_repeated) > 0))
    }
}

fn count(block: &[Stmt], test: impl Fn(&Stmt) -> bool) -> usize {
    let mut count = 0;
    walk(block, &mut |stmt| count += usize::from(test(stmt)));
    count
}

/// Lanes push in the order of the domain only if each element pushes at most once to an output.
fn pushes_in_order(kernel: &Kernel) -> bool {
    let is_push = |stmt: &Stmt| matches!(stmt, Stmt::Push(..));
    let outputs = kernel.each_param().filter(|(_, param)| matches!(param.kind, Kind::Pushed(_)));
    let mut sites = outputs.map(|(id, _)| {
        count(&kernel.function.body, |stmt| matches!(stmt, Stmt::Push(to, ..) if *to == id))
    });
    sites.all(|sites| sites <= 1)
        && !kernel.function.any(|stmt| matches!(stmt, Stmt::Loop(body) if count(body, is_push) > 0))
}
