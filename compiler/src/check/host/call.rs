//! Calls of host functions, and of the functions that the compiler itself provides.

use std::rc::Rc;

use super::stream::STREAM_FUNCTIONS;
use super::tree::{Expr, ExprKind};
use super::vector::Shared;
use crate::check::Checker;
use crate::check::overload::{Callee, Overload};
use crate::check::scope::Symbol;
use crate::check::types::{FunctionType, Scalar, Type};
use crate::diagnostics::codes::host as codes;
use crate::libc;
use crate::source::Span;
use crate::syntax::{self, BinaryOp, TypeName};

/// The functions that no C prototype could describe.
const GENERIC_FUNCTIONS: [&str; 4] = ["assert", "min", "max", "__builtin_va_list_start"];

/// Every name that host code may call without declaring it.
pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    let own = STREAM_FUNCTIONS.iter().map(|function| function.0).chain(GENERIC_FUNCTIONS);
    own.chain(libc::function_names()).map(|name| name as &str)
}

impl Checker<'_> {
    pub(in crate::check) fn is_built_in_function(&self, name: &str) -> bool {
        STREAM_FUNCTIONS.iter().any(|function| function.0 == name)
            || name == "assert"
            || libc::is_function(name)
    }

    pub(super) fn call(
        &mut self,
        callee: &syntax::Expr,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Expr {
        let function = match &callee.kind {
            _ if self.means_kernel(callee, arguments.len()) => {
                return self.kernel_call(callee, arguments, span);
            }
            syntax::ExprKind::Name(name) => match self.resolve(&name.name) {
                None | Some(Symbol::Kernels(_)) => {
                    match self.built_in_call(&name.name, arguments, span) {
                        Some(call) => return call,
                        None => self.name(name),
                    }
                }
                Some(_) => self.name(name),
            },
            syntax::ExprKind::Member { base, member, is_arrow } => {
                match self.method_call(base, member, *is_arrow, arguments, span) {
                    Ok(call) => return call,
                    Err(whole) => self.member(whole, member),
                }
            }
            _ => self.value(callee),
        };
        let values = arguments.iter().map(|argument| self.value(argument)).collect();
        self.apply(Expr { span: callee.span, ..function }, values, span)
    }

    /// A kernel may have a library function's name, such as `exp`. C++ told them apart by their arguments.
    fn means_kernel(&self, callee: &syntax::Expr, argument_count: usize) -> bool {
        let Some((name, overloads, _)) = self.named_kernels(callee) else { return false };
        let fits = |overload: &Overload| match overload.callee {
            Callee::Kernel(id) => {
                self.signature(id).is_launchable()
                    && self.signature(id).parameters.len() == argument_count
            }
            Callee::Template(id) => {
                let syntax::Function { specifiers, declarator, .. } =
                    self.templates.definition(id).function;
                let count = declarator.signature().map(|it| it.parameters.len());
                matches!(specifiers.base, syntax::BaseType::Void) && count == Some(argument_count)
            }
        };
        let name = name.name.as_str();
        overloads.iter().any(fits)
            || !(self.is_built_in_function(name) || GENERIC_FUNCTIONS.contains(&name))
    }

    fn built_in_call(
        &mut self,
        name: &str,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Option<Expr> {
        if let Some(call) = self.stream_call(name, arguments, span) {
            return Some(call);
        }
        Some(match (name, arguments) {
            ("assert", [condition]) => {
                let words: Vec<_> =
                    self.sources.snippet(condition.span).split_whitespace().collect();
                let text = words.join(" ");
                self.condition(condition)
                    .wrapped(|condition| ExprKind::Assert(condition, text), Type::Void)
            }
            ("__builtin_constant_p", [operand]) => {
                let value = self.unevaluated(operand);
                Expr::integer(self.evaluate(&value).is_some(), Type::INT, span)
            }
            ("min", [a, b]) => self.extreme(BinaryOp::Lt, a, b),
            ("max", [a, b]) => self.extreme(BinaryOp::Gt, a, b),
            ("assert", _) => self.wrong_count(name, "1", arguments.len(), span),
            ("min" | "max", _) => self.wrong_count(name, "2", arguments.len(), span),
            ("__builtin_va_list_start", _) => match self.body.variadic {
                Some(list) => Expr::new(ExprKind::Local(list), self.host[list].ty.clone(), span),
                None => self.fail(
                    codes::ARGUMENT_COUNT,
                    span,
                    "`va_start` is only for a function that takes `...`",
                ),
            },
            _ => {
                libc::function(name, self.types.target.long_bytes)?;
                let mut values: Vec<_> =
                    arguments.iter().map(|argument| self.value(argument)).collect();
                // The C++ compilers that Brook programs were written for kept the fraction.
                let is_floating = |value: &Expr| value.ty.scalar().is_some_and(Scalar::is_floating);
                let name =
                    if name == "abs" && values.iter().all(is_floating) { "fabs" } else { name };
                self.check_format(name, &mut values, span);
                let function = self.library_function(name, span)?;
                self.apply(function, values, span)
            }
        })
    }

    /// `min(a, b)` or `max(a, b)`: the second if it is `beats` the first.
    fn extreme(&mut self, beats: BinaryOp, a: &syntax::Expr, b: &syntax::Expr) -> Expr {
        let mut shared = Shared::default();
        let [a, b] = [a, b].map(|operand| {
            let value = self.value(operand);
            let value =
                if value.ty.scalar().is_some() { value } else { self.mismatch(&value, "a number") };
            self.share(value, &mut shared)
        });
        let second_wins = self.binary(beats, b.clone(), a.clone());
        shared.around(self.choose(second_wins, b, a))
    }

    pub(super) fn wrong_count(
        &mut self,
        name: &str,
        wanted: &str,
        given: usize,
        span: Span,
    ) -> Expr {
        let noun = if wanted == "1" { "argument" } else { "arguments" };
        self.fail(
            codes::ARGUMENT_COUNT,
            span,
            format!("`{name}` takes {wanted} {noun}, not {given}"),
        )
    }

    /// Calls a function, or a pointer to one, with values that are typed already.
    pub(super) fn apply(&mut self, mut callee: Expr, values: Vec<Expr>, span: Span) -> Expr {
        let Some(mut function) = callee.ty.pointed_function().cloned() else {
            return self.mismatch(&callee, "a function");
        };
        let mut values = values;
        if function.is_unspecified {
            values = values.into_iter().map(|value| self.promote_argument(value)).collect();
            let parameters = values.iter().map(|value| value.ty.clone()).collect();
            function =
                Rc::new(FunctionType { parameters, is_unspecified: false, ..(*function).clone() });
            callee = self.cast(callee, &Type::Function(function.clone()).pointer_to());
        }
        let wanted = function.parameters.len();
        if values.len() < wanted || values.len() > wanted && !function.is_variadic {
            let name = callee
                .as_function()
                .map_or_else(|| self.quote(callee.span), |id| self.host[id].name.clone());
            let at_least = if function.is_variadic { "at least " } else { "" };
            return self.wrong_count(&name, &format!("{at_least}{wanted}"), values.len(), span);
        }
        let extra = values.split_off(wanted);
        let mut arguments: Vec<_> = values
            .into_iter()
            .zip(&function.parameters)
            .map(|(value, ty)| self.convert(value, ty))
            .collect();
        arguments.extend(extra.into_iter().map(|value| self.variadic_argument(value)));
        let call = Expr::new(
            ExprKind::Call { callee: Box::new(callee), arguments },
            function.result.clone(),
            span,
        );
        if self.is_complete(&call.ty) {
            call
        } else {
            self.mismatch(&call, "a result whose size is known")
        }
    }

    /// C's default argument promotions.
    fn promote_argument(&mut self, value: Expr) -> Expr {
        match value.ty {
            Type::Scalar(Scalar::Half | Scalar::Float) => self.cast(value, &Type::DOUBLE),
            Type::Void => self.mismatch(&value, "a value"),
            _ => self.promote(value),
        }
    }

    fn variadic_argument(&mut self, value: Expr) -> Expr {
        match value.ty {
            Type::Scalar(_) | Type::Pointer(_) => self.promote_argument(value),
            _ => self.mismatch(&value, "a number or a pointer for `...`"),
        }
    }

    /// `va_arg(list, T)`. A list points into an array that has 8 bytes for each argument.
    pub(super) fn next_variadic_argument(&mut self, list: &syntax::Expr, ty: &TypeName) -> Expr {
        let (list, wanted) = (self.assignable(list), self.type_name(ty));
        if list.ty != Type::LONG.pointer_to() {
            return self.mismatch(&list, "a `va_list`");
        }
        let stored = match wanted {
            Type::Scalar(scalar) if scalar.is_floating() => Type::DOUBLE,
            Type::Scalar(_) => Type::LONG,
            Type::Pointer(_) => wanted.clone(),
            Type::Invalid => return Expr::invalid(ty.span),
            _ => {
                return self.fail(
                    codes::UNSUPPORTED_C,
                    ty.span,
                    "`va_arg` reads only numbers and pointers",
                );
            }
        };
        let slot = self.update(BinaryOp::Add, list, Expr::integer(1, Type::INT, ty.span), true);
        let slot = self.cast(slot, &stored.pointer_to());
        let value = self.dereference(slot);
        self.cast(value, &wanted)
    }
}
