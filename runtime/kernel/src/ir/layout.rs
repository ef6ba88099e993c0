//! How an element lies in memory: the host's C layout, which devices use too.
//!
//! A program that `brcc-rs run` compiles has a copy of this file, so it uses only the standard library.

/// How one scalar is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(standalone), derive(serde::Serialize, serde::Deserialize))]
#[repr(u32)]
pub enum Format {
    /// `float`.
    F32,
    /// `double`.
    F64,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `char`. The small integers load as `I32`, and store their low bits.
    I8,
    /// `uchar`.
    U8,
    /// `short`.
    I16,
    /// `ushort`.
    U16,
    /// `fixed`: loads as `n / 255`, stores `floor(saturate(v) * 255 + 0.5)`, and 0 for NaN.
    Unorm8,
    /// `shortfixed`: as `Unorm8`, with 65,535.
    Unorm16,
    /// `long`.
    I64,
    /// `ulong`.
    U64,
    /// `half`: loads as `F32`, and stores the nearest value, or of two the even one.
    F16,
}

impl Format {
    /// The size in bytes, which is also the alignment.
    pub const fn size(self) -> u32 {
        match self {
            Format::I8 | Format::U8 | Format::Unorm8 => 1,
            Format::I16 | Format::U16 | Format::Unorm16 | Format::F16 => 2,
            Format::F32 | Format::I32 | Format::U32 => 4,
            Format::F64 | Format::I64 | Format::U64 => 8,
        }
    }
}

/// One scalar of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(standalone), derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Leaf {
    /// Bytes from the start of the element: a multiple of the format's size.
    pub offset: u32,
    /// How it is stored.
    pub format: Format,
}

/// An element type, as far as memory can tell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(standalone), derive(serde::Serialize, serde::Deserialize))]
pub struct Layout {
    /// Bytes from one element to the next, padding included.
    pub size: u32,
    /// Its scalars, in order of offset.
    pub leaves: Vec<Leaf>,
}

impl Layout {
    /// A scalar, or a vector of packed lanes.
    pub fn vector(format: Format, lanes: u32) -> Layout {
        let leaves = (0..lanes).map(|lane| Leaf { offset: lane * format.size(), format });
        Layout { size: lanes * format.size(), leaves: leaves.collect() }
    }

    /// A struct, from the offset, format and count of each stretch of packed leaves.
    pub fn of_runs(size: u32, runs: &[(u32, Format, u32)]) -> Layout {
        let leaves = runs.iter().flat_map(|&(start, format, count)| {
            (0..count).map(move |at| Leaf { offset: start + at * format.size(), format })
        });
        Layout { size, leaves: leaves.collect() }
    }
}
