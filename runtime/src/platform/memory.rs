//! Host memory.

use crate::Result;
use crate::error::fail;

/// Zeroed host memory, or an error where `vec!` would abort.
pub(crate) fn host_buffer<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    match bytemuck::allocation::try_zeroed_vec(len) {
        Ok(buffer) => Ok(buffer),
        Err(()) => fail!(
            OutOfMemory,
            "the host has no room for {} bytes",
            len.saturating_mul(size_of::<T>())
        ),
    }
}

/// Large pages spare most page faults, and the TLB misses of walking down a column.
#[cfg(target_os = "linux")]
pub(crate) fn advise_huge_pages(start: *mut u8, len: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let whole = len.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: this advice changes no contents, whatever the range. It may be refused.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn advise_huge_pages(_: *mut u8, _: usize) {}
