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
            let value = self.read(from)?;
            let value = self.convert(value, &to.storage.ty, how)?;
            self.write(to, &value);
        }
        Some(())
    }

    /// Two places of one type are the same or apart, so the order of the parts does not matter.
    fn copy_parts(&mut self, from: &Storage, to: &Storage) {
        let count = leaves::part_count(&self.checker.types, &to.ty);
        if !self.is_long(&to.ty) {
            let leaves = from.load(&mut self.code, &self.checker.types);
            self.store(to, &leaves);
        } else if [from, to].iter().all(|it| it.has_cheap_index(&self.checker.types)) {
            self.count("item", 0, count as i32, |this, index| {
                let [from, to] =
                    [from, to].map(|it| it.item(&mut this.code, &this.checker.types, index));
                this.copy_parts(&from, &to);
            });
        } else {
            for nth in 0..count {
                let (from, to) = (self.part(from, nth), self.part(to, nth));
                self.copy_parts(&from, &to);
            }
        }
    }
}
