//! Vector operations and norms, matrix times vector in three forms, and conjugate gradients.

use anyhow::Result;
use brook::Context;
use brook_examples::{Args, Size, check, relative_error, solver, timed};
use kernels::Entry;
use std::iter::repeat_with;

mod kernels {
    brook::include_br!("linear_algebra");
}
mod reference;

pub(crate) fn main() -> Result<()> {
    let side = Args::parse("linear_algebra", Size::Side("the grid", 192)).size;
    let cx = Context::new()?;
    fastrand::seed(1);
    norms(&cx, side * side)?;
    dense(&cx, side)?;
    banded(&cx, side)?;
    sparse(&cx, side * side)?;
    poisson(&cx, side)
}

fn random(len: usize) -> Vec<f32> {
    repeat_with(|| fastrand::f32() - 0.5).take(len).collect()
}

fn norms(cx: &Context, n: usize) -> Result<()> {
    let (x, y) = (random(n), random(n));
    let (xs, ys, squares) = (cx.stream_from(n, &x)?, cx.stream_from(n, &y)?, cx.stream(n)?);
    let norms = timed(cx, "the 1-, 2- and maximum norms of 2x + y", || {
        kernels::saxpy(2.0, &xs, &ys, &ys)?;
        kernels::magnitude(&ys, &ys)?;
        kernels::multiply(&ys, &ys, &squares)?;
        Ok([kernels::sum(&ys)?, kernels::sum(&squares)?.sqrt(), kernels::largest(&ys)?])
    })?;
    let errors = norms.iter().zip(reference::norms(2.0, &x, &y));
    check("norms", errors.map(|(&norm, exact)| relative_error(&[norm], &[exact])).sum(), 1e-5)
}

fn dense(cx: &Context, n: usize) -> Result<()> {
    let (a, x) = (random(n * n), random(n));
    let (matrix, row) = (cx.stream_from([n, n], &a)?, cx.stream_from([1, n], &x)?);
    let y = cx.stream([n, 1])?;
    timed(cx, "dense matrix times vector", || {
        // The one row repeats down the matrix, and each row of products reduces to one element.
        let products = cx.stream([n, n])?;
        kernels::multiply(&matrix, &row, &products)?;
        Ok(kernels::sum_into(&products, &y)?)
    })?;
    let entries = a.iter().enumerate().map(|(i, &value)| (i / n, i % n, value));
    check("dense", relative_error(&y.to_vec()?, &reference::product(entries, &x)), 1e-5)
}

fn banded(cx: &Context, side: usize) -> Result<()> {
    let (n, offsets) = (side * side, [-(side as i32), -1, 0, 1, 7]);
    let (a, x) = (reference::within_matrix(random(5 * n), &offsets), random(n));
    let (diagonals, xs) = (cx.stream_from([5, n], &a)?, cx.stream_from(n, &x)?);
    let (ours, opposite) = (cx.stream_from([5, 1], &offsets)?, offsets.map(|offset| -offset));
    let (transposed, y, z) = (cx.stream([5, n])?, cx.stream(n)?, cx.stream(n)?);
    timed(cx, "banded matrix, and its transpose, times vector", || {
        kernels::banded_product(5, &ours, &diagonals, &xs, &y)?;
        kernels::banded_transpose(n as i32, &ours, &diagonals, &transposed)?;
        Ok(kernels::banded_product(5, &cx.stream_from(5, &opposite)?, &transposed, &xs, &z)?)
    })?;
    let entries = || reference::banded_entries(&a, &offsets);
    check("banded", relative_error(&y.to_vec()?, &reference::product(entries(), &x)), 1e-5)?;
    let mirrored = entries().map(|(row, column, value)| (column, row, value));
    check("transposed", relative_error(&z.to_vec()?, &reference::product(mirrored, &x)), 1e-5)
}

fn sparse(cx: &Context, n: usize) -> Result<()> {
    let (mut a, mut starts, x) = (Vec::new(), vec![0], random(n));
    for _ in 0..n {
        let entry = |value| Entry { column: fastrand::usize(..n) as i32, value };
        a.extend(random(fastrand::usize(..12)).into_iter().map(entry));
        starts.push(i32::try_from(a.len())?);
    }
    let (entries, bounds) = (cx.stream_from(a.len(), &a)?, cx.stream_from(n + 1, &starts)?);
    let (xs, y) = (cx.stream_from(n, &x)?, cx.stream(n)?);
    timed(cx, "sparse matrix times vector", || {
        // Each row ends where the next one starts: two views of one stream.
        let (start, end) = (bounds.slice(0..n)?, bounds.slice(1..n + 1)?);
        Ok(kernels::sparse_product(&start, &end, &entries, &xs, &y)?)
    })?;
    let expected = reference::product(reference::sparse_entries(&starts, &a), &x);
    check("sparse", relative_error(&y.to_vec()?, &expected), 1e-5)
}

fn poisson(cx: &Context, side: usize) -> Result<()> {
    let (answer, b) = reference::poisson_problem(side);
    let (b, x) = (cx.stream_from([side, side], &b)?, cx.stream([side, side])?);
    let steps = timed(cx, "Poisson's equation by conjugate gradients", || {
        solver::solve(solver::poisson, &b, &x, 1e-6)
    })?;
    check(&format!("after {steps} iterations"), relative_error(&x.to_vec()?, &answer), 1e-3)
}
