//! The frame of a function: its operands, its variables, and for a kernel, the loops over positions.

use std::collections::{BTreeSet, HashMap};

use brook_kernel::analysis::{Usage, usages};
use brook_kernel::ir::lanes::Read;
use brook_kernel::ir::{
    Const, Expr, Function, Kernel, Kind, ParamId, Space, Stmt, SubroutineId, Ty, walk,
};
use brook_kernel::lanes::{Interior, LaneKernel};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::expr::{Spelling, literal, rust_type};
use crate::emit::rust::names::{Names, spellable};
use crate::emit::rust::text::number;

/// What generated functions use for themselves, or would see as a pattern.
const RESERVED: &str = "run row spans at next lane record held member sync cold_path KERNEL WIDTH";

/// Local arrays beyond so many items in all go on the heap. Those with lanes have a limit of their own.
const STACK_ITEMS: u64 = 4096;

#[derive(Clone, Copy)]
pub enum Form<'k> {
    Plain,
    Lanes(&'k LaneKernel),
}

/// Spells one function.
pub struct Writer<'k> {
    pub kernel: &'k Kernel,
    pub function: &'k Function,
    form: Form<'k>,
    pub usages: Vec<Usage>,
    /// The statements of the innermost open block.
    pub out: TokenStream,
    /// The row that an input, a position or an output is in.
    pub row: u8,
    /// Whether what is being spelled is for the one element that `lane` numbers.
    pub is_in_lane: bool,
    pub values: Vec<Option<Spelling>>,
    pub vars: Vec<Ident>,
    pub arrays: Vec<Ident>,
    pub params: Vec<Ident>,
    pub arguments: Vec<Ident>,
    /// The leaves that have names: those of constants, and of the accumulator.
    pub leaves: HashMap<(ParamId, u32), Ident>,
    /// Those that no walk has taken yet.
    pub windows: Vec<Ident>,
    /// The span of each row, or the position.
    positions: Vec<Ident>,
    pub names: Names,
}

impl<'k> Writer<'k> {
    pub fn new(kernel: &'k Kernel, function: &'k Function, form: Form<'k>) -> Self {
        let mut names = Names::of_variables(RESERVED.split(' '));
        let rows = if let Form::Lanes(widened) = form { widened.rows } else { 1 };
        Writer {
            params: names.claim_all(kernel.params.iter().map(|param| param.name.as_str())),
            arrays: names.claim_all(function.arrays.iter().map(|array| array.name.as_str())),
            vars: variables(function, &mut names),
            positions: [format_ident!("at")]
                .into_iter()
                .chain((1..rows).map(|row| names.claim(&format!("at{row}"))))
                .collect(),
            usages: usages(function),
            values: vec![None; function.values.len()],
            out: TokenStream::new(),
            row: 0,
            is_in_lane: false,
            arguments: Vec::new(),
            leaves: HashMap::new(),
            windows: Vec::new(),
            kernel,
            function,
            form,
            names,
        }
    }

    /// Goes on with another form of the same function, which may use these names again.
    pub fn switch_to(&mut self, function: &'k Function, names: Names) {
        (self.function, self.names) = (function, names);
        self.vars = variables(function, &mut self.names);
        (self.usages, self.values) = (usages(function), vec![None; function.values.len()]);
    }

    pub fn has_lanes(&self) -> bool {
        matches!(self.form, Form::Lanes(_))
    }

    /// The function that runs a kernel over a box of positions.
    pub fn kernel(mut self, interior: Option<&'k Interior>) -> TokenStream {
        self.leave_resized_inputs();
        self.declare_operands(|_| true);
        self.declare_constants();
        self.declare_common_arrays();
        self.declare_windows();
        let element = self.nested(|writer| match writer.kernel.find(Kind::Accumulator) {
            Some(accumulator) => writer.fold(accumulator),
            None => writer.body_with(interior),
        });
        let (attributes, name, walk, start) =
            (self.attributes(), self.form_name(), self.walk(element), &self.out);
        quote!(#attributes fn #name(run: &Run) { #start #walk })
    }

    pub fn subroutine(mut self, id: SubroutineId) -> TokenStream {
        let subroutine = &self.kernel[id];
        self.arguments = (0..subroutine.params.len())
            .map(|nth| self.names.claim(&format!("argument{nth}")))
            .collect();
        let gathers = read_gathers(self.function);
        self.declare_operands(|param| gathers.contains(&param));
        self.declare_common_arrays();
        self.body();
        let params = subroutine.params.iter().copied().map(rust_type);
        let results = subroutine.results().into_iter().map(rust_type);
        let (attributes, name, arguments, body) =
            (self.attributes(), self.callee(id), &self.arguments, &self.out);
        // LLVM would write out a tree of calls that the inliner has just decided to keep.
        let calls = self.function.any(|stmt| matches!(stmt, Stmt::Call { .. }));
        let inline = calls.then(|| quote!(#[inline(never)]));
        quote!(#inline #attributes fn #name(run: &Run #(, #arguments: #params)*) -> (#(#results,)*) { #body })
    }

    pub fn callee(&self, id: SubroutineId) -> Ident {
        format_ident!("{}_{}_{}", self.form_name(), spellable(&self.kernel[id].name), id.0)
    }

    fn form_name(&self) -> Ident {
        format_ident!("{}", if self.has_lanes() { "lanes" } else { "plain" })
    }

    fn attributes(&self) -> Option<TokenStream> {
        self.has_lanes().then(
            || quote!(#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]),
        )
    }

    /// The loops that run the body for each position.
    fn walk(&self, element: TokenStream) -> TokenStream {
        match (self.kernel.group, self.form) {
            (Some(size), _) => {
                let size = size.map(number);
                quote!(run.group([#(#size),*], |member| async move { let at = member.at; #element });)
            }
            (None, Form::Plain) => {
                quote!(for row in run.rows(1) { for at in run.elements(row) { #element } })
            }
            (None, Form::Lanes(widened)) => {
                let (rows, others, steps) =
                    (number(widened.rows), &self.positions[1..], (1u8..).map(number));
                let span = quote!(#(let #others = run.below(at, #steps);)* #element);
                quote!(for row in run.rows(#rows) { for spans in run.stretches(row) { for at in spans { #span } } })
            }
        }
    }

    fn leave_resized_inputs(&mut self) {
        if let Form::Lanes(widened) = self.form {
            let inputs = widened.counted_inputs.iter().map(|input| number(input.0));
            self.out.extend(quote!(#(if run.is_resized(#inputs) { return self::plain(run); })*));
        }
    }

    fn declare_operands(&mut self, is_wanted: impl Fn(ParamId) -> bool) {
        for (id, param) in self.kernel.each_param().filter(|&(id, _)| is_wanted(id)) {
            let (name, at, size) =
                (&self.params[id.index()], number(id.0), number(param.layout.size));
            let with_axes = |method: TokenStream, axes: u8| {
                let axes = number(axes);
                quote!(#method::<#size, #axes>)
            };
            let access = match param.kind {
                Kind::Constant => continue,
                Kind::Input if self.kernel.is_reduction() => quote!(folded::<#size>),
                Kind::Input => quote!(input::<#size>),
                Kind::Output | Kind::Accumulator => quote!(output::<#size>),
                Kind::Pushed(_) => quote!(pushed::<#size>),
                Kind::Gather(axes) => with_axes(quote!(gather), axes),
                Kind::Scatter(axes) => with_axes(quote!(scatter), axes),
            };
            self.out.extend(quote!(let #name = run.#access(#at);));
        }
    }

    /// Reads each leaf of a constant once, ahead of the loops.
    fn declare_constants(&mut self) {
        walk(&self.function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Param(param, part)) = *stmt
                && self.kernel[param].kind == Kind::Constant
                && part.subscript.is_none()
                && !self.leaves.contains_key(&(param, part.leaf))
            {
                let is_scalar = self.kernel[param].layout.leaves.len() == 1;
                let name = if is_scalar {
                    self.params[param.index()].clone()
                } else {
                    self.leaf_name(param, part.leaf)
                };
                let read = self.param(param, part);
                self.out.extend(quote!(let #name = #read;));
                self.leaves.insert((param, part.leaf), name);
            }
        });
    }

    /// Those that belong to no one element.
    fn declare_common_arrays(&mut self) {
        for (name, array) in self.arrays.iter().zip(&self.function.arrays) {
            let (ty, len) = (rust_type(array.ty), number(array.len));
            match &array.space {
                Space::Table(items) => {
                    let items = items.iter().map(|&item| literal(item).tokens);
                    self.out.extend(quote!(static #name: [#ty; #len] = [#(#items),*];));
                }
                Space::Shared => {
                    self.out.extend(quote!(let #name = &Shared::<#ty, #len>::default();))
                }
                Space::Local => {}
            }
        }
    }

    fn declare_windows(&mut self) {
        walk(&self.function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Lanes(Read::Walk(..))) = stmt {
                let name = self.names.claim("window");
                self.out.extend(quote!(let #name = &Window::default();));
                self.windows.push(name);
            }
        });
    }

    /// The statements of the function, after its variables.
    pub fn body(&mut self) {
        for var in used_variables(self.function) {
            let (name, zero) = (&self.vars[var], zero(self.function.vars[var].ty));
            self.out.extend(quote!(let mut #name = #zero;));
        }
        let mut items = 0;
        for (name, array) in self.arrays.iter().zip(&self.function.arrays) {
            if array.space == Space::Local {
                items += u64::from(array.len);
                let (zero, len) = (zero(array.ty), number(array.len));
                let heap = (items > STACK_ITEMS).then(|| quote!(::std::vec!));
                self.out.extend(quote!(let mut #name = #heap[#zero; #len];));
            }
        }
        self.block(&self.function.body);
    }

    /// A reduce function, applied down the planes of the run.
    fn fold(&mut self, accumulator: ParamId) {
        let input = self.kernel.find(Kind::Input).expect("a reduce function has an input");
        let leaves = 0..self.kernel[accumulator].layout.leaves.len() as u32;
        let totals: Vec<_> = leaves.clone().map(|leaf| self.leaf_name(accumulator, leaf)).collect();
        let firsts = leaves.clone().map(|leaf| self.param(input, leaf.into()));
        self.out.extend(quote!(#(let mut #totals = #firsts;)*));
        self.leaves.extend(leaves.map(|leaf| (accumulator, leaf)).zip(totals.clone()));
        let step = self.nested(Writer::body);
        let after = if self.has_lanes() { quote!(span_after) } else { quote!(after) };
        let store = self.store_totals(accumulator, &totals);
        self.out.extend(quote!(let mut at = at; while let Some(next) = run.#after(at) { at = next; #step } #store));
    }

    fn store_totals(&mut self, accumulator: ParamId, totals: &[Ident]) -> TokenStream {
        match totals {
            _ if !self.has_lanes() => {
                self.output(accumulator, totals.iter().map(|it| quote!(#it)).collect())
            }
            [total] => self.store_lanes(accumulator, vec![quote!(#total)]),
            _ => {
                let totals = totals.iter().map(|it| quote!(#it.lane(lane))).collect();
                let output = self.in_lane(|writer| writer.output(accumulator, totals));
                quote!(for lane in 0..WIDTH { #output })
            }
        }
    }

    /// The statements that `write` adds.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> TokenStream {
        let outer = std::mem::take(&mut self.out);
        write(self);
        std::mem::replace(&mut self.out, outer)
    }

    pub fn in_lane<T>(&mut self, spell: impl FnOnce(&mut Self) -> T) -> T {
        self.is_in_lane = true;
        let spelled = spell(self);
        self.is_in_lane = false;
        spelled
    }

    pub fn in_row<T>(&mut self, row: u8, spell: impl FnOnce(&mut Self) -> T) -> T {
        self.row = row;
        let spelled = spell(self);
        self.row = 0;
        spelled
    }

    /// The position of the element, or the span of the lanes.
    pub fn at(&self) -> TokenStream {
        let at = &self.positions[usize::from(self.row)];
        if self.is_in_lane { quote!(#at.lane(lane)) } else { quote!(#at) }
    }

    fn leaf_name(&mut self, param: ParamId, leaf: u32) -> Ident {
        self.names.claim(&format!("{}_{leaf}", self.kernel[param].name))
    }
}

/// A name for each variable. Those that were optimised away leave theirs to their values.
fn variables(function: &Function, names: &mut Names) -> Vec<Ident> {
    let mut idents = vec![format_ident!("unused"); function.vars.len()];
    used_variables(function)
        .into_iter()
        .for_each(|var| idents[var] = names.claim(&function.vars[var].name));
    idents
}

fn used_variables(function: &Function) -> BTreeSet<usize> {
    let mut used = BTreeSet::new();
    walk(&function.body, &mut |stmt| match stmt {
        Stmt::Let(_, Expr::Get(var)) => _ = used.insert(var.index()),
        _ => used.extend(stmt.assigned().iter().map(|var| var.index())),
    });
    used
}

fn read_gathers(function: &Function) -> BTreeSet<ParamId> {
    fn gather(expr: &Expr) -> Option<ParamId> {
        match expr {
            Expr::Element { param, .. }
            | Expr::Lanes(Read::Neighbours(param, ..) | Read::Locate(param, _)) => Some(*param),
            Expr::Lanes(Read::Each(read)) => gather(read),
            _ => None,
        }
    }
    let mut gathers = BTreeSet::new();
    walk(&function.body, &mut |stmt| {
        if let Stmt::Let(_, expr) = stmt {
            gathers.extend(gather(expr));
        }
    });
    gathers
}

pub fn zero(ty: Ty) -> TokenStream {
    let (lanes, zero) = (rust_type(ty), literal(Const::zero(ty.scalar())).tokens);
    if ty.has_lanes { quote!(#lanes::splat(#zero)) } else { zero }
}
