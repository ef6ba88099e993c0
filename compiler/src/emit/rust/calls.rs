//! The typed functions through which Rust calls a kernel.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::elements::Elements;
use super::generic::Generic;
use super::names::Names;
use super::text::{doc, number};
use crate::check::signature::{KernelParameter, KernelSignature, ParameterKind};
use crate::check::types::{Scalar, Type};

/// A kernel that the host can call, with the names that it has in Rust.
pub struct Callable<'p> {
    pub signature: &'p KernelSignature,
    pub name: Ident,
    /// The path of its descriptor from the root.
    pub descriptor: TokenStream,
    /// If it stands for all the listed instances of a template. The signature is then the first one's.
    pub generic: Option<Generic<'p>>,
    pub elements: &'p Elements<'p>,
}

/// The ways to call a kernel.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// With every parameter.
    Plain,
    /// From the module `on_domain`, with a domain first.
    OnDomain,
    /// A reduction that returns its result.
    ToValue,
    /// As `Plain` and `ToValue`, from the module `asynchronous`.
    Async,
    AsyncToValue,
}

impl Callable<'_> {
    /// Its name in Brook.
    pub fn title(&self) -> &str {
        self.generic.as_ref().map_or(&self.signature.name, |it| &it.template.name)
    }

    /// `saxpy`, or for a reduce function, `sum`.
    pub fn function(&self) -> TokenStream {
        let kind = if self.signature.is_reduce { "reduce function" } else { "kernel" };
        let fallback = format!("Calls the {kind} `{}`.", self.title());
        let form = if self.signature.is_reduce { Form::ToValue } else { Form::Plain };
        self.define(&self.name, self.signature.doc.as_deref().unwrap_or(&fallback), form)
    }

    /// `sum_into`.
    pub fn reduction_into(&self, name: &Ident) -> TokenStream {
        let comment = self.signature.doc.as_deref().unwrap_or("");
        let note = "Reduces blocks of the input into a stream, each of whose extents must divide the input's.";
        self.define(name, &format!("{comment}\n\n{note}"), Form::Plain)
    }

    /// `on_domain::saxpy`.
    pub fn on_domain(&self) -> TokenStream {
        self.define(
            &self.name,
            &format!("Calls `{}` over a part of its domain.", self.title()),
            Form::OnDomain,
        )
    }

    /// `asynchronous::saxpy`, or for a reduce function, `asynchronous::sum`.
    pub fn asynchronous(&self) -> TokenStream {
        let form = if self.signature.is_reduce { Form::AsyncToValue } else { Form::Async };
        self.define(
            &self.name,
            &format!("Calls `{}` without blocking a browser.", self.title()),
            form,
        )
    }

    /// `asynchronous::sum_into`.
    pub fn asynchronous_into(&self, name: &Ident) -> TokenStream {
        self.define(
            name,
            &format!("Reduces into a stream with `{}`, likewise.", self.title()),
            Form::Async,
        )
    }

    /// `reducers::sum`, if it is a reduce function with no further parameters.
    pub fn reducer(&self) -> Option<TokenStream> {
        let (true, [parameter, _]) = (self.signature.is_reduce, &self.signature.parameters[..])
        else {
            return None;
        };
        let Callable { name, descriptor, .. } = self;
        if let Some(generic) = &self.generic {
            let (root, doc) =
                (quote!(super::), doc(&format!("Gives `{}` as a value.", self.title())));
            let (ty, kernel, [parameters, bound]) =
                (self.element(0, &root), generic.kernel(&root), generic.head(&root));
            return Some(
                quote!(#doc pub fn #name #parameters() -> ::brook::Reducer<#ty> #bound { ::brook::Reducer::new(#kernel) }),
            );
        }
        let (doc, ty) = (
            doc(&format!("`{}` as a value.", self.title())),
            self.elements.spell(&parameter.element, &quote!(super::)),
        );
        Some(
            quote!(#doc pub const #name: ::brook::Reducer<#ty> = ::brook::Reducer::new(&super::#descriptor);),
        )
    }

    /// The element type of a parameter.
    fn element(&self, nth: usize, root: &TokenStream) -> TokenStream {
        let variable = self.generic.as_ref().and_then(|generic| generic.element(nth));
        variable
            .unwrap_or_else(|| self.elements.spell(&self.signature.parameters[nth].element, root))
    }

    fn define(&self, name: &Ident, comment: &str, form: Form) -> TokenStream {
        let root =
            if matches!(form, Form::Plain | Form::ToValue) { quote!() } else { quote!(super::) };
        let [keyword, call, reduce, wait] = match form {
            Form::Async | Form::AsyncToValue => {
                [quote!(async), quote!(call_async), quote!(reduce_async), quote!(.await)]
            }
            _ => [quote!(), quote!(call), quote!(reduce), quote!()],
        };
        let mut names = Names::of_variables(self.generic.iter().flat_map(Generic::names));
        let idents = names
            .claim_all(self.signature.parameters.iter().map(|parameter| parameter.name.as_str()));
        let (mut parameters, mut arguments, mut result) = (Vec::new(), Vec::new(), None);
        for (nth, (parameter, ident)) in self.signature.parameters.iter().zip(idents).enumerate() {
            let element = self.element(nth, &root);
            if matches!(form, Form::ToValue | Form::AsyncToValue)
                && parameter.kind == ParameterKind::Reduce
            {
                arguments.push(quote!(::brook::raw::Argument::Result));
                result = Some((ident, element));
            } else {
                let (ty, argument) = self.pass(parameter, &ident, &element);
                parameters.push(quote!(#ident: #ty));
                arguments.push(argument);
            }
        }
        let descriptor = &self.descriptor;
        let kernel =
            self.generic.as_ref().map_or(quote!(&#root #descriptor), |it| it.kernel(&root));
        let [generics, bound] = self.generic.as_ref().map(|it| it.head(&root)).unwrap_or_default();
        let common = quote!(#kernel, &[#(#arguments),*]);
        let (returned, body) = match result {
            Some((result, ty)) => {
                let body = quote! {
                    let mut #result: #ty = ::brook::raw::bytemuck::Zeroable::zeroed();
                    ::brook::raw::#reduce(#common, ::brook::raw::bytemuck::bytes_of_mut(&mut #result)) #wait?;
                    ::core::result::Result::Ok(#result)
                };
                (ty, body)
            }
            None if form == Form::OnDomain => {
                let domain = names.claim("domain");
                parameters.insert(0, quote!(#domain: ::brook::Domain));
                (quote!(()), quote!(::brook::raw::call(#common, #domain)))
            }
            None => {
                (quote!(()), quote!(::brook::raw::#call(#common, ::brook::Domain::new()) #wait))
            }
        };
        let doc = doc(comment);
        quote! {
            #doc
            #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
            pub #keyword fn #name #generics(#(#parameters),*) -> ::brook::Result<#returned> #bound { #body }
        }
    }

    /// A parameter's type, and the untyped argument made of it.
    fn pass(
        &self,
        parameter: &KernelParameter,
        ident: &Ident,
        element: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        match &parameter.kind {
            ParameterKind::Constant => {
                let value = stored_value(&parameter.element, quote!(#ident));
                (
                    element.clone(),
                    quote!(::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&#value))),
                )
            }
            ParameterKind::Gather(extents)
                if !extents.contains(&None) && self.generic.is_none() =>
            {
                let extents =
                    extents.iter().flatten().map(|&extent| number(extent.min(u32::MAX.into())));
                let name = &parameter.name;
                let ty = quote!(&(impl ::brook::GatherArray<#element> + ?::core::marker::Sized));
                (ty, quote!(::brook::GatherArray::argument(#ident, #name, &[#(#extents),*])?))
            }
            _ => (
                quote!(&::brook::Stream<#element>),
                quote!(::brook::raw::Argument::Stream(#ident.raw())),
            ),
        }
    }
}

/// A value as a kernel takes it, which for a `bool` is as a byte.
pub fn stored_value(ty: &Type, value: TokenStream) -> TokenStream {
    match ty {
        Type::Scalar(Scalar::Bool) => quote!(u8::from(#value)),
        Type::Vector(Scalar::Bool, _) => quote!(#value.map(u8::from)),
        _ => value,
    }
}
