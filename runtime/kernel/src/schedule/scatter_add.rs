//! Chooses whether atomic additions go straight to their target, or through bins in shared memory.

use super::calls::count;
use super::map::takes_runs_of;
use super::{Call, Calls, Profile, Schedule, Shapes, Stream};
use crate::ir::ParamId;
use crate::shader::{Arg, Mapping, THREADS};

/// Bins take at least so many words if the device has them, so that one shader serves most targets.
const USUAL_WORDS: u32 = 4_096;
/// Bins pay where a workgroup adds so many elements for each one of the target.
const ELEMENTS_A_BIN: u32 = 4;
const MOST_ELEMENTS_AN_INVOCATION: u32 = 128;
/// Invocations wait for their loads turn by turn, so it takes this many times the usual number to fill a device.
const OVERSUBSCRIPTION: u32 = 8;

/// The scatter arrays of the last kernel that get bins.
struct Targets {
    /// A bit for each parameter.
    params: u32,
    /// The elements of them all.
    places: u32,
    /// The size of the bins of each.
    words: u32,
}

pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    match Targets::among(&[ParamId(0)], calls, shapes, profile) {
        Some(targets) => targets.binned(run(calls, shapes, profile), shapes, profile),
        // Neighbouring elements often hit neighbouring words, which a GPU changes together if
        // neighbouring invocations ask. That is worth more than wide loads.
        None => Schedule::linear(1, shapes, profile),
    }
}

/// The schedule of a map whose own additions gain from bins. Its elements may be long, so it must
/// still fill the device when each invocation takes several.
pub(super) fn for_map(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<Schedule> {
    let last = calls.last();
    // The elements of an invocation would share one limit on the turns of their loops.
    let may_cut = |call: &Call| {
        if profile.cuts_loops { call.effects.has_loop } else { call.tiling.may_loop_for_ever }
    };
    if last.tiling.totals.is_empty() || calls.calls.iter().any(may_cut) {
        return None;
    }
    let targets = Targets::among(&last.tiling.totals, calls, shapes, profile)?;
    (shapes.elements() / targets.elements_needed() >= profile.saturating_invocations)
        .then(|| targets.binned(1, shapes, profile))
}

impl Targets {
    /// Those of some parameters that are small enough, if there are any.
    fn among(
        params: &[ParamId],
        calls: &Calls,
        shapes: &Shapes,
        profile: &Profile,
    ) -> Option<Targets> {
        let most_words = profile.memory.workgroup_bytes / 4 / params.len() as u32;
        let mut targets = Targets { params: 0, places: 0, words: 0 };
        for &param in params.iter().filter(|param| param.0 < u32::BITS) {
            let Some(stream) = last_stream(calls, param).filter(|it| it.is_dense) else { continue };
            let places = count(stream.extents);
            let words = places.saturating_mul(stream.layout.leaves.len() as u32);
            if words <= most_words && places <= shapes.elements() / ELEMENTS_A_BIN {
                targets.params |= 1 << param.0;
                targets.places += places;
                targets.words =
                    targets.words.max(words.next_power_of_two().max(USUAL_WORDS).min(most_words));
            }
        }
        (targets.params != 0).then_some(targets)
    }

    /// The elements that an invocation must take to pay for the bins.
    fn elements_needed(&self) -> u32 {
        ELEMENTS_A_BIN * self.places.div_ceil(THREADS)
    }

    /// An invocation takes a power of two of elements: as many as leave the device full, and enough.
    fn binned(&self, run: u8, shapes: &Shapes, profile: &Profile) -> Schedule {
        let affordable = shapes.elements() / (OVERSUBSCRIPTION * profile.saturating_invocations);
        let elements =
            1 << affordable.max(self.elements_needed()).min(MOST_ELEMENTS_AN_INVOCATION).ilog2();
        let (turns, targets, words) = ((elements / u32::from(run)) as u8, self.params, self.words);
        let workgroups = [shapes.elements().div_ceil(THREADS * elements), 1];
        Schedule::new(Mapping::Binned { run, turns, targets, words }, workgroups, shapes, profile)
    }
}

/// The stream that the last call has for a parameter.
fn last_stream<'a>(calls: &'a Calls, param: ParamId) -> Option<&'a Stream<'a>> {
    let first = calls.args.len() - calls.last().kernel.params.len();
    match calls.args[first + param.index()] {
        Arg::Operand(operand) => calls.operands[usize::from(operand)].stream(),
        _ => None,
    }
}

fn run(calls: &Calls, shapes: &Shapes, profile: &Profile) -> u8 {
    let producers = Calls { calls: &calls.calls[..calls.calls.len() - 1], ..calls.clone() };
    if takes_runs_of(4, &producers, shapes, profile) { 4 } else { 1 }
}
