//! Copies between the host and the part of a stream that this process holds.

use super::{Engine, Handle, Snapshot, Version};
use crate::Result;
use crate::backend::Fill;
use crate::error::fail;
use std::ops::Range;

impl Engine {
    pub fn part(&self, stream: &Handle) -> Result<Range<usize>> {
        if stream.is_view() {
            fail!(Argument, "a view has no part of its own: use that of its stream");
        }
        Ok(self.backend.part(stream.shape()))
    }

    pub fn upload_part(&mut self, stream: &Handle, bytes: &[u8]) -> Result<()> {
        let Snapshot { version, shape, .. } = stream.writable("the target of an upload")?;
        self.expect_part(stream, bytes.len())?;
        if shape.is_empty() {
            return Ok(());
        }
        let storage = self.allocate(&version.layout, shape, Fill::Anything)?;
        self.backend.upload_part(&storage, bytes)?;
        self.counters.uploaded_bytes.add(bytes.len() as u64);
        stream.replace(Version::stored(storage));
        Ok(())
    }

    pub fn download_part(&mut self, stream: &Handle, bytes: &mut [u8]) -> Result<()> {
        self.expect_part(stream, bytes.len())?;
        if stream.shape().is_empty() {
            return Ok(());
        }
        let storage = self.storage(&stream.version())?;
        self.counters.downloaded_bytes.add(bytes.len() as u64);
        self.backend.download_part(storage)?.wait(bytes)
    }

    fn expect_part(&self, stream: &Handle, bytes: usize) -> Result<()> {
        let (len, size) = (self.part(stream)?.len(), stream.layout().size as usize);
        if bytes != len * size {
            let (shape, given) = (stream.shape(), bytes / size);
            fail!(
                Shape,
                "this process holds {len} elements of the stream {shape}, but the host memory has {given}"
            );
        }
        Ok(())
    }
}
