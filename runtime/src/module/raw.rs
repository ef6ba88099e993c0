//! How the compiler puts a module together. It is not a stable interface.

use super::{ElementType, Kernel, Member, Module, Parameter, ParameterKind};
use brook_kernel::ir::{self, Layout};

/// A type, with its members if it is a struct.
pub fn element(name: &str, layout: Layout, members: Vec<Member>) -> ElementType {
    ElementType { name: name.into(), layout: layout.into(), members: members.into() }
}

/// A member of a struct.
pub fn member(name: String, offset: usize, element: ElementType, extents: Vec<usize>) -> Member {
    Member { name, offset, element, extents }
}

/// A parameter of a kernel.
pub fn parameter(
    name: String,
    kind: ParameterKind,
    element: ElementType,
    extents: Vec<Option<usize>>,
) -> Parameter {
    Parameter { name, kind, element, extents }
}

/// A kernel from the checker's IR, and the parameters that its source lists.
pub fn kernel(ir: ir::Kernel, doc: String, parameters: Vec<Parameter>) -> Kernel {
    Kernel::new(ir, doc, parameters)
}

/// A module from its kernels, and the name and the obstacle of each that cannot be called.
pub fn module(kernels: Vec<Kernel>, left_out: Vec<(String, String)>, warnings: &str) -> Module {
    Module { kernels: kernels.into(), left_out: left_out.into(), warnings: warnings.into() }
}

/// Where the scalars of a type lie.
pub fn layout(element: &ElementType) -> &Layout {
    &element.layout
}
