//! The faster forms of loops and functions give the bits that the general ones do.

use super::optimisation::shader_of;
use super::{GPUS, Rng, each, start};
use brook::{Context, Result, Runtime, Stream};

mod kernels {
    brook::include_br!("plain_code");
}

const LEN: usize = 1_003;

/// Compares each GPU back end with the unoptimised CPU.
fn assert_agrees(run: impl Fn(&Context, &Stream<i32>) -> Result<()>) -> Result<()> {
    let results = |cx: &Context| cx.stream(LEN).and_then(|r| run(cx, &r).and_then(|()| r.to_vec()));
    let expected = results(&start(Runtime::Cpu, |options| options.optimise = false).unwrap())?;
    for cx in each(&GPUS, |_| {}) {
        assert_eq!(results(&cx)?, expected, "{cx:?}");
    }
    Ok(())
}

/// A stream of numbers from -5 up to a bound.
fn below(cx: &Context, len: usize, bound: usize) -> Result<Stream<i32>> {
    let mut rng = Rng(bound as u64);
    let numbers: Vec<_> = (0..len).map(|_| rng.below(bound + 5) as i32 - 5).collect();
    cx.stream_from(len, &numbers)
}

#[test]
fn long_loops_are_unrolled_to_free_an_array_and_a_table() -> Result<()> {
    if let Some(shader) = shader_of(Runtime::Compute, "lagged", |_, a, r| kernels::lagged(a, r)) {
        assert!(!shader.contains("terms[") && !shader.contains("weights"), "{shader}");
    }
    assert_agrees(|cx, r| kernels::lagged(&cx.stream_from(LEN, &Rng(1).ints(LEN))?, r))
}

#[test]
fn rows_of_every_length_take_each_turn_once_and_in_order() -> Result<()> {
    assert_agrees(|cx, r| {
        kernels::row_hash(&below(cx, LEN, 90)?, &below(cx, LEN, 50)?, &below(cx, 101, 110)?, r)
    })?;
    assert_agrees(|cx, r| kernels::prefix_hash(&below(cx, LEN, 70)?, &below(cx, 64, 80)?, r))
}

#[test]
fn a_function_of_a_bounded_operand_has_the_bits_of_the_general_one() -> Result<()> {
    let mut rng = Rng(2);
    let words: Vec<_> = (2..LEN).map(|_| rng.next()).chain([0, u32::MAX]).collect();
    let special = [0.0, -0.0, 8.5e37, f32::MAX, f32::NEG_INFINITY, f32::NAN];
    let any = (special.len()..LEN).map(|_| f32::from_bits(rng.next()));
    let floats: Vec<_> = special.into_iter().chain(any).collect();
    for cx in each(&GPUS, |options| options.limits.as_hardware = true) {
        let (words, x) = (cx.stream_from(LEN, &words)?, cx.stream_from(LEN, &floats)?);
        let (known, waves, others) = (cx.stream(LEN)?, cx.stream(LEN)?, cx.stream(LEN)?);
        kernels::of_bounded(&words, &x, &known, &waves, &others)?;
        let bounded = [bits(&waves)?, bits(&others)?];
        kernels::of_any(&cx.stream_from(LEN, &known.to_vec()?)?, &x, &waves, &others)?;
        assert!(bounded == [bits(&waves)?, bits(&others)?], "{cx:?}");
    }
    Ok(())
}

/// A NaN has none.
fn bits(stream: &Stream<brook::Float4>) -> Result<Vec<Option<u32>>> {
    let floats = stream.to_vec()?.into_iter().flat_map(<[f32; 4]>::from);
    Ok(floats.map(|float| (!float.is_nan()).then_some(float.to_bits())).collect())
}
