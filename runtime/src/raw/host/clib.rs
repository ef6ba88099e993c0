//! The few functions of the C library that this module calls itself.

use std::ffi::{c_int, c_void};

// Microsoft's headers define `printf` and its kin inline, and only this library has their symbols.
#[cfg_attr(target_env = "msvc", link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    /// Unlike Rust's, on Windows too it runs the `atexit` handlers and flushes the streams.
    pub safe fn exit(status: c_int) -> !;
    pub fn malloc(size: usize) -> *mut c_void;
    pub fn calloc(count: usize, size: usize) -> *mut c_void;
    pub fn realloc(memory: *mut c_void, size: usize) -> *mut c_void;
    pub fn free(memory: *mut c_void);
    pub fn fwrite(items: *const c_void, size: usize, count: usize, file: *mut c_void) -> usize;
    pub fn fflush(file: *mut c_void) -> c_int;
    #[cfg(unix)]
    pub fn signal(number: c_int, handler: usize) -> usize;
}

/// The same on every Unix.
#[cfg(unix)]
pub const SIGPIPE: c_int = 13;
#[cfg(unix)]
pub const SIG_DFL: usize = 0;
