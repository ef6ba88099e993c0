//! Host memory for streams and for the back end's own scratch data.

use crate::Result;
use crate::backend::{Fill, Pool, Pooled, Region, Storage};
use crate::error::fail;
use crate::stats::Counters;
use bytemuck::Pod;
use std::alloc::Layout;
use std::sync::Arc;

/// Buffers start on a cache line, so that no load of whole lanes straddles two.
pub(super) const LINE: usize = 64;

/// A pointer that the threads of one launch share.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Address(pub *mut u8);

// SAFETY: it is only a number. Each use says why no other thread interferes.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    pub const NONE: Address = Address(std::ptr::null_mut());

    /// The first element of a region.
    pub fn of(region: &Region) -> Address {
        Buffer::of(&region.storage)
            .start
            .plus(region.offset as usize * region.storage.layout.size as usize)
    }

    #[inline]
    pub fn plus(self, bytes: usize) -> Address {
        Address(self.0.wrapping_add(bytes))
    }

    /// # Safety
    ///
    /// Both ranges must be valid and apart, and no other thread may write either or read the target.
    #[inline]
    pub unsafe fn copy_to(self, target: Address, bytes: usize) {
        // SAFETY: the caller's promise. The common sizes are spelled out to spare a call for each element.
        unsafe {
            match bytes {
                4 => self.0.copy_to_nonoverlapping(target.0, 4),
                8 => self.0.copy_to_nonoverlapping(target.0, 8),
                16 => self.0.copy_to_nonoverlapping(target.0, 16),
                _ => self.0.copy_to_nonoverlapping(target.0, bytes),
            }
        }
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
        #[cfg(target_os = "linux")]
        advise_huge_pages(start, len);
        Ok(Buffer { start, len, allocation })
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

/// Large pages spare most page faults, and the TLB misses of walking down a column.
#[cfg(target_os = "linux")]
fn advise_huge_pages(start: Address, len: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.0.addr().wrapping_neg() % HUGE_PAGE;
    let whole = len.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range is within the buffer, and this advice changes no contents. It may be refused.
        unsafe { libc::madvise(start.plus(skipped).0.cast(), whole, libc::MADV_HUGEPAGE) };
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
