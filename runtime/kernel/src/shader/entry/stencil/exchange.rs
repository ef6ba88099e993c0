//! Fetches the neighbours of a block from the invocations around it, through workgroup memory.
//!
//! Each scalar that anybody needs has a slot, with a word for each invocation. So all accesses are
//! at fixed distances from the invocation's own number, and none conflict.

use super::Stepper;
use super::block::Coordinates;
use crate::analysis::Tap;
use crate::ir::device::Builtin;
use crate::ir::{Array, Space, Stmt, Ty, Value};
use crate::shader::stencil::Field;
use crate::shader::sweep::SWEPT;
use rustc_hash::FxHashMap;

/// One leaf of one element of a field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Scalar {
    pub field: Field,
    pub leaf: u32,
    pub at: Coordinates,
}

impl Scalar {
    /// What a tap of an element reads.
    pub fn tapped(field: Field, tap: &Tap, from: Coordinates) -> Scalar {
        Scalar {
            field,
            leaf: tap.leaf,
            at: std::array::from_fn(|axis| from[axis] + tap.offset[axis]),
        }
    }

    /// The same result of the next step.
    pub fn younger(self) -> Scalar {
        let Field::Computed(output) = self.field else { unreachable!("only a result has an age") };
        Scalar { field: Field::Computed(output.younger()), ..self }
    }

    pub fn moved(mut self, axis: usize, to: i32) -> Scalar {
        self.at[axis] = to;
        self
    }
}

#[derive(Default)]
pub(super) struct Exchange {
    memory: Option<Array>,
    /// The scalars of the block that others want, each with those that it is to them.
    slots: Vec<(Scalar, Vec<Scalar>)>,
    /// What is wanted, with what it is before any clamp once that has arrived.
    wanted: FxHashMap<Scalar, Option<Value>>,
}

impl Stepper<'_, '_> {
    /// What a stage reads of some fields in the blocks of other invocations.
    pub(super) fn neighbours(&self, stage: usize, includes: fn(Field) -> bool) -> Vec<Scalar> {
        let (stage, mut scalars) = (&self.stencil.cycle.stages[stage], Vec::new());
        for (param, field) in stage.fields().filter(|&(_, field)| includes(field)) {
            let taps = stage.neighbourhood(param).map_or(&[][..], |it| &it.taps);
            for &at in &self.block.coordinates {
                scalars.extend(taps.iter().map(|tap| Scalar::tapped(field, tap, at)));
            }
        }
        scalars.retain(|&scalar| (0..SWEPT).any(|axis| self.distance(scalar, axis) != 0));
        scalars
    }

    /// Makes some neighbours known.
    pub(super) fn fetch(&mut self, scalars: &[Scalar]) {
        scalars.iter().for_each(|&scalar| self.want(scalar));
        self.pass_slots();
        scalars.iter().for_each(|&scalar| _ = self.clamped(scalar));
        self.exchange.wanted.clear();
    }

    fn want(&mut self, scalar: Scalar) {
        if self.known.contains_key(&scalar) || self.exchange.wanted.insert(scalar, None).is_some() {
            return;
        }
        let sides = self.stencil.tile.block.map(u32::cast_signed);
        let at =
            std::array::from_fn(|axis| scalar.at[axis] - self.distance(scalar, axis) * sides[axis]);
        let (own, slots) = (Scalar { at, ..scalar }, &mut self.exchange.slots);
        match slots.iter_mut().find(|(known, _)| *known == own) {
            Some((_, readers)) => readers.push(scalar),
            None => slots.push((own, vec![scalar])),
        }
        self.clamps(scalar).into_iter().for_each(|(_, _, edge)| self.want(edge));
    }

    /// How many blocks away a scalar is along an axis. Other planes are the invocation's own.
    fn distance(&self, scalar: Scalar, axis: usize) -> i32 {
        if axis < SWEPT {
            scalar.at[axis].div_euclid(self.stencil.tile.block[axis].cast_signed())
        } else {
            0
        }
    }

    /// Each axis along which a scalar may be beyond a clamped end, with the distance of its block,
    /// and the scalar of the block before that then stands for it.
    fn clamps(&self, scalar: Scalar) -> Vec<(usize, i32, Scalar)> {
        let clamp = |axis: usize| {
            let (distance, side) =
                (self.distance(scalar, axis), self.stencil.tile.block[axis] as i32);
            let edge = if distance < 0 { (distance + 1) * side } else { distance * side - 1 };
            (distance != 0).then_some((axis, distance, scalar.moved(axis, edge)))
        };
        (0..4).filter(|&axis| !self.stencil.cycle.wraps[axis]).filter_map(clamp).collect()
    }

    /// Passes all that is wanted, in as many rounds as the memory needs.
    fn pass_slots(&mut self) {
        let mut slots = &std::mem::take(&mut self.exchange.slots)[..];
        while !slots.is_empty() {
            let words = slots.iter().scan(0, |end, (own, _)| {
                let start = std::mem::replace(end, *end + self.words(*own));
                (*end <= self.stencil.shared_words).then_some(start)
            });
            let starts: Vec<_> = words.collect();
            self.pass_round(slots, &starts);
            slots = &slots[starts.len()..];
        }
    }

    fn words(&self, own: Scalar) -> u32 {
        self.generator.builder.ty(self.known[&own]).words()
    }

    fn pass_round(&mut self, slots: &[(Scalar, Vec<Scalar>)], starts: &[u32]) {
        self.generator.builder.push(Stmt::Sync);
        slots.iter().zip(starts).for_each(|((own, _), &start)| self.publish(*own, start));
        self.generator.builder.push(Stmt::Sync);
        for ((own, readers), &start) in slots.iter().zip(starts) {
            let ty = self.generator.builder.ty(self.known[own]);
            readers.iter().for_each(|&scalar| self.receive(scalar, ty, start));
        }
    }

    fn publish(&mut self, own: Scalar, start: u32) {
        for nth in 0..self.words(own) {
            let (memory, index) = self.word_of(start + nth, 0);
            let word = self.generator.split_word(self.known[&own], nth);
            self.generator.builder.push(Stmt::SetItem(memory, index, word));
        }
    }

    fn receive(&mut self, scalar: Scalar, ty: Ty, start: u32) {
        let distance = self.invocations_to(|axis| self.distance(scalar, axis));
        let words: Vec<_> =
            (0..ty.words()).map(|nth| self.word_of(start + nth, distance)).collect();
        let value = self.generator.join_words(ty, |generator, nth| {
            let (memory, index) = words[nth as usize];
            generator.builder.item(memory, index)
        });
        self.exchange.wanted.insert(scalar, Some(value));
    }

    /// How much greater the number of an invocation is that lies so many blocks along each axis.
    fn invocations_to(&self, distance: impl Fn(usize) -> i32) -> i32 {
        let sides = self.stencil.tile.invocations.map(u32::cast_signed);
        (0..4).rev().fold(0, |outer, axis| outer * sides[axis] + distance(axis))
    }

    /// Where another invocation has a word. Those at the rim of the tile get somebody else's, or
    /// some of the margin, which then goes only into the halo.
    fn word_of(&mut self, word: u32, distance: i32) -> (Array, Value) {
        let (size, margin) = (self.stencil.tile.workgroup_size(), self.stencil.margin());
        let thread = self.generator.builtin(Builtin::Thread);
        let (builder, len) = (&mut self.generator.builder, self.stencil.shared_words * size);
        let create = || builder.array("rims", Ty::U32, len + 2 * margin, Space::Shared);
        let memory = *self.exchange.memory.get_or_insert_with(create);
        let thread = builder.bitcast(thread, Ty::I32);
        (memory, builder.add(thread, (margin + word * size).cast_signed() + distance))
    }

    fn clamped(&mut self, scalar: Scalar) -> Value {
        if let Some(&value) = self.known.get(&scalar) {
            return value;
        }
        let mut value = self.exchange.wanted[&scalar].expect("what is wanted has been passed");
        for (axis, distance, edge) in self.clamps(scalar) {
            let (at_edge, builder) = (self.clamped(edge), &mut self.generator.builder);
            let holder = builder.add(self.block.invocation[axis], distance.cast_unsigned());
            let is_inside = builder.lt(holder, self.stencil.tile.invocations[axis]);
            value = builder.select(is_inside, value, at_edge);
        }
        self.known.insert(scalar, value);
        value
    }
}
