//! C's types in Rust, and the definitions of structs and unions.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Emitter;
use super::item::documentation;
use crate::check::types::{Bits, Field, FunctionType, Layout, Length, RecordId, Scalar, Type};
use crate::emit::rust::text::number;

pub fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::Char => "i8",
        Scalar::UChar | Scalar::Fixed => "u8",
        Scalar::Short => "i16",
        Scalar::UShort | Scalar::ShortFixed => "u16",
        Scalar::Int => "i32",
        Scalar::UInt | Scalar::Enum => "u32",
        Scalar::Long => "i64",
        Scalar::ULong => "u64",
        Scalar::Half => "f16",
        Scalar::Float => "f32",
        Scalar::Double => "f64",
    }
}

pub fn scalar(scalar: Scalar) -> TokenStream {
    let name = format_ident!("{}", scalar_name(scalar));
    if scalar == Scalar::Half { quote!(::brook::#name) } else { quote!(#name) }
}

/// The type and the value of a variable, inside the type that gives it `align` if it needs one.
pub fn aligned(
    align: Option<u64>,
    ty: TokenStream,
    value: TokenStream,
) -> (TokenStream, TokenStream) {
    match align.map(|bytes| format_ident!("Aligned{bytes}")) {
        Some(wrapper) => (quote!(c::#wrapper<#ty>), quote!(c::#wrapper(#value))),
        None => (ty, value),
    }
}

fn vector(lane: Scalar, count: u8) -> TokenStream {
    let stem = match lane {
        Scalar::Char => "Char",
        Scalar::UChar | Scalar::Fixed => "Uchar",
        Scalar::Short => "Short",
        Scalar::UShort | Scalar::ShortFixed => "Ushort",
        Scalar::Int => "Int",
        Scalar::UInt | Scalar::Enum => "Uint",
        Scalar::Float => "Float",
        Scalar::Double => "Double",
        Scalar::Half => "Half",
        Scalar::Long => "Long",
        Scalar::ULong => "Ulong",
        Scalar::Bool => {
            let (name, lane) = (format_ident!("Vector{count}"), scalar(lane));
            return quote!(c::#name::<#lane>);
        }
    };
    let name = format_ident!("{stem}{count}");
    quote!(::brook::#name)
}

impl Emitter<'_> {
    /// A variable-length array is spelled as its fixed part, and is only ever pointed to.
    pub(super) fn ty(&mut self, ty: &Type) -> TokenStream {
        match ty.fixed_part() {
            Type::Invalid | Type::Void | Type::Function(_) => quote!(()),
            Type::Scalar(lane) => scalar(*lane),
            Type::Vector(lane, count) => vector(*lane, *count),
            Type::Stream(_) => quote!(c::Stream),
            Type::Record(id) => {
                self.used.records.entry(*id).or_default();
                let name = &self.items.records[id.0 as usize].name;
                quote!(#name)
            }
            Type::Array(element, length) => {
                let length = number(if let Length::Fixed(length) = *length { length } else { 0 });
                let element = self.ty(element);
                quote!([#element; #length])
            }
            Type::Pointer(pointee) => match &**pointee {
                Type::Void => quote!(*mut c_void),
                Type::Function(function) => {
                    let function = self.function_type(function, false);
                    quote!(Option<#function>)
                }
                pointee => {
                    let pointee = self.ty(pointee);
                    quote!(*mut #pointee)
                }
            },
        }
    }

    /// One of the program's own functions takes its `...` as an array.
    pub(super) fn function_type(&mut self, function: &FunctionType, is_own: bool) -> TokenStream {
        let mut parameters: Vec<_> =
            function.parameters.iter().map(|ty| self.parameter_type(ty)).collect();
        parameters.extend(
            function.is_variadic.then(|| if is_own { quote!(*mut i64) } else { quote!(...) }),
        );
        let result = self.result_type(&function.result);
        quote!(unsafe extern "C" fn(#(#parameters),*) #result)
    }

    pub(super) fn parameter_type(&mut self, ty: &Type) -> TokenStream {
        if let Type::Stream(_) = ty { quote!(&c::Stream) } else { self.ty(ty) }
    }

    pub(super) fn result_type(&mut self, ty: &Type) -> TokenStream {
        let spelled = self.ty(ty);
        if *ty == Type::Void { quote!() } else { quote!(-> #spelled) }
    }

    /// The records that have been used, and those that their members use.
    pub(super) fn records(&mut self) -> TokenStream {
        let mut written = std::collections::BTreeMap::new();
        while written.len() < self.used.records.len() {
            for (id, is_element) in self.used.records.clone() {
                written.entry(id).or_insert_with(|| self.record(id, is_element));
            }
        }
        written.into_values().collect()
    }

    fn record(&mut self, id: RecordId, is_element: bool) -> TokenStream {
        let record = self.types.record(id);
        let (members, doc) = (self.members(id), documentation(&record.doc));
        let keyword =
            if record.is_union && !members.is_empty() { quote!(union) } else { quote!(struct) };
        let names = &self.items.records[id.0 as usize];
        let bit_fields = record.fields.iter().zip(&names.fields).filter_map(|(field, name)| {
            let Bits { shift, width } = field.bits?;
            let (offset, shift, width) = (number(field.offset), number(shift), number(width));
            Some(quote!(pub const #name: c::BitField = c::BitField { offset: #offset, shift: #shift, width: #width };))
        });
        let mut associated: Vec<_> = bit_fields.collect();
        let align = record
            .layout
            .filter(|layout| layout.align > self.members_align(id))
            .map(|layout| number(layout.align))
            .into_iter();
        associated.extend(is_element.then(|| self.layout_function(id)));
        let name = &names.name;
        let associated = (!associated.is_empty()).then(|| quote!(impl #name { #(#associated)* }));
        quote! {
            #doc
            #[derive(Clone, Copy)]
            #[repr(C #(, align(#align))*)]
            pub #keyword #name { #(#members),* }
            #associated
        }
    }

    fn members(&mut self, id: RecordId) -> Vec<TokenStream> {
        let (record, mut members) = (self.types.record(id), Vec::new());
        let mut fillers = self.fillers(id).into_iter().peekable();
        for index in 0..=record.fields.len() {
            if let Some((_, size)) = fillers.next_if(|(before, _)| *before == index) {
                let (name, size) =
                    (&self.items.records[id.0 as usize].fillers[index], number(size));
                members.push(quote!(pub #name: [u8; #size]));
            }
            if let Some(field @ Field { ty, doc, bits: None, .. }) = record.fields.get(index) {
                let (ty, doc) = (self.ty(ty), documentation(doc));
                let ty = if self.types.is_packed(field) { quote!(c::Unaligned<#ty>) } else { ty };
                let name = &self.items.records[id.0 as usize].fields[index];
                members.push(quote!(#doc pub #name: #ty));
            }
        }
        members
    }

    /// The layout that Rust gives a member.
    fn member_layout(&self, field: &Field) -> Option<Layout> {
        let layout = self.types.layout(&field.ty).filter(|_| field.bits.is_none())?;
        let align = match field.ty.innermost_element() {
            _ if self.types.is_packed(field) => 1,
            Type::Record(_) => layout.align,
            _ => layout.align.min(self.types.target.rust_wide_align),
        };
        Some(Layout { align, ..layout })
    }

    /// The alignment that a record has in Rust from its members alone.
    fn members_align(&self, id: RecordId) -> u64 {
        let layouts =
            self.types.record(id).fields.iter().filter_map(|field| self.member_layout(field));
        layouts.map(|layout| layout.align).fold(1, u64::max)
    }

    /// The gaps that are more than padding: the index of the field that each is before, and its bytes.
    pub(super) fn fillers(&self, id: RecordId) -> Vec<(usize, u64)> {
        let record = self.types.record(id);
        let Some(whole) = record.layout else { return Vec::new() };
        let has_bits = record.fields.iter().any(|field| field.bits.is_some());
        let plain = record.fields.iter().enumerate().filter(|(_, field)| field.bits.is_none());
        let places = plain
            .filter_map(|(index, field)| Some((index, field.offset, self.member_layout(field)?)));
        let end_of_record = (record.fields.len(), whole.size, Layout { size: 0, ..whole });
        let (mut fillers, mut end) = (Vec::new(), 0u64);
        for (index, offset, layout) in places.chain([end_of_record]) {
            if offset > end.next_multiple_of(if has_bits { 1 } else { layout.align })
                || record.is_union && has_bits && offset > 0
            {
                fillers.push((index, if record.is_union { offset } else { offset - end }));
            }
            end = end.max(offset + layout.size);
        }
        fillers
    }

    /// The expression that describes an element type to the runtime.
    pub(super) fn layout(&mut self, element: &Type) -> TokenStream {
        if let Type::Record(id) = *element {
            self.used.records.insert(id, true);
            let super::names::RecordNames { name, layout, .. } = &self.items.records[id.0 as usize];
            return quote!(#name::#layout());
        }
        let (lane, count) = element.lanes().unwrap_or((Scalar::Int, 1));
        let (format, count) = (stored_format(lane), number(count));
        quote!(c::lanes(#format, #count))
    }

    fn layout_function(&self, id: RecordId) -> TokenStream {
        let (ty, mut runs) = (Type::Record(id), Vec::new());
        self.scalar_runs(&ty, 0, &mut runs);
        let runs = runs.into_iter().map(|(offset, lane, count)| {
            let (offset, format, count) = (number(offset), stored_format(lane), number(count));
            quote!((#offset, #format, #count))
        });
        let (name, size) = (
            &self.items.records[id.0 as usize].layout,
            number(self.types.size_of(&ty).unwrap_or(0)),
        );
        quote!(pub fn #name() -> ::brook::raw::Layout { c::members(#size, &[#(#runs),*]) })
    }

    /// Appends the offset, type and length of each run of neighbouring scalars in `ty`.
    fn scalar_runs(&self, ty: &Type, offset: u64, runs: &mut Vec<(u64, Scalar, u64)>) {
        match (ty.innermost_element(), self.types.size_of(ty).unwrap_or(0)) {
            (element @ Type::Record(id), size) => {
                let stride = self.types.size_of(element).unwrap_or(1).max(1);
                for start in (offset..offset + size).step_by(stride as usize) {
                    for field in &self.types.record(*id).fields {
                        self.scalar_runs(&field.ty, start + field.offset, runs);
                    }
                }
            }
            (&(Type::Scalar(lane) | Type::Vector(lane, _)), size) => match runs.last_mut() {
                Some((start, kind, count))
                    if *kind == lane && *start + *count * lane.size() == offset =>
                {
                    *count += size / lane.size();
                }
                _ => runs.push((offset, lane, size / lane.size())),
            },
            _ => {}
        }
    }
}

fn stored_format(lane: Scalar) -> TokenStream {
    let name = match lane {
        Scalar::Enum => format_ident!("I32"),
        Scalar::Fixed => format_ident!("Unorm8"),
        Scalar::ShortFixed => format_ident!("Unorm16"),
        _ => format_ident!("{}", scalar_name(lane).to_uppercase()),
    };
    quote!(c::Format::#name)
}
