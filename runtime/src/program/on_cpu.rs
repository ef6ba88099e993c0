//! Runs a program on the CPU, as native code or in the interpreter.

use super::{Origin, Program};
use crate::error::fail;
use crate::interpreter::{Effort, Fault, Faults, Setting};
use crate::native::{Code, Run, WIDTH};
use crate::{Options, Result, Runtime};

/// What a span of a loaded kernel may spend on loops. The work takes several seconds.
const ALLOWANCE: Effort = Effort { turns: 1 << 16, work: 1 << 31 };

/// How one back end runs its kernels.
pub(crate) struct Mode {
    optimise: bool,
    interprets_all: bool,
    allowance: Effort,
    faults: Faults,
}

impl Mode {
    pub fn new(options: &Options) -> Mode {
        Mode {
            optimise: options.optimise,
            interprets_all: options.runtime == Some(Runtime::Interpret),
            allowance: (options.limits.loop_turns)
                .map_or(ALLOWANCE, |turns| Effort { turns: turns.into(), work: 0 }),
            faults: Faults::default(),
        }
    }

    /// Fails if a kernel has been given up since the last time.
    pub fn take_fault(&self) -> Result<()> {
        match self.faults.take() {
            None => Ok(()),
            Some(Fault::OutOfMemory) => {
                fail!(OutOfMemory, "the host has no room for a kernel's local arrays")
            }
            Some(Fault::EndlessLoop) => fail!(
                LoopLimit,
                "a loop was cut short: it took so many turns for one element that it is probably endless"
            ),
        }
    }
}

impl Program {
    /// Its native code, unless the interpreter is asked for or is faster.
    #[inline]
    fn native(&self, mode: &Mode) -> Option<&Code> {
        let Origin::Built(code) = &self.origin else { return None };
        (!mode.interprets_all && (code.is_optimised || !cfg!(optimised))).then_some(code)
    }

    /// How many rows it computes together, and how many columns fill its lanes.
    pub fn tile(&self, mode: &Mode) -> (usize, usize) {
        match self.native(mode) {
            Some(code) => (code.tile_rows as usize, WIDTH),
            None => self.interpreters[usize::from(mode.optimise)].tile(self.kernel(mode.optimise)),
        }
    }

    #[inline]
    pub fn run(&self, run: &Run, mode: &Mode) {
        match self.native(mode) {
            Some(code) => code.run(run, mode.optimise),
            None if self.ir.function.body.is_empty() => {}
            None => self.interpret(run, mode),
        }
    }

    fn interpret(&self, run: &Run, mode: &Mode) {
        let allowance = if let Origin::Loaded = self.origin { mode.allowance } else { Effort::ANY };
        let setting = Setting { allowance, faults: &mode.faults };
        self.interpreters[usize::from(mode.optimise)].run(self.kernel(mode.optimise), run, setting);
    }
}
