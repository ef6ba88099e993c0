// Written by brcc-rs. Change the .br source, not this file.

/// An iterator comes in, and two outputs go out, one of them in a narrow format.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn shade(
    at: &::brook::Stream<::brook::Float2>,
    height: &::brook::Stream<f32>,
    grey: &::brook::Stream<::brook::Fixed>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__shade_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(at.raw()),
            ::brook::raw::Argument::Stream(height.raw()),
            ::brook::raw::Argument::Stream(grey.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `shade` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn shade(
        at: &::brook::Stream<::brook::Float2>,
        height: &::brook::Stream<f32>,
        grey: &::brook::Stream<::brook::Fixed>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__shade_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(at.raw()),
                    ::brook::raw::Argument::Stream(height.raw()),
                    ::brook::raw::Argument::Stream(grey.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `shade` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn shade(
        domain: ::brook::Domain,
        at: &::brook::Stream<::brook::Float2>,
        height: &::brook::Stream<f32>,
        grey: &::brook::Stream<::brook::Fixed>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__shade_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(at.raw()),
                ::brook::raw::Argument::Stream(height.raw()),
                ::brook::raw::Argument::Stream(grey.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod shade {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __shade_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("shade",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let at_ = run.input::<8>(0);
        let height = run.output::<4>(1);
        let grey = run.output::<1>(2);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let height_ = at_.at(at).get::<f32>(0) * at_.at(at).get::<f32>(4);
                height.set::<f32>(at, height_);
                grey.set::<::brook::Fixed>(at, height_);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let at_ = run.input::<8>(0);
        let height = run.output::<4>(1);
        let grey = run.output::<1>(2);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let height_ = at_.load::<f32>(at, 0).mul(at_.load::<f32>(at, 4));
                    height.store::<f32>(at, height_);
                    grey.store::<::brook::Fixed>(at, height_);
                }
            }
        }
    }
}
