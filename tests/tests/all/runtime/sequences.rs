//! Random sequences of calls give what the CPU gives with optimisation off, however they are fused,
//! tiled, folded or cut into pieces. `SEQUENCES=N` runs more of them.

use super::{Rng, kernels, start, use_gl};
use brook::{Context, Domain, Options, Result, Runtime, Stream};

const STEPS: usize = 40;
const SHAPES: [[usize; 3]; 6] =
    [[1, 9, 20], [1, 1, 403], [1, 33, 7], [3, 4, 8], [1, 16, 64], [2, 9, 5]];

/// A program of random calls over a few streams. It is the same for the same seed.
struct Program {
    rng: Rng,
    shape: [usize; 3],
    streams: Vec<Stream<i32>>,
    seen: Vec<(String, Vec<i32>)>,
    history: String,
}

impl Program {
    fn run(cx: &Context, seed: u64, steps: usize) -> Result<Vec<(String, Vec<i32>)>> {
        let (mut rng, shape) = (Rng(seed), SHAPES[seed as usize % SHAPES.len()]);
        let streams = (0..5)
            .map(|_| cx.stream_from(shape, &rng.ints(shape.iter().product())))
            .collect::<Result<_>>()?;
        let mut program = Program { rng, shape, streams, seen: Vec::new(), history: String::new() };
        (0..steps).try_for_each(|_| program.step(cx))?;
        program.streams.clone().iter().try_for_each(|stream| program.look_at(stream))?;
        Ok(program.seen)
    }

    fn look_at(&mut self, stream: &Stream<i32>) -> Result<()> {
        self.seen.push((self.history.clone(), stream.to_vec()?));
        Ok(())
    }

    fn any(&mut self) -> Stream<i32> {
        self.streams[self.rng.below(5)].clone()
    }

    /// A corner, and extents that fit from there.
    fn part(&mut self) -> ([usize; 3], [usize; 3]) {
        let corner = self.shape.map(|extent| self.rng.below(extent.div_ceil(2)));
        (corner, std::array::from_fn(|axis| 1 + self.rng.below(self.shape[axis] - corner[axis])))
    }

    /// Mostly a whole stream, and sometimes a view of one.
    fn operand(&mut self) -> Result<Stream<i32>> {
        let (stream, (corner, size)) = (self.any(), self.part());
        if self.rng.below(4) > 0 {
            Ok(stream)
        } else {
            stream.view::<3>(std::array::from_fn(|axis| corner[axis]..corner[axis] + size[axis]))
        }
    }

    fn step(&mut self, cx: &Context) -> Result<()> {
        let (a, b, r, k) =
            (self.operand()?, self.operand()?, self.operand()?, self.rng.below(9) as i32 - 4);
        let choice = self.rng.below(20);
        self.history += &format!("{choice}: {} {} -> {}\n", a.shape(), b.shape(), r.shape());
        match choice {
            0..=3 => kernels::mix(k, &a, &b, &r),
            4 => {
                let first = self.rng.below(5);
                kernels::fork(&a, &b, &self.streams[first], &self.streams[(first + 1) % 5])
            }
            5 => kernels::stamp(&a, &r),
            6 => kernels::from_float(&cx.iter(1 + self.rng.below(2) * 15, 0.0, 64.0)?, &b, &r),
            7 => {
                let bytes = cx.stream::<u8>(self.shape)?;
                kernels::to_byte(&a, &bytes)?;
                if k > 0 {
                    bytes.evaluate()?;
                }
                kernels::from_byte(&bytes, &r)
            }
            8 => kernels::cross_sum(&a, &r),
            9 => kernels::product(self.rng.below(30) as i32, k, &a, &b, &r),
            10 => kernels::odd_only(&a, &r),
            11 => self.any().swap(&self.any()),
            12 => r.upload(&self.rng.ints(r.len())),
            13 => self.look_at(&a),
            14 => {
                let (corner, size) = self.part();
                kernels::on_domain::stamp(Domain::new().offset(corner).size(size), &a, &self.any())
            }
            15 | 16 => {
                let divisor = |extent: usize| {
                    (1 + self.rng.below(extent)..=extent)
                        .find(|&d| extent.is_multiple_of(d))
                        .filter(|_| self.rng.below(2) == 0)
                        .unwrap_or(1)
                };
                let blocks = cx.stream(
                    &a.shape().extents().into_iter().map(divisor).collect::<Vec<_>>()[..],
                )?;
                if choice == 15 {
                    kernels::total_into(&a, &blocks)?
                } else {
                    kernels::compose_into(&a, &blocks)?
                }
                kernels::mix(k, &blocks, &b, &r)
            }
            17 => {
                let pushed = if k > 0 { cx.stream(0)? } else { cx.stream([0, 0])? };
                kernels::repeat_some(&a, &pushed)?;
                self.look_at(&pushed)
            }
            18 => {
                let fresh = cx.stream(self.shape)?;
                kernels::mix(k, &a, &fresh, &fresh)?;
                self.streams[self.rng.below(5)] = fresh;
                Ok(())
            }
            _ => cx.flush(),
        }
    }
}

fn agree(runtime: Runtime, first_seed: u64, adjust: impl FnOnce(&mut Options)) {
    let reference = start(Runtime::Cpu, |options| options.optimise = false).unwrap();
    let adjust = |options: &mut Options| {
        options.limits.always_fuses = true;
        adjust(options);
    };
    let Some(cx) = start(runtime, adjust) else { return };
    let count = std::env::var("SEQUENCES")
        .map_or(if runtime == Runtime::Cpu { 200 } else { 6 }, |count| count.parse().unwrap());
    for seed in first_seed..first_seed + count {
        let difference = |steps| {
            let [found, expected] = [&cx, &reference].map(|cx| {
                Program::run(cx, seed, steps).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            });
            let ((history, found), (_, expected)) =
                found.into_iter().zip(expected).find(|(a, b)| a != b)?;
            Some(format!("after\n{history}found    {found:?}\nexpected {expected:?}"))
        };
        if difference(STEPS).is_some() {
            panic!("seed {seed} differs {}", (1..=STEPS).find_map(difference).unwrap_or_default());
        }
    }
}

#[test]
fn on_cpu() {
    agree(Runtime::Cpu, 0, |_| {});
}

#[test]
fn on_compute_with_tiles() {
    agree(Runtime::Compute, 1000, |options| options.limits.as_hardware = true);
}

#[test]
fn on_compute_unoptimised_and_without_features() {
    agree(Runtime::Compute, 2000, |options| {
        (options.optimise, options.limits.baseline) = (false, true)
    });
}

#[test]
fn on_compute_in_pieces() {
    agree(Runtime::Compute, 3000, |options| {
        (options.limits.buffer_bytes, options.limits.groups) = (Some(1024), Some(4))
    });
}

#[test]
fn on_compute_fusing_only_what_pays_back() {
    agree(Runtime::Compute, 6000, |options| options.limits.always_fuses = false);
}

#[test]
fn on_fragment() {
    agree(Runtime::Fragment, 4000, |_| {});
}

#[test]
fn on_fragment_folded_on_gl() {
    agree(Runtime::Fragment, 5000, |options| {
        use_gl(options);
        (options.limits.baseline, options.limits.texture_side, options.limits.attachments) =
            (true, Some(48), Some(1));
    });
}
