//! Statements of host functions.

use std::collections::HashMap;

use super::tree::{Expr, ExprKind, Label, LabelId, Loop, Stmt, Switch};
use crate::check::Checker;
use crate::check::types::{Scalar, Type};
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::limits::MAX_CASE_RANGE;
use crate::source::Span;
use crate::syntax::{self, Ident, StmtKind};

/// A label that has been written or jumped to.
pub struct GotoLabel {
    id: LabelId,
    is_placed: bool,
    /// Where it is placed, or else the first `goto` to it.
    span: Span,
}

/// A `switch` whose body is being checked.
pub struct OpenSwitch {
    ty: Type,
    cases: Vec<(Option<Expr>, LabelId)>,
    /// Where each value, or `default`, has been seen.
    seen: HashMap<Option<i128>, Span>,
}

impl Checker<'_> {
    /// Checks a statement, and appends it to `out`.
    pub(super) fn statement(&mut self, statement: &syntax::Stmt, out: &mut Vec<Stmt>) {
        let span = statement.span;
        let checked = match &statement.kind {
            StmtKind::Empty | StmtKind::Invalid => return,
            StmtKind::Declaration(declaration) => return self.declaration(declaration, out),
            StmtKind::Labelled { labels, body } => {
                out.extend(labels.iter().flat_map(|label| self.label(label)).map(Stmt::Label));
                return self.statement(body, out);
            }
            StmtKind::Expr(expr) => Stmt::Expr(self.value(expr)),
            StmtKind::Block(_) => Stmt::Block(self.nested(statement)),
            StmtKind::If { arms, otherwise } => Stmt::If {
                arms: arms
                    .iter()
                    .map(|arm| (self.condition(&arm.condition), self.nested(&arm.body)))
                    .collect(),
                otherwise: otherwise.as_ref().map(|body| self.nested(body)).unwrap_or_default(),
            },
            StmtKind::While { condition, body } => {
                self.repetition(Some(condition), true, body, None)
            }
            StmtKind::DoWhile { body, condition } => {
                self.repetition(Some(condition), false, body, None)
            }
            StmtKind::For { init, condition, step, body } => {
                self.scopes.push();
                let mut scope = Vec::new();
                self.statement(init, &mut scope);
                let repetition = self.repetition(condition.as_ref(), true, body, step.as_ref());
                self.push_statement(&mut scope, repetition);
                self.scopes.pop();
                Stmt::Scope(scope)
            }
            StmtKind::Switch { value, body } => self.switch(value, body),
            StmtKind::Goto(name) => Stmt::Goto(self.goto_label(name).id),
            StmtKind::Break if self.body.loop_depth + self.body.switches.len() > 0 => Stmt::Break,
            StmtKind::Continue if self.body.loop_depth > 0 => Stmt::Continue,
            StmtKind::Break => {
                return self.error(
                    codes::STRAY_JUMP,
                    span,
                    "`break` is not in a loop or a `switch`",
                );
            }
            StmtKind::Continue => {
                return self.error(codes::STRAY_JUMP, span, "`continue` is not in a loop");
            }
            StmtKind::Return(value) => return self.return_statement(value.as_ref(), span, out),
            StmtKind::Discard => {
                return self.error(codes::KERNEL_ONLY, span, "`discard` is only for kernels");
            }
        };
        self.push_statement(out, checked);
    }

    /// Appends `statement`, after the declarations that it needs.
    pub(super) fn push_statement(&mut self, out: &mut Vec<Stmt>, statement: Stmt) {
        out.append(&mut self.body.prelude);
        out.push(statement);
    }

    /// The body of another statement, as a list with a scope of its own.
    fn nested(&mut self, body: &syntax::Stmt) -> Vec<Stmt> {
        self.scoped(match &body.kind {
            StmtKind::Block(block) => &block.statements[..],
            _ => std::slice::from_ref(body),
        })
    }

    /// Checks the head of a loop or a `switch`, which no `break` or `continue` may leave.
    fn in_head<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let around =
            (std::mem::take(&mut self.body.loop_depth), std::mem::take(&mut self.body.switches));
        let checked = check(self);
        (self.body.loop_depth, self.body.switches) = around;
        checked
    }

    pub(super) fn scoped(&mut self, statements: &[syntax::Stmt]) -> Vec<Stmt> {
        let outer_prelude = std::mem::take(&mut self.body.prelude);
        let mut out = Vec::new();
        self.scopes.push();
        statements.iter().for_each(|statement| self.statement(statement, &mut out));
        self.scopes.pop();
        self.body.prelude = outer_prelude;
        out
    }

    fn repetition(
        &mut self,
        condition: Option<&syntax::Expr>,
        tests_first: bool,
        body: &syntax::Stmt,
        step: Option<&syntax::Expr>,
    ) -> Stmt {
        let condition = condition.map(|condition| self.in_head(|it| it.condition(condition)));
        let condition = condition.filter(|condition| !matches!(condition.kind, ExprKind::Int(1)));
        let step = step.map(|step| self.in_head(|it| it.value(step)));
        self.body.loop_depth += 1;
        let body = self.nested(body);
        self.body.loop_depth -= 1;
        Stmt::Loop(Box::new(Loop { condition, tests_first, body, step }))
    }

    fn switch(&mut self, value: &syntax::Expr, body: &syntax::Stmt) -> Stmt {
        let value = match self.in_head(|it| it.integer_value(value)) {
            // As an `int` it has the same bits, and its cases can keep their enumerators' names.
            Expr { kind: ExprKind::Convert(inner), ty: Type::Scalar(Scalar::UInt), .. }
                if inner.ty == Type::Scalar(Scalar::Enum) =>
            {
                self.cast(*inner, &Type::INT)
            }
            value => value,
        };
        let open = OpenSwitch { ty: value.ty.clone(), cases: Vec::new(), seen: HashMap::new() };
        self.body.switches.push(open);
        let body = self.nested(body);
        let cases = self.body.switches.pop().map(|open| open.cases).unwrap_or_default();
        Stmt::Switch(Box::new(Switch { value, cases, body }))
    }

    fn label(&mut self, label: &syntax::Label) -> Vec<LabelId> {
        match label {
            syntax::Label::Named(name) if self.body.expression_switches.is_some() => {
                self.goto_label(name).is_placed = true;
                self.error(
                    codes::UNSUPPORTED_C,
                    name.span,
                    "a statement expression cannot hold a label",
                );
                Vec::new()
            }
            syntax::Label::Named(name) => {
                let label = self.goto_label(name);
                let (id, earlier) = (label.id, std::mem::replace(&mut label.span, name.span));
                if std::mem::replace(&mut label.is_placed, true) {
                    self.report_redefinition(name, earlier, "labels two statements");
                }
                vec![id]
            }
            syntax::Label::Case(value) => {
                let typed = self.integer_value(value);
                Vec::from_iter(self.case(Some(typed), value.span))
            }
            syntax::Label::Range(first, last) => self.case_range(first, last).unwrap_or_default(),
            syntax::Label::Default(span) => Vec::from_iter(self.case(None, *span)),
        }
    }

    fn case_range(&mut self, first: &syntax::Expr, last: &syntax::Expr) -> Option<Vec<LabelId>> {
        let (span, values) = (
            first.span.to(last.span),
            self.constant_integer(first)?..=self.constant_integer(last)?,
        );
        if values.end() - values.start() >= MAX_CASE_RANGE {
            let title =
                format!("this range has more than {MAX_CASE_RANGE} values; test it with `if`");
            self.error(codes::TOO_LARGE, span, title);
            return None;
        }
        values.map(|value| self.case(Some(Expr::integer(value, Type::LONG, span)), span)).collect()
    }

    fn case(&mut self, written: Option<Expr>, span: Span) -> Option<LabelId> {
        let reachable = self.body.switches.get(self.body.expression_switches.unwrap_or(0)..);
        let Some(ty) = reachable.and_then(<[_]>::last).map(|switch| switch.ty.clone()) else {
            self.error(codes::STRAY_JUMP, span, "this label is not in a `switch`");
            return None;
        };
        let (value, pattern) = match written {
            None => (None, None),
            Some(typed) => {
                let value = ty.scalar()?.wrap(self.require_constant(&typed)?.integer());
                let keeps_name = matches!(typed.kind, ExprKind::Enumerator(_)) && ty == typed.ty;
                (Some(value), Some(if keeps_name { typed } else { Expr::integer(value, ty, span) }))
            }
        };
        let name = if value.is_some() { "case" } else { "default" };
        let id = self.host.add_label(Label { name: name.to_owned() });
        let switch = self.body.switches.last_mut()?;
        switch.cases.push((pattern, id));
        if let Some(earlier) = switch.seen.insert(value, span) {
            let which = value.map_or("`default`".to_owned(), |value| format!("case {value}"));
            let fault =
                Diagnostic::new(codes::REDEFINED, span, format!("this `switch` has {which} twice"));
            self.report(fault.also(earlier, "the first is here"));
        }
        Some(id)
    }

    fn goto_label(&mut self, name: &Ident) -> &mut GotoLabel {
        self.body.labels.entry(name.name.clone()).or_insert_with(|| GotoLabel {
            id: self.host.add_label(Label { name: name.name.clone() }),
            is_placed: false,
            span: name.span,
        })
    }

    pub(super) fn report_missing_labels(&mut self) {
        let labels = std::mem::take(&mut self.body.labels);
        let mut missing: Vec<_> =
            labels.into_iter().filter(|(_, label)| !label.is_placed).collect();
        missing.sort_by_key(|(_, label)| label.id);
        for (name, label) in missing {
            self.error(
                codes::STRAY_JUMP,
                label.span,
                format!("this function has no label `{name}`"),
            );
        }
    }

    fn return_statement(&mut self, value: Option<&syntax::Expr>, span: Span, out: &mut Vec<Stmt>) {
        let Some(function) = self.body.function else { return };
        let result = self.host[function].ty.result.clone();
        let value = match value.map(|value| self.value(value)) {
            // Old compilers let a `void` function return a value, which nobody sees.
            Some(value) if result == Type::Void => {
                self.push_statement(out, Stmt::Expr(value));
                None
            }
            Some(value) => Some(self.convert(value, &result)),
            None => (result != Type::Void).then(|| Expr::new(ExprKind::Zero, result, span)),
        };
        self.push_statement(out, Stmt::Return(value));
    }
}
