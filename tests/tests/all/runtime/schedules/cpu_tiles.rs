//! Calls that the CPU fuses through their gathers. Under `always_fuses` its tiles hold a few rows.

use super::{Rng, Seen, eager, kernels, noise, noisy, seen, start};
use brook::{Context, Result, Runtime};

/// Compares a program with its unoptimised run on the CPU, and gives its launches.
pub(super) fn agrees(program: impl Fn(&Context) -> Result<Seen>) -> Result<u64> {
    let plain = start(Runtime::Cpu, |options| options.optimise = false).unwrap();
    let tiled = start(Runtime::Cpu, eager).unwrap();
    assert!(program(&tiled)? == program(&plain)?, "on the CPU");
    Ok(tiled.stats().launches)
}

/// Narrower than the lanes, lower than a halo, and with many tiles.
const SHAPES: [[usize; 2]; 5] = [[61, 7], [3, 40], [97, 17], [203, 33], [1, 90]];

#[test]
fn fields_that_are_updated_in_place_take_several_steps_to_a_launch() -> Result<()> {
    for shape in SHAPES {
        let launches = agrees(|cx| {
            let [ex, ey, h] = [1, 2, 3].map(|seed| noisy(cx, seed, shape).unwrap());
            for step in 0..41 {
                kernels::push_along(step as f32, &h, &ey, &ey)?;
                kernels::push_across(&h, &ex, &ex)?;
                kernels::curl(&ex, &ey, &h, &h)?;
            }
            Ok(vec![seen(&h)?, seen(&ex)?, seen(&ey)?])
        })?;
        assert!(launches <= 50, "{launches} launches over {shape:?}");
    }
    Ok(())
}

#[test]
fn a_tile_may_go_round_the_edge() -> Result<()> {
    for shape @ [height, width] in SHAPES.into_iter().chain([[401, 50], [130, 600]]) {
        let cells: Vec<_> = Rng(1).ints(height * width).into_iter().map(|it| it as u8).collect();
        let launches = agrees(|cx| {
            let grid = cx.stream_from(shape, &cells)?;
            (0..24)
                .try_for_each(|_| kernels::automaton(width as i32, height as i32, &grid, &grid))?;
            Ok(vec![seen(&grid)?])
        })?;
        assert!(launches <= 12, "{launches} launches over {shape:?}");
    }
    Ok(())
}

#[test]
fn a_volume_is_cut_along_two_axes() -> Result<()> {
    for shape in [[37, 41, 3], [19, 23, 17], [60, 2, 5]] {
        let values: Vec<_> = noise(1, shape.iter().product()).into_iter().map(f64::from).collect();
        let launches = agrees(|cx| {
            let volume = cx.stream_from(shape, &values)?;
            (0..8).try_for_each(|_| kernels::diffuse(&volume, &volume))?;
            Ok(vec![seen(&volume)?])
        })?;
        assert!(launches <= 4, "{launches} launches over {shape:?}");
    }
    Ok(())
}

#[test]
fn a_grid_that_fits_the_cache_is_not_tiled() -> Result<()> {
    let cx = start(Runtime::Cpu, |_| {}).unwrap();
    let (grid, source) = (noisy(&cx, 1, [20, 33])?, noisy(&cx, 2, [20, 33])?);
    (0..10).try_for_each(|_| kernels::heat(0.1, &grid, &source, &grid))?;
    grid.to_vec()?;
    assert_eq!(cx.stats().launches, 10);
    Ok(())
}
