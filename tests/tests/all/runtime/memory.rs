//! Memory stays flat over any sequence of calls, by counting bytes and deferred calls.

use super::{BACK_ENDS, GPUS, Rng, each, kernels, mixed, start};
use brook::{Context, Result, Runtime, Stream};

const GRID: usize = 1 << 14;
const GRID_BYTES: u64 = 4 * GRID as u64;
const STEPS: i32 = 24;

fn cpu() -> Context {
    start(Runtime::Cpu, |_| {}).unwrap()
}

fn grid_of(cx: &Context, value: i32) -> Result<Stream<i32>> {
    cx.stream_from(GRID, &vec![value; GRID])
}

/// A few elements of a grid, by a call that is put off.
fn probe(grid: &Stream<i32>) -> Result<Stream<i32>> {
    let (part, sample) = (grid.slice(0..4)?, grid.context().stream(4)?);
    kernels::mix(1, &part, &part, &sample).map(|()| sample)
}

/// Probes a grid of zeros, which `change` then fills with the next number, again and again.
fn assert_probes_let_go(change: impl Fn(&mut Stream<i32>, i32) -> Result<()>) -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let (mut grid, mut samples) = (grid_of(&cx, 0)?, Vec::new());
        for step in 0..STEPS {
            samples.push(probe(&grid)?);
            change(&mut grid, step + 1)?;
        }
        for (step, sample) in (0..).zip(samples) {
            assert_eq!(sample.to_vec()?, [mixed(1, step, step); 4], "{cx:?}");
        }
        assert!(cx.stats().peak_bytes < 3 * GRID_BYTES, "{cx:?}: {:?}", cx.stats());
    }
    Ok(())
}

#[test]
fn probes_let_go_of_a_grid_that_a_kernel_overwrites() -> Result<()> {
    assert_probes_let_go(|grid, _| {
        kernels::mix(1, grid, &grid.context().stream_from(1, &[1 ^ 5])?, grid)
    })
}

#[test]
fn probes_let_go_of_a_grid_that_is_uploaded_to() -> Result<()> {
    assert_probes_let_go(|grid, next| grid.upload(&vec![next; GRID]))
}

#[test]
fn probes_let_go_of_a_grid_that_is_changed_in_part() -> Result<()> {
    assert_probes_let_go(|grid, next| grid.slice(0..4)?.upload(&[next; 4]))
}

#[test]
fn probes_let_go_of_a_grid_that_is_swapped_and_dropped() -> Result<()> {
    assert_probes_let_go(|grid, next| grid.swap(&grid_of(grid.context(), next)?))
}

#[test]
fn results_let_go_of_host_arrays_that_they_gather_from() -> Result<()> {
    let cx = cpu();
    let at = cx.stream::<i32>(1)?;
    let look_up = |step| {
        let found = cx.stream(1)?;
        kernels::look_up_on_host(&at, &vec![step; GRID], &found).map(|()| found)
    };
    let found: Vec<_> = (0..STEPS).map(look_up).collect::<Result<_>>()?;
    assert_eq!(found[5].to_vec()?, [5]);
    assert!(cx.stats().peak_bytes < 2 * GRID_BYTES, "{:?}", cx.stats());
    Ok(())
}

#[test]
fn whole_frames_hold_little_more_than_if_they_had_run_at_once() -> Result<()> {
    let cx = cpu();
    let frame = |step| {
        let frame = cx.stream(GRID)?;
        kernels::mix(1, &grid_of(&cx, step)?, &grid_of(&cx, 0)?, &frame).map(|()| frame)
    };
    let frames: Vec<_> = (0..STEPS).map(frame).collect::<Result<_>>()?;
    assert_eq!(frames[3].to_vec()?, vec![mixed(1, 3, 0); GRID]);
    assert!(cx.stats().peak_bytes <= (STEPS as u64 + 4) * GRID_BYTES, "{:?}", cx.stats());
    Ok(())
}

#[test]
fn a_temporary_that_was_fused_and_flushed_lets_go_too() -> Result<()> {
    let cx = cpu();
    let (grid, mut samples) = (grid_of(&cx, 0)?, Vec::new());
    for step in 0..STEPS {
        let sample = probe(&grid)?;
        kernels::total(&sample).and_then(|_| cx.flush())?;
        samples.push(sample);
        grid.upload(&vec![step; GRID])?;
    }
    assert!(cx.stats().peak_bytes < 3 * GRID_BYTES, "{:?}", cx.stats());
    Ok(())
}

#[test]
fn a_chain_in_place_is_not_cut_for_the_grid_that_it_started_from() -> Result<()> {
    let cx = cpu();
    let grid = grid_of(&cx, 1)?;
    (0..10).try_for_each(|_| kernels::stamp(&grid, &grid))?;
    kernels::total(&grid)?;
    assert_eq!(cx.stats().launches, 1);
    Ok(())
}

/// One call with two outputs, one output or a reduction, or else a swap or a download.
fn random_step(rng: &mut Rng, streams: &[Stream<i32>], total: &Stream<i32>) -> Result<()> {
    let first = rng.below(streams.len());
    let [a, b, c] = [0, 1, rng.below(4)].map(|offset| &streams[(first + offset) % streams.len()]);
    match rng.below(64) {
        0 => a.to_vec().map(drop),
        1 => kernels::total_into(a, total),
        2 => kernels::mix(1, &a.slice(0..2)?, total, c),
        3..10 => a.swap(c),
        10..20 => kernels::mix(3, a, b, c),
        20..30 => kernels::fork(a, c, a, &total.context().stream(a.shape())?),
        _ => kernels::fork(a, c, a, b),
    }
}

#[test]
fn no_sequence_of_calls_grows_the_graph() -> Result<()> {
    let (cx, mut rng) = (cpu(), Rng(7));
    let streams: Vec<_> = (0..4).map(|_| cx.stream(64)).collect::<Result<_>>()?;
    let total = cx.stream(1)?;
    for _ in 0..20_000 {
        random_step(&mut rng, &streams, &total)?;
        let stats = cx.stats();
        assert!(stats.deferred_calls <= 4 * 16 && stats.peak_bytes < 16 * 4 * 64, "{stats:?}");
    }
    drop(streams);
    assert_eq!(cx.stats().deferred_calls, 0);
    Ok(())
}

#[test]
fn only_so_many_results_wait_at_once() -> Result<()> {
    let cx = cpu();
    let grid = grid_of(&cx, 2)?;
    let samples: Vec<_> = (0..5_000).map(|_| probe(&grid)).collect::<Result<_>>()?;
    assert!(cx.stats().deferred_calls <= 2_049, "{:?}", cx.stats());
    samples
        .iter()
        .try_for_each(|sample| sample.to_vec().map(|found| assert_eq!(found, [mixed(1, 2, 2); 4])))
}

#[test]
fn a_stream_that_nothing_else_reads_is_changed_in_place() -> Result<()> {
    let cx = cpu();
    let grid = cx.stream::<i32>(GRID)?;
    kernels::stamp(&cx.stream(1)?, &grid)?;
    grid.slice(0..2)?.upload(&[7, 8])?;
    assert_eq!(grid.to_vec_async()?.wait()?[..2], [7, 8]);
    grid.upload(&vec![1; GRID])?;
    assert!(cx.stats().peak_bytes < 2 * GRID_BYTES, "{:?}", cx.stats());
    Ok(())
}

#[test]
fn downloads_that_nobody_awaits_do_not_pile_up() -> Result<()> {
    for cx in each(&BACK_ENDS, |_| {}) {
        let grid = grid_of(&cx, 0)?;
        for step in 0..64 {
            drop(grid.to_vec_async()?);
            grid.upload(&vec![step; GRID])?;
        }
        assert!(cx.stats().peak_bytes <= 18 * GRID_BYTES, "{cx:?}: {:?}", cx.stats());
    }
    Ok(())
}

#[test]
fn fills_with_zeros_are_submitted_though_no_launch_follows() -> Result<()> {
    for cx in each(&GPUS, |_| {}) {
        (0..600).try_for_each(|_| cx.stream::<i32>(4)?.evaluate())?;
        assert_eq!(cx.stats().submissions, 2, "{cx:?}");
    }
    Ok(())
}
