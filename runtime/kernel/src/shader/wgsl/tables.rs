//! Spells the tables that are part of a shader's text.

use super::Writer;
use crate::ir::{Array, ArrayInfo, Const, Space, Ty, Value};
use std::fmt::Write;

/// WGSL allows no more operands in the constructor of an array.
const LONGEST_CONSTRUCTOR: u32 = 2_047;
/// A longer table is cut into parts of this many items, behind a function.
const PART: usize = 1_024;

fn is_in_parts(array: &ArrayInfo) -> bool {
    matches!(array.space, Space::Table(_)) && array.len > LONGEST_CONSTRUCTOR
}

/// Only a function can spell infinity or NaN.
fn is_finite(items: &[Const]) -> bool {
    items.iter().all(|item| item.number().is_finite())
}

impl Writer<'_> {
    /// An item of any array.
    pub(super) fn item(&self, array: Array, index: Value) -> String {
        let (name, index) = (&self.arrays[array.index()], self.text(index));
        if is_in_parts(&self.function[array]) {
            format!("{name}({index})")
        } else {
            format!("{name}[{index}]")
        }
    }

    /// What a table needs outside the entry point.
    pub(super) fn global_table(
        &mut self,
        name: &str,
        array: &ArrayInfo,
        items: &[Const],
    ) -> String {
        if is_in_parts(array) {
            self.table_in_parts(name, array.ty, items)
        } else if is_finite(items) {
            let keyword = if self.has_groups() { "const" } else { "var<private>" };
            format!("{keyword} {name} = {};\n", self.constructor(items))
        } else {
            String::new()
        }
    }

    /// Declares what a table needs inside the entry point.
    pub(super) fn local_table(&mut self, name: &str, array: &ArrayInfo, items: &[Const]) {
        if !is_in_parts(array) && !is_finite(items) {
            let constructor = self.constructor(items);
            self.line(format_args!("var {name} = {constructor};"));
        }
    }

    fn table_in_parts(&mut self, name: &str, ty: Ty, items: &[Const]) -> String {
        let from_bits = (!is_finite(items)).then(|| self.helpers.name("bits", ty));
        let (mut parts, mut cases) = (String::new(), String::new());
        let index = self.names.fresh("index");
        for (nth, items) in items.chunks(PART).enumerate() {
            let (part, start) = (self.names.fresh(&format!("{name}_part")), nth * PART);
            let item = format!("{part}[{index} - {start}]");
            let (constructor, item) = match &from_bits {
                Some(from_bits) => (bits_constructor(items), format!("{from_bits}({item})")),
                None => (self.constructor(items), item),
            };
            let selector = if nth == 0 { "default".to_owned() } else { format!("case {nth}") };
            let _ = writeln!(parts, "const {part} = {constructor};");
            let _ = writeln!(cases, "        {selector}: {{ return {item}; }}");
        }
        let heading = format!("fn {name}({index}: i32) -> {}", self.type_name(ty));
        format!("{parts}\n{heading} {{\n    switch {index} / {PART} {{\n{cases}    }}\n}}\n")
    }

    fn constructor(&mut self, items: &[Const]) -> String {
        array_of(
            self.type_name(items[0].ty()),
            items.iter().map(|&item| self.literal(item).text).collect(),
        )
    }
}

fn bits_constructor(items: &[Const]) -> String {
    let long = if items[0].ty().bits == 64 { "l" } else { "" };
    let bits = |item: &Const| format!("{:#x}{long}u", item.bits());
    array_of(if items[0].ty() == Ty::F64 { "u64" } else { "u32" }, items.iter().map(bits).collect())
}

fn array_of(ty: &str, items: Vec<String>) -> String {
    format!("array<{ty}, {}>({})", items.len(), items.join(", "))
}
