//! Stream variables, and the `stream...` functions.

use std::cell::Cell;
use std::ptr;

use super::{Argument, Kernel, Site, check, clib, fail, functions, library, table, writer};
use crate::raw::{Format, Layout};
use crate::{Float4, Uint2};

/// A variable that holds a counted handle, or null before its first assignment.
///
/// It changes through `&`, because one C expression may both use it and pass it on by reference.
pub struct Stream(Cell<*const table::Stream>);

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
    Layout::of_runs(size, runs)
}

fn context(site: Site) -> *const table::Context {
    let mut context = ptr::null();
    // SAFETY: it takes no handle.
    unsafe { check(site, (functions().context_shared)(ptr::null(), &mut context)) };
    context
}

impl Clone for Stream {
    fn clone(&self) -> Stream {
        if !self.0.get().is_null() {
            // SAFETY: this variable keeps the handle live.
            unsafe { (functions().stream_retain)(self.0.get()) };
        }
        Stream(self.0.clone())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if !self.0.get().is_null() {
            // SAFETY: this variable has a count of the handle.
            unsafe { (functions().stream_release)(self.0.get()) };
        }
    }
}

impl Stream {
    /// `float s<>;`, or a global before the program starts.
    pub const fn none() -> Stream {
        Stream(Cell::new(ptr::null()))
    }

    /// # Safety
    /// `make` must be a function of the interface that gives a new stream.
    unsafe fn made(
        site: Site,
        make: impl FnOnce(&mut *const table::Stream) -> table::Outcome,
    ) -> Stream {
        let mut handle = ptr::null();
        // SAFETY: the caller's promise.
        unsafe { check(site, make(&mut handle)) };
        Stream(Cell::new(handle))
    }

    /// `float s<10, 20>;`.
    pub fn new(site: Site, element: Layout, extents: &[i64]) -> Stream {
        let (new, leaves) = (functions().stream_new, element.leaves[..].into());
        // SAFETY: the context is never released.
        unsafe {
            Stream::made(site, |made| {
                new(context(site), element.size, leaves, extents.into(), made)
            })
        }
    }

    /// `iter float s<100> = iter(start, end);`.
    pub fn iterator(site: Site, extents: &[i64], start: &[f32], end: &[f32]) -> Stream {
        let new = functions().stream_iterator;
        // SAFETY: the context is never released.
        unsafe {
            Stream::made(site, |made| {
                new(context(site), extents.into(), start.into(), end.into(), made)
            })
        }
    }

    /// It is live until the variable is assigned or dropped.
    pub(super) fn handle(&self, site: Site) -> *const table::Stream {
        if self.0.get().is_null() {
            fail(site, "a stream is used before it is declared with extents or assigned")
        }
        self.0.get()
    }

    /// `s = other`: the two then share their storage.
    pub fn set(&self, other: Stream) {
        self.0.swap(&other.0);
    }

    /// `&s`. Nothing is written through the pointer but by [`Self::set`].
    pub const fn address(&self) -> *mut Stream {
        ptr::from_ref(self).cast_mut()
    }

    /// The stream as an argument of a kernel.
    pub fn argument(&self) -> Argument {
        Argument::Stream(self.clone())
    }

    /// `s.domain(start, end)`.
    pub fn domain<const N: usize>(&self, site: Site, start: [i32; N], end: [i32; N]) -> Stream {
        let (view, [low, high]) =
            (functions().stream_view, [start, end].map(|it| it.map(i64::from)));
        // SAFETY: the handle is live.
        unsafe {
            Stream::made(site, |made| {
                view(self.handle(site), low[..].into(), high[..].into(), made)
            })
        }
    }

    /// `streamRead`.
    ///
    /// # Safety
    /// Unless `capacity` says that it is too small, `memory` must hold all the stream's elements.
    pub unsafe fn read<T>(&self, site: Site, memory: *mut T, capacity: Option<u64>) {
        let len = self.host_bytes(site, "streamRead", None, memory.is_null(), capacity);
        let bytes = table::List { items: memory.cast_const().cast(), len };
        // SAFETY: the caller vouches for the memory, which is not null.
        unsafe { check(site, (functions().stream_upload)(self.handle(site), bytes)) }
    }

    /// `streamWrite`.
    ///
    /// # Safety
    /// As for [`Self::read`].
    pub unsafe fn write<T>(&self, site: Site, memory: *mut T, capacity: Option<u64>) {
        let len = self.host_bytes(site, "streamWrite", None, memory.is_null(), capacity);
        // SAFETY: the caller vouches for the memory, which is not null.
        unsafe { check(site, (functions().stream_download)(self.handle(site), memory.cast(), len)) }
    }

    /// `streamPart`.
    pub fn part(&self, site: Site) -> Uint2 {
        let (mut first, mut count) = (0, 0);
        // SAFETY: the handle is live.
        unsafe {
            check(site, (functions().stream_part)(self.handle(site), &mut first, &mut count))
        };
        Uint2::new(first as u32, count as u32)
    }

    /// `streamReadPart`.
    ///
    /// # Safety
    /// As for [`Self::read`], with the elements of the part.
    pub unsafe fn read_part<T>(&self, site: Site, memory: *mut T, capacity: Option<u64>) {
        let len = self.host_bytes(
            site,
            "streamReadPart",
            Some(self.part(site)),
            memory.is_null(),
            capacity,
        );
        let bytes = table::List { items: memory.cast_const().cast(), len };
        // SAFETY: the caller vouches for the memory, which is not null.
        unsafe { check(site, (functions().stream_upload_part)(self.handle(site), bytes)) }
    }

    /// `streamWritePart`.
    ///
    /// # Safety
    /// As for [`Self::read_part`].
    pub unsafe fn write_part<T>(&self, site: Site, memory: *mut T, capacity: Option<u64>) {
        let len = self.host_bytes(
            site,
            "streamWritePart",
            Some(self.part(site)),
            memory.is_null(),
            capacity,
        );
        // SAFETY: the caller vouches for the memory, which is not null.
        unsafe {
            check(site, (functions().stream_download_part)(self.handle(site), memory.cast(), len))
        }
    }

    /// `streamSwap`.
    pub fn swap(&self, site: Site, other: &Stream) {
        // SAFETY: the handles are live.
        unsafe { check(site, (functions().stream_swap)(self.handle(site), other.handle(site))) }
    }

    /// `streamSize`.
    pub fn size(&self, site: Site) -> Float4 {
        let table::Description { rank, extents, .. } = self.description(site);
        let lane = |axis: usize| rank.checked_sub(axis + 1).map_or(0.0, |at| extents[at] as f32);
        Float4::new(lane(0), lane(1), lane(2), lane(3))
    }

    /// `streamPrint`; `in_braces` for vectors and structs.
    pub fn print(&self, site: Site, in_braces: bool) {
        // SAFETY: the handle is live, and the text goes to C's `stdout`, in step with `printf`.
        unsafe {
            let mut print = |text: &[u8]| {
                clib::fwrite(text.as_ptr().cast(), 1, text.len(), library::stdout_address());
            };
            check(
                site,
                (functions().stream_print)(self.handle(site), in_braces, writer(&mut print)),
            );
        }
    }

    /// `streamScatterOp`, of which `self` is the first argument.
    pub fn scatter_op(&self, site: Site, index: &Stream, source: &Stream, op: Operation) {
        use table::Combine::{Add, Assign, Multiply};
        let op = op.resolve(site, &[(1, Assign), (2, Add), (3, Multiply)]).unwrap_or_else(|| {
            fail(site, "`streamScatterOp` takes a reduce function or a `STREAM_SCATTER_` constant")
        });
        let [target, index, source] = [self, index, source].map(|it| it.handle(site));
        // SAFETY: the handles are live.
        unsafe { check(site, (functions().stream_scatter_op)(target, index, source, op)) }
    }

    /// `streamGatherOp`, of which `self` is the first argument.
    pub fn gather_op(&self, site: Site, index: &Stream, source: &Stream, op: Operation) {
        use table::Combine::{Add, Assign};
        let op = op.resolve(site, &[(4, Assign), (5, Add)]).unwrap_or_else(|| {
            fail(site, "`streamGatherOp` takes a reduce function or a `STREAM_GATHER_` constant")
        });
        let [target, index, source] = [self, index, source].map(|it| it.handle(site));
        // SAFETY: the handles are live.
        unsafe { check(site, (functions().stream_gather_op)(target, index, source, op)) }
    }

    fn description(&self, site: Site) -> table::Description {
        // SAFETY: the handle is live.
        unsafe { (functions().stream_describe)(self.handle(site)) }
    }

    /// How many bytes of host memory a copy of the stream covers, or of a part of it.
    fn host_bytes(
        &self,
        site: Site,
        function: &str,
        part: Option<Uint2>,
        is_null: bool,
        capacity: Option<u64>,
    ) -> usize {
        let table::Description { rank, extents, element_size } = self.description(site);
        let elements = part.map_or(extents.iter().product(), |part| part.y as usize);
        let needed = elements.saturating_mul(element_size);
        let fault = match capacity {
            _ if needed == 0 => return 0,
            _ if is_null => "is given a null pointer".to_owned(),
            Some(capacity) if capacity < needed as u64 => {
                format!("needs {needed} bytes, but the array has {capacity}")
            }
            _ => return needed,
        };
        let shape: Vec<_> = extents[..rank].iter().map(usize::to_string).collect();
        fail(site, format_args!("`{function}` of a stream of <{}> {fault}", shape.join(", ")))
    }
}

impl Operation {
    /// `constants` has the numbers that the compiler gives the `STREAM_` names.
    fn resolve(self, site: Site, constants: &[(i32, table::Combine)]) -> Option<table::Combine> {
        match self {
            Operation::Function(kernel) => Some(table::Combine::Function(kernel.handle(site))),
            Operation::Constant(given) => {
                constants.iter().find(|(number, _)| *number == given).map(|&(_, op)| op)
            }
        }
    }
}
