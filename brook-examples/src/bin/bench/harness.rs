//! Sizes, random data, checks, and the peers that suit a back end.

use crate::clock::{self, Contender};
use crate::render_peers::RenderPeers;
use anyhow::{Error, Result, ensure};
use brook::{Context, Runtime};
use rayon::prelude::*;
use std::rc::Rc;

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

    /// Times some calls on the context.
    pub fn row<E: Into<Error>>(
        &self,
        size: String,
        bytes: Option<usize>,
        run: impl FnMut() -> Result<(), E>,
    ) -> Result<Row> {
        self.race(size, bytes, run, [])
    }

    /// Times some calls beside their peers. They take turns, so a busy machine slows them alike.
    pub fn race<'c, E: Into<Error>, const N: usize>(
        &'c self,
        size: String,
        bytes: Option<usize>,
        mut run: impl FnMut() -> Result<(), E> + 'c,
        peers: [Option<Contender<'c>>; N],
    ) -> Result<Row> {
        self.ensure_each_run_works(&mut run)?;
        let ours =
            Contender::new("brook", move || run().map_err(E::into), || Ok(self.cx.finish()?));
        let all = [ours].into_iter().chain(peers.into_iter().flatten()).collect();
        let mut peers = clock::race(all, self.scale == Scale::Tiny)?;
        let (_, seconds) = peers.remove(0);
        Ok(Row { size, seconds, bytes, peers })
    }

    /// The runtime drops a call whose result is overwritten unread, which would leave nothing to time.
    fn ensure_each_run_works<E: Into<Error>>(
        &self,
        mut run: impl FnMut() -> Result<(), E>,
    ) -> Result<()> {
        const RUNS: u64 = 8;
        let work = || -> Result<u64> {
            self.cx.finish()?;
            let stats = self.cx.stats();
            Ok(stats.launches + stats.uploaded_bytes + stats.downloaded_bytes)
        };
        let before = work()?;
        (0..RUNS).try_for_each(|_| run().map_err(E::into))?;
        ensure!(
            work()? - before >= RUNS,
            "some runs were skipped, since nothing read their results"
        );
        Ok(())
    }

    /// On the CPU back end, a peer in plain Rust.
    pub fn rayon<'c, T>(&self, mut peer: impl FnMut() -> T + 'c) -> Option<Contender<'c>> {
        let run = move || {
            std::hint::black_box(peer());
            Ok(())
        };
        (self.cx.runtime() == Runtime::Cpu).then(|| Contender::new("rayon", run, || Ok(())))
    }

    /// On the fragment back end, a peer in hand-written render passes, whose result is checked.
    pub fn passes<'c>(
        &self,
        build: impl FnOnce(&mut RenderPeers),
        verify: impl Fn(&[f32]) -> Result<()>,
    ) -> Result<Option<Contender<'c>>> {
        let (Runtime::Fragment, Some((device, queue))) = (self.cx.runtime(), self.cx.wgpu()) else {
            return Ok(None);
        };
        let mut passes = RenderPeers::new(device, queue);
        build(&mut passes);
        passes.run()?;
        verify(&passes.result()?)?;
        let passes = Rc::new(passes);
        let waiter = passes.clone();
        Ok(Some(Contender::new("render passes", move || passes.run(), move || waiter.wait())))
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
