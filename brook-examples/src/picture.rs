//! Reading, making and writing pictures.

use crate::Args;
use anyhow::{Context, Result, bail};
use glam::{Vec2, Vec3, vec2, vec3};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{
    Delay, DynamicImage, Frame, ImageDecoder, ImageFormat, ImageReader, Rgba, RgbaImage, imageops,
};
use std::io::Cursor;
use std::path::Path;

/// Writes a picture where the command line says.
pub fn save(args: &Args, picture: RgbaImage) -> Result<()> {
    write(&args.output("png"), vec![picture])
}

/// Writes a GIF where the command line says, or the last frame if that names a PNG or JPEG.
pub fn save_animation(args: &Args, frames: Vec<RgbaImage>) -> Result<()> {
    write(&args.output("gif"), frames)
}

fn write(path: &Path, frames: Vec<RgbaImage>) -> Result<()> {
    let encode_and_write = || -> Result<()> {
        let bytes = encode(ImageFormat::from_path(path).ok(), frames)?;
        path.parent().map(std::fs::create_dir_all).transpose()?;
        Ok(std::fs::write(path, bytes)?)
    };
    encode_and_write().with_context(|| format!("cannot write {}", path.display()))?;
    println!("{:>12}  {}", "wrote", path.display());
    Ok(())
}

fn encode(format: Option<ImageFormat>, mut frames: Vec<RgbaImage>) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    match format {
        Some(ImageFormat::Gif) => {
            let delay = Delay::from_numer_denom_ms(40, 1);
            let mut gif = GifEncoder::new_with_speed(&mut bytes, 20);
            gif.set_repeat(Repeat::Infinite)?;
            for index in crate::progress(frames.len()) {
                let frame = std::mem::take(&mut frames[index]);
                gif.encode_frame(Frame::from_parts(frame, 0, 0, delay))?;
            }
        }
        Some(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
            let last = frames.pop().context("there is no frame")?;
            DynamicImage::from(last).write_to(&mut bytes, format)?;
        }
        _ => bail!("the name must end in .png, .jpg or .gif"),
    }
    Ok(bytes.into_inner())
}

/// The user's picture, or else a generated scene whose side is `--size`.
pub fn load_or_generate(args: &Args) -> Result<RgbaImage> {
    let Some(path) = &args.picture else { return Ok(scene(args.size as u32)) };
    load(path).with_context(|| format!("cannot read {}", path.display()))
}

fn load(path: &Path) -> Result<RgbaImage> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    // A camera stores its rows as the sensor had them, and notes which way was up.
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Pictures of one height, from left to right.
pub fn side_by_side(pictures: &[&RgbaImage]) -> RgbaImage {
    let height = pictures.first().map_or(0, |first| first.height());
    let mut row = RgbaImage::new(pictures.iter().map(|picture| picture.width()).sum(), height);
    let mut left = 0;
    for &picture in pictures {
        imageops::replace(&mut row, picture, left, 0);
        left += i64::from(picture.width());
    }
    row
}

/// An opaque pixel from red, green and blue between 0 and 1.
pub fn pixel(colour: Vec3) -> Rgba<u8> {
    Rgba(colour.extend(1.0).to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
}

/// A town under hills at sunset.
fn scene(side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let at = vec2(x as f32, y as f32) / side as f32;
        pixel(town(at).or_else(|| hills(at)).unwrap_or_else(|| sky(at)))
    })
}

fn sky(at: Vec2) -> Vec3 {
    let from_sun = at - vec2(0.66, 0.3);
    let is_in_ray = (from_sun.to_angle() * 14.0).sin() > 0.0;
    let colour = vec3(0.2, 0.3, 0.62).lerp(vec3(1.0, 0.62, 0.35), (at.y * 1.9).min(1.0));
    match from_sun.length() {
        ..0.11 => vec3(1.0, 0.95, 0.7),
        distance if is_in_ray => colour.lerp(vec3(1.0, 0.9, 0.6), 0.4 * (-3.0 * distance).exp()),
        _ => colour,
    }
}

fn hills(at: Vec2) -> Option<Vec3> {
    let ridge = |n: f32| {
        let wave = |frequency: f32| (at.x * frequency + 2.1 * n).sin() / frequency;
        0.44 + 0.09 * n + 0.25 * (wave(6.0 + n) + wave(17.0 - n) + 0.7 * wave(43.0))
    };
    let nearest = [2.0, 1.0, 0.0].into_iter().find(|&n| at.y > ridge(n))?;
    Some(vec3(0.62, 0.4, 0.52).lerp(vec3(0.14, 0.24, 0.36), nearest / 2.0))
}

fn town(at: Vec2) -> Option<Vec3> {
    let (house, across) = ((at.x * 9.0).floor(), (at.x * 9.0).fract());
    let roof = 0.72 + 0.09 * (house * 2.3).sin();
    if at.y < roof - 0.09 * (0.5 - (across - 0.5).abs()) {
        return None;
    }
    let pane = vec2(across * 3.0, (at.y - roof) * 20.0);
    let is_window = (pane.fract() - 0.5).abs().cmplt(vec2(0.2, 0.27)).all();
    let is_lit = (house * 5.0 + pane.x.floor() * 7.0 + pane.y.floor() * 11.0).sin() > -0.3;
    Some(match (at.y < roof, is_window, is_lit) {
        (true, ..) => vec3(0.72, 0.25, 0.18),
        (_, true, true) => vec3(1.0, 0.85, 0.4),
        (_, true, false) => vec3(0.05, 0.07, 0.14),
        _ => {
            vec3(0.36, 0.3, 0.34) + 0.13 * vec3(house * 1.7, house * 2.9, house * 4.1).map(f32::sin)
        }
    })
}
