//! Traces a fractal of 7,381 mirrored spheres, with shadows, through a tree of bounding balls.

use anyhow::Result;
use brook::Float2;
use brook_examples::{Args, Size, check, picture, progress, timed};

mod kernels {
    brook::include_br!("raytracer");
}
mod reference;
mod scene;

/// Places within a pixel.
const SAMPLES: [[f32; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];
const BOUNCES: usize = 3;

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("raytracer", Size::Side("the picture", 400));
    let (cx, shape) = (brook::Context::new()?, [args.size; 2]);
    let (spheres, camera, sun) = (scene::sphereflake(), scene::camera(), scene::sun());
    let tree = cx.stream_from(spheres.len(), &spheres)?;
    let (rays, hits) = (cx.stream(shape)?, cx.stream(shape)?);
    let (shadows, blockers) = (cx.stream(shape)?, cx.stream(shape)?);
    let (light, pixels) = (cx.stream(shape)?, cx.stream(shape)?);

    let look = |within_pixel: [f32; 2]| {
        let across = Float2::new(2.0, -2.0);
        let first = (Float2::from(within_pixel) / args.size as f32 - 0.5) * across;
        kernels::look(camera, &cx.iter(shape, first, first + across)?, &rays)
    };
    let trace = || {
        kernels::trace(&tree, &rays, &hits)?;
        kernels::face_sun(sun, &tree, &rays, &hits, &shadows)?;
        kernels::trace(&tree, &shadows, &blockers)
    };
    timed(&cx, &format!("{} samples of {BOUNCES} bounces", SAMPLES.len()), || {
        for sample in progress(SAMPLES.len()) {
            look(SAMPLES[sample])?;
            for _ in 0..BOUNCES {
                trace()?;
                kernels::shade(&tree, &rays, &hits, &shadows, &blockers, &light, &light, &rays)?;
            }
        }
        Ok(kernels::develop(SAMPLES.len() as f32, &light, &pixels)?)
    })?;
    picture::save(&args, pixels.to_image()?)?;

    // A ray that grazes a sphere may fall either way.
    look([0.5, 0.5])?;
    trace()?;
    let wrong = reference::share_of_wrong_hits(&spheres, &rays.to_vec()?, &hits.to_vec()?);
    check("share of hits unlike a search of every sphere", wrong, 0.01)?;
    let wrong = reference::share_of_wrong_hits(&spheres, &shadows.to_vec()?, &blockers.to_vec()?);
    check("the same, of shadows", wrong, 0.01)
}
