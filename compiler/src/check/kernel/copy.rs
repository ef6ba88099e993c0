//! Copies structs with long array members by loops, so that the code does not grow with them.

use brook_kernel::ir::Build;

use super::access::Place;
use super::convert::Conversion;
use super::leaves;
use super::lowering::{Lowering, Role};
use super::storage::Storage;
use crate::check::types::Type;

/// A value with no more leaves than this is copied through values, which can stay in registers.
const MOST_UNROLLED: usize = 64;

/// Leaves that one turn of a loop copies, since Mesa allows a shader only so many turns.
const LEAVES_PER_TURN: usize = 16;

/// A driver unrolls a loop of fewer turns, and then takes long over the result.
const LEAST_TURNS: usize = 64;

impl Lowering<'_, '_> {
    pub fn is_long(&self, ty: &Type) -> bool {
        leaves::count_up_to(&self.checker.types, ty, MOST_UNROLLED) > MOST_UNROLLED
    }

    /// Assigns what is at one place to another, as `how` converts it.
    pub fn copy(&mut self, from: &Place, to: &Place, how: Conversion) -> Option<()> {
        // A shader keeps a constant, or a partial result, in registers, where an index is slow.
        let is_constant = from.local.is_some_and(|index| self.locals[index].role == Role::Constant);
        let is_in_memory = !is_constant && !self.root.is_reduction();
        let is_struct =
            matches!(to.storage.ty, Type::Record(_)) && from.storage.ty == to.storage.ty;
        if is_struct && is_in_memory && self.is_long(&to.storage.ty) {
            self.write_with(to, |this| this.copy_parts(&from.storage, &to.storage));
        } else {
            let value =
                if how == Conversion::Silent { self.read_for_copy(from) } else { self.read(from) }?;
            let value = self.convert(value, &to.storage.ty, how)?;
            self.write(to, &value);
        }
        Some(())
    }

    /// Two places of one type are the same or apart, so the order of the parts does not matter.
    fn copy_parts(&mut self, from: &Storage, to: &Storage) {
        let types = &self.checker.types;
        if !self.is_long(&to.ty) {
            let leaves = from.load(&mut self.code, types);
            return self.store(to, &leaves);
        }
        let count = leaves::part_count(types, &to.ty);
        let can_loop = from.has_cheap_index(types) && to.has_cheap_index(types);
        let copied = if can_loop { self.copy_in_loop(from, to, count) } else { 0 };
        for nth in copied..count {
            let (from, to) = (self.part(from, nth), self.part(to, nth));
            self.copy_parts(&from, &to);
        }
    }

    /// Copies all but the last few items of an array, and says how many that is.
    fn copy_in_loop(&mut self, from: &Storage, to: &Storage, count: usize) -> usize {
        let leaves_per_item = leaves::count(&self.checker.types, &to.ty) / count;
        let per_turn = (LEAVES_PER_TURN / leaves_per_item).min(count / LEAST_TURNS).max(1);
        self.count("turn", 0, (count / per_turn) as i32, |this, turn| {
            let first = this.code.mul(turn, per_turn as i32);
            for nth in 0..per_turn as i32 {
                let index = this.code.add(first, nth);
                let [from, to] =
                    [from, to].map(|it| it.item(&mut this.code, &this.checker.types, index));
                this.copy_parts(&from, &to);
            }
        });
        count - count % per_turn
    }
}
