//! Writes an entry point as WGSL. It only spells: every index that it meets is already in range.

mod atomics;
mod expr;
mod helpers;
mod longs;
mod names;
mod shared;
mod shortcuts;
mod tables;

use super::spec::{Arg, Mapping, Source, Spec, planes};
use super::uniform::{Uniform, operand_name};
use super::{Binding, Field, Shader, VERTEX_ENTRY, workgroup_size};
use crate::analysis::{Intervals, Usage, usages};
use crate::ir::device::{Access, Atomic, Read, View, Words, Write};
use crate::ir::{
    Array, Counter, Definitions, Expr, Function, Kernel, Space, Stmt, Turns, Ty, Var, walk,
};
use expr::Text;
use helpers::Helpers;
use names::Names;
use rustc_hash::FxHashMap;
use std::fmt::Write as _;

/// Every compute shader has this uniform, which is below 2^31. Nearly all need it anyway.
const SMALL_UNIFORM: Uniform = Uniform::Wrap(0);

struct Writer<'a> {
    spec: &'a Spec,
    kernels: &'a [&'a Kernel],
    function: &'a Function,
    definitions: Definitions<'a>,
    intervals: Intervals<'a>,
    usages: Vec<Usage>,
    names: Names,
    helpers: Helpers,
    uniforms: Vec<Field>,
    /// The name of each uniform slot in use.
    fields: FxHashMap<u32, String>,
    bindings: Vec<Binding>,
    is_declared: Vec<bool>,
    vars: Vec<String>,
    /// Empty for those not in use.
    arrays: Vec<String>,
    /// The shared arrays that atomic operations change.
    atomic_arrays: Vec<Array>,
    texts: Vec<Text>,
    out: String,
    depth: usize,
}

fn texture_view(texture: u32) -> View {
    View { buffer: texture, piece: 0, ty: Ty::U32, width: 4, access: Access::Read }
}

pub(super) fn write(
    spec: &Spec,
    kernels: &[&Kernel],
    function: Function,
    slots: &[Uniform],
    reports_faults: bool,
) -> Shader {
    let mut writer = Writer {
        spec,
        kernels,
        function: &function,
        definitions: function.definitions(),
        intervals: Intervals::of(&function),
        usages: usages(&function),
        names: Names::default(),
        helpers: Helpers::new(spec.target),
        uniforms: Vec::new(),
        fields: FxHashMap::default(),
        bindings: Vec::new(),
        is_declared: vec![false; function.vars.len()],
        vars: vec![String::new(); function.vars.len()],
        arrays: vec![String::new(); function.arrays.len()],
        atomic_arrays: Vec::new(),
        texts: vec![Text::default(); function.values.len()],
        out: String::new(),
        depth: 0,
    };
    let entry = writer.names.fresh(&kernels[kernels.len() - 1].name);
    writer.collect(slots);
    writer.globals();
    let globals = std::mem::take(&mut writer.out);
    writer.entry_point(&entry, reports_faults);
    let has_doubles =
        function.any(|stmt| matches!(stmt, Stmt::Let(value, _) if function[*value].ty == Ty::F64));
    let wgsl = [
        if has_doubles { "enable wgpu_f64;\n\n" } else { "" },
        &globals,
        &writer.helper_functions(),
        &writer.out,
    ]
    .concat();
    let (uniforms, bindings) = (writer.uniforms, writer.bindings);
    Shader { wgsl, entry, function, uniforms, bindings, reports_faults }
}

impl Writer<'_> {
    fn line(&mut self, text: std::fmt::Arguments) {
        let _ = writeln!(self.out, "{:indent$}{text}", "", indent = 4 * self.depth);
    }

    /// Names everything that the function still uses.
    fn collect(&mut self, slots: &[Uniform]) {
        let (function, mut field_names) = (self.function, Names::default());
        let mut views = Vec::new();
        walk(&function.body, &mut |stmt| match stmt {
            Stmt::Let(value, Expr::Device(Read::Uniform(slot)))
                if !self.fields.contains_key(slot) =>
            {
                let name =
                    self.add_field(slots[*slot as usize], function[*value].ty, &mut field_names);
                self.fields.insert(*slot, name);
            }
            Stmt::Let(_, Expr::Device(Read::Texel(texture, ..))) => {
                views.push(texture_view(*texture))
            }
            Stmt::Let(_, Expr::Device(Read::Load(view, _)))
            | Stmt::Device(Write::Store(view, ..) | Write::Merge(view, _)) => views.push(*view),
            Stmt::Device(Write::Atomic(Atomic { words, .. })) => match *words {
                Words::Buffer(view) => views.push(view),
                Words::Shared(array) => self.atomic_arrays.push(array),
            },
            _ => {}
        });
        if !self.spec.is_fragment() && self.small_field().is_none() {
            self.add_field(SMALL_UNIFORM, Ty::U32, &mut field_names);
        }
        views.sort_by_key(|view| (view.buffer, view.piece, view.width, view.ty));
        views.dedup();
        for view in views {
            let name = self.operand_in(view.buffer).map_or("fault".to_owned(), |operand| {
                operand_name(self.spec, self.kernels, operand)
            });
            self.bindings.push(Binding { name: self.names.fresh(&name), view });
        }
        walk(&function.body, &mut |stmt| match stmt {
            Stmt::Let(_, Expr::Get(var)) => self.declare(*var),
            Stmt::Let(_, Expr::Item(array, _) | Expr::Device(Read::Quad(array, _)))
            | Stmt::SetItem(array, ..)
            | Stmt::Device(Write::Quad(array, ..))
            | Stmt::Device(Write::Atomic(Atomic { words: Words::Shared(array), .. }))
            | Stmt::Clear(array)
                if self.arrays[array.index()].is_empty() =>
            {
                self.arrays[array.index()] = self.names.fresh(&function[*array].name);
                stmt.assigned().iter().for_each(|&var| self.declare(var));
            }
            _ => stmt.assigned().iter().for_each(|&var| self.declare(var)),
        });
    }

    fn declare(&mut self, var: Var) {
        if !std::mem::replace(&mut self.is_declared[var.index()], true) {
            self.vars[var.index()] = self.names.fresh(&self.function[var].name);
        }
    }

    fn add_field(&mut self, meaning: Uniform, ty: Ty, names: &mut Names) -> String {
        let name = names.fresh(&meaning.describe(self.spec, self.kernels).0);
        self.uniforms.push(Field { name: name.clone(), ty, meaning });
        name
    }

    fn small_field(&self) -> Option<&Field> {
        self.uniforms.iter().find(|field| field.meaning == SMALL_UNIFORM)
    }

    /// The first operand that lies in a buffer or texture.
    fn operand_in(&self, buffer: u32) -> Option<u16> {
        let is_in = |source| matches!(source, Source::Buffer(found) | Source::Texture(found, _) if u32::from(found) == buffer);
        self.spec
            .operands
            .iter()
            .position(|operand| is_in(operand.source))
            .map(|operand| operand as u16)
    }

    fn is_layered(&self, texture: u32) -> bool {
        let arg = self.operand_in(texture).map(Arg::Operand);
        let mut args = self
            .spec
            .nodes
            .iter()
            .zip(self.kernels)
            .flat_map(|(node, kernel)| node.args.iter().zip(&kernel.params));
        args.any(|(found, param)| Some(*found) == arg && planes(&param.layout) > 1)
    }

    fn binding(&self, view: View) -> &str {
        &self
            .bindings
            .iter()
            .find(|binding| binding.view == view)
            .expect("every view was collected")
            .name
    }

    fn globals(&mut self) {
        let (mut text, mut shared) = (String::new(), Vec::new());
        if !self.uniforms.is_empty() {
            let mut fields: Vec<_> =
                self.uniforms.iter().map(|it| format!("{}: {}", it.name, it.ty.name())).collect();
            // WebGL2 binds only whole multiples of 16 bytes.
            let spare_words = fields.len().next_multiple_of(4) - fields.len();
            if let Some(last) =
                fields.last_mut().filter(|_| spare_words > 0 && self.spec.is_fragment())
            {
                *last = format!("@size({}) {last}", 4 + 4 * spare_words);
            }
            let fields: String = fields.iter().map(|field| format!("    {field},\n")).collect();
            let is_immediate = 4 * self.uniforms.len() as u32 <= self.spec.target.immediate_bytes;
            let space =
                if is_immediate { "var<immediate>" } else { "@group(0) @binding(0) var<uniform>" };
            let _ = writeln!(text, "struct Params {{\n{fields}}}\n\n{space} params: Params;");
        }
        for (at, Binding { name, view }) in (1..).zip(&self.bindings) {
            let item = if view.width == 1 {
                view.ty.name().to_owned()
            } else {
                format!("vec{}<{}>", view.width, view.ty.name())
            };
            let declaration = match view.access {
                _ if self.spec.is_fragment() && self.is_layered(view.buffer) => {
                    format!("var {name}: texture_2d_array<u32>")
                }
                _ if self.spec.is_fragment() => format!("var {name}: texture_2d<u32>"),
                Access::Read => format!("var<storage, read> {name}: array<{item}>"),
                Access::Write => format!("var<storage, read_write> {name}: array<{item}>"),
                Access::Atomic => format!("var<storage, read_write> {name}: array<atomic<{item}>>"),
            };
            let _ = writeln!(text, "@group(0) @binding({at}) {declaration};");
        }
        for (id, name) in
            (0..).map(Array).zip(&self.arrays.clone()).filter(|(_, name)| !name.is_empty())
        {
            let array = &self.function[id];
            match &array.space {
                Space::Shared => shared.push(id),
                Space::Table(items) => text += &self.global_table(name, array, items),
                Space::Local => {}
            }
        }
        self.out = text + &self.shared_arrays(&shared) + "\n";
    }

    fn entry_point(&mut self, entry: &str, reports_faults: bool) {
        if let Mapping::Pixels { attachments, .. } = &self.spec.mapping {
            let colours = (0..attachments.len() + usize::from(reports_faults))
                .map(|at| format!("    @location({at}) colour_{at}: vec4u,\n"));
            let _ = write!(
                self.out,
                "struct Colours {{\n{}}}\n
@vertex
fn {VERTEX_ENTRY}(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {{
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}}\n
@fragment
fn {entry}(@builtin(position) frag_coord: vec4f) -> Colours {{
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;\n",
                colours.collect::<String>()
            );
        } else {
            let threads =
                self.spec.mapping.workgroup_size().unwrap_or(workgroup_size(self.kernels[0]));
            let ids = "@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32";
            let _ = writeln!(self.out, "@compute @workgroup_size({threads})\nfn {entry}({ids}) {{");
        }
        self.depth = 1;
        let start = self.out.len();
        self.locals();
        self.block(&self.function.body);
        if self.helpers.need_zero() && !self.has_groups() {
            self.out.insert_str(start, &format!("    brook_zero = {};\n", self.hidden_zero()));
        }
        self.out += if self.spec.is_fragment() { "    return colours;\n}\n" } else { "}\n" };
    }

    /// Whether the user's own barriers may depend on what it computes. A browser allows that only for
    /// values that come from no variable outside the entry point.
    fn has_groups(&self) -> bool {
        self.kernels[0].group.is_some()
    }

    fn helper_functions(&self) -> String {
        let text = &self.helpers.text;
        match (self.helpers.need_zero(), self.has_groups()) {
            (false, _) => text.clone(),
            (true, false) => format!("var<private> brook_zero: u32;\n\n{text}"),
            (true, true) => text.replace("brook_zero", &self.hidden_zero()),
        }
    }

    /// A driver must know none of its bits, or it could tell an opaque 0 from a true one.
    fn hidden_zero(&self) -> String {
        format!("u32(min(i32({}), 0))", self.small_number())
    }

    /// A number below 2^31 of which a driver knows nothing.
    fn small_number(&self) -> String {
        self.small_field().map_or("pixel.x".to_owned(), |field| format!("params.{}", field.name))
    }

    fn locals(&mut self) {
        let function = self.function;
        for (var, name) in
            function.vars.iter().zip(self.vars.clone()).filter(|(_, name)| !name.is_empty())
        {
            self.line(format_args!("var {name}: {};", self.type_name(var.ty)));
        }
        for (array, name) in
            function.arrays.iter().zip(self.arrays.clone()).filter(|(_, name)| !name.is_empty())
        {
            let ty = format!("array<{}, {}>", self.type_name(array.ty), array.len);
            match &array.space {
                Space::Local => self.line(format_args!("var {name}: {ty};")),
                Space::Table(items) => self.local_table(&name, array, items),
                Space::Shared => {}
            }
        }
    }

    fn nested(&mut self, heading: std::fmt::Arguments, block: &[Stmt]) {
        self.line(heading);
        self.depth += 1;
        self.block(block);
        self.depth -= 1;
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            let text = match stmt {
                Stmt::Let(value, expr) => {
                    self.define(*value, expr);
                    continue;
                }
                Stmt::Set(var, value) => {
                    format!("{} = {};", self.vars[var.index()], self.text(*value))
                }
                Stmt::SetItem(array, index, value) if self.atomic_arrays.contains(array) => {
                    self.store_atomic_item(*array, *index, *value)
                }
                Stmt::SetItem(array, index, value) => format!(
                    "{}[{}] = {};",
                    self.arrays[array.index()],
                    self.text(*index),
                    self.text(*value)
                ),
                Stmt::Clear(array) => {
                    let info = &self.function[*array];
                    format!(
                        "{} = array<{}, {}>();",
                        self.arrays[array.index()],
                        self.type_name(info.ty),
                        info.len
                    )
                }
                Stmt::If(condition, then, otherwise) => {
                    if then.is_empty() {
                        self.nested(format_args!("if !{} {{", self.operand(*condition)), otherwise);
                    } else {
                        self.nested(
                            format_args!("if {} {{", self.text(*condition).to_owned()),
                            then,
                        );
                        if !otherwise.is_empty() {
                            self.nested(format_args!("}} else {{"), otherwise);
                        }
                    }
                    "}".to_owned()
                }
                // naga would turn a `for` into GLSL that drivers do not see as counted.
                Stmt::Loop(Turns::Counted(Counter { var, from, to }), body) => {
                    let counter = self.vars[var.index()].clone();
                    self.line(format_args!("{counter} = {};", self.text(*from).to_owned()));
                    self.nested(format_args!("while {counter} < {} {{", self.operand(*to)), body);
                    if body.last() != Some(&Stmt::Break) {
                        self.line(format_args!("    {counter}++;"));
                    }
                    "}".to_owned()
                }
                Stmt::Loop(_, body) => {
                    self.nested(format_args!("loop {{"), body);
                    if !body.iter().any(Stmt::may_break) {
                        // WGSL refuses a loop that has no way out.
                        self.line(format_args!("    if false {{ break; }}"));
                    }
                    "}".to_owned()
                }
                Stmt::Break => "break;".to_owned(),
                Stmt::Sync if self.spec.buffers.iter().any(|buffer| buffer.is_scattered) => {
                    "storageBarrier(); workgroupBarrier();".to_owned()
                }
                Stmt::Sync => "workgroupBarrier();".to_owned(),
                Stmt::Device(write) => self.effect(write),
                other => unreachable!("an entry point has no {other:?}"),
            };
            self.line(format_args!("{text}"));
        }
    }

    fn effect(&mut self, write: &Write) -> String {
        match write {
            Write::Store(view, index, words) => {
                let (place, words) =
                    (format!("{}[{}]", self.binding(*view), self.text(*index)), self.list(words));
                match (view.access, view.width) {
                    (Access::Atomic, _) => format!("atomicStore(&{place}, {words});"),
                    (_, 1) => format!("{place} = {words};"),
                    (_, width) => format!("{place} = vec{width}<{}>({words});", view.ty.name()),
                }
            }
            Write::Merge(view, [index, mask, bits]) => {
                let place = format!("&{}[{}]", self.binding(*view), self.text(*index));
                let (mask, bits) = (self.operand(*mask), self.operand(*bits));
                if !self.spec.buffers[view.buffer as usize].is_scattered {
                    // Whoever else writes these bits writes the same.
                    return format!(
                        "atomicAnd({place}, ~{mask} | {bits}); atomicOr({place}, {bits});"
                    );
                }
                let old = self.names.fresh("old");
                self.compare_and_swap(&place, &old, &format!("({old} & ~{mask}) | {bits}"), "")
            }
            Write::Atomic(atomic) => self.atomic(atomic),
            Write::Colour(attachment, words) => {
                format!("colours.colour_{attachment} = vec4u({});", self.list(words))
            }
            Write::Quad(array, index, items) => {
                format!(
                    "{}[{}] = vec4({});",
                    self.arrays[array.index()],
                    self.text(*index),
                    self.list(items)
                )
            }
            Write::Kill => "discard;".to_owned(),
        }
    }
}
