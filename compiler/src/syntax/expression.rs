//! Expressions and literals.

use super::{Block, Designator, Ident, ListItem, TypeName, TypeOperand};
use crate::source::Span;

/// Parentheses leave no node; they only widen the span.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Name(Ident),
    /// A template with its arguments: `power<3>`.
    Instance(Ident, Vec<TypeOperand>),
    /// A character literal is an `int` too.
    Int(IntLiteral),
    Float(FloatLiteral),
    /// Adjacent literals joined and escapes resolved, without the final zero. Need not be UTF-8.
    String(Vec<u8>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `target = value`, or with `op`, `target += value` and the like.
    Assign {
        op: Option<BinaryOp>,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `++x`, `x--` and the like; `op` is `Add` or `Sub`.
    Step {
        op: BinaryOp,
        is_prefix: bool,
        target: Box<Expr>,
    },
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Comma(Box<Expr>, Box<Expr>),
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    /// A member, a swizzle or a method such as `domain`; `->` if `is_arrow`.
    Member {
        base: Box<Expr>,
        member: Ident,
        is_arrow: bool,
    },
    /// `(T)x` or `static_cast<T>(x)`.
    Cast(Box<TypeName>, Box<Expr>),
    /// `float4(a, b, c, d)` or `float(x)`.
    Construct(Box<TypeName>, Vec<Expr>),
    /// `(T){a, b}`.
    CompoundLiteral(Box<TypeName>, Vec<ListItem>),
    SizeOfExpr(Box<Expr>),
    SizeOfType(Box<TypeName>),
    AlignOf(TypeOperand),
    /// GNU C's `({ ... })`, whose value is that of its last statement.
    Statements(Box<Block>),
    /// GNU C's `value ?: otherwise`.
    OrElse(Box<Expr>, Box<Expr>),
    /// `__builtin_offsetof(T, a.b[2])`.
    OffsetOf(Box<TypeName>, Vec<Designator>),
    /// `__builtin_va_arg(list, T)`.
    VaArg(Box<Expr>, Box<TypeName>),
    /// `indexof(s)` or `indexof s`.
    IndexOf(Box<Expr>),
    Invalid,
}

/// An integer as written; its type follows from C's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntLiteral {
    pub value: u64,
    /// A decimal without a `u` suffix never takes an unsigned type.
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// How many `l` its suffix has.
    pub longs: u8,
}

/// A floating-point number, rounded once from its digits to each precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloatLiteral {
    pub double: f64,
    pub single: f32,
    pub suffix: FloatSuffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `f`.
    Float,
    /// `l`.
    Long,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    AddressOf,
    Deref,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
}

impl UnaryOp {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not => "!",
            Self::BitNot => "~",
            Self::AddressOf => "&",
            Self::Deref => "*",
        }
    }
}

impl BinaryOp {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}

impl Expr {
    /// The name in `f` or `f<float>`, and what is between the brackets.
    pub fn as_callee(&self) -> Option<(&Ident, Option<&[TypeOperand]>)> {
        match &self.kind {
            ExprKind::Name(name) => Some((name, None)),
            ExprKind::Instance(name, arguments) => Some((name, Some(arguments))),
            _ => None,
        }
    }
}
