//! Spreads streams over the processes of an MPI communicator, each with a back end of its own.
//!
//! Every process runs the same program, so this back end is given the same work in each. A large
//! storage is split into runs of *rows*, which are the steps along its slowest axis that is longer
//! than 1. A small one is kept whole by everybody. Whoever holds a row of an output computes it.
//!
//! Nothing that differs between processes may decide whether they communicate. So each one works
//! out what every other needs, and [`Channel`] checks that they have agreed all along.

mod channel;
mod collect;
mod exchange;
mod library;
mod map;
mod parts;
mod reach;
mod record;
mod reduce;
mod shifted;
mod stencil;
mod window;

pub(crate) use channel::Channel;

use crate::backend::{
    Backend, Fill, FirstPass, Fusion, Launch, Memory, OpenBackend, Pending, Reader, Storage, Work,
};
use crate::platform::{self, Progress, host_buffer};
use crate::program::Program;
use crate::stats::Counters;
use crate::{Options, Result, Shape};
use brook_kernel::ir::Layout;
use parts::{Holding, Parts};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub(crate) struct Distributed {
    /// This process's own back end.
    local: Box<dyn Backend>,
    channel: Arc<Channel>,
    counters: Arc<Counters>,
    split_from: usize,
    /// Whether halos may be as deep as a test needs them.
    always_fuses: bool,
    storages_made: u64,
    reaches: reach::Reaches,
    shifted: shifted::Programs,
    local_passes: stencil::LocalPasses,
    /// What the profiler is to say of the latest work.
    notes: Vec<String>,
    warnings: FxHashSet<String>,
}

impl Distributed {
    /// The back end of one process among several. A process that is alone keeps its own.
    pub fn over(
        open: OpenBackend,
        channel: Arc<Channel>,
        options: &Options,
        counters: &Arc<Counters>,
    ) -> OpenBackend {
        if channel.size == 1 {
            return open;
        }
        let backend = Box::new(Distributed {
            local: open.backend,
            channel,
            counters: counters.clone(),
            split_from: options.split_from,
            always_fuses: options.limits.always_fuses,
            storages_made: 0,
            reaches: Default::default(),
            shifted: Default::default(),
            local_passes: Default::default(),
            notes: Vec::new(),
            warnings: Default::default(),
        });
        OpenBackend { backend, ..open }
    }

    fn rank(&self) -> usize {
        self.channel.rank
    }

    /// How a stream of some shape is split, unless it is kept whole.
    fn parts_of(&self, shape: Shape) -> Option<Parts> {
        let rows = parts::row_count(shape);
        (shape.len() >= self.split_from).then(|| parts::even(rows, 1, self.channel.size))
    }

    /// Does an operation. A process in which it fails no longer agrees with one in which it does not.
    fn noting_failure<T>(&mut self, operation: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        operation(self).inspect_err(|error| self.channel.note_failure(error))
    }

    fn perform(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        match work {
            Work::Map(launch) => return self.map(launch),
            Work::Reduce(launch) => self.reduce(launch)?,
            Work::Copy { from, to } => self.copy(from, to)?,
            Work::ScatterAdd(launch) => self.scatter_add(launch)?,
            Work::Scan { from, to, inclusive } => self.scan(work, from, to, *inclusive)?,
            Work::GatherOp { .. } => self.gather_op(work)?,
            Work::Sort { .. } => return self.collect(work, "any key may belong anywhere"),
            Work::ScatterOp { .. } => return self.collect(work, "it combines elements in order"),
        }
        Ok(Vec::new())
    }

    fn warn_once(&mut self, line: String) {
        if self.reports() && self.warnings.insert(line.clone()) {
            platform::warn(&line);
        }
    }
}

impl Backend for Distributed {
    fn admit(&self, layout: &Layout, shape: Shape) -> Result<()> {
        let longest = |parts: Parts| parts.iter().map(parts::len).max().unwrap_or(0);
        let part = self.parts_of(shape).map(|parts| parts::with_rows(shape, longest(parts)));
        self.local.admit(layout, part.unwrap_or(shape))
    }

    fn allocate(&mut self, layout: &Layout, shape: Shape, fill: Fill) -> Result<Memory> {
        let (layout, parts) = (Arc::new(layout.clone()), self.parts_of(shape));
        self.noting_failure(|this| this.new_storage(&layout, shape, parts, fill))
            .map(|storage| storage.memory)
    }

    fn upload(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        let (part, size) = (self.part(to.shape), to.layout.size as usize);
        self.upload_part(to, &bytes[part.start * size..part.end * size])
    }

    fn download(&mut self, from: Arc<Storage>) -> Result<Reader> {
        if !parts::is_split(&from) {
            return self.download_part(from);
        }
        self.channel.note(("download", Holding::of(&from).serial));
        let bytes = self.noting_failure(|this| this.download_everywhere(&from))?;
        Ok(Reader::new(move |to| {
            to.copy_from_slice(&bytes);
            Ok(Progress::Done(()))
        }))
    }

    fn part(&self, shape: Shape) -> Range<usize> {
        let Some(parts) = self.parts_of(shape) else { return 0..shape.len() };
        let (rows, row_len) = (&parts[self.rank()], parts::row_len(shape));
        (rows.start * row_len) as usize..(rows.end * row_len) as usize
    }

    fn upload_part(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        let holding = Holding::of(to);
        self.channel.note(("upload", holding.serial));
        holding.forget_copy();
        self.noting_failure(|this| match &holding.local {
            Some(local) if holding.parts.is_some() => this.local.upload(local, bytes),
            // Copies that differed would soon have the processes make different calls.
            Some(local) => {
                let mut agreed = host_buffer(bytes.len())?;
                agreed.copy_from_slice(bytes);
                this.broadcast("an upload", 0, &mut agreed)?;
                this.local.upload(local, &agreed)
            }
            None => Ok(()),
        })
    }

    fn download_part(&mut self, from: Arc<Storage>) -> Result<Reader> {
        let Some(local) = Holding::of(&from).local.clone() else {
            return Ok(Reader::new(|_| Ok(Progress::Done(()))));
        };
        // A reader on another thread would keep the storage shared for longer in one process than in
        // another, and they would then differ in whether a write has to copy it first.
        let bytes = self.noting_failure(|this| this.read_local(local))?;
        Ok(Reader::new(move |to| {
            to.copy_from_slice(&bytes);
            Ok(Progress::Done(()))
        }))
    }

    fn execute(&mut self, work: &Work) -> Result<Vec<Option<Storage>>> {
        self.channel.note(record::Recorded(work));
        self.notes.clear();
        self.noting_failure(|this| this.perform(work))
    }

    fn refuses_kernel(&self, program: &Program) -> Option<&'static str> {
        self.local.refuses_kernel(program)
    }

    fn refuses_work(&self, work: &Work) -> Option<&'static str> {
        self.local.refuses_work(work)
    }

    fn adds_in_any_order(&self, element: &Layout) -> bool {
        self.local.adds_in_any_order(element)
    }

    fn fusion_budget(&self) -> usize {
        self.local.fusion_budget()
    }

    fn fuses(&self, fusion: Fusion) -> bool {
        !matches!(fusion, Fusion::Lines { .. }) && self.local.fuses(fusion)
    }

    fn first_pass(&self, launch: &Launch) -> Option<FirstPass> {
        self.steps_for_one_exchange(launch)
    }

    fn schedule_in_words(&self, _: &Work) -> Option<String> {
        (!self.notes.is_empty()).then(|| self.notes.join("; "))
    }

    fn compiles_shaders(&self) -> bool {
        self.local.compiles_shaders()
    }

    fn reports(&self) -> bool {
        self.rank() == 0
    }

    fn reads_concurrently(&self) -> bool {
        self.local.reads_concurrently()
    }

    fn flush(&mut self) -> Result<()> {
        self.local.flush()
    }

    fn finish(&mut self) -> Result<Pending<()>> {
        self.local.finish()
    }

    fn health(&self) -> Result<()> {
        self.local.health().inspect_err(|error| self.channel.note_failure(error))
    }

    fn close(&mut self) {
        self.local.close();
    }

    fn start_clock(&mut self) {
        self.local.start_clock();
    }

    fn stop_clock(&mut self) -> Result<Pending<Option<Duration>>> {
        self.local.stop_clock()
    }
}
