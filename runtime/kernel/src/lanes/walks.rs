//! Finds the reads of a counted loop in which each lane goes along a row of its own, as in
//! `a[x][k]` or `a[x * n + k]`, so that the rows can be loaded many turns at a time.

use super::widen::{Form, Widener};
use crate::analysis::Affine;
use crate::ir::lanes::Read;
use crate::ir::{Counter, Expr, Format, ParamId, Stmt, Ty, Value, defined_in};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each has a window of 4 KiB, and they should all stay in the first-level cache.
const MOST_WALKS: usize = 6;

/// By a read of the source and a row: its array, the walk that serves it, and the source's counter.
pub(super) type Walks = FxHashMap<(Value, u8), (ParamId, Value, Value)>;

/// A read whose index is the counter plus what does not change in the loop.
struct RowRead<'k> {
    value: Value,
    array: ParamId,
    counter: Value,
    first_column: Affine,
    row: &'k [Value],
}

impl<'k> Widener<'k> {
    /// Writes what comes before the loop. One that may end early would load more than it reads.
    pub fn start_walks(&mut self, counter: Counter, body: &'k [Stmt]) {
        let is_subroutine = !std::ptr::eq(self.source, &self.kernel.function);
        if is_subroutine || body.iter().any(Stmt::may_break) {
            return;
        }
        let inside = defined_in(body);
        for stmt in body {
            let read = self.row_read(stmt, counter, &inside).filter(|it| self.is_scattered(it));
            let Some(read) = read else { continue };
            self.each_row(self.variance.value(read.value).by_row(), |this| {
                let key = (read.value, this.row);
                if this.walks.len() < MOST_WALKS || this.walks.contains_key(&key) {
                    let walk = this.start_walk(&read, counter.to);
                    this.walks.insert(key, (read.array, walk, read.counter));
                }
            });
        }
    }

    /// A value of the source, if a walk serves it.
    pub fn walked(&mut self, value: Value) -> Option<Read> {
        let &(array, walk, counter) = self.walks.get(&(value, self.row))?;
        Some(Read::Walked(array, walk, self.held(counter, false)))
    }

    fn row_read(
        &self,
        stmt: &'k Stmt,
        counter: Counter,
        inside: &FxHashSet<Value>,
    ) -> Option<RowRead<'k>> {
        let &Stmt::Let(value, Expr::Element { param, ref index, .. }) = stmt else { return None };
        let (mut first_column, row) = (self.indices.affine(index[0]), &index[1..]);
        let is_counter = |&(term, factor): &(Value, i32)| {
            factor == 1 && self.definitions.get(term) == Some(&Expr::Get(counter.var))
        };
        let (counter, _) =
            first_column.terms.remove(first_column.terms.iter().position(is_counter)?);
        let mut others = first_column.terms.iter().map(|(term, _)| term).chain(row);
        (self.is_array_of_words(param) && !others.any(|it| inside.contains(it)))
            .then_some(RowRead { value, array: param, counter, first_column, row })
    }

    fn is_array_of_words(&self, param: ParamId) -> bool {
        let layout = &self.kernel[param].layout;
        self.is_gather(param)
            && layout.size == 4
            && matches!(layout.leaves[0].format, Format::F32 | Format::I32 | Format::U32)
    }

    /// Whether the lanes read neither one element nor neighbours.
    fn is_scattered(&self, read: &RowRead) -> bool {
        let terms = read.first_column.terms.iter().filter(|(term, _)| self.varies(*term));
        let forms: Vec<_> = terms.map(|&(term, factor)| (self.form(term), factor)).collect();
        read.row.iter().any(|&at| self.varies(at))
            || !matches!(forms[..], [] | [(Form::Counting(_), 1)])
    }

    fn start_walk(&mut self, read: &RowRead, end: Value) -> Value {
        let mut index = vec![self.sum(&read.first_column)];
        index.extend(read.row.iter().map(|&at| self.lanes(at)));
        let end = self.held(end, false);
        self.lanes_of(Ty::U32, Read::Walk(read.array, index, end))
    }

    fn sum(&mut self, sum: &Affine) -> Value {
        let constant = self.splat_literal(sum.constant);
        sum.terms.iter().fold(constant, |total, &(term, factor)| {
            let (term, factor) = (self.lanes(term), self.splat_literal(factor));
            let product = self.out.mul(term, factor);
            self.out.add(total, product)
        })
    }
}
