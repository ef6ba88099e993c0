//! Turns the indices of an indirect operation into the numbers of the elements that they address.

use super::memory::Buffer;
use crate::backend::Region;
use crate::native::float;
use crate::shape::Axes;
use brook_kernel::ir::{Format, Layout};

/// Indices that are resolved at once, so that no loop has to tell their kinds apart for each one.
pub(super) const BATCH: usize = 4096;
/// Stands for an index that is out of range. No stream has an element of this number.
pub(super) const STRAY: u32 = u32::MAX;

/// How the indices of one type address one array.
pub(super) struct Addressing {
    format: Format,
    lanes: usize,
    extents: Axes,
    clamps: bool,
}

impl Addressing {
    pub fn new(index: &Layout, array: &Region, clamps: bool) -> Addressing {
        let (format, lanes) = (index.leaves[0].format, index.leaves.len());
        let extents = if lanes == 1 { [array.len(), 1, 1, 1] } else { array.extents };
        Addressing { format, lanes, extents, clamps }
    }

    /// Replaces `places` with the numbers of the elements that some indices address.
    pub fn resolve(&self, words: &[u32], places: &mut Vec<u32>) {
        let resolve =
            [Self::of_lanes::<1>, Self::of_lanes::<2>, Self::of_lanes::<3>, Self::of_lanes::<4>];
        places.clear();
        resolve[self.lanes - 1](self, words, places);
    }

    fn of_lanes<const LANES: usize>(&self, words: &[u32], places: &mut Vec<u32>) {
        let indices = words.as_chunks::<LANES>().0;
        match self.format {
            Format::F32 => {
                self.of_signed(indices, places, |word| float::index(f32::from_bits(word)))
            }
            Format::I32 => self.of_signed(indices, places, |word| word as i32),
            _ => self.extend(indices, places, |word| (word, false)),
        }
    }

    fn of_signed<const LANES: usize>(
        &self,
        indices: &[[u32; LANES]],
        places: &mut Vec<u32>,
        read: impl Fn(u32) -> i32,
    ) {
        self.extend(indices, places, |word| (read(word).max(0) as u32, read(word) < 0));
    }

    /// `read` gives a lane's position, or zero, and whether it is negative. The loop has no
    /// branches, so that the compiler vectorises it.
    fn extend<const LANES: usize>(
        &self,
        indices: &[[u32; LANES]],
        places: &mut Vec<u32>,
        read: impl Fn(u32) -> (u32, bool),
    ) {
        let Addressing { extents, clamps, .. } = *self;
        places.extend(indices.iter().map(|index| {
            let (mut place, mut is_outside) = (0, false);
            for lane in (0..LANES).rev() {
                let (position, is_negative) = read(index[lane]);
                place = place * extents[lane] + position.min(extents[lane] - 1);
                is_outside |= is_negative | (position >= extents[lane]);
            }
            if is_outside & !clamps { STRAY } else { place }
        }));
    }
}

/// A whole index stream, a batch at a time.
pub(super) struct Indices<'w> {
    words: &'w [u32],
    addressing: Addressing,
}

impl<'w> Indices<'w> {
    pub fn new(index: &'w Region, array: &Region, clamps: bool) -> Indices<'w> {
        // SAFETY: no work writes what it reads.
        let words = unsafe { Buffer::of(&index.storage).items() };
        Indices { words, addressing: Addressing::new(&index.storage.layout, array, clamps) }
    }

    pub fn batches(&self) -> usize {
        self.words.len().div_ceil(BATCH * self.addressing.lanes)
    }

    /// The numbers of the elements that one batch addresses.
    pub fn resolve(&self, batch: usize, places: &mut Vec<u32>) {
        let words = self.words.chunks(BATCH * self.addressing.lanes).nth(batch);
        self.addressing.resolve(words.unwrap_or_default(), places);
    }
}

/// The number of the first index that is outside an array, and how many are. `words` are the index's.
pub(crate) fn indices_outside(
    words: &[u32],
    index: &Region,
    array: &Region,
) -> Option<(usize, usize)> {
    let indices =
        Indices { words, addressing: Addressing::new(&index.storage.layout, array, false) };
    let (mut places, mut found) = (Vec::new(), None);
    for batch in 0..indices.batches() {
        indices.resolve(batch, &mut places);
        for (_, number) in places.iter().zip(batch * BATCH..).filter(|&(&place, _)| place == STRAY)
        {
            found.get_or_insert((number, 0)).1 += 1;
        }
    }
    found
}
