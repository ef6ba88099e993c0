//! Wraps element functions in an entry point, and writes the result as WGSL.
//!
//! ```text
//! Spec → entry point (IR) → passes → WGSL
//! ```
//!
//! Resizing, views, tiling, fusion and reduction are all properties of the [`Spec`]. Extents and
//! constants are not: they are [`Uniform`]s, so one shader serves every call of its kind.

mod arrays;
mod bins;
mod element;
mod entry;
mod general;
mod generator;
mod guard;
mod members;
mod memory;
mod placement;
mod run_ahead;
mod spec;
mod staging;
pub mod stencil;
mod strict;
mod support;
pub mod sweep;
mod uniform;
mod wgsl;
mod wide_products;

pub use general::{General, Stage, general};
pub use placement::Placement;
pub use spec::*;
pub use staging::{Side, Staging};
pub use support::{Needs, needs};
pub use uniform::Uniform;

use crate::ir::device::View;
use crate::ir::{Function, Kernel, Ty};
use crate::passes::{COUNT_LOOPS, FLATTEN, Pass, TIDY, bound_pushes, run_on_entry};

/// Invocations in a workgroup, unless a kernel has groups of its own.
pub const THREADS: u32 = 256;
/// The name of the vertex shader that goes with each fragment shader.
pub const VERTEX_ENTRY: &str = "cover_target";

/// The invocations in a workgroup that runs a kernel.
pub fn workgroup_size(kernel: &Kernel) -> u32 {
    kernel.group.map_or(THREADS, |sides| sides.iter().product())
}

/// A shader, with what its caller must provide. All bindings are in group 0.
pub struct Shader {
    /// Its source.
    pub wgsl: String,
    /// The name of its entry point.
    pub entry: String,
    /// The entry point as IR.
    pub function: Function,
    /// The words of its uniforms, in order. As a buffer, they are binding 0.
    pub uniforms: Vec<Field>,
    /// Binding 1 and those after it.
    pub bindings: Vec<Binding>,
    /// Whether it reports loops that were cut short, to [`Spec::fault_buffer`] or to one more attachment.
    pub reports_faults: bool,
}

/// One word of a shader's uniforms.
pub struct Field {
    /// Its name in the shader.
    pub name: String,
    /// Its type.
    pub ty: Ty,
    /// What it must hold.
    pub meaning: Uniform,
}

/// A buffer or texture that a shader uses.
pub struct Binding {
    /// Its name in the shader.
    pub name: String,
    /// What is bound. For a texture only `buffer` matters.
    pub view: View,
}

/// Makes the shader for a spec. There is a kernel without calls for each of its nodes.
pub fn generate(spec: &Spec, kernels: &[&Kernel]) -> Shader {
    let bounded: Vec<_> = kernels.iter().map(|kernel| bound_pushes(kernel)).collect();
    let kernels: &[&Kernel] = &bounded.iter().map(AsRef::as_ref).collect::<Vec<_>>();
    let mut generator = generator::Generator::new(spec, kernels);
    entry::build(&mut generator);
    let (function, uniforms) = generator.finish();
    let kernels_loop = kernels.iter().any(|kernel| kernel.function.has_loop());
    let run_ahead = |it: &Function| run_ahead::counted_loops(it, spec);
    let guard_loops = |it: &Function| guard::loops(it, spec, kernels_loop);
    let protect_floats = |it: &Function| strict::protect_floats(it, spec.target.arithmetic);
    // Optimised kernels come with their loops counted.
    let loops = if spec.target.optimise { Pass::new("run ahead", &run_ahead) } else { COUNT_LOOPS };
    let flatten = FLATTEN.only_if(if matches!(spec.mapping, Mapping::Stencil(_)) {
        |_| true
    } else {
        |_| false
    });
    let widen = Pass::new("widen products", &wide_products::widen);
    let passes = [
        widen.only_if(if spec.target.has_longs {
            wide_products::has_high_product
        } else {
            |_| false
        }),
        TIDY,
        // Branches are cheap to speculate once a stencil has fed them, and each pass frees the next level.
        flatten,
        flatten,
        loops.only_if(Function::has_loop),
        TIDY.only_if(Function::has_loop),
        Pass::new("guard loops", &guard_loops).only_if(Function::has_loop),
        Pass::new("protect floats", &protect_floats),
    ];
    let function = run_on_entry(function, &passes);
    let reports_faults = guard::reports_faults(&function, spec);
    wgsl::write(spec, kernels, function, &uniforms, reports_faults)
}
