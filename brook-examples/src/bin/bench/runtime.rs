//! What launches and copies cost.

use crate::harness::{Bench, Row, check, random};
use crate::kernels::workloads;
use anyhow::{Result, ensure};
use brook::{Context, Options};

const FLOATS: [usize; 3] = [1 << 26, 1 << 24, 1_000];

/// Small calls that each need the one before, with fusion off.
pub fn launches(bench: &Bench) -> Result<Row> {
    let mut options = Options::from_env()?;
    options.fuse = false;
    let bench = Bench { cx: Context::with_options(options)?, scale: bench.scale };
    let xs = random(1_024, 1);
    let (x, y) = (bench.cx.stream_from(xs.len(), &xs)?, bench.cx.stream(xs.len())?);
    let run = || workloads::saxpy(0.5, &x, &y, &y);
    (0..10).try_for_each(|_| run())?;
    check(&y.to_vec()?, 1, 1e-5, |at| 5.0 * f64::from(xs[at]))?;
    bench.row(xs.len().to_string(), None, run)
}

pub fn upload(bench: &Bench) -> Result<Row> {
    let xs = random(bench.size(FLOATS), 1);
    let x = bench.cx.stream_from(xs.len(), &xs)?;
    ensure!(x.to_vec()? == xs, "the stream holds other values");
    bench.row(xs.len().to_string(), Some(4 * xs.len()), || x.upload(&xs))
}

pub fn download(bench: &Bench) -> Result<Row> {
    let xs = random(bench.size(FLOATS), 1);
    let (x, mut back) = (bench.cx.stream_from(xs.len(), &xs)?, vec![0.0; xs.len()]);
    x.download(&mut back)?;
    ensure!(back == xs, "other values came back");
    bench.row(xs.len().to_string(), Some(4 * xs.len()), || x.download(&mut back))
}
