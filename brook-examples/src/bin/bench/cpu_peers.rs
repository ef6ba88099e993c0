//! The peers of the CPU back end: plain Rust on all cores, written so that the compiler vectorises it.

use rayon::prelude::*;

const CHUNK: usize = 1 << 14;
/// Separate running sums, without which float additions could not be vectorised.
const LANES: usize = 32;

pub fn saxpy(a: f32, x: &[f32], y: &[f32], r: &mut [f32]) {
    (r.par_chunks_mut(CHUNK), x.par_chunks(CHUNK), y.par_chunks(CHUNK)).into_par_iter().for_each(
        |(r, x, y)| {
            r.iter_mut().zip(x).zip(y).for_each(|((r, x), y)| *r = a * x + y);
        },
    );
}

fn sum_of(x: &[f32], y: &[f32], term: impl Fn(f32, f32) -> f32 + Sync) -> f32 {
    let chunk_sum = |(x, y): (&[f32], &[f32])| {
        let ((x, x_rest), (y, y_rest), mut sums) =
            (x.as_chunks::<LANES>(), y.as_chunks::<LANES>(), [0.0; LANES]);
        for (x, y) in x.iter().zip(y) {
            (0..LANES).for_each(|lane| sums[lane] += term(x[lane], y[lane]));
        }
        sums.into_iter().chain(x_rest.iter().zip(y_rest).map(|(&x, &y)| term(x, y))).sum::<f32>()
    };
    x.par_chunks(CHUNK).zip(y.par_chunks(CHUNK)).map(chunk_sum).sum()
}

pub fn sum(x: &[f32]) -> f32 {
    sum_of(x, x, |x, _| x)
}

/// The whole chain, fused by hand.
pub fn chain(x: &[f32], y: &[f32]) -> f32 {
    sum_of(x, y, |x, y| {
        let t = 2.0 * x + y;
        let difference = t / (1.0 + t.abs()) - y;
        difference * difference
    })
}

pub fn edge(g: &[f32], side: usize, r: &mut [f32]) {
    r.par_chunks_mut(side).enumerate().for_each(|(y, r)| {
        let [above, here, below] =
            [y.saturating_sub(1), y, (y + 1).min(side - 1)].map(|y| &g[y * side..][..side]);
        for (r, ((a, b), c)) in
            r[1..].iter_mut().zip(above.windows(3).zip(here.windows(3)).zip(below.windows(3)))
        {
            *r = 9.0 * b[1] - (a[0] + a[1] + a[2] + b[0] + b[1] + b[2] + c[0] + c[1] + c[2]);
        }
        for (x, inner) in [(0, 1), (side - 1, side - 2)] {
            r[x] = 9.0 * here[x]
                - [above, here, below].iter().map(|row| 2.0 * row[x] + row[inner]).sum::<f32>();
        }
    });
}

/// The kernel's own loop, one element at a time.
pub fn mandelbrot(scale: f32, side: usize, r: &mut [f32]) {
    r.par_chunks_mut(side).enumerate().for_each(|(row, r)| {
        for (column, r) in r.iter_mut().enumerate() {
            let (c, mut z, mut n) =
                ([column as f32 * scale - 2.0, row as f32 * scale - 1.5], [0.0f32; 2], 0.0);
            while n < 256.0 && z[0] * z[0] + z[1] * z[1] < 4.0 {
                z = [z[0] * z[0] - z[1] * z[1] + c[0], 2.0 * z[0] * z[1] + c[1]];
                n += 1.0;
            }
            *r = n;
        }
    });
}

/// The kernel's own loop, one element at a time.
pub fn sgemm(n: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    c.par_chunks_mut(n).zip(a.par_chunks(n)).for_each(|(c, a)| {
        for (column, c) in c.iter_mut().enumerate() {
            *c = a.iter().zip(b[column..].iter().step_by(n)).map(|(a, b)| a * b).sum();
        }
    });
}
