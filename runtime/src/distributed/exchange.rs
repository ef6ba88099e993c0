//! Brings each process the rows that it wants of the others'.

use super::Distributed;
use super::parts::{self, Holding, Parts, Rows, Slab, covers, held, meetings, readable};
use crate::Result;
use crate::backend::{Region, Storage, Work};
use crate::platform::host_buffer;
use std::sync::Arc;

/// The rows of a storage that each process is about to read.
pub(super) struct Want {
    storage: Arc<Storage>,
    rows: Parts,
}

impl Want {
    /// Takes a slab of one region for each process.
    pub fn of(region: &Region, slabs: impl Iterator<Item = Slab>) -> Want {
        Want { storage: region.storage.clone(), rows: slabs.map(|it| it.storage_rows()).collect() }
    }

    fn is_met(&self) -> bool {
        let mut rows = self.rows.iter().enumerate();
        rows.all(|(rank, rows)| covers(&readable(&self.storage, rank), rows))
    }

    /// The rows that one process has to send another.
    fn between(&self, from: usize, to: usize) -> Vec<Rows> {
        let is_sent = from != to && Holding::of(&self.storage).copy.lock().is_none();
        let part =
            Holding::of(&self.storage).parts.as_ref().filter(|_| is_sent).map(|it| &it[from]);
        let count = parts::row_count(self.storage.shape);
        let runs = part.into_iter().flat_map(|part| meetings(&self.rows[to], part, count));
        runs.map(|(_, rows)| rows).collect()
    }
}

/// Some rows of a storage in host memory.
pub(super) struct Message {
    serial: u64,
    rows: Rows,
    bytes: Vec<u8>,
}

fn row_bytes(storage: &Storage) -> usize {
    parts::row_len(storage.shape) as usize * storage.layout.size as usize
}

fn rows_of(storage: &Arc<Storage>, rows: Rows) -> Slab {
    Slab::new(&Region::whole(storage.clone()), parts::row_axis(storage.shape.axes), rows)
}

impl Distributed {
    /// Gives the messages for this process. `meanwhile` runs while they travel, on this process alone.
    pub(super) fn exchange(
        &mut self,
        name: &str,
        mut wants: Vec<Want>,
        meanwhile: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<Message>> {
        let mut seen = rustc_hash::FxHashSet::default();
        wants.retain(|it| !it.is_met() && seen.insert((Arc::as_ptr(&it.storage), it.rows.clone())));
        if wants.is_empty() {
            return meanwhile(self).map(|()| Vec::new());
        }
        let (mut outgoing, mut sends, mut incoming) = (Vec::new(), Vec::new(), Vec::new());
        for (want, other) in
            wants.iter().flat_map(|it| (0..it.rows.len()).map(move |rank| (it, rank)))
        {
            let serial = Holding::of(&want.storage).serial;
            for rows in want.between(self.rank(), other) {
                sends.push((other, self.pack(&want.storage, rows, &mut outgoing)?));
            }
            for rows in want.between(other, self.rank()) {
                let bytes = host_buffer(parts::len(&rows) as usize * row_bytes(&want.storage))?;
                incoming.push((other, Message { serial, rows, bytes }));
            }
        }
        let sends: Vec<_> = sends.iter().map(|&(to, nth)| (to, &outgoing[nth].bytes[..])).collect();
        sends.iter().for_each(|(_, bytes)| self.count_sent(1, bytes.len()));
        let receives = incoming.iter_mut().map(|(from, it)| (*from, &mut it.bytes[..])).collect();
        let channel = self.channel.clone();
        let started = || meanwhile(self).and_then(|()| self.local.flush());
        channel.exchange(&format!("`{name}`"), &sends, receives, started)??;
        Ok(incoming.into_iter().map(|(_, message)| message).collect())
    }

    /// The number of the message with some of this process's rows, which is added if it is new.
    fn pack(
        &mut self,
        storage: &Arc<Storage>,
        rows: Rows,
        all: &mut Vec<Message>,
    ) -> Result<usize> {
        let serial = Holding::of(storage).serial;
        if let Some(nth) = all.iter().position(|it| (it.serial, &it.rows) == (serial, &rows)) {
            return Ok(nth);
        }
        let bytes = self.read_region(self.in_place(&rows_of(storage, rows.clone())))?;
        all.push(Message { serial, rows, bytes });
        Ok(all.len() - 1)
    }

    /// A slab in this process's memory. Unless it can be read where it lies, it is put together
    /// from this process's rows and those that have arrived.
    pub(super) fn fetched(&mut self, slab: &Slab, arrived: &[Message]) -> Result<Region> {
        let (storage, wanted) = (&slab.region.storage, slab.storage_rows());
        let (holding, own) = (Holding::of(storage), readable(storage, self.rank()));
        let source = holding.copy.lock().clone().or(holding.local.clone());
        if let Some(source) = source.clone().filter(|_| covers(&own, &wanted)) {
            return Ok(slab.within(source, own.start));
        }
        let (layout, count) = (&storage.layout, parts::row_count(storage.shape));
        let shape = |rows: &Rows| parts::with_rows(storage.shape, parts::len(rows));
        let joined = self.local_region(layout, shape(&wanted))?.storage;
        let place = |before: i64, rows: &Rows| {
            rows_of(storage, before..before + parts::len(rows)).within(joined.clone(), 0)
        };
        for (source, (before, rows)) in source.iter().cycle().zip(meetings(&wanted, &own, count)) {
            let from = rows_of(storage, rows.clone()).within(source.clone(), own.start);
            self.copy_locally(from, place(before, &rows))?;
        }
        for message in arrived.iter().filter(|it| it.serial == holding.serial) {
            for (before, rows) in meetings(&wanted, &message.rows, count) {
                let at = |row: i64| (row - message.rows.start) as usize * row_bytes(storage);
                self.write_region(
                    place(before, &rows),
                    &message.bytes[at(rows.start)..at(rows.end)],
                )?;
            }
        }
        Ok(slab.within(joined, wanted.start))
    }

    /// Gives everybody a copy of all of a storage, which lasts until that is written.
    pub(super) fn replicate(&mut self, storage: &Arc<Storage>, name: &str) -> Result<()> {
        let (region, holding) = (Region::whole(storage.clone()), Holding::of(storage));
        if holding.parts.is_none() || holding.copy.lock().is_some() {
            return Ok(());
        }
        self.local.admit(&storage.layout, storage.shape)?;
        let want = Want::of(&region, std::iter::repeat_n(Slab::all(&region), self.channel.size));
        let arrived = self.exchange(name, vec![want], |_| Ok(()))?;
        let copy = self.fetched(&Slab::all(&region), &arrived)?.storage;
        *holding.copy.lock() = Some(copy);
        Ok(())
    }

    pub(super) fn copy(&mut self, from: &Region, to: &Region) -> Result<()> {
        let axis = parts::row_axis(to.extents);
        let shares = match parts::holders(to, axis) {
            Some(shares) => shares,
            // Only a dense region can have rows that are not those of its storage.
            None if parts::is_split(&to.storage) => {
                return self.copy(&from.clone().flattened(), &to.clone().flattened());
            }
            None => vec![Slab::all(to).rows; self.channel.size],
        };
        let want = Want::of(from, shares.iter().map(|rows| Slab::new(from, axis, rows.clone())));
        let arrived = self.exchange("copy", vec![want], |_| Ok(()))?;
        Holding::of(&to.storage).forget_copy();
        let own = &shares[self.rank()];
        if own.is_empty() {
            return Ok(());
        }
        let from = self.fetched(&Slab::new(from, axis, own.clone()), &arrived)?;
        self.copy_locally(from, self.in_place(&Slab::new(to, axis, own.clone())))
    }

    pub(super) fn download_everywhere(&mut self, storage: &Storage) -> Result<Vec<u8>> {
        let (mut bytes, rank) = (host_buffer(storage.bytes())?, self.rank());
        let place = |rank: usize| {
            let (rows, size) = (held(storage, rank), row_bytes(storage));
            rows.start as usize * size..rows.end as usize * size
        };
        if let Some(local) = Holding::of(storage).local.clone() {
            self.local.download(local)?.wait(&mut bytes[place(rank)])?;
        }
        for holder in (0..self.channel.size).filter(|&holder| !place(holder).is_empty()) {
            self.broadcast("a download", holder, &mut bytes[place(holder)])?;
        }
        Ok(bytes)
    }

    pub(super) fn broadcast(&self, purpose: &str, root: usize, bytes: &mut [u8]) -> Result<()> {
        if root == self.rank() {
            self.count_sent(self.channel.size - 1, bytes.len());
        }
        self.channel.broadcast(purpose, root, bytes)
    }

    pub(super) fn all_gather(&self, name: &str, own: &[u8]) -> Result<Vec<u8>> {
        self.count_sent(self.channel.size - 1, own.len());
        self.channel.all_gather(&format!("`{name}`"), own)
    }

    fn count_sent(&self, receivers: usize, bytes: usize) {
        self.counters.sent_messages.add(receivers as u64);
        self.counters.sent_bytes.add((receivers * bytes) as u64);
    }

    pub(super) fn copy_locally(&mut self, from: Region, to: Region) -> Result<()> {
        self.local.execute(&Work::Copy { from, to }).map(drop)
    }

    pub(super) fn read_local(&mut self, storage: Arc<Storage>) -> Result<Vec<u8>> {
        let mut bytes = host_buffer(storage.bytes())?;
        self.local.download(storage)?.wait(&mut bytes)?;
        Ok(bytes)
    }

    /// The bytes of a local region.
    pub(super) fn read_region(&mut self, region: Region) -> Result<Vec<u8>> {
        if region.is_whole() {
            return self.read_local(region.storage);
        }
        let staged = self.staging_for(&region)?;
        self.copy_locally(region, staged.clone())?;
        self.read_local(staged.storage)
    }

    /// Replaces the elements of a local region.
    pub(super) fn write_region(&mut self, region: Region, bytes: &[u8]) -> Result<()> {
        if region.is_whole() {
            return self.local.upload(&region.storage, bytes);
        }
        let staged = self.staging_for(&region)?;
        self.local.upload(&staged.storage, bytes)?;
        self.copy_locally(staged, region)
    }

    pub(super) fn staging_for(&mut self, region: &Region) -> Result<Region> {
        self.local_region(&region.storage.layout, crate::Shape::of_axes(region.extents))
    }
}
