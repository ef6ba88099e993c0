//! Kernel calls as C makes them.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Site, Stream, check, fail, functions, table};
use crate::{Uint4, raw};

/// A kernel, and what `domainOffset` and `domainSize` have set for its next call.
pub struct Kernel {
    descriptor: &'static raw::Kernel,
    next_domain: Mutex<Option<table::Domain>>,
    /// The overload or instance of the same name that keeps the next domain for this one too.
    namesake: Option<&'static Kernel>,
}

/// What is passed for one parameter. It borrows nothing, since a later argument may change any variable.
pub enum Argument {
    /// From [`constant`].
    Constant(Vec<u8>),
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
    Argument::Constant(bytes.to_vec())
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
        Kernel { descriptor, next_domain: Mutex::new(None), namesake: None }
    }

    /// The same for a further overload or instance.
    pub const fn beside(namesake: &'static Kernel, descriptor: &'static raw::Kernel) -> Kernel {
        Kernel { descriptor, next_domain: Mutex::new(None), namesake: Some(namesake) }
    }

    pub(super) fn handle(&self, site: Site) -> *const table::Kernel {
        raw::kernel_handle(self.descriptor).unwrap_or_else(|error| fail(site, error))
    }

    fn next_domain(&self) -> MutexGuard<'_, Option<table::Domain>> {
        self.namesake.unwrap_or(self).next_domain.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `f.domainOffset(corner)`.
    pub fn domain_offset(&self, Uint4 { x, y, z, w }: Uint4) {
        self.next_domain().get_or_insert_default().offset = [w, z, y, x];
    }

    /// `f.domainSize(extents)`.
    pub fn domain_size(&self, Uint4 { x, y, z, w }: Uint4) {
        let mut next = self.next_domain();
        *next =
            Some(table::Domain { size: [w, z, y, x], has_size: true, ..next.unwrap_or_default() });
    }

    /// Calls the kernel, or reduces into a stream.
    pub fn call(&self, site: Site, arguments: &[Argument]) {
        let (domain, lent) = (self.next_domain().take().unwrap_or_default(), lend(site, arguments));
        // SAFETY: the arguments outlive the call.
        unsafe {
            check(site, (functions().kernel_call)(self.handle(site), lent[..].into(), domain))
        }
    }

    /// Reduces to one value.
    ///
    /// # Safety
    /// `T` must be the element type of the reduction.
    pub unsafe fn reduce<T>(&self, site: Site, arguments: &[Argument]) -> T {
        let (mut result, lent) = (MaybeUninit::<T>::zeroed(), lend(site, arguments));
        let (reduce, bytes) = (functions().kernel_reduce, result.as_mut_ptr().cast());
        // SAFETY: the arguments outlive the call, and any bytes are a value of an element type.
        unsafe {
            check(site, reduce(self.handle(site), lent[..].into(), bytes, size_of::<T>()));
            result.assume_init()
        }
    }
}

/// The arguments as the interface takes them. They point into the originals.
fn lend(site: Site, arguments: &[Argument]) -> Vec<table::Argument> {
    let lend = |argument: &Argument| match argument {
        Argument::Constant(bytes) => table::Argument::Constant(bytes[..].into()),
        Argument::Stream(stream) => table::Argument::Stream(stream.handle(site)),
        Argument::Array(Some(bytes), extents) => {
            table::Argument::Array(bytes[..].into(), (*extents).into())
        }
        Argument::Array(None, _) => fail(site, "a null pointer is given for a gather array"),
        Argument::Result => table::Argument::Result,
    };
    arguments.iter().map(lend).collect()
}
