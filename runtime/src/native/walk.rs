//! Loops in which each lane reads along a row of its own, as in `a[x][k]`.
//!
//! A gather on every turn would take one word from each cache line. Instead, the rows are loaded
//! four words at a time, and transposed into a window that serves many turns.

use super::gather::Gather;
use super::lanes::{I32, Lanes, U32, for_lanes, memory};
use super::stored::Stored;
use std::cell::Cell;

/// How many turns a window holds.
const TURNS: usize = 64;

/// What one read in a loop has loaded. It outlives the loop, which an outer loop may run again on the same rows.
pub struct Window {
    /// The number of the first element of each lane's row.
    rows: Cell<U32>,
    /// Each lane's index in its row when the counter is zero.
    columns: Cell<I32>,
    /// The counter for the first of the words, and how many there are.
    start: Cell<i32>,
    len: Cell<u32>,
    words: [Cell<U32>; TURNS],
}

impl Default for Window {
    #[inline]
    fn default() -> Window {
        Window {
            rows: Cell::new(U32::splat(0)),
            columns: Cell::new(I32::splat(0)),
            start: Cell::new(0),
            len: Cell::new(0),
            words: [const { Cell::new(U32::splat(0)) }; TURNS],
        }
    }
}

/// One run of a loop over the rows of an array of words.
#[derive(Clone, Copy)]
pub struct Walk<'w> {
    window: &'w Window,
    base: *const u8,
    rows: U32,
    columns: I32,
    last_column: i32,
    /// The counter stays below this.
    end: i32,
}

impl<'r, const AXES: usize> Gather<'r, 4, AXES> {
    for_lanes! {
        /// The elements from an index on along `.x`, for a counter that stays below `end`.
        #[inline]
        pub fn walk<'w>(&self, window: &'w Window, index: [I32; AXES], end: i32) -> Walk<'w> where 'r: 'w {
            let (rows, columns) = (self.row_starts(index), index[0]);
            if !window.rows.replace(rows).eq(rows).and(window.columns.replace(columns).eq(columns)).all() {
                window.len.set(0);
            }
            Walk { window, base: self.base, rows, columns, last_column: self.last[0], end }
        }
    }
}

impl Walk<'_> {
    for_lanes! {
        /// The elements for a value of the counter. Their indices clamp.
        #[inline]
        pub fn at<T: Stored>(&self, counter: i32) -> T::Lanes {
            let mut nth = counter.wrapping_sub(self.window.start.get()) as u32;
            if nth >= self.window.len.get() {
                self.fill(counter);
                nth = 0;
            }
            bytemuck::cast(self.window.words[nth as usize % TURNS].get())
        }

        #[cold]
        #[inline(never)]
        fn fill(&self, start: i32) {
            let len = self.end.saturating_sub(start).clamp(1, TURNS as i32);
            let (columns, words) = (self.columns.add(I32::splat(start)), &self.window.words[..len as usize]);
            let is_inside = I32::splat(0).le(columns).and(columns.le(I32::splat(self.last_column - (len - 1))));
            if len >= 4 && is_inside.all() {
                // SAFETY: the words of every lane lie within its row.
                unsafe { self.transpose(self.rows.add(columns.to_u32()), words) };
            } else {
                self.gather(columns, words);
            }
            self.window.start.set(start);
            self.window.len.set(len as u32);
        }

        /// # Safety
        ///
        /// There must be at least four words, and the array must have as many from each of `firsts` on.
        #[inline]
        unsafe fn transpose(&self, firsts: U32, words: &[Cell<U32>]) {
            for nth in (0..words.len()).step_by(4) {
                // The last four overlap those before, to be whole.
                let nth = nth.min(words.len() - 4);
                // SAFETY: the caller's promise.
                let quads = unsafe { memory::quads(|lane| self.base.add(4 * (firsts.lane(lane) as usize + nth))) };
                words[nth..nth + 4].iter().zip(quads).for_each(|(word, lanes)| word.set(lanes));
            }
        }

        #[inline]
        fn gather(&self, columns: I32, words: &[Cell<U32>]) {
            for (nth, word) in (0..).zip(words) {
                let columns = columns.add(I32::splat(nth)).clamp_index(I32::splat(self.last_column));
                // SAFETY: the rows and the columns are clamped.
                word.set(unsafe { memory::gather(self.base, self.rows.add(columns.to_u32())) });
            }
        }
    }
}
