//! Decides whether a fused launch is worth a shader of its own, from calls and sizes alone.
//!
//! A *combination* is some kernels and the way that they are connected. Each has an account of what
//! fusing it has saved, or would have saved, and is compiled when that reaches a threshold. The
//! threshold starts at nothing, since most programs have few combinations and repeat them. It doubles
//! with each shader that has not yet saved what it cost, up to the whole cost of a compilation.

use crate::backend::{Arg, FirstPass, Launch, Node, Region};
use crate::cache::{self, Cache};
use crate::shape::{Axes, count};
use rustc_hash::FxHasher;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Costs are in bytes of memory traffic that would take as long: a few microseconds for a launch,
/// and some ten milliseconds for a compilation.
const LAUNCH_COST: u64 = 2 << 20;
const COMPILATION_COST: u64 = 4_096 * LAUNCH_COST;
const CHAIN_THRESHOLD: u64 = COMPILATION_COST / 4;
const LARGE_TRAFFIC: u64 = 64 << 20;
/// With so many shaders that have not paid back, the threshold is the whole cost.
const MOST_UNPAID: u32 = 16;
const MOST_COMBINATIONS: usize = 1_024;
const MOST_KERNELS: usize = 1_024;

pub(super) struct Payback {
    accounts: Cache<u64, Account>,
    /// The kernels that have been part of any combination.
    fused_kernels: Cache<u64, ()>,
    /// How many accounts are, or ended, in the state `Unpaid`.
    unpaid: u32,
}

#[derive(Clone, Copy, Default)]
struct Account {
    saved: u64,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    NotCompiled,
    /// Compiled before it had saved the cost of that.
    Unpaid,
    Paid,
}

impl Payback {
    pub fn new() -> Payback {
        Payback {
            accounts: cache::holding(MOST_COMBINATIONS),
            fused_kernels: cache::holding(MOST_KERNELS),
            unpaid: 0,
        }
    }

    /// Enters a launch of several kernels in its account, and says whether to run it as one.
    pub fn should_fuse(&mut self, launch: &Launch) -> bool {
        let key = combination(&launch.nodes, launch.extent.domain);
        let Account { saved, state } = self.accounts.get(&key).copied().unwrap_or_default();
        let saved = saved.saturating_add(saving(&launch.nodes, launch.extent.domain));
        let next = self.next_state(launch, state, saved);
        self.unpaid += u32::from(next == State::Unpaid);
        self.unpaid -= u32::from(state == State::Unpaid);
        self.accounts.put(key, Account { saved, state: next });
        next != State::NotCompiled
    }

    /// The same for passes that are fused through gathers or reductions. Their shaders are large, so
    /// none is compiled before it would have saved a good part of a compilation, unless its streams are large too.
    pub fn should_fuse_chain(&mut self, launch: &Launch, pass: FirstPass) -> bool {
        let (domain, repeats) = (launch.extent.domain, u64::from(pass.calls > pass.period));
        let key = combination(&launch.nodes[..pass.period], domain).wrapping_add(1 + repeats);
        let (account, nodes) =
            (self.accounts.get_or_insert_mut(key, Account::default), &launch.nodes[..pass.calls]);
        account.saved =
            account.saved.saturating_add(saving(nodes, domain).saturating_mul(pass.repeats as u64));
        account.saved >= CHAIN_THRESHOLD || traffic(nodes, domain) >= LARGE_TRAFFIC
    }

    fn next_state(&mut self, launch: &Launch, state: State, saved: u64) -> State {
        match state {
            // A kernel that is new needs a shader anyway, fused or not.
            State::NotCompiled if self.note_kernels(launch) => State::Paid,
            _ if saved >= COMPILATION_COST => State::Paid,
            State::NotCompiled if saved >= self.threshold() => State::Unpaid,
            _ => state,
        }
    }

    /// Remembers a launch's kernels, and says whether any of them was new.
    fn note_kernels(&mut self, launch: &Launch) -> bool {
        let ids = launch.nodes.iter().map(|node| node.program.id);
        ids.filter(|&id| self.fused_kernels.put(id, ()).is_none()).count() > 0
    }

    fn threshold(&self) -> u64 {
        COMPILATION_COST >> MOST_UNPAID.saturating_sub(self.unpaid)
    }
}

/// What fusing saves once: all launches but one, and writing and reading each temporary.
fn saving(nodes: &[Node], domain: Axes) -> u64 {
    (nodes.len() as u64 - 1) * LAUNCH_COST + traffic(nodes, domain)
}

fn traffic(nodes: &[Node], domain: Axes) -> u64 {
    let args = nodes.iter().flat_map(|node| node.args.iter().zip(&node.program.layouts));
    let temporaries = args.filter(|(arg, _)| matches!(arg, Arg::Fused { .. }));
    let element_bytes: u64 = temporaries.map(|(_, layout)| u64::from(layout.size.max(4))).sum();
    2 * element_bytes * u64::from(count(domain))
}

/// A hash of what makes one launch need another shader than the next. Were two to collide, they
/// would only share an account.
fn combination(nodes: &[Node], domain: Axes) -> u64 {
    let mut hasher = FxHasher::default();
    let mut regions = SmallVec::new();
    (domain.map(|extent| extent == 1), domain[0].is_multiple_of(4)).hash(&mut hasher);
    for node in nodes {
        node.program.id.hash(&mut hasher);
        for arg in &node.args {
            std::mem::discriminant(arg).hash(&mut hasher);
            match arg {
                Arg::Fused { node, param } => (node, param).hash(&mut hasher),
                Arg::Region(region) => {
                    access_pattern(region, domain, &mut regions).hash(&mut hasher)
                }
                _ => {}
            }
        }
    }
    hasher.finish()
}

/// How a region is addressed, and which of the `earlier` ones it shares memory with. It joins them.
fn access_pattern<'a>(
    region: &'a Region,
    domain: Axes,
    earlier: &mut SmallVec<[&'a Region; 16]>,
) -> impl Hash + use<> {
    let shares = |other: &&Region| Arc::ptr_eq(&other.storage, &region.storage);
    let same_storage = earlier.iter().position(shares);
    let same_start =
        earlier.iter().position(|other| shares(other) && other.offset == region.offset);
    earlier.push(region);
    let resizing: [_; 4] = std::array::from_fn(|axis| {
        (region.extents[axis] == domain[axis], region.extents[axis] == 1)
    });
    let placing = (region.offset == 0, region.offset.is_multiple_of(4), region.is_dense());
    (same_storage, same_start, resizing, placing)
}
