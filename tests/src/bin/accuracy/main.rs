//! Measures the float functions against `f64`, on the back end that `BRT_RUNTIME` chooses.
//!
//! `accuracy [SAMPLES]` prints the largest error in each range, as a column of the manual's table.
//! It fails if one is past its bound, or if a zero, an infinity or a NaN is not handled as in C.

mod cases;
mod kernels {
    brook::include_br!("accuracy");
}

use brook::Context;
use cases::{Case, Function, Operands};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USUAL_SAMPLES: usize = 20_000;

/// Operands at which C fixes a function's result, and ordinary ones to pair them with.
const SPECIAL: [f32; 11] =
    [0.0, 0.5, 1.0, 2.0, 3.0, 2.5, 200.0, 1e20, f32::MAX, f32::INFINITY, f32::NAN];

fn main() -> Result<ExitCode> {
    let samples = std::env::args().nth(1).map_or(Ok(USUAL_SAMPLES), |count| count.parse())?;
    let (context, cases) = (Context::new()?, cases::all());
    let mut faults = Vec::new();
    println!("| Function | {} on {} |", context.runtime(), context.device_name());
    for case in &cases {
        let (error, [x, y]) = largest_error(&context, case, samples)?;
        println!("| {} | {error:.1} |", case.title);
        if error > case.bound {
            faults.push(format!("{} is off by {error:.1} at {x:e}, {y:e}", case.title));
        }
    }
    let mut functions: Vec<_> = cases.iter().map(|case| case.function).collect();
    functions.dedup();
    for function in functions {
        faults.extend(special_faults(&context, function)?);
    }
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn apply(context: &Context, function: Function, pairs: &[[f32; 2]]) -> Result<Vec<f32>> {
    let [x, y] = [0, 1].map(|nth| pairs.iter().map(|pair| pair[nth]).collect::<Vec<_>>());
    let (x, y) = (context.stream_from(x.len(), &x)?, context.stream_from(y.len(), &y)?);
    kernels::apply(function as i32, &x, &y, &x)?;
    Ok(x.to_vec()?)
}

/// The largest error, and the operands that give it.
fn largest_error(context: &Context, case: &Case, samples: usize) -> Result<(f64, [f32; 2])> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw_pair = || {
        let y = draw(&mut random, case.operands[1], 0.0);
        [draw(&mut random, case.operands[0], y), y]
    };
    let pairs: Vec<_> = (0..samples).map(|_| draw_pair()).collect();
    let results = apply(context, case.function, &pairs)?;
    let errors = results.into_iter().zip(pairs).map(|(found, [x, y])| {
        (error(found, case.function.exact(x.into(), y.into()), case.least_scale), [x, y])
    });
    Ok(errors.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("there are no samples")?)
}

fn draw(random: &mut fastrand::Rng, operands: Operands, other: f32) -> f32 {
    match operands {
        Operands::Positive => {
            f32::from_bits(random.u32(f32::MIN_POSITIVE.to_bits()..=f32::MAX.to_bits()))
        }
        Operands::Any => {
            draw(random, Operands::Positive, other) * if random.bool() { 1.0 } else { -1.0 }
        }
        Operands::Between(low, high) => {
            let closeness = if random.bool() { 1.0 } else { (-40.0 * random.f64()).exp2() };
            ((low + high) / 2.0 + (high - low) * (random.f64() - 0.5) * closeness) as f32
        }
        Operands::Whole(low, high) => random.i32(low..=high) as f32,
        Operands::Squares => random.i32(0..=4096).pow(2) as f32,
        Operands::Multiples => random.i32(0..=(1 << 24) / other as i32) as f32 * other,
    }
}

/// In units in the last place. A denormal may be flushed to zero, and infinity counts as 2^128.
fn error(found: f32, exact: f64, least_scale: f64) -> f64 {
    if found.is_nan() || exact.is_nan() {
        return if found.is_nan() == exact.is_nan() { 0.0 } else { f64::INFINITY };
    }
    let (smallest, beyond) = (f64::from(f32::MIN_POSITIVE), 2f64.powi(128));
    let [found, exact] = [found.into(), exact].map(|number: f64| number.clamp(-beyond, beyond));
    if exact.abs() < smallest * 1.001 && found == 0.0 {
        return 0.0;
    }
    let scale = exact.abs().max(least_scale).max(smallest);
    (found - exact).abs() / (scale.log2().floor() - 23.0).exp2()
}

fn special_faults(context: &Context, function: Function) -> Result<Vec<String>> {
    let signed = || SPECIAL.into_iter().flat_map(|number| [number, -number]);
    let pairs: Vec<_> = signed().flat_map(|x| signed().map(move |y| [x, y])).collect();
    let results = apply(context, function, &pairs)?;
    let mut faults: Vec<_> = (results.into_iter().zip(pairs))
        .map(|(found, [x, y])| (x, y, found, function.exact(x.into(), y.into()) as f32))
        .filter(|&(_, _, found, exact)| !is_of_the_same_kind(found, exact))
        .collect();
    faults.dedup_by_key(|(x, _, found, _)| (x.to_bits(), found.to_bits()));
    let describe =
        |(x, y, found, exact)| format!("{function:?} of {x:e}, {y:e} is {found:e}, not {exact:e}");
    Ok(faults.into_iter().map(describe).collect())
}

/// Whether both are NaN, or have one sign and are the same zero or infinity, or are close.
fn is_of_the_same_kind(found: f32, exact: f32) -> bool {
    if found.is_nan() || exact.is_nan() {
        return found.is_nan() == exact.is_nan();
    }
    found.is_sign_negative() == exact.is_sign_negative() && error(found, exact.into(), 0.0) < 4096.0
}
