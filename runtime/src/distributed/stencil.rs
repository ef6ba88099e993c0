//! Runs several steps of a stencil for one exchange. Each process also computes a halo as deep as all
//! those steps reach together, and its own back end fuses as many of them as it likes.

use super::Distributed;
use super::parts::{self, is_split, row_axis};
use crate::backend::{Arg, Extent, FirstPass, Launch, Node, Region, Storage, Work};
use crate::cache::{self, Cache};
use crate::shape::Axes;
use crate::{Result, Shape};
use brook_kernel::analysis::{Edge, Neighbourhood};
use brook_kernel::ir::{Kind, Layout, ParamId};
use parking_lot::Mutex;
use std::sync::Arc;

/// A process computes about six times the depth of its halo in vain, so it has this many rows for each of those.
const ROWS_FOR_ONE_OF_HALO: i64 = 64;
/// With fewer, nothing is left to compute while the halos travel.
const FEWEST_ROWS_FOR_ONE_OF_HALO: i64 = 4;
/// On the CPU, an exchange costs little beside a step over a part so many times the least stream that is split.
const LARGE_PART: usize = 16;
const MOST_PASSES: usize = 256;

/// A domain, and each kernel's fingerprint and halo.
type Steps = (Axes, Vec<(u64, [i64; 2])>);

/// How many of some steps make one pass of the first process's back end.
pub(super) struct LocalPasses(Mutex<Cache<Steps, usize>>);

impl Default for LocalPasses {
    fn default() -> LocalPasses {
        LocalPasses(Mutex::new(cache::holding(MOST_PASSES)))
    }
}

/// Which neighbours a step reads in a result of the pass, or in a stream with the domain's shape.
pub(super) fn neighbourhood(node: &Node, param: ParamId, domain: Axes) -> Option<&Neighbourhood> {
    let is_field = match &node.args[param.index()] {
        Arg::Region(region) => region.extents == domain && region.is_whole(),
        arg => matches!(arg, Arg::Fused { .. }),
    };
    let is_gather = matches!(node.program.ir[param].kind, Kind::Gather(_));
    node.footprint.as_ref().filter(|_| is_gather && is_field)?.neighbourhood(param).ok()
}

/// How many rows before and after its own a pass reads, and whether those wrap round.
pub(super) fn halo(nodes: &[Node], domain: Axes, axis: usize) -> ([i64; 2], bool) {
    let (halo, edge) = halos(nodes, domain, axis).pop().unwrap_or_default();
    (halo, edge == Some(Edge::Wrap))
}

/// The halo and the edge of each run of leading nodes, for as long as they have one kind of edge.
fn halos(nodes: &[Node], domain: Axes, axis: usize) -> Vec<([i64; 2], Option<Edge>)> {
    let widest = |a: [i64; 2], b: [i64; 2]| [a[0].max(b[0]), a[1].max(b[1])];
    let (mut reaches, mut halos, (mut halo, mut edge)) = (Vec::new(), Vec::new(), ([0; 2], None));
    for node in nodes {
        let mut reach = [0; 2];
        for (param, arg) in (0..).map(ParamId).zip(&node.args) {
            let [mut before, mut after] =
                if let Arg::Fused { node, .. } = *arg { reaches[node] } else { [0; 2] };
            if let Some(reads) = neighbourhood(node, param, domain) {
                before += i64::from(reads.before[axis]);
                after += i64::from(reads.after[axis]);
                let Some(common) = Edge::common(edge, reads.edges[axis]) else { return halos };
                edge = common;
            }
            reach = widest(reach, [before, after]);
        }
        reaches.push(reach);
        halo = widest(halo, reach);
        halos.push((halo, edge));
    }
    halos
}

fn gathers_a_result(node: &Node) -> bool {
    let mut args = node.args.iter().zip(&node.program.ir.params);
    args.any(|(arg, param)| matches!((arg, param.kind), (Arg::Fused { .. }, Kind::Gather(_))))
}

impl Distributed {
    pub(super) fn steps_for_one_exchange(&self, launch: &Launch) -> Option<FirstPass> {
        let (nodes, domain) = (&launch.nodes[..], launch.extent.domain);
        let (axis, parts) = (row_axis(domain), self.parts_of(Shape::of_axes(domain)));
        let is_obstacle = |node: &Node| !fits_a_pass(node, domain, parts.is_some());
        let mut calls = nodes.iter().position(is_obstacle).unwrap_or(nodes.len());
        if let Some(rows) = parts.iter().flatten().map(parts::len).min() {
            let usual = if self.always_fuses { rows } else { (rows / ROWS_FOR_ONE_OF_HALO).max(2) };
            let deepest = usual.min(rows / FEWEST_ROWS_FOR_ONE_OF_HALO);
            let halos = halos(&nodes[..calls], domain, axis);
            calls = halos.iter().take_while(|(halo, _)| halo[0].max(halo[1]) <= deepest).count();
            // Several local passes would need whole parts for the results between them.
            let part = parts::with_rows(Shape::of_axes(domain), rows);
            let is_large = part.len() / LARGE_PART >= self.split_from;
            if is_large && !self.local.runs_apart() && nodes[..calls].iter().any(gathers_a_result) {
                let agreed = self.calls_in_a_local_pass(&nodes[..calls], domain, part.axes);
                // The exchange that follows meets the same fault, and reports it.
                calls = agreed.unwrap_or(0);
            }
        }
        // A pass of whole steps is followed by another like it, which needs no new shader.
        let starts_again =
            |&nth: &usize| nodes.get(nth).is_none_or(|it| it.program.id == nodes[0].program.id);
        let is_stencil = |&calls: &usize| nodes[..calls].iter().any(gathers_a_result);
        let whole_steps = (1..=calls).rfind(starts_again).filter(is_stencil);
        let pass = |calls, is_fused| FirstPass { calls, period: calls, repeats: 1, is_fused };
        match whole_steps.or(Some(calls).filter(is_stencil)) {
            Some(calls) => Some(pass(calls, true)),
            None => nodes.iter().rposition(is_obstacle).map(|last| pass(last + 1, false)),
        }
    }

    /// How many leading nodes a process would fuse over a part. Machines may differ in that, so
    /// all follow the first.
    fn calls_in_a_local_pass(&self, nodes: &[Node], domain: Axes, part: Axes) -> Result<usize> {
        let agree = || {
            let mut launch = Launch::new(Extent::whole(part), nodes.iter().cloned());
            for arg in launch.nodes.iter_mut().flat_map(|node| &mut node.args) {
                match arg {
                    Arg::Region(region) if region.extents == domain => region.extents = part,
                    _ => {}
                }
            }
            let pass = self.local.first_pass(&launch).filter(|pass| pass.is_fused);
            let mut calls = pass.map_or(0, |pass| pass.calls as u32).to_le_bytes();
            self.channel.broadcast("the choice of a pass", 0, &mut calls)?;
            Ok(u32::from_le_bytes(calls) as usize)
        };
        let halos = halos(nodes, domain, row_axis(domain)).into_iter().map(|(halo, _)| halo);
        let kernels = nodes.iter().map(|node| node.program.fingerprint()).zip(halos).collect();
        self.local_passes.0.lock().try_get_or_insert((domain, kernels), agree).copied()
    }

    /// Runs work over local storages, in as many launches as this process's back end needs.
    pub(super) fn run_locally(&mut self, work: Work) -> Result<Vec<Option<Storage>>> {
        let mut rest = match work {
            Work::Map(launch) if launch.nodes.iter().any(gathers_a_result) => launch,
            other => return self.local.execute(&other),
        };
        while !rest.nodes.is_empty() {
            let offer =
                rest.nodes.iter().any(gathers_a_result).then(|| self.local.first_pass(&rest));
            let calls = offer.flatten().filter(|pass| pass.is_fused).map(|pass| pass.calls);
            let mut pass = take_leading(&mut rest, calls.unwrap_or(1), |layout, shape| {
                self.local_region(layout, shape)
            })?;
            if calls.is_none() {
                pass.nodes[0].footprint = None;
            }
            self.local.execute(&Work::Map(pass))?;
        }
        Ok(Vec::new())
    }
}

/// Removes so many nodes from a launch, and has them store the results that the rest read.
pub(super) fn take_leading(
    rest: &mut Launch,
    calls: usize,
    mut allocate: impl FnMut(&Arc<Layout>, Shape) -> Result<Region>,
) -> Result<Launch> {
    let mut leading = Launch::new(rest.extent, rest.nodes.drain(..calls));
    for arg in rest.nodes.iter_mut().flat_map(|node| &mut node.args) {
        let Arg::Fused { node, param } = *arg else { continue };
        let Some(Node { program, args, .. }) = leading.nodes.get_mut(node) else {
            *arg = Arg::Fused { node: node - calls, param };
            continue;
        };
        if let output @ Arg::Unstored = &mut args[param.index()] {
            let shape = Shape::of_axes(rest.extent.domain);
            *output = Arg::Region(allocate(&program.layouts[param.index()], shape)?);
        }
        *arg = args[param.index()].clone();
    }
    Ok(leading)
}

/// Whether all that a step reads of split streams lies in the rows of its halo.
fn fits_a_pass(node: &Node, domain: Axes, is_domain_split: bool) -> bool {
    node.program.ir.each_param().zip(&node.args).all(|((id, param), arg)| match (arg, param.kind) {
        (Arg::Region(region), _) if !is_domain_split => !is_split(&region.storage),
        (Arg::Region(region), Kind::Gather(_)) => {
            !is_split(&region.storage) || neighbourhood(node, id, domain).is_some()
        }
        (Arg::Region(region), _) => {
            region.extents[row_axis(domain)] == 1 || region.extents == domain && region.is_whole()
        }
        (Arg::Fused { .. }, Kind::Gather(_)) => neighbourhood(node, id, domain).is_some(),
        _ => !matches!(arg, Arg::Ramp(_)),
    })
}
