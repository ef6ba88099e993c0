//! Allocated memory, and boxes within it.

use super::{Backend, Fill, Memory};
use crate::shape::{Axes, count, dense_strides};
use crate::{Result, Shape};
use brook_kernel::ir::Layout;
use std::sync::Arc;

/// The elements of one stream, row-major with no gaps.
pub(crate) struct Storage {
    pub memory: Memory,
    pub layout: Arc<Layout>,
    pub shape: Shape,
}

impl Storage {
    pub fn new(
        backend: &mut dyn Backend,
        layout: &Arc<Layout>,
        shape: Shape,
        fill: Fill,
    ) -> Result<Storage> {
        backend.admit(layout, shape)?;
        Ok(Storage {
            memory: backend.allocate(layout, shape, fill)?,
            layout: layout.clone(),
            shape,
        })
    }

    /// The memory, as the type that the back end allocated.
    pub fn memory<M: 'static>(&self) -> &M {
        self.memory.downcast_ref().expect("a storage stays with the back end that made it")
    }

    pub fn bytes(&self) -> usize {
        self.shape.len() * self.layout.size as usize
    }
}

/// A box of elements. The one at position `p` is element `offset + p · strides` of the storage.
#[derive(Clone)]
pub(crate) struct Region {
    pub storage: Arc<Storage>,
    pub offset: u32,
    pub extents: Axes,
    /// The first is always 1.
    pub strides: Axes,
}

impl Region {
    pub fn whole(storage: Arc<Storage>) -> Region {
        let extents = storage.shape.axes;
        Region { storage, offset: 0, extents, strides: dense_strides(extents) }
    }

    /// A box within this one.
    pub fn part(mut self, corner: Axes, extents: Axes) -> Region {
        self.offset +=
            corner.iter().zip(self.strides).map(|(start, stride)| start * stride).sum::<u32>();
        Region { extents, ..self }
    }

    /// The same elements under other extents. It must be dense.
    pub fn reshaped(self, extents: Axes) -> Region {
        debug_assert!(self.is_dense() && count(extents) == self.len());
        Region { extents, strides: dense_strides(extents), ..self }
    }

    /// The same elements along one axis. It must be dense.
    pub fn flattened(self) -> Region {
        let len = self.len();
        self.reshaped([len, 1, 1, 1])
    }

    pub fn len(&self) -> u32 {
        count(self.extents)
    }

    pub fn bytes(&self) -> usize {
        self.len() as usize * self.storage.layout.size as usize
    }

    /// Whether its elements follow each other in the storage with no gaps.
    pub fn is_dense(&self) -> bool {
        let dense = dense_strides(self.extents);
        (1..4).all(|axis| self.extents[axis] == 1 || self.strides[axis] == dense[axis])
    }

    /// Whether it is all of its storage.
    pub fn is_whole(&self) -> bool {
        self.len() as usize == self.storage.shape.len()
    }
}
