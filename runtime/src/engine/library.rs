//! The operations that the runtime itself provides: indirect ones, scans and sorts.

use super::bind::overlap;
use super::{Engine, Handle, Snapshot, State, Version};
use crate::backend::{Combine, Fill, Region, Work};
use crate::error::fail;
use crate::{Result, Shape};
use brook_kernel::ir::{Format, Kind, Layout};
use std::sync::Arc;

/// Checks that the reduce function of an indirect operation, if it has one, can combine its elements.
fn check_combine(combine: &Combine, element: &Layout) -> Result<()> {
    let Combine::Function(program) = combine else { return Ok(()) };
    let (name, params) = (&program.ir.name, &program.ir.params);
    if !program.ir.is_reduction()
        || params.iter().any(|param| !matches!(param.kind, Kind::Input | Kind::Accumulator))
    {
        fail!(Argument, "`{name}` must be a reduce function with no constants or gather arrays");
    }
    if params.iter().any(|param| param.layout != *element) {
        fail!(Argument, "`{name}` reduces another element type than the streams have");
    }
    Ok(())
}

/// Checks what the two indirect operations have in common: `walked` goes in step with the index,
/// and `addressed` is what the index points into.
fn check_indirect(index: &Snapshot, walked: &Snapshot, addressed: &Snapshot) -> Result<()> {
    let lanes = index.version.layout.leaves.len();
    if !matches!(
        index.version.layout.common_format(),
        Some(Format::F32 | Format::I32 | Format::U32)
    ) || lanes > 4
    {
        fail!(Argument, "the index must be a stream of float, int or uint, or of their vectors");
    }
    if walked.version.layout != addressed.version.layout {
        fail!(Argument, "the source and the target have different element types");
    }
    if lanes > 1 && addressed.shape.axes[lanes..].iter().any(|&extent| extent != 1) {
        fail!(Shape, "an index with {lanes} lanes cannot address the stream {}", addressed.shape);
    }
    if index.shape.len() != walked.shape.len() {
        fail!(
            Shape,
            "the index {} and the stream {} must have equally many elements",
            index.shape,
            walked.shape
        );
    }
    Ok(())
}

fn check_number(what: &str, snapshot: &Snapshot) -> Result<()> {
    match snapshot.version.layout.leaves[..] {
        [leaf] if leaf.format.size() == 4 && snapshot.version.layout.size == 4 => Ok(()),
        _ => fail!(Argument, "{what} must be float, int or uint"),
    }
}

impl Engine {
    pub(super) fn whole(&mut self, snapshot: &Snapshot) -> Result<Region> {
        self.compact(snapshot).map(Region::whole)
    }

    fn blank_like(&mut self, snapshot: &Snapshot) -> Result<Region> {
        self.allocate(&snapshot.version.layout, snapshot.shape, Fill::Anything).map(Region::whole)
    }

    /// A whole storage through which to change a stream, to be passed to `assign` afterwards.
    pub(super) fn working_copy(&mut self, stream: &Handle) -> Result<Region> {
        if stream.snapshot()?.is_whole() {
            self.unshare(stream)?;
        }
        self.whole(&stream.snapshot()?)
    }

    /// If a stream has one element and `shape` has not, a stream of that shape with it in every place.
    fn repeated(&mut self, stream: &Handle, shape: Shape) -> Result<Option<Handle>> {
        if stream.shape().len() != 1 || shape.len() == 1 {
            return Ok(None);
        }
        let zeros =
            |layout: &Arc<Layout>| Handle::holding(Version::new(layout, shape, State::Zeros));
        let (index, repeated) =
            (zeros(&Arc::new(Layout::vector(Format::I32, 1))), zeros(&stream.version().layout));
        self.gather_op(&repeated, &index, stream, Combine::Assign)?;
        Ok(Some(repeated))
    }

    /// `streamScatterOp(stream, index, source, op)`.
    pub fn scatter_op(
        &mut self,
        stream: &Handle,
        index: &Handle,
        source: &Handle,
        combine: Combine,
    ) -> Result<()> {
        let repeated = self.repeated(source, index.shape())?;
        let (index, source) = (index.snapshot()?, repeated.as_ref().unwrap_or(source).snapshot()?);
        check_indirect(&index, &source, &stream.writable("the target")?)?;
        check_combine(&combine, &source.version.layout)?;
        if index.shape.is_empty() || stream.shape().is_empty() {
            return Ok(());
        }
        if matches!(combine, Combine::Add) && self.may_add_in_any_order(stream, &source) {
            return self.scatter_add(stream, index, source);
        }
        let target = self.working_copy(stream)?;
        let (index, source) = (self.whole(&index)?, self.whole(&source)?);
        self.execute(&Work::ScatterOp { target: target.clone(), index, source, combine })?;
        self.assign(stream, target.storage)
    }

    /// `streamGatherOp(stream, index, source, op)`.
    pub fn gather_op(
        &mut self,
        stream: &Handle,
        index: &Handle,
        source: &Handle,
        combine: Combine,
    ) -> Result<()> {
        let (index, before) = (index.snapshot()?, stream.writable("the target")?);
        check_indirect(&index, &before, &source.snapshot()?)?;
        check_combine(&combine, &before.version.layout)?;
        let updates = !matches!(combine, Combine::Assign);
        if matches!(combine, Combine::Multiply) {
            fail!(Argument, "a gather cannot multiply");
        }
        if updates && overlap(&source.writable("updated")?, &before) && source.shares_slot(stream) {
            fail!(Argument, "the target and the source are both written, and they overlap");
        }
        if index.shape.is_empty() {
            return Ok(());
        }
        let (layout, shape) = (before.version.layout.clone(), before.shape);
        drop(before);
        if source.shape().is_empty() {
            let zeros = self.allocate(&layout, shape, Fill::Zeros)?;
            return self.assign(stream, zeros);
        }
        let target = Region::whole(self.allocate(&layout, shape, Fill::Anything)?);
        let table =
            if updates { self.working_copy(source)? } else { self.whole(&source.snapshot()?)? };
        let index = self.whole(&index)?;
        self.execute(&Work::GatherOp {
            target: target.clone(),
            index,
            source: table.clone(),
            combine,
        })?;
        if updates {
            self.assign(source, table.storage)?;
        }
        self.assign(stream, target.storage)
    }

    /// A new stream of running sums, in row-major order.
    pub fn scan(&mut self, stream: &Handle, inclusive: bool) -> Result<Handle> {
        let from = stream.snapshot()?;
        check_number("the elements of a scan", &from)?;
        if from.shape.is_empty() {
            return Ok(Handle::holding(Version::new(
                &from.version.layout,
                from.shape,
                State::Zeros,
            )));
        }
        let (from, to) = (self.whole(&from)?, self.blank_like(&from)?);
        self.execute(&Work::Scan { from, to: to.clone(), inclusive })?;
        Ok(Handle::holding(Version::stored(to.storage)))
    }

    /// Sorts a stream, and moves the elements of `values` with it.
    pub fn sort(&mut self, stream: &Handle, values: Option<&Handle>) -> Result<()> {
        let keys = stream.writable("sorted")?;
        check_number("the keys of a sort", &keys)?;
        let carried = values.map(|values| values.writable("sorted")).transpose()?;
        if let Some(shape) = carried
            .as_ref()
            .map(|values| values.shape)
            .filter(|shape: &Shape| shape.len() != keys.shape.len())
        {
            fail!(
                Shape,
                "the keys {} and the values {shape} must have equally many elements",
                keys.shape
            );
        }
        if let (Some(values), Some(carried)) = (values, &carried)
            && values.shares_slot(stream)
            && overlap(&keys, carried)
        {
            fail!(Argument, "the keys and the values of a sort overlap");
        }
        if keys.shape.is_empty() {
            return Ok(());
        }
        let mut pair =
            |snapshot: Snapshot| Ok([self.whole(&snapshot)?, self.blank_like(&snapshot)?]);
        let (keys, carried) = (pair(keys)?, carried.map(pair).transpose()?);
        let sorted =
            [Some(&keys), carried.as_ref()].map(|pair| pair.map(|[_, to]| to.storage.clone()));
        self.execute(&Work::Sort { keys, values: carried })?;
        for (stream, storage) in
            [Some(stream), values].into_iter().flatten().zip(sorted.into_iter().flatten())
        {
            self.assign(stream, storage)?;
        }
        Ok(())
    }
}
