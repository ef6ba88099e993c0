//! The operations that the runtime itself provides: indirect ones, scans and sorts.

use super::bind::{overlap, shared_context};
use super::{Engine, Snapshot, State, Version};
use crate::backend::{Combine, Fill, Region, Work};
use crate::error::fail;
use crate::raw::{Kernel, RawStream};
use crate::{Result, Shape};
use brook_kernel::ir::{Format, Kind, Layout};

/// The last argument of `streamScatterOp` and `streamGatherOp`.
#[derive(Clone, Copy)]
pub enum Indirect {
    /// `STREAM_SCATTER_ASSIGN` or `STREAM_GATHER_FETCH`.
    Assign,
    /// `STREAM_SCATTER_ADD` or `STREAM_GATHER_INC`.
    Add,
    /// `STREAM_SCATTER_MUL`.
    Multiply,
    /// A reduce function.
    Function(&'static Kernel),
}

impl Indirect {
    fn resolve(self, element: &Layout) -> Result<Combine> {
        Ok(match self {
            Indirect::Assign => Combine::Assign,
            Indirect::Add => Combine::Add,
            Indirect::Multiply => Combine::Multiply,
            Indirect::Function(kernel) => {
                let (program, name) = (kernel.program()?, kernel.name());
                let params = &program.ir.params;
                if !program.ir.is_reduction()
                    || params
                        .iter()
                        .any(|param| !matches!(param.kind, Kind::Input | Kind::Accumulator))
                {
                    fail!(
                        Argument,
                        "`{name}` must be a reduce function with no constants or gather arrays"
                    );
                }
                if params.iter().any(|param| param.layout != *element) {
                    fail!(Argument, "`{name}` reduces another element type than the streams have");
                }
                Combine::Function(program.clone())
            }
        })
    }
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
    fn whole(&mut self, snapshot: &Snapshot) -> Result<Region> {
        self.compact(snapshot).map(Region::whole)
    }

    fn blank_like(&mut self, snapshot: &Snapshot) -> Result<Region> {
        self.allocate(&snapshot.version.layout, snapshot.shape, Fill::Anything).map(Region::whole)
    }

    /// A whole storage through which to change a stream, to be passed to `assign` afterwards.
    fn working_copy(&mut self, stream: &RawStream) -> Result<Region> {
        if stream.snapshot()?.is_whole() {
            self.unshare(stream)?;
        }
        self.whole(&stream.snapshot()?)
    }
}

impl RawStream {
    /// `streamScatterOp(self, index, source, op)`.
    pub fn scatter_op(&self, index: &RawStream, source: &RawStream, op: Indirect) -> Result<()> {
        let run = || {
            let mut engine = shared_context([self, index, source].into_iter())?.engine()?;
            let (index, source) = (index.snapshot()?, source.snapshot()?);
            check_indirect(&index, &source, &self.writable("the target")?)?;
            let combine = op.resolve(&source.version.layout)?;
            if index.shape.is_empty() || self.shape().is_empty() {
                return Ok(());
            }
            let target = engine.working_copy(self)?;
            let (index, source) = (engine.whole(&index)?, engine.whole(&source)?);
            engine.execute(&Work::ScatterOp { target: target.clone(), index, source, combine })?;
            engine.assign(self, target.storage)
        };
        run().map_err(|error| error.within("streamScatterOp"))
    }

    /// `streamGatherOp(self, index, source, op)`.
    pub fn gather_op(&self, index: &RawStream, source: &RawStream, op: Indirect) -> Result<()> {
        let run = || {
            let mut engine = shared_context([self, index, source].into_iter())?.engine()?;
            let (index, before) = (index.snapshot()?, self.writable("the target")?);
            check_indirect(&index, &before, &source.snapshot()?)?;
            let combine = op.resolve(&before.version.layout)?;
            let updates = !matches!(combine, Combine::Assign);
            if matches!(combine, Combine::Multiply) {
                fail!(Argument, "a gather cannot multiply");
            }
            if updates && overlap(&source.writable("updated")?, &before) && source.shares_slot(self)
            {
                fail!(Argument, "the target and the source are both written, and they overlap");
            }
            if index.shape.is_empty() {
                return Ok(());
            }
            let (layout, shape) = (before.version.layout.clone(), before.shape);
            drop(before);
            if source.shape().is_empty() {
                let zeros = engine.allocate(&layout, shape, Fill::Zeros)?;
                return engine.assign(self, zeros);
            }
            let target = Region::whole(engine.allocate(&layout, shape, Fill::Anything)?);
            let table = if updates {
                engine.working_copy(source)?
            } else {
                engine.whole(&source.snapshot()?)?
            };
            let index = engine.whole(&index)?;
            engine.execute(&Work::GatherOp {
                target: target.clone(),
                index,
                source: table.clone(),
                combine,
            })?;
            if updates {
                engine.assign(source, table.storage)?;
            }
            engine.assign(self, target.storage)
        };
        run().map_err(|error| error.within("streamGatherOp"))
    }

    /// A new stream of running sums, in row-major order.
    pub(crate) fn scan(&self, inclusive: bool) -> Result<RawStream> {
        let mut engine = self.context().engine()?;
        let from = self.snapshot()?;
        check_number("the elements of a scan", &from)?;
        if from.shape.is_empty() {
            return Ok(RawStream::holding(
                self.context(),
                Version::new(&from.version.layout, from.shape, State::Zeros),
            ));
        }
        let (from, to) = (engine.whole(&from)?, engine.blank_like(&from)?);
        engine.execute(&Work::Scan { from, to: to.clone(), inclusive })?;
        Ok(RawStream::holding(self.context(), Version::stored(to.storage)))
    }

    /// Sorts this stream, and moves the elements of `values` with it.
    pub(crate) fn sort(&self, values: Option<&RawStream>) -> Result<()> {
        let mut engine = shared_context([self].into_iter().chain(values))?.engine()?;
        let keys = self.writable("sorted")?;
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
            && values.shares_slot(self)
            && overlap(&keys, carried)
        {
            fail!(Argument, "the keys and the values of a sort overlap");
        }
        if keys.shape.is_empty() {
            return Ok(());
        }
        let mut pair =
            |snapshot: Snapshot| Ok([engine.whole(&snapshot)?, engine.blank_like(&snapshot)?]);
        let (keys, carried) = (pair(keys)?, carried.map(pair).transpose()?);
        let sorted =
            [Some(&keys), carried.as_ref()].map(|pair| pair.map(|[_, to]| to.storage.clone()));
        engine.execute(&Work::Sort { keys, values: carried })?;
        for (stream, storage) in
            [Some(self), values].into_iter().flatten().zip(sorted.into_iter().flatten())
        {
            engine.assign(stream, storage)?;
        }
        Ok(())
    }
}
