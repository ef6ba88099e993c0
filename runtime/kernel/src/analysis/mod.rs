//! Facts about functions that tell a pass or a back end what it may do with them.

mod arithmetic;
mod commutativity;
mod constants;
mod dataflow;
mod effects;
mod footprint;
mod index_ranges;
mod indices;
mod intervals;
mod liveness;
mod loop_loads;
mod piecewise;
mod totals;
mod usage;
mod variance;

pub use arithmetic::{Arithmetic, likely_instructions};
pub use commutativity::is_commutative;
pub use constants::{ConstantLeaf, all_index_constants, index_constants, loop_constants};
pub use dataflow::{Dataflow, Reached};
pub use effects::Effects;
pub use footprint::{Edge, Footprint, Neighbourhood, Setting, Tap};
pub use index_ranges::index_ranges;
pub use indices::{Affine, Indices};
pub use intervals::{Interval, Intervals};
pub use liveness::{Liveness, Vars};
pub use loop_loads::{
    LoopLoad, Segments, TransposedLoad, UniformLoop, segments, transposed_loads, uniform_loops,
};
pub use totals::totals;
pub use usage::{Usage, usages};
pub use variance::{Variance, Varies};
