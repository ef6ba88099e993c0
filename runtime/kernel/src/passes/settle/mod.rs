//! Takes the decisions about floats that a result can show.
//!
//! The checker does this once, as its last step. Every later pass keeps each result's bits, so they
//! do not depend on optimisation, fusion or the length of a stream.

mod constants;
mod indices;
mod products;

use super::{Pass, inline};
use crate::ir::Kernel;

/// Inlines what is worth it, makes float indices exact, computes the approximate functions of
/// constants, and chooses the products that a device may fuse with a sum.
pub fn settle(kernel: &Kernel) -> Kernel {
    let kernel = indices::inline_on_the_way(inline::within_budget(kernel));
    let passes = [
        Pass::new("make indices exact", &indices::make_exact),
        Pass::new("evaluate constants", &constants::evaluate),
        Pass::new("contract products", &products::contract),
    ];
    super::run(kernel, &passes)
}
