//! Where C puts things in memory: sizes, alignments and the offsets of members.

use super::{Bits, Field, Length, RecordId, Type, Types};
use crate::source::Span;

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

/// A member of a record as it is declared, before it has a place.
#[derive(Debug)]
pub struct Member {
    /// Empty for an anonymous record, and for a bit-field that only pads.
    pub name: String,
    pub doc: Option<String>,
    pub ty: Type,
    pub bit_width: Option<u8>,
    pub span: Span,
}

impl Types {
    /// `None` for a type that has no size, or none before run time. Sizes saturate.
    pub fn layout(&self, ty: &Type) -> Option<Layout> {
        match ty {
            Type::Scalar(scalar) => Some(Layout { size: scalar.size(), align: scalar.size() }),
            Type::Vector(lane, count) => {
                Some(Layout { size: lane.size() * u64::from(*count), align: lane.size() })
            }
            Type::Record(id) => self.record(*id).layout,
            Type::Array(element, Length::Fixed(length)) => {
                let Layout { size, align } = self.layout(element)?;
                Some(Layout { size: size.saturating_mul(*length), align })
            }
            Type::Pointer(_) => Some(Layout { size: 8, align: 8 }),
            Type::Invalid | Type::Void | Type::Array(..) | Type::Function(_) | Type::Stream(_) => {
                None
            }
        }
    }

    pub fn size_of(&self, ty: &Type) -> Option<u64> {
        self.layout(ty).map(|layout| layout.size)
    }

    /// How many records and arrays lie inside one another in `ty`.
    pub fn nesting(&self, ty: &Type) -> usize {
        match ty {
            Type::Record(id) => self.record(*id).depth,
            Type::Array(element, _) => 1 + self.nesting(element),
            _ => 0,
        }
    }

    /// Gives a record its members, placed by the System V rules.
    pub fn complete(&mut self, id: RecordId, members: Vec<Member>) {
        let is_union = self.record(id).is_union;
        let mut fields = Vec::with_capacity(members.len());
        let (mut end_bit, mut align) = (0u128, 1);
        for Member { name, doc, ty, bit_width, .. } in members {
            let layout = self.layout(&ty).unwrap_or(Layout { size: 0, align: 1 });
            let unit = 8 * u128::from(layout.align);
            let next = if is_union { 0 } else { end_bit };
            let width = bit_width.map_or(8 * u128::from(layout.size), u128::from);
            let shares_unit = bit_width.is_some() && width > 0 && next % unit + width <= unit;
            let start = if shares_unit { next } else { next.next_multiple_of(unit) };
            end_bit = end_bit.max(start + width);
            if bit_width.is_some() && name.is_empty() {
                continue;
            }
            align = align.max(layout.align);
            let bits = bit_width.map(|width| Bits { shift: (start % 8) as u8, width });
            fields.push(Field { name, doc, ty, offset: bytes(start), bits });
        }
        let size = bytes(end_bit.next_multiple_of(8 * u128::from(align)));
        let depth = 1 + fields.iter().map(|field| self.nesting(&field.ty)).max().unwrap_or(0);
        let record = self.record_mut(id);
        (record.fields, record.depth) = (fields, depth);
        record.layout = Some(Layout { size, align });
    }
}

fn bytes(bits: u128) -> u64 {
    u64::try_from(bits / 8).unwrap_or(u64::MAX)
}
