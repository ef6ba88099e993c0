//! Reads, writes and clears a kernel's arrays, wherever they have been [placed](super::placement).
//!
//! In the scratch buffer, the same word of each invocation of a workgroup lies side by side. An item
//! there counts as zero until its flag is set, so clearing an array touches only the flags.

use super::generator::Generator;
use super::memory::Place;
use super::placement::{FLAG_WORDS_PER_TURN, FLAGS_PER_WORD, Placement, flag_words, words_of};
use super::workgroup_size;
use crate::ir::device::{Builtin, Read};
use crate::ir::{Array, ArrayInfo, Format, Layout, Space, Stmt, Ty, Value};

/// Where an array is.
#[derive(Clone, Copy)]
pub(super) enum Home {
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
pub(super) struct Homes {
    /// By kernel. Copies of a kernel run one after another, and so can share their arrays.
    known: Vec<(u64, Vec<Home>)>,
    /// The words of scratch that each invocation has.
    scratch_words: u32,
}

fn word_layout() -> Layout {
    Layout::vector(Format::U32, 1)
}

impl Generator<'_> {
    /// Finds a home for the arrays of each distinct kernel. Their tables follow each other.
    pub fn place_arrays(&mut self) {
        let mut table_start = 0;
        for (node, kernel) in self.spec.nodes.iter().zip(self.kernels) {
            if self.homes.known.iter().any(|(known, _)| *known == node.kernel) {
                continue;
            }
            let placement = Placement::of(kernel);
            let arrays = kernel.function.arrays.iter().zip(&placement.starts);
            let homes = arrays.map(|(info, &start)| self.home(info, start, table_start)).collect();
            self.homes.known.push((node.kernel, homes));
            self.homes.scratch_words = self.homes.scratch_words.max(placement.scratch_words as u32);
            table_start += placement.table_words as u32;
        }
    }

    fn home(&mut self, info: &ArrayInfo, start: Option<u32>, table_start: u32) -> Home {
        let stored = |operand, start| Stored { operand, start, ty: info.ty, len: info.len };
        match (&info.space, start) {
            (Space::Table(_), Some(start)) if let Some(operand) = self.spec.tables => {
                Home::Table(stored(operand, table_start + start))
            }
            (Space::Local, Some(start)) if let Some(operand) = self.spec.scratch => {
                Home::Scratch(stored(operand, start))
            }
            _ => Home::Variable(self.b.array(&info.name, info.ty, info.len, info.space.clone())),
        }
    }

    /// The home of each array of a node.
    pub fn homes_of(&self, node: usize) -> Vec<Home> {
        let kernel = self.spec.nodes[node].kernel;
        let found = self.homes.known.iter().find(|(known, _)| *known == kernel);
        found.expect("every kernel's arrays have been placed").1.clone()
    }

    /// The item at an `I32` index that is in range.
    pub fn item(&mut self, home: Home, index: Value) -> Value {
        match home {
            Home::Variable(array) => self.b.item(array, index),
            Home::Table(table) => self.join_words(table.ty, |g, nth| {
                let word = g.item_word(table, 0, index, nth);
                let place = g.place_at_index(table.operand, word);
                g.load_word(place)
            }),
            Home::Scratch(array) => {
                let (flags, bit) = self.flag(array, index);
                let flags = self.load_word(flags);
                let flag = self.b.and(flags, bit);
                let is_blank = self.b.eq(flag, 0u32);
                self.join_words(array.ty, |g, nth| {
                    let place = g.scratch_item(array, index, nth);
                    let word = g.load_word(place);
                    g.b.select(is_blank, 0u32, word)
                })
            }
        }
    }

    pub fn set_item(&mut self, home: Home, index: Value, value: Value) {
        let array = match home {
            Home::Variable(array) => return self.b.push(Stmt::SetItem(array, index, value)),
            Home::Table(_) => unreachable!("a table is read-only"),
            Home::Scratch(array) => array,
        };
        let (place, bit) = self.flag(array, index);
        let flags = self.load_word(place);
        let flags = self.b.or(flags, bit);
        self.store_word(array, place, flags);
        for nth in 0..words_of(array.ty) {
            let (place, word) = (self.scratch_item(array, index, nth), self.split_word(value, nth));
            self.store_word(array, place, word);
        }
    }

    pub fn clear(&mut self, home: Home) {
        let array = match home {
            Home::Variable(array) => return self.b.push(Stmt::Clear(array)),
            Home::Table(_) => unreachable!("a table is read-only"),
            Home::Scratch(array) => array,
        };
        let zero = self.b.constant(0u32);
        let turns = self.b.constant(flag_words(array.len) / FLAG_WORDS_PER_TURN);
        self.count("cleared", zero, turns, |g, turn| {
            let first = g.b.mul(turn, FLAG_WORDS_PER_TURN);
            for nth in 0..FLAG_WORDS_PER_TURN {
                let word = g.b.add(first, array.start + nth);
                let place = g.in_scratch(array, word);
                g.store_word(array, place, zero);
            }
        });
    }

    /// Where the flag of an item is, and its bit there.
    fn flag(&mut self, array: Stored, index: Value) -> (Place, Value) {
        let index = self.b.bitcast(index, Ty::U32);
        let word = self.b.shr(index, FLAGS_PER_WORD.ilog2());
        let (word, shift) = (self.b.add(word, array.start), self.b.and(index, FLAGS_PER_WORD - 1));
        (self.in_scratch(array, word), self.b.shl(1u32, shift))
    }

    /// The number of the `nth` word of an item, in an array whose items follow `header` words.
    fn item_word(&mut self, array: Stored, header: u32, index: Value, nth: u32) -> Value {
        let index = self.b.bitcast(index, Ty::U32);
        let within = self.b.mul(index, words_of(array.ty));
        self.b.add(within, array.start + header + nth)
    }

    fn scratch_item(&mut self, array: Stored, index: Value, nth: u32) -> Place {
        let word = self.item_word(array, flag_words(array.len), index, nth);
        self.in_scratch(array, word)
    }

    /// Where a word of this invocation's scratch is.
    fn in_scratch(&mut self, array: Stored, word: Value) -> Place {
        let (group, thread) = (self.builtin(Builtin::Group(0)), self.builtin(Builtin::Thread));
        let threads = workgroup_size(self.kernels[0]);
        let group_start = self.b.mul(group, threads * self.homes.scratch_words);
        let (first, distance) = (self.b.add(group_start, thread), self.b.mul(word, threads));
        let index = self.b.add(first, distance);
        self.place_at_index(array.operand, index)
    }

    fn load_word(&mut self, place: Place) -> Value {
        self.load_element(place, &word_layout())[0]
    }

    fn store_word(&mut self, array: Stored, place: Place, word: Value) {
        self.store_elements(array.operand, place, &word_layout(), &[&[word]]);
    }

    fn join_words(&mut self, ty: Ty, mut word: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let low = word(self, 0);
        match ty {
            Ty::F64 => {
                let high = word(self, 1);
                self.read(ty, Read::JoinDouble([low, high]))
            }
            Ty::Bool => self.b.convert(low, ty),
            _ => self.b.bitcast(low, ty),
        }
    }

    fn split_word(&mut self, value: Value, nth: u32) -> Value {
        match self.b.ty(value) {
            Ty::F64 => self.read(Ty::U32, Read::SplitDouble(value, nth as u8)),
            Ty::Bool => self.b.convert(value, Ty::U32),
            _ => self.b.bitcast(value, Ty::U32),
        }
    }
}
