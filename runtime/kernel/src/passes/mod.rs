//! The rewritings of a kernel, and the order in which they run.
//!
//! [`settle`] takes the last decisions about what a kernel means. Every other pass keeps each
//! result's bits. The same simplifier runs on a kernel and, after fusing and tiling, on a whole
//! entry point, where it is what lets the elements of a tile share their loads.

mod arrays;
mod count;
pub(crate) mod dead_code;
mod fold;
mod free_arrays;
mod inline;
mod pushes;
mod settle;
mod simplify;
mod specialise;
mod unroll;

pub use inline::inline_all;
pub use pushes::bound_pushes;
pub use settle::settle;
pub use simplify::constant_values;
pub use specialise::specialise;

use crate::ir::{Function, Kernel};
use simplify::Effort;

/// A rewriting of one function.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'p> {
    /// What it does, for the message of a fault in it.
    name: &'static str,
    run: &'p dyn Fn(&Function) -> Function,
    is_needed: fn(&Function) -> bool,
}

impl<'p> Pass<'p> {
    pub const fn new(name: &'static str, run: &'p dyn Fn(&Function) -> Function) -> Self {
        Pass { name, run, is_needed: |_| true }
    }

    /// The same pass, skipped for functions that it could not improve.
    pub const fn only_if(self, is_needed: fn(&Function) -> bool) -> Self {
        Pass { is_needed, ..self }
    }

    fn apply(&self, function: &mut Function) {
        if (self.is_needed)(function) {
            *function = (self.run)(function);
        }
    }
}

/// Folds constants, numbers values, forwards variables, hoists out of loops, and removes what is
/// then unused. Branches and loops stay as they are.
pub(crate) fn tidied(function: &Function) -> Function {
    dead_code::remove(simplify::simplify(function, Effort::Plain))
}

pub(crate) const TIDY: Pass = Pass::new("tidy", &tidied);

/// Tidies, and also unrolls short loops and turns short branches into selections.
pub(crate) const FLATTEN: Pass =
    Pass::new("flatten", &|function| dead_code::remove(simplify::simplify(function, Effort::Full)));

const PROMOTE_ARRAYS: Pass = Pass::new("promote arrays", &arrays::promote);

const FREE_ARRAYS: Pass = Pass::new("free arrays", &free_arrays::by_unrolling);

pub(crate) const COUNT_LOOPS: Pass = Pass::new("count loops", &count::count_loops);

/// Makes a kernel faster. Its calls stay calls.
pub fn optimise(kernel: &Kernel) -> Kernel {
    run(optimise_for_cpu(kernel), &[FREE_ARRAYS.only_if(has_arrays)])
}

/// As [`optimise`], but long loops stay loops: a CPU indexes an array at little cost.
pub fn optimise_for_cpu(kernel: &Kernel) -> Kernel {
    let passes = [
        // The budget for unrolling is in tidied statements.
        TIDY.only_if(Function::has_loop),
        FLATTEN,
        PROMOTE_ARRAYS.only_if(has_arrays),
        FLATTEN.only_if(has_arrays),
        COUNT_LOOPS.only_if(Function::has_loop),
        TIDY.only_if(Function::has_loop),
    ];
    run(kernel.clone(), &passes)
}

fn has_arrays(function: &Function) -> bool {
    !function.arrays.is_empty()
}

/// Makes a kernel shorter, and keeps the structure of its source.
pub fn tidy(kernel: &Kernel) -> Kernel {
    run(kernel.clone(), &[TIDY])
}

/// As [`tidy`], and finds the loops that are known to end.
pub(crate) fn count_loops(kernel: &Kernel) -> Kernel {
    run(kernel.clone(), &[TIDY, COUNT_LOOPS.only_if(Function::has_loop)])
}

/// Runs passes on each function of a kernel. A debug build verifies the result of each.
fn run(mut kernel: Kernel, passes: &[Pass]) -> Kernel {
    for pass in passes {
        kernel.subroutines.iter_mut().for_each(|it| pass.apply(&mut it.function));
        pass.apply(&mut kernel.function);
        debug_assert_eq!(kernel.verify(), Ok(()), "after the pass `{}`", pass.name);
    }
    kernel
}

/// As [`run`], for the entry point of a shader.
#[cfg(feature = "shader")]
pub(crate) fn run_on_entry(mut entry: Function, passes: &[Pass]) -> Function {
    let verify = |entry: &Function| entry.verify(crate::ir::Role::Entry);
    debug_assert_eq!(verify(&entry), Ok(()), "before any pass");
    for pass in passes {
        pass.apply(&mut entry);
        debug_assert_eq!(verify(&entry), Ok(()), "after the pass `{}`", pass.name);
    }
    entry
}
