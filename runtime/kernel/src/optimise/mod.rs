//! Makes functions smaller without changing what they compute.
//!
//! The same passes run on a kernel and, after fusing and tiling, on a whole entry point, where
//! they are what lets the elements of a tile share their loads.

mod arrays;
mod dead_code;
mod fold;
mod simplify;
mod trips;

pub(crate) use simplify::{Effort, constant_values};

use crate::ir::{Function, Kernel};

/// Folds constants, numbers values, forwards variables, hoists out of loops, unrolls short loops,
/// takes local arrays out of memory, and removes
/// what is then unused.
pub fn optimise(kernel: &Kernel) -> Kernel {
    let mut function = tidy(&kernel.function, Effort::Full);
    if arrays::promote(&mut function) {
        function = tidy(&function, Effort::Full);
    }
    let optimised = Kernel { function, ..kernel.clone() };
    debug_assert_eq!(optimised.verify(), Ok(()));
    optimised
}

pub(crate) fn tidy(function: &Function, effort: Effort) -> Function {
    dead_code::remove(simplify::simplify(function, effort))
}
