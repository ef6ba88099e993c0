//! Calls: what a name calls, and the running of a sub-kernel.

use std::rc::Rc;

use super::access::Place;
use super::argument::Argument;
use super::builtin::Call;
use super::convert::Conversion;
use super::flow::Activation;
use super::intrinsics::{self, Intrinsic};
use super::lowering::{Local, Lowering, Typed};
use super::outside::{Definition, Meaning};
use super::storage::Storage;
use super::{State, limits};
use crate::check::overload::{Callee, Overload, Overloads, Request};
use crate::check::template::TemplateArgument;
use crate::check::types::{Scalar, Type};
use crate::check::{KernelId, foreign};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::libc;
use crate::source::Span;
use crate::syntax::{BaseType, Expr, ExprKind, Ident};

impl<'a> Lowering<'_, 'a> {
    /// `needs_value` is false for a call that is a whole statement.
    pub fn call(
        &mut self,
        callee: &Expr,
        written: &[Expr],
        span: Span,
        needs_value: bool,
    ) -> Option<Typed> {
        let Some((name, given)) = callee.as_callee() else {
            self.place(callee)?;
            let error = Diagnostic::new(codes::NOT_CALLABLE, callee.span, "this cannot be called");
            return self.fail(error.note("a kernel calls kernels and intrinsics, by name"));
        };
        let given = given
            .map_or(Some(None), |it| self.checker.template_arguments(it).map(Some))
            .or_else(|| self.give_up())?;
        let given = given.as_deref();
        let row = intrinsics::find(&name.name).filter(|_| given.is_none());
        let imported = self.checker.scopes.imported(&name.name).and_then(|it| it.overloads());
        let imported = imported.map_or(Overloads::new(), |id| self.checker.overloads(id).to_vec());
        let mut own = self.overloads_of(&name.name);
        if row.is_some() || !imported.is_empty() {
            own.retain(|it| self.may_hide(it, needs_value));
        }
        let call = row.map(|row| Call { row, name, span });
        match &call {
            Some(call) if own.is_empty() => return self.intrinsic(call, written),
            Some(call)
                if call.row.needs_text() && own.iter().all(|it| is_later(it, name, call.row)) =>
            {
                return self.intrinsic(call, written);
            }
            None if own.is_empty() && imported.is_empty() => {
                self.not_callable(name);
                self.skim(written);
                return None;
            }
            _ => {}
        }
        let arguments = self.arguments(written, written.len())?;
        let types: Vec<_> = arguments.iter().map(|it| it.ty().clone()).collect();
        let request = Request { name, given, arguments: &types };
        let takes_struct = types.iter().any(|ty| self.checker.types.is_struct(ty));
        own.retain(|it| takes_struct || !row.is_some_and(|row| is_later(it, name, row)));
        // A kernel of the program hides a built-in one only for the arguments that it can take.
        let is_taken = |this: &mut Self, overloads: &[Overload]| {
            !this.checker.viable(overloads, &request).is_empty()
        };
        match call {
            Some(call)
                if !call.row.needs_text()
                    && (own.is_empty()
                        || !takes_struct
                            && call.row.arity() == Some(types.len())
                            && !is_taken(self, &own)) =>
            {
                self.apply_intrinsic(&call, &arguments)
            }
            None if own.is_empty() || !is_taken(self, &own) && is_taken(self, &imported) => {
                self.call_overload(&imported, name, given, &arguments, span)
            }
            _ => self.call_overload(&own, name, given, &arguments, span),
        }
    }

    /// The kernels of a name. An instance also sees those of the file that may have asked for it.
    pub fn overloads_of(&self, name: &str) -> Overloads {
        let kernel = &self.activation.kernel;
        let sees_every_file =
            kernel.module.is_none() && self.checker.templates.instance(kernel.id).is_some();
        let elsewhere = || self.checker.linker.externals.get(name).filter(|_| sees_every_file);
        let binding = self.checker.scopes.lookup(name).or_else(elsewhere);
        binding
            .and_then(|it| it.overloads())
            .map_or(Overloads::new(), |id| self.checker.overloads(id).to_vec())
    }

    /// Whether a kernel may be what a call of a built-in name means. It is not inside its own body, as
    /// in `reduce void max(...) { r = max(r, a); }`, nor where it lacks a value that is needed.
    fn may_hide(&self, overload: &Overload, needs_value: bool) -> bool {
        let Some(text) = self.checker.text_of(overload.callee) else { return false };
        let lacks_value = match overload.callee {
            Callee::Kernel(id) => self.checker.signature(id).result == Type::Void,
            Callee::Template(_) => matches!(text.function.specifiers.base, BaseType::Void),
        };
        text.function.span != self.activation.kernel.text && !(needs_value && lacks_value)
    }

    fn not_callable(&mut self, name: &Ident) -> Option<()> {
        let error = |title: String| Diagnostic::new(codes::NOT_CALLABLE, name.span, title);
        let text = &name.name;
        match self.resolve(name) {
            Some(Meaning::HostFunction(declared)) => {
                let error = error(format!("a kernel cannot call the host function `{text}`"));
                let error = error.also(declared, "this runs on the CPU");
                self.fail(
                    error.hint("if it only computes a value, put `kernel` before its definition"),
                )
            }
            None if libc::is_function(text) => {
                let error = error(format!("a kernel cannot call the host function `{text}`"));
                let usual =
                    || "call it in host code, and pass the result as a parameter".to_owned();
                self.fail(error.hint(foreign::hint(text).unwrap_or_else(usual)))
            }
            None => self.unknown_name(name),
            _ => self.fail(error(format!("`{text}` is not a function"))),
        }
    }

    /// Looks for faults in the arguments of a call that is faulty itself.
    pub fn skim(&mut self, arguments: &[Expr]) {
        for argument in arguments
            .iter()
            .filter(|it| !matches!(it.kind, ExprKind::String(_) | ExprKind::Unary(..)))
        {
            if let Some(place) = self.place(argument) {
                self.excuse(&place);
            }
        }
    }

    /// Calls whichever of these suits the arguments best.
    pub fn call_overload(
        &mut self,
        overloads: &[Overload],
        name: &Ident,
        given: Option<&[TemplateArgument]>,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Typed> {
        let types: Vec<_> = arguments.iter().map(|it| it.ty().clone()).collect();
        let chosen =
            self.checker.choose_overload(overloads, &Request { name, given, arguments: &types });
        let chosen = chosen.filter(|&id| self.keeps_doubles(id, name, arguments));
        let result = chosen.and_then(|id| self.sub_kernel(id, name, arguments, span));
        result.or_else(|| {
            arguments.iter().for_each(|it| self.excuse(&it.place));
            self.give_up()
        })
    }

    /// Refuses a matrix of doubles to a built-in kernel, which would quietly compute in floats.
    fn keeps_doubles(&mut self, id: KernelId, name: &Ident, arguments: &[Argument]) -> bool {
        let checker = &self.checker;
        let unit = checker.kernel_definition(id).map(|it| &checker.units[it.unit]);
        let is_double = |it: &&Argument| {
            checker.types.matrix(it.ty()).is_some_and(|it| it.lane == Scalar::Double)
        };
        let refused =
            arguments.iter().find(is_double).filter(|_| unit.is_some_and(|it| it.module.is_some()));
        let Some(argument) = refused else { return true };
        let title = format!("`{}` takes only matrices of `float`", name.name);
        let error = Diagnostic::new(codes::KERNEL_TYPE_MISMATCH, argument.place.span, title);
        self.report(error.hint("if a float's precision is enough, cast the matrix"));
        false
    }

    fn sub_kernel(
        &mut self,
        id: KernelId,
        name: &Ident,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Typed> {
        self.checker.progress.called.insert(id);
        let Some(kernel) = self.checker.sound_definition(id) else {
            if self.checker.kernel_definition(id).is_some() {
                return self.give_up();
            }
            let title = format!("kernel `{}` is declared, but never defined", name.name);
            let error = Diagnostic::new(codes::NOT_CALLABLE, name.span, title);
            return self.fail(error.hint("`#include` the file that has its body"));
        };
        if kernel.params.len() != arguments.len() {
            let error = wrong_count(name, kernel.params.len(), arguments.len(), span);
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
        let rules = self.code.rules;
        self.code.rules = kernel.rules(self.checker.options, rules.is_precise);
        // After a `discard`, a callee's loops must look at the caller's flag.
        let result = match self.whole_gathers(&kernel, &locals) {
            Some(gathers) if only_computes && !self.runs_after_discard => {
                self.call_subroutine((id, self.code.rules.is_precise, gathers), &kernel, locals)
            }
            _ => self.run_callee(&kernel, locals),
        };
        (self.code.location, self.code.rules) = (location, rules);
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
        self.checker.bind_instance(callee.id);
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
        match self.checker.check_kernel(id) {
            State::Unchecked => self.fail(too_deep()),
            State::Checking => {
                let title = format!("`{}` calls itself", name.name);
                let mut error = Diagnostic::new(codes::KERNEL_RECURSION, name.span, title);
                if id != self.activation.kernel.id {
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
}

/// Whether a call stands above a kernel's declaration, and so still means the intrinsic of that name.
/// A recent intrinsic gives way even there, since programs were free to use its name.
fn is_later(overload: &Overload, call: &Ident, intrinsic: &Intrinsic) -> bool {
    !intrinsic.is_recent()
        && overload.declared.file == call.span.file
        && overload.declared.start > call.span.start
}

/// The error for a call with too many or too few arguments.
pub fn wrong_count(name: &Ident, wanted: usize, given: usize, span: Span) -> Diagnostic {
    let plural = if wanted == 1 { "" } else { "s" };
    let title = format!("`{}` takes {wanted} argument{plural}, not {given}", name.name);
    Diagnostic::new(codes::SUB_KERNEL_ARGUMENTS, span, title)
}
