//! Facts about functions that tell a back end how it may run them.

mod commutativity;
mod dataflow;
mod loops;
mod variance;

pub use commutativity::is_commutative;
pub use dataflow::{Dataflow, Reached};
pub use loops::{Counter, counters};
pub use variance::{Variance, Varies};
