//! Kernel calls as C makes them.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use parking_lot::Mutex;
use smallvec::SmallVec;

use super::{OrFail, Site, Stream, fail};
use crate::raw::{self, RawStream};
use crate::{Domain, Uint4};

/// A kernel, and what `domainOffset` and `domainSize` have set for its next call.
pub struct Kernel {
    descriptor: &'static raw::Kernel,
    next_domain: Mutex<Option<Domain>>,
}

/// What is passed for one parameter. It borrows nothing, since a later argument may change any variable.
pub enum Argument {
    /// From [`constant`].
    Constant(SmallVec<[u8; 32]>),
    /// From [`Stream::argument`].
    Stream(Stream),
    /// From [`array()`]: the elements, unless the pointer was null, and the extents.
    Array(Option<Vec<u8>>, &'static [i64]),
    /// The target of [`Kernel::reduce`].
    Result,
}

/// A constant argument.
///
/// # Safety
/// `T` must be an element type. Any padding in it is copied, and never looked at.
pub unsafe fn constant<T: Copy>(value: T) -> Argument {
    // SAFETY: these are the bytes of `value`, which outlives the slice.
    let bytes = unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
    Argument::Constant(SmallVec::from_slice(bytes))
}

/// Host memory as a gather array of `T`.
///
/// # Safety
/// `memory` must be null, or hold as many elements as `extents` describe.
pub unsafe fn array<T>(memory: *mut c_void, extents: &'static [i64]) -> Argument {
    let size = extents.iter().product::<i64>() as usize * size_of::<T>();
    // SAFETY: the caller vouches for the memory.
    let copy = || unsafe { std::slice::from_raw_parts(memory.cast::<u8>(), size) }.to_vec();
    Argument::Array((!memory.is_null()).then(copy), extents)
}

impl Kernel {
    /// The C form of a compiled kernel.
    pub const fn new(descriptor: &'static raw::Kernel) -> Kernel {
        Kernel { descriptor, next_domain: Mutex::new(None) }
    }

    pub(super) fn descriptor(&self) -> &'static raw::Kernel {
        self.descriptor
    }

    /// `f.domainOffset(corner)`.
    pub fn domain_offset(&self, corner: Uint4) {
        let mut next = self.next_domain.lock();
        *next = Some(next.unwrap_or_default().offset(slowest_first(corner)));
    }

    /// `f.domainSize(extents)`.
    pub fn domain_size(&self, extents: Uint4) {
        let mut next = self.next_domain.lock();
        *next = Some(next.unwrap_or_default().size(slowest_first(extents)));
    }

    /// Calls the kernel, or reduces into a stream.
    pub fn call(&self, site: Site, arguments: &[Argument]) {
        let domain = self.next_domain.lock().take().unwrap_or_default();
        lend(site, arguments, |arguments| raw::call(self.descriptor, arguments, domain));
    }

    /// Reduces to one value.
    ///
    /// # Safety
    /// `T` must be the element type of the reduction.
    pub unsafe fn reduce<T>(&self, site: Site, arguments: &[Argument]) -> T {
        let mut result = MaybeUninit::<T>::zeroed();
        // SAFETY: these are the bytes of `result`, all zero.
        let bytes =
            unsafe { std::slice::from_raw_parts_mut(result.as_mut_ptr().cast(), size_of::<T>()) };
        lend(site, arguments, |arguments| raw::reduce(self.descriptor, arguments, bytes));
        // SAFETY: any bytes are a value of an element type.
        unsafe { result.assume_init() }
    }
}

fn slowest_first(Uint4 { x, y, z, w }: Uint4) -> [usize; 4] {
    [w, z, y, x].map(|lane| lane as usize)
}

/// Gives `call` the arguments in the form that the runtime's core takes.
fn lend(
    site: Site,
    arguments: &[Argument],
    call: impl FnOnce(&[raw::Argument]) -> crate::Result<()>,
) {
    let handle = |argument: &Argument| match argument {
        Argument::Stream(stream) => Some(stream.handle(site)),
        _ => None,
    };
    let handles: SmallVec<[Option<RawStream>; 8]> = arguments.iter().map(handle).collect();
    let borrowed = arguments.iter().zip(&handles).map(|pair| match pair {
        (_, Some(stream)) => raw::Argument::Stream(stream),
        (Argument::Constant(bytes), _) => raw::Argument::Constant(bytes),
        (Argument::Array(Some(bytes), extents), _) => {
            raw::Argument::Array(bytes, super::stream::shape(site, extents))
        }
        (Argument::Array(None, _), _) => fail(site, "a null pointer is given for a gather array"),
        (Argument::Result | Argument::Stream(_), _) => raw::Argument::Result,
    });
    call(&borrowed.collect::<SmallVec<[_; 8]>>()).or_fail(site);
}
