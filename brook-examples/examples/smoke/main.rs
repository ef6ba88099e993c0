//! Rising smoke, as an animation.

mod reference;

use anyhow::Result;
use brook::{Context, Float2, Float3, Stream};
use brook_examples::{Args, Size, check, picture, progress, relative_error, timed};

mod kernels {
    brook::include_br!("smoke");
}

const FRAMES: usize = 48;
const STEPS_A_FRAME: usize = 3;
/// The pressure starts from that of the step before, so a few are enough.
const RELAXATIONS: usize = 24;

struct Air {
    velocity: Stream<Float2>,
    smoke: Stream<Float3>,
    pressure: Stream<f32>,
}

impl Air {
    fn flow(&self) -> brook::Result<()> {
        let Air { velocity, smoke, pressure } = self;
        let outflow = velocity.context().stream(velocity.shape())?;
        kernels::advect(velocity, velocity, velocity)?;
        kernels::divergence(velocity, &outflow)?;
        for _ in 0..RELAXATIONS {
            kernels::relax(&outflow, pressure, pressure)?;
        }
        kernels::project(pressure, velocity)?;
        kernels::advect(velocity, smoke, smoke)
    }
}

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("smoke", Size::Side("the grid", 208));
    let (cx, shape) = (Context::new()?, [args.size; 2]);
    let air =
        Air { velocity: cx.stream(shape)?, smoke: cx.stream(shape)?, pressure: cx.stream(shape)? };

    let (pixels, mut frames) = (cx.stream([args.size.min(512); 2])?, Vec::new());
    timed(&cx, &format!("{} steps and {FRAMES} frames", FRAMES * STEPS_A_FRAME), || {
        for frame in progress(FRAMES) {
            for step in 0..STEPS_A_FRAME {
                kernels::vent((frame * STEPS_A_FRAME + step) as f32, &air.smoke, &air.velocity)?;
                air.flow()?;
            }
            kernels::paint(&air.smoke, &pixels)?;
            frames.push(pixels.to_image()?);
        }
        Ok(())
    })?;
    picture::save_animation(&args, frames)?;

    let [velocity, smoke] = reference::flow(
        args.size,
        &air.velocity.to_vec()?,
        &air.smoke.to_vec()?,
        &air.pressure.to_vec()?,
    );
    air.flow()?;
    check(
        "velocity after a step",
        relative_error(bytemuck::cast_slice(&air.velocity.to_vec()?), &velocity),
        1e-4,
    )?;
    check(
        "smoke after a step",
        relative_error(bytemuck::cast_slice(&air.smoke.to_vec()?), &smoke),
        1e-4,
    )
}
