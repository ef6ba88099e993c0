//! Which variables may still be read, at the places where lanes wait for others.

use crate::ir::{Expr, Function, Stmt, Turns, Var};
use rustc_hash::FxHashMap;

/// A set of one function's variables.
#[derive(Clone, PartialEq)]
pub struct Vars(Vec<u64>);

impl Vars {
    fn none(function: &Function) -> Vars {
        Vars(vec![0; function.vars.len().div_ceil(64)])
    }

    /// Whether a variable is in it.
    pub fn contains(&self, var: Var) -> bool {
        self.0[var.index() / 64] >> (var.index() % 64) & 1 == 1
    }

    /// The variables that are in either.
    pub fn union(&self, other: &Vars) -> Vars {
        Vars(self.0.iter().zip(&other.0).map(|(a, b)| a | b).collect())
    }

    fn set(&mut self, var: Var, is_member: bool) {
        let (word, bit) = (&mut self.0[var.index() / 64], 1 << (var.index() % 64));
        *word = if is_member { *word | bit } else { *word & !bit };
    }
}

/// What is live around an `if` or a loop.
#[derive(Clone, PartialEq)]
pub struct Live {
    /// At the start of the `else` block, or of the loop's body.
    pub entering: Vars,
    /// When the statement is done.
    pub after: Vars,
}

/// The variables of a function that are live around each branch and loop.
pub struct Liveness {
    statements: FxHashMap<*const Stmt, Live>,
    has_grown: bool,
}

impl Liveness {
    /// Analyses a function.
    pub fn of(function: &Function) -> Liveness {
        let mut liveness = Liveness { statements: FxHashMap::default(), has_grown: true };
        let none = Vars::none(function);
        while std::mem::take(&mut liveness.has_grown) {
            liveness.before(&function.body, none.clone(), &none);
        }
        liveness
    }

    /// What is live around one of the function's branches or loops.
    pub fn around(&self, stmt: &Stmt) -> &Live {
        &self.statements[&std::ptr::from_ref(stmt)]
    }

    /// What is live before a block, given what is after it and after its loop.
    fn before(&mut self, block: &[Stmt], mut live: Vars, after_loop: &Vars) -> Vars {
        for stmt in block.iter().rev() {
            match stmt {
                Stmt::Let(_, Expr::Get(var)) => live.set(*var, true),
                Stmt::Break => live = after_loop.clone(),
                Stmt::If(_, then, otherwise) => {
                    let entering = self.before(otherwise, live.clone(), after_loop);
                    let either = self.before(then, live.clone(), after_loop).union(&entering);
                    self.statements.insert(
                        stmt,
                        Live { entering, after: std::mem::replace(&mut live, either) },
                    );
                }
                Stmt::Loop(turns, body) => {
                    let known = self
                        .statements
                        .get(&std::ptr::from_ref(stmt))
                        .map(|known| known.entering.clone());
                    let next_turn = known.unwrap_or_else(|| Vars(vec![0; live.0.len()]));
                    let mut entering = self.before(body, next_turn.clone(), &live);
                    if let Turns::Counted(counter) = turns {
                        entering = entering.union(&live);
                        entering.set(counter.var, false);
                    }
                    self.has_grown |= entering != next_turn;
                    let after = std::mem::replace(&mut live, entering.clone());
                    self.statements.insert(stmt, Live { entering, after });
                }
                _ => stmt.assigned().iter().for_each(|&var| live.set(var, false)),
            }
        }
        live
    }
}
