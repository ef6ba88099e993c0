//! Two galaxies pass each other, under gravity between all pairs of their stars.

use anyhow::Result;
use brook_examples::{Args, Size, check, picture, progress, relative_error, sample, timed};
use glam::{DVec3, Vec3};
use kernels::{Body, constants::SOFTENING};

mod kernels {
    brook::include_br!("nbody");
}
mod galaxies;

const FRAMES: usize = 44;
const STEPS_A_FRAME: usize = 3;
const DT: f32 = 0.04;

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("nbody", Size::Count("bodies", 1536));
    let (cx, n, start) = (brook::Context::new()?, args.size, galaxies::two(args.size));
    let (bodies, shares) = (cx.stream_from(n, &start)?, cx.stream(n)?);
    let energy = || {
        kernels::energy(n as i32, &bodies, &bodies, &shares)?;
        kernels::sum(&shares)
    };

    let (before, mut frames) = (energy()?, Vec::new());
    timed(&cx, &format!("{} steps and {FRAMES} frames", FRAMES * STEPS_A_FRAME), || {
        for _ in progress(FRAMES) {
            for _ in 0..STEPS_A_FRAME {
                kernels::drift(DT / 2.0, &bodies, &bodies)?;
                kernels::kick(DT, n as i32, &bodies, &bodies, &bodies)?;
                kernels::drift(DT / 2.0, &bodies, &bodies)?;
            }
            frames.push(galaxies::draw(&bodies.to_vec()?));
        }
        Ok(())
    })?;
    picture::save_animation(&args, frames)?;
    check("energy kept", relative_error(&[energy()?], &[before.into()]), 1e-2)?;

    bodies.upload(&start)?;
    kernels::kick(1.0, n as i32, &bodies, &bodies, &bodies)?;
    let (kicked, some) = (bodies.to_vec()?, sample(n, 200));
    let found: Vec<f32> = some.iter().flat_map(|&i| kicked[i].velocity.to_array()).collect();
    let expected: Vec<f64> = some.iter().flat_map(|&i| exact_kick(&start[i], &start)).collect();
    check("forces against double precision", relative_error(&found, &expected), 1e-5)
}

/// A body's velocity after being pulled for one unit of time.
fn exact_kick(body: &Body, all: &[Body]) -> [f64; 3] {
    let wide = |v: brook::Float3| Vec3::from(v).as_dvec3();
    let pull = |other: &Body| {
        let apart = wide(other.position) - wide(body.position);
        apart * f64::from(other.mass) / apart.length().hypot(SOFTENING.into()).powi(3)
    };
    (wide(body.velocity) + all.iter().map(pull).sum::<DVec3>()).to_array()
}
