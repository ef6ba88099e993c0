// Written by brcc-rs. Change the .br source, not this file.

/// Calls the kernel `walk`.
#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
pub fn walk(
    n: i32,
    table: &::brook::Stream<f64>,
    x: &::brook::Stream<f64>,
    r: &::brook::Stream<f64>,
) -> ::brook::Result<()> {
    ::brook::raw::call(
        &__walk_4::KERNEL,
        &[
            ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&n)),
            ::brook::raw::Argument::Stream(table.raw()),
            ::brook::raw::Argument::Stream(x.raw()),
            ::brook::raw::Argument::Stream(r.raw()),
        ],
        ::brook::Domain::new(),
    )
}

/// The calls again, as `async` functions.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod asynchronous {
    /// Calls `walk` without blocking a browser.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub async fn walk(
        n: i32,
        table: &::brook::Stream<f64>,
        x: &::brook::Stream<f64>,
        r: &::brook::Stream<f64>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call_async(
                &super::__walk_4::KERNEL,
                &[
                    ::brook::raw::Argument::Constant(
                        ::brook::raw::bytemuck::bytes_of(&n),
                    ),
                    ::brook::raw::Argument::Stream(table.raw()),
                    ::brook::raw::Argument::Stream(x.raw()),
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
    /// Calls `walk` over a part of its domain.
    #[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]
    pub fn walk(
        domain: ::brook::Domain,
        n: i32,
        table: &::brook::Stream<f64>,
        x: &::brook::Stream<f64>,
        r: &::brook::Stream<f64>,
    ) -> ::brook::Result<()> {
        ::brook::raw::call(
            &super::__walk_4::KERNEL,
            &[
                ::brook::raw::Argument::Constant(::brook::raw::bytemuck::bytes_of(&n)),
                ::brook::raw::Argument::Stream(table.raw()),
                ::brook::raw::Argument::Stream(x.raw()),
                ::brook::raw::Argument::Stream(r.raw()),
            ],
            domain,
        )
    }
}

/// The general shaders of each kernel. Each opens with a description of its bindings.
#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic)]
pub mod shaders {
    pub mod walk {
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
    /// Too large to write out, so its calls stay. No shader has a `sin` for doubles, which keeps this case short.
    #[inline]
    pub fn step0(table: &[f64], x: f64) -> f64 {
        let mut result: f64 = ::brook::raw::bytemuck::Zeroable::zeroed();
        let table_0 = ::brook::raw::extents(&[table.len()]);
        ::brook::raw::evaluate(
            super::__step0_0::evaluate,
            [
                ::brook::raw::Passed::array(
                    table,
                    table_0,
                    &::brook::raw::bytemuck::Zeroable::zeroed(),
                ),
                ::brook::raw::Passed::constant(&x),
                ::brook::raw::Passed::output(&mut result),
            ],
        );
        result
    }
    /// Computes the kernel `step1` for one set of values, on this thread.
    #[inline]
    pub fn step1(table: &[f64], x: f64) -> f64 {
        let mut result: f64 = ::brook::raw::bytemuck::Zeroable::zeroed();
        let table_0 = ::brook::raw::extents(&[table.len()]);
        ::brook::raw::evaluate(
            super::__step1_1::evaluate,
            [
                ::brook::raw::Passed::array(
                    table,
                    table_0,
                    &::brook::raw::bytemuck::Zeroable::zeroed(),
                ),
                ::brook::raw::Passed::constant(&x),
                ::brook::raw::Passed::output(&mut result),
            ],
        );
        result
    }
    /// Computes the kernel `step2` for one set of values, on this thread.
    #[inline]
    pub fn step2(table: &[f64], x: f64) -> f64 {
        let mut result: f64 = ::brook::raw::bytemuck::Zeroable::zeroed();
        let table_0 = ::brook::raw::extents(&[table.len()]);
        ::brook::raw::evaluate(
            super::__step2_2::evaluate,
            [
                ::brook::raw::Passed::array(
                    table,
                    table_0,
                    &::brook::raw::bytemuck::Zeroable::zeroed(),
                ),
                ::brook::raw::Passed::constant(&x),
                ::brook::raw::Passed::output(&mut result),
            ],
        );
        result
    }
    /// Computes the kernel `step3` for one set of values, on this thread.
    #[inline]
    pub fn step3(table: &[f64], x: f64) -> f64 {
        let mut result: f64 = ::brook::raw::bytemuck::Zeroable::zeroed();
        let table_0 = ::brook::raw::extents(&[table.len()]);
        ::brook::raw::evaluate(
            super::__step3_3::evaluate,
            [
                ::brook::raw::Passed::array(
                    table,
                    table_0,
                    &::brook::raw::bytemuck::Zeroable::zeroed(),
                ),
                ::brook::raw::Passed::constant(&x),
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
pub mod __walk_4 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<3>("walk",
        b"(the encoded IR)",
        with_lanes!(plain, lanes, 1));
    fn plain(run: &Run) {
        let table = run.gather::<8, 1>(1);
        let x = run.input::<8>(2);
        let r = run.output::<8>(3);
        let n = run.constant::<i32>(0, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut r_ = 0.0f64;
                let mut step3 = 0.0f64;
                let mut i = 0i32;
                let mut step3_ = 0.0f64;
                (step3,) = self::plain_step3_1(run, x.at(at).get::<f64>(0));
                r_ = step3;
                i = 0i32;
                loop {
                    let t = i;
                    let t_ = r_;
                    if !((t < n) & (0.0f64 < t_)) {
                        break;
                    }
                    (step3_,) = self::plain_step3_1(run, t_);
                    r_ = step3_;
                    i = int::add(t, 1i32);
                }
                r.set::<f64>(at, r_);
            }
        }
    }
    fn plain_step1_0(run: &Run, argument0: f64) -> (f64,) {
        let table = run.gather::<8, 1>(1);
        let mut chosen = 0.0f64;
        let mut chosen_ = 0.0f64;
        let mut chosen_2 = 0.0f64;
        let mut chosen_3 = 0.0f64;
        chosen = 0.0f64;
        if argument0 < 1.0f64 {
            chosen = double::sin(argument0) + table.at([double::index(argument0)]).get::<f64>(0);
        } else {
            chosen = double::mul_add(argument0, argument0, double::neg(table.at([double::index(argument0
                + 1.0f64)]).get::<f64>(0)));
        }
        let t = chosen;
        chosen_ = 0.0f64;
        if t < 1.0f64 {
            chosen_ = double::sin(t) + table.at([double::index(t)]).get::<f64>(0);
        } else {
            chosen_ = double::mul_add(t, t, double::neg(table.at([double::index(t + 1.0f64)]).get::<f64>(0)));
        }
        let t_ = chosen_;
        chosen_2 = 0.0f64;
        if t_ < 1.0f64 {
            chosen_2 = double::sin(t_) + table.at([double::index(t_)]).get::<f64>(0);
        } else {
            chosen_2 = double::mul_add(t_, t_, double::neg(table.at([double::index(t_ + 1.0f64)]).get::<f64>(0)));
        }
        let t_2 = chosen_2;
        chosen_3 = 0.0f64;
        if t_2 < 1.0f64 {
            chosen_3 = double::sin(t_2) + table.at([double::index(t_2)]).get::<f64>(0);
        } else {
            chosen_3 = double::mul_add(t_2, t_2, double::neg(table.at([double::index(t_2 +
                1.0f64)]).get::<f64>(0)));
        }
        (chosen_3,)
    }
    #[inline(never)]
    fn plain_step3_1(run: &Run, argument0: f64) -> (f64,) {
        let mut step1 = 0.0f64;
        let mut step1_ = 0.0f64;
        let mut step1_2 = 0.0f64;
        let mut step1_3 = 0.0f64;
        let mut step1_4 = 0.0f64;
        let mut step1_5 = 0.0f64;
        let mut step1_6 = 0.0f64;
        let mut step1_7 = 0.0f64;
        let mut step1_8 = 0.0f64;
        let mut step1_9 = 0.0f64;
        let mut step1_10 = 0.0f64;
        let mut step1_11 = 0.0f64;
        let mut step1_12 = 0.0f64;
        let mut step1_13 = 0.0f64;
        let mut step1_14 = 0.0f64;
        let mut step1_15 = 0.0f64;
        (step1,) = self::plain_step1_0(run, argument0);
        (step1_,) = self::plain_step1_0(run, step1);
        (step1_2,) = self::plain_step1_0(run, step1_);
        (step1_3,) = self::plain_step1_0(run, step1_2);
        (step1_4,) = self::plain_step1_0(run, step1_3);
        (step1_5,) = self::plain_step1_0(run, step1_4);
        (step1_6,) = self::plain_step1_0(run, step1_5);
        (step1_7,) = self::plain_step1_0(run, step1_6);
        (step1_8,) = self::plain_step1_0(run, step1_7);
        (step1_9,) = self::plain_step1_0(run, step1_8);
        (step1_10,) = self::plain_step1_0(run, step1_9);
        (step1_11,) = self::plain_step1_0(run, step1_10);
        (step1_12,) = self::plain_step1_0(run, step1_11);
        (step1_13,) = self::plain_step1_0(run, step1_12);
        (step1_14,) = self::plain_step1_0(run, step1_13);
        (step1_15,) = self::plain_step1_0(run, step1_14);
        (step1_15,)
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes(run: &Run) {
        let table = run.gather::<8, 1>(1);
        let x = run.input::<8>(2);
        let r = run.output::<8>(3);
        let n = run.constant::<i32>(0, 0);
        for row in run.rows(1) {
            for spans in run.stretches(row) {
                for at in spans {
                    let mut r_ = F64::splat(0.0f64);
                    let mut step3 = F64::splat(0.0f64);
                    let mut i = 0i32;
                    let mut step3_ = F64::splat(0.0f64);
                    let mut returned = F64::splat(0.0f64);
                    let mut looping = Mask::splat(false);
                    let mut returned_ = F64::splat(0.0f64);
                    (returned,) = self::lanes_step3_1(run, x.load::<f64>(at, 0), Mask::splat(true));
                    step3 = returned;
                    r_ = step3;
                    i = 0i32;
                    looping = Mask::splat(true);
                    loop {
                        let t = i;
                        let t_ = r_;
                        let t_2 = looping.and(Mask::splat(t < n).and(F64::splat(0.0f64).lt(t_)).not()).not();
                        let t_3 = looping.and(t_2);
                        looping = t_3;
                        if !t_3.any() {
                            break;
                        }
                        let t_4 = looping;
                        (returned_,) = self::lanes_step3_1(run, t_, t_4);
                        step3_ = returned_;
                        r_ = step3_.when(t_4, r_);
                        i = int::add(t, 1i32);
                    }
                    r.store::<f64>(at, r_);
                }
            }
        }
    }
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes_step1_0(run: &Run, argument0: F64, argument1: Mask) -> (F64,) {
        let table = run.gather::<8, 1>(1);
        let mut chosen = F64::splat(0.0f64);
        let mut chosen_ = F64::splat(0.0f64);
        let mut chosen_2 = F64::splat(0.0f64);
        let mut chosen_3 = F64::splat(0.0f64);
        chosen = F64::splat(0.0f64);
        let t = argument0.lt(F64::splat(1.0f64));
        if argument1.and(t).any() {
            chosen = argument0.sin().add(table.locate([argument0.index()]).load::<f64>(0));
        }
        let t_ = argument1.and(t.not());
        if t_.any() {
            let t_2 = table.locate([argument0.add(F64::splat(1.0f64)).index()]).load::<f64>(0).neg();
            chosen = argument0.mul_add(argument0, t_2).when(t_, chosen);
        }
        let t_3 = chosen;
        chosen_ = F64::splat(0.0f64);
        let t_4 = t_3.lt(F64::splat(1.0f64));
        if argument1.and(t_4).any() {
            chosen_ = t_3.sin().add(table.locate([t_3.index()]).load::<f64>(0));
        }
        let t_5 = argument1.and(t_4.not());
        if t_5.any() {
            let t_6 = table.locate([t_3.add(F64::splat(1.0f64)).index()]).load::<f64>(0).neg();
            chosen_ = t_3.mul_add(t_3, t_6).when(t_5, chosen_);
        }
        let t_7 = chosen_;
        chosen_2 = F64::splat(0.0f64);
        let t_8 = t_7.lt(F64::splat(1.0f64));
        if argument1.and(t_8).any() {
            chosen_2 = t_7.sin().add(table.locate([t_7.index()]).load::<f64>(0));
        }
        let t_9 = argument1.and(t_8.not());
        if t_9.any() {
            let t_10 = table.locate([t_7.add(F64::splat(1.0f64)).index()]).load::<f64>(0).neg();
            chosen_2 = t_7.mul_add(t_7, t_10).when(t_9, chosen_2);
        }
        let t_11 = chosen_2;
        chosen_3 = F64::splat(0.0f64);
        let t_12 = t_11.lt(F64::splat(1.0f64));
        if argument1.and(t_12).any() {
            chosen_3 = t_11.sin().add(table.locate([t_11.index()]).load::<f64>(0));
        }
        let t_13 = argument1.and(t_12.not());
        if t_13.any() {
            let t_14 = table.locate([t_11.add(F64::splat(1.0f64)).index()]).load::<f64>(0).neg();
            chosen_3 = t_11.mul_add(t_11, t_14).when(t_13, chosen_3);
        }
        (chosen_3,)
    }
    #[inline(never)]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
    fn lanes_step3_1(run: &Run, argument0: F64, argument1: Mask) -> (F64,) {
        let mut step1 = F64::splat(0.0f64);
        let mut step1_ = F64::splat(0.0f64);
        let mut step1_2 = F64::splat(0.0f64);
        let mut step1_3 = F64::splat(0.0f64);
        let mut step1_4 = F64::splat(0.0f64);
        let mut step1_5 = F64::splat(0.0f64);
        let mut step1_6 = F64::splat(0.0f64);
        let mut step1_7 = F64::splat(0.0f64);
        let mut step1_8 = F64::splat(0.0f64);
        let mut step1_9 = F64::splat(0.0f64);
        let mut step1_10 = F64::splat(0.0f64);
        let mut step1_11 = F64::splat(0.0f64);
        let mut step1_12 = F64::splat(0.0f64);
        let mut step1_13 = F64::splat(0.0f64);
        let mut step1_14 = F64::splat(0.0f64);
        let mut step1_15 = F64::splat(0.0f64);
        let mut returned = F64::splat(0.0f64);
        let mut returned_ = F64::splat(0.0f64);
        let mut returned_2 = F64::splat(0.0f64);
        let mut returned_3 = F64::splat(0.0f64);
        let mut returned_4 = F64::splat(0.0f64);
        let mut returned_5 = F64::splat(0.0f64);
        let mut returned_6 = F64::splat(0.0f64);
        let mut returned_7 = F64::splat(0.0f64);
        let mut returned_8 = F64::splat(0.0f64);
        let mut returned_9 = F64::splat(0.0f64);
        let mut returned_10 = F64::splat(0.0f64);
        let mut returned_11 = F64::splat(0.0f64);
        let mut returned_12 = F64::splat(0.0f64);
        let mut returned_13 = F64::splat(0.0f64);
        let mut returned_14 = F64::splat(0.0f64);
        let mut returned_15 = F64::splat(0.0f64);
        (returned,) = self::lanes_step1_0(run, argument0, argument1);
        step1 = returned;
        (returned_,) = self::lanes_step1_0(run, step1, argument1);
        step1_ = returned_;
        (returned_2,) = self::lanes_step1_0(run, step1_, argument1);
        step1_2 = returned_2;
        (returned_3,) = self::lanes_step1_0(run, step1_2, argument1);
        step1_3 = returned_3;
        (returned_4,) = self::lanes_step1_0(run, step1_3, argument1);
        step1_4 = returned_4;
        (returned_5,) = self::lanes_step1_0(run, step1_4, argument1);
        step1_5 = returned_5;
        (returned_6,) = self::lanes_step1_0(run, step1_5, argument1);
        step1_6 = returned_6;
        (returned_7,) = self::lanes_step1_0(run, step1_6, argument1);
        step1_7 = returned_7;
        (returned_8,) = self::lanes_step1_0(run, step1_7, argument1);
        step1_8 = returned_8;
        (returned_9,) = self::lanes_step1_0(run, step1_8, argument1);
        step1_9 = returned_9;
        (returned_10,) = self::lanes_step1_0(run, step1_9, argument1);
        step1_10 = returned_10;
        (returned_11,) = self::lanes_step1_0(run, step1_10, argument1);
        step1_11 = returned_11;
        (returned_12,) = self::lanes_step1_0(run, step1_11, argument1);
        step1_12 = returned_12;
        (returned_13,) = self::lanes_step1_0(run, step1_12, argument1);
        step1_13 = returned_13;
        (returned_14,) = self::lanes_step1_0(run, step1_13, argument1);
        step1_14 = returned_14;
        (returned_15,) = self::lanes_step1_0(run, step1_14, argument1);
        step1_15 = returned_15;
        (step1_15,)
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod __step0_0 {
    use ::brook::raw::cpu::*;
    #[inline]
    pub fn evaluate(run: &Run) {
        plain(run)
    }
    fn plain(run: &Run) {
        let table = run.gather::<8, 1>(0);
        let result = run.output::<8>(2);
        let x = run.constant::<f64>(1, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut chosen = 0.0f64;
                if x < 1.0f64 {
                    chosen = double::sin(x) + table.at([double::index(x)]).get::<f64>(0);
                } else {
                    chosen = double::mul_add(x, x, double::neg(table.at([double::index(x +
                        1.0f64)]).get::<f64>(0)));
                }
                result.set::<f64>(at, chosen);
            }
        }
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod __step1_1 {
    use ::brook::raw::cpu::*;
    #[inline]
    pub fn evaluate(run: &Run) {
        plain(run)
    }
    fn plain(run: &Run) {
        let table = run.gather::<8, 1>(0);
        let result = run.output::<8>(2);
        let x = run.constant::<f64>(1, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut chosen = 0.0f64;
                let mut chosen_ = 0.0f64;
                let mut chosen_2 = 0.0f64;
                let mut chosen_3 = 0.0f64;
                chosen = 0.0f64;
                if x < 1.0f64 {
                    chosen = double::sin(x) + table.at([double::index(x)]).get::<f64>(0);
                } else {
                    chosen = double::mul_add(x, x, double::neg(table.at([double::index(x +
                        1.0f64)]).get::<f64>(0)));
                }
                let t = chosen;
                chosen_ = 0.0f64;
                if t < 1.0f64 {
                    chosen_ = double::sin(t) + table.at([double::index(t)]).get::<f64>(0);
                } else {
                    chosen_ = double::mul_add(t, t, double::neg(table.at([double::index(t
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_ = chosen_;
                chosen_2 = 0.0f64;
                if t_ < 1.0f64 {
                    chosen_2 = double::sin(t_) + table.at([double::index(t_)]).get::<f64>(0);
                } else {
                    chosen_2 = double::mul_add(t_, t_, double::neg(table.at([double::index(t_
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_2 = chosen_2;
                chosen_3 = 0.0f64;
                if t_2 < 1.0f64 {
                    chosen_3 = double::sin(t_2) + table.at([double::index(t_2)]).get::<f64>(0);
                } else {
                    chosen_3 = double::mul_add(t_2, t_2, double::neg(table.at([double::index(t_2
                        + 1.0f64)]).get::<f64>(0)));
                }
                result.set::<f64>(at, chosen_3);
            }
        }
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod __step2_2 {
    use ::brook::raw::cpu::*;
    #[inline]
    pub fn evaluate(run: &Run) {
        plain(run)
    }
    fn plain(run: &Run) {
        let table = run.gather::<8, 1>(0);
        let result = run.output::<8>(2);
        let x = run.constant::<f64>(1, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut chosen = 0.0f64;
                let mut chosen_ = 0.0f64;
                let mut chosen_2 = 0.0f64;
                let mut chosen_3 = 0.0f64;
                let mut chosen_4 = 0.0f64;
                let mut chosen_5 = 0.0f64;
                let mut chosen_6 = 0.0f64;
                let mut chosen_7 = 0.0f64;
                let mut chosen_8 = 0.0f64;
                let mut chosen_9 = 0.0f64;
                let mut chosen_10 = 0.0f64;
                let mut chosen_11 = 0.0f64;
                let mut chosen_12 = 0.0f64;
                let mut chosen_13 = 0.0f64;
                let mut chosen_14 = 0.0f64;
                let mut chosen_15 = 0.0f64;
                chosen = 0.0f64;
                if x < 1.0f64 {
                    chosen = double::sin(x) + table.at([double::index(x)]).get::<f64>(0);
                } else {
                    chosen = double::mul_add(x, x, double::neg(table.at([double::index(x +
                        1.0f64)]).get::<f64>(0)));
                }
                let t = chosen;
                chosen_ = 0.0f64;
                if t < 1.0f64 {
                    chosen_ = double::sin(t) + table.at([double::index(t)]).get::<f64>(0);
                } else {
                    chosen_ = double::mul_add(t, t, double::neg(table.at([double::index(t
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_ = chosen_;
                chosen_2 = 0.0f64;
                if t_ < 1.0f64 {
                    chosen_2 = double::sin(t_) + table.at([double::index(t_)]).get::<f64>(0);
                } else {
                    chosen_2 = double::mul_add(t_, t_, double::neg(table.at([double::index(t_
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_2 = chosen_2;
                chosen_3 = 0.0f64;
                if t_2 < 1.0f64 {
                    chosen_3 = double::sin(t_2) + table.at([double::index(t_2)]).get::<f64>(0);
                } else {
                    chosen_3 = double::mul_add(t_2, t_2, double::neg(table.at([double::index(t_2
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_3 = chosen_3;
                chosen_4 = 0.0f64;
                if t_3 < 1.0f64 {
                    chosen_4 = double::sin(t_3) + table.at([double::index(t_3)]).get::<f64>(0);
                } else {
                    chosen_4 = double::mul_add(t_3, t_3, double::neg(table.at([double::index(t_3
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_4 = chosen_4;
                chosen_5 = 0.0f64;
                if t_4 < 1.0f64 {
                    chosen_5 = double::sin(t_4) + table.at([double::index(t_4)]).get::<f64>(0);
                } else {
                    chosen_5 = double::mul_add(t_4, t_4, double::neg(table.at([double::index(t_4
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_5 = chosen_5;
                chosen_6 = 0.0f64;
                if t_5 < 1.0f64 {
                    chosen_6 = double::sin(t_5) + table.at([double::index(t_5)]).get::<f64>(0);
                } else {
                    chosen_6 = double::mul_add(t_5, t_5, double::neg(table.at([double::index(t_5
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_6 = chosen_6;
                chosen_7 = 0.0f64;
                if t_6 < 1.0f64 {
                    chosen_7 = double::sin(t_6) + table.at([double::index(t_6)]).get::<f64>(0);
                } else {
                    chosen_7 = double::mul_add(t_6, t_6, double::neg(table.at([double::index(t_6
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_7 = chosen_7;
                chosen_8 = 0.0f64;
                if t_7 < 1.0f64 {
                    chosen_8 = double::sin(t_7) + table.at([double::index(t_7)]).get::<f64>(0);
                } else {
                    chosen_8 = double::mul_add(t_7, t_7, double::neg(table.at([double::index(t_7
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_8 = chosen_8;
                chosen_9 = 0.0f64;
                if t_8 < 1.0f64 {
                    chosen_9 = double::sin(t_8) + table.at([double::index(t_8)]).get::<f64>(0);
                } else {
                    chosen_9 = double::mul_add(t_8, t_8, double::neg(table.at([double::index(t_8
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_9 = chosen_9;
                chosen_10 = 0.0f64;
                if t_9 < 1.0f64 {
                    chosen_10 = double::sin(t_9) + table.at([double::index(t_9)]).get::<f64>(0);
                } else {
                    chosen_10 = double::mul_add(t_9, t_9, double::neg(table.at([double::index(t_9
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_10 = chosen_10;
                chosen_11 = 0.0f64;
                if t_10 < 1.0f64 {
                    chosen_11 = double::sin(t_10) + table.at([double::index(t_10)]).get::<f64>(0);
                } else {
                    chosen_11 = double::mul_add(t_10, t_10, double::neg(table.at([double::index(t_10
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_11 = chosen_11;
                chosen_12 = 0.0f64;
                if t_11 < 1.0f64 {
                    chosen_12 = double::sin(t_11) + table.at([double::index(t_11)]).get::<f64>(0);
                } else {
                    chosen_12 = double::mul_add(t_11, t_11, double::neg(table.at([double::index(t_11
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_12 = chosen_12;
                chosen_13 = 0.0f64;
                if t_12 < 1.0f64 {
                    chosen_13 = double::sin(t_12) + table.at([double::index(t_12)]).get::<f64>(0);
                } else {
                    chosen_13 = double::mul_add(t_12, t_12, double::neg(table.at([double::index(t_12
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_13 = chosen_13;
                chosen_14 = 0.0f64;
                if t_13 < 1.0f64 {
                    chosen_14 = double::sin(t_13) + table.at([double::index(t_13)]).get::<f64>(0);
                } else {
                    chosen_14 = double::mul_add(t_13, t_13, double::neg(table.at([double::index(t_13
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_14 = chosen_14;
                chosen_15 = 0.0f64;
                if t_14 < 1.0f64 {
                    chosen_15 = double::sin(t_14) + table.at([double::index(t_14)]).get::<f64>(0);
                } else {
                    chosen_15 = double::mul_add(t_14, t_14, double::neg(table.at([double::index(t_14
                        + 1.0f64)]).get::<f64>(0)));
                }
                result.set::<f64>(at, chosen_15);
            }
        }
    }
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
mod __step3_3 {
    use ::brook::raw::cpu::*;
    #[inline]
    pub fn evaluate(run: &Run) {
        plain(run)
    }
    fn plain(run: &Run) {
        let table = run.gather::<8, 1>(0);
        let result = run.output::<8>(2);
        let x = run.constant::<f64>(1, 0);
        for row in run.rows(1) {
            for at in run.elements(row) {
                let mut chosen = 0.0f64;
                let mut chosen_ = 0.0f64;
                let mut chosen_2 = 0.0f64;
                let mut chosen_3 = 0.0f64;
                let mut chosen_4 = 0.0f64;
                let mut chosen_5 = 0.0f64;
                let mut chosen_6 = 0.0f64;
                let mut chosen_7 = 0.0f64;
                let mut chosen_8 = 0.0f64;
                let mut chosen_9 = 0.0f64;
                let mut chosen_10 = 0.0f64;
                let mut chosen_11 = 0.0f64;
                let mut chosen_12 = 0.0f64;
                let mut chosen_13 = 0.0f64;
                let mut chosen_14 = 0.0f64;
                let mut chosen_15 = 0.0f64;
                let mut chosen_16 = 0.0f64;
                let mut chosen_17 = 0.0f64;
                let mut chosen_18 = 0.0f64;
                let mut chosen_19 = 0.0f64;
                let mut chosen_20 = 0.0f64;
                let mut chosen_21 = 0.0f64;
                let mut chosen_22 = 0.0f64;
                let mut chosen_23 = 0.0f64;
                let mut chosen_24 = 0.0f64;
                let mut chosen_25 = 0.0f64;
                let mut chosen_26 = 0.0f64;
                let mut chosen_27 = 0.0f64;
                let mut chosen_28 = 0.0f64;
                let mut chosen_29 = 0.0f64;
                let mut chosen_30 = 0.0f64;
                let mut chosen_31 = 0.0f64;
                let mut chosen_32 = 0.0f64;
                let mut chosen_33 = 0.0f64;
                let mut chosen_34 = 0.0f64;
                let mut chosen_35 = 0.0f64;
                let mut chosen_36 = 0.0f64;
                let mut chosen_37 = 0.0f64;
                let mut chosen_38 = 0.0f64;
                let mut chosen_39 = 0.0f64;
                let mut chosen_40 = 0.0f64;
                let mut chosen_41 = 0.0f64;
                let mut chosen_42 = 0.0f64;
                let mut chosen_43 = 0.0f64;
                let mut chosen_44 = 0.0f64;
                let mut chosen_45 = 0.0f64;
                let mut chosen_46 = 0.0f64;
                let mut chosen_47 = 0.0f64;
                let mut chosen_48 = 0.0f64;
                let mut chosen_49 = 0.0f64;
                let mut chosen_50 = 0.0f64;
                let mut chosen_51 = 0.0f64;
                let mut chosen_52 = 0.0f64;
                let mut chosen_53 = 0.0f64;
                let mut chosen_54 = 0.0f64;
                let mut chosen_55 = 0.0f64;
                let mut chosen_56 = 0.0f64;
                let mut chosen_57 = 0.0f64;
                let mut chosen_58 = 0.0f64;
                let mut chosen_59 = 0.0f64;
                let mut chosen_60 = 0.0f64;
                let mut chosen_61 = 0.0f64;
                let mut chosen_62 = 0.0f64;
                let mut chosen_63 = 0.0f64;
                chosen = 0.0f64;
                if x < 1.0f64 {
                    chosen = double::sin(x) + table.at([double::index(x)]).get::<f64>(0);
                } else {
                    chosen = double::mul_add(x, x, double::neg(table.at([double::index(x +
                        1.0f64)]).get::<f64>(0)));
                }
                let t = chosen;
                chosen_ = 0.0f64;
                if t < 1.0f64 {
                    chosen_ = double::sin(t) + table.at([double::index(t)]).get::<f64>(0);
                } else {
                    chosen_ = double::mul_add(t, t, double::neg(table.at([double::index(t
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_ = chosen_;
                chosen_2 = 0.0f64;
                if t_ < 1.0f64 {
                    chosen_2 = double::sin(t_) + table.at([double::index(t_)]).get::<f64>(0);
                } else {
                    chosen_2 = double::mul_add(t_, t_, double::neg(table.at([double::index(t_
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_2 = chosen_2;
                chosen_3 = 0.0f64;
                if t_2 < 1.0f64 {
                    chosen_3 = double::sin(t_2) + table.at([double::index(t_2)]).get::<f64>(0);
                } else {
                    chosen_3 = double::mul_add(t_2, t_2, double::neg(table.at([double::index(t_2
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_3 = chosen_3;
                chosen_4 = 0.0f64;
                if t_3 < 1.0f64 {
                    chosen_4 = double::sin(t_3) + table.at([double::index(t_3)]).get::<f64>(0);
                } else {
                    chosen_4 = double::mul_add(t_3, t_3, double::neg(table.at([double::index(t_3
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_4 = chosen_4;
                chosen_5 = 0.0f64;
                if t_4 < 1.0f64 {
                    chosen_5 = double::sin(t_4) + table.at([double::index(t_4)]).get::<f64>(0);
                } else {
                    chosen_5 = double::mul_add(t_4, t_4, double::neg(table.at([double::index(t_4
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_5 = chosen_5;
                chosen_6 = 0.0f64;
                if t_5 < 1.0f64 {
                    chosen_6 = double::sin(t_5) + table.at([double::index(t_5)]).get::<f64>(0);
                } else {
                    chosen_6 = double::mul_add(t_5, t_5, double::neg(table.at([double::index(t_5
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_6 = chosen_6;
                chosen_7 = 0.0f64;
                if t_6 < 1.0f64 {
                    chosen_7 = double::sin(t_6) + table.at([double::index(t_6)]).get::<f64>(0);
                } else {
                    chosen_7 = double::mul_add(t_6, t_6, double::neg(table.at([double::index(t_6
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_7 = chosen_7;
                chosen_8 = 0.0f64;
                if t_7 < 1.0f64 {
                    chosen_8 = double::sin(t_7) + table.at([double::index(t_7)]).get::<f64>(0);
                } else {
                    chosen_8 = double::mul_add(t_7, t_7, double::neg(table.at([double::index(t_7
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_8 = chosen_8;
                chosen_9 = 0.0f64;
                if t_8 < 1.0f64 {
                    chosen_9 = double::sin(t_8) + table.at([double::index(t_8)]).get::<f64>(0);
                } else {
                    chosen_9 = double::mul_add(t_8, t_8, double::neg(table.at([double::index(t_8
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_9 = chosen_9;
                chosen_10 = 0.0f64;
                if t_9 < 1.0f64 {
                    chosen_10 = double::sin(t_9) + table.at([double::index(t_9)]).get::<f64>(0);
                } else {
                    chosen_10 = double::mul_add(t_9, t_9, double::neg(table.at([double::index(t_9
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_10 = chosen_10;
                chosen_11 = 0.0f64;
                if t_10 < 1.0f64 {
                    chosen_11 = double::sin(t_10) + table.at([double::index(t_10)]).get::<f64>(0);
                } else {
                    chosen_11 = double::mul_add(t_10, t_10, double::neg(table.at([double::index(t_10
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_11 = chosen_11;
                chosen_12 = 0.0f64;
                if t_11 < 1.0f64 {
                    chosen_12 = double::sin(t_11) + table.at([double::index(t_11)]).get::<f64>(0);
                } else {
                    chosen_12 = double::mul_add(t_11, t_11, double::neg(table.at([double::index(t_11
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_12 = chosen_12;
                chosen_13 = 0.0f64;
                if t_12 < 1.0f64 {
                    chosen_13 = double::sin(t_12) + table.at([double::index(t_12)]).get::<f64>(0);
                } else {
                    chosen_13 = double::mul_add(t_12, t_12, double::neg(table.at([double::index(t_12
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_13 = chosen_13;
                chosen_14 = 0.0f64;
                if t_13 < 1.0f64 {
                    chosen_14 = double::sin(t_13) + table.at([double::index(t_13)]).get::<f64>(0);
                } else {
                    chosen_14 = double::mul_add(t_13, t_13, double::neg(table.at([double::index(t_13
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_14 = chosen_14;
                chosen_15 = 0.0f64;
                if t_14 < 1.0f64 {
                    chosen_15 = double::sin(t_14) + table.at([double::index(t_14)]).get::<f64>(0);
                } else {
                    chosen_15 = double::mul_add(t_14, t_14, double::neg(table.at([double::index(t_14
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_15 = chosen_15;
                chosen_16 = 0.0f64;
                if t_15 < 1.0f64 {
                    chosen_16 = double::sin(t_15) + table.at([double::index(t_15)]).get::<f64>(0);
                } else {
                    chosen_16 = double::mul_add(t_15, t_15, double::neg(table.at([double::index(t_15
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_16 = chosen_16;
                chosen_17 = 0.0f64;
                if t_16 < 1.0f64 {
                    chosen_17 = double::sin(t_16) + table.at([double::index(t_16)]).get::<f64>(0);
                } else {
                    chosen_17 = double::mul_add(t_16, t_16, double::neg(table.at([double::index(t_16
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_17 = chosen_17;
                chosen_18 = 0.0f64;
                if t_17 < 1.0f64 {
                    chosen_18 = double::sin(t_17) + table.at([double::index(t_17)]).get::<f64>(0);
                } else {
                    chosen_18 = double::mul_add(t_17, t_17, double::neg(table.at([double::index(t_17
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_18 = chosen_18;
                chosen_19 = 0.0f64;
                if t_18 < 1.0f64 {
                    chosen_19 = double::sin(t_18) + table.at([double::index(t_18)]).get::<f64>(0);
                } else {
                    chosen_19 = double::mul_add(t_18, t_18, double::neg(table.at([double::index(t_18
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_19 = chosen_19;
                chosen_20 = 0.0f64;
                if t_19 < 1.0f64 {
                    chosen_20 = double::sin(t_19) + table.at([double::index(t_19)]).get::<f64>(0);
                } else {
                    chosen_20 = double::mul_add(t_19, t_19, double::neg(table.at([double::index(t_19
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_20 = chosen_20;
                chosen_21 = 0.0f64;
                if t_20 < 1.0f64 {
                    chosen_21 = double::sin(t_20) + table.at([double::index(t_20)]).get::<f64>(0);
                } else {
                    chosen_21 = double::mul_add(t_20, t_20, double::neg(table.at([double::index(t_20
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_21 = chosen_21;
                chosen_22 = 0.0f64;
                if t_21 < 1.0f64 {
                    chosen_22 = double::sin(t_21) + table.at([double::index(t_21)]).get::<f64>(0);
                } else {
                    chosen_22 = double::mul_add(t_21, t_21, double::neg(table.at([double::index(t_21
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_22 = chosen_22;
                chosen_23 = 0.0f64;
                if t_22 < 1.0f64 {
                    chosen_23 = double::sin(t_22) + table.at([double::index(t_22)]).get::<f64>(0);
                } else {
                    chosen_23 = double::mul_add(t_22, t_22, double::neg(table.at([double::index(t_22
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_23 = chosen_23;
                chosen_24 = 0.0f64;
                if t_23 < 1.0f64 {
                    chosen_24 = double::sin(t_23) + table.at([double::index(t_23)]).get::<f64>(0);
                } else {
                    chosen_24 = double::mul_add(t_23, t_23, double::neg(table.at([double::index(t_23
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_24 = chosen_24;
                chosen_25 = 0.0f64;
                if t_24 < 1.0f64 {
                    chosen_25 = double::sin(t_24) + table.at([double::index(t_24)]).get::<f64>(0);
                } else {
                    chosen_25 = double::mul_add(t_24, t_24, double::neg(table.at([double::index(t_24
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_25 = chosen_25;
                chosen_26 = 0.0f64;
                if t_25 < 1.0f64 {
                    chosen_26 = double::sin(t_25) + table.at([double::index(t_25)]).get::<f64>(0);
                } else {
                    chosen_26 = double::mul_add(t_25, t_25, double::neg(table.at([double::index(t_25
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_26 = chosen_26;
                chosen_27 = 0.0f64;
                if t_26 < 1.0f64 {
                    chosen_27 = double::sin(t_26) + table.at([double::index(t_26)]).get::<f64>(0);
                } else {
                    chosen_27 = double::mul_add(t_26, t_26, double::neg(table.at([double::index(t_26
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_27 = chosen_27;
                chosen_28 = 0.0f64;
                if t_27 < 1.0f64 {
                    chosen_28 = double::sin(t_27) + table.at([double::index(t_27)]).get::<f64>(0);
                } else {
                    chosen_28 = double::mul_add(t_27, t_27, double::neg(table.at([double::index(t_27
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_28 = chosen_28;
                chosen_29 = 0.0f64;
                if t_28 < 1.0f64 {
                    chosen_29 = double::sin(t_28) + table.at([double::index(t_28)]).get::<f64>(0);
                } else {
                    chosen_29 = double::mul_add(t_28, t_28, double::neg(table.at([double::index(t_28
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_29 = chosen_29;
                chosen_30 = 0.0f64;
                if t_29 < 1.0f64 {
                    chosen_30 = double::sin(t_29) + table.at([double::index(t_29)]).get::<f64>(0);
                } else {
                    chosen_30 = double::mul_add(t_29, t_29, double::neg(table.at([double::index(t_29
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_30 = chosen_30;
                chosen_31 = 0.0f64;
                if t_30 < 1.0f64 {
                    chosen_31 = double::sin(t_30) + table.at([double::index(t_30)]).get::<f64>(0);
                } else {
                    chosen_31 = double::mul_add(t_30, t_30, double::neg(table.at([double::index(t_30
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_31 = chosen_31;
                chosen_32 = 0.0f64;
                if t_31 < 1.0f64 {
                    chosen_32 = double::sin(t_31) + table.at([double::index(t_31)]).get::<f64>(0);
                } else {
                    chosen_32 = double::mul_add(t_31, t_31, double::neg(table.at([double::index(t_31
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_32 = chosen_32;
                chosen_33 = 0.0f64;
                if t_32 < 1.0f64 {
                    chosen_33 = double::sin(t_32) + table.at([double::index(t_32)]).get::<f64>(0);
                } else {
                    chosen_33 = double::mul_add(t_32, t_32, double::neg(table.at([double::index(t_32
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_33 = chosen_33;
                chosen_34 = 0.0f64;
                if t_33 < 1.0f64 {
                    chosen_34 = double::sin(t_33) + table.at([double::index(t_33)]).get::<f64>(0);
                } else {
                    chosen_34 = double::mul_add(t_33, t_33, double::neg(table.at([double::index(t_33
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_34 = chosen_34;
                chosen_35 = 0.0f64;
                if t_34 < 1.0f64 {
                    chosen_35 = double::sin(t_34) + table.at([double::index(t_34)]).get::<f64>(0);
                } else {
                    chosen_35 = double::mul_add(t_34, t_34, double::neg(table.at([double::index(t_34
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_35 = chosen_35;
                chosen_36 = 0.0f64;
                if t_35 < 1.0f64 {
                    chosen_36 = double::sin(t_35) + table.at([double::index(t_35)]).get::<f64>(0);
                } else {
                    chosen_36 = double::mul_add(t_35, t_35, double::neg(table.at([double::index(t_35
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_36 = chosen_36;
                chosen_37 = 0.0f64;
                if t_36 < 1.0f64 {
                    chosen_37 = double::sin(t_36) + table.at([double::index(t_36)]).get::<f64>(0);
                } else {
                    chosen_37 = double::mul_add(t_36, t_36, double::neg(table.at([double::index(t_36
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_37 = chosen_37;
                chosen_38 = 0.0f64;
                if t_37 < 1.0f64 {
                    chosen_38 = double::sin(t_37) + table.at([double::index(t_37)]).get::<f64>(0);
                } else {
                    chosen_38 = double::mul_add(t_37, t_37, double::neg(table.at([double::index(t_37
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_38 = chosen_38;
                chosen_39 = 0.0f64;
                if t_38 < 1.0f64 {
                    chosen_39 = double::sin(t_38) + table.at([double::index(t_38)]).get::<f64>(0);
                } else {
                    chosen_39 = double::mul_add(t_38, t_38, double::neg(table.at([double::index(t_38
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_39 = chosen_39;
                chosen_40 = 0.0f64;
                if t_39 < 1.0f64 {
                    chosen_40 = double::sin(t_39) + table.at([double::index(t_39)]).get::<f64>(0);
                } else {
                    chosen_40 = double::mul_add(t_39, t_39, double::neg(table.at([double::index(t_39
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_40 = chosen_40;
                chosen_41 = 0.0f64;
                if t_40 < 1.0f64 {
                    chosen_41 = double::sin(t_40) + table.at([double::index(t_40)]).get::<f64>(0);
                } else {
                    chosen_41 = double::mul_add(t_40, t_40, double::neg(table.at([double::index(t_40
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_41 = chosen_41;
                chosen_42 = 0.0f64;
                if t_41 < 1.0f64 {
                    chosen_42 = double::sin(t_41) + table.at([double::index(t_41)]).get::<f64>(0);
                } else {
                    chosen_42 = double::mul_add(t_41, t_41, double::neg(table.at([double::index(t_41
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_42 = chosen_42;
                chosen_43 = 0.0f64;
                if t_42 < 1.0f64 {
                    chosen_43 = double::sin(t_42) + table.at([double::index(t_42)]).get::<f64>(0);
                } else {
                    chosen_43 = double::mul_add(t_42, t_42, double::neg(table.at([double::index(t_42
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_43 = chosen_43;
                chosen_44 = 0.0f64;
                if t_43 < 1.0f64 {
                    chosen_44 = double::sin(t_43) + table.at([double::index(t_43)]).get::<f64>(0);
                } else {
                    chosen_44 = double::mul_add(t_43, t_43, double::neg(table.at([double::index(t_43
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_44 = chosen_44;
                chosen_45 = 0.0f64;
                if t_44 < 1.0f64 {
                    chosen_45 = double::sin(t_44) + table.at([double::index(t_44)]).get::<f64>(0);
                } else {
                    chosen_45 = double::mul_add(t_44, t_44, double::neg(table.at([double::index(t_44
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_45 = chosen_45;
                chosen_46 = 0.0f64;
                if t_45 < 1.0f64 {
                    chosen_46 = double::sin(t_45) + table.at([double::index(t_45)]).get::<f64>(0);
                } else {
                    chosen_46 = double::mul_add(t_45, t_45, double::neg(table.at([double::index(t_45
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_46 = chosen_46;
                chosen_47 = 0.0f64;
                if t_46 < 1.0f64 {
                    chosen_47 = double::sin(t_46) + table.at([double::index(t_46)]).get::<f64>(0);
                } else {
                    chosen_47 = double::mul_add(t_46, t_46, double::neg(table.at([double::index(t_46
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_47 = chosen_47;
                chosen_48 = 0.0f64;
                if t_47 < 1.0f64 {
                    chosen_48 = double::sin(t_47) + table.at([double::index(t_47)]).get::<f64>(0);
                } else {
                    chosen_48 = double::mul_add(t_47, t_47, double::neg(table.at([double::index(t_47
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_48 = chosen_48;
                chosen_49 = 0.0f64;
                if t_48 < 1.0f64 {
                    chosen_49 = double::sin(t_48) + table.at([double::index(t_48)]).get::<f64>(0);
                } else {
                    chosen_49 = double::mul_add(t_48, t_48, double::neg(table.at([double::index(t_48
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_49 = chosen_49;
                chosen_50 = 0.0f64;
                if t_49 < 1.0f64 {
                    chosen_50 = double::sin(t_49) + table.at([double::index(t_49)]).get::<f64>(0);
                } else {
                    chosen_50 = double::mul_add(t_49, t_49, double::neg(table.at([double::index(t_49
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_50 = chosen_50;
                chosen_51 = 0.0f64;
                if t_50 < 1.0f64 {
                    chosen_51 = double::sin(t_50) + table.at([double::index(t_50)]).get::<f64>(0);
                } else {
                    chosen_51 = double::mul_add(t_50, t_50, double::neg(table.at([double::index(t_50
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_51 = chosen_51;
                chosen_52 = 0.0f64;
                if t_51 < 1.0f64 {
                    chosen_52 = double::sin(t_51) + table.at([double::index(t_51)]).get::<f64>(0);
                } else {
                    chosen_52 = double::mul_add(t_51, t_51, double::neg(table.at([double::index(t_51
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_52 = chosen_52;
                chosen_53 = 0.0f64;
                if t_52 < 1.0f64 {
                    chosen_53 = double::sin(t_52) + table.at([double::index(t_52)]).get::<f64>(0);
                } else {
                    chosen_53 = double::mul_add(t_52, t_52, double::neg(table.at([double::index(t_52
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_53 = chosen_53;
                chosen_54 = 0.0f64;
                if t_53 < 1.0f64 {
                    chosen_54 = double::sin(t_53) + table.at([double::index(t_53)]).get::<f64>(0);
                } else {
                    chosen_54 = double::mul_add(t_53, t_53, double::neg(table.at([double::index(t_53
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_54 = chosen_54;
                chosen_55 = 0.0f64;
                if t_54 < 1.0f64 {
                    chosen_55 = double::sin(t_54) + table.at([double::index(t_54)]).get::<f64>(0);
                } else {
                    chosen_55 = double::mul_add(t_54, t_54, double::neg(table.at([double::index(t_54
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_55 = chosen_55;
                chosen_56 = 0.0f64;
                if t_55 < 1.0f64 {
                    chosen_56 = double::sin(t_55) + table.at([double::index(t_55)]).get::<f64>(0);
                } else {
                    chosen_56 = double::mul_add(t_55, t_55, double::neg(table.at([double::index(t_55
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_56 = chosen_56;
                chosen_57 = 0.0f64;
                if t_56 < 1.0f64 {
                    chosen_57 = double::sin(t_56) + table.at([double::index(t_56)]).get::<f64>(0);
                } else {
                    chosen_57 = double::mul_add(t_56, t_56, double::neg(table.at([double::index(t_56
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_57 = chosen_57;
                chosen_58 = 0.0f64;
                if t_57 < 1.0f64 {
                    chosen_58 = double::sin(t_57) + table.at([double::index(t_57)]).get::<f64>(0);
                } else {
                    chosen_58 = double::mul_add(t_57, t_57, double::neg(table.at([double::index(t_57
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_58 = chosen_58;
                chosen_59 = 0.0f64;
                if t_58 < 1.0f64 {
                    chosen_59 = double::sin(t_58) + table.at([double::index(t_58)]).get::<f64>(0);
                } else {
                    chosen_59 = double::mul_add(t_58, t_58, double::neg(table.at([double::index(t_58
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_59 = chosen_59;
                chosen_60 = 0.0f64;
                if t_59 < 1.0f64 {
                    chosen_60 = double::sin(t_59) + table.at([double::index(t_59)]).get::<f64>(0);
                } else {
                    chosen_60 = double::mul_add(t_59, t_59, double::neg(table.at([double::index(t_59
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_60 = chosen_60;
                chosen_61 = 0.0f64;
                if t_60 < 1.0f64 {
                    chosen_61 = double::sin(t_60) + table.at([double::index(t_60)]).get::<f64>(0);
                } else {
                    chosen_61 = double::mul_add(t_60, t_60, double::neg(table.at([double::index(t_60
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_61 = chosen_61;
                chosen_62 = 0.0f64;
                if t_61 < 1.0f64 {
                    chosen_62 = double::sin(t_61) + table.at([double::index(t_61)]).get::<f64>(0);
                } else {
                    chosen_62 = double::mul_add(t_61, t_61, double::neg(table.at([double::index(t_61
                        + 1.0f64)]).get::<f64>(0)));
                }
                let t_62 = chosen_62;
                chosen_63 = 0.0f64;
                if t_62 < 1.0f64 {
                    chosen_63 = double::sin(t_62) + table.at([double::index(t_62)]).get::<f64>(0);
                } else {
                    chosen_63 = double::mul_add(t_62, t_62, double::neg(table.at([double::index(t_62
                        + 1.0f64)]).get::<f64>(0)));
                }
                result.set::<f64>(at, chosen_63);
            }
        }
    }
}
