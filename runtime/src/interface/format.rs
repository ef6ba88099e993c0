//! Text that host code prints: the rows of `streamPrint`, and `printf` over a `va_list`.

use std::ffi::{CStr, c_char, c_int};

use brook_kernel::printf::{Class, Conversion, Family, Piece, pieces};
use bytemuck::pod_read_unaligned as read;

use crate::Result;
use crate::platform::host_buffer;
use crate::platform::printf::{Argument, append};
use crate::raw_stream::RawStream;
use brook_kernel::ir::{Format, Layout, Leaf};

/// Gives `write` each line of `streamPrint`.
pub fn rows(stream: &RawStream, in_braces: bool, mut write: impl FnMut(&str)) -> Result<()> {
    let (shape, layout) = (stream.shape(), stream.layout());
    let mut bytes = host_buffer(shape.len() * layout.size as usize)?;
    stream.download(&mut bytes)?;
    let row_bytes = shape.extents()[shape.rank() - 1] * layout.size as usize;
    bytes.chunks(row_bytes.max(1)).for_each(|elements| write(&row(elements, &layout, in_braces)));
    Ok(())
}

fn row(elements: &[u8], layout: &Layout, in_braces: bool) -> String {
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
        Format::I64 => read::<i64>(bytes) as f64,
        Format::U64 => read::<u64>(bytes) as f64,
        Format::F16 => read::<crate::f16>(bytes).into(),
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
pub unsafe fn formatted(format: *const c_char, list: *const i64) -> Vec<u8> {
    // SAFETY: the caller passes a C string.
    let format = unsafe { CStr::from_ptr(format) }.to_bytes();
    let mut text = Vec::new();
    for piece in pieces(format, Family::Print) {
        match piece {
            Piece::Text(plain) => text.extend(plain),
            // SAFETY: the caller passes the arguments of each conversion.
            Piece::Conversion(conversion) => unsafe { convert(&conversion, list, &mut text) },
        }
    }
    text
}

/// # Safety
/// `list` must have the arguments that `conversion` takes.
unsafe fn convert(conversion: &Conversion, list: *const i64, text: &mut Vec<u8>) {
    let Some(class) = conversion.class() else { return text.extend(conversion.text) };
    // SAFETY: the index is one that the conversion takes.
    let slot = |index: usize| unsafe { *list.add(index) };
    let bits = conversion.argument.map_or(0, slot);
    let (length, argument) = match class {
        Class::Count => {
            // SAFETY: `%n` takes a pointer to an integer of this size.
            return unsafe { store(bits as *mut u8, conversion.integer_size(), text.len()) };
        }
        // A `long double` is a `double`.
        Class::Floating => (&b""[..], Argument::Double(f64::from_bits(bits as u64))),
        Class::String | Class::Pointer => (conversion.length, Argument::Address(bits as usize)),
        _ if conversion.integer_size() == 8 => (conversion.length, Argument::Long(bits)),
        _ => (conversion.length, Argument::Int(bits as c_int)),
    };
    // SAFETY: the argument has the type that the letter and the length ask for.
    unsafe { append(text, &conversion.spelled(length, |index| slot(index) as c_int), argument) }
}

/// # Safety
/// `place` must point to an integer of `size` bytes, on a little-endian machine.
unsafe fn store(place: *mut u8, size: usize, count: usize) {
    // SAFETY: no integer has more than these 8 bytes.
    unsafe { place.copy_from((count as u64).to_le_bytes().as_ptr(), size) }
}
