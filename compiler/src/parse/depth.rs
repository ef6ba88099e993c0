//! Keeps trees shallow enough for the later stages to recurse over them.

use crate::diagnostics::{Diagnostic, codes::syntax as codes};
use crate::limits::{MAX_CHAIN, MAX_NESTING};
use crate::source::Span;
use crate::syntax::{ExprKind, Item, Node, StmtKind};

/// The error for the first place where `item` passes a limit.
pub fn check(item: &Item) -> Result<(), Box<Diagnostic>> {
    let mut waiting = vec![(Node::from(item), Span::default(), 0, 0)];
    while let Some((node, outer_span, nesting, chain)) = waiting.pop() {
        let span = match node {
            Node::Expr(expression) => expression.span,
            Node::Stmt(statement) => statement.span,
            Node::Function(function) => function.declarator.span,
            Node::Declaration(declaration) => declaration.span,
            _ => outer_span,
        };
        let steps = if let Node::Derived(steps) = node { steps.len() } else { 0 };
        if nesting + steps > MAX_NESTING {
            return Err(too_deep(span).into());
        }
        if chain > MAX_CHAIN {
            let title =
                format!("this expression chains more operators than the limit of {MAX_CHAIN}");
            return Err(Diagnostic::new(codes::SOURCE_LIMIT, span, title)
                .hint("split it into several statements")
                .into());
        }
        for (position, child) in node.children().into_iter().enumerate() {
            let (deeper, longer) = match (node, child) {
                (Node::Expr(parent), _) if continues_chain(&parent.kind, position) => (0, 1),
                // `if (c) { ... }` is one level, not two.
                (Node::Stmt(parent), Node::Stmt(inner)) => {
                    let is_block = |kind: &StmtKind| matches!(kind, StmtKind::Block(_));
                    (usize::from(is_block(&parent.kind) || !is_block(&inner.kind)), 0)
                }
                _ => (1, 0),
            };
            waiting.push((child, span, nesting + deeper, chain + longer));
        }
    }
    Ok(())
}

/// Whether the operand at `position` is one that people write long runs of without brackets.
fn continues_chain(kind: &ExprKind, position: usize) -> bool {
    match kind {
        ExprKind::Binary(..) | ExprKind::Comma(..) => position == 0,
        ExprKind::Conditional { .. } => position == 2,
        _ => false,
    }
}

/// The error for nesting that passes its limit at `span`.
pub fn too_deep(span: Span) -> Diagnostic {
    let title = format!("this is nested deeper than the limit of {MAX_NESTING}");
    Diagnostic::new(codes::SOURCE_LIMIT, Span { end: span.end.min(span.start + 1), ..span }, title)
}
