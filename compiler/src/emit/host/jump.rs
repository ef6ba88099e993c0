//! Decides how a function's `goto`s become Rust.
//!
//! A jump forwards to a label of an enclosing block is a `break` from a labelled block, and a
//! jump backwards is a `continue` of a labelled loop. If a function has any other jump, it is
//! written to *seek* instead: `goto` sets a variable to the label's number and restarts the body,
//! and each statement is passed over until that label is reached.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::check::host::tree::{LabelId, Stmt, Switch};

/// With more labels than this in one block, the nesting would be harder to read than seeking.
const MOST_REGIONS: usize = 48;

/// Statements of one list that are wrapped for the sake of one label.
#[derive(Clone, Debug)]
pub struct Region {
    pub label: LabelId,
    pub range: Range<usize>,
    /// A loop that starts at the label, rather than a block that ends at it.
    pub is_loop: bool,
}

/// The lists of statements that are directly inside `statement`.
fn bodies(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::Block(body) | Stmt::Scope(body) => vec![body],
        Stmt::If { arms, otherwise } => {
            arms.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]).collect()
        }
        Stmt::Loop(repetition) => vec![&repetition.body],
        Stmt::Switch(switch) => vec![&switch.body],
        _ => Vec::new(),
    }
}

/// Its bodies, and the lists of its statement expressions.
pub fn inner_lists(statement: &Stmt) -> impl Iterator<Item = &[Stmt]> {
    statement.embedded().into_iter().chain(bodies(statement))
}

/// Visits every statement, at any depth, in the order written.
pub fn walk<'a>(statements: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for statement in statements {
        visit(statement);
        inner_lists(statement).for_each(|body| walk(body, visit));
    }
}

/// The jumps of one function.
#[derive(Default)]
pub struct Jumps {
    /// How many `goto`s name each label.
    gotos: HashMap<LabelId, usize>,
    /// If the function seeks, the number of each label that it can seek, from 1 in written order.
    pub numbers: HashMap<LabelId, u32>,
}

impl Jumps {
    pub fn of(body: &[Stmt]) -> Jumps {
        let mut jumps = Jumps::default();
        walk(body, &mut |statement| {
            if let Stmt::Goto(label) = statement {
                *jumps.gotos.entry(*label).or_default() += 1;
            }
        });
        if !jumps.are_structured(body) {
            jumps.number_labels(body);
        }
        jumps
    }

    fn are_structured(&self, statements: &[Stmt]) -> bool {
        let inner_are_structured = |statement: &Stmt| match statement {
            Stmt::Switch(switch)
                if has_nested_cases(switch) || switch.body.iter().any(|s| self.is_target(s)) =>
            {
                false
            }
            _ => inner_lists(statement).all(|body| self.are_structured(body)),
        };
        self.regions(statements).is_some() && statements.iter().all(inner_are_structured)
    }

    fn is_target(&self, statement: &Stmt) -> bool {
        matches!(statement, Stmt::Label(label) if self.gotos.contains_key(label))
    }

    fn number_labels(&mut self, body: &[Stmt]) {
        let mut sought: HashSet<LabelId> = self.gotos.keys().copied().collect();
        let mut switches = Vec::new();
        walk(body, &mut |statement| {
            switches.extend(if let Stmt::Switch(switch) = statement { Some(switch) } else { None })
        });
        // Inner switches come first, since seeking one of their cases passes through the outer.
        for switch in switches.into_iter().rev() {
            let mut is_entered = has_nested_cases(switch);
            walk(&switch.body, &mut |inner| {
                is_entered |= matches!(inner, Stmt::Label(label) if sought.contains(label))
            });
            if is_entered {
                sought.extend(switch.cases.iter().map(|(_, label)| label));
            }
        }
        walk(body, &mut |statement| {
            if let Stmt::Label(label) = statement
                && sought.contains(label)
            {
                self.numbers.insert(*label, self.numbers.len() as u32 + 1);
            }
        });
    }

    /// The highest number of a label in `statements`, if they have one that is sought.
    pub fn last_number(&self, statements: &[Stmt]) -> Option<u32> {
        if self.numbers.is_empty() {
            return None;
        }
        statements.iter().rev().find_map(|statement| match statement {
            Stmt::Label(label) => self.numbers.get(label).copied(),
            _ => bodies(statement).into_iter().rev().find_map(|body| self.last_number(body)),
        })
    }

    /// The regions for the labels of this very list, outermost first, if they can be made to nest.
    pub fn regions(&self, statements: &[Stmt]) -> Option<Vec<Region>> {
        let mut regions = Vec::new();
        for (at, statement) in
            statements.iter().enumerate().filter(|(_, statement)| self.is_target(statement))
        {
            let &Stmt::Label(label) = statement else { continue };
            let mut sources = Vec::new();
            for (index, holder) in statements.iter().enumerate() {
                walk(std::slice::from_ref(holder), &mut |inner| {
                    sources.extend(
                        matches!(inner, Stmt::Goto(target) if *target == label).then_some(index),
                    );
                });
            }
            if sources.len() < self.gotos[&label] || regions.len() >= MOST_REGIONS {
                return None;
            }
            let (first, last) = (sources[0], sources[sources.len() - 1]);
            regions.extend((first < at).then_some(Region {
                label,
                range: first..at,
                is_loop: false,
            }));
            regions.extend((last > at).then_some(Region {
                label,
                range: at..last + 1,
                is_loop: true,
            }));
        }
        // A block can start earlier, and a loop can end later, without changing what they do.
        while let Some((a, b)) = crossing(&regions) {
            match (regions[a].is_loop, regions[b].is_loop) {
                (_, false) => regions[b].range.start = regions[a].range.start,
                (true, true) => regions[a].range.end = regions[b].range.end,
                (false, true) => return None,
            }
        }
        regions.sort_by_key(|region| (region.range.start, std::cmp::Reverse(region.range.end)));
        Some(regions)
    }
}

/// Two regions of which the second starts inside the first and ends beyond it.
fn crossing(regions: &[Region]) -> Option<(usize, usize)> {
    let mut pairs = (0..regions.len()).flat_map(|a| (0..regions.len()).map(move |b| (a, b)));
    pairs.find(|&(a, b)| {
        let (a, b) = (&regions[a].range, &regions[b].range);
        a.start < b.start && b.start < a.end && a.end < b.end
    })
}

/// Whether a `case` stands inside another statement, as in Duff's device.
fn has_nested_cases(switch: &Switch) -> bool {
    let cases: HashSet<_> = switch.cases.iter().map(|(_, label)| label).collect();
    let direct = switch
        .body
        .iter()
        .filter(|statement| matches!(statement, Stmt::Label(label) if cases.contains(label)));
    direct.count() < cases.len()
}
