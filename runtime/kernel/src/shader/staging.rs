//! Describes a shader whose loops read through workgroup memory.
//!
//! The axes of the domain are shared out between two *sides*. A load that differs along only one
//! side serves every element of the other, as the two loads of a matrix product do. The invocations
//! of a workgroup make those loads together, some turns ahead, and in the order that suits memory.

use crate::analysis::{LoopLoad, Varies};

/// The tile of a workgroup, and how its loops are staged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Staging {
    /// Neighbouring invocations are neighbours along the first. Axes on neither have a workgroup
    /// for each position.
    pub sides: [Side; 2],
    /// The invocations of a workgroup. Those beyond the tile's only help with the loads.
    pub invocations: u32,
    /// The turns that are staged at once.
    pub turns: u32,
    /// Whether the next turns are loaded while the present ones are computed.
    pub prefetches: bool,
    /// Whether rounds take turns with two buffers, which saves a barrier.
    pub alternates: bool,
}

/// Some axes, whose positions are numbered in row-major order as if they were one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Side {
    /// The axes.
    pub axes: Varies,
    /// The invocations along it.
    pub invocations: u32,
    /// The positions of each of those, which lie as many apart as there are invocations.
    pub points: u32,
}

impl Side {
    /// A side with one position.
    pub const NONE: Side = Side { axes: Varies::NOT, invocations: 1, points: 1 };

    /// Its positions in one tile.
    pub fn length(self) -> u32 {
        self.invocations * self.points
    }

    /// The positions that share an item of workgroup memory, and are read at once.
    pub fn lanes(self) -> u32 {
        if self.points.is_multiple_of(4) { 4 } else { 1 }
    }

    /// Its items for one turn of one load.
    pub fn items(self) -> u32 {
        self.length() / self.lanes()
    }

    /// The items from one turn to the next. The spare one keeps writes along the turns from conflicting.
    pub fn pitch(self, load: &LoopLoad) -> u32 {
        self.items() + u32::from(load.follows_row && self.items() > 1)
    }
}

impl Staging {
    /// A tile of so many positions along `.x` and along another axis, whose loads are transposed.
    pub fn transposing(axis: u8, [columns, rows]: [u32; 2]) -> Staging {
        let side = |axis, invocations, length| Side {
            axes: Varies::along(axis),
            invocations,
            points: length / invocations,
        };
        let sides = [side(0, 32, columns), side(axis, 8, rows)];
        Staging { sides, invocations: 32 * 8, turns: 1, prefetches: false, alternates: false }
    }

    /// The scalars of workgroup memory that a transposed load takes.
    pub fn transposed_scalars(&self) -> u32 {
        self.sides[0].length() * (self.sides[1].length() + 1)
    }

    /// The number of the side along which a load differs, and that side. One that differs along
    /// both is not staged.
    pub fn side_of(&self, load: &LoopLoad) -> Option<(usize, Side)> {
        match self.sides.map(|side| side.axes & load.varies != Varies::NOT) {
            [true, true] => None,
            [true, false] => Some((0, self.sides[0])),
            [false, true] => Some((1, self.sides[1])),
            [false, false] => Some((0, Side::NONE)),
        }
    }

    /// The scalars of workgroup memory that a load takes.
    pub fn scalars(&self, load: &LoopLoad) -> u32 {
        let buffers = 1 + u32::from(self.alternates);
        self.side_of(load)
            .map_or(0, |(_, side)| buffers * self.turns * side.pitch(load) * side.lanes())
    }

    /// The invocations that compute elements.
    pub fn workers(&self) -> u32 {
        self.sides[0].invocations * self.sides[1].invocations
    }
}
