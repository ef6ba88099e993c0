//! The built-in modules, which are written in Brook.
//!
//! A module is a source file of its own, so no macro or name of a program can reach into it. A file
//! that includes its header sees its types, and those of its kernels that are not `static`.

/// A built-in module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Module {
    /// It has no header: its kernels are intrinsics.
    Math,
    Random,
    LinearAlgebra,
}

impl Module {
    /// The module that an `#include` names, if any.
    pub fn of_header(name: &str) -> Option<Module> {
        [Module::Random, Module::LinearAlgebra].into_iter().find(|module| module.header() == name)
    }

    pub fn header(self) -> &'static str {
        match self {
            Module::Math => "brook/math.h",
            Module::Random => "brook/random.h",
            Module::LinearAlgebra => "brook/linalg.h",
        }
    }

    pub fn source(self) -> &'static str {
        match self {
            Module::Math => concat!(include_str!("polynomials.br"), include_str!("math.br")),
            Module::Random => include_str!("random.br"),
            Module::LinearAlgebra => include_str!("linalg.br"),
        }
    }

    /// The names of its types.
    pub fn types(self) -> &'static [&'static str] {
        if self == Module::Random { &["Random"] } else { &[] }
    }
}
