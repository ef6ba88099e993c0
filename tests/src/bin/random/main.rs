//! Runs seeded random kernels on the back ends, and compares each with the interpreted IR.
//!
//! ```text
//! random                  the kernels that were built in, on every setup
//! random FIRST COUNT [SETUP...] [--rotate]
//! random --show SEED      the source of one
//! ```
//!
//! A setup is `cpu`, `compute` or `fragment`, with `-plain` for optimisation off, or `ir` for the
//! optimiser alone. `--rotate` gives each kernel one of the GPU setups in turn. Only the kernels
//! that were built in have CPU code: `RANDOM_KERNELS=N` at build time makes them seeds 0 to N - 1.
//! To cut a failing kernel down, `RANDOM_SOURCE=FILE` stands in for the text of a later seed.

mod data;
mod generate;
mod reference;

use std::error::Error;
use std::process::ExitCode;

use brook::raw::{self, Argument, RawStream};
use brook::{Context, Domain, Options, Runtime, Shape};
use brook_kernel::ir::{Const, Kernel, Kind};
use data::Data;

include!(concat!(env!("OUT_DIR"), "/random.rs"));

/// How far the output `near` may be off, relative to the larger of its magnitude and 1.
/// WGSL allows 2^-11 for a sine and 4,096 ULP for an arctangent. Every other output is exact.
const TOLERANCE: f64 = 1e-3;

const SETUPS: [&str; 7] =
    ["ir", "cpu", "cpu-plain", "compute", "compute-plain", "fragment", "fragment-plain"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Setup {
    name: String,
    /// `None` interprets the optimised IR.
    context: Option<Context>,
    agreed: usize,
    /// Kernels that the back end handed to the CPU.
    handed_over: usize,
    differed: usize,
}

/// One kernel and one call of it.
struct Case {
    ir: Kernel,
    descriptor: &'static raw::Kernel,
    domain: [usize; 2],
    arguments: Vec<Data>,
}

fn main() -> Result<ExitCode> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let (seeds, choices) = match &words[..] {
        [flag, seed] if flag == "--show" => {
            print!("{}", generate::source(seed.parse()?));
            return Ok(ExitCode::SUCCESS);
        }
        [first, count, choices @ ..] if first.parse::<u64>().is_ok() => {
            (first.parse()?..first.parse::<u64>()? + count.parse::<u64>()?, choices)
        }
        choices => (0..BUILT_IN.len() as u64, choices),
    };
    let (flags, mut names): (Vec<_>, Vec<_>) =
        choices.iter().map(String::as_str).partition(|it| *it == "--rotate");
    if names.is_empty() {
        names = SETUPS.to_vec();
    }
    let mut setups = names.into_iter().map(Setup::new).collect::<Result<Vec<_>>>()?;
    for seed in seeds {
        let case = Case::new(seed).map_err(|error| format!("seed {seed}: {error}"))?;
        let expected = reference::call(&case.ir, case.domain, &case.arguments);
        let (mut on_gpu, on_cpu): (Vec<_>, Vec<_>) = setups.iter_mut().partition(|it| it.is_gpu());
        if !flags.is_empty() && !on_gpu.is_empty() {
            on_gpu = vec![on_gpu.swap_remove(seed as usize % on_gpu.len())];
        }
        let has_code = |setup: &&mut Setup| setup.context.is_none() || seed < BUILT_IN.len() as u64;
        for setup in on_cpu.into_iter().filter(has_code).chain(on_gpu) {
            if let Err(error) = setup.compare(seed, &case, &expected) {
                setup.differed += 1;
                println!("seed {seed} on {}: {error}", setup.name);
            }
        }
    }
    for Setup { name, context, agreed, handed_over, differed } in &setups {
        let device = context.as_ref().map_or("interpreter", Context::device_name);
        println!(
            "{name} ({device}): {agreed} agreed, {differed} differed, {handed_over} went to the CPU"
        );
    }
    let is_sound = setups.iter().all(|setup| setup.differed == 0)
        && setups.iter().any(|setup| setup.agreed > 0);
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Case {
    fn new(seed: u64) -> Result<Case> {
        let edited = std::env::var_os("RANDOM_SOURCE").map(std::fs::read_to_string).transpose()?;
        let source = edited.unwrap_or_else(|| generate::source(seed));
        let encoded = brcc::encoded_kernels(&source)?.pop().ok_or("no kernel")?;
        let ir = Kernel::decode(&encoded)?;
        let without_code = || {
            let nothing = raw::cpu::Code::plain(|_| {});
            &*Box::leak(Box::new(raw::Kernel::new("random", encoded.leak(), nothing)))
        };
        let descriptor = BUILT_IN.get(seed as usize).copied().unwrap_or_else(without_code);
        let (domain, arguments) = data::arguments(&ir, seed);
        Ok(Case { ir, descriptor, domain, arguments })
    }

    fn run(&self, context: &Context) -> Result<Vec<Vec<Const>>> {
        let mut held = Vec::new();
        for (param, data) in self.ir.params.iter().zip(&self.arguments) {
            let bytes = data::to_bytes(&param.layout, &data.leaves);
            let stream = RawStream::new(context, param.layout.clone(), Shape::new(&data.extents)?)?;
            stream.upload(&bytes)?;
            held.push((param, bytes, stream));
        }
        let arguments = held.iter().map(|(param, bytes, stream)| match param.kind {
            Kind::Constant => Argument::Constant(bytes),
            _ => Argument::Stream(stream),
        });
        raw::call(self.descriptor, &arguments.collect::<Vec<_>>(), Domain::new())?;
        let results = held.iter().map(|(param, _, stream)| {
            let mut bytes = vec![0; stream.shape().len() * param.layout.size as usize];
            stream.download(&mut bytes)?;
            Ok(data::from_bytes(&param.layout, &bytes))
        });
        results.collect()
    }
}

impl Setup {
    fn new(name: &str) -> Result<Setup> {
        let runtime = name.strip_suffix("-plain").unwrap_or(name);
        let start = || {
            let mut options = Options::from_env()?.on(runtime.parse()?);
            options.optimise = runtime == name;
            // Small streams on a software device get the shaders of large ones on real hardware.
            options.limits.as_hardware = true;
            Context::with_options(options)
        };
        let context = (name != "ir").then(start).transpose()?;
        Ok(Setup { name: name.to_owned(), context, agreed: 0, handed_over: 0, differed: 0 })
    }

    fn is_gpu(&self) -> bool {
        self.context.as_ref().is_some_and(|context| context.runtime() != Runtime::Cpu)
    }

    fn compare(&mut self, seed: u64, case: &Case, expected: &[Data]) -> Result<()> {
        let Some(context) = &self.context else {
            let found =
                reference::call(&brook_kernel::optimise(&case.ir), case.domain, &case.arguments);
            require_agreement(&case.ir, expected, found.into_iter().map(|data| data.leaves))?;
            self.agreed += 1;
            return Ok(());
        };
        let fallbacks = context.stats().cpu_fallbacks;
        let found = case.run(context)?;
        let stayed = context.stats().cpu_fallbacks == fallbacks;
        if stayed || seed < BUILT_IN.len() as u64 {
            require_agreement(&case.ir, expected, found.into_iter())?;
        }
        *(if stayed { &mut self.agreed } else { &mut self.handed_over }) += 1;
        Ok(())
    }
}

fn require_agreement(
    kernel: &Kernel,
    expected: &[Data],
    found: impl Iterator<Item = Vec<Const>>,
) -> Result<()> {
    for ((param, expected), found) in kernel.params.iter().zip(expected).zip(found) {
        let (name, width) = (&param.name, param.layout.leaves.len());
        if found.len() != expected.leaves.len() {
            return Err(format!(
                "`{name}` has {} leaves, not {}",
                found.len(),
                expected.leaves.len()
            )
            .into());
        }
        let tolerance = if name == "near" { TOLERANCE } else { 0.0 };
        for (at, (expected, found)) in expected.leaves.iter().zip(found).enumerate() {
            let (a, b) = (expected.number(), found.number());
            let agrees = a == b || (a - b).abs() <= tolerance * a.abs().max(1.0);
            if !agrees {
                let (element, leaf) = (at / width, at % width);
                return Err(format!(
                    "leaf {leaf} of `{name}` at element {element} is {found}, not {expected}"
                )
                .into());
            }
        }
    }
    Ok(())
}
