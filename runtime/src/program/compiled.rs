//! A kernel as generated code describes it.

use super::{Origin, Program};
use crate::native::Code;
use crate::{Error, Result};
use brook_kernel::ir;
use std::sync::{Arc, OnceLock};

/// The `static` that the compiler writes for each kernel. It makes its program on first use.
pub struct Kernel {
    name: &'static str,
    ir: &'static [u8],
    origin: Origin,
    program: OnceLock<Result<Arc<Program>>>,
}

/// Stops the build of code that another release generated. A constant that fails is reported once
/// for each set of generic arguments, however many kernels reach it.
macro_rules! generate_again {
    () => {
        panic!(
            "another release of brcc-rs generated this Rust: generate it again from its .br file"
        )
    };
}

impl Kernel {
    /// A kernel from its unoptimised IR, encoded in the format `FORMAT`, and its native code.
    pub const fn compiled<const FORMAT: u32>(
        name: &'static str,
        ir: &'static [u8],
        cpu: Code,
    ) -> Kernel {
        const {
            if FORMAT != ir::FORMAT {
                generate_again!()
            }
        };
        Kernel { name, ir, origin: Origin::Built(cpu), program: OnceLock::new() }
    }

    /// A kernel with no native code, from IR in this release's format.
    pub const fn carried(name: &'static str, ir: &'static [u8]) -> Kernel {
        Kernel { name, ir, origin: Origin::Carried, program: OnceLock::new() }
    }

    /// What code from before formats had numbers calls. It is generic so that only its callers fail to build.
    pub const fn new<NativeCode: Copy>(_: &str, _: &[u8], _: NativeCode) -> Kernel {
        // rustc would evaluate a constant that did not name the type while it builds this crate.
        const {
            if size_of::<NativeCode>() > 0 {
                generate_again!()
            }
        };
        generate_again!()
    }

    /// The name in the source.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn program(&self) -> Result<&Arc<Program>> {
        let load = || Program::decode(self.ir, self.origin).map_err(|it| it.within(self.name));
        self.program.get_or_init(load).as_ref().map_err(Error::clone)
    }
}
