//! Everything that only generated code calls. It is not a stable interface. All but [`host`] is safe.

pub mod cpu;
mod function;
pub mod host;
#[cfg(all(feature = "mpi", target_os = "linux"))]
pub mod processes;

pub use crate::interface::{functions, table};

pub use crate::program::Kernel;
pub use crate::raw_stream::{Argument, RawStream};
pub use ::bytemuck;
pub use brook_kernel::ir::{Format, Layout, Leaf};
pub use function::{Instance, LeftOut, Passed, evaluate, extents};

use crate::{Domain, Result, asynchronous, raw_stream};

/// Exports the interface from the crate that calls it. This crate exports no symbol by itself, so
/// that two versions of it can be in one program.
#[doc(hidden)]
#[macro_export]
macro_rules! export_c_interface {
    () => {
        #[unsafe(no_mangle)]
        extern "C" fn brook_get_api(version: u32) -> Option<&'static $crate::raw::table::Table> {
            (version <= $crate::raw::table::VERSION).then($crate::raw::functions)
        }
    };
}

/// Calls a kernel, or reduces into a stream.
pub fn call(kernel: &Kernel, args: &[Argument], domain: Domain) -> Result<()> {
    raw_stream::call(kernel.program()?, args, domain)
}

/// Reduces a stream to one element. `Argument::Result` stands for the accumulator.
pub fn reduce(kernel: &Kernel, args: &[Argument], result: &mut [u8]) -> Result<()> {
    raw_stream::reduce(kernel.program()?, args, result)
}

/// As [`call`], without blocking.
pub async fn call_async(kernel: &Kernel, args: &[Argument<'_>], domain: Domain) -> Result<()> {
    asynchronous::call(kernel.program()?, args, domain).await
}

/// As [`reduce`], without blocking.
pub async fn reduce_async(kernel: &Kernel, args: &[Argument<'_>], result: &mut [u8]) -> Result<()> {
    asynchronous::reduce(kernel.program()?, args, result).await
}

/// The handle of a kernel in the C interface.
pub fn kernel_handle(kernel: &'static Kernel) -> Result<*const table::Kernel> {
    kernel.program().map(crate::interface::kernel_handle)
}

/// This crate's source, for the `brcc-rs` command.
#[cfg(feature = "source")]
pub mod source {
    pub const MANIFEST: &str = include_str!("../../Cargo.toml");
    pub const STANDALONE: &str = include_str!("../../standalone.rs");
    pub static FILES: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
}
