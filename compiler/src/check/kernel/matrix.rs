//! Matrices in kernels: conversions, work on each entry, and the functions of linear algebra.

use brook_kernel::ir::{Op, Value};

use super::builtin::Call;
use super::code::Code;
use super::convert::{Conversion, common};
use super::intrinsics::dot;
use super::leaves;
use super::lowering::{Lowering, Typed};
use crate::check::types::{Matrix, Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::BinaryOp;

/// An intrinsic on whole matrices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Product,
    Outer,
    Transpose,
    Trace,
    Determinant,
    Inverse,
}

/// The entries of a matrix. A vector is one row.
type Rows = Vec<Vec<Value>>;

/// What is done to scalars and vectors.
type OnLanes<'f, L> = dyn FnMut(&mut L, &[Typed]) -> Option<Typed> + 'f;

impl Lowering<'_, '_> {
    /// Applies an operation. If there are matrices among its operands, it works on each row in turn.
    pub fn by_rows(
        &mut self,
        values: &[Typed],
        span: Span,
        apply: &mut OnLanes<Self>,
    ) -> Option<Typed> {
        let types = &self.checker.types;
        let Some((first, shape)) = values.iter().find_map(|it| Some((it, types.matrix(&it.ty)?)))
        else {
            return apply(self, values);
        };
        let fits = |value: &&Typed| {
            value.ty.scalar().is_some()
                || types.matrix(&value.ty).is_some_and(|it| it.has_shape_of(shape))
        };
        if let Some(odd) = values.iter().find(|it| !fits(it)) {
            let title = format!(
                "`{}` and `{}` cannot be combined entry by entry",
                types.name(&first.ty),
                types.name(&odd.ty)
            );
            return self.fail(
                Diagnostic::new(codes::MATRIX_SHAPE, span, title)
                    .hint("for a matrix product, write `mul(a, b)`"),
            );
        }
        let mut entries = Vec::new();
        for nth in 0..shape.rows.into() {
            let rows: Vec<_> = values.iter().map(|it| self.row(it, nth)).collect();
            entries.push(apply(self, &rows)?.leaves);
        }
        Some(self.of_rows(entries, span))
    }

    /// A row of a matrix. Anything else stands for each of its rows.
    fn row(&self, value: &Typed, nth: usize) -> Typed {
        let Some(matrix) = self.checker.types.matrix(&value.ty) else { return value.clone() };
        let columns = usize::from(matrix.columns);
        Typed::of_lanes(matrix.lane, value.leaves[nth * columns..][..columns].to_vec(), value.span)
    }

    /// A matrix or, if there is only one row or column, a vector.
    fn of_rows(&mut self, entries: Rows, span: Span) -> Typed {
        let (rows, columns, leaves) =
            (entries.len() as u8, entries[0].len() as u8, entries.concat());
        if rows == 1 || columns == 1 {
            return self.computed(leaves, span);
        }
        let lane = leaves::scalar_of(self.code.ty(leaves[0]));
        Typed {
            ty: self.checker.types.matrix_type(Matrix { lane, rows, columns }, span),
            leaves,
            span,
        }
    }

    /// The entries of a value as the matrix type `to`, if it converts. A cast may take a matrix's corner.
    pub fn as_matrix(&mut self, value: &Typed, to: &Type, how: Conversion) -> Option<Vec<Value>> {
        let to = self.checker.types.matrix(to)?;
        let covers = |from: Matrix| {
            from.has_shape_of(to)
                || how == Conversion::Cast && from.rows >= to.rows && from.columns >= to.columns
        };
        let converts =
            value.ty.scalar().is_some() || self.checker.types.matrix(&value.ty).is_some_and(covers);
        converts.then(|| {
            (0..to.rows.into())
                .flat_map(|nth| self.adapt(&self.row(value, nth), to.lane, to.columns, how))
                .collect()
        })
    }

    /// The four lanes of a vector as two rows of two, or the reverse, as HLSL casts them.
    pub fn regrouped(&mut self, value: &Typed, to: &Type) -> Option<Vec<Value>> {
        let lane_of_four = |ty: &Type| match self.checker.types.matrix(ty) {
            Some(matrix) => (matrix.rows * matrix.columns == 4).then_some(matrix.lane),
            None => ty.lanes().filter(|&(_, width)| width == 4).map(|(lane, _)| lane),
        };
        let (from, to) = lane_of_four(&value.ty).zip(lane_of_four(to))?;
        Some(value.leaves.iter().map(|&leaf| self.code.cast_scalar(leaf, from, to)).collect())
    }

    pub fn matrix_function(
        &mut self,
        call: &Call,
        function: Function,
        values: &[Typed],
    ) -> Option<Typed> {
        let (name, span) = (call.row.name, call.span);
        let is_scalar = |value: &Typed| value.ty.scalar().is_some();
        if function == Function::Product && values.iter().any(is_scalar) {
            return self.binary(BinaryOp::Mul, &values[0], &values[1], span);
        }
        let mut shapes = Vec::new();
        for value in values {
            shapes.push(match self.checker.types.matrix(&value.ty) {
                Some(matrix) => (matrix.lane, matrix.rows, matrix.columns),
                None => self
                    .numeric(value, &format!("`{name}`"))
                    .map(|(lane, width)| (lane, 1, width))?,
            });
        }
        let lane = shapes.iter().fold(Scalar::Float, |so_far, shape| common(so_far, shape.0));
        let operands = values.iter().zip(&shapes).map(|(value, &(_, rows, columns))| {
            (0..rows.into())
                .map(|nth| self.adapt(&self.row(value, nth), lane, columns, Conversion::Implicit))
                .collect()
        });
        let operands: Vec<Rows> = operands.collect();
        let (code, is_square) = (&mut self.code, |m: &Rows| m.len() > 1 && m.len() == m[0].len());
        let result = match (function, &operands[..]) {
            (Function::Product, [a, b]) if b.len() == 1 && a[0].len() == b[0].len() => {
                product(code, a, b)
            }
            (Function::Product, [a, b]) if a[0].len() == b.len() => {
                product(code, a, &transposed(b))
            }
            (Function::Outer, [u, v]) if u.len() == 1 && v.len() == 1 => {
                product(code, &transposed(u), &transposed(v))
            }
            (Function::Transpose, [m]) if m.len() > 1 => transposed(m),
            (Function::Trace, [m]) if is_square(m) => {
                vec![vec![(1..m.len()).fold(m[0][0], |sum, nth| code.add(sum, m[nth][nth]))]]
            }
            (Function::Determinant, [m]) if is_square(m) => vec![vec![determinant(code, m)]],
            (Function::Inverse, [m]) if is_square(m) => inverse(code, m),
            _ => {
                let needed = match function {
                    Function::Product => "as many columns on the left as rows on the right",
                    Function::Outer => "two vectors",
                    Function::Transpose => "a matrix",
                    _ => "a square matrix",
                };
                let given: Vec<_> = values.iter().map(|it| self.type_name(&it.ty)).collect();
                let title =
                    format!("`{name}` needs {needed}, but is given `{}`", given.join("` and `"));
                return self.fail(Diagnostic::new(codes::MATRIX_SHAPE, span, title));
            }
        };
        Some(self.of_rows(result, span))
    }
}

fn transposed(m: &Rows) -> Rows {
    (0..m[0].len()).map(|column| m.iter().map(|row| row[column]).collect()).collect()
}

fn product(c: &mut Code, rows: &Rows, columns: &Rows) -> Rows {
    rows.iter().map(|row| columns.iter().map(|column| dot(c, row, column)).collect()).collect()
}

/// The signed determinant of what is left without one row and one column.
fn cofactor(c: &mut Code, m: &Rows, row: usize, column: usize) -> Value {
    let mut rest = m.clone();
    rest.remove(row);
    rest.iter_mut().for_each(|row| _ = row.remove(column));
    let minor = determinant(c, &rest);
    if (row + column).is_multiple_of(2) { minor } else { c.op(Op::Neg, &[minor]) }
}

/// By expansion along the first row.
fn determinant(c: &mut Code, m: &Rows) -> Value {
    if m.len() == 1 {
        return m[0][0];
    }
    let cofactors: Vec<_> = (0..m.len()).map(|column| cofactor(c, m, 0, column)).collect();
    dot(c, &m[0], &cofactors)
}

fn inverse(c: &mut Code, m: &Rows) -> Rows {
    let cofactors: Rows = (0..m.len())
        .map(|row| (0..m.len()).map(|column| cofactor(c, m, row, column)).collect())
        .collect();
    let (determinant, one) = (dot(c, &m[0], &cofactors[0]), c.number(m[0][0], 1.0));
    let factor = c.apply(Op::Div, &[one, determinant]);
    transposed(&cofactors)
        .iter()
        .map(|row| row.iter().map(|&entry| c.product(entry, factor)).collect())
        .collect()
}
