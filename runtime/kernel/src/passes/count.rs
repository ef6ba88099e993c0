//! Finds the loops of a tidied function that count towards a bound, and says so in the IR.
//!
//! This is the only place that recognises one. A loop whose whole test compares an integer before
//! each turn becomes [`Turns::Counted`]. Any other that must reach its bound is marked
//! [`Turns::Finite`]: a GPU is faster with one compound test than with two branches.

use crate::ir::{Block, Build, Builder, Const, Counter, Definitions, Expr, Function, Op, Stmt};
use crate::ir::{Turns, Ty, Value, Var, count, defined_in};

/// A variable that moves by a constant on every turn, and the comparison that ends the loop when
/// it has reached a bound.
#[derive(Clone, Copy)]
struct Induction {
    var: Var,
    /// The variable at the start of a turn.
    value: Value,
    ty: Ty,
    /// Its sign is that of the way to the bound.
    step: f64,
    /// Computed before the loop.
    bound: Value,
    /// Whether the loop still runs when the variable equals the bound.
    is_inclusive: bool,
    /// The comparison, and what it is while the loop goes on.
    comparison: (Value, bool),
    /// Whether the loop does nothing before it compares, and nothing else when it ends there.
    is_tested_first: bool,
    /// Whether that test is the comparison alone.
    is_whole_test: bool,
    /// Whether no other statement can end the loop.
    is_only_exit: bool,
}

/// Whether a variable reaches its bound, without wrapping round or stalling on the way.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Uncertain,
    Certain,
    /// It is a float that only holds whole numbers, and the loop could as well count these integers.
    AsInteger {
        start: i32,
        bound: i32,
    },
}

/// Up to here, a float's sums of whole numbers are exact with room to spare.
const LARGEST_FLOAT_COUNT: f64 = (1 << 22) as f64;

pub(super) fn count_loops(function: &Function) -> Function {
    let (definitions, uses) = (function.definitions(), function.use_counts());
    function.rewrite(|builder, stmt| {
        let Stmt::Loop(Turns::Unknown, body) = stmt else { return builder.push(stmt) };
        let mut is_finite = body.last() == Some(&Stmt::Break);
        for induction in inductions(function, &definitions, &body) {
            match induction.arrival(builder.statements(), &definitions) {
                arrival if induction.can_be_counted(arrival) => {
                    return induction.write_counted(builder, body, arrival);
                }
                // Its two uses are the comparison and the step.
                Arrival::AsInteger { start, bound }
                    if uses[induction.value.index()] == 2 && induction.is_tested_first =>
                {
                    return induction.write_with_integer(builder, body, start, bound);
                }
                arrival => is_finite |= arrival != Arrival::Uncertain,
            }
        }
        builder.push(Stmt::Loop(if is_finite { Turns::Finite } else { Turns::Unknown }, body));
    })
}

fn inductions(function: &Function, definitions: &Definitions, body: &[Stmt]) -> Vec<Induction> {
    let (inside, mut found) = (defined_in(body), Vec::new());
    let exits = body.iter().filter(|stmt| stmt.may_break()).count();
    let first_step = body.iter().position(|stmt| !matches!(stmt, Stmt::Let(..)));
    for (at, stmt) in body.iter().enumerate() {
        let needs = needs(stmt, definitions);
        let is_bare = stmt.blocks().map(Vec::len).sum::<usize>() == 1;
        for &(comparison, truth) in &needs {
            let Some((op @ (Op::Lt | Op::Le), &[a, b])) = definitions.op(comparison) else {
                continue;
            };
            let (low, high, is_inclusive) =
                if truth { (a, b, op == Op::Le) } else { (b, a, op == Op::Lt) };
            for (value, bound, sign) in [(low, high, 1.0), (high, low, -1.0)] {
                let Some(&Expr::Get(var)) = definitions.get(value) else { continue };
                let step = step(body, definitions, var, value).filter(|step| step * sign > 0.0);
                let is_bounded = inside.contains(&value)
                    && !inside.contains(&bound)
                    && !function[var].ty.is_long();
                found.extend(step.filter(|_| is_bounded).map(|step| Induction {
                    var,
                    value,
                    ty: function[var].ty,
                    step,
                    bound,
                    is_inclusive,
                    comparison: (comparison, truth),
                    is_tested_first: is_bare && first_step == Some(at),
                    is_whole_test: needs.len() == 1,
                    is_only_exit: exits == 1,
                }));
            }
        }
    }
    found
}

/// The conditions that a statement breaks without, each with the truth that it needs of it.
fn needs(stmt: &Stmt, definitions: &Definitions) -> Vec<(Value, bool)> {
    let Stmt::If(condition, then, otherwise) = stmt else { return Vec::new() };
    let mut compound = match (then.last(), otherwise.last()) {
        (_, Some(Stmt::Break)) => vec![(*condition, true)],
        (Some(Stmt::Break), _) => vec![(*condition, false)],
        _ => Vec::new(),
    };
    let (mut simple, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    while let Some(need @ (condition, truth)) = compound.pop() {
        match (definitions.op(condition), truth) {
            _ if !seen.insert(need) => {}
            (Some((Op::Not, &[negated])), _) => compound.push((negated, !truth)),
            (Some((Op::And, &[a, b])), true) | (Some((Op::Or, &[a, b])), false) => {
                compound.extend([(a, truth), (b, truth)]);
            }
            _ => simple.push(need),
        }
    }
    simple
}

/// What every turn adds to a variable, if that is its only assignment.
fn step(body: &[Stmt], definitions: &Definitions, var: Var, value: Value) -> Option<f64> {
    let next = body.iter().find_map(|stmt| match stmt {
        Stmt::Set(assigned, next) if *assigned == var => Some(*next),
        _ => None,
    })?;
    let (op @ (Op::Add | Op::Sub), &[before, amount]) = definitions.op(next)? else { return None };
    let amount = definitions.literal(amount)?.number();
    let is_only_assignment = count(body, |stmt| stmt.assigned().contains(&var)) == 1;
    (before == value && is_only_assignment).then_some(if op == Op::Add { amount } else { -amount })
}

/// The literal that the statements before a loop leave in a variable.
fn literal_start(before: &[Stmt], var: Var, definitions: &Definitions) -> Option<Const> {
    let assigns =
        |stmt: &&Stmt| count(std::slice::from_ref(stmt), |it| it.assigned().contains(&var)) > 0;
    if let Stmt::Set(_, value) = before.iter().rfind(assigns)? {
        definitions.literal(*value)
    } else {
        None
    }
}

impl Induction {
    /// `before` has the statements that lead up to the loop.
    fn arrival(&self, before: &[Stmt], definitions: &Definitions) -> Arrival {
        let bound = definitions.literal(self.bound);
        if self.ty.is_float() {
            let ends = literal_start(before, self.var, definitions).zip(bound);
            return ends
                .map_or(Arrival::Uncertain, |(start, bound)| self.float_arrival(start, bound));
        }
        let has_room =
            |bound: Const| self.ty.range().contains(&(bound.integer() + self.step as i128));
        let is_certain =
            (self.step.abs() == 1.0 && !self.is_inclusive) || bound.is_some_and(has_room);
        if is_certain { Arrival::Certain } else { Arrival::Uncertain }
    }

    /// A float moves as long as the step is not lost in rounding.
    fn float_arrival(&self, start: Const, bound: Const) -> Arrival {
        let is_whole = |number: f64| {
            number.abs() <= LARGEST_FLOAT_COUNT
                && f64::from(number as i32).to_bits() == number.to_bits()
        };
        let [start, bound] = [start, bound].map(Const::number);
        if [start, bound, self.step].into_iter().all(is_whole) {
            return Arrival::AsInteger { start: start as i32, bound: bound as i32 };
        }
        let is_near = |end: f64| (end / self.step).abs() < LARGEST_FLOAT_COUNT;
        if is_near(start) && is_near(bound) { Arrival::Certain } else { Arrival::Uncertain }
    }

    fn can_be_counted(&self, arrival: Arrival) -> bool {
        // With a step that is a power of two, a variable that once wraps round never arrives.
        let is_all_or_nothing = self.is_only_exit && (self.step.abs() as u64).is_power_of_two();
        let has_known_turns = arrival == Arrival::Certain || is_all_or_nothing;
        self.ty.is_integer() && self.is_tested_first && self.is_whole_test && has_known_turns
    }

    /// The variable is set from the counter on each turn, so it is dropped unless it is read later.
    fn write_counted(&self, builder: &mut Builder, body: Block, arrival: Arrival) {
        let start = builder.get(self.var);
        if arrival == Arrival::Uncertain {
            self.hang_if_it_wraps(builder, start);
        }
        let counter = self.counter(builder, start);
        let body = builder.block(|builder| {
            let turn = builder.get(counter.var);
            let now = if self.step == 1.0 { turn } else { self.after(builder, start, turn) };
            builder.set(self.var, now);
            body.into_iter().for_each(|stmt| builder.push(self.without_comparison(stmt)));
        });
        builder.push(Stmt::Loop(Turns::Counted(counter), body));
    }

    /// Has an integer stand in for a float until the loop ends, since a shader's sums of floats are slower.
    fn write_with_integer(&self, builder: &mut Builder, body: Block, start: i32, bound: i32) {
        let integer = builder.var_holding(builder.function()[self.var].name.clone(), start);
        let body = builder.block(|builder| {
            let (now, bound) = (builder.get(integer), builder.constant(bound));
            for stmt in body {
                match stmt {
                    Stmt::Let(value, _) if value == self.value => {
                        builder.push(Stmt::Let(value, Expr::op(Op::Convert(self.ty), &[now])));
                    }
                    Stmt::Let(value, Expr::Op(op, sides)) if value == self.comparison.0 => {
                        let sides =
                            sides.iter().map(|&it| if it == self.value { now } else { bound });
                        builder.push(Stmt::Let(value, Expr::Op(op, sides.collect())));
                    }
                    Stmt::Set(var, _) if var == self.var => {
                        let next = builder.add(now, self.step as i32);
                        builder.set(integer, next);
                    }
                    other => builder.push(other),
                }
            }
        });
        builder.push(Stmt::Loop(Turns::Finite, body));
        let last = builder.get(integer);
        let last = builder.convert(last, self.ty);
        builder.set(self.var, last);
    }

    /// It takes the variable's own values if they go up by one, and otherwise numbers the turns.
    fn counter(&self, builder: &mut Builder, start: Value) -> Counter {
        if self.step == 1.0 {
            let var = builder.var(builder.function()[self.var].name.clone(), self.ty);
            let to = builder.add(self.bound, Const::of(self.ty, f64::from(self.is_inclusive)));
            return Counter { var, from: start, to };
        }
        let (enters, steps) = self.steps(builder, start);
        let turns = builder.add(steps, 1u32);
        let (from, to) = (builder.constant(0u32), builder.select(enters, turns, 0u32));
        Counter { var: builder.var("turn", Ty::U32), from, to }
    }

    fn without_comparison(&self, stmt: Stmt) -> Stmt {
        match (stmt, self.comparison) {
            (Stmt::Let(value, _), (comparison, truth)) if value == comparison => {
                Stmt::Let(value, Expr::Const(truth.into()))
            }
            (other, _) => other,
        }
    }

    /// Whether there is a first turn, and if so, the `U32` number of steps from it to the last.
    fn steps(&self, builder: &mut Builder, start: Value) -> (Value, Value) {
        let (low, high) = if self.step > 0.0 { (start, self.bound) } else { (self.bound, start) };
        let enters = builder.op(if self.is_inclusive { Op::Le } else { Op::Lt }, &[low, high]);
        let distance = builder.sub(high, low);
        let distance = builder.bitcast(distance, Ty::U32);
        let reach = builder.sub(distance, u32::from(!self.is_inclusive));
        (enters, builder.div(reach, self.step.abs() as u32))
    }

    /// The variable after a `U32` number of steps.
    fn after(&self, builder: &mut Builder, start: Value, steps: Value) -> Value {
        let steps = builder.bitcast(steps, self.ty);
        let distance = builder.mul(steps, Const::from_bits(self.ty, self.step as i64 as u64));
        builder.add(start, distance)
    }

    /// Keeps the loop endless where it was, so that the fault is still reported.
    fn hang_if_it_wraps(&self, builder: &mut Builder, start: Value) {
        let is_endless = self.wraps(builder, start);
        builder.when(is_endless, |builder| builder.push(Stmt::Loop(Turns::Unknown, Block::new())));
    }

    fn wraps(&self, builder: &mut Builder, start: Value) -> Value {
        if self.step.abs() == 1.0 {
            // It is inclusive, or it would be certain. So only the type's last value is never passed.
            return builder.eq(self.bound, Const::of(self.ty, self.step * f64::INFINITY));
        }
        let (enters, steps) = self.steps(builder, start);
        let last = self.after(builder, start, steps);
        let next = builder.add(last, Const::from_bits(self.ty, self.step as i64 as u64));
        let wraps = if self.step > 0.0 { builder.lt(next, last) } else { builder.lt(last, next) };
        builder.and(enters, wraps)
    }
}
