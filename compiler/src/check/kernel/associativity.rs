//! Finds reduce functions that are plainly not associative, by trying them on small numbers.

use brook_kernel::analysis::Effects;
use brook_kernel::interpret::combine;
use brook_kernel::ir::{Const, Kernel, Kind};

/// Positive and small, so that they suit most bodies and overflow no type.
const TRIALS: [[f64; 3]; 3] = [[2.0, 3.0, 5.0], [7.0, 2.0, 3.0], [5.0, 7.0, 2.0]];

/// Far above any rounding error.
const TOLERANCE: f64 = 1e-3;

/// Whether grouping three elements in the two ways was seen to give different results.
pub fn is_refuted(kernel: &Kernel) -> bool {
    let can_be_tried = kernel.params.len() == 2 && !Effects::of(kernel).has_loop;
    can_be_tried && TRIALS.iter().any(|&trial| groupings_differ(kernel, trial) == Some(true))
}

fn groupings_differ(kernel: &Kernel, trial: [f64; 3]) -> Option<bool> {
    let leaves = &kernel[kernel.find(Kind::Accumulator)?].layout.leaves;
    let [a, b, c] = trial.map(|number| {
        leaves.iter().map(|leaf| Const::of(leaf.format.ty(), number)).collect::<Vec<_>>()
    });
    let left = combine(kernel, &combine(kernel, &a, &b), &c);
    let right = combine(kernel, &a, &combine(kernel, &b, &c));
    Some(left.iter().zip(right).any(|(left, right)| {
        let (left, right) = (left.number(), right.number());
        (left - right).abs() > TOLERANCE * left.abs().max(right.abs()).max(1.0)
    }))
}
