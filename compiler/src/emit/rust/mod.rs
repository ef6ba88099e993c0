//! Writes a program as one file of Rust, which can be included in a module or be a crate's root.
//!
//! | Item | What it is |
//! |---|---|
//! | `Particle` | a struct, with explicit padding |
//! | `saxpy`, `sum`, `sum_into` | the typed calls |
//! | `constants::LIMIT` | an enumerator, or a `const` number or vector |
//! | `on_domain::saxpy` | a call with `domainOffset` and `domainSize` |
//! | `reducers::sum` | a reduce function as a value |
//! | `shaders::saxpy::*` | the general shaders |
//! | `__saxpy_0::KERNEL` | the IR and the CPU code, for the runtime |
//! | `host`, `main` | the translated C |

mod calls;
mod constants;
mod cpu;
mod elements;
pub(super) mod names;
#[cfg(test)]
mod tests;
pub(super) mod text;

use brook_kernel::ir;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::check::{KernelId, Program};
use crate::source::Sources;
use calls::Callable;
use elements::Elements;
use names::Names;

/// A shader that the file carries as a constant.
pub struct Shader {
    /// Such as `COMPUTE_WGSL`.
    pub constant: String,
    pub text: String,
}

const HEADER: &str = "// Written by brcc-rs. Change the .br source, not this file.\n";

/// The modules that every file may have.
const MODULES: [&str; 5] = ["constants", "on_domain", "reducers", "shaders", "host"];

/// The path of a kernel's `brook::raw::Kernel`, from the root of the file.
pub fn descriptor_path(program: &Program, id: KernelId) -> TokenStream {
    let module = code_module(program, id);
    quote!(#module::KERNEL)
}

/// The whole file. `host` is its translated C, or nothing.
pub fn emit(
    program: &Program,
    sources: &Sources,
    shaders: impl Fn(KernelId) -> Vec<Shader>,
    host: TokenStream,
) -> String {
    let kernels: Vec<_> = launchable(program).collect();
    let modules: Vec<_> =
        kernels.iter().map(|&(id, ir)| (code_module(program, id).to_string(), ir)).collect();
    let reserved = MODULES
        .into_iter()
        .chain(elements::PRIMITIVES)
        .chain(modules.iter().map(|(name, _)| name.as_str()));
    let elements = Elements::new(program, sources, &mut Names::without(reserved));

    let mut names = Names::without(program.host.main.is_some().then_some("main"));
    let idents = names.claim_all(kernels.iter().map(|(_, ir)| ir.name.as_str()));
    let callables = kernels.iter().zip(idents).map(|(&(id, _), name)| {
        let (signature, descriptor) = (&program.kernel(id).signature, descriptor_path(program, id));
        Callable { signature, name, descriptor, elements: &elements }
    });
    let callables: Vec<_> = callables.collect();

    let mut items: Vec<_> = elements.definitions().collect();
    for callable in &callables {
        items.push(callable.function());
        if callable.signature.is_reduce {
            items.push(
                callable.reduction_into(&names.claim(&format!("{}_into", callable.signature.name))),
            );
        }
    }
    items.push(module(
        "constants",
        "The enumerators, and the `const` numbers and vectors, at file scope.",
        constants::definitions(program, &elements).into_iter(),
    ));
    items.push(module(
        "on_domain",
        "The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.",
        callables.iter().filter(|callable| !callable.signature.is_reduce).map(Callable::on_domain),
    ));
    items.push(module(
        "reducers",
        "The reduce functions as values, for `Stream::scatter_op` and `Stream::gather_op`.",
        callables.iter().filter_map(Callable::reducer),
    ));
    items.push(module(
        "shaders",
        "The general shaders of each kernel. Each opens with a description of its bindings.",
        kernels
            .iter()
            .zip(&callables)
            .map(|(&(id, _), callable)| shader_module(&callable.name, &shaders(id))),
    ));
    items.push(host);

    let code = crate::parallel::map(&modules, |(name, ir)| cpu::lay_out(code(name, ir)));
    let items = items.into_iter().filter(|item| !item.is_empty()).map(text::print);
    [HEADER.to_owned()].into_iter().chain(items).chain(code).collect::<Vec<_>>().join("\n")
}

fn launchable(program: &Program) -> impl Iterator<Item = (KernelId, &ir::Kernel)> {
    program.kernels().filter_map(|(id, kernel)| Some((id, kernel.checked.as_ref()?.ir())))
}

fn code_module(program: &Program, id: KernelId) -> Ident {
    format_ident!("__{}_{}", names::spellable(&program.kernel(id).signature.name), id.0)
}

/// A public module, unless it would be empty.
fn module(name: &str, comment: &str, items: impl Iterator<Item = TokenStream>) -> TokenStream {
    let (name, doc, items) =
        (format_ident!("{name}"), text::doc(comment), items.collect::<TokenStream>());
    if items.is_empty() {
        return items;
    }
    quote! {
        #doc
        #[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
        pub mod #name { #items }
    }
}

fn shader_module(kernel: &Ident, shaders: &[Shader]) -> TokenStream {
    let constants = shaders.iter().map(|shader| format_ident!("{}", shader.constant));
    let texts = shaders.iter().map(|shader| text::lines_literal(&shader.text));
    quote!(pub mod #kernel { #(pub const #constants: &str = #texts;)* })
}

/// What the runtime needs of a kernel.
fn code(module: &str, kernel: &ir::Kernel) -> TokenStream {
    let (module, name, ir) =
        (format_ident!("{module}"), &kernel.name, Literal::byte_string(&kernel.encode()));
    let (functions, code) = cpu::emit(kernel);
    let format = Literal::u32_unsuffixed(ir::FORMAT);
    quote! {
        #[doc(hidden)]
        #[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
        pub mod #module {
            use ::brook::raw::cpu::*;

            pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<#format>(#name, #ir, #code);

            #functions
        }
    }
}
