//! Literals, zeros, and values that are given in braces.

use std::collections::BTreeMap;
use std::ffi::CString;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::assign::Place;
use super::types::{scalar, scalar_name};
use super::{Emitter, operand};
use crate::check::host::tree::Expr;
use crate::check::types::{Length, RecordId, Scalar, Type};
use crate::emit::rust::text::number;

/// How many zeros an array literal may spell out before the array is filled in place instead.
const MOST_ZEROS: u64 = 16;

/// A number from its sign, digits and type. Without a suffix, its context gives it its type.
fn signed(is_negative: bool, digits: String, suffix: Option<Scalar>) -> TokenStream {
    let text = digits + suffix.map_or("", scalar_name);
    let literal = text.parse::<Literal>().unwrap_or(Literal::u8_unsuffixed(0));
    if is_negative { operand(quote!(-#literal)) } else { quote!(#literal) }
}

pub fn float(value: f64, ty: Scalar, has_suffix: bool) -> TokenStream {
    let name = scalar(ty);
    let digits = match value {
        _ if ty == Scalar::Half => {
            let bits = Literal::u16_unsuffixed(half::f16::from_f32(value as f32).to_bits());
            return quote!(#name::from_bits(#bits));
        }
        _ if value.is_nan() => return quote!(#name::NAN),
        f64::INFINITY => return quote!(#name::INFINITY),
        f64::NEG_INFINITY => return quote!(#name::NEG_INFINITY),
        _ if ty == Scalar::Float => format!("{:?}", value.abs() as f32),
        _ => format!("{:?}", value.abs()),
    };
    signed(value.is_sign_negative(), digits, has_suffix.then_some(ty))
}

pub fn integer(value: i128, ty: Scalar, has_suffix: bool) -> TokenStream {
    match (ty, value != 0) {
        (Scalar::Bool, truth) => quote!(#truth),
        _ if ty.is_floating() => float(value as f64, ty, has_suffix),
        _ => signed(value < 0, value.unsigned_abs().to_string(), has_suffix.then_some(ty)),
    }
}

/// A pointer to a string literal.
pub fn text(bytes: &[u8]) -> TokenStream {
    match CString::new(bytes) {
        Ok(string) => {
            let literal = Literal::c_string(&string);
            quote!(c::text(#literal))
        }
        Err(_) => {
            let literal = Literal::byte_string(&[bytes, &[0]].concat());
            quote!(c::text_with_zeros(#literal))
        }
    }
}

/// An array of characters that starts with `bytes`.
pub fn characters(bytes: &[u8], ty: &Type) -> TokenStream {
    let literal = Literal::byte_string(bytes);
    let length = number(if let Type::Array(_, Length::Fixed(length)) = *ty { length } else { 0 });
    match ty.innermost_element() {
        &Type::CHAR => quote!(c::chars::<#length>(#literal)),
        _ => quote!(c::bytes::<#length>(#literal)),
    }
}

impl Emitter<'_> {
    /// An integer, as a character or in hexadecimal if that is how it was written.
    pub(super) fn written_integer(
        &self,
        value: i128,
        ty: Scalar,
        expr: &Expr,
        has_suffix: bool,
    ) -> TokenStream {
        let written = self.sources.snippet(expr.span);
        match u8::try_from(value) {
            _ if ty == Scalar::Bool || value < 0 => integer(value, ty, has_suffix),
            Ok(byte) if written.starts_with('\'') && written.ends_with('\'') => {
                let (byte, ty) = (Literal::byte_character(byte), scalar(ty));
                operand(quote!(#byte as #ty))
            }
            _ if written.starts_with("0x") || written.starts_with("0X") => {
                signed(false, format!("{value:#x}"), has_suffix.then_some(ty))
            }
            _ => integer(value, ty, has_suffix),
        }
    }

    /// Zero, where the context gives its type.
    pub(super) fn zero(&mut self, ty: &Type) -> TokenStream {
        match ty {
            Type::Scalar(lane) => integer(0, *lane, false),
            Type::Pointer(_) if ty.pointed_function().is_some() => quote!(None),
            Type::Pointer(_) => quote!(ptr::null_mut()),
            Type::Stream(_) => quote!(c::Stream::none()),
            Type::Array(element, Length::Fixed(length)) => {
                let (element, length) = (self.zero(element), number(*length));
                quote!([#element; #length])
            }
            _ => quote!(mem::zeroed()),
        }
    }

    /// Zero, where nothing else gives its type.
    pub(super) fn typed_zero(&mut self, ty: &Type) -> TokenStream {
        match ty {
            Type::Scalar(lane) => integer(0, *lane, true),
            Type::Stream(_) => self.zero(ty),
            _ => {
                let ty = self.ty(ty);
                quote!(mem::zeroed::<#ty>())
            }
        }
    }

    pub(super) fn aggregate(&mut self, parts: &BTreeMap<u64, Expr>, ty: &Type) -> TokenStream {
        let mut all = |count: u64, part: &Type| -> Vec<_> {
            (0..count)
                .map(|index| {
                    parts
                        .get(&index)
                        .map(|value| self.value(value))
                        .unwrap_or_else(|| self.zero(part))
                })
                .collect()
        };
        match ty {
            Type::Vector(lane, count) => {
                let lanes = all((*count).into(), &Type::Scalar(*lane));
                let ty = self.ty(ty);
                quote!(#ty::new(#(#lanes),*))
            }
            Type::Array(element, Length::Fixed(length))
                if length - parts.len() as u64 <= MOST_ZEROS =>
            {
                let elements = all(*length, element);
                quote!([#(#elements),*])
            }
            Type::Record(id)
                if !self.types.record(*id).is_union
                    && !self.types.record(*id).is_packed
                    && self.fillers(*id).is_empty() =>
            {
                self.struct_literal(parts, *id)
            }
            _ => self.filled_in_place(parts, ty),
        }
    }

    fn struct_literal(&mut self, parts: &BTreeMap<u64, Expr>, id: RecordId) -> TokenStream {
        let fields = parts.iter().map(|(&index, value)| {
            let value = self.value(value);
            let name = &self.items.records[id.0 as usize].fields[index as usize];
            quote!(#name: #value,)
        });
        let fields: TokenStream = fields.collect();
        let rest =
            (parts.len() < self.types.record(id).fields.len()).then(|| quote!(..mem::zeroed()));
        let name = self.ty(&Type::Record(id));
        operand(quote!(#name { #fields #rest }))
    }

    /// A value that starts as zero, and has each part assigned.
    fn filled_in_place(&mut self, parts: &BTreeMap<u64, Expr>, ty: &Type) -> TokenStream {
        let mark = self.names.mark();
        let whole = self.names.claim("value");
        let assignments =
            parts.iter().filter(|(_, value)| !is_zero(value)).map(|(&index, value)| {
                let place = match ty {
                    Type::Record(_) => self.part_place(quote!(#whole), ty, index as usize, false),
                    _ => {
                        let index = number(index);
                        Place::Memory(quote!(#whole[#index]))
                    }
                };
                self.store(&place, value)
            });
        let assignments: TokenStream = assignments.collect();
        self.names.release(mark);
        let (zero, ty) = (self.zero(ty), self.ty(ty));
        operand(quote!({ let mut #whole: #ty = #zero; #assignments #whole }))
    }
}

pub fn is_zero(value: &Expr) -> bool {
    use crate::check::host::tree::ExprKind::*;
    match &value.kind {
        Zero | Int(0) => true,
        Float(number) => number.to_bits() == 0,
        String(bytes) => bytes.is_empty(),
        Aggregate(parts) => parts.values().all(is_zero),
        _ => false,
    }
}
