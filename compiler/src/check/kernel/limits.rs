//! How large a kernel and its parts may be, and which types it may use.

use brook_kernel::ir::{Function, Stmt, Subroutine};

use super::leaves;
use super::lowering::Lowering;
use crate::check::types::{Length, Type, Types};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;

/// Scalar operations in one kernel.
pub const KERNEL_SIZE: usize = 4_000_000;
/// Scalar operations that sub-kernels add to one kernel.
pub const INLINED_SIZE: usize = 500_000;
/// Sub-kernels inside one another.
pub const CALL_DEPTH: usize = 128;
/// Branches and loops inside one another. WGSL stops at 127, and an entry point needs a few.
pub const NESTING: usize = 100;
/// Scalars in one struct.
pub const STRUCT_LEAVES: usize = 4096;
/// Scalars in one array or table.
pub const ARRAY_LEAVES: usize = 65_536;

/// How deeply the branches and loops of a function nest, once its calls are written out.
pub fn nesting(function: &Function, subroutines: &[Subroutine]) -> usize {
    let mut callees = Vec::new();
    for subroutine in subroutines {
        callees.push(nesting_of(&subroutine.function.body, &callees));
    }
    nesting_of(&function.body, &callees)
}

fn nesting_of(block: &[Stmt], callees: &[usize]) -> usize {
    let depth = |stmt: &Stmt| match stmt {
        Stmt::Call { callee, .. } => Some(callees[callee.index()]),
        _ => stmt.blocks().map(|inner| 1 + nesting_of(inner, callees)).max(),
    };
    block.iter().filter_map(depth).max().unwrap_or(0)
}

/// The part of a type that a kernel cannot hold, if there is one.
fn foreign_part<'t>(types: &'t Types, ty: &'t Type) -> Option<&'t Type> {
    match ty {
        Type::Scalar(_) | Type::Vector(..) => None,
        Type::Array(item, Length::Fixed(1..)) => foreign_part(types, item),
        Type::Record(id) => {
            let record = types.record(*id);
            let is_odd = record.fields.iter().any(|it| it.bits.is_some() || it.name.is_empty());
            if record.is_union || record.fields.is_empty() || is_odd {
                return Some(ty);
            }
            record.fields.iter().find_map(|field| foreign_part(types, &field.ty))
        }
        _ => Some(ty),
    }
}

impl Lowering<'_, '_> {
    /// Checks that a kernel can hold a value of this type.
    pub fn admit(&mut self, ty: &Type, span: Span) -> Option<()> {
        let types = &self.checker.types;
        let (_, item) = leaves::axes(ty);
        for (whole, limit) in [(item, STRUCT_LEAVES), (ty, ARRAY_LEAVES)] {
            if leaves::count_up_to(types, whole, limit) > limit {
                let title = format!("`{}` is too large for a kernel", types.name(whole));
                let error = Diagnostic::new(codes::KERNEL_LIMIT, span, title)
                    .label(format!("more than {limit} numbers"))
                    .hint("keep large data in a stream, and pass it as a gather array");
                return self.fail(error);
            }
        }
        let Some(part) = foreign_part(types, ty) else { return Some(()) };
        let (what, hint) = match part {
            Type::Invalid | Type::Scalar(_) | Type::Vector(..) => return self.give_up(),
            Type::Pointer(_) => return self.pointer(span),
            Type::Stream(_) => {
                ("streams of its own", "declare it in host code, and pass it as a parameter")
            }
            Type::Array(..) => {
                ("arrays without a constant length", "give it a length of 1 or more")
            }
            Type::Function(_) => ("functions inside it", "declare it at file scope"),
            Type::Record(id) if types.record(*id).is_union => {
                ("unions", "`asint`, `asuint` and `asfloat` reinterpret bits")
            }
            Type::Record(_) => (
                "structs that are empty, or have bit-fields or unnamed members",
                "give the struct plain, named members",
            ),
            Type::Void => ("values of type `void`", "use a type such as `float`"),
        };
        let error = Diagnostic::new(codes::HOST_ONLY_TYPE, span, format!("a kernel has no {what}"))
            .label(format!("this needs `{}`", types.name(part)));
        self.fail(error.hint(hint))
    }

    /// Refuses a use of pointers.
    pub fn pointer<T>(&mut self, span: Span) -> Option<T> {
        let error = Diagnostic::new(codes::KERNEL_POINTER, span, "a kernel has no pointers").hint(
            "read memory through a gather array, `float g[]`, and pass results back through \
             an `out` parameter, without `&` or `*`",
        );
        self.fail(error)
    }
}
