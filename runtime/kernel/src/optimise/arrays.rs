//! Takes local arrays out of memory: one that is only initialised becomes a table, and one whose
//! indices are all known becomes variables.

use crate::ir::{
    Array, Block, Const, Expr, Function, Space, Stmt, Value, ValueInfo, Var, VarInfo, walk,
};

/// A longer array would not fit in registers anyway.
const MOST_VARIABLES: u32 = 64;

/// How one array is used in a whole function.
#[derive(Clone, Copy, Default, PartialEq)]
struct Uses {
    reads: usize,
    writes: usize,
    has_unknown_index: bool,
}

enum Fate {
    Stays,
    Table(Vec<Const>),
    /// Its first item is this variable, and the others follow.
    Variables(u32),
}

/// The value of each literal, indexed by [`Value`].
struct Literals(Vec<Option<Const>>);

impl Literals {
    /// The item that a known index selects.
    fn item(&self, index: Value, len: u32) -> Option<u32> {
        Some((self.0[index.index()]?.word() as i32).clamp(0, len as i32 - 1) as u32)
    }
}

/// Rewrites the arrays that can be, and says whether there were any.
pub(super) fn promote(function: &mut Function) -> bool {
    if !function.arrays.iter().any(|array| array.space == Space::Local) {
        return false;
    }
    let literal =
        |expr| if let Some(&Expr::Const(constant)) = expr { Some(constant) } else { None };
    let literals = Literals(function.definitions().into_iter().map(literal).collect());
    let uses = count_uses(function, &function.body, &literals);
    let mut fates: Vec<_> = uses.iter().map(|_| Fate::Stays).collect();
    find_tables(function, &function.body, &literals, &uses, &mut fates);
    for ((array, fate), uses) in function.arrays.iter_mut().zip(&mut fates).zip(uses) {
        let is_candidate = array.space == Space::Local && uses.reads > 0;
        if let Fate::Table(items) = fate {
            array.space = Space::Table(std::mem::take(items));
        } else if is_candidate && !uses.has_unknown_index && array.len <= MOST_VARIABLES {
            *fate = Fate::Variables(function.vars.len() as u32);
            let variable = |nth| VarInfo { name: format!("{}_{nth}", array.name), ty: array.ty };
            function.vars.extend((0..array.len).map(variable));
        }
    }
    let body = std::mem::take(&mut function.body);
    function.body = rewrite(function, body, &literals, &fates);
    fates.iter().any(|fate| !matches!(fate, Fate::Stays))
}

fn count_uses(function: &Function, block: &[Stmt], literals: &Literals) -> Vec<Uses> {
    let mut all = vec![Uses::default(); function.arrays.len()];
    walk(block, &mut |stmt| {
        let (array, index) = match *stmt {
            Stmt::Let(_, Expr::Item(array, index)) | Stmt::SetItem(array, index, _) => {
                (array, Some(index))
            }
            Stmt::Clear(array) => (array, None),
            _ => return,
        };
        let uses = &mut all[array.index()];
        *(if matches!(stmt, Stmt::Let(..)) { &mut uses.reads } else { &mut uses.writes }) += 1;
        uses.has_unknown_index |= index.is_some_and(|index| literals.0[index.index()].is_none());
    });
    all
}

/// Finds the arrays whose writes are all of literals and all in one block, before every read.
fn find_tables(
    function: &Function,
    block: &[Stmt],
    literals: &Literals,
    uses: &[Uses],
    fates: &mut [Fate],
) {
    let mut written: rustc_hash::FxHashMap<Array, (usize, Vec<Const>)> = Default::default();
    for (at, stmt) in block.iter().enumerate() {
        stmt.blocks().for_each(|inner| find_tables(function, inner, literals, uses, fates));
        let (Stmt::Clear(array) | Stmt::SetItem(array, ..)) = *stmt else { continue };
        let info = &function[array];
        let zero = Const::of(info.ty, 0.0);
        let (count, items) =
            written.entry(array).or_insert_with(|| (0, vec![zero; info.len as usize]));
        if let Stmt::SetItem(_, index, value) = *stmt {
            let Some((nth, value)) = literals.item(index, info.len).zip(literals.0[value.index()])
            else {
                continue;
            };
            items[nth as usize] = value;
        } else {
            items.fill(zero);
        }
        *count += 1;
        let Uses { reads, writes, .. } = uses[array.index()];
        if info.space == Space::Local
            && *count == writes
            && count_uses(function, &block[at..], literals)[array.index()].reads == reads
        {
            fates[array.index()] = Fate::Table(std::mem::take(items));
        }
    }
}

fn rewrite(function: &mut Function, block: Block, literals: &Literals, fates: &[Fate]) -> Block {
    let mut rewritten = Block::with_capacity(block.len());
    for stmt in block {
        let variable = |array: Array, index| match fates[array.index()] {
            Fate::Variables(first) => Some(Var(first + literals.item(index, function[array].len)?)),
            _ => None,
        };
        rewritten.push(match stmt {
            Stmt::Clear(array) | Stmt::SetItem(array, ..)
                if matches!(fates[array.index()], Fate::Table(_)) =>
            {
                continue;
            }
            Stmt::Let(value, Expr::Item(array, index)) => {
                variable(array, index).map_or(stmt, |var| Stmt::Let(value, Expr::Get(var)))
            }
            Stmt::SetItem(array, index, value) => {
                variable(array, index).map_or(stmt, |var| Stmt::Set(var, value))
            }
            Stmt::Clear(array) => {
                let Fate::Variables(first) = fates[array.index()] else {
                    rewritten.push(stmt);
                    continue;
                };
                let (zero, ty) = (Value(function.values.len() as u32), function[array].ty);
                function.values.push(ValueInfo { ty, location: Default::default(), name: None });
                rewritten.push(Stmt::Let(zero, Expr::Const(Const::of(ty, 0.0))));
                rewritten
                    .extend((0..function[array].len).map(|nth| Stmt::Set(Var(first + nth), zero)));
                continue;
            }
            Stmt::If(condition, then, otherwise) => {
                let [then, otherwise] =
                    [then, otherwise].map(|it| rewrite(function, it, literals, fates));
                Stmt::If(condition, then, otherwise)
            }
            Stmt::Loop(body) => Stmt::Loop(rewrite(function, body, literals, fates)),
            other => other,
        });
    }
    rewritten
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
        let mut function = b.finish();
        super::promote(&mut function);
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
