//! Makes every loop finite, and notices when one was cut short.
//!
//! Shaders run without wgpu's own loop guard, which is slow. A loop that is not proved finite
//! instead draws on an allowance of turns for the whole invocation. Loops with barriers have an
//! allowance of their own: WGSL's uniformity analysis refuses one whose end depends on what an
//! invocation has spent by itself.

use super::spec::{Mapping, Spec};
use crate::ir::device::{Access, Builtin, Read, View, Write};
use crate::ir::{
    Block, Build, Builder, Expr, Function, Stmt, Turns, Ty, Value, Var, VarInfo, walk,
};

/// Whether a driver may cut short a loop of the entry point that matters.
fn needs_probe(spec: &Spec, kernels_loop: bool) -> bool {
    spec.target.cuts_loops && (kernels_loop || spec.scratch.is_some())
}

/// Adds the allowance and the report, where they are needed.
pub(super) fn loops(function: &Function, spec: &Spec, kernels_loop: bool) -> Function {
    let probes = needs_probe(spec, kernels_loop) && function.has_loop();
    let is_needed = probes || function.any(|stmt| matches!(stmt, Stmt::Loop(Turns::Unknown, _)));
    let mut function = function.clone();
    let Some(allowance) = spec.target.loop_turns.filter(|_| is_needed) else { return function };
    // A fragment that is killed could not report, so its last statement waits for the verdict.
    let kill =
        function.body.pop_if(|stmt| stmt.blocks().any(|it| *it == [Stmt::Device(Write::Kill)]));
    let has_barrier = |body: &[Stmt]| {
        let mut found = false;
        walk(body, &mut |stmt| found |= *stmt == Stmt::Sync);
        found
    };
    let waits =
        function.any(|stmt| matches!(stmt, Stmt::Loop(Turns::Unknown, body) if has_barrier(body)));
    let names = &["turns", "group_turns"][..1 + usize::from(waits)];
    let counters: Vec<_> = (function.vars.len() as u32..).map(Var).take(names.len()).collect();
    function.vars.extend(names.iter().map(|&name| VarInfo { name: name.to_owned(), ty: Ty::U32 }));
    let mut builder = Builder::resume(function.rewrite(|builder, stmt| {
        let Stmt::Loop(Turns::Unknown, body) = stmt else { return builder.push(stmt) };
        let turns = counters[usize::from(has_barrier(&body))];
        if body.is_empty() {
            // It would do nothing but use up the allowance.
            return builder.set(turns, allowance);
        }
        let head = builder.block(|builder| take_turn(builder, turns, allowance));
        builder.push(Stmt::Loop(Turns::Finite, head.into_iter().chain(body).collect()));
    }));
    let mut taken = builder.get(counters[0]);
    if let Some(&group_turns) = counters.get(1) {
        let by_group = builder.get(group_turns);
        taken = builder.max(taken, by_group);
    }
    let mut is_sound = builder.lt(taken, allowance);
    if probes {
        let is_intact = probe(&mut builder, spec);
        is_sound = builder.and(is_sound, is_intact);
    }
    report(&mut builder, spec, is_sound, kill);
    builder.finish()
}

/// Whether a guarded entry point has a report.
pub(super) fn reports_faults(function: &Function, spec: &Spec) -> bool {
    function.any(|stmt| match (stmt, &spec.mapping) {
        (Stmt::Device(Write::Colour(to, _)), Mapping::Pixels { attachments, .. }) => {
            *to as usize == attachments.len()
        }
        (Stmt::Device(Write::Store(view, ..)), _) => view.buffer == spec.fault_buffer(),
        _ => false,
    })
}

fn take_turn(builder: &mut Builder, turns: Var, allowance: u32) {
    let taken = builder.get(turns);
    let (may_go_on, more) = (builder.lt(taken, allowance), builder.add(taken, 1u32));
    builder.break_unless(may_go_on);
    builder.set(turns, more);
}

fn report(builder: &mut Builder, spec: &Spec, is_sound: Value, kill: Option<Stmt>) {
    let is_faulty = builder.not(is_sound);
    let (zero, flag) = (builder.constant(0u32), builder.convert(is_faulty, Ty::U32));
    if let Mapping::Pixels { attachments, .. } = &spec.mapping {
        let colour = Write::Colour(attachments.len() as u32, vec![flag, zero, zero, zero]);
        builder.push(Stmt::Device(colour));
        return builder.push(Stmt::If(is_sound, kill.into_iter().collect(), Block::new()));
    }
    let buffer = spec.fault_buffer();
    let view = View { buffer, piece: 0, ty: Ty::U32, width: 1, access: Access::Write };
    builder.when(is_faulty, |it| it.push(Stmt::Device(Write::Store(view, zero, vec![flag]))));
}

/// Whether a short loop still runs to its end. Once Mesa's software drivers have taken 65,535 turns
/// of a shader's loops, they leave every loop after its first.
fn probe(builder: &mut Builder, spec: &Spec) -> Value {
    let builtin = if spec.is_fragment() { Builtin::Pixel(0) } else { Builtin::Group(0) };
    // Two or three, in a way that the driver cannot work out.
    let unknown = builder.define(Ty::U32, Expr::Device(Read::Builtin(builtin)));
    let parity = builder.and(unknown, 1u32);
    let wanted = builder.add(parity, 2u32);
    let taken = builder.var("probe_turns", Ty::U32);
    builder.count("probe", 0u32, wanted, |builder, at| {
        let so_far = builder.get(taken);
        let more = builder.add(so_far, at);
        builder.set(taken, more);
    });
    let taken = builder.get(taken);
    builder.lt(0u32, taken)
}
