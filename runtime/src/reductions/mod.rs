//! The reductions that every stream of numbers has. They are ordinary kernels, and fuse as others do.

mod kernels;

use crate::error::fail;
use crate::raw_stream::{self, Argument};
use crate::{Context, Domain, Element, ErrorKind, Options, Result, Runtime, Stream};
use bytemuck::Zeroable;
use kernels::{HasKernels, Made};
use std::convert::identity;

/// `f32`, `f64` and the integers of 32 and 64 bits: what has ready-made reductions.
pub trait Reducible: Element + HasKernels {}

/// Defines a method that waits for the one element of a stream, and one that does not block.
macro_rules! both_forms {
    ($($(#[$doc:meta])* $name:ident $asynchronous:ident($this:ident $(, $other:ident)?) -> $result:ty = $finish:ident($queued:expr);)*) => {$(
        $(#[$doc])*
        pub fn $name(&$this $(, $other: &Stream<T>)?) -> Result<$result> {
            let mut element = [Zeroable::zeroed()];
            let outcome = $queued.and_then(|it| it.download(&mut element));
            outcome.map_err(|it| it.or_await(concat!("`", stringify!($asynchronous), "`")))?;
            Ok($finish(element[0]))
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), without blocking.")]
        pub async fn $asynchronous(&$this $(, $other: &Stream<T>)?) -> Result<$result> {
            let queued = match $queued {
                // The device lacks the type.
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let cpu = Context::with_options(Options::default().on(Runtime::Cpu))?;
                    return $this.copied_to(&cpu).await?.$name($(&$other.copied_to(&cpu).await?)?);
                }
                queued => queued?,
            };
            Ok($finish(queued.to_vec_async()?.await?[0]))
        }
    )*};
}

impl<T: Reducible> Stream<T> {
    both_forms! {
        /// The sum of the elements, which is zero if there are none. Integers wrap.
        sum sum_async(self) -> T = identity(self.summed());
        /// The least element. NaN loses to a number. An empty stream is an error.
        min min_async(self) -> T = identity(self.reduced(&T::kernels().min));
        /// The greatest element. NaN loses to a number. An empty stream is an error.
        max max_async(self) -> T = identity(self.reduced(&T::kernels().max));
        /// The position of the first element that equals [`min`](Self::min), in row-major order.
        min_position min_position_async(self) -> usize = position(self.located(&T::kernels().min));
        /// The position of the first element that equals [`max`](Self::max), in row-major order.
        max_position max_position_async(self) -> usize = position(self.located(&T::kernels().max));
        /// The sum of the products of this stream's elements and those of another, which has the same shape.
        dot dot_async(self, other) -> T = identity(self.products(other).and_then(|it| it.summed()));
    }

    async fn copied_to(&self, context: &Context) -> Result<Stream<T>> {
        context.stream_from(self.shape(), &self.to_vec_async()?.await?)
    }

    fn summed(&self) -> Result<Stream<T>> {
        if self.is_empty() { self.context().stream(1) } else { self.reduced(&T::kernels().sum) }
    }

    /// A stream of one element.
    fn reduced(&self, function: &Made) -> Result<Stream<T>> {
        let result = self.context().stream(1)?;
        raw_stream::call(
            function,
            &[self.raw(), result.raw()].map(Argument::Stream),
            Domain::new(),
        )?;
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

    fn products(&self, other: &Stream<T>) -> Result<Stream<T>> {
        if self.shape().axes != other.shape().axes {
            fail!(
                Shape,
                "a dot product needs streams of one shape, not {} and {}",
                self.shape(),
                other.shape()
            );
        }
        self.combine(&T::kernels().product, other)
    }

    fn located(&self, function: &Made) -> Result<Stream<u32>> {
        self.combine::<u32>(&T::kernels().locate, &self.reduced(function)?)?
            .reduced(&u32::kernels().min)
    }
}

/// Nothing equals the extreme of a stream of NaNs.
fn position(first: u32) -> usize {
    if first == kernels::NOWHERE { 0 } else { first as usize }
}
