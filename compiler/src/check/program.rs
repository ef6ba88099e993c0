//! The checked program, which the emitters take.

use super::constant::Constant;
use super::host::tree::Host;
use super::kernel::CheckedKernel;
use super::signature::{KernelSignature, Obstacle};
use super::template::Template;
use super::types::{Type, Types};
use crate::diagnostics::Diagnostic;

/// All the source files of a program, checked and linked together.
/// Emitters may take it only if checking reported no error.
#[derive(Debug)]
pub struct Program {
    pub types: Types,
    /// In the order of first declaration.
    pub kernels: Vec<Kernel>,
    pub templates: Vec<Template>,
    pub host: Host,
    /// By name.
    pub constants: Vec<NamedConstant>,
    /// Uses of kernels that no file defines. One file of several may have them when it is checked
    /// alone, so they are errors only when Rust is written.
    pub link_errors: Vec<Diagnostic>,
}

/// An enumerator or a `const` at file scope.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedConstant {
    pub name: String,
    pub ty: Type,
    pub value: Constant,
}

/// Names a [`Kernel`]: its index in [`Program::kernels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KernelId(pub u32);

/// A kernel or a reduce function.
#[derive(Debug)]
pub struct Kernel {
    pub signature: KernelSignature,
    /// `None` unless a host can launch it.
    pub checked: Option<CheckedKernel>,
    /// Why a host cannot launch it, if it cannot.
    pub obstacle: Option<Obstacle>,
    /// For one that returns a value and only computes: a kernel whose last listed output is that value.
    pub as_function: Option<CheckedKernel>,
    /// Whether the program wrote it as it is, or its host asks for this instance of a template.
    pub is_public: bool,
    pub is_instance: bool,
}

impl Program {
    pub fn kernel(&self, id: KernelId) -> &Kernel {
        &self.kernels[id.0 as usize]
    }

    /// Whether every kernel that can be run is just like the other's.
    pub fn has_kernels_of(&self, other: &Program) -> bool {
        fn runnable(kernel: &Kernel) -> [Option<&brook_kernel::ir::Kernel>; 2] {
            [&kernel.checked, &kernel.as_function].map(|it| it.as_ref().map(CheckedKernel::ir))
        }
        self.kernels.iter().map(runnable).eq(other.kernels.iter().map(runnable))
    }

    /// Every kernel with its id.
    pub fn kernels(&self) -> impl Iterator<Item = (KernelId, &Kernel)> {
        self.kernels.iter().enumerate().map(|(index, kernel)| (KernelId(index as u32), kernel))
    }
}
