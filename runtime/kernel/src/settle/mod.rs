//! Takes the decisions about floats that a result can show.
//!
//! The checker does this once, as its last step. Every later pass keeps each result's bits, so they
//! do not depend on optimisation, fusion or the length of a stream.

mod constants;
mod indices;
mod products;

use crate::ir::Function;

/// Makes float indices exact, computes the approximate functions of constants, and chooses the
/// products that a device may fuse with a sum.
pub fn settle(function: &Function) -> Function {
    products::contract(&constants::evaluate(&indices::make_exact(function)))
}
