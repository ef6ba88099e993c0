//! Loads and stores of the items of array members, whose place in an element is computed.

use super::generator::Generator;
use super::memory::{Place, low_bits};
use crate::ir::device::{Read, View, Words, Write};
use crate::ir::{Format, Layout, Op, Part, Stmt, Subscript, Ty, Value};

impl Generator<'_> {
    pub fn load_part(&mut self, place: Place, layout: &Layout, part: Part) -> Value {
        let leaf = layout.leaves[part.leaf as usize];
        let Some(subscript) = part.subscript else { return self.load(place, layout, leaf) };
        let (offset, result) =
            (self.offset_of(layout, part, subscript), self.builder.var("item", leaf.format.ty()));
        match place {
            Place::Texture { texture, texel } => {
                let item = self
                    .item_at(leaf.format, offset, |it, word| it.texture_word(texture, texel, word));
                self.builder.set(result, item);
            }
            Place::Buffer { .. } => self.at_byte(place, layout, offset, |generator, view, byte| {
                let load = |it: &mut Self, word| it.read(view.ty, Read::Load(view, word));
                let item = generator.item_at(leaf.format, byte, load);
                generator.builder.set(result, item);
            }),
        }
        self.builder.get(result)
    }

    /// Stores parts of one element of a scatter array.
    pub fn store_parts(&mut self, place: Place, layout: &Layout, parts: &[(Part, Value)]) {
        let mut fixed = Vec::new();
        for &(part, value) in parts {
            let leaf = layout.leaves[part.leaf as usize];
            let Some(subscript) = part.subscript else {
                fixed.push((leaf, value));
                continue;
            };
            let offset = self.offset_of(layout, part, subscript);
            self.at_byte(place, layout, offset, |it, view, byte| {
                it.store_item(view, leaf.format, byte, value)
            });
        }
        self.store(place, layout, &fixed, false);
    }

    /// Changes a 32-bit part of an element of a scatter array atomically.
    pub fn update_part(
        &mut self,
        place: Place,
        layout: &Layout,
        part: Part,
        update: impl Fn(Words, Value) -> Stmt,
    ) {
        let offset = match part.subscript {
            Some(subscript) => self.offset_of(layout, part, subscript),
            None => self.builder.constant(layout.leaves[part.leaf as usize].offset),
        };
        let (within, words) = (self.builder.shr(offset, 2u32), layout.size / 4);
        self.in_binding(place, layout, |generator, view, index| {
            let first = generator.builder.mul(index, words);
            let word = generator.builder.add(first, within);
            generator.builder.push(update(Words::Buffer(view), word));
        });
    }

    /// The `U32` number of bytes from the start of an element to an item.
    fn offset_of(&mut self, layout: &Layout, part: Part, subscript: Subscript) -> Value {
        let last = self.builder.constant(subscript.len as i32 - 1);
        let index = self.builder.op(Op::ClampIndex, &[subscript.index, last]);
        let index = self.builder.bitcast(index, Ty::U32);
        let distance = self.builder.mul(index, layout.step(part));
        self.builder.add(distance, layout.leaves[part.leaf as usize].offset)
    }

    /// Does something with a view of single words, and the number of a byte of an element in it.
    fn at_byte(
        &mut self,
        place: Place,
        layout: &Layout,
        offset: Value,
        mut action: impl FnMut(&mut Self, View, Value),
    ) {
        let Place::Buffer { run, member, .. } = place else {
            unreachable!("a texture has no bytes to number")
        };
        self.in_binding(place, layout, |generator, view, index| {
            let start = generator.builder.mul(index, run * layout.size);
            let element = generator.builder.add(start, member * layout.size);
            let byte = generator.builder.add(element, offset);
            action(generator, view, byte);
        });
    }

    /// Does something with the view of single words that holds a place, and the place's index in it.
    fn in_binding(
        &mut self,
        place: Place,
        layout: &Layout,
        mut action: impl FnMut(&mut Self, View, Value),
    ) {
        let Place::Buffer { buffer, index, run, .. } = place else {
            unreachable!("a texture has no words to number")
        };
        let view = View { width: 1, ..self.view(buffer, layout, run * layout.size) };
        match self.spec.buffers[usize::from(buffer)].pieces {
            1 => action(self, view, index),
            _ => self.in_piece(view, index, run, action),
        }
    }

    /// The scalar that starts at a byte, given a way to read the word with any number.
    fn item_at(
        &mut self,
        format: Format,
        byte: Value,
        mut load: impl FnMut(&mut Self, Value) -> Value,
    ) -> Value {
        let (word, shift) = self.word_and_bit(byte);
        let first = load(self, word);
        match format.size() {
            8 => {
                let next = self.builder.add(word, 1u32);
                let halves = [first, load(self, next)];
                self.read(format.ty(), Read::Join(halves))
            }
            4 => self.builder.bitcast(first, format.ty()),
            _ => {
                let bits = self.builder.shr(first, shift);
                self.builder.decode(format, bits)
            }
        }
    }

    fn store_item(&mut self, view: View, format: Format, byte: Value, value: Value) {
        let (word, shift) = self.word_and_bit(byte);
        let writes = match format.size() {
            8 => Vec::from([0, 1].map(|half| {
                let (word, bits) =
                    (self.builder.add(word, u32::from(half)), Read::Split(value, half));
                Write::Store(view, word, vec![self.read(Ty::U32, bits)])
            })),
            4 => vec![Write::Store(view, word, vec![self.builder.bitcast(value, view.ty)])],
            _ => {
                let (bits, mask) =
                    (self.builder.encode(format, value), self.builder.shl(low_bits(format), shift));
                vec![Write::Merge(view, [word, mask, self.builder.shl(bits, shift)])]
            }
        };
        writes.into_iter().for_each(|write| self.builder.push(Stmt::Device(write)));
    }

    /// A word of an element in a texture, which has four in each plane.
    fn texture_word(&mut self, texture: u16, [column, row]: [Value; 2], word: Value) -> Value {
        let (plane, lane) = (self.builder.shr(word, 2u32), self.builder.and(word, 3u32));
        let texel = self.read(Ty::U32, Read::Texel(texture.into(), [column, row, plane]));
        let words = [0, 1, 2, 3].map(|lane| self.read(Ty::U32, Read::Lane(texel, lane)));
        let lane = self.builder.bitcast(lane, Ty::I32);
        self.builder.choose(lane, &words)
    }
}
