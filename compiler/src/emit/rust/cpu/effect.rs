//! Spells assignments and writes. Those that lanes cannot make at once are made lane by lane.

use brook_kernel::ir::{Array, Kind, ParamId, Space, Stmt, Value, Var};
use proc_macro2::TokenStream;
use quote::quote;

use super::control::Active;
use super::divergence::Spread;
use super::expr::Spelling;
use super::function::{Writer, zero};
use crate::emit::rust::text::number;

impl<'k> Writer<'k> {
    pub fn effect(&mut self, stmt: &'k Stmt, active: &Active) {
        let mask = active.mask.as_ref().map(|mask| quote!(#mask));
        match stmt {
            Stmt::Set(var, value) => {
                let is_blended =
                    self.strategy.is_some_and(|strategy| strategy.divergence.is_blended(stmt));
                let mask = mask.filter(|_| is_blended);
                self.each_row(self.vars[var.index()].len() > 1, |writer| {
                    writer.assign(*var, *value, mask.as_ref())
                });
            }
            Stmt::SetItem(array, index, value) => self.assign_item(*array, *index, *value, mask),
            Stmt::Clear(array) => {
                let (name, varies) = (&self.arrays[array.index()], self.array_varies(*array));
                let zero = zero(self.kernel.function[*array].ty, varies);
                self.out.extend(match mask.filter(|_| varies) {
                    Some(mask) => {
                        quote!(for item in &mut #name { *item = #zero.when(#mask, *item); })
                    }
                    None => quote!(#name.fill(#zero);),
                });
            }
            Stmt::Scatter { param, index, leaves, .. } => {
                let index = self.index_in_lane(index);
                let mut writes = TokenStream::new();
                for &(leaf, value) in leaves {
                    let value = self.settled(value).in_lane();
                    let (name, (ty, offset)) =
                        (&self.params[param.index()], self.leaf(*param, leaf));
                    writes.extend(quote!(#name.set::<#ty>(#index, #offset, #value);));
                }
                self.write_each(writes, mask);
            }
            Stmt::Push(param, values, _) => self.push(*param, values, mask),
            Stmt::Output(param, values) if self.defers_outputs => {
                values.iter().for_each(|&value| self.keep(value));
                self.outputs.push((*param, values));
            }
            Stmt::Output(param, values) => {
                self.each_row(true, |writer| writer.output(*param, values, mask.clone()))
            }
            Stmt::Discard(condition) => {
                self.keep(*condition);
                self.discard = Some(*condition);
            }
            _ => unreachable!("{stmt:?} is not an effect of a kernel"),
        }
    }

    /// Writes the outputs that were left for the end of the element.
    pub fn finish_outputs(&mut self, active: &Active) {
        for (param, values) in std::mem::take(&mut self.outputs) {
            let kept = self.discard.map(|discard| match self.strategy {
                Some(_) => active.and([self.lanes(discard), quote!(.not())].into_iter().collect()),
                None => [quote!(!), self.get(discard).operand()].into_iter().collect(),
            });
            if self.kernel[param].kind != Kind::Accumulator {
                self.output(param, values, kept);
                continue;
            }
            for (leaf, &value) in (0..).zip(values) {
                let name = &self.leaves[&(param, leaf)];
                let value = if self.strategy.is_some() {
                    self.lanes(value)
                } else {
                    self.get(value).tokens.clone()
                };
                self.out.extend(quote!(#name = #value;));
            }
        }
    }

    /// Names a value, so that later assignments leave it as it is here.
    fn keep(&mut self, value: Value) {
        let copy = self.copy(&self.get(value).clone());
        self.values[value.index()] = vec![copy];
    }

    fn assign(&mut self, var: Var, value: Value, mask: Option<&TokenStream>) {
        let name = &self.vars[var.index()][self.row];
        let value =
            if self.var_varies(var) { self.lanes(value) } else { self.get(value).tokens.clone() };
        let blend = mask.map(|mask| quote!(.when(#mask, #name)));
        self.out.extend(quote!(#name = #value #blend;));
    }

    fn assign_item(&mut self, array: Array, index: Value, value: Value, mask: Option<TokenStream>) {
        if self.spread(index) != Spread::Uniform {
            let (index, value) = (self.settled(index).in_lane(), self.settled(value).in_lane());
            let item = self.item(array, &index);
            return self.write_each_lane(quote!(#item.set_lane(lane, #value);), mask);
        }
        let index = self.settled(index).tokens;
        let (name, item, scalar) =
            (&self.arrays[array.index()], self.item(array, &index), &self.get(value).tokens);
        let assignment = if self.kernel.function[array].space == Space::Shared {
            quote!(if member.is_inside { #name.item(#index).set(#scalar); })
        } else if self.array_varies(array) {
            let (value, blend) = (self.lanes(value), mask.map(|mask| quote!(.when(#mask, #item))));
            quote!(#item = #value #blend;)
        } else {
            quote!(#item = #scalar;)
        };
        self.out.extend(assignment);
    }

    fn push(&mut self, param: ParamId, values: &[Value], mask: Option<TokenStream>) {
        let values: Vec<_> = values.iter().map(|&value| self.settled(value)).collect();
        let (name, record) = (&self.params[param.index()], self.record(param, &values));
        let mut push = match self.kernel.group {
            Some(_) => quote!(#record #name.push_from(run, at, record);),
            None => quote!(#record #name.push(record);),
        };
        if let (Kind::Pushed(Some(bound)), Some(count)) =
            (self.kernel[param].kind, self.push_counts.get(&param))
        {
            let bound = number(bound);
            push = quote!(if #count < #bound { #count += 1; #push });
        }
        self.write_each(push, mask);
    }

    /// `condition` is a mask, or in the plain form, a `bool`.
    fn output(&mut self, param: ParamId, values: &[Value], condition: Option<TokenStream>) {
        let is_at_once = values.len() == 1 && condition.is_none();
        let values: Vec<_> = values
            .iter()
            .map(|&value| if is_at_once { self.get(value).clone() } else { self.settled(value) })
            .collect();
        self.store(param, &values, condition);
    }

    /// Writes the element of an output stream at this position.
    pub fn store(&mut self, param: ParamId, values: &[Spelling], condition: Option<TokenStream>) {
        let (name, span, (ty, _)) = (&self.params[param.index()], self.at(), self.leaf(param, 0));
        let at = if self.strategy.is_some() { quote!(#span.lane(lane)) } else { quote!(#span) };
        let write = match values {
            [value] if self.strategy.is_some() && condition.is_none() => {
                let lanes = value.lanes(self.kernel[param].layout.leaves[0].format.ty());
                return self.out.extend(quote!(#name.store::<#ty>(#span, #lanes);));
            }
            [value] => {
                let value = value.in_lane();
                quote!(#name.set::<#ty>(#at, #value);)
            }
            _ => {
                [self.record(param, values), quote!(#name.put(#at, record);)].into_iter().collect()
            }
        };
        self.write_each(write, condition);
    }

    /// Statements that leave an element in `record`.
    fn record(&self, param: ParamId, values: &[Spelling]) -> TokenStream {
        let leaves = (0..).zip(values).map(|(leaf, value)| {
            let (value, (ty, offset)) = (value.in_lane(), self.leaf(param, leaf));
            quote!(record.set::<#ty>(#offset, #value);)
        });
        quote!(let mut record = Record::ZERO; #(#leaves)*)
    }

    /// Makes a write to memory for each element that is to have it.
    fn write_each(&mut self, write: TokenStream, condition: Option<TokenStream>) {
        if self.strategy.is_some() {
            return self.write_each_lane(write, condition);
        }
        let conditions: Vec<_> = self
            .kernel
            .group
            .map(|_| quote!(member.is_inside))
            .into_iter()
            .chain(condition)
            .collect();
        self.out.extend(if conditions.is_empty() {
            write
        } else {
            quote!(if #(#conditions)&&* { #write })
        });
    }

    fn write_each_lane(&mut self, write: TokenStream, mask: Option<TokenStream>) {
        let lanes = mask.map_or_else(|| quote!(0..WIDTH), |mask| quote!(#mask.each()));
        self.out.extend(quote!(for lane in #lanes { #write }));
    }
}
