//! Schedules that share work between calls or elements give the bits of unoptimised calls.
//!
//! `ALTERNATIVES=N` tries the first `N` schedules of each launch, in place of a few.

mod cpu_tiles;
mod lines;
mod loops;
mod stencils;

mod kernels {
    brook::include_br!("schedules");
}

use super::{Rng, start};
use brook::{Context, Element, IntoShape, Options, Result, Runtime, Stats, Stream};

/// The bytes of everything that a program has read back.
type Seen = Vec<Vec<u8>>;

fn seen<T: Element>(stream: &Stream<T>) -> Result<Vec<u8>> {
    Ok(brook::raw::bytemuck::cast_slice(&stream.to_vec()?).to_vec())
}

fn noise(seed: u64, len: usize) -> Vec<f32> {
    Rng(seed).ints(len).into_iter().map(|it| it as f32 / 3e6).collect()
}

fn noisy<const N: usize>(cx: &Context, seed: u64, shape: [usize; N]) -> Result<Stream<f32>>
where
    [usize; N]: IntoShape,
{
    cx.stream_from(shape, &noise(seed, shape.iter().product()))
}

fn eager(options: &mut Options) {
    (options.limits.as_hardware, options.limits.always_fuses) = (true, true);
}

/// Compares a program with its unoptimised run: under the usual schedules, and under some others
/// within WebGPU's limits. It gives the counts of the first.
fn agrees(others: &[usize], program: impl Fn(&Context) -> Result<Seen>) -> Result<Option<Stats>> {
    cpu_tiles::agrees(&program)?;
    let plain =
        |options: &mut Options| (options.optimise, options.limits.as_hardware) = (false, true);
    let Some(reference) = start(Runtime::Compute, plain) else { return Ok(None) };
    let expected = program(&reference)?;
    let run = |alternative, baseline| {
        let cx = start(Runtime::Compute, |options| {
            eager(options);
            (options.limits.alternative, options.limits.baseline) = (alternative, baseline);
        });
        let cx = cx.expect("the reference has started");
        assert!(program(&cx)? == expected, "alternative {alternative}, baseline {baseline}");
        Ok(cx.stats())
    };
    match std::env::var("ALTERNATIVES").map(|it| it.parse().expect("a number")) {
        Ok(all) => (0..all).try_for_each(|it| run(it, false).map(drop))?,
        Err(_) => others.iter().try_for_each(|&it| run(it, true).map(drop))?,
    }
    run(0, false).map(Some)
}

/// As [`agrees`], and the program takes no more than so many launches.
fn agrees_in(
    launches: u64,
    others: &[usize],
    program: impl Fn(&Context) -> Result<Seen>,
) -> Result<()> {
    agrees(others, program)?.into_iter().for_each(|it| assert!(it.launches <= launches, "{it:?}"));
    Ok(())
}
