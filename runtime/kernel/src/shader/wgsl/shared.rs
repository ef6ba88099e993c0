//! Declares the arrays in workgroup memory.

use super::Writer;
use crate::ir::device::{Words, Write};
use crate::ir::{Array, Stmt};

/// wgpu gives each variable a slot of Metal's, of which there are so many (Metal Feature Set Tables).
const MOST_VARIABLES: usize = 31;

impl Writer<'_> {
    /// If there are too many, they become the members of one variable.
    pub(super) fn shared_arrays(&mut self, arrays: &[Array]) -> String {
        let typed: Vec<_> = arrays
            .iter()
            .map(|&it| format!("{}: {}", self.arrays[it.index()], self.shared_type(it)))
            .collect();
        if arrays.len() <= MOST_VARIABLES {
            return typed.iter().map(|it| format!("var<workgroup> {it};\n")).collect();
        }
        let [ty, whole] = ["Group", "group"].map(|name| self.names.fresh(name));
        arrays.iter().for_each(|it| self.arrays[it.index()].insert_str(0, &format!("{whole}.")));
        let members: String = typed.iter().map(|it| format!("    {it},\n")).collect();
        format!("struct {ty} {{\n{members}}}\n\nvar<workgroup> {whole}: {ty};\n")
    }

    fn shared_type(&self, array: Array) -> String {
        let (item, len) = (self.type_name(self.function[array].ty), self.function[array].len);
        let writes_quad =
            |it: &Stmt| matches!(it, Stmt::Device(Write::Quad(own, ..)) if *own == array);
        if self.atomic_arrays.contains(&array) {
            format!("array<atomic<{}>, {len}>", self.word_ty(Words::Shared(array)).name())
        } else if self.function.any(writes_quad) {
            format!("array<vec4<{item}>, {}>", len / 4)
        } else {
            format!("array<{item}, {len}>")
        }
    }
}
