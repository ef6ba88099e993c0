// Written by brcc-rs. Change the .br source, not this file.

/// Calls the kernel `trace`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn trace(a: &::brook::Stream<i32>, r: &::brook::Stream<i32>) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__trace_0::KERNEL,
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
    /// Calls `trace` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn trace(
        a: &::brook::Stream<i32>,
        r: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__trace_0::KERNEL,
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
    /// Calls `trace` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn trace(
        domain: ::brook::Domain,
        a: &::brook::Stream<i32>,
        r: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__trace_0::KERNEL,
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
    pub mod trace {
        pub const COUNT_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const EMIT_COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const COUNT_FRAGMENT_WGSL: &str = r#"(the shader)"#;
        pub const PICK_messages_FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __trace_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("trace",
        b"(the encoded IR)",
        Code::plain(plain));
    fn plain(run: &Run) {
        let a = run.input::<4>(0);
        let r = run.output::<4>(1);
        let messages = run.pushed::<4>(2);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let t = a.at(at).get::<i32>(0);
                if t == 0i32 {
                    let mut record = Record::ZERO;
                    record.set::<u32>(0, 0u32);
                    messages.push(record);
                }
                let mut record = Record::ZERO;
                record.set::<u32>(0, 1u32);
                messages.push(record);
                let mut record = Record::ZERO;
                record.set::<u32>(0, int::to_u32(t));
                messages.push(record);
                r.set::<i32>(at, int::div(100i32, t));
            }
        }
    }
}
