//! The shapes that a stencil's tile may have, and how tiles of a shape cover a domain.

use super::cost::Reach;
use crate::schedule::{Axes, Profile};
use crate::shader::THREADS;
use crate::shader::stencil::StencilTile;
use crate::shader::sweep::SWEPT;

/// Statements that the block of an invocation may have for one step.
const CODE_BUDGET: usize = 6_000;
/// Positions may then be added without overflow.
const LONGEST_AXIS: u32 = 1 << 30;

const BLOCKS_OF_A_LINE: [[u32; 2]; 4] = [[1, 1], [4, 1], [8, 1], [16, 1]];
const BLOCKS_OF_A_PLANE: [[u32; 2]; 13] = [
    [1, 1],
    [1, 2],
    [1, 4],
    [1, 8],
    [1, 16],
    [2, 2],
    [4, 2],
    [4, 3],
    [4, 4],
    [4, 6],
    [4, 8],
    [4, 12],
    [4, 16],
];
const WORKGROUPS_OF_A_PLANE: [[u32; 2]; 2] = [[32, 8], [16, 16]];
/// A sweep is cut into stretches so that the workgroups fill the device about so many times.
const WAVES: [u32; 4] = [2, 3, 4, 6];

/// How the tiles of a pass lie over its domain.
#[derive(Clone, Debug, PartialEq)]
pub struct Overlap {
    /// The steps that each tile takes.
    pub steps: u32,
    /// The elements at the start of a tile that are then wrong, along each axis.
    pub halo: Axes,
    /// From one tile to the next.
    pub advance: Axes,
    /// How many there are.
    pub tiles: Axes,
}

/// The distinct tiles that fit a domain, for a step of so many statements.
pub(super) fn shapes(domain: Axes, statements: usize) -> Vec<StencilTile> {
    let (blocks, workgroups): (&[_], &[_]) = match domain[1] {
        _ if domain.iter().any(|&extent| extent > LONGEST_AXIS) => (&[], &[]),
        1 => (&BLOCKS_OF_A_LINE, &[[THREADS, 1]]),
        _ => (&BLOCKS_OF_A_PLANE, &WORKGROUPS_OF_A_PLANE),
    };
    let is_small =
        |&&[x, y]: &&[u32; 2]| x * y == 1 || (x * y) as usize * statements <= CODE_BUDGET;
    let pairs = blocks
        .iter()
        .filter(is_small)
        .flat_map(|block| workgroups.iter().map(move |it| (block, it)));
    let mut tiles: Vec<_> =
        pairs.filter_map(|(&block, &workgroup)| fitted(block, workgroup, domain)).collect();
    tiles.dedup();
    tiles
}

/// A tile with as many of a workgroup's invocations as the domain has room for.
fn fitted([x, y]: [u32; 2], [across, down]: [u32; 2], domain: Axes) -> Option<StencilTile> {
    let invocations = [across.min(domain[0] / x), down.min(domain[1] / y), 1, 1];
    let has_quads = x.is_multiple_of(4) && domain[0].is_multiple_of(4);
    Some(StencilTile { block: [x, y, 1, 1], invocations, has_quads })
        .filter(|it| it.workgroup_size() > 0)
}

/// What tiles have to cover.
pub(super) struct Cover<'a> {
    pub domain: Axes,
    pub wraps: [bool; 4],
    /// How much of a tile's rim goes wrong with each step.
    pub growth: Reach,
    /// If it is swept, the turns that a stretch takes beyond its own planes.
    pub extra_turns: Option<u32>,
    pub profile: &'a Profile,
}

impl Cover<'_> {
    /// How tiles lie that take so many steps, unless nothing of them is then left.
    pub fn overlap(&self, tile: &StencilTile, steps: u32) -> Option<Overlap> {
        let mut overlap = Overlap { steps, halo: [0; 4], advance: [1; 4], tiles: self.domain };
        for (axis, length) in tile.extents().into_iter().enumerate() {
            if let (SWEPT, Some(extra_turns)) = (axis, self.extra_turns) {
                self.cut_into_stretches(&mut overlap, extra_turns);
                continue;
            }
            let spare = if axis == 0 && tile.has_quads { 3 } else { 0 };
            let [before, after] = [self.growth.before, self.growth.after]
                .map(|it| (it[axis] * steps + spare) & !spare);
            let advance = length.checked_sub(before + after).filter(|&it| it > 0)?;
            let covered = self.domain[axis] - if self.wraps[axis] { 0 } else { before + after };
            (overlap.halo[axis], overlap.advance[axis]) = (before, advance);
            overlap.tiles[axis] = if advance == 1 { covered } else { covered.div_ceil(advance) };
        }
        Some(overlap)
    }

    /// The device takes workgroups in waves, so the last wave should be full too.
    fn cut_into_stretches(&self, overlap: &mut Overlap, extra_turns: u32) {
        let wave = (self.profile.saturating_invocations / THREADS).max(1);
        let (planes, columns) =
            (self.domain[SWEPT], overlap.tiles[0] * overlap.tiles[1] * self.domain[3]);
        let lengths = WAVES.map(|waves| planes.div_ceil((waves * wave / columns).max(1)));
        let turns = |&length: &u32| {
            u64::from((columns * planes.div_ceil(length)).div_ceil(wave))
                * u64::from(length + extra_turns)
        };
        let length = lengths.into_iter().min_by_key(turns).unwrap_or(planes);
        (overlap.halo[SWEPT], overlap.advance[SWEPT]) = (self.growth.before[SWEPT], length);
        overlap.tiles[SWEPT] = planes.div_ceil(length);
    }
}
