//! Writes a kernel's native code, in terms of `brook::raw::cpu`.
//!
//! One writer gives both forms. In the plain one, from the IR as the checker left it, every value
//! is a scalar. In the other, from the optimised IR, `divergence` says which values need a lane
//! for each element, and control flow that differs between lanes becomes masks.

mod control;
mod divergence;
mod effect;
mod expr;
mod function;
mod inlining;
mod layout;
mod liveness;
mod strategy;

use brook_kernel::ir::Kernel;
use proc_macro2::TokenStream;
use quote::quote;

use super::text::number;
use function::Writer;
pub use layout::lay_out;
use strategy::Strategy;

/// A kernel's functions, and the expression for its `Code`.
pub fn emit(kernel: &Kernel) -> (TokenStream, TokenStream) {
    let plain = Writer::new(kernel, None).body();
    let plain = quote!(fn plain(run: &Run) { #plain });
    let optimised = brook_kernel::optimise(kernel);
    let Some(strategy) = Strategy::choose(&optimised) else {
        return (plain, quote!(Code::plain(plain)));
    };
    let (lanes, rows) = (Writer::new(&optimised, Some(&strategy)).body(), number(strategy.rows));
    let functions = quote! {
        #plain

        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
        fn lanes(run: &Run) { #lanes }
    };
    (functions, quote!(with_lanes!(plain, lanes, #rows)))
}
