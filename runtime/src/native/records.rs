//! Elements of a few words being put together in lanes, so that a span of them is stored at once.

use super::lanes::{Lanes, U32, WIDTH, for_lanes, memory};
use super::stored::{Stored, check_leaf};
use brook_kernel::ir::Format;

/// Each word of [`WIDTH`] elements of 4, 8, 12 or 16 bytes. Their padding stays zero.
#[derive(Clone, Copy)]
pub struct Records<const SIZE: usize>([U32; 4]);

impl<const SIZE: usize> Records<SIZE> {
    /// All zeros.
    pub const ZERO: Self = {
        assert!(SIZE.is_multiple_of(4) && SIZE > 0 && SIZE <= 16);
        Records([U32::splat(0); 4])
    };

    for_lanes! {
        /// Sets a leaf, of at most a word, that is still zero.
        #[inline]
        pub fn set<T: Stored>(&mut self, offset: usize, values: T::Lanes) {
            check_leaf::<T, SIZE>(offset);
            let (width, byte) = (size_of::<T>(), offset % 4);
            let bits = stored_bits::<T>(values).and(U32::splat(u32::MAX >> (32 - 8 * width)));
            let below = if cfg!(target_endian = "little") { byte } else { 4 - width - byte };
            self.0[offset / 4] = self.0[offset / 4].or(bits.shl(U32::splat(8 * below as u32)));
        }

        /// # Safety
        ///
        /// The elements from `first` on must be the caller's to write.
        #[inline]
        pub(super) unsafe fn store(self, first: *mut u8) {
            let [a, b, ..] = self.0;
            // SAFETY: each way writes `SIZE` bytes for each lane.
            unsafe {
                match SIZE {
                    4 => first.cast::<U32>().write_unaligned(a),
                    8 => first.cast::<[U32; 2]>().write_unaligned(memory::zip([a, b])),
                    _ => {
                        let quads = memory::zip_quads(self.0);
                        (0..WIDTH).for_each(|lane| first.add(lane * SIZE).copy_from_nonoverlapping(quads[lane].as_ptr().cast(), SIZE));
                    }
                }
            }
        }
    }
}

for_lanes! {
    /// Words whose low bits are what memory holds for each value.
    #[inline]
    pub(super) fn stored_bits<T: Stored>(values: T::Lanes) -> U32 {
        let stored = |lane| T::store(values.lane(lane));
        match T::FORMAT {
            Format::Unorm8 => U32::from_fn(|lane| bytemuck::cast::<T, u8>(stored(lane)).into()),
            Format::Unorm16 | Format::F16 => U32::from_fn(|lane| bytemuck::cast::<T, u16>(stored(lane)).into()),
            _ => bytemuck::cast(values),
        }
    }
}
