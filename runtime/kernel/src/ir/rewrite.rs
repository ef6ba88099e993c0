//! The two ways in which passes write a function from another: in place, and as a fresh copy.

use super::{
    Array, Block, Build, Builder, Const, Counter, Expr, Function, Space, Stmt, Turns, Value, Var,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

impl Function {
    /// A function in which `replace` has written what stands for each statement.
    ///
    /// It gets a branch or a loop with its blocks already rewritten. Values keep their numbers, so
    /// a statement that is to stay is pushed as it is.
    pub fn rewrite(&self, mut replace: impl FnMut(&mut Builder, Stmt)) -> Function {
        let (values, vars, arrays) = (self.values.clone(), self.vars.clone(), self.arrays.clone());
        let mut builder = Builder::resume(Function { values, vars, arrays, body: Block::new() });
        rewrite(&mut builder, &self.body, &mut replace);
        builder.finish()
    }
}

fn rewrite(builder: &mut Builder, block: &[Stmt], replace: &mut impl FnMut(&mut Builder, Stmt)) {
    for stmt in block {
        let stmt = stmt.map_blocks(|inner| builder.block(|it| rewrite(it, inner, replace)));
        if let Stmt::Let(value, _) = stmt {
            builder.location = builder.function()[value].location;
        }
        replace(builder, stmt);
    }
}

/// Gives the value that stands for a definition in a copy, unless the definition is to be copied.
/// It gets the original value, and the expression with the copy's operands.
pub type Substitute<'s> = &'s mut dyn FnMut(&mut Builder, Value, &Expr) -> Option<Value>;

/// Copies statements, and gives each value that they define a new number.
pub struct Copier<'f> {
    source: &'f Function,
    values: FxHashMap<Value, Value>,
    /// Empty where the copy is in the source's own function.
    vars: Vec<Var>,
    arrays: Vec<Array>,
    results: Vec<Value>,
}

impl<'f> Copier<'f> {
    /// For a builder that is rewriting `source`, and so has its variables and arrays.
    pub fn within(source: &'f Function) -> Self {
        let (values, vars, arrays, results) = Default::default();
        Copier { source, values, vars, arrays, results }
    }

    /// Writes a whole function into another, and gives what it returns or outputs.
    pub fn inline(builder: &mut Builder, source: &Function, substitute: Substitute) -> Vec<Value> {
        let mut copier = Copier::within(source);
        copier.vars = source.vars.iter().map(|var| builder.var(&var.name, var.ty)).collect();
        copier.arrays = source.arrays.iter().map(|array| builder.array_like(array)).collect();
        for slot in source.read_before_written() {
            match slot {
                Slot::Var(var) => builder.set(copier.var(var), Const::zero(source[var].ty)),
                Slot::Array(array) => builder.push(Stmt::Clear(copier.array(array))),
            }
        }
        copier.statements(builder, &source.body, substitute);
        copier.results
    }

    /// Appends a copy of a block.
    pub fn statements(&mut self, builder: &mut Builder, block: &[Stmt], substitute: Substitute) {
        for stmt in block {
            let copy = stmt.map_blocks(|inner| {
                builder.block(|builder| self.statements(builder, inner, substitute))
            });
            match self.renamed(copy) {
                Stmt::Let(old, expr) => self.define(builder, old, expr, substitute),
                Stmt::Return(values) | Stmt::Output(_, values) => self.results = values,
                other => builder.push(other),
            }
        }
    }

    fn define(&mut self, builder: &mut Builder, old: Value, expr: Expr, substitute: Substitute) {
        let info = &self.source[old];
        builder.location = info.location;
        let new = substitute(builder, old, &expr).unwrap_or_else(|| builder.define(info.ty, expr));
        info.name.into_iter().for_each(|var| builder.name(new, self.var(var)));
        self.values.insert(old, new);
    }

    fn renamed(&self, stmt: Stmt) -> Stmt {
        let mut stmt =
            stmt.with_operands(|value| self.values.get(&value).copied().unwrap_or(value));
        match &mut stmt {
            Stmt::Let(_, Expr::Get(var))
            | Stmt::Set(var, _)
            | Stmt::Loop(Turns::Counted(Counter { var, .. }), _) => *var = self.var(*var),
            Stmt::Atomic(atomic) => {
                atomic.result = self.var(atomic.result);
                if let super::AtomicPlace::Item(array, _) = &mut atomic.place {
                    *array = self.array(*array);
                }
            }
            Stmt::Device(super::device::Write::Atomic(atomic)) => {
                atomic.result = atomic.result.map(|var| self.var(var))
            }
            Stmt::Call { results, .. } => results.iter_mut().for_each(|var| *var = self.var(*var)),
            Stmt::Let(_, Expr::Item(array, _)) | Stmt::SetItem(array, ..) | Stmt::Clear(array) => {
                *array = self.array(*array);
            }
            _ => {}
        }
        stmt
    }

    fn var(&self, var: Var) -> Var {
        self.vars.get(var.index()).copied().unwrap_or(var)
    }

    fn array(&self, array: Array) -> Array {
        self.arrays.get(array.index()).copied().unwrap_or(array)
    }
}

/// A variable or a local array.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each holds what it is named for")]
pub enum Slot {
    Var(Var),
    Array(Array),
}

impl Function {
    /// What may rely on starting at zero. A copy inside a loop must zero these itself.
    pub fn read_before_written(&self) -> BTreeSet<Slot> {
        let mut found = BTreeSet::new();
        self.find_early_reads(&self.body, &mut FxHashSet::default(), &mut found);
        found
    }

    /// `written` has what is written whole on every way to the block.
    fn find_early_reads(
        &self,
        block: &[Stmt],
        written: &mut FxHashSet<Slot>,
        found: &mut BTreeSet<Slot>,
    ) {
        let mut written_here = Vec::new();
        for stmt in block {
            let (read, cleared) = match *stmt {
                Stmt::Let(_, Expr::Get(var)) => (Some(Slot::Var(var)), None),
                Stmt::Let(_, Expr::Item(array, _)) if self[array].space == Space::Local => {
                    (Some(Slot::Array(array)), None)
                }
                Stmt::Clear(array) => (None, Some(Slot::Array(array))),
                _ => (None, None),
            };
            found.extend(read.filter(|slot| !written.contains(slot)));
            let writes = stmt.assigned().iter().copied().map(Slot::Var).chain(cleared);
            written_here.extend(writes.filter(|&slot| written.insert(slot)));
            stmt.blocks().for_each(|inner| self.find_early_reads(inner, written, found));
        }
        written_here.iter().for_each(|slot| _ = written.remove(slot));
    }
}
