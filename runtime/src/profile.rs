//! Where the time goes: `BRT_PROFILE`.

use crate::backend::{Launch, Node, Storage, Work};
use crate::platform::{self, Instant, files};
use crate::program::Program;
use crate::stats::Counters;
use crate::{Profiling, Stats};
use std::fmt::Write as _;
use std::sync::Arc;
use std::time::Duration;

/// A trace keeps no more events than this, so that a long run's memory stays bounded.
const MOST_EVENTS: usize = 1_000_000;
const MOST_NOTES: usize = 64;

/// What a context has spent its time on. It prints as a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// Each kernel and built-in operation, in order of first use.
    pub kernels: Vec<KernelProfile>,
    /// Time in copies to streams.
    pub upload_time: Duration,
    /// Time in blocking copies from streams.
    pub download_time: Duration,
    /// The context's counts, with the bytes copied and the peak memory.
    pub stats: Stats,
    peaks: Option<Peaks>,
}

/// The most that a device has been measured to do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Peaks {
    pub bytes_per_second: f64,
    /// Only a GPU's is measured.
    pub operations_per_second: Option<f64>,
}

/// One row of a [`Profile`]. A fused launch counts towards its last kernel.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct KernelProfile {
    /// The name in the source.
    pub name: String,
    /// How often the program called it.
    pub calls: u64,
    /// The dispatches or render passes that its launches took; on the CPU, its launches.
    pub passes: u64,
    /// The elements of its domains.
    pub elements: u64,
    /// The bytes of the streams that it read and wrote, each counted once a launch.
    pub bytes: u64,
    /// An estimate of its instructions of arithmetic, without kernels whose loops depend on their data.
    pub operations: u64,
    /// By the device's clock where it has one, and else by the host's.
    pub time: Duration,
    /// The kernels that ran as part of its launches.
    pub fused: Vec<String>,
    /// A sentence for each schedule that its launches took, and for each thing that stopped a fusion.
    pub notes: Vec<String>,
}

struct Event {
    name: String,
    start: Duration,
    time: Duration,
}

/// The clock and the count of passes just before a launch.
pub(crate) struct Start(Instant, u64);

/// Collects a profile, and reports it when dropped.
pub(crate) struct Profiler {
    profile: Profile,
    events: Vec<Event>,
    output: Profiling,
    counters: Arc<Counters>,
    epoch: Instant,
}

impl Profiler {
    pub fn new(output: &Profiling, counters: &Arc<Counters>) -> Profiler {
        let (output, counters) = (output.clone(), counters.clone());
        Profiler {
            profile: Profile::default(),
            events: Vec::new(),
            output,
            counters,
            epoch: Instant::now(),
        }
    }

    pub fn profile(&self) -> Profile {
        Profile { stats: self.counters.read(), ..self.profile.clone() }
    }

    pub fn set_peaks(&mut self, peaks: Option<Peaks>) {
        self.profile.peaks = peaks;
    }

    pub fn start(&self) -> Start {
        Start(
            Instant::now(),
            self.counters.compute_passes.get() + self.counters.render_passes.get(),
        )
    }

    pub fn called(&mut self, program: &Program) {
        self.row(&program.ir.name).calls += 1;
    }

    pub fn launched(
        &mut self,
        work: &Work,
        pushed: &[Option<Storage>],
        start: Start,
        time: Option<Duration>,
    ) {
        let (time, passes) = (time.unwrap_or_else(|| start.0.elapsed()), self.start().1 - start.1);
        let mut regions: Vec<_> =
            work.clone().regions_mut().into_iter().map(|(region, _)| region.clone()).collect();
        regions.sort_by_key(|region| (Arc::as_ptr(&region.storage), region.offset));
        regions.dedup_by_key(|region| (Arc::as_ptr(&region.storage), region.offset));

        let row = self.row(work.name());
        row.time += time;
        row.passes += passes.max(1);
        row.bytes += regions.iter().map(|region| region.bytes() as u64).sum::<u64>();
        row.bytes += pushed.iter().flatten().map(|values| values.bytes() as u64).sum::<u64>();
        if let Some(launch) = work.launch() {
            let elements = u64::from(crate::shape::count(launch.extent.size));
            row.elements += elements;
            row.operations =
                row.operations.saturating_add(elements.saturating_mul(operations(launch)));
            for node in &launch.nodes[..launch.nodes.len() - 1] {
                if !row.fused.contains(&node.program.ir.name) {
                    row.fused.push(node.program.ir.name.clone());
                }
            }
        } else {
            row.calls += 1;
            row.elements += regions.iter().map(|region| u64::from(region.len())).max().unwrap_or(0);
        }
        self.record(work.name(), start.0, time);
    }

    /// Adds a note to a kernel, unless it has that one or too many.
    pub fn explain(&mut self, kernel: &str, note: String) {
        let notes = &mut self.row(kernel).notes;
        if notes.len() < MOST_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn uploaded(&mut self, start: Instant) {
        self.profile.upload_time += start.elapsed();
        self.record("upload", start, start.elapsed());
    }

    pub fn downloaded(&mut self, start: Instant) {
        self.profile.download_time += start.elapsed();
        self.record("download", start, start.elapsed());
    }

    fn row(&mut self, name: &str) -> &mut KernelProfile {
        let rows = &mut self.profile.kernels;
        let at = rows.iter().position(|row| row.name == name).unwrap_or_else(|| {
            rows.push(KernelProfile { name: name.to_owned(), ..KernelProfile::default() });
            rows.len() - 1
        });
        &mut rows[at]
    }

    fn record(&mut self, name: &str, start: Instant, time: Duration) {
        if matches!(self.output, Profiling::Trace(_)) && self.events.len() < MOST_EVENTS {
            self.events.push(Event { name: name.to_owned(), start: start - self.epoch, time });
        }
    }

    /// The events in Chrome's trace format. Names are identifiers, so they need no escapes.
    fn trace(&self) -> String {
        let mut json = String::from("{\"traceEvents\": [");
        for (nth, Event { name, start, time }) in self.events.iter().enumerate() {
            let (start, time) = (start.as_secs_f64() * 1e6, time.as_secs_f64() * 1e6);
            let comma = if nth == 0 { "" } else { "," };
            let _ = write!(
                json,
                "{comma}\n{{\"name\": \"{name}\", \"ph\": \"X\", \"ts\": {start:.3}, \"dur\": {time:.3}, \"pid\": 1, \"tid\": 1}}"
            );
        }
        json + "\n]}\n"
    }
}

/// Those of one element, in the kernels whose constants tell.
fn operations(launch: &Launch) -> u64 {
    let of = |node: &Node| node.program.operations(|param| node.args[param.index()].constant());
    launch.nodes.iter().filter_map(of).fold(0, u64::saturating_add)
}

impl Peaks {
    /// The limit that a kernel comes nearest to, and how near.
    fn nearest(self, row: &KernelProfile) -> Option<String> {
        let seconds = Some(row.time.as_secs_f64()).filter(|&it| it > 0.0)?;
        let memory = row.bytes as f64 / self.bytes_per_second;
        let arithmetic =
            self.operations_per_second.map_or(0.0, |peak| row.operations as f64 / peak);
        let (least, limit) =
            if memory >= arithmetic { (memory, "memory") } else { (arithmetic, "arithmetic") };
        Some(format!("{:3.0}% of {limit}", 100.0 * least / seconds))
    }
}

impl Drop for Profiler {
    fn drop(&mut self) {
        let report = match &self.output {
            Profiling::Print => self.profile().to_string(),
            Profiling::Trace(path) => match files::write(path, self.trace()) {
                Ok(()) => return,
                Err(error) => format!(
                    "brook: the profile could not be written to {}: {error}\n",
                    path.display()
                ),
            },
            Profiling::Off | Profiling::Collect => return,
        };
        platform::print_error(&report);
    }
}

impl std::fmt::Display for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let width = self.kernels.iter().map(|row| row.name.len()).max().unwrap_or(0).max(8);
        let millis = |time: Duration| time.as_secs_f64() * 1e3;
        writeln!(
            f,
            "{:width$}    calls   passes       elements    time (ms)     GB/s  limit               fused with",
            "kernel"
        )?;
        for row in &self.kernels {
            let KernelProfile { name, calls, passes, elements, bytes, time, fused, .. } = row;
            let limit = self.peaks.and_then(|it| it.nearest(row)).unwrap_or_default();
            let rate = *bytes as f64 / time.as_nanos().max(1) as f64;
            let line = format!(
                "{name:width$} {calls:8} {passes:8} {elements:14} {:12.3} {rate:8.1}  {limit:18}  {}",
                millis(*time),
                fused.join(", ")
            );
            writeln!(f, "{}", line.trim_end())?;
        }
        for KernelProfile { name, notes, .. } in &self.kernels {
            notes.iter().try_for_each(|note| writeln!(f, "`{name}`: {note}"))?;
        }
        writeln!(
            f,
            "uploaded {} bytes in {:.3} ms",
            self.stats.uploaded_bytes,
            millis(self.upload_time)
        )?;
        writeln!(
            f,
            "downloaded {} bytes in {:.3} ms",
            self.stats.downloaded_bytes,
            millis(self.download_time)
        )?;
        if let Stats { sent_bytes, sent_messages: messages @ 1.., .. } = self.stats {
            writeln!(f, "sent {sent_bytes} bytes in {messages} messages")?;
        }
        writeln!(f, "peak memory {} bytes", self.stats.peak_bytes)
    }
}
