//! `break`, `continue`, `return` and `discard`, in an IR whose only jump leaves a loop.
//!
//! Any other jump sets a flag, and the statements that it skips are guarded by that flag.

use std::collections::HashSet;
use std::rc::Rc;

use brook_kernel::ir::{self, Block, Ty, Var};

use super::convert::Conversion;
use super::lowering::{Lowering, Typed};
use super::outside::Definition;
use super::storage::Storage;
use crate::check::types::Type;
use crate::diagnostics::{Diagnostic, codes::kernel as codes, codes::lint};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, Label, Stmt, StmtKind};

/// The flags that a statement may have set, each of which skips what follows it.
pub type Exits = Vec<Var>;

/// Adds the exits of a part to those of the whole.
pub fn merge(exits: &mut Exits, more: Exits) {
    exits.extend(more);
    exits.sort_unstable();
    exits.dedup();
}

/// A statement that can be left early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    /// A kernel's body, which `return` leaves.
    Body,
    /// One run of a loop's body, which `continue` leaves.
    Iteration,
    /// A `switch`, which `break` leaves.
    Switch,
}

struct Target {
    construct: Construct,
    /// Made when the first jump needs it.
    flag: Option<Var>,
    /// A jump that is last anyway, and so needs no flag.
    last: Option<*const Stmt>,
}

/// One call of a kernel.
pub struct Activation<'a> {
    pub kernel: Rc<Definition<'a>>,
    /// The names that were reported as unknown.
    pub unknown_names: HashSet<String>,
    result: Option<Storage>,
    /// The body comes first, and the innermost construct last.
    targets: Vec<Target>,
    /// How many times a `return` has been translated.
    returns: usize,
}

impl<'a> Activation<'a> {
    pub fn new(kernel: Rc<Definition<'a>>) -> Self {
        Self {
            kernel,
            unknown_names: HashSet::new(),
            result: None,
            targets: Vec::new(),
            returns: 0,
        }
    }

    pub fn is_in_loop(&self) -> bool {
        self.targets.iter().any(|target| target.construct == Construct::Iteration)
    }

    /// Says that `last` is the last statement that the innermost construct runs.
    pub fn ends_with(&mut self, last: Option<&Stmt>) {
        if let Some(target) = self.targets.last_mut() {
            target.last = last.map(|last| std::ptr::from_ref(innermost_last(last)));
        }
    }
}

/// The statement that a statement ends with, inside its braces and labels.
fn innermost_last(stmt: &Stmt) -> &Stmt {
    match &stmt.kind {
        StmtKind::Block(block) => block.statements.last().map_or(stmt, innermost_last),
        StmtKind::Labelled { body, .. } => innermost_last(body),
        _ => stmt,
    }
}

/// Whether control may reach the end of a statement. In doubt, it may.
pub fn may_complete(stmt: &Stmt) -> bool {
    let is_endless = |condition: &Expr| match &condition.kind {
        ExprKind::Int(literal) => literal.value != 0,
        ExprKind::Name(name) => name.name == "true",
        _ => false,
    };
    match &stmt.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Discard => false,
        StmtKind::Block(block) => block.statements.iter().all(may_complete),
        StmtKind::Labelled { body, .. } => may_complete(body),
        StmtKind::If { arms, otherwise: Some(otherwise) } => {
            arms.iter().any(|arm| may_complete(&arm.body)) || may_complete(otherwise)
        }
        StmtKind::While { condition, body } | StmtKind::DoWhile { body, condition } => {
            !is_endless(condition) || has_break(body)
        }
        StmtKind::For { condition, body, .. } => {
            !condition.iter().all(is_endless) || has_break(body)
        }
        StmtKind::Switch { body, .. } => {
            let StmtKind::Block(block) = &body.kind else { return true };
            let is_default = |stmt: &Stmt| match &stmt.kind {
                StmtKind::Labelled { labels, .. } => {
                    labels.iter().any(|it| matches!(it, Label::Default(_)))
                }
                _ => false,
            };
            !block.statements.iter().any(is_default)
                || has_break(body)
                || block.statements.last().is_none_or(may_complete)
        }
        _ => true,
    }
}

/// Whether a `break` in a statement leaves the construct around it.
fn has_break(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Break => true,
        StmtKind::Block(block) => block.statements.iter().any(has_break),
        StmtKind::Labelled { body, .. } => has_break(body),
        StmtKind::If { arms, otherwise } => {
            arms.iter().map(|arm| &arm.body).chain(otherwise.as_deref()).any(has_break)
        }
        _ => false,
    }
}

impl Lowering<'_, '_> {
    /// Runs the body of the current kernel, whose parameters are bound, and gives its result.
    pub fn run_body(&mut self) -> Option<Storage> {
        let kernel = self.activation.kernel.clone();
        if kernel.result != Type::Void && self.admit(&kernel.result, kernel.span).is_some() {
            self.activation.result = Some(self.variable(&kernel.name, &kernel.result));
        }
        let statements = &kernel.body.statements;
        if let Some(result) = &self.activation.result {
            result.clear(&mut self.code);
            if statements.iter().all(may_complete) {
                let title = format!("`{}` may end without returning a value", kernel.name);
                let warning = Diagnostic::new(lint::MISSING_RESULT, kernel.span, title);
                self.report(warning.note("its result is then zero").hint("end it with a `return`"));
            }
        }
        self.within(Construct::Body, |this| {
            this.activation.ends_with(statements.last());
            this.statements(statements)
        });
        self.activation.result.take()
    }

    /// Translates a construct that can be left early, and gives the exits that go beyond it.
    pub fn within(&mut self, construct: Construct, fill: impl FnOnce(&mut Self) -> Exits) -> Exits {
        self.activation.targets.push(Target { construct, flag: None, last: None });
        let (block, mut exits) = self.block(fill);
        if let Some(flag) = self.activation.targets.pop().and_then(|target| target.flag) {
            self.code.set(flag, false);
            exits.retain(|&exit| exit != flag);
        }
        self.code.splice(block);
        exits
    }

    /// Runs `fill` unless one of the exits was taken.
    pub fn guarded<T>(&mut self, exits: &[Var], fill: impl FnOnce(&mut Self) -> T) -> T {
        let flags: Vec<_> = exits.iter().map(|&flag| self.code.get(flag)).collect();
        let Some(any) = flags.into_iter().reduce(|a, b| self.code.or(a, b)) else {
            return fill(self);
        };
        let none = self.code.not(any);
        let (block, result) = self.block(fill);
        self.code.push(ir::Stmt::If(none, block, Block::new()));
        result
    }

    /// Translates statements in order. Their guards stand side by side, and cost one level in all.
    pub fn statements<'s>(&mut self, statements: impl IntoIterator<Item = &'s Stmt>) -> Exits {
        let mut statements = statements.into_iter().peekable();
        let mut exits = Exits::new();
        while statements.peek().is_some() {
            let more = self.guarded(&exits, |this| {
                statements.by_ref().map(|it| this.statement(it)).find(|exits| !exits.is_empty())
            });
            merge(&mut exits, more.unwrap_or_default());
        }
        exits
    }

    /// A loop, one round of which `fill` writes.
    pub fn repeat(&mut self, fill: impl FnOnce(&mut Self)) -> Exits {
        let returns = self.activation.returns;
        let (body, ()) = self.block(|this| {
            fill(this);
            // What a discarded element computes is not to be trusted to end the loop.
            if let Some(discarded) = this.discarded.filter(|_| this.runs_after_discard) {
                this.break_if(discarded);
            }
        });
        self.code.push(ir::Stmt::Loop(ir::Turns::Unknown, body));
        match self.activation.targets[0].flag.filter(|_| self.activation.returns > returns) {
            Some(returned) if self.activation.is_in_loop() => {
                self.break_if(returned);
                Exits::new()
            }
            returned => returned.into_iter().collect(),
        }
    }

    fn break_if(&mut self, flag: Var) {
        let is_set = self.code.get(flag);
        self.code.push(ir::Stmt::If(is_set, vec![ir::Stmt::Break], Block::new()));
    }

    /// Sets the flag of the construct at this depth.
    fn leave(&mut self, depth: usize, jump: &Stmt) -> Exits {
        let target = &mut self.activation.targets[depth];
        if target.last == Some(std::ptr::from_ref(jump)) {
            return Exits::new();
        }
        let name = match target.construct {
            Construct::Body => "returned",
            Construct::Iteration => "continued",
            Construct::Switch => "left_switch",
        };
        let flag = *target.flag.get_or_insert_with(|| self.code.var(name, Ty::BOOL));
        self.code.set(flag, true);
        vec![flag]
    }

    pub fn break_statement(&mut self, jump: &Stmt) -> Option<Exits> {
        let depth = self.activation.targets.len() - 1;
        match self.activation.targets[depth].construct {
            Construct::Body => {
                self.stray_jump("`break` is not inside a loop or a `switch`", jump.span)
            }
            Construct::Switch => Some(self.leave(depth, jump)),
            Construct::Iteration => {
                self.code.push(ir::Stmt::Break);
                Some(Exits::new())
            }
        }
    }

    pub fn continue_statement(&mut self, jump: &Stmt) -> Option<Exits> {
        let is_loop = |target: &Target| target.construct == Construct::Iteration;
        match self.activation.targets.iter().rposition(is_loop) {
            Some(depth) => Some(self.leave(depth, jump)),
            None => self.stray_jump("`continue` is not inside a loop", jump.span),
        }
    }

    fn stray_jump<T>(&mut self, title: &str, span: Span) -> Option<T> {
        let error = Diagnostic::new(codes::KERNEL_JUMP, span, title);
        self.fail(error.hint("`return` ends the work on this element"))
    }

    pub fn return_statement(&mut self, value: Option<&Expr>, jump: &Stmt) -> Option<Exits> {
        let kernel = self.activation.kernel.clone();
        let value = match value {
            Some(value) => self.expr(value)?,
            None => Typed::void(jump.span),
        };
        if (value.ty == Type::Void) != (kernel.result == Type::Void) {
            let (title, hint) = match &kernel.result {
                Type::Void => (
                    format!("`{}` is `void`, and cannot return a value", kernel.name),
                    "assign the result to an `out` parameter, such as `out float r<>`",
                ),
                ty => (
                    format!("`{}` must return `{}`", kernel.name, self.type_name(ty)),
                    "give `return` a value",
                ),
            };
            return self.fail(Diagnostic::new(codes::KERNEL_RETURN, value.span, title).hint(hint));
        }
        if let Some(result) = self.activation.result.clone() {
            let value = self.convert(value, &result.ty, Conversion::Implicit)?;
            self.store(&result, &value.leaves);
        }
        Some(self.leave_body(jump))
    }

    pub fn discard_statement(&mut self, jump: &Stmt) -> Option<Exits> {
        self.refuse_in_reduction("discard", "every element takes part in a reduction", jump.span)?;
        let flag = *self.discarded.get_or_insert_with(|| self.code.var("discarded", Ty::BOOL));
        self.code.set(flag, true);
        self.runs_after_discard |= !Rc::ptr_eq(&self.activation.kernel, &self.root);
        Some(self.leave_body(jump))
    }

    fn leave_body(&mut self, jump: &Stmt) -> Exits {
        self.activation.returns += 1;
        let exits = self.leave(0, jump);
        if self.activation.is_in_loop() {
            self.code.push(ir::Stmt::Break);
            return Exits::new();
        }
        exits
    }
}
