//! Follows values through operations, variables and arrays, in whatever order statements run.

use crate::ir::{Array, Expr, Function, Stmt, Value, Var, walk};
use smallvec::SmallVec;

/// Where each value may go.
pub struct Dataflow<'a> {
    function: &'a Function,
    /// From one node to another. Values are numbered first, then variables, then arrays.
    edges: Vec<(usize, usize)>,
}

/// The values and variables that something reaches.
pub struct Reached {
    nodes: Vec<bool>,
    first_var: usize,
}

impl<'a> Dataflow<'a> {
    /// A value goes through every assignment, and into each expression that `passes` accepts.
    pub fn new(function: &'a Function, passes: impl Fn(&Expr) -> bool) -> Self {
        let var = |var: &Var| function.values.len() + var.index();
        let array = |array: &Array| function.values.len() + function.vars.len() + array.index();
        let mut edges = Vec::new();
        walk(&function.body, &mut |stmt| match stmt {
            Stmt::Set(target, value) => edges.push((value.index(), var(target))),
            Stmt::SetItem(target, _, value) => edges.push((value.index(), array(target))),
            Stmt::Let(value, Expr::Get(source)) => edges.push((var(source), value.index())),
            Stmt::Let(value, expr) if passes(expr) => {
                expr.each_operand(|operand| edges.push((operand.index(), value.index())));
                if let Expr::Item(source, _) = expr {
                    edges.push((array(source), value.index()));
                }
            }
            _ => {}
        });
        Dataflow { function, edges }
    }

    /// Takes each argument of a call to go into each of its results too.
    pub fn through_calls(mut self) -> Self {
        let first_var = self.function.values.len();
        walk(&self.function.body, &mut |stmt| {
            let Stmt::Call { arguments, results, .. } = stmt else { return };
            for from in arguments {
                self.edges.extend(results.iter().map(|to| (from.index(), first_var + to.index())));
            }
        });
        self
    }

    /// Whatever may come from an expression that `is_source` accepts.
    pub fn from(&self, is_source: impl Fn(&Expr) -> bool) -> Reached {
        let mut sources = Vec::new();
        walk(&self.function.body, &mut |stmt| match stmt {
            Stmt::Let(value, expr) if is_source(expr) => sources.push(value.index()),
            _ => {}
        });
        self.search(self.edges.iter().copied(), sources)
    }

    /// Whatever may go into one of these values.
    pub fn towards(&self, sinks: &[Value]) -> Reached {
        let reversed = self.edges.iter().map(|&(from, to)| (to, from));
        self.search(reversed, sinks.iter().map(|sink| sink.index()).collect())
    }

    fn search(
        &self,
        edges: impl Iterator<Item = (usize, usize)>,
        mut frontier: Vec<usize>,
    ) -> Reached {
        let Function { values, vars, arrays, .. } = self.function;
        let mut nodes = vec![false; values.len() + vars.len() + arrays.len()];
        let mut targets = vec![SmallVec::<[usize; 2]>::new(); nodes.len()];
        edges.for_each(|(from, to)| targets[from].push(to));
        while let Some(node) = frontier.pop() {
            if !std::mem::replace(&mut nodes[node], true) {
                frontier.extend(&targets[node]);
            }
        }
        Reached { nodes, first_var: values.len() }
    }
}

impl Reached {
    /// Whether it reaches a value.
    pub fn value(&self, value: Value) -> bool {
        self.nodes[value.index()]
    }

    /// Whether it reaches a variable.
    pub fn var(&self, var: Var) -> bool {
        self.nodes[self.first_var + var.index()]
    }
}
