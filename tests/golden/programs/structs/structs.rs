// Written by brcc-rs. Change the .br source, not this file.

/// A body with padding.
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
pub struct Body {
    pub r#type: u8,
    /// Padding. `..Default::default()` fills it in.
    pub _pad_type: [u8; 3],
    pub at: ::brook::Float3,
}
impl ::core::default::Default for Body {
    fn default() -> Self {
        ::brook::raw::bytemuck::Zeroable::zeroed()
    }
}
impl ::brook::Element for Body {
    fn layout() -> ::brook::raw::Layout {
        ::brook::raw::Layout::of_runs(
            16,
            &[(0, ::brook::raw::Format::U8, 1), (4, ::brook::raw::Format::F32, 3)],
        )
    }
}

/// Calls the kernel `halvings`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn halvings(
    self_: &::brook::Stream<Body>,
    limits: &(impl ::brook::GatherArray<f32> + ?::core::marker::Sized),
    steps: &::brook::Stream<i32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__halvings_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(self_.raw()),
            ::brook::GatherArray::argument(limits, "limits", &[4])?,
            ::brook::raw::Argument::Stream(steps.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `halvings` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn halvings(
        self_: &::brook::Stream<super::Body>,
        limits: &(impl ::brook::GatherArray<f32> + ?::core::marker::Sized),
        steps: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__halvings_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(self_.raw()),
                    ::brook::GatherArray::argument(limits, "limits", &[4])?,
                    ::brook::raw::Argument::Stream(steps.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `halvings` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn halvings(
        domain: ::brook::Domain,
        self_: &::brook::Stream<super::Body>,
        limits: &(impl ::brook::GatherArray<f32> + ?::core::marker::Sized),
        steps: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__halvings_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(self_.raw()),
                ::brook::GatherArray::argument(limits, "limits", &[4])?,
                ::brook::raw::Argument::Stream(steps.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod halvings {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __halvings_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("halvings",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let self_ = run.input::<16>(0);
        let limits = run.gather::<4, 1>(1);
        let steps = run.output::<4>(2);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut steps_ = 0i32;
                let mut size = 0.0f32;
                size = self_.at(at).get::<f32>(4);
                let t = limits.at([self_.at(at).get::<u8>(0)]).get::<f32>(0);
                loop {
                    let t_ = size;
                    if !(t < t_) {
                        break;
                    }
                    steps_ = int::add(steps_, 1i32);
                    size = t_ * 0.5f32;
                }
                steps.set::<i32>(at, steps_);
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let self_ = run.input::<16>(0);
        let limits = run.gather::<4, 1>(1);
        let steps = run.output::<4>(2);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut steps_ = I32::splat(0i32);
                    let mut size = F32::splat(0.0f32);
                    let mut looping = Mask::splat(false);
                    size = self_.load::<f32>(at, 4);
                    let t = limits.locate([self_.load::<u8>(at, 0)]).load::<f32>(0);
                    looping = Mask::splat(true);
                    loop {
                        let t_ = size;
                        let t_2 = looping.and(looping.and(t.lt(t_).not()).not());
                        looping = t_2;
                        if !t_2.any() {
                            break;
                        }
                        steps_ = steps_.add(I32::splat(1i32)).when(looping, steps_);
                        size = t_.mul(F32::splat(0.5f32));
                    }
                    steps.store::<i32>(at, steps_);
                }
            }
        }
    }
}
