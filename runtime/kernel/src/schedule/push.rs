//! Lays out the passes of a kernel with variable outputs.
//!
//! The pass that counts and the pass that stores must give each invocation the same elements. So
//! both take the schedule of a [`Task::Count`] that has all the kernel's outputs.

use super::map::takes_runs_of;
use super::reduction::workgroup_bytes;
use super::{Calls, Profile, Schedule, Shapes};
use crate::ir::{Kernel, Kind};
use crate::shader::{Arg, Mapping, Task};

/// The workgroup memory that pooled values may take, beside their sums, on any device.
const POOL_BYTES: u64 = 12 << 10;

pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let stores_values = calls.args.iter().any(|arg| matches!(arg, Arg::Pushed { .. }));
    if calls.task != Task::Count && !stores_values {
        return Schedule::linear(1, shapes, profile);
    }
    let takes = |run: u8| takes_runs_of(run, calls, shapes, profile);
    match [8, 4].into_iter().find(|&run| fits_pool(calls.last().kernel, run) && takes(run)) {
        Some(run) => {
            Schedule { mapping: Mapping::Pooled { run }, ..Schedule::linear(run, shapes, profile) }
        }
        None => Schedule::linear(if takes(4) { 4 } else { 1 }, shapes, profile),
    }
}

/// Whether a kernel has one variable output, and all that a workgroup may push to it fits the pool.
fn fits_pool(kernel: &Kernel, run: u8) -> bool {
    let mut outputs = kernel.params.iter().filter(|param| matches!(param.kind, Kind::Pushed(_)));
    let (Some(output), None) = (outputs.next(), outputs.next()) else { return false };
    let Kind::Pushed(Some(bound)) = output.kind else { return false };
    let pushes = u64::from(bound) * u64::from(run);
    (1..=POOL_BYTES).contains(&pushes.saturating_mul(workgroup_bytes(&output.layout)))
}
