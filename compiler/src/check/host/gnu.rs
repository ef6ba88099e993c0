//! GNU C's expressions: `({ ... })`, `typeof` and `a ?: b`.

use super::tree::{Expr, ExprKind, Stmt};
use super::vector::Shared;
use crate::check::Checker;
use crate::check::types::Type;
use crate::diagnostics::{Diagnostic, codes::host as codes};
use crate::source::Span;
use crate::syntax::{self, Block, StmtKind};

impl Checker<'_> {
    pub(super) fn statement_expression(&mut self, block: &Block, span: Span) -> Expr {
        if self.body.function.is_none() {
            return self.fail(
                codes::UNSUPPORTED_C,
                span,
                "a statement expression is only for the body of a host function",
            );
        }
        let around = self.body.expression_switches.replace(self.body.switches.len());
        let mut statements = self.scoped(&block.statements);
        self.body.expression_switches = around;
        let has_value =
            matches!(block.statements.last(), Some(syntax::Stmt { kind: StmtKind::Expr(_), .. }));
        let value = match statements.pop_if(|_| has_value) {
            Some(Stmt::Expr(value)) => Some(Box::new(self.with_c_type(value))),
            _ => None,
        };
        let ty = value.as_ref().map_or(Type::Void, |value| value.ty.clone());
        Expr::new(ExprKind::Statements(statements.into(), value), ty, span)
    }

    /// Types the operand of `sizeof`, `typeof` or `_Alignof`.
    pub(in crate::check) fn unevaluated(&mut self, operand: &syntax::Expr) -> Expr {
        let initializing = self.body.initializing;
        let typed = self.expression(operand);
        self.body.initializing = initializing;
        self.with_c_type(typed)
    }

    /// To C, a comparison is an `int`.
    fn with_c_type(&mut self, value: Expr) -> Expr {
        let is_computed = matches!(
            value.kind,
            ExprKind::Binary(..) | ExprKind::Not(_) | ExprKind::Conditional { .. }
        );
        if value.ty == Type::BOOL && is_computed { self.cast(value, &Type::INT) } else { value }
    }

    pub(in crate::check) fn type_of(&mut self, operand: &syntax::Expr) -> Type {
        use syntax::ExprKind::{Cast, Member, Name};
        // A kernel's operators and literals do not always have the types that host code gives them.
        if self.is_in_kernel() && !matches!(operand.kind, Name(_) | Member { .. } | Cast(..)) {
            let title = "in a kernel, `typeof` takes a type, a variable or a member";
            return self.fail_with(Diagnostic::new(codes::UNSUPPORTED_C, operand.span, title)).ty;
        }
        let typed = self.unevaluated(operand);
        match typed.as_function().filter(|_| matches!(operand.kind, Name(_))) {
            Some(id) => Type::Function(self.host[id].ty.clone()),
            None => typed.ty,
        }
    }

    pub(super) fn or_else(&mut self, value: &syntax::Expr, otherwise: &syntax::Expr) -> Expr {
        let (value, mut shared) = (self.value(value), Shared::default());
        let value = self.share(value, &mut shared);
        let (condition, otherwise) = (self.truth(value.clone()), self.value(otherwise));
        shared.around(self.choose(condition, value, otherwise))
    }
}
