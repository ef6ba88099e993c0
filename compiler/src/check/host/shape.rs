//! Finds at compile time the faults of streams whose extents are constants.
//!
//! A stream that is swapped, assigned or passed on may take any shape, and the code that does it
//! may come later. So the checks wait until the whole program has been read.

use std::collections::{HashMap, HashSet};

use super::stream::element_of;
use super::tree::{Expr, ExprKind, GlobalId, LocalId, StreamOp};
use crate::check::Checker;
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StreamVariable {
    Local(LocalId),
    Global(GlobalId),
}

/// A stream variable, where an operation names it.
#[derive(Clone, Copy)]
pub struct StreamUse {
    variable: StreamVariable,
    span: Span,
}

/// What must hold of a stream.
#[derive(Clone, Copy)]
pub enum ShapeCheck {
    NotIterator,
    FitsIn {
        bytes: i128,
        memory: Span,
    },
    /// It is an input of a kernel that has this output.
    ResizesTo(StreamUse),
    ReducesTo(StreamUse),
}

/// What a declaration says of a stream.
struct Declared {
    /// `None` unless all are constants.
    extents: Option<Vec<i128>>,
    element_size: i128,
    is_iterator: bool,
}

#[derive(Default)]
pub struct Shapes {
    declared: HashMap<StreamVariable, Declared>,
    changeable: HashSet<StreamVariable>,
    checks: Vec<(StreamUse, ShapeCheck)>,
}

impl Shapes {
    /// Notes a use after which the stream may have another shape.
    pub(super) fn forget(&mut self, value: &Expr) {
        if let Some(StreamUse { variable, .. }) = Checker::stream_use(value) {
            self.changeable.insert(variable);
        }
    }

    fn known(&self, stream: StreamUse) -> Option<&Declared> {
        self.declared.get(&stream.variable).filter(|_| !self.changeable.contains(&stream.variable))
    }
}

impl Checker<'_> {
    pub(super) fn stream_use(value: &Expr) -> Option<StreamUse> {
        let variable = match value.kind {
            _ if element_of(&value.ty).is_invalid() => return None,
            ExprKind::Local(id) => StreamVariable::Local(id),
            ExprKind::Global(id) => StreamVariable::Global(id),
            _ => return None,
        };
        Some(StreamUse { variable, span: value.span })
    }

    /// Remembers the shape of a variable, if `value` makes a new stream for it.
    pub(super) fn note_stream(&mut self, variable: StreamVariable, value: Option<&Expr>) {
        let Some(Expr { kind: ExprKind::Stream(op), ty, .. }) = value else { return };
        let (StreamOp::New(extents) | StreamOp::Iterator { extents, .. }) = &**op else { return };
        let declared = Declared {
            extents: extents.iter().map(|extent| Some(self.evaluate(extent)?.integer())).collect(),
            element_size: self.types.size_of(element_of(ty)).unwrap_or(0).into(),
            is_iterator: matches!(**op, StreamOp::Iterator { .. }),
        };
        self.shapes.declared.insert(variable, declared);
    }

    pub(super) fn expect_shape(&mut self, stream: &Expr, check: ShapeCheck) {
        self.shapes.checks.extend(Self::stream_use(stream).map(|stream| (stream, check)));
    }

    pub(super) fn expect_writable(&mut self, stream: &Expr) {
        self.expect_shape(stream, ShapeCheck::NotIterator);
    }

    pub(super) fn check_shapes(&mut self) {
        for (stream, check) in std::mem::take(&mut self.shapes.checks) {
            if let Some(fault) = self.shape_fault(stream, check) {
                self.report(fault);
            }
        }
    }

    fn shape_fault(&self, stream: StreamUse, check: ShapeCheck) -> Option<Diagnostic> {
        let (declared, name) = (self.shapes.known(stream)?, self.quote(stream.span));
        let extents_of = |other| self.shapes.known(other)?.extents.as_deref();
        match check {
            ShapeCheck::NotIterator => declared.is_iterator.then(|| {
                let title = format!("`{name}` is an iterator, and an iterator is never written");
                Diagnostic::new(codes::STREAM_ARGUMENT, stream.span, title)
                    .hint("declare a stream for the result")
            }),
            ShapeCheck::FitsIn { bytes, memory } => {
                let extents = extents_of(stream)?;
                let needed = extents
                    .iter()
                    .fold(declared.element_size, |size, &extent| size.saturating_mul(extent));
                let title = format!(
                    "`{name}` of {} takes {needed} bytes, but `{}` has {bytes}",
                    spell(extents),
                    self.quote(memory)
                );
                let fault = Diagnostic::new(codes::MEMORY_TOO_SMALL, memory, title);
                (needed > bytes)
                    .then(|| fault.note("the program stops with an error if it gets here"))
            }
            ShapeCheck::ResizesTo(output) => {
                let (from, to) = (extents_of(stream)?, extents_of(output)?);
                let is_even =
                    |(&m, &n): (&i128, &i128)| m == 0 || n == 0 || m % n == 0 || n % m == 0;
                let title =
                    format!("`{name}` of {} is resized unevenly to {}", spell(from), spell(to));
                let fault = Diagnostic::new(codes::UNEVEN_RESIZE, stream.span, title)
                    .also(output.span, "the kernel runs once for each element of this")
                    .note("some elements are read more often than others, or not at all");
                (!from.iter().rev().zip(to.iter().rev()).all(is_even)).then_some(fault)
            }
            ShapeCheck::ReducesTo(target) => {
                reduction_fault(extents_of(stream)?, extents_of(target)?, target.span)
            }
        }
    }
}

fn reduction_fault(from: &[i128], to: &[i128], span: Span) -> Option<Diagnostic> {
    let title = format!("a stream of {} cannot be reduced to {}", spell(from), spell(to));
    let fault = Diagnostic::new(codes::REDUCTION_SHAPE, span, title);
    if from.contains(&0) {
        return Some(
            fault.note("a reduction starts from its first element, and this stream has none"),
        );
    }
    if to.len() < from.len() && to.iter().any(|&extent| extent != 1) {
        let keeping = |kept| {
            spell(
                &(0..from.len())
                    .map(|axis| if axis == kept { from[axis] } else { 1 })
                    .collect::<Vec<_>>(),
            )
        };
        let (rows, columns) = (keeping(0), keeping(from.len() - 1));
        return Some(fault.hint(format!(
            "the target needs every axis: {rows} reduces each row, and {columns} each column"
        )));
    }
    let mut pairs = from.iter().rev().chain(std::iter::repeat(&1)).zip(to.iter().rev());
    let (whole, part) = pairs.find(|&(whole, part)| *part == 0 || whole % part != 0)?;
    Some(fault.note(format!(
        "each extent of the target must divide the input's, and {part} does not divide {whole}"
    )))
}

fn spell(extents: &[i128]) -> String {
    format!("<{}>", extents.iter().map(i128::to_string).collect::<Vec<_>>().join(", "))
}
