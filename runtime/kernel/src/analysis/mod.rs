//! Facts about functions that tell a pass or a back end what it may do with them.

mod commutativity;
mod dataflow;
mod effects;
mod indices;
mod liveness;
mod usage;
mod variance;

pub use commutativity::is_commutative;
pub use dataflow::{Dataflow, Reached};
pub use effects::Effects;
pub use indices::{Affine, Indices};
pub use liveness::{Liveness, Vars};
pub use usage::{Usage, usages};
pub use variance::{Variance, Varies};
