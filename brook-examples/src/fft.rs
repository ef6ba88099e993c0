//! The fast Fourier transform in one and two dimensions: the host side of `fft.br`.

use anyhow::{Result, ensure};
use brook::{Context, Domain, Float2, Float4, Int2, IntoShape, Runtime, Shape, Stream};
use std::f64::consts::TAU;

mod kernels {
    brook::include_br!("fft");
}

/// The numbers that one group of `radix256` takes.
const GROUP_LENGTH: usize = 2_048;

/// A plan for transforming streams of complex numbers of one shape.
pub struct Fft {
    shape: Shape,
    passes: Vec<Pass>,
}

struct Pass {
    /// Counted as in a shape, from the slowest.
    axis: usize,
    radix: usize,
    /// The base-2 logarithm of what later passes still have to do along this axis.
    bits_left: u32,
    roots: Stream<Float4>,
}

impl Fft {
    /// Plans for one or two axes, whose extents are powers of two from 2 up.
    pub fn new(cx: &Context, shape: impl IntoShape) -> Result<Fft> {
        let shape = shape.into_shape()?;
        ensure!(shape.rank() <= 2, "an FFT has one or two axes, and {shape} has more");
        let mut passes = Vec::new();
        for (axis, extent) in shape.extents().into_iter().enumerate() {
            ensure!(
                extent >= 2 && extent.is_power_of_two(),
                "the extents of an FFT must be powers of two from 2 up, and {extent} is not one"
            );
            let (mut length, mut bits_left) = (1, extent.ilog2());
            while bits_left > 0 {
                // The small radix comes first, because a pass's roots number `length`.
                let bits = (bits_left - 1) % 4 + 1;
                let radix = 1 << bits;
                bits_left -= bits;
                let roots = cx.stream_from(length, &roots(length, radix))?;
                passes.push(Pass { axis, radix, bits_left, roots });
                length *= radix;
            }
        }
        Ok(Fft { shape, passes })
    }

    /// A new stream with the spectrum of `signal`.
    pub fn forward(&self, signal: &Stream<Float2>) -> Result<Stream<Float2>> {
        self.transform(signal, false)
    }

    /// A new stream with the signal whose spectrum this is. It undoes [`forward`](Fft::forward).
    pub fn inverse(&self, spectrum: &Stream<Float2>) -> Result<Stream<Float2>> {
        self.transform(spectrum, true)
    }

    fn transform(&self, input: &Stream<Float2>, is_inverse: bool) -> Result<Stream<Float2>> {
        let (planned, given) = (self.shape, input.shape());
        ensure!(planned == given, "the FFT was planned for {planned}, and given {given}");
        let buffers = [input.context().stream(given)?, input.context().stream(given)?];
        let mut from = input;
        for (passes, to) in self.launches(input.context()).zip(buffers.iter().cycle()) {
            match passes {
                [first, second] => first.run_with(second, is_inverse, from, to)?,
                _ => passes[0].run(is_inverse, from, to)?,
            }
            from = to;
        }
        Ok(from.clone())
    }

    /// The passes of each launch. Where groups are fast, those of radix 16 go in pairs.
    fn launches(&self, cx: &Context) -> impl Iterator<Item = &[Pass]> {
        let is_long_line = self.shape.rank() == 1 && self.shape.len() >= GROUP_LENGTH;
        let may_pair = is_long_line && cx.runtime() == Runtime::Compute;
        let pairs = self.passes.iter().filter(|pass| may_pair && pass.radix == 16).count() / 2;
        let (single, paired) = self.passes.split_at(self.passes.len() - 2 * pairs);
        single.chunks(1).chain(paired.chunks(2))
    }
}

impl Pass {
    /// What the kernels need to know of it.
    fn constants(&self, is_inverse: bool, shape: Shape) -> kernels::Pass {
        let (sign, scale) = if is_inverse { (1.0, 1.0 / self.radix as f32) } else { (-1.0, 1.0) };
        let axis = if self.axis + 1 == shape.rank() { Int2::new(1, 0) } else { Int2::new(0, 1) };
        kernels::Pass { axis, spacing: self.bits_left as i32, sign, scale }
    }

    fn run_with(
        &self,
        next: &Pass,
        is_inverse: bool,
        x: &Stream<Float2>,
        to: &Stream<Float2>,
    ) -> brook::Result<()> {
        let [first, second] = [self, next].map(|pass| pass.constants(is_inverse, to.shape()));
        let (domain, teams) = (Domain::new().size([to.len() / 16]), (to.len() / 256) as i32);
        kernels::on_domain::radix256(domain, first, second, teams, &self.roots, &next.roots, x, to)
    }

    fn run(&self, is_inverse: bool, x: &Stream<Float2>, to: &Stream<Float2>) -> brook::Result<()> {
        let pass = self.constants(is_inverse, to.shape());
        let y = (0..self.radix).map(|k| self.part(to, k)).collect::<brook::Result<Vec<_>>>()?;
        let roots = &self.roots;
        match self.radix {
            2 => kernels::radix2(pass, roots, x, &y[0], &y[1]),
            4 => kernels::radix4(pass, roots, x, &y[0], &y[1], &y[2], &y[3]),
            8 => kernels::radix8(
                pass, roots, x, &y[0], &y[1], &y[2], &y[3], &y[4], &y[5], &y[6], &y[7],
            ),
            _ => kernels::radix16(
                pass, roots, x, &y[0], &y[1], &y[2], &y[3], &y[4], &y[5], &y[6], &y[7], &y[8],
                &y[9], &y[10], &y[11], &y[12], &y[13], &y[14], &y[15],
            ),
        }
    }

    /// The `k`-th of the equal parts that this pass cuts its axis into.
    fn part(&self, whole: &Stream<Float2>, k: usize) -> brook::Result<Stream<Float2>> {
        let extents = whole.shape().extents();
        let size = extents[self.axis] / self.radix;
        let range = k * size..(k + 1) * size;
        match (&extents[..], self.axis) {
            (&[_, width], 0) => whole.view([range, 0..width]),
            (&[height, _], _) => whole.view([0..height, range]),
            _ => whole.slice(range),
        }
    }
}

/// Roots of unity with their fourth powers. A GPU's own sines are too rough for long transforms.
fn roots(length: usize, radix: usize) -> Vec<Float4> {
    let root = |frequency: usize| {
        let angle = TAU * frequency as f64 / (length * radix) as f64;
        let parts = [angle.cos(), angle.sin(), (4.0 * angle).cos(), (4.0 * angle).sin()];
        Float4::from(parts.map(|part| part as f32))
    };
    (0..length).map(root).collect()
}
