//! Chooses how many kernels to run in one pass, and on which tiles.
//!
//! Times are for one thread, in the additions that a kernel's cost is counted in.

use super::flow::{Flow, Halo};
use super::tiles::Tiles;
use crate::backend::{Arg, Node};
use crate::platform::threads;
use crate::shape::{Axes, count};
use brook_kernel::ir::Kind;
use smallvec::SmallVec;
use std::sync::Arc;

/// For a byte that the second-level cache does not have.
const MEMORY_COST: f64 = 8.0;
/// For handing a launch to several threads, and waiting for the last.
const SHARING_COST: f64 = 100_000.0;

/// What a pass is fitted to.
#[derive(Clone, Copy)]
pub(super) struct Machine {
    /// Of one core's second-level cache.
    pub cache_bytes: usize,
    /// Whether a tile may have scratch space as large as whole streams.
    pub allows_seams: bool,
}

pub(super) struct Estimate {
    pub tiles: Tiles,
    pub threads: usize,
    /// The time of separate launches over that of the pass.
    pub gain: f64,
}

struct Model<'f> {
    flow: &'f Flow<'f>,
    machine: Machine,
    positions: usize,
    threads: usize,
    /// For each position, in the streams that the pass reads from memory, and in those that it stores.
    loaded_bytes: usize,
    stored_bytes: usize,
}

/// The best tiles for a pass.
pub(super) fn estimate(flow: &Flow, domain: Axes, machine: Machine) -> Estimate {
    let model = Model::new(flow, domain, machine);
    let row_bytes = domain[0] as usize * (flow.scratch_bytes + model.loaded_bytes).max(1);
    let (rows, threads) = ((machine.cache_bytes / row_bytes) as u32, model.threads);
    let allowed = |tiles: &Tiles| machine.allows_seams || !tiles.has_seam();
    let candidates = Tiles::candidates(flow, domain, rows, threads as u32).filter(allowed);
    let (tiles, gain) = candidates
        .map(|tiles| (tiles, model.time_on(tiles)))
        .min_by(|(_, a), (_, b)| a.total_cmp(b))
        .map_or((Tiles::one(domain), 0.0), |(tiles, time)| (tiles, model.time_apart() / time));
    Estimate { tiles, threads, gain }
}

impl<'f> Model<'f> {
    fn new(flow: &'f Flow, domain: Axes, machine: Machine) -> Self {
        let (positions, cost) = (count(domain) as usize, flow.nodes.iter().map(cost).sum());
        let threads = threads::count_for(positions.saturating_mul(cost) / 4);
        let (loaded_bytes, stored_bytes) = (loaded_bytes(flow.nodes, domain), flow.stored_bytes());
        Model { flow, machine, positions, threads, loaded_bytes, stored_bytes }
    }

    fn time_on(&self, tiles: Tiles) -> f64 {
        let (flow, core, window) =
            (self.flow, tiles.positions(Halo::default()), tiles.positions(self.flow.halo));
        let spills = window * flow.scratch_bytes > self.machine.cache_bytes;
        let compute =
            |(nth, node)| tiles.positions(flow.halo_of(nth)) as f64 * time_of(node, spills);
        let bytes = if self.fits_the_caches() {
            0
        } else {
            window * self.loaded_bytes + core * self.stored_bytes
        };
        let tile =
            flow.nodes.iter().enumerate().map(compute).sum::<f64>() + bytes as f64 * MEMORY_COST;
        tiles.len().div_ceil(self.threads) as f64 * tile + sharing(self.threads)
    }

    fn time_apart(&self) -> f64 {
        let launch = |node: &Node| {
            let threads = threads::count_for(self.positions.saturating_mul(cost(node)) / 4);
            (self.positions / threads) as f64 * time_of(node, !self.fits_the_caches())
                + sharing(threads)
        };
        self.flow.nodes.iter().map(launch).sum()
    }

    /// Whether each thread's share of the streams stays in its cache from one launch to the next.
    fn fits_the_caches(&self) -> bool {
        self.positions / self.threads * (self.loaded_bytes + self.stored_bytes)
            <= self.machine.cache_bytes
    }
}

fn cost(node: &Node) -> usize {
    node.program.cpu_traits.cost
}

fn sharing(threads: usize) -> f64 {
    if threads > 1 { SHARING_COST } else { 0.0 }
}

/// For one position. The processor computes while it waits for memory.
fn time_of(node: &Node, goes_through_memory: bool) -> f64 {
    let streams =
        node.program.ir.params.iter().filter(|it| goes_through_memory && it.kind != Kind::Constant);
    let bytes: u32 = streams.map(|param| param.layout.size).sum();
    (cost(node) as f64).hypot(f64::from(bytes) * MEMORY_COST)
}

fn loaded_bytes(nodes: &[Node], domain: Axes) -> usize {
    let mut storages = SmallVec::<[_; 16]>::new();
    for (arg, param) in nodes.iter().flat_map(|node| node.args.iter().zip(&node.program.ir.params))
    {
        if let Arg::Region(region) = arg
            && param.kind != Kind::Output
            && region.extents == domain
            && storages.iter().all(|known| !Arc::ptr_eq(*known, &region.storage))
        {
            storages.push(&region.storage);
        }
    }
    storages.iter().map(|storage| storage.layout.size as usize).sum()
}
