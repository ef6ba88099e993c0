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
    pub mod walk {}
}

#[doc(hidden)]
#[allow(unused, unused_comparisons, nonstandard_style, clippy::all, clippy::pedantic, clippy::nursery)]
pub mod __walk_4 {
    use ::brook::raw::cpu::*;
    pub static KERNEL: ::brook::raw::Kernel = ::brook::raw::Kernel::compiled::<2>("walk",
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
