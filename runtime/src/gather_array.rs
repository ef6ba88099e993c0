//! What a kernel takes for a gather array whose extents it declares.

use crate::error::fail;
use crate::raw_stream::Argument;
use crate::{Element, Result, Shape, Stream};

/// An argument for a gather array with declared extents, such as `float weights[3][3]`.
///
/// It is a [`Stream`], whose real shape counts, or host memory, which is copied at the call: a
/// slice, a vector or a nested array with as many elements as the kernel declares.
pub trait GatherArray<T: Element> {
    #[doc(hidden)]
    fn argument(&self, parameter: &str, extents: &[usize]) -> Result<Argument<'_>>;
}

impl<T: Element> GatherArray<T> for Stream<T> {
    fn argument(&self, _: &str, _: &[usize]) -> Result<Argument<'_>> {
        Ok(Argument::Stream(self.raw()))
    }
}

impl<T: Element> GatherArray<T> for [T] {
    fn argument(&self, parameter: &str, extents: &[usize]) -> Result<Argument<'_>> {
        let shape = Shape::new(extents)?;
        if self.len() != shape.len() {
            fail!(
                Shape,
                "`{parameter}` is declared as {shape}, but the array given for it has {} elements",
                self.len()
            );
        }
        Ok(Argument::Array(bytemuck::cast_slice(self), shape))
    }
}

macro_rules! as_slice {
    ($([$($len:ident)*] $ty:ty => $($flatten:ident).*;)*) => {$(
        impl<T: Element $(, const $len: usize)*> GatherArray<T> for $ty {
            fn argument(&self, parameter: &str, extents: &[usize]) -> Result<Argument<'_>> {
                self$(.$flatten())*.argument(parameter, extents)
            }
        }
    )*};
}

as_slice! {
    [] Vec<T> => as_slice;
    [X] [T; X] => as_slice;
    [X Y] [[T; X]; Y] => as_flattened;
    [X Y Z] [[[T; X]; Y]; Z] => as_flattened.as_flattened;
    [X Y Z W] [[[[T; X]; Y]; Z]; W] => as_flattened.as_flattened.as_flattened;
}
