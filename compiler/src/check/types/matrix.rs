//! Matrices. Each is a record of its rows, so it is stored, copied and initialised as any struct is.

use super::{Member, Packing, Placement, Record, Scalar, Type, Types};
use crate::source::Span;

/// Two to four rows, by two to four columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    /// Only `float` and `double` can be written. A comparison gives `bool`.
    pub lane: Scalar,
    pub rows: u8,
    pub columns: u8,
}

impl Matrix {
    pub fn row(self) -> Type {
        Type::Vector(self.lane, self.columns)
    }

    pub fn has_shape_of(self, other: Matrix) -> bool {
        (self.rows, self.columns) == (other.rows, other.columns)
    }
}

impl Types {
    /// The type of such a matrix, which is mentioned at `span`.
    pub fn matrix_type(&mut self, matrix: Matrix, span: Span) -> Type {
        if let Some((id, _)) = self.records().find(|(_, record)| record.matrix == Some(matrix)) {
            return Type::Record(id);
        }
        let name = format!("{}{}x{}", matrix.lane.name(), matrix.rows, matrix.columns);
        let id = self.add(Record { matrix: Some(matrix), ..Record::new(Some(name), false, span) });
        let placement = Placement::default();
        let row = |nth| Member {
            name: format!("row{nth}"),
            doc: None,
            ty: matrix.row(),
            bit_width: None,
            placement,
            span,
        };
        self.complete(id, (0..matrix.rows).map(row).collect(), Packing { placement, limit: None });
        Type::Record(id)
    }

    pub fn matrix(&self, ty: &Type) -> Option<Matrix> {
        if let Type::Record(id) = *ty { self.record(id).matrix } else { None }
    }

    /// Whether it is a record that the program declares.
    pub fn is_struct(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(_)) && self.matrix(ty).is_none()
    }
}
