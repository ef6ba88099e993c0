//! Facts about functions that tell a back end how it may run them.

mod commutativity;
mod loops;
mod variance;

pub use commutativity::is_commutative;
pub use loops::{Counter, counters};
pub use variance::{Variance, Varies};
