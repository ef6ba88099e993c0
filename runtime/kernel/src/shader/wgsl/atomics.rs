//! Spells atomic operations: by WGSL's own function where it has one, and else by compare-and-swap.

use super::Writer;
use crate::ir::device::{Atomic, Words};
use crate::ir::{Array, Op, Ty, Value};

impl Writer<'_> {
    /// The declaration of a shared array.
    pub(super) fn shared_array(&self, array: Array) -> String {
        let (name, info) = (&self.arrays[array.index()], &self.function[array]);
        let ty = match self.atomic_arrays.contains(&array) {
            true => format!("array<atomic<u32>, {}>", info.len),
            false => self.shared_type(array),
        };
        format!("var<workgroup> {name}: {ty};\n")
    }

    pub(super) fn pointer(&self, words: Words, index: Value) -> String {
        let name = match words {
            Words::Buffer(view) => self.binding(view),
            Words::Shared(array) => &self.arrays[array.index()],
        };
        format!("&{name}[{}]", self.text(index))
    }

    pub(super) fn atomic(&mut self, atomic: &Atomic) -> String {
        let (word, ty) =
            (self.pointer(atomic.words, atomic.index), self.function[atomic.operand].ty);
        let operand = self.operand(atomic.operand);
        let stored = if let Words::Buffer(view) = atomic.words { view.ty } else { Ty::U32 };
        match (atomic.op, ty) {
            (Op::Add, _) if ty == stored => format!("atomicAdd({word}, {operand});"),
            (Op::Add, Ty::I32) => format!("atomicAdd({word}, bitcast<u32>({operand}));"),
            (Op::Add, _) => self.compare_and_swap(&word, |old| {
                format!("bitcast<u32>(bitcast<f32>({old}) + {operand})")
            }),
            (op, _) => unreachable!("no entry point has an atomic {op:?}"),
        }
    }

    /// A loop that replaces a word with a function of it. It is finite: a turn fails only because
    /// another invocation's has succeeded.
    pub(super) fn compare_and_swap(
        &mut self,
        word: &str,
        new: impl FnOnce(&str) -> String,
    ) -> String {
        let old = self.names.fresh("old");
        let swap = format!("atomicCompareExchangeWeak({word}, {old}, {})", new(&old));
        format!("loop {{ let {old} = atomicLoad({word}); if {swap}.exchanged {{ break; }} }}")
    }
}
