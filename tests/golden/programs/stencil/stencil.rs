// Written by brcc-rs. Change the .br source, not this file.

/// Calls the kernel `blur`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn blur(g: &::brook::Stream<f32>, r: &::brook::Stream<f32>) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__blur_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(g.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `blur` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn blur(
        g: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__blur_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(g.raw()),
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
    /// Calls `blur` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn blur(
        domain: ::brook::Domain,
        g: &::brook::Stream<f32>,
        r: &::brook::Stream<f32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__blur_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(g.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod blur {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __blur_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("blur",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let g = run.gather::<4, 2>(0);
        let r = run.output::<4>(1);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut r_ = 0.0f32;
                let mut d = 0.0f32;
                d = -1.0f32;
                let t = run.position(at, 0);
                let t_ = int::to_f32(t);
                let t_2 = run.position(at, 1);
                loop {
                    let t_3 = d;
                    if !(t_3 <= 1.0f32) {
                        break;
                    }
                    let r_2 = r_ + g.at([if (float::abs(t_3) <= 4194304.0f32) & (t_3 == float::trunc(t_3)) {
                        int::add(t, float::to_i32(t_3))
                    } else {
                        float::index(t_3 + t_)
                    }, t_2]).get::<f32>(0);
                    r_ = r_2;
                    d = t_3 + 1.0f32;
                }
                r.set::<f32>(at, r_);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let g = run.gather::<4, 2>(0);
        let r = run.output::<4>(1);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let t = run.position(at.lane(0), 0);
                    let t_ = run.position(at.lane(0), 1);
                    g.read_ahead([int::add(t, 1i32), t_]);
                    r.read_ahead(at);
                    if g.has_spans(int::add(t, -1i32), 3) {
                        let g = g.checked(int::add(t, -1i32), 3);
                        let t = run.position(at.lane(0), 0);
                        let t_ = run.position(at.lane(0), 1);
                        r.store::<f32>(at, g.load::<f32>([int::add(t, -1i32), t_], 0).add(F32::splat(0.0f32)).add(g.load::<f32>([t,
                            t_], 0)).add(g.load::<f32>([int::add(t, 1i32), t_], 0)));
                    } else {
                        cold_path();
                        let t = run.position(at.lane(0), 0);
                        let t_ = run.position(at.lane(0), 1);
                        r.store::<f32>(at, g.load::<f32>([int::add(t, -1i32), t_], 0).add(F32::splat(0.0f32)).add(g.load::<f32>([t,
                            t_], 0)).add(g.load::<f32>([int::add(t, 1i32), t_], 0)));
                    }
                }
            }
        }
    }
}
