//! Element types as Rust types, and the definitions of a program's structs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use brook_kernel::ir;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::names::Names;
use super::text::{doc, number, print};
use crate::check::program::Kernel;
use crate::check::template::TemplateArgument;
use crate::check::types::{Length, RecordId, Scalar, Type, Types};
use crate::check::{Program, kernel};
use crate::source::Sources;

/// The primitive types that generated code names.
pub const PRIMITIVES: [&str; 13] =
    ["f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "bool", "usize", "str"];

/// The definition of a struct.
pub struct Struct {
    pub name: String,
    pub text: String,
    /// The file, the place and the definition of it and of each struct inside it.
    pub identity: Vec<(PathBuf, u32, String)>,
}

/// The structs that Rust callers see, with their names.
pub struct Elements<'p> {
    types: &'p Types,
    structs: BTreeMap<RecordId, Ident>,
}

impl<'p> Elements<'p> {
    /// Those that kernels take, and in a file without `main`, every one that a stream could hold.
    pub fn new(program: &'p Program, sources: &Sources, names: &mut Names) -> Self {
        let types = &program.types;
        let launchable = program.kernels.iter().filter(|kernel| kernel.checked.is_some());
        let parameters = launchable.flat_map(|kernel| &kernel.signature.parameters);
        let mut pending: Vec<Type> =
            parameters.map(|parameter| parameter.element.clone()).collect();
        let arguments =
            program.templates.iter().flat_map(|it| &it.listed).flat_map(|it| &it.arguments);
        pending.extend(arguments.filter_map(|it| match it {
            TemplateArgument::Type(ty) if types.non_element_part(ty).is_none() => Some(ty.clone()),
            _ => None,
        }));
        if program.host.main.is_none() {
            for Kernel { signature, .. } in
                program.kernels.iter().filter(|kernel| kernel.as_function.is_some())
            {
                pending.extend(
                    signature
                        .parameters
                        .iter()
                        .map(|it| it.element.clone())
                        .chain([signature.result.clone()]),
                );
            }
            let named = types
                .records()
                .filter(|(_, record)| record.name.is_some() && !sources.is_built_in(record.span));
            let is_element = |ty: &Type| {
                types.non_element_part(ty).is_none()
                    && types.size_of(ty).is_some_and(|size| size <= LARGEST_UNUSED)
            };
            pending.extend(named.map(|(id, _)| Type::Record(id)).filter(is_element));
        }
        let mut wanted = BTreeMap::new();
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Array(item, _) => pending.push((*item).clone()),
                Type::Record(id) if types.is_struct(&ty) && !wanted.contains_key(&id) => {
                    let record = types.record(id);
                    wanted.insert(id, record.name.as_deref().unwrap_or("Unnamed"));
                    pending.extend(record.fields.iter().map(|field| field.ty.clone()));
                }
                _ => {}
            }
        }
        let idents = names.claim_all(wanted.values().copied());
        Elements { types, structs: wanted.into_keys().zip(idents).collect() }
    }

    /// An element type, or an array of them, as it is written in the module that `root` leads to.
    pub fn spell(&self, ty: &Type, root: &TokenStream) -> TokenStream {
        match ty {
            Type::Scalar(Scalar::Bool) => quote!(bool),
            Type::Vector(Scalar::Bool, count) => {
                let count = number(*count);
                quote!([bool; #count])
            }
            Type::Scalar(lane) => stored(format(*lane)),
            _ if self.types.matrix(ty).is_some() => {
                let name = self.types.name(ty);
                let name = format_ident!("{}{}", name[..1].to_uppercase(), name[1..]);
                quote!(::brook::#name)
            }
            Type::Vector(lane, count) => {
                let family = if *lane == Scalar::ShortFixed { "ShortFixed" } else { lane.name() };
                let name = format_ident!("{}{}{count}", family[..1].to_uppercase(), family[1..]);
                quote!(::brook::#name)
            }
            Type::Array(item, Length::Fixed(len)) => {
                let (item, len) = (self.spell(item, root), number(*len));
                quote!([#item; #len])
            }
            Type::Record(id) => {
                let name = &self.structs[id];
                quote!(#root #name)
            }
            _ => unreachable!("the checker lets no {ty:?} into an element"),
        }
    }

    pub fn definitions(&self, sources: &Sources) -> Vec<Struct> {
        let texts: BTreeMap<_, _> =
            self.structs.iter().map(|(&id, name)| (id, print(self.define(id, name)))).collect();
        let definition = |(&id, name): (&RecordId, &Ident)| {
            let (mut identity, mut pending, mut seen) = (Vec::new(), vec![id], BTreeSet::new());
            while let Some(id) = pending.pop() {
                let Some(text) = texts.get(&id).filter(|_| seen.insert(id)) else { continue };
                let record = self.types.record(id);
                identity.push((
                    sources.file(record.span.file).path.clone(),
                    record.span.start,
                    text.clone(),
                ));
                pending.extend(record.fields.iter().filter_map(|it| {
                    if let Type::Record(id) = it.ty.innermost_element() { Some(*id) } else { None }
                }));
            }
            Struct { name: name.to_string(), text: texts[&id].clone(), identity }
        };
        self.structs.iter().map(definition).collect()
    }

    fn define(&self, id: RecordId, name: &Ident) -> TokenStream {
        let record = self.types.record(id);
        let size = self.types.size_of(&Type::Record(id)).unwrap_or(0);
        let mut names = Names::without([]);
        let idents = names.claim_all(record.fields.iter().map(|field| field.name.as_str()));
        let ends = record.fields.iter().skip(1).map(|next| next.offset).chain([size]);
        let fields = record.fields.iter().zip(idents).zip(ends).map(|((field, ident), end)| {
            let (doc, ty) =
                (doc(field.doc.as_deref().unwrap_or("")), self.spell(&field.ty, &quote!()));
            let gap = end - field.offset - self.types.size_of(&field.ty).unwrap_or(0);
            let padding = (gap > 0).then(|| {
                let (name, gap) = (names.claim(&format!("_pad_{}", field.name)), number(gap));
                quote! {
                    /// Padding. `..Default::default()` fills it in.
                    pub #name: [u8; #gap],
                }
            });
            quote!(#doc pub #ident: #ty, #padding)
        });
        let doc = doc(record.doc.as_deref().unwrap_or(""));
        let layout = kernel::layout(self.types, &Type::Record(id));
        let (size, runs) = (number(layout.size), runs(&layout));
        quote! {
            #doc
            #[derive(Clone, Copy, Debug, PartialEq, ::brook::raw::bytemuck::Pod, ::brook::raw::bytemuck::Zeroable)]
            #[bytemuck(crate = "::brook::raw::bytemuck")]
            #[repr(C)]
            #[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
            pub struct #name { #(#fields)* }

            impl ::core::default::Default for #name {
                fn default() -> Self {
                    ::brook::raw::bytemuck::Zeroable::zeroed()
                }
            }

            impl ::brook::Element for #name {
                fn layout() -> ::brook::raw::Layout {
                    ::brook::raw::Layout::of_runs(#size, &[#(#runs),*])
                }
            }
        }
    }
}

/// A struct that no kernel takes has not been held to the limits on an element's size.
const LARGEST_UNUSED: u64 = 4096;

/// The offset, format and count of each stretch of like leaves.
fn runs(layout: &ir::Layout) -> impl Iterator<Item = TokenStream> {
    let follows =
        |a: &ir::Leaf, b: &ir::Leaf| a.format == b.format && b.offset == a.offset + a.format.size();
    layout.leaves.chunk_by(follows).map(|run| {
        let (offset, count) = (number(run[0].offset), number(run.len() as u64));
        let format = format_ident!("{}", format!("{:?}", run[0].format));
        quote!((#offset, ::brook::raw::Format::#format, #count))
    })
}

fn format(lane: Scalar) -> ir::Format {
    kernel::layout(&Types::default(), &Type::Scalar(lane)).leaves[0].format
}

/// The Rust type of a scalar in memory.
pub fn stored(format: ir::Format) -> TokenStream {
    match format {
        ir::Format::F32 => quote!(f32),
        ir::Format::F64 => quote!(f64),
        ir::Format::I32 => quote!(i32),
        ir::Format::U32 => quote!(u32),
        ir::Format::I64 => quote!(i64),
        ir::Format::U64 => quote!(u64),
        ir::Format::F16 => quote!(::brook::f16),
        ir::Format::I16 => quote!(i16),
        ir::Format::U16 => quote!(u16),
        ir::Format::I8 => quote!(i8),
        ir::Format::U8 => quote!(u8),
        ir::Format::Unorm8 => quote!(::brook::Fixed),
        ir::Format::Unorm16 => quote!(::brook::ShortFixed),
    }
}
