//! Chooses how a GPU runs some fused calls, and makes the shader for that choice.
//!
//! ```text
//! Calls + Shapes + Profile → schedule → Schedule → lower → Spec → shader
//! ```
//!
//! Everything here is a pure function of plain values, and needs no device. [`schedule`] runs at
//! every launch, so it never looks through a kernel: a [`Call`] carries the facts.
//!
//! A [`Schedule`] is that of one pass. A map is one pass. A variable output is a pass that counts
//! and a pass that stores, which share a schedule. A reduction is a pass for each [`Step`].

mod alignment;
mod buffers;
mod calls;
mod dispatch;
mod fragment;
mod lines;
mod lower;
mod map;
mod print;
mod profile;
mod push;
mod reduction;
mod scatter_add;
mod staging;
mod stencil;
mod tiling;

pub use buffers::{Binding, binding};
pub use calls::{Axes, Call, Calls, Data, Memory, Operand, Role, Shapes, Stream};
pub use dispatch::{Dispatch, Slice, parts, slices, timely_part, window_length};
pub use fragment::{Rectangle, draws, rectangle};
pub use lower::{Lowered, lower};
pub use profile::{Capacity, Features, Limits, Profile, Speed, Watchdog};
pub use reduction::{Regrouping, Step, Team, first_step, regrouping};
pub use stencil::Overlap;
pub use tiling::Tiling;

use crate::shader::{Mapping, THREADS, Target, Task};
use calls::count;

/// Every choice about one pass.
#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// What its shader may assume of the device.
    pub target: Target,
    /// The positions that it covers.
    pub shapes: Shapes,
    /// Which invocation takes which elements.
    pub mapping: Mapping,
    /// Log2 of the invocations side by side in a workgroup of a grid, or of those in a team.
    pub width_shift: u32,
    /// The workgroups along two dimensions. A fragment shader has none.
    pub workgroups: [u32; 2],
    /// What it folds, if it is part of a reduction.
    pub step: Option<Step>,
    /// How its tiles lie, if it runs stencils.
    pub overlap: Option<Overlap>,
}

/// The leading calls of a chain that is fused through gathers or reductions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirstPass {
    /// How many they are.
    pub calls: usize,
    /// How many of them make one step. The rest repeat those.
    pub period: usize,
    /// How many such passes follow each other.
    pub repeats: usize,
    /// Whether they should run as one pass. If not, later calls may still gain from that.
    pub is_fused: bool,
}

impl FirstPass {
    /// So many calls as one step.
    fn once(calls: usize) -> FirstPass {
        FirstPass { calls, period: calls, repeats: 1, is_fused: true }
    }
}

/// A limit of the device that no schedule keeps within.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "`Display` says what each one is")]
pub enum OverLimit {
    GroupSize { invocations: u32, limit: u32 },
    SharedArrays { bytes: u64, limit: u32 },
    Workgroups { workgroups: [u32; 2], limit: u32 },
    Halo,
}

/// The schedule of a compute pass.
pub fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Result<Schedule, OverLimit> {
    if let Some(sides) = calls.last().kernel.group {
        return map::in_groups(calls.last(), sides, shapes, profile);
    }
    Ok(match calls.task {
        Task::Map if calls.reduce_lines() => {
            lines::schedule(calls, shapes, profile).expect("`first_pass` has found that they fit")
        }
        Task::Map if calls.are_stencils() => {
            stencil::schedule(calls, shapes, profile).ok_or(OverLimit::Halo)?
        }
        Task::Map => map::schedule(calls, shapes, profile),
        Task::Fold { .. } => reduction::schedule(calls, shapes, profile),
        Task::ScatterAdd => scatter_add::schedule(calls, shapes, profile),
        Task::Count | Task::Emit | Task::Pick(_) => push::schedule(calls, shapes, profile),
    })
}

/// How to begin a chain of calls that gather from each other's results, or that reduce lines. It is
/// `None` if they had better all run as usual.
pub fn first_pass(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<FirstPass> {
    let pass = match calls.reduce_lines() {
        true => {
            lines::schedule(calls, shapes, profile).map(|_| FirstPass::once(calls.calls.len()))?
        }
        false if calls.are_stencils() => stencil::first_pass(calls, shapes, profile)?,
        false => return None,
    };
    let mut streams = calls.operands.iter().filter_map(Operand::stream);
    // One more may be needed for tables.
    let fits = calls.buffers_of_first(pass.calls) < profile.limits.storage_buffers as usize;
    (fits && streams.all(|stream| stream.memory.pieces().0 == 1)).then_some(pass)
}

/// How many ways there are to run a map. They all give the same bits.
pub fn alternatives(calls: &Calls, shapes: &Shapes, profile: &Profile) -> usize {
    if calls.task != Task::Map || calls.reduce_lines() || calls.last().effects.has_groups {
        1
    } else if calls.are_stencils() {
        stencil::ALTERNATIVES
    } else {
        map::alternatives(calls, shapes, profile).len()
    }
}

impl Schedule {
    /// Each invocation takes `run` consecutive elements.
    pub fn linear(run: u8, shapes: &Shapes, profile: &Profile) -> Schedule {
        let workgroups = [shapes.elements().div_ceil(THREADS * u32::from(run)), 1];
        Schedule::new(Mapping::Linear { run }, workgroups, shapes, profile)
    }

    /// Each invocation takes a tile, in workgroups that are `width` invocations wide.
    /// The width is a power of two. [`Mapping::Grid`] says what `has_quads` means.
    pub fn grid(
        tile: [u8; 2],
        has_quads: bool,
        width: u32,
        shapes: &Shapes,
        profile: &Profile,
    ) -> Schedule {
        let [across, down] = shapes.tiles(tile);
        let workgroups = [across.div_ceil(width), down.div_ceil(THREADS / width)];
        let schedule =
            Schedule::new(Mapping::Grid { tile, has_quads }, workgroups, shapes, profile);
        Schedule { width_shift: width.ilog2(), ..schedule }
    }

    /// Each invocation, or each team if the step has them, folds one chunk.
    pub fn fold(step: Step, shapes: &Shapes, profile: &Profile) -> Schedule {
        let (mapping, width_shift) = step.team.clone().unwrap_or((Mapping::Linear { run: 1 }, 0));
        let workgroups = [count(step.result).div_ceil(THREADS >> width_shift), 1];
        let schedule = Schedule::new(mapping, workgroups, shapes, profile);
        Schedule { width_shift, step: Some(step), ..schedule }
    }

    fn new(mapping: Mapping, workgroups: [u32; 2], shapes: &Shapes, profile: &Profile) -> Schedule {
        let (target, shapes) = (profile.target(), shapes.clone());
        Schedule { target, shapes, mapping, width_shift: 0, workgroups, step: None, overlap: None }
    }

    /// The extents that invocations are laid over.
    pub fn size(&self) -> Axes {
        self.step.as_ref().map_or(self.shapes.size, |step| step.result)
    }

    /// The rows of tiles in one plane of a grid.
    pub fn tile_rows(&self) -> u32 {
        match self.mapping {
            Mapping::Grid { tile: [_, rows], .. } => self.shapes.size[1].div_ceil(rows.into()),
            _ => 0,
        }
    }

    /// The tiles along an axis of a stencil, or along a side of staged loops.
    pub fn tiles(&self, along: usize) -> u32 {
        match (&self.mapping, &self.overlap) {
            (Mapping::Staged(staged) | Mapping::Transposed(staged), _) => {
                staging::tiles(staged.sides[along], self.shapes.size)
            }
            (_, overlap) => overlap.as_ref().map_or(1, |it| it.tiles[along]),
        }
    }

    /// How many counts a variable output has. Elements that are taken together share one.
    pub fn push_counts(&self) -> u32 {
        count(self.shapes.size).div_ceil(match self.mapping {
            Mapping::Pooled { run } => THREADS * u32::from(run),
            Mapping::Linear { run } => run.into(),
            _ => 1,
        })
    }
}
