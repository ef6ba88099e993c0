//! Copying and clearing memory, on several threads when there is much of it.

use crate::backend::Region;
use crate::native::Address;
use crate::platform::threads::{self, Order};

/// Bytes in one task.
const PIECE: usize = 1 << 20;

fn threads_for(bytes: usize) -> usize {
    threads::count_for(bytes / 8)
}

pub(super) fn bytes(from: &[u8], to: &mut [u8]) {
    let pieces = from.chunks(PIECE).zip(to.chunks_mut(PIECE));
    threads::each(threads_for(from.len()), pieces, |(from, to)| to.copy_from_slice(from));
}

pub(super) fn zero(bytes: &mut [u8]) {
    threads::each(threads_for(bytes.len()), bytes.chunks_mut(PIECE), |piece| piece.fill(0));
}

pub(super) fn region(from: &Region, to: &Region) {
    // SAFETY: the regions lie in different storages, which are this work's to read and to write.
    unsafe { into_region(Address::of(from), from.strides, to) }
}

/// # Safety
///
/// `from` must be a readable box apart from `to`, with its extents and these strides, and nothing
/// else may use `to`.
pub(super) unsafe fn into_region(from: Address, strides: [u32; 4], to: &Region) {
    let (size, target) = (to.storage.layout.size as usize, Address::of(to));
    let [width, height, depth, _] = to.extents.map(|extent| extent as usize);
    if to.is_dense()
        && (1..4).all(|axis| to.extents[axis] == 1 || strides[axis] == to.strides[axis])
    {
        use std::slice::{from_raw_parts, from_raw_parts_mut};
        // SAFETY: both boxes are without gaps, and the rest is the caller's promise.
        return unsafe {
            bytes(from_raw_parts(from.0, to.bytes()), from_raw_parts_mut(target.0, to.bytes()))
        };
    }
    let (rows, rows_a_task) = (to.len() as usize / width, PIECE.div_ceil(width * size));
    threads::share(threads_for(to.bytes()), rows.div_ceil(rows_a_task), Order::Nearby, |tasks| {
        for row in tasks.flat_map(|task| task * rows_a_task..rows.min((task + 1) * rows_a_task)) {
            let position = [0, row % height, row / height % depth, row / height / depth];
            let offset = |strides: [u32; 4]| {
                (1..4).map(|axis| position[axis] * strides[axis] as usize * size).sum()
            };
            // SAFETY: the row is within both boxes, and belongs to one task.
            unsafe {
                from.plus(offset(strides)).copy_to(target.plus(offset(to.strides)), width * size)
            };
        }
    });
}
