//! Streams from and to the arrays of `ndarray`.

use crate::error::fail;
use crate::platform::host_buffer;
use crate::{Context, Element, Result, Stream};
use ndarray::{Array, ArrayRef, Dimension, IxDyn};

impl Context {
    /// A stream with the shape and elements of an array of one to four axes, however that is laid
    /// out in memory. It needs the feature `ndarray`.
    pub fn stream_from_ndarray<T: Element, D: Dimension>(
        &self,
        array: &ArrayRef<T, D>,
    ) -> Result<Stream<T>> {
        let stream = self.stream(array.shape())?;
        if let Some(in_order) = array.as_slice() {
            stream.upload(in_order)?;
        } else {
            let mut in_order = host_buffer(array.len())?;
            in_order.iter_mut().zip(array.iter()).for_each(|(to, from)| *to = *from);
            stream.upload(&in_order)?;
        }
        Ok(stream)
    }
}

impl<T: Element> Stream<T> {
    /// An array with its shape and elements. `D` has as many axes as it has, or is `IxDyn`. It needs
    /// the feature `ndarray`.
    pub fn to_ndarray<D: Dimension>(&self) -> Result<Array<T, D>> {
        let shape = self.shape();
        if let Some(rank) = D::NDIM.filter(|&rank| rank != shape.rank()) {
            fail!(Shape, "the stream {shape} cannot become an array of rank {rank}");
        }
        let array = Array::from_shape_vec(IxDyn(&shape.extents()), self.to_vec()?);
        match array.and_then(Array::into_dimensionality) {
            Ok(array) => Ok(array),
            Err(_) => fail!(Shape, "the stream {shape} took another shape while it was copied"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Context, ErrorKind, Options, Runtime};
    use ndarray::{Array2, Array3, ArrayD, Ix1, arr0, array, s};

    fn context() -> Context {
        Context::with_options(Options::default().on(Runtime::Cpu)).unwrap()
    }

    #[test]
    fn shape_and_order_survive_both_ways() {
        let array = Array3::from_shape_fn((2, 3, 4), |(z, y, x)| (100 * z + 10 * y + x) as i32);
        let stream = context().stream_from_ndarray(&array).unwrap();
        assert_eq!(stream.shape(), [2, 3, 4]);
        assert_eq!(stream.to_vec().unwrap()[..6], [0, 1, 2, 3, 10, 11]);
        assert_eq!(stream.to_ndarray().unwrap(), array);
        let view: ArrayD<i32> = stream.view([1..2, 0..2, 3..4]).unwrap().to_ndarray().unwrap();
        assert_eq!(view, array![[[103], [113]]].into_dyn());
    }

    #[test]
    fn transposed_and_strided_arrays_are_read_by_index() {
        let (cx, array) = (context(), array![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]]);
        let transposed = cx.stream_from_ndarray(&array.t()).unwrap();
        assert_eq!(transposed.shape(), [3, 2]);
        assert_eq!(transposed.to_vec().unwrap(), [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
        let strided = cx.stream_from_ndarray(&array.slice(s![..;-1, ..;2])).unwrap();
        assert_eq!(strided.to_vec().unwrap(), [4.0, 6.0, 1.0, 3.0]);
    }

    #[test]
    fn an_empty_array_keeps_its_shape() {
        let stream = context().stream_from_ndarray(&Array2::<u8>::zeros((0, 5))).unwrap();
        assert_eq!(stream.to_ndarray::<ndarray::Ix2>().unwrap().dim(), (0, 5));
    }

    #[test]
    fn a_wrong_rank_is_an_error() {
        let cx = context();
        assert_eq!(cx.stream_from_ndarray(&arr0(1u32)).unwrap_err().kind(), ErrorKind::Shape);
        let error = cx.stream::<f32>([2, 3]).unwrap().to_ndarray::<Ix1>().unwrap_err();
        assert_eq!(error.to_string(), "the stream <2, 3> cannot become an array of rank 1");
    }
}
