//! Places, assignments, and expressions that are evaluated only for their effects.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::expression::{operator, wrapping_method};
use super::types::scalar;
use super::{Emitter, operand};
use crate::check::host::tree::{Expr, ExprKind, LocalId};
use crate::check::types::{Length, Scalar, Type};
use crate::emit::rust::text::number;

/// Something that can be read and assigned.
pub enum Place {
    /// A Rust place expression.
    Memory(TokenStream),
    /// A `BitField` constant, and the struct that has it.
    Bits { field: TokenStream, record: TokenStream, is_temporary: bool },
}

impl Place {
    pub fn load(&self, ty: &Type) -> TokenStream {
        operand(match (self, ty) {
            (Place::Memory(place), Type::Stream(_)) => quote!(#place.clone()),
            (Place::Memory(place), _) => place.clone(),
            (Place::Bits { field, record, is_temporary }, _) => {
                let address =
                    if *is_temporary { quote!(&{ #record }) } else { quote!(&raw const #record) };
                let lane = ty.scalar().unwrap_or(Scalar::Int);
                let name = scalar(lane);
                match lane {
                    Scalar::Bool => quote!(#field.get(#address) != 0),
                    _ if lane.is_signed() => quote!(#field.get_signed(#address) as #name),
                    _ => quote!(#field.get(#address) as #name),
                }
            }
        })
    }

    /// The memory that is changed: for a bit-field, its whole struct.
    pub fn memory(&self) -> &TokenStream {
        let (Place::Memory(memory) | Place::Bits { record: memory, .. }) = self;
        memory
    }
}

impl Emitter<'_> {
    /// The place that `expr` names; a temporary one if it is only a value.
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        Place::Memory(match &expr.kind {
            ExprKind::Local(id) => {
                let (name, inside) =
                    (self.locals.get(id), self.wrapped_local(*id).then(|| quote!(.0)));
                quote!(#name #inside)
            }
            ExprKind::Global(id) => {
                self.used.globals.insert(*id);
                let (name, inside) =
                    (&self.items.globals[id.0 as usize], self.host[*id].align.map(|_| quote!(.0)));
                quote!(#name #inside)
            }
            ExprKind::Part(whole, index) => {
                let memory = self.place(whole).memory().clone();
                return self.part_place(memory, &whole.ty, *index, !whole.is_place());
            }
            ExprKind::Deref(pointer) => match constant_element(expr) {
                Some((array, index)) => {
                    let (array, index) = (self.place(array).memory().clone(), number(index));
                    quote!(#array[#index])
                }
                None => {
                    let pointer = self.typed(pointer);
                    self.dereference(pointer, &expr.ty)
                }
            },
            _ => self.typed(expr),
        })
    }

    /// Whether a local is kept inside a type that aligns it.
    fn wrapped_local(&self, id: LocalId) -> bool {
        self.host[id].align.is_some() && !self.host[id].ty.is_variable_length()
    }

    /// A field or lane of `whole`, which has type `ty`.
    pub(super) fn part_place(
        &mut self,
        whole: TokenStream,
        ty: &Type,
        index: usize,
        is_temporary: bool,
    ) -> Place {
        let Type::Record(id) = *ty else {
            let lane = format_ident!("{}", ["x", "y", "z", "w"][index]);
            return Place::Memory(quote!(#whole.#lane));
        };
        let record = self.ty(ty);
        let name = &self.items.records[id.0 as usize].fields[index];
        let field = &self.types.record(id).fields[index];
        if field.bits.is_some() {
            return Place::Bits { field: quote!(#record::#name), record: whole, is_temporary };
        }
        if !self.types.is_union(ty) || is_temporary {
            let inside = self.types.is_packed(field).then(|| quote!(.0));
            return Place::Memory(quote!(#whole.#name #inside));
        }
        // rustc's jump threading takes the fields of a union to be apart, and so loses a store to
        // one that is read through another (rust-lang/rust#161898). A cast pointer names no field.
        let member = self.ty(&field.ty);
        Place::Memory(self.dereference(quote!((&raw mut #whole).cast::<#member>()), &field.ty))
    }

    /// The place of type `ty` that `pointer` points to.
    fn dereference(&mut self, pointer: TokenStream, ty: &Type) -> TokenStream {
        if !self.may_misalign || matches!(ty, Type::Stream(_)) {
            return operand(quote!(*#pointer));
        }
        let ty = self.ty(ty);
        quote!((*#pointer.cast::<c::Unaligned<#ty>>()).0)
    }

    /// A `*mut` to a place.
    pub(super) fn address(&mut self, expr: &Expr) -> TokenStream {
        if let ExprKind::Deref(pointer) = &expr.kind {
            return self.typed(pointer);
        }
        let place = self.place(expr).memory().clone();
        operand(match expr.ty {
            Type::Stream(_) => quote!(#place.address()),
            _ if expr.ty.is_variable_length() => quote!(#place.start()),
            _ => quote!(&raw mut #place),
        })
    }

    /// The statement that stores `value`.
    pub(super) fn store(&mut self, place: &Place, value: &Expr) -> TokenStream {
        match place {
            Place::Memory(place) if matches!(value.ty, Type::Stream(_)) => {
                let value = self.value(value);
                quote!(#place.set(#value);)
            }
            Place::Memory(place) => {
                if let ExprKind::Binary(op, left, right) = &value.kind
                    && matches!(left.kind, ExprKind::Target)
                    && wrapping_method(*op, &left.ty).is_none()
                {
                    let (right, op) = (self.right_operand(*op, right), operator(*op, "="));
                    return quote!(#place #op #right;);
                }
                let value = self.value(value);
                quote!(#place = #value;)
            }
            Place::Bits { field, record, .. } => {
                let value = self.typed(value);
                quote!(#field.set(&raw mut #record, #value as u64);)
            }
        }
    }

    /// Stores a value that may read what `place` holds now.
    fn update(&mut self, place: &Place, value: &Expr) -> TokenStream {
        self.targets.push(place.load(&value.ty));
        let statement = self.store(place, value);
        self.targets.pop();
        statement
    }

    /// `target` as a place that stays the same however often it is used, after the statement
    /// that makes it so.
    fn pinned(&mut self, target: &Expr) -> (TokenStream, Place) {
        let mut place = self.place(target);
        if is_variable(target) {
            return (TokenStream::new(), place);
        }
        let ty = match (&place, &target.kind) {
            (Place::Bits { .. }, ExprKind::Part(whole, _)) => &whole.ty,
            _ => &target.ty,
        };
        let (name, memory) = (self.names.claim("place"), place.memory().clone());
        let (Place::Memory(pinned) | Place::Bits { record: pinned, .. }) = &mut place;
        *pinned = self.dereference(quote!(#name), ty);
        (quote!(let #name = &raw mut #memory;), place)
    }

    /// An assignment whose value is used.
    pub(super) fn assignment_value(
        &mut self,
        target: &Expr,
        value: &Expr,
        yields_old: bool,
    ) -> TokenStream {
        let mark = self.names.mark();
        let (pin, place) = self.pinned(target);
        let old = yields_old.then(|| self.names.claim("old"));
        let (store, current) = (self.update(&place, value), place.load(&target.ty));
        self.names.release(mark);
        match old {
            Some(old) => quote!({ #pin let #old = #current; #store #old }),
            None => quote!({ #pin #store #current }),
        }
    }

    /// The statements that do what `expr` does.
    pub(super) fn effect(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            _ if expr.is_pure() => TokenStream::new(),
            ExprKind::Convert(value) => self.effect(value),
            ExprKind::Comma(first, second) => {
                [self.effect(first), self.effect(second)].into_iter().collect()
            }
            ExprKind::Assign { target, value } => {
                let place = self.place(target);
                self.store(&place, value)
            }
            ExprKind::Update { target, value, .. } if target.is_pure() => {
                let place = self.place(target);
                self.update(&place, value)
            }
            ExprKind::Update { target, value, .. } => {
                let mark = self.names.mark();
                let (pin, place) = self.pinned(target);
                let store = self.update(&place, value);
                self.names.release(mark);
                quote!({ #pin #store })
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.value(condition), self.effect(then), self.effect(otherwise));
                let otherwise = (!otherwise.is_empty()).then(|| quote!(else { #otherwise }));
                quote!(if #condition { #then } #otherwise)
            }
            ExprKind::Statements(statements, value) => self
                .statement_expression(statements, |it| {
                    value.iter().map(|value| it.effect(value)).collect()
                }),
            ExprKind::Assert(condition, text) => {
                let (holds, site) = (self.value(condition), self.site(expr.span));
                quote!(c::assert(#holds, #text, #site);)
            }
            _ => {
                let value = self.typed(expr);
                quote!(#value;)
            }
        }
    }
}

/// Whether the place is a variable or a member of one, so that no assignment can move it.
fn is_variable(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Local(_) | ExprKind::Global(_) => true,
        ExprKind::Part(whole, _) => is_variable(whole),
        _ => constant_element(place).is_some_and(|(array, _)| is_variable(array)),
    }
}

/// The array and index of an element that is plainly in bounds, and so can be written `a[2]`.
fn constant_element(element: &Expr) -> Option<(&Expr, u64)> {
    let (array, index) = element.as_array_element()?;
    let (Type::Array(_, Length::Fixed(length)), ExprKind::Int(index)) = (&array.ty, &index.kind)
    else {
        return None;
    };
    let index = u64::try_from(*index).ok().filter(|index| index < length)?;
    (array.is_place() && !array.ty.is_variable_length()).then_some((array, index))
}
