//! The types and the functions of the C interface.
//!
//! `brook/api.h` declares the same for C, and is their documentation.
//! A program that `brcc-rs run` compiles has a copy of this file, so it uses only the standard library.
#![allow(missing_docs, reason = "the C header is their specification")]

use super::Leaf;
use std::ffi::{c_char, c_void};

macro_rules! handles {
    ($($name:ident)*) => {$(
        /// Only the runtime sees inside it.
        #[repr(C)]
        pub struct $name([u8; 0]);
    )*};
}

handles!(Context Stream Module Kernel Error);

/// Functions are only ever added at the end of the table, and each addition raises this.
pub const VERSION: u32 = 1;

/// Null if the function succeeded. The caller frees any other with `error_free`.
pub type Outcome = *mut Error;

/// So many items, which stay the caller's. The pointer may be null only if there are none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<T> {
    pub items: *const T,
    pub len: usize,
}

impl<T> From<&[T]> for List<T> {
    fn from(items: &[T]) -> Self {
        List { items: items.as_ptr(), len: items.len() }
    }
}

/// What a stream is now.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Description {
    pub rank: usize,
    /// The slowest axis first.
    pub extents: [usize; 4],
    pub element_size: usize,
}

/// What is passed for one parameter.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Argument {
    Constant(List<u8>),
    Stream(*const Stream),
    /// Host memory as a gather array, with its extents.
    Array(List<u8>, List<i64>),
    /// The target of `kernel_reduce`.
    Result,
}

/// The part of a domain that a call runs over, the slowest axis first.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Domain {
    pub offset: [u32; 4],
    pub size: [u32; 4],
    pub has_size: bool,
}

/// How an indirect operation combines two elements.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Combine {
    Assign,
    Add,
    Multiply,
    Function(*const Kernel),
}

/// Takes text, a piece at a time.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Writer {
    pub write: unsafe extern "C" fn(state: *mut c_void, text: List<u8>),
    pub state: *mut c_void,
}

type Indirect = unsafe extern "C" fn(
    *const Stream,
    index: *const Stream,
    source: *const Stream,
    Combine,
) -> Outcome;

/// Every function may be called from any thread, and none unwinds. A handle must be null or one that
/// the runtime gave out and that has not been released, and any other pointer must be valid.
#[repr(C)]
pub struct Table {
    pub error_kind: unsafe extern "C" fn(*const Error) -> u32,
    pub error_message: unsafe extern "C" fn(*const Error) -> List<u8>,
    pub error_free: unsafe extern "C" fn(*mut Error),

    pub context_shared: unsafe extern "C" fn(*const c_char, &mut *const Context) -> Outcome,
    pub context_new: unsafe extern "C" fn(*const c_char, &mut *const Context) -> Outcome,
    pub context_free: unsafe extern "C" fn(*const Context),
    pub context_finish: unsafe extern "C" fn(*const Context) -> Outcome,

    pub stream_new: unsafe extern "C" fn(
        *const Context,
        u32,
        List<Leaf>,
        List<i64>,
        &mut *const Stream,
    ) -> Outcome,
    pub stream_iterator: unsafe extern "C" fn(
        *const Context,
        List<i64>,
        List<f32>,
        List<f32>,
        &mut *const Stream,
    ) -> Outcome,
    pub stream_view:
        unsafe extern "C" fn(*const Stream, List<i64>, List<i64>, &mut *const Stream) -> Outcome,
    pub stream_retain: unsafe extern "C" fn(*const Stream),
    pub stream_release: unsafe extern "C" fn(*const Stream),
    pub stream_describe: unsafe extern "C" fn(*const Stream) -> Description,
    pub stream_upload: unsafe extern "C" fn(*const Stream, List<u8>) -> Outcome,
    pub stream_download: unsafe extern "C" fn(*const Stream, *mut u8, usize) -> Outcome,
    pub stream_copy: unsafe extern "C" fn(*const Stream, from: *const Stream) -> Outcome,
    pub stream_swap: unsafe extern "C" fn(*const Stream, *const Stream) -> Outcome,
    pub stream_print: unsafe extern "C" fn(*const Stream, bool, Writer) -> Outcome,
    pub stream_scatter_op: Indirect,
    pub stream_gather_op: Indirect,

    pub module_new: unsafe extern "C" fn(List<u8>, &mut *const Module) -> Outcome,
    pub module_free: unsafe extern "C" fn(*const Module),
    pub module_kernel:
        unsafe extern "C" fn(*const Module, *const c_char, usize, &mut *const Kernel) -> Outcome,
    pub kernel_call: unsafe extern "C" fn(*const Kernel, List<Argument>, Domain) -> Outcome,
    pub kernel_reduce:
        unsafe extern "C" fn(*const Kernel, List<Argument>, *mut u8, usize) -> Outcome,

    pub half_from_float: extern "C" fn(f32) -> u16,
    pub half_to_float: extern "C" fn(u16) -> f32,
    pub format: unsafe extern "C" fn(*const c_char, *const i64, Writer),

    pub stream_part:
        unsafe extern "C" fn(*const Stream, first: &mut usize, count: &mut usize) -> Outcome,
    pub stream_upload_part: unsafe extern "C" fn(*const Stream, List<u8>) -> Outcome,
    pub stream_download_part: unsafe extern "C" fn(*const Stream, *mut u8, usize) -> Outcome,
}
