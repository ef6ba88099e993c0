//! Streams that are larger than a binding, and more streams than there are bindings.

use super::{GPUS, Rng, composed, each, kernels, mixed, start, wrapping_sum};
use brook::{Context, ErrorKind, Result, Runtime};

/// Buffers of 64 KiB, six at a time.
fn cramped() -> Option<Context> {
    start(Runtime::Compute, |options| {
        (options.limits.buffer_bytes, options.limits.bindings) = (Some(1 << 16), Some(6))
    })
}

#[test]
fn copies_kernels_and_reductions_take_any_number_of_pieces() -> Result<()> {
    let Some(cx) = cramped() else { return Ok(()) };
    let shape = [301, 1_001];
    let xs = Rng(1).ints(301 * 1_001);
    let (x, y, bytes) = (cx.stream_from(shape, &xs)?, cx.stream(shape)?, cx.stream::<u8>(shape)?);
    y.copy_from(&x)?;
    kernels::mix(3, &x, &y, &y)?;
    kernels::stamp(&y, &y)?;
    let stamped =
        (0..).zip(&xs).map(|(at, &x)| mixed(3, x, x) + 4 * (at % 1_001) + 7 * (at / 1_001));
    let expected: Vec<_> = stamped.collect();
    assert!(y.to_vec()? == expected);
    kernels::to_byte(&y, &bytes)?;
    assert!(bytes.to_vec()?.into_iter().eq(expected.iter().map(|&y| (y + 200) as u8)));

    assert_eq!(kernels::total(&y)?, wrapping_sum(expected.clone()));
    assert_eq!(Some(kernels::compose(&y)?), expected.iter().copied().reduce(composed));
    let (rows, columns) = (cx.stream([301, 1])?, cx.stream([1, 1_001])?);
    kernels::total_into(&y, &rows)?;
    assert!(
        rows.to_vec()?.into_iter().eq(expected.chunks(1_001).map(|row| wrapping_sum(row.to_vec())))
    );
    kernels::total_into(&y, &columns)?;
    assert!(
        columns
            .to_vec()?
            .into_iter()
            .eq((0..1_001).map(|x| wrapping_sum(expected[x..].iter().copied().step_by(1_001))))
    );
    Ok(())
}

#[test]
fn gathers_work_as_far_as_the_pieces_can_be_bound() -> Result<()> {
    let Some(cx) = cramped() else { return Ok(()) };
    let (at, r) = (cx.stream_from(3, &[5, 20_000, 1 << 30])?, cx.stream(3)?);
    let table = |len: i32| cx.stream_from(len as usize, &(0..len).collect::<Vec<_>>());
    kernels::look_up(&at, &table(60_000)?, &r)?;
    assert_eq!(r.to_vec()?, [5, 20_000, 59_999]);

    let error =
        kernels::look_up(&at, &table(200_000)?, &r).and_then(|()| r.evaluate()).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("look_up"), "{error}");
    assert_eq!(at.to_vec()?[0], 5, "the context is still usable");
    Ok(())
}

#[test]
fn more_streams_than_bindings_stay_on_the_device() -> Result<()> {
    let Some(cx) = cramped() else { return Ok(()) };
    let s = (1..=6).map(|value| cx.stream_from(5, &[value * 10; 5])).collect::<Result<Vec<_>>>()?;
    let bytes = cx.stream(5)?;
    kernels::total_of_six(&s[0], &s[1], &s[2], &s[3], &s[4], &s[5], &s[0], &bytes)?;
    assert_eq!(
        (s[0].to_vec()?, bytes.to_vec()?, cx.stats().cpu_fallbacks),
        (vec![910; 5], vec![142; 5], 0)
    );
    Ok(())
}

#[test]
fn sizes_that_overflow_are_errors() {
    let cx = start(Runtime::Cpu, |_| {}).unwrap();
    for shape in [&[usize::MAX][..], &[1 << 20, 1 << 20], &[1 << 16; 4], &[0, usize::MAX]] {
        assert_eq!(cx.stream::<f32>(shape).unwrap_err().kind(), ErrorKind::Limit, "{shape:?}");
    }
}

/// `LARGE_GIB=8` runs it at that size, on a device with three times the memory.
#[test]
fn a_stream_of_the_size_that_is_asked_for() -> Result<()> {
    let Some(cx) = start(Runtime::Compute, |_| {}) else { return Ok(()) };
    let len = std::env::var("LARGE_GIB").map_or(1 << 18, |gib| gib.parse::<usize>().unwrap() << 28);
    let mut xs: Vec<i32> = (0..len).map(|at| (at as i32).wrapping_mul(40_503)).collect();
    let x = cx.stream_from(len, &xs)?;
    kernels::mix(3, &x, &x, &x)?;
    let total = kernels::total(&x)?;
    x.download(&mut xs)?;
    let expected =
        |at: usize| mixed(3, (at as i32).wrapping_mul(40_503), (at as i32).wrapping_mul(40_503));
    assert_eq!((0..len).find(|&at| xs[at] != expected(at)), None);
    assert_eq!(total, wrapping_sum(xs));
    Ok(())
}

/// What a product, a search of uneven length and a variable output give, and the product's submissions.
fn long_work(cx: &Context) -> Result<(Vec<Vec<i32>>, u64)> {
    let (n, shape) = (131, [301, 211]);
    let a = cx.stream_from([301, n], &Rng(1).ints(301 * n))?;
    let b = cx.stream_from([n, 211], &Rng(2).ints(n * 211))?;
    let (c, steps, kept) = (cx.stream(shape)?, cx.stream(shape)?, cx.stream(0)?);
    cx.finish()?;
    let before = cx.stats().submissions;
    kernels::product(n as i32, 0, &a, &b, &c)?;
    c.evaluate()?;
    cx.finish()?;
    let submissions = cx.stats().submissions - before;
    kernels::collatz(&cx.stream_from(shape, &(1..=301 * 211).collect::<Vec<_>>())?, &steps)?;
    kernels::repeat_some(&steps, &kept)?;
    let totals = vec![kernels::total(&steps)?, kernels::compose(&c)?];
    Ok((vec![c.to_vec()?, steps.to_vec()?, kept.to_vec()?, totals], submissions))
}

#[test]
fn a_launch_that_might_set_off_a_watchdog_is_submitted_in_parts() -> Result<()> {
    let (expected, _) = long_work(&start(Runtime::Cpu, |_| {}).unwrap())?;
    for as_hardware in [false, true] {
        for (instructions, submissions) in [(None, 1..3), (Some(1 << 22), 8..100)] {
            let limited = |options: &mut brook::Options| {
                (options.limits.instructions, options.limits.as_hardware) =
                    (instructions, as_hardware)
            };
            for cx in each(&GPUS, limited) {
                let (found, submitted) = long_work(&cx)?;
                assert!(found == expected, "{cx:?}");
                assert!(submissions.contains(&submitted), "{submitted} on {cx:?}");
            }
        }
    }
    Ok(())
}
