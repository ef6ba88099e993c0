//! Warns of `g[i] += v` on a scatter array, where two elements may well have the same `i`.
//!
//! This goes by how the index is made, and proves nothing. A checked run finds the races that happen.

use brook_kernel::ir::{Expr, Frame, Function, Kind, Op, Param, Stmt, Value, walk};

use super::access::Place;
use super::lowering::Lowering;
use crate::diagnostics::{Diagnostic, codes::lint};
use crate::source::Span;

/// How a value differs among elements.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spread {
    Same,
    /// A condition that picks one position.
    Single,
    /// A position, moved by the same amount for all.
    Own,
    /// A multiple of a position, which leaves each element room for an offset.
    Spaced,
    Unknown,
}

fn spread_of(op: Op, operands: &[Spread]) -> Spread {
    use Spread::*;
    match (op, operands) {
        _ if operands.iter().all(|&it| it == Same) => Same,
        (Op::Eq, [Own | Spaced, Same] | [Same, Own | Spaced]) => Single,
        (Op::And, _) if operands.contains(&Single) => Single,
        (Op::Mul | Op::Shl, [Own | Spaced, Same]) | (Op::Mul, [Same, Own | Spaced]) => Spaced,
        (Op::Add | Op::Sub | Op::Or, _) if operands.contains(&Spaced) => Spaced,
        (Op::Add | Op::Sub | Op::Xor, [Own, Same] | [Same, Own]) => Own,
        (Op::Convert(_) | Op::Index | Op::Neg, &[spread]) => spread,
        _ => Unknown,
    }
}

/// The spread of each value. A variable has the widest of all that it is assigned.
fn spreads(function: &Function, params: &[Param]) -> Vec<Spread> {
    let (mut values, mut vars) =
        (vec![Spread::Same; function.values.len()], vec![Spread::Same; function.vars.len()]);
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        walk(&function.body, &mut |stmt| {
            let assigned = match stmt {
                Stmt::Let(value, expr) => {
                    values[value.index()] = match expr {
                        Expr::Const(_) => Spread::Same,
                        Expr::Param(id, _) if params[id.index()].kind == Kind::Constant => {
                            Spread::Same
                        }
                        Expr::Position(Frame::Domain | Frame::Input(_), _) => Spread::Own,
                        Expr::Get(var) => vars[var.index()],
                        Expr::Op(op, operands) => spread_of(
                            *op,
                            &operands.iter().map(|it| values[it.index()]).collect::<Vec<_>>(),
                        ),
                        _ => Spread::Unknown,
                    };
                    return;
                }
                Stmt::Set(_, value) => values[value.index()],
                _ => Spread::Unknown,
            };
            for var in stmt.assigned() {
                has_changed |= assigned > vars[var.index()];
                vars[var.index()] = assigned.max(vars[var.index()]);
            }
        });
    }
    values
}

/// Adds the indices of the writes in a block that several elements may make to one place.
fn shared_writes<'f>(block: &'f [Stmt], spreads: &[Spread], found: &mut Vec<&'f [Value]>) {
    for stmt in block {
        match stmt {
            Stmt::Scatter { index, .. }
                if !index
                    .iter()
                    .any(|it| matches!(spreads[it.index()], Spread::Own | Spread::Spaced)) =>
            {
                found.push(index)
            }
            Stmt::If(condition, _, otherwise) if spreads[condition.index()] == Spread::Single => {
                shared_writes(otherwise, spreads, found)
            }
            _ => stmt.blocks().for_each(|inner| shared_writes(inner, spreads, found)),
        }
    }
}

impl Lowering<'_, '_> {
    /// Notes that a place is read and then written.
    pub fn note_update(&mut self, place: &Place, span: Span) {
        if !place.storage.position().is_empty() {
            self.updates.push((span, place.storage.position().to_vec()));
        }
    }

    /// A kernel with barriers is taken to have its own order.
    pub fn warn_of_races(&mut self, params: &[Param]) {
        if self.updates.is_empty() || !self.barriers.is_empty() {
            return;
        }
        let (function, mut shared) = (self.code.function(), Vec::new());
        shared_writes(&function.body, &spreads(function, params), &mut shared);
        let racy: Vec<_> = self
            .updates
            .iter()
            .filter(|(_, index)| shared.contains(&&index[..]))
            .map(|(span, _)| *span)
            .collect();
        for span in racy {
            let warning = Diagnostic::new(
                lint::RACY_UPDATE,
                span,
                "elements may update the same place at once, and lose each other's work",
            )
            .hint("write `atomicAdd(place, value)`, or another of the atomic functions");
            self.warn_of_launch(warning);
        }
    }
}
