//! Spells out the bounds of variable outputs, so that a back end only has to append.

use crate::ir::{Build, Kernel, Kind, Stmt, Ty};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// A kernel whose elements count their pushes, and skip those beyond a bound.
///
/// The checker's IR keeps every push, so that a checked run can report the ones that are dropped.
pub fn bound_pushes(kernel: &Kernel) -> Cow<'_, Kernel> {
    if !kernel.params.iter().any(|param| matches!(param.kind, Kind::Pushed(Some(_)))) {
        return Cow::Borrowed(kernel);
    }
    let mut counts = FxHashMap::default();
    let function = kernel.function.rewrite(|builder, stmt| match stmt {
        Stmt::Push(param, ..) if let Kind::Pushed(Some(bound)) = kernel[param].kind => {
            let name = format!("{}_pushes", kernel[param].name);
            let count = *counts.entry(param).or_insert_with(|| builder.var(name, Ty::U32));
            let so_far = builder.get(count);
            let (has_room, more) = (builder.lt(so_far, bound), builder.add(so_far, 1u32));
            builder.when(has_room, |builder| {
                builder.set(count, more);
                builder.push(stmt);
            });
        }
        _ => builder.push(stmt),
    });
    Cow::Owned(kernel.with_code(function, kernel.subroutines.clone()))
}
