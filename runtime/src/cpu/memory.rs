//! Host memory for streams and for the back end's own scratch data.

use crate::Result;
use crate::backend::{Fill, Pool, Pooled, Region, Storage};
use crate::error::fail;
use crate::native::Address;
use crate::stats::Counters;
use bytemuck::Pod;
use std::alloc::Layout;
use std::sync::Arc;

/// Buffers start on a cache line, so that no load of whole lanes straddles two.
pub(super) const LINE: usize = 64;

impl Address {
    /// The first element of a region.
    pub fn of(region: &Region) -> Address {
        Buffer::of(&region.storage)
            .start
            .plus(region.offset as usize * region.storage.layout.size as usize)
    }
}

/// Initialised bytes, which are read and written through shared references.
pub(super) struct Buffer {
    pub start: Address,
    len: usize,
    allocation: (Address, Layout),
}

impl Buffer {
    /// Zeros. The start is aligned by hand, because asking for alignment would make the allocator
    /// touch every page.
    pub fn new(len: usize) -> Result<Buffer> {
        let layout = len.checked_add(LINE).and_then(|padded| Layout::array::<u8>(padded).ok());
        // SAFETY: the layout is not empty.
        let allocation =
            layout.map(|layout| (Address(unsafe { std::alloc::alloc_zeroed(layout) }), layout));
        let Some(allocation) = allocation.filter(|&(address, _)| address != Address::NONE) else {
            fail!(OutOfMemory, "the host has no room for {len} more bytes");
        };
        let start = allocation.0.plus(allocation.0.0.addr().wrapping_neg() % LINE);
        crate::platform::advise_huge_pages(start.0, len);
        Ok(Buffer { start, len, allocation })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn of(storage: &Storage) -> &Buffer {
        storage.memory::<Pooled<usize, Buffer>>()
    }

    /// # Safety
    ///
    /// Nothing may write the buffer while the slice lives.
    pub unsafe fn items<T: Pod>(&self) -> &[T] {
        // SAFETY: the bytes are initialised and aligned, and the rest is the caller's promise.
        unsafe { std::slice::from_raw_parts(self.start.0.cast(), self.len / size_of::<T>()) }
    }

    /// # Safety
    ///
    /// Nothing else may use the buffer while the slice lives.
    #[allow(
        clippy::mut_from_ref,
        reason = "the engine, not the borrow checker, keeps writes apart"
    )]
    pub unsafe fn items_mut<T: Pod>(&self) -> &mut [T] {
        // SAFETY: as in `items`.
        unsafe { std::slice::from_raw_parts_mut(self.start.0.cast(), self.len / size_of::<T>()) }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: this is what `new` allocated.
        unsafe { std::alloc::dealloc(self.allocation.0.0, self.allocation.1) }
    }
}

/// Buffers that are counted, and kept for reuse.
pub(super) struct Allocator {
    pool: Pool<usize, Buffer>,
    counters: Arc<Counters>,
    limit: Option<u64>,
}

impl Allocator {
    pub fn new(counters: &Arc<Counters>, limit: Option<u64>) -> Allocator {
        Allocator { pool: Pool::new(counters), counters: counters.clone(), limit }
    }

    /// A buffer for `count` elements of `size` bytes.
    pub fn take(&self, count: usize, size: usize, fill: Fill) -> Result<Pooled<usize, Buffer>> {
        let len = count.saturating_mul(size);
        let buffer = self.pool.take(len, len as u64, || match self.limit {
            Some(limit)
                if self.counters.allocated_bytes.get().saturating_add(len as u64) > limit =>
            {
                fail!(
                    OutOfMemory,
                    "there is no room for {len} more bytes within the limit of {limit}"
                )
            }
            _ => Buffer::new(len),
        })?;
        if fill == Fill::Zeros && !buffer.is_new {
            // SAFETY: it has just left the pool, so nothing else has it.
            super::copy::zero(unsafe { buffer.items_mut() });
        }
        Ok(buffer)
    }
}
