//! Copies between host memory and buffers, through a few staging buffers that are kept.
//!
//! A large copy goes a chunk at a time: several threads fill or empty one staging buffer while the
//! device works on the others.

use super::{Compute, Pieces};
use crate::Result;
use crate::backend::{Reader, Storage};
use crate::gpu::device::Connection;
use crate::gpu::pass_counter::PassCount;
use crate::platform::{CAN_BLOCK, Fence, Progress, threads};
use crate::stats::Counters;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use wgpu::MapMode;

const CHUNK: usize = 16 << 20;
const CHUNKS_IN_FLIGHT: usize = 3;
/// Up to this size a copy is not worth a chunk of its own, or a second thread.
const SMALL: usize = 256 << 10;
/// Bytes at the start of a download's staging buffer, for the fault word and the count of passes.
/// They are whole cache lines.
const HEADER: usize = 256;

#[derive(Default)]
pub(super) struct Staging {
    /// Oldest first. Each is being mapped.
    uploads: VecDeque<(wgpu::Buffer, Fence)>,
    /// Unmapped. A download takes what it needs and gives it back.
    downloads: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

/// A range of a stream's bytes within one buffer, and its place there.
type Chunk<'a> = (Range<usize>, &'a wgpu::Buffer, u64);

/// The chunk that begins at a byte of a stream, unless the stream ends there.
fn chunk_at(storage: &Storage, start: usize) -> Option<Chunk<'_>> {
    let total = storage.bytes();
    let (buffer, at, room) = (start < total)
        .then(|| storage.memory::<Pieces>().locate(&storage.layout, start as u64))?;
    Some((start..total.min(start + room.min(CHUNK as u64) as usize), buffer, at))
}

fn chunks(storage: &Storage) -> impl Iterator<Item = Chunk<'_>> {
    std::iter::successors(chunk_at(storage, 0), |(range, ..)| chunk_at(storage, range.end))
}

/// Copies must be whole words, and buffers are padded to allow it.
fn whole_words(bytes: usize) -> u64 {
    bytes.next_multiple_of(4) as u64
}

fn fill(mut target: wgpu::WriteOnly<[u8]>, source: &[u8]) {
    let pieces = source
        .chunks(SMALL)
        .map(|piece| (target.split_off(..piece.len()).expect("they are equally long"), piece));
    threads::each(*threads::COUNT, pieces, |(mut to, from)| to.copy_from_slice(from));
}

fn empty(source: &[u8], target: &mut [u8]) {
    let pieces = target.chunks_mut(SMALL).zip(source.chunks(SMALL));
    threads::each(*threads::COUNT, pieces, |(to, from)| to.copy_from_slice(from));
}

impl Compute {
    pub(super) fn write(&mut self, to: &Storage, bytes: &[u8]) -> Result<()> {
        if bytes.len() <= SMALL || !CAN_BLOCK {
            // `write_buffer` would overtake commands that are not submitted yet.
            self.gpu.batch.flush()?;
            let padded = [bytes, &[0; 3]].concat();
            for (range, buffer, at) in chunks(to) {
                self.gpu.connection.queue.write_buffer(
                    buffer,
                    at,
                    &padded[range.start..][..whole_words(range.len()) as usize],
                );
            }
            // Its staging memory is held until the next submission, so there has to be one.
            self.gpu.batch.encoder();
            return self.gpu.connection.probe();
        }
        let (connection, ring) = (&self.gpu.connection, &mut self.staging.uploads);
        // All the staging memory is obtained first, so that a failure leaves the stream as it was.
        while ring.len() < chunks(to).count().min(CHUNKS_IN_FLIGHT) {
            let staging = connection.staging(CHUNK as u64, MapMode::Write)?;
            let fence = connection.map(&staging, MapMode::Write, None);
            ring.push_front((staging, fence));
        }
        self.gpu.batch.flush()?;
        for (range, buffer, at) in chunks(to) {
            let (staging, fence) = ring.pop_front().expect("each is put back");
            fence.wait()?;
            let mut view = staging.get_mapped_range_mut(..).map_err(|error| {
                connection.mark_failed(format!("a copy to the device failed: {error}"))
            })?;
            fill(view.slice(..range.len()), &bytes[range.clone()]);
            drop(view);
            staging.unmap();
            let mut encoder = connection.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&staging, 0, buffer, at, whole_words(range.len()));
            let fence = connection.map(
                &staging,
                MapMode::Write,
                connection.submit(encoder, || "an upload".to_owned())?,
            );
            ring.push_back((staging, fence));
        }
        Ok(())
    }

    /// Submits the work so far. The reader reads a storage, or nothing, and in either case makes
    /// sure that no loop has been cut short.
    pub(super) fn reader(&mut self, from: Option<Arc<Storage>>) -> Result<Reader> {
        let mut download = self.download_of(from);
        // A submission costs more than a small copy does, so the first chunk goes with the work.
        let batch = &mut self.gpu.batch;
        let first = download
            .next_chunk()
            .map(|chunk| download.stage(chunk, batch.encoder()))
            .transpose()?;
        let submission = batch.drain()?;
        if let Some(chunk) = first {
            download.expect(chunk, submission);
        }
        Ok(Reader::new(move |bytes| download.resume(bytes)))
    }

    fn download_of(&mut self, from: Option<Arc<Storage>>) -> Download {
        Download {
            connection: self.gpu.connection.clone(),
            counters: self.gpu.counters.clone(),
            spares: self.staging.downloads.clone(),
            fault: self.fault.buffer.clone(),
            guarded_kernels: self.gpu.connection.guarded_kernels.lock().clone(),
            pass_count: self.gpu.batch.new_pass_count(),
            from,
            requested_bytes: None,
            in_flight: VecDeque::new(),
            awaited: None,
        }
    }
}

/// A copy to the host that is under way.
struct Download {
    connection: Arc<Connection>,
    counters: Arc<Counters>,
    spares: Arc<Mutex<Vec<wgpu::Buffer>>>,
    fault: wgpu::Buffer,
    guarded_kernels: Vec<String>,
    /// The first chunk is checked against it.
    pass_count: Option<PassCount>,
    from: Option<Arc<Storage>>,
    /// Where the last request ended, if there has been one.
    requested_bytes: Option<usize>,
    in_flight: VecDeque<(StagedChunk, Fence)>,
    /// The chunk whose fence was handed out last.
    awaited: Option<StagedChunk>,
}

/// A range of a stream's bytes, and the staging buffer that it is copied to.
type StagedChunk = (Range<usize>, wgpu::Buffer);

impl Download {
    fn resume(&mut self, bytes: &mut [u8]) -> Result<Progress<()>> {
        if let Some(arrived) = self.awaited.take() {
            self.receive(arrived, bytes)?;
        }
        self.request_ahead()?;
        let Some((chunk, fence)) = self.in_flight.pop_front() else {
            return self.connection.health().map(Progress::Done);
        };
        self.awaited = Some(chunk);
        Ok(Progress::Awaiting(fence))
    }

    fn request_ahead(&mut self) -> Result<()> {
        while self.in_flight.len() < CHUNKS_IN_FLIGHT
            && let Some(chunk) = self.next_chunk()
        {
            let mut encoder = self.connection.device.create_command_encoder(&Default::default());
            let staged = self.stage(chunk, &mut encoder)?;
            let submission = self.connection.submit(encoder, || "a download".to_owned())?;
            self.counters.submissions.add(1);
            self.expect(staged, submission);
        }
        Ok(())
    }

    fn next_chunk(&self) -> Option<Chunk<'_>> {
        match (&self.from, self.requested_bytes) {
            (Some(storage), start) => chunk_at(storage, start.unwrap_or(0)),
            // An empty chunk brings the header.
            (None, None) if !self.guarded_kernels.is_empty() || self.pass_count.is_some() => {
                Some((0..0, &self.fault, 0))
            }
            (None, _) => None,
        }
    }

    /// Records the copy of a chunk to a staging buffer.
    fn stage(
        &self,
        (range, buffer, at): Chunk,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<StagedChunk> {
        let is_small = self.from.as_ref().is_none_or(|storage| storage.bytes() <= SMALL);
        let staging = self.take_staging((HEADER + if is_small { SMALL } else { CHUNK }) as u64)?;
        if !self.guarded_kernels.is_empty() {
            encoder.copy_buffer_to_buffer(&self.fault, 0, &staging, 0, 4);
        }
        if let Some(count) = &self.pass_count {
            encoder.copy_buffer_to_buffer(&count.buffer, 0, &staging, 4, 4);
        }
        encoder.copy_buffer_to_buffer(
            buffer,
            at,
            &staging,
            HEADER as u64,
            whole_words(range.len()),
        );
        Ok((range, staging))
    }

    /// Starts to map a chunk whose copy has been submitted.
    fn expect(&mut self, (range, staging): StagedChunk, submission: Option<wgpu::SubmissionIndex>) {
        let fence = self.connection.map(&staging, MapMode::Read, submission);
        self.requested_bytes = Some(range.end);
        self.in_flight.push_back(((range, staging), fence));
    }

    fn receive(&mut self, (range, staging): StagedChunk, bytes: &mut [u8]) -> Result<()> {
        let pass_count = self.pass_count.take();
        self.connection.read(&staging, |view| {
            if pass_count.is_some_and(|count| view[4..8] != count.expected.to_le_bytes()) {
                let message = "the device gave up on some work, perhaps because it took too long";
                return Err(self.connection.mark_failed(message.to_owned()));
            }
            let were_cut = !self.guarded_kernels.is_empty() && view[..4] != [0; 4];
            self.connection.check_loops(were_cut, &self.guarded_kernels)?;
            empty(&view[HEADER..][..range.len()], &mut bytes[range]);
            Ok(())
        })??;
        self.keep_staging(staging);
        Ok(())
    }

    fn take_staging(&self, size: u64) -> Result<wgpu::Buffer> {
        let mut spares = self.spares.lock();
        let found = spares.iter().position(|spare| spare.size() == size);
        let spare = found.map(|at| spares.swap_remove(at));
        drop(spares);
        spare.map_or_else(|| self.connection.staging(size, MapMode::Read), Ok)
    }

    fn keep_staging(&self, staging: wgpu::Buffer) {
        let mut spares = self.spares.lock();
        if spares.iter().filter(|spare| spare.size() == staging.size()).count() < CHUNKS_IN_FLIGHT {
            spares.push(staging);
        }
    }
}
