// Written by brcc-rs. Change the .br source, not this file.

/// Reverses each run of 64 elements.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn reverse(
    a: &::brook::Stream<f32>,
    r: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__reverse_0::KERNEL,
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
    /// Calls `reverse` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn reverse(
        a: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__reverse_0::KERNEL,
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
    /// Calls `reverse` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn reverse(
        domain: ::brook::Domain,
        a: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__reverse_0::KERNEL,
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
    pub mod reverse {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __reverse_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("reverse",
        b"(the encoded IR)",
        Code::plain(plain));
    fn plain(run: &Run) {
        let a = run.input::<4>(0);
        let r = run.output::<4>(1);
        let run_ = &Shared::<f32, 64>::default();
        run.group([64, 1, 1], |member| async move {
            let at = member.at;
            let place = member.position[0];
            if member.is_inside {
                run_.item(place).set(a.at(at).get::<f32>(0));
            }
            sync().await;
            if member.is_inside {
                r.set::<f32>(at, run_.item(int::sub(63i32, place)).get());
            }
        });
    }
}
