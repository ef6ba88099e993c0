//! The reductions that every stream of numbers has. They are ordinary kernels, and fuse as others do.

mod kernels;

use crate::error::fail;
use crate::raw_stream::{self, Argument};
use crate::{Domain, Element, Result, Stream};
use kernels::{HasKernels, Made};

/// `f32`, `f64` and the integers of 32 and 64 bits: what has ready-made reductions.
pub trait Reducible: Element + HasKernels {}

impl<T: Reducible> Stream<T> {
    /// The sum of the elements, which is zero if there are none. Integers wrap.
    pub fn sum(&self) -> Result<T> {
        if self.is_empty() { Ok(T::zeroed()) } else { self.reduce(&T::kernels().sum) }
    }

    fn reduce(&self, function: &Made) -> Result<T> {
        let (arguments, mut result) =
            ([Argument::Stream(self.raw()), Argument::Result], T::zeroed());
        raw_stream::reduce(function, &arguments, bytemuck::bytes_of_mut(&mut result))?;
        Ok(result)
    }

    /// A stream of this shape, which a kernel makes of this one and `other`.
    fn combine<U: Element>(&self, kernel: &Made, other: &Stream<T>) -> Result<Stream<U>> {
        let result = self.context().stream(self.shape())?;
        raw_stream::call(
            kernel,
            &[self.raw(), other.raw(), result.raw()].map(Argument::Stream),
            Domain::new(),
        )?;
        Ok(result)
    }

    /// The least element. NaN loses to a number. An empty stream is an error.
    pub fn min(&self) -> Result<T> {
        self.reduce(&T::kernels().min)
    }

    /// The greatest element. NaN loses to a number. An empty stream is an error.
    pub fn max(&self) -> Result<T> {
        self.reduce(&T::kernels().max)
    }

    /// The position of the first element that equals [`min`](Self::min), in row-major order.
    pub fn min_position(&self) -> Result<usize> {
        self.position_of(&T::kernels().min)
    }

    /// The position of the first element that equals [`max`](Self::max), in row-major order.
    pub fn max_position(&self) -> Result<usize> {
        self.position_of(&T::kernels().max)
    }

    /// The sum of the products of this stream's elements and those of another, which has the same shape.
    pub fn dot(&self, other: &Stream<T>) -> Result<T> {
        if self.shape().axes != other.shape().axes {
            fail!(
                Shape,
                "a dot product needs streams of one shape, not {} and {}",
                self.shape(),
                other.shape()
            );
        }
        self.combine::<T>(&T::kernels().product, other)?.sum()
    }

    fn position_of(&self, function: &Made) -> Result<usize> {
        let extreme = self.context().stream(1)?;
        raw_stream::call(
            function,
            &[self.raw(), extreme.raw()].map(Argument::Stream),
            Domain::new(),
        )?;
        let first = self.combine::<u32>(&T::kernels().locate, &extreme)?.min()?;
        // Nothing equals the extreme of a stream of NaNs.
        Ok(if first == kernels::NOWHERE { 0 } else { first as usize })
    }
}
