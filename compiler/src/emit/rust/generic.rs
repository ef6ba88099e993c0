//! The listed instances of a template, as one generic function.
//!
//! A struct in the module `__instances` has the template's parameters, and implements `brook::raw::Instance`
//! for each list of arguments. So rustc refuses any other.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::descriptor_path;
use super::elements::Elements;
use super::names::Names;
use crate::check::Program;
use crate::check::template::{Template, TemplateArgument};
use crate::check::types::{Scalar, Type};

pub struct Generic<'p> {
    pub template: &'p Template,
    /// The name of its struct.
    name: Ident,
    parameters: Vec<(Ident, String)>,
    declarations: Vec<TokenStream>,
}

impl<'p> Generic<'p> {
    /// `types` has the names that its parameters must not hide.
    pub fn new(template: &'p Template, name: Ident, elements: &Elements, types: &Names) -> Self {
        let idents =
            types.clone().claim_all(template.parameters.iter().map(|(name, _)| name.as_str()));
        let declare =
            |(ident, (_, number_type)): (&Ident, &(String, Option<Scalar>))| match number_type {
                Some(lane) => {
                    let ty = elements.spell(&Type::Scalar(*lane), &quote!());
                    quote!(const #ident: #ty)
                }
                None => quote!(#ident: ::brook::Element),
            };
        let declarations = idents.iter().zip(&template.parameters).map(declare).collect();
        let parameters =
            idents.into_iter().map(|ident| (ident.clone(), ident.to_string())).collect();
        Generic { template, name, parameters, declarations }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|(_, name)| name.as_str())
    }

    /// The type variable that a parameter of the kernel has as its element, if it has one.
    pub fn element(&self, nth: usize) -> Option<TokenStream> {
        let (ident, _) = &self.parameters[self.template.elements[nth]?];
        Some(quote!(#ident))
    }

    /// What stands after the function's name, and what stands before its body.
    pub fn head(&self, root: &TokenStream) -> [TokenStream; 2] {
        let (declarations, instance) = (&self.declarations, self.instance(root));
        [quote!(<#(#declarations),*>), quote!(where #instance: ::brook::raw::Instance)]
    }

    /// The descriptor of the instance that is called.
    pub fn kernel(&self, root: &TokenStream) -> TokenStream {
        let instance = self.instance(root);
        quote!(<#instance as ::brook::raw::Instance>::kernel())
    }

    fn instance(&self, root: &TokenStream) -> TokenStream {
        let (name, parameters) = (&self.name, self.parameters.iter().map(|(ident, _)| ident));
        quote!(#root __instances::#name<#(#parameters),*>)
    }

    /// Its items in `__instances`.
    pub fn definitions(&self, program: &Program, elements: &Elements) -> TokenStream {
        let Generic { template, name, declarations, .. } = self;
        let types = self
            .parameters
            .iter()
            .zip(&template.parameters)
            .filter(|(_, (_, number_type))| number_type.is_none())
            .map(|((ident, _), _)| ident);
        let instances = template.listed.iter().map(|instance| {
            let arguments = instance.arguments.iter().zip(&template.parameters).map(
                |(argument, (_, number_type))| match argument {
                    TemplateArgument::Type(ty) => elements.spell(ty, &quote!(super::)),
                    TemplateArgument::Number(number) if *number_type == Some(Scalar::Bool) => {
                        let truth = *number != 0;
                        quote!(#truth)
                    }
                    TemplateArgument::Number(number) => {
                        let number = Literal::i128_unsuffixed(*number);
                        quote!(#number)
                    }
                },
            );
            let descriptor = descriptor_path(program, instance.kernel);
            quote! {
                impl ::brook::raw::Instance for #name<#(#arguments),*> {
                    fn kernel() -> &'static ::brook::raw::Kernel { &super::#descriptor }
                }
            }
        });
        quote!(pub struct #name<#(#declarations),*>(::core::marker::PhantomData<(#(#types,)*)>); #(#instances)*)
    }
}
