//! Loops that read through workgroup memory, and the choice among schedules by timing them.

use super::{Rng, Seen, agrees_in, eager, kernels, noise, noisy, seen, start};
use brook::{Context, Options, Profiling, Result, Runtime};

fn product(cx: &Context, [rows, depth, columns]: [usize; 3]) -> Result<Seen> {
    let (a, b) = (noisy(cx, 1, [rows, depth])?, noisy(cx, 2, [depth, columns])?);
    let c = cx.stream([rows, columns])?;
    kernels::product(depth as i32, &a, &b, &c)?;
    Ok(vec![seen(&c)?])
}

#[test]
fn a_product_of_odd_sizes_needs_no_copy_of_its_arrays() -> Result<()> {
    agrees_in(1, &[1], |cx| product(cx, [67, 45, 131]))?;
    let Some(cx) = start(Runtime::Compute, eager) else { return Ok(()) };
    product(&cx, [67, 45, 131])?;
    assert_eq!((cx.stats().compute_passes, cx.stats().allocations), (1, 3));
    Ok(())
}

#[test]
fn a_product_gets_its_large_shader_for_its_second_launch() -> Result<()> {
    let Some(cx) = start(Runtime::Compute, |options| options.limits.as_hardware = true) else {
        return Ok(());
    };
    let launch = || Ok((product(&cx, [67, 45, 131])?, cx.stats().pipelines));
    let [first, second, third]: [Result<_>; 3] = [launch(), launch(), launch()];
    let (bits, pipelines) = first?;
    assert!(pipelines == 1 && second? == (bits.clone(), 2) && third? == (bits, 2));
    Ok(())
}

#[test]
fn a_batch_may_have_other_layouts_operators_and_bounds() -> Result<()> {
    agrees_in(1, &[2], |cx| {
        let (a, b) = (noisy(cx, 1, [3, 40, 35])?, noisy(cx, 2, [3, 41, 38])?);
        let c = noisy(cx, 3, [3, 35, 41])?;
        kernels::batch_of_shortest(-35, 42, &a, &b, &c, &c)?;
        Ok(vec![seen(&c)?])
    })
}

#[test]
fn a_convolution_is_a_product_over_four_axes() -> Result<()> {
    agrees_in(1, &[], |cx| {
        let (image, weights) = (noisy(cx, 1, [2, 35, 8, 10])?, noisy(cx, 2, [19, 35, 2, 2])?);
        let result = cx.stream([2, 19, 7, 9])?;
        kernels::convolve(35, &image, &weights, &result)?;
        Ok(vec![seen(&result)?])
    })
}

#[test]
fn loops_along_rows_keep_the_order_of_their_sums() -> Result<()> {
    agrees_in(1, &[2, 4], |cx| {
        let (a, weights, moments) =
            (noisy(cx, 1, [45, 601])?, noisy(cx, 2, [601])?, cx.stream(45)?);
        kernels::row_moments(601, &a, &weights, &moments)?;
        Ok(vec![seen(&moments)?])
    })
}

#[test]
fn a_staged_loop_may_be_inside_another() -> Result<()> {
    agrees_in(1, &[1], |cx| {
        let (points, centres, best) =
            (noisy(cx, 1, [300, 50])?, noisy(cx, 2, [37, 50])?, cx.stream(300)?);
        kernels::nearest(37, 50, &points, &centres, &best)?;
        Ok(vec![seen(&best)?])
    })
}

fn sparse_product(cx: &Context, starts: &[i32]) -> Result<Seen> {
    let columns: Vec<_> = Rng(1).ints(9_000).into_iter().map(|it| it % 70).collect();
    let (columns, values, x) =
        (cx.stream_from(9_000, &columns)?, noisy(cx, 2, [9_000])?, noisy(cx, 3, [64])?);
    let y = cx.stream(starts.len() - 1)?;
    kernels::sparse_row(&cx.stream_from(starts.len(), starts)?, &columns, &values, &x, &y)?;
    Ok(vec![seen(&y)?])
}

#[test]
fn sparse_rows_may_be_empty_long_or_out_of_order() -> Result<()> {
    let mut rng = Rng(4);
    let length = |row: usize| if row == 300 { 4_000 } else { rng.below(12) as i32 };
    let ascending: Vec<_> =
        (0..700).map(length).scan(-20, |end, it| Some(std::mem::replace(end, *end + it))).collect();
    agrees_in(1, &[1], |cx| sparse_product(cx, &ascending))?;
    let jumbled: Vec<_> = (0..600).map(|_| rng.below(4_000) as i32).collect();
    agrees_in(1, &[], |cx| sparse_product(cx, &jumbled))
}

fn transpose(cx: &Context) -> Result<Seen> {
    let (a, result) = (noisy(cx, 1, [37, 53])?, cx.stream([53, 37])?);
    kernels::transposed(&a, &result)?;
    Ok(vec![seen(&result)?])
}

#[test]
fn a_transpose_may_be_of_any_axes() -> Result<()> {
    agrees_in(1, &[1, 2], transpose)?;
    agrees_in(1, &[], |cx| {
        let doubles: Vec<_> = noise(1, 70 * 3 * 40).into_iter().map(f64::from).collect();
        let (a, result) = (cx.stream_from([70, 3, 40], &doubles)?, cx.stream([41, 3, 70])?);
        kernels::permuted(&a, &noisy(cx, 2, [70, 3])?, &result)?;
        Ok(vec![seen(&result)?])
    })
}

#[test]
fn bytes_in_runs_across_rows_read_their_own_columns() -> Result<()> {
    agrees_in(1, &[1, 2], |cx| {
        let (a, bytes) = (noisy(cx, 1, [40, 12])?, cx.stream([7, 10])?);
        kernels::column_bytes(40, &a, &bytes)?;
        Ok(vec![seen(&bytes)?])
    })
}

#[test]
fn a_call_that_goes_to_the_cpu_is_not_tuned() -> Result<()> {
    let tuned_without_doubles =
        |options: &mut Options| (options.tune, options.limits.baseline) = (true, true);
    let Some(cx) = start(Runtime::Compute, tuned_without_doubles) else { return Ok(()) };
    let (zeros, result) = (cx.stream([9, 11])?, cx.stream([9, 11])?);
    kernels::exponential(&zeros, &result)?;
    assert_eq!((result.to_vec()?, cx.stats().pipelines), (vec![1.0; 99], 0));
    Ok(())
}

#[test]
fn tuning_tries_each_schedule_once_and_keeps_the_winner_for_the_next_run() -> Result<()> {
    let tuned =
        |options: &mut Options| (options.tune, options.profiling) = (true, Profiling::Collect);
    // The cache outlives the test, so the shape must be one that it has not seen.
    let nanoseconds = std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() as usize;
    let shape = [2 + nanoseconds % 251, 2 + nanoseconds / 251 % 251];
    let tries = || {
        let cx = start(Runtime::Compute, tuned)?;
        let (a, result) =
            (noisy(&cx, 1, [3, 2 + nanoseconds / 63_001]).unwrap(), cx.stream(shape).unwrap());
        kernels::transposed(&a, &result).and_then(|()| cx.finish()).unwrap();
        Some(cx.profile()?.kernels[0].notes.iter().filter(|it| it.starts_with("tried")).count())
    };
    assert!(tries().is_none_or(|first| first > 1));
    assert!(tries().is_none_or(|second| second == 0));
    Ok(())
}
