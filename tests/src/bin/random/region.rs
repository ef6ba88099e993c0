//! Boxes of positions.

use brook::Shape;

/// A number for each axis, `.x` first.
pub type Axes = [usize; 4];

/// Part of a stream or of a domain.
#[derive(Clone, Copy)]
pub struct Region {
    pub corner: Axes,
    pub size: Axes,
}

impl Region {
    pub fn whole(size: Axes) -> Region {
        Region { corner: [0; 4], size }
    }

    pub fn len(self) -> usize {
        self.size.iter().product()
    }

    /// The corner that lies just outside.
    pub fn end(self) -> Axes {
        std::array::from_fn(|axis| self.corner[axis] + self.size[axis])
    }

    /// Its positions, in row-major order.
    pub fn positions(self) -> impl Iterator<Item = Axes> {
        (0..self.len()).map(move |mut number| {
            std::array::from_fn(|axis| {
                let step = number % self.size[axis];
                number /= self.size[axis];
                self.corner[axis] + step
            })
        })
    }

    /// The boxes of this size that cover it, from its corner. The last ones may overhang.
    pub fn tiles(self, size: Axes) -> impl Iterator<Item = Region> {
        let counts = std::array::from_fn(|axis| self.size[axis].div_ceil(size[axis]));
        Region::whole(counts).positions().map(move |tile| Region {
            corner: std::array::from_fn(|axis| self.corner[axis] + tile[axis] * size[axis]),
            size,
        })
    }

    /// Where a position comes in [`Region::positions`], if it is inside.
    pub fn number_of(self, position: Axes) -> Option<usize> {
        (0..4).rev().try_fold(0, |number, axis| {
            let step = position[axis].checked_sub(self.corner[axis])?;
            (step < self.size[axis]).then_some(number * self.size[axis] + step)
        })
    }
}

/// Slowest axis first, as in a declaration.
impl std::fmt::Display for Region {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let rank = self.end().iter().rposition(|&end| end > 1).unwrap_or(0) + 1;
        let ranges = (0..rank).rev().map(|axis| self.corner[axis]..self.end()[axis]);
        f.debug_list().entries(ranges).finish()
    }
}

pub fn axes_of(shape: Shape) -> Axes {
    let mut extents = shape.extents();
    std::array::from_fn(|_| extents.pop().unwrap_or(1))
}

pub fn shape_of(axes: Axes, rank: usize) -> Shape {
    let extents: Vec<_> = axes[..rank].iter().rev().copied().collect();
    Shape::new(&extents).expect("random shapes are small")
}
