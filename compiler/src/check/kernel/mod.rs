//! Checks kernels, and translates them to the kernel IR in the same pass.
//!
//! Every kernel is checked once on its own, callees first. A sub-kernel that only computes then becomes
//! a subroutine of each kernel that calls it. Any other has its body read again at each call, with its
//! parameters bound to the caller's values. Nothing is optimised here: checked runs use this IR.

mod access;
mod argument;
mod associativity;
mod atomic;
mod bits;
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
mod gather;
pub mod intrinsics;
pub mod leaves;
mod limits;
mod literal;
mod lowering;
mod matrix;
mod message;
mod operator;
mod outside;
mod races;
mod stmt;
mod storage;
mod subroutine;
#[cfg(test)]
mod tests;
mod uniformity;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use std::sync::OnceLock;

use brook_kernel::ir;

use super::Checker;
use super::program::KernelId;
use crate::diagnostics::Diagnostic;
use crate::source::Span;
pub use convert::promoted;
pub use leaves::{axes, layout};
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

/// What is known so far of the kernels of a program.
#[derive(Default)]
pub struct Progress<'a> {
    definitions: HashMap<KernelId, Option<Rc<Definition<'a>>>>,
    states: HashMap<KernelId, State>,
    /// How many checks wait for that of a callee.
    waiting: usize,
    /// Those that another kernel calls.
    called: HashSet<KernelId>,
    /// Warnings that do not hold for a sub-kernel.
    launch_warnings: BTreeMap<KernelId, Vec<Diagnostic>>,
}

impl<'a> Checker<'a> {
    /// Checks the kernels that the program has written out.
    pub(super) fn check_kernels(&mut self) {
        let written: Vec<_> = (0..)
            .map(KernelId)
            .zip(&self.kernels)
            .filter(|(_, it)| it.is_public)
            .map(|(id, _)| id)
            .collect();
        for id in written {
            self.check_kernel(id);
        }
    }

    /// Checks a kernel that the host asks for, and keeps its code.
    pub(super) fn publish(&mut self, id: KernelId) {
        self.kernels[id.0 as usize].is_public = true;
        self.check_kernel(id);
    }

    /// Does what must wait until every use of every kernel is known.
    pub(super) fn finish_kernels(&mut self) {
        for (id, warnings) in std::mem::take(&mut self.progress.launch_warnings) {
            if !self.progress.called.contains(&id) {
                warnings.into_iter().for_each(|warning| self.report(warning));
            }
        }
        for kernel in self.kernels.iter_mut().filter(|kernel| !kernel.is_public) {
            (kernel.checked, kernel.as_function) = (None, None);
        }
    }

    /// `None` for a kernel that is only declared, or whose head is faulty.
    fn sound_definition(&mut self, id: KernelId) -> Option<Rc<Definition<'a>>> {
        if !self.progress.definitions.contains_key(&id) {
            let definition = Definition::of(self, id).map(Rc::new);
            self.progress.definitions.insert(id, definition);
        }
        self.progress.definitions[&id].clone()
    }

    /// Checks a kernel, unless that has begun already or too many checks wait.
    fn check_kernel(&mut self, id: KernelId) -> State {
        if let Some(&state) = self.progress.states.get(&id) {
            return state;
        }
        let Some(definition) =
            self.sound_definition(id).filter(|_| self.progress.waiting <= limits::CALL_DEPTH)
        else {
            return State::Unchecked;
        };
        self.progress.states.insert(id, State::Checking);
        self.progress.waiting += 1;
        let mark = self.diagnostics.mark();
        let state = self.in_unit(definition.unit, |checker| {
            let mut lowering = Lowering::new(checker, definition.clone());
            lowering.lower_root();
            if lowering.has_failed {
                return State::Faulty;
            }
            let (size, only_computes) = (lowering.size(), lowering.only_computes());
            let state = State::Sound { size, call_depth: lowering.call_depth, only_computes };
            lowering.finish();
            state
        });
        if let Some(instance) = self.templates.instance(id) {
            self.diagnostics.blame(mark, definition.text, instance.used_at, &definition.name);
        }
        self.progress.waiting -= 1;
        self.progress.states.insert(id, state);
        state
    }
}
