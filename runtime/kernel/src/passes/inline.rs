//! Writes subroutines into their callers.

use crate::ir::{Copier, Expr, Function, Kernel, Stmt, Subroutine, SubroutineId, walk};

/// A kernel with no more statements than this, once all its calls are written out, keeps none.
const BUDGET: usize = 4_000;
/// In a larger kernel, only subroutines of up to so many statements are written out. rustc takes
/// more than linear time over a function, and can judge the rest for itself.
const SMALL: usize = 40;

/// A kernel without calls. Shaders are made from this, since their drivers inline everything.
pub fn inline_all(kernel: &Kernel) -> Kernel {
    inline(kernel, |_| true)
}

pub(super) fn within_budget(kernel: &Kernel) -> Kernel {
    if sizes(kernel, usize::MAX).last() <= Some(&BUDGET) {
        return inline_all(kernel);
    }
    let sizes = sizes(kernel, SMALL);
    inline(kernel, |callee| sizes[callee.index()] <= SMALL)
}

/// The statements of each function, if every callee of up to `most` were written out.
fn sizes(kernel: &Kernel, most: usize) -> Vec<usize> {
    let mut sizes: Vec<usize> = Vec::new();
    for function in kernel.functions() {
        let mut size = 0usize;
        walk(&function.body, &mut |stmt| {
            size = size.saturating_add(match stmt {
                Stmt::Call { callee, .. } if sizes[callee.index()] <= most => sizes[callee.index()],
                _ => 1,
            });
        });
        sizes.push(size);
    }
    sizes
}

/// Writes out every call of the chosen subroutines, which are then gone.
pub(super) fn inline(kernel: &Kernel, is_chosen: impl Fn(SubroutineId) -> bool) -> Kernel {
    let (mut outcomes, mut kept) = (Vec::new(), Vec::new());
    for (id, Subroutine { name, params, function }) in kernel.each_subroutine() {
        let function = expand(function, &outcomes);
        if is_chosen(id) {
            outcomes.push(Outcome::Inlined(function));
        } else {
            outcomes.push(Outcome::Kept(SubroutineId(kept.len() as u32)));
            kept.push(Subroutine { name: name.clone(), params: params.clone(), function });
        }
    }
    kernel.with_code(expand(&kernel.function, &outcomes), kept)
}

enum Outcome {
    Inlined(Function),
    /// Under a new id.
    Kept(SubroutineId),
}

fn expand(function: &Function, outcomes: &[Outcome]) -> Function {
    function.rewrite(|builder, stmt| {
        let Stmt::Call { callee, arguments, results } = stmt else { return builder.push(stmt) };
        match &outcomes[callee.index()] {
            Outcome::Kept(callee) => {
                builder.push(Stmt::Call { callee: *callee, arguments, results })
            }
            Outcome::Inlined(body) => {
                let returned = Copier::inline(builder, body, &mut |_, _, expr| match expr {
                    Expr::Argument(nth) => Some(arguments[*nth as usize]),
                    _ => None,
                });
                results.iter().zip(returned).for_each(|(&var, value)| builder.set(var, value));
            }
        }
    })
}
