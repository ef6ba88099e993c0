//! The points of an invocation whose loops are [staged](Staging).

use crate::analysis::Varies;
use crate::ir::Value;
use crate::ir::device::Builtin;
use crate::shader::generator::{Generator, Point, Position};
use crate::shader::{Side, Staging, Uniform};

/// Where the tile of a workgroup lies, and an invocation within it.
#[derive(Clone, Copy)]
pub(in crate::shader) struct Tile {
    /// The position along the axes that are on neither side.
    corner: Position,
    /// The number of its first position along each side.
    pub starts: [Value; 2],
    /// Which invocation this is along each side.
    pub invocation: [Value; 2],
    pub is_worker: Value,
}

impl Generator<'_> {
    /// Also gives whether the workgroup has a tile at all.
    pub(in crate::shader) fn tile(&mut self, staging: &Staging) -> (Value, Tile) {
        let (mut group, mut thread) = (self.workgroup(0), self.builtin(Builtin::Thread));
        let (mut corner, mut starts) = (self.origin(), [group; 2]);
        let mut invocation = starts;
        for (nth, side) in staging.sides.into_iter().enumerate() {
            let (tiles, across) =
                (self.uniform(Uniform::Tiles(nth as u8)), self.builder.constant(side.invocations));
            let tile;
            (group, tile) = self.div_rem(group, tiles);
            (thread, invocation[nth]) = self.div_rem(thread, across);
            starts[nth] = self.builder.mul(tile, side.length());
        }
        let sided = staging.sides[0].axes | staging.sides[1].axes;
        for axis in (0..self.spec.rank).filter(|&axis| !sided.includes(axis)) {
            let size = self.uniform(Uniform::Size(axis));
            (group, corner[usize::from(axis)]) = self.div_rem(group, size);
        }
        let is_worker = match staging.workers() < staging.invocations {
            true => self.builder.eq(thread, 0u32),
            false => self.builder.constant(true),
        };
        (self.builder.eq(group, 0u32), Tile { corner, starts, invocation, is_worker })
    }

    pub(super) fn staged_points(&mut self, staging: &Staging) -> (Option<Value>, Vec<Point>) {
        let ((is_inside, tile), [first, second]) = (self.tile(staging), staging.sides);
        let point = |nth| {
            let within = self.place_in_tile(&tile, staging, nth);
            let along = |axis| match [first, second].map(|side| side.axes.includes(axis as u8)) {
                [true, _] => (nth % first.points) as u8,
                [_, true] => (nth / first.points) as u8,
                _ => 0,
            };
            Point {
                tile: std::array::from_fn(along),
                ..self.point_in_tile(&tile, staging.sides, within)
            }
        };
        (Some(is_inside), (0..first.points * second.points).map(point).collect())
    }

    /// How far along each side of the tile one of this invocation's points is.
    pub(in crate::shader) fn place_in_tile(
        &mut self,
        tile: &Tile,
        staging: &Staging,
        nth: u32,
    ) -> [Value; 2] {
        let [first, second] = staging.sides;
        let steps =
            [nth % first.points * first.invocations, nth / first.points * second.invocations];
        [0, 1].map(|side| self.builder.add(tile.invocation[side], steps[side]))
    }

    /// The point so far along each side of a tile. It is real if this invocation is to store it.
    pub(in crate::shader) fn point_in_tile(
        &mut self,
        tile: &Tile,
        sides: [Side; 2],
        within: [Value; 2],
    ) -> Point {
        let (mut position, mut is_real) = (tile.corner, tile.is_worker);
        for (nth, side) in sides.into_iter().enumerate() {
            let number = self.builder.add(tile.starts[nth], within[nth]);
            let is_within = self.place_on_side(side, number, &mut position);
            is_real = self.builder.and(is_real, is_within);
        }
        let index = self.ravel(position);
        Point { is_real: Some(is_real), ..self.point(position, index) }
    }

    /// Sets the axes of a side to the position with some number, or else to the last. It says which.
    fn place_on_side(&mut self, side: Side, number: Value, position: &mut Position) -> Value {
        let sizes: Vec<_> =
            side.axes.axes().map(|axis| (axis, self.uniform(Uniform::Size(axis)))).collect();
        let one = self.builder.constant(1u32);
        let length = sizes.iter().fold(one, |product, &(_, size)| self.builder.mul(product, size));
        let last = self.builder.sub(length, one);
        let (mut rest, mut left) = (self.builder.min(number, last), side.axes);
        for (axis, size) in sizes {
            left = left.without(Varies::along(axis));
            (rest, position[usize::from(axis)]) =
                if left == Varies::NOT { (rest, rest) } else { self.div_rem(rest, size) };
        }
        self.builder.le(number, last)
    }
}
