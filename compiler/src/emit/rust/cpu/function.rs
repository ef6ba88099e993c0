//! The frame of a kernel's function: its operands, its variables, and the loops over positions.

use std::collections::{BTreeMap, HashMap};

use brook_kernel::ir::{
    Array, Const, Expr, Frame, Kernel, Kind, ParamId, Space, Stmt, Ty, Value, Var, walk,
};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::divergence::Spread;
use super::expr::{Spelling, lanes_type, literal};
use super::strategy::Strategy;
use crate::emit::rust::elements::stored;
use crate::emit::rust::names::Names;
use crate::emit::rust::text::number;

/// What generated functions use for themselves, or would see as a pattern.
const RESERVED: &str = "run row spans at next lane item record member sync KERNEL WIDTH";

/// Local arrays beyond so many items in all go on the heap. Those with lanes have a limit of their own.
const STACK_ITEMS: u64 = 4096;

/// A gather array, an index, and the row of the tile.
type Lookup = (ParamId, Vec<Value>, usize);

/// Writes one form of a kernel.
pub struct Writer<'k> {
    pub kernel: &'k Kernel,
    /// `None` in the plain form.
    pub strategy: Option<&'k Strategy>,
    pub is_inlined: Vec<bool>,
    /// The statements of the innermost open block.
    pub out: TokenStream,
    /// The row of the tile that is being written.
    pub row: usize,
    /// Each value, and below, each variable: once, or once for each row if it differs between them.
    pub values: Vec<Vec<Spelling>>,
    pub vars: Vec<Vec<Ident>>,
    pub arrays: Vec<Ident>,
    pub params: Vec<Ident>,
    /// The leaves that have names: those of constants, of the accumulator, and of some inputs.
    pub leaves: HashMap<(ParamId, u32), Ident>,
    /// How many values this element has pushed to each output with a bound.
    pub push_counts: HashMap<ParamId, Ident>,
    /// The gathers whose lanes have been located in the open blocks.
    pub located: Vec<(Lookup, Ident)>,
    /// What is left for the end of the element: outputs that a `discard` may cancel.
    pub outputs: Vec<(ParamId, &'k [Value])>,
    pub discard: Option<Value>,
    pub defers_outputs: bool,
    /// The position of each row.
    positions: Vec<Ident>,
    names: Names,
    temporaries: u32,
}

impl<'k> Writer<'k> {
    pub fn new(kernel: &'k Kernel, strategy: Option<&'k Strategy>) -> Self {
        let function = &kernel.function;
        let mut names = Names::of_variables(RESERVED.split(' '));
        let params = names.claim_all(kernel.params.iter().map(|param| param.name.as_str()));
        let arrays = names.claim_all(function.arrays.iter().map(|array| array.name.as_str()));
        let rows = strategy.map_or(1, |strategy| strategy.rows);
        let vars = (0..).map(Var).zip(&function.vars).map(|(var, info)| {
            let copies = if strategy.is_some_and(|strategy| strategy.variance.var(var).y) {
                rows
            } else {
                1
            };
            (0..copies).map(|_| names.claim(&info.name)).collect()
        });
        let vars = vars.collect();
        let positions = [format_ident!("at")]
            .into_iter()
            .chain((1..rows).map(|row| names.claim(&format!("at{row}"))))
            .collect();
        Writer {
            kernel,
            strategy,
            is_inlined: super::inlining::find(function),
            out: TokenStream::new(),
            row: 0,
            values: vec![Vec::new(); function.values.len()],
            vars,
            arrays,
            params,
            leaves: HashMap::new(),
            push_counts: HashMap::new(),
            located: Vec::new(),
            outputs: Vec::new(),
            discard: None,
            defers_outputs: kernel.is_reduction()
                || function.any(|stmt| matches!(stmt, Stmt::Discard(_))),
            positions,
            names,
            temporaries: 0,
        }
    }

    /// The function's statements.
    pub fn body(mut self) -> TokenStream {
        self.leave_resized_positions();
        self.declare_operands();
        self.declare_common_arrays();
        let element = self.nested(|writer| match writer.kernel.find(Kind::Accumulator) {
            Some(accumulator) => writer.fold(accumulator),
            None => writer.element(),
        });
        let walk = match (self.kernel.group, self.strategy) {
            (Some(size), _) => {
                let size = size.map(number);
                quote!(run.group([#(#size),*], |member| async move { let at = member.at; #element });)
            }
            (None, None) => {
                quote!(for row in run.rows(1) { for at in run.elements(row) { #element } })
            }
            (None, Some(strategy)) => {
                let (rows, others, steps) =
                    (number(strategy.rows), &self.positions[1..], (1u8..).map(number));
                quote!(for row in run.rows(#rows) { for spans in run.stretches(row) { for at in spans { #(let #others = run.below(at, #steps);)* #element } } })
            }
        };
        self.out.extend(walk);
        self.out
    }

    /// Lanes take the columns of an input to count up by one. Where they do not, the plain form runs.
    fn leave_resized_positions(&mut self) {
        for (id, _) in self.kernel.each_param().filter(|_| self.strategy.is_some()) {
            if self.kernel.function.any(|stmt| matches!(stmt, Stmt::Let(_, Expr::Position(Frame::Input(of), 0)) if *of == id)) {
                let id = number(id.0);
                self.out.extend(quote!(if run.is_resized(#id) { return self::plain(run); }));
            }
        }
    }

    fn declare_operands(&mut self) {
        for (id, param) in self.kernel.each_param() {
            let (name, at, size) =
                (&self.params[id.index()], number(id.0), number(param.layout.size));
            let access = match param.kind {
                Kind::Constant => continue,
                Kind::Input => quote!(input::<#size>),
                Kind::Output | Kind::Accumulator => quote!(output::<#size>),
                Kind::Pushed(_) => quote!(pushed::<#size>),
                Kind::Gather(axes) | Kind::Scatter(axes) => {
                    let (method, axes) = (
                        if param.kind == Kind::Gather(axes) {
                            quote!(gather)
                        } else {
                            quote!(scatter)
                        },
                        number(axes),
                    );
                    quote!(#method::<#size, #axes>)
                }
            };
            self.out.extend(quote!(let #name = run.#access(#at);));
        }
        walk(&self.kernel.function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Param(param, leaf)) = *stmt
                && self.kernel[param].kind == Kind::Constant
                && !self.leaves.contains_key(&(param, leaf))
            {
                let is_scalar = self.kernel[param].layout.leaves.len() == 1;
                let name = if is_scalar {
                    self.params[param.index()].clone()
                } else {
                    self.leaf_name(param, leaf)
                };
                let (at, (ty, offset)) = (number(param.0), self.leaf(param, leaf));
                self.out.extend(quote!(let #name = run.constant::<#ty>(#at, #offset);));
                self.leaves.insert((param, leaf), name);
            }
        });
    }

    /// Those that belong to no one element.
    fn declare_common_arrays(&mut self) {
        for (name, array) in self.arrays.iter().zip(&self.kernel.function.arrays) {
            let (ty, len) = (format_ident!("{}", array.ty.name()), number(array.len));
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

    /// The body for one position.
    fn element(&mut self) {
        let function = &self.kernel.function;
        let mut is_used = vec![false; function.vars.len()];
        walk(&function.body, &mut |stmt| {
            if let Stmt::Set(var, _) | Stmt::Let(_, Expr::Get(var)) = stmt {
                is_used[var.index()] = true;
            }
        });
        for ((var, info), names) in (0..)
            .map(Var)
            .zip(&function.vars)
            .zip(&self.vars)
            .filter(|((var, _), _)| is_used[var.index()])
        {
            let zero = zero(info.ty, self.var_varies(var));
            self.out.extend(quote!(#(let mut #names = #zero;)*));
        }
        let mut items = 0;
        for (array, info) in
            (0..).map(Array).zip(&function.arrays).filter(|(_, info)| info.space == Space::Local)
        {
            let (name, zero, len) = (
                &self.arrays[array.index()],
                zero(info.ty, self.array_varies(array)),
                number(info.len),
            );
            items += u64::from(info.len);
            let heap = (items > STACK_ITEMS).then(|| quote!(::std::vec!));
            self.out.extend(quote!(let mut #name = #heap[#zero; #len];));
        }
        for (id, param) in self.kernel.each_param() {
            if matches!(param.kind, Kind::Pushed(Some(_))) && self.strategy.is_none() {
                let count = self.names.claim(&format!("{}_count", param.name));
                self.out.extend(quote!(let mut #count = 0u32;));
                self.push_counts.insert(id, count);
            }
        }
        // The optimiser has done this for lanes.
        if self.strategy.is_none() {
            self.read_repeated_inputs();
        }
        let active = self.first_active();
        self.block(&function.body, active.clone(), None);
        self.finish_outputs(&active);
    }

    /// Loads once each leaf of an input that the kernel names several times, which spares rustc much work.
    fn read_repeated_inputs(&mut self) {
        let mut reads = BTreeMap::new();
        walk(&self.kernel.function.body, &mut |stmt| {
            if let Stmt::Let(_, Expr::Param(param, leaf)) = *stmt
                && self.kernel[param].kind == Kind::Input
            {
                *reads.entry((param, leaf)).or_insert(0) += 1;
            }
        });
        for ((param, leaf), _) in reads.into_iter().filter(|&(_, reads)| reads > 1) {
            let (name, load) = (self.leaf_name(param, leaf), self.input(param, leaf));
            self.out.extend(quote!(let #name = #load;));
            self.leaves.insert((param, leaf), name);
        }
    }

    /// A reduce function, applied down the planes of the run.
    fn fold(&mut self, accumulator: ParamId) {
        let input = self.kernel.find(Kind::Input).expect("a reduce function has an input");
        let mut results = Vec::new();
        for leaf in 0..self.kernel[accumulator].layout.leaves.len() as u32 {
            let (name, first) = (self.leaf_name(accumulator, leaf), self.input(input, leaf));
            self.out.extend(quote!(let mut #name = #first;));
            results.push(Spelling::name(
                &name,
                if self.strategy.is_some() { Spread::Varying } else { Spread::Uniform },
            ));
            self.leaves.insert((accumulator, leaf), name);
        }
        let step = self.nested(Writer::element);
        let after = if self.strategy.is_some() { quote!(span_after) } else { quote!(after) };
        self.out.extend(quote! {
            let mut at = at;
            while let Some(next) = run.#after(at) { at = next; #step }
        });
        self.store(accumulator, &results, None);
    }

    /// The statements that `write` adds.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) -> TokenStream {
        let (outer, located) = (std::mem::take(&mut self.out), self.located.len());
        write(self);
        self.located.truncate(located);
        std::mem::replace(&mut self.out, outer)
    }

    /// Calls `write` for each row of the tile, or if they are all alike, for the first.
    pub fn each_row(&mut self, differs: bool, mut write: impl FnMut(&mut Self)) {
        for row in 0..if differs { self.positions.len() } else { 1 } {
            self.row = row;
            write(self);
        }
        self.row = 0;
    }

    /// The position of the element, or the span of the lanes.
    pub fn at(&self) -> &Ident {
        &self.positions[self.row]
    }

    pub fn temporary(&mut self, stem: &str) -> Ident {
        self.temporaries += 1;
        self.names.claim(&format!("{stem}{}", self.temporaries))
    }

    fn leaf_name(&mut self, param: ParamId, leaf: u32) -> Ident {
        self.names.claim(&format!("{}_{leaf}", self.kernel[param].name))
    }

    /// A leaf's type in memory, and its offset.
    pub fn leaf(&self, param: ParamId, leaf: u32) -> (TokenStream, Literal) {
        let leaf = self.kernel[param].layout.leaves[leaf as usize];
        (stored(leaf.format), number(leaf.offset))
    }

    pub fn spread(&self, value: Value) -> Spread {
        self.strategy.map_or(Spread::Uniform, |strategy| strategy.divergence.value(value))
    }

    pub fn var_varies(&self, var: Var) -> bool {
        self.strategy.is_some_and(|strategy| strategy.divergence.var_varies(var))
    }

    pub fn array_varies(&self, array: Array) -> bool {
        self.strategy.is_some_and(|strategy| strategy.divergence.array_varies(array))
    }
}

pub fn zero(ty: Ty, has_lanes: bool) -> TokenStream {
    let (lanes, zero) = (lanes_type(ty), literal(Const::of(ty, 0.0)).tokens);
    if has_lanes { quote!(#lanes::splat(#zero)) } else { zero }
}
