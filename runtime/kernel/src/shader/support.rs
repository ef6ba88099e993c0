//! What a kernel needs of a device.

use crate::analysis::Effects;
use crate::ir::{Format, Function, Kernel, Space, Stmt, Ty};
use crate::passes;

/// The features beyond a plain fragment shader that a kernel uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// `double`.
    pub doubles: bool,
    /// Why no shader can run it, if none can.
    pub cpu: Option<&'static str>,
    /// Why it needs a compute shader, if it does.
    pub compute: Option<&'static str>,
    /// The bytes of its shared arrays.
    pub shared_bytes: u64,
}

/// Looks through a kernel.
pub fn needs(kernel: &Kernel) -> Needs {
    let function = &kernel.function;
    let stores_doubles = kernel
        .params
        .iter()
        .flat_map(|param| &param.layout.leaves)
        .any(|leaf| leaf.format == Format::F64);
    let effects = Effects::of(kernel);
    let compute = if effects.has_groups {
        Some("fragment shaders have no groups")
    } else if effects.has_atomics {
        Some("fragment shaders have no atomics")
    } else if effects.scatters {
        Some("fragment shaders cannot scatter")
    } else {
        None
    };
    let shared = function.arrays.iter().filter(|array| array.space == Space::Shared);
    Needs {
        doubles: stores_doubles || computes_doubles(function),
        // A shader would run it twice: to count the values, and to store them.
        cpu: (effects.has_atomics && effects.pushes)
            .then_some("it both pushes or prints and has atomic operations"),
        compute,
        shared_bytes: shared.map(|array| 4 * u64::from(array.len * array.ty.words())).sum(),
    }
}

/// Every shader is tidied, so a double that folds away is none.
fn computes_doubles(function: &Function) -> bool {
    let has_doubles = |function: &Function| {
        function.any(|stmt| matches!(stmt, Stmt::Let(value, _) if function[*value].ty == Ty::F64))
    };
    has_doubles(function) && has_doubles(&passes::tidied(function))
}
