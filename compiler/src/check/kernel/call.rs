//! Calls: what a name calls, and the binding of a sub-kernel's arguments.

use std::rc::Rc;

use brook_kernel::ir::{Frame, Kind};

use super::access::Place;
use super::builtin::Call;
use super::convert::Conversion;
use super::flow::Activation;
use super::lowering::{Local, Lowering, Role, Typed};
use super::outside::{Definition, Meaning, Parameter};
use super::storage::Storage;
use super::{State, intrinsics, leaves, limits};
use crate::check::types::Type;
use crate::check::{KernelId, foreign};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::libc;
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Ident};

/// A parameter of a sub-kernel, and the place that it is copied back to.
struct Bound {
    local: Local,
    copy_back: Option<Place>,
}

impl<'a> Lowering<'_, 'a> {
    /// `needs_value` is false for a call that is a whole statement.
    pub fn call(
        &mut self,
        callee: &Expr,
        arguments: &[Expr],
        span: Span,
        needs_value: bool,
    ) -> Option<Typed> {
        let ExprKind::Name(name) = &callee.kind else {
            self.place(callee)?;
            let error = Diagnostic::new(codes::NOT_CALLABLE, callee.span, "this cannot be called");
            return self.fail(error.note("a kernel calls kernels and intrinsics, by name"));
        };
        let error = |title: String| Diagnostic::new(codes::NOT_CALLABLE, name.span, title);
        let text = &name.name;
        let result = match (self.resolve(name), intrinsics::find(text)) {
            (Some(Meaning::Kernel(id)), row)
                if row.is_none() || self.hides_intrinsic(id, name, needs_value) =>
            {
                return self.sub_kernel(id, name, arguments, span);
            }
            (_, Some(row)) => return self.intrinsic(&Call { row, name, arguments, span }),
            (Some(Meaning::HostFunction(declared)), _) => {
                let error = error(format!("a kernel cannot call the host function `{text}`"));
                let error = error.also(declared, "this runs on the CPU");
                self.fail(
                    error.hint("if it only computes a value, put `kernel` before its definition"),
                )
            }
            (None, _) if libc::function(text).is_some() => {
                let error = error(format!("a kernel cannot call the host function `{text}`"));
                let usual =
                    || "call it in host code, and pass the result as a parameter".to_owned();
                self.fail(error.hint(foreign::hint(text).unwrap_or_else(usual)))
            }
            (None, _) => self.unknown_name(name),
            _ => self.fail(error(format!("`{text}` is not a function"))),
        };
        self.skim(arguments);
        result
    }

    /// Looks for faults in the arguments of a call that is faulty itself.
    fn skim(&mut self, arguments: &[Expr]) {
        for argument in arguments
            .iter()
            .filter(|it| !matches!(it.kind, ExprKind::String(_) | ExprKind::Unary(..)))
        {
            if let Some(index) = self.place(argument).and_then(|place| place.local) {
                self.locals[index].written_at.get_or_insert(argument.span);
            }
        }
    }

    /// Whether a kernel with the name of an intrinsic is what a call means. It is not inside its
    /// own body, as in `reduce void max(...) { r = max(r, a); }`, nor above its declaration.
    fn hides_intrinsic(&self, id: KernelId, name: &Ident, needs_value: bool) -> bool {
        let Some(kernel) = self.kernels.definition(id) else { return false };
        let declared = self.checker.scopes.lookup(&name.name).map_or(kernel.span, |it| it.span);
        let is_later = declared.file == name.span.file && declared.start > name.span.start;
        let lacks_value = needs_value && kernel.result == Type::Void;
        !(Rc::ptr_eq(&kernel, &self.activation.kernel) || is_later || lacks_value)
    }

    /// The error for a call with too many or too few arguments.
    pub fn wrong_count(
        &mut self,
        name: &Ident,
        wanted: usize,
        arguments: &[Expr],
        span: Span,
    ) -> Diagnostic {
        self.skim(arguments);
        let plural = if wanted == 1 { "" } else { "s" };
        let title =
            format!("`{}` takes {wanted} argument{plural}, not {}", name.name, arguments.len());
        Diagnostic::new(codes::SUB_KERNEL_ARGUMENTS, span, title)
    }

    fn sub_kernel(
        &mut self,
        id: KernelId,
        name: &Ident,
        arguments: &[Expr],
        span: Span,
    ) -> Option<Typed> {
        let Some(kernel) = self.kernels.definition(id) else {
            self.skim(arguments);
            if self.checker.kernel_definition(id).is_some() {
                return self.give_up();
            }
            let title = format!("kernel `{}` is declared, but never defined", name.name);
            let error = Diagnostic::new(codes::NOT_CALLABLE, name.span, title);
            return self.fail(error.hint("`#include` the file that has its body"));
        };
        if kernel.params.len() != arguments.len() {
            let error = self.wrong_count(name, kernel.params.len(), arguments, span);
            return self.fail(error.also(kernel.span, "defined here"));
        }
        let only_computes = self.admit_callee(id, name);
        let bound: Vec<_> = kernel
            .params
            .iter()
            .zip(arguments)
            .map(|(param, it)| self.bind(&kernel, param, it))
            .collect();
        let bound: Vec<_> = bound.into_iter().collect::<Option<_>>()?;
        let (only_computes, size_before, inlined_before) =
            (only_computes?, self.size(), self.inlined_size);
        let outputs =
            bound.iter().filter_map(|it| it.local.storage.clone().zip(it.copy_back.clone()));
        let outputs: Vec<_> = outputs.collect();
        let (locals, location): (Vec<_>, _) =
            (bound.into_iter().map(|it| it.local).collect(), self.code.location);
        // After a `discard`, a callee's loops must look at the caller's flag.
        let result = match self.whole_gathers(&kernel, &locals) {
            Some(gathers) if only_computes && !self.runs_after_discard => {
                self.call_subroutine((id, gathers), &kernel, locals)
            }
            _ => self.run_callee(&kernel, locals),
        };
        self.code.location = location;
        self.inlined_size = inlined_before + (self.size() - size_before);

        for (storage, place) in outputs {
            self.copy(&Place::unnamed(storage, place.span), &place, Conversion::Implicit)?;
        }
        Some(result.map_or(Typed::void(span), |result| self.load(&result, span)))
    }

    /// Translates a callee's body here, with these as its parameters, and gives its result.
    pub fn run_callee(
        &mut self,
        callee: &Rc<Definition<'a>>,
        locals: Vec<Local>,
    ) -> Option<Storage> {
        let caller = std::mem::replace(&mut self.activation, Activation::new(callee.clone()));
        let way_back = self.checker.scopes.enter_unit(callee.unit);
        self.checker.scopes.push();
        locals.into_iter().for_each(|local| self.declare(local, None));
        let result = self.run_body();
        self.checker.scopes.return_to(way_back);
        self.activation = caller;
        result
    }

    /// Checks a callee on its own, once, and then that there is room for it here.
    /// It says whether the callee only computes.
    fn admit_callee(&mut self, id: KernelId, name: &Ident) -> Option<bool> {
        let too_deep = || {
            let title = format!("kernels call each other more than {} deep", limits::CALL_DEPTH);
            Diagnostic::new(codes::KERNEL_LIMIT, name.span, title)
        };
        match self.kernels.check(self.checker, id) {
            State::Unchecked => self.fail(too_deep()),
            State::Checking => {
                let title = format!("`{}` calls itself", name.name);
                let mut error = Diagnostic::new(codes::KERNEL_RECURSION, name.span, title);
                if name.name != self.activation.kernel.name {
                    error = error.label(format!("by way of `{}`", self.activation.kernel.name));
                }
                self.fail(error.note("a GPU has no call stack").hint("write it as a loop"))
            }
            State::Faulty => self.give_up(),
            State::Sound { call_depth, .. } if call_depth >= limits::CALL_DEPTH => {
                self.fail(too_deep())
            }
            State::Sound { size, .. } if self.inlined_size + size > limits::INLINED_SIZE => {
                if self.has_failed {
                    return None;
                }
                let title =
                    format!("`{}` is too large with its sub-kernels written out", self.root.name);
                let error = Diagnostic::new(codes::KERNEL_LIMIT, name.span, title)
                    .note(format!(
                        "in a shader each call is a copy, and the copies may add {} scalar operations",
                        limits::INLINED_SIZE
                    ))
                    .hint("make repeated calls from a loop");
                self.fail(error)
            }
            State::Sound { call_depth, only_computes, .. } => {
                self.call_depth = self.call_depth.max(call_depth + 1);
                Some(only_computes)
            }
        }
    }

    /// Evaluates an argument, and makes the local that the callee knows it by.
    fn bind(&mut self, kernel: &Definition, param: &Parameter, argument: &Expr) -> Option<Bound> {
        let place = self.place(argument)?;
        let mut local = Local::new(&param.name, param.span, kernel.role_of(param), None);
        let is_stream = param.kind != Kind::Constant && !matches!(param.kind, Kind::Gather(_));
        local.frame = self.frame_of(&place).or(Some(Frame::Domain)).filter(|_| is_stream);
        let is_written = !matches!(param.kind, Kind::Constant | Kind::Input | Kind::Gather(_));
        if is_written {
            self.require_writable(&place)?;
        }
        if let Kind::Gather(_) | Kind::Scatter(_) = param.kind {
            self.require_array(param, &place)?;
            local.storage = Some(place.storage);
            return Some(Bound { local, copy_back: None });
        }
        if let Kind::Pushed(_) = param.kind {
            local.role = Role::Pushed(self.variable_output(&place, &format!("`{}`", param.name))?);
            self.require_same(param, &place, place.storage.ty == param.ty)?;
        }
        self.admit(&param.ty, param.span)?;
        let how = if is_written { Conversion::Silent } else { Conversion::Implicit };
        let storage = self.variable(&param.name, &param.ty);
        self.copy(&place, &Place::unnamed(storage.clone(), param.span), how)?;
        local.storage = Some(storage);
        Some(Bound { local, copy_back: is_written.then_some(place) })
    }

    fn require_array(&mut self, param: &Parameter, place: &Place) -> Option<()> {
        self.require_same(param, place, leaves::axes(&param.ty) == leaves::axes(&place.storage.ty))
    }

    /// Refuses an argument that is passed on as it is, and so cannot be converted.
    fn require_same(&mut self, param: &Parameter, place: &Place, fits: bool) -> Option<()> {
        if fits {
            return Some(());
        }
        let (wanted, found) = (self.type_name(&param.ty), self.type_name(&place.storage.ty));
        let title = format!("`{}` needs `{wanted}`, but this is `{found}`", param.name);
        let error = Diagnostic::new(codes::SUB_KERNEL_ARGUMENTS, place.span, title);
        self.fail(error.also(param.span, "declared here"))
    }
}
