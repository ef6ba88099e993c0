//! Finds each `syncGroup()` that only some elements of a group might reach.

use brook_kernel::analysis::{Variance, Varies};
use brook_kernel::ir::{Kernel, Stmt};

/// For each `Sync` of a kernel in order, whether a group may be divided there.
pub fn divergent_barriers(kernel: &Kernel) -> Vec<bool> {
    let kernel = brook_kernel::passes::inline_all(kernel);
    let sides = (0..).zip(kernel.group.unwrap_or_default()).filter(|&(_, side)| side > 1);
    let group = sides.fold(Varies::NOT, |axes, (axis, _)| axes | Varies::along(axis));
    let mut controls = Vec::new();
    find_barriers(
        &kernel.function.body,
        &Variance::of_each_read(&kernel),
        Varies::NOT,
        &mut controls,
    );
    controls.into_iter().map(|control| control & group != Varies::NOT).collect()
}

/// Notes for each barrier how the branches and loops around it vary.
fn find_barriers(block: &[Stmt], variance: &Variance, around: Varies, found: &mut Vec<Varies>) {
    for stmt in block {
        found.extend((*stmt == Stmt::Sync).then_some(around));
        let inside = around | variance.control(stmt);
        stmt.blocks().for_each(|inner| find_barriers(inner, variance, inside, found));
    }
}
