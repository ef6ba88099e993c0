//! Cuts a domain into tiles of whole rows, which overlap by a halo.

use super::flow::{Flow, Halo};
use crate::cpu::patch::position_of;
use crate::shape::{Axes, count};
use smallvec::{SmallVec, smallvec};
use std::array::from_fn;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Tiles {
    domain: Axes,
    wraps: [bool; 4],
    /// How many there are along each axis.
    counts: Axes,
}

/// The positions that one tile stores. Along an axis that wraps, they may begin below zero.
pub(super) struct Tile {
    domain: Axes,
    wraps: [bool; 4],
    core: [Range<i64>; 4],
}

/// A box of positions.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub first: Axes,
    pub size: Axes,
}

/// Some positions along an axis. They are in two pieces where they go round its edge.
pub(super) type Pieces = SmallVec<[Range<u32>; 2]>;

impl Tiles {
    /// Ways to cut a domain into tiles of about so many rows, halo included, that threads share evenly.
    pub fn candidates(
        flow: &Flow,
        domain: Axes,
        rows: u32,
        threads: u32,
    ) -> impl Iterator<Item = Tiles> {
        let (halo, wraps) = (flow.halo, flow.wraps);
        let rows = rows / (1 + halo.width(3)).min(domain[3]);
        let count = move |axis: usize, window: u32| match window >= domain[axis] {
            true => 1,
            false => domain[axis].div_ceil(window.saturating_sub(halo.width(axis)).max(1)),
        };
        let depths = [1, rows.isqrt(), rows / domain[1], domain[2]];
        let depths = depths.map(|depth| depth.max(1 + halo.width(2)).min(domain[2]));
        let counts = depths.map(|depth| [1, count(1, rows / depth), count(2, depth), domain[3]]);
        let all = counts
            .into_iter()
            .map(move |counts| Tiles { domain, wraps, counts }.shared_by(threads));
        all.filter(Tiles::has_at_most_one_seam)
    }

    pub fn one(domain: Axes) -> Tiles {
        Tiles { domain, wraps: [false; 4], counts: [1; 4] }
    }

    pub fn len(&self) -> usize {
        count(self.counts) as usize
    }

    /// The most positions in a tile with a halo.
    pub fn positions(&self, halo: Halo) -> usize {
        let side = |axis: usize| {
            let core = self.domain[axis].div_ceil(self.counts[axis]);
            core.saturating_add(halo.width(axis)).min(self.domain[axis]) as usize
        };
        (0..4).map(side).product()
    }

    /// Whether one tile goes round an edge. Its scratch space then spans that whole axis.
    pub fn has_seam(&self) -> bool {
        (1..4).any(|axis| self.wraps[axis] && self.counts[axis] > 1)
    }

    pub fn tile(&self, number: usize) -> Tile {
        let index = position_of(number, self.counts);
        let core = from_fn(|axis| {
            let (extent, count) = (u64::from(self.domain[axis]), u64::from(self.counts[axis]));
            // The edge then lies in the middle of the first tile, and in no other's halo.
            let shift = if self.wraps[axis] && count > 1 { extent / count / 2 } else { 0 };
            let start = |nth: u32| (u64::from(nth) * extent / count) as i64 - shift as i64;
            start(index[axis])..start(index[axis] + 1)
        });
        Tile { domain: self.domain, wraps: self.wraps, core }
    }

    fn has_at_most_one_seam(&self) -> bool {
        !self.has_seam() || self.counts.iter().filter(|&&count| count > 1).count() == 1
    }

    /// Cuts the longest side further, so that no thread is left idle at the end.
    fn shared_by(mut self, threads: u32) -> Tiles {
        let is_cut = self.len() > 1;
        let side =
            |axis: usize| (!is_cut || self.counts[axis] > 1, self.domain[axis] / self.counts[axis]);
        let axis = if side(1) > side(2) { 1 } else { 2 };
        let (len, threads) = (self.len() as u64, u64::from(threads));
        let wanted = len.next_multiple_of(threads) / (len / u64::from(self.counts[axis]));
        self.counts[axis] = wanted.min(self.domain[axis].into()) as u32;
        self
    }
}

impl Tile {
    /// Its positions along an axis, with a halo.
    pub fn pieces(&self, axis: usize, halo: Halo) -> Pieces {
        let (core, extent) = (&self.core[axis], i64::from(self.domain[axis]));
        let (start, end) =
            (core.start - i64::from(halo.before[axis]), core.end + i64::from(halo.after[axis]));
        let piece = |start: i64, end: i64| start.max(0) as u32..end.min(extent) as u32;
        match self.wraps[axis] {
            true if end - start >= extent => smallvec![piece(0, extent)],
            true if start < 0 => smallvec![piece(0, end), piece(start + extent, extent)],
            true if end > extent => smallvec![piece(0, end - extent), piece(start, extent)],
            _ => smallvec![piece(start, end)],
        }
    }

    /// The smallest box that holds it with a halo.
    pub fn window(&self, halo: Halo) -> Window {
        let pieces: [Pieces; 4] = from_fn(|axis| self.pieces(axis, halo));
        let first = from_fn(|axis| pieces[axis][0].start);
        Window {
            first,
            size: from_fn(|axis| pieces[axis][pieces[axis].len() - 1].end - first[axis]),
        }
    }

    /// Calls `visit` with the first position of each run of its rows in one plane, and their number.
    pub fn each_band(&self, halo: Halo, mut visit: impl FnMut(Axes, usize)) {
        let [bands, planes, volumes] = [1, 2, 3].map(|axis| self.pieces(axis, halo));
        for volume in volumes.iter().cloned().flatten() {
            for plane in planes.iter().cloned().flatten() {
                bands.iter().for_each(|rows| visit([0, rows.start, plane, volume], rows.len()));
            }
        }
    }
}
