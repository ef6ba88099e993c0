//! Runs reductions of rows, and the calls around them, with each row in the registers of one team.

use super::calls::count;
use super::reduction::{first_step, workgroup_bytes};
use super::{Call, Calls, Profile, Schedule, Shapes};
use crate::ir::{Kind, Layout};
use crate::shader::{Mapping, THREADS};

/// Statements that an invocation may have for its share of a row.
const CODE_BUDGET: usize = 8_000;
/// Words of one stream that it may hold.
const REGISTER_BUDGET: u32 = 96;

/// The schedule, if all the reductions take one step with the same teams, and the rest fits.
pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<Schedule> {
    let reducers = || calls.calls.iter().filter(|call| call.kernel.is_reduction());
    let mut teams = reducers().map(|reducer| team(reducer, shapes, profile));
    let (members, run) = teams.next()??;
    let runs = (shapes.domain[0] / run).div_ceil(members);
    let shared_bytes: u64 = reducers().map(|it| workgroup_bytes(total(it)) * 9 / 8).sum();
    let fits = shared_bytes <= profile.memory.workgroup_bytes.into() && fits(calls, runs * run);
    let rows = count(shapes.domain) / shapes.domain[0];
    let mapping = Mapping::Rows { members: members as u16, run: run as u8, runs: runs as u8 };
    (fits && teams.all(|other| other == Some((members, run))))
        .then(|| Schedule::new(mapping, [rows.div_ceil(THREADS / members), 1], shapes, profile))
}

fn total<'a>(reducer: &Call<'a>) -> &'a Layout {
    let accumulator = reducer.kernel.find(Kind::Accumulator);
    &reducer.kernel[accumulator.expect("a reduce function has an accumulator")].layout
}

/// The members and the run that a reduction has on its own, since they show in the bits of a sum.
fn team(reducer: &Call, shapes: &Shapes, profile: &Profile) -> Option<(u32, u32)> {
    let [_, height, depth, volumes] = shapes.domain;
    let target = [1, height, depth, volumes];
    let step = first_step(reducer, total(reducer), shapes.domain, target, profile);
    match step.team {
        _ if step.result != target => None,
        Some((Mapping::Teams { run, in_order: false }, shift)) => Some((1 << shift, run.into())),
        Some(_) => None,
        None => Some((1, 1)),
    }
}

/// Whether an invocation can take so many elements.
fn fits(calls: &Calls, elements: u32) -> bool {
    let statements: usize = calls.calls.iter().map(|call| call.tiling.statements).sum();
    let params = calls.calls.iter().flat_map(|call| &call.kernel.params);
    let widest =
        params.filter(|it| it.kind == Kind::Input).map(|it| it.layout.size.div_ceil(4)).max();
    statements * elements as usize <= CODE_BUDGET
        && widest.unwrap_or(0) * elements <= REGISTER_BUDGET
}
