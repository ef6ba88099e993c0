//! Finds the elements that an invocation holds.
//!
//! Along an axis that clamps, the first and last tiles end where the domain does, so clamping to the
//! tile is clamping to the domain. Along one that wraps, they reach round to the other end.

use crate::ir::Value;
use crate::ir::device::Builtin;
use crate::shader::Uniform;
use crate::shader::generator::{Generator, Point};
use crate::shader::stencil::Stencil;
use crate::shader::sweep::SWEPT;

/// A place counted from the corner of a block. It may lie outside.
pub(super) type Coordinates = [i32; 4];

/// The elements of an invocation, in row-major order.
pub(super) struct Block {
    pub points: Vec<Point>,
    pub coordinates: Vec<Coordinates>,
    /// For each, whether it is outside the halo.
    pub are_stored: Vec<Value>,
    /// Which invocation of the workgroup this is along each axis.
    pub invocation: [Value; 4],
    /// Which tile the workgroup has along each axis.
    pub tile: [Value; 4],
    slices: [Vec<Slice>; 4],
}

/// The position at one coordinate of a block along an axis, and whether it is stored.
pub(super) type Slice = (Value, Value);

impl Block {
    /// Also gives whether the workgroup has a tile at all.
    pub fn find(generator: &mut Generator, stencil: &Stencil) -> (Value, Block) {
        let (mut group, mut thread) = (generator.workgroup(0), generator.builtin(Builtin::Thread));
        let (mut invocation, mut tile) = (generator.origin(), generator.origin());
        let slices: [Vec<Slice>; 4] = std::array::from_fn(|axis| {
            if axis >= generator.spec.rank.into() {
                return vec![(invocation[axis], generator.builder.constant(true))];
            }
            let tiles = generator.uniform(Uniform::Tiles(axis as u8));
            let side = generator.builder.constant(stencil.tile.invocations[axis]);
            (group, tile[axis]) = generator.div_rem(group, tiles);
            (thread, invocation[axis]) = generator.div_rem(thread, side);
            slices(generator, stencil, axis, tile[axis], invocation[axis])
        });
        let (points, coordinates, are_stored) = Default::default();
        let mut block = Block { points, coordinates, are_stored, invocation, tile, slices };
        block.span(generator, stencil);
        (generator.builder.eq(group, 0u32), block)
    }

    /// Moves it along the swept axis, where it then has some coordinate.
    pub fn move_to_plane(
        &mut self,
        generator: &mut Generator,
        stencil: &Stencil,
        plane: Slice,
        coordinate: i32,
    ) {
        self.slices[SWEPT] = vec![plane];
        self.span(generator, stencil);
        self.coordinates.iter_mut().for_each(|at| at[SWEPT] = coordinate);
    }

    /// Finds the elements at which its slices meet.
    fn span(&mut self, generator: &mut Generator, stencil: &Stencil) {
        (self.points, self.coordinates, self.are_stored) = Default::default();
        let [columns, rows, ..] = stencil.tile.block;
        for at in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row, 0, 0])) {
            self.add(
                generator,
                at,
                std::array::from_fn(|axis| self.slices[axis][at[axis] as usize]),
            );
        }
        if stencil.tile.has_quads {
            self.points.chunks_mut(4).for_each(join_as_quad);
        }
    }

    fn add(&mut self, generator: &mut Generator, at: [u32; 4], slices: [Slice; 4]) {
        let position = slices.map(|(position, _)| position);
        let index = generator.ravel(position);
        self.points.push(Point { tile: at.map(|it| it as u8), ..generator.point(position, index) });
        self.coordinates.push(at.map(u32::cast_signed));
        let conditions = slices.into_iter().rev().map(|(_, is_stored)| is_stored);
        self.are_stored.extend(conditions.reduce(|a, b| generator.builder.and(a, b)));
    }
}

fn join_as_quad(points: &mut [Point]) {
    let Point { position, index, .. } = points[0];
    (0..).zip(points).for_each(|(nth, point)| point.quad = Some((position, index, nth)));
}

fn slices(
    generator: &mut Generator,
    stencil: &Stencil,
    axis: usize,
    tile: Value,
    invocation: Value,
) -> Vec<Slice> {
    let side = stencil.tile.block[axis];
    let [extent, advance, halo] = [Uniform::Size, Uniform::Advance, Uniform::Halo]
        .map(|it| generator.uniform(it(axis as u8)));
    let start = generator.builder.mul(tile, advance);
    let span = Span { extent, advance, halo, start, length: stencil.tile.extents()[axis] };
    let first = generator.builder.mul(invocation, side);
    let slice = |nth| {
        let within = generator.builder.add(first, nth);
        match stencil.cycle.wraps[axis] {
            true => span.wrapped(generator, within),
            false => span.clamped(generator, within),
        }
    };
    (0..side).map(slice).collect()
}

/// Where a tile lies along an axis.
struct Span {
    extent: Value,
    /// From one tile to the next.
    advance: Value,
    /// The elements before the first one that is stored.
    halo: Value,
    /// The advance of all earlier tiles.
    start: Value,
    length: u32,
}

impl Span {
    fn clamped(&self, generator: &mut Generator, within: Value) -> Slice {
        let builder = &mut generator.builder;
        let last_origin = builder.sub(self.extent, self.length);
        let origin = builder.min(self.start, last_origin);
        let position = builder.add(origin, within);
        let (is_first, is_last) = (builder.eq(self.start, 0u32), builder.eq(origin, last_origin));
        let inner_start = builder.add(self.start, self.halo);
        let inner_end = builder.add(inner_start, self.advance);
        let from = builder.select(is_first, 0u32, inner_start);
        let to = builder.select(is_last, self.extent, inner_end);
        let (is_after, is_before) = (builder.le(from, position), builder.lt(position, to));
        (position, builder.and(is_after, is_before))
    }

    fn wrapped(&self, generator: &mut Generator, within: Value) -> Slice {
        let builder = &mut generator.builder;
        // Both of these wrap round to large numbers in the halo at the start.
        let past_halo = builder.sub(within, self.halo);
        let unwrapped = builder.add(self.start, past_halo);
        let (ahead, back) =
            (builder.add(unwrapped, self.extent), builder.sub(unwrapped, self.extent));
        let nearer = builder.min(ahead, back);
        let (is_own, is_inside) =
            (builder.lt(past_halo, self.advance), builder.lt(unwrapped, self.extent));
        (builder.min(unwrapped, nearer), builder.and(is_own, is_inside))
    }
}
