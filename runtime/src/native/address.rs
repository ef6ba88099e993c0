//! The addresses of operands.

/// A pointer that the threads of one launch share.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Address(pub *mut u8);

// SAFETY: it is only a number. Each use says why no other thread interferes.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    pub const NONE: Address = Address(std::ptr::null_mut());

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
