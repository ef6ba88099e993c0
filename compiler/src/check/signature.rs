//! What a kernel takes and returns, and the rules on its parameters.

use super::Checker;
use super::types::{Length, Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{self, Declarator, Derived, Specifiers};

/// The most axes that a stream or a gather array has.
pub const MAX_AXES: usize = 4;

/// The head of a kernel or reduce function: that of its definition, once there is one.
#[derive(Clone, Debug)]
pub struct KernelSignature {
    pub name: String,
    pub doc: Option<String>,
    pub is_reduce: bool,
    /// `Void`, or the type that it returns to other kernels.
    pub result: Type,
    /// One for each parameter that is written.
    pub parameters: Vec<KernelParameter>,
    /// False if an error was reported in it.
    pub is_valid: bool,
    /// The name.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct KernelParameter {
    /// Empty if the parameter has none.
    pub name: String,
    pub kind: ParameterKind,
    /// A scalar, vector or struct, or `Invalid`. A host can pass a `bool` only as a constant.
    pub element: Type,
    /// Whether an output starts with the value that its stream has.
    pub is_inout: bool,
    /// Whether an input is written with `iter`, which shows only in a C++ prototype.
    pub is_iter: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Constant,
    /// With or without `iter`.
    Input,
    Output,
    /// The declared extents, outermost first: one for each pair of brackets.
    Gather(Vec<Option<u64>>),
    Scatter(Vec<Option<u64>>),
    /// With the most pushes that an element may make.
    VariableOutput(Option<u32>),
    Reduce,
}

/// What keeps a host from launching a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    ReturnsValue,
    NoOutput,
    BoolStream,
    /// Its body needs the groups of a caller.
    NoGroup,
}

impl Obstacle {
    /// What the kernel does, and what would let a host launch it.
    pub fn explanation(self) -> (&'static str, &'static str) {
        match self {
            Self::ReturnsValue => (
                "returns a value, so only another kernel can call it",
                "make it `void`, and give the result through an `out` stream",
            ),
            Self::NoOutput => (
                "has no output, so calling it would do nothing",
                "write `out` before the parameter that receives the result",
            ),
            Self::BoolStream => (
                "has a stream or an array of `bool`, so only another kernel can call it",
                "make it one of `int` or `uchar`",
            ),
            Self::NoGroup => (
                "needs groups and has none, so only another kernel can call it",
                "put `Attribute[GroupSize(64)]` before the kernel",
            ),
        }
    }
}

impl ParameterKind {
    /// How many pairs of brackets it has.
    pub fn axes(&self) -> usize {
        if let Self::Gather(extents) | Self::Scatter(extents) = self { extents.len() } else { 0 }
    }

    /// Whether a call writes to the argument.
    pub fn is_written(&self) -> bool {
        matches!(self, Self::Output | Self::Scatter(_) | Self::VariableOutput(_) | Self::Reduce)
    }

    /// What messages call such a parameter.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Constant => "a constant",
            Self::Input => "an input stream",
            Self::Output => "an output stream",
            Self::Gather(_) => "a gather array",
            Self::Scatter(_) => "a scatter array",
            Self::VariableOutput(_) => "a variable output",
            Self::Reduce => "the target of a reduction",
        }
    }
}

impl KernelSignature {
    pub fn is_launchable(&self) -> bool {
        self.obstacle().is_none()
    }

    /// Why a host cannot launch it, if it cannot.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let has_bool_stream = self
            .parameters
            .iter()
            .any(|it| is_boolean(&it.element) && it.kind != ParameterKind::Constant);
        if self.result != Type::Void {
            Some(Obstacle::ReturnsValue)
        } else if !self.parameters.iter().any(|parameter| parameter.kind.is_written()) {
            Some(Obstacle::NoOutput)
        } else {
            has_bool_stream.then_some(Obstacle::BoolStream)
        }
    }

    pub fn takes_bool(&self) -> bool {
        self.parameters.iter().any(|parameter| is_boolean(&parameter.element))
    }

    /// Whether no call could tell the two apart.
    pub(super) fn has_arguments_of(&self, other: &Self) -> bool {
        let alike = |(a, b): (&KernelParameter, &KernelParameter)| {
            a.element.is_compatible(&b.element) && a.kind.axes() == b.kind.axes()
        };
        self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(&other.parameters).all(alike)
    }

    /// Whether two declarations describe one kernel. Names, extents and bounds may differ.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let alike = |(a, b): (&KernelParameter, &KernelParameter)| {
            a.element == b.element && a.kind.description() == b.kind.description()
        };
        self.result == other.result
            && self.parameters.len() == other.parameters.len()
            && self.parameters.iter().zip(&other.parameters).all(alike)
    }
}

fn is_boolean(ty: &Type) -> bool {
    matches!(ty.lanes(), Some((Scalar::Bool, _)))
}

impl Checker<'_> {
    /// Reads the head of a kernel, whose declarator has a name and a parameter list.
    pub(super) fn kernel_signature(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        doc: Option<String>,
    ) -> Option<KernelSignature> {
        let (name, list) = (declarator.name.as_ref()?, declarator.signature()?);
        let errors_before = self.diagnostics.error_count();
        let base = self.base_type(specifiers).outside_host();
        let mut result = self.derive(base, &declarator.derived[..declarator.derived.len() - 1]);
        if result != Type::Void {
            result = self.kernel_value_type(result, specifiers.span, true);
        }
        if list.is_variadic {
            let title = format!("kernel `{}` cannot take `...`", name.name);
            self.error(codes::KERNEL_PARAMETER, list.span, title);
        }
        let parameters: Vec<_> = list.parameters.iter().map(|p| self.kernel_parameter(p)).collect();
        let mut signature = KernelSignature {
            name: name.name.clone(),
            doc,
            is_reduce: specifiers.is_reduce
                || parameters.iter().any(|parameter| parameter.kind == ParameterKind::Reduce),
            is_valid: !result.is_invalid() && !parameters.iter().any(|p| p.element.is_invalid()),
            result,
            parameters,
            span: name.span,
        };
        if signature.is_reduce && signature.is_valid {
            self.check_reduce_parameters(&signature);
        }
        self.check_operator(&signature);
        signature.is_valid &= self.diagnostics.error_count() == errors_before;
        Some(signature)
    }

    fn kernel_parameter(&mut self, parameter: &syntax::Parameter) -> KernelParameter {
        let syntax::Parameter { specifiers, declarator, .. } = parameter;
        let name = declarator.name.as_ref().map(|name| name.name.clone()).unwrap_or_default();
        let span = declarator.name.as_ref().map_or(parameter.span, |name| name.span);
        let (element, is_stream, extents) = self.element_and_extents(parameter);
        let allows_bool = !is_stream || specifiers.is_out;
        let mut element = self.kernel_value_type(element, parameter.span, allows_bool);
        let is_array = !extents.is_empty();
        let roles = [specifiers.is_out, specifiers.is_reduce, specifiers.vout.is_some()];
        let fault = if extents.len() > MAX_AXES {
            Some(format!("`{name}` has {} axes, but an array has at most 4", extents.len()))
        } else if is_array && is_stream {
            Some(format!("`{name}` has both `<>` and `[]`; it is a stream or an array"))
        } else if is_array && (specifiers.is_reduce || specifiers.vout.is_some()) {
            Some(format!("`{name}` takes `<>`, not `[]`"))
        } else if specifiers.is_iter && roles.contains(&true) {
            Some(format!("`{name}` is an iterator, and an iterator is never an output"))
        } else if specifiers.is_inout && (specifiers.is_reduce || specifiers.vout.is_some()) {
            Some(format!("`{name}` cannot be `inout` as well"))
        } else if specifiers.is_precise {
            Some(format!("`precise` belongs before the kernel, not before `{name}`"))
        } else if specifiers.is_reduce && specifiers.vout.is_some() {
            Some(format!("`{name}` cannot be both `reduce` and `vout`"))
        } else {
            None
        };
        if let Some(title) = fault {
            self.error(codes::KERNEL_PARAMETER, span, title);
            element = Type::Invalid;
        }
        let kind = match &specifiers.vout {
            Some(vout) => {
                ParameterKind::VariableOutput(vout.bound.as_ref().and_then(|b| self.push_bound(b)))
            }
            None if specifiers.is_reduce => ParameterKind::Reduce,
            None if is_array && specifiers.is_out => ParameterKind::Scatter(extents),
            None if is_array => ParameterKind::Gather(extents),
            None if specifiers.is_out => ParameterKind::Output,
            None if is_stream || specifiers.is_iter => ParameterKind::Input,
            None => ParameterKind::Constant,
        };
        KernelParameter {
            name,
            kind,
            element,
            is_inout: specifiers.is_inout,
            is_iter: specifiers.is_iter,
            span,
        }
    }

    /// Splits a parameter's type into its element, whether it has `<>`, and its `[]` extents.
    fn element_and_extents(&mut self, p: &syntax::Parameter) -> (Type, bool, Vec<Option<u64>>) {
        let mut element = self.base_type(&p.specifiers).outside_host();
        let (mut is_stream, mut extents) = (false, Vec::new());
        for step in p.declarator.derived.iter().rev() {
            match step {
                Derived::Stream { .. } => is_stream = true,
                Derived::Array { length, .. } => {
                    extents.push(length.as_ref().and_then(|length| self.declared_extent(length)));
                }
                Derived::Pointer { .. } | Derived::Function(_) => element = element.pointer_to(),
            }
        }
        // A typedef may have brought brackets of its own.
        loop {
            element = match &element {
                Type::Stream(inner) => {
                    is_stream = true;
                    (**inner).clone()
                }
                Type::Array(inner, length) => {
                    extents.push(if let Length::Fixed(n) = *length { Some(n) } else { None });
                    (**inner).clone()
                }
                _ => return (element, is_stream, extents),
            };
        }
    }

    /// An extent that is no positive constant is as good as none: a stream's real shape counts.
    fn declared_extent(&mut self, extent: &syntax::Expr) -> Option<u64> {
        let value = self.quietly(|checker| checker.constant_integer(extent))?;
        u64::try_from(value).ok().filter(|&extent| extent > 0)
    }

    fn push_bound(&mut self, bound: &syntax::Expr) -> Option<u32> {
        let value = self.constant_integer(bound)?;
        let checked = u32::try_from(value).ok().filter(|&value| value > 0);
        if checked.is_none() {
            let title = format!("the bound of a `vout` must be a positive count, not {value}");
            self.error(codes::KERNEL_PARAMETER, bound.span, title);
        }
        checked
    }

    /// `ty` if a kernel can take or return it, else `Invalid`.
    fn kernel_value_type(&mut self, ty: Type, span: Span, allows_bool: bool) -> Type {
        if allows_bool && is_boolean(&ty) {
            return ty;
        }
        if ty.pointee().is_some() {
            let title = "a kernel cannot take or return a pointer";
            self.report(Diagnostic::new(codes::KERNEL_PARAMETER, span, title).hint(
                "write `float a<>` for one element at a time, `float a[]` to read any element, \
                 or `out float a<>` for a result",
            ));
            return Type::Invalid;
        }
        self.element_type(ty, span)
    }

    /// Holds a kernel such as `operator*` to the form of one.
    fn check_operator(&mut self, signature: &KernelSignature) {
        let KernelSignature { name, parameters, result, span, .. } = signature;
        let symbol = name
            .strip_prefix("operator")
            .filter(|rest| rest.starts_with(|it| "+-*/%<>=!&|^".contains(it)));
        let Some(symbol) = symbol.filter(|_| signature.is_valid) else { return };
        let fault = if matches!(symbol, "&&" | "||") {
            "cannot be defined, since it may skip an operand"
        } else if parameters.len() != 2 && (symbol, parameters.len()) != ("-", 1) {
            "takes two operands"
        } else if *result == Type::Void
            || parameters.iter().any(|it| it.kind != ParameterKind::Constant)
        {
            "takes plain values, and returns one"
        } else if !parameters.iter().any(|it| self.types.is_struct(&it.element)) {
            "needs an operand that is a struct"
        } else {
            return;
        };
        self.error(
            crate::diagnostics::codes::overload::OPERATOR_FORM,
            *span,
            format!("`{name}` {fault}"),
        );
    }

    fn check_reduce_parameters(&mut self, signature: &KernelSignature) {
        let KernelSignature { name, parameters, span, .. } = signature;
        let of_kind = |kind| parameters.iter().filter(|p| p.kind == kind).collect::<Vec<_>>();
        let (inputs, targets) = (of_kind(ParameterKind::Input), of_kind(ParameterKind::Reduce));
        let stray =
            parameters.iter().find(|p| p.kind.is_written() && p.kind != ParameterKind::Reduce);
        let (span, title) = match (&inputs[..], &targets[..], stray) {
            (_, _, Some(stray)) => {
                let kind = stray.kind.description();
                (stray.span, format!("reduce function `{name}` cannot have {kind}"))
            }
            ([input], [target], _) if input.element == target.element => return,
            ([input], [target], _) => {
                let [from, to] = [input, target].map(|p| self.types.name(&p.element));
                let title = format!("`{name}` reduces `{from}` elements into a `{to}`");
                (target.span, format!("{title}, but the two types must be the same"))
            }
            ([_], _, _) => {
                let count = targets.len();
                (*span, format!("`{name}` has {count} `reduce` parameters, but needs exactly one"))
            }
            _ => {
                let count = inputs.len();
                (*span, format!("`{name}` has {count} input streams, but a reduction has one"))
            }
        };
        self.report(Diagnostic::new(codes::REDUCE_PARAMETERS, span, title).hint(
            "the form is `reduce void sum(float a<>, reduce float r<>)`; \
             do any other work in a kernel first",
        ));
    }
}
