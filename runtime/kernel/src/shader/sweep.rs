//! Describes how the stages of a stencil follow each other through the planes of a volume.
//!
//! A tile of a volume would be mostly halo. So a workgroup holds a tile of only a few planes, and
//! *sweeps* along `.z`. Each stage lags so many planes behind the loads that all it reads is at hand.

use super::stencil::{Cycle, Field, Output};
use crate::ir::ParamId;

/// The axis that is swept.
pub const SWEPT: usize = 2;

/// When each stage runs, and what is kept for it.
pub struct Sweep {
    /// For each stage, how many planes it is behind the loads.
    pub lags: Vec<i32>,
    /// One for each field that is read.
    pub histories: Vec<History>,
}

/// The planes of a field that are kept from earlier turns.
pub struct History {
    /// The field.
    pub field: Field,
    /// A stage and a parameter that read it, and so have its type.
    pub reader: (usize, ParamId),
    /// How many planes there are.
    pub depth: i32,
    /// Whether any stage reads it in a plane other than its own.
    pub has_neighbours: bool,
}

impl Cycle {
    /// Whether it reads neighbouring planes, and so is swept.
    pub fn is_swept(&self) -> bool {
        self.stages
            .iter()
            .flat_map(|stage| stage.neighbourhoods())
            .any(|it| it.edges[SWEPT].is_some())
    }
}

impl Sweep {
    /// For a cycle that takes one step.
    pub fn of(cycle: &Cycle) -> Sweep {
        let mut sweep = Sweep { lags: Vec::new(), histories: Vec::new() };
        for (nth, stage) in cycle.stages.iter().enumerate() {
            let reads = || {
                stage.fields().flat_map(|(param, field)| {
                    let taps = stage.neighbourhood(param).into_iter().flat_map(|it| &it.taps);
                    taps.map(|tap| tap.offset)
                        .chain([[0; 4]])
                        .map(move |offset| (param, field, offset))
                })
            };
            let lag =
                reads().map(|(_, field, offset)| sweep.least_lag(field, offset)).max().unwrap_or(0);
            reads().for_each(|(param, field, offset)| {
                sweep.keep(field, (nth, param), lag, offset[SWEPT])
            });
            sweep.lags.push(lag);
        }
        sweep
    }

    /// How many planes behind the loads a field is made.
    pub fn lag_of(&self, field: Field) -> i32 {
        match field {
            Field::Stored(_) => 0,
            Field::Computed(Output { stage, .. }) => self.lags[usize::from(stage)],
        }
    }

    /// The turns from the load of a plane to the last that is done with it.
    pub fn length(&self) -> i32 {
        self.lags.iter().copied().max().unwrap_or(0)
    }

    /// Loads get a turn to arrive. So do planes whose rims are passed, so that one exchange at the
    /// start of a turn serves every stage.
    fn least_lag(&self, field: Field, offset: [i32; 4]) -> i32 {
        let needs_a_turn = matches!(field, Field::Stored(_)) || offset[..SWEPT] != [0, 0];
        self.lag_of(field) + offset[SWEPT].max(0) + i32::from(needs_a_turn)
    }

    fn keep(&mut self, field: Field, reader: (usize, ParamId), lag: i32, offset: i32) {
        let (depth, has_neighbours) = (lag - offset - self.lag_of(field), offset != 0);
        match self.histories.iter_mut().find(|known| known.field == field) {
            Some(known) => {
                (known.depth, known.has_neighbours) =
                    (known.depth.max(depth), known.has_neighbours | has_neighbours)
            }
            None => self.histories.push(History { field, reader, depth, has_neighbours }),
        }
    }
}
