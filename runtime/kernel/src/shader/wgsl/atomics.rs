//! Spells atomic operations: by WGSL's own function where it has one, and else by compare-and-swap.

use super::Writer;
use crate::ir::device::{Atomic, Words};
use crate::ir::{Array, Op, Ty, Update, Value};

/// An expression with its bits taken as another type.
fn reinterpreted(text: &str, from: Ty, to: Ty) -> String {
    match from {
        _ if from == to => text.to_owned(),
        // naga would give a literal the other type, which has no negative values.
        Ty::I32 => format!("bitcast<{}>(i32({text}))", to.name()),
        _ => format!("bitcast<{}>({text})", to.name()),
    }
}

/// WGSL's function for an update of a scalar whose bits are in a word of another type, or the same.
fn own_function(update: Update, scalar: Ty, word: Ty) -> Option<String> {
    match update {
        Update::Exchange => Some("atomicExchange".to_owned()),
        Update::Combine(op)
            if scalar == word || scalar.is_integer() && !matches!(op, Op::Min | Op::Max) =>
        {
            Some(format!("atomic{op:?}"))
        }
        _ => None,
    }
}

impl Writer<'_> {
    /// Workgroup memory has no atomic floats.
    pub(super) fn word_ty(&self, words: Words) -> Ty {
        match words {
            Words::Buffer(view) => view.ty,
            Words::Shared(array) if self.function[array].ty == Ty::I32 => Ty::I32,
            Words::Shared(_) => Ty::U32,
        }
    }

    fn pointer(&self, words: Words, index: Value) -> String {
        let name = match words {
            Words::Buffer(view) => self.binding(view),
            Words::Shared(array) => &self.arrays[array.index()],
        };
        format!("&{name}[{}]", self.text(index))
    }

    pub(super) fn load_atomic_item(&self, array: Array, index: Value) -> String {
        let (words, ty) = (Words::Shared(array), self.function[array].ty);
        reinterpreted(
            &format!("atomicLoad({})", self.pointer(words, index)),
            self.word_ty(words),
            ty,
        )
    }

    pub(super) fn store_atomic_item(&self, array: Array, index: Value, value: Value) -> String {
        let (words, ty) = (Words::Shared(array), self.function[array].ty);
        let bits = reinterpreted(self.text(value), ty, self.word_ty(words));
        format!("atomicStore({}, {bits});", self.pointer(words, index))
    }

    pub(super) fn atomic(&mut self, atomic: &Atomic) -> String {
        let (word, scalar) = (self.word_ty(atomic.words), self.function[atomic.operand].ty);
        let pointer = self.pointer(atomic.words, atomic.index);
        let result = atomic.result.map(|var| self.vars[var.index()].clone());
        let give = |old: &str| {
            Some(format!("{} = {};", result.as_ref()?, reinterpreted(old, word, scalar)))
        };
        if let Some(function) = own_function(atomic.update, scalar, word) {
            let call = format!(
                "{function}({pointer}, {})",
                reinterpreted(self.text(atomic.operand), scalar, word)
            );
            return give(&call).unwrap_or(call + ";");
        }
        let old = self.names.fresh("old");
        let new = self.updated(atomic, &reinterpreted(&old, word, scalar));
        self.compare_and_swap(
            &pointer,
            &old,
            &reinterpreted(&new, scalar, word),
            &give(&old).unwrap_or_default(),
        )
    }

    /// What an update makes of the old value.
    fn updated(&mut self, atomic: &Atomic, old: &str) -> String {
        let (operand, ty) = (self.operand(atomic.operand), self.function[atomic.operand].ty);
        match atomic.update {
            Update::Combine(Op::Add) => format!("{old} + {operand}"),
            Update::Combine(Op::Min) => {
                format!("{}({old}, {operand})", self.helpers.name("min", ty))
            }
            Update::Combine(Op::Max) => {
                format!("{}({old}, {operand})", self.helpers.name("max", ty))
            }
            Update::ExchangeIf(expected) => {
                format!("select({old}, {operand}, {old} == {})", self.operand(expected))
            }
            other => unreachable!("WGSL has {other:?}"),
        }
    }

    /// A loop that replaces a word with `new`, in which it is called `old`, and then runs `after`.
    /// It is finite: a turn fails only because another invocation's has succeeded.
    pub(super) fn compare_and_swap(
        &mut self,
        pointer: &str,
        old: &str,
        new: &str,
        after: &str,
    ) -> String {
        let next = self.names.fresh("next");
        let is_done = format!(
            "{next} == {old} || atomicCompareExchangeWeak({pointer}, {old}, {next}).exchanged"
        );
        let end = [after, "break;"].join(" ");
        format!(
            "loop {{ let {old} = atomicLoad({pointer}); let {next} = {new}; if {is_done} {{ {} }} }}",
            end.trim_start()
        )
    }
}
