//! Vectors and matrices in host code. Each operation is spelled out lane by lane.

use super::tree::{Expr, ExprKind, LocalId};
use crate::check::Checker;
use crate::check::types::{Matrix, Scalar, Type};
use crate::diagnostics::codes::host as codes;
use crate::source::Span;
use crate::syntax::{self, BinaryOp, Ident};

/// Values that are computed once and then used by several lanes.
#[derive(Default)]
pub struct Shared(Vec<(LocalId, Expr)>);

impl Shared {
    /// `body`, after the values have been computed.
    pub fn around(self, body: Expr) -> Expr {
        self.0.into_iter().rev().fold(body, |body, (local, value)| {
            let ty = body.ty.clone();
            body.wrapped(|body| ExprKind::Let { local, value: Box::new(value), body }, ty)
        })
    }
}

impl Checker<'_> {
    /// An expression for `value` that may be repeated.
    pub(super) fn share(&mut self, value: Expr, shared: &mut Shared) -> Expr {
        if is_trivial(&value) {
            return value;
        }
        let local = self.new_local("value", value.ty.clone());
        let name = Expr::new(ExprKind::Local(local), value.ty.clone(), value.span);
        shared.0.push((local, value));
        name
    }

    /// The lanes of a vector, or the one lane of a scalar, each of which may be repeated.
    pub(super) fn lanes(&mut self, value: Expr, shared: &mut Shared) -> Vec<Expr> {
        let value = self.share(value, shared);
        let Type::Vector(lane, count) = value.ty else { return vec![value] };
        let part =
            |index| value.clone().wrapped(|whole| ExprKind::Part(whole, index), Type::Scalar(lane));
        (0..usize::from(count)).map(part).collect()
    }

    /// A value of type `to` whose first lanes are `lanes`, and whose others are zero.
    pub(super) fn assemble(&mut self, lanes: Vec<Expr>, to: &Type, span: Span) -> Expr {
        let Some((lane, count)) = to.lanes() else { return Expr::invalid(span) };
        let converted =
            lanes.into_iter().take(count.into()).map(|value| self.cast(value, &Type::Scalar(lane)));
        let mut converted: Vec<_> = converted.collect();
        match count {
            _ if converted.iter().any(|lane| lane.ty.is_invalid()) => Expr::invalid(span),
            1 if !converted.is_empty() => converted.swap_remove(0),
            _ => Expr::new(ExprKind::Aggregate((0..).zip(converted).collect()), to.clone(), span),
        }
    }

    /// Converts between scalars and vectors: broadcasts, drops lanes or adds zeros.
    pub(super) fn resize(&mut self, value: Expr, to: &Type) -> Expr {
        let (span, mut shared) = (value.span, Shared::default());
        let lanes = self.broadcast(value, &mut shared);
        shared.around(self.assemble(lanes, to, span))
    }

    fn broadcast(&mut self, value: Expr, shared: &mut Shared) -> Vec<Expr> {
        match &self.lanes(value, shared)[..] {
            [scalar] => vec![scalar.clone(); 4],
            lanes => lanes.to_vec(),
        }
    }

    /// A matrix of type `to` with these entries, row by row.
    fn matrix_of(&mut self, entries: Vec<Expr>, to: &Type, span: Span) -> Expr {
        let Some(matrix) = self.types.matrix(to) else { return Expr::invalid(span) };
        let rows = entries
            .chunks(matrix.columns.into())
            .map(|row| self.assemble(row.to_vec(), &matrix.row(), span));
        Expr::new(ExprKind::Aggregate((0..).zip(rows).collect()), to.clone(), span)
    }

    /// Converts a scalar to a matrix, or a matrix to one of its shape.
    pub(super) fn cast_to_matrix(&mut self, value: Expr, to: &Type, matrix: Matrix) -> Expr {
        let (span, mut shared) = (value.span, Shared::default());
        let value = self.share(value, &mut shared);
        let entries = match self.types.matrix(&value.ty) {
            Some(from) if from.has_shape_of(matrix) => {
                let row =
                    |nth| value.clone().wrapped(|whole| ExprKind::Part(whole, nth), from.row());
                (0..from.rows.into()).flat_map(|nth| self.lanes(row(nth), &mut shared)).collect()
            }
            _ if value.ty.scalar().is_some() => {
                vec![value; usize::from(matrix.rows * matrix.columns)]
            }
            _ => return self.mismatch(&value, &format!("`{}`", self.types.name(to))),
        };
        shared.around(self.matrix_of(entries, to, span))
    }

    pub(super) fn map_lanes(
        &mut self,
        value: Expr,
        mut each: impl FnMut(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let (span, mut shared) = (value.span, Shared::default());
        let lanes =
            self.lanes(value, &mut shared).into_iter().map(|lane| each(self, lane)).collect();
        shared.around(self.vector_of(lanes, span))
    }

    pub(super) fn lane_wise(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        let (span, mut shared) = (left.span.to(right.span), Shared::default());
        // Brook has no other way to write `v * 0.5` for a `float4`.
        let has_floats =
            [&left, &right].iter().any(|side| matches!(side.ty, Type::Vector(Scalar::Float, _)));
        let [left, right] = [left, right].map(|side| match side.ty {
            Type::DOUBLE if has_floats => self.cast(side, &Type::Scalar(Scalar::Float)),
            _ => side,
        });
        let pairs =
            self.broadcast(left, &mut shared).into_iter().zip(self.broadcast(right, &mut shared));
        let lanes = pairs.map(|(a, b)| self.binary(op, a, b)).collect();
        shared.around(self.vector_of(lanes, span))
    }

    /// A vector of the type of its first lane.
    fn vector_of(&mut self, lanes: Vec<Expr>, span: Span) -> Expr {
        let ty = match lanes[0].ty.scalar() {
            Some(Scalar::Bool) => Type::with_lanes(Scalar::Int, lanes.len() as u8),
            Some(lane) => Type::with_lanes(lane, lanes.len() as u8),
            None => Type::Invalid,
        };
        self.assemble(lanes, &ty, span)
    }

    /// `float4(a, b, c, d)`, `float4(v.xy, 0, 1)`, `float4(s)` or `float(x)`.
    pub(super) fn construct(&mut self, ty: &Type, arguments: &[syntax::Expr], span: Span) -> Expr {
        let mut values: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        match ty {
            Type::Invalid => return Expr::invalid(span),
            _ if values.len() == 1 => return self.cast(values.remove(0), ty),
            _ if values.is_empty() && self.types.layout(ty).is_some() => {
                return Expr::new(ExprKind::Zero, ty.clone(), span);
            }
            _ => {}
        }
        let (mut lanes, mut shared) = (Vec::new(), Shared::default());
        for value in values {
            match value.ty {
                Type::Scalar(_) => lanes.push(value),
                Type::Vector(..) => lanes.extend(self.lanes(value, &mut shared)),
                _ => return self.mismatch(&value, "a number or a vector"),
            }
        }
        let (name, given) = (self.types.name(ty), lanes.len());
        let title = match ty.lanes() {
            _ if let Some(matrix) = self.types.matrix(ty) => {
                let count = usize::from(matrix.rows * matrix.columns);
                if count == given {
                    return shared.around(self.matrix_of(lanes, ty, span));
                }
                format!("`{name}` is made from {count} numbers, not {given}")
            }
            Some((_, count)) if usize::from(count) == given => {
                return shared.around(self.assemble(lanes, ty, span));
            }
            Some((_, count)) => format!("`{name}` is made from {count} numbers, not {given}"),
            None => format!("`{name}` has no constructor; give its members in braces"),
        };
        self.fail(codes::ARGUMENT_COUNT, span, title)
    }

    pub(super) fn swizzle(&mut self, whole: Expr, member: &Ident) -> Expr {
        let Some((lane, count)) = whole.ty.lanes() else { return whole };
        let indices = ["xyzw", "rgba"].into_iter().find_map(|letters| {
            let index = |letter| letters[..count.into()].find(letter);
            member.name.chars().map(index).collect::<Option<Vec<_>>>()
        });
        match indices.as_deref() {
            Some([_]) if count == 1 => whole,
            Some(&[index]) => {
                whole.wrapped(|whole| ExprKind::Part(whole, index), Type::Scalar(lane))
            }
            Some(indices) if indices.len() <= 4 => {
                let (span, mut shared) = (whole.span, Shared::default());
                let lanes = self.lanes(whole, &mut shared);
                let picked = indices.iter().map(|&index| lanes[index].clone()).collect();
                shared.around(self.vector_of(picked, span))
            }
            _ => self.no_such_member(&whole.ty, member),
        }
    }

    /// A pointer to the first lane or row, for `v[i]`.
    pub(super) fn parts_as_array(&mut self, vector: Expr, part: Type) -> Expr {
        let place = if vector.is_place() { vector } else { self.materialize(vector) };
        let address = self.address_of(place);
        self.cast(address, &part.pointer_to())
    }
}

fn is_trivial(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Enumerator(_) => true,
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Target => true,
        ExprKind::Part(whole, _) => is_trivial(whole),
        _ => false,
    }
}
