//! A textured ring, lit per vertex on the left and per pixel on the right.

use anyhow::Result;
use brook::{Context, Float2};
use brook_examples::{Args, Size, check, picture, timed};
use glam::Mat4;
use kernels::Matrix;

mod kernels {
    brook::include_br!("lighting");
}
mod reference;
mod scene;

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("lighting", Size::Side("each half of the picture", 448));
    let (cx, side, scene) = (Context::new()?, args.size, scene::Scene::new());
    let matrix = |m: Mat4| Matrix { columns: m.to_cols_array_2d().map(Into::into) };
    let [model, view, projection] = [scene.model, scene.view, scene.projection].map(matrix);

    let n = scene.vertices.len();
    let vertices = cx.stream_from(n, &scene.vertices)?;
    let triangles = cx.stream_from(scene.triangles.len(), &scene.triangles)?;
    let (base, decal) = (cx.stream_from_image(&scene.base)?, cx.stream_from_image(&scene.decal)?);
    let (world, screen, strengths) = (cx.stream(n)?, cx.stream(n)?, cx.stream(n)?);
    let (front, fragments) = (cx.stream(0)?, cx.stream([side, side])?);
    let first = Float2::new(-1.0, 1.0) * (1.0 - 1.0 / side as f32);
    let centres = cx.iter([side, side], first, first + Float2::new(2.0, -2.0))?;
    let canvas = cx.stream_from_image(&scene::background(2 * side as u32, side as u32))?;
    let (left, right) = (canvas.view([0..side, 0..side])?, canvas.view([0..side, side..2 * side])?);

    let light = scene.light;
    timed(&cx, "transform, cull, rasterise and shade", || {
        kernels::transform(model, view, projection, light, &vertices, &world, &screen, &strengths)?;
        kernels::cull(&screen, &triangles, &front)?;
        kernels::rasterise(front.len() as i32, &front, &screen, &centres, &fragments)?;
        Ok(kernels::shade(light, &world, &strengths, &base, &decal, &fragments, &left, &right)?)
    })?;

    let drawn = canvas.to_image()?;
    let wrong = reference::share_of_wrong_pixels(&scene, &drawn);
    picture::save(&args, drawn)?;
    // A pixel right on an outline may fall either way.
    check("share of pixels unlike a ray caster's", wrong, 5e-3)
}
