//! Copies a function, leaving out what is already known.

use super::unroll::Budget;
use crate::ir::{AtomicPlace, Turns, Ty, Value, Var, each_assigned};
use crate::ir::{Block, Builder, Const, Counter, Expr, Function, Op, ParamId, Part, Space, Stmt};
use rustc_hash::FxHashMap;

/// What both sides of a branch may cost, if they are to be computed in its place.
const MOST_SPECULATED: u32 = 10;

/// Stands for a value whose definition has not been copied.
const UNREACHED: Value = Value(u32::MAX);

/// How far to go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// As `Plain`, but computes every operation on constants, even where a device would round it otherwise.
    Evaluate,
    /// Leaves loops and branches as they are. Constants are still folded, because WGSL refuses
    /// constant expressions that overflow or divide by zero.
    Plain,
    /// Unrolls short loops, and turns short branches into selections.
    Full,
}

/// What a variable is known to hold.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Zero,
    Is(Value),
    Nothing,
}

/// How a block ended.
#[derive(PartialEq)]
pub(super) enum Flow {
    Next,
    Break,
}

/// A block that is being written.
#[derive(Default)]
struct Scope {
    is_loop: bool,
    /// What it added to `available`.
    defined: Vec<Expr>,
}

/// How far the innermost block had been written at some time.
pub(super) struct Checkpoint {
    statements: usize,
    defined: usize,
    trail: usize,
}

pub(super) struct Simplifier<'a> {
    source: &'a Function,
    pub effort: Effort,
    pub out: Builder,
    /// The new value for each old one.
    renamed: Vec<Value>,
    /// For each new value: its expression, and the depth of its block.
    definitions: Vec<(Expr, usize)>,
    available: FxHashMap<Expr, Value>,
    scopes: Vec<Scope>,
    known: Vec<Known>,
    /// Earlier entries of `known`, to go back to when a block ends.
    trail: Vec<(Var, Known)>,
    /// The arrays that the function writes, whose elements must be read afresh each time.
    scattered: Vec<ParamId>,
    /// How many statements have been copied, each as often as it was.
    pub copied: usize,
    pub budget: Budget,
}

pub(super) fn simplify(source: &Function, effort: Effort) -> Function {
    let budget = if effort == Effort::Full { Budget::SHORT_LOOPS } else { Budget::default() };
    run(source, effort, budget).out.finish()
}

/// Simplifies, and unrolls only the loops with these counters, even if they are long.
pub(super) fn unroll_counted(source: &Function, counters: Vec<Var>) -> Function {
    run(source, Effort::Full, Budget::for_counters(counters)).out.finish()
}

/// For each value, the constant that it is without unrolling, if any.
pub fn constant_values(source: &Function) -> Vec<Option<Const>> {
    let simplifier = run(source, Effort::Evaluate, Budget::default());
    let constant = |&new: &Value| (new != UNREACHED).then(|| simplifier.as_constant(new)).flatten();
    simplifier.renamed.iter().map(constant).collect()
}

fn run(source: &Function, effort: Effort, budget: Budget) -> Simplifier<'_> {
    let mut simplifier = Simplifier {
        source,
        effort,
        out: Builder::with_tables_of(source),
        renamed: vec![UNREACHED; source.values.len()],
        definitions: Vec::new(),
        available: FxHashMap::default(),
        scopes: vec![Scope::default()],
        known: vec![Known::Zero; source.vars.len()],
        trail: Vec::new(),
        scattered: source.scattered(),
        copied: 0,
        budget,
    };
    simplifier.statements(&source.body);
    simplifier
}

impl Simplifier<'_> {
    pub fn definition(&self, value: Value) -> &Expr {
        &self.definitions[value.index()].0
    }

    pub fn as_constant(&self, value: Value) -> Option<Const> {
        if let Expr::Const(constant) = self.definition(value) { Some(*constant) } else { None }
    }

    pub fn constant(&mut self, constant: Const) -> Value {
        self.define(constant.ty(), Expr::Const(constant))
    }

    /// The value of an expression over new values: an earlier one if there is one.
    pub fn define(&mut self, ty: Ty, expr: Expr) -> Value {
        let is_stable = self.is_stable(&expr);
        if is_stable && let Some(&value) = self.available.get(&expr) {
            return value;
        }
        let depth = if is_stable { self.home(&expr) } else { self.out.depth() };
        let value = self.out.define_at(depth, ty, expr.clone());
        if is_stable {
            self.available.insert(expr.clone(), value);
            self.scopes[depth].defined.push(expr.clone());
        }
        self.definitions.push((expr, depth));
        value
    }

    fn is_stable(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Get(_) => false,
            Expr::Item(array, _) => matches!(self.source[*array].space, Space::Table(_)),
            Expr::Element { param, .. } => !self.scattered.contains(param),
            Expr::Device(read) => read.is_stable(),
            _ => true,
        }
    }

    /// The depth of the block that a stable expression belongs in: outside every loop that it does
    /// not depend on, if it is safe wherever it stands.
    fn home(&self, expr: &Expr) -> usize {
        let (here, mut needs) = (self.out.depth(), None);
        expr.each_operand(|operand| needs = needs.max(Some(self.definitions[operand.index()].1)));
        let Some(needs) = needs else { return 0 };
        let is_total = matches!(expr, Expr::Op(..) | Expr::Element { .. });
        let outermost_loop = (needs + 1..=here).find(|&depth| self.scopes[depth].is_loop);
        outermost_loop.filter(|_| is_total).map_or(here, |depth| depth - 1)
    }

    fn learn(&mut self, var: Var, known: Known) {
        self.trail.push((var, std::mem::replace(&mut self.known[var.index()], known)));
    }

    /// Takes a variable to hold a value, without assigning it.
    pub fn assume(&mut self, var: Var, value: Value) {
        self.learn(var, Known::Is(value));
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        let defined = self.scopes[self.out.depth()].defined.len();
        Checkpoint { statements: self.out.statements().len(), defined, trail: self.trail.len() }
    }

    /// Takes back what was written since. What was hoisted out of the block stays, unused.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.out.statements().truncate(checkpoint.statements);
        for expr in self.scopes[self.out.depth()].defined.drain(checkpoint.defined..) {
            self.available.remove(&expr);
        }
        self.unlearn(checkpoint.trail);
    }

    fn unlearn(&mut self, mark: usize) {
        for (var, known) in self.trail.drain(mark..).rev() {
            self.known[var.index()] = known;
        }
    }

    fn forget_assigned(&mut self, block: &[Stmt]) {
        each_assigned(block, |var| self.learn(var, Known::Nothing));
    }

    /// Copies a block on its own. Nothing learnt in it is kept.
    fn nested(&mut self, block: &[Stmt], is_loop: bool) -> Block {
        let mark = self.trail.len();
        self.out.open();
        self.scopes.push(Scope { is_loop, defined: Vec::new() });
        if self.statements(block) == Flow::Break {
            self.out.push(Stmt::Break);
        }
        for expr in self.scopes.pop().into_iter().flat_map(|scope| scope.defined) {
            self.available.remove(&expr);
        }
        self.unlearn(mark);
        self.out.close()
    }

    fn statements(&mut self, block: &[Stmt]) -> Flow {
        if block.iter().any(|stmt| self.statement(stmt) == Flow::Break) {
            Flow::Break
        } else {
            Flow::Next
        }
    }

    pub fn statement(&mut self, stmt: &Stmt) -> Flow {
        self.copied += 1;
        match stmt {
            Stmt::Let(old, expr) => {
                let info = &self.source[*old];
                self.out.location = info.location;
                let new = self.expression(info.ty, expr);
                self.renamed[old.index()] = new;
                info.name.into_iter().for_each(|var| self.out.name(new, var));
            }
            Stmt::Set(var, value) => self.assign(*var, self.renamed[value.index()]),
            Stmt::If(condition, then, otherwise) => {
                return self.branch(self.renamed[condition.index()], then, otherwise);
            }
            Stmt::Loop(turns, body) => self.repeat(*turns, body),
            Stmt::Break => return Flow::Break,
            other => {
                let mut copy = other.clone().with_operands(|value| self.renamed[value.index()]);
                match &mut copy {
                    Stmt::Scatter { parts, .. } => {
                        parts.iter_mut().for_each(|(part, _)| *part = self.part(*part))
                    }
                    Stmt::Atomic(atomic) => {
                        if let AtomicPlace::Element { part, .. } = &mut atomic.place {
                            *part = self.part(*part);
                        }
                    }
                    _ => {}
                }
                other.assigned().iter().for_each(|&var| self.learn(var, Known::Nothing));
                self.out.push(copy);
            }
        }
        Flow::Next
    }

    fn expression(&mut self, ty: Ty, expr: &Expr) -> Value {
        match expr.map_operands(|value| self.renamed[value.index()]) {
            Expr::Op(op, operands) => self.op(op, &operands),
            Expr::Get(var) => match self.known[var.index()] {
                Known::Zero => self.constant(Const::of(ty, 0.0)),
                Known::Is(value) => value,
                Known::Nothing => {
                    let value = self.define(ty, Expr::Get(var));
                    self.learn(var, Known::Is(value));
                    value
                }
            },
            Expr::Item(array, index) => {
                match (&self.source[array].space, self.as_constant(index)) {
                    (Space::Table(items), Some(at)) => {
                        self.constant(items[(at.integer().max(0) as usize).min(items.len() - 1)])
                    }
                    _ => self.define(ty, Expr::Item(array, index)),
                }
            }
            Expr::Param(param, part) => self.define(ty, Expr::Param(param, self.part(part))),
            Expr::Element { param, part, index } => {
                self.define(ty, Expr::Element { param, part: self.part(part), index })
            }
            expr => self.define(ty, expr),
        }
    }

    /// A plain leaf, where the subscript is known.
    fn part(&self, part: Part) -> Part {
        let known = part.subscript.and_then(|subscript| self.as_constant(subscript.index));
        known.map_or(part, |index| part.leaf_at(index.integer() as i32).into())
    }

    fn assign(&mut self, var: Var, value: Value) {
        if self.known[var.index()] != Known::Is(value) {
            if !matches!(self.definition(value), Expr::Const(_) | Expr::Get(_)) {
                self.out.name(value, var);
            }
            self.out.set(var, value);
            self.learn(var, Known::Is(value));
        }
    }

    fn branch(&mut self, condition: Value, then: &Block, otherwise: &Block) -> Flow {
        match self.definition(condition) {
            Expr::Const(holds) => self.statements(if holds.is_true() { then } else { otherwise }),
            Expr::Op(Op::Not, negated) => self.branch(negated[0], otherwise, then),
            _ if self.effort == Effort::Full && is_cheap_to_speculate(then, otherwise) => {
                self.select_between(condition, then, otherwise);
                Flow::Next
            }
            _ => {
                let (then, otherwise) = (self.nested(then, false), self.nested(otherwise, false));
                for block in [&then, &otherwise]
                    .into_iter()
                    .filter(|block| block.last() != Some(&Stmt::Break))
                {
                    self.forget_assigned(block);
                }
                self.out.push(Stmt::If(condition, then, otherwise));
                Flow::Next
            }
        }
    }

    /// Computes both sides of a branch, and selects between what they assign.
    fn select_between(&mut self, condition: Value, then: &Block, otherwise: &Block) {
        let mut vars = Vec::new();
        [then, otherwise].into_iter().for_each(|block| each_assigned(block, |var| vars.push(var)));
        vars.sort();
        vars.dedup();
        let read = |this: &mut Self| -> Vec<_> {
            vars.iter().map(|&var| this.expression(this.source[var].ty, &Expr::Get(var))).collect()
        };
        read(self);
        let [then, otherwise] = [then, otherwise].map(|block| {
            let mark = self.trail.len();
            for stmt in block {
                match stmt {
                    Stmt::Set(var, value) => {
                        self.learn(*var, Known::Is(self.renamed[value.index()]))
                    }
                    definition => _ = self.statement(definition),
                }
            }
            let values = read(self);
            self.unlearn(mark);
            values
        });
        for ((var, then), otherwise) in vars.iter().zip(then).zip(otherwise) {
            let value = self.op(Op::Select, &[condition, then, otherwise]);
            self.assign(*var, value);
        }
    }

    fn repeat(&mut self, mut turns: Turns, body: &Block) {
        if let Turns::Counted(Counter { from, to, .. }) = &mut turns {
            [*from, *to] = [*from, *to].map(|value| self.renamed[value.index()]);
        }
        if self.try_to_unroll(turns, body) {
            return;
        }
        self.forget_assigned(body);
        if let Turns::Counted(counter) = turns {
            self.learn(counter.var, Known::Nothing);
        }
        let body = self.nested(body, true);
        self.out.push(Stmt::Loop(turns, body));
    }
}

/// Whether computing both sides of a branch costs less than branching.
fn is_cheap_to_speculate(then: &Block, otherwise: &Block) -> bool {
    let cost = |stmt: &Stmt| match stmt {
        Stmt::Let(_, Expr::Op(op, _)) if op.is_transcendental() => None,
        Stmt::Let(
            _,
            Expr::Op(Op::Div | Op::Rem | Op::Sqrt | Op::ExactDiv | Op::ExactSqrt, _)
            | Expr::Element { .. }
            | Expr::Item(..),
        ) => Some(4),
        Stmt::Let(_, Expr::Op(..)) | Stmt::Set(..) => Some(1),
        // Only one way may know that an index into the device's memory is in range.
        Stmt::Let(_, Expr::Device(_)) => None,
        Stmt::Let(..) => Some(0),
        _ => None,
    };
    then.iter()
        .chain(otherwise)
        .map(cost)
        .sum::<Option<u32>>()
        .is_some_and(|cost| cost <= MOST_SPECULATED)
}
