//! What a kernel does besides computing its outputs from its inputs.

use crate::ir::{Expr, Kernel, Kind, Op, Space, Stmt, Update};

/// Everything that may stop a kernel from being fused, tiled, repeated or run in lanes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effects {
    /// Whether it reads a gather array.
    pub gathers: bool,
    /// Whether it has a scatter array, to read or to write.
    pub scatters: bool,
    /// Whether it has atomic operations, and so may not give the same results twice.
    pub has_atomics: bool,
    /// Whether any of those on floats does something other than add.
    pub replaces_floats: bool,
    /// Whether it has a variable output. Messages are one.
    pub pushes: bool,
    /// Whether its elements run in groups, which may share arrays and wait at barriers.
    pub has_groups: bool,
    /// Whether an element may leave its outputs as they were.
    pub discards: bool,
    /// Whether an element asks where it is.
    pub uses_positions: bool,
    /// Whether it has a loop.
    pub has_loop: bool,
    /// The items of its local arrays.
    pub local_items: u64,
}

impl Effects {
    /// Looks through a kernel and its subroutines.
    pub fn of(kernel: &Kernel) -> Effects {
        let has_param = |test: fn(Kind) -> bool| kernel.params.iter().any(|it| test(it.kind));
        let has = |test: fn(&Stmt) -> bool| kernel.functions().any(|function| function.any(test));
        let arrays = kernel.functions().flat_map(|function| &function.arrays);
        let locals = arrays.filter(|array| array.space == Space::Local);
        Effects {
            gathers: has_param(|kind| matches!(kind, Kind::Gather(_))),
            scatters: has_param(|kind| matches!(kind, Kind::Scatter(_))),
            has_atomics: has(|stmt| matches!(stmt, Stmt::Atomic(_))),
            replaces_floats: kernel.function.any(|stmt| {
                matches!(stmt, Stmt::Atomic(it) if kernel.function[it.result].ty.is_float() && it.update != Update::Combine(Op::Add))
            }),
            pushes: has_param(|kind| matches!(kind, Kind::Pushed(_))),
            has_groups: kernel.group.is_some(),
            discards: has(|stmt| matches!(stmt, Stmt::Discard(_))),
            uses_positions: has(|stmt| matches!(stmt, Stmt::Let(_, Expr::Position(..)))),
            has_loop: has(|stmt| matches!(stmt, Stmt::Loop(..))),
            local_items: locals.map(|array| u64::from(array.len)).sum(),
        }
    }

    /// Whether elements touch nothing but their own outputs, so that they may run in any order,
    /// and more than once.
    pub fn is_elementwise(&self) -> bool {
        !(self.scatters || self.pushes || self.has_groups)
    }
}
