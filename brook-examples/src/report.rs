//! Times, progress, and the checks that decide an example's exit status.

use anyhow::{Result, ensure};
use brook::Context;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};
use std::time::{Duration, Instant};

/// Runs `work`, waits for the device, and prints the time. That includes compiling new shaders.
pub fn timed<T>(cx: &Context, what: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    cx.finish()?;
    let start = Instant::now();
    let result = work()?;
    cx.finish()?;
    println!("{:>9.1} ms  {what}", start.elapsed().as_secs_f64() * 1e3);
    Ok(result)
}

/// Counts from 0 to `count`, with a bar on the terminal once that has taken a while.
pub fn progress(count: usize) -> impl Iterator<Item = usize> {
    let bar = ProgressBar::with_draw_target(Some(count as u64), ProgressDrawTarget::hidden())
        .with_finish(ProgressFinish::AndClear);
    (0..count).inspect(move |&done| {
        if bar.is_hidden() && bar.elapsed() > Duration::from_millis(500) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position(done as u64);
    })
}

/// Fails unless `error` is within `limit`. NaN is not.
pub fn check(what: &str, error: f64, limit: f64) -> Result<()> {
    ensure!(error <= limit, "{what}: the error is {error:.1e}, and may be at most {limit:.0e}");
    println!("{:>12}  {what}: error {error:.1e}", "ok");
    Ok(())
}

/// Fails unless `found` is exactly `expected`.
pub fn check_equal<T: PartialEq + ?Sized>(what: &str, found: &T, expected: &T) -> Result<()> {
    ensure!(found == expected, "{what}: the result differs from the reference");
    println!("{:>12}  {what}: exact", "ok");
    Ok(())
}

/// The length of the difference of two vectors over the length of the second. It is NaN if they are
/// empty, or if one has more elements.
pub fn relative_error(found: &[f32], expected: &[f64]) -> f64 {
    if found.len() != expected.len() {
        return f64::NAN;
    }
    let squares = found.iter().zip(expected).map(|(&a, b)| (f64::from(a) - b).powi(2));
    (squares.sum::<f64>() / expected.iter().map(|b| b * b).sum::<f64>()).sqrt()
}

/// The most by which two channels of two pixels differ.
pub fn largest_difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}

/// Indices below `len` for a reference that is too slow to follow every element: all of them, or
/// `most` chosen at random.
pub fn sample(len: usize, most: usize) -> Vec<usize> {
    if len <= most {
        return (0..len).collect();
    }
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..most).map(|_| random.usize(..len)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_missing_and_undefined_results_fail() {
        let verdict = |found: &[f32]| check("", relative_error(found, &[3.0, 4.0]), 1e-3).is_ok();
        assert!(verdict(&[3.0, 4.001]));
        assert!(!verdict(&[3.0, 4.1]));
        assert!(!verdict(&[3.0]));
        assert!(!verdict(&[3.0, f32::NAN]));
        assert!(check_equal("", &[1, 2][..], &[1]).is_err());
    }
}
