//! Boxes of a domain, each small enough for one call of a kernel's code.

use crate::backend::Extent;
use crate::shape::Axes;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch {
    pub origin: Axes,
    pub size: [usize; 3],
}

/// The patches of one size that cover an extent, in row-major order. The last on each axis may be smaller.
pub(super) struct Tiling {
    extent: Extent,
    step: Axes,
    counts: Axes,
}

impl Tiling {
    pub fn new(extent: Extent, [width, height, depth]: [u32; 3]) -> Tiling {
        let step = [width, height, depth, 1];
        Tiling {
            extent,
            step,
            counts: std::array::from_fn(|axis| extent.size[axis].div_ceil(step[axis])),
        }
    }

    pub fn len(&self) -> usize {
        self.counts.iter().map(|&count| count as usize).product()
    }

    /// The patches with these numbers.
    pub fn patches(&self, numbers: Range<usize>) -> impl Iterator<Item = Patch> {
        let mut index = position_of(numbers.start, self.counts);
        numbers.map(move |_| {
            let start = |axis: usize| index[axis] * self.step[axis];
            let size =
                |axis: usize| self.step[axis].min(self.extent.size[axis] - start(axis)) as usize;
            let origin = std::array::from_fn(|axis| self.extent.origin[axis] + start(axis));
            let patch = Patch { origin, size: [size(0), size(1), size(2)] };
            for (index, count) in index.iter_mut().zip(self.counts) {
                *index += 1;
                if *index < count {
                    break;
                }
                *index = 0;
            }
            patch
        })
    }
}

/// How many elements a position is from the first.
#[inline]
pub(super) fn offset([x, y, z, w]: Axes, strides: [usize; 4]) -> usize {
    x as usize + y as usize * strides[1] + z as usize * strides[2] + w as usize * strides[3]
}

/// The position of the element with this row-major number.
#[inline]
pub(crate) fn position_of(number: usize, extents: Axes) -> Axes {
    let mut rest = number as u32;
    extents.map(|extent| {
        let (quotient, position) =
            if rest < extent { (0, rest) } else { (rest / extent, rest % extent) };
        rest = quotient;
        position
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_start_at_the_origin_and_shrink_at_the_far_edges() {
        let extent = Extent { domain: [9, 9, 1, 1], origin: [1, 2, 0, 0], size: [5, 3, 1, 1] };
        let tiling = Tiling::new(extent, [4, 2, 1]);
        let patches: Vec<_> =
            tiling.patches(1..tiling.len()).map(|patch| (patch.origin, patch.size)).collect();
        assert_eq!(
            patches,
            [([5, 2, 0, 0], [1, 2, 1]), ([1, 4, 0, 0], [4, 1, 1]), ([5, 4, 0, 0], [1, 1, 1])]
        );
    }
}
