//! Cuts a reduction into steps that each shorten one axis, `.x` first, so that elements stay in order.
//!
//! A block is the elements along that axis that become one element of the target. A step folds each
//! chunk of a block into one element. A team is several invocations that share a chunk.

use super::{Axes, Call, Calls, Operand, Profile, Role, Schedule, Shapes, Stream};
use crate::ir::{Kind, Layout};
use crate::shader::{Arg, Mapping, THREADS};

/// Elements that an invocation folds on its own.
pub(super) const CHUNK: u32 = 64;
/// Elements that a member of a team folds.
const SHARE: u32 = 32;
/// As `SHARE`, where that saves a further step.
const LONGEST_SHARE: u32 = 128;
/// As `SHARE`, where they have to be consecutive: neighbours then read further apart.
const ORDERED_SHARE: u32 = 16;
/// Shorter rows are not worth a team.
const SHORTEST_TEAM_BLOCK: u32 = 32;
/// The members of the smallest team.
const SMALLEST_TEAM: u32 = 8;
/// Rows of this length are folded as quickly one by one as run together.
const LONG_ROW: u32 = 256;

/// The mapping of a team, and log2 of its members.
pub type Team = (Mapping, u32);

/// One step of a reduction.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The axis that it shortens.
    pub axis: usize,
    /// The length of a block.
    pub block: u32,
    /// The length of a chunk.
    pub chunk: u32,
    /// The extents of what it makes. The last step makes those of the target.
    pub result: Axes,
    /// The invocations that share a chunk, if several do.
    pub team: Option<Team>,
}

/// What to do to a reduction before its next step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Regrouping {
    /// Nothing.
    Keep,
    /// See the same elements with fewer axes.
    Merge {
        /// The new extents of the domain, and of each input and output.
        domain: Axes,
        /// The new extents of the target.
        target: Axes,
    },
    /// Run the fused calls in a pass of their own, since they need the axes as they are. Then ask again.
    Unfuse,
}

impl Step {
    /// The first step from a domain towards a target.
    pub fn new(domain: Axes, target: Axes, chunk: u32, team: Option<Team>) -> Step {
        let (axis, block) = first_block(domain, target);
        let mut result = domain;
        result[axis] = target[axis] * block.div_ceil(chunk);
        Step { axis, block, chunk, result, team }
    }
}

/// The first step of what remains of a reduction. The operand for its result is the target.
pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let target = target(calls);
    let step = first_step(calls.last(), target.layout, shapes.domain, target.extents, profile);
    Schedule::fold(step, shapes, profile)
}

/// The first step by which compute shaders reduce a domain of some elements to a target.
pub fn first_step(
    reducer: &Call,
    element: &Layout,
    domain: Axes,
    target: Axes,
    profile: &Profile,
) -> Step {
    let (axis, block) = first_block(domain, target);
    let (chunk, team) = chunk_and_team(reducer, element, axis, block, profile);
    Step::new(domain, target, chunk, team)
}

/// The axis that is folded first, and the length of a block along it.
fn first_block(domain: Axes, target: Axes) -> (usize, u32) {
    let axis = (0..4).find(|&axis| domain[axis] != target[axis]).unwrap_or(0);
    (axis, domain[axis] / target[axis])
}

/// The length of a chunk, and its team, for blocks of this length along an axis.
fn chunk_and_team(
    reducer: &Call,
    element: &Layout,
    axis: usize,
    block: u32,
    profile: &Profile,
) -> (u32, Option<Team>) {
    let fits = workgroup_bytes(element) <= profile.memory.workgroup_bytes.into();
    if axis > 0 || block < SHORTEST_TEAM_BLOCK || !fits {
        return (CHUNK, None);
    }
    let (in_order, run) = (!reducer.is_commutative, if block.is_multiple_of(4) { 4 } else { 1 });
    let share = if in_order { ORDERED_SHARE } else { SHARE };
    let members = block.div_ceil(share).next_power_of_two().clamp(SMALLEST_TEAM, THREADS);
    let is_short = !in_order && block <= THREADS * LONGEST_SHARE;
    (
        THREADS * if is_short { LONGEST_SHARE } else { share },
        Some((Mapping::Teams { run, in_order }, members.ilog2())),
    )
}

/// The workgroup memory that holds an element for each invocation, with at least a word to a leaf.
pub(super) fn workgroup_bytes(element: &Layout) -> u64 {
    element.leaves.iter().map(|leaf| u64::from(THREADS * leaf.format.size().max(4))).sum()
}

/// The shapes alone decide which elements are folded together, since it shows in the bits of a float sum.
pub fn regrouping(calls: &Calls, shapes: &Shapes) -> Regrouping {
    let stream = target(calls);
    let (axis, block) = first_block(shapes.domain, stream.extents);
    let (domain, target) = merged(shapes.domain, stream.extents);
    if !stream.is_dense || (axis == 0 && block >= LONG_ROW) {
        Regrouping::Keep
    } else if ignores_rows(calls, shapes) {
        Regrouping::Merge { domain, target }
    } else if first_block(domain, target) != (axis, block) && has_fused_input(calls) {
        Regrouping::Unfuse
    } else {
        Regrouping::Keep
    }
}

fn target<'a>(calls: &Calls<'a>) -> &'a Stream<'a> {
    let target = calls.operands.iter().find(|operand| operand.role == Role::Result);
    target.and_then(Operand::stream).expect("a reduction has a target")
}

fn has_fused_input(calls: &Calls) -> bool {
    let input = calls.last().kernel.find(Kind::Input);
    input.is_some_and(|input| matches!(calls.last_args()[input.index()], Arg::Fused(..)))
}

/// Whether nothing depends on how the elements are cut into rows.
fn ignores_rows(calls: &Calls, shapes: &Shapes) -> bool {
    let is_plain = |stream: &Stream| stream.extents == shapes.domain && stream.is_dense;
    !calls.any(|it| it.uses_positions)
        && calls.inputs_and_outputs().all(|operand| operand.stream().is_some_and(is_plain))
}

/// A domain and its target with each axis run into the one before, wherever blocks stay unbroken.
/// A reduction to one element then has one row.
fn merged(domain: Axes, target: Axes) -> (Axes, Axes) {
    let (mut new_domain, mut new_target, mut axis) = ([1; 4], [1; 4], 0);
    for (extent, kept) in domain.into_iter().zip(target) {
        axis += usize::from(new_target[axis] != 1 && kept != extent);
        new_domain[axis] *= extent;
        new_target[axis] *= kept;
    }
    (new_domain, new_target)
}
