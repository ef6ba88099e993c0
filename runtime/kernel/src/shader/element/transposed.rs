//! Makes a load that crosses the rows of a tile in the order that suits memory, and hands each
//! element its value through workgroup memory.

use super::Inliner;
use crate::analysis::TransposedLoad;
use crate::ir::device::Builtin;
use crate::ir::{Space, Stmt, Ty, Value};
use crate::shader::Staging;

impl Inliner<'_, '_> {
    /// Gives every member what it reads.
    pub(super) fn transpose(&mut self, staging: &Staging, load: &TransposedLoad) {
        let [columns, rows] = staging.sides.map(|side| side.length());
        let (ty, (_, tile)) = (self.kernel.function[load.value].ty, self.generator.tile(staging));
        let memory = self.generator.builder.array(
            "transposed",
            ty,
            staging.transposed_scalars(),
            Space::Shared,
        );
        let thread = self.generator.builtin(Builtin::Thread);
        let (first, row) =
            (self.generator.builder.div(thread, rows), self.generator.builder.rem(thread, rows));
        let mut stores = Vec::new();
        for step in (0..columns).step_by((staging.invocations / rows) as usize) {
            let column = self.generator.builder.add(first, step);
            let point = self.generator.point_in_tile(&tile, staging.sides, [column, row]);
            stores.push(Stmt::SetItem(
                memory,
                self.slot(rows, column, row),
                self.recompute(&load.steps, point, None),
            ));
        }
        stores.into_iter().chain([Stmt::Sync]).for_each(|stmt| self.generator.builder.push(stmt));
        for member in 0..self.members.len() {
            let [column, row] = self.generator.place_in_tile(&tile, staging, member as u32);
            let slot = self.slot(rows, column, row);
            self.members[member]
                .reads
                .insert(load.value, self.generator.builder.item(memory, slot));
        }
    }

    /// A spare word after each column keeps the reads of a row from conflicting.
    fn slot(&mut self, rows: u32, column: Value, row: Value) -> Value {
        let start = self.generator.builder.mul(column, rows + 1);
        let slot = self.generator.builder.add(start, row);
        self.generator.builder.bitcast(slot, Ty::I32)
    }
}
