//! Giving versions memory, and copying between it and the host.

use super::{Current, Engine, Handle, Snapshot, State, Version};
use crate::backend::{Fill, Ramp, Reader, Region, Storage, Work};
use crate::error::fail;
use crate::platform::{CAN_BLOCK, Instant, Progress, host_buffer, would_block};
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Engine {
    pub fn allocate(
        &mut self,
        layout: &Arc<Layout>,
        shape: Shape,
        fill: Fill,
    ) -> Result<Arc<Storage>> {
        Storage::new(&mut *self.backend, layout, shape, fill).map(Arc::new)
    }

    /// The elements of a version that is not empty, computed now if they had been put off.
    pub fn storage(&mut self, version: &Arc<Version>) -> Result<Arc<Storage>> {
        let state = version.state.lock().clone();
        match state {
            State::Stored(storage) => Ok(storage),
            State::Zeros => {
                let storage = self.allocate(&version.layout, version.shape, Fill::Zeros)?;
                version.store(storage.clone());
                Ok(storage)
            }
            State::Iterator(ramp) => self.store(
                &version.layout,
                version.shape,
                bytemuck::cast_slice(&tabulate(&ramp, version)?),
            ),
            State::Deferred(call, _) => {
                self.evaluate(&call)?;
                self.storage(version)
            }
        }
    }

    pub fn region(&mut self, snapshot: &Snapshot) -> Result<Region> {
        Ok(Region::whole(self.storage(&snapshot.version)?)
            .part(snapshot.corner, snapshot.shape.axes))
    }

    /// A storage that holds just these elements: the stream's own, or a copy of a view.
    pub fn compact(&mut self, snapshot: &Snapshot) -> Result<Arc<Storage>> {
        let region = self.region(snapshot)?;
        if snapshot.is_whole() {
            Ok(region.storage)
        } else {
            self.duplicate(region, snapshot.shape)
        }
    }

    pub fn duplicate(&mut self, from: Region, shape: Shape) -> Result<Arc<Storage>> {
        let copy = self.allocate(&from.storage.layout, shape, Fill::Anything)?;
        self.copy(from, Region::whole(copy.clone()))?;
        Ok(copy)
    }

    pub fn copy(&mut self, from: Region, to: Region) -> Result<()> {
        self.execute(&Work::Copy { from, to }).map(drop)
    }

    /// Makes a stream the only owner of its elements, so that some of them may be changed in place.
    pub fn unshare(&mut self, stream: &Handle) -> Result<()> {
        self.storage(&stream.version())?;
        if !stream.owns_storage() {
            let storage = self.storage(&stream.version())?;
            let shape = stream.version().shape;
            stream.replace(Version::stored(self.duplicate(Region::whole(storage), shape)?));
        }
        stream.version().is_blank.store(false, Relaxed);
        Ok(())
    }

    /// Makes a storage the contents of a stream or view of its shape.
    pub fn assign(&mut self, stream: &Handle, storage: Arc<Storage>) -> Result<()> {
        if stream.snapshot()?.is_whole() {
            stream.replace(Version::stored(storage));
            return Ok(());
        }
        self.unshare(stream)?;
        let to = self.region(&stream.snapshot()?)?;
        self.copy(Region::whole(storage), to)
    }

    /// A new storage that holds these bytes.
    pub fn store(
        &mut self,
        layout: &Arc<Layout>,
        shape: Shape,
        bytes: &[u8],
    ) -> Result<Arc<Storage>> {
        let storage = self.allocate(layout, shape, Fill::Anything)?;
        self.fill(&storage, bytes)?;
        Ok(storage)
    }

    pub fn fill(&mut self, storage: &Storage, bytes: &[u8]) -> Result<()> {
        if self.profiler.is_some() {
            self.backend.finish()?.wait()?;
        }
        let start = Instant::now();
        self.backend.upload(storage, bytes)?;
        self.counters.uploaded_bytes.add(bytes.len() as u64);
        if let Some(profiler) = &mut self.profiler {
            self.backend.finish()?.wait()?;
            profiler.uploaded(start);
        }
        Ok(())
    }

    pub fn upload(&mut self, stream: &Handle, bytes: &[u8]) -> Result<()> {
        let target = stream.writable("the target of an upload")?;
        target.expect_bytes(bytes.len())?;
        let (layout, shape) = (target.version.layout.clone(), target.shape);
        if shape.is_empty() {
            return Ok(());
        }
        let is_whole = target.is_whole();
        drop(target);
        if is_whole && stream.owns_storage() {
            let version = stream.version();
            self.storage(&version).and_then(|storage| self.fill(&storage, bytes))?;
            version.is_blank.store(false, Relaxed);
            return Ok(());
        }
        let storage = self.store(&layout, shape, bytes)?;
        self.assign(stream, storage)
    }

    /// Starts a download. The reader gives the elements as they are now, whenever it is called.
    pub fn reader(&mut self, snapshot: &Snapshot) -> Result<Reader> {
        if snapshot.shape.is_empty() {
            return Ok(Reader::new(|_| Ok(Progress::Done(()))));
        }
        let storage = self.compact(snapshot)?;
        self.counters.downloaded_bytes.add(storage.bytes() as u64);
        self.backend.download(storage)
    }

    pub fn download(&mut self, snapshot: &Snapshot, bytes: &mut [u8]) -> Result<()> {
        snapshot.expect_bytes(bytes.len())?;
        if !CAN_BLOCK && self.backend.runs_apart() {
            return Err(would_block());
        }
        let reader = self.reader(snapshot)?;
        let start = Instant::now();
        reader.wait(bytes)?;
        if let Some(profiler) = &mut self.profiler {
            profiler.downloaded(start);
        }
        Ok(())
    }

    pub fn download_storage(&mut self, storage: Arc<Storage>) -> Result<Vec<u8>> {
        let mut bytes = host_buffer(storage.bytes())?;
        self.download(&Snapshot::whole(Version::stored(storage)), &mut bytes)?;
        Ok(bytes)
    }

    /// Copies the elements of one stream into another that has equally many.
    pub fn copy_stream(&mut self, source: &Handle, target: &Handle) -> Result<()> {
        let (from, shape) = (source.snapshot()?, target.writable("the target of a copy")?.shape);
        if from.shape.len() != shape.len() {
            fail!(Shape, "the stream {} cannot be copied into the stream {shape}", from.shape);
        }
        if shape.is_empty() {
            return Ok(());
        }
        let elements = self.compact(&from)?;
        // Streams may share a storage, since only a sole owner changes one.
        let copy = match elements.shape == shape {
            true => elements,
            false => self.duplicate(Region::whole(elements).reshaped(shape.axes), shape)?,
        };
        drop(from);
        self.assign(target, copy)
    }

    /// Exchanges the contents and shapes of two streams.
    pub fn swap(&mut self, a: &Handle, b: &Handle) -> Result<()> {
        for stream in [a, b] {
            stream.writable("swapped")?;
            if stream.is_view() {
                fail!(Argument, "a view cannot be swapped, as it has no storage of its own");
            }
        }
        if a.version().layout != b.version().layout {
            fail!(Argument, "streams of different element types cannot be swapped");
        }
        if !a.shares_slot(b) {
            std::mem::swap::<Current>(&mut a.slot().lock(), &mut b.slot().lock());
        }
        Ok(())
    }
}

impl Snapshot {
    fn expect_bytes(&self, bytes: usize) -> Result<()> {
        let size = self.version.layout.size as usize;
        if bytes != self.shape.len() * size {
            let (shape, len, given) = (self.shape, self.shape.len(), bytes / size);
            fail!(Shape, "the stream {shape} has {len} elements, but the host memory has {given}");
        }
        Ok(())
    }
}

/// Every lane of an iterator, for the uses that need it in memory.
fn tabulate(ramp: &Ramp, version: &Version) -> Result<Vec<f32>> {
    let lanes = version.layout.leaves.len();
    let mut values = host_buffer(version.shape.len() * lanes)?;
    let strides = crate::shape::dense_strides(ramp.extents);
    for (index, element) in (0u32..).zip(values.chunks_exact_mut(lanes)) {
        let position = std::array::from_fn(|axis| index / strides[axis] % ramp.extents[axis]);
        element.iter_mut().enumerate().for_each(|(lane, value)| *value = ramp.lane(lane, position));
    }
    Ok(values)
}
