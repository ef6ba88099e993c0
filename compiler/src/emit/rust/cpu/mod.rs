//! Spells a kernel's native code, in terms of `brook::raw::cpu`.
//!
//! One writer spells both forms. In the plain one every value is a scalar. The other comes from
//! `brook_kernel::lanes`, which has already decided what has lanes and what runs under a mask.
//! The frame around a kernel's body is the CPU's entry point: the loops over positions, the fold of a
//! reduction, and the members of a group.

mod expr;
mod function;
mod interior;
mod layout;
mod stmt;

use brook_kernel::ir::Kernel;
use brook_kernel::{lanes, passes};
use proc_macro2::TokenStream;
use quote::quote;

use super::text::number;
use function::{Form, Writer};
pub use layout::lay_out;

/// A kernel's functions, and the expression for its `Code`.
pub fn emit(kernel: &Kernel) -> (TokenStream, TokenStream) {
    let kernel = &*passes::bound_pushes(kernel);
    let mut functions = spell(&passes::tidy(kernel), Form::Plain);
    let Some(widened) = lanes::widen(&passes::optimise_for_cpu(kernel)) else {
        return (functions, quote!(Code::plain(plain)));
    };
    functions.extend(spell(&widened.kernel, Form::Lanes(&widened)));
    let rows = number(widened.rows);
    (functions, quote!(with_lanes!(plain, lanes, #rows)))
}

/// The functions of a kernel that runs for one element at a time. Only what is called gets compiled.
pub fn emit_plain(kernel: &Kernel) -> TokenStream {
    let functions = spell(&passes::tidy(kernel), Form::Plain);
    quote!(#[inline] pub fn evaluate(run: &Run) { plain(run) } #functions)
}

fn spell(kernel: &Kernel, form: Form) -> TokenStream {
    let interior = if let Form::Lanes(widened) = form { lanes::interior(widened) } else { None };
    let subroutines = kernel.each_subroutine();
    let subroutines =
        subroutines.map(|(id, it)| Writer::new(kernel, &it.function, form).subroutine(id));
    let entry = Writer::new(kernel, &kernel.function, form).kernel(interior.as_ref());
    [entry].into_iter().chain(subroutines).collect()
}
