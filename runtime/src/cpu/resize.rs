//! Repeat and stride: how an input of other extents, or an iterator, is read over a patch.

use super::patch::{Patch, offset};
use crate::backend::Ramp;
use crate::native::Address;
use crate::shape::Axes;

#[derive(Clone, Copy)]
pub(super) struct Resize {
    pub from: Axes,
    pub to: Axes,
}

impl Resize {
    /// What a position of the domain reads.
    pub fn position(self, at: Axes) -> Axes {
        std::array::from_fn(|axis| match (self.from[axis], self.to[axis]) {
            (1, _) => 0,
            (from, to) if from == to => at[axis],
            (from, to) => (u64::from(at[axis]) * u64::from(from) / u64::from(to)) as u32,
        })
    }

    /// The strides that step through the input as a patch reads it, if there are any.
    pub fn strides(self, patch: Patch, mut strides: [usize; 4]) -> Option<[usize; 4]> {
        for axis in (0..3).filter(|&axis| patch.size[axis] > 1 && self.from[axis] != self.to[axis])
        {
            strides[axis] = (axis > 0 && self.from[axis] == 1).then_some(0)?;
        }
        Some(strides)
    }

    /// Copies out the elements, of `size` bytes, that a patch reads.
    ///
    /// # Safety
    ///
    /// `input` must be a readable box with these strides and the extents `from`, and `to` must be
    /// the caller's own, with room for the patch.
    pub unsafe fn pack(
        self,
        patch: Patch,
        (input, strides): (Address, [usize; 4]),
        size: usize,
        to: Address,
    ) {
        if let Some(repeat) = repeater(size).filter(|_| self.repeats_rows(patch)) {
            let first = input.plus(offset(self.position(patch.origin), strides) * size);
            // SAFETY: the caller's promise, and the patch reads the first element of consecutive rows.
            return unsafe { repeat(first, strides[1], patch.size, to) };
        }
        let row_bytes = patch.size[0] * size;
        for (row, [x, y, z, w]) in self.rows(patch).enumerate() {
            let (from, to) =
                (input.plus(offset([0, y, z, w], strides) * size), to.plus(row * row_bytes));
            // SAFETY: resizing gives positions in the box, and every write is within this row of `to`.
            unsafe {
                if self.from[0] == self.to[0] {
                    from.plus(x as usize * size).copy_to(to, row_bytes);
                } else if self.from[0] == 1 {
                    from.copy_to(to, size);
                    for done in std::iter::successors(Some(size), |done| Some(2 * done))
                        .take_while(|&done| done < row_bytes)
                    {
                        to.copy_to(to.plus(done), done.min(row_bytes - done));
                    }
                } else {
                    for (slot, x) in self.columns(patch).enumerate() {
                        from.plus(x as usize * size).copy_to(to.plus(slot * size), size);
                    }
                }
            }
        }
    }

    /// Whether a patch is one plane, each of whose rows repeats the next element of a column.
    fn repeats_rows(self, patch: Patch) -> bool {
        self.from[0] == 1 && self.from[1] == self.to[1] && patch.size[2] == 1
    }

    /// Computes the elements of an iterator that a patch reads.
    pub fn tabulate(self, patch: Patch, ramp: &Ramp, lanes: usize, to: &mut [f32]) {
        let tabulate = [
            Self::tabulate_lanes::<1>,
            Self::tabulate_lanes::<2>,
            Self::tabulate_lanes::<3>,
            Self::tabulate_lanes::<4>,
        ];
        tabulate[lanes - 1](self, patch, ramp, to);
    }

    fn tabulate_lanes<const LANES: usize>(self, patch: Patch, ramp: &Ramp, to: &mut [f32]) {
        for (first, row) in
            self.rows(patch).zip(to.as_chunks_mut::<LANES>().0.chunks_mut(patch.size[0]))
        {
            row.fill(std::array::from_fn(|lane| ramp.lane(lane, first)));
            for lane in (0..LANES).filter(|&lane| ramp.axis[lane] == 0) {
                // As `Ramp::lane`. A column fits an `i32`, whose conversion the compiler can vectorise.
                let value = |x: u32| {
                    ramp.start[lane] + x as i32 as f32 * ramp.span[lane] / ramp.divisor[lane]
                };
                if self.from[0] == self.to[0] {
                    row.iter_mut()
                        .enumerate()
                        .for_each(|(slot, element)| element[lane] = value(first[0] + slot as u32));
                } else {
                    row.iter_mut()
                        .zip(self.columns(patch))
                        .for_each(|(element, x)| element[lane] = value(x));
                }
            }
        }
    }

    /// What the first position of each row of a patch reads.
    fn rows(self, patch: Patch) -> impl Iterator<Item = Axes> {
        let ([_, height, depth], [x, y, z, w]) = (patch.size, patch.origin);
        (z..z + depth as u32)
            .flat_map(move |z| (y..y + height as u32).map(move |y| self.position([x, y, z, w])))
    }

    /// The column that each position of a row reads. A remainder is carried, to spare a division for each.
    fn columns(self, patch: Patch) -> impl Iterator<Item = u32> {
        let (from, to) = (u64::from(self.from[0]), u64::from(self.to[0]));
        let (step, carry, start) = (from / to, from % to, u64::from(patch.origin[0]) * from);
        let (mut column, mut remainder) = (start / to, start % to);
        (0..patch.size[0]).map(move |_| {
            let (here, carries) = (column as u32, remainder + carry >= to);
            remainder = remainder + carry - if carries { to } else { 0 };
            column += step + u64::from(carries);
            here
        })
    }
}

type Repeater = unsafe fn(Address, usize, [usize; 3], Address);

/// [`repeat`] for the common sizes of element, which short rows need: they cannot pay for a call each.
fn repeater(size: usize) -> Option<Repeater> {
    match size {
        4 => Some(repeat::<4>),
        8 => Some(repeat::<8>),
        12 => Some(repeat::<12>),
        16 => Some(repeat::<16>),
        _ => None,
    }
}

/// Fills each row of a plane with one element of a column, whose elements are `stride` apart.
///
/// # Safety
///
/// The column must be readable, and `to` must be the caller's own, with room for the plane.
unsafe fn repeat<const SIZE: usize>(
    column: Address,
    stride: usize,
    [width, height, _]: [usize; 3],
    to: Address,
) {
    // SAFETY: the caller's promise.
    let plane =
        unsafe { std::slice::from_raw_parts_mut(to.0.cast::<[u8; SIZE]>(), width * height) };
    for (y, row) in plane.chunks_exact_mut(width).enumerate() {
        // SAFETY: the column has an element for each row.
        row.fill(unsafe { *column.plus(y * stride * SIZE).0.cast() });
    }
}
