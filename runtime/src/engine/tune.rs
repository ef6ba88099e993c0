//! Times the alternative schedules of a launch on the device, and remembers the winners: `BRT_TUNE`.

use super::Engine;
use super::queue::{Queue, within_limits};
use crate::Result;
use crate::backend::{Arg, FirstPass, Launch, Work};
use crate::cache::{self, Cache};
use crate::platform::{Instant, files};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::time::Duration;

const MOST_WINNERS: usize = 4_096;
/// An alternative is timed over batches of at least this long, and its best batch counts.
const BATCH_TIME: Duration = Duration::from_millis(2);
const BATCHES: usize = 2;
const MOST_RUNS: u32 = 1_000;
/// Another alternative must take less than this share of the usual one's time, or it may be noise.
const CLEARLY_FASTER: f64 = 0.98;
/// A winner on disk: the key of a launch, and its alternative.
type Record = [u64; 2];

/// The best alternative of each launch that has been timed on one device.
pub(super) struct Winners {
    known: Cache<u64, usize>,
    file: Option<PathBuf>,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Winners {
    /// Any number stands for some alternative, and all give the same bits. So a damaged file can
    /// only cost time.
    pub fn load(device: &str) -> Winners {
        let name = format!("{:016x}", hash((env!("CARGO_PKG_VERSION"), device)));
        let file = files::cache_folder().map(|root| root.join("schedules").join(name));
        let bytes = file.as_ref().and_then(|path| files::read(path).ok()).unwrap_or_default();
        let mut known = cache::holding(MOST_WINNERS);
        for [key, alternative] in
            bytes.chunks_exact(size_of::<Record>()).map(bytemuck::pod_read_unaligned::<Record>)
        {
            known.put(key, alternative as usize);
        }
        Winners { known, file }
    }

    fn keep(&mut self, key: u64, alternative: usize) {
        self.known.put(key, alternative);
        let records: Vec<Record> =
            self.known.iter().rev().map(|(&key, &it)| [key, it as u64]).collect();
        // Without the file, the next run only times the launch again.
        let _ =
            self.file.as_ref().map(|path| files::replace(path, &[bytemuck::cast_slice(&records)]));
    }
}

/// Tells launches apart from run to run, by the code and the extents of their first kernels.
fn key(launch: &Launch, kernels: usize) -> u64 {
    launch.nodes[..kernels].iter().fold(hash(launch.extent.size), |key, node| {
        let extents = node.args.iter().zip(&node.program.ir.params).map(|(arg, param)| match arg {
            Arg::Region(region) if param.kind != brook_kernel::ir::Kind::Output => region.extents,
            _ => [0; 4],
        });
        extents.fold(hash((key, node.program.fingerprint())), |key, extents| hash((key, extents)))
    })
}

impl Engine {
    /// The alternative that an ordinary map should take. Its outputs may be written meanwhile.
    pub(super) fn tuned(&mut self, launch: &Launch) -> Result<usize> {
        let may_repeat = launch.nodes.iter().all(|node| node.program.effects.is_elementwise());
        let is_on_device = || self.backend.refuses_kernel(&launch.last().program).is_none();
        let with = |_: &mut Engine, alternative| Ok(Some(Launch { alternative, ..launch.clone() }));
        if may_repeat && is_on_device() {
            self.winner(launch, launch.nodes.len(), with)
        } else {
            Ok(0)
        }
    }

    /// The alternative for the passes at the start of a queue. `all` is the launch of all its calls.
    pub(super) fn tuned_for_chain(
        &mut self,
        queue: &Queue,
        all: &Launch,
        usual: FirstPass,
    ) -> Result<usize> {
        self.winner(all, usual.period, |engine, alternative| {
            let pass = engine.backend.first_pass(&Launch { alternative, ..all.clone() });
            let plan = pass.filter(|it| it.is_fused).map(|it| engine.plan_leading(queue, it.calls));
            Ok(plan
                .transpose()?
                .map(|mut it| Launch { alternative, ..it.take_launch(queue.extent()) }))
        })
    }

    fn winner(
        &mut self,
        launch: &Launch,
        kernels: usize,
        launch_with: impl FnMut(&mut Engine, usize) -> Result<Option<Launch>>,
    ) -> Result<usize> {
        let Some(winners) = &mut self.winners else { return Ok(self.options.limits.alternative) };
        let key = key(launch, kernels);
        if let Some(&known) = winners.known.get(&key) {
            return Ok(known);
        }
        let alternatives = self.backend.alternatives(launch);
        let best = if alternatives > 1 { self.fastest(alternatives, launch_with)? } else { 0 };
        self.winners.iter_mut().for_each(|winners| winners.keep(key, best));
        Ok(best)
    }

    fn fastest(
        &mut self,
        alternatives: usize,
        mut launch_with: impl FnMut(&mut Engine, usize) -> Result<Option<Launch>>,
    ) -> Result<usize> {
        let mut best = (0, f64::INFINITY);
        for alternative in 0..alternatives {
            let Some(launch) = launch_with(self, alternative)? else { continue };
            let Some(seconds) = within_limits(self.seconds_per_call(launch))? else { continue };
            if seconds < best.1 * if best.0 == 0 { CLEARLY_FASTER } else { 1.0 } {
                best = (alternative, seconds);
            }
        }
        Ok(best.0)
    }

    fn seconds_per_call(&mut self, launch: Launch) -> Result<f64> {
        let (calls, work) = (launch.nodes.len() as f64, Work::Map(launch));
        let seconds = self.shortest_time(&work)?.as_secs_f64() / calls;
        if let Some(profiler) = &mut self.profiler {
            let schedule = self.backend.schedule_in_words(&work).unwrap_or_default();
            profiler.explain(
                work.name(),
                format!("tried at {:.1} µs a call: {schedule}", seconds * 1e6),
            );
        }
        Ok(seconds)
    }

    /// The time of some work that may be done again and again.
    pub(super) fn shortest_time(&mut self, work: &Work) -> Result<Duration> {
        // The first run compiles the shader.
        let once = self.time(work, 1).and_then(|_| self.time(work, 1))?;
        let runs = (BATCH_TIME.div_duration_f64(once).ceil() as u32).min(MOST_RUNS);
        (0..BATCHES).try_fold(once, |least, _| self.time(work, runs).map(|it| least.min(it)))
    }

    /// The time of one run among so many.
    fn time(&mut self, work: &Work, runs: u32) -> Result<Duration> {
        self.backend.finish()?.wait()?;
        let start = Instant::now();
        (0..runs).try_for_each(|_| self.backend.execute(work).map(drop))?;
        self.backend.finish()?.wait()?;
        Ok(start.elapsed() / runs)
    }
}
