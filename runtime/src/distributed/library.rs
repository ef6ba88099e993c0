//! Sums that processes can form apart and then add up: scans, and additions to small arrays.

use super::Distributed;
use super::map::regions_of;
use super::parts::{Holding, Slab, is_split};
use crate::backend::{Arg, Combine, Fill, Launch, Region, Work};
use crate::{Result, Shape};
use brook_kernel::ir::{Const, Kind, Layout, Op};
use std::sync::Arc;

/// Adds elements to as many others, leaf by leaf.
fn add(layout: &Layout, totals: &mut [u8], terms: &[u8]) {
    let size = layout.size as usize;
    for (total, term) in totals.chunks_exact_mut(size).zip(terms.chunks_exact(size)) {
        for leaf in &layout.leaves {
            let place = leaf.offset as usize..(leaf.offset + leaf.format.size()) as usize;
            let load = |element: &[u8]| {
                let bits = element[place.clone()]
                    .iter()
                    .rev()
                    .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                Const::load(leaf.format, bits)
            };
            let sum = Const::apply(Op::Add, &[load(total), load(term)]).store(leaf.format);
            total[place.clone()].copy_from_slice(&sum.to_le_bytes()[..place.len()]);
        }
    }
}

/// This process's rows of a region that is all of a split storage, if it has any.
fn own_rows(region: &Region) -> Option<Region> {
    Holding::of(&region.storage).local.clone().map(Region::whole)
}

fn are_split_alike(a: &Region, b: &Region) -> bool {
    is_split(&a.storage) && a.storage.shape.axes == b.storage.shape.axes
}

impl Distributed {
    pub(super) fn scan(
        &mut self,
        work: &Work,
        from: &Region,
        to: &Region,
        inclusive: bool,
    ) -> Result<()> {
        if !are_split_alike(from, to) {
            return self.collect(work, "its streams differ in shape").map(drop);
        }
        let (layout, own) = (&from.storage.layout, own_rows(from).zip(own_rows(to)));
        let one = |at: u32, count: u32, of: &Region| {
            of.clone().flattened().part([at, 0, 0, 0], [count, 1, 1, 1])
        };
        let mut carry = vec![0; layout.size as usize];
        let mut total = carry.clone();
        if let Some((from, to)) = own.clone() {
            self.local.execute(&Work::Scan { from, to: to.clone(), inclusive: true })?;
            total = self.read_region(one(to.len() - 1, 1, &to))?;
        }
        let totals = self.all_gather("scan", &total)?;
        totals
            .chunks(total.len())
            .take(self.rank())
            .for_each(|total| add(layout, &mut carry, total));
        Holding::of(&to.storage).forget_copy();
        let Some((from, to)) = own else { return Ok(()) };

        // With the sum of the earlier parts in front, a second scan gives both kinds.
        let shape = Shape::new(&[from.len() as usize + 1])?;
        let (terms, sums) = (self.local_region(layout, shape)?, self.local_region(layout, shape)?);
        self.write_region(one(0, 1, &terms), &carry)?;
        self.copy_locally(from.clone().flattened(), one(1, from.len(), &terms))?;
        self.local.execute(&Work::Scan { from: terms, to: sums.clone(), inclusive: true })?;
        self.copy_locally(one(inclusive.into(), to.len(), &sums), to.flattened())
    }

    pub(super) fn gather_op(&mut self, work: &Work) -> Result<()> {
        let Work::GatherOp { target, index, source, combine: Combine::Assign } = work else {
            return self.collect(work, "it updates its source in order").map(drop);
        };
        if !are_split_alike(target, index) {
            return self
                .collect(work, "its target is small, or its index has another shape")
                .map(drop);
        }
        let reason = "its source may be read anywhere, so every process gets all of it";
        self.replicate(&source.storage, work.name()).map_err(|error| error.because(reason))?;
        self.notes.push(format!("a share of the rows in each process; {reason}"));
        Holding::of(&target.storage).forget_copy();
        let Some((target, index)) = own_rows(target).zip(own_rows(index)) else { return Ok(()) };
        let source = self.fetched(&Slab::all(source), &[])?;
        self.local
            .execute(&Work::GatherOp { target, index, source, combine: Combine::Assign })
            .map(drop)
    }

    pub(super) fn scatter_add(&mut self, launch: &Launch) -> Result<()> {
        let is_large =
            regions_of(launch, |it| matches!(it, Kind::Scatter(_))).any(|it| is_split(&it.storage));
        if is_large || !self.is_shared(launch) {
            let work = Work::ScatterAdd(launch.clone());
            return self
                .collect(&work, "its elements may add anywhere in a large stream")
                .map(drop);
        }
        self.with_private_totals(launch, |this, launch| {
            let shares = this.shares(&launch, 1);
            this.run_shares(launch, &shares, Work::ScatterAdd).map(drop)
        })
    }

    /// Runs a launch with zeros in place of each small scatter array, which it only adds to. Then it
    /// adds every process's sums to the array.
    pub(super) fn with_private_totals<T>(
        &mut self,
        launch: &Launch,
        run: impl FnOnce(&mut Self, Launch) -> Result<T>,
    ) -> Result<T> {
        let (mut private, mut arrays) = (launch.clone(), Vec::new());
        let node = private.nodes.last_mut().expect("a launch has a kernel");
        for (arg, param) in node.args.iter_mut().zip(&node.program.ir.params) {
            if let (Arg::Region(region), Kind::Scatter(_)) = (arg, param.kind) {
                let shape = Shape::of_axes(region.extents);
                let zeros = Region::whole(Arc::new(self.new_storage(
                    &region.storage.layout,
                    shape,
                    None,
                    Fill::Zeros,
                )?));
                arrays.push(
                    [zeros.clone(), std::mem::replace(region, zeros)]
                        .map(|it| self.in_place(&Slab::all(&it))),
                );
            }
        }
        let result = run(self, private)?;
        for [sums, array] in arrays {
            let (own, mut totals) = (self.read_region(sums)?, self.read_region(array.clone())?);
            let all = self.all_gather(&launch.last().program.ir.name, &own)?;
            all.chunks(own.len()).for_each(|terms| add(&array.storage.layout, &mut totals, terms));
            self.write_region(array, &totals)?;
        }
        Ok(result)
    }
}
