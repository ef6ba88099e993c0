//! What the grammar calls to build expressions, statements and declarations.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::declarator::PartialDeclarator;
use super::scope::{Meaning, Scopes};
use super::specifiers::Specifier;
use crate::diagnostics::{Diagnostic, Diagnostics, codes::syntax as codes};
use crate::lex::literal::{self, Number};
use crate::lex::{Kind, Symbol, Symbols, Token};
use crate::source::Span;
use crate::syntax::*;

/// What the feed and the grammar share.
pub struct Context<'a> {
    symbols: &'a Symbols,
    pub scopes: RefCell<Scopes>,
    /// Those of the present attempt at an item.
    pub diagnostics: RefCell<Diagnostics>,
    /// The comment before the specifiers that start at each place.
    pub docs: RefCell<FxHashMap<Span, Symbol>>,
    /// Whether the present attempt took an undeclared word for a type.
    pub guessed_a_type: Cell<bool>,
}

impl<'a> Context<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        let (scopes, diagnostics, docs, guessed_a_type) = Default::default();
        Self { symbols, scopes, diagnostics, docs, guessed_a_type }
    }

    pub fn text(&self, token: &Token) -> &'a str {
        &self.symbols[token.text]
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.scopes.borrow().meaning(name)
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().report(diagnostic);
    }

    pub fn doc(&self, specifiers: &Specifiers) -> Option<String> {
        self.docs.borrow_mut().remove(&specifiers.span).map(|doc| self.doc_text(doc))
    }

    pub fn doc_text(&self, doc: Symbol) -> String {
        self.symbols[doc].to_owned()
    }

    pub fn ident(&self, token: &Token) -> Ident {
        Ident { name: self.text(token).to_owned(), span: token.span }
    }

    pub fn number(&self, token: &Token) -> Expr {
        let kind =
            match literal::number(self.text(token), token.span, &mut self.diagnostics.borrow_mut())
            {
                Some(Number::Int(value)) => ExprKind::Int(value),
                Some(Number::Float(value)) => ExprKind::Float(value),
                None => ExprKind::Invalid,
            };
        Expr { kind, span: token.span }
    }

    pub fn character(&self, token: &Token) -> Expr {
        let span = token.span;
        let int = |value: i32| {
            let value = value.unsigned_abs().into();
            ExprKind::Int(IntLiteral { value, is_decimal: true, is_unsigned: false, longs: 0 })
        };
        let kind =
            match literal::character(self.text(token), span, &mut self.diagnostics.borrow_mut()) {
                Some(value @ 0..) => int(value),
                Some(value) => {
                    ExprKind::Unary(UnaryOp::Negate, Box::new(Expr { kind: int(value), span }))
                }
                None => ExprKind::Invalid,
            };
        Expr { kind, span }
    }

    pub fn string(&self, pieces: &[&Token]) -> Expr {
        let diagnostics = &mut self.diagnostics.borrow_mut();
        let bytes =
            pieces.iter().map(|piece| literal::bytes(self.text(piece), piece.span, diagnostics));
        let bytes: Option<Vec<_>> = bytes.collect();
        let kind = bytes.map_or(ExprKind::Invalid, |bytes| ExprKind::String(bytes.concat()));
        expr(kind, pieces[0].span, pieces[pieces.len() - 1].span)
    }

    pub fn declaration(&self, specifiers: Box<Specifiers>) -> Box<Declaration> {
        let (doc, span) = (self.doc(&specifiers), specifiers.span);
        Box::new(Declaration { doc, specifiers: *specifiers, declarators: Vec::new(), span })
    }

    pub fn declare(
        &self,
        mut declaration: Box<Declaration>,
        mut partial: PartialDeclarator,
    ) -> Box<Declaration> {
        let initializer =
            partial.arguments.take().map(|(list, span)| Initializer::Construct(list, span));
        let declarator = self.finish(partial);
        let is_typedef = declaration.specifiers.storage == Some(Storage::Typedef);
        self.bind(&declarator.name, if is_typedef { Meaning::Typedef } else { Meaning::Value });
        declaration.declarators.push(InitDeclarator { declarator, initializer });
        declaration
    }

    pub fn bind(&self, name: &Option<Ident>, meaning: Meaning) {
        if let Some(name) = name {
            self.scopes.borrow_mut().declare(&name.name, meaning);
        }
    }

    pub fn initialize(
        &self,
        mut declaration: Box<Declaration>,
        value: Initializer,
    ) -> Box<Declaration> {
        let last = declaration.declarators.last_mut();
        if let Some(earlier) = last.and_then(|last| last.initializer.replace(value)) {
            self.report(Diagnostic::new(
                codes::SYNTAX,
                earlier.span(),
                "this name is given two values",
            ));
        }
        declaration
    }

    pub fn member(
        &self,
        specifiers: Box<Specifiers>,
        declarators: Vec<MemberDeclarator>,
        end: &Token,
    ) -> MemberDeclaration {
        let (doc, span) = (self.doc(&specifiers), specifiers.span.to(end.span));
        MemberDeclaration { doc, specifiers: *specifiers, declarators, span }
    }

    pub fn record(
        &self,
        word: &Token,
        annotations: Vec<Annotation>,
        tag: Option<Ident>,
        body: Option<(Vec<MemberDeclaration>, &Token)>,
    ) -> Specifier<'a> {
        let span = tagged_span(word, &tag, body.as_ref().map(|(_, end)| *end));
        let packing = body.as_ref().and_then(|(_, end)| end.packing);
        let (is_union, members) = (self.text(word) == "union", body.map(|(members, _)| members));
        Specifier::Tagged(
            BaseType::Record(Box::new(Record {
                is_union,
                tag,
                members,
                annotations,
                packing,
                span,
            })),
            span,
            word.doc,
        )
    }

    pub fn enumerator(&self, name: Ident, value: Option<Expr>) -> Enumerator {
        self.scopes.borrow_mut().declare(&name.name, Meaning::Value);
        Enumerator { name, value }
    }
}

pub fn enumeration<'a>(
    word: &Token,
    annotations: Vec<Annotation>,
    tag: Option<Ident>,
    body: Option<(Vec<Enumerator>, &Token)>,
) -> Specifier<'a> {
    let span = tagged_span(word, &tag, body.as_ref().map(|(_, end)| *end));
    let enumerators = body.map(|(enumerators, _)| enumerators);
    Specifier::Tagged(
        BaseType::Enum(Box::new(Enum { tag, enumerators, annotations, span })),
        span,
        word.doc,
    )
}

fn tagged_span(word: &Token, tag: &Option<Ident>, end: Option<&Token>) -> Span {
    word.span.to(end.map(|end| end.span).or(tag.as_ref().map(|tag| tag.span)).unwrap_or(word.span))
}

pub fn push<T>(mut list: Vec<T>, last: T) -> Vec<T> {
    list.push(last);
    list
}

pub fn implicit_int(span: Span) -> Box<Specifiers> {
    Box::new(Specifiers { base: BaseType::Scalar(Scalar::Int), span, ..Specifiers::default() })
}

pub fn define(mut items: Vec<Item>, head: Option<Box<Function>>, body: Block) -> Vec<Item> {
    items.extend(
        head.map(|head| Item::Function(Function { span: head.span.to(body.span), body, ..*head })),
    );
    items
}

pub fn end_declaration(mut declaration: Box<Declaration>, end: &Token) -> Box<Declaration> {
    declaration.span = declaration.span.to(end.span);
    declaration
}

pub fn function(
    list: Vec<Box<Parameter>>,
    is_variadic: bool,
    open: &Token,
    close: &Token,
) -> Derived {
    let is_void = |only: &Parameter| {
        let Declarator { name, derived, .. } = &only.declarator;
        matches!(only.specifiers.base, BaseType::Void) && name.is_none() && derived.is_empty()
    };
    let is_unspecified = list.is_empty();
    let parameters = match &list[..] {
        [only] if is_void(only) => Vec::new(),
        _ => list.into_iter().map(|parameter| *parameter).collect(),
    };
    Derived::Function(Signature {
        parameters,
        is_variadic,
        is_unspecified,
        span: open.span.to(close.span),
    })
}

pub fn stmt(kind: StmtKind, first: Span, last: Span) -> Box<Stmt> {
    Box::new(Stmt { kind, span: first.to(last) })
}

pub fn declaration_statement(declaration: Box<Declaration>) -> Box<Stmt> {
    Box::new(Stmt { span: declaration.span, kind: StmtKind::Declaration(declaration) })
}

/// A statement that starts with `word` and ends with `body`.
pub fn around(
    word: &Token,
    body: Box<Stmt>,
    kind: impl FnOnce(Box<Stmt>) -> StmtKind,
) -> Box<Stmt> {
    Box::new(Stmt { span: word.span.to(body.span), kind: kind(body) })
}

pub fn labelled(labels: Vec<(Label, Span)>, body: Box<Stmt>) -> Box<Stmt> {
    let span = labels[0].1.to(body.span);
    let labels = labels.into_iter().map(|(label, _)| label).collect();
    Box::new(Stmt { kind: StmtKind::Labelled { labels, body }, span })
}

/// An `if` up to the condition whose statement comes next.
pub struct IfChain {
    start: Span,
    arms: Vec<IfArm>,
    condition: Expr,
}

impl IfChain {
    pub fn new(start: Span, condition: Expr) -> Box<Self> {
        Box::new(Self { start, arms: Vec::new(), condition })
    }

    pub fn extend(mut self: Box<Self>, body: Box<Stmt>, next: Expr) -> Box<Self> {
        let condition = std::mem::replace(&mut self.condition, next);
        self.arms.push(IfArm { condition, body: *body });
        self
    }

    pub fn end(self, body: Box<Stmt>, otherwise: Option<Box<Stmt>>) -> Box<Stmt> {
        let last = otherwise.as_ref().unwrap_or(&body).span;
        let arms = push(self.arms, IfArm { condition: self.condition, body: *body });
        stmt(StmtKind::If { arms, otherwise }, self.start, last)
    }
}

pub fn expr(kind: ExprKind, first: Span, last: Span) -> Expr {
    Expr { kind, span: first.to(last) }
}

pub fn prefix(first: &Token, operand: Expr, kind: impl FnOnce(Box<Expr>) -> ExprKind) -> Expr {
    Expr { span: first.span.to(operand.span), kind: kind(Box::new(operand)) }
}

pub fn postfix(operand: Expr, last: Span, kind: impl FnOnce(Box<Expr>) -> ExprKind) -> Expr {
    Expr { span: operand.span.to(last), kind: kind(Box::new(operand)) }
}

fn operator(token: &Token) -> Option<BinaryOp> {
    match token.kind {
        Kind::Op(op) | Kind::OpEquals(op) | Kind::Step(op) => Some(op),
        _ => None,
    }
}

pub fn binary(left: Expr, op: &Token, right: Expr) -> Expr {
    let op = operator(op).expect("the grammar gives only operators");
    postfix(left, right.span, |left| ExprKind::Binary(op, left, Box::new(right)))
}

pub fn step(token: &Token, target: Expr, is_prefix: bool) -> Expr {
    let op = operator(token).expect("the grammar gives only `++` or `--`");
    prefix(token, target, |target| ExprKind::Step { op, is_prefix, target })
}

pub fn assign(target: Expr, op: &Token, value: Expr) -> Expr {
    postfix(target, value.span, |target| ExprKind::Assign {
        op: operator(op),
        target,
        value: Box::new(value),
    })
}

pub fn comma(left: Expr, right: Expr) -> Expr {
    postfix(left, right.span, |left| ExprKind::Comma(left, Box::new(right)))
}

pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    let (last, then, otherwise) = (otherwise.span, Box::new(then), Box::new(otherwise));
    postfix(condition, last, |condition| ExprKind::Conditional { condition, then, otherwise })
}

pub fn member(base: Expr, member: Ident, is_arrow: bool) -> Expr {
    postfix(base, member.span, |base| ExprKind::Member { base, member, is_arrow })
}
