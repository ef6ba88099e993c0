//! The ways of running a program, and what came of each.

use brook::{Context, ErrorKind, Options, Runtime};
use brook_kernel::passes::{inline_all, optimise};

use crate::data::Grade;
use crate::program::{Program, Reading};
use crate::{Result, compare, execute, model};

/// A back end with its limits, or the optimiser alone.
pub struct Setup {
    pub name: String,
    /// A context with optimisation on, and one with it off. `None` interprets the optimised IR.
    contexts: Option<[Context; 2]>,
    /// Whether a call that goes to the CPU finds code there.
    has_cpu_code: bool,
    pub tally: Tally,
}

/// What one program showed.
pub enum Outcome {
    /// Holds what was compared.
    Agreed(Tally),
    Failed(String),
    /// It needs CPU code that was not built in, or more than the setup's lowered limits allow.
    NotCompared,
}

#[derive(Default)]
pub struct Tally {
    pub agreed: usize,
    pub failed: usize,
    pub not_compared: usize,
    /// Programs that agreed, but of which a GPU passed some call to the CPU.
    partly_on_cpu: usize,
    /// Scalars that were compared between optimisation on and off.
    values: usize,
    /// Those that were compared with the model too.
    modelled_values: usize,
}

/// The options that a setup's name stands for.
pub fn options(name: &str) -> Result<Options> {
    let (runtime, variant) = name.split_once('-').unwrap_or((name, ""));
    let mut options = Options::from_env()?.on(runtime.parse()?);
    let limits = &mut options.limits;
    match variant {
        "" => {}
        // Small streams on a software device get the shaders of large ones on real hardware.
        "tiled" => limits.as_hardware = true,
        "baseline" => limits.baseline = true,
        "split" => (limits.buffer_bytes, limits.groups) = (Some(1024), Some(4)),
        "folded" => {
            (limits.baseline, limits.texture_side, limits.attachments) = (true, Some(48), Some(1));
        }
        _ => return Err(format!("there is no setup `{name}`").into()),
    }
    Ok(options)
}

impl Setup {
    pub fn new(name: &str, has_cpu_code: bool) -> Result<Setup> {
        let start = |optimise| -> Result<Context> {
            let mut options = options(name)?;
            if options.runtime == Some(Runtime::Cpu) && !has_cpu_code {
                return Err("fresh kernels have no CPU code".into());
            }
            options.optimise = optimise;
            Ok(Context::with_options(options)?)
        };
        let contexts = if name == "ir" { None } else { Some([start(true)?, start(false)?]) };
        Ok(Setup { name: name.to_owned(), contexts, has_cpu_code, tally: Tally::default() })
    }

    /// Runs a program with optimisation on and off, and compares both with the model's readings.
    pub fn compare(&self, program: &Program, model: &[Reading]) -> Outcome {
        let Some(contexts) = &self.contexts else {
            let optimised = model::run(program, |kernel| optimise(&inline_all(kernel)));
            return verdict(&optimised, model, model, false);
        };
        let before = self.cpu_fallbacks();
        let runs = contexts.each_ref().map(|context| execute::run(context, program));
        let used_cpu = self.cpu_fallbacks() > before;
        match runs {
            _ if used_cpu && !self.has_cpu_code => Outcome::NotCompared,
            [Ok(optimised), Ok(plain)] => verdict(&optimised, &plain, model, used_cpu),
            [Err(error), _] | [_, Err(error)] => self.outcome_of(&error),
        }
    }

    /// Measures a program on a context of its own, which nothing else has filled.
    pub fn measure(
        &self,
        check: impl FnOnce(&Context) -> brook::Result<Option<String>>,
    ) -> Result<Outcome> {
        let context = Context::with_options(options(&self.name)?)?;
        Ok(match check(&context) {
            _ if context.stats().cpu_fallbacks > 0 && !self.has_cpu_code => Outcome::NotCompared,
            Ok(None) => Outcome::Agreed(Tally::default()),
            Ok(Some(fault)) => Outcome::Failed(fault),
            Err(error) => self.outcome_of(&error),
        })
    }

    fn cpu_fallbacks(&self) -> u64 {
        self.contexts.iter().flatten().map(|context| context.stats().cpu_fallbacks).sum()
    }

    fn outcome_of(&self, error: &brook::Error) -> Outcome {
        let holds_little = self.name.ends_with("-split") || self.name.ends_with("-folded");
        match error.kind() {
            ErrorKind::Limit if holds_little => Outcome::NotCompared,
            _ => Outcome::Failed(error.to_string()),
        }
    }
}

fn verdict(optimised: &[Reading], plain: &[Reading], model: &[Reading], used_cpu: bool) -> Outcome {
    let differences = [
        ("unoptimised, against the model", compare::with_model(plain, model)),
        ("optimised, against the model", compare::with_model(optimised, model)),
        ("optimised, against unoptimised", compare::bit_for_bit(optimised, plain)),
    ];
    if let Some((runs, Some(difference))) = differences.iter().find(|(_, it)| it.is_some()) {
        return Outcome::Failed(format!("{runs}: {difference}"));
    }
    let modelled = optimised.iter().filter(|reading| reading.grade != Grade::Open);
    Outcome::Agreed(Tally {
        partly_on_cpu: used_cpu.into(),
        values: optimised.iter().map(|reading| reading.leaves.len()).sum(),
        modelled_values: modelled.map(|reading| reading.leaves.len()).sum(),
        ..Tally::default()
    })
}

impl Tally {
    pub fn count(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Agreed(compared) => {
                self.agreed += 1;
                self.partly_on_cpu += compared.partly_on_cpu;
                self.values += compared.values;
                self.modelled_values += compared.modelled_values;
            }
            Outcome::Failed(_) => self.failed += 1,
            Outcome::NotCompared => self.not_compared += 1,
        }
    }
}

impl std::fmt::Display for Setup {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Tally { agreed, failed, not_compared, partly_on_cpu, values, modelled_values } =
            self.tally;
        let device = self.contexts.as_ref().map_or("interpreter", |[it, _]| it.device_name());
        write!(f, "{} ({device}): {agreed} passed, {failed} failed, ", self.name)?;
        write!(f, "{not_compared} not compared")?;
        if values > 0 {
            write!(f, "\n  {partly_on_cpu} of those that passed had a call passed to the CPU")?;
            write!(f, "\n  {values} values agreed, {modelled_values} of them with the model too")?;
        }
        Ok(())
    }
}
