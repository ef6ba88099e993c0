//! Runs reductions of rows or columns, and the calls around them, with each line in the registers of one team.

use super::calls::count;
use super::reduction::{CHUNK, first_step, workgroup_bytes};
use super::{Call, Calls, Profile, Schedule, Shapes};
use crate::ir::{Kind, Layout};
use crate::shader::{Mapping, THREADS};

/// Statements that an invocation may have for its share of a line.
const CODE_BUDGET: usize = 8_000;
/// Words of one stream that it may hold.
const REGISTER_BUDGET: u32 = 96;

/// The schedule, if the teams can combine elements as each reduction would on its own, and the rest fits.
pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<Schedule> {
    let axis = reducers(calls).next()?.reduced_axis;
    let (mapping, members, held) = match axis {
        0 => of_rows(calls, shapes, profile)?,
        _ => of_columns(axis, shapes)?,
    };
    let shared_bytes: u64 = reducers(calls).map(|it| workgroup_bytes(total(it)) * 9 / 8).sum();
    let lines = count(shapes.domain) / shapes.domain[usize::from(axis)];
    (shared_bytes <= profile.memory.workgroup_bytes.into() && fits(calls, held))
        .then(|| Schedule::new(mapping, [lines.div_ceil(THREADS / members), 1], shapes, profile))
}

/// A mapping, the members of a team, and the elements that each holds.
type Teams = (Mapping, u32, u32);

fn of_rows(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<Teams> {
    let mut teams = reducers(calls).map(|reducer| team(reducer, shapes, profile));
    let (members, run) = teams.next()??;
    let runs = (shapes.domain[0] / run).div_ceil(members);
    let mapping = Mapping::Rows { members: members as u16, run: run as u8, runs: runs as u8 };
    teams.all(|other| other == Some((members, run))).then_some((mapping, members, runs * run))
}

/// On its own, a reduction folds chunks of a column, and then their totals as one more chunk.
fn of_columns(axis: u8, shapes: &Shapes) -> Option<Teams> {
    let length = shapes.domain[usize::from(axis)];
    let (members, stretch) = (length.div_ceil(CHUNK).next_power_of_two(), length.min(CHUNK));
    let mapping = Mapping::Columns { axis, members: members as u8, stretch: stretch as u8 };
    (members <= CHUNK && shapes.domain[0] > 1).then_some((mapping, members, stretch))
}

fn reducers<'a>(calls: &Calls<'a>) -> impl Iterator<Item = &'a Call<'a>> {
    calls.calls.iter().filter(|call| call.kernel.is_reduction())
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
