//! Has the C library carry out one conversion of a `printf` format.

use std::ffi::c_int;

#[cfg(not(target_family = "wasm"))]
#[cfg_attr(all(windows, target_env = "msvc"), link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    // The library that MinGW links is older than C99.
    #[cfg_attr(all(windows, target_env = "gnu"), link_name = "__mingw_snprintf")]
    fn snprintf(buffer: *mut u8, size: usize, format: *const u8, ...) -> c_int;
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
#[cfg(not(target_family = "wasm"))]
pub(crate) unsafe fn append(text: &mut Vec<u8>, conversion: &[u8], argument: Argument) {
    let format = [conversion, b"\0"].concat();
    let write = |buffer: &mut [u8]| {
        let (start, size, format) = (buffer.as_mut_ptr(), buffer.len(), format.as_ptr());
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

/// The same where there is no C library.
#[cfg(target_family = "wasm")]
pub(crate) unsafe fn append(text: &mut Vec<u8>, conversion: &[u8], argument: Argument) {
    use fish_printf::ToArg;
    let is_signed = matches!(conversion.last(), Some(b'd' | b'i'));
    let argument = match argument {
        Argument::Int(value) if is_signed => value.to_arg(),
        Argument::Int(value) => value.cast_unsigned().to_arg(),
        Argument::Long(value) if is_signed => value.to_arg(),
        Argument::Long(value) => value.cast_unsigned().to_arg(),
        Argument::Address(value) => value.to_arg(),
        Argument::Double(value) => value.to_arg(),
    };
    let (format, mut printed) = (String::from_utf8_lossy(conversion), String::new());
    let outcome = fish_printf::printf_c_locale(&mut printed, &*format, &mut [argument]);
    text.extend(if outcome.is_ok() { printed.as_bytes() } else { conversion });
}
