//! The same results from rustfft, in double precision.

use image::RgbaImage;
use rustfft::num_complex::Complex64;
use rustfft::{FftDirection, FftPlanner};

/// The spectrum of rows of `width` complex numbers, each a real part and then an imaginary one.
pub fn spectrum(parts: &[f64], width: usize) -> Vec<f64> {
    let signal = parts.chunks(2).map(|part| Complex64::new(part[0], part[1])).collect();
    transform(signal, width, FftDirection::Forward).iter().flat_map(|z| [z.re, z.im]).collect()
}

/// Filters a square picture, one channel at a time.
pub fn low_pass(picture: &RgbaImage, cutoff: f64) -> RgbaImage {
    let (side, mut filtered) = (picture.width() as usize, picture.clone());
    for channel in 0..4 {
        let signal = picture.pixels().map(|pixel| f64::from(pixel[channel]).into()).collect();
        let mut spectrum = transform(signal, side, FftDirection::Forward);
        for (i, z) in spectrum.iter_mut().enumerate() {
            let [x, y] = [i % side, i / side].map(|k| k.min(side - k) as f64);
            *z /= (1.0 + (x.hypot(y) / cutoff).powi(4)) * (side * side) as f64;
        }
        let signal = transform(spectrum, side, FftDirection::Inverse);
        for (pixel, z) in filtered.pixels_mut().zip(signal) {
            pixel[channel] = z.re.round() as u8;
        }
    }
    filtered
}

/// Along the rows, and then along those of the transpose.
fn transform(mut data: Vec<Complex64>, width: usize, direction: FftDirection) -> Vec<Complex64> {
    let height = data.len() / width;
    for (width, height) in [(width, height), (height, width)] {
        FftPlanner::new().plan_fft(width, direction).process(&mut data);
        data = (0..data.len()).map(|i| data[i % height * width + i / height]).collect();
    }
    data
}
