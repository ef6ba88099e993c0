//! Chooses whether the loops of a kernel read through workgroup memory, and on what tiles.

use super::calls::count;
use super::tiling::{Tiling, may_tile};
use super::{Axes, Call, Profile, Schedule, Shapes};
use crate::analysis::{LoopLoad, Varies};
use crate::shader::{Mapping, Side, Staging, THREADS};

/// The invocations and the points of each, along the two sides of a product.
const PRODUCT_TILES: [[(u32, u32); 2]; 11] = [
    [(16, 8), (16, 16)],
    [(16, 8), (16, 8)],
    [(32, 8), (8, 8)],
    [(8, 8), (32, 8)],
    [(16, 8), (8, 8)],
    [(16, 8), (8, 16)],
    [(16, 8), (16, 4)],
    [(32, 4), (8, 4)],
    [(16, 4), (16, 4)],
    [(8, 4), (8, 4)],
    [(16, 2), (16, 2)],
];
/// The elements and the turns of a workgroup whose elements each have a row or a column to read.
const ROW_TILES: [(u32, u32); 6] = [(256, 16), (128, 32), (64, 64), (32, 128), (16, 256), (8, 256)];
/// Smaller domains than these shares of what fills the device are not worth a larger shader.
const SMALLEST_PRODUCT: u32 = 8;
const FEWEST_ROWS: u32 = 64;
/// The sides of tiles that are transposed.
const TRANSPOSED_TILES: [[u32; 2]; 4] = [[64, 64], [128, 32], [64, 32], [32, 32]];
/// The turns that each invocation loads at a time, of loops over segments.
const SEGMENT_SHARES: [u8; 4] = [4, 6, 3, 2];
/// Statements that one turn may have, for all the points of an invocation.
const CODE_BUDGET: usize = 8_000;
/// Words that an invocation may hold for its points, and on their way to workgroup memory.
const MOST_RUNNING: u32 = 128;
const MOST_PREFETCHED: u32 = 24;
/// What an invocation spends on a word from workgroup memory, and on one that it puts there.
const READ_COST: f64 = 1.0;
const STAGING_COST: f64 = 8.0;

/// The schedules that share the loads of a call's loops, the most promising first.
pub(super) fn schedules(call: &Call, shapes: &Shapes, profile: &Profile) -> Vec<Schedule> {
    let staged = stagings(call, shapes, profile)
        .into_iter()
        .map(|it| (Mapping::Staged(it), workgroups(&it, shapes.size)));
    let in_segments = |share| (Mapping::Segments { share }, count(shapes.size).div_ceil(THREADS));
    let transposed = transposes(call, shapes, profile)
        .map(|it| (Mapping::Transposed(it), workgroups(&it, shapes.size)));
    let all =
        staged.chain(transposed).chain(segment_shares(call, shapes, profile).map(in_segments));
    all.map(|(mapping, groups)| Schedule::new(mapping, [groups, 1], shapes, profile)).collect()
}

fn transposes<'a>(
    call: &'a Call,
    shapes: &'a Shapes,
    profile: &'a Profile,
) -> impl Iterator<Item = Staging> + 'a {
    let Tiling { transposed, statements, .. } = call.tiling;
    let loads = transposed.iter().filter(|load| load.axis == transposed[0].axis);
    let words: u32 = loads.map(|load| call.kernel.function[load.value].ty.words()).sum();
    let fits = move |staging: &Staging| {
        let points = staging.sides[0].points * staging.sides[1].points;
        staging.sides.iter().all(|side| side.length() <= 2 * length(side.axes, shapes.size))
            && 4 * words * staging.transposed_scalars() <= profile.memory.workgroup_bytes
            && points as usize * statements <= CODE_BUDGET
    };
    let axis = transposed
        .first()
        .filter(|_| may_tile(shapes, profile) && !call.effects.has_loop)
        .map(|it| it.axis);
    axis.into_iter()
        .flat_map(|axis| TRANSPOSED_TILES.map(|tile| Staging::transposing(axis, tile)))
        .filter(fits)
}

fn segment_shares(call: &Call, shapes: &Shapes, profile: &Profile) -> impl Iterator<Item = u8> {
    let loads = call.tiling.segments.iter().flat_map(|it| &it.loads);
    let words: u32 = loads.map(|load| call.kernel.function[load.value].ty.words()).sum();
    let is_line = !shapes.has_rows()
        && count(shapes.size) >= profile.saturating_invocations / SMALLEST_PRODUCT;
    let most_bytes = if is_line { profile.memory.workgroup_bytes } else { 0 };
    SEGMENT_SHARES
        .into_iter()
        .filter(move |&share| (1..=most_bytes).contains(&(4 * words * THREADS * u32::from(share))))
}

fn stagings(call: &Call, shapes: &Shapes, profile: &Profile) -> Vec<Staging> {
    let loads: Vec<_> = call.tiling.loops.iter().flat_map(|it| &it.loads).collect();
    let live = (0..4).filter(|&axis| shapes.size[usize::from(axis)] > 1);
    let live = live.fold(Varies::NOT, |all, axis| all | Varies::along(axis));
    let chooser = Chooser { call, loads, size: shapes.size, live, profile };
    let is_large = |share| count(shapes.size) >= profile.saturating_invocations / share;
    match chooser.product_sides() {
        Some(sides) if is_large(SMALLEST_PRODUCT) => chooser.products(sides),
        None if is_large(FEWEST_ROWS) => chooser.rows(),
        _ => Vec::new(),
    }
}

fn length(axes: Varies, size: Axes) -> u32 {
    axes.axes().map(|axis| size[usize::from(axis)]).product()
}

/// The tiles along one side.
pub(super) fn tiles(side: Side, size: Axes) -> u32 {
    length(side.axes, size).div_ceil(side.length())
}

fn workgroups(staging: &Staging, size: Axes) -> u32 {
    let [first, second] = staging.sides;
    count(size) / length(first.axes | second.axes, size) * tiles(first, size) * tiles(second, size)
}

struct Chooser<'a> {
    call: &'a Call<'a>,
    loads: Vec<&'a LoopLoad>,
    size: Axes,
    /// The axes with more than one position.
    live: Varies,
    profile: &'a Profile,
}

impl Chooser<'_> {
    /// The axes that only the one or only the other of two loads differs along. The first has the
    /// innermost axis, so that neighbouring invocations store neighbouring elements.
    fn product_sides(&self) -> Option<[Varies; 2]> {
        let innermost = self.live.axes().next()?;
        let masks = || self.loads.iter().map(|load| load.varies & self.live);
        let mut pairs = masks()
            .flat_map(|one| masks().map(move |other| [one.without(other), other.without(one)]));
        pairs.find(|[first, second]| first.includes(innermost) && *second != Varies::NOT)
    }

    fn products(&self, axes: [Varies; 2]) -> Vec<Staging> {
        let sides = |tile: &[(u32, u32); 2]| {
            [0, 1].map(|nth| Side {
                axes: axes[nth],
                invocations: tile[nth].0,
                points: tile[nth].1,
            })
        };
        let variants = PRODUCT_TILES.iter().map(sides).filter(|it| self.is_useful(it));
        let mut variants: Vec<_> =
            variants.map(|sides| self.variants(sides)).filter(|it| !it.is_empty()).collect();
        variants.sort_by(|a, b| self.cost(&a[0]).total_cmp(&self.cost(&b[0])));
        let (best, others) =
            (variants.iter().map(|it| it[0]), variants.iter().take(3).flat_map(|it| &it[1..]));
        best.chain(others.copied()).collect()
    }

    /// Whether a tile is within the budgets, and is not mostly outside the domain.
    fn is_useful(&self, sides: &[Side; 2]) -> bool {
        let (points, tiling) = (sides[0].points * sides[1].points, self.call.tiling);
        sides.iter().all(|side| side.length() <= 2 * length(side.axes, self.size))
            && points * tiling.running_words <= MOST_RUNNING
            && points as usize * tiling.statements <= CODE_BUDGET
    }

    /// The ways to stage a product's tile that fit, the usual one first.
    fn variants(&self, sides: [Side; 2]) -> Vec<Staging> {
        let invocations = sides[0].invocations * sides[1].invocations;
        let ways =
            [(16, true), (8, true), (16, false), (8, false), (4, false), (2, false), (1, false)];
        let staging = |(turns, alternates)| {
            let plain = Staging { sides, invocations, turns, prefetches: false, alternates };
            Staging { prefetches: self.parcel_words(&plain) <= MOST_PREFETCHED, ..plain }
        };
        let mut variants: Vec<_> =
            ways.into_iter().map(staging).filter(|it| self.fits(it)).collect();
        variants.sort_by_key(|it| !it.prefetches);
        variants.truncate(3);
        variants
    }

    fn words(&self, load: &LoopLoad) -> u32 {
        self.call.kernel.function[load.value].ty.words()
    }

    /// The words that an invocation loads for each round.
    fn parcel_words(&self, staging: &Staging) -> u32 {
        let words = |load: &&LoopLoad| {
            let side = staging.side_of(load)?.1;
            Some(
                (side.items() * staging.turns).div_ceil(staging.invocations)
                    * side.lanes()
                    * self.words(load),
            )
        };
        self.loads.iter().filter_map(words).sum()
    }

    fn fits(&self, staging: &Staging) -> bool {
        let bytes =
            |load: &&LoopLoad| (4 * self.words(load) * staging.scalars(load)).next_multiple_of(16);
        self.loads.iter().map(bytes).sum::<u32>() <= self.profile.memory.workgroup_bytes
    }

    /// Operations for one turn of all elements. Part of the device idles while the last workgroups run.
    fn cost(&self, staging: &Staging) -> f64 {
        let points = f64::from(staging.sides[0].points * staging.sides[1].points);
        let sides = self.loads.iter().filter_map(|load| staging.side_of(load));
        let read: f64 = sides
            .map(|(_, side)| f64::from(side.points) * READ_COST * 4.0 / f64::from(side.lanes()))
            .sum();
        let staged =
            STAGING_COST * f64::from(self.parcel_words(staging)) / f64::from(staging.turns);
        let each = points * self.call.tiling.loop_operations as f64 + read / 2.0 + staged;
        let invocations =
            f64::from(workgroups(staging, self.size)) * f64::from(staging.invocations);
        // With so many points, one workgroup fills a multiprocessor, which then idles at each barrier.
        let crowding = if points > 64.0 { 1.15 } else { 1.0 };
        (invocations + 0.75 * f64::from(self.profile.saturating_invocations)) * each * crowding
    }

    /// Elements that each read along a row gain from loading together. So do elements that are too
    /// few to keep memory busy by themselves.
    fn rows(&self) -> Vec<Staging> {
        let is_own = |load: &LoopLoad| {
            self.live != Varies::NOT && self.live.without(load.varies) == Varies::NOT
        };
        let are_few = count(self.size) < self.profile.saturating_invocations;
        if !self.loads.iter().any(|load| is_own(load) && (are_few || load.follows_row)) {
            return Vec::new();
        }
        // Each multiprocessor should have several workgroups.
        let wanted = 2 * self.profile.saturating_invocations / THREADS;
        let mut stagings: Vec<_> =
            ROW_TILES.iter().filter_map(|&(rows, turns)| self.row_tile(rows, turns)).collect();
        let filling = stagings.iter().position(|it| workgroups(it, self.size) >= wanted);
        let first = filling.unwrap_or(stagings.len().saturating_sub(1));
        stagings.rotate_left(first);
        stagings
    }

    fn row_tile(&self, rows: u32, most_turns: u32) -> Option<Staging> {
        let sides = [Side { axes: self.live, invocations: rows, points: 1 }, Side::NONE];
        let staging = |turns| Staging {
            sides,
            invocations: THREADS,
            turns,
            prefetches: true,
            alternates: false,
        };
        let mut stagings = (0..4).map(|halvings| staging(most_turns >> halvings));
        stagings.find(|it| self.fits(it) && self.parcel_words(it) <= 2 * MOST_PREFETCHED)
    }
}
