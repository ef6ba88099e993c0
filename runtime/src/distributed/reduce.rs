//! Reductions. Rows are the slowest axis, so combining the processes' results by rank keeps the order.

use super::Distributed;
use super::map::regions_of;
use super::parts::{Parts, Slab, along, is_split, row_axis};
use super::stencil::take_leading;
use crate::backend::{Arg, Extent, Fill, Launch, Node, Region, Work};
use crate::{Result, Shape};
use brook_kernel::ir::Kind;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The argument of the last node's first parameter of some kind.
fn last_arg(launch: &mut Launch, kind: Kind) -> &mut Arg {
    let node = launch.nodes.last_mut().expect("a launch has a kernel");
    &mut node.args[node.program.ir.find(kind).expect("a reduce function has one").index()]
}

/// The bytes of each element that cutting a launch before some node would newly have to store.
fn bytes_across(nodes: &[Node], cut: usize) -> u32 {
    let reads = nodes[cut..].iter().flat_map(|node| &node.args).filter_map(|arg| match *arg {
        Arg::Fused { node, param } if node < cut => Some((node, param.index())),
        _ => None,
    });
    let results = reads.collect::<FxHashSet<_>>().into_iter();
    let unstored =
        results.filter(|&(node, param)| matches!(nodes[node].args[param], Arg::Unstored));
    unstored.map(|(node, param)| nodes[node].program.layouts[param].size).sum()
}

impl Distributed {
    pub(super) fn reduce(&mut self, launch: &Launch) -> Result<()> {
        if !self.is_shared(launch) {
            return self.replicated(&Work::Reduce(launch.clone())).map(drop);
        }
        let target =
            regions_of(launch, |it| it == Kind::Accumulator).next().expect("it has a target");
        let (axis, launch) = (row_axis(launch.extent.domain), self.without_halos(launch)?);
        match target.extents[axis] {
            1 => self.reduce_across(launch, target),
            rows => {
                let block = i64::from(launch.extent.domain[axis] / rows);
                self.reduce_apart(launch, target, block)
            }
        }
    }

    /// The same reduction, after running by themselves its kernels that gather from split streams, so
    /// that their halos can travel while they compute. Later ones join them if less is then stored.
    fn without_halos(&mut self, launch: &Launch) -> Result<Launch> {
        let has_halo = |node: &Node| {
            node.args.iter().zip(&node.program.ir.params).any(|(arg, param)| {
                matches!((arg, param.kind), (Arg::Region(it), Kind::Gather(_)) if is_split(&it.storage))
            })
        };
        let (mut rest, nodes) = (launch.clone(), &launch.nodes[..]);
        let last = nodes[..nodes.len() - 1].iter().rposition(has_halo).unwrap_or(nodes.len());
        if let Some(cut) = (last + 1..nodes.len()).min_by_key(|&cut| bytes_across(nodes, cut)) {
            let leading = take_leading(&mut rest, cut, |layout, shape| {
                let storage =
                    self.new_storage(layout, shape, self.parts_of(shape), Fill::Anything)?;
                Ok(Region::whole(Arc::new(storage)))
            })?;
            self.map(&leading)?;
        }
        Ok(rest)
    }

    /// Each process reduces whole blocks of so many rows.
    fn reduce_apart(&mut self, mut launch: Launch, target: &Region, block: i64) -> Result<()> {
        let shares = self.shares(&launch, block);
        let results: Parts =
            shares.iter().map(|rows| rows.start / block..rows.end / block).collect();
        let stand_in = self.stand_in_for(target, Some(results))?;
        *last_arg(&mut launch, Kind::Accumulator) = Arg::Region(stand_in.clone());
        self.run_shares(launch, &shares, Work::Reduce)?;
        self.copy(&stand_in, target)
    }

    /// Each process reduces its rows to one, and then all reduce those.
    fn reduce_across(&mut self, mut launch: Launch, target: &Region) -> Result<()> {
        let (shares, axis) = (self.shares(&launch, 1), row_axis(launch.extent.domain));
        let (result, name) =
            (self.stand_in_for(target, None)?, launch.last().program.ir.name.clone());
        *last_arg(&mut launch, Kind::Accumulator) = Arg::Region(result.clone());
        self.run_shares(launch.clone(), &shares, Work::Reduce)?;

        let own = self.in_place(&Slab::all(&result));
        let own = if shares[self.rank()].is_empty() {
            vec![0; own.bytes()]
        } else {
            self.read_region(own)?
        };
        let all = self.all_gather(&name, &own)?;
        let partials = all.chunks(own.len()).zip(&shares).filter(|(_, rows)| !rows.is_empty());
        let partials: Vec<_> = partials.map(|(bytes, _)| bytes).collect();

        let shape = Shape::of_axes(along(target.extents, axis, partials.len() as i64));
        let input = Region::whole(Arc::new(self.new_storage(
            &target.storage.layout,
            shape,
            None,
            Fill::Anything,
        )?));
        self.write_region(self.in_place(&Slab::all(&input)), &partials.concat())?;
        let mut last = Launch::new(Extent::whole(shape.axes), launch.nodes.pop());
        *last_arg(&mut last, Kind::Input) = Arg::Region(input);
        self.replicated(&Work::Reduce(last))?;
        self.copy(&result, target)
    }
}
