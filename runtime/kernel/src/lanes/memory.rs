//! Reads and writes of memory. Those that lanes cannot make at once are made lane by lane.

use super::widen::{Form, Widener};
use crate::ir::lanes::{Read, Write};
use crate::ir::{
    Array, Build, Const, Expr, Kind, Layout, Op, ParamId, Part, Space, Stmt, Subscript, Ty, Value,
};

/// A gather array, an index in the source, and a row.
pub(super) type Lookup = (ParamId, Vec<Value>, u8);

impl Widener<'_> {
    /// An item of an array, or a part of a parameter.
    pub fn read(&mut self, ty: Ty, expr: &Expr) -> Value {
        let mut is_uniform = true;
        expr.each_operand(|operand| is_uniform &= !self.varies(operand));
        match *expr {
            Expr::Item(array, _) if is_uniform && !self.is_shared(array) => {
                self.copy(self.out.function()[array].ty, expr)
            }
            Expr::Param(param, _) if is_uniform && self.kernel[param].kind == Kind::Constant => {
                self.copy(ty, expr)
            }
            Expr::Param(..) if is_uniform => {
                let input = expr.map_operands(|operand| self.held(operand, false));
                self.out.define(ty.with_lanes(true), self.in_row(input))
            }
            Expr::Element { param, .. } if is_uniform && self.is_gather(param) => {
                self.copy(ty, expr)
            }
            Expr::Element { param, part, ref index }
                if self.is_gather(param)
                    && part.subscript.is_none_or(|it| !self.varies(it.index)) =>
            {
                let read = self.gather(param, part, index);
                self.lanes_of(ty, read)
            }
            _ => {
                let read = expr.map_operands(|operand| self.held(operand, false));
                let read = if matches!(read, Expr::Param(..)) { self.in_row(read) } else { read };
                self.lanes_of(ty, Read::Each(Box::new(read)))
            }
        }
    }

    fn is_shared(&self, array: Array) -> bool {
        self.source[array].space == Space::Shared
    }

    pub fn is_gather(&self, param: ParamId) -> bool {
        matches!(self.kernel[param].kind, Kind::Gather(_))
    }

    /// The same read, of operands that are all scalars.
    fn copy(&mut self, ty: Ty, expr: &Expr) -> Value {
        let copy = expr.map_operands(|operand| self.held(operand, false));
        self.out.define(ty, copy)
    }

    fn gather(&mut self, param: ParamId, part: Part, index: &[Value]) -> Read {
        let subscript =
            part.subscript.map(|it| Subscript { index: self.held(it.index, false), ..it });
        let part = Part { subscript, ..part };
        let first_lane = index.iter().enumerate().map(|(axis, &at)| match (axis, self.form(at)) {
            (0, Form::Counting(first)) | (1.., Form::Scalar(first)) => Some(first),
            _ => None,
        });
        let Some(first) = first_lane.collect::<Option<Vec<_>>>() else {
            return Read::Located(param, part, self.locate(param, index));
        };
        // A tile of rows comes back to the same elements, and finds them in the cache.
        if self.rows == 1 && part.leaf == 0 && self.goes_down_a_column(index) {
            self.out.push(Stmt::Lanes(Write::Prefetch(param, first.clone())));
        }
        Read::Neighbours(param, part, first)
    }

    /// Whether a loop reads another row on each turn, as in `g[k][x]` or `g[k * n + x]`. The
    /// processor's own prefetcher follows too few rows at once.
    fn goes_down_a_column(&self, index: &[Value]) -> bool {
        let is_variable =
            |value: &Value| matches!(self.definitions.get(*value), Some(Expr::Get(_)));
        let is_row_start = |&(term, _): &(Value, i32)| matches!(self.definitions.op(term), Some((Op::Mul, factors)) if factors.iter().any(is_variable));
        index.get(1).is_some_and(is_variable)
            || self.indices.affine(index[0]).terms.iter().any(is_row_start)
    }

    /// The places that the lanes of an index read, found once for all the leaves there.
    fn locate(&mut self, param: ParamId, index: &[Value]) -> Value {
        let lookup = (param, index.to_vec(), self.row);
        if let Some(&(_, places)) = self.located.iter().rfind(|(known, _)| *known == lookup) {
            return places;
        }
        let spans_rows = index[1..].iter().any(|&at| self.varies(at));
        let axes = index.iter().enumerate();
        let index = axes.map(|(axis, &at)| self.held(at, axis == 0 || spans_rows)).collect();
        let places = self.lanes_of(Ty::U32, Read::Locate(param, index));
        self.located.push((lookup, places));
        places
    }

    /// A write to an array or to a parameter, in the lanes of a mask.
    pub fn write(&mut self, stmt: &Stmt, mask: Option<Value>) {
        match *stmt {
            Stmt::SetItem(array, index, value) if !self.varies(index) && !self.is_shared(array) => {
                let has_lanes = self.out.function()[array].ty.has_lanes;
                let (index, value) = (self.held(index, false), self.held(value, has_lanes));
                self.set_item(array, index, value, mask);
            }
            Stmt::Clear(array) => self.clear(array, mask),
            Stmt::Sync => self.out.push(Stmt::Sync),
            Stmt::Output(param, ref values) if self.kernel[param].kind == Kind::Accumulator => {
                let values = values.iter().map(|&value| self.lanes(value)).collect();
                self.out.push(Stmt::Output(param, values));
            }
            Stmt::Output(param, ref values)
                if mask.is_none() && is_stored_whole(&self.kernel[param].layout) =>
            {
                self.each_row(true, |this| {
                    let values = values.iter().map(|&value| this.lanes(value)).collect();
                    this.out.push(Stmt::Lanes(Write::Store(param, values, this.row)));
                });
            }
            _ => self.each_row(true, |this| {
                let write =
                    Box::new(stmt.clone().with_operands(|operand| this.held(operand, false)));
                this.out.push(Stmt::Lanes(Write::Each { mask, row: this.row, write }));
            }),
        }
    }

    fn set_item(&mut self, array: Array, index: Value, mut value: Value, mask: Option<Value>) {
        if let Some(mask) = mask.filter(|_| self.out.ty(value).has_lanes) {
            let old = self.out.item(array, index);
            value = self.out.select(mask, value, old);
        }
        self.out.push(Stmt::SetItem(array, index, value));
    }

    fn clear(&mut self, array: Array, mask: Option<Value>) {
        let (ty, len) = (self.out.function()[array].ty, self.source[array].len);
        if mask.is_none() || !ty.has_lanes {
            return self.out.push(Stmt::Clear(array));
        }
        self.count("item", 0, len as i32, |this, index| {
            let zero = this.splat_literal(Const::zero(ty.scalar()));
            this.set_item(array, index, zero, mask);
        });
    }
}

/// Whether a span of elements is put together in registers.
fn is_stored_whole(layout: &Layout) -> bool {
    let has_wide_leaf = layout.leaves.iter().any(|leaf| leaf.format.size() == 8);
    layout.leaves.len() == 1 || matches!(layout.size, 4 | 8 | 12 | 16) && !has_wide_leaf
}
