//! Writes a program as one file of Rust, which can be included in a module or be a crate's root.
//!
//! | Item | What it is |
//! |---|---|
//! | `Particle` | a struct, with explicit padding |
//! | `saxpy`, `sum`, `sum_into` | the typed calls |
//! | `smooth` | a kernel that returns a value, as a plain function |
//! | `constants::LIMIT` | an enumerator, or a `const` number or vector |
//! | `on_domain::saxpy` | a call with `domainOffset` and `domainSize` |
//! | `asynchronous::sum` | the same calls as `async` functions |
//! | `reducers::sum` | a reduce function as a value |
//! | `shaders::saxpy::*` | the general shaders |
//! | `__saxpy_0::KERNEL` | the IR and the CPU code, for the runtime |
//! | `host`, `main` | the translated C |

mod calls;
mod constants;
mod cpu;
mod elements;
mod functions;
mod generic;
mod modules;
pub(super) mod names;
#[cfg(test)]
mod tests;
pub(super) mod text;

use std::collections::HashMap;

use brook_kernel::ir;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::check::signature::Obstacle;
use crate::check::template::Template;
use crate::check::{KernelId, Program};
use crate::source::Sources;
use calls::Callable;
use elements::{Elements, Struct};
use generic::Generic;
pub use modules::as_modules;
use names::Names;

/// A shader that the file carries as a constant.
pub struct Shader {
    /// Such as `COMPUTE_WGSL`.
    pub constant: String,
    pub text: String,
}

/// A program as Rust.
pub struct Rust {
    structs: Vec<Struct>,
    rest: String,
}

impl std::fmt::Display for Rust {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(f, "{HEADER}")?;
        self.structs.iter().try_for_each(|it| writeln!(f, "{}", it.text))?;
        f.write_str(&self.rest)
    }
}

const HEADER: &str = "// Written by brcc-rs. Change the .br source, not this file.\n";

/// The modules that every file may have.
const MODULES: [&str; 8] = [
    "asynchronous",
    "constants",
    "on_domain",
    "reducers",
    "shaders",
    "host",
    "__functions",
    "__instances",
];

/// The path of a kernel's `brook::raw::Kernel`, from the root of the file.
pub fn descriptor_path(program: &Program, id: KernelId) -> TokenStream {
    let module = code_module(program, id);
    quote!(#module::KERNEL)
}

/// The whole file. `host` is its translated C, or nothing, and rustc may or may not optimise it.
pub fn emit(
    program: &Program,
    sources: &Sources,
    shaders: impl Fn(KernelId) -> Vec<Shader>,
    host: TokenStream,
    is_optimised: bool,
) -> Rust {
    let has_main = program.host.main.is_some();
    let kernels: Vec<_> = launchable(program).collect();
    let functions = program
        .kernels()
        .filter(|(_, it)| !has_main && is_nameable(&it.signature.name))
        .filter_map(|(id, it)| Some((id, it.as_function.as_ref()?)));
    let functions: Vec<_> = functions.collect();
    let modules = kernels.iter().map(|it| it.0).chain(functions.iter().map(|it| it.0));
    let modules: HashMap<_, _> =
        modules.map(|id| (id, code_module(program, id).to_string())).collect();
    let mut types = Names::without(
        MODULES.into_iter().chain(elements::PRIMITIVES).chain(modules.values().map(String::as_str)),
    );
    let elements = Elements::new(program, sources, &mut types);

    // An instance of a template is called through the generic function, if it is listed.
    let written: Vec<_> =
        kernels.iter().filter(|(id, _)| !program.kernel(*id).is_instance).collect();
    let listed = program.templates.iter().filter_map(|it| Some((it.listed.first()?.kernel, it)));
    let listed: Vec<_> = listed.filter(|(id, _)| program.kernel(*id).checked.is_some()).collect();
    let mut names = Names::without(has_main.then_some("main"));
    let idents = names.claim_all(
        written
            .iter()
            .map(|(_, ir)| ir.name.as_str())
            .chain(listed.iter().map(|(_, it)| it.name.as_str())),
    );
    let entries = written
        .iter()
        .map(|(id, _)| (*id, None))
        .chain(listed.iter().map(|&(id, template)| (id, Some(template))));
    let callables = entries.zip(idents).map(|((id, template), name)| {
        let (signature, descriptor) = (&program.kernel(id).signature, descriptor_path(program, id));
        let generic = template.map(|it| Generic::new(it, name.clone(), &elements, &types));
        Callable { signature, name, descriptor, generic, elements: &elements }
    });
    let callables: Vec<_> = callables.collect();

    let (mut items, mut asynchronous) = (Vec::new(), Vec::new());
    for callable in &callables {
        items.push(callable.function());
        asynchronous.push(callable.asynchronous());
        if callable.signature.is_reduce {
            let name = names.claim(&format!("{}_into", callable.title()));
            items.push(callable.reduction_into(&name));
            asynchronous.push(callable.asynchronous_into(&name));
        }
    }
    // A program with a `main` has no caller for them.
    items.push(module(
        "asynchronous",
        "The calls again, as `async` functions.",
        asynchronous.into_iter().filter(|_| !has_main),
    ));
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
        written
            .iter()
            .zip(&callables)
            .map(|((id, _), callable)| shader_module(&callable.name, &shaders(*id))),
    ));
    let generics = callables.iter().filter_map(|it| it.generic.as_ref());
    items.push(module(
        "__instances",
        "The instances of templates that can be called.",
        generics.map(|it| it.definitions(program, &elements)),
    ));
    if !has_main {
        items.push(further_functions(program, &elements, &mut names, &types));
    }
    items.push(host);

    let module_of = |id| format_ident!("{}", modules[&id]);
    let launched = crate::parallel::map(&kernels, |&(id, ir)| {
        cpu::lay_out(code(&module_of(id), ir, is_optimised))
    });
    let called = crate::parallel::map(&functions, |&(id, it)| {
        let module = module_of(id);
        cpu::lay_out(native_module(quote!(mod #module), cpu::emit_plain(it.ir())))
    });
    let items = items.into_iter().filter(|item| !item.is_empty()).map(text::print);
    Rust {
        structs: elements.definitions(sources),
        rest: items.chain(launched).chain(called).collect::<Vec<_>>().join("\n"),
    }
}

/// The file that `brcc-rs run` compiles: the translated C, and only the IR of the kernels.
pub fn emit_standalone(program: &Program, host: TokenStream) -> String {
    let kernels = launchable(program).map(|(id, kernel)| {
        let (module, ir) = (code_module(program, id), Literal::byte_string(&ir::Kernel::encode_all(&[kernel])));
        let name = Literal::c_string(&std::ffi::CString::new(&*kernel.name).unwrap_or_default());
        quote!(mod #module { pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::carried(#name, #ir); })
    });
    text::print(quote!(#host #(#kernels)*))
}

/// A module with the native kernels of a file whose host is C++. The function `symbol` gives each by
/// its place among those that can be launched.
pub fn emit_for_cpp(program: &Program, symbol: &str) -> String {
    let kernels: Vec<_> = launchable(program).collect();
    let named: Vec<_> =
        kernels.iter().map(|&(id, ir)| (code_module(program, id).to_string(), ir)).collect();
    let modules = crate::parallel::map(&named, |(name, ir)| {
        cpu::lay_out(code(&format_ident!("{name}"), ir, true))
    });
    let (paths, count) =
        (kernels.iter().map(|&(id, _)| descriptor_path(program, id)), kernels.len());
    let name = format_ident!("{symbol}");
    let function = text::print(quote! {
        #[unsafe(no_mangle)]
        extern "C" fn #name(index: usize) -> *const ::brook::raw::table::Kernel {
            let kernels: [&::brook::raw::Kernel; #count] = [#(&#paths),*];
            ::brook::raw::kernel_handle(kernels[index]).unwrap_or(::std::ptr::null())
        }
    });
    format!("mod {symbol} {{\n{function}\n{}}}\n", modules.join("\n"))
}

/// The kernels that return a value, and a notice for each that Rust cannot call. They come in by a glob, so
/// that they give way to whatever else the user's module defines.
fn further_functions(
    program: &Program,
    elements: &Elements,
    names: &mut Names,
    types: &Names,
) -> TokenStream {
    let kernels = program
        .kernels()
        .filter(|(_, it)| it.is_public && it.checked.is_none() && is_nameable(&it.signature.name));
    let mut items: Vec<_> = kernels.filter_map(|(id, kernel)| {
        let title = &kernel.signature.name;
        Some(match (&kernel.as_function, kernel.obstacle?) {
            (Some(function), _) => functions::function(&names.claim(title), &kernel.signature, function.ir(), &code_module(program, id), elements, types),
            (None, Obstacle::ReturnsValue) => functions::left_out(&names.claim(title), &format!("`{title}` needs more than its arguments, such as a position or a place to print, so only another kernel can call it")),
            (None, obstacle) => functions::left_out(&names.claim(title), &format!("`{title}` {}", obstacle.explanation().0)),
        })
    }).collect();
    let templates = program.templates.iter().filter(|it| !it.is_built_in && is_nameable(&it.name));
    items.extend(templates.filter(|it| it.listed.first().is_none_or(|it| program.kernel(it.kernel).checked.is_none())).map(|Template { name, .. }| {
        functions::left_out(&names.claim(name), &format!("Rust calls a template only if it can be launched, and `template {name}<...>;` lists its instances"))
    }));
    if items.is_empty() {
        return TokenStream::new();
    }
    quote! {
        #[allow(unused, missing_docs, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
        mod __functions { #(#items)* }
        #[allow(unused_imports, deprecated)]
        pub use __functions::*;
    }
}

/// An operator or an instance of a template has no name of its own in Rust.
fn is_nameable(name: &str) -> bool {
    !name.contains(|it| "+-*/%<>=!&|^".contains(it))
}

/// The kernels that a host can call.
pub fn launchable(program: &Program) -> impl Iterator<Item = (KernelId, &ir::Kernel)> {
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
fn code(module: &Ident, kernel: &ir::Kernel, is_optimised: bool) -> TokenStream {
    let (name, ir) = (&kernel.name, Literal::byte_string(&kernel.encode()));
    let (functions, code) = cpu::emit(kernel);
    let code = if is_optimised { code } else { quote!(#code.unoptimised()) };
    let format = Literal::u32_unsuffixed(ir::FORMAT);
    native_module(
        quote!(pub mod #module),
        quote! {
            pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<#format>(#name, #ir, #code);

            #functions
        },
    )
}

fn native_module(head: TokenStream, items: TokenStream) -> TokenStream {
    quote! {
        #[doc(hidden)]
        #[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
        #head {
            use ::brook::raw::cpu::*;

            #items
        }
    }
}
