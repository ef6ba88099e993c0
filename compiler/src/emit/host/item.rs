//! The items of the module: constants, globals, functions and declarations of foreign ones.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Emitter;
use super::types::{aligned, scalar};
use crate::check::KernelId;
use crate::check::host::tree::{
    ExprKind, Function, FunctionBody, FunctionId, Global, GlobalId, Origin, Stmt,
};
use crate::check::types::Type;
use crate::emit::rust::{descriptor_path, text};

impl Emitter<'_> {
    pub(super) fn items(&mut self) -> TokenStream {
        let host = self.host;
        let ids = (0..host.functions.len() as u32).map(FunctionId);
        let functions: TokenStream =
            ids.filter_map(|id| Some(self.function(id, host[id].definition.as_ref()?))).collect();
        let startup = self.startup();
        let own_globals = (0..host.globals.len() as u32)
            .map(GlobalId)
            .filter(|&id| host[id].origin == Origin::Program);
        let globals: TokenStream = own_globals.map(|id| self.global(id)).collect();
        let foreign = self.foreign_items();
        let kernels = self.used.kernels.iter().map(|&id| self.kernel(id)).collect::<TokenStream>();
        let records = self.records();
        let enumerators =
            host.enumerators.iter().zip(&self.items.enumerators).map(|(enumerator, name)| {
                let (ty, value) =
                    (scalar(enumerator.scalar), Literal::i128_unsuffixed(enumerator.value));
                quote!(pub const #name: #ty = #value;)
            });
        quote!(#foreign #(#enumerators)* #records #kernels #globals #startup #functions)
    }

    fn kernel(&self, id: KernelId) -> TokenStream {
        let (name, descriptor) =
            (&self.items.kernels[id.0 as usize], descriptor_path(self.program, id));
        let first =
            self.first_namesake(&self.program.kernel(id).signature.name).filter(|&it| it != id);
        match first.map(|first| &self.items.kernels[first.0 as usize]) {
            Some(first) => {
                quote!(static #name: c::Kernel = c::Kernel::beside(&#first, &super::#descriptor);)
            }
            None => quote!(static #name: c::Kernel = c::Kernel::new(&super::#descriptor);),
        }
    }

    fn global(&mut self, id: GlobalId) -> TokenStream {
        let global @ Global { ty, initializer, .. } = &self.host[id];
        let mut value = match initializer {
            Some(value) => self.value(value),
            None => self.zero(ty),
        };
        let is_address = matches!(initializer, Some(value) if matches!(value.kind, ExprKind::AddressOf(_) | ExprKind::Function(_)));
        if is_address || matches!(ty, Type::Array(..) | Type::Record(_) | Type::Vector(..)) {
            value = quote!(unsafe { #value });
        }
        let (ty, export) = (self.ty(ty), self.export(&global.name, global.is_static));
        let (name, (ty, value)) =
            (&self.items.globals[id.0 as usize], aligned(global.align, ty, value));
        quote!(#export pub static mut #name: #ty = #value;)
    }

    fn export(&self, symbol: &str, is_static: bool) -> Option<TokenStream> {
        (self.exports && !is_static && symbol != "main")
            .then(|| quote!(#[unsafe(export_name = #symbol)]))
    }

    fn startup(&mut self) -> Option<TokenStream> {
        if self.host.startup.is_empty() {
            return None;
        }
        let body = self.function_body(&self.host.startup);
        let name = &self.items.startup;
        // When `main` is in an object file, only the loader can come before it. The sections are those of
        // the ELF ABI, of Apple's `mach-o/loader.h`, and of Microsoft's page "CRT initialization".
        let constructor = (self.exports && self.host.main.is_none()).then(|| {
            quote! {
                const _: () = {
                    #[used]
                    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
                    #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
                    #[cfg_attr(not(any(target_vendor = "apple", windows)), unsafe(link_section = ".init_array"))]
                    static CONSTRUCTOR: unsafe extern "C" fn() = #name;
                };
            }
        });
        Some(quote! {
            /// Gives globals the first values that are computed at run time. Comes before `main`.
            pub unsafe extern "C" fn #name() { #body }
            #constructor
        })
    }

    fn function(&mut self, id: FunctionId, body: &FunctionBody) -> TokenStream {
        let function @ Function { ty, doc, .. } = &self.host[id];
        let mark = self.names.mark();
        let parameters = body.parameters.iter().chain(&body.variadic).map(|&local| {
            let (binding, ty) =
                (self.bind(local, false), self.parameter_type(&self.host[local].ty));
            quote!(#binding: #ty)
        });
        let parameters: Vec<_> = parameters.collect();
        let statements = self.function_body(&body.statements);
        self.names.release(mark);
        // A C function may reach its end with no value; `main` then gives 0.
        let is_final = |last: &Stmt| matches!(last, Stmt::Return(_)) && last.embedded().is_empty();
        let returns = body.statements.last().is_some_and(is_final) && !self.flow.is_seeking();
        let last = (ty.result != Type::Void && !returns).then(|| self.zero(&ty.result));
        let (result, doc) = (self.result_type(&ty.result), documentation(doc));
        let (name, export) =
            (&self.items.functions[id.0 as usize], self.export(&function.name, function.is_static));
        let visibility = (!function.is_static || self.host.main == Some(id)).then(|| quote!(pub));
        quote!(#doc #export #visibility unsafe extern "C" fn #name(#(#parameters),*) #result { #statements #last })
    }

    /// Declares the functions and variables that are used, and that the linker finds.
    fn foreign_items(&mut self) -> Option<TokenStream> {
        let (host, mut items) = (self.host, Vec::new());
        let is_foreign = |origin| matches!(origin, Origin::External | Origin::Library);
        for id in self.used.functions.clone().into_iter().filter(|&id| is_foreign(host[id].origin))
        {
            let Function { ty, name: symbol, .. } = &host[id];
            let parameters = ty.parameters.iter().map(|ty| self.parameter_type(ty));
            let mut parameters: Vec<_> = parameters.map(|ty| quote!(_: #ty)).collect();
            parameters.extend(ty.is_variadic.then(|| quote!(...)));
            let result = self.result_type(&ty.result);
            let name = &self.items.functions[id.0 as usize];
            let link = link_name(name, symbol);
            items.push(quote!(#link fn #name(#(#parameters),*) #result;));
        }
        for id in self.used.globals.clone().into_iter().filter(|&id| is_foreign(host[id].origin)) {
            let (ty, _) = aligned(host[id].align, self.ty(&host[id].ty), quote!());
            let name = &self.items.globals[id.0 as usize];
            let link = link_name(name, &host[id].name);
            items.push(quote!(#link static mut #name: #ty;));
        }
        (!items.is_empty()).then(|| quote!(unsafe extern "C" { #(#items)* }))
    }

    /// Rust's `main`.
    pub(super) fn entry_point(&self) -> Option<TokenStream> {
        let id = self.host.main?;
        let (ty, name) = (&self.host[id].ty, &self.items.functions[id.0 as usize]);
        let forms = [
            (quote!(argc), quote!(argc as _)),
            (quote!(argv), quote!(argv.cast())),
            (quote!(envp), quote!(envp.cast())),
        ];
        let (mut parameters, mut arguments): (Vec<_>, Vec<_>) =
            forms.into_iter().take(ty.parameters.len()).unzip();
        parameters.resize(3, quote!(_));
        if ty.parameters.first() == Some(&Type::INT) {
            arguments[0] = quote!(argc);
        }
        let call = quote!(host::#name(#(#arguments),*));
        let status = match ty.result {
            Type::Void => quote!(#call; 0),
            Type::INT => call,
            _ => quote!(#call as i32),
        };
        let startup = &self.items.startup;
        let startup = (!self.host.startup.is_empty()).then(|| quote!(host::#startup();));
        let join = self.types.target.has_mpi.then(|| quote!(::brook::raw::processes::join();));
        Some(quote! {
            /// Runs the C `main`, and exits with its status.
            #[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
            pub fn main() {
                unsafe { ::brook::raw::host::run(|#(#parameters),*| { #join #startup #status }) }
            }
        })
    }
}

fn link_name(name: &Ident, symbol: &str) -> Option<TokenStream> {
    (name != symbol).then(|| quote!(#[link_name = #symbol]))
}

pub fn documentation(comment: &Option<String>) -> Option<TokenStream> {
    comment.as_deref().map(text::doc)
}
