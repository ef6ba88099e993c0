//! Sizes, random data, checks and the clock.

use crate::render_peers::RenderPeers;
use anyhow::{Result, ensure};
use brook::{Context, Runtime};
use rayon::prelude::*;
use std::time::Instant;

/// A batch of runs takes about this many seconds. The time of a run is that of the median batch.
const BATCH_SECONDS: f64 = 0.02;
const BATCHES: usize = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// For compute shaders.
    Large,
    /// For the CPU and for fragment shaders.
    Medium,
    Tiny,
}

pub struct Bench {
    pub cx: Context,
    pub scale: Scale,
}

/// What a workload measured.
pub struct Row {
    pub size: String,
    pub seconds: f64,
    /// The least that it must read and write, where memory is what bounds it.
    pub bytes: Option<usize>,
    pub peers: Vec<(String, f64)>,
}

impl Bench {
    pub fn new(is_tiny: bool) -> Result<Bench> {
        let cx = Context::new()?;
        let scale = match cx.runtime() {
            _ if is_tiny => Scale::Tiny,
            Runtime::Compute => Scale::Large,
            _ => Scale::Medium,
        };
        Ok(Bench { cx, scale })
    }

    /// The one of three sizes that suits the back end.
    pub fn size(&self, [large, medium, tiny]: [usize; 3]) -> usize {
        match self.scale {
            Scale::Large => large,
            Scale::Medium => medium,
            Scale::Tiny => tiny,
        }
    }

    /// Seconds for one run, by the wall clock around a batch and the wait for it.
    pub fn time(
        &self,
        mut run: impl FnMut() -> Result<()>,
        finish: impl Fn() -> Result<()>,
    ) -> Result<f64> {
        let mut batch = |runs: usize| -> Result<f64> {
            finish()?;
            let start = Instant::now();
            (0..runs).try_for_each(|_| run())?;
            finish()?;
            Ok(start.elapsed().as_secs_f64() / runs as f64)
        };
        if self.scale == Scale::Tiny {
            return batch(1);
        }
        let mut runs = 2;
        // This warms up, too.
        for _ in 0..3 {
            runs = (BATCH_SECONDS / batch(runs)?).clamp(2.0, 10_000.0) as usize;
        }
        let mut times = (0..BATCHES).map(|_| batch(runs)).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        Ok(times[BATCHES / 2])
    }

    /// Times some calls on the context.
    pub fn row(
        &self,
        size: String,
        bytes: Option<usize>,
        mut run: impl FnMut() -> brook::Result<()>,
    ) -> Result<Row> {
        let seconds = self.time(|| Ok(run()?), || Ok(self.cx.finish()?))?;
        Ok(Row { size, seconds, bytes, peers: Vec::new() })
    }

    /// On the CPU back end, times a peer in plain Rust.
    pub fn beside_rayon<T>(&self, row: &mut Row, mut peer: impl FnMut() -> T) -> Result<()> {
        if self.cx.runtime() == Runtime::Cpu {
            let run = || {
                std::hint::black_box(peer());
                Ok(())
            };
            row.peers.push(("rayon".to_owned(), self.time(run, || Ok(()))?));
        }
        Ok(())
    }

    /// On the fragment back end, times a peer in hand-written render passes, and gives what it computed.
    pub fn beside_passes(
        &self,
        row: &mut Row,
        build: impl FnOnce(&mut RenderPeers),
    ) -> Result<Option<Vec<f32>>> {
        let (Runtime::Fragment, Some((device, queue))) = (self.cx.runtime(), self.cx.wgpu()) else {
            return Ok(None);
        };
        let mut peers = RenderPeers::new(device, queue);
        build(&mut peers);
        row.peers.push(("render passes".to_owned(), self.time(|| peers.run(), || peers.wait())?));
        peers.result().map(Some)
    }
}

/// Floats spread evenly over -1..1, the same for the same seed.
pub fn random(len: usize, seed: u64) -> Vec<f32> {
    let mut values = vec![0.0; len];
    values.par_chunks_mut(1 << 16).enumerate().for_each(|(nth, chunk)| {
        let mut rng = fastrand::Rng::with_seed(seed << 32 | nth as u64);
        chunk.fill_with(|| 2.0 * rng.f32() - 1.0);
    });
    values
}

/// Compares every `step`-th result with a reference in double precision.
pub fn check(
    got: &[f32],
    step: usize,
    tolerance: f64,
    expected: impl Fn(usize) -> f64 + Sync,
) -> Result<()> {
    (0..got.len()).into_par_iter().step_by(step).try_for_each(|at| {
        let (got, expected) = (f64::from(got[at]), expected(at));
        ensure!((got - expected).abs() <= tolerance, "element {at} is {got}, not {expected}");
        Ok(())
    })
}
