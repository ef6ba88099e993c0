//! Finds the scatter arrays that a kernel only adds to.

use crate::ir::{AtomicPlace, Expr, Kernel, Op, ParamId, Stmt, Update, walk};
use rustc_hash::FxHashSet;

/// The scatter arrays that a kernel touches only by atomic additions whose results it ignores. It
/// cannot tell when those take effect, so they may be collected elsewhere first.
pub fn totals(kernel: &Kernel) -> Vec<ParamId> {
    let (mut additions, mut others, mut read) =
        (Vec::new(), FxHashSet::default(), FxHashSet::default());
    walk(&kernel.function.body, &mut |stmt| match stmt {
        Stmt::Atomic(atomic) if let AtomicPlace::Element { param, part, .. } = atomic.place => {
            match (atomic.update, part.subscript) {
                (Update::Combine(Op::Add), None) => additions.push((param, atomic.result)),
                _ => _ = others.insert(param),
            }
        }
        Stmt::Scatter { param, .. } | Stmt::Let(_, Expr::Element { param, .. }) => {
            others.insert(*param);
        }
        Stmt::Let(_, Expr::Get(var)) => _ = read.insert(*var),
        _ => {}
    });
    others.extend(additions.iter().filter(|(_, it)| read.contains(it)).map(|&(param, _)| param));
    let is_total = |id: &ParamId| {
        additions.iter().any(|(param, _)| param == id)
            && !others.contains(id)
            && kernel[*id].layout.leaves.iter().all(|leaf| leaf.format.size() == 4)
    };
    kernel.each_param().map(|(id, _)| id).filter(is_total).collect()
}
