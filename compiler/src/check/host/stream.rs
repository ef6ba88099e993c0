//! Streams in host code: their declarations, views, and the `stream...` functions.

use super::shape::ShapeCheck;
use super::tree::{Combine, Expr, ExprKind, Indirect, StreamOp, Transfer};
use super::variable::{Variable, stream_extents};
use crate::check::Checker;
use crate::check::signature::{MAX_AXES, ParameterKind};
use crate::check::types::{Length, Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{self, Ident, Initializer};

/// Each function's name, and how it is called.
pub const STREAM_FUNCTIONS: [(&str, &str); 10] = [
    ("streamRead", "stream, memory"),
    ("streamWrite", "stream, memory"),
    ("streamPart", "stream"),
    ("streamReadPart", "stream, memory"),
    ("streamWritePart", "stream, memory"),
    ("streamSwap", "a, b"),
    ("streamSize", "stream"),
    ("streamPrint", "stream"),
    ("streamScatterOp", "destination, index, source, op"),
    ("streamGatherOp", "destination, index, source, op"),
];

pub const ELEMENT_ACCESS_HINT: &str =
    "copy the elements into an array with `streamWrite`, and use that";

pub fn stream_op(op: StreamOp, ty: Type, span: Span) -> Expr {
    Expr::new(ExprKind::Stream(Box::new(op)), ty, span)
}

impl Checker<'_> {
    /// The stream or iterator that a declaration makes. `float s<>;` makes none.
    pub(super) fn declared_stream(&mut self, variable: Variable, ty: &Type) -> Option<Expr> {
        let Variable { name, written, specifiers, .. } = variable;
        let extents: Vec<_> =
            stream_extents(written).iter().map(|extent| self.extent(extent)).collect();
        let title = match (&written.initializer, iterator_range(&written.initializer)) {
            _ if extents.len() > MAX_AXES => {
                format!("`{}` has {} axes, but a stream has at most 4", name.name, extents.len())
            }
            (_, Some([start, end])) if !extents.is_empty() => {
                return Some(self.iterator(name, ty, extents, [start, end]));
            }
            _ if specifiers.is_iter => {
                format!(
                    "an iterator is declared as `iter float {}<100> = iter(0.0f, 1.0f);`",
                    name.name
                )
            }
            (None, _) if extents.is_empty() => return None,
            (None, _) => return Some(stream_op(StreamOp::New(extents), ty.clone(), name.span)),
            (Some(other @ Initializer::Expr(_)), None) if extents.is_empty() => {
                return Some(self.initializer(ty, other));
            }
            (Some(value), _) => {
                let title = format!("stream `{}` cannot have an initialiser", name.name);
                let fault = Diagnostic::new(codes::STREAM_DECLARATION, value.span(), title);
                return Some(self.fail_with(
                    fault.hint("put the values in an array, and copy them in with `streamRead`"),
                ));
            }
        };
        Some(self.fail(codes::STREAM_DECLARATION, name.span, title))
    }

    fn extent(&mut self, written: &syntax::Expr) -> Expr {
        let extent = self.value(written);
        if extent.ty.scalar().is_none() {
            return self.mismatch(&extent, "a number as the extent");
        }
        let extent = self.cast(extent, &Type::LONG);
        match self.evaluate(&extent).map(|value| value.integer()) {
            Some(value @ ..0) => self.fail(
                codes::STREAM_DECLARATION,
                extent.span,
                format!("a stream cannot have an extent of {value}"),
            ),
            _ => extent,
        }
    }

    fn iterator(
        &mut self,
        name: &Ident,
        ty: &Type,
        extents: Vec<Expr>,
        range: [&syntax::Expr; 2],
    ) -> Expr {
        let (element, axes) = (element_of(ty), extents.len());
        let title = match element.lanes() {
            Some((Scalar::Float, lanes)) if axes == 1 || usize::from(lanes) == axes => {
                let [start, end] = range.map(|bound| {
                    let value = self.value(bound);
                    self.convert(value, element)
                });
                return stream_op(
                    StreamOp::Iterator { extents, start, end },
                    ty.clone(),
                    name.span,
                );
            }
            Some((Scalar::Float, _)) => {
                format!("iterator `{}` has {axes} axes, so it must be a `float{axes}`", name.name)
            }
            _ => {
                format!("an iterator holds `float` to `float4`, not `{}`", self.types.name(element))
            }
        };
        self.fail(codes::STREAM_DECLARATION, name.span, title)
    }

    pub(super) fn element_access(&mut self, stream: &Expr) -> Expr {
        let title =
            format!("host code cannot reach the elements of stream `{}`", self.quote(stream.span));
        self.fail_with(
            Diagnostic::new(codes::STREAM_ELEMENT_ACCESS, stream.span, title)
                .hint(ELEMENT_ACCESS_HINT),
        )
    }

    /// Types an operand that, if it is a stream, keeps its shape and is not shared.
    pub(super) fn operand(&mut self, expr: &syntax::Expr) -> Expr {
        match &expr.kind {
            syntax::ExprKind::Name(name) => self.name(name),
            _ => self.expression(expr),
        }
    }

    fn require_stream(&mut self, value: Expr) -> Option<Expr> {
        if matches!(value.ty, Type::Stream(_)) {
            return Some(value);
        }
        self.mismatch(&value, "a stream");
        None
    }

    /// A call of one of [`STREAM_FUNCTIONS`], if `name` is one.
    pub(super) fn stream_call(
        &mut self,
        name: &str,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Option<Expr> {
        let (_, usage) = STREAM_FUNCTIONS.iter().find(|function| function.0 == name)?;
        let mut ty = Type::Void;
        let op = match (name, arguments) {
            ("streamRead" | "streamReadPart", [stream, memory]) => {
                let stream = self.operand(stream);
                self.transfer(name, stream, memory).map(StreamOp::Upload)
            }
            ("streamWrite" | "streamWritePart", [stream, memory]) => {
                let stream = self.operand(stream);
                self.transfer(name, stream, memory).map(StreamOp::Download)
            }
            ("streamSwap", [a, b]) => self.swap(a, b),
            ("streamSize", [stream]) => {
                ty = Type::Vector(Scalar::Float, 4);
                let stream = self.operand(stream);
                self.require_stream(stream).map(StreamOp::Size)
            }
            ("streamPart", [stream]) => {
                ty = Type::Vector(Scalar::UInt, 2);
                let stream = self.operand(stream);
                self.require_stream(stream).map(StreamOp::Part)
            }
            ("streamPrint", [stream] | [stream, _]) => {
                let stream = self.operand(stream);
                self.require_stream(stream).map(StreamOp::Print)
            }
            ("streamScatterOp", [to, index, from, op]) => {
                self.indirect([to, index, from], op).map(StreamOp::Scatter)
            }
            ("streamGatherOp", [to, index, from, op]) => {
                self.indirect([to, index, from], op).map(StreamOp::Gather)
            }
            _ => {
                let title = format!(
                    "the call is `{name}({usage})`, but {} arguments are given",
                    arguments.len()
                );
                return Some(self.fail(codes::ARGUMENT_COUNT, span, title));
            }
        };
        Some(op.map_or(Expr::invalid(span), |op| stream_op(op, ty, span)))
    }

    pub(super) fn transfer(
        &mut self,
        function: &str,
        stream: Expr,
        memory: &syntax::Expr,
    ) -> Option<Transfer> {
        let memory = self.operand(memory);
        let (first, second) = (self.quote(stream.span), self.quote(memory.span));
        let fault = |title: String| {
            Diagnostic::new(codes::STREAM_ARGUMENT, stream.span.to(memory.span), title)
        };
        let fault = match (&stream.ty, &memory.ty) {
            (Type::Invalid, _) | (_, Type::Invalid) => return None,
            (Type::Stream(_), Type::Array(..) | Type::Pointer(_)) => None,
            (Type::Stream(_), Type::Stream(_)) => Some(
                fault(format!("`{function}` copies between a stream and host memory, but `{second}` is a stream too"))
                    .hint("copy one stream to another with a kernel whose body is `r = a;`"),
            ),
            (_, Type::Stream(_)) => Some(
                fault(format!("the arguments of `{function}` are swapped: the stream comes first"))
                    .note("`streamRead` copies into the stream, and `streamWrite` out of it")
                    .hint(format!("write `{function}({second}, {first})`")),
            ),
            (Type::Stream(_), _) => Some(
                fault(format!("`{function}` needs an array or a pointer, but `{second}` has type `{}`", self.types.name(&memory.ty)))
                    .hint(format!("write `&{second}` for a single element")),
            ),
            _ => return self.require_stream(stream).and(None),
        };
        if let Some(fault) = fault {
            self.report(fault);
            return None;
        }
        if function.starts_with("streamRead") {
            self.expect_writable(&stream);
        }
        let (capacity, is_part) = (self.capacity(&memory), function.ends_with("Part"));
        if let (Some(ExprKind::Int(bytes)), false) = (capacity.as_ref().map(|it| &it.kind), is_part)
        {
            self.expect_shape(&stream, ShapeCheck::FitsIn { bytes: *bytes, memory: memory.span });
        }
        let memory = self.load(memory);
        self.warn_if_numbers_differ(&stream, &memory);
        if memory.ty.pointed_function().is_some() {
            self.mismatch(&memory, "an array or a pointer to data");
            return None;
        }
        Some(Transfer { stream, memory, capacity, is_part })
    }

    /// A copy moves bytes, so `double`s or `int`s do not arrive as `float`s.
    fn warn_if_numbers_differ(&mut self, stream: &Expr, memory: &Expr) {
        let held = memory.ty.pointee().and_then(|pointee| pointee.innermost_element().lanes());
        let (Some((wanted, _)), Some((given, _))) = (element_of(&stream.ty).lanes(), held) else {
            return;
        };
        if wanted != given && (wanted.is_floating() || given.is_floating()) && given.size() > 1 {
            let (stream, array) = (self.quote(stream.span), self.quote(memory.span));
            let title = format!(
                "`{stream}` holds `{}` and `{array}` holds `{}`, and the copy does not convert",
                wanted.name(),
                given.name()
            );
            let fault = Diagnostic::new(codes::POINTER_MISMATCH, memory.span, title);
            self.report(
                fault.hint("give them one type, or cast to `void *` if the bytes are meant"),
            );
        }
    }

    /// The bytes of `memory`, if it is an array variable or member, or a variable's address.
    /// A row or an element says nothing, since it is a common way to name the whole.
    pub(super) fn capacity(&mut self, memory: &Expr) -> Option<Expr> {
        let is_variable =
            |expr: &Expr| matches!(expr.kind, ExprKind::Local(_) | ExprKind::Global(_));
        let whole = match (&memory.kind, &memory.ty) {
            (ExprKind::AddressOf(variable), _) if is_variable(variable) => variable,
            (_, Type::Array(..)) if is_variable(memory) => memory,
            // A last member of one element or none may stand for the rest of an allocation.
            (ExprKind::Part(..), Type::Array(_, Length::Fixed(2..))) => memory,
            _ => return None,
        };
        self.types.layout(whole.ty.fixed_part())?;
        Some(self.size_of_type(&whole.ty, memory.span))
    }

    fn swap(&mut self, a: &syntax::Expr, b: &syntax::Expr) -> Option<StreamOp> {
        let (a, b) = (self.expression(a), self.expression(b));
        let (a, b) = (self.require_stream(a)?, self.require_stream(b)?);
        self.require_same_elements(&a, &b)?;
        Some(StreamOp::Swap(a, b))
    }

    fn require_same_elements(&mut self, a: &Expr, b: &Expr) -> Option<()> {
        if a.ty != b.ty {
            let [(x, s), (y, t)] = [a, b]
                .map(|stream| (self.quote(stream.span), self.types.name(element_of(&stream.ty))));
            self.error(
                codes::STREAM_ARGUMENT,
                b.span,
                format!("`{x}` holds `{s}` and `{y}` holds `{t}`, but they must hold one type"),
            );
        }
        (a.ty == b.ty).then_some(())
    }

    fn indirect(&mut self, streams: [&syntax::Expr; 3], op: &syntax::Expr) -> Option<Indirect> {
        let [destination, index, source] = streams.map(|stream| {
            let stream = self.operand(stream);
            self.require_stream(stream)
        });
        let (destination, index, source) = (destination?, index?, source?);
        self.require_same_elements(&destination, &source)?;
        self.expect_writable(&destination);
        if !matches!(
            element_of(&index.ty).lanes(),
            Some((Scalar::Int | Scalar::UInt | Scalar::Float, _))
        ) {
            self.mismatch(&index, "a stream of ints or floats as the index");
            return None;
        }
        if self.named_kernels(op).is_none() {
            let constant = self.integer_value(op);
            return Some(Indirect {
                destination,
                index,
                source,
                combine: Combine::Constant(self.cast(constant, &Type::INT)),
            });
        }
        let id = self.host_kernel(op, &[source.ty.clone(), source.ty.clone()])?;
        let (signature, element) = (self.signature(id), element_of(&source.ty));
        let is_pair = signature.parameters.iter().all(|parameter| {
            matches!(parameter.kind, ParameterKind::Input | ParameterKind::Reduce)
                && parameter.element == *element
        });
        if signature.is_valid && !(signature.is_reduce && signature.is_launchable() && is_pair) {
            let title = format!(
                "`{}` must be a reduce function of two `{}` parameters and no others",
                signature.name,
                self.types.name(element)
            );
            self.error(codes::STREAM_ARGUMENT, op.span, title);
            return None;
        }
        self.require_definition(id, op.span);
        Some(Indirect { destination, index, source, combine: Combine::Function(id) })
    }
}

/// The element type of a stream.
pub fn element_of(stream: &Type) -> &Type {
    if let Type::Stream(element) = stream { element } else { &Type::Invalid }
}

/// The two arguments of `= iter(start, end)`.
fn iterator_range(initializer: &Option<Initializer>) -> Option<[&syntax::Expr; 2]> {
    let Some(Initializer::Expr(value)) = initializer else { return None };
    let syntax::ExprKind::Call { callee, arguments } = &value.kind else { return None };
    match (&callee.kind, &arguments[..]) {
        (syntax::ExprKind::Name(name), [start, end]) if name.name == "iter" => Some([start, end]),
        _ => None,
    }
}
