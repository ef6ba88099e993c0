//! The typed stream that Rust programs use.

use crate::asynchronous;
use crate::backend::Combine;
use crate::backend::Role::{Reads, Writes};
use crate::platform::host_buffer;
use crate::program::Kernel;
use crate::raw_stream::RawStream;
use crate::{Context, Download, Element, Floats, Index, IntoShape, Number, Result, Shape};
use std::marker::PhantomData;
use std::ops::Range;

/// A shared handle to an array of one to four axes that lives where its context runs kernels.
///
/// Clones see the same stream, also after a [`swap`](Stream::swap) or a variable output has given it
/// a new shape. Operations take effect in the order they were made, though they may run later.
pub struct Stream<T> {
    raw: RawStream,
    element: PhantomData<fn() -> T>,
}

impl<T> Clone for Stream<T> {
    fn clone(&self) -> Self {
        Stream { raw: self.raw.clone(), element: PhantomData }
    }
}

impl<T> std::fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Stream of {} {}", std::any::type_name::<T>(), self.raw.shape())
    }
}

impl Context {
    /// A stream of zeros. It takes no memory until it is used.
    pub fn stream<T: Element>(&self, shape: impl IntoShape) -> Result<Stream<T>> {
        RawStream::new(self, T::layout(), shape.into_shape()?).map(Stream::from_raw)
    }

    /// A stream with a copy of `data`, in row-major order.
    pub fn stream_from<T: Element>(&self, shape: impl IntoShape, data: &[T]) -> Result<Stream<T>> {
        let stream = self.stream(shape)?;
        stream.upload(data)?;
        Ok(stream)
    }

    /// A read-only stream that steps evenly from `start` towards `end`, and takes no memory.
    ///
    /// With one axis every lane advances along it. With more, `T` has a lane for each, and `.x`
    /// advances along the last.
    pub fn iter<T: Floats>(&self, shape: impl IntoShape, start: T, end: T) -> Result<Stream<T>> {
        let (start, end) = ([start], [end]);
        let (start, end) = (bytemuck::cast_slice(&start), bytemuck::cast_slice(&end));
        RawStream::iterator(self, shape.into_shape()?, start, end).map(Stream::from_raw)
    }
}

impl<T: Element> Stream<T> {
    pub(crate) fn from_raw(raw: RawStream) -> Stream<T> {
        Stream { raw, element: PhantomData }
    }

    #[doc(hidden)]
    pub fn raw(&self) -> &RawStream {
        &self.raw
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        self.raw.context()
    }

    /// Its shape now: Brook's `streamSize`.
    pub fn shape(&self) -> Shape {
        self.raw.shape()
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.shape().len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.shape().is_empty()
    }

    /// Copies a slice of exactly its length into it, in row-major order: Brook's `streamRead`.
    pub fn upload(&self, data: &[T]) -> Result<()> {
        self.raw.upload(bytemuck::cast_slice(data))
    }

    /// Copies it out to a slice of exactly its length: Brook's `streamWrite`.
    pub fn download(&self, data: &mut [T]) -> Result<()> {
        self.raw.download(bytemuck::cast_slice_mut(data))
    }

    /// The elements that this process holds, in row-major order. They are all of them, unless
    /// processes share the context and the stream is large.
    pub fn part(&self) -> Result<Range<usize>> {
        self.raw.part()
    }

    /// As [`upload`](Stream::upload), for only that part. Every process must call it.
    pub fn upload_part(&self, data: &[T]) -> Result<()> {
        self.raw.upload_part(bytemuck::cast_slice(data))
    }

    /// As [`download`](Stream::download), likewise.
    pub fn download_part(&self, data: &mut [T]) -> Result<()> {
        self.raw.download_part(bytemuck::cast_slice_mut(data))
    }

    /// Its elements, in row-major order.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut engine = self.context().engine()?;
        let snapshot = self.raw.handle().snapshot()?;
        let mut data = host_buffer(snapshot.shape.len())?;
        let downloaded = engine.download(&snapshot, bytemuck::cast_slice_mut(&mut data));
        downloaded.map(|()| data).map_err(|error| error.or_await("`to_vec_async`"))
    }

    /// Starts to fetch its elements as they are now, without waiting for the device.
    pub fn to_vec_async(&self) -> Result<Download<T>> {
        Download::start(&self.raw)
    }

    /// A view of a box, with a range for each axis, slowest first: Brook's `domain`.
    ///
    /// It shares this stream's storage, counts positions from its own corner, and can be used
    /// wherever a stream can, until this stream takes another shape.
    pub fn view<const N: usize>(&self, ranges: [Range<usize>; N]) -> Result<Stream<T>> {
        let corner = |pick: fn(&Range<usize>) -> usize| -> Vec<i64> {
            ranges
                .iter()
                .rev()
                .map(|range| i64::try_from(pick(range)).unwrap_or(i64::MAX))
                .collect()
        };
        self.raw
            .view(&corner(|range| range.start), &corner(|range| range.end))
            .map(Stream::from_raw)
    }

    /// A view of part of a stream with one axis.
    pub fn slice(&self, range: Range<usize>) -> Result<Stream<T>> {
        self.view([range])
    }

    /// Exchanges storage and shapes with another stream, without copying: Brook's `streamSwap`.
    pub fn swap(&self, other: &Stream<T>) -> Result<()> {
        self.raw.swap(&other.raw)
    }

    /// Copies in a stream with equally many elements, of this context or of any other.
    pub fn copy_from(&self, source: &Stream<T>) -> Result<()> {
        self.raw.copy_from(&source.raw)
    }

    /// Queues whatever calls it still waits for, and stores it, so that they are not fused into
    /// later ones. This is for timing calls one by one: results are the same without it.
    pub fn evaluate(&self) -> Result<()> {
        let mut engine = self.context().engine()?;
        let version = self.raw.handle().version();
        if version.shape.is_empty() || version.is_iterator() {
            Ok(())
        } else {
            engine.storage(&version).map(drop)
        }
    }

    /// Combines `source[i]` into `self[index[i]]`, as if in order: Brook's `streamScatterOp`.
    ///
    /// The index has one lane, or one for each axis. Indices out of range are dropped. Floats are
    /// added in any order, unless the context is [`deterministic`](crate::Options::deterministic).
    pub fn scatter_op<I: Index>(
        &self,
        index: &Stream<I>,
        source: &Stream<T>,
        op: impl Into<ScatterOp<T>>,
    ) -> Result<()> {
        self.raw.scatter_op(&index.raw, &source.raw, op.into().combine()?)
    }

    /// As [`scatter_op`](Self::scatter_op), which under WebGL2 would block.
    pub async fn scatter_op_async<I: Index>(
        &self,
        index: &Stream<I>,
        source: &Stream<T>,
        op: impl Into<ScatterOp<T>>,
    ) -> Result<()> {
        let (streams, op) = (
            [(&self.raw, Writes), (&index.raw, Reads), (&source.raw, Reads)],
            op.into().combine()?,
        );
        asynchronous::run(&streams, |it| it[0].scatter_op(it[1], it[2], op.clone())).await
    }

    /// Sets `self[i]` to `source[index[i]]` and then updates that element of `source`, as if in
    /// order: Brook's `streamGatherOp`. Indices clamp.
    pub fn gather_op<I: Index>(
        &self,
        index: &Stream<I>,
        source: &Stream<T>,
        op: impl Into<GatherOp<T>>,
    ) -> Result<()> {
        self.raw.gather_op(&index.raw, &source.raw, op.into().combine()?)
    }

    /// As [`gather_op`](Self::gather_op), which under WebGL2 would block.
    pub async fn gather_op_async<I: Index>(
        &self,
        index: &Stream<I>,
        source: &Stream<T>,
        op: impl Into<GatherOp<T>>,
    ) -> Result<()> {
        let op = op.into().combine()?;
        let role = if matches!(op, Combine::Assign) { Reads } else { Writes };
        let streams = [(&self.raw, Writes), (&index.raw, Reads), (&source.raw, role)];
        asynchronous::run(&streams, |it| it[0].gather_op(it[1], it[2], op.clone())).await
    }

    /// Sorts `keys`, and moves this stream's elements with them. Equal keys keep their order.
    pub fn sort_by_key<K: Number>(&self, keys: &Stream<K>) -> Result<()> {
        keys.raw.sort(Some(&self.raw))
    }
}

impl<T> ScatterOp<T> {
    fn combine(self) -> Result<Combine> {
        Ok(match self {
            ScatterOp::Assign => Combine::Assign,
            ScatterOp::Add => Combine::Add,
            ScatterOp::Multiply => Combine::Multiply,
            ScatterOp::With(reducer) => Combine::Function(reducer.kernel.program()?.clone()),
        })
    }
}

impl<T> GatherOp<T> {
    fn combine(self) -> Result<Combine> {
        Ok(match self {
            GatherOp::Fetch => Combine::Assign,
            GatherOp::Increment => Combine::Add,
            GatherOp::With(reducer) => Combine::Function(reducer.kernel.program()?.clone()),
        })
    }
}

impl<T: Number> Stream<T> {
    /// A new stream in which each element is the sum of those up to and including it, in row-major order.
    pub fn scan(&self) -> Result<Stream<T>> {
        self.raw.scan(true).map(Stream::from_raw)
    }

    /// A new stream in which each element is the sum of those before it.
    pub fn scan_exclusive(&self) -> Result<Stream<T>> {
        self.raw.scan(false).map(Stream::from_raw)
    }

    /// Sorts it in row-major order, smallest first. Floats are ordered as by [`f32::total_cmp`].
    pub fn sort(&self) -> Result<()> {
        self.raw.sort(None)
    }
}

/// A reduce function over `T`, as a value. The compiler writes one for each that has no other parameters.
pub struct Reducer<T> {
    kernel: &'static Kernel,
    element: PhantomData<fn() -> T>,
}

impl<T> Reducer<T> {
    #[doc(hidden)]
    pub const fn new(kernel: &'static Kernel) -> Reducer<T> {
        Reducer { kernel, element: PhantomData }
    }
}

impl<T> Clone for Reducer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Reducer<T> {}

impl<T> std::fmt::Debug for Reducer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.kernel.name())
    }
}

/// How [`Stream::scatter_op`] combines the values that go to one place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ScatterOp<T> {
    /// The last one wins.
    Assign,
    /// They are added to what is there. Floats may be regrouped.
    Add,
    /// They are multiplied into what is there. Floats may be regrouped.
    Multiply,
    /// They are reduced, in order, into what is there.
    With(Reducer<T>),
}

/// What [`Stream::gather_op`] does to an element once it has been read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum GatherOp<T> {
    /// Nothing.
    Fetch,
    /// It is increased by 1.
    Increment,
    /// It is reduced with itself.
    With(Reducer<T>),
}

impl<T> From<Reducer<T>> for ScatterOp<T> {
    fn from(reducer: Reducer<T>) -> Self {
        ScatterOp::With(reducer)
    }
}

impl<T> From<Reducer<T>> for GatherOp<T> {
    fn from(reducer: Reducer<T>) -> Self {
        GatherOp::With(reducer)
    }
}
