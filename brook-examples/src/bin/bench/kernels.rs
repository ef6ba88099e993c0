//! The workloads of `workloads.br` and `kindred.br`, through the public API.
//!
//! A call whose result nobody reads would never run, so each timed call ends with `evaluate`.

use crate::cpu_peers;
use crate::harness::{Bench, Row, check, random};
use anyhow::{Result, ensure};
use brook::{Float3, Float4, Stream};
use rayon::prelude::*;

pub mod workloads {
    brook::include_br!("workloads");
}

mod kindred {
    brook::include_br!("kindred");
}

const SIDE: [usize; 3] = [8192, 2048, 40];
/// Checks that cost a loop for each element look at one in so many. It is prime, to meet every column.
const SAMPLE: usize = 251;

/// A random square matrix, on the host and as a stream.
fn matrix(bench: &Bench, side: usize, seed: u64) -> Result<(Vec<f32>, Stream<f32>)> {
    let values = random(side * side, seed);
    let stream = bench.cx.stream_from([side, side], &values)?;
    Ok((values, stream))
}

fn square(side: usize) -> String {
    format!("{side} x {side}")
}

/// A square matrix with its edges repeated outwards.
fn clamped(values: &[f32], side: usize, at: usize, [dx, dy]: [isize; 2]) -> f64 {
    let near = |position: usize, by: isize| position.saturating_add_signed(by).min(side - 1);
    values[near(at / side, dy) * side + near(at % side, dx)].into()
}

pub fn saxpy(bench: &Bench) -> Result<Row> {
    let side = bench.size(SIDE);
    let ((xs, x), (ys, y), r) =
        (matrix(bench, side, 1)?, matrix(bench, side, 2)?, bench.cx.stream([side, side])?);
    let run = || workloads::saxpy(2.0, &x, &y, &r).and_then(|()| r.evaluate());
    let verify =
        |got: &[f32]| check(got, 1, 1e-6, |at| 2.0 * f64::from(xs[at]) + f64::from(ys[at]));
    run()?;
    verify(&r.to_vec()?)?;

    let mut out = vec![0.0; xs.len()];
    let rayon = bench.rayon(|| cpu_peers::saxpy(2.0, &xs, &ys, &mut out));
    let passes = bench.passes(|peers| peers.saxpy(side, &xs, &ys), verify)?;
    bench.race(square(side), Some(12 * xs.len()), run, [rayon, passes])
}

pub fn sum(bench: &Bench) -> Result<Row> {
    let side = bench.size(SIDE);
    let ((xs, x), total) = (matrix(bench, side, 1)?, bench.cx.stream(1)?);
    let run = || workloads::sum_into(&x, &total);
    let expected: f64 = xs.par_iter().map(|&x| f64::from(x)).sum();
    let verify = |got: &[f32]| check(got, 1, 1e-5 * side as f64, |_| expected);
    run()?;
    verify(&total.to_vec()?)?;

    let passes = bench.passes(|peers| peers.sum(side, &xs), verify)?;
    bench.race(square(side), Some(4 * xs.len()), run, [bench.rayon(|| cpu_peers::sum(&xs)), passes])
}

pub fn mandelbrot(bench: &Bench) -> Result<Row> {
    let side = bench.size([8192, 1024, 64]);
    let (scale, r) = (3.0 / side as f32, bench.cx.stream([side, side])?);
    let run = || workloads::mandelbrot(scale, &r);
    // Orbits at the set's edge are chaotic, so a few may leave at another step than in double precision.
    let verify = |got: &[f32]| {
        let escape = |at: usize| {
            let c = [
                (at % side) as f64 * f64::from(scale) - 2.0,
                (at / side) as f64 * f64::from(scale) - 1.5,
            ];
            let orbit = std::iter::successors(Some([0.0, 0.0]), |[x, y]| {
                Some([x * x - y * y + c[0], 2.0 * x * y + c[1]])
            });
            orbit.take(256).take_while(|[x, y]| x * x + y * y < 4.0).count() as f32
        };
        let wrong =
            (0..got.len()).into_par_iter().step_by(7).filter(|&at| got[at] != escape(at)).count();
        ensure!(wrong * 7 * 100 < got.len(), "{wrong} of the sampled counts are wrong");
        Ok(())
    };
    run()?;
    verify(&r.to_vec()?)?;

    let mut out = vec![0.0; side * side];
    let rayon = bench.rayon(|| cpu_peers::mandelbrot(scale, side, &mut out));
    let passes = bench.passes(|peers| peers.mandelbrot(side, scale), verify)?;
    bench.race(square(side), None, run, [rayon, passes])
}

pub fn edge(bench: &Bench) -> Result<Row> {
    let side = bench.size(SIDE);
    let ((gs, g), r) = (matrix(bench, side, 1)?, bench.cx.stream([side, side])?);
    let run = || workloads::edge(&g, &r).and_then(|()| r.evaluate());
    let around =
        |at| (0..9).map(|nth| clamped(&gs, side, at, [nth % 3 - 1, nth / 3 - 1])).sum::<f64>();
    let verify = |got: &[f32]| check(got, 1, 1e-5, |at| 9.0 * f64::from(gs[at]) - around(at));
    run()?;
    verify(&r.to_vec()?)?;

    let mut out = vec![0.0; gs.len()];
    let rayon = bench.rayon(|| cpu_peers::edge(&gs, side, &mut out));
    let passes = bench.passes(|peers| peers.edge(side, &gs), verify)?;
    bench.race(square(side), Some(8 * gs.len()), run, [rayon, passes])
}

pub fn sgemm(bench: &Bench) -> Result<Row> {
    let n = bench.size([4096, 1024, 24]);
    let ((xs, a), (ys, b), c) =
        (matrix(bench, n, 1)?, matrix(bench, n, 2)?, bench.cx.stream([n, n])?);
    let run = || workloads::sgemm(n as i32, &a, &b, &c);
    run()?;
    check(&c.to_vec()?, SAMPLE, 1e-3, |at| {
        (0..n).map(|k| f64::from(xs[at / n * n + k]) * f64::from(ys[k * n + at % n])).sum()
    })?;

    let mut out = vec![0.0; n * n];
    let rayon = bench.rayon(|| cpu_peers::sgemm(n, &xs, &ys, &mut out));
    bench.race(format!("{n}^3"), None, run, [rayon])
}

pub fn nbody(bench: &Bench) -> Result<Row> {
    let n = bench.size([1 << 17, 1 << 13, 100]);
    let all: Vec<Float4> = random(4 * n, 1)
        .chunks(4)
        .map(|v| Float4::new(v[0], v[1], v[2], v[3].abs() / n as f32))
        .collect();
    let (bodies, pull) = (bench.cx.stream_from(n, &all)?, bench.cx.stream::<Float3>(n)?);
    let run = || workloads::nbody(n as i32, &bodies, &bodies, &pull);
    run()?;
    check(bytemuck::cast_slice(&pull.to_vec()?), SAMPLE, 1e-3, |at| {
        let pull_of = |other: &Float4| {
            let d = [0, 1, 2].map(|lane| f64::from(other[lane]) - f64::from(all[at / 3][lane]));
            d[at % 3]
                * f64::from(other.w)
                * (d.iter().map(|d| d * d).sum::<f64>() + 0.01).powf(-1.5)
        };
        all.iter().map(pull_of).sum()
    })?;
    bench.row(n.to_string(), None, run)
}

pub fn sgemv(bench: &Bench) -> Result<Row> {
    let (n, cx) = (bench.size(SIDE), &bench.cx);
    let ((ms, m), vs) = (matrix(bench, n, 1)?, random(n, 2));
    let (v, column) = (cx.stream_from([1, n], &vs)?, cx.stream([n, 1])?);
    let run = || {
        let t = cx.stream([n, n])?;
        workloads::mul(&m, &v, &t)?;
        workloads::sum_into(&t, &column)?;
        column.evaluate()
    };
    run()?;
    check(&column.to_vec()?, 1, 1e-3, |row| {
        (0..n).map(|k| f64::from(ms[row * n + k]) * f64::from(vs[k])).sum()
    })?;
    bench.row(square(n), Some(4 * ms.len()), run)
}

pub fn chain(bench: &Bench) -> Result<Row> {
    let (side, cx) = (bench.size(SIDE), &bench.cx);
    let ((xs, x), (ys, y), total) =
        (matrix(bench, side, 1)?, matrix(bench, side, 2)?, cx.stream(1)?);
    let run = || {
        let temporary = || cx.stream([side, side]);
        let (t1, t2, t3, t4) = (temporary()?, temporary()?, temporary()?, temporary()?);
        workloads::saxpy(2.0, &x, &y, &t1)?;
        workloads::squash(&t1, &t2)?;
        workloads::sub(&t2, &y, &t3)?;
        workloads::mul(&t3, &t3, &t4)?;
        workloads::sum_into(&t4, &total)
    };
    let term = |(&x, &y): (&f32, &f32)| {
        let t = 2.0 * f64::from(x) + f64::from(y);
        (t / (1.0 + t.abs()) - f64::from(y)).powi(2)
    };
    let expected: f64 = xs.par_iter().zip(&ys).map(term).sum();
    run()?;
    check(&total.to_vec()?, 1, 1e-5 * expected, |_| expected)?;

    bench.race(square(side), Some(8 * xs.len()), run, [bench.rayon(|| cpu_peers::chain(&xs, &ys))])
}

pub fn keep_above(bench: &Bench) -> Result<Row> {
    let xs = random(bench.size(SIDE).pow(2), 1);
    let (x, kept) = (bench.cx.stream_from(xs.len(), &xs)?, bench.cx.stream(0)?);
    let run = || workloads::keep_above(0.0, &x, &kept);
    run()?;
    ensure!(kept.to_vec()?.iter().eq(xs.iter().filter(|&&x| x > 0.0)), "other values were kept");
    bench.row(xs.len().to_string(), Some(4 * (xs.len() + kept.len())), run)
}

pub fn blur(bench: &Bench) -> Result<Row> {
    let side = bench.size([7001, 2001, 37]);
    let ((gs, g), r) = (matrix(bench, side, 1)?, bench.cx.stream([side, side])?);
    let run = || kindred::blur(&g, &r).and_then(|()| r.evaluate());
    let weight = |by: isize| [0.375, 0.25, 0.0625][by.unsigned_abs()];
    let term =
        |at, [dx, dy]: [isize; 2]| weight(dx) * weight(dy) * clamped(&gs, side, at, [dx, dy]);
    run()?;
    check(&r.to_vec()?, 3, 1e-5, |at| {
        (0..25).map(|nth| term(at, [nth % 5 - 2, nth / 5 - 2])).sum()
    })?;
    bench.row(square(side), Some(8 * gs.len()), run)
}

pub fn min_plus(bench: &Bench) -> Result<Row> {
    let n = bench.size([3001, 701, 23]);
    let ((xs, a), (ys, b), c) =
        (matrix(bench, n, 1)?, matrix(bench, n, 2)?, bench.cx.stream([n, n])?);
    let run = || kindred::min_plus(n as i32, &a, &b, &c);
    run()?;
    check(&c.to_vec()?, SAMPLE, 0.0, |at| {
        (0..n).map(|k| xs[at / n * n + k] + ys[k * n + at % n]).fold(f32::MAX, f32::min).into()
    })?;
    bench.row(format!("{n}^3"), None, run)
}

pub fn column_gaps(bench: &Bench) -> Result<Row> {
    let (side, cx) = (bench.size([7001, 2001, 37]), &bench.cx);
    let ((xs, x), (ys, y), row) =
        (matrix(bench, side, 1)?, matrix(bench, side, 2)?, cx.stream([1, side])?);
    let run = || {
        let t = cx.stream([side, side])?;
        kindred::gap(&x, &y, &t)?;
        kindred::scaled(&t, &y, &t)?;
        kindred::greatest_into(&t, &row)?;
        row.evaluate()
    };
    let gap = |at: usize| f64::from(xs[at] - ys[at]).abs() / (1.0 + f64::from(ys[at]).abs());
    run()?;
    check(&row.to_vec()?, 1, 1e-6, |column| {
        (0..side).map(|y| gap(y * side + column)).fold(0.0, f64::max)
    })?;
    bench.row(square(side), Some(8 * xs.len()), run)
}
