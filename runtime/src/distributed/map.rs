//! Shares the rows of a launch among the processes. Each computes those that need no message while
//! its halos travel, and then the strips at either end.

use super::Distributed;
use super::exchange::Want;
use super::parts::{self, Holding, Parts, Rows, Slab, covers, is_split, readable};
use super::window::{Cut, Job};
use crate::Result;
use crate::backend::{Arg, Launch, Region, Storage, Work};
use crate::shape::count;
use brook_kernel::analysis::totals;
use brook_kernel::ir::Kind;

/// Each region that is the argument of a parameter of some kind.
pub(super) fn regions_of(
    launch: &Launch,
    is_kind: fn(Kind) -> bool,
) -> impl Iterator<Item = &Region> {
    let args = launch.nodes.iter().flat_map(|node| node.args.iter().zip(&node.program.ir.params));
    args.filter_map(move |(arg, param)| match arg {
        Arg::Region(region) if is_kind(param.kind) => Some(region),
        _ => None,
    })
}

/// Whether every scatter array is small, and only added to.
fn has_only_totals(launch: &Launch) -> bool {
    let node = launch.last();
    let totals = totals(&node.program.optimised);
    node.program.ir.each_param().zip(&node.args).all(|((id, param), arg)| match (param.kind, arg) {
        (Kind::Scatter(_), Arg::Region(region)) => {
            totals.contains(&id) && !is_split(&region.storage)
        }
        _ => true,
    })
}

impl Distributed {
    /// Whether each process takes some rows of a launch. A large one may have no stream but fused ones.
    pub(super) fn is_shared(&self, launch: &Launch) -> bool {
        count(launch.extent.domain) as usize >= self.split_from
            || regions_of(launch, |_| true).any(|region| is_split(&region.storage))
    }

    pub(super) fn map(&mut self, launch: &Launch) -> Result<Vec<Option<Storage>>> {
        let (work, effects) = (Work::Map(launch.clone()), launch.last().program.effects);
        if !self.is_shared(launch) && !effects.scatters {
            return self.replicated(&work);
        }
        if !self.is_shared(launch) || effects.scatters && !has_only_totals(launch) {
            return self.collect(&work, "its elements may write anywhere in a scatter array");
        }
        if effects.has_groups && !launch.extent.is_whole() {
            return self.collect(&work, "its groups cover only part of its domain");
        }
        self.with_private_totals(launch, |this, launch| {
            let shares = this.shares(&launch, 1);
            let pushed = this.run_shares(launch.clone(), &shares, Work::Map)?;
            this.join_pushed(&launch, pushed)
        })
    }

    /// The rows of a launch for each process, in multiples of `block`. They are the rows that it
    /// holds of an output, or else of an input, wherever that can be.
    pub(super) fn shares(&mut self, launch: &Launch, block: i64) -> Parts {
        let (domain, cut) = (launch.extent.domain, Cut::of(launch));
        let (rows, granule) =
            (domain[cut.axis].into(), super::window::multiple(cut.granule, block));
        if cut.granule == rows && rows > 1 && !launch.last().program.effects.has_groups {
            let name = &launch.last().program.ir.name;
            self.warn_once(format!("`{name}` runs in one process, because an input's rows have no factor in common with the domain's"));
        }
        let outputs = regions_of(launch, |it| it == Kind::Output);
        let streams = outputs.chain(regions_of(launch, |it| it == Kind::Input));
        let is_aligned =
            |parts: &Parts| parts.iter().all(|it| it.end % granule == 0 || it.end == rows);
        let mut held =
            streams.filter(|it| it.extents == domain).filter_map(|it| parts::holders(it, cut.axis));
        held.find(is_aligned).unwrap_or_else(|| parts::even(rows, granule, self.channel.size))
    }

    /// Has each process run its share of a launch, and gives what this one pushed. An output that
    /// is split in another way is written to a stand-in, and then copied.
    pub(super) fn run_shares(
        &mut self,
        mut launch: Launch,
        shares: &Parts,
        work: fn(Launch) -> Work,
    ) -> Result<Vec<Option<Storage>>> {
        let axis = parts::row_axis(launch.extent.domain);
        let keeps_some = !launch.extent.is_whole() || launch.last().program.effects.discards;
        let mut staged = Vec::new();
        for node in &mut launch.nodes {
            for (arg, param) in node.args.iter_mut().zip(&node.program.ir.params) {
                let (Arg::Region(region), Kind::Output) = (arg, param.kind) else { continue };
                Holding::of(&region.storage).forget_copy();
                if parts::holders(region, axis).as_ref() != Some(shares) {
                    let stand_in = self.stand_in_for(region, Some(shares.clone()))?;
                    if keeps_some {
                        self.copy(region, &stand_in)?;
                    }
                    staged.push((stand_in.clone(), std::mem::replace(region, stand_in)));
                }
            }
        }
        let pushed = self.run_in_place(&Cut::of(&launch), shares, work)?;
        staged.iter().try_for_each(|(stand_in, output)| self.copy(stand_in, output))?;
        Ok(pushed)
    }

    fn run_in_place(
        &mut self,
        cut: &Cut,
        shares: &Parts,
        work: fn(Launch) -> Work,
    ) -> Result<Vec<Option<Storage>>> {
        let shares: Parts = shares.iter().map(|share| cut.covered(share)).collect();
        let wants = self.wants(cut, &shares)?;
        let own = shares[self.rank()].clone();
        // Pushes follow the order of the domain, and a reduction takes all its rows at once.
        let last = &cut.launch.last().program;
        let is_divisible = !last.effects.pushes && !last.ir.is_reduction();
        let interior = Some(self.interior(cut, &own)).filter(|it| is_divisible || *it == own);
        let interior = interior.filter(|it| !it.is_empty()).unwrap_or(own.start..own.start);

        let mut pushed = Vec::new();
        let arrived = self.exchange(&last.ir.name, wants, |this| {
            if !interior.is_empty() {
                pushed = this.run_job(
                    &Job { cut, rows: interior.clone(), is_first: true, arrived: &[] },
                    work,
                )?;
            }
            Ok(())
        })?;
        for rows in [own.start..interior.start, interior.end..own.end] {
            if !rows.is_empty() {
                pushed =
                    self.run_job(&Job { cut, rows, is_first: false, arrived: &arrived }, work)?;
            }
        }
        Ok(pushed)
    }

    /// What everybody reads for their shares. An array that may be read anywhere is replicated now.
    fn wants(&mut self, cut: &Cut, shares: &Parts) -> Result<Vec<Want>> {
        let mut wants = Vec::new();
        for read in cut.reads.iter().filter(|read| is_split(&read.region.storage)) {
            let slabs: Vec<_> =
                shares.iter().map(|rows| cut.slab(read, rows, &mut self.reaches)).collect();
            let all = Slab::all(read.region).rows;
            let param = &cut.launch.nodes[read.node].program.ir[read.param];
            if param.kind != Kind::Input && all.end > 1 && slabs.iter().any(|it| it.rows == all) {
                let gather = format!(
                    "the gather `{}` may read anywhere, so every process gets all of it",
                    param.name
                );
                if read.region.is_whole() {
                    let name = &cut.launch.last().program.ir.name;
                    self.replicate(&read.region.storage, name)
                        .map_err(|error| error.because(&gather))?;
                }
                self.notes.push(gather);
            }
            wants.push(Want::of(read.region, slabs.into_iter()));
        }
        let sharers = shares.iter().filter(|it| !it.is_empty()).count();
        let shared = format!("a share of the rows in each of {sharers} processes");
        if !self.notes.contains(&shared) {
            self.notes.insert(0, shared);
        }
        Ok(wants)
    }

    /// The rows of this process's share that need nothing from the others, and can be written in place.
    fn interior(&mut self, cut: &Cut, share: &Rows) -> Rows {
        let rank = self.rank();
        let mut is_local = |rows: Rows| {
            covers(share, &cut.window(&rows))
                && cut.reads.iter().all(|read| {
                    let wanted = cut.slab(read, &rows, &mut self.reaches).storage_rows();
                    covers(&readable(&read.region.storage, rank), &wanted)
                })
        };
        if is_local(share.clone()) {
            return share.clone();
        }
        let aligned = |row: i64| share.start + (row - share.start) / cut.granule * cut.granule;
        let middle = aligned(share.start.midpoint(share.end));
        let doubling = (0..32).map(|power| cut.granule << power);
        let mut margins = [0, cut.halo[0], cut.halo[1]].to_vec();
        margins.extend(doubling.take_while(|&it| it < parts::len(share)));
        margins.sort();
        let start = margins
            .iter()
            .map(|it| share.start + it)
            .find(|&it| it < middle && is_local(it..middle));
        let ends =
            margins.iter().map(|&it| if it == 0 { share.end } else { aligned(share.end - it) });
        let end = ends.into_iter().find(|&it| it > middle && is_local(middle..it));
        let found = start.zip(end).map(|(start, end)| start..end);
        found.filter(|rows| is_local(rows.clone())).unwrap_or(0..0)
    }
}
