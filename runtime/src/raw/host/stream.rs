//! Stream variables, and the `stream...` functions.

use std::cell::RefCell;

use super::{Argument, Kernel, OrFail, Site, fail, format};
use crate::raw::{Format, Indirect, Layout, Leaf, RawStream};
use crate::{Context, Float4, Shape};

/// A variable that holds a counted handle, or none before its first assignment.
///
/// It changes through `&`, because one C expression may both use it and pass it on by reference.
#[derive(Clone)]
pub struct Stream(RefCell<Option<RawStream>>);

/// The last argument of `streamScatterOp` or `streamGatherOp`.
#[derive(Clone, Copy)]
pub enum Operation {
    /// One of the `STREAM_` constants.
    Constant(i32),
    /// A reduce function.
    Function(&'static Kernel),
}

/// The layout of a scalar or a vector.
pub fn lanes(format: Format, count: u32) -> Layout {
    Layout::vector(format, count)
}

/// The layout of a struct, from the offset, format and length of each run of scalars in it.
pub fn members(size: u32, runs: &[(u32, Format, u32)]) -> Layout {
    let leaves = runs.iter().flat_map(|&(start, format, count)| {
        (0..count).map(move |index| Leaf { offset: start + index * format.size(), format })
    });
    Layout { size, leaves: leaves.collect() }
}

pub(super) fn shape(site: Site, extents: &[i64]) -> Shape {
    let checked =
        extents.iter().map(|&extent| usize::try_from(extent)).collect::<Result<Vec<_>, _>>();
    match checked {
        Ok(extents) => Shape::new(&extents).or_fail(site),
        Err(_) => {
            let extents: Vec<_> = extents.iter().map(i64::to_string).collect();
            fail(site, format_args!("a stream of <{}> has a negative extent", extents.join(", ")))
        }
    }
}

impl Stream {
    /// `float s<>;`, or a global before the program starts.
    pub const fn none() -> Stream {
        Stream(RefCell::new(None))
    }

    /// `float s<10, 20>;`.
    pub fn new(site: Site, element: Layout, extents: &[i64]) -> Stream {
        let context = Context::global().or_fail(site);
        Stream::holding(RawStream::new(&context, element, shape(site, extents)).or_fail(site))
    }

    /// `iter float s<100> = iter(start, end);`.
    pub fn iterator(site: Site, extents: &[i64], start: &[f32], end: &[f32]) -> Stream {
        let context = Context::global().or_fail(site);
        Stream::holding(
            RawStream::iterator(&context, shape(site, extents), start, end).or_fail(site),
        )
    }

    fn holding(stream: RawStream) -> Stream {
        Stream(RefCell::new(Some(stream)))
    }

    pub(super) fn handle(&self, site: Site) -> RawStream {
        let handle = self.0.borrow().clone();
        handle.unwrap_or_else(|| {
            fail(site, "a stream is used before it is declared with extents or assigned")
        })
    }

    /// `s = other`: the two then share their storage.
    pub fn set(&self, other: Stream) {
        self.0.replace(other.0.into_inner());
    }

    /// `&s`. Nothing is written through the pointer but by [`Self::set`].
    pub const fn address(&self) -> *mut Stream {
        std::ptr::from_ref(self).cast_mut()
    }

    /// The stream as an argument of a kernel.
    pub fn argument(&self) -> Argument {
        Argument::Stream(self.clone())
    }

    /// `s.domain(start, end)`.
    pub fn domain<const N: usize>(&self, site: Site, start: [i32; N], end: [i32; N]) -> Stream {
        Stream::holding(
            self.handle(site).view(&start.map(i64::from), &end.map(i64::from)).or_fail(site),
        )
    }

    /// `streamRead`.
    ///
    /// # Safety
    /// Unless `capacity` says that it is too small, `memory` must hold all the stream's elements.
    pub unsafe fn read<T>(&self, site: Site, memory: *mut T, capacity: Option<u64>) {
        let stream = self.handle(site);
        let bytes = host_bytes(site, "streamRead", &stream, memory.cast(), capacity);
        // SAFETY: the caller vouches for the memory, which is not null.
        stream.upload(unsafe { &*bytes }).map_err(|error| error.within("streamRead")).or_fail(site);
    }

    /// `streamWrite`.
    ///
    /// # Safety
    /// As for [`Self::read`].
    pub unsafe fn write<T>(&self, site: Site, memory: *mut T, capacity: Option<u64>) {
        let stream = self.handle(site);
        let bytes = host_bytes(site, "streamWrite", &stream, memory.cast(), capacity);
        // SAFETY: the caller vouches for the memory, which is not null.
        stream.download(unsafe { &mut *bytes }).or_fail(site);
    }

    /// `streamSwap`.
    pub fn swap(&self, site: Site, other: &Stream) {
        self.handle(site).swap(&other.handle(site)).or_fail(site);
    }

    /// `streamSize`.
    pub fn size(&self, site: Site) -> Float4 {
        let mut lanes = [0.0; 4];
        for (lane, extent) in
            lanes.iter_mut().zip(self.handle(site).shape().extents().into_iter().rev())
        {
            *lane = extent as f32;
        }
        lanes.into()
    }

    /// `streamPrint`; `in_braces` for vectors and structs.
    pub fn print(&self, site: Site, in_braces: bool) {
        let stream = self.handle(site);
        let (shape, layout) = (stream.shape(), stream.layout());
        let mut bytes = vec![0; shape.len() * layout.size as usize];
        stream.download(&mut bytes).or_fail(site);
        let row_length = shape.extents()[shape.rank() - 1];
        for row in bytes.chunks((row_length * layout.size as usize).max(1)) {
            format::print(format::row(row, &layout, in_braces).as_bytes());
        }
    }

    /// `streamScatterOp`, of which `self` is the first argument.
    pub fn scatter_op(&self, site: Site, index: &Stream, source: &Stream, op: Operation) {
        let constants = [(1, Indirect::Assign), (2, Indirect::Add), (3, Indirect::Multiply)];
        let op = op.resolve(&constants).unwrap_or_else(|| {
            fail(site, "`streamScatterOp` takes a reduce function or a `STREAM_SCATTER_` constant")
        });
        self.handle(site).scatter_op(&index.handle(site), &source.handle(site), op).or_fail(site);
    }

    /// `streamGatherOp`, of which `self` is the first argument.
    pub fn gather_op(&self, site: Site, index: &Stream, source: &Stream, op: Operation) {
        let op = op.resolve(&[(4, Indirect::Assign), (5, Indirect::Add)]).unwrap_or_else(|| {
            fail(site, "`streamGatherOp` takes a reduce function or a `STREAM_GATHER_` constant")
        });
        self.handle(site).gather_op(&index.handle(site), &source.handle(site), op).or_fail(site);
    }
}

impl Operation {
    /// `constants` has the numbers that the compiler gives the `STREAM_` names.
    fn resolve(self, constants: &[(i32, Indirect)]) -> Option<Indirect> {
        match self {
            Operation::Function(kernel) => Some(Indirect::Function(kernel.descriptor())),
            Operation::Constant(given) => {
                constants.iter().find(|(number, _)| *number == given).map(|&(_, op)| op)
            }
        }
    }
}

/// The host memory that a copy of `stream` covers.
fn host_bytes(
    site: Site,
    function: &str,
    stream: &RawStream,
    memory: *mut u8,
    capacity: Option<u64>,
) -> *mut [u8] {
    let shape = stream.shape();
    let needed = shape.len() * stream.layout().size as usize;
    match capacity {
        _ if needed == 0 => &mut [],
        _ if memory.is_null() => {
            fail(site, format_args!("`{function}` of a stream of {shape} is given a null pointer"))
        }
        Some(capacity) if capacity < needed as u64 => fail(
            site,
            format_args!(
                "`{function}` of a stream of {shape} needs {needed} bytes, but the array has {capacity}"
            ),
        ),
        _ => std::ptr::slice_from_raw_parts_mut(memory, needed),
    }
}
