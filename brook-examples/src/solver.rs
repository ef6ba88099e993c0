//! Conjugate gradients for `A x = b`: the host side of `solver.br`.

use anyhow::{Result, bail};
use brook::{Int2, Stream};

mod kernels {
    brook::include_br!("solver");
}

/// Asking for the residual makes the host wait for the device, so it is asked this seldom.
const STEPS_BETWEEN_TESTS: usize = 8;

/// A symmetric, positive definite matrix, as the call that writes its product with the first stream
/// to the second.
pub trait Matrix: Fn(&Stream<f32>, &Stream<f32>) -> brook::Result<()> {}

impl<F: Fn(&Stream<f32>, &Stream<f32>) -> brook::Result<()>> Matrix for F {}

/// The [`Matrix`] of Poisson's equation, for streams of two axes.
pub fn poisson(u: &Stream<f32>, product: &Stream<f32>) -> brook::Result<()> {
    let mut extents = u.shape().extents().into_iter().map(|extent| extent as i32);
    let size = Int2::new(extents.next_back().unwrap_or(1), extents.next_back().unwrap_or(1));
    kernels::poisson(size, u, product)
}

/// Improves the guess in `x` until the residual is within `tolerance` of the length of `b`, and says
/// how many iterations that took.
pub fn solve(a: impl Matrix, b: &Stream<f32>, x: &Stream<f32>, tolerance: f32) -> Result<usize> {
    let goal = tolerance * dot(b, b)?.to_vec()?[0].sqrt();
    let mut solver = ConjugateGradients::new(a, b, x)?;
    // Without rounding, as many iterations as there are unknowns would be enough.
    for steps in (0..4 * (b.len() + STEPS_BETWEEN_TESTS)).step_by(STEPS_BETWEEN_TESTS) {
        match solver.residual()? {
            residual if residual <= goal => return Ok(steps),
            residual if !residual.is_finite() => break,
            _ => (0..STEPS_BETWEEN_TESTS).try_for_each(|_| solver.step())?,
        }
    }
    bail!("conjugate gradients do not converge: is the matrix symmetric and positive definite?")
}

/// The state of the method, for a caller that decides for itself when to stop.
pub struct ConjugateGradients<A> {
    a: A,
    x: Stream<f32>,
    /// The residual, `b - A x`.
    r: Stream<f32>,
    /// The direction of the next step.
    p: Stream<f32>,
    /// The dot product of `r` with itself.
    rr: Stream<f32>,
}

impl<A: Matrix> ConjugateGradients<A> {
    /// Starts from the guess in `x`, which each step then improves.
    pub fn new(a: A, b: &Stream<f32>, x: &Stream<f32>) -> brook::Result<Self> {
        let (ax, r, p) = (zeros_like(x)?, zeros_like(x)?, zeros_like(x)?);
        a(x, &ax)?;
        kernels::begin(b, &ax, &r, &p)?;
        Ok(ConjugateGradients { a, x: x.clone(), rr: dot(&r, &r)?, r, p })
    }

    /// One iteration. Nothing in it waits for the device.
    pub fn step(&mut self) -> brook::Result<()> {
        let Self { a, x, r, p, rr } = &*self;
        let ap = zeros_like(p)?;
        a(p, &ap)?;
        let pap = dot(p, &ap)?;
        kernels::descend(rr, &pap, &ap, r, r)?;
        // Nothing can ask for it now, so the runtime need not store it.
        drop(ap);
        let next_rr = dot(r, r)?;
        kernels::advance(rr, &pap, &next_rr, r, x, p, x, p)?;
        self.rr = next_rr;
        Ok(())
    }

    /// The length of the residual.
    pub fn residual(&self) -> brook::Result<f32> {
        Ok(self.rr.to_vec()?[0].sqrt())
    }
}

/// The dot product, in a stream of one element. The runtime fuses the two calls into one launch.
fn dot(a: &Stream<f32>, b: &Stream<f32>) -> brook::Result<Stream<f32>> {
    let (products, total) = (zeros_like(a)?, a.context().stream(1)?);
    kernels::multiply(a, b, &products)?;
    kernels::sum_into(&products, &total)?;
    Ok(total)
}

fn zeros_like(stream: &Stream<f32>) -> brook::Result<Stream<f32>> {
    stream.context().stream(stream.shape())
}
