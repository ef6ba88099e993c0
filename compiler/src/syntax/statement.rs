//! Statements.

use super::{Declaration, Expr, Ident};
use crate::source::Span;

/// `{ ... }`.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Expr(Expr),
    Declaration(Box<Declaration>),
    Block(Block),
    /// A whole `if`, `else if`, ..., `else` chain, flat so that its length costs no depth.
    If {
        arms: Vec<IfArm>,
        otherwise: Option<Box<Stmt>>,
    },
    While {
        condition: Expr,
        body: Box<Stmt>,
    },
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    For {
        /// A declaration, an expression or an empty statement.
        init: Box<Stmt>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Stmt>,
    },
    Switch {
        value: Expr,
        body: Box<Stmt>,
    },
    /// A statement with all the labels before it, in order.
    Labelled {
        labels: Vec<Label>,
        body: Box<Stmt>,
    },
    Goto(Ident),
    Break,
    Continue,
    Return(Option<Expr>),
    /// `discard;`, where no variable of that name is in scope.
    Discard,
    Invalid,
}

/// `if (condition) body`.
#[derive(Clone, Debug)]
pub struct IfArm {
    pub condition: Expr,
    pub body: Stmt,
}

#[derive(Clone, Debug)]
pub enum Label {
    Named(Ident),
    Case(Expr),
    /// GNU C's `case first ... last:`.
    Range(Expr, Expr),
    Default(Span),
}
