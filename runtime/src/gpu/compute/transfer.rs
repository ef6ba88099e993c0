//! Copies between host memory and buffers, through a few staging buffers that are kept.
//!
//! A large copy goes a chunk at a time: several threads fill or empty one staging buffer while the
//! device works on the others.

use super::{Compute, Pieces};
use crate::Result;
use crate::backend::{Reader, Storage};
use crate::gpu::device::{Link, Mapping};
use crate::threads;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use wgpu::MapMode;

const CHUNK: usize = 16 << 20;
const CHUNKS_IN_FLIGHT: usize = 3;
/// Up to this size a copy is not worth a chunk of its own, or a second thread.
const SMALL: usize = 256 << 10;
/// Bytes at the start of a download's staging buffer, for the fault word.
const HEADER: usize = 64;

#[derive(Default)]
pub(super) struct Staging {
    /// Oldest first. Each is being mapped.
    uploads: VecDeque<(wgpu::Buffer, Mapping)>,
    /// Unmapped. A download takes what it needs and gives it back.
    downloads: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

/// A range of a stream's bytes within one buffer, and its place there.
type Chunk<'a> = (Range<usize>, &'a wgpu::Buffer, u64);

fn chunks(storage: &Storage) -> impl Iterator<Item = Chunk<'_>> {
    let (mut start, total) = (0, storage.bytes());
    std::iter::from_fn(move || {
        let (buffer, at, room) = (start < total)
            .then(|| storage.memory::<Pieces>().locate(&storage.layout, start as u64))?;
        let range = start..total.min(start + room.min(CHUNK as u64) as usize);
        start = range.end;
        Some((range, buffer, at))
    })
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
        if bytes.len() <= SMALL {
            // `write_buffer` would overtake commands that are not submitted yet.
            self.gpu.batch.flush()?;
            let padded = [bytes, &[0; 3]].concat();
            for (range, buffer, at) in chunks(to) {
                self.gpu.link.queue.write_buffer(
                    buffer,
                    at,
                    &padded[range.start..][..whole_words(range.len()) as usize],
                );
            }
            // Its staging memory is held until the next submission, so there has to be one.
            self.gpu.batch.encoder();
            return self.gpu.link.health();
        }
        let (link, ring) = (&self.gpu.link, &mut self.staging.uploads);
        // All the staging memory is obtained first, so that a failure leaves the stream as it was.
        while ring.len() < chunks(to).count().min(CHUNKS_IN_FLIGHT) {
            let staging = link.staging(CHUNK as u64, MapMode::Write)?;
            let mapping = link.map(&staging, MapMode::Write, None);
            ring.push_front((staging, mapping));
        }
        self.gpu.batch.flush()?;
        for (range, buffer, at) in chunks(to) {
            let (staging, mapping) = ring.pop_front().expect("each is put back");
            link.wait_for(mapping)?;
            let mut view = staging
                .get_mapped_range_mut(..)
                .map_err(|error| link.give_up(format!("a copy to the device failed: {error}")))?;
            fill(view.slice(..range.len()), &bytes[range.clone()]);
            drop(view);
            staging.unmap();
            let mut encoder = link.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&staging, 0, buffer, at, whole_words(range.len()));
            let mapping = link.map(
                &staging,
                MapMode::Write,
                Some(link.submit(encoder, || "an upload".to_owned())?),
            );
            ring.push_back((staging, mapping));
        }
        Ok(())
    }

    /// Reads a storage, or nothing, and in either case makes sure that no loop has been cut short.
    pub(super) fn reader(&self, from: Option<Arc<Storage>>) -> Reader {
        let (link, spares, fault) =
            (self.gpu.link.clone(), self.staging.downloads.clone(), self.fault.buffer.clone());
        Box::new(move |bytes| {
            let download = Download {
                link: &link,
                spares: &spares,
                fault: &fault,
                suspects: link.suspects.lock().clone(),
            };
            match &from {
                Some(storage) => download.run(chunks(storage), bytes),
                None if download.suspects.is_empty() => Ok(()),
                None => download.run([(0..0, &fault, 0)].into_iter(), bytes),
            }
        })
    }
}

struct Download<'a> {
    link: &'a Link,
    spares: &'a Mutex<Vec<wgpu::Buffer>>,
    fault: &'a wgpu::Buffer,
    suspects: Vec<String>,
}

impl Download<'_> {
    fn run<'a>(&self, mut chunks: impl Iterator<Item = Chunk<'a>>, bytes: &mut [u8]) -> Result<()> {
        let size = (HEADER + if bytes.len() <= SMALL { SMALL } else { CHUNK }) as u64;
        let mut in_flight = VecDeque::new();
        loop {
            while in_flight.len() < CHUNKS_IN_FLIGHT
                && let Some(chunk) = chunks.next()
            {
                in_flight.push_back(self.request(chunk, size)?);
            }
            let Some((range, staging, mapping)) = in_flight.pop_front() else {
                return self.link.health();
            };
            self.link.wait_for(mapping)?;
            self.link.read(&staging, |view| {
                self.link.judge_loops(
                    !self.suspects.is_empty() && view[..4] != [0; 4],
                    &self.suspects,
                )?;
                empty(&view[HEADER..][..range.len()], &mut bytes[range]);
                Ok(())
            })??;
            let mut spares = self.spares.lock();
            if spares.iter().filter(|spare| spare.size() == size).count() < CHUNKS_IN_FLIGHT {
                spares.push(staging);
            }
        }
    }

    fn request(
        &self,
        (range, buffer, at): Chunk,
        size: u64,
    ) -> Result<(Range<usize>, wgpu::Buffer, Mapping)> {
        let spare = {
            let mut spares = self.spares.lock();
            spares
                .iter()
                .position(|spare| spare.size() == size)
                .map(|found| spares.swap_remove(found))
        };
        let staging = spare.map_or_else(|| self.link.staging(size, MapMode::Read), Ok)?;
        let mut encoder = self.link.device.create_command_encoder(&Default::default());
        if !self.suspects.is_empty() {
            encoder.copy_buffer_to_buffer(self.fault, 0, &staging, 0, 4);
        }
        encoder.copy_buffer_to_buffer(
            buffer,
            at,
            &staging,
            HEADER as u64,
            whole_words(range.len()),
        );
        let submission = self.link.submit(encoder, || "a download".to_owned())?;
        let mapping = self.link.map(&staging, MapMode::Read, Some(submission));
        Ok((range, staging, mapping))
    }
}
