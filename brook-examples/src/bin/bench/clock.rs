//! The wall clock, around batches of runs and the wait for them.

use anyhow::Result;
use std::time::Instant;

/// A batch takes about this many seconds. The time of a run is that of the median batch.
const BATCH_SECONDS: f64 = 0.02;
const BATCHES: usize = 7;
const FEWEST_RUNS: usize = 2;

/// One way of doing a workload.
pub struct Contender<'c> {
    name: &'static str,
    run: Box<dyn FnMut() -> Result<()> + 'c>,
    wait: Box<dyn Fn() -> Result<()> + 'c>,
    runs_a_batch: usize,
}

impl<'c> Contender<'c> {
    pub fn new(
        name: &'static str,
        run: impl FnMut() -> Result<()> + 'c,
        wait: impl Fn() -> Result<()> + 'c,
    ) -> Self {
        Contender { name, run: Box::new(run), wait: Box::new(wait), runs_a_batch: FEWEST_RUNS }
    }

    /// Seconds for a run.
    fn batch(&mut self) -> Result<f64> {
        // The last contender has left its own data in the caches, which short runs notice.
        if self.runs_a_batch > FEWEST_RUNS {
            (self.run)()?;
        }
        (self.wait)()?;
        let start = Instant::now();
        (0..self.runs_a_batch).try_for_each(|_| (self.run)())?;
        (self.wait)()?;
        Ok(start.elapsed().as_secs_f64() / self.runs_a_batch as f64)
    }
}

/// Each one's name, and its seconds for a run. A trial is one short batch of each.
pub fn race(mut contenders: Vec<Contender>, is_trial: bool) -> Result<Vec<(String, f64)>> {
    let (warm_ups, batches) = if is_trial { (0, 1) } else { (3, BATCHES) };
    for contender in &mut contenders {
        for _ in 0..warm_ups {
            let runs = (BATCH_SECONDS / contender.batch()?) as usize;
            contender.runs_a_batch = runs.clamp(FEWEST_RUNS, 10_000);
        }
    }
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..batches {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            times.push(contender.batch()?);
        }
    }
    let median = |(contender, mut times): (Contender, Vec<f64>)| {
        times.sort_by(f64::total_cmp);
        (contender.name.to_owned(), times[batches / 2])
    };
    Ok(contenders.into_iter().zip(times).map(median).collect())
}
