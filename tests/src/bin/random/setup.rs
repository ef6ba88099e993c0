//! The ways of running a program, and what came of each.

use std::panic::{AssertUnwindSafe, catch_unwind};

use brook::{Context, ErrorKind, Options, Profile, Profiling};
use brook_kernel::passes::{inline_all, optimise};

use crate::data::Grade;
use crate::program::{Program, Reading};
use crate::schedules::Reached;
use crate::{Result, compare, execute, model};

/// A back end with its limits, or the optimiser alone.
pub struct Setup {
    pub name: String,
    /// A context with optimisation on, and one with it off. `None` interprets the optimised IR.
    contexts: Option<[Context; 2]>,
    pub tally: Tally,
}

/// What one program showed.
pub enum Outcome {
    /// Holds what was compared.
    Agreed(Tally),
    Failed(String),
    /// It needs more than the setup's lowered limits allow.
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
    /// The schedules of the programs that agreed, if they were looked at.
    reached: Option<Reached>,
}

/// The options that a setup's name stands for.
pub fn options(name: &str) -> Result<Options> {
    let mut words = name.split('-');
    let mut options = Options::from_env()?.on(words.next().unwrap_or_default().parse()?);
    words.try_for_each(|ending| set_limits(&mut options, ending)).map(|()| options)
}

fn start(name: &str, options: Options) -> Result<Context> {
    #[cfg(feature = "mpi")]
    if name.contains("-mpi") {
        return Ok(Context::from_world(options)?);
    }
    Context::with_options(options).map_err(|error| format!("{name}: {error}").into())
}

fn set_limits(options: &mut Options, ending: &str) -> Result<()> {
    let limits = &mut options.limits;
    match ending {
        // Small streams on a software device get the shaders of large ones on real hardware.
        "tiled" => limits.as_hardware = true,
        "eager" => limits.always_fuses = true,
        "bound" => limits.bindings = Some(5),
        // Streams of wide elements are in pieces, where those of narrow ones are not.
        "pieces" => (limits.buffer_bytes, limits.groups) = (Some(1 << 16), Some(16)),
        "baseline" => limits.baseline = true,
        "split" => (limits.buffer_bytes, limits.groups) = (Some(1024), Some(4)),
        "folded" => {
            (limits.baseline, limits.texture_side, limits.attachments) = (true, Some(48), Some(1));
        }
        // Under `mpirun`, every stream is split among the processes.
        "mpi" if cfg!(feature = "mpi") => options.split_from = 1,
        _ => return Err(format!("there is no setup that ends in `-{ending}`").into()),
    }
    Ok(())
}

impl Setup {
    pub fn new(name: &str) -> Result<Setup> {
        let start = |optimise| -> Result<Context> {
            let mut options = options(name)?;
            options.optimise = optimise;
            start(name, options)
        };
        let contexts = if name == "ir" { None } else { Some([start(true)?, start(false)?]) };
        Ok(Setup { name: name.to_owned(), contexts, tally: Tally::default() })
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
            [Ok(optimised), Ok(plain)] => verdict(&optimised, &plain, model, used_cpu),
            [Err(error), _] | [_, Err(error)] => self.outcome_of(&error),
        }
    }

    /// Runs a program under some alternatives, and compares each run with the unoptimised one.
    pub fn compare_schedules(
        &self,
        program: &Program,
        alternatives: impl Iterator<Item = usize>,
    ) -> Result<Outcome> {
        let [_, unoptimised] = self.contexts.as_ref().ok_or("the interpreter has no schedules")?;
        let before = self.cpu_fallbacks();
        let plain = match execute::run(unoptimised, program) {
            _ if self.cpu_fallbacks() > before => return Ok(Outcome::NotCompared),
            Ok(readings) => readings,
            Err(error) => return Ok(self.outcome_of(&error)),
        };
        let mut profiles = Vec::new();
        for alternative in alternatives {
            match run_alike(&self.profiled(alternative)?, program, &plain) {
                Ok(profile) => profiles.extend(profile),
                Err(fault) => {
                    return Ok(Outcome::Failed(format!("alternative {alternative}: {fault}")));
                }
            }
        }
        let values = profiles.len() * plain.iter().map(|it| it.leaves.len()).sum::<usize>();
        Ok(Outcome::Agreed(Tally {
            values,
            reached: Some(Reached::by(&profiles)),
            ..Tally::default()
        }))
    }

    fn profiled(&self, alternative: usize) -> Result<Context> {
        let mut options = options(&self.name)?;
        (options.profiling, options.limits.alternative) = (Profiling::Collect, alternative);
        start(&self.name, options)
    }

    /// Measures a program on a context of its own, which nothing else has filled.
    pub fn measure(
        &self,
        check: impl FnOnce(&Context) -> brook::Result<Option<String>>,
    ) -> Result<Outcome> {
        let context = Context::with_options(options(&self.name)?)?;
        Ok(match check(&context) {
            Ok(None) => Outcome::Agreed(Tally::default()),
            Ok(Some(fault)) => Outcome::Failed(fault),
            Err(error) => self.outcome_of(&error),
        })
    }

    fn cpu_fallbacks(&self) -> u64 {
        self.contexts.iter().flatten().map(|context| context.stats().cpu_fallbacks).sum()
    }

    fn outcome_of(&self, error: &brook::Error) -> Outcome {
        let holds_little = ["-split", "-folded", "-pieces"].iter().any(|it| self.name.contains(it));
        match error.kind() {
            ErrorKind::Limit if holds_little => Outcome::NotCompared,
            _ => Outcome::Failed(error.to_string()),
        }
    }
}

/// The profile of a run, unless it fails, panics or differs from what is expected.
fn run_alike(
    context: &Context,
    program: &Program,
    expected: &[Reading],
) -> Result<Option<Profile>> {
    let run = catch_unwind(AssertUnwindSafe(|| execute::run(context, program)));
    let difference = compare::bit_for_bit(&run.map_err(|_| "it panicked")??, expected);
    difference.map_or_else(|| Ok(context.profile()), |it| Err(it.into()))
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
                compared
                    .reached
                    .into_iter()
                    .for_each(|it| self.reached.get_or_insert_default().add(it));
            }
            Outcome::Failed(_) => self.failed += 1,
            Outcome::NotCompared => self.not_compared += 1,
        }
    }
}

impl std::fmt::Display for Setup {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Tally { agreed, failed, not_compared, partly_on_cpu, values, modelled_values, reached } =
            self.tally;
        let device = self.contexts.as_ref().map_or("interpreter", |[it, _]| it.device_name());
        write!(f, "{} ({device}): {agreed} passed, {failed} failed, ", self.name)?;
        write!(f, "{not_compared} not compared")?;
        if values > 0 {
            write!(f, "\n  {partly_on_cpu} of those that passed had a call passed to the CPU")?;
            write!(f, "\n  {values} values agreed, {modelled_values} of them with the model too")?;
        }
        reached.map_or(Ok(()), |reached| reached.fmt(f))
    }
}
