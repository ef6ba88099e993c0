// Written by brcc-rs. Change the .br source, not this file.

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    ::brook::raw::bytemuck::Pod,
    ::brook::raw::bytemuck::Zeroable
)]
#[bytemuck(crate = "::brook::raw::bytemuck")]
#[repr(C)]
#[allow(
    dead_code,
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::pedantic,
    rustdoc::all
)]
pub struct Histogram {
    pub count: i32,
    pub bins: [i16; 10],
}
impl ::core::default::Default for Histogram {
    fn default() -> Self {
        ::brook::raw::bytemuck::Zeroable::zeroed()
    }
}
impl ::brook::Element for Histogram {
    fn layout() -> ::brook::raw::Layout {
        ::brook::raw::Layout::of_runs(
            24,
            &[(0, ::brook::raw::Format::I32, 1), (4, ::brook::raw::Format::I16, 10)],
        )
    }
}

/// Calls the kernel `look_up`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn look_up(
    own: &::brook::Stream<Histogram>,
    all: &::brook::Stream<Histogram>,
    r: &::brook::Stream<i32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__look_up_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(own.raw()),
            ::brook::raw::Argument::Stream(all.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `look_up` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn look_up(
        own: &::brook::Stream<super::Histogram>,
        all: &::brook::Stream<super::Histogram>,
        r: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__look_up_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(own.raw()),
                    ::brook::raw::Argument::Stream(all.raw()),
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
    /// Calls `look_up` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn look_up(
        domain: ::brook::Domain,
        own: &::brook::Stream<super::Histogram>,
        all: &::brook::Stream<super::Histogram>,
        r: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__look_up_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(own.raw()),
                ::brook::raw::Argument::Stream(all.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod look_up {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __look_up_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("look_up",
        b"(the encoded IR)",
        Code::plain(plain));
    fn plain(run: &Run) {
        let own = run.input::<24>(0);
        let all = run.gather::<24, 1>(1);
        let r = run.output::<4>(2);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let t = own.at(at).get::<i32>(0);
                r.set::<i32>(at, int::add(own.at(at).get::<i16>(4 + 2 * int::item(t, 10)),
                    all.at([t]).get::<i16>(4 + 2 * int::item(run.position(at, 0), 10))));
            }
        }
    }
}
