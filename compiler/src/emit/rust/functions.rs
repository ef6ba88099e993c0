//! Kernels that return a value, as plain Rust functions, and the notices for those that Rust cannot call.

use brook_kernel::ir::{self, Implied};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::calls::stored_value;
use super::elements::Elements;
use super::names::Names;
use super::text::{doc, number};
use crate::check::signature::{KernelSignature, ParameterKind};
use crate::check::types::{Scalar, Type};

/// A function that runs `code`, the module with the kernel's native code. `types` has the names of structs.
pub fn function(
    name: &Ident,
    signature: &KernelSignature,
    kernel: &ir::Kernel,
    code: &Ident,
    elements: &Elements,
    types: &Names,
) -> TokenStream {
    let (root, raw) = (quote!(super::), quote!(::brook::raw));
    let (mut names, mut types) = (Names::of_variables([]), types.clone());
    let idents = names.claim_all(signature.parameters.iter().map(|it| it.name.as_str()));
    // What each parameter is kept in during the call: the extents of an array, or the first value of an output.
    let copies: Vec<_> =
        signature.parameters.iter().map(|it| names.claim(&format!("{}_0", it.name))).collect();
    let (mut lengths, mut parameters, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
    for ((parameter, ident), copy) in signature.parameters.iter().zip(&idents).zip(&copies) {
        let (element, ty) = (&parameter.element, elements.spell(&parameter.element, &root));
        let (ty, argument) = match parameter.kind {
            ParameterKind::Output => {
                let (first, last) = (
                    stored_value(element, quote!((*#ident))),
                    loaded_value(element, quote!(#copy)),
                );
                before.extend(quote!(let mut #copy = #first;));
                after.extend(quote!(*#ident = #last;));
                (quote!(&mut #ty), quote!(output(&mut #copy)))
            }
            ParameterKind::Gather(ref axes) => {
                let inner: Vec<_> = axes[1..]
                    .iter()
                    .map(|_| types.claim(&format!("{}_LENGTH", parameter.name.to_uppercase())))
                    .collect();
                let flatten = inner.iter().map(|_| format_ident!("as_flattened"));
                let row = inner.iter().rfold(ty, |item, length| quote!([#item; #length]));
                before.extend(quote!(let #copy = #raw::extents(&[#ident.len() #(, #inner)*]);));
                lengths.extend(inner.clone());
                (
                    quote!(&[#row]),
                    quote!(array(#ident #(.#flatten())*, #copy, &#raw::bytemuck::Zeroable::zeroed())),
                )
            }
            ref kind => {
                let (value, role) = (
                    stored_value(element, quote!(#ident)),
                    format_ident!(
                        "{}",
                        if *kind == ParameterKind::Input { "input" } else { "constant" }
                    ),
                );
                (ty, quote!(#role(&#value)))
            }
        };
        parameters.push(quote!(#ident: #ty));
        arguments.push(argument);
    }
    let (result, returned) = (names.claim("result"), elements.spell(&signature.result, &root));
    let stored = match signature.result {
        Type::BOOL => quote!(u8),
        Type::Vector(Scalar::Bool, width) => {
            let width = number(width);
            quote!([u8; #width])
        }
        _ => returned.clone(),
    };
    arguments.push(quote!(output(&mut #result)));
    arguments.extend(kernel.implied.iter().map(|implied| match *implied {
        Implied::Contents(id) => {
            let ident = &idents[id.index()];
            let value = stored_value(&signature.parameters[id.index()].element, quote!((*#ident)));
            quote!(input(&#value))
        }
        Implied::Extents(id) => {
            let copy = &copies[id.index()];
            quote!(constant(&#copy))
        }
        Implied::DomainExtents => unreachable!("a function has no domain"),
    }));
    let fallback =
        format!("Computes the kernel `{}` for one set of values, on this thread.", signature.name);
    let (doc, value) = (
        doc(signature.doc.as_deref().unwrap_or(&fallback)),
        loaded_value(&signature.result, quote!(#result)),
    );
    let generics = (!lengths.is_empty()).then(|| quote!(<#(const #lengths: usize),*>));
    quote! {
        #doc
        #[inline]
        pub fn #name #generics(#(#parameters),*) -> #returned {
            let mut #result: #stored = #raw::bytemuck::Zeroable::zeroed();
            #before
            #raw::evaluate(super::#code::evaluate, [#(#raw::Passed::#arguments),*]);
            #after
            #value
        }
    }
}

/// The reverse of [`stored_value`].
fn loaded_value(ty: &Type, value: TokenStream) -> TokenStream {
    match ty {
        Type::Scalar(Scalar::Bool) => quote!(#value != 0),
        Type::Vector(Scalar::Bool, _) => quote!(#value.map(|byte| byte != 0)),
        _ => value,
    }
}

/// Stands under a kernel's name, so that rustc and rustdoc can say why it is no function.
pub fn left_out(name: &Ident, why: &str) -> TokenStream {
    let doc = doc(why);
    quote!(#doc #[deprecated(note = #why)] pub fn #name(_: ::brook::raw::LeftOut) {})
}
