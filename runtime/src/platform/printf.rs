//! Has the C library carry out one conversion of a `printf` format.

use std::ffi::{c_char, c_int};

#[cfg_attr(all(windows, target_env = "msvc"), link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    // The library that MinGW links is older than C99.
    #[cfg_attr(all(windows, target_env = "gnu"), link_name = "__mingw_snprintf")]
    fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

/// An argument, as C passes it.
#[derive(Clone, Copy)]
pub(crate) enum Argument {
    Int(c_int),
    Long(i64),
    Address(usize),
    Double(f64),
}

/// Appends what `printf(conversion, argument)` would write.
///
/// # Safety
/// `conversion` must take `argument` and nothing else.
pub(crate) unsafe fn append(text: &mut Vec<u8>, conversion: &[u8], argument: Argument) {
    let format = [conversion, b"\0"].concat();
    let write = |buffer: &mut [u8]| {
        let (start, size, format) =
            (buffer.as_mut_ptr().cast(), buffer.len(), format.as_ptr().cast());
        // SAFETY: the buffer has this size, and the caller vouches for the argument.
        let length = unsafe {
            match argument {
                Argument::Int(value) => snprintf(start, size, format, value),
                Argument::Long(value) => snprintf(start, size, format, value),
                Argument::Address(value) => snprintf(start, size, format, value),
                Argument::Double(value) => snprintf(start, size, format, value),
            }
        };
        usize::try_from(length).unwrap_or(0)
    };
    let start = text.len();
    text.resize(start + write(&mut [0]) + 1, 0);
    write(&mut text[start..]);
    text.pop();
}
