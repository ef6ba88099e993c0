//! The untyped core that generated code calls. It is safe, but it is not a stable interface.

mod kernel;
mod stream;

pub use crate::cpu::code as cpu;
pub use crate::engine::{Argument, Indirect, call, reduce};
pub use ::bytemuck;
pub use brook_kernel::ir::{Format, Layout, Leaf};
pub use kernel::Kernel;
pub(crate) use kernel::Program;
pub use stream::RawStream;
