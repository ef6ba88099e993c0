//! Calls of kernels and reduce functions from host code.

use super::shape::ShapeCheck;
use super::stream::stream_op;
use super::tree::{Argument, Expr, ExprKind, StreamOp};
use super::variable::assignment;
use crate::check::overload::{Callee, Overload};
use crate::check::signature::{KernelParameter, KernelSignature, Obstacle, ParameterKind};
use crate::check::types::{Scalar, Type};
use crate::check::{Checker, KernelId};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{self, Ident};

impl Checker<'_> {
    pub(super) fn kernel_call(
        &mut self,
        callee: &syntax::Expr,
        written: &[syntax::Expr],
        span: Span,
    ) -> Expr {
        let values: Vec<_> = written.iter().map(|argument| self.operand(argument)).collect();
        let types: Vec<_> = values.iter().map(|value| value.ty.outside_host()).collect();
        let Some(id) = self.host_kernel(callee, &types) else { return Expr::invalid(span) };
        let signature = self.signature(id).clone();
        if !signature.is_valid || self.require_launchable(id, written.len(), span).is_none() {
            return Expr::invalid(span);
        }
        let mut result = None;
        let pairs = signature.parameters.iter().zip(values);
        let arguments: Vec<_> = pairs
            .map(|(parameter, value)| self.kernel_argument(parameter, value, &mut result))
            .collect();
        let arguments = arguments.into_iter().collect::<Option<Vec<_>>>();
        let Some(arguments) = arguments else {
            return Expr::invalid(span);
        };
        self.require_definition(id, span);
        self.expect_call_shapes(&signature, &arguments);
        if signature.is_reduce {
            self.warn_if_not_associative(id, span);
        }
        let call = StreamOp::Call(id, arguments);
        let Some((target, element)) = result else { return stream_op(call, Type::Void, span) };
        let value = self.convert(stream_op(call, element, span), &target.ty);
        self.cast(assignment(target, value), &Type::Void)
    }

    fn require_launchable(&mut self, id: KernelId, given: usize, span: Span) -> Option<()> {
        let signature @ KernelSignature { name, parameters, .. } = self.signature(id);
        let refusal =
            |why: &str| Diagnostic::new(codes::KERNEL_CALL, span, format!("kernel `{name}` {why}"));
        let fault = if self.sources.is_built_in(signature.span) {
            refusal("is built in, and only another kernel can call it")
                .hint("call it from a kernel of your own")
        } else if let Some((why, hint)) =
            self.kernels[id.0 as usize].obstacle.map(Obstacle::explanation)
        {
            refusal(why).hint(hint)
        } else if given != parameters.len() {
            let names: Vec<_> =
                parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            let title = format!(
                "the call is `{name}({})`, but {given} arguments are given",
                names.join(", ")
            );
            Diagnostic::new(codes::ARGUMENT_COUNT, span, title)
        } else {
            return Some(());
        };
        let fault = fault.also(signature.span, "declared here");
        self.report(fault);
        None
    }

    /// Notes a use of a kernel, which the files that are compiled together must define.
    pub(super) fn require_definition(&mut self, id: KernelId, span: Span) {
        if self.kernel_definition(id).is_some() {
            return;
        }
        let signature = self.signature(id);
        let title = format!(
            "kernel `{}` is declared, but none of the given files defines it",
            signature.name
        );
        let fault =
            Diagnostic::new(codes::KERNEL_CALL, span, title).also(signature.span, "declared here");
        self.linker
            .errors
            .push(fault.hint("name all the source files of the program in one command"));
    }

    fn warn_if_not_associative(&mut self, id: KernelId, span: Span) {
        let kernel = &self.kernels[id.0 as usize];
        let Some(culprit) = kernel.checked.as_ref().and_then(|checked| checked.non_associative)
        else {
            return;
        };
        let title = format!(
            "`{}` is not associative, so its result depends on the device",
            kernel.signature.name
        );
        self.report(
            Diagnostic::new(codes::NOT_ASSOCIATIVE, span, title)
                .also(culprit, "this is applied to partial results too, not only to elements")
                .hint("transform the elements in a kernel first, then reduce them with `+`, `*`, `min` or `max`"),
        );
    }

    /// `result` receives the host variable that a reduction assigns, and the type that it gets.
    fn kernel_argument(
        &mut self,
        parameter: &KernelParameter,
        value: Expr,
        result: &mut Option<(Expr, Type)>,
    ) -> Option<Argument> {
        let KernelParameter { kind, element, .. } = parameter;
        let hint = match (kind, &value.ty) {
            (_, Type::Invalid) => return None,
            (ParameterKind::Constant, Type::Stream(_)) => {
                "write `<>` after the parameter's name to take a stream"
            }
            (ParameterKind::Constant, _) => {
                return self.constant_argument(value, element).map(Argument::Constant);
            }
            (_, Type::Stream(found)) if **found == *element => {
                if kind.is_written() {
                    self.expect_writable(&value);
                }
                if let ParameterKind::VariableOutput(_) = kind {
                    self.shapes.forget(&value);
                }
                return Some(Argument::Stream(value));
            }
            (_, Type::Stream(_)) => {
                "streams are not converted; copy it with a kernel that converts each element"
            }
            (ParameterKind::Reduce, Type::Scalar(_) | Type::Vector(..) | Type::Record(_)) => {
                *result = Some((self.require_assignable(value), element.clone()));
                return Some(Argument::Result);
            }
            (ParameterKind::Gather(extents), Type::Array(..) | Type::Pointer(_)) => {
                match extents.iter().copied().collect() {
                    Some(extents) => return self.array_argument(value, parameter, extents),
                    None => {
                        "give the parameter its extents, as in `[16]`, or copy the array into a stream with `streamRead`"
                    }
                }
            }
            (ParameterKind::Reduce, _) => "pass the variable itself, or a stream",
            (ParameterKind::Input, Type::Scalar(_) | Type::Vector(..)) => {
                "drop the parameter's `<>` to pass one value for all elements"
            }
            _ => {
                "declare a stream; `streamRead` fills it from an array, and `streamWrite` copies it back"
            }
        };
        self.wrong_argument(parameter, &value, hint);
        None
    }

    fn wrong_argument(&mut self, parameter: &KernelParameter, value: &Expr, hint: &str) {
        let found = match &value.ty {
            Type::Stream(element) => format!("is a stream of `{}`", self.types.name(element)),
            ty => format!("has type `{}`", self.types.name(ty)),
        };
        let (name, kind, element) =
            (&parameter.name, parameter.kind.description(), self.types.name(&parameter.element));
        let title =
            format!("`{name}` is {kind} of `{element}`, but `{}` {found}", self.quote(value.span));
        let fault = Diagnostic::new(codes::STREAM_ARGUMENT, value.span, title);
        self.report(fault.also(parameter.span, "the parameter").hint(hint));
    }

    /// Converts as a kernel would, which differs from C for floats that are out of range.
    fn constant_argument(&mut self, value: Expr, element: &Type) -> Option<Expr> {
        let mut value = self.load(value);
        if let (Some((from, count)), Some((to, _))) = (value.ty.lanes(), element.lanes())
            && from.is_floating()
            && let Some(function) = saturating_conversion(to)
        {
            let span = value.span;
            let convert = |checker: &mut Self, lane| match checker.library_function(function, span)
            {
                Some(function) => checker.apply(function, vec![lane], span),
                None => Expr::invalid(span),
            };
            value = if count == 1 { convert(self, value) } else { self.map_lanes(value, convert) };
        }
        Some(self.convert(value, element)).filter(|value| !value.ty.is_invalid())
    }

    fn array_argument(
        &mut self,
        array: Expr,
        parameter: &KernelParameter,
        extents: Vec<u64>,
    ) -> Option<Argument> {
        let size = self.types.size_of(&parameter.element)?;
        let needed = extents.iter().fold(size, |bytes, &extent| bytes.saturating_mul(extent));
        let capacity = self.capacity(&array).map(|capacity| capacity.kind);
        let pointer = self.load(array.clone());
        let given = &pointer.ty.pointee()?.innermost_element().outside_host();
        let is_lane =
            parameter.element.lanes().is_some_and(|(lane, _)| *given == Type::Scalar(lane));
        let hint = match capacity {
            _ if *given != parameter.element && !is_lane => {
                "an array is not converted; give it the parameter's element type".to_owned()
            }
            Some(ExprKind::Int(bytes)) if bytes < i128::from(needed) => {
                format!("the array needs {} elements", needed / size)
            }
            _ => {
                return Some(Argument::Array(
                    self.cast(pointer, &Type::Void.pointer_to()),
                    extents,
                ));
            }
        };
        self.wrong_argument(parameter, &array, &hint);
        None
    }

    fn expect_call_shapes(&mut self, signature: &KernelSignature, arguments: &[Argument]) {
        let streams_of = |kind: ParameterKind| {
            let pairs = signature.parameters.iter().zip(arguments);
            pairs.filter_map(move |(parameter, argument)| match argument {
                Argument::Stream(stream) if parameter.kind == kind => Some(stream),
                _ => None,
            })
        };
        let target =
            if signature.is_reduce { ParameterKind::Reduce } else { ParameterKind::Output };
        let Some(target) = streams_of(target).next().and_then(Self::stream_use) else { return };
        for input in streams_of(ParameterKind::Input) {
            let check =
                if signature.is_reduce { ShapeCheck::ReducesTo } else { ShapeCheck::ResizesTo };
            self.expect_shape(input, check(target));
        }
    }

    /// `f.domainOffset(corner)` or `f.domainSize(extents)`.
    pub(super) fn narrow_domain(
        &mut self,
        kernel: &syntax::Expr,
        method: &Ident,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Expr {
        let op = match method.name.as_str() {
            "domainOffset" => StreamOp::DomainOffset,
            "domainSize" => StreamOp::DomainSize,
            other => {
                let title =
                    format!("a kernel has `domainOffset` and `domainSize`, but no `{other}`");
                return self.fail(codes::NO_SUCH_MEMBER, method.span, title);
            }
        };
        let [argument] = arguments else {
            return self.wrong_count(&method.name, "1", arguments.len(), span);
        };
        let Some((name, overloads, given)) = self.named_kernels(kernel) else {
            return Expr::invalid(span);
        };
        // Among several, only the call will tell which is meant.
        let is_chosen = given.is_some()
            || matches!(overloads[..], [Overload { callee: Callee::Kernel(_), .. }]);
        if is_chosen && self.require_domain(kernel, span).is_none() {
            return Expr::invalid(span);
        }
        let value = self.value(argument);
        let value = self.convert(value, &Type::Vector(Scalar::UInt, 4));
        stream_op(op(name.name.clone(), value), Type::Void, span)
    }

    fn require_domain(&mut self, kernel: &syntax::Expr, span: Span) -> Option<()> {
        let id = self.host_kernel(kernel, &[])?;
        let signature = self.signature(id).clone();
        if signature.is_reduce {
            let title = format!("`{}` is a reduce function, which has no domain", signature.name);
            let fault = Diagnostic::new(codes::KERNEL_CALL, span, title);
            self.report(fault.hint("reduce a view, `s.domain(start, end)`"));
            return None;
        }
        signature
            .is_valid
            .then(|| self.require_launchable(id, signature.parameters.len(), span))??;
        self.require_definition(id, span);
        Some(())
    }
}

/// The runtime's function that turns a float into `to`, where a C cast would not do.
fn saturating_conversion(to: Scalar) -> Option<&'static str> {
    match to {
        Scalar::UInt => Some("saturate_to_uint"),
        Scalar::Fixed => Some("saturate_to_fixed"),
        Scalar::ShortFixed => Some("saturate_to_shortfixed"),
        _ => None,
    }
}
