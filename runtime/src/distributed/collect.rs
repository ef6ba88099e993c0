//! Work that is not shared: every process does all of it, or the first does it for the others.

use super::Distributed;
use super::parts::{self, Holding, Parts, Slab, is_split, regions};
use crate::backend::{Arg, Fill, Launch, Region, Role, Storage, Work};
use crate::platform::host_buffer;
use crate::{Result, Shape};
use brook_kernel::ir::Kind;
use std::sync::Arc;

impl Distributed {
    /// Has everybody do some work whose results depend on nothing else, and that writes no split storage.
    pub(super) fn replicated(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        let mut local = work.clone();
        for (region, _) in local.regions_mut() {
            self.replicate(&region.storage, work.name())?;
            *region = self.fetched(&Slab::all(region), &[])?;
        }
        let pushed = self.run_locally(local)?.into_iter().map(|values| {
            let (layout, shape) = values.as_ref().map(|it| (it.layout.clone(), it.shape))?;
            Some(self.storage_over(values.map(Arc::new), &layout, shape, None))
        });
        let pushed: Vec<_> = pushed.collect();
        pushed
            .into_iter()
            .map(|it| it.map(|it| self.redistributed(it, u32::MAX)).transpose())
            .collect()
    }

    /// Runs work in the first process, and gives the others what it wrote. Where streams are kept
    /// whole, that is only needed if the order of elements could change the results.
    pub(super) fn collect(&mut self, work: &Work, reason: &str) -> Result<Vec<Option<Storage>>> {
        if regions(work).iter().any(|(region, _)| is_split(&region.storage)) {
            let line = format!("runs in one process, which collects its streams, because {reason}");
            self.warn_once(format!("`{}` {line}", work.name()));
            self.notes.push(format!("one launch in the first process, because {reason}"));
        } else if work.launch().is_none() {
            return self.replicated(work);
        }
        let (mut local, mut moved) = (work.clone(), Vec::<(Region, Region, Role)>::new());
        for (region, role) in local.regions_mut() {
            let known = moved.iter().position(|(it, ..)| Arc::ptr_eq(&it.storage, &region.storage));
            let nth = known.unwrap_or(moved.len());
            if known.is_none() {
                let original = Region::whole(region.storage.clone());
                moved.push((original.clone(), self.in_first_process(&original)?, role));
            }
            region.storage =
                Holding::of(&moved[nth].1.storage).local.clone().unwrap_or(region.storage.clone());
        }
        let pushed = if self.rank() == 0 { self.local.execute(&local)? } else { Vec::new() };
        for (original, collected, _) in moved.iter().filter(|(.., role)| *role == Role::Writes) {
            match is_split(&original.storage) {
                true => self.copy(collected, original)?,
                false => self.spread_from_first(original, work.name())?,
            }
        }
        work.launch().map_or(Ok(Vec::new()), |launch| self.join_pushed(launch, pushed))
    }

    /// A whole storage, or a copy of it, of which the first process holds every row.
    fn in_first_process(&mut self, whole: &Region) -> Result<Region> {
        let Storage { layout, shape, .. } = &*whole.storage;
        if !is_split(&whole.storage) {
            return Ok(whole.clone());
        }
        let rows = parts::row_count(*shape);
        let parts = (0..self.channel.size).map(|rank| if rank == 0 { 0..rows } else { rows..rows });
        let storage = self.new_storage(layout, *shape, Some(parts.collect()), Fill::Anything);
        let collected = Region::whole(Arc::new(
            storage.map_err(|it| it.because("its streams are collected in one process"))?,
        ));
        self.copy(whole, &collected)?;
        Ok(collected)
    }

    fn spread_from_first(&mut self, whole: &Region, name: &str) -> Result<()> {
        let local = self.in_place(&Slab::all(whole));
        let mut bytes = if self.rank() == 0 {
            self.read_region(local.clone())?
        } else {
            host_buffer(local.bytes())?
        };
        self.broadcast(&format!("`{name}`"), 0, &mut bytes)?;
        self.write_region(local, &bytes)
    }

    /// The variable outputs of a launch, from what each process has pushed.
    pub(super) fn join_pushed(
        &mut self,
        launch: &Launch,
        own: Vec<Option<Storage>>,
    ) -> Result<Vec<Option<Storage>>> {
        let (node, mut own, mut joined) = (launch.last(), own.into_iter(), Vec::new());
        for ((id, param), arg) in node.program.ir.each_param().zip(&node.args) {
            let (Kind::Pushed(_), &Arg::Pushed { limit }) = (param.kind, arg) else { continue };
            let values = own.next().flatten().map(Arc::new);
            let count = values.as_ref().map_or(0, |it| it.shape.len() as i64);
            let counts = self.all_gather(&node.program.ir.name, &count.to_ne_bytes())?;
            let mut total = 0;
            let runs = bytemuck::pod_collect_to_vec::<u8, i64>(&counts).into_iter().map(|count| {
                total += count;
                total - count..total
            });
            let parts: Parts = runs.collect();
            let (layout, shape) =
                (&node.program.layouts[id.index()], Shape::new(&[total as usize])?);
            let uneven = self.storage_over(values, layout, shape, Some(parts));
            joined.push((total > 0).then(|| self.redistributed(uneven, limit)).transpose()?);
        }
        Ok(joined)
    }

    /// Up to so many elements of a storage with one axis, held as a stream of their number is.
    fn redistributed(&mut self, values: Storage, limit: u32) -> Result<Storage> {
        let shape = Shape::line(values.shape.axes[0].min(limit));
        let kept = Arc::new(self.new_storage(
            &values.layout,
            shape,
            self.parts_of(shape),
            Fill::Anything,
        )?);
        let from = Region::whole(Arc::new(values)).part([0; 4], shape.axes);
        self.copy(&from, &Region::whole(kept.clone()))?;
        Ok(Arc::into_inner(kept).expect("the copy has let go of it"))
    }
}
