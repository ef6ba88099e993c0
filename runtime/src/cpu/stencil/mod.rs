//! Runs kernels that gather from each other's results in one pass over memory.
//!
//! The domain is cut into tiles of whole rows that fit the second-level cache. A thread runs every
//! kernel on one tile before the next. Earlier kernels also compute a halo around the tile, which
//! is what later ones will read, so tiles need nothing from each other.

mod cost;
mod flow;
mod run;
mod tiles;

use super::Cpu;
use super::memory::Buffer;
use crate::backend::{Arg, Fill, FirstPass, Launch, Node};
use crate::native::Address;
use crate::platform::threads::{self, Order};
use crate::shape::Axes;
use crate::{Options, Result};
use brook_kernel::ir::{Kind, ParamId};
use cost::{Estimate, Machine, estimate};
use flow::{Flow, fused_reads, neighbourhood};
use run::{Layout, TileRun};
use std::cell::RefCell;
use std::sync::Arc;

/// The numbers of kernels to try in a pass. Most are whole steps of any short cycle.
const LENGTHS: [usize; 10] = [2, 3, 4, 6, 8, 12, 18, 24, 36, 48];
/// A pass must promise to be so many times as fast as separate launches.
const LEAST_GAIN: f64 = 1.1;
/// Tests cut even small domains into several tiles.
const TESTING_CACHE_BYTES: usize = 4 << 10;

thread_local! {
    /// A thread's scratch space, which is in its cache from the last pass.
    static SCRATCH: RefCell<Option<Buffer>> = const { RefCell::new(None) };
}

/// Decides which kernels make a pass.
pub(super) struct Planner {
    machine: Machine,
    least_gain: f64,
}

/// Whether a kernel gathers from the result of another.
pub(super) fn is_stencil(nodes: &[Node]) -> bool {
    let is_gather = |node: &Node, param: ParamId| node.program.ir[param].kind != Kind::Input;
    nodes.iter().any(|node| fused_reads(node).any(|(param, ..)| is_gather(node, param)))
}

impl Planner {
    pub fn new(options: &Options) -> Planner {
        let (cache_bytes, least_gain) = match options.limits.always_fuses {
            true => (TESTING_CACHE_BYTES, f64::MIN_POSITIVE),
            false => (second_level_cache_bytes() * 3 / 4, LEAST_GAIN),
        };
        let machine = Machine { cache_bytes, allows_seams: options.limits.memory_bytes.is_none() };
        Planner { machine, least_gain }
    }

    pub fn first_pass(&self, launch: &Launch) -> Option<FirstPass> {
        let (nodes, domain) = (&launch.nodes[..], launch.extent.domain);
        let is_obstacle = |node: &Node| !fits_a_tile(node, domain);
        let fitting = nodes.iter().position(is_obstacle).unwrap_or(nodes.len());
        let pass = |calls, repeats, is_fused| FirstPass { calls, period: calls, repeats, is_fused };
        match self.best_length(nodes, fitting, domain) {
            Some(calls) => Some(pass(calls, repeats(&nodes[..fitting], calls), true)),
            None => nodes.iter().rposition(is_obstacle).map(|last| pass(last + 1, 1, false)),
        }
    }

    /// How a pass runs, for a profile.
    pub fn in_words(&self, launch: &Launch) -> String {
        let calls = launch.nodes.len();
        let tiles =
            estimate(&Flow::new(&launch.nodes, calls), launch.extent.domain, self.machine).tiles;
        format!("{calls} calls on {} overlapping tiles of whole rows", tiles.len())
    }

    fn best_length(&self, nodes: &[Node], most: usize, domain: Axes) -> Option<usize> {
        let all = (most <= LENGTHS[LENGTHS.len() - 1]).then_some(most);
        let lengths = LENGTHS.into_iter().filter(|&len| len < most).chain(all);
        let gain = |len| estimate(&Flow::new(nodes, len), domain, self.machine).gain;
        let gains = lengths.filter(|&len| is_stencil(&nodes[..len])).map(|len| (len, gain(len)));
        let worthwhile = gains.filter(|&(_, gain)| gain >= self.least_gain);
        worthwhile.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(len, _)| len)
    }
}

/// How many times some leading kernels follow each other, with the same neighbours.
fn repeats(nodes: &[Node], calls: usize) -> usize {
    let identity = |node: &Node| (node.program.id, node.footprint.as_ref().map(Arc::as_ptr));
    let is_like_first =
        |pass: &&[Node]| pass.iter().map(identity).eq(nodes[..calls].iter().map(identity));
    nodes.chunks_exact(calls).take_while(is_like_first).count()
}

/// Whether a kernel's arguments need no resizing, and it reads no result from afar.
fn fits_a_tile(node: &Node, domain: Axes) -> bool {
    node.program.ir.each_param().zip(&node.args).all(|((id, param), arg)| match (arg, param.kind) {
        (Arg::Constant(_), _) | (Arg::Region(_), Kind::Gather(_)) => true,
        (Arg::Region(region), Kind::Input | Kind::Output) => region.extents == domain,
        (Arg::Fused { .. }, Kind::Input) | (Arg::Unstored, Kind::Output) => true,
        (Arg::Fused { .. }, _) => neighbourhood(node, id).is_some(),
        _ => false,
    })
}

fn second_level_cache_bytes() -> usize {
    const USUAL: usize = 1 << 20;
    cfg_select! {
        target_arch = "x86_64" => {
            let kibibytes = std::arch::x86_64::__cpuid(0x8000_0006).ecx as usize >> 16;
            if (128..=8192).contains(&kibibytes) { kibibytes << 10 } else { USUAL }
        }
        _ => USUAL,
    }
}

impl Cpu {
    pub(super) fn stencil(&self, launch: &Launch) -> Result<()> {
        let (flow, domain) = (&Flow::new(&launch.nodes, launch.nodes.len()), launch.extent.domain);
        let Estimate { tiles, threads, .. } = estimate(flow, domain, self.planner.machine);
        threads::try_share(threads, tiles.len(), Order::Nearby, |tasks| {
            tasks.map(|number| tiles.tile(number)).try_for_each(|tile| {
                let layout = Layout::new(tile.window(flow.halo));
                self.with_scratch(layout.capacity * flow.scratch_bytes, |scratch| {
                    // SAFETY: the scratch space has that room, and each tile is one task.
                    unsafe {
                        TileRun { flow, domain, tile, layout, scratch, mode: &self.mode }.run()
                    }
                })
            })
        })
    }

    /// A tile that goes round an edge spans whole streams, though it touches only their ends.
    fn with_scratch(&self, bytes: usize, work: impl FnOnce(Address)) -> Result<()> {
        let kept_bytes = 2 * self.planner.machine.cache_bytes;
        if bytes > kept_bytes {
            let buffer = self.allocator.take(bytes.next_power_of_two(), 1, Fill::Anything)?;
            work(buffer.start);
            return Ok(());
        }
        let kept = SCRATCH.try_with(RefCell::take).ok().flatten();
        let buffer =
            kept.filter(|it| it.len() >= bytes).map_or_else(|| Buffer::new(kept_bytes), Ok)?;
        work(buffer.start);
        // This fails only while the thread ends, and the buffer is then dropped.
        _ = SCRATCH.try_with(|kept| kept.replace(Some(buffer)));
        Ok(())
    }
}
