//! Describes a shader that runs several stencil calls on overlapping tiles.
//!
//! A workgroup holds a tile of every field in its registers, a block to each invocation. Before a
//! kernel reads its neighbours, the invocations pass the rims of their blocks through workgroup
//! memory. The rim of the tile has no neighbours, so with each step more of it goes wrong. That
//! part, the *halo*, is not stored: another tile overlaps it.

use crate::analysis::{Footprint, Neighbourhood};
use crate::ir::ParamId;
use std::sync::Arc;

/// A pass repeats its kernels at most so often.
pub const MOST_STEPS: u32 = 16;

/// Calls that gather from each other's results, and how a workgroup holds them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    /// The calls.
    pub cycle: Cycle,
    /// The shape of a tile.
    pub tile: StencilTile,
    /// The words of workgroup memory that each invocation may use at once.
    pub shared_words: u32,
}

/// The shape of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StencilTile {
    /// The elements of one invocation along each axis.
    pub block: [u32; 4],
    /// The invocations of a workgroup along each axis.
    pub invocations: [u32; 4],
    /// Whether the rows of every block are aligned fours of the domain.
    pub has_quads: bool,
}

/// The kernels of one step, and how their results flow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cycle {
    /// Whether the shader has a loop over the steps. If not, it takes one.
    pub repeats: bool,
    /// One for each kernel.
    pub stages: Vec<Stage>,
    /// The results that outlive their step.
    pub state: Vec<State>,
    /// For each axis, whether reads beyond an end wrap round. If not, they clamp.
    pub wraps: [bool; 4],
}

/// One kernel of a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    /// Which neighbours it reads.
    pub footprint: Option<Arc<Footprint>>,
    /// Where each of its parameters comes from.
    pub feeds: Vec<Feed>,
}

/// Where a parameter of a stage comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feed {
    /// Its argument, which is the same at every step.
    Argument,
    /// A constant that each step has for itself.
    Changing,
    /// A field.
    Field(Field),
}

/// A stream of which a workgroup holds a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// An operand that no step changes.
    Stored(u16),
    /// A result.
    Computed(Output),
}

/// An output of a stage, as it was some steps ago.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Output {
    /// The stage.
    pub stage: u16,
    /// Its parameter.
    pub param: ParamId,
    /// How many steps ago.
    pub age: u16,
}

/// A result that outlives its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Which one. Its age is at least 1.
    pub output: Output,
    /// The operand that holds it before the first step, if it is read then.
    pub initial: Option<u16>,
    /// The operand that gets it after the last step.
    pub stored: Option<u16>,
}

impl Stencil {
    /// How far the number of an invocation may be from that of one whose block it reads.
    pub fn margin(&self) -> u32 {
        let StencilTile { block, invocations, .. } = self.tile;
        let distance = |reads: &Neighbourhood| {
            let blocks =
                |axis: usize| reads.before[axis].max(reads.after[axis]).div_ceil(block[axis]);
            blocks(1) * invocations[0] + blocks(0)
        };
        self.cycle.stages.iter().flat_map(Stage::neighbourhoods).map(distance).max().unwrap_or(0)
    }
}

impl StencilTile {
    /// The elements of a tile along each axis.
    pub fn extents(&self) -> [u32; 4] {
        std::array::from_fn(|axis| self.block[axis] * self.invocations[axis])
    }

    /// The invocations in a workgroup.
    pub fn workgroup_size(&self) -> u32 {
        self.invocations.iter().product()
    }
}

impl Stage {
    /// The parameters that fields feed.
    pub fn fields(&self) -> impl Iterator<Item = (ParamId, Field)> {
        (0..).map(ParamId).zip(&self.feeds).filter_map(|(param, feed)| match feed {
            Feed::Field(field) => Some((param, *field)),
            _ => None,
        })
    }

    /// The neighbours that it reads through a parameter. An input has none.
    pub fn neighbourhood(&self, param: ParamId) -> Option<&Neighbourhood> {
        self.footprint.as_ref()?.neighbourhood(param).ok().filter(|it| !it.taps.is_empty())
    }

    /// The neighbours that it reads in each field.
    pub fn neighbourhoods(&self) -> impl Iterator<Item = &Neighbourhood> {
        self.fields().filter_map(|(param, _)| self.neighbourhood(param))
    }
}

impl Output {
    /// The same output of a later step, which becomes this one when that step ends.
    pub fn younger(self) -> Output {
        Output { age: self.age - 1, ..self }
    }
}
