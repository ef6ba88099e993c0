// Written by brcc-rs. Change the .br source, not this file.

/// Calls the kernel `third`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn third(a: &::brook::Stream<f64>, r: &::brook::Stream<f64>) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__third_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(a.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `third` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn third(
        a: &::brook::Stream<f64>,
        r: &::brook::Stream<f64>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__third_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(a.raw()),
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
    /// Calls `third` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn third(
        domain: ::brook::Domain,
        a: &::brook::Stream<f64>,
        r: &::brook::Stream<f64>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__third_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(a.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod third {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __third_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("third",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let a = run.input::<8>(0);
        let r = run.output::<8>(1);
        for row in run.rows(1) {
            for at in run.elements(row) {
                r.set::<f64>(at, a.at(at).get::<f64>(0) * 0.3333333333333333f64);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let a = run.input::<8>(0);
        let r = run.output::<8>(1);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    r.store::<f64>(at, a.load::<f64>(at, 0).mul(F64::splat(0.3333333333333333f64)));
                }
            }
        }
    }
}
