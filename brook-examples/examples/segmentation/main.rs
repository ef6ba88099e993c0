//! Cleans a noisy scan by non-linear diffusion, and grows a region in it from one seed.

use anyhow::Result;
use brook_examples::{Args, Size, check, check_equal, picture, progress, relative_error, timed};

mod kernels {
    brook::include_br!("segmentation");
}
mod phantom;
mod reference;

const SMOOTHING_STEPS: usize = 20;
const CONTRAST: f32 = 0.06;
const THRESHOLD: f32 = 0.5;

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("segmentation", Size::Side("the scan", 384));
    let (cx, side) = (brook::Context::new()?, args.size);
    let (noisy, (x, y)) = phantom::scan_and_seed(side);
    let scan = cx.stream_from([side, side], &noisy)?;
    let (region, pixels) = (cx.stream([side, side])?, cx.stream([side, side])?);
    let show = || kernels::show(&scan, &region, &pixels).and_then(|()| pixels.to_image());

    let before = show()?;
    timed(&cx, &format!("{SMOOTHING_STEPS} steps of diffusion"), || {
        Ok(progress(SMOOTHING_STEPS).try_for_each(|_| kernels::diffuse(CONTRAST, &scan, &scan))?)
    })?;
    let smoothed = show()?;

    region.view([y..y + 1, x..x + 1])?.upload(&[1.0])?;
    timed(&cx, "region growing", || {
        let (earlier, changed) = (cx.stream([side, side])?, cx.stream([side, side])?);
        loop {
            // Counting makes the host wait for the device, so it is done seldom.
            for _ in 0..32 {
                region.swap(&earlier)?;
                kernels::grow(THRESHOLD, &scan, &earlier, &region)?;
            }
            kernels::differs(&region, &earlier, &changed)?;
            if kernels::count(&changed)? == 0 {
                return Ok(());
            }
        }
    })?;
    picture::save(&args, picture::side_by_side(&[&before, &smoothed, &show()?]))?;

    let scan = scan.to_vec()?;
    check("diffusion", relative_error(&scan, &reference::diffuse(&noisy, side)), 1e-4)?;
    let filled = reference::flood_fill(&scan, side, y * side + x);
    check_equal("region against a flood fill", &region.to_vec()?, &filled)
}
