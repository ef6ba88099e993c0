//! Rewrites a kernel so that it computes several neighbouring elements at once, in SIMD lanes.
//!
//! The result is in the [lane form](crate::ir::lanes) of the IR. What is the same for all lanes stays
//! a scalar. Where lanes part ways, each way runs under a mask.

mod control;
mod extremes;
mod interior;
mod memory;
mod strategy;
mod walks;
mod widen;

use crate::analysis::Effects;
use crate::ir::{Expr, Frame, Kernel, ParamId, Stmt, Subroutine, Ty};
use crate::passes;
pub use interior::{Edge, Interior, Taps, interior};
use widen::{Target, Widener};

/// A kernel in the lane form.
pub struct LaneKernel {
    /// Its code.
    pub kernel: Kernel,
    /// How many rows it computes together.
    pub rows: u8,
    /// The inputs whose columns it takes to count up by one. It cannot run if one of them is resized.
    pub counted_inputs: Vec<ParamId>,
}

/// The lane form of an optimised kernel, unless lanes cannot run it or would not be faster.
pub fn widen(kernel: &Kernel) -> Option<LaneKernel> {
    let effects = Effects::of(kernel);
    if !strategy::is_possible(kernel, &effects) || strategy::follows_sparse_rows(kernel) {
        return None;
    }
    let rows = strategy::rows(kernel, &effects);
    let function = Widener::element(kernel, rows, &effects, Target::Compiler);
    let subroutines = kernel.subroutines.iter().map(|subroutine| Subroutine {
        name: subroutine.name.clone(),
        params: subroutine.params.iter().chain([&Ty::BOOL]).map(|ty| ty.with_lanes(true)).collect(),
        function: Widener::subroutine(kernel, subroutine),
    });
    let widened = kernel.with_code(function, subroutines.collect());
    debug_assert_eq!(widened.verify(), Ok(()), "in the lane form");
    let counted_inputs = counted_inputs(kernel);
    strategy::pays(kernel, &widened, rows, &effects).then_some(LaneKernel {
        kernel: widened,
        rows,
        counted_inputs,
    })
}

/// The lane form of any kernel without calls, for an interpreter, to which lanes always pay. A span
/// may then have atomics, barriers and any number of pushes.
///
/// Unless `is_in_a_row`, the lanes of a span may have any positions, and each is read by itself.
pub fn widen_for_interpreter(kernel: &Kernel, is_in_a_row: bool) -> LaneKernel {
    let kernel = &passes::count_loops(&passes::bound_pushes(kernel));
    let effects = Effects::of(kernel);
    let rows = if is_in_a_row { strategy::rows(kernel, &effects) } else { 1 };
    let function = Widener::element(kernel, rows, &effects, Target::Interpreter { is_in_a_row });
    let widened = kernel.with_code(function, Vec::new());
    debug_assert_eq!(widened.verify(), Ok(()), "in the lane form");
    LaneKernel { kernel: widened, rows, counted_inputs: counted_inputs(kernel) }
}

fn counted_inputs(kernel: &Kernel) -> Vec<ParamId> {
    let is_counted = |&input: &ParamId| {
        let column = Expr::Position(Frame::Input(input), 0);
        kernel.function.any(|stmt| matches!(stmt, Stmt::Let(_, expr) if *expr == column))
    };
    kernel.each_param().map(|(id, _)| id).filter(is_counted).collect()
}
