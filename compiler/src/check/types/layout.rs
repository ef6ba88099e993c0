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
    pub placement: Placement,
    pub span: Span,
}

/// What attributes ask of a record, a member or a variable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    pub is_packed: bool,
    /// The least alignment.
    pub align: Option<u64>,
    /// The alignment of its typedef, which packing overrides.
    pub typedef_align: Option<u64>,
}

/// What a record asks of all its members.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    pub placement: Placement,
    /// The greatest alignment, from `#pragma pack`.
    pub limit: Option<u64>,
}

impl Packing {
    /// The alignment of `member`, whose type has the alignment `natural`.
    fn align(self, member: &Member, natural: u64) -> u64 {
        let natural = member.placement.typedef_align.unwrap_or(natural);
        // For a bit-field, the pragma overrides the attribute.
        let is_packed = self.packs(member) && (member.bit_width.is_none() || self.limit.is_none());
        self.limited(member.placement.align.unwrap_or(1).max(if is_packed { 1 } else { natural }))
    }

    fn packs(self, member: &Member) -> bool {
        self.placement.is_packed || member.placement.is_packed
    }

    fn limited(self, align: u64) -> u64 {
        align.min(self.limit.unwrap_or(align))
    }

    /// The bit at which `member` starts, if `next` is the first that is free.
    fn start(self, member: &Member, natural: u64, next: u128) -> u128 {
        let aligned = |bit: u128, bytes: u64| bit.next_multiple_of(8 * u128::from(bytes));
        let Some(width) = member.bit_width else {
            return aligned(next, self.align(member, natural));
        };
        let next = member.placement.align.map_or(next, |align| aligned(next, self.limited(align)));
        let may_straddle = self.packs(member) || self.limit.is_some();
        let unit = 8 * u128::from(natural);
        let fits = may_straddle || next % unit + u128::from(width) <= unit;
        if fits && width > 0 { next } else { aligned(next, natural) }
    }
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

    /// The alignment that `ty` would have without attributes and pragmas.
    pub fn natural_align(&self, ty: &Type) -> u64 {
        match ty.innermost_element() {
            Type::Record(id) => self.record(*id).natural_align,
            element => self.layout(element).map_or(1, |layout| layout.align),
        }
    }

    /// Whether a member is less aligned than its type.
    pub fn is_packed(&self, field: &Field) -> bool {
        self.layout(&field.ty).is_some_and(|layout| field.align < layout.align)
    }

    /// Whether packing has moved a member of this record, or of the next in an array, off its
    /// natural alignment.
    pub fn has_misaligned_member(&self, id: RecordId) -> bool {
        let record = self.record(id);
        record.layout.is_some_and(|layout| layout.size % record.natural_align != 0)
            || record.fields.iter().any(|field| field.offset % self.natural_align(&field.ty) != 0)
    }

    /// How many records and arrays lie inside one another in `ty`.
    pub fn nesting(&self, ty: &Type) -> usize {
        match ty {
            Type::Record(id) => self.record(*id).depth,
            Type::Array(element, _) => 1 + self.nesting(element),
            _ => 0,
        }
    }

    /// Gives a record its members, placed by the System V rules as gcc applies them.
    pub fn complete(&mut self, id: RecordId, members: Vec<Member>, packing: Packing) {
        let is_union = self.record(id).is_union;
        let mut fields = Vec::with_capacity(members.len());
        let (mut end_bit, mut align) = (0u128, packing.placement.align.unwrap_or(1));
        for member in members {
            let layout = self.layout(&member.ty).unwrap_or(Layout { size: 0, align: 1 });
            let start = packing.start(&member, layout.align, if is_union { 0 } else { end_bit });
            let own_align = packing.align(&member, layout.align);
            let Member { name, doc, ty, bit_width, .. } = member;
            end_bit =
                end_bit.max(start + bit_width.map_or(8 * u128::from(layout.size), u128::from));
            if bit_width.is_some() && name.is_empty() {
                continue;
            }
            align = align.max(own_align);
            let bits = bit_width.map(|width| Bits { shift: (start % 8) as u8, width });
            fields.push(Field { name, doc, ty, offset: bytes(start), align: own_align, bits });
        }
        let size = bytes(end_bit.next_multiple_of(8 * u128::from(align)));
        let depth = 1 + fields.iter().map(|field| self.nesting(&field.ty)).max().unwrap_or(0);
        let natural_align =
            fields.iter().map(|field| self.natural_align(&field.ty)).fold(1, u64::max);
        let is_packed = fields.iter().any(|field| self.is_packed(field));
        let record = self.record_mut(id);
        (record.fields, record.depth) = (fields, depth);
        (record.natural_align, record.is_packed) = (natural_align, is_packed);
        record.layout = Some(Layout { size, align });
    }
}

fn bytes(bits: u128) -> u64 {
    u64::try_from(bits / 8).unwrap_or(u64::MAX)
}
