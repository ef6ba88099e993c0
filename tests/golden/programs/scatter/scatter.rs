// Written by brcc-rs. Change the .br source, not this file.

/// Calls the kernel `place`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn place(
    at: &::brook::Stream<i32>,
    value: &::brook::Stream<f32>,
    table: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__place_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(at.raw()),
            ::brook::raw::Argument::Stream(value.raw()),
            ::brook::raw::Argument::Stream(table.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `place` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn place(
        at: &::brook::Stream<i32>,
        value: &::brook::Stream<f32>,
        table: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__place_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(at.raw()),
                    ::brook::raw::Argument::Stream(value.raw()),
                    ::brook::raw::Argument::Stream(table.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `place` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn place(
        domain: ::brook::Domain,
        at: &::brook::Stream<i32>,
        value: &::brook::Stream<f32>,
        table: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__place_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(at.raw()),
                ::brook::raw::Argument::Stream(value.raw()),
                ::brook::raw::Argument::Stream(table.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod place {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __place_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("place",
        b"(the encoded IR)",
        Code::plain(plain));
    fn plain(run: &Run) {
        let at_ = run.input::<4>(0);
        let value = run.input::<4>(1);
        let table = run.scatter::<4, 1>(2);
        for row in run.rows(1) {
            for at in run.elements(row) {
                table.set::<f32>([at_.at(at).get::<i32>(0)], 0, value.at(at).get::<f32>(0));
            }
        }
    }
}
