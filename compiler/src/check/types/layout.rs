//! Where C puts things in memory: sizes, alignments and the offsets of members.

use super::{Bits, Field, Length, RecordId, Type, Types};
use crate::source::Span;
use crate::target::BitFields;
use std::ops::Range;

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

    /// The bits of `member` under the System V rules, if `next` is the first that is free.
    fn place(self, member: &Member, layout: Layout, next: u128) -> Range<u128> {
        let Some(width) = member.bit_width else { return self.place_whole(member, layout, next) };
        let next = member.placement.align.map_or(next, |align| aligned(next, self.limited(align)));
        let may_straddle = self.packs(member) || self.limit.is_some();
        let fits =
            may_straddle || next % bits(layout.align) + u128::from(width) <= bits(layout.size);
        let start = if fits && width > 0 { next } else { aligned(next, layout.align) };
        start..start + u128::from(width)
    }

    fn place_whole(self, member: &Member, layout: Layout, next: u128) -> Range<u128> {
        let start = aligned(next, self.align(member, layout.align));
        start..start + bits(layout.size)
    }

    /// The same under Microsoft's rules, up to the end of the member's unit. `open` is the size and
    /// the first free bit of a unit that the member before has begun.
    fn place_in_units(
        self,
        member: &Member,
        layout: Layout,
        next: u128,
        open: &mut Option<(u64, u128)>,
    ) -> Option<Range<u128>> {
        let (earlier, fresh) = (open.take(), self.place_whole(member, layout, next));
        let width = match member.bit_width {
            None => return Some(fresh),
            Some(0) => return earlier.map(|_| fresh.start..fresh.start),
            Some(width) => u128::from(width),
        };
        let shared = earlier.filter(|&(size, free)| size == layout.size && free + width <= next);
        let place = shared.map_or(fresh, |(_, free)| free..next);
        *open = Some((layout.size, place.start + width));
        Some(place)
    }
}

impl Types {
    /// `None` for a type that has no size, or none before run time. Sizes saturate.
    pub fn layout(&self, ty: &Type) -> Option<Layout> {
        match ty {
            Type::Scalar(_) | Type::Vector(..) => ty.lanes().map(|(lane, count)| Layout {
                size: lane.size() * u64::from(count),
                align: lane.size().min(self.target.wide_align),
            }),
            Type::Record(id) => self.record(*id).layout,
            Type::Array(element, Length::Fixed(length)) => {
                let Layout { size, align } = self.layout(element)?;
                Some(Layout { size: size.saturating_mul(*length), align })
            }
            Type::Pointer(_) => {
                Some(Layout { size: self.target.pointer_bytes, align: self.target.pointer_bytes })
            }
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

    /// Gives a record its members, placed by the target's rules as gcc applies them.
    pub fn complete(&mut self, id: RecordId, members: Vec<Member>, packing: Packing) {
        let is_union = self.record(id).is_union;
        let mut fields = Vec::with_capacity(members.len());
        let (mut end_bit, mut align) = (0u128, packing.placement.align.unwrap_or(1));
        let (rules, mut open_unit) = (self.target.bit_fields, None);
        for member in members {
            let layout = self.layout(&member.ty).unwrap_or(Layout { size: 0, align: 1 });
            let next = if is_union { 0 } else { end_bit };
            let place = match rules {
                BitFields::Microsoft => {
                    packing.place_in_units(&member, layout, next, &mut open_unit)
                }
                _ => Some(packing.place(&member, layout, next)),
            };
            let Some(Range { start, end }) = place else { continue };
            let own_align = match (rules, member.bit_width) {
                (BitFields::Arm, Some(0)) => layout.align,
                _ => packing.align(&member, layout.align),
            };
            let Member { name, doc, ty, bit_width, .. } = member;
            end_bit = end_bit.max(end);
            let only_pads = bit_width.is_some() && name.is_empty();
            if !only_pads || rules != BitFields::SystemV {
                align = align.max(own_align);
            }
            if only_pads {
                continue;
            }
            let bits = bit_width.map(|width| Bits { shift: (start % 8) as u8, width });
            fields.push(Field { name, doc, ty, offset: bytes(start), align: own_align, bits });
        }
        let size = bytes(aligned(end_bit, align));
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

fn bits(bytes: u64) -> u128 {
    8 * u128::from(bytes)
}

fn aligned(bit: u128, bytes: u64) -> u128 {
    bit.next_multiple_of(bits(bytes))
}
