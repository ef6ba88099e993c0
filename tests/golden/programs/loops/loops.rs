// Written by brcc-rs. Change the .br source, not this file.

/// The rows of a sparse matrix: the bound is read once, and the loop is counted.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn row_sums(
    starts: &::brook::Stream<i32>,
    values: &::brook::Stream<f32>,
    r: &::brook::Stream<f32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__row_sums_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(starts.raw()),
            ::brook::raw::Argument::Stream(values.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// Counted too, unless `n` is so large that the loop never ends.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn triangle(
    n: &::brook::Stream<i32>,
    r: &::brook::Stream<i32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__triangle_1::KERNEL,
        &[
            ::brook::raw::Argument::Stream(n.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `row_sums` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn row_sums(
        starts: &::brook::Stream<i32>,
        values: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__row_sums_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(starts.raw()),
                    ::brook::raw::Argument::Stream(values.raw()),
                    ::brook::raw::Argument::Stream(r.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
    /// Calls `triangle` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn triangle(
        n: &::brook::Stream<i32>,
        r: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__triangle_1::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(n.raw()),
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
    /// Calls `row_sums` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn row_sums(
        domain: ::brook::Domain,
        starts: &::brook::Stream<i32>,
        values: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__row_sums_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(starts.raw()),
                ::brook::raw::Argument::Stream(values.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
    /// Calls `triangle` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn triangle(
        domain: ::brook::Domain,
        n: &::brook::Stream<i32>,
        r: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__triangle_1::KERNEL,
            &[
                ::brook::raw::Argument::Stream(n.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod row_sums {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
    pub mod triangle {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __row_sums_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("row_sums",
        b"(the encoded IR)",
        Code::plain(plain));
    fn plain(run: &Run) {
        let starts = run.gather::<4, 1>(0);
        let values = run.gather::<4, 1>(1);
        let r = run.output::<4>(2);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut r_ = 0.0f32;
                let mut j = 0i32;
                let row_ = run.position(at, 0);
                j = starts.at([row_]).get::<i32>(0);
                let t = starts.at([int::add(row_, 1i32)]).get::<i32>(0);
                loop {
                    let t_ = j;
                    if !(t_ < t) {
                        break;
                    }
                    r_ = r_ + values.at([t_]).get::<f32>(0);
                    j = int::add(t_, 1i32);
                }
                r.set::<f32>(at, r_);
            }
        }
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __triangle_1 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("triangle",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let n = run.input::<4>(0);
        let r = run.output::<4>(1);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut r_ = 0i32;
                let mut i = 0i32;
                i = 1i32;
                let t = n.at(at).get::<i32>(0);
                loop {
                    let t_ = i;
                    if !(t_ <= t) {
                        break;
                    }
                    r_ = int::add(t_, r_);
                    i = int::add(t_, 1i32);
                }
                r.set::<i32>(at, r_);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let n = run.input::<4>(0);
        let r = run.output::<4>(1);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut r_ = I32::splat(0i32);
                    let mut i = 0i32;
                    let mut looping = Mask::splat(false);
                    let t = n.load::<i32>(at, 0);
                    if t.eq(I32::splat(2147483647i32)).any() {
                        loop {
                        }
                    }
                    let t_ = t.add(I32::splat(1i32));
                    looping = Mask::splat(true);
                    i = 1i32;
                    loop {
                        let t_2 = looping.and(I32::splat(i).lt(t_));
                        looping = t_2;
                        if !t_2.any() {
                            break;
                        }
                        r_ = I32::splat(i).add(r_).when(looping, r_);
                        i = int::add(i, 1i32);
                    }
                    r.store::<i32>(at, r_);
                }
            }
        }
    }
}
