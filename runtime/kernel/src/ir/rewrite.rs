//! The two ways in which passes write a function from another: in place, and as a fresh copy.

use super::{
    Array, Block, Build, Builder, Const, Counter, Expr, Function, Space, Stmt, Turns, Value, Var,
};
use rustc_hash::FxHashMap;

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
        for var in &source.vars {
            copier.vars.push(builder.var_holding(&var.name, Const::zero(var.ty)));
        }
        copier.arrays = source.arrays.iter().map(|array| builder.array_like(array)).collect();
        for array in source.arrays_read_before_cleared() {
            builder.push(Stmt::Clear(copier.array(array)));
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

impl Function {
    /// The local arrays that may rely on starting at zero. A copy inside a loop must clear them.
    pub fn arrays_read_before_cleared(&self) -> Vec<Array> {
        let mut is_settled: Vec<_> =
            self.arrays.iter().map(|it| it.space != Space::Local).collect();
        let mut arrays = Vec::new();
        find_reads(&self.body, &mut is_settled, &mut arrays);
        arrays
    }
}

fn find_reads(block: &[Stmt], is_settled: &mut [bool], found: &mut Vec<Array>) {
    let mut cleared_here = Vec::new();
    for stmt in block {
        match *stmt {
            Stmt::Clear(array) if !std::mem::replace(&mut is_settled[array.index()], true) => {
                cleared_here.push(array);
            }
            Stmt::Let(_, Expr::Item(array, _))
                if !is_settled[array.index()] && !found.contains(&array) =>
            {
                found.push(array);
            }
            _ => stmt.blocks().for_each(|inner| find_reads(inner, is_settled, found)),
        }
    }
    cleared_here.iter().for_each(|array| is_settled[array.index()] = false);
}
