// Written by brcc-rs. Change the .br source, not this file.

/// Scales `x` and adds `y`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn saxpy(
    a: f32,
    x: &::brook::Stream<f32>,
    y: &::brook::Stream<f32>,
    r: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__saxpy_0::KERNEL,
        &[
            ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&a)),
            ::brook::raw::Argument::Stream(x.raw()),
            ::brook::raw::Argument::Stream(y.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `saxpy` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn saxpy(
        a: f32,
        x: &::brook::Stream<f32>,
        y: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__saxpy_0::KERNEL,
                &[
                    ::brook::raw::Argument::Constant(
                        ::brook::raw::bytemuck::bytes_of(&a),
                    ),
                    ::brook::raw::Argument::Stream(x.raw()),
                    ::brook::raw::Argument::Stream(y.raw()),
                    ::brook::raw::Argument::Stream(r.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `saxpy` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn saxpy(
        domain: ::brook::Domain,
        a: f32,
        x: &::brook::Stream<f32>,
        y: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__saxpy_0::KERNEL,
            &[
                ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&a)),
                ::brook::raw::Argument::Stream(x.raw()),
                ::brook::raw::Argument::Stream(y.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod saxpy {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __saxpy_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("saxpy",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let x = run.input::<4>(1);
        let y = run.input::<4>(2);
        let r = run.output::<4>(3);
        let a = run.constant::<f32>(0, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                r.set::<f32>(at, float::mul_add(a, x.at(at).get::<f32>(0), y.at(at).get::<f32>(0)));
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let x = run.input::<4>(1);
        let y = run.input::<4>(2);
        let r = run.output::<4>(3);
        let a = run.constant::<f32>(0, 0);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    r.store::<f32>(at, F32::splat(a).mul_add(x.load::<f32>(at, 0), y.load::<f32>(at,
                        0)));
                }
            }
        }
    }
}
