//! Streams of a type that only a loaded module knows.

use super::ElementType;
use crate::error::fail;
use crate::platform::host_buffer;
use crate::raw_stream::RawStream;
use crate::{Context, Download, IntoShape, Result, Shape};

/// A stream that the host sees as bytes, for a struct that has no Rust type. Clones share it.
#[derive(Clone)]
pub struct ByteStream {
    pub(super) raw: RawStream,
    element: ElementType,
}

impl Context {
    /// A stream of zeros, with an element type of a loaded kernel's.
    pub fn byte_stream(&self, element: &ElementType, shape: impl IntoShape) -> Result<ByteStream> {
        let raw = RawStream::new(self, (*element.layout).clone(), shape.into_shape()?)?;
        Ok(ByteStream { raw, element: element.clone() })
    }
}

impl ByteStream {
    /// The type of its elements.
    pub fn element(&self) -> &ElementType {
        &self.element
    }

    /// Its shape now.
    pub fn shape(&self) -> Shape {
        self.raw.shape()
    }

    /// Copies in exactly its bytes.
    pub fn upload(&self, bytes: &[u8]) -> Result<()> {
        let (size, given) = (self.size(), bytes.len());
        if size != given {
            fail!(Shape, "the stream has {size} bytes, but the host memory has {given}");
        }
        self.raw.upload(bytes)
    }

    /// Copies out its bytes, and waits for them.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = host_buffer(self.size())?;
        self.raw.download(&mut bytes)?;
        Ok(bytes)
    }

    /// Starts to copy out its bytes as they are now, without blocking.
    pub fn to_vec_async(&self) -> Result<Download<u8>> {
        Download::start(&self.raw)
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn raw(&self) -> &RawStream {
        &self.raw
    }

    fn size(&self) -> usize {
        self.shape().len() * self.element.size()
    }
}

impl std::fmt::Debug for ByteStream {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "ByteStream of {} {}", self.element, self.shape())
    }
}
