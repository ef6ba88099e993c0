//! Statements: branches, loops and `switch`.

use std::collections::HashMap;

use brook_kernel::ir::{self, Block, Const, Value};

use super::choice::Branch;
use super::convert::Conversion;
use super::flow::{Construct, Exits, may_complete, merge};
use super::lowering::Lowering;
use super::outside::Meaning;
use crate::diagnostics::{Diagnostic, codes::kernel as codes};
use crate::source::Span;
use crate::syntax::{Expr, ExprKind, IfArm, Label, Stmt, StmtKind};

/// The statements of a `switch` from one group of labels up to the next.
struct Section<'s> {
    /// Whether one of its cases is the value.
    matches: Value,
    is_default: bool,
    statements: Vec<&'s Stmt>,
}

impl Lowering<'_, '_> {
    pub fn statement(&mut self, stmt: &Stmt) -> Exits {
        if self.step().is_none() {
            return Exits::new();
        }
        self.locate(stmt.span);
        let exits = match &stmt.kind {
            StmtKind::Empty => None,
            // A host variable of that name is out of a kernel's reach, and hides nothing.
            StmtKind::Expr(Expr { kind: ExprKind::Name(name), .. })
                if name.name == "discard"
                    && !matches!(self.resolve(name), Some(Meaning::Local(_))) =>
            {
                self.discard_statement(stmt)
            }
            StmtKind::Expr(expr) => {
                self.perform(expr);
                None
            }
            StmtKind::Declaration(declaration) => {
                self.declaration(declaration);
                None
            }
            StmtKind::Block(block) => Some(self.scoped(|this| this.statements(&block.statements))),
            StmtKind::If { arms, otherwise } => Some(self.branches(arms, otherwise.as_deref())),
            StmtKind::While { condition, body } => Some(self.repeat(|this| {
                this.loop_test(condition);
                this.iteration(body);
            })),
            StmtKind::DoWhile { body, condition } => Some(self.repeat(|this| {
                this.iteration(body);
                this.loop_test(condition);
            })),
            StmtKind::For { init, condition, step, body } => Some(self.scoped(|this| {
                this.statement(init);
                this.repeat(|this| {
                    condition.iter().for_each(|condition| this.loop_test(condition));
                    this.iteration(body);
                    if let Some(step) = step {
                        this.locate(step.span);
                        this.perform(step);
                    }
                })
            })),
            StmtKind::Switch { value, body } => Some(self.scoped(|this| this.switch(value, body))),
            StmtKind::Labelled { labels, body } => {
                labels.iter().for_each(|label| self.stray_label(label));
                Some(self.statement(body))
            }
            StmtKind::Goto(_) => {
                let error =
                    Diagnostic::new(codes::KERNEL_JUMP, stmt.span, "a kernel has no `goto`");
                self.fail(error.hint("use a loop, with `break`, `continue` or `return`"))
            }
            StmtKind::Break => self.break_statement(stmt),
            StmtKind::Continue => self.continue_statement(stmt),
            StmtKind::Return(value) => self.return_statement(value.as_ref(), stmt),
            StmtKind::Discard => self.discard_statement(stmt),
            StmtKind::Invalid => self.give_up(),
        };
        exits.unwrap_or_default()
    }

    fn scoped<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        self.checker.scopes.push();
        let result = fill(self);
        self.checker.scopes.pop();
        result
    }

    /// The truth of a statement's condition. A faulty one is false.
    pub fn condition(&mut self, condition: &Expr) -> Value {
        self.locate(condition.span);
        let truth = self.expr(condition).and_then(|value| {
            if let (_, 1) = self.numeric(&value, "a condition")? {
                return Some(self.truth(&value));
            }
            let error =
                Diagnostic::new(codes::VECTOR_CONDITION, value.span, "a vector is not a condition")
                    .label(format!("this has {} lanes, which may disagree", value.leaves.len()))
                    .hint("wrap it in `any(...)` or `all(...)`, or choose lane by lane with `?:`");
            self.fail(error)
        });
        truth.unwrap_or_else(|| self.code.constant(false))
    }

    fn branches(&mut self, arms: &[IfArm], otherwise: Option<&Stmt>) -> Exits {
        let mut exits = Exits::new();
        let mut body = |this: &mut Self, stmt: &Stmt| {
            let (block, more) = this.block(|this| this.statement(stmt));
            merge(&mut exits, more);
            block
        };
        let branches = arms.iter().map(|arm| {
            let (test, condition) = self.block(|this| this.condition(&arm.condition));
            Branch { test, condition, body: body(self, &arm.body) }
        });
        let branches = branches.collect();
        let otherwise = otherwise.map_or(Block::new(), |stmt| body(self, stmt));
        self.chain(branches, otherwise);
        exits
    }

    fn loop_test(&mut self, condition: &Expr) {
        let goes_on = self.condition(condition);
        self.code.break_unless(goes_on);
    }

    fn iteration(&mut self, body: &Stmt) {
        self.within(Construct::Iteration, |this| this.statement(body));
    }

    fn stray_label(&mut self, label: &Label) {
        let span = match label {
            Label::Named(_) => return,
            Label::Case(value) | Label::Range(value, _) => value.span,
            Label::Default(span) => *span,
        };
        let title = "in a kernel, a `case` or `default` stands directly in its `switch`";
        let error = Diagnostic::new(codes::KERNEL_SWITCH, span, title);
        self.fail::<()>(error.note("it would be a jump into the middle of another statement"));
    }

    /// Each section becomes an `if` of its own, entered by a match or from the one before.
    fn switch(&mut self, value: &Expr, body: &Stmt) -> Exits {
        let value = self.switch_value(value).unwrap_or_else(|| self.code.constant(0));
        let sections = self.sections(value, body);
        let never = self.code.constant(false);
        let any_match = sections.iter().fold(never, |any, it| self.code.or(any, it.matches));
        let no_match = self.code.not(any_match);
        self.within(Construct::Switch, |this| {
            let (mut exits, mut fell_through) = (Exits::new(), None);
            for (nth, section) in sections.iter().enumerate() {
                let earlier = fell_through.map(|flag| this.code.get(flag));
                let ways_in = earlier.into_iter().chain(section.is_default.then_some(no_match));
                let is_entered = ways_in.fold(section.matches, |a, b| this.code.or(a, b));
                let falls = nth + 1 < sections.len()
                    && section.statements.iter().copied().all(may_complete);
                fell_through = falls.then(|| this.code.var_holding("fell_through", false));
                let (block, more) = this.block(|this| {
                    this.activation
                        .ends_with(section.statements.last().copied().filter(|_| !falls));
                    let exits = this.statements(section.statements.iter().copied());
                    if let Some(flag) = fell_through {
                        this.guarded(&exits, |this| this.code.set(flag, true));
                    }
                    exits
                });
                this.code.push(ir::Stmt::If(is_entered, block, Block::new()));
                merge(&mut exits, more);
            }
            exits
        })
    }

    fn switch_value(&mut self, value: &Expr) -> Option<Value> {
        let value = self.expr(value)?;
        let (lane, _) = self.numeric(&value, "`switch`")?;
        let lane = self.integer_lane(&value, lane, "switch")?;
        Some(self.adapt(&value, lane, 1, Conversion::Implicit)[0])
    }

    fn sections<'s>(&mut self, value: Value, body: &'s Stmt) -> Vec<Section<'s>> {
        let statements = match &body.kind {
            StmtKind::Block(block) => &block.statements[..],
            _ => std::slice::from_ref(body),
        };
        let mut sections: Vec<Section> = Vec::new();
        let mut seen = HashMap::new();
        for stmt in statements {
            let (labels, stmt) = match &stmt.kind {
                StmtKind::Labelled { labels, body } => (&labels[..], &**body),
                _ => (&[][..], stmt),
            };
            if sections.is_empty() || !labels.is_empty() {
                let cases: Vec<_> =
                    labels.iter().filter_map(|it| self.case(value, it, &mut seen)).collect();
                let matches = cases.into_iter().reduce(|a, b| self.code.or(a, b));
                sections.push(Section {
                    matches: matches.unwrap_or_else(|| self.code.constant(false)),
                    is_default: labels.iter().any(|label| matches!(label, Label::Default(_))),
                    statements: Vec::new(),
                });
            }
            sections.last_mut().into_iter().for_each(|section| section.statements.push(stmt));
        }
        sections
    }

    /// Whether the value is this case. `seen` has the labels so far, with `None` for `default`.
    fn case(
        &mut self,
        value: Value,
        label: &Label,
        seen: &mut HashMap<Option<u64>, Span>,
    ) -> Option<Value> {
        let (bits, span) = match label {
            Label::Named(_) => return None,
            Label::Default(span) => (None, *span),
            Label::Range(first, last) => {
                return self.host_extension("a range of cases", first.span.to(last.span));
            }
            Label::Case(case) => (
                Some(Const::wrapped(self.code.ty(value), self.constant_integer(case)?).bits()),
                case.span,
            ),
        };
        if let Some(first) = seen.insert(bits, span) {
            let error = Diagnostic::new(
                codes::KERNEL_SWITCH,
                span,
                "this `switch` has the same label twice",
            );
            return self.fail(error.also(first, "first here"));
        }
        let case = Const::from_bits(self.code.ty(value), bits?);
        Some(self.code.eq(value, case))
    }
}
