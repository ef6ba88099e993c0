//! Loads and stores of elements, in buffers of words and in textures of bits.

use super::generator::{Generator, Point, Position};
use super::spec::{Addressing, Mapping, Source, planes};
use super::uniform::Uniform;
use crate::ir::device::{Access, Builtin, Read, View, Write};
use crate::ir::{Build, Format, Layout, Leaf, Stmt, Ty, Value};
use std::collections::BTreeMap;

/// Where an element is.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Element `member` of the `run` that start at element `index * run` of a buffer.
    Buffer {
        buffer: u16,
        index: Value,
        run: u32,
        member: u32,
    },
    Texture {
        texture: u16,
        texel: [Value; 2],
    },
}

/// The words that a store changes, by number: their new bits, and which of them count.
type Words = BTreeMap<u32, (Value, u32)>;

impl Generator<'_> {
    /// Where an input or output has the element of a point.
    pub fn place_of(&mut self, operand: u16, point: &Point) -> Place {
        let spec = self.operand(operand);
        let (position, index, quad) = match point.quad.filter(|_| spec.is_aligned) {
            Some((position, index, member)) => (position, index, Some(member)),
            None => (point.position, point.index, None),
        };
        let place = if spec.is_flat {
            self.place_at_index(operand, index)
        } else {
            let position = self.resized(operand, position);
            self.place_at(operand, position, self.spec.rank)
        };
        quad.map_or(place, |member| self.in_quad(place, member))
    }

    /// One of the aligned four elements that start at a place.
    pub fn in_quad(&mut self, first: Place, member: u32) -> Place {
        match first {
            Place::Buffer { buffer, index, .. } => {
                Place::Buffer { buffer, index: self.builder.shr(index, 2u32), run: 4, member }
            }
            Place::Texture { .. } => unreachable!("textures have no quads"),
        }
    }

    /// Where an operand has the element at a position of its own, of which `axes` axes count.
    pub fn place_at(&mut self, operand: u16, position: Position, axes: u8) -> Place {
        let spec = self.operand(operand);
        if let Source::Texture(texture, Addressing::Rows) = spec.source {
            let mut texel = [position[0], position[1]];
            for axis in 2..axes {
                let rows = self.uniform(Uniform::RowStride(operand, axis));
                texel[1] = self.mul_add(position[usize::from(axis)], rows, texel[1]);
            }
            for axis in (0..2).filter(|_| spec.has_offset) {
                let corner = self.uniform(Uniform::Corner(operand, axis));
                texel[usize::from(axis)] = self.builder.add(texel[usize::from(axis)], corner);
            }
            return Place::Texture { texture, texel };
        }
        let index = (1..axes).fold(position[0], |index, axis| {
            let stride = self.uniform(Uniform::Stride(operand, axis));
            self.mul_add(position[usize::from(axis)], stride, index)
        });
        self.place_at_index(operand, index)
    }

    /// Where an operand has the element so many places after its first.
    pub fn place_at_index(&mut self, operand: u16, mut index: Value) -> Place {
        let spec = self.operand(operand);
        if spec.has_offset {
            let offset = self.uniform(Uniform::Offset(operand));
            index = self.builder.add(index, offset);
        }
        let (texture, addressing) = match spec.source {
            Source::Buffer(buffer) => return Place::Buffer { buffer, index, run: 1, member: 0 },
            Source::Texture(texture, addressing) => (texture, addressing),
            Source::Ramp(_) => unreachable!("an iterator is computed, not loaded"),
        };
        let (row, column) = match addressing {
            Addressing::Pixel => (self.builtin(Builtin::Pixel(1)), self.builtin(Builtin::Pixel(0))),
            Addressing::Shifted => {
                let (width, shift) = (
                    self.uniform(Uniform::TextureWidth(operand)),
                    self.uniform(Uniform::TextureShift(operand)),
                );
                let mask = self.builder.sub(width, 1u32);
                (self.builder.shr(index, shift), self.builder.and(index, mask))
            }
            Addressing::Rows | Addressing::Divided => {
                let width = self.uniform(Uniform::TextureWidth(operand));
                self.div_rem(index, width)
            }
        };
        Place::Texture { texture, texel: [column, row] }
    }

    pub fn load_element(&mut self, place: Place, layout: &Layout) -> Vec<Value> {
        layout.leaves.iter().map(|&leaf| self.load(place, layout, leaf)).collect()
    }

    pub fn load(&mut self, place: Place, layout: &Layout, leaf: Leaf) -> Value {
        let (buffer, index, run, member) = match place {
            Place::Buffer { buffer, index, run, member } => (buffer, index, run, member),
            Place::Texture { texture, texel } => {
                return self.unpack(leaf.format, leaf.offset, |generator, word| {
                    let plane = generator.builder.constant(word / 4);
                    let words = generator
                        .read(Ty::U32, Read::Texel(texture.into(), [texel[0], texel[1], plane]));
                    generator.read(Ty::U32, Read::Lane(words, (word % 4) as u8))
                });
            }
        };
        let (unit, offset) = (run * layout.size, member * layout.size + leaf.offset);
        let load_from = |generator: &mut Self, view: View, index: Value| {
            if !unit.is_multiple_of(4) {
                let (word, shift) = generator.byte_address(index, unit, offset);
                let word = generator.read(Ty::U32, Read::Load(view, word));
                let bits = generator.builder.shr(word, shift);
                return generator.builder.decode(leaf.format, bits);
            }
            generator.unpack(leaf.format, offset, |generator, word| {
                let item = generator.item_index(view, index, unit, word);
                let item = generator.read(view.ty, Read::Load(view, item));
                if view.width == 1 {
                    item
                } else {
                    generator.read(view.ty, Read::Lane(item, (word % u32::from(view.width)) as u8))
                }
            })
        };
        let view = self.view(buffer, layout, unit);
        if self.spec.buffers[usize::from(buffer)].pieces == 1 {
            return load_from(self, view, index);
        }
        let result = self.builder.var("loaded", leaf.format.ty());
        self.in_piece(view, index, run, |generator, view, index| {
            let value = load_from(generator, view, index);
            generator.builder.set(result, value);
        });
        self.builder.get(result)
    }

    /// Stores whole elements that follow each other from `place` on: one, or all of a run.
    pub fn store_elements(
        &mut self,
        operand: u16,
        place: Place,
        layout: &Layout,
        elements: &[&[Value]],
    ) {
        let parts = (0..).zip(elements).flat_map(|(nth, values)| {
            let moved =
                move |leaf: &Leaf| Leaf { offset: nth * layout.size + leaf.offset, ..*leaf };
            layout.leaves.iter().map(moved).zip(values.iter().copied())
        });
        let parts: Vec<_> = parts.collect();
        match place {
            Place::Texture { .. } => self.colour(operand, layout, &parts),
            Place::Buffer { .. } => self.store(place, layout, &parts, true),
        }
    }

    /// Stores leaves in a buffer. If they are `whole` elements, padding may be overwritten too.
    pub fn store(&mut self, place: Place, layout: &Layout, parts: &[(Leaf, Value)], whole: bool) {
        let Place::Buffer { buffer, index, run, .. } = place else {
            unreachable!("only fragments write textures")
        };
        let unit = run * layout.size;
        let store_to = |generator: &mut Self, view: View, index: Value| {
            if !unit.is_multiple_of(4) {
                for &(leaf, value) in parts {
                    let (word, shift) = generator.byte_address(index, unit, leaf.offset);
                    let bits = generator.builder.encode(leaf.format, value);
                    let merge = [
                        word,
                        generator.builder.shl(low_bits(leaf.format), shift),
                        generator.builder.shl(bits, shift),
                    ];
                    generator.builder.push(Stmt::Device(Write::Merge(view, merge)));
                }
                return;
            }
            let words = generator.pack(parts, view.ty);
            let width = u32::from(view.width);
            let mut items: Vec<_> = words.keys().map(|word| word - word % width).collect();
            items.dedup();
            for first in items {
                let item = generator.item_index(view, index, unit, first);
                let write = match words.get(&first) {
                    Some(&(bits, mask)) if !whole && mask != u32::MAX => {
                        Write::Merge(view, [item, generator.builder.constant(mask), bits])
                    }
                    _ => Write::Store(
                        view,
                        item,
                        generator.words_from(&words, first, width, view.ty),
                    ),
                };
                generator.builder.push(Stmt::Device(write));
            }
        };
        let view = self.view(buffer, layout, unit);
        if self.spec.buffers[usize::from(buffer)].pieces == 1 {
            store_to(self, view, index)
        } else {
            self.in_piece(view, index, run, store_to)
        }
    }

    /// Gives an element to those attachments that are planes of its operand.
    fn colour(&mut self, operand: u16, layout: &Layout, parts: &[(Leaf, Value)]) {
        let Mapping::Pixels { attachments, .. } = &self.spec.mapping else {
            unreachable!("only fragments have textures")
        };
        let words = self.pack(parts, Ty::U32);
        for plane in 0..planes(layout) {
            if let Some(attachment) =
                attachments.iter().position(|&known| known == (operand, plane as u16))
            {
                let words = self.words_from(&words, 4 * plane, 4, Ty::U32);
                self.builder.push(Stmt::Device(Write::Colour(attachment as u32, words)));
            }
        }
    }

    /// The widest view of a buffer that `unit` bytes at a time can go through.
    pub(super) fn view(&self, buffer: u16, layout: &Layout, unit: u32) -> View {
        let spec = self.spec.buffers[usize::from(buffer)];
        let is_plain = spec.is_mixed || spec.access == Access::Atomic;
        let ty = layout
            .common_format()
            .filter(|format| format.size() == 4 && !is_plain)
            .map_or(spec.atomic_ty, Format::ty);
        // Two views of one buffer would not see each other's writes.
        let is_narrow = is_plain || spec.is_scattered;
        let width = [4, 2]
            .into_iter()
            .find(|width| !is_narrow && unit.is_multiple_of(4 * u32::from(*width)));
        View { buffer: buffer.into(), piece: 0, ty, width: width.unwrap_or(1), access: spec.access }
    }

    fn item_index(&mut self, view: View, index: Value, unit: u32, word: u32) -> Value {
        let width = u32::from(view.width);
        let first = self.builder.mul(index, unit / 4 / width);
        self.builder.add(first, word / width)
    }

    /// The word that holds a byte, and the bit at which the byte starts. Pieces are under 4 GiB.
    fn byte_address(&mut self, index: Value, size: u32, offset: u32) -> (Value, Value) {
        let start = self.builder.mul(index, size);
        let byte = self.builder.add(start, offset);
        self.word_and_bit(byte)
    }

    pub(super) fn word_and_bit(&mut self, byte: Value) -> (Value, Value) {
        let within = self.builder.and(byte, 3u32);
        (self.builder.shr(byte, 2u32), self.builder.shl(within, 3u32))
    }

    /// Does something with the piece of a buffer that holds a run of elements.
    pub(super) fn in_piece(
        &mut self,
        view: View,
        index: Value,
        run: u32,
        mut action: impl FnMut(&mut Self, View, Value),
    ) {
        let spec = self.spec.buffers[view.buffer as usize];
        let shift = u32::from(spec.piece_shift) - run.ilog2();
        let (wanted, within) =
            (self.builder.shr(index, shift), self.builder.and(index, (1u32 << shift) - 1));
        for piece in 0..u32::from(spec.pieces) {
            let is_here = self.builder.eq(wanted, piece);
            self.when(is_here, |generator| action(generator, View { piece, ..view }, within));
        }
    }

    /// A leaf, from the words of its element.
    fn unpack(
        &mut self,
        format: Format,
        offset: u32,
        mut word: impl FnMut(&mut Self, u32) -> Value,
    ) -> Value {
        let first = word(self, offset / 4);
        match format.size() {
            8 => {
                let halves = [first, word(self, offset / 4 + 1)];
                self.read(format.ty(), Read::Join(halves))
            }
            4 => self.builder.bitcast(first, format.ty()),
            _ => {
                let bits = self.builder.shr(first, offset % 4 * 8);
                self.builder.decode(format, bits)
            }
        }
    }

    fn pack(&mut self, parts: &[(Leaf, Value)], ty: Ty) -> Words {
        let mut words = Words::new();
        for &(Leaf { offset, format }, value) in parts {
            match format.size() {
                8 => words.extend((0..2).map(|half| {
                    (
                        offset / 4 + u32::from(half),
                        (self.read(Ty::U32, Read::Split(value, half)), u32::MAX),
                    )
                })),
                4 => words.extend([(offset / 4, (self.builder.bitcast(value, ty), u32::MAX))]),
                _ => {
                    let (bits, shift) = (self.builder.encode(format, value), offset % 4 * 8);
                    let (mut bits, mut mask) =
                        (self.builder.shl(bits, shift), low_bits(format) << shift);
                    if let Some(&(others, taken)) = words.get(&(offset / 4)) {
                        (bits, mask) = (self.builder.or(others, bits), mask | taken);
                    }
                    words.insert(offset / 4, (bits, mask));
                }
            }
        }
        words
    }

    /// Consecutive words, with zeros for padding.
    fn words_from(&mut self, words: &Words, first: u32, count: u32, ty: Ty) -> Vec<Value> {
        let zero = self.builder.constant(crate::ir::Const::of(ty, 0.0));
        (first..first + count)
            .map(|word| words.get(&word).map_or(zero, |&(bits, _)| bits))
            .collect()
    }
}

pub(super) fn low_bits(format: Format) -> u32 {
    (1 << (8 * format.size())) - 1
}
