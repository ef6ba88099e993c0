//! Runs seeded random programs on the back ends, and compares each with a plain model.

mod compare;
mod data;
mod draw;
mod execute;
mod generate;
mod library;
mod memory;
mod model;
mod program;
mod reference;
mod region;
mod schedules;
mod setup;
mod shrink;

use std::ops::Range;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use generate::Family;
use library::Library;
use memory::Loop;
use program::{Program, Reading};
use setup::{Outcome, Setup};

const USAGE: &str = "\
usage: random CHECK FIRST..END SETUP... [OPTION...]

CHECK    kernels     a large kernel between two small ones
         programs    a long sequence of small kernels and other steps
         memory      a long loop of a few calls, which must not grow
         schedules   stencils, rows and loops, for compute-tiled-eager
SETUP    ir          the optimised IR, interpreted
         cpu, interpret, compute, fragment
         Each of these endings sets other limits, as in compute-tiled-baseline:
         -tiled, -eager, -baseline, -bound, -pieces, -split, -folded,
         and -mpi, which needs that feature and mpirun
OPTION   --fresh     new kernels for each seed. The CPU interprets them.
                     RANDOM_SOURCES=DIR lets DIR/NAME.br stand in for the text of one
         --rotate    gives each seed one of the setups, in turn
         --only=LIST small kernels of these families:
                     integer,ieee,inexact,filter,far,loops,calls,reduce,additions
         --alternatives=N
                     how many of its schedules each program takes. 24 are all
         --seconds=N starts no seed after so long
         --shrink    cuts each failing program down, and prints it
         --show      prints each program";

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq)]
enum Check {
    Kernels,
    Programs,
    Memory,
    /// Under so many alternatives.
    Schedules(usize),
}

struct Run {
    check: Check,
    seeds: Range<u64>,
    time_limit: Duration,
    library: Library,
    setups: Vec<Setup>,
    rotates: bool,
    shrinks: bool,
    shows: bool,
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match Run::new(&words).and_then(Run::passes) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

impl Run {
    fn new(words: &[String]) -> Result<Run> {
        let [check, seeds, rest @ ..] = words else { return Err(USAGE.into()) };
        let (first, end) = seeds.split_once("..").ok_or(USAGE)?;
        let mut rest: Vec<_> = rest.iter().map(String::as_str).collect();
        let only = take_value(&mut rest, "--only=");
        let seconds = take_value(&mut rest, "--seconds=").map(str::parse).transpose()?;
        let time_limit = seconds.map_or(Duration::MAX, Duration::from_secs);
        let [is_fresh, rotates, shrinks, shows] = ["--fresh", "--rotate", "--shrink", "--show"]
            .map(|flag| rest.extract_if(.., |word| *word == flag).count() > 0);
        let alternatives = take_value(&mut rest, "--alternatives=").map_or(Ok(1), str::parse)?;
        let (check, seeds) = (Check::named(check, alternatives)?, first.parse()?..end.parse()?);
        let library = Library::new(families(only)?, is_fresh);
        let setups = rest.iter().map(|name| Setup::new(name)).collect::<Result<_>>()?;
        Ok(Run { check, seeds, time_limit, library, setups, rotates, shrinks, shows })
    }

    /// Whether nothing failed, and every setup compared something.
    fn passes(mut self) -> Result<bool> {
        let (start, mut seed) = (Instant::now(), self.seeds.start);
        while seed < self.seeds.end && start.elapsed() < self.time_limit {
            self.try_seed(seed).map_err(|error| format!("seed {seed}: {error}"))?;
            seed += 1;
        }
        println!("seeds {}..{seed}", self.seeds.start);
        self.setups.iter().for_each(|setup| println!("{setup}"));
        Ok(self.setups.iter().all(|setup| setup.tally.failed == 0 && setup.tally.agreed > 0))
    }

    fn try_seed(&mut self, seed: u64) -> Result<()> {
        let program = self.check.draw(&mut self.library, seed)?;
        if self.shows {
            println!("// seed {seed}\n{program}");
        }
        let (model, count) = (self.check.model(&program), self.setups.len());
        for nth in (0..count).filter(|nth| !self.rotates || seed as usize % count == *nth) {
            let outcome = self.check.outcome(&self.setups[nth], seed, &program, &model)?;
            if let Outcome::Failed(fault) = &outcome {
                println!("seed {seed} on {}: {fault}", self.setups[nth].name);
                self.show_shrunk(&self.setups[nth], seed, &program);
            }
            self.setups[nth].tally.count(&outcome);
        }
        Ok(())
    }

    fn show_shrunk(&self, setup: &Setup, seed: u64, program: &Program) {
        let fault = |program: &Program| match self.check.outcome(
            setup,
            seed,
            program,
            &self.check.model(program),
        ) {
            Ok(Outcome::Failed(fault)) => Some(fault),
            _ => None,
        };
        if self.shrinks {
            let least = shrink::shrink(program.clone(), |program| fault(program).is_some());
            println!("{least}=> {}\n", fault(&least).unwrap_or_default());
        }
    }
}

impl Check {
    fn named(name: &str, alternatives: usize) -> Result<Check> {
        match name {
            "kernels" => Ok(Check::Kernels),
            "programs" => Ok(Check::Programs),
            "memory" => Ok(Check::Memory),
            "schedules" => Ok(Check::Schedules(alternatives)),
            _ => Err(USAGE.into()),
        }
    }

    fn draw(self, library: &mut Library, seed: u64) -> Result<Program> {
        match self {
            Check::Kernels => draw::around_large_kernel(library, seed),
            Check::Programs => draw::sequence(library, seed),
            Check::Schedules(_) => schedules::draw(seed),
            Check::Memory => {
                let mut program = draw::time_step(library, seed, Loop::of(seed).shape()?)?;
                Loop::of(seed).prepare(&mut program);
                Ok(program)
            }
        }
    }

    fn model(self, program: &Program) -> Vec<Reading> {
        match self {
            Check::Kernels | Check::Programs => model::run(program, Clone::clone),
            Check::Memory | Check::Schedules(_) => Vec::new(),
        }
    }

    fn outcome(
        self,
        setup: &Setup,
        seed: u64,
        program: &Program,
        model: &[Reading],
    ) -> Result<Outcome> {
        match self {
            Check::Memory => setup.measure(|context| Loop::of(seed).growth(context, program)),
            Check::Schedules(count) => setup.compare_schedules(program, alternatives(seed, count)),
            _ => Ok(setup.compare(program, model)),
        }
    }
}

/// The usual schedule, and then some others. Successive seeds go round them all.
fn alternatives(seed: u64, count: usize) -> impl Iterator<Item = usize> {
    const OTHERS: usize = 23;
    (0..count).map(move |nth| if nth == 0 { 0 } else { 1 + (seed as usize * 5 + nth) % OTHERS })
}

/// Removes an option from the words, and gives its value.
fn take_value<'w>(words: &mut Vec<&'w str>, option: &str) -> Option<&'w str> {
    words.extract_if(.., |word| word.starts_with(option)).last()?.strip_prefix(option)
}

/// The families that a list names, or all of them.
fn families(list: Option<&str>) -> Result<Vec<Family>> {
    let Some(list) = list else { return Ok(Family::ALL.to_vec()) };
    let named = |name| Family::ALL.into_iter().find(|family| family.name() == name);
    list.split(',').map(|name| named(name).ok_or(USAGE.into())).collect()
}
