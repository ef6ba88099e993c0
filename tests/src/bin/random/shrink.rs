//! Cuts a failing program down.

use crate::program::{Program, Step};

/// Leaves out every step, and every loop, that the failure does not need.
pub fn shrink(mut program: Program, still_fails: impl Fn(&Program) -> bool) -> Program {
    for at in (0..program.steps.len()).rev() {
        let with = |replacement| {
            let mut smaller = program.clone();
            smaller.steps.splice(at..=at, replacement);
            smaller
        };
        let smaller = replacements(&program.steps[at]).into_iter().map(with).find(&still_fails);
        program = smaller.unwrap_or(program);
    }
    program
}

/// What might stand in for a step, the least first.
fn replacements(step: &Step) -> Vec<Vec<Step>> {
    let Step::Repeat(_, body) = step else { return vec![Vec::new()] };
    let alone = body.iter().map(|step| vec![step.clone()]);
    [Vec::new()].into_iter().chain(alone).chain([body.clone()]).collect()
}
