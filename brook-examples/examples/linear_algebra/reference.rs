//! The same results from plain loops in double precision.

use super::Entry;

/// A row, a column and what is there.
type Triple = (usize, usize, f32);

/// The 1-, 2- and maximum norms of `a x + y`.
pub fn norms(a: f64, x: &[f32], y: &[f32]) -> [f64; 3] {
    let sizes = || x.iter().zip(y).map(|(&x, &y)| (a * f64::from(x) + f64::from(y)).abs());
    [sizes().sum(), sizes().map(|v| v * v).sum::<f64>().sqrt(), sizes().fold(0.0, f64::max)]
}

/// The square matrix with these entries, times `x`.
pub fn product(entries: impl Iterator<Item = Triple>, x: &[f32]) -> Vec<f64> {
    let mut y = vec![0.0; x.len()];
    for (row, column, value) in entries {
        y[row] += f64::from(value) * f64::from(x[column]);
    }
    y
}

/// Clears those ends of the diagonals that stick out of the matrix.
pub fn within_matrix(mut diagonals: Vec<f32>, offsets: &[i32]) -> Vec<f32> {
    let n = diagonals.len() / offsets.len();
    for (diagonal, &offset) in diagonals.chunks_mut(n).zip(offsets) {
        let outside = offset.unsigned_abs() as usize;
        diagonal[if offset < 0 { 0..outside } else { n - outside..n }].fill(0.0);
    }
    diagonals
}

pub fn banded_entries(diagonals: &[f32], offsets: &[i32]) -> impl Iterator<Item = Triple> {
    let n = diagonals.len() / offsets.len();
    diagonals.iter().enumerate().filter_map(move |(i, &value)| {
        let column = (i % n).checked_add_signed(offsets[i / n] as isize)?;
        (column < n).then_some((i % n, column, value))
    })
}

pub fn sparse_entries(starts: &[i32], entries: &[Entry]) -> impl Iterator<Item = Triple> {
    starts.windows(2).enumerate().flat_map(|(row, bounds)| {
        let entries = &entries[bounds[0] as usize..bounds[1] as usize];
        entries.iter().map(move |entry| (row, entry.column as usize, entry.value))
    })
}

/// A chosen answer to Poisson's equation, and the right-hand side that has that answer.
pub fn poisson_problem(side: usize) -> (Vec<f64>, Vec<f32>) {
    // The grid is 1..=side, and this is zero just outside it.
    let u = |x: usize, y: usize| {
        let [x, y] = [x, y].map(|at| at as f64 / (side + 1) as f64);
        x * (1.0 - x) * y * (1.0 - y) * (1.0 + 5.0 * x * x * y - 3.0 * y * y)
    };
    let grid = (1..=side).flat_map(|y| (1..=side).map(move |x| (x, y)));
    let around = |x, y| u(x - 1, y) + u(x + 1, y) + u(x, y - 1) + u(x, y + 1);
    grid.map(|(x, y)| (u(x, y), (4.0 * u(x, y) - around(x, y)) as f32)).unzip()
}
