//! Elastic cubes in three dimensions, by the material point method, as an animation.

mod reference;

use anyhow::Result;
use brook::{Context, Float3, Float4, Stream};
use brook_examples::{Args, Size, check, picture, progress, relative_error, timed};
use kernels::Particle;

mod kernels {
    brook::include_br!("jelly");
}

const FRAMES: usize = 32;
const SECONDS_A_FRAME: f32 = 0.016;
const PIXELS: usize = 208;

struct Jelly {
    particles: Stream<Particle>,
    grid: Stream<Float4>,
    velocity: Stream<Float3>,
    dt: f32,
}

impl Jelly {
    /// There are about eight particles in a cell, and sound crosses half a cell in a step.
    fn new(cx: &Context, count: usize) -> Result<Jelly> {
        let cells = ((count as f32 * 4.0).cbrt() as usize).max(16);
        let (grid, velocity) = (cx.stream([cells; 3])?, cx.stream([cells; 3])?);
        let jelly = Jelly { particles: cx.stream(count)?, grid, velocity, dt: 0.08 / cells as f32 };
        kernels::fill_cubes(&jelly.particles)?;
        Ok(jelly)
    }

    fn step(&self) -> brook::Result<()> {
        kernels::to_grid(self.dt, &self.particles, &self.grid)?;
        kernels::on_grid(self.dt, &self.grid, &self.velocity)?;
        kernels::to_particles(self.dt, &self.velocity, &self.particles)
    }
}

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("jelly", Size::Count("particles", 30_000));
    let cx = Context::new()?;
    let jelly = Jelly::new(&cx, args.size)?;
    let steps = (SECONDS_A_FRAME / jelly.dt) as usize;

    let (pixels, mut frames) = (cx.stream([PIXELS; 2])?, Vec::new());
    timed(&cx, &format!("{} steps and {FRAMES} frames", FRAMES * steps), || {
        for _ in progress(FRAMES) {
            (0..steps).try_for_each(|_| jelly.step())?;
            let nearest = cx.stream([PIXELS; 2])?;
            kernels::draw(&jelly.particles, &nearest)?;
            kernels::shade(&nearest, &pixels)?;
            frames.push(pixels.to_image()?);
        }
        Ok(())
    })?;
    picture::save_animation(&args, frames)?;

    // The cubes are squashed by now, so the stress has a large part in what happens next.
    let cells = jelly.grid.shape().extents()[0];
    let expected =
        reference::velocities_after(3, &jelly.particles.to_vec()?, cells, jelly.dt.into());
    (0..3).try_for_each(|_| jelly.step())?;
    let found: Vec<_> =
        jelly.particles.to_vec()?.iter().flat_map(|it| it.velocity.to_array()).collect();
    check("velocities after 3 more steps", relative_error(&found, &expected), 1e-4)
}
