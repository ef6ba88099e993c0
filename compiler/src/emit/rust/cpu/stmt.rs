//! Spells statements.

use brook_kernel::ir::lanes::Write;
use brook_kernel::ir::{
    Array, Atomic, AtomicPlace, Counter, Kind, ParamId, Space, Stmt, Turns, Update, Value,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::expr::{function, module};
use super::function::{Writer, zero};

impl Writer<'_> {
    pub fn block(&mut self, block: &[Stmt]) {
        for (at, stmt) in block.iter().enumerate() {
            let spelled = match stmt {
                Stmt::Let(value, expr) => self.define(*value, expr),
                Stmt::Discard(condition) => {
                    let (condition, outputs) =
                        (self.operand(*condition), self.braced(&block[at + 1..]));
                    return self.out.extend(quote!(if !#condition #outputs));
                }
                _ => self.stmt(stmt),
            };
            self.out.extend(spelled);
        }
    }

    fn braced(&mut self, block: &[Stmt]) -> TokenStream {
        let statements = self.nested(|writer| writer.block(block));
        quote!({ #statements })
    }

    fn stmt(&mut self, stmt: &Stmt) -> TokenStream {
        match stmt {
            Stmt::Set(var, value) => {
                let (var, value) = (&self.vars[var.index()], self.get(*value));
                quote!(#var = #value;)
            }
            Stmt::SetItem(array, index, value) => self.set_item(*array, *index, *value),
            Stmt::Clear(array) => {
                let (name, zero) = (&self.arrays[array.index()], zero(self.function[*array].ty));
                quote!(#name.fill(#zero);)
            }
            Stmt::If(condition, then, otherwise) => self.branch(*condition, then, otherwise),
            Stmt::Loop(turns, body) => self.repeat(*turns, body),
            Stmt::Break => quote!(break;),
            Stmt::Call { callee, arguments, results } => {
                let (callee, arguments) = (self.callee(*callee), self.each(arguments));
                let results = results.iter().map(|var| &self.vars[var.index()]);
                quote!((#(#results,)*) = self::#callee(run #(, #arguments)*);)
            }
            Stmt::Return(values) => {
                let values = self.each(values);
                quote!((#(#values,)*))
            }
            Stmt::Atomic(atomic) => self.atomic(atomic),
            Stmt::Sync => quote!(sync().await;),
            Stmt::Output(param, values) if self.kernel[*param].kind == Kind::Accumulator => {
                let (totals, values) =
                    ((0..).map(|leaf| &self.leaves[&(*param, leaf)]), self.each(values));
                let totals = totals.take(values.len());
                quote!((#(#totals,)*) = (#(#values,)*);)
            }
            Stmt::Lanes(write) => self.lanes_write(write),
            _ => {
                let write = self.write(stmt);
                self.if_inside(write)
            }
        }
    }

    fn branch(&mut self, condition: Value, then: &[Stmt], otherwise: &[Stmt]) -> TokenStream {
        let (holds, operand) = (self.get(condition), self.operand(condition));
        match [then, otherwise].map(|block| (!block.is_empty()).then(|| self.braced(block))) {
            [None, None] => TokenStream::new(),
            [then, None] => quote!(if #holds #then),
            [None, otherwise] => quote!(if !#operand #otherwise),
            [then, otherwise] => quote!(if #holds #then else #otherwise),
        }
    }

    fn repeat(&mut self, turns: Turns, body: &[Stmt]) -> TokenStream {
        let body = self.nested(|writer| writer.block(body));
        let Turns::Counted(Counter { var, from, to }) = turns else {
            return quote!(loop { #body });
        };
        let (counter, from, to) = (&self.vars[var.index()], self.get(from), self.operand(to));
        quote!(#counter = #from; while #counter < #to { #body #counter += 1; })
    }

    fn set_item(&mut self, array: Array, index: Value, value: Value) -> TokenStream {
        let (name, item, value) =
            (&self.arrays[array.index()], self.item(array, index), self.get(value));
        match self.function[array].space {
            Space::Shared => {
                let index = self.get(index);
                self.if_inside(quote!(#name.item(#index).set(#value);))
            }
            _ if self.is_in_lane => quote!(#item.set_lane(lane, #value);),
            _ => quote!(#item = #value;),
        }
    }

    fn atomic(&self, atomic: &Atomic) -> TokenStream {
        let (result, ty) = (&self.vars[atomic.result.index()], self.function[atomic.result].ty);
        let (operand, zero) = (self.get(atomic.operand), zero(ty));
        let new = match atomic.update {
            Update::Combine(op) => {
                let (module, function) = (module(ty), function(op, ty));
                quote!(|held| #module::#function(held, #operand))
            }
            Update::Exchange => quote!(|_| #operand),
            Update::ExchangeIf(expected) => {
                let expected = self.operand(expected);
                quote!(|held| if held == #expected { #operand } else { held })
            }
        };
        let old = match &atomic.place {
            AtomicPlace::Element { param, part, index } => {
                let (name, index, (ty, offset)) =
                    (&self.params[param.index()], self.index(index), self.part(*param, *part));
                quote!(#name.update::<#ty>(#index, #offset, #new))
            }
            AtomicPlace::Item(array, index) => {
                let (name, index) = (&self.arrays[array.index()], self.get(*index));
                quote!(#name.update(#index, #new))
            }
        };
        match self.kernel.group {
            Some(_) => quote!(#result = if member.is_inside { #old } else { #zero };),
            None => quote!(#result = #old;),
        }
    }

    fn lanes_write(&mut self, write: &Write) -> TokenStream {
        match write {
            Write::Store(param, values, row) => {
                self.in_row(*row, |it| it.store_lanes(*param, it.each(values)))
            }
            Write::Prefetch(param, index) => {
                let (name, index) = (&self.params[param.index()], self.index(index));
                quote!(#name.prefetch(#index);)
            }
            Write::Each { mask, row, write } => {
                let lanes = mask
                    .map(|mask| self.get(mask))
                    .map_or(quote!(0..WIDTH), |mask| quote!(#mask.each()));
                let write = self.in_row(*row, |writer| writer.in_lane(|writer| writer.stmt(write)));
                quote!(for lane in #lanes { #write })
            }
        }
    }

    pub fn store_lanes(&self, param: ParamId, leaves: Vec<TokenStream>) -> TokenStream {
        let (name, span, (ty, _)) =
            (&self.params[param.index()], self.at(), self.part(param, 0.into()));
        if let [lanes] = &leaves[..] {
            return quote!(#name.store::<#ty>(#span, #lanes););
        }
        let leaves = self.set_leaves(param, leaves);
        quote!(let mut record = Records::ZERO; #leaves #name.store_records(#span, record);)
    }

    /// A write of one element to a parameter.
    fn write(&self, stmt: &Stmt) -> TokenStream {
        match stmt {
            Stmt::Scatter { param, index, parts, .. } => {
                let (name, index) = (&self.params[param.index()], self.index(index));
                let write = |&(part, value)| {
                    let ((ty, offset), value) = (self.part(*param, part), self.get(value));
                    quote!(#name.set::<#ty>(#index, #offset, #value);)
                };
                parts.iter().map(write).collect()
            }
            Stmt::Push(param, values, _) => self.push(*param, self.each(values)),
            Stmt::Output(param, values) => self.output(*param, self.each(values)),
            _ => unreachable!("a kernel has no {stmt:?}"),
        }
    }

    fn push(&self, param: ParamId, leaves: Vec<TokenStream>) -> TokenStream {
        let (name, record) = (&self.params[param.index()], self.record(param, leaves));
        match self.kernel.group {
            Some(_) => quote!(#record #name.push_from(run, at, record);),
            None => quote!(#record #name.push(record);),
        }
    }

    /// Writes the element of an output stream at this position.
    pub fn output(&self, param: ParamId, leaves: Vec<TokenStream>) -> TokenStream {
        let (name, at, (ty, _)) =
            (&self.params[param.index()], self.at(), self.part(param, 0.into()));
        if let [value] = &leaves[..] {
            return quote!(#name.set::<#ty>(#at, #value););
        }
        let record = self.record(param, leaves);
        quote!(#record #name.put(#at, record);)
    }

    /// Statements that leave an element in `record`.
    fn record(&self, param: ParamId, leaves: Vec<TokenStream>) -> TokenStream {
        let leaves = self.set_leaves(param, leaves);
        quote!(let mut record = Record::ZERO; #leaves)
    }

    fn set_leaves(&self, param: ParamId, leaves: Vec<TokenStream>) -> TokenStream {
        let leaves = (0..).zip(leaves).map(|(leaf, value): (u32, _)| {
            let (ty, offset) = self.part(param, leaf.into());
            quote!(record.set::<#ty>(#offset, #value);)
        });
        leaves.collect()
    }

    /// A member of a group that lies outside the domain writes nothing.
    fn if_inside(&self, write: TokenStream) -> TokenStream {
        if self.kernel.group.is_some() { quote!(if member.is_inside { #write }) } else { write }
    }
}
