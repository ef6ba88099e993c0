// Written by brcc-rs. Change the .br source, not this file.

/// Finds the first bright pixel of each row. A row without one keeps its old result.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn first_bright(
    image: &::brook::Stream<::brook::Uchar2>,
    width: i32,
    found: &::brook::Stream<i32>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__first_bright_0::KERNEL,
        &[
            ::brook::raw::Argument::Stream(image.raw()),
            ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&width)),
            ::brook::raw::Argument::Stream(found.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `first_bright` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn first_bright(
        image: &::brook::Stream<::brook::Uchar2>,
        width: i32,
        found: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__first_bright_0::KERNEL,
                &[
                    ::brook::raw::Argument::Stream(image.raw()),
                    ::brook::raw::Argument::Constant(
                        ::brook::raw::bytemuck::bytes_of(&width),
                    ),
                    ::brook::raw::Argument::Stream(found.raw()),
                ],
                ::brook::Domain::new(),
            )
            .await
    }
}

/// The kernels again, each with a `brook::Domain` first: Brook's `domainOffset` and `domainSize`.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod on_domain {
    /// Calls `first_bright` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn first_bright(
        domain: ::brook::Domain,
        image: &::brook::Stream<::brook::Uchar2>,
        width: i32,
        found: &::brook::Stream<i32>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__first_bright_0::KERNEL,
            &[
                ::brook::raw::Argument::Stream(image.raw()),
                ::brook::raw::Argument::Constant(
                    ::brook::raw::bytemuck::bytes_of(&width),
                ),
                ::brook::raw::Argument::Stream(found.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod first_bright {
        pub const COMPUTE_WGSL: &str = r#"(the shader)"#;
        pub const FRAGMENT_WGSL: &str = r#"(the shader)"#;
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __first_bright_0 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("first_bright",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let image = run.gather::<2, 2>(0);
        let found = run.output::<4>(2);
        let width = run.constant::<i32>(1, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut found_ = 0i32;
                let mut x = 0i32;
                let mut continued = false;
                let mut returned = false;
                let mut discarded = false;
                returned = false;
                x = 0i32;
                let t = run.position(at, 1);
                loop {
                    let t_ = x;
                    if !(t_ < width) {
                        break;
                    }
                    continued = false;
                    if image.at([t_, t]).get::<u8>(0) < 128i32 {
                        continued = true;
                    }
                    if !continued {
                        found_ = t_;
                        returned = true;
                        break;
                    }
                    x = int::add(t_, 1i32);
                }
                if !returned {
                    discarded = true;
                }
                if !discarded {
                    found.set::<i32>(at, found_);
                }
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let image = run.gather::<2, 2>(0);
        let found = run.output::<4>(2);
        let width = run.constant::<i32>(1, 0);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut found_ = 0i32;
                    let mut returned = false;
                    let mut x = 0i32;
                    returned = false;
                    let t = run.position(at.lane(0), 1);
                    x = 0i32;
                    while x < width {
                        let t_ = x;
                        if !(image.at([t_, t]).get::<u8>(0) < 128i32) {
                            found_ = t_;
                            returned = true;
                            break;
                        }
                        x += 1;
                    }
                    let t_2 = Mask::splat(if returned {
                        false
                    } else {
                        true
                    }).not();
                    let t_3 = found_;
                    for lane in t_2.each() {
                        found.set::<i32>(at.lane(lane), t_3);
                    }
                }
            }
        }
    }
}
