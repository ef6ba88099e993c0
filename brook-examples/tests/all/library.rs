//! The FFT and the solver, in the cases that the examples do not reach.

use crate::on_each_back_end;
use brook::{Float2, Runtime, Stream};
use brook_examples::fft::Fft;
use brook_examples::solver::{self, ConjugateGradients};
use std::f32::consts::TAU;

#[test]
fn an_impulse_has_a_spiral_spectrum_in_every_radix() {
    on_each_back_end(|cx| {
        for [height, width] in [[2, 4], [8, 16], [128, 2], [4, 512]] {
            let (fft, impulse) = (Fft::new(cx, [height, width])?, cx.stream([height, width])?);
            impulse.view([1..2, width - 1..width])?.upload(&[Float2::new(1.0, 0.0)])?;
            for (i, found) in fft.forward(&impulse)?.to_vec()?.into_iter().enumerate() {
                let turns = (i % width) as f32 / width as f32 - (i / width) as f32 / height as f32;
                let expected = Float2::new((TAU * turns).cos(), (TAU * turns).sin());
                assert!((found - expected).length() < 1e-5, "element {i} of {height} x {width}");
            }
        }
        Ok(())
    });
}

#[test]
fn a_long_line_has_a_spiral_spectrum_and_comes_back() {
    on_each_back_end(|cx| {
        for len in [2_048, 1 << 16] {
            let (fft, impulse) = (Fft::new(cx, len)?, cx.stream(len)?);
            impulse.slice(777..778)?.upload(&[Float2::new(1.0, 0.0)])?;
            let spectrum = fft.forward(&impulse)?;
            for (i, found) in spectrum.to_vec()?.into_iter().enumerate() {
                let angle = -TAU * (777 * i % len) as f32 / len as f32;
                assert!(
                    (found - Float2::new(angle.cos(), angle.sin())).length() < 1e-5,
                    "element {i} of {len}"
                );
            }
            let mut pairs = fft.inverse(&spectrum)?.to_vec()?.into_iter().zip(impulse.to_vec()?);
            assert!(pairs.all(|(found, expected)| (found - expected).length() < 1e-5), "{len}");
        }
        Ok(())
    });
}

#[test]
fn an_fft_is_one_call_for_every_four_bits_or_with_groups_eight() {
    on_each_back_end(|cx| {
        let (fft, signal) =
            (Fft::new(cx, 4096)?, cx.stream_from(4096, &[Float2::splat(1.0); 4096])?);
        let before = cx.stats().calls;
        assert_eq!(fft.forward(&signal)?.to_vec()?[0], Float2::splat(4096.0));
        assert_eq!(cx.stats().calls - before, if cx.runtime() == Runtime::Compute { 2 } else { 3 });
        assert!(fft.forward(&cx.stream(2048)?).is_err());
        Ok(())
    });
}

#[test]
fn conjugate_gradients_stay_on_the_device_in_flat_memory() {
    on_each_back_end(|cx| {
        let (b, x) = (cx.stream_from([24, 40], &[1.0; 960])?, cx.stream([24, 40])?);
        let mut solver = ConjugateGradients::new(solver::poisson, &b, &x)?;
        let mut forty_steps = || (0..40).try_for_each(|_| solver.step()).and_then(|()| cx.finish());
        forty_steps()?;
        let before = cx.stats();
        forty_steps()?;
        let after = cx.stats();
        assert!(after.launches - before.launches <= 4 * 40, "{before:?}\n{after:?}");
        assert!(after.peak_bytes <= before.peak_bytes + 2 * 4 * 960, "{before:?}\n{after:?}");
        assert_eq!(after.downloaded_bytes, 0);
        assert!(solver.residual()? < 1e-3);
        Ok(())
    });
}

#[test]
fn a_solved_problem_takes_no_steps_and_an_unsolvable_one_is_an_error() {
    on_each_back_end(|cx| {
        let (b, x) = (cx.stream([2, 2])?, cx.stream([2, 2])?);
        assert_eq!(solver::solve(solver::poisson, &b, &x, 1e-6)?, 0);
        b.upload(&[1.0; 4])?;
        let zero = |_: &Stream<f32>, product: &Stream<f32>| product.upload(&[0.0; 4]);
        assert!(solver::solve(zero, &b, &x, 1e-6).is_err());
        Ok(())
    });
}
