//! Kernels that are loaded while a program runs. `brcc::Loader` makes a [`Module`] from source.

mod argument;
mod bytes;
mod description;
mod kernel;
#[doc(hidden)]
pub mod raw;

pub use argument::Arg;
pub use bytes::ByteStream;
pub use description::{ElementType, Member, Parameter, ParameterKind};
pub use kernel::Kernel;

use crate::Result;
use crate::error::fail;
use std::sync::Arc;

/// The kernels of one source. They run on any context, take the same streams as built kernels, and
/// fuse with them.
///
/// Once a module and its kernels are dropped, each context frees their pipelines at its next launch
/// or [`finish`](crate::Context::finish).
#[derive(Clone, Debug)]
pub struct Module {
    kernels: Arc<[Kernel]>,
    /// Each kernel that cannot be called, with the reason.
    left_out: Arc<[(String, String)]>,
    warnings: Arc<str>,
}

impl Module {
    /// The kernel or reduce function of this name. A listed instance of a template is named as in
    /// `saxpy<float>`. If the name has overloads, a call takes the one that fits its arguments.
    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let namesakes = self.kernels.iter().filter(|it| it.answers_to(name));
        if let Some(kernel) = namesakes.cloned().reduce(Kernel::or) {
            return Ok(kernel);
        }
        if let Some((_, reason)) = self.left_out.iter().find(|(own, _)| own == name) {
            fail!(Argument, "`{name}` {reason}");
        }
        let mut names: Vec<_> = self.kernels.iter().map(|it| format!("`{}`", it.name())).collect();
        names.dedup();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        fail!(Argument, "the module has no kernel `{name}`; it has {names}")
    }

    /// Every kernel and reduce function that can be called, in the order of the source.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// The structs that those kernels take, and the structs inside them, each once.
    pub fn structs(&self) -> Vec<&ElementType> {
        let parameters = self.kernels.iter().flat_map(Kernel::parameters);
        let (mut pending, mut found): (Vec<_>, Vec<&ElementType>) =
            (parameters.rev().map(Parameter::element).collect(), Vec::new());
        while let Some(ty) = pending.pop() {
            if !ty.members().is_empty() && !found.contains(&ty) {
                found.push(ty);
                pending.extend(ty.members().iter().rev().map(Member::element));
            }
        }
        found
    }

    /// The compiler's warnings, as `brcc-rs check` prints them. It is empty if there are none.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }
}
