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
        let mut points = Vec::new();
        for (row, column) in
            (0..second.points).flat_map(|row| (0..first.points).map(move |it| (row, it)))
        {
            let (mut position, mut is_real, mut key) = (tile.corner, tile.is_worker, [0; 4]);
            for (nth, (side, point)) in [(first, column), (second, row)].into_iter().enumerate() {
                let within = self.builder.add(tile.invocation[nth], point * side.invocations);
                let number = self.builder.add(tile.starts[nth], within);
                let is_within = self.place_on_side(side, number, &mut position);
                is_real = self.builder.and(is_real, is_within);
                side.axes.axes().for_each(|axis| key[usize::from(axis)] = point as u8);
            }
            let index = self.ravel(position);
            points.push(Point { tile: key, is_real: Some(is_real), ..self.point(position, index) });
        }
        (Some(is_inside), points)
    }

    /// The point of a tile that has some number along one side, and is the first along the other.
    pub(in crate::shader) fn point_on_side(
        &mut self,
        tile: &Tile,
        side: Side,
        number: Value,
    ) -> Point {
        let mut position = tile.corner;
        self.place_on_side(side, number, &mut position);
        self.point(position, number)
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
