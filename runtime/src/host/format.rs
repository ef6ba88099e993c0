//! Text for standard output: the rows of `streamPrint`, and `printf` over a `va_list`.

use std::ffi::{CStr, c_char, c_int};

use bytemuck::pod_read_unaligned as read;

use crate::raw::{Format, Layout, Leaf};

#[cfg_attr(all(windows, target_env = "msvc"), link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

/// Writes to C's `stdout`, in step with `printf`.
pub fn print(text: &[u8]) {
    // SAFETY: the text has this length, and `stdout` is a stream.
    unsafe {
        libc::fwrite(text.as_ptr().cast(), 1, text.len(), super::library::stdout_address().cast())
    };
}

/// One line of `streamPrint`.
pub fn row(elements: &[u8], layout: &Layout, in_braces: bool) -> String {
    let element = |bytes: &[u8]| {
        let numbers: Vec<_> =
            layout.leaves.iter().map(|leaf| number(leaf_value(bytes, leaf))).collect();
        if in_braces { format!("{{{}}}", numbers.join(", ")) } else { numbers.join(" ") + " " }
    };
    elements.chunks(layout.size as usize).map(element).collect::<String>() + "\n"
}

fn leaf_value(element: &[u8], leaf: &Leaf) -> f64 {
    let bytes = &element[leaf.offset as usize..][..leaf.format.size() as usize];
    match leaf.format {
        Format::F32 => read::<f32>(bytes).into(),
        Format::F64 => read(bytes),
        Format::I32 => read::<i32>(bytes).into(),
        Format::U32 => read::<u32>(bytes).into(),
        Format::I8 => read::<i8>(bytes).into(),
        Format::I16 => read::<i16>(bytes).into(),
        Format::U8 | Format::Unorm8 => read::<u8>(bytes).into(),
        Format::U16 | Format::Unorm16 => read::<u16>(bytes).into(),
    }
}

fn number(value: f64) -> String {
    match value {
        _ if value.is_infinite() => "inf".to_owned(),
        _ if value.abs() < 1e-6 => "0.00".to_owned(),
        _ => format!("{value:.2}"),
    }
}

/// What `printf` would write for the arguments in `list`, which has 8 bytes for each.
///
/// # Safety
/// `format` must be a C string, and `list` must have the arguments that it asks for.
pub unsafe fn formatted(format: *const i8, mut list: *const i64) -> Vec<u8> {
    // SAFETY: the caller passes a C string.
    let mut rest = unsafe { CStr::from_ptr(format.cast()) }.to_bytes();
    let mut next = || {
        list = list.wrapping_add(1);
        // SAFETY: the caller passes an argument for each conversion and each `*`.
        unsafe { *list.sub(1) }
    };
    let mut text = Vec::new();
    while let Some(start) = rest.iter().position(|&byte| byte == b'%')
        && let Some(length) =
            rest[start + 1..].iter().position(|byte| b"diouxXaAeEfFgGcspn%".contains(byte))
    {
        text.extend(&rest[..start]);
        let (conversion, after) = rest[start..].split_at(length + 2);
        rest = after;
        let conversion = with_widths(conversion, &mut next);
        match conversion.last() {
            Some(b'%') => text.push(b'%'),
            // SAFETY: the caller passes a pointer to an `int` for `%n`.
            Some(b'n') => unsafe { *(next() as *mut c_int) = text.len() as c_int },
            // SAFETY: the caller passes an argument of the conversion's kind.
            _ => text.extend(unsafe { convert(conversion, next()) }),
        }
    }
    text.extend(rest);
    text
}

/// `conversion` with a number for each `*`, and no `L`, since a `long double` is a `double`.
fn with_widths(conversion: &[u8], next: &mut impl FnMut() -> i64) -> Vec<u8> {
    let mut spelled = Vec::new();
    for &byte in conversion.iter().filter(|&&byte| byte != b'L') {
        match (byte == b'*').then(|| next() as c_int) {
            None => spelled.push(byte),
            // A negative precision is as if there were none.
            Some(..0) if spelled.ends_with(b".") => drop(spelled.pop()),
            Some(width) => spelled.extend(width.to_string().bytes()),
        }
    }
    spelled
}

/// # Safety
/// `argument` must be of the kind that `conversion` takes.
unsafe fn convert(mut conversion: Vec<u8>, argument: i64) -> Vec<u8> {
    let is_floating = conversion.last().is_some_and(|letter| b"aAeEfFgG".contains(letter));
    let is_wide = conversion.iter().any(|letter| b"lzjtsp".contains(letter));
    conversion.push(0);
    let write = |buffer: &mut [u8]| {
        let (start, size, format) =
            (buffer.as_mut_ptr().cast(), buffer.len(), conversion.as_ptr().cast());
        // SAFETY: the buffer has this size, and the format takes one argument of this type.
        let length = unsafe {
            match (is_floating, is_wide) {
                (true, _) => snprintf(start, size, format, f64::from_bits(argument as u64)),
                (false, true) => snprintf(start, size, format, argument),
                (false, false) => snprintf(start, size, format, argument as c_int),
            }
        };
        length.max(0) as usize
    };
    let mut text = vec![0; write(&mut []) + 1];
    let length = write(&mut text);
    text.truncate(length);
    text
}
