//! The Laplacian edge filter on 8-bit RGBA, of a PNG or JPEG or of a generated scene.

use anyhow::Result;
use brook_examples::{Args, Size, check_equal, picture, timed};
use image::RgbaImage;

mod kernels {
    brook::include_br!("edge_detect");
}

pub(crate) fn main() -> Result<()> {
    let args = Args::parse_with_picture("edge_detect", Size::Side("the scene", 512));
    let original = picture::load_or_generate(&args)?;

    let cx = brook::Context::new()?;
    let pixels = cx.stream_from_image(&original)?;
    let edges = cx.stream(pixels.shape())?;
    timed(&cx, "edges", || Ok(kernels::edges(&pixels, &edges)?))?;
    let edges = edges.to_image()?;

    picture::save(&args, picture::side_by_side(&[&original, &edges]))?;
    check_equal("against integer arithmetic", &edges, &reference(&original))
}

fn reference(picture: &RgbaImage) -> RgbaImage {
    let (width, height) = picture.dimensions();
    let near = |at: u32, extent: u32| [at.saturating_sub(1), at, (at + 1).min(extent - 1)];
    RgbaImage::from_fn(width, height, |x, y| {
        let mut pixel = picture[(x, y)];
        for (channel, value) in pixel.0.iter_mut().enumerate().take(3) {
            let row = |y| near(x, width).map(|x| u32::from(picture[(x, y)][channel]));
            let around = near(y, height).into_iter().flat_map(row).sum();
            *value = (9 * u32::from(*value)).abs_diff(around).min(255) as u8;
        }
        pixel
    })
}
