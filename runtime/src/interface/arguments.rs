//! Reads what C passes to the interface.
//!
//! Each `unsafe` function here needs its handles to be null or live, and its memory to be valid, for
//! as long as its result is used.

use super::table::{self, Argument, Combine, Kernel, List, Stream};
use crate::error::fail;
use crate::program::Program;
use crate::raw_stream::{self, RawStream};
use crate::{Domain, Result, Shape, backend};
use brook_kernel::ir::{Layout, Leaf};
use smallvec::SmallVec;
use std::ffi::{CStr, c_char};
use std::mem::ManuallyDrop;
use std::sync::Arc;

/// What a handle stands for.
pub unsafe fn held<'a, T, Handle>(handle: *const Handle, what: &str) -> Result<&'a T> {
    // SAFETY: the caller's promise.
    let Some(found) = (unsafe { handle.cast::<T>().as_ref() }) else {
        fail!(Argument, "the {what} is null")
    };
    Ok(found)
}

pub unsafe fn stream<'a>(handle: *const Stream) -> Result<&'a RawStream> {
    // SAFETY: the caller's promise.
    unsafe { held(handle, "stream") }
}

pub unsafe fn program(handle: *const Kernel) -> Result<ManuallyDrop<Arc<Program>>> {
    // SAFETY: the handle is an `Arc`'s pointer, and its count is left alone.
    unsafe {
        held::<Program, _>(handle, "kernel")
            .map(|_| ManuallyDrop::new(Arc::from_raw(handle.cast())))
    }
}

pub unsafe fn text(text: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

/// A null list is empty, and so is refused wherever its length matters.
pub unsafe fn items<'a, T>(list: List<T>) -> &'a [T] {
    if list.items.is_null() {
        &[]
    } else {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(list.items, list.len) }
    }
}

pub unsafe fn items_mut<'a>(bytes: *mut u8, len: usize) -> &'a mut [u8] {
    // SAFETY: the caller's promise.
    if bytes.is_null() { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(bytes, len) } }
}

pub unsafe fn combination(op: Combine) -> Result<backend::Combine> {
    Ok(match op {
        Combine::Assign => backend::Combine::Assign,
        Combine::Add => backend::Combine::Add,
        Combine::Multiply => backend::Combine::Multiply,
        Combine::Function(kernel) => {
            // SAFETY: the caller's promise.
            backend::Combine::Function(Arc::clone(&*unsafe { program(kernel) }?))
        }
    })
}

pub fn layout(size: u32, leaves: &[Leaf]) -> Result<Layout> {
    let follows = |end: u32, leaf: &Leaf| {
        let bytes = leaf.format.size();
        let is_placed =
            leaf.offset >= end && leaf.offset.is_multiple_of(bytes) && size.is_multiple_of(bytes);
        leaf.offset.checked_add(bytes).filter(|_| is_placed)
    };
    if leaves.iter().try_fold(0, follows).is_none_or(|end| end == 0 || end > size) {
        fail!(
            Argument,
            "the scalars of an element must be aligned, in order, and within its {size} bytes"
        );
    }
    Ok(Layout { size, leaves: leaves.to_vec() })
}

pub unsafe fn arguments<'a>(
    given: List<Argument>,
) -> Result<SmallVec<[raw_stream::Argument<'a>; 8]>> {
    // SAFETY: the caller's promise.
    unsafe {
        let convert = |argument: &Argument| {
            Ok(match *argument {
                Argument::Constant(bytes) => raw_stream::Argument::Constant(items(bytes)),
                Argument::Stream(handle) => raw_stream::Argument::Stream(stream(handle)?),
                Argument::Array(bytes, extents) => {
                    raw_stream::Argument::Array(items(bytes), shape(items(extents))?)
                }
                Argument::Result => raw_stream::Argument::Result,
            })
        };
        items(given).iter().map(convert).collect()
    }
}

pub fn shape(extents: &[i64]) -> Result<Shape> {
    let checked: Result<SmallVec<[_; 4]>, _> =
        extents.iter().map(|&it| usize::try_from(it)).collect();
    let Ok(checked) = checked else {
        let extents: Vec<_> = extents.iter().map(i64::to_string).collect();
        fail!(Shape, "a stream of <{}> has a negative extent", extents.join(", "))
    };
    Shape::new(&checked)
}

pub fn domain(table::Domain { offset, size, has_size }: table::Domain) -> Domain {
    let domain = Domain::new().offset(offset.map(|it| it as usize));
    if has_size { domain.size(size.map(|it| it as usize)) } else { domain }
}
