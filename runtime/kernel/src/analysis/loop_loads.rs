//! Finds the loads that one invocation could make on behalf of another.
//!
//! The index of such a load follows from positions, the loop's counter, and what is the same for all
//! elements. So it can be computed for any element and any turn, without running the kernel up to there.

use super::{Variance, Varies};
use crate::ir::{
    Counter, Definitions, Expr, Frame, Kernel, Op, Space, Stmt, Turns, Ty, Value, count,
};
use crate::ir::{Var, defined_in, size, walk};
use rustc_hash::FxHashSet;

/// A longer computation of an index is not worth repeating.
const MOST_INDEX_STEPS: usize = 48;
const MOST_TERM_DEPTH: usize = 6;

/// An innermost counted loop that all elements enter, and in which they take the same turns.
#[derive(Clone, Debug)]
pub struct UniformLoop {
    /// Its counter.
    pub counter: Counter,
    /// The size of its body.
    pub statements: usize,
    /// Those of its loads that move with the counter.
    pub loads: Vec<LoopLoad>,
}

/// A read of a gather array in a loop.
#[derive(Clone, Debug)]
pub struct LoopLoad {
    /// The value that it defines.
    pub value: Value,
    /// Along which axes it differs.
    pub varies: Varies,
    /// Whether consecutive turns read along a row of the array, and neighbouring elements do not.
    pub follows_row: bool,
    /// What has to be computed for it, in order, ending with itself. All other operands are
    /// defined before the loop, and are the same for all elements.
    pub steps: Vec<Value>,
}

/// A loop from `starts[i]` to `starts[i + 1]`, where `i` is the element's position. The turns of
/// neighbouring elements follow each other, as the rows of a sparse matrix do.
#[derive(Clone, Debug)]
pub struct Segments {
    /// Its counter.
    pub counter: Counter,
    /// The [steps](LoopLoad::steps) towards its first value.
    pub from: Vec<Value>,
    /// Those towards its bound.
    pub to: Vec<Value>,
    /// Its loads that follow from the counter alone, other than those that only lead to others.
    pub loads: Vec<LoopLoad>,
}

/// A read outside every branch and loop, for which neighbours along some axis other than `.x` are
/// neighbours in memory.
#[derive(Clone, Debug)]
pub struct TransposedLoad {
    /// The value that it defines.
    pub value: Value,
    /// That axis.
    pub axis: u8,
    /// As [`LoopLoad::steps`].
    pub steps: Vec<Value>,
}

/// The transposed loads of a kernel without calls.
pub fn transposed_loads(kernel: &Kernel, variance: &Variance) -> Vec<TransposedLoad> {
    let (finder, inside) = (Finder::new(kernel, variance), FxHashSet::default());
    let transposed = |stmt: &Stmt| {
        let &Stmt::Let(value, Expr::Element { ref index, .. }) = stmt else { return None };
        let moves = |&axis: &u8| {
            runs_along_rows(&finder.definitions, index[0], &Expr::Position(Frame::Domain, axis))
        };
        let axis = (1..4).find(moves).filter(|_| variance.value(value).by_column())?;
        Some(TransposedLoad { value, axis, steps: finder.steps(value, None, &[], &inside)? })
    };
    kernel.function.body.iter().filter_map(transposed).collect()
}

/// The first such loop in the outermost block of a kernel without calls.
pub fn segments(kernel: &Kernel, variance: &Variance) -> Option<Segments> {
    let finder = Finder::new(kernel, variance);
    kernel.function.body.iter().find_map(|stmt| match stmt {
        Stmt::Loop(Turns::Counted(counter), body) if finder.is_plain(*counter, body) => {
            finder.segments(*counter, body)
        }
        _ => None,
    })
}

/// The loops of a kernel without calls. There are none if elements differ in the turns of any loop.
pub fn uniform_loops(kernel: &Kernel, variance: &Variance) -> Vec<UniformLoop> {
    let function = &kernel.function;
    let diverges = |it: &Stmt| matches!(it, Stmt::Loop(..)) && variance.control(it) != Varies::NOT;
    let mut finder = Finder::new(kernel, variance);
    if !function.any(diverges)
        && function.arrays.iter().all(|it| matches!(it.space, Space::Table(_)))
    {
        finder.block(&function.body);
    }
    finder.loops
}

struct Finder<'a> {
    kernel: &'a Kernel,
    variance: &'a Variance,
    definitions: Definitions<'a>,
    loops: Vec<UniformLoop>,
}

/// The steps towards one load.
struct Slice<'a> {
    finder: &'a Finder<'a>,
    counter: Option<Var>,
    body: &'a [Stmt],
    inside: &'a FxHashSet<Value>,
    steps: Vec<Value>,
}

impl<'a> Finder<'a> {
    fn new(kernel: &'a Kernel, variance: &'a Variance) -> Self {
        Finder { kernel, variance, definitions: kernel.function.definitions(), loops: Vec::new() }
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block.iter().filter(|it| self.variance.control(it) == Varies::NOT) {
            match stmt {
                Stmt::Loop(Turns::Counted(counter), body) if self.is_plain(*counter, body) => {
                    let loads = self.loads(*counter, body);
                    self.loops.push(UniformLoop {
                        counter: *counter,
                        statements: size(body),
                        loads,
                    });
                }
                _ => stmt.blocks().for_each(|inner| self.block(inner)),
            }
        }
    }

    fn is_plain(&self, counter: Counter, body: &[Stmt]) -> bool {
        self.kernel.function[counter.var].ty == Ty::I32
            && count(body, |stmt| matches!(stmt, Stmt::Loop(..) | Stmt::Break)) == 0
    }

    fn segments(&self, counter: Counter, body: &[Stmt]) -> Option<Segments> {
        let inside = FxHashSet::default();
        let steps =
            |bound| self.steps(bound, None, body, &inside).filter(|_| self.are_adjacent(counter));
        let (from, to, all) = (steps(counter.from)?, steps(counter.to)?, self.loads(counter, body));
        let is_position =
            |&step: &Value| matches!(self.definitions.get(step), Some(Expr::Position(..)));
        let shared = || all.iter().filter(|load| !load.steps.iter().any(is_position));
        let is_last =
            |load: &&LoopLoad| shared().filter(|it| it.steps.contains(&load.value)).count() == 1;
        let loads: Vec<_> = shared().filter(is_last).cloned().collect();
        (!loads.is_empty()).then_some(Segments { counter, from, to, loads })
    }

    /// Whether each element's loop ends where that of the next begins.
    fn are_adjacent(&self, counter: Counter) -> bool {
        let [
            Some(Expr::Element { param, part, index }),
            Some(Expr::Element { param: array, part: leaf, index: next }),
        ] = [counter.from, counter.to].map(|bound| self.definitions.get(bound))
        else {
            return false;
        };
        let is_one = |value| self.definitions.literal(value).is_some_and(|it| it.integer() == 1);
        (param, part, index.len()) == (array, leaf, 1)
            && matches!(self.definitions.op(next[0]), Some((Op::Add, &[own, step])) if own == index[0] && is_one(step))
            && has_term(
                &self.definitions,
                index[0],
                &Expr::Position(Frame::Domain, 0),
                MOST_TERM_DEPTH,
            )
    }

    fn loads(&self, counter: Counter, body: &[Stmt]) -> Vec<LoopLoad> {
        let (inside, turn, mut loads) = (defined_in(body), Expr::Get(counter.var), Vec::new());
        walk(body, &mut |stmt| {
            if let Stmt::Let(value, Expr::Element { index, .. }) = stmt
                && let Some(steps) = self.steps(*value, Some(counter.var), body, &inside)
                && steps.iter().any(|&step| self.definitions.get(step) == Some(&turn))
            {
                let follows_row = runs_along_rows(&self.definitions, index[0], &turn);
                loads.push(LoopLoad {
                    value: *value,
                    varies: self.variance.value(*value),
                    follows_row,
                    steps,
                });
            }
        });
        loads
    }

    fn steps(
        &self,
        value: Value,
        counter: Option<Var>,
        body: &[Stmt],
        inside: &FxHashSet<Value>,
    ) -> Option<Vec<Value>> {
        let mut slice = Slice { finder: self, counter, body, inside, steps: Vec::new() };
        // As a pair of words, a 64-bit integer cannot be a lane of a wide item of workgroup memory.
        slice
            .add(value, 0)
            .filter(|()| !self.kernel.function[value].ty.is_long())
            .map(|()| slice.steps)
    }
}

/// Whether a read with this index along `.x` moves along a row with each step of something, while
/// neighbouring elements do not.
fn runs_along_rows(definitions: &Definitions, column: Value, mover: &Expr) -> bool {
    let has = |term| has_term(definitions, column, term, MOST_TERM_DEPTH);
    has(mover) && !has(&Expr::Position(Frame::Domain, 0))
}

/// Whether a term goes into an index without being scaled.
fn has_term(definitions: &Definitions, index: Value, term: &Expr, depth: usize) -> bool {
    match definitions.get(index) {
        Some(Expr::Op(Op::Mul | Op::Shl, _)) | None => false,
        Some(Expr::Op(_, operands)) => {
            depth > 0 && operands.iter().any(|&it| has_term(definitions, it, term, depth - 1))
        }
        Some(leaf) => leaf == term,
    }
}

impl Slice<'_> {
    fn add(&mut self, value: Value, depth: usize) -> Option<()> {
        let is_given =
            !self.inside.contains(&value) && self.finder.variance.value(value) == Varies::NOT;
        if is_given || self.steps.contains(&value) {
            return Some(());
        }
        let expr = self.finder.definitions.get(value).filter(|it| self.can_repeat(it))?;
        let mut is_possible = depth < MOST_INDEX_STEPS;
        expr.each_operand(|operand| {
            is_possible = is_possible && self.add(operand, depth + 1).is_some()
        });
        self.steps.push(value);
        (is_possible && self.steps.len() <= MOST_INDEX_STEPS).then_some(())
    }

    fn can_repeat(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Const(_)
            | Expr::Op(..)
            | Expr::Element { .. }
            | Expr::Position(Frame::Domain, _) => true,
            Expr::Get(var) => {
                let is_fixed = count(self.body, |stmt| stmt.assigned().contains(var)) == 0;
                let is_shared = is_fixed && self.finder.variance.var(*var) == Varies::NOT;
                self.counter.is_some_and(|counter| counter == *var || is_shared)
            }
            _ => false,
        }
    }
}
