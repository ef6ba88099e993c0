//! Streams from and to the pictures of `image`.

use crate::element::*;
use crate::error::fail;
use crate::{Context, Result, Stream};
use bytemuck::Pod;
use image::{ImageBuffer, Luma, LumaA, Rgb, Rgba};
use std::ops::Deref;

mod private {
    pub trait Sealed {}
}

/// An element that is a pixel of the `image` crate. It needs the feature `image`.
///
/// One to four lanes are `Luma`, `LumaA`, `Rgb` and `Rgba`. A channel of `u8` is a `uchar` or a
/// `fixed`, one of `u16` is a `ushort` or a `shortfixed`, and one of `f32` is a `float`.
pub trait Pixel: Element + private::Sealed {
    /// The type of each channel.
    type Channel: Pod;
    /// The same pixel in `image`.
    type Image: image::Pixel<Subpixel = Self::Channel>;
}

macro_rules! pixels {
    ($($channel:ty: $($element:ty => $pixel:ident),*;)*) => {$($(
        impl private::Sealed for $element {}

        impl Pixel for $element {
            type Channel = $channel;
            type Image = $pixel<$channel>;
        }
    )*)*};
}

pixels! {
    u8: u8 => Luma, Uchar2 => LumaA, Uchar3 => Rgb, Uchar4 => Rgba;
    u8: Fixed => Luma, Fixed2 => LumaA, Fixed3 => Rgb, Fixed4 => Rgba;
    u16: u16 => Luma, Ushort2 => LumaA, Ushort3 => Rgb, Ushort4 => Rgba;
    u16: ShortFixed => Luma, ShortFixed2 => LumaA, ShortFixed3 => Rgb, ShortFixed4 => Rgba;
    f32: f32 => Luma, Float2 => LumaA, Float3 => Rgb, Float4 => Rgba;
}

impl Context {
    /// A stream of `<height, width>` with the pixels of a picture, top row first. It needs the
    /// feature `image`.
    pub fn stream_from_image<T: Pixel>(
        &self,
        image: &ImageBuffer<T::Image, impl Deref<Target = [T::Channel]>>,
    ) -> Result<Stream<T>> {
        let stream = self.stream([image.height() as usize, image.width() as usize])?;
        // A picture's container may be longer than its pixels.
        let bytes: &[u8] = bytemuck::cast_slice(image.as_raw());
        stream.raw().upload(&bytes[..stream.len() * size_of::<T>()])?;
        Ok(stream)
    }
}

impl<T: Pixel> Stream<T> {
    /// A picture of a stream of `<height, width>`. It needs the feature `image`.
    pub fn to_image(&self) -> Result<ImageBuffer<T::Image, Vec<T::Channel>>> {
        let shape = self.shape();
        let [height, width] = shape.extents()[..] else {
            fail!(Shape, "the stream {shape} cannot become a picture, which has two axes");
        };
        let lanes = size_of::<T>() / size_of::<T::Channel>();
        let mut channels: Vec<T::Channel> = crate::platform::host_buffer(shape.len() * lanes)?;
        self.download(bytemuck::cast_slice_mut(&mut channels))?;
        let picture = ImageBuffer::from_raw(width as u32, height as u32, channels);
        Ok(picture.expect("there is a channel for each lane of each element"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ErrorKind, Options, Runtime};
    use image::{GrayImage, Rgb32FImage, RgbaImage};

    fn context() -> Context {
        Context::with_options(Options::default().on(Runtime::Cpu)).unwrap()
    }

    #[test]
    fn rows_and_channels_keep_their_order() {
        let picture = RgbaImage::from_fn(3, 2, |x, y| Rgba([x as u8, y as u8, 7, 255]));
        let stream = context().stream_from_image::<Uchar4>(&picture).unwrap();
        assert_eq!(stream.shape(), [2, 3]);
        assert_eq!(stream.to_vec().unwrap()[5], Uchar4::new(2, 1, 7, 255));
        assert_eq!(stream.to_image().unwrap(), picture);
        let corner = stream.view([1..2, 1..3]).unwrap().to_image().unwrap();
        assert_eq!(corner.into_raw(), [1, 1, 7, 255, 2, 1, 7, 255]);
    }

    #[test]
    fn fixed_point_and_float_channels_keep_their_bits() {
        let cx = context();
        let deep = ImageBuffer::from_pixel(1, 1, Luma([65535u16]));
        let stream = cx.stream_from_image::<ShortFixed>(&deep).unwrap();
        assert_eq!(stream.to_vec().unwrap()[0].to_f32(), 1.0);
        let bright = Rgb32FImage::from_pixel(2, 1, Rgb([0.25, -1.0, 9.0]));
        assert_eq!(cx.stream_from_image::<Float3>(&bright).unwrap().to_image().unwrap(), bright);
    }

    #[test]
    fn a_container_may_be_longer_than_its_picture() {
        let picture = GrayImage::from_raw(2, 1, vec![1, 2, 3]).unwrap();
        assert_eq!(context().stream_from_image::<u8>(&picture).unwrap().to_vec().unwrap(), [1, 2]);
    }

    #[test]
    fn only_two_axes_make_a_picture() {
        let error = context().stream::<Fixed4>(6).unwrap().to_image().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Shape);
    }
}
