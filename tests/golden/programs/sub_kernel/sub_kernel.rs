// Written by brcc-rs. Change the .br source, not this file.

/// Calls a sub-kernel, reads a table, and indexes a local array.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn tally(
    a: &::brook::Stream<f32>,
    tap: &::brook::Stream<i32>,
    r: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__tally_1::KERNEL,
        &[
            ::brook::raw::Argument::Stream(a.raw()),
            ::brook::raw::Argument::Stream(tap.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `tally` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn tally(
        a: &::brook::Stream<f32>,
        tap: &::brook::Stream<i32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__tally_1::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(a.raw()),
                    ::brook::raw::Argument::Stream(tap.raw()),
                    ::brook::raw::Argument::Stream(r.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The enumerators, and the `const` numbers and vectors, at file scope.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod constants {
    pub const TAPS: i32 = 3;
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `tally` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn tally(
        domain: ::brook::Domain,
        a: &::brook::Stream<f32>,
        tap: &::brook::Stream<i32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__tally_1::KERNEL,
            &[
                ::brook::raw::Argument::Stream(a.raw()),
                ::brook::raw::Argument::Stream(tap.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod tally {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[allow(
    unused,
    missing_docs,
    nonstandard_style,
    clippy::all,
    clippy::pedantic,
    rustdoc::all
)]
mod __functions {
    /// Computes the kernel `weigh` for one set of values, on this thread.
    #[inline]
    pub fn weigh(value: f32, tap: i32) -> f32 {
        let mut result: f32 = ::brook::raw::bytemuck::Zeroable::zeroed();
        ::brook::raw::evaluate(
            super::__weigh_0::evaluate,
            [
                ::brook::raw::Passed::constant(&value),
                ::brook::raw::Passed::constant(&tap),
                ::brook::raw::Passed::output(&mut result),
            ],
        );
        result
    }
}
#[allow(unused_imports, deprecated)]
pub use __functions::*;

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __tally_1 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("tally",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let a = run.input::<4>(0);
        let tap = run.input::<4>(1);
        let r = run.output::<4>(2);
        static WEIGHTS: [f32; 3] = [0.25f32, 0.5f32, 0.25f32];
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut bins = [0.0f32; 2];
                bins.fill(0.0f32);
                let tap_ = tap.at(at).get::<i32>(0);
                bins[int::item(tap_ & 1i32, 2)] = a.at(at).get::<f32>(0) * WEIGHTS[int::item(tap_,
                    3)];
                r.set::<f32>(at, bins[int::item(0i32, 2)] - bins[int::item(1i32, 2)]);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let a = run.input::<4>(0);
        let tap = run.input::<4>(1);
        let r = run.output::<4>(2);
        static WEIGHTS: [f32; 3] = [0.25f32, 0.5f32, 0.25f32];
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut bins = [F32::splat(0.0f32); 2];
                    bins.fill(F32::splat(0.0f32));
                    let tap_ = tap.load::<i32>(at, 0);
                    let t = tap_.and(I32::splat(1i32));
                    let weigh = a.load::<f32>(at, 0).mul(F32::from_fn(|lane| WEIGHTS[int::item(tap_.lane(lane),
                        3)]));
                    for lane in 0..WIDTH {
                        bins[int::item(t.lane(lane), 2)].set_lane(lane, weigh.lane(lane));
                    }
                    r.store::<f32>(at, bins[int::item(0i32, 2)].sub(bins[int::item(1i32, 2)]));
                }
            }
        }
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod __weigh_0 {
    use ::brook::raw::cpu::*;
    #[inline]
    pub fn evaluate(run: &Run) {
        plain(run)
    }
    fn plain(run: &Run) {
        let result = run.output::<4>(2);
        let value = run.constant::<f32>(0, 0);
        let tap = run.constant::<i32>(1, 0);
        static WEIGHTS: [f32; 3] = [0.25f32, 0.5f32, 0.25f32];
        for row in run.rows(1) {
            for at in run.elements(row) {
                result.set::<f32>(at, value * WEIGHTS[int::item(tap, 3)]);
            }
        }
    }
}
