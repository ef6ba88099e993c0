//! Measures the float functions against `f64`, on the back end that `BRT_RUNTIME` chooses.
//!
//! `accuracy [SAMPLES]` prints the largest error in each range, as a column of the manual's tables.
//! It fails if one is past its bound, or if a zero, an infinity or a NaN is not handled as in C.

mod cases;
mod precision;
mod kernels {
    brook::include_br!("accuracy");
}

use brook::Context;
use cases::{Case, Function, Operands};
use precision::Precision;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USUAL_SAMPLES: usize = 20_000;

/// Operands at which C fixes a function's result, and ordinary ones to pair them with.
const SPECIAL: [f64; 10] = [0.0, 0.5, 1.0, 2.0, 3.0, 2.5, 200.0, 1e20, f64::INFINITY, f64::NAN];

fn main() -> Result<ExitCode> {
    let samples = std::env::args().nth(1).map_or(Ok(USUAL_SAMPLES), |count| count.parse())?;
    let context = Context::new()?;
    let mut faults = Vec::new();
    for (precision, cases) in
        [(Precision::Float, cases::of_floats()), (Precision::Double, cases::of_doubles())]
    {
        println!("| {precision:?} | {} on {} |", context.runtime(), context.device_name());
        faults.extend(Meter { context: &context, precision }.faults(&cases, samples)?);
    }
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Measures the functions of one type.
struct Meter<'a> {
    context: &'a Context,
    precision: Precision,
}

impl Meter<'_> {
    /// Prints a row for each case, and describes what is wrong.
    fn faults(&self, cases: &[Case], samples: usize) -> Result<Vec<String>> {
        let mut faults = Vec::new();
        for case in cases {
            let (error, [x, y]) = self.largest_error(case, samples)?;
            println!("| {} | {error:.1} |", case.title);
            if error > case.bound {
                faults.push(format!("{} is off by {error:.1} at {x:e}, {y:e}", case.title));
            }
        }
        let mut functions: Vec<_> = cases.iter().map(|case| case.function).collect();
        functions.dedup();
        for function in functions {
            faults.extend(self.special_faults(function)?);
        }
        Ok(faults.into_iter().map(|fault| format!("{:?}: {fault}", self.precision)).collect())
    }

    fn apply(&self, function: Function, pairs: &[[f64; 2]]) -> Result<Vec<f64>> {
        let operands = [0, 1].map(|nth| pairs.iter().map(|pair| pair[nth]).collect::<Vec<_>>());
        if self.precision == Precision::Double {
            let [x, y] = operands.map(|it| self.context.stream_from(it.len(), &it));
            let x = x?;
            kernels::apply(function as i32, &x, &y?, &x)?;
            return Ok(x.to_vec()?);
        }
        let operands = operands.map(|it| it.into_iter().map(|it| it as f32).collect::<Vec<_>>());
        let [x, y] = operands.map(|it| self.context.stream_from(it.len(), &it));
        let x = x?;
        kernels::apply(function as i32, &x, &y?, &x)?;
        Ok(x.to_vec()?.into_iter().map(f64::from).collect())
    }

    /// The largest error, and the operands that give it.
    fn largest_error(&self, case: &Case, samples: usize) -> Result<(f64, [f64; 2])> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw_pair = || {
            let y = self.draw(&mut random, case.operands[1], 0.0);
            [self.draw(&mut random, case.operands[0], y), y]
        };
        let pairs: Vec<_> = (0..samples).map(|_| draw_pair()).collect();
        let results = self.apply(case.function, &pairs)?;
        let errors = results.into_iter().zip(pairs).map(|(found, [x, y])| {
            (self.precision.error(found, case.function.exact(x, y), case.least_scale), [x, y])
        });
        Ok(errors.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("there are no samples")?)
    }

    fn draw(&self, random: &mut fastrand::Rng, operands: Operands, other: f64) -> f64 {
        let normal = self.precision.smallest().to_bits()..=self.precision.largest().to_bits();
        self.precision.round(match operands {
            Operands::Positive => f64::from_bits(random.u64(normal)),
            Operands::Any => {
                f64::from_bits(random.u64(normal)) * if random.bool() { 1.0 } else { -1.0 }
            }
            Operands::Between(low, high) => {
                let closeness = if random.bool() { 1.0 } else { (-40.0 * random.f64()).exp2() };
                (low + high) / 2.0 + (high - low) * (random.f64() - 0.5) * closeness
            }
            Operands::Whole(low, high) => random.i32(low..=high).into(),
            Operands::Squares => random.i32(0..=4096).pow(2).into(),
            Operands::Multiples => f64::from(random.i32(0..=(1 << 24) / other as i32)) * other,
        })
    }

    fn special_faults(&self, function: Function) -> Result<Vec<String>> {
        let special = SPECIAL.into_iter().chain([self.precision.largest()]);
        let signed = special.map(|it| self.precision.round(it)).flat_map(|it| [it, -it]);
        let pairs: Vec<_> =
            signed.clone().flat_map(|x| signed.clone().map(move |y| [x, y])).collect();
        let results = self.apply(function, &pairs)?;
        let mut faults: Vec<_> = (results.into_iter().zip(pairs))
            // The sign of a NaN is not defined.
            .filter(|(_, [_, y])| !(function == Function::Copysign && y.is_nan()))
            .map(|(found, [x, y])| (x, y, found, self.precision.round(function.exact(x, y))))
            .filter(|&(_, _, found, exact)| !self.is_of_the_same_kind(found, exact))
            .collect();
        faults.dedup_by_key(|(x, _, found, _)| (x.to_bits(), found.to_bits()));
        let describe = |(x, y, found, exact)| {
            format!("{function:?} of {x:e}, {y:e} is {found:e}, not {exact:e}")
        };
        Ok(faults.into_iter().map(describe).collect())
    }

    /// Whether both are NaN, or have one sign and are the same zero or infinity, or are close.
    fn is_of_the_same_kind(&self, found: f64, exact: f64) -> bool {
        if found.is_nan() || exact.is_nan() {
            return found.is_nan() == exact.is_nan();
        }
        found.is_sign_negative() == exact.is_sign_negative()
            && self.precision.error(found, exact, 0.0) < 4096.0
    }
}
