//! Chooses whether a scatter adds straight to its target, or through bins in shared memory.

use super::calls::count;
use super::map::takes_runs_of;
use super::{Calls, Profile, Role, Schedule, Shapes};
use crate::shader::{Mapping, THREADS};

/// Bins take at least so many words if the device has them, so that one shader serves most targets.
const USUAL_WORDS: u32 = 4_096;
/// Bins pay where a workgroup adds so many elements for each one of the target.
const ELEMENTS_A_BIN: u32 = 4;
const MOST_ELEMENTS_AN_INVOCATION: u32 = 128;
/// Invocations wait for their loads turn by turn, so it takes this many times the usual number to fill a device.
const OVERSUBSCRIPTION: u32 = 8;

pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let target = calls.operands.iter().find(|operand| operand.role == Role::Scatter);
    let places = count(target.expect("a scatter has a target").extents());
    let leaves = calls.last().kernel.params[0].layout.leaves.len() as u32;
    match bin_words(places.saturating_mul(leaves), profile) {
        Some(words) if shapes.elements() / ELEMENTS_A_BIN >= places => binned(
            words,
            run(calls, shapes, profile),
            elements_an_invocation(places, shapes, profile),
            shapes,
            profile,
        ),
        // Neighbouring elements often hit neighbouring words, which a GPU changes together if
        // neighbouring invocations ask. That is worth more than wide loads.
        _ => Schedule::linear(1, shapes, profile),
    }
}

/// The size of the bins for a target of so many words, if shared memory has room for them.
fn bin_words(needed: u32, profile: &Profile) -> Option<u32> {
    let most = profile.memory.workgroup_bytes / 4;
    (needed <= most).then(|| needed.next_power_of_two().max(USUAL_WORDS).min(most))
}

fn run(calls: &Calls, shapes: &Shapes, profile: &Profile) -> u8 {
    let producers = Calls { calls: &calls.calls[..calls.calls.len() - 1], ..calls.clone() };
    if takes_runs_of(4, &producers, shapes, profile) { 4 } else { 1 }
}

/// A power of two: as many as leave the device full, and enough to pay for the bins.
fn elements_an_invocation(places: u32, shapes: &Shapes, profile: &Profile) -> u32 {
    let affordable = shapes.elements() / (OVERSUBSCRIPTION * profile.saturating_invocations);
    let needed = ELEMENTS_A_BIN * places.div_ceil(THREADS);
    1 << affordable.max(needed).min(MOST_ELEMENTS_AN_INVOCATION).ilog2()
}

fn binned(words: u32, run: u8, elements: u32, shapes: &Shapes, profile: &Profile) -> Schedule {
    let mapping = Mapping::Binned { run, turns: (elements / u32::from(run)) as u8, words };
    Schedule::new(mapping, [shapes.elements().div_ceil(THREADS * elements), 1], shapes, profile)
}
