//! Turns the numbers that people type into elements, and elements into text.

use brook::f16;
use brook::raw::bytemuck::pod_read_unaligned as read;
use brook::raw::{Format, Layout};

/// The bytes of so many elements. The words are their scalars in order, round and round, and none mean zeros.
pub fn encode(layout: &Layout, count: usize, words: &[&str]) -> Result<Vec<u8>, String> {
    let mut bytes = vec![0; count * layout.size as usize];
    let places = (0..count).flat_map(|nth| {
        layout
            .leaves
            .iter()
            .map(move |leaf| (nth * layout.size as usize + leaf.offset as usize, leaf.format))
    });
    for ((at, format), word) in places.zip(words.iter().cycle()) {
        let (bits, size) = (
            bits(format, word).ok_or_else(|| format!("`{word}` is not a value of its type"))?,
            format.size() as usize,
        );
        bytes[at..at + size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }
    Ok(bytes)
}

fn bits(format: Format, word: &str) -> Option<u64> {
    let fraction = |most: f32| {
        word.parse()
            .ok()
            .filter(|it| (0.0..=1.0).contains(it))
            .map(|it: f32| (it * most + 0.5) as u64)
    };
    Some(match format {
        Format::F32 => word.parse::<f32>().ok()?.to_bits().into(),
        Format::F64 => word.parse::<f64>().ok()?.to_bits(),
        Format::F16 => f16::from_f32(word.parse().ok()?).to_bits().into(),
        Format::I8 => word.parse::<i8>().ok()? as u64,
        Format::I16 => word.parse::<i16>().ok()? as u64,
        Format::I32 => word.parse::<i32>().ok()? as u64,
        Format::I64 => word.parse::<i64>().ok()? as u64,
        Format::U8 => word.parse::<u8>().ok().or(word.parse::<bool>().ok().map(u8::from))?.into(),
        Format::U16 => word.parse::<u16>().ok()?.into(),
        Format::U32 => word.parse::<u32>().ok()?.into(),
        Format::U64 => word.parse().ok()?,
        Format::Unorm8 => fraction(u8::MAX.into())?,
        Format::Unorm16 => fraction(u16::MAX.into())?,
    })
}

/// The scalars of one element, with commas between them.
pub fn show(layout: &Layout, element: &[u8]) -> String {
    let scalars = layout.leaves.iter().map(|leaf| {
        let bytes = &element[leaf.offset as usize..][..leaf.format.size() as usize];
        match leaf.format {
            Format::F32 => float(read::<f32>(bytes)),
            Format::F64 => float(read::<f64>(bytes)),
            Format::F16 => float(read::<f16>(bytes).to_f32()),
            Format::I8 => read::<i8>(bytes).to_string(),
            Format::I16 => read::<i16>(bytes).to_string(),
            Format::I32 => read::<i32>(bytes).to_string(),
            Format::I64 => read::<i64>(bytes).to_string(),
            Format::U8 => read::<u8>(bytes).to_string(),
            Format::U16 => read::<u16>(bytes).to_string(),
            Format::U32 => read::<u32>(bytes).to_string(),
            Format::U64 => read::<u64>(bytes).to_string(),
            Format::Unorm8 => float(f32::from(read::<u8>(bytes)) / f32::from(u8::MAX)),
            Format::Unorm16 => float(f32::from(read::<u16>(bytes)) / f32::from(u16::MAX)),
        }
    });
    scalars.collect::<Vec<_>>().join(", ")
}

/// Unlike `Display`, `Debug` gives a very large or small number an exponent.
fn float(value: impl std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
