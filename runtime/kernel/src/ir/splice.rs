//! Copies a reduce function into a kernel of the runtime's own.

use super::{Array, Builder, Const, Expr, Function, Stmt, Value, Var};

struct Splice<'a> {
    function: &'a Function,
    params: &'a [&'a [Value]],
    vars: Vec<Var>,
    arrays: Vec<Array>,
    values: Vec<Value>,
    output: Vec<Value>,
}

impl Builder {
    /// Inlines a function that reads only the leaves in `params`, and gives its one output.
    pub fn splice(&mut self, function: &Function, params: &[&[Value]]) -> Vec<Value> {
        let vars = function
            .vars
            .iter()
            .map(|var| self.var_holding(&var.name, Const::of(var.ty, 0.0)))
            .collect();
        let arrays = function
            .arrays
            .iter()
            .map(|array| self.array(&array.name, array.ty, array.len, array.space.clone()))
            .collect();
        let values = vec![Value(u32::MAX); function.values.len()];
        let mut splice = Splice { function, params, vars, arrays, values, output: Vec::new() };
        splice.block(self, &function.body);
        splice.output
    }
}

impl Splice<'_> {
    fn block(&mut self, b: &mut Builder, block: &[Stmt]) {
        for stmt in block {
            let copy = match stmt.map_operands(|value| self.values[value.index()]) {
                Stmt::Let(value, expr) => {
                    self.values[value.index()] = match expr {
                        Expr::Param(param, leaf) => self.params[param.index()][leaf as usize],
                        Expr::Get(var) => b.get(self.vars[var.index()]),
                        Expr::Item(array, index) => b.item(self.arrays[array.index()], index),
                        other => b.define(self.function[value].ty, other),
                    };
                    continue;
                }
                Stmt::Output(_, values) => {
                    self.output = values;
                    continue;
                }
                Stmt::Set(var, value) => Stmt::Set(self.vars[var.index()], value),
                Stmt::SetItem(array, index, value) => {
                    Stmt::SetItem(self.arrays[array.index()], index, value)
                }
                Stmt::Clear(array) => Stmt::Clear(self.arrays[array.index()]),
                Stmt::If(condition, then, otherwise) => Stmt::If(
                    condition,
                    b.block(|b| self.block(b, &then)),
                    b.block(|b| self.block(b, &otherwise)),
                ),
                Stmt::Loop(body) => Stmt::Loop(b.block(|b| self.block(b, &body))),
                other => other,
            };
            b.push(copy);
        }
    }
}
