//! The extents of streams and of the part of a domain that a call covers.

use crate::Result;
use crate::error::fail;

/// One number for each of the four axes, `.x` (the last axis) first.
pub(crate) type Axes = [u32; 4];

/// Positions are `int`s in kernels.
const MAX_EXTENT: usize = 1 << 31;

/// The extents of a stream: one to four axes, row-major.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    pub(crate) rank: u8,
    /// Missing leading axes are 1.
    pub(crate) axes: Axes,
}

impl Shape {
    /// The shape of lowest rank that has these extents.
    pub(crate) fn of_axes(axes: Axes) -> Shape {
        Shape { rank: axes.iter().rposition(|&extent| extent != 1).unwrap_or(0) as u8 + 1, axes }
    }

    /// A shape from its extents, slowest axis first.
    ///
    /// An axis holds at most 2^31 elements, and a stream fewer than 2^32.
    pub fn new(extents: &[usize]) -> Result<Shape> {
        if !(1..=4).contains(&extents.len()) {
            fail!(Shape, "a stream has one to four axes, not {}", extents.len());
        }
        let len = extents.iter().try_fold(1usize, |len, &extent| len.checked_mul(extent.max(1)));
        if extents.iter().any(|&extent| extent > MAX_EXTENT)
            || len.is_none_or(|len| len > u32::MAX as usize)
        {
            let (shape, most) = (spell(extents), u32::MAX);
            fail!(
                Limit,
                "a stream of {shape} is too large: the limit is {MAX_EXTENT} on an axis and {most} in all"
            );
        }
        let mut axes = [1; 4];
        for (axis, &extent) in axes.iter_mut().zip(extents.iter().rev()) {
            *axis = extent as u32;
        }
        Ok(Shape { rank: extents.len() as u8, axes })
    }

    /// One axis of a length that some stream already has.
    pub(crate) fn line(len: u32) -> Shape {
        Shape { rank: 1, axes: [len, 1, 1, 1] }
    }

    /// The extents, slowest axis first.
    pub fn extents(&self) -> Vec<usize> {
        self.axes[..self.rank()].iter().rev().map(|&extent| extent as usize).collect()
    }

    /// How many axes it has.
    pub fn rank(&self) -> usize {
        usize::from(self.rank)
    }

    /// How many elements it holds.
    pub fn len(&self) -> usize {
        count(self.axes) as usize
    }

    /// Whether an extent is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// The number of elements in a box that lies within some stream.
pub(crate) fn count(extents: Axes) -> u32 {
    extents.iter().product()
}

/// Elements from one step along each axis to the next, when rows follow each other with no gaps.
pub(crate) fn dense_strides([x, y, z, _]: Axes) -> Axes {
    [1, x, x * y, x * y * z]
}

fn spell(extents: &[usize]) -> String {
    format!("<{}>", extents.iter().map(usize::to_string).collect::<Vec<_>>().join(", "))
}

/// As it is declared in Brook: `<10, 20>`.
impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&spell(&self.extents()))
    }
}

impl std::fmt::Debug for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl<const N: usize> PartialEq<[usize; N]> for Shape {
    fn eq(&self, extents: &[usize; N]) -> bool {
        self.extents() == extents
    }
}

/// What can describe a shape: a length, or extents with the slowest axis first.
pub trait IntoShape {
    /// The shape, if it is a valid one.
    fn into_shape(self) -> Result<Shape>;
}

impl IntoShape for Shape {
    fn into_shape(self) -> Result<Shape> {
        Ok(self)
    }
}

impl IntoShape for usize {
    fn into_shape(self) -> Result<Shape> {
        Shape::new(&[self])
    }
}

impl<const N: usize> IntoShape for [usize; N] {
    fn into_shape(self) -> Result<Shape> {
        Shape::new(&self)
    }
}

impl IntoShape for &[usize] {
    fn into_shape(self) -> Result<Shape> {
        Shape::new(self)
    }
}

/// The part of its domain that one call covers: Brook's `domainOffset` and `domainSize`.
///
/// Positions include the offset, and elements outside keep their values. Like shapes, offsets and
/// sizes name the slowest axis first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Domain {
    pub(crate) offset: [usize; 4],
    pub(crate) size: [Option<usize>; 4],
}

impl Domain {
    /// The whole domain.
    pub fn new() -> Domain {
        Domain::default()
    }

    /// Starts at this position. With no size, the call runs from there to the end of each axis.
    #[must_use]
    pub fn offset<const N: usize>(mut self, offset: [usize; N]) -> Domain {
        const { assert!(N <= 4, "a domain has at most four axes") };
        self.offset.iter_mut().zip(offset.iter().rev()).for_each(|(axis, &start)| *axis = start);
        self
    }

    /// Covers so many elements on each axis. A kernel with no output stream may be given any size.
    #[must_use]
    pub fn size<const N: usize>(mut self, size: [usize; N]) -> Domain {
        const { assert!(N <= 4, "a domain has at most four axes") };
        self.size
            .iter_mut()
            .zip(size.iter().rev())
            .for_each(|(axis, &extent)| *axis = Some(extent));
        self
    }
}
