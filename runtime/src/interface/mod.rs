//! The C interface: the runtime as a table of functions over handles, with errors as values.
//!
//! Translated C reaches the runtime only through it. So a program can be linked with the runtime, as
//! `brcc-rs build` does, or be handed the table of one that is already running, as `brcc-rs run` does.

mod format;
pub mod table;

use crate::error::fail;
use crate::program::{Origin, Program};
use crate::raw_stream::{self, RawStream};
use crate::{Context, Domain, Error, ErrorKind, Result, Shape, backend, f16};
use brook_kernel::ir::{Layout, Leaf};
use smallvec::SmallVec;
use std::ffi::c_char;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use table::{Argument, Combine, Description, Kernel, List, Outcome, Stream, Table, Writer};

/// The functions of this runtime.
pub fn functions() -> &'static Table {
    &Table {
        error_message,
        error_free,
        context_global,
        stream_new,
        stream_iterator,
        stream_view,
        stream_retain,
        stream_release,
        stream_describe,
        stream_upload,
        stream_download,
        stream_swap,
        stream_print,
        stream_scatter_op,
        stream_gather_op,
        kernel_new,
        kernel_call,
        kernel_reduce,
        half_from_float,
        half_to_float,
        format,
    }
}

/// The handle of a program, for as long as that lives.
pub(crate) fn kernel_handle(program: &Arc<Program>) -> *const Kernel {
    Arc::as_ptr(program).cast()
}

/// Defines functions whose callers keep the promises of [`Table`]. One that gives a `Result`
/// gives its callers an [`Outcome`], and a panic in it is an error too.
macro_rules! fallible {
    ($(fn $name:ident($($argument:ident: $ty:ty),* $(,)?) $body:block)*) => {$(
        unsafe extern "C" fn $name($($argument: $ty),*) -> Outcome {
            // SAFETY: the table's rule, which is that handles are live and pointers are valid.
            outcome(|| unsafe { $body })
        }
    )*};
}

fn outcome(operation: impl FnOnce() -> Result<()>) -> Outcome {
    let panicked =
        |_| Err(Error::new(ErrorKind::Internal, "the runtime has a bug: please report it"));
    match catch_unwind(AssertUnwindSafe(operation)).unwrap_or_else(panicked) {
        Ok(()) => std::ptr::null_mut(),
        Err(error) => Box::into_raw(Box::new(error)).cast(),
    }
}

fallible! {
    fn stream_new(context: *const table::Context, size: u32, leaves: List<Leaf>, extents: List<i64>, made: &mut *const Stream) {
        let layout = Layout { size, leaves: items(leaves).to_vec() };
        RawStream::new(&*context.cast(), layout, shape(items(extents))?).map(|it| *made = handle(it))
    }

    fn stream_iterator(context: *const table::Context, extents: List<i64>, start: List<f32>, end: List<f32>, made: &mut *const Stream) {
        let iterator = RawStream::iterator(&*context.cast(), shape(items(extents))?, items(start), items(end));
        iterator.map(|it| *made = handle(it))
    }

    fn stream_view(parent: *const Stream, low: List<i64>, high: List<i64>, made: &mut *const Stream) {
        stream(parent).view(items(low), items(high)).map(|it| *made = handle(it))
    }

    fn stream_upload(to: *const Stream, bytes: List<u8>) {
        stream(to).upload(items(bytes)).map_err(|error| error.within("streamRead"))
    }

    fn stream_download(from: *const Stream, bytes: *mut u8, len: usize) {
        stream(from).download(items_mut(bytes, len))
    }

    fn stream_swap(a: *const Stream, b: *const Stream) {
        stream(a).swap(stream(b))
    }

    fn stream_print(from: *const Stream, in_braces: bool, to: Writer) {
        format::rows(stream(from), in_braces, |text| (to.write)(to.state, text.as_bytes().into()))
    }

    fn stream_scatter_op(target: *const Stream, index: *const Stream, source: *const Stream, op: Combine) {
        stream(target).scatter_op(stream(index), stream(source), combination(op))
    }

    fn stream_gather_op(target: *const Stream, index: *const Stream, source: *const Stream, op: Combine) {
        stream(target).gather_op(stream(index), stream(source), combination(op))
    }

    fn kernel_new(ir: List<u8>, made: &mut *const Kernel) {
        Program::decode(items(ir), Origin::Carried).map(|it| *made = Arc::into_raw(it).cast())
    }

    fn kernel_call(kernel: *const Kernel, given: List<Argument>, part: table::Domain) {
        raw_stream::call(&program(kernel), &arguments(given)?, domain(part))
    }

    fn kernel_reduce(kernel: *const Kernel, given: List<Argument>, result: *mut u8, len: usize) {
        raw_stream::reduce(&program(kernel), &arguments(given)?, items_mut(result, len))
    }
}

extern "C" fn context_global(found: &mut *const table::Context) -> Outcome {
    static GLOBAL: OnceLock<Context> = OnceLock::new();
    outcome(|| {
        let context = Context::global()?;
        *found = std::ptr::from_ref(GLOBAL.get_or_init(|| context)).cast();
        Ok(())
    })
}

unsafe extern "C" fn error_message(error: *const table::Error) -> List<u8> {
    // SAFETY: `outcome` made the handle.
    unsafe { &*error.cast::<Error>() }.message().as_bytes().into()
}

unsafe extern "C" fn error_free(error: *mut table::Error) {
    // SAFETY: `outcome` made the handle, and the caller gives it up.
    drop(unsafe { Box::from_raw(error.cast::<Error>()) });
}

unsafe extern "C" fn stream_retain(held: *const Stream) {
    // SAFETY: `handle` made it, and it is live.
    unsafe { Arc::increment_strong_count(held.cast::<RawStream>()) }
}

unsafe extern "C" fn stream_release(held: *const Stream) {
    // SAFETY: `handle` made it, and the caller gives up its count.
    let release = || unsafe { Arc::decrement_strong_count(held.cast::<RawStream>()) };
    // A panic has been reported by its hook, and there is nobody to tell.
    let _ = catch_unwind(release);
}

unsafe extern "C" fn stream_describe(described: *const Stream) -> Description {
    // SAFETY: the handle is live.
    let described = unsafe { stream(described) };
    let (shape, mut extents) = (described.shape(), [1; 4]);
    extents[..shape.rank()].copy_from_slice(&shape.extents());
    Description { rank: shape.rank(), extents, element_size: described.layout().size as usize }
}

extern "C" fn half_from_float(value: f32) -> u16 {
    f16::from_f32(value).to_bits()
}

extern "C" fn half_to_float(bits: u16) -> f32 {
    f16::from_bits(bits).to_f32()
}

unsafe extern "C" fn format(format: *const c_char, list: *const i64, to: Writer) {
    // SAFETY: the caller passes a format with its arguments, and a writer.
    unsafe { (to.write)(to.state, format::formatted(format, list)[..].into()) }
}

fn handle(stream: RawStream) -> *const Stream {
    Arc::into_raw(Arc::new(stream)).cast()
}

/// # Safety
///
/// The handle must be live for `'a`, as must the memory of the functions below.
unsafe fn stream<'a>(handle: *const Stream) -> &'a RawStream {
    // SAFETY: the caller's promise.
    unsafe { &*handle.cast() }
}

unsafe fn program(handle: *const Kernel) -> ManuallyDrop<Arc<Program>> {
    // SAFETY: the handle is an `Arc`'s pointer, and its count is left alone.
    ManuallyDrop::new(unsafe { Arc::from_raw(handle.cast()) })
}

unsafe fn items<'a, T>(list: List<T>) -> &'a [T] {
    // SAFETY: the caller's promise.
    if list.len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(list.items, list.len) } }
}

unsafe fn items_mut<'a>(bytes: *mut u8, len: usize) -> &'a mut [u8] {
    // SAFETY: the caller's promise.
    if len == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(bytes, len) } }
}

unsafe fn combination(op: Combine) -> backend::Combine {
    match op {
        Combine::Assign => backend::Combine::Assign,
        Combine::Add => backend::Combine::Add,
        Combine::Multiply => backend::Combine::Multiply,
        Combine::Function(kernel) => {
            // SAFETY: the caller's promise.
            backend::Combine::Function(Arc::clone(&*unsafe { program(kernel) }))
        }
    }
}

unsafe fn arguments<'a>(given: List<Argument>) -> Result<SmallVec<[raw_stream::Argument<'a>; 8]>> {
    // SAFETY: the caller's promise.
    unsafe {
        let convert = |argument: &Argument| {
            Ok(match *argument {
                Argument::Constant(bytes) => raw_stream::Argument::Constant(items(bytes)),
                Argument::Stream(handle) => raw_stream::Argument::Stream(stream(handle)),
                Argument::Array(bytes, extents) => {
                    raw_stream::Argument::Array(items(bytes), shape(items(extents))?)
                }
                Argument::Result => raw_stream::Argument::Result,
            })
        };
        items(given).iter().map(convert).collect()
    }
}

fn shape(extents: &[i64]) -> Result<Shape> {
    let checked: Result<SmallVec<[_; 4]>, _> =
        extents.iter().map(|&it| usize::try_from(it)).collect();
    let Ok(checked) = checked else {
        let extents: Vec<_> = extents.iter().map(i64::to_string).collect();
        fail!(Shape, "a stream of <{}> has a negative extent", extents.join(", "))
    };
    Shape::new(&checked)
}

fn domain(table::Domain { offset, size, has_size }: table::Domain) -> Domain {
    let domain = Domain::new().offset(offset.map(|it| it as usize));
    if has_size { domain.size(size.map(|it| it as usize)) } else { domain }
}
