//! Checks kernels, and translates them to the kernel IR in the same pass.
//!
//! Every kernel is checked once on its own, callees first. A sub-kernel that only computes then becomes
//! a subroutine of each kernel that calls it. Any other has its body read again at each call, with its
//! parameters bound to the caller's values. Nothing is optimised here: checked runs use this IR.

mod access;
mod associativity;
mod builtin;
mod call;
mod choice;
mod code;
mod convert;
mod copy;
mod declare;
mod entry;
mod expr;
mod flow;
pub mod intrinsics;
mod leaves;
mod limits;
mod lowering;
mod message;
mod outside;
mod stmt;
mod storage;
mod subroutine;
#[cfg(test)]
mod tests;
mod uniformity;
mod wide;

use std::rc::Rc;
use std::sync::OnceLock;

use brook_kernel::ir;

use super::Checker;
use super::program::KernelId;
use crate::source::Span;
pub use leaves::layout;
use lowering::Lowering;
use outside::Definition;

/// A kernel or reduce function that the host can call.
#[derive(Debug)]
pub struct CheckedKernel {
    /// Its code as it was translated.
    written: ir::Kernel,
    settled: OnceLock<ir::Kernel>,
    /// Where a reduce function that is plainly not associative assigns its result.
    pub non_associative: Option<Span>,
}

impl CheckedKernel {
    /// Its code, not optimised. The last step is taken on first use, since no diagnostic needs it.
    pub fn ir(&self) -> &ir::Kernel {
        self.settled.get_or_init(|| brook_kernel::passes::settle(&self.written))
    }
}

/// How far the check of one kernel has come.
#[derive(Clone, Copy)]
enum State {
    Unchecked,
    Checking,
    Faulty,
    /// With what a call of it costs.
    Sound {
        size: usize,
        call_depth: usize,
        only_computes: bool,
    },
}

/// Every kernel of a program, by its id.
struct Kernels<'a> {
    definitions: Vec<Option<Rc<Definition<'a>>>>,
    states: Vec<State>,
    checked: Vec<Option<CheckedKernel>>,
    /// How many checks wait for that of a callee.
    waiting: usize,
}

/// Checks every kernel. The result has the sound ones that the host can call, by their ids.
pub fn check_all(checker: &mut Checker) -> Vec<Option<CheckedKernel>> {
    let count = checker.kernels.len();
    let define = |id| Definition::of(checker, KernelId(id as u32)).map(Rc::new);
    let definitions = (0..count).map(define).collect();
    let checked = std::iter::repeat_with(|| None).take(count).collect();
    let mut kernels =
        Kernels { definitions, states: vec![State::Unchecked; count], checked, waiting: 0 };
    for id in 0..count {
        kernels.check(checker, KernelId(id as u32));
    }
    kernels.checked
}

impl<'a> Kernels<'a> {
    fn definition(&self, id: KernelId) -> Option<Rc<Definition<'a>>> {
        self.definitions[id.0 as usize].clone()
    }

    /// Checks a kernel, unless that has begun already or too many checks wait.
    fn check(&mut self, checker: &mut Checker<'a>, id: KernelId) -> State {
        let index = id.0 as usize;
        if let (State::Unchecked, Some(definition)) = (self.states[index], self.definition(id))
            && self.waiting <= limits::CALL_DEPTH
        {
            self.states[index] = State::Checking;
            self.waiting += 1;
            let mut lowering = Lowering::new(checker, self, definition);
            lowering.lower_root();
            let mut state = State::Faulty;
            if !lowering.has_failed {
                let (size, only_computes) = (lowering.size(), lowering.only_computes());
                state = State::Sound { size, call_depth: lowering.call_depth, only_computes };
                self.checked[index] = lowering.into_kernel();
            }
            self.waiting -= 1;
            self.states[index] = state;
        }
        self.states[index]
    }
}
