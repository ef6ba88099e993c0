//! A kernel as the host calls it: its parameters, its outputs, and the checks of its whole body.

use brook_kernel::ir::{Format, Frame, Kernel, Kind, Layout, Param, ParamId, Stmt};

use super::lowering::{Local, Lowering, Role};
use super::outside::Parameter;
use super::storage::Storage;
use super::{CheckedKernel, associativity, leaves, limits, uniformity};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};

impl Lowering<'_, '_> {
    /// Translates the kernel's body, between the reading of its parameters and the giving of its outputs.
    pub fn lower_root(&mut self) {
        let root = self.root.clone();
        let way_back = self.checker.scopes.enter_unit(root.unit);
        self.checker.scopes.push();
        self.locate(root.span);
        for (id, param) in (0..).map(ParamId).zip(&root.params) {
            let local = self.parameter(id, param);
            self.declare(local, None);
        }
        self.run_body();
        self.checker.scopes.return_to(way_back);

        self.locate(root.span);
        if let Some(discarded) = self.discarded {
            let discarded = self.code.get(discarded);
            self.code.push(Stmt::Discard(discarded));
        }
        for (id, param) in (0..).map(ParamId).zip(&root.params) {
            if let (Kind::Output | Kind::Accumulator, Some(storage)) =
                (param.kind, self.locals[id.index()].storage.clone())
            {
                let value = self.load(&storage, param.span);
                self.code.push(Stmt::Output(id, value.leaves));
            }
        }
        if !self.has_failed {
            self.warn_of_idle_parameters();
            self.limit_nesting();
        }
    }

    fn parameter(&mut self, id: ParamId, param: &Parameter) -> Local {
        let mut local = Local::new(&param.name, param.span, self.root.role_of(param), None);
        local.frame = match param.kind {
            Kind::Constant | Kind::Gather(_) => None,
            Kind::Input => Some(Frame::Input(id)),
            _ => Some(Frame::Domain),
        };
        if let Kind::Pushed(_) = param.kind {
            local.role = Role::Pushed(id);
        }
        if self.admit(leaves::axes(&param.ty).1, param.span).is_none() {
            return local;
        }
        let (types, ty) = (&self.checker.types, &param.ty);
        local.storage = Some(match (param.kind, local.role) {
            (Kind::Gather(_) | Kind::Scatter(_), _) => Storage::of_array_param(types, ty, id),
            (Kind::Output | Kind::Pushed(_), _) => self.variable(&param.name, ty),
            (_, Role::Constant | Role::Input) => Storage::of_param(types, ty, id),
            _ => {
                let given = Storage::of_param(types, ty, id);
                let (copy, value) = (self.variable(&param.name, ty), self.load(&given, param.span));
                self.store(&copy, &value.leaves);
                copy
            }
        });
        local
    }

    fn warn_of_idle_parameters(&mut self) {
        let root = self.root.clone();
        for (nth, Parameter { name, span, kind, .. }) in root.params.iter().enumerate() {
            let Local { is_used, written_at, .. } = self.locals[nth];
            let unassigned = |what: &str, note: &str| {
                let title = format!("the output `{name}` is never {what}");
                Diagnostic::new(codes::UNASSIGNED_OUTPUT, *span, title).note(note)
            };
            let warning = match kind {
                _ if written_at.is_some() || name.is_empty() || name.starts_with('_') => continue,
                Kind::Output => unassigned("assigned", "every element of it will be zero"),
                Kind::Scatter(_) => {
                    unassigned("assigned", "an array that is only read needs no `out`")
                }
                Kind::Pushed(_) => unassigned("pushed", "it will be empty: only `push` adds to it"),
                _ if is_used || *kind == Kind::Accumulator => continue,
                _ => Diagnostic::new(
                    codes::UNUSED_PARAMETER,
                    *span,
                    format!("the parameter `{name}` is never used"),
                )
                .hint(format!("remove it, or name it `_{name}` if that is meant")),
            };
            self.report(warning);
        }
    }

    fn limit_nesting(&mut self) {
        if limits::nesting(self.code.function(), &self.subroutines.written) > limits::NESTING {
            let title = format!("the branches and loops of `{}` nest too deeply", self.root.name);
            let error = Diagnostic::new(codes::KERNEL_LIMIT, self.root.span, title).note(format!(
                "a shader may have {} levels, sub-kernels included",
                limits::NESTING
            ));
            self.fail::<()>(error);
        }
    }

    /// The kernel that the host calls, if it can, and if it passes the checks that need all of it.
    pub fn into_kernel(mut self) -> Option<CheckedKernel> {
        let root = Some(self.root.clone()).filter(|root| root.is_launchable)?;
        let mut params: Vec<_> = (root.params.iter())
            .map(|param| Param {
                name: param.name.clone(),
                kind: param.kind,
                layout: leaves::layout(&self.checker.types, leaves::axes(&param.ty).1),
            })
            .collect();
        if !self.messages.is_empty() {
            let layout = Layout::vector(Format::U32, 1);
            params.push(Param { name: "messages".to_owned(), kind: Kind::Pushed(None), layout });
        }
        let location = self.locate(root.span);
        let Self { checker, code, subroutines, files, messages, barriers, locals, .. } = self;
        let (name, group, function, subroutines) =
            (root.name.clone(), root.group, code.finish(), subroutines.written);
        let ir = Kernel { name, files, location, params, group, messages, function, subroutines };
        if let Err(rule) = ir.verify() {
            checker.diagnostics.report(Diagnostic::compiler_fault(root.span, &rule));
            return None;
        }
        let divergent =
            if barriers.is_empty() { Vec::new() } else { uniformity::divergent_barriers(&ir) };
        for (&span, _) in barriers.iter().zip(&divergent).filter(|(_, is_divergent)| **is_divergent)
        {
            let title = "only some of a group might reach this `syncGroup()`";
            let error = Diagnostic::new(codes::DIVERGENT_SYNC, span, title)
                .note(
                    "a branch, loop, `return` or `discard` on the way to it depends on the element",
                )
                .hint("move it to where every element passes, and keep only the work conditional");
            checker.diagnostics.report(error);
        }
        let accumulator = ir.find(Kind::Accumulator).filter(|_| associativity::is_refuted(&ir));
        let non_associative = accumulator.and_then(|id| locals[id.index()].written_at);
        let checked = CheckedKernel { written: ir, settled: Default::default(), non_associative };
        (!divergent.contains(&true)).then_some(checked)
    }
}
