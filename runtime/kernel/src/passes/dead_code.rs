//! Removes statements that no effect depends on.

use crate::ir::device::{Atomic, Words, Write};
use crate::ir::{AtomicPlace, Block, Expr, Function, Stmt, Turns};

/// Statements by their number in the order of `walk`, with what makes each one matter.
struct Graph<'a> {
    statements: Vec<&'a Stmt>,
    /// The statement whose block each one is in.
    owners: Vec<Option<usize>>,
    /// The breaks of each loop.
    breaks: Vec<Vec<usize>>,
    definitions: Vec<usize>,
    var_writes: Vec<Vec<usize>>,
    array_writes: Vec<Vec<usize>>,
    needed: Vec<usize>,
}

pub(crate) fn remove(mut function: Function) -> Function {
    let mut graph = Graph {
        statements: Vec::new(),
        owners: Vec::new(),
        breaks: Vec::new(),
        definitions: vec![0; function.values.len()],
        var_writes: vec![Vec::new(); function.vars.len()],
        array_writes: vec![Vec::new(); function.arrays.len()],
        needed: Vec::new(),
    };
    graph.add(&function.body, None, None);
    let mut live = graph.mark().into_iter();
    sweep(&mut function.body, &mut live);
    function
}

impl<'a> Graph<'a> {
    fn add(&mut self, block: &'a [Stmt], owner: Option<usize>, innermost_loop: Option<usize>) {
        for stmt in block {
            let at = self.statements.len();
            self.statements.push(stmt);
            self.owners.push(owner);
            self.breaks.push(Vec::new());
            stmt.assigned().iter().for_each(|var| self.var_writes[var.index()].push(at));
            match stmt {
                Stmt::Let(value, _) => self.definitions[value.index()] = at,
                Stmt::Set(..) | Stmt::Call { .. } => {}
                Stmt::SetItem(array, ..) | Stmt::Clear(array) => {
                    self.array_writes[array.index()].push(at)
                }
                Stmt::Break => {
                    self.breaks[innermost_loop.expect("a break is inside a loop")].push(at)
                }
                Stmt::If(..) => {
                    stmt.blocks().for_each(|block| self.add(block, Some(at), innermost_loop))
                }
                Stmt::Loop(turns, body) => {
                    self.add(body, Some(at), Some(at));
                    // A loop that nothing can end is a fault, and must still be reported.
                    if *turns == Turns::Unknown && self.breaks[at].is_empty() {
                        self.needed.push(at);
                    }
                }
                _ => self.needed.push(at),
            }
        }
    }

    fn mark(mut self) -> Vec<bool> {
        let mut live = vec![false; self.statements.len()];
        while let Some(at) = self.needed.pop() {
            if std::mem::replace(&mut live[at], true) {
                continue;
            }
            self.needed.extend(self.owners[at]);
            self.needed.append(&mut self.breaks[at]);
            self.statements[at]
                .each_operand(|value| self.needed.push(self.definitions[value.index()]));
            match self.statements[at] {
                Stmt::Let(_, Expr::Get(var)) => {
                    self.needed.append(&mut self.var_writes[var.index()])
                }
                Stmt::Let(_, Expr::Item(array, _)) => {
                    self.needed.append(&mut self.array_writes[array.index()])
                }
                Stmt::Atomic(it) if let AtomicPlace::Item(array, _) = it.place => {
                    self.needed.append(&mut self.array_writes[array.index()])
                }
                Stmt::Device(Write::Atomic(Atomic { words: Words::Shared(array), .. })) => {
                    self.needed.append(&mut self.array_writes[array.index()])
                }
                _ => {}
            }
        }
        live
    }
}

fn sweep(block: &mut Block, live: &mut impl Iterator<Item = bool>) {
    block.retain_mut(|stmt| {
        let is_live = live.next() == Some(true);
        match stmt {
            Stmt::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|block| sweep(block, live))
            }
            Stmt::Loop(_, body) => sweep(body, live),
            _ => {}
        }
        is_live
    });
}
