//! A water surface, stepped implicitly by conjugate gradients, as an animation.

use anyhow::Result;
use brook::{Context, Float2, Stream};
use brook_examples::{Args, Size, check, picture, progress, relative_error, solver, timed};
use std::f64::consts::PI;

mod kernels {
    brook::include_br!("waves");
}

const FRAMES: usize = 48;
/// How far across the pool a wave goes in a step.
const SPEED: f32 = 0.009;

struct Water {
    now: Stream<f32>,
    before: Stream<f32>,
    stiffness: f32,
}

impl Water {
    fn new(cx: &Context, side: usize) -> Result<Water> {
        let stiffness = (SPEED * side as f32).powi(2) / 4.0;
        Ok(Water { now: cx.stream([side, side])?, before: cx.stream([side, side])?, stiffness })
    }

    fn step(&self) -> Result<()> {
        let mean = self.now.context().stream(self.now.shape())?;
        mean.copy_from(&self.now)?; // a good first guess
        solver::solve(
            |h, product| kernels::apply(self.stiffness, h, product),
            &self.now,
            &mean,
            1e-5,
        )?;
        kernels::extrapolate(&mean, &self.now, &self.before, &self.before)?;
        Ok(self.now.swap(&self.before)?)
    }
}

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("waves", Size::Side("the pool", 208));
    let (cx, side) = (Context::new()?, args.size);
    let water = Water::new(&cx, side)?;
    let across = |n| cx.iter([n, n], Float2::splat(0.0), Float2::splat(1.0));
    let (cells, view) = (across(side)?, across(side.min(512))?);
    let (pixels, mut frames) = (cx.stream(view.shape())?, Vec::new());

    fastrand::seed(4);
    timed(&cx, &format!("{FRAMES} steps and frames"), || {
        for frame in progress(FRAMES) {
            if frame % 12 == 0 {
                let centre = Float2::new(fastrand::f32(), fastrand::f32()) * 0.7 + 0.15;
                kernels::drip(centre, &cells, &water.now, &water.now)?;
                kernels::drip(centre, &cells, &water.before, &water.before)?;
            }
            water.step()?;
            kernels::shade(side as f32, &water.now, &view, &pixels)?;
            frames.push(pixels.to_image()?);
        }
        Ok(())
    })?;
    picture::save_animation(&args, frames)?;

    let [before, now, later] = [-1, 0, 10].map(|step| standing_waves(side, water.stiffness, step));
    water.before.upload(&before.iter().map(|&h| h as f32).collect::<Vec<_>>())?;
    water.now.upload(&now.iter().map(|&h| h as f32).collect::<Vec<_>>())?;
    (0..10).try_for_each(|_| water.step())?;
    check("standing waves after 10 steps", relative_error(&water.now.to_vec()?, &later), 5e-3)
}

/// The exact heights at some step of three standing waves, each of which swings at its own rate.
fn standing_waves(side: usize, stiffness: f32, step: i32) -> Vec<f64> {
    let mut heights = vec![0.0; side * side];
    for half_waves in [[1.0, 2.0], [5.0, 3.0], [7.0, 12.0]] {
        let [kx, ky] = half_waves.map(|count| count * PI / side as f64);
        let pull = f64::from(stiffness) * (4.0 - 2.0 * kx.cos() - 2.0 * ky.cos());
        let swing = (f64::from(step) * ((1.0 - pull) / (1.0 + pull)).acos()).cos();
        for (i, height) in heights.iter_mut().enumerate() {
            let (x, y) = ((i % side) as f64 + 0.5, (i / side) as f64 + 0.5);
            *height += swing * (kx * x).cos() * (ky * y).cos();
        }
    }
    heights
}
