//! The positions that the lanes stand for.

use crate::native::WIDTH;

/// A span is a stretch of a row, of up to so many chunks.
pub(super) const MOST_CHUNKS: usize = 32;
pub(super) const MOST_LANES: usize = MOST_CHUNKS * WIDTH;

/// A set of the chunks of a span, or of the lanes of a chunk.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Bits(pub u32);

impl Bits {
    pub const NONE: Bits = Bits(0);
    pub const FIRST: Bits = Bits(1);
    pub const LANES: Bits = Bits((1 << WIDTH) - 1);
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let nth = self.0.trailing_zeros() as usize;
        self.0 &= self.0.wrapping_sub(1);
        Some(nth)
    }
}

/// Chunks that follow each other.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first: usize,
    pub len: usize,
}

/// A set of chunks as stretches. The chunk that overlaps another is a stretch of its own.
#[derive(Clone, Copy)]
pub(super) struct Stretches {
    pub chunks: Bits,
    pub overlapping: Bits,
}

impl Iterator for Stretches {
    type Item = Stretch;

    #[inline(always)]
    fn next(&mut self) -> Option<Stretch> {
        let left = u64::from(self.chunks.0);
        if left == 0 {
            return None;
        }
        let first = left.trailing_zeros();
        let len = ((left & !u64::from(self.overlapping.0)) >> first | 1).trailing_ones();
        self.chunks.0 = (left >> (first + len) << (first + len)) as u32;
        Some(Stretch { first: first as usize, len: len as usize })
    }
}

/// Every lane has a real position. The last chunk overlaps the one before, to be full, and a span
/// that is narrower than a chunk repeats its last position.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// Of its first position in the run.
    pub offset: [usize; 3],
    pub width: usize,
}

impl Span {
    /// The spans of a row, which are about equally wide.
    pub fn of_row(width: usize, chunks: usize, [y, z]: [usize; 2]) -> impl Iterator<Item = Span> {
        let step = width.div_ceil(width.div_ceil(chunks * WIDTH)).next_multiple_of(WIDTH);
        (0..width)
            .step_by(step)
            .map(move |x| Span { offset: [x, y, z], width: step.min(width - x) })
    }

    pub fn chunks(self) -> Bits {
        Bits(u32::MAX >> (MOST_CHUNKS - self.width.div_ceil(WIDTH)))
    }

    /// The last chunk, unless the width is a whole number of them.
    pub fn overlapping(self) -> Bits {
        Bits(if self.width.is_multiple_of(WIDTH) { 0 } else { 1 << (self.width / WIDTH) })
    }

    /// Whether the lanes of each chunk are neighbours.
    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.width >= WIDTH
    }

    /// The column of a lane, counted from the span's first.
    #[inline(always)]
    pub fn column(self, chunk: usize, lane: usize) -> usize {
        ((chunk * WIDTH).min(self.width.saturating_sub(WIDTH)) + lane).min(self.width - 1)
    }

    /// Whether no earlier lane has the same column.
    pub fn is_fresh(self, chunk: usize, lane: usize) -> bool {
        if self.is_full() { self.column(chunk, lane) >= chunk * WIDTH } else { lane < self.width }
    }
}
