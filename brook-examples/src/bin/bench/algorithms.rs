//! The runtime's own operations, and two of the examples' algorithms.

use crate::harness::{Bench, Row, check, random};
use anyhow::{Result, ensure};
use brook::{Float2, ScatterOp};
use brook_examples::fft::Fft;
use brook_examples::solver::{ConjugateGradients, poisson};
use rayon::prelude::*;
use rustfft::num_complex::Complex64;

const LEN: [usize; 3] = [1 << 26, 1 << 22, 5_000];

pub fn scan(bench: &Bench) -> Result<Row> {
    let xs = random(bench.size(LEN), 1);
    let x = bench.cx.stream_from(xs.len(), &xs)?;
    let running = |total: &mut f64, &x: &f32| {
        *total += f64::from(x);
        Some(*total)
    };
    let expected: Vec<_> = xs.iter().scan(0.0, running).collect();
    check(&x.scan()?.to_vec()?, 1, 1e-5 * (xs.len() as f64).sqrt(), |at| expected[at])?;
    bench.row(xs.len().to_string(), Some(8 * xs.len()), || x.scan().map(drop))
}

/// Sorting is in place, so each run first copies its keys and indices. That is part of our time.
pub fn sort(bench: &Bench) -> Result<Row> {
    let (xs, cx) = (random(bench.size([1 << 26, 1 << 20, 5_000]), 1), &bench.cx);
    let mut order: Vec<u32> = (0..xs.len() as u32).collect();
    let (unsorted, numbers) = (cx.stream_from(xs.len(), &xs)?, cx.stream_from(xs.len(), &order)?);
    let (keys, indices) = (cx.stream(xs.len())?, cx.stream(xs.len())?);
    let run = || {
        keys.copy_from(&unsorted)?;
        indices.copy_from(&numbers)?;
        indices.sort_by_key(&keys)
    };
    run()?;
    order.par_sort_by(|&a, &b| xs[a as usize].total_cmp(&xs[b as usize]));
    ensure!(indices.to_vec()? == order, "the indices are in another order");
    check(&keys.to_vec()?, 1, 0.0, |at| xs[order[at] as usize].into())?;
    bench.row(xs.len().to_string(), None, run)
}

pub fn histogram(bench: &Bench) -> Result<Row> {
    const BINS: usize = 256;
    let values: Vec<i32> = random(bench.size(LEN), 1)
        .par_iter()
        .map(|x| (x.abs() * BINS as f32) as i32 % BINS as i32)
        .collect();
    let (index, ones) = (
        bench.cx.stream_from(values.len(), &values)?,
        bench.cx.stream_from(values.len(), &vec![1; values.len()])?,
    );
    let run = || {
        let bins = bench.cx.stream::<i32>(BINS)?;
        bins.scatter_op(&index, &ones, ScatterOp::Add).map(|()| bins)
    };
    let mut expected = vec![0; BINS];
    values.iter().for_each(|&value| expected[value as usize] += 1);
    ensure!(run()?.to_vec()? == expected, "the counts are wrong");
    bench.row(values.len().to_string(), Some(8 * values.len()), || run().map(drop))
}

pub fn fft(bench: &Bench) -> Result<Row> {
    let len = bench.size([1 << 24, 1 << 20, 256]);
    let parts = random(2 * len, 1);
    let (signal, fft) = (
        bench.cx.stream_from::<Float2>(len, bytemuck::cast_slice(&parts))?,
        Fft::new(&bench.cx, len)?,
    );
    let mut expected: Vec<_> =
        parts.chunks(2).map(|pair| Complex64::new(pair[0].into(), pair[1].into())).collect();
    rustfft::FftPlanner::new().plan_fft_forward(len).process(&mut expected);
    let spectrum = fft.forward(&signal)?.to_vec()?;
    check(bytemuck::cast_slice(&spectrum), 1, 1e-4 * (len as f64).sqrt(), |at| {
        [expected[at / 2].re, expected[at / 2].im][at % 2]
    })?;
    let run = || anyhow::Ok(fft.forward(&signal)?.evaluate()?);
    bench.row(len.to_string(), None, run)
}

/// Twenty iterations on Poisson's equation, from a guess of zero.
pub fn conjugate_gradients(bench: &Bench) -> Result<Row> {
    let (side, cx) = (bench.size([4096, 1024, 20]), &bench.cx);
    let bs = random(side * side, 1);
    let b = cx.stream_from([side, side], &bs)?;
    let run = || {
        let x = cx.stream([side, side])?;
        let mut solver = ConjugateGradients::new(poisson, &b, &x)?;
        (0..20).try_for_each(|_| solver.step())?;
        x.evaluate().map(|()| (x, solver))
    };
    let (x, solver) = run()?;
    let xs = x.to_vec()?;
    let at = |row: usize, column: usize| {
        if row < side && column < side { f64::from(xs[row * side + column]) } else { 0.0 }
    };
    let left_over = |i: usize| {
        let (y, x) = (i / side, i % side);
        f64::from(bs[i]) - 4.0 * at(y, x)
            + at(y.wrapping_sub(1), x)
            + at(y + 1, x)
            + at(y, x.wrapping_sub(1))
            + at(y, x + 1)
    };
    let residual = (0..bs.len()).into_par_iter().map(|i| left_over(i).powi(2)).sum::<f64>().sqrt();
    check(&[solver.residual()?], 1, 1e-3 * residual, |_| residual)?;
    ensure!(residual < 0.55 * side as f64, "the residual {residual} has not fallen");
    bench.row(format!("{side} x {side}"), None, || run().map(drop))
}
