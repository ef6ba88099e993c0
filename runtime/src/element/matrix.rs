//! Matrices of two to four packed rows.

use super::Element;
use super::vector::*;
use brook_kernel::ir::Layout;
use bytemuck::{Pod, Zeroable};
use std::ops::{Index, IndexMut};

macro_rules! matrix {
    ($name:ident: [$row:ident; $rows:literal], [$lane:ty; $columns:literal]) => {
        #[doc = concat!("A matrix of ", $rows, " rows by ", $columns, " columns. `m[row][column]` is an entry.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            /// Its rows, from the top.
            pub rows: [$row; $rows],
        }

        impl Element for $name {
            fn layout() -> Layout {
                Layout::vector(<$lane>::layout().leaves[0].format, $rows * $columns)
            }
        }

        impl From<[[$lane; $columns]; $rows]> for $name {
            #[inline]
            fn from(rows: [[$lane; $columns]; $rows]) -> Self {
                Self { rows: rows.map($row::from) }
            }
        }

        impl From<$name> for [[$lane; $columns]; $rows] {
            #[inline]
            fn from(matrix: $name) -> Self {
                matrix.rows.map($row::to_array)
            }
        }

        impl Index<usize> for $name {
            type Output = $row;
            #[inline]
            fn index(&self, row: usize) -> &$row {
                &self.rows[row]
            }
        }

        impl IndexMut<usize> for $name {
            #[inline]
            fn index_mut(&mut self, row: usize) -> &mut $row {
                &mut self.rows[row]
            }
        }
    };
}

macro_rules! with_rows_of {
    ($($row:ident [$lane:ty; $columns:literal]: $two:ident $three:ident $four:ident;)*) => {$(
        matrix!($two: [$row; 2], [$lane; $columns]);
        matrix!($three: [$row; 3], [$lane; $columns]);
        matrix!($four: [$row; 4], [$lane; $columns]);
    )*};
}

with_rows_of! {
    Float2 [f32; 2]: Float2x2 Float3x2 Float4x2;
    Float3 [f32; 3]: Float2x3 Float3x3 Float4x3;
    Float4 [f32; 4]: Float2x4 Float3x4 Float4x4;
    Double2 [f64; 2]: Double2x2 Double3x2 Double4x2;
    Double3 [f64; 3]: Double2x3 Double3x3 Double4x3;
    Double4 [f64; 4]: Double2x4 Double3x4 Double4x4;
}
