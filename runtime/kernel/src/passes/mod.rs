//! The rewritings of a kernel, and the order in which they run.
//!
//! [`settle`] takes the last decisions about what a kernel means. Every other pass keeps each
//! result's bits. The same simplifier runs on a kernel and, after fusing and tiling, on a whole
//! entry point, where it is what lets the elements of a tile share their loads.

mod arrays;
mod count;
mod dead_code;
mod fold;
mod inline;
mod settle;
mod simplify;
mod unroll;

pub use inline::inline_all;
pub use settle::settle;
pub use simplify::constant_values;

use crate::ir::{Function, Kernel, Role};
use simplify::Effort;

/// A rewriting of one function.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'p> {
    /// What it does, for the message of a fault in it.
    pub name: &'static str,
    pub run: &'p dyn Fn(&Function) -> Function,
}

/// Folds constants, numbers values, forwards variables, hoists out of loops, and removes what is
/// then unused. Branches and loops stay as they are.
pub(crate) const TIDY: Pass = Pass {
    name: "tidy",
    run: &|function| dead_code::remove(simplify::simplify(function, Effort::Plain)),
};

/// Tidies, and also unrolls short loops and turns short branches into selections.
const FLATTEN: Pass = Pass {
    name: "flatten",
    run: &|function| dead_code::remove(simplify::simplify(function, Effort::Full)),
};

const PROMOTE_ARRAYS: Pass = Pass { name: "promote arrays", run: &arrays::promote };

pub(crate) const COUNT_LOOPS: Pass = Pass { name: "count loops", run: &count::count_loops };

/// Makes a kernel faster. Its calls stay calls.
pub fn optimise(kernel: &Kernel) -> Kernel {
    run(kernel, &[TIDY, FLATTEN, PROMOTE_ARRAYS, FLATTEN, COUNT_LOOPS, TIDY])
}

/// Makes a kernel shorter, and keeps the structure of its source.
pub fn tidy(kernel: &Kernel) -> Kernel {
    run(kernel, &[TIDY])
}

/// Runs passes on each function of a kernel. A debug build verifies the result of each.
fn run(kernel: &Kernel, passes: &[Pass]) -> Kernel {
    let mut latest = None;
    for pass in passes {
        let next = latest.as_ref().unwrap_or(kernel).map_functions(pass.run);
        debug_assert_eq!(next.verify(), Ok(()), "after the pass `{}`", pass.name);
        latest = Some(next);
    }
    latest.unwrap_or_else(|| kernel.clone())
}

/// As [`run`], for the entry point of a shader.
#[cfg_attr(not(feature = "shader"), expect(dead_code, reason = "only shaders have one"))]
pub(crate) fn run_on_entry(entry: Function, passes: &[Pass]) -> Function {
    debug_assert_eq!(entry.verify(Role::Entry), Ok(()), "before any pass");
    passes.iter().fold(entry, |function, pass| {
        let next = (pass.run)(&function);
        debug_assert_eq!(next.verify(Role::Entry), Ok(()), "after the pass `{}`", pass.name);
        next
    })
}
