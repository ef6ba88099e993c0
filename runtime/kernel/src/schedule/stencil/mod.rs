//! Cuts a chain of stencil calls into passes, and chooses the tiles of each.

mod cost;
mod cycle;
mod ratings;
mod tiles;

pub use tiles::Overlap;

use super::{Axes, Calls, FirstPass, Profile, Schedule, Shapes};
use crate::shader::Mapping;
use crate::shader::stencil::{MOST_STEPS, Stencil, StencilTile};
use cost::Workload;
use cycle::{Chain, MOST_STAGES, Steps};
use std::rc::Rc;
use std::sync::Arc;
use tiles::Cover;

/// Tiles must promise to take no more than this share of the time of separate calls.
const WORTHWHILE: f64 = 0.85;
/// The steps whose cost is estimated, where a shader has a loop over them, and where it sweeps.
const RATED_STEPS: [u32; 7] = [2, 3, 4, 6, 8, 12, MOST_STEPS];
const SWEPT_STEPS: [usize; 4] = [1, 2, 3, 4];
/// The alternatives try so many tiles, each with these shares of the steps that suit it.
const TRIED_TILES: usize = 6;
const TRIED_STEPS: [f64; 3] = [1.0, 0.6, 1.5];

pub(super) const ALTERNATIVES: usize = TRIED_TILES * TRIED_STEPS.len();

/// A tile with the number of steps that suits it.
#[derive(Clone, Copy)]
struct Candidate {
    tile: StencilTile,
    steps: u32,
    cost_per_step: f64,
}

/// Some steps, with the tiles that they could have.
struct Planner<'a> {
    steps: Steps,
    workload: Workload<'a>,
    cover: Cover<'a>,
    /// The cheapest first.
    candidates: Rc<[Candidate]>,
}

/// A chain that is being cut.
struct Cutter<'a> {
    chain: Chain<'a>,
    calls: &'a Calls<'a>,
    domain: Axes,
    profile: &'a Profile,
}

/// The leading calls that gain from running as one pass. If there are none, it may be some that stand
/// before a cycle.
pub(super) fn first_pass(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<FirstPass> {
    let cutter = Cutter::new(calls, shapes, profile);
    let has_stencils =
        |it: &Steps| it.cycle.stages.iter().any(|it| it.neighbourhoods().next().is_some());
    match cutter.chain.repeated().filter(has_stencils) {
        Some(steps) if steps.cycle.is_swept() => cutter.sweeps(&steps),
        Some(steps) => {
            let period = steps.cycle.stages.len();
            cutter
                .planner(steps)
                .even_share(calls.alternative)
                .or_else(|| cutter.best_single_step(period))
        }
        None => {
            let prelude = cutter.chain.prelude();
            let before_cycle = FirstPass { is_fused: false, ..FirstPass::once(prelude) };
            cutter
                .best_single_step(prelude)
                .or((prelude < calls.calls.len()).then_some(before_cycle))
        }
    }
}

/// The schedule of calls that [`first_pass`] has put together. Without the rest of their chain they may
/// show another cycle or none, and then no tile need fit.
pub(super) fn schedule(calls: &Calls, shapes: &Shapes, profile: &Profile) -> Option<Schedule> {
    let (cutter, len) = (Cutter::new(calls, shapes, profile), calls.calls.len());
    let is_loop = |it: &Steps| {
        it.count * it.cycle.stages.len() == len
            && it.count <= MOST_STEPS as usize
            && !it.cycle.is_swept()
    };
    let on_tiles = |steps| cutter.planner(steps).schedule(calls.alternative, shapes);
    let looped = cutter.chain.repeated().filter(is_loop).and_then(on_tiles);
    looped.or_else(|| on_tiles(cutter.chain.single(len)?))
}

impl<'a> Cutter<'a> {
    fn new(calls: &'a Calls<'a>, shapes: &Shapes, profile: &'a Profile) -> Self {
        Cutter { chain: Chain::new(calls, shapes.domain), calls, domain: shapes.domain, profile }
    }

    fn planner(&self, steps: Steps) -> Planner<'a> {
        let Cutter { domain, profile, .. } = *self;
        let workload = Workload::of(&steps.cycle, self.calls.calls, domain, profile);
        let (growth, extra_turns) = (workload.growth, workload.extra_turns);
        let cover = Cover { domain, wraps: steps.cycle.wraps, growth, extra_turns, profile };
        let unrated = Planner { steps, workload, cover, candidates: Rc::default() };
        let (cycle, rate) = (&unrated.steps.cycle, || unrated.rated_tiles());
        let candidates = ratings::remembered(cycle, self.calls.calls, domain, profile, rate);
        Planner { candidates, ..unrated }
    }

    /// What so many leading calls save as one step, if that is worth a shader.
    fn saving(&self, calls: usize) -> Option<f64> {
        self.planner(self.chain.single(calls)?).saving()
    }

    /// Of the first `most` calls, the leading ones that save the most as one step.
    fn best_single_step(&self, most: usize) -> Option<FirstPass> {
        let lengths = self.calls.first_gathering_call()? + 1..=most;
        let savings = lengths.filter_map(|calls| Some((calls, self.saving(calls)?)));
        savings.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(calls, _)| FirstPass::once(calls))
    }

    /// A sweep has all its steps under way at once, so they are written out as one.
    fn sweeps(&self, steps: &Steps) -> Option<FirstPass> {
        let period = steps.cycle.stages.len();
        let lengths = SWEPT_STEPS.into_iter().filter(|&it| it <= steps.count).map(|it| it * period);
        let lengths = lengths.filter(|calls| (2..=MOST_STAGES).contains(calls));
        let mut savings: Vec<_> =
            lengths.filter_map(|it| Some((it, self.saving(it)? / it as f64))).collect();
        savings.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let &(calls, _) =
            savings.get(self.calls.alternative % TRIED_STEPS.len()).or(savings.first())?;
        Some(FirstPass { repeats: steps.count * period / calls, ..FirstPass::once(calls) })
    }
}

impl Planner<'_> {
    fn rated_tiles(&self) -> Rc<[Candidate]> {
        let tiles = tiles::shapes(self.cover.domain, self.workload.statements).into_iter();
        let mut candidates: Vec<_> = tiles.filter_map(|tile| self.rated(tile)).collect();
        candidates.sort_by(|a, b| a.cost_per_step.total_cmp(&b.cost_per_step));
        candidates.into()
    }

    fn rated(&self, tile: StencilTile) -> Option<Candidate> {
        let steps = if self.steps.cycle.repeats { &RATED_STEPS[..] } else { &[1] };
        let cost_of = self.workload.on_tiles(tile);
        let rate = |&steps: &u32| {
            let cost = cost_of(&self.cover.overlap(&tile, steps)?);
            Some(Candidate { tile, steps, cost_per_step: cost / f64::from(steps) })
        };
        steps.iter().map_while(rate).min_by(|a, b| a.cost_per_step.total_cmp(&b.cost_per_step))
    }

    /// What the best tile saves on each step, if that is worth a shader.
    fn saving(&self) -> Option<f64> {
        let (cost, separately) = (self.candidates.first()?.cost_per_step, self.workload.separately);
        (cost < WORTHWHILE * separately).then_some(separately - cost)
    }

    /// The first of some passes that share all the steps evenly.
    fn even_share(&self, alternative: usize) -> Option<FirstPass> {
        let (candidate, _) = self.saving().and(self.candidate(alternative, 2))?;
        let wanted = f64::from(candidate.steps) * TRIED_STEPS[alternative % TRIED_STEPS.len()];
        let fits = |&steps: &u32| self.cover.overlap(&candidate.tile, steps).is_some();
        let most = (2..=(wanted as u32).clamp(2, MOST_STEPS)).rfind(fits)? as usize;
        let (all, period) = (self.steps.count, self.steps.cycle.stages.len());
        let steps = all.div_ceil(all.div_ceil(most));
        Some(FirstPass { calls: steps * period, period, repeats: all / steps, is_fused: true })
    }

    fn schedule(self, alternative: usize, shapes: &Shapes) -> Option<Schedule> {
        let (Candidate { tile, .. }, overlap) =
            self.candidate(alternative, self.steps.count as u32)?;
        let (shared_words, profile) =
            (self.workload.shared_words(tile.block).max(2), self.cover.profile);
        let mut stencil = Stencil { cycle: self.steps.cycle, tile, shared_words };
        let room = profile.memory.workgroup_bytes / 4 - 2 * stencil.margin();
        stencil.shared_words = shared_words.min(room / tile.workgroup_size());
        let (mapping, groups) =
            (Mapping::Stencil(Arc::new(stencil)), overlap.tiles.iter().product());
        Some(Schedule {
            overlap: Some(overlap),
            ..Schedule::new(mapping, [groups, 1], shapes, profile)
        })
    }

    /// The tile of an alternative, or else the best one that has room for so many steps.
    fn candidate(&self, alternative: usize, steps: u32) -> Option<(Candidate, Overlap)> {
        let wanted = self.candidates.get(alternative / TRIED_STEPS.len() % TRIED_TILES);
        let mut candidates = wanted.into_iter().chain(&*self.candidates);
        candidates.find_map(|&it| Some((it, self.cover.overlap(&it.tile, steps)?)))
    }
}
