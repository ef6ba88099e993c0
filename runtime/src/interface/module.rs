//! The kernels of one `.br` file, as C holds them.

use crate::error::fail;
use crate::program::{Origin, Program};
use crate::{Error, ErrorKind, Result};
use brook_kernel::ir;
use std::sync::{Arc, OnceLock};

/// Each kernel is optimised when it is first asked for.
pub struct Module(Vec<(ir::Kernel, OnceLock<Arc<Program>>)>);

impl Module {
    pub fn decode(bytes: &[u8]) -> Result<Module> {
        let kernels = ir::Kernel::decode_all(bytes)
            .map_err(|reason| Error::new(ErrorKind::Unavailable, reason))?;
        Ok(Module(kernels.into_iter().map(|kernel| (kernel, OnceLock::new())).collect()))
    }

    /// Overloads and the instances of a template are numbered in the order of the source.
    pub fn kernel(&self, name: &str, nth: usize) -> Result<&Arc<Program>> {
        let mut namesakes = self.0.iter().filter(|(kernel, _)| kernel.name == name);
        let Some((kernel, program)) = namesakes.nth(nth) else {
            fail!(Argument, "the module has no kernel `{name}` with the number {nth}")
        };
        Ok(program.get_or_init(|| Program::new(kernel.clone(), Origin::Carried)))
    }
}
