//! How long each value of a function is needed, and which values need no register of their own.
//!
//! Statements are numbered in the order of their text. The end of a loop has a number too.

use super::operations::keeps_bits;
use brook_kernel::ir::lanes::Read;
use brook_kernel::ir::{Counter, Definitions, Expr, Function, Stmt, Turns, Value, Var};

pub(super) struct Lifetimes<'f> {
    definitions: Definitions<'f>,
    /// By value: the statement that defines it, and the last one that needs it.
    spans: Vec<(usize, usize)>,
    /// By value: the one whose bits it merely renames, or else itself.
    roots: Vec<Value>,
    /// By variable: the statements that assign it, in order.
    assignments: Vec<Vec<usize>>,
    /// The start of each loop around the statement, with the earlier values that it uses.
    loops: Vec<(usize, Vec<Value>)>,
    now: usize,
}

/// The operand that an expression only renames, if there is one.
pub(super) fn renamed(function: &Function, expr: &Expr) -> Option<Value> {
    match *expr {
        Expr::Op(op, ref operands) if keeps_bits(op, function[operands[0]].ty.scalar()) => {
            Some(operands[0])
        }
        // A branch on whether a mask has any lane is decided chunk by chunk.
        Expr::Lanes(Read::Splat(value) | Read::Any(value)) => Some(value),
        _ => None,
    }
}

impl<'f> Lifetimes<'f> {
    pub fn of(function: &'f Function) -> Self {
        let mut lifetimes = Lifetimes {
            definitions: function.definitions(),
            spans: vec![(0, 0); function.values.len()],
            roots: (0..function.values.len() as u32).map(Value).collect(),
            assignments: vec![Vec::new(); function.vars.len()],
            loops: Vec::new(),
            now: 0,
        };
        lifetimes.block(function, &function.body);
        lifetimes
    }

    pub fn last_use(&self, value: Value) -> usize {
        self.spans[value.index()].1
    }

    /// Whether a variable keeps a value that was read from it for as long as that is needed.
    pub fn stays_in(&self, var: Var, value: Value) -> bool {
        let ((read, last), assignments) =
            (self.spans[value.index()], &self.assignments[var.index()]);
        assignments.get(assignments.partition_point(|&at| at < read)).is_none_or(|&at| at >= last)
    }

    fn block(&mut self, function: &Function, block: &[Stmt]) {
        for stmt in block {
            self.now += 1;
            stmt.each_operand(|operand| self.note_use(operand));
            stmt.assigned().iter().for_each(|var| self.assignments[var.index()].push(self.now));
            match stmt {
                Stmt::Let(value, expr) => {
                    self.spans[value.index()] = (self.now, self.now);
                    // A walk reads its index again as it goes.
                    if let Expr::Lanes(Read::Walked(_, walk, _)) = expr {
                        self.definitions
                            .get(*walk)
                            .inspect(|it| it.each_operand(|it| self.note_use(it)));
                    }
                    if let Some(operand) = renamed(function, expr) {
                        self.roots[value.index()] = self.roots[operand.index()];
                    }
                }
                Stmt::Loop(turns, body) => self.repetition(function, *turns, body),
                _ => stmt.blocks().for_each(|inner| self.block(function, inner)),
            }
        }
    }

    fn repetition(&mut self, function: &Function, turns: Turns, body: &[Stmt]) {
        self.loops.push((self.now, Vec::new()));
        self.block(function, body);
        self.now += 1;
        if let Turns::Counted(Counter { var, to, .. }) = turns {
            self.note_use(to);
            self.assignments[var.index()].push(self.now);
        }
        // The next turn needs them again, so they must outlast the last assignment of this one.
        self.now += 1;
        let (_, outer) = self.loops.pop().expect("it was pushed above");
        outer.into_iter().for_each(|value| self.spans[value.index()].1 = self.now);
    }

    fn note_use(&mut self, value: Value) {
        let root = self.roots[value.index()];
        let (defined, last) = &mut self.spans[root.index()];
        *last = self.now;
        if let Some((_, outer)) = self.loops.iter_mut().find(|(start, _)| start > defined) {
            outer.push(root);
        }
    }
}
