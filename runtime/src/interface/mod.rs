//! The C interface: the runtime as a table of functions over handles, with errors as values.
//!
//! C++ hosts and translated C reach the runtime only through it. So a program can be linked with the
//! runtime, as `brcc-rs build` does, or be handed the table of one that is already running, as
//! `brcc-rs run` does.

mod arguments;
mod format;
mod module;
pub mod table;

use crate::program::Program;
use crate::raw_stream::{self, RawStream};
use crate::{Context, Error, ErrorKind, Options, Result, Runtime, f16};
use arguments::{
    arguments, combination, domain, held, items, items_mut, layout, program, shape, stream, text,
};
use brook_kernel::ir::Leaf;
use module::Module;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use table::{Argument, Combine, Description, Kernel, List, Outcome, Stream, Table, Writer};

/// The functions of this runtime.
pub fn functions() -> &'static Table {
    macro_rules! table {
        ($($name:ident)*) => { &Table { $($name),* } };
    }
    table! {
        error_kind error_message error_free
        context_shared context_new context_free context_finish
        stream_new stream_iterator stream_view stream_retain stream_release stream_describe
        stream_upload stream_download stream_copy stream_swap stream_print stream_scatter_op stream_gather_op
        module_new module_free module_kernel kernel_call kernel_reduce
        half_from_float half_to_float format
        stream_part stream_upload_part stream_download_part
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
    fn context_shared(name: *const c_char, found: &mut *const table::Context) {
        Context::shared(runtime(text(name))?).map(|it| *found = std::ptr::from_ref(it).cast())
    }

    fn context_new(name: *const c_char, made: &mut *const table::Context) {
        let options = Options::from_env()?;
        let options = Options { runtime: runtime(text(name))?.or(options.runtime), ..options };
        Context::with_options(options).map(|it| *made = Box::into_raw(Box::new(it)).cast())
    }

    fn context_finish(context: *const table::Context) {
        held::<Context, _>(context, "context")?.finish()
    }

    fn stream_new(context: *const table::Context, size: u32, leaves: List<Leaf>, extents: List<i64>, made: &mut *const Stream) {
        RawStream::new(held(context, "context")?, layout(size, items(leaves))?, shape(items(extents))?).map(|it| *made = handle(it))
    }

    fn stream_iterator(context: *const table::Context, extents: List<i64>, start: List<f32>, end: List<f32>, made: &mut *const Stream) {
        let iterator = RawStream::iterator(held(context, "context")?, shape(items(extents))?, items(start), items(end));
        iterator.map(|it| *made = handle(it))
    }

    fn stream_view(parent: *const Stream, low: List<i64>, high: List<i64>, made: &mut *const Stream) {
        stream(parent)?.view(items(low), items(high)).map(|it| *made = handle(it))
    }

    fn stream_upload(to: *const Stream, bytes: List<u8>) {
        stream(to)?.upload(items(bytes)).map_err(|error| error.within("streamRead"))
    }

    fn stream_download(from: *const Stream, bytes: *mut u8, len: usize) {
        stream(from)?.download(items_mut(bytes, len))
    }

    fn stream_part(of: *const Stream, first: &mut usize, count: &mut usize) {
        stream(of)?.part().map(|part| (*first, *count) = (part.start, part.len()))
    }

    fn stream_upload_part(to: *const Stream, bytes: List<u8>) {
        stream(to)?.upload_part(items(bytes))
    }

    fn stream_download_part(from: *const Stream, bytes: *mut u8, len: usize) {
        stream(from)?.download_part(items_mut(bytes, len))
    }

    fn stream_copy(to: *const Stream, from: *const Stream) {
        stream(to)?.copy_from(stream(from)?)
    }

    fn stream_swap(a: *const Stream, b: *const Stream) {
        stream(a)?.swap(stream(b)?)
    }

    fn stream_print(from: *const Stream, in_braces: bool, to: Writer) {
        format::rows(stream(from)?, in_braces, |text| (to.write)(to.state, text.as_bytes().into()))
    }

    fn stream_scatter_op(target: *const Stream, index: *const Stream, source: *const Stream, op: Combine) {
        stream(target)?.scatter_op(stream(index)?, stream(source)?, combination(op)?)
    }

    fn stream_gather_op(target: *const Stream, index: *const Stream, source: *const Stream, op: Combine) {
        stream(target)?.gather_op(stream(index)?, stream(source)?, combination(op)?)
    }

    fn module_new(bytes: List<u8>, made: &mut *const table::Module) {
        Module::decode(items(bytes)).map(|it| *made = Box::into_raw(Box::new(it)).cast())
    }

    fn module_kernel(module: *const table::Module, name: *const c_char, nth: usize, found: &mut *const Kernel) {
        let kernel = held::<Module, _>(module, "module")?.kernel(&text(name).unwrap_or_default(), nth);
        kernel.map(|it| *found = kernel_handle(it))
    }

    fn kernel_call(kernel: *const Kernel, given: List<Argument>, part: table::Domain) {
        raw_stream::call(&*program(kernel)?, &arguments(given)?, domain(part))
    }

    fn kernel_reduce(kernel: *const Kernel, given: List<Argument>, result: *mut u8, len: usize) {
        raw_stream::reduce(&*program(kernel)?, &arguments(given)?, items_mut(result, len))
    }
}

fn runtime(name: Option<String>) -> Result<Option<Runtime>> {
    name.map(|name| name.parse()).transpose()
}

/// Drops a boxed value, unless the pointer is null.
///
/// # Safety
/// The pointer must have come from a `Box<T>`, which the caller gives up.
unsafe fn free<T>(boxed: *const T) {
    // SAFETY: the caller's promise.
    let free = || drop((!boxed.is_null()).then(|| unsafe { Box::from_raw(boxed.cast_mut()) }));
    // A panic has been reported by its hook, and there is nobody to tell.
    let _ = catch_unwind(AssertUnwindSafe(free));
}

unsafe extern "C" fn context_free(context: *const table::Context) {
    // SAFETY: `context_new` made the handle.
    unsafe { free(context.cast::<Context>()) }
}

unsafe extern "C" fn module_free(module: *const table::Module) {
    // SAFETY: `module_new` made the handle.
    unsafe { free(module.cast::<Module>()) }
}

unsafe extern "C" fn error_kind(error: *const table::Error) -> u32 {
    // SAFETY: `outcome` made the handle.
    unsafe { error.cast::<Error>().as_ref() }.map_or(0, |error| error.kind() as u32 + 1)
}

unsafe extern "C" fn error_message(error: *const table::Error) -> List<u8> {
    // SAFETY: `outcome` made the handle.
    unsafe { error.cast::<Error>().as_ref() }.map_or("", Error::message).as_bytes().into()
}

unsafe extern "C" fn error_free(error: *mut table::Error) {
    // SAFETY: `outcome` made the handle.
    unsafe { free(error.cast::<Error>()) }
}

unsafe extern "C" fn stream_retain(held: *const Stream) {
    if !held.is_null() {
        // SAFETY: `handle` made it, and it is live.
        unsafe { Arc::increment_strong_count(held.cast::<RawStream>()) }
    }
}

unsafe extern "C" fn stream_release(held: *const Stream) {
    if !held.is_null() {
        // SAFETY: `handle` made it, and the caller gives up its count.
        let _ = catch_unwind(|| unsafe { Arc::decrement_strong_count(held.cast::<RawStream>()) });
    }
}

unsafe extern "C" fn stream_describe(described: *const Stream) -> Description {
    // SAFETY: the handle is live.
    let Ok(described) = (unsafe { stream(described) }) else { return Description::default() };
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
