//! The library functions that the platform has only as macros, and BrookGPU's own.
//!
//! Each has the contract of the C function of its name. The compiler's table of the C library
//! gives the same signatures.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::time::Instant;

#[cfg(any(windows, target_vendor = "apple"))]
pub use super::stand_ins::*;
use super::{clib, functions, writer};

/// `malloc`.
pub unsafe extern "C" fn brmalloc(size: u64) -> *mut c_void {
    // SAFETY: `malloc` takes any size.
    unsafe { clib::malloc(size as usize) }
}

/// `calloc`.
pub unsafe extern "C" fn brcalloc(count: u64, size: u64) -> *mut c_void {
    // SAFETY: `calloc` takes any sizes.
    unsafe { clib::calloc(count as usize, size as usize) }
}

/// `realloc`.
pub unsafe extern "C" fn brrealloc(memory: *mut c_void, size: u64) -> *mut c_void {
    // SAFETY: the contract is that of `realloc`.
    unsafe { clib::realloc(memory, size as usize) }
}

/// `free`.
pub unsafe extern "C" fn brfree(memory: *mut c_void) {
    // SAFETY: the contract is that of `free`.
    unsafe { clib::free(memory) }
}

/// Microseconds since the first call.
pub extern "C" fn brmicroseconds() -> i64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_micros() as i64
}

/// The values of `BRT_RUNTIME` that this build knows, and then a null pointer.
pub extern "C" fn brruntimes() -> *mut *mut i8 {
    use super::text;
    static mut NAMES: [*mut i8; 4] =
        [text(c"compute"), text(c"fragment"), text(c"cpu"), std::ptr::null_mut()];
    (&raw mut NAMES).cast::<*mut i8>().wrapping_add(if cfg!(feature = "gpu") { 0 } else { 2 })
}

/// 1 for NaN.
pub extern "C" fn isnan(x: f64) -> i32 {
    x.is_nan().into()
}

/// As in glibc, -1 or 1 for an infinity of that sign.
pub extern "C" fn isinf(x: f64) -> i32 {
    if x.is_infinite() { x.signum() as i32 } else { 0 }
}

/// 1 unless `x` is infinite or NaN.
pub extern "C" fn isfinite(x: f64) -> i32 {
    x.is_finite().into()
}

pub use {isfinite as finite, isinf as isinff, isnan as isnanf};

/// 1 if the sign bit is set.
pub extern "C" fn signbit(x: f64) -> i32 {
    x.is_sign_negative().into()
}

/// A float as a kernel converts it to `uint`.
pub extern "C" fn saturate_to_uint(x: f64) -> u32 {
    x as u32
}

/// A float as a kernel stores it in a `fixed`.
pub extern "C" fn saturate_to_fixed(x: f64) -> u32 {
    ((x as f32).clamp(0.0, 1.0) * 255.0 + 0.5) as u32
}

/// A float as a kernel stores it in a `shortfixed`.
pub extern "C" fn saturate_to_shortfixed(x: f64) -> u32 {
    ((x as f32).clamp(0.0, 1.0) * 65535.0 + 0.5) as u32
}

macro_rules! bit_functions {
    ($($name:ident($bits:ident: $ty:ty) -> $result:ty = $value:expr;)*) => {$(
        #[doc = concat!("gcc's `", stringify!($name), "`.")]
        #[inline]
        pub extern "C" fn $name($bits: $ty) -> $result {
            $value as $result
        }
    )*};
}

bit_functions! {
    __builtin_popcount(bits: u32) -> i32 = bits.count_ones();
    __builtin_popcountll(bits: u64) -> i32 = bits.count_ones();
    __builtin_parity(bits: u32) -> i32 = bits.count_ones() % 2;
    __builtin_parityll(bits: u64) -> i32 = bits.count_ones() % 2;
    __builtin_clz(bits: u32) -> i32 = bits.leading_zeros();
    __builtin_clzll(bits: u64) -> i32 = bits.leading_zeros();
    __builtin_ctz(bits: u32) -> i32 = bits.trailing_zeros();
    __builtin_ctzll(bits: u64) -> i32 = bits.trailing_zeros();
    __builtin_ffsll(bits: i64) -> i32 = (bits.trailing_zeros() + 1) % 65;
    __builtin_bswap16(bits: u16) -> u16 = bits.swap_bytes();
    __builtin_bswap32(bits: u32) -> u32 = bits.swap_bytes();
    __builtin_bswap64(bits: u64) -> u64 = bits.swap_bytes();
}

/// # Safety
/// `format` must be a C string, and `list` must have the arguments that it asks for.
unsafe fn formatted(format: *mut i8, list: *mut i64) -> Vec<u8> {
    let mut text = Vec::new();
    // SAFETY: the caller's promise.
    unsafe { (functions().format)(format.cast(), list, writer(&mut |piece| text.extend(piece))) };
    text
}

/// `printf` over a `va_list`.
pub unsafe extern "C" fn vprintf(format: *mut i8, list: *mut i64) -> i32 {
    // SAFETY: the contract is the same, and `stdout` is a stream.
    unsafe { vfprintf(stdout_address(), format, list) }
}

/// `fprintf` over a `va_list`.
pub unsafe extern "C" fn vfprintf(file: *mut c_void, format: *mut i8, list: *mut i64) -> i32 {
    // SAFETY: the caller passes a stream, and a format with its arguments.
    unsafe {
        let text = formatted(format, list);
        let written = clib::fwrite(text.as_ptr().cast(), 1, text.len(), file.cast());
        if written == text.len() { written as i32 } else { -1 }
    }
}

/// `sprintf` over a `va_list`.
pub unsafe extern "C" fn vsprintf(buffer: *mut i8, format: *mut i8, list: *mut i64) -> i32 {
    // SAFETY: the caller promises that the text fits.
    unsafe { vsnprintf(buffer, u64::MAX, format, list) }
}

/// `snprintf` over a `va_list`.
pub unsafe extern "C" fn vsnprintf(
    buffer: *mut i8,
    size: u64,
    format: *mut i8,
    list: *mut i64,
) -> i32 {
    // SAFETY: the caller passes `size` bytes, and a format with its arguments.
    unsafe {
        let text = formatted(format, list);
        if let Some(room) = size.checked_sub(1) {
            let kept = text.len().min(room as usize);
            buffer.copy_from(text.as_ptr().cast(), kept);
            *buffer.add(kept) = 0;
        }
        text.len() as i32
    }
}

/// `asprintf` over a `va_list`.
pub unsafe extern "C" fn vasprintf(made: *mut *mut i8, format: *mut i8, list: *mut i64) -> i32 {
    // SAFETY: the caller passes a place for a pointer, and a format with its arguments.
    unsafe {
        let size = vsnprintf(std::ptr::null_mut(), 0, format, list) as u64 + 1;
        *made = brmalloc(size).cast();
        if (*made).is_null() { -1 } else { vsnprintf(*made, size, format, list) }
    }
}

macro_rules! standard_stream {
    ($function:ident, $name:ident, $apple:literal, $number:literal) => {
        #[doc = concat!("C's `", stringify!($name), "`.")]
        pub extern "C" fn $function() -> *mut c_void {
            unsafe extern "C" {
                #[cfg(not(windows))]
                #[cfg_attr(target_vendor = "apple", link_name = $apple)]
                static $name: *mut c_void;
                #[cfg(windows)]
                safe fn __acrt_iob_func(number: u32) -> *mut c_void;
            }
            #[cfg(windows)]
            return __acrt_iob_func($number);
            // SAFETY: the C library sets it before `main`.
            #[cfg(not(windows))]
            return unsafe { $name };
        }
    };
}

standard_stream!(stdin_address, stdin, "__stdinp", 0);
standard_stream!(stdout_address, stdout, "__stdoutp", 1);
standard_stream!(stderr_address, stderr, "__stderrp", 2);

unsafe extern "C" {
    /// Where this thread's `errno` is.
    #[cfg_attr(target_vendor = "apple", link_name = "__error")]
    #[cfg_attr(windows, link_name = "_errno")]
    #[cfg_attr(not(any(target_vendor = "apple", windows)), link_name = "__errno_location")]
    pub safe fn errno_address() -> *mut i32;
}
