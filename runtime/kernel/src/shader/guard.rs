//! Makes every loop finite, and notices when one was cut short.
//!
//! Shaders run without wgpu's own loop guard, which is slow. A loop that is not proved finite
//! instead draws on one allowance of turns for the whole invocation.

use super::spec::{Mapping, Spec};
use crate::analysis::counters;
use crate::ir::device::{Access, Builtin, Read, View, Write};
use crate::ir::{Block, Builder, Const, Expr, Function, Stmt, Ty, Value, Var};

struct Guard<'a> {
    definitions: Vec<Option<&'a Expr>>,
    b: Builder,
    turns: Var,
    allowance: u32,
    is_used: bool,
}

/// The guarded function, and whether it reports faults.
pub(super) fn loops(function: Function, spec: &Spec, kernels_loop: bool) -> (Function, bool) {
    let Some(allowance) = spec.target.loop_turns.filter(|_| function.has_loop()) else {
        return (function, false);
    };
    let mut b = Builder::resume(Function { body: Block::new(), ..function.clone() });
    let turns = b.var("turns", Ty::U32);
    let mut guard =
        Guard { definitions: function.definitions(), b, turns, allowance, is_used: false };
    // A fragment that is killed could not report, so its last statement waits for the verdict.
    let is_kill =
        |stmt: &&Stmt| stmt.blocks().any(|block| block[..] == [Stmt::Device(Write::Kill)]);
    let kill = function.body.last().filter(is_kill);
    guard.block(&function.body[..function.body.len() - usize::from(kill.is_some())]);
    let probes = spec.target.cuts_loops && (kernels_loop || spec.scratch.is_some());
    if !guard.is_used && !probes {
        return (function, false);
    }

    let mut b = guard.b;
    let taken = b.get(turns);
    let mut is_sound = b.lt(taken, allowance);
    if probes {
        let is_intact = probe(&mut b, spec);
        is_sound = b.and(is_sound, is_intact);
    }
    let is_faulty = b.not(is_sound);
    let (zero, flag) = (b.constant(0u32), b.convert(is_faulty, Ty::U32));
    if let Mapping::Pixels { attachments, .. } = &spec.mapping {
        b.push(Stmt::Device(Write::Colour(attachments.len() as u32, vec![flag, zero, zero, zero])));
        b.push(Stmt::If(is_sound, kill.into_iter().cloned().collect(), Block::new()));
    } else {
        let view = View {
            buffer: spec.fault_buffer(),
            piece: 0,
            ty: Ty::U32,
            width: 1,
            access: Access::Write,
        };
        b.when(is_faulty, |b| b.push(Stmt::Device(Write::Store(view, zero, vec![flag]))));
    }
    (b.finish(), true)
}

/// Whether a short loop still runs to its end. Once Mesa's software drivers have taken 65,535 turns
/// of a shader's loops, they leave every loop after its first.
fn probe(b: &mut Builder, spec: &Spec) -> Value {
    let builtin = if spec.is_fragment() { Builtin::Pixel(0) } else { Builtin::Group(0) };
    // Two or three, in a way that the driver cannot work out.
    let unknown = b.define(Ty::U32, Expr::Device(Read::Builtin(builtin)));
    let parity = b.and(unknown, 1u32);
    let wanted = b.add(parity, 2u32);
    let taken = b.var("probe_turns", Ty::U32);
    b.count("probe", 0u32, wanted, |b, at| {
        let so_far = b.get(taken);
        let more = b.add(so_far, at);
        b.set(taken, more);
    });
    let taken = b.get(taken);
    b.lt(0u32, taken)
}

impl Guard<'_> {
    fn block(&mut self, block: &[Stmt]) {
        for (at, stmt) in block.iter().enumerate() {
            let copy = match stmt {
                Stmt::If(condition, then, otherwise) => {
                    Stmt::If(*condition, self.nested(then, false), self.nested(otherwise, false))
                }
                Stmt::Loop(body) => {
                    Stmt::Loop(self.nested(body, !self.is_finite(body, &block[..at])))
                }
                other => other.clone(),
            };
            self.b.push(copy);
        }
    }

    fn nested(&mut self, block: &[Stmt], takes_a_turn: bool) -> Block {
        self.b.open();
        if takes_a_turn {
            let taken = self.b.get(self.turns);
            let (may_go_on, more) = (self.b.lt(taken, self.allowance), self.b.add(taken, 1u32));
            self.b.break_unless(may_go_on);
            self.b.set(self.turns, more);
            self.is_used = true;
        }
        self.block(block);
        self.b.close()
    }

    fn is_finite(&self, body: &[Stmt], before: &[Stmt]) -> bool {
        body.last() == Some(&Stmt::Break)
            || counters(body, &self.definitions).iter().any(|counter| {
                let ty = self.b.ty(counter.value);
                counter.must_arrive(
                    ty,
                    counter.start(before, &self.definitions),
                    self.constant(counter.bound),
                )
            })
    }

    fn constant(&self, value: Value) -> Option<Const> {
        if let Some(Expr::Const(constant)) = self.definitions[value.index()] {
            Some(*constant)
        } else {
            None
        }
    }
}
