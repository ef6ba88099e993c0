//! Loads one leaf of several elements into lanes, in the way that suits the elements' size.
//!
//! Each function asks that what it is pointed to be elements of an operand that may be read.

use super::lanes::{F32, I32, Lanes, U32, WIDTH, for_lanes, memory};
use super::stored::{Stored, check_leaf};
use brook_kernel::ir::Format;

/// Whether a leaf can be cut from a whole word of its element.
const fn is_in_a_word<T, const SIZE: usize>() -> bool {
    SIZE.is_multiple_of(4) && size_of::<T>() <= 4 && cfg!(target_endian = "little")
}

/// Whether elements are small enough to be loaded whole, so that their leaves share the loads.
const fn is_transposed<T, const SIZE: usize>() -> bool {
    is_in_a_word::<T, SIZE>() && SIZE > 4 && SIZE <= 16
}

for_lanes! {
    /// Of the [`WIDTH`] elements from `first` on.
    #[inline]
    pub(crate) unsafe fn neighbours<T: Stored, const SIZE: usize>(first: *const u8, offset: usize) -> T::Lanes {
        check_leaf::<T, SIZE>(offset);
        // SAFETY: the caller's promise. Each way reads only those elements.
        unsafe {
            if const { T::IS_VALUE && SIZE == size_of::<T>() } {
                first.cast::<T::Lanes>().read_unaligned()
            } else if const { SIZE <= 2 && cfg!(target_endian = "little") } {
                unpack::<T>(memory::widen::<SIZE>(first), offset)
            } else if const { SIZE == 4 && is_in_a_word::<T, SIZE>() } {
                unpack::<T>(first.cast::<U32>().read_unaligned(), offset)
            } else {
                spaced::<T, SIZE>(first, SIZE, offset)
            }
        }
    }

    /// Of the elements that are `step` bytes apart, from `first` on.
    #[inline]
    pub(super) unsafe fn spaced<T: Stored, const SIZE: usize>(first: *const u8, step: usize, offset: usize) -> T::Lanes {
        check_leaf::<T, SIZE>(offset);
        // SAFETY: the caller's promise. A gather's numbers do not wrap, for the step is short.
        unsafe {
            if const { is_transposed::<T, SIZE>() } {
                transposed::<T, SIZE>(|lane| first.add(lane * step), offset)
            } else if const { is_in_a_word::<T, SIZE>() } && step <= u32::MAX as usize / WIDTH {
                let numbers = I32::counting(0).to_u32().mul(U32::splat(step as u32 / 4));
                unpack::<T>(memory::gather(first.add(offset & !3), numbers), offset % 4)
            } else {
                spaced_one_by_one::<T>(first.add(offset), step)
            }
        }
    }

    /// As [`spaced`], for a step that is no constant. Its addresses would crowd a loop's registers.
    #[inline(never)]
    pub(super) unsafe fn spaced_by_any<T: Stored, const SIZE: usize>(first: *const u8, step: usize, offset: usize) -> T::Lanes {
        // SAFETY: the caller's promise.
        unsafe { spaced::<T, SIZE>(first, step, offset) }
    }

    /// Of the elements with these numbers.
    #[inline]
    pub(crate) unsafe fn numbered<T: Stored, const SIZE: usize>(base: *const u8, elements: U32, offset: usize) -> T::Lanes {
        check_leaf::<T, SIZE>(offset);
        // SAFETY: the caller's promise.
        unsafe {
            if const { is_transposed::<T, SIZE>() } {
                transposed::<T, SIZE>(|lane| base.add(elements.lane(lane) as usize * SIZE), offset)
            } else if const { SIZE == 4 && is_in_a_word::<T, SIZE>() } {
                unpack::<T>(memory::gather(base, elements), offset)
            } else {
                numbered_one_by_one::<T, SIZE>(base.add(offset), &elements)
            }
        }
    }

    /// Of the elements of a row from `x` on, each index clamped between zero and `last`.
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn clamped<T: Stored, const SIZE: usize>(row: *const u8, x: i32, last: i32, offset: usize) -> T::Lanes {
        check_leaf::<T, SIZE>(offset);
        let elements = I32::counting(x).clamp_index(I32::splat(last)).to_u32();
        // SAFETY: every lane is clamped to the row.
        unsafe {
            if const { SIZE == 4 && is_in_a_word::<T, SIZE>() } {
                unpack::<T>(memory::gather_close(row, elements, last as u32), offset)
            } else {
                numbered::<T, SIZE>(row, elements, offset)
            }
        }
    }

    /// LLVM merges the loads and shuffles that the leaves of one element have in common.
    #[inline]
    unsafe fn transposed<T: Stored, const SIZE: usize>(element: impl Fn(usize) -> *const u8, offset: usize) -> T::Lanes {
        // SAFETY: the words lie within each element. The last pair of three words overlaps the first.
        let words = unsafe {
            if const { SIZE == 16 } {
                memory::quads(element)[offset / 4]
            } else {
                let start = if offset < 8 { 0 } else { 4 };
                memory::pairs(|lane| element(lane).add(start))[(offset - start) / 4]
            }
        };
        unpack::<T>(words, offset % 4)
    }

    /// The leaf that starts so many bytes into each word.
    #[inline]
    fn unpack<T: Stored>(words: U32, offset: usize) -> T::Lanes {
        if const { T::IS_VALUE } {
            return bytemuck::cast(words);
        }
        let unused = 32 - 8 * size_of::<T>() as u32;
        let high = words.shl(U32::splat(unused - 8 * offset as u32));
        let low = high.shr(U32::splat(unused)).to_i32();
        match T::FORMAT {
            Format::I8 | Format::I16 => bytemuck::cast(high.to_i32().shr(I32::splat(unused as i32))),
            Format::Unorm8 | Format::Unorm16 => bytemuck::cast(low.to_f32().div(F32::splat((u32::MAX >> unused) as f32))),
            Format::F16 => bytemuck::cast(F32::from_fn(|lane| crate::f16::from_bits(low.lane(lane) as u16).to_f32())),
            _ => bytemuck::cast(low),
        }
    }

    /// Out of line, as is the next, so that each kernel does not pay to compile it.
    #[inline(never)]
    unsafe fn spaced_one_by_one<T: Stored>(first_leaf: *const u8, step: usize) -> T::Lanes {
        // SAFETY: the caller has checked the leaf.
        T::Lanes::from_fn(|lane| unsafe { *first_leaf.add(lane * step).cast::<T>() }.load())
    }

    #[inline(never)]
    unsafe fn numbered_one_by_one<T: Stored, const SIZE: usize>(first_leaf: *const u8, elements: &U32) -> T::Lanes {
        // SAFETY: the caller has checked the leaf.
        T::Lanes::from_fn(|lane| unsafe { *first_leaf.add(elements.lane(lane) as usize * SIZE).cast::<T>() }.load())
    }
}
