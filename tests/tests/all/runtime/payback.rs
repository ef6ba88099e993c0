//! A fused shader is compiled only where it will pay back, by counting pipelines and launches.

use super::{GPUS, Rng, each, kernels, start};
use brook::{Context, Result, Runtime, Stream};

/// Calls of two kernels in an order that never repeats.
fn irregular_kernels(cx: &Context, calls: usize) -> Result<Vec<i32>> {
    let (mut rng, x) = (Rng(3), cx.stream::<i32>(64)?);
    for _ in 0..calls {
        if rng.below(2) == 0 { kernels::stamp(&x, &x)? } else { kernels::mix(3, &x, &x, &x)? }
    }
    x.to_vec()
}

/// Calls of one kernel, on streams that are picked at random.
fn irregular_streams(cx: &Context, calls: usize) -> Result<Vec<i32>> {
    let (mut rng, x) = (Rng(4), cx.stream::<i32>(64)?);
    let terms: Vec<_> = (0..3).map(|_| cx.stream_from(64, &rng.ints(64))).collect::<Result<_>>()?;
    (0..calls).try_for_each(|_| kernels::mix(3, &x, &terms[rng.below(3)], &x))?;
    x.to_vec()
}

/// The launches that a chain of three calls takes.
fn launches_of_a_chain(x: &Stream<i32>) -> Result<u64> {
    let before = x.context().stats().launches;
    kernels::stamp(x, x)?;
    kernels::mix(3, x, x, x)?;
    kernels::stamp(x, x)?;
    x.evaluate().map(|()| x.context().stats().launches - before)
}

#[test]
fn irregular_calls_stop_compiling() -> Result<()> {
    let reference = start(Runtime::Cpu, |options| options.optimise = false).unwrap();
    for program in [irregular_kernels, irregular_streams] {
        for cx in each(&GPUS, |_| {}) {
            assert_eq!(program(&cx, 800)?, program(&reference, 800)?, "{cx:?}");
            assert!(cx.stats().pipelines <= 12, "{cx:?}: {:?}", cx.stats());
        }
    }
    Ok(())
}

#[test]
fn after_irregular_calls_a_loop_soon_fuses_and_a_large_chain_does_at_once() -> Result<()> {
    let Some(cx) = start(Runtime::Compute, |_| {}) else { return Ok(()) };
    irregular_kernels(&cx, 400)?;
    let small = cx.stream(64)?;
    let launches: Vec<_> = (0..10).map(|_| launches_of_a_chain(&small)).collect::<Result<_>>()?;
    assert_eq!(launches, [3, 3, 3, 3, 3, 3, 3, 1, 1, 1]);
    assert_eq!(launches_of_a_chain(&cx.stream([2_048, 2_048])?)?, 1);
    Ok(())
}

#[test]
fn a_chain_is_fused_anyway_if_its_temporaries_do_not_fit() -> Result<()> {
    let limit = |options: &mut brook::Options| options.limits.memory_bytes = Some(90_000);
    let Some(cx) = start(Runtime::Compute, limit) else { return Ok(()) };
    irregular_kernels(&cx, 400)?;
    assert_eq!(launches_of_a_chain(&cx.stream(10_000)?)?, 1);
    Ok(())
}

#[test]
fn the_cpu_compiles_nothing_and_so_always_fuses() -> Result<()> {
    let cx = start(Runtime::Cpu, |_| {}).unwrap();
    irregular_kernels(&cx, 800)?;
    assert_eq!(cx.stats().launches, 800 / 16);
    Ok(())
}
