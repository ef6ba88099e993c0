//! The FFT in one and two dimensions, its inverse, and a low-pass filter of a picture.

use anyhow::Result;
use brook::{Context, Float2};
use brook_examples::fft::Fft;
use brook_examples::{Args, Size, check, largest_difference, picture, relative_error, timed};
use bytemuck::cast_slice;
use image::imageops::{FilterType, resize};

mod kernels {
    brook::include_br!("low_pass");
}
mod reference;

/// In waves across the picture.
const CUTOFF: f32 = 14.0;

pub(crate) fn main() -> Result<()> {
    let args = Args::parse_with_picture("fft", Size::Side("the picture, a power of two", 512));
    let (cx, side) = (Context::new()?, args.size);
    let fft = Fft::new(&cx, [side, side])?;
    let original = picture::load_or_generate(&args)?;
    let original = resize(&original, side as u32, side as u32, FilterType::Triangle);

    there_and_back(&cx, &[side * side])?;
    there_and_back(&cx, &[side / 2, side * 2])?;

    let (pixels, shown) = (cx.stream_from_image(&original)?, cx.stream([side, side])?);
    let (rg, ba) = (cx.stream([side, side])?, cx.stream([side, side])?);
    timed(&cx, "low-pass filter", || {
        kernels::split(&pixels, &rg, &ba)?;
        let (rg, ba) = (fft.forward(&rg)?, fft.forward(&ba)?);
        kernels::show(side as i32, &rg, &shown)?;
        kernels::low_pass(side as f32, CUTOFF, &rg, &rg)?;
        kernels::low_pass(side as f32, CUTOFF, &ba, &ba)?;
        Ok(kernels::join(&fft.inverse(&rg)?, &fft.inverse(&ba)?, &pixels)?)
    })?;
    let filtered = pixels.to_image()?;
    let error = largest_difference(&filtered, &reference::low_pass(&original, CUTOFF.into()));
    picture::save(&args, picture::side_by_side(&[&original, &shown.to_image()?, &filtered]))?;
    check("filter against rustfft, in steps of 8 bits", error.into(), 1.0)
}

/// Transforms noise, and then transforms it back.
fn there_and_back(cx: &Context, extents: &[usize]) -> Result<()> {
    let (fft, signal) = (Fft::new(cx, extents)?, cx.stream::<Float2>(extents)?);
    fastrand::seed(1);
    let noise: Vec<f32> = (0..2 * signal.len()).map(|_| fastrand::f32() - 0.5).collect();
    signal.upload(cast_slice(&noise))?;
    let spectrum = timed(cx, &format!("FFT of {}", signal.shape()), || fft.forward(&signal))?;

    let noise: Vec<f64> = noise.into_iter().map(f64::from).collect();
    let expected = reference::spectrum(&noise, extents[extents.len() - 1]);
    check("against rustfft", relative_error(cast_slice(&spectrum.to_vec()?), &expected), 1e-5)?;
    check("inverse", relative_error(cast_slice(&fft.inverse(&spectrum)?.to_vec()?), &noise), 1e-5)
}
