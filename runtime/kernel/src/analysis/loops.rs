//! Recognises loops that count towards a bound.

use crate::ir::{Const, Expr, Op, Stmt, Ty, Value, Var, each_assigned, walk};
use rustc_hash::FxHashSet;

/// A variable that moves by a constant on every turn of a loop, which ends when it reaches a bound.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    /// The variable.
    pub var: Var,
    /// Its value at the start of a turn.
    pub value: Value,
    /// What each turn adds. Its sign is that of the way to the bound.
    pub step: f64,
    /// Computed before the loop.
    pub bound: Value,
    /// Whether the loop still runs when the counter equals the bound.
    pub is_inclusive: bool,
    /// The statement of the body that makes the test.
    pub test: usize,
    /// Whether the test is nothing but this comparison.
    pub is_whole_test: bool,
}

/// The counters of a simplified loop, given the expression behind each value.
pub fn counters(body: &[Stmt], definitions: &[Option<&Expr>]) -> Vec<Counter> {
    let mut inside = FxHashSet::default();
    walk(body, &mut |stmt| {
        if let Stmt::Let(value, _) = stmt {
            inside.insert(*value);
        }
    });
    let mut counters = Vec::new();
    for (test, stmt) in body.iter().enumerate() {
        let Stmt::If(condition, then, otherwise) = stmt else { continue };
        // Conditions that the loop needs to go on, each with the truth that it needs of it.
        let mut needs = match (then.last(), otherwise.last()) {
            (_, Some(Stmt::Break)) => vec![(*condition, true)],
            (Some(Stmt::Break), _) => vec![(*condition, false)],
            _ => continue,
        };
        while let Some((part, truth)) = needs.pop() {
            let Some(Expr::Op(op, operands)) = definitions[part.index()] else { continue };
            match (op, &operands[..]) {
                (Op::Not, &[negated]) => needs.push((negated, !truth)),
                (Op::And, &[a, b]) if truth => needs.extend([(a, true), (b, true)]),
                (Op::Or, &[a, b]) if !truth => needs.extend([(a, false), (b, false)]),
                (Op::Lt | Op::Le, &[a, b]) => {
                    let (low, high, is_inclusive) =
                        if truth { (a, b, *op == Op::Le) } else { (b, a, *op == Op::Lt) };
                    for (value, bound, sign) in [(low, high, 1.0), (high, low, -1.0)] {
                        if let Some(Expr::Get(var)) = definitions[value.index()]
                            && inside.contains(&value)
                            && !inside.contains(&bound)
                            && let Some(step) = step(body, definitions, *var, value)
                                .filter(|step| step * sign > 0.0)
                        {
                            let is_whole_test =
                                part == *condition && then.len() + otherwise.len() == 1;
                            counters.push(Counter {
                                var: *var,
                                value,
                                step,
                                bound,
                                is_inclusive,
                                test,
                                is_whole_test,
                            });
                        }
                    }
                }
                _ => {}
            }
        }
    }
    counters
}

/// What every turn adds to a variable, if that is its only assignment.
fn step(body: &[Stmt], definitions: &[Option<&Expr>], var: Var, value: Value) -> Option<f64> {
    let mut assignments = 0;
    each_assigned(body, |assigned| assignments += usize::from(assigned == var));
    let next = body.iter().find_map(|stmt| match stmt {
        Stmt::Set(assigned, next) if *assigned == var && assignments == 1 => Some(*next),
        _ => None,
    })?;
    let Expr::Op(op @ (Op::Add | Op::Sub), operands) = definitions[next.index()]? else {
        return None;
    };
    let Expr::Const(amount) = definitions[operands[1].index()]? else { return None };
    (operands[0] == value).then(|| if *op == Op::Add { amount.number() } else { -amount.number() })
}

impl Counter {
    /// The constant that the statements before the loop leave in it.
    pub fn start(&self, before: &[Stmt], definitions: &[Option<&Expr>]) -> Option<Const> {
        let assigns = |stmt: &&Stmt| {
            let mut assigns = false;
            each_assigned(std::slice::from_ref(stmt), |assigned| assigns |= assigned == self.var);
            assigns
        };
        match before.iter().rfind(assigns)? {
            Stmt::Set(_, value) if let Some(Expr::Const(start)) = definitions[value.index()] => {
                Some(*start)
            }
            _ => None,
        }
    }

    /// Whether it must reach its bound, without wrapping round or stalling on the way.
    pub fn must_arrive(&self, ty: Ty, start: Option<Const>, bound: Option<Const>) -> bool {
        let (least, most) = match ty {
            Ty::I32 => (f64::from(i32::MIN), f64::from(i32::MAX)),
            Ty::U32 => (0.0, f64::from(u32::MAX)),
            // A float moves as long as the step is not lost in rounding.
            _ => {
                let is_near = |end: Option<Const>| {
                    end.is_some_and(|end| (end.number() / self.step).abs() < f64::from(1 << 22))
                };
                return is_near(start) && is_near(bound);
            }
        };
        let past_bound = |bound: Const| (least..=most).contains(&(bound.number() + self.step));
        (self.step.abs() == 1.0 && !self.is_inclusive) || bound.is_some_and(past_bound)
    }
}
