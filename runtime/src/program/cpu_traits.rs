//! What the CPU back end needs to know of a kernel.

use brook_kernel::analysis::Effects;
use brook_kernel::ir::{self, Expr, Stmt};

/// Facts that are found once, when a program is made.
pub(crate) struct CpuTraits {
    pub uses_position: bool,
    /// Additions' worth of work for one element, very roughly.
    pub cost: usize,
}

impl CpuTraits {
    pub fn of(kernel: &ir::Kernel, optimised: &ir::Kernel) -> CpuTraits {
        /// Trip counts are not known, and too few threads cost more than too many.
        const TURNS: usize = 256;
        let mut cost = 0;
        ir::walk(&optimised.function.body, &mut |stmt| {
            cost += match stmt {
                Stmt::Let(_, Expr::Op(op, _)) => op.cost(),
                Stmt::Let(_, Expr::Element { .. }) | Stmt::Scatter { .. } | Stmt::Push(..) => 4,
                Stmt::Atomic(_) => 16,
                Stmt::Output(_, leaves) => 2 * leaves.len(),
                _ => 0,
            }
        });
        CpuTraits {
            // The plain form is made from the kernel as it was written.
            uses_position: Effects::of(kernel).uses_positions,
            cost: usize::max(cost, 1) * if optimised.function.has_loop() { TURNS } else { 1 },
        }
    }
}
