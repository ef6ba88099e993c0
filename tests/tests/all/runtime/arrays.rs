//! Tables and local arrays that are too large to be variables of a shader.

use super::{BACK_ENDS, GPUS, each, start, use_gl, wrapping_sum};
use brook::{Context, Result, Runtime};

mod kernels {
    brook::include_br!("arrays");
}

/// Each back end with optimisation and without, and `fragment` through GL.
fn everywhere() -> Vec<Context> {
    let mut contexts = each(&BACK_ENDS, |_| {});
    contexts.extend(each(&BACK_ENDS, |options| options.optimise = false));
    contexts.extend(start(Runtime::Fragment, use_gl));
    contexts
}

/// The sub-kernel `recall`.
fn recalled(a: i32) -> i32 {
    let mark = |at: i32| i32::from(a % 5000 == at) * a + i32::from(a * 7 % 5000 == at);
    (2 + (a & 1)) * (mark(0) + mark(a % 5000))
}

#[test]
fn large_tables_of_any_type_are_read_on_the_device() -> Result<()> {
    for cx in everywhere() {
        let at = cx.stream_from(7, &[-5, 1, 2, 300, 511, 40_000, 70_000])?;
        let (r, edge) = (cx.stream(7)?, cx.stream::<f32>(7)?);
        kernels::from_longest(&at, &r)?;
        assert_eq!(r.to_vec()?, [0, 1, 2, 300, 511, -4, 9], "{cx:?}");
        kernels::from_several(&at, &r, &edge)?;
        assert_eq!(r.to_vec()?, [0, 1001, 1002, 300, 1255, 1255, 1255], "{cx:?}");
        let edges = [f32::INFINITY, -0.0, 0.5, 0.0, 0.0, f32::NEG_INFINITY, f32::NEG_INFINITY];
        let found: Vec<_> = edge.to_vec()?.into_iter().map(f32::to_bits).collect();
        assert_eq!(found, edges.map(f32::to_bits), "{cx:?}");
        assert_eq!(cx.stats().cpu_fallbacks, 0, "{cx:?}");
    }
    Ok(())
}

#[test]
fn doubles_keep_both_words_in_tables_and_scratch() -> Result<()> {
    for cx in each(&[Runtime::Cpu, Runtime::Compute], |_| {}) {
        let (at, r) = (cx.stream_from(2, &[3, 511])?, cx.stream::<f64>(2)?);
        kernels::from_tenths(&at, &r)?;
        assert_eq!(r.to_vec()?, [3.0 * 0.1, 511.0 * 0.1], "{cx:?}");
    }
    Ok(())
}

#[test]
fn fused_calls_and_reductions_each_find_their_own_tables() -> Result<()> {
    for cx in everywhere() {
        let a = cx.stream_from(100, &Vec::from_iter(200..300))?;
        let r = cx.stream(100)?;
        kernels::from_negated(&a, &r)?;
        kernels::from_longest(&r, &r)?;
        kernels::from_negated(&r, &r)?;
        assert_eq!(kernels::greatest_by_table(&r)?, 299, "{cx:?}");
        assert_eq!(r.to_vec()?, a.to_vec()?, "{cx:?}");
    }
    Ok(())
}

#[test]
fn a_table_is_uploaded_once() -> Result<()> {
    for cx in each(&GPUS, |_| {}) {
        let (at, r) = (cx.stream_from(1, &[65_535])?, cx.stream(1)?);
        let submissions_of_a_call = || -> Result<u64> {
            let before = cx.stats().submissions;
            kernels::from_longest(&at, &r)?;
            cx.finish()?;
            Ok(cx.stats().submissions - before)
        };
        // An upload first submits whatever is waiting, and here that is the upload of `at`.
        assert!(submissions_of_a_call()? > 1, "{cx:?}");
        let held = cx.stats().allocated_bytes;
        assert!(held >= 4 << 16, "{cx:?}");
        for _ in 0..3 {
            at.upload(&[65_535])?;
            assert_eq!(submissions_of_a_call()?, 1, "{cx:?}");
        }
        assert!(cx.stats().allocated_bytes < held + 1024, "{cx:?}");
    }
    Ok(())
}

#[test]
fn large_local_arrays_start_at_zero_in_every_kind_of_kernel() -> Result<()> {
    // Scratch then has room for one workgroup of 256, or four of 64.
    let mut contexts = each(&BACK_ENDS, |options| options.limits.buffer_bytes = Some(6 << 20));
    contexts.extend(start(Runtime::Compute, |options| options.optimise = false));
    let values = Vec::from_iter((0..1000).map(|nth| nth * 625));
    let expected = Vec::from_iter(values.iter().copied().map(recalled));
    for cx in contexts {
        let (a, r) = (cx.stream_from(1000, &values)?, cx.stream(1000)?);
        kernels::recall_each(&a, &r)?;
        assert_eq!(r.to_vec()?, expected, "{cx:?}");
        kernels::recall_partner(&a, &r)?;
        assert_eq!(r.to_vec()?, Vec::from_iter((0..1000).map(|at| expected[at ^ 1])), "{cx:?}");
        kernels::recall_odd(&a, &r)?;
        assert_eq!(r.to_vec()?, Vec::from_iter(expected.iter().copied().skip(1).step_by(2)));
        let on_cpu = if cx.runtime() == Runtime::Fragment { 3 } else { 0 };
        assert_eq!(cx.stats().cpu_fallbacks, on_cpu, "{cx:?}");
    }
    Ok(())
}

#[test]
fn scratch_is_bounded_however_large_the_domain() -> Result<()> {
    for cx in each(&[Runtime::Compute], |options| options.limits.buffer_bytes = Some(12 << 20)) {
        let values = Vec::from_iter(0..5120);
        let (a, r) = (cx.stream_from([20, 256], &values)?, cx.stream([20, 256])?);
        kernels::recall_each(&a, &r)?;
        assert_eq!(r.to_vec()?, Vec::from_iter(values.into_iter().map(recalled)));
        assert_eq!(cx.stats().compute_passes, 10);
        assert!(cx.stats().peak_bytes < 12 << 20);
    }
    Ok(())
}

#[test]
fn a_reduce_function_may_have_the_longest_array() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let a = cx.stream_from(99, &Vec::from_iter(0..99))?;
        assert_eq!(kernels::total_by_array(&a)?, 4851, "{cx:?}");
    }
    Ok(())
}

#[test]
fn elements_that_a_reduction_takes_together_do_not_share_an_array() -> Result<()> {
    let expected = wrapping_sum((0..256).filter(|a| a & 3 == a >> 2 & 3));
    for cx in each(&BACK_ENDS, |_| {}) {
        let (a, r) = (cx.stream_from(256, &Vec::from_iter(0..256))?, cx.stream(256)?);
        kernels::through_small_array(&a, &r)?;
        assert_eq!(super::kernels::total(&r)?, expected, "{cx:?}");
    }
    Ok(())
}
