//! Takes local arrays out of memory: one that is only initialised becomes a table, and one whose
//! indices are all known becomes variables.

use crate::ir::{
    Array, Builder, Const, Definitions, Expr, Function, Space, Stmt, Value, Var, walk,
};
use rustc_hash::FxHashMap;

/// A longer array would not fit in registers anyway.
pub(super) const MOST_VARIABLES: u32 = 128;

/// How one array is used in a whole function.
#[derive(Clone, Copy, Default, PartialEq)]
struct Uses {
    reads: usize,
    writes: usize,
    has_unknown_index: bool,
}

struct Promoter<'f> {
    function: &'f Function,
    definitions: Definitions<'f>,
    uses: Vec<Uses>,
    tables: FxHashMap<Array, Vec<Const>>,
    variables: FxHashMap<Array, Vec<Var>>,
}

pub(super) fn promote(function: &Function) -> Function {
    let (uses, tables, variables) = Default::default();
    let definitions = function.definitions();
    let mut promoter = Promoter { function, definitions, uses, tables, variables };
    promoter.uses = promoter.count_uses(&function.body);
    promoter.find_tables(&function.body);
    let mut promoted = function.rewrite(|builder, stmt| promoter.statement(builder, stmt));
    for (array, items) in promoter.tables {
        promoted.arrays[array.index()].space = Space::Table(items);
    }
    promoted
}

impl Promoter<'_> {
    fn count_uses(&self, block: &[Stmt]) -> Vec<Uses> {
        let mut all = vec![Uses::default(); self.function.arrays.len()];
        walk(block, &mut |stmt| {
            let Some((array, index)) = access(stmt) else { return };
            let uses = &mut all[array.index()];
            *(if matches!(stmt, Stmt::Let(..)) { &mut uses.reads } else { &mut uses.writes }) += 1;
            uses.has_unknown_index |= index.is_some_and(|index| self.item(array, index).is_none());
        });
        all
    }

    /// Finds the arrays whose writes are all of literals and all in one block, before every read.
    fn find_tables(&mut self, block: &[Stmt]) {
        let mut written: FxHashMap<Array, (usize, Vec<Const>)> = FxHashMap::default();
        for (at, stmt) in block.iter().enumerate() {
            stmt.blocks().for_each(|inner| self.find_tables(inner));
            let (Stmt::Clear(array) | Stmt::SetItem(array, ..)) = *stmt else { continue };
            let (info, Uses { reads, writes, .. }) =
                (&self.function[array], self.uses[array.index()]);
            let zeros = || (0, vec![Const::zero(info.ty); info.len as usize]);
            let (count, items) = written.entry(array).or_insert_with(zeros);
            *count += usize::from(self.write_literal(stmt, items).is_some());
            if info.space == Space::Local
                && *count == writes
                && self.count_uses(&block[at..])[array.index()].reads == reads
            {
                self.tables.insert(array, std::mem::take(items));
            }
        }
    }

    /// Makes a write, if its index and its value are known.
    fn write_literal(&self, stmt: &Stmt, items: &mut [Const]) -> Option<()> {
        match *stmt {
            Stmt::SetItem(array, index, value) => {
                items[self.item(array, index)?] = self.definitions.literal(value)?;
            }
            _ => items.fill(Const::zero(items[0].ty())),
        }
        Some(())
    }

    fn statement(&mut self, builder: &mut Builder, stmt: Stmt) {
        let Some((array, index)) = access(&stmt) else { return builder.push(stmt) };
        let nth = index.and_then(|index| self.item(array, index)).unwrap_or(0);
        let (is_table, zero) =
            (self.tables.contains_key(&array), Const::zero(self.function[array].ty));
        match (self.variables_of(builder, array), stmt) {
            (_, Stmt::Clear(_) | Stmt::SetItem(..)) if is_table => {}
            (Some(vars), Stmt::Let(value, _)) => {
                builder.push(Stmt::Let(value, Expr::Get(vars[nth])))
            }
            (Some(vars), Stmt::SetItem(_, _, value)) => builder.set(vars[nth], value),
            (Some(vars), _) => vars.iter().for_each(|&var| builder.set(var, zero)),
            (None, stmt) => builder.push(stmt),
        }
    }

    /// The variables that stand for an array's items, if they can.
    fn variables_of(&mut self, builder: &mut Builder, array: Array) -> Option<&[Var]> {
        let (info, uses) = (&self.function[array], self.uses[array.index()]);
        let fits =
            info.space == Space::Local && !uses.has_unknown_index && info.len <= MOST_VARIABLES;
        let declare = |nth| builder.var(format!("{}_{nth}", info.name), info.ty);
        (fits && !self.tables.contains_key(&array)).then(|| {
            &self.variables.entry(array).or_insert_with(|| (0..info.len).map(declare).collect())[..]
        })
    }

    /// The item that a known index selects.
    fn item(&self, array: Array, index: Value) -> Option<usize> {
        let last = self.function[array].len - 1;
        Some(self.definitions.literal(index)?.integer().clamp(0, last.into()) as usize)
    }
}

/// The array that a statement reads or writes, and the index unless it clears them all.
pub(super) fn access(stmt: &Stmt) -> Option<(Array, Option<Value>)> {
    match *stmt {
        Stmt::Let(_, Expr::Item(array, index)) | Stmt::SetItem(array, index, _) => {
            Some((array, Some(index)))
        }
        Stmt::Clear(array) => Some((array, None)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::{Builder, Expr, Frame, Space, Stmt, Ty};

    /// What becomes of an array of two that is written twice and then read: its space, or `None`
    /// for variables. Each flag says that something is the element's position, not a literal.
    fn fate(writes_position: bool, reads_at_position: bool, reads_early: bool) -> Option<Space> {
        let mut b = Builder::default();
        let array = b.array("a", Ty::I32, 2, Space::Local);
        let (position, one) = (b.define(Ty::I32, Expr::Position(Frame::Domain, 0)), b.constant(1));
        b.push(Stmt::Clear(array));
        if reads_early {
            b.item(array, position);
        }
        b.push(Stmt::SetItem(array, one, if writes_position { position } else { one }));
        b.item(array, if reads_at_position { position } else { one });
        let function = super::promote(&b.finish());
        function.vars.is_empty().then(|| function[array].space.clone())
    }

    #[test]
    fn an_array_leaves_memory_only_where_that_cannot_be_seen() {
        assert_eq!(fate(false, true, false), Some(Space::Table(vec![0.into(), 1.into()])));
        assert_eq!(fate(true, false, false), None);
        assert_eq!(fate(true, true, false), Some(Space::Local));
        assert_eq!(fate(false, true, true), Some(Space::Local));
    }
}
