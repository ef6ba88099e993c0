//! Calls that are fused through their gathers.

use super::{Rng, Seen, agrees, agrees_in, eager, kernels, noise, noisy, seen, start};
use brook::{Context, Float4, Profiling, Result, Runtime, Stream};

fn heat(cx: &Context, shape: [usize; 2], steps: u32) -> Result<[Stream<f32>; 2]> {
    let (a, b, source) = (noisy(cx, 1, shape)?, cx.stream(shape)?, noisy(cx, 2, [shape[0], 1])?);
    for _ in 0..steps {
        kernels::heat(0.2, &a, &source, &b)?;
        a.swap(&b)?;
    }
    Ok([a, b])
}

#[test]
fn a_time_loop_takes_several_steps_to_a_launch() -> Result<()> {
    agrees_in(30, &[4], |cx| Ok(vec![seen(&heat(cx, [75, 141], 110)?[0])?]))?;
    agrees_in(8, &[7], |cx| heat(cx, [70, 136], 11)?.iter().map(seen).collect())
}

#[test]
fn a_step_may_read_the_two_before_it() -> Result<()> {
    agrees_in(8, &[3], |cx| {
        let (before, now) = (noisy(cx, 1, [67, 90])?, noisy(cx, 2, [67, 90])?);
        for _ in 0..13 {
            kernels::wave(&now, &before, &before)?;
            now.swap(&before)?;
        }
        Ok(vec![seen(&now)?, seen(&before)?])
    })
}

#[test]
fn kernels_in_a_cycle_may_work_in_place_with_constants_that_change() -> Result<()> {
    agrees_in(12, &[5], |cx| {
        let [ex, ey, h] = [1, 2, 3].map(|seed| noisy(cx, seed, [50, 72]).unwrap());
        let mut read = Seen::new();
        for step in 0..19 {
            kernels::push_along(step as f32, &h, &ey, &ey)?;
            kernels::push_across(&h, &ex, &ex)?;
            kernels::curl(&ex, &ey, &h, &h)?;
            read.extend((step == 8).then(|| seen(&h)).transpose()?);
        }
        Ok([read, vec![seen(&ex)?, seen(&ey)?, seen(&h)?]].concat())
    })
}

fn automaton(cx: &Context, [height, width]: [usize; 2], period: usize) -> Result<Seen> {
    let cells: Vec<_> = Rng(1).ints(height * width).into_iter().map(|it| it as u8).collect();
    let grid = cx.stream_from([height, width], &cells)?;
    (0..12).try_for_each(|_| kernels::automaton(period as i32, height as i32, &grid, &grid))?;
    Ok(vec![seen(&grid)?])
}

#[test]
fn bytes_may_wrap_round_the_edges() -> Result<()> {
    agrees_in(6, &[6], |cx| automaton(cx, [45, 132], 132))?;
    agrees_in(6, &[], |cx| automaton(cx, [37, 61], 61))
}

#[test]
fn other_edges_are_not_taken_for_those() -> Result<()> {
    let short_period = agrees(&[], |cx| automaton(cx, [37, 61], 60))?;
    let mirrored = agrees(&[], |cx| {
        let grid = noisy(cx, 1, [40, 40])?;
        (0..12).try_for_each(|_| kernels::mirrored(&grid, &grid))?;
        Ok(vec![seen(&grid)?])
    })?;
    short_period.into_iter().chain(mirrored).for_each(|stats| assert_eq!(stats.launches, 12));
    Ok(())
}

#[test]
fn there_may_be_one_axis_or_three() -> Result<()> {
    agrees_in(5, &[3], |cx| {
        let line = noisy(cx, 1, [5_003])?;
        (0..20).try_for_each(|_| kernels::smooth_line(&line, &line))?;
        Ok(vec![seen(&line)?])
    })?;
    agrees_in(4, &[], |cx| {
        let doubles: Vec<_> = noise(1, 13 * 18 * 35).into_iter().map(f64::from).collect();
        let volume = cx.stream_from([13, 18, 35], &doubles)?;
        (0..6).try_for_each(|_| kernels::diffuse(&volume, &volume))?;
        Ok(vec![seen(&volume)?])
    })
}

#[test]
fn planes_may_wrap_or_clamp_and_be_read_across_corners() -> Result<()> {
    agrees_in(6, &[1, 5], |cx| {
        let (volume, source) = (noisy(cx, 1, [9, 21, 36])?, noisy(cx, 2, [9, 21, 36])?);
        (0..8).try_for_each(|_| kernels::swirl(9, &volume, &source, &volume))?;
        Ok(vec![seen(&volume)?])
    })?;
    agrees_in(6, &[1, 4], |cx| {
        let volume = noisy(cx, 1, [23, 19, 37])?;
        (0..9).try_for_each(|_| kernels::settle(&volume, &volume))?;
        Ok(vec![seen(&volume)?])
    })
}

#[test]
fn a_lattice_may_wrap_along_one_axis_and_have_an_output_that_no_step_reads() -> Result<()> {
    agrees_in(6, &[3], |cx| {
        let numbers = noise(1, 4 * 41 * 53);
        let cells: &[Float4] = brook::raw::bytemuck::cast_slice(&numbers);
        let (cells, density) = (cx.stream_from([41, 53], cells)?, cx.stream([41, 53])?);
        (0..14).try_for_each(|_| kernels::stream_and_collide(53, &cells, &cells, &density))?;
        Ok(vec![seen(&cells)?, seen(&density)?])
    })
}

#[test]
fn a_separable_filter_is_one_launch_and_its_temporary_takes_no_memory() -> Result<()> {
    let stats = agrees(&[3, 9], |cx| {
        let (image, weights) = (noisy(cx, 1, [90, 210])?, noisy(cx, 2, [11])?);
        let (across, result) = (cx.stream([80, 200])?, cx.stream([80, 200])?);
        kernels::filter_across(5, &weights, &image.view([3..83, 1..201])?, &across)?;
        kernels::filter_down(5, &weights, &across, &result)?;
        Ok(vec![seen(&result)?])
    })?;
    stats.into_iter().for_each(|it| assert_eq!((it.launches, it.allocations), (1, 3)));
    Ok(())
}

#[test]
fn results_that_are_kept_in_mid_loop_are_those_of_their_step() -> Result<()> {
    agrees_in(20, &[], |cx| {
        let (grid, zero) = (noisy(cx, 1, [48, 48])?, cx.stream(1)?);
        let kept = [cx.stream([48, 48])?, cx.stream([48, 48])?];
        let mut sums = Vec::new();
        for step in 0..30 {
            kernels::heat(0.1, &grid, &zero, &grid)?;
            match step {
                5 | 17 => kernels::scaled(2.0, &grid, &kept[step / 10])?,
                23 | 24 => sums.extend(kernels::sum(&grid)?.to_ne_bytes()),
                _ => {}
            }
        }
        Ok(vec![sums, seen(&grid)?, seen(&kept[1])?, seen(&kept[0])?])
    })
}

#[test]
fn calls_may_still_wait_when_the_stencils_behind_them_have_run() -> Result<()> {
    agrees_in(4, &[], |cx| {
        let ([grid, _], result) = (heat(cx, [40, 50], 2)?, cx.stream([40, 50])?);
        kernels::scaled(2.0, &grid, &result)?;
        kernels::scaled(3.0, &result, &result)?;
        Ok(vec![seen(&grid)?, seen(&result)?])
    })
}

/// Two steps alone do not show that the second before is read, so they are written out, and then
/// are too long for the large blocks that their reach needs.
#[test]
fn a_pass_that_has_no_tile_after_all_runs_as_separate_calls() -> Result<()> {
    agrees_in(8, &[], |cx| {
        let (before, now) = (noisy(cx, 1, [180, 16])?, noisy(cx, 2, [180, 16])?);
        for _ in 0..4 {
            kernels::long_wave(&now, &before, &before)?;
            now.swap(&before)?;
        }
        Ok(vec![seen(&now)?])
    })
}

#[test]
fn a_short_loop_compiles_no_fused_shader() -> Result<()> {
    let Some(cx) = start(Runtime::Compute, |_| {}) else { return Ok(()) };
    heat(&cx, [64, 64], 100)?[0].to_vec()?;
    assert_eq!((cx.stats().launches, cx.stats().pipelines), (100, 1));
    Ok(())
}

#[test]
fn the_profile_says_what_ran_and_what_stopped_a_fusion() -> Result<()> {
    let profiled = |options: &mut brook::Options| {
        eager(options);
        options.profiling = Profiling::Collect;
    };
    let Some(cx) = start(Runtime::Compute, profiled) else { return Ok(()) };
    let [grid, _] = heat(&cx, [64, 64], 4)?;
    kernels::mirrored(&grid, &grid)?;
    let notes = cx.profile().unwrap().kernels[0].notes.join("\n");
    assert!(notes.contains("4 x 1 calls on overlapping tiles"), "{notes}");
    assert!(
        notes.contains("schedules.br:40: its result is stored, because `mirrored` gathers"),
        "{notes}"
    );
    Ok(())
}
