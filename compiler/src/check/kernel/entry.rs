//! A kernel as the host calls it: its parameters, its outputs, and the checks of its whole body.

use brook_kernel::ir::{Frame, Implied, Kernel, Kind, Param, ParamId, Stmt, Ty, Value};

use super::access::Place;
use super::convert::Conversion;
use super::lowering::{Local, Lowering, Role, Typed};
use super::outside::Parameter;
use super::storage::Storage;
use super::{CheckedKernel, associativity, leaves, limits, message, uniformity};
use crate::check::Checker;
use crate::check::signature::Obstacle;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes, codes::lint};
use crate::source::Span;

impl<'l, 'a> Lowering<'l, 'a> {
    /// Translates the kernel's body, between the reading of its parameters and the giving of its outputs.
    pub fn lower_root(&mut self) {
        let root = self.root.clone();
        self.checker.bind_instance(root.id);
        self.checker.scopes.push();
        self.locate(root.span);
        for (id, param) in (0..).map(ParamId).zip(&root.params) {
            let local = self.parameter(id, param);
            self.declare(local, None);
        }
        let result = self.run_body();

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
                self.give(id, &value);
            }
        }
        if let Some(result) = result {
            let value = self.load(&result, root.span);
            self.give(ParamId(root.params.len() as u32), &value);
        }
        if !self.has_failed {
            self.warn_of_idle_parameters();
            self.limit_nesting();
        }
    }

    fn give(&mut self, id: ParamId, value: &Typed) {
        let stored = |&leaf: &Value| {
            if self.code.ty(leaf) == Ty::BOOL { self.code.convert(leaf, Ty::I32) } else { leaf }
        };
        let leaves = value.leaves.iter().map(stored).collect();
        self.code.push(Stmt::Output(id, leaves));
    }

    /// A variable that starts with the value of a constant or an input. A `bool` arrives as a byte.
    fn copy_of_param(&mut self, id: ParamId, param: &Parameter) -> Option<Storage> {
        let stored = match param.ty.lanes() {
            Some((Scalar::Bool, width)) => Type::with_lanes(Scalar::UChar, width),
            _ => param.ty.clone(),
        };
        let given = Place::unnamed(Storage::of_param(&self.checker.types, &stored, id), param.span);
        let copy = self.variable(&param.name, &param.ty);
        if param.kind == Kind::Output {
            self.copy(&given, &Place::unnamed(copy.clone(), param.span), Conversion::Silent)?;
        } else {
            let value = self.read(&given)?;
            let value = self.convert(value, &param.ty, Conversion::Silent)?;
            self.store(&copy, &value.leaves);
        }
        Some(copy)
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
        local.storage = match (param.kind, local.role) {
            (Kind::Gather(_) | Kind::Scatter(_), _) => Some(Storage::of_array_param(types, ty, id)),
            // What a caller passes to an `out` parameter is its first value.
            (Kind::Output, _) if param.is_inout || self.root.result != Type::Void => {
                let contents = self.imply(Implied::Contents(id));
                self.copy_of_param(contents, param)
            }
            (Kind::Output | Kind::Pushed(_), _) => {
                local.is_blank = param.kind == Kind::Output;
                Some(self.variable(&param.name, ty))
            }
            (_, Role::Constant | Role::Input) => Some(Storage::of_param(types, ty, id)),
            _ => self.copy_of_param(id, param),
        };
        local
    }

    fn warn_of_idle_parameters(&mut self) {
        let root = self.root.clone();
        for (nth, Parameter { name, span, kind, is_inout, .. }) in root.params.iter().enumerate() {
            let Local { is_used, written_at, .. } = self.locals[nth];
            let unassigned = |what: &str, note: &str| {
                let title = format!("the output `{name}` is never {what}");
                Diagnostic::new(lint::UNASSIGNED_OUTPUT, *span, title).note(note)
            };
            let warning = match kind {
                _ if written_at.is_some() || name.is_empty() || name.starts_with('_') => continue,
                Kind::Output if *is_inout => {
                    unassigned("assigned", "a stream that is only read needs no `inout`")
                }
                Kind::Output => unassigned("assigned", "every element of it will be zero"),
                Kind::Scatter(_) => {
                    unassigned("assigned", "an array that is only read needs no `out`")
                }
                Kind::Pushed(_) => unassigned("pushed", "it will be empty: only `push` adds to it"),
                _ if is_used || *kind == Kind::Accumulator => continue,
                _ => Diagnostic::new(
                    lint::UNUSED_PARAMETER,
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

    /// Those of the IR: the kernel's own, its result, the implied ones, and the log of messages.
    fn params(&self) -> Vec<Param> {
        let param = |name: &str, kind, ty| Param {
            name: name.to_owned(),
            kind,
            layout: leaves::layout(&self.checker.types, leaves::axes(ty).1),
        };
        let (root, extents) = (&self.root, Type::Vector(Scalar::Int, 4));
        let mut params: Vec<_> =
            root.params.iter().map(|it| param(&it.name, it.kind, &it.ty)).collect();
        params.extend(
            (root.result != Type::Void).then(|| param("result", Kind::Output, &root.result)),
        );
        params.extend(self.implied.iter().map(|&implied| match implied {
            Implied::Contents(id) => {
                param(&root.params[id.index()].name, Kind::Input, &root.params[id.index()].ty)
            }
            Implied::Extents(id) => param(
                &format!("shape_of_{}", root.params[id.index()].name),
                Kind::Constant,
                &extents,
            ),
            Implied::DomainExtents => param("shape_of_domain", Kind::Constant, &extents),
        }));
        params.extend(
            (!self.messages.is_empty())
                .then(|| param("messages", Kind::Pushed(None), &Type::Scalar(Scalar::UInt))),
        );
        params
    }

    /// Keeps the kernel's code, if a host can use it.
    pub fn finish(self) {
        let (root, lacks_group) = (self.root.clone(), self.lacks_group);
        let is_function =
            root.result != Type::Void && root.module.is_none() && self.is_plain_function();
        let is_launchable = root.is_launchable && !lacks_group;
        let (checker, checked) =
            if is_function || is_launchable { self.into_kernel() } else { (self.checker, None) };
        let kernel = &mut checker.kernels[root.id.0 as usize];
        *(if is_function { &mut kernel.as_function } else { &mut kernel.checked }) = checked;
        kernel.obstacle = kernel.obstacle.or(lacks_group.then_some(Obstacle::NoGroup));
    }

    fn into_kernel(mut self) -> (&'l mut Checker<'a>, Option<CheckedKernel>) {
        let (root, params) = (self.root.clone(), self.params());
        self.warn_of_races(&params);
        let location = self.locate(root.span);
        let Self { checker, code, subroutines, files, messages, implied, barriers, locals, .. } =
            self;
        let (name, group, mut function, subroutines) =
            (root.name.clone(), root.group, code.finish(), subroutines.written);
        if !messages.is_empty() {
            function.body = message::with_log(&function.body, ParamId(params.len() as u32 - 1));
        }
        let ir = Kernel {
            name,
            files,
            location,
            params,
            implied,
            group,
            messages,
            function,
            subroutines,
        };
        let checked = check_whole(checker, ir, root.span, &barriers, &locals);
        (checker, checked)
    }
}

/// The checks that need all of a kernel.
fn check_whole(
    checker: &mut Checker,
    ir: Kernel,
    name: Span,
    barriers: &[Span],
    locals: &[Local],
) -> Option<CheckedKernel> {
    if let Err(rule) = ir.verify() {
        checker.diagnostics.report(Diagnostic::compiler_fault(name, &rule));
        return None;
    }
    let divergent =
        if barriers.is_empty() { Vec::new() } else { uniformity::divergent_barriers(&ir) };
    for (&span, _) in barriers.iter().zip(&divergent).filter(|(_, is_divergent)| **is_divergent) {
        let title = "only some of a group might reach this `syncGroup()`";
        let error = Diagnostic::new(codes::DIVERGENT_SYNC, span, title)
            .note("a branch, loop, `return` or `discard` on the way to it depends on the element")
            .hint("move it to where every element passes, and keep only the work conditional");
        checker.diagnostics.report(error);
    }
    let accumulator = ir.find(Kind::Accumulator).filter(|_| associativity::is_refuted(&ir));
    let non_associative = accumulator.and_then(|id| locals[id.index()].written_at);
    let checked = CheckedKernel { written: ir, settled: Default::default(), non_associative };
    (!divergent.contains(&true)).then_some(checked)
}
