//! Which rows of a storage each process holds, and where the rows of a region lie in those.

use super::Distributed;
use crate::backend::{Fill, Region, Role, Storage, Work};
use crate::shape::{Axes, dense_strides};
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::Arc;

/// A run of rows. One that passes either end of its axis goes on from the other.
pub(super) type Rows = Range<i64>;

/// Some rows for each process, by rank.
pub(super) type Parts = Vec<Rows>;

/// This process's memory of a storage.
pub(super) struct Holding {
    /// The same in every process.
    pub serial: u64,
    /// `None` if everybody holds all of it.
    pub parts: Option<Parts>,
    /// The rows that this process holds, if it has any.
    pub local: Option<Arc<Storage>>,
    /// All of a split storage, from when a gather needed that until it is next written.
    pub copy: Mutex<Option<Arc<Storage>>>,
}

impl Holding {
    pub fn of(storage: &Storage) -> &Holding {
        storage.memory()
    }

    pub fn forget_copy(&self) {
        *self.copy.lock() = None;
    }
}

pub(super) fn is_split(storage: &Storage) -> bool {
    Holding::of(storage).parts.is_some()
}

/// The axis that rows are counted along.
pub(super) fn row_axis(extents: Axes) -> usize {
    Shape::of_axes(extents).rank() - 1
}

pub(super) fn row_count(shape: Shape) -> i64 {
    shape.axes[row_axis(shape.axes)].into()
}

/// The elements in a row.
pub(super) fn row_len(shape: Shape) -> i64 {
    dense_strides(shape.axes)[row_axis(shape.axes)].into()
}

pub(super) fn with_rows(shape: Shape, rows: i64) -> Shape {
    Shape { axes: along(shape.axes, row_axis(shape.axes), rows), ..shape }
}

/// The same numbers, but for that of one axis.
pub(super) fn along(mut axes: Axes, axis: usize, number: i64) -> Axes {
    axes[axis] = number as u32;
    axes
}

pub(super) fn len(rows: &Rows) -> i64 {
    (rows.end - rows.start).max(0)
}

pub(super) fn common(a: &Rows, b: &Rows) -> Rows {
    a.start.max(b.start)..a.end.min(b.end)
}

pub(super) fn covers(outer: &Rows, inner: &Rows) -> bool {
    inner.is_empty() || outer.start <= inner.start && inner.end <= outer.end
}

/// Where some rows meet others that lie within an axis of `count`. Each run comes with how many of
/// `rows` lie before it.
pub(super) fn meetings(
    rows: &Rows,
    within: &Rows,
    count: i64,
) -> impl Iterator<Item = (i64, Rows)> {
    let meet = move |turn: i64| {
        let turned = rows.start + turn * count..rows.end + turn * count;
        Some(common(&turned, within))
            .filter(|it| !it.is_empty())
            .map(|it| (it.start - turned.start, it))
    };
    [1, 0, -1].into_iter().filter_map(meet)
}

/// So many rows, shared as evenly as whole multiples of `granule` allow.
pub(super) fn even(rows: i64, granule: i64, processes: usize) -> Parts {
    let (granules, processes) = ((rows + granule - 1) / granule, processes as i64);
    let start = |rank: i64| (rank * granules / processes * granule).min(rows);
    (0..processes).map(|rank| start(rank)..start(rank + 1)).collect()
}

/// The rows of a storage that a process holds.
pub(super) fn held(storage: &Storage, rank: usize) -> Rows {
    let parts = Holding::of(storage).parts.as_ref();
    parts.map_or(0..row_count(storage.shape), |parts| parts[rank].clone())
}

/// Those that it can read without a message.
pub(super) fn readable(storage: &Storage, rank: usize) -> Rows {
    match Holding::of(storage).copy.lock().is_some() {
        true => 0..row_count(storage.shape),
        false => held(storage, rank),
    }
}

/// Some steps of a region along one of its axes.
#[derive(Clone)]
pub(super) struct Slab {
    pub region: Region,
    pub axis: usize,
    pub rows: Rows,
}

impl Slab {
    pub fn new(region: &Region, axis: usize, rows: Rows) -> Slab {
        Slab { region: region.clone(), axis, rows }
    }

    pub fn all(region: &Region) -> Slab {
        let axis = row_axis(region.extents);
        Slab::new(region, axis, 0..region.extents[axis].into())
    }

    /// The rows of the storage that it lies in.
    pub fn storage_rows(&self) -> Rows {
        if self.rows.is_empty() {
            return 0..0;
        }
        let steps = self.extents().into_iter().zip(self.region.strides);
        let span: i64 =
            steps.map(|(extent, stride)| i64::from(extent - 1) * i64::from(stride)).sum();
        let (first, row_len) = (self.first_element(), row_len(self.region.storage.shape));
        first.div_euclid(row_len)..(first + span).div_euclid(row_len) + 1
    }

    /// The same elements in a local storage that starts at some row.
    pub fn within(&self, storage: Arc<Storage>, first_row: i64) -> Region {
        let offset = self.first_element() - first_row * row_len(self.region.storage.shape);
        Region { storage, offset: offset as u32, extents: self.extents(), ..self.region }
    }

    fn extents(&self) -> Axes {
        along(self.region.extents, self.axis, len(&self.rows))
    }

    fn first_element(&self) -> i64 {
        i64::from(self.region.offset) + self.rows.start * i64::from(self.region.strides[self.axis])
    }
}

/// The steps along a region's slowest axis that each process holds, if the storage is split and no
/// step lies in two parts.
pub(super) fn holders(region: &Region, axis: usize) -> Option<Parts> {
    let (stride, row_len) = (i64::from(region.strides[axis]), row_len(region.storage.shape));
    let first_step_from = |row: i64| {
        let elements = row * row_len - i64::from(region.offset);
        (elements + stride - 1).div_euclid(stride).clamp(0, region.extents[axis].into())
    };
    let steps = |part: &Rows| {
        let steps = first_step_from(part.start)..first_step_from(part.end);
        covers(part, &Slab::new(region, axis, steps.clone()).storage_rows()).then_some(steps)
    };
    Holding::of(&region.storage).parts.as_ref()?.iter().map(steps).collect()
}

/// Every region that some work touches.
pub(super) fn regions(work: &Work) -> Vec<(Region, Role)> {
    work.clone().regions_mut().into_iter().map(|(region, role)| (region.clone(), role)).collect()
}

impl Distributed {
    /// A storage of every process's, which is split in a given way, or else kept whole.
    pub(super) fn new_storage(
        &mut self,
        layout: &Arc<Layout>,
        shape: Shape,
        parts: Option<Parts>,
        fill: Fill,
    ) -> Result<Storage> {
        let own = parts.as_ref().map_or(shape, |it| with_rows(shape, len(&it[self.rank()])));
        let local = (!own.is_empty()).then(|| Storage::new(&mut *self.local, layout, own, fill));
        Ok(self.storage_over(local.transpose()?.map(Arc::new), layout, shape, parts))
    }

    /// The same, where this process's rows exist already.
    pub(super) fn storage_over(
        &mut self,
        local: Option<Arc<Storage>>,
        layout: &Arc<Layout>,
        shape: Shape,
        parts: Option<Parts>,
    ) -> Storage {
        self.storages_made += 1;
        let holding = Holding { serial: self.storages_made, parts, local, copy: Mutex::default() };
        Storage { memory: Box::new(holding), layout: layout.clone(), shape }
    }

    /// All of a new storage with the elements and the extents of some region.
    pub(super) fn stand_in_for(&mut self, region: &Region, parts: Option<Parts>) -> Result<Region> {
        let (layout, shape) = (&region.storage.layout, Shape::of_axes(region.extents));
        Ok(Region::whole(Arc::new(self.new_storage(layout, shape, parts, Fill::Anything)?)))
    }

    /// All of a new storage of this process alone.
    pub(super) fn local_region(&mut self, layout: &Arc<Layout>, shape: Shape) -> Result<Region> {
        Ok(Region::whole(Arc::new(Storage::new(&mut *self.local, layout, shape, Fill::Anything)?)))
    }

    /// A slab that this process holds, where it lies.
    pub(super) fn in_place(&self, slab: &Slab) -> Region {
        let storage = &slab.region.storage;
        let local = Holding::of(storage).local.clone().expect("a slab has rows");
        slab.within(local, held(storage, self.rank()).start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_shared_in_whole_granules() {
        assert_eq!(even(10, 1, 3), [0..3, 3..6, 6..10]);
        assert_eq!(even(10, 4, 2), [0..4, 4..10]);
        assert_eq!(even(2, 1, 3), [0..0, 0..1, 1..2]);
    }

    #[test]
    fn rows_beyond_an_end_meet_those_at_the_other() {
        let met = |rows: Rows, within: Rows| meetings(&rows, &within, 10).collect::<Vec<_>>();
        assert_eq!(met(-2..3, 5..10), [(0, 8..10)]);
        assert_eq!(met(8..13, 0..10), [(0, 8..10), (2, 0..3)]);
    }
}
