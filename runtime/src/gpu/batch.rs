//! Collects commands, and submits them at points that depend only on the program.

use super::clock::Clock;
use super::device::{Connection, Submission};
use super::pass_counter::{PassCount, PassCounter};
use crate::Result;
use crate::backend::Pending;
use crate::platform::{self, Fence, Progress, Thread};
use crate::program::Program;
use crate::stats::Counters;
use brook_kernel::schedule::Watchdog;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// Work is weighed in instructions. Moving an element to and from memory takes as long as so many.
pub(super) const ELEMENT_INSTRUCTIONS: u64 = 128;
/// A command counts as at least so many, for what it costs the host to record.
const COMMAND_WEIGHT: u64 = 1 << 25;
/// The first batch after a wait is small, so that the device starts early. Later ones double.
const FIRST_BATCH: u64 = 1 << 29;
/// The device idles while the host fills a batch, if the host is no faster. So batches stay short.
const LARGEST_BATCH: u64 = 1 << 34;
const MOST_COMMANDS: u32 = 256;
/// The host waits rather than run further ahead, which keeps memory flat.
const MOST_IN_FLIGHT: usize = 8;
/// A batch of so many commands is encoded by another thread, while this one records the next.
const COMMANDS_WORTH_A_THREAD: u32 = 64;
/// The bytes of uniforms that one batch may have.
const UNIFORM_BYTES: u64 = 256 << 10;

pub(super) struct Batch {
    connection: Arc<Connection>,
    counters: Arc<Counters>,
    // The pass borrows the encoder in spirit, so it is declared, and dropped, first.
    compute_pass: Option<wgpu::ComputePass<'static>>,
    encoder: Option<wgpu::CommandEncoder>,
    pub uniforms: wgpu::Buffer,
    staged_uniforms: Vec<u8>,
    alignment: usize,
    kernels: Vec<Arc<Program>>,
    commands: u32,
    weight: u64,
    capacity: u64,
    most_weight: u64,
    in_flight: VecDeque<Submission>,
    /// The thread that is submitting the previous batch.
    submitter: Option<Thread<Result<Submission>>>,
    clock: Option<Clock>,
    pass_counter: Option<PassCounter>,
    lost_submission: Option<u64>,
}

impl Batch {
    pub fn new(
        connection: &Arc<Connection>,
        counters: &Arc<Counters>,
        watchdog: Watchdog,
    ) -> Batch {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor {
            label: Some("brook uniforms"),
            size: UNIFORM_BYTES,
            usage,
            mapped_at_creation: false,
        };
        Batch {
            connection: connection.clone(),
            counters: counters.clone(),
            compute_pass: None,
            encoder: None,
            uniforms: connection.device.create_buffer(&descriptor),
            staged_uniforms: Vec::new(),
            alignment: connection.device.limits().min_uniform_buffer_offset_alignment.max(16)
                as usize,
            kernels: Vec::new(),
            commands: 0,
            weight: 0,
            capacity: FIRST_BATCH,
            most_weight: watchdog.most_instructions / 2,
            in_flight: VecDeque::new(),
            submitter: None,
            clock: None,
            pass_counter: None,
            lost_submission: None,
        }
    }

    /// Counts its compute passes from now on. A test may name a submission whose commands are to be lost.
    pub fn count_passes(&mut self, lost_submission: Option<u64>) {
        self.pass_counter = Some(PassCounter::new(&self.connection.device));
        self.lost_submission = lost_submission;
    }

    /// It records one more pass, so that no earlier download can have brought the same count.
    pub fn new_pass_count(&mut self) -> Option<PassCount> {
        self.pass_counter.as_ref()?;
        self.compute_pass();
        self.end_compute_pass();
        self.pass_counter.as_ref().map(PassCounter::count)
    }

    fn end_compute_pass(&mut self) {
        if let (Some(pass), Some(counter)) = (self.compute_pass.take(), &mut self.pass_counter) {
            counter.end(pass);
        }
    }

    /// The encoder, outside any pass.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.end_compute_pass();
        self.encoder.get_or_insert_with(|| {
            self.connection.device.create_command_encoder(&Default::default())
        })
    }

    /// The one compute pass that consecutive dispatches share.
    pub fn compute_pass(&mut self) -> &mut wgpu::ComputePass<'static> {
        let pass = self.compute_pass.take().unwrap_or_else(|| {
            self.encoder().begin_compute_pass(&Default::default()).forget_lifetime()
        });
        self.compute_pass.insert(pass)
    }

    /// Puts words in the uniform buffer for the next command, and gives their offset.
    pub fn stage_uniforms(&mut self, words: &[u32]) -> Result<u32> {
        let bytes = size_of_val(words).next_multiple_of(self.alignment);
        if (self.staged_uniforms.len() + bytes) as u64 > UNIFORM_BYTES {
            self.flush()?;
        }
        let offset = self.staged_uniforms.len();
        self.staged_uniforms.extend(bytemuck::cast_slice(words));
        self.staged_uniforms.resize(offset + bytes, 0);
        Ok(offset as u32)
    }

    /// Notes a command that only moves some elements.
    pub fn recorded_move(&mut self, elements: u32) {
        self.recorded(ELEMENT_INSTRUCTIONS * u64::from(elements), None);
    }

    /// Notes a command that takes about so many instructions.
    pub fn recorded(&mut self, instructions: u64, program: Option<&Arc<Program>>) {
        self.commands += 1;
        self.weight = self.weight.saturating_add(instructions.max(COMMAND_WEIGHT));
        if let Some(program) =
            program.filter(|program| !self.kernels.iter().any(|known| known.id == program.id))
        {
            self.kernels.push(program.clone());
        }
    }

    /// Notes a command that fills new memory with zeros. No launch need follow it, so it may end the batch.
    pub fn recorded_clear(&mut self) -> Result<()> {
        self.commands += 1;
        if self.commands < MOST_COMMANDS { Ok(()) } else { self.flush() }
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        if self.weight < self.capacity.min(self.most_weight) && self.commands < MOST_COMMANDS {
            return Ok(());
        }
        self.capacity = (2 * self.capacity).min(LARGEST_BATCH);
        if self.commands < COMMANDS_WORTH_A_THREAD
            || self.connection.info.backend == wgpu::Backend::Gl
            || !platform::CAN_BLOCK
        {
            return self.flush();
        }
        if let Some(submit) = self.seal()? {
            let submitter = platform::spawn("brook submit", submit);
            self.submitter = Some(submitter.map_err(|error| {
                self.connection
                    .mark_failed(format!("no thread could submit the queued calls: {error}"))
            })?);
        }
        Ok(())
    }

    /// Submits everything so far.
    pub fn flush(&mut self) -> Result<()> {
        match self.seal()? {
            Some(submit) => self.submitted(submit()?),
            None => Ok(()),
        }
    }

    /// Ends the batch, once the one before has been submitted, and gives the job of submitting it.
    fn seal(&mut self) -> Result<Option<impl FnOnce() -> Result<Submission> + use<>>> {
        if let Some(submitter) = self.submitter.take() {
            let index = submitter.join().unwrap_or_else(|_| {
                Err(self
                    .connection
                    .mark_failed("the queued calls could not be submitted".to_owned()))
            })?;
            self.submitted(index)?;
        }
        self.end_compute_pass();
        let Some(mut encoder) = self.encoder.take() else { return Ok(None) };
        if self.lost_submission == Some(self.counters.submissions.get()) {
            encoder = self.connection.device.create_command_encoder(&Default::default());
        }
        if !self.staged_uniforms.is_empty() {
            self.connection.queue.write_buffer(&self.uniforms, 0, &self.staged_uniforms);
            self.staged_uniforms.clear();
        }
        (self.commands, self.weight) = (0, 0);
        self.counters.submissions.add(1);
        let (connection, kernels) = (self.connection.clone(), std::mem::take(&mut self.kernels));
        let names = move || match kernels
            .iter()
            .map(|program| format!("`{}`", program.ir.name))
            .collect::<Vec<_>>()
        {
            names if names.is_empty() => "a copy".to_owned(),
            names => names.join(", "),
        };
        Ok(Some(move || connection.submit(encoder, names)))
    }

    fn submitted(&mut self, index: Submission) -> Result<()> {
        self.in_flight.push_back(index);
        if self.in_flight.len() > MOST_IN_FLIGHT {
            self.connection.fence(self.in_flight.pop_front().flatten()).throttle()
        } else {
            Ok(())
        }
    }

    /// Submits everything, for a caller that is about to wait for it. It gives the last
    /// submission, unless that has been waited for already.
    pub fn drain(&mut self) -> Result<Submission> {
        self.capacity = FIRST_BATCH;
        self.flush()?;
        Ok(self.in_flight.back().cloned().flatten())
    }

    /// Submits everything, and gives the fence behind it.
    pub fn finish(&mut self) -> Result<Fence> {
        self.drain()?;
        self.connection.probe()?;
        self.in_flight.clear();
        Ok(self.connection.fence(None))
    }

    /// Waits for a submission that is under way, so that the process does not end in the middle of it.
    pub fn join_submitter(&mut self) {
        self.submitter.take().map(Thread::join);
    }

    pub fn start_clock(&mut self) {
        self.clock = self.clock.take().or_else(|| Clock::new(&self.connection.device));
        if let Some(clock) = self.clock.clone() {
            clock.start(self.encoder());
        }
    }

    pub fn stop_clock(&mut self) -> Result<Pending<Option<Duration>>> {
        let Some(clock) = self.clock.clone() else {
            return Ok(Pending::after(self.finish()?, || Ok(Progress::Done(None))));
        };
        let mut reading = clock.reading(&self.connection, &self.counters)?;
        clock.stop(self.encoder());
        // Not every driver orders a query's resolving after its writing within one submission.
        Ok(Pending::after(self.finish()?, move || reading.resume()))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.join_submitter();
    }
}
