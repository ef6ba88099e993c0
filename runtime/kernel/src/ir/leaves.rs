//! What the IR asks of a layout.

use super::{Format, Layout, Part, Ty};

impl Format {
    /// The type that it loads as and stores from.
    pub const fn ty(self) -> Ty {
        match self {
            Format::F32 | Format::Unorm8 | Format::Unorm16 | Format::F16 => Ty::F32,
            Format::I64 => Ty::I64,
            Format::U64 => Ty::U64,
            Format::F64 => Ty::F64,
            Format::U32 => Ty::U32,
            Format::I32 | Format::I8 | Format::U8 | Format::I16 | Format::U16 => Ty::I32,
        }
    }
}

impl Layout {
    /// The bytes from one item of an array member to the next; 0 for a part without a subscript.
    pub fn step(&self, part: Part) -> u32 {
        let [first, second] = [0, 1].map(|index| self.leaves[part.leaf_at(index) as usize].offset);
        second.saturating_sub(first)
    }

    /// The format of every leaf, if they are all alike.
    pub fn common_format(&self) -> Option<Format> {
        let first = self.leaves.first()?.format;
        self.leaves.iter().all(|leaf| leaf.format == first).then_some(first)
    }
}
