//! A stream whose element type is known only at run time, and calls of programs on such streams.

use crate::backend::Combine;
use crate::engine::{self, Handle};
use crate::error::fail;
use crate::platform::host_buffer;
use crate::program::{Origin, Program};
use crate::{Context, Domain, Error, Result, Shape};
use brook_kernel::ir::Layout;
use std::sync::Arc;

/// A counted handle to a stream, an iterator, or a view of either, with the context that it belongs to.
#[derive(Clone)]
pub struct RawStream {
    context: Context,
    handle: Handle,
}

/// What generated code passes for one parameter.
pub type Argument<'a> = engine::Argument<'a, &'a RawStream>;

/// Calls a kernel, or reduces into a stream.
pub(crate) fn call(program: &Arc<Program>, args: &[Argument], domain: Domain) -> Result<()> {
    let run = || context_of(args)?.engine()?.call(program, handles(args), domain);
    run().map_err(|error| in_call(error, program, "call_async"))
}

/// Reduces a stream to one element. `Argument::Result` stands for the accumulator.
pub(crate) fn reduce(program: &Arc<Program>, args: &[Argument], result: &mut [u8]) -> Result<()> {
    let mut run = || context_of(args)?.engine()?.reduce(program, handles(args), result);
    run().map_err(|error| in_call(error, program, "reduce_async"))
}

/// `method` is how a loaded kernel makes the same call without blocking.
fn in_call(error: Error, program: &Program, method: &str) -> Error {
    let name = &program.ir.name;
    match program.origin {
        Origin::Loaded => error.or_await(format_args!("`{method}`")),
        _ => error
            .or_await(format_args!("`asynchronous::{}`", name.split('<').next().unwrap_or(name))),
    }
    .within(name)
}

fn handles<'a>(
    args: &'a [Argument<'a>],
) -> impl ExactSizeIterator<Item = engine::Argument<'a, &'a Handle>> {
    args.iter().map(|arg| arg.map(RawStream::handle))
}

pub(crate) fn context_of<'a>(args: &[Argument<'a>]) -> Result<&'a Context> {
    shared_context(args.iter().filter_map(|arg| match *arg {
        Argument::Stream(stream) => Some(stream),
        _ => None,
    }))
}

/// The one context that all the streams belong to.
fn shared_context<'a>(streams: impl IntoIterator<Item = &'a RawStream>) -> Result<&'a Context> {
    let mut contexts = streams.into_iter().map(RawStream::context);
    let Some(first) = contexts.next() else {
        fail!(Argument, "the call has no stream to run over")
    };
    if contexts.any(|context| context != first) {
        fail!(
            Argument,
            "the streams belong to different contexts: copy them into one with `copy_from`"
        );
    }
    Ok(first)
}

impl RawStream {
    /// A stream of zeros. It takes no memory until it is used.
    pub fn new(context: &Context, layout: Layout, shape: Shape) -> Result<RawStream> {
        let handle = Handle::zeros(&*context.engine()?, layout, shape)?;
        Ok(RawStream::within(context, handle))
    }

    /// An iterator from `start` towards `end`, which have a float for each lane.
    pub fn iterator(
        context: &Context,
        shape: Shape,
        start: &[f32],
        end: &[f32],
    ) -> Result<RawStream> {
        Ok(RawStream::within(context, Handle::iterator(shape, start, end)?))
    }

    fn within(context: &Context, handle: Handle) -> RawStream {
        RawStream { context: context.clone(), handle }
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn handle(&self) -> &Handle {
        &self.handle
    }

    /// Its shape now.
    pub fn shape(&self) -> Shape {
        self.handle.shape()
    }

    /// Its element type.
    pub fn layout(&self) -> Arc<Layout> {
        self.handle.layout()
    }

    /// A view of the half-open box between two corners, each with `.x` first.
    pub fn view(&self, low: &[i64], high: &[i64]) -> Result<RawStream> {
        Ok(RawStream::within(&self.context, self.handle.view(low, high)?))
    }

    /// The elements that this process holds.
    pub fn part(&self) -> Result<std::ops::Range<usize>> {
        self.context.lock()?.part(&self.handle)
    }

    /// Copies host memory into exactly those.
    pub fn upload_part(&self, bytes: &[u8]) -> Result<()> {
        self.context.engine()?.upload_part(&self.handle, bytes)
    }

    /// Copies exactly those out to host memory.
    pub fn download_part(&self, bytes: &mut [u8]) -> Result<()> {
        let mut engine = self.context.engine()?;
        engine.download_part(&self.handle, bytes).map_err(|error| error.or_await("`to_vec_async`"))
    }

    /// Copies host memory of exactly its size into it.
    pub fn upload(&self, bytes: &[u8]) -> Result<()> {
        self.context.engine()?.upload(&self.handle, bytes)
    }

    /// Copies it out to host memory of exactly its size.
    pub fn download(&self, bytes: &mut [u8]) -> Result<()> {
        let mut engine = self.context.engine()?;
        engine
            .download(&self.handle.snapshot()?, bytes)
            .map_err(|error| error.or_await("`to_vec_async`"))
    }

    /// Copies in a stream with equally many elements, of this context or of any other.
    pub(crate) fn copy_from(&self, source: &RawStream) -> Result<()> {
        if source.layout() != self.layout() {
            fail!(Argument, "a stream cannot be copied into one of another element type");
        }
        if source.context == self.context {
            return self.context.engine()?.copy_stream(&source.handle, &self.handle);
        }
        let mut bytes = host_buffer(source.shape().len() * source.layout().size as usize)?;
        source.download(&mut bytes).and_then(|()| self.upload(&bytes))
    }

    /// Exchanges its storage and shape with another's.
    pub fn swap(&self, other: &RawStream) -> Result<()> {
        if self.context != other.context {
            fail!(Argument, "streams of different contexts cannot be swapped");
        }
        self.context.engine()?.swap(&self.handle, &other.handle)
    }

    /// `streamScatterOp(self, index, source, op)`.
    pub(crate) fn scatter_op(
        &self,
        index: &RawStream,
        source: &RawStream,
        op: Combine,
    ) -> Result<()> {
        let run = || {
            let mut engine = shared_context([self, index, source])?.engine()?;
            engine.scatter_op(&self.handle, &index.handle, &source.handle, op)
        };
        run().map_err(|error| error.or_await("`scatter_op_async`").within("streamScatterOp"))
    }

    /// `streamGatherOp(self, index, source, op)`.
    pub(crate) fn gather_op(
        &self,
        index: &RawStream,
        source: &RawStream,
        op: Combine,
    ) -> Result<()> {
        let run = || {
            let mut engine = shared_context([self, index, source])?.engine()?;
            engine.gather_op(&self.handle, &index.handle, &source.handle, op)
        };
        run().map_err(|error| error.or_await("`gather_op_async`").within("streamGatherOp"))
    }

    /// A new stream of running sums, in row-major order.
    pub(crate) fn scan(&self, inclusive: bool) -> Result<RawStream> {
        let sums = self.context.engine()?.scan(&self.handle, inclusive)?;
        Ok(RawStream::within(&self.context, sums))
    }

    /// Sorts this stream, and moves the elements of `values` with it.
    pub(crate) fn sort(&self, values: Option<&RawStream>) -> Result<()> {
        let mut engine = shared_context([self].into_iter().chain(values))?.engine()?;
        engine.sort(&self.handle, values.map(RawStream::handle))
    }
}
