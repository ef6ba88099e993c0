//! Reads, writes and clears a kernel's arrays, wherever they have been [placed](super::placement).
//!
//! In the scratch buffer, the same word of each invocation of a workgroup lies side by side. An item
//! there counts as zero until its flag is set, so clearing an array touches only the flags.

use super::generator::Generator;
use super::memory::Place;
use super::placement::{FLAG_WORDS_PER_TURN, FLAGS_PER_WORD, Placement, flag_words};
use super::workgroup_size;
use crate::ir::device::{Builtin, Read};
use crate::ir::{Array, ArrayInfo, Build, Format, Layout, Space, Stmt, Ty, Value};

/// Where an array is.
#[derive(Clone, Copy)]
pub(super) enum ArrayLocation {
    Variable(Array),
    Table(Stored),
    Scratch(Stored),
}

/// An array among the words of an operand.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    operand: u16,
    start: u32,
    ty: Ty,
    len: u32,
}

/// What the kernels that have been inlined so far were given.
#[derive(Default)]
pub(super) struct ArrayLocations {
    /// By kernel. Copies of a kernel run one after another, and so can share their arrays.
    known: Vec<(u64, Vec<ArrayLocation>)>,
    /// The words of scratch that each invocation has.
    scratch_words: u32,
}

fn word_layout() -> Layout {
    Layout::vector(Format::U32, 1)
}

impl Generator<'_> {
    /// Finds a location for the arrays of each distinct kernel. Their tables follow each other.
    pub fn place_arrays(&mut self) {
        let mut table_start = 0;
        for (node, kernel) in self.spec.nodes.iter().zip(self.kernels) {
            if self.arrays.known.iter().any(|(known, _)| *known == node.kernel) {
                continue;
            }
            let placement = Placement::of(kernel);
            let arrays = kernel.function.arrays.iter().zip(&placement.starts);
            let locations =
                arrays.map(|(info, &start)| self.locate(info, start, table_start)).collect();
            self.arrays.known.push((node.kernel, locations));
            self.arrays.scratch_words =
                self.arrays.scratch_words.max(placement.scratch_words as u32);
            table_start += placement.table_words as u32;
        }
    }

    fn locate(&mut self, info: &ArrayInfo, start: Option<u32>, table_start: u32) -> ArrayLocation {
        let stored = |operand, start| Stored { operand, start, ty: info.ty, len: info.len };
        match (&info.space, start) {
            (Space::Table(_), Some(start)) if let Some(operand) = self.spec.tables => {
                ArrayLocation::Table(stored(operand, table_start + start))
            }
            (Space::Local, Some(start)) if let Some(operand) = self.spec.scratch => {
                ArrayLocation::Scratch(stored(operand, start))
            }
            _ => ArrayLocation::Variable(self.builder.array(
                &info.name,
                info.ty,
                info.len,
                info.space.clone(),
            )),
        }
    }

    /// The location of each array of a node.
    pub fn array_locations(&self, node: usize) -> Vec<ArrayLocation> {
        let kernel = self.spec.nodes[node].kernel;
        let found = self.arrays.known.iter().find(|(known, _)| *known == kernel);
        found.expect("every kernel's arrays have been placed").1.clone()
    }

    /// The item at an `I32` index that is in range.
    pub fn item(&mut self, location: ArrayLocation, index: Value) -> Value {
        match location {
            ArrayLocation::Variable(array) => self.builder.item(array, index),
            ArrayLocation::Table(table) => self.join_words(table.ty, |generator, nth| {
                let word = generator.item_word(table, 0, index, nth);
                let place = generator.place_at_index(table.operand, word);
                generator.load_word(place)
            }),
            ArrayLocation::Scratch(array) => {
                let (flags, bit) = self.flag(array, index);
                let flags = self.load_word(flags);
                let flag = self.builder.and(flags, bit);
                let is_blank = self.builder.eq(flag, 0u32);
                self.join_words(array.ty, |generator, nth| {
                    let place = generator.scratch_item(array, index, nth);
                    let word = generator.load_word(place);
                    generator.builder.select(is_blank, 0u32, word)
                })
            }
        }
    }

    pub fn set_item(&mut self, location: ArrayLocation, index: Value, value: Value) {
        let array = match location {
            ArrayLocation::Variable(array) => {
                return self.builder.push(Stmt::SetItem(array, index, value));
            }
            ArrayLocation::Table(_) => unreachable!("a table is read-only"),
            ArrayLocation::Scratch(array) => array,
        };
        let (place, bit) = self.flag(array, index);
        let flags = self.load_word(place);
        let flags = self.builder.or(flags, bit);
        self.store_word(array, place, flags);
        for nth in 0..array.ty.words() {
            let (place, word) = (self.scratch_item(array, index, nth), self.split_word(value, nth));
            self.store_word(array, place, word);
        }
    }

    pub fn clear(&mut self, location: ArrayLocation) {
        let array = match location {
            ArrayLocation::Variable(array) => return self.builder.push(Stmt::Clear(array)),
            ArrayLocation::Table(_) => unreachable!("a table is read-only"),
            ArrayLocation::Scratch(array) => array,
        };
        let zero = self.builder.constant(0u32);
        let turns = self.builder.constant(flag_words(array.len) / FLAG_WORDS_PER_TURN);
        self.count("cleared", zero, turns, |generator, turn| {
            let first = generator.builder.mul(turn, FLAG_WORDS_PER_TURN);
            for nth in 0..FLAG_WORDS_PER_TURN {
                let word = generator.builder.add(first, array.start + nth);
                let place = generator.in_scratch(array, word);
                generator.store_word(array, place, zero);
            }
        });
    }

    /// Where the flag of an item is, and its bit there.
    fn flag(&mut self, array: Stored, index: Value) -> (Place, Value) {
        let index = self.builder.bitcast(index, Ty::U32);
        let word = self.builder.shr(index, FLAGS_PER_WORD.ilog2());
        let (word, shift) =
            (self.builder.add(word, array.start), self.builder.and(index, FLAGS_PER_WORD - 1));
        (self.in_scratch(array, word), self.builder.shl(1u32, shift))
    }

    /// The number of the `nth` word of an item, in an array whose items follow `header` words.
    fn item_word(&mut self, array: Stored, header: u32, index: Value, nth: u32) -> Value {
        let index = self.builder.bitcast(index, Ty::U32);
        let within = self.builder.mul(index, array.ty.words());
        self.builder.add(within, array.start + header + nth)
    }

    fn scratch_item(&mut self, array: Stored, index: Value, nth: u32) -> Place {
        let word = self.item_word(array, flag_words(array.len), index, nth);
        self.in_scratch(array, word)
    }

    /// Where a word of this invocation's scratch is.
    fn in_scratch(&mut self, array: Stored, word: Value) -> Place {
        let (group, thread) = (self.builtin(Builtin::Group(0)), self.builtin(Builtin::Thread));
        let threads = workgroup_size(self.kernels[0]);
        let group_start = self.builder.mul(group, threads * self.arrays.scratch_words);
        let (first, distance) =
            (self.builder.add(group_start, thread), self.builder.mul(word, threads));
        let index = self.builder.add(first, distance);
        self.place_at_index(array.operand, index)
    }

    fn load_word(&mut self, place: Place) -> Value {
        self.load_element(place, &word_layout())[0]
    }

    fn store_word(&mut self, array: Stored, place: Place, word: Value) {
        self.store_elements(array.operand, place, &word_layout(), &[&[word]]);
    }

    pub fn join_words(&mut self, ty: Ty, mut word: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let low = word(self, 0);
        match ty {
            _ if ty.bits == 64 => {
                let high = word(self, 1);
                self.read(ty, Read::Join([low, high]))
            }
            Ty::BOOL => self.builder.convert(low, ty),
            _ => self.builder.bitcast(low, ty),
        }
    }

    pub fn split_word(&mut self, value: Value, nth: u32) -> Value {
        match self.builder.ty(value) {
            ty if ty.bits == 64 => self.read(Ty::U32, Read::Split(value, nth as u8)),
            Ty::BOOL => self.builder.convert(value, Ty::U32),
            _ => self.builder.bitcast(value, Ty::U32),
        }
    }
}
