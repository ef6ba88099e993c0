//! Estimates the time of a stencil's steps, on tiles and as separate calls.
//!
//! Costs are in operations of one invocation, summed over all invocations.

use crate::analysis::Neighbourhood;
use crate::ir::{Kind, Layout, ParamId};
use crate::schedule::calls::count;
use crate::schedule::{Axes, Call, Overlap, Profile};
use crate::shader::stencil::{Cycle, Feed, Field, Output, Stage, StencilTile};
use crate::shader::sweep::{History, SWEPT, Sweep};
use std::collections::BTreeMap;

/// A word to or from workgroup memory or the cache takes as long as so many operations.
const ACCESS: f64 = 4.0;
const BARRIER: f64 = 15.0;
/// Storing part of a word takes two atomic operations.
const PART_WORD_STORE: f64 = 100.0;
/// What a separate call spends on finding each element.
const ADDRESSING: f64 = 12.0;
/// The share of what tiles load twice that costs as much as the first time.
const RELOADED: f64 = 0.8;
/// A store that fills only part of a line of the cache costs so many times a load that does.
const SCATTERED_STORE: f64 = 3.0;
/// A block that needs more registers than this keeps some values in memory.
const MOST_REGISTERS: f64 = 170.0;
const SPILLING: f64 = 3.0;

/// How far something reaches back and ahead along each axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub before: Axes,
    pub after: Axes,
}

/// One leaf of one plane of a field, whose neighbours a stage reads.
struct Shared {
    /// The leaves of one exchange have the same number.
    exchange: usize,
    reach: Reach,
    words: u32,
}

/// What one step does for each element.
pub(super) struct Workload<'a> {
    domain: Axes,
    profile: &'a Profile,
    /// How much of a tile's rim goes wrong.
    pub growth: Reach,
    /// If it is swept, the turns that a stretch of planes takes beyond its own.
    pub extra_turns: Option<u32>,
    pub statements: usize,
    operations: f64,
    shared: Vec<Shared>,
    /// The elements that a pass loads and stores.
    loaded: Vec<&'a Layout>,
    stored: Vec<&'a Layout>,
    /// Those that a block holds at once.
    live_words: f64,
    /// The cost of the step as separate calls.
    pub separately: f64,
}

impl Reach {
    fn of(reads: &Neighbourhood) -> Reach {
        Reach { before: reads.before, after: reads.after }
    }

    fn at(offset: [i32; 4]) -> Reach {
        let [before, after] = [-1, 1].map(|sign| offset.map(|it| (sign * it).max(0) as u32));
        Reach { before, after }
    }

    fn combined(self, other: Reach, combine: fn(u32, u32) -> u32) -> Reach {
        let each = |a: Axes, b: Axes| std::array::from_fn(|axis| combine(a[axis], b[axis]));
        Reach { before: each(self.before, other.before), after: each(self.after, other.after) }
    }

    /// The elements beside the faces of a block that it reaches.
    fn around(&self, block: Axes) -> u32 {
        (0..4).map(|axis| (self.before[axis] + self.after[axis]) * count(block) / block[axis]).sum()
    }
}

fn words(layout: &Layout) -> f64 {
    layout.leaves.iter().map(|leaf| f64::from(leaf.format.ty().words())).sum()
}

fn bytes(layouts: &[&Layout]) -> f64 {
    layouts.iter().map(|layout| f64::from(layout.size)).sum()
}

/// The time of two things that mostly overlap.
fn overlapped(a: f64, b: f64) -> f64 {
    a.max(b) + 0.3 * a.min(b)
}

impl<'a> Workload<'a> {
    pub fn of(cycle: &Cycle, calls: &'a [Call<'a>], domain: Axes, profile: &'a Profile) -> Self {
        let calls = &calls[..cycle.stages.len()];
        let (loaded, stored) = (loaded(cycle, calls), stored(cycle, calls));
        let (growth, sweep) = (growth(cycle), cycle.is_swept().then(|| Sweep::of(cycle)));
        let stages = cycle.stages.iter().zip(calls).enumerate();
        let exchange = |nth| if sweep.is_some() { 0 } else { nth };
        let kept = sweep.as_ref().map_or(0.0, |sweep| kept_words(sweep, calls));
        let outputs =
            calls.iter().map(|call| streams(call, |kind| kind == Kind::Output).map(words).sum());
        Workload {
            domain,
            profile,
            growth,
            extra_turns: sweep.as_ref().map(|it| growth.before[SWEPT] + it.length() as u32),
            statements: calls.iter().map(|call| call.tiling.statements).sum(),
            // A sweep moves each word that it keeps on every turn.
            operations: calls.iter().map(|call| call.tiling.operations as f64).sum::<f64>() + kept,
            shared: stages
                .flat_map(|(nth, (stage, call))| shared(exchange(nth), stage, call))
                .collect(),
            live_words: loaded.iter().copied().map(words).sum::<f64>()
                + kept
                + outputs.fold(0.0, f64::max) / 2.0,
            separately: separately(cycle, calls, domain, profile),
            loaded,
            stored,
        }
    }

    /// The words that an invocation passes to others before its busiest stage.
    pub fn shared_words(&self, block: Axes) -> u32 {
        let stages = self.shared.chunk_by(|a, b| a.exchange == b.exchange);
        let words = |leaf: &Shared| leaf.words * leaf.reach.around(block).min(count(block));
        stages.map(|leaves| leaves.iter().map(words).sum()).max().unwrap_or(0)
    }

    /// The cost of a pass on tiles of one shape, by how they overlap.
    pub fn on_tiles(&self, tile: StencilTile) -> impl Fn(&Overlap) -> f64 {
        let (step, moves, crowding) =
            (self.step(tile.block), self.moves(&tile), self.crowding(tile.block));
        let (loaded, stored) = (bytes(&self.loaded), bytes(&self.stored));
        let (elements, speed) = (f64::from(count(self.domain)), self.profile.speed);
        // A device that is not full takes about as long as one that just is.
        let (idle, extra_turns) =
            (f64::from(self.profile.saturating_invocations), self.extra_turns);
        move |overlap| {
            let invocations = f64::from(count(overlap.tiles)) * f64::from(tile.workgroup_size());
            let turns = f64::from(extra_turns.map_or(1, |extra| overlap.advance[SWEPT] + extra));
            let arithmetic = (invocations + idle / 2.0).max(idle)
                * turns
                * (f64::from(overlap.steps) * step + moves);
            let twice = invocations * turns * f64::from(count(tile.block)) - elements;
            let memory = speed.traffic((elements + RELOADED * twice) * loaded + elements * stored);
            // Few workgroups fit a multiprocessor, so only a sweep computes while it waits for memory.
            let busy = if extra_turns.is_some() {
                overlapped(arithmetic, memory)
            } else {
                arithmetic + memory
            };
            speed.launch() + busy * crowding
        }
    }

    /// What one invocation spends on a step.
    fn step(&self, block: Axes) -> f64 {
        let fetched = self.fetched(block);
        let passed = |leaf: &Shared| leaf.words * leaf.reach.around(block).min(count(block));
        let accesses = fetched + f64::from(self.shared.iter().map(passed).sum::<u32>());
        let barriers = 2 * self.shared.chunk_by(|a, b| a.exchange == b.exchange).count();
        // Each neighbour also takes a choice, in case it is beyond the edge.
        let issued = f64::from(count(block)) * self.operations + accesses + fetched;
        issued.max(ACCESS * accesses) + BARRIER * barriers as f64
    }

    fn fetched(&self, block: Axes) -> f64 {
        self.shared.iter().map(|leaf| f64::from(leaf.words * leaf.reach.around(block))).sum()
    }

    /// What one invocation spends on loading and storing its block.
    fn moves(&self, tile: &StencilTile) -> f64 {
        // How many times over neighbouring invocations touch each line of the cache.
        let spread = |layout: &Layout| {
            let unit = layout.size * if tile.has_quads { 4 } else { 1 };
            f64::from(((tile.block[0] * layout.size) >> unit.trailing_zeros().min(4)).max(1))
        };
        let load = |layout: &&Layout| words(layout) * ACCESS * spread(layout);
        let store = |layout: &&Layout| match () {
            _ if !tile.has_quads && !layout.size.is_multiple_of(4) => PART_WORD_STORE,
            _ if spread(layout) > 1.0 => SCATTERED_STORE * load(layout),
            _ => load(layout),
        };
        f64::from(count(tile.block))
            * (self.loaded.iter().map(load).sum::<f64>()
                + self.stored.iter().map(store).sum::<f64>())
    }

    /// How much slower a block is for the registers that it takes.
    fn crowding(&self, block: Axes) -> f64 {
        let registers = f64::from(count(block)) * self.live_words + self.fetched(block) / 2.0;
        if registers > MOST_REGISTERS { SPILLING } else { 1.0 }
    }
}

fn kept_words(sweep: &Sweep, calls: &[Call]) -> f64 {
    let kept = |&History { reader: (stage, param), depth, .. }| {
        f64::from(depth) * words(&calls[stage].kernel[param].layout)
    };
    sweep.histories.iter().map(kept).sum()
}

fn streams<'a>(call: &Call<'a>, is_wanted: fn(Kind) -> bool) -> impl Iterator<Item = &'a Layout> {
    call.kernel.params.iter().filter(move |it| is_wanted(it.kind)).map(|param| &param.layout)
}

fn growth(cycle: &Cycle) -> Reach {
    let mut reaches: Vec<Reach> = Vec::new();
    for stage in &cycle.stages {
        let through = |(param, field): (ParamId, Field)| {
            let own = stage.neighbourhood(param).map(Reach::of).unwrap_or_default();
            match field {
                Field::Computed(from) if from.age == 0 => {
                    own.combined(reaches[usize::from(from.stage)], |a, b| a + b)
                }
                _ => own,
            }
        };
        reaches.push(hull(stage.fields().map(through)));
    }
    hull(reaches.into_iter())
}

fn hull(reaches: impl Iterator<Item = Reach>) -> Reach {
    reaches.fold(Reach::default(), |all, reach| all.combined(reach, u32::max))
}

fn shared(exchange: usize, stage: &Stage, call: &Call) -> Vec<Shared> {
    let mut reaches = BTreeMap::new();
    for (param, _) in stage.fields() {
        for tap in stage.neighbourhood(param).into_iter().flat_map(|it| &it.taps) {
            let ([x, y, plane, _], known) = (tap.offset, &mut reaches);
            let reach: &mut Reach = known.entry((param, tap.leaf, plane)).or_default();
            *reach = reach.combined(Reach::at([x, y, 0, 0]), u32::max);
        }
    }
    let leaves = reaches.into_iter().filter(|(_, reach)| reach.around([1; 4]) > 0);
    let words =
        |param: ParamId, leaf| call.kernel[param].layout.leaves[leaf as usize].format.ty().words();
    leaves
        .map(|((param, leaf, _), reach)| Shared { exchange, reach, words: words(param, leaf) })
        .collect()
}

/// The state that has a first value, the stored fields, and the inputs that stay the same.
fn loaded<'a>(cycle: &Cycle, calls: &[Call<'a>]) -> Vec<&'a Layout> {
    let initial = cycle.state.iter().filter(|state| state.initial.is_some());
    let params = cycle
        .stages
        .iter()
        .zip(calls)
        .flat_map(|(stage, call)| stage.feeds.iter().zip(&call.kernel.params));
    let inputs =
        params.filter(|&(&feed, param)| feed == Feed::Argument && param.kind == Kind::Input);
    let states = initial.map(|it| output_layout(calls, it.output));
    states.chain(fields(cycle, calls)).chain(inputs.map(|(_, param)| &param.layout)).collect()
}

/// The distinct stored fields.
fn fields<'a>(cycle: &Cycle, calls: &[Call<'a>]) -> Vec<&'a Layout> {
    let mut layouts = BTreeMap::new();
    for (stage, call) in cycle.stages.iter().zip(calls) {
        layouts.extend(stage.fields().filter_map(|(param, field)| match field {
            Field::Stored(operand) => Some((operand, &call.kernel[param].layout)),
            Field::Computed(_) => None,
        }));
    }
    layouts.into_values().collect()
}

/// What the next step would read, or else the results of the last stage. A sweep of several steps
/// is taken to store as much as it loads.
fn stored<'a>(cycle: &Cycle, calls: &[Call<'a>]) -> Vec<&'a Layout> {
    let carried = cycle.state.iter().filter(|state| state.initial.is_some());
    match cycle.repeats {
        true => carried.map(|state| output_layout(calls, state.output)).collect(),
        false if cycle.is_swept() && calls[1..].iter().any(|it| it.id == calls[0].id) => {
            fields(cycle, calls)
        }
        false => streams(&calls[calls.len() - 1], |kind| kind == Kind::Output).collect(),
    }
}

fn output_layout<'a>(calls: &[Call<'a>], output: Output) -> &'a Layout {
    &calls[usize::from(output.stage)].kernel[output.param].layout
}

/// Each stage that gathers from a field begins a launch, and the others are fused into those.
fn separately(cycle: &Cycle, calls: &[Call], domain: Axes, profile: &Profile) -> f64 {
    let elements = f64::from(count(domain));
    let cost = |(stage, call): (&Stage, &Call)| {
        let taps: usize = stage.neighbourhoods().map(|it| it.taps.len()).sum();
        let arithmetic = call.tiling.operations as f64;
        if taps == 0 {
            return elements * arithmetic;
        }
        let fields = stage.fields().map(|(param, _)| &call.kernel[param].layout);
        let layouts: Vec<_> = fields.chain(streams(call, |kind| kind == Kind::Output)).collect();
        let arithmetic = elements * (arithmetic + ADDRESSING + ACCESS * taps as f64);
        profile.speed.launch()
            + overlapped(arithmetic, profile.speed.traffic(elements * bytes(&layouts)))
    };
    cycle.stages.iter().zip(calls).map(cost).sum()
}
