// Written by brcc-rs. Change the .br source, not this file.

/// Calls the kernel `above`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn above(
    limit: f32,
    a: &::brook::Stream<f32>,
    kept: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__above_0::KERNEL,
        &[
            ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&limit)),
            ::brook::raw::Argument::Stream(a.raw()),
            ::brook::raw::Argument::Stream(kept.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `above` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn above(
        limit: f32,
        a: &::brook::Stream<f32>,
        kept: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__above_0::KERNEL,
                &[
                    ::brook::raw::Argument::Constant(
                        ::brook::raw::bytemuck::bytes_of(&limit),
                    ),
                    ::brook::raw::Argument::Stream(a.raw()),
                    ::brook::raw::Argument::Stream(kept.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `above` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn above(
        domain: ::brook::Domain,
        limit: f32,
        a: &::brook::Stream<f32>,
        kept: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__above_0::KERNEL,
            &[
                ::brook::raw::Argument::Constant(
                    ::brook::raw::bytemuck::bytes_of(&limit),
                ),
                ::brook::raw::Argument::Stream(a.raw()),
                ::brook::raw::Argument::Stream(kept.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod above {
        pub const COUNT_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const EMIT_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const COUNT_FRAGMENT_WGSL: &str = r#"(the shader)"#;
        pub const PICK_kept_FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __above_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("above",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let a = run.input::<4>(1);
        let kept = run.pushed::<4>(2);
        let limit = run.constant::<f32>(0, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let kept_ = a.at(at).get::<f32>(0);
                if limit < kept_ {
                    let mut record = Record::ZERO;
                    record.set::<f32>(0, kept_);
                    kept.push(record);
                }
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let a = run.input::<4>(1);
        let kept = run.pushed::<4>(2);
        let limit = run.constant::<f32>(0, 0);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let kept_ = a.load::<f32>(at, 0);
                    let t = at.fresh().and(F32::splat(limit).lt(kept_));
                    for lane in t.each() {
                        let mut record = Record::ZERO;
                        record.set::<f32>(0, kept_.lane(lane));
                        kept.push(record);
                    }
                }
            }
        }
    }
}
