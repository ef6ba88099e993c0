//! Shows a stream on a canvas.

use crate::error::fail;
use crate::module::ByteStream;
use crate::raw_stream::RawStream;
use crate::{Element, Error, ErrorKind, Float3, Float4, Result, Stream, Uchar4};
use brook_kernel::ir::{Format, Layout};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d as Painter};

/// The elements that can be drawn: grey, or red, green and blue. Floats go from 0 to 1, and a fourth
/// lane is not shown.
pub trait Colour: Element {}

impl Colour for f32 {}
impl Colour for Float3 {}
impl Colour for Float4 {}
impl Colour for Uchar4 {}

impl<T: Colour> Stream<T> {
    /// Shows it on an `HtmlCanvasElement` or an `OffscreenCanvas`, which takes its size. The first
    /// row is at the top. It does not wait, and on a GPU the elements stay there.
    pub fn draw(&self, canvas: &impl AsRef<JsValue>) -> Result<()> {
        draw(self.raw(), canvas.as_ref())
    }
}

impl ByteStream {
    /// As [`Stream::draw`], if its elements are one of those types.
    pub fn draw(&self, canvas: &impl AsRef<JsValue>) -> Result<()> {
        draw(self.raw(), canvas.as_ref())
    }
}

fn draw(stream: &RawStream, canvas: &JsValue) -> Result<()> {
    let (shape, layout) = (stream.shape(), stream.layout());
    let colours = [
        (Format::F32, 1),
        (Format::F32, 3),
        (Format::F32, 4),
        (Format::U8, 4),
        (Format::Unorm8, 4),
    ];
    if !colours.iter().any(|&(format, lanes)| Layout::vector(format, lanes) == *layout) {
        fail!(
            Argument,
            "only a stream of `float`, `float3`, `float4`, `uchar4` or `fixed4` can be drawn"
        );
    }
    let [width @ (1..), height @ (1..), 1, 1] = shape.axes else {
        fail!(Shape, "the stream {shape} is not a picture")
    };
    let refused = |_| {
        Error::new(ErrorKind::Argument, "the target is not a canvas that can be drawn on in 2-D")
    };
    // Both kinds of canvas have these methods.
    let canvas: &OffscreenCanvas = canvas.unchecked_ref();
    let painter: Painter = canvas
        .get_context("2d")
        .and_then(|it| it.ok_or(JsValue::NULL))
        .map_err(refused)?
        .unchecked_into();
    if [canvas.width(), canvas.height()] != [width, height] {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let mut engine = stream.context().engine()?;
    let storage = engine.compact(&stream.handle().snapshot()?)?;
    #[cfg(feature = "gpu")]
    if let Some(drawn) = crate::gpu::draw(&mut *engine.backend, &storage)? {
        return painter.draw_image_with_offscreen_canvas(&drawn, 0.0, 0.0).map_err(refused);
    }
    let bytes = engine.download_storage(storage)?;
    let pixels: Vec<_> =
        bytes.chunks(layout.size as usize).map(|element| pixel(element, &layout)).collect();
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), width);
    image.and_then(|image| painter.put_image_data(&image, 0.0, 0.0)).map_err(refused)
}

fn pixel(element: &[u8], layout: &Layout) -> [u8; 4] {
    let channel = |lane: usize| match layout.leaves[lane % layout.leaves.len()] {
        leaf if leaf.format == Format::F32 => {
            (bytemuck::pod_read_unaligned::<f32>(&element[leaf.offset as usize..][..4]) * 255.0
                + 0.5) as u8
        }
        _ => element[lane],
    };
    [channel(0), channel(1), channel(2), u8::MAX]
}
