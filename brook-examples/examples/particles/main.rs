//! A ping-pong simulation, which the application's own wgpu pipeline draws straight from the stream.

use anyhow::Result;
use brook::{Context, Float4};
use brook_examples::{
    Args, Size, check, check_equal, picture, progress, relative_error, sample, timed,
};
use renderer::{Canvas, Renderer};

mod kernels {
    brook::include_br!("particles");
}
mod reference;
mod renderer;

const FRAMES: usize = 40;
const STEPS_A_FRAME: usize = 3;
const DT: f32 = 0.02;

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("particles", Size::Count("particles", 200_000));
    let (cx, n) = (Context::new()?, args.size);
    fastrand::seed(1);
    let at_rest = |i| Float4::new(fastrand::f32(), (i as f32 + 0.5) / n as f32, 0.0, 0.0);
    let start: Vec<Float4> = (0..n).map(at_rest).collect();
    let (now, next) = (cx.stream_from(n, &start)?, cx.stream(n)?);
    let step = |count: usize| {
        kernels::blow(count as f32 * DT, DT, &now, &next)?;
        now.swap(&next)
    };

    // On the CPU there is no device to share. The particles are in host memory, and are drawn there.
    let (canvas, mut frames) = (Canvas::for_particles(n), Vec::new());
    let renderer =
        cx.wgpu().map(|(device, queue)| Renderer::new(device, queue, cx.runtime(), canvas));
    timed(&cx, &format!("{} steps and {FRAMES} frames", FRAMES * STEPS_A_FRAME), || {
        for frame in progress(FRAMES) {
            (frame * STEPS_A_FRAME..(frame + 1) * STEPS_A_FRAME).try_for_each(step)?;
            frames.push(match &renderer {
                Some(renderer) => renderer.draw(&now)?,
                None => reference::draw(canvas, &now.to_vec()?),
            });
        }
        Ok(())
    })?;
    if renderer.is_some() {
        check_equal("no particle was downloaded", &cx.stats().downloaded_bytes, &0)?;
        let by_host = reference::draw(canvas, &now.to_vec()?);
        check_equal("the last frame against the host's", &frames[FRAMES - 1], &by_host)?;
    }
    picture::save_animation(&args, frames)?;

    // Paths are chaotic, so only their beginnings can be compared.
    now.upload(&start)?;
    (0..20).try_for_each(step)?;
    let (all, some) = (now.to_vec()?, sample(n, 1000));
    let found: Vec<f32> = some.iter().flat_map(|&i| [all[i].z, all[i].w]).collect();
    let expected: Vec<f64> = some.iter().flat_map(|&i| reference::velocity(start[i], 20)).collect();
    check("velocities after 20 steps", relative_error(&found, &expected), 1e-3)
}
