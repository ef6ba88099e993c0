//! Cuts a chain of stencil calls into passes, and chooses the tiles of each.

mod cost;
mod cycle;

use super::{Axes, Calls, FirstPass, Profile, Schedule, Shapes};
use crate::shader::stencil::{MOST_STEPS, Stencil, StencilTile};
use crate::shader::{Mapping, THREADS};
use cost::Workload;
use cycle::{Chain, Steps};
use std::sync::Arc;

/// Statements that the block of an invocation may have for one step.
const CODE_BUDGET: usize = 6_000;
/// Tiles must promise to take no more than this share of the time of separate calls.
const WORTHWHILE: f64 = 0.85;
/// Positions may then be added without overflow.
const LONGEST_AXIS: u32 = 1 << 30;
/// The alternatives try so many tiles, each with these shares of the steps that suit it.
const TRIED_TILES: usize = 6;
const TRIED_STEPS: [f64; 3] = [1.0, 0.6, 1.5];

/// The blocks and the workgroups to choose among, for one, two and three axes.
const SHAPES: [(&[[u32; 3]], &[[u32; 3]]); 3] = [
    (&[[1, 1, 1], [4, 1, 1], [8, 1, 1], [16, 1, 1]], &[[256, 1, 1]]),
    (
        &[
            [1, 1, 1],
            [1, 2, 1],
            [1, 4, 1],
            [1, 8, 1],
            [1, 16, 1],
            [2, 2, 1],
            [4, 1, 1],
            [4, 2, 1],
            [4, 4, 1],
            [4, 6, 1],
            [4, 8, 1],
        ],
        &[[32, 8, 1], [16, 16, 1]],
    ),
    (
        &[[1, 1, 1], [1, 2, 2], [1, 2, 4], [1, 4, 4], [2, 4, 4], [4, 2, 2], [4, 2, 4], [4, 4, 4]],
        &[[32, 4, 2], [16, 4, 4], [8, 8, 4]],
    ),
];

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

/// A tile with the number of steps that suits it.
#[derive(Clone, Copy)]
struct Candidate {
    tile: StencilTile,
    steps: u32,
    cost_per_step: f64,
}

struct Planner<'a> {
    steps: Steps,
    workload: Workload<'a>,
    domain: Axes,
    profile: &'a Profile,
}

pub(super) const ALTERNATIVES: usize = TRIED_TILES * TRIED_STEPS.len();

/// The leading calls that gain from running as one pass. If there are none, it may be some that stand
/// before a cycle.
pub(super) fn first_pass(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<FirstPass> {
    let (chain, domain) = (Chain::new(calls, shapes.domain), shapes.domain);
    let planner = |steps| Planner::new(steps, calls, domain, profile);
    let has_stencils =
        |it: &Steps| it.cycle.stages.iter().any(|it| it.neighbourhoods().next().is_some());
    if let Some(repeated) = chain.repeated().filter(has_stencils).map(planner) {
        return repeated.even_share(calls.alternative).or_else(|| {
            let period = repeated.steps.cycle.stages.len();
            best_single_step(&chain, calls, period, &planner)
        });
    }
    let prelude = chain.prelude();
    let before_cycle = FirstPass { is_fused: false, ..FirstPass::once(prelude) };
    best_single_step(&chain, calls, prelude, &planner)
        .or((prelude < calls.calls.len()).then_some(before_cycle))
}

/// Of the first `most` calls, the leading ones that save the most as one step.
fn best_single_step<'a>(
    chain: &Chain,
    calls: &Calls,
    most: usize,
    planner: &impl Fn(Steps) -> Planner<'a>,
) -> Option<FirstPass> {
    let lengths = calls.first_gathering_call()? + 1..=most;
    let savings = lengths.filter_map(|it| Some((it, planner(chain.single(it)?).saving()?)));
    let (calls, _) = savings.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(FirstPass::once(calls))
}

/// The schedule of calls that [`first_pass`] has put together.
pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Schedule {
    let (chain, len) = (Chain::new(calls, shapes.domain), calls.calls.len());
    let repeated = chain.repeated().filter(|it| it.count * it.cycle.stages.len() == len);
    let steps =
        repeated.or_else(|| chain.single(len)).expect("the calls of a pass have like edges");
    Planner::new(steps, calls, shapes.domain, profile).schedule(calls.alternative, shapes)
}

impl<'a> Planner<'a> {
    fn new(steps: Steps, calls: &Calls<'a>, domain: Axes, profile: &'a Profile) -> Self {
        let workload = Workload::of(&steps.cycle, calls.calls, domain, profile);
        Planner { steps, workload, domain, profile }
    }

    /// What the best tile saves on each step, if that is worth a shader.
    fn saving(&self) -> Option<f64> {
        let (cost, separately) =
            (self.candidates().first()?.cost_per_step, self.workload.separately);
        (cost < WORTHWHILE * separately).then_some(separately - cost)
    }

    /// The first of some passes that share all the steps evenly.
    fn even_share(&self, alternative: usize) -> Option<FirstPass> {
        let candidate = self.saving().and(self.candidate(alternative, 2))?;
        let wanted = f64::from(candidate.steps) * TRIED_STEPS[alternative % TRIED_STEPS.len()];
        let fits = |&steps: &u32| self.overlap(&candidate.tile, steps).is_some();
        let most = (2..=(wanted as u32).clamp(2, MOST_STEPS)).rfind(fits)? as usize;
        let (all, period) = (self.steps.count, self.steps.cycle.stages.len());
        let steps = all.div_ceil(all.div_ceil(most));
        Some(FirstPass { calls: steps * period, period, repeats: all / steps, is_fused: true })
    }

    fn schedule(self, alternative: usize, shapes: &Shapes) -> Schedule {
        let steps = self.steps.count as u32;
        let found = self.candidate(alternative, steps).map(|it| it.tile);
        let (tile, overlap) = found
            .and_then(|tile| Some((tile, self.overlap(&tile, steps)?)))
            .expect("a pass is cut to fit some tile");
        let shared_words = self.workload.shared_words(tile.block).max(2);
        let mut stencil = Stencil { cycle: self.steps.cycle, tile, shared_words };
        let room = self.profile.memory.workgroup_bytes / 4 - 2 * stencil.margin();
        stencil.shared_words = shared_words.min(room / tile.workgroup_size());
        let (mapping, groups) =
            (Mapping::Stencil(Arc::new(stencil)), overlap.tiles.iter().product());
        Schedule {
            overlap: Some(overlap),
            ..Schedule::new(mapping, [groups, 1], shapes, self.profile)
        }
    }

    /// The tile of an alternative, or else the best one that has room for so many steps.
    fn candidate(&self, alternative: usize, steps: u32) -> Option<Candidate> {
        let candidates = self.candidates();
        let wanted = candidates.get(alternative / TRIED_STEPS.len() % TRIED_TILES);
        wanted
            .into_iter()
            .chain(&candidates)
            .find(|it| self.overlap(&it.tile, steps).is_some())
            .copied()
    }

    /// Every tile that fits, the cheapest first.
    fn candidates(&self) -> Vec<Candidate> {
        let mut candidates: Vec<_> =
            self.tiles().into_iter().filter_map(|it| self.rated(it)).collect();
        candidates.sort_by(|a, b| a.cost_per_step.total_cmp(&b.cost_per_step));
        candidates
    }

    fn tiles(&self) -> Vec<StencilTile> {
        let rank = self.domain[..3].iter().rposition(|&extent| extent > 1).unwrap_or(0);
        let reaches =
            |axis: usize| self.workload.growth.before[axis] + self.workload.growth.after[axis] > 0;
        // Planes that do not read each other are tiled one by one.
        let (blocks, workgroups) = SHAPES[if reaches(2) { rank } else { rank.min(1) }];
        let mut tiles = Vec::new();
        for (block, workgroup) in
            blocks.iter().flat_map(|it| workgroups.iter().map(move |of| (it, of)))
        {
            tiles.extend(self.fitted(*block, *workgroup).filter(|tile| !tiles.contains(tile)));
        }
        tiles
    }

    /// A tile with as many of a workgroup's invocations as the domain has room for.
    fn fitted(&self, [x, y, z]: [u32; 3], [across, down, deep]: [u32; 3]) -> Option<StencilTile> {
        let (block, most) = ([x, y, z, 1], [across, down, deep, 1]);
        let invocations =
            std::array::from_fn(|axis| most[axis].min(self.domain[axis] / block[axis]));
        let has_quads = x.is_multiple_of(4) && self.domain[0].is_multiple_of(4);
        let tile = StencilTile { block, invocations, has_quads };
        let code = (x * y * z) as usize * self.workload.statements;
        let is_small = code <= CODE_BUDGET || x * y * z == 1;
        let is_addressable = self.domain.iter().all(|&extent| extent <= LONGEST_AXIS);
        (is_small && is_addressable && (1..=THREADS).contains(&tile.workgroup_size()))
            .then_some(tile)
    }

    fn rated(&self, tile: StencilTile) -> Option<Candidate> {
        let steps = if self.steps.cycle.repeats { 2..=MOST_STEPS } else { 1..=1 };
        let cost_of = self.workload.on_tiles(tile);
        let rate = |steps: u32| {
            let cost = cost_of(&self.overlap(&tile, steps)?);
            Some(Candidate { tile, steps, cost_per_step: cost / f64::from(steps) })
        };
        steps.map_while(rate).min_by(|a, b| a.cost_per_step.total_cmp(&b.cost_per_step))
    }

    /// How tiles lie that take so many steps, unless nothing of them is then left.
    fn overlap(&self, tile: &StencilTile, steps: u32) -> Option<Overlap> {
        let mut overlap = Overlap { steps, halo: [0; 4], advance: [1; 4], tiles: [1; 4] };
        let (growth, lengths) = (self.workload.growth, tile.extents());
        for (axis, extent) in self.domain.into_iter().enumerate() {
            let unit = if axis == 0 && tile.has_quads { 4 } else { 1 };
            let [before, after] =
                [growth.before, growth.after].map(|it| (it[axis] * steps).next_multiple_of(unit));
            let advance = lengths[axis].checked_sub(before + after).filter(|&it| it > 0)?;
            let covered =
                if self.steps.cycle.wraps[axis] { extent } else { extent - before - after };
            (overlap.halo[axis], overlap.advance[axis]) = (before, advance);
            overlap.tiles[axis] = covered.div_ceil(advance);
        }
        Some(overlap)
    }
}
